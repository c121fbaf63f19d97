"""`xlreg doctor`: try each link from Excel to the engine, and give the cure for the first that is broken."""

import math
import platform
import sys
from collections.abc import Iterator

from xlreg.errors import XlregError
from xlreg.examples import STUDY_HOURS
from xlreg.hosts.excel import com, install, requirements
from xlreg.hosts.excel.commands import ON_WINDOWS, server_command, typed_command
from xlreg.version import __version__

TEXTBOOK_SLOPE = 3.6228


def doctor() -> Iterator[str]:
    yield f"xlreg {__version__}, Python {platform.python_version()}, {platform.platform()}"
    if not ON_WINDOWS:
        yield install.NEEDS_WINDOWS
        return
    for link in (_python, _dlls, _excel, _addin, _call):
        yield f"OK  {link()}"
    yield "All that can be tried from outside Excel works. In Excel, press Self-check on the Regression tab."
    yield (
        "If Python does not start there, ask whoever manages this PC about two rules of Microsoft Defender: "
        '"Block all Office applications from creating child processes" and "Block Win32 API calls from Office macros".'
    )


def _python() -> str:
    requirements.check_python()
    return f"Python: {sys.executable}"


def _dlls() -> str:
    requirements.check_dlls()
    return f"DLLs: in {requirements.dll_folder()}"


def _excel() -> str:
    requirements.check_excel()
    return "Excel: none from the Microsoft Store"


def _addin() -> str:
    path, cure = install.installed_path(), typed_command("xlreg install")
    if not path.exists():
        raise XlregError(f"There is no {path}. Run: {cure}")
    if path.read_bytes() != install.addin():
        raise XlregError(f"{path} was made by another xlreg, xlwings or Python. Close Excel, and run: {cure}")
    return f"Add-in: {path}"


def _call() -> str:
    import pythoncom

    cells = [cell for column in zip(*STUDY_HOURS, strict=True) for cell in column]
    table = ["array", [len(STUDY_HOURS), cells, [0], [0]]]
    try:
        server = com.Server(requirements.dll_folder(), server_command())
        _, ((slope, *_), *_), _ = server.call_udf(
            "xlreg.hosts.excel.entry", "formula", [__version__, "SLOPE", [table, "marks"]]
        )
        server.end()
    except (XlregError, OSError, pythoncom.com_error) as error:
        raise XlregError(
            f"A call through COM failed: {error}\n"
            "If security software keeps Python from starting, have pythonw.exe allowed. Otherwise install xlreg again."
        ) from error
    if not (isinstance(slope, float) and math.isclose(slope, TEXTBOOK_SLOPE, abs_tol=1e-4)):
        raise XlregError(f"A call through COM gave {slope!r}, and not {TEXTBOOK_SLOPE}. Install xlreg again.")
    return f"A call through COM: the slope of the study hours is {slope:.4f}"
