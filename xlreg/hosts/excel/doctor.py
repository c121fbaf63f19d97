"""`xlreg doctor` tries each link from Excel to the engine, and gives the cure for the first that is broken."""

import ctypes
import math
import platform
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xlreg.errors import XlregError
from xlreg.examples import STUDY_HOURS
from xlreg.hosts.excel import install, requirements
from xlreg.hosts.excel.requirements import ON_WINDOWS, server_command, typed_command
from xlreg.version import __version__

TEXTBOOK_SLOPE = 3.6228
START, END = 1, -1


def doctor() -> Iterator[str]:
    yield f"xlreg {__version__}, Python {platform.python_version()}, {platform.platform()}"
    if not ON_WINDOWS:
        yield install.NEEDS_WINDOWS
        return
    requirements.check_python()
    yield f"OK  Python: {sys.executable}"
    requirements.check_dlls()
    yield f"OK  DLLs: in {requirements.dll_folder()}"
    requirements.check_excel()
    yield "OK  Excel: none from the Microsoft Store"
    yield f"OK  Add-in: {_checked_addin()}"
    yield f"OK  A call through COM: the slope of the study hours is {_checked_slope():.4f}"
    yield "All that can be tried from outside Excel works. In Excel, press Self-check on the Regression tab."
    yield (
        "If Python does not start there, ask whoever manages this PC about two rules of Microsoft Defender: "
        '"Block all Office applications from creating child processes" and "Block Win32 API calls from Office macros".'
    )


def _checked_addin() -> Path:
    path, cure = install.installed_path(), typed_command("xlreg install")
    if not path.exists():
        raise XlregError(f"There is no {path}. Run: {cure}")
    if path.read_bytes() != install.addin():
        raise XlregError(f"{path} was made by another xlreg, xlwings or Python. Close Excel, and run: {cure}")
    return path


def _checked_slope() -> float:
    import pythoncom

    cells = [cell for column in zip(*STUDY_HOURS, strict=True) for cell in column]
    table = ["array", [len(STUDY_HOURS), cells, [0], [0]]]
    try:
        server = Server(requirements.dll_folder(), server_command())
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
    return slope


class Server:
    """This reaches Python as the add-in's VBA does: through the COM server that xlwings' DLL starts."""

    def __init__(self, folder: Path, command: str) -> None:
        import pythoncom

        self._dll = ctypes.windll.LoadLibrary(str(requirements.dll_path(folder)))  # type: ignore[attr-defined,unused-ignore]
        self._command = command
        self._dispatch = pythoncom.ObjectFromAddress(self._activate(START), pythoncom.IID_IDispatch)

    def call_udf(self, module: str, function: str, arguments: Any) -> Any:
        import pythoncom

        member = self._dispatch.GetIDsOfNames("CallUDF")
        return self._dispatch.Invoke(member, 0, pythoncom.DISPATCH_METHOD, True, module, function, arguments)

    def end(self) -> None:
        self._dispatch = None
        self._activate(END)

    def _activate(self, mode: int) -> int:
        """Return the pointer that the DLL leaves in a VARIANT: to the server or, after a failure, to the cause."""
        variant = ctypes.create_string_buffer(24)
        failed = self._dll.XLPyDLLActivateAuto(variant, self._command.encode("mbcs"), mode)
        pointer = ctypes.c_void_p.from_buffer(variant, 8).value or 0
        if failed:
            raise XlregError(ctypes.wstring_at(pointer))
        return pointer
