"""LibreOffice and this user's profile are found on Linux, macOS and Windows, so that its programs can be run."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from xlreg.errors import XlregError

SECONDS = 180  # a first start makes the profile, which on a slow disk takes up to a minute


class LibreOffice(NamedTuple):
    programs: Path  # the folder of soffice and unopkg
    profile: Path

    @property
    def is_open(self) -> bool:
        return (self.profile / ".lock").exists()

    @property
    def has_python(self) -> bool:
        return any(
            (folder / "pythonloader.py").exists() for folder in (self.programs, self.programs.parent / "Resources")
        )

    def run(self, program: str, *arguments: str | Path) -> None:
        path = self.programs / (f"{program}.com" if sys.platform == "win32" else program)  # the .exe prints nothing
        # LibreOffice's Python must not take this one's modules. An office that is left running would hold a pipe open.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
        if sys.platform == "linux":  # there it takes its modules from the first python3 on the PATH, such as a venv's
            environment["PATH"] = f"/usr/bin:{os.environ.get('PATH', os.defpath)}"
        with TemporaryFile("w+", errors="replace") as log:
            try:
                subprocess.run(
                    [path, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    timeout=SECONDS,
                    check=True,
                )
            except (OSError, subprocess.SubprocessError) as error:
                log.seek(0)
                raise XlregError(f"LibreOffice's {program} failed: {log.read().strip() or error}") from error


def find() -> LibreOffice:
    on_path = (Path(found).resolve() for name in ("soffice", "libreoffice") if (found := shutil.which(name)))
    for folder in (*(path.parent for path in on_path), *_usual_folders()):
        if (folder / "unopkg").exists() or (folder / "unopkg.com").exists():
            return LibreOffice(folder, _profile())
    raise XlregError(
        "LibreOffice was not found. Install it from libreoffice.org or from your system's packages, or put the folder "
        "of its soffice on the PATH. A Flatpak or a Snap will not do, as it cannot start this Python."
    )


def _usual_folders() -> list[Path]:
    if sys.platform == "win32":
        roots = filter(None, map(os.environ.get, ("PROGRAMW6432", "PROGRAMFILES", "PROGRAMFILES(X86)")))
        return [Path(root, "LibreOffice", "program") for root in roots]
    if sys.platform == "darwin":
        return [root / "Applications/LibreOffice.app/Contents/MacOS" for root in (Path("/"), Path.home())]
    return [*Path("/usr").glob("lib*/libreoffice/program"), *sorted(Path("/opt").glob("libreoffice*/program"))[::-1]]


def _profile() -> Path:
    if sys.platform == "win32":
        return Path(os.environ["APPDATA"], "LibreOffice", "4")
    if sys.platform == "darwin":
        return Path.home() / "Library/Application Support/LibreOffice/4"
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "libreoffice", "4")
