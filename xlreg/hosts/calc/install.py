"""With --calc, `xlreg install`, `uninstall` and `doctor` change this user's LibreOffice profile, and nothing else."""

import math
import os
import platform
import sys
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import openpyxl

import xlreg
from xlreg.errors import XlregError
from xlreg.files.book import open_book
from xlreg.hosts.calc import libreoffice
from xlreg.hosts.calc.build import FILE_NAME, IDENTIFIER, build
from xlreg.hosts.calc.extension.engine import Engine, EngineError
from xlreg.hosts.calc.libreoffice import LibreOffice
from xlreg.hosts.isolated import why_not_loaded

AGAIN = 'Close LibreOffice, and run "xlreg install --calc".'
LINE, SLOPE = ((1.0, 3.0), (2.0, 5.0), (3.0, 7.0), (4.0, 9.0)), 2


def install(to: Path | None) -> Iterator[str]:
    _check_python()
    if to:
        try:
            to.mkdir(parents=True, exist_ok=True)
            (to / FILE_NAME).write_bytes(extension())
        except OSError as error:
            raise XlregError(f"{to / FILE_NAME} could not be written: {error.strerror}.") from error
        yield f"Wrote {to / FILE_NAME}"
        yield "Add it in LibreOffice under Tools > Extensions. It works on this computer only."
        return
    office = _closed_office()
    _check_office_python(office)
    with TemporaryDirectory() as folder:
        Path(folder, FILE_NAME).write_bytes(extension())
        office.run("unopkg", "add", "--force", Path(folder, FILE_NAME))
    if not _is_current(office):
        raise XlregError(
            f"LibreOffice took the extension, but it is not in {office.profile}. Is it in Tools > Extensions?"
        )
    yield f"Installed the extension in {office.profile}"
    yield "Start LibreOffice Calc, and choose Regression > Examples."
    if sys.platform == "linux":
        yield "Start it from the desktop: where a Python environment is active, LibreOffice cannot run its own Python."


def uninstall() -> Iterator[str]:
    office = libreoffice.find()
    if not _installed_folder(office):
        yield f"There is no xlreg extension in {office.profile}, so nothing was removed."
        return
    _closed_office().run("unopkg", "remove", IDENTIFIER)
    yield f"Removed the extension from {office.profile}"


def doctor() -> Iterator[str]:
    """Try each link from Calc to the engine, and give the cure for the first that is broken."""
    yield f"xlreg {xlreg.__version__}, Python {platform.python_version()}, {platform.platform()}"
    office = libreoffice.find()
    yield f"OK  LibreOffice: {office.programs}"
    _check_office_python(office)
    yield "OK  LibreOffice has its Python"
    if not _installed_folder(office):
        raise XlregError(f"There is no xlreg extension in {office.profile}. {AGAIN}")
    if not _is_current(office):
        raise XlregError(f"The extension in {office.profile} was made by another xlreg or Python. {AGAIN}")
    yield f"OK  Extension: {office.profile}"
    _check_python()
    engine = Engine(server_command(), xlreg.__version__)
    try:
        engine.ask("version")
    except EngineError as error:
        raise XlregError(f"{error.cause} Install xlreg again.") from error
    finally:
        engine.end()
    yield f"OK  Python: {sys.executable}"
    if office.is_open:
        yield "LibreOffice is open, so no formula was tried from here. In Calc, choose Regression > Self-check."
    else:
        _check_formula(office)
        yield "OK  A formula in Calc"
        yield "All works. Regression > Self-check, in Calc, tries every function."


def extension() -> bytes:
    return build(server_command())


def server_command() -> list[str]:
    """With -I, neither the current folder nor a variable can add to Python's path."""
    return [sys.executable, "-I", "-m", "xlreg.hosts.calc.server"]


def _closed_office() -> LibreOffice:
    office = libreoffice.find()
    if sys.platform != "win32" and os.geteuid() == 0:
        raise XlregError(
            "LibreOffice takes no extension from root. Run this as the user who will use it, without sudo."
        )
    if office.is_open:
        raise XlregError(
            "LibreOffice is open. Close all its windows, and its Quickstarter, and try again. "
            "If it is closed already, it did not end cleanly: start it once, and close it."
        )
    return office


def _check_office_python(office: LibreOffice) -> None:
    if not office.has_python:
        raise XlregError(
            "This LibreOffice lacks its Python, which the extension needs. On Debian or Ubuntu, run "
            '"sudo apt install libreoffice-script-provider-python"; on Fedora or openSUSE, install libreoffice-pyuno; '
            "elsewhere, install LibreOffice again, with all its components."
        )


def _check_python() -> None:
    if cause := why_not_loaded():
        raise XlregError(
            f"The extension would not load this xlreg ({cause}). It ignores PYTHONPATH and what "
            '"pip install --user" installs. Install xlreg with pipx, or in an environment from "python -m venv".'
        )


def _installed_folder(office: LibreOffice) -> Path | None:
    """LibreOffice leaves what it has removed until its next start, so the folder must also be in its register."""
    cache = office.profile / "user/uno_packages/cache"
    folders = cache.glob(f"uno_packages/*_/{FILE_NAME}")
    register = cache / "uno_packages.pmap"
    return next((folder for folder in folders if folder.parent.name[:-1].encode() in register.read_bytes()), None)


def _is_current(office: LibreOffice) -> bool:
    folder = _installed_folder(office)
    with ZipFile(BytesIO(extension())) as archive:
        return folder is not None and all(
            (folder / name).exists() and (folder / name).read_bytes() == archive.read(name)
            for name in archive.namelist()
        )


def _check_formula(office: LibreOffice) -> None:
    workbook = openpyxl.Workbook()
    for row in (["=REG.SLOPE(A2:A5,B2:B5)"], *LINE):
        workbook.active.append(row)
    with TemporaryDirectory() as folder:
        workbook.save(Path(folder, "line.xlsx"))
        office.run("soffice", "--headless", "--convert-to", "ods", "--outdir", folder, Path(folder, "line.xlsx"))
        book = open_book(Path(folder, "line.ods"))
        slope = book.sheet(book.sheet_names[0]).columns[0][0]
    if not (isinstance(slope, int | float) and math.isclose(slope, SLOPE)):
        raise XlregError(
            f"In Calc, REG.SLOPE gave {slope}, and not {SLOPE}. See that xlreg is enabled under Tools > Extensions, "
            "and that no security software keeps LibreOffice from starting Python."
        )
