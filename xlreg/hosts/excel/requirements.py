"""The add-in must be able to start this Python on a Windows PC. Each check of that raises XlregError with the cure."""

import ctypes
import os
import re
import sys
import sysconfig
from importlib.metadata import distribution, version
from pathlib import Path

from xlreg.errors import XlregError
from xlreg.hosts.isolated import why_not_loaded

ON_WINDOWS = sys.platform == "win32"
NEW_ENVIRONMENT = (
    r'Make an environment with "py -m venv C:\xlreg", install xlreg there, and run "C:\xlreg\Scripts\xlreg install".'
)
STORE_PACKAGE = "Microsoft.Office.Desktop.Excel_8wekyb3d8bbwe"
STORE_REFUSAL = (
    "This Excel is from the Microsoft Store, and cannot reach Python. "
    "Uninstall Microsoft Office Desktop Apps, and install Office from office.com."
)


def python_path() -> Path:
    return Path(sys.executable).with_name("python.exe") if ON_WINDOWS else Path(sys.executable)


def server_python() -> Path:
    """The DLL takes its command as ANSI text. A folder's short name, where the disk keeps one, is all ASCII."""
    if not ON_WINDOWS:
        return python_path()
    import win32api  # type: ignore[import-untyped,import-not-found,unused-ignore]

    return Path(win32api.GetShortPathName(str(python_path().parent)), "pythonw.exe")


def server_command() -> str:
    """The DLL fills in $(CLSID). With -I, neither the current folder nor a variable can add to Python's path."""
    script = "from xlreg.hosts.excel.server import serve; serve('$(CLSID)')"
    return f'"{server_python()}" -I -c "{script}"'


def typed_command(words: str) -> str:
    """Spell `python -m WORDS` for the Command Prompt. An environment's programs are not on the PATH."""
    python = str(python_path())
    return (python if re.fullmatch(r"[\w:\\/.-]+", python) else f'"{python}"') + f" -m {words}"


def dll_folder() -> Path:
    """Return where xlwings put its DLLs, which on Windows is the root of its environment."""
    dlls = [file for file in distribution("xlwings").files or () if file.match("xlwings64-*.dll")]
    return Path(os.path.normpath(dlls[0].locate())).parent if dlls else Path(sys.prefix)


def dll_path(folder: Path, bits: int = 64 if sys.maxsize > 2**32 else 32) -> Path:
    return folder / f"xlwings{bits}-{version('xlwings')}.dll"


def check_python() -> None:
    """Refuse a Python that Excel could not start, or in which it would not find this xlreg."""
    python = server_python()
    if "WindowsApps" in Path(sys.base_prefix).parts:
        raise XlregError("Excel cannot see what Python from the Microsoft Store writes. Use the one from python.org.")
    if not python.exists():
        raise XlregError(f"There is no {python}. Repair this Python, or use the one from python.org.")
    if "$(" in str(python) or str(python).encode("mbcs", "replace").decode("mbcs") != str(python):
        raise XlregError(f"Excel cannot start {python}, because of a character in its path. {NEW_ENVIRONMENT}")
    if cause := why_not_loaded("xlwings"):
        raise XlregError(
            f"Excel's Python would not load this xlreg ({cause}). "
            f'It ignores PYTHONPATH and what "pip install --user" installs. {NEW_ENVIRONMENT}'
        )


def check_dlls() -> None:
    """Which of the two is needed depends on Excel, and not on Python."""
    for path in (dll_path(dll_folder(), bits) for bits in (32, 64)):
        if not path.exists():
            if sysconfig.get_platform() != "win-amd64":
                raise XlregError(
                    "xlwings has no DLLs for a 32-bit or ARM Python. "
                    "Use the Windows installer (64-bit) from python.org, which serves 32-bit Excel too."
                )
            cure = typed_command(f"pip install --force-reinstall --no-deps xlwings=={version('xlwings')}")
            raise XlregError(f"There is no {path}. Close Excel, and run: {cure}")


def check_excel() -> None:
    if _is_installed(STORE_PACKAGE):
        raise XlregError(STORE_REFUSAL)


def _is_installed(package_family: str) -> bool:
    """Look among this user's packages. Given no room for their names, Windows only counts them."""
    count, length = ctypes.c_uint32(), ctypes.c_uint32()
    kernel = ctypes.windll.kernel32  # type: ignore[attr-defined,unused-ignore]
    if hasattr(kernel, "GetPackagesByPackageFamily"):  # Wine has no Store
        kernel.GetPackagesByPackageFamily(package_family, ctypes.byref(count), None, ctypes.byref(length), None)
    return count.value > 0
