"""`xlreg install` and `xlreg uninstall` change one file, and touch neither the registry nor Excel's settings."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from xlreg.errors import XlregError
from xlreg.hosts.excel.build import FILE_NAME, build
from xlreg.hosts.excel.requirements import ON_WINDOWS, check_dlls, check_excel, check_python, dll_folder, server_command

NEEDS_WINDOWS = (
    "Formulas in cells and the ribbon need Excel for Windows. "
    'Here, "xlreg report" adds a report to a workbook, "xlreg eval" prints what a formula would show, '
    'and "import xlreg" works in Python.'
)


def install(to: Path | None) -> Iterator[str]:
    if ON_WINDOWS:
        check_python()
        check_dlls()
        check_excel()
    elif to is None:
        raise XlregError(NEEDS_WINDOWS)
    path = to / FILE_NAME if to else installed_path()
    content, temporary = addin(), path.with_suffix(".tmp")
    with _naming_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            temporary.write_bytes(content)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)  # Excel would open it at each start
    yield f"Wrote {path}"
    if not ON_WINDOWS:
        yield f'It starts this machine\'s Python, so for a PC run "xlreg install" on that PC. {NEEDS_WINDOWS}'
    elif to:
        yield "Open it in Excel, or add it under File > Options > Add-ins. It works on this PC only."
    else:
        yield "Start Excel, and press Self-check on the Regression tab."


def uninstall() -> Iterator[str]:
    if not ON_WINDOWS:
        raise XlregError(f"There is nothing to uninstall. {NEEDS_WINDOWS}")
    path = installed_path()
    if not path.exists():
        yield f"There is no {path}, so nothing was removed."
        return
    with _naming_failure(path):
        path.unlink()
    yield f"Removed {path}"


def installed_path() -> Path:
    """Excel loads whatever is in XLSTART, and trusts it."""
    return Path(os.environ["APPDATA"], "Microsoft", "Excel", "XLSTART", FILE_NAME)


def addin() -> bytes:
    return build(server_command(), dll_folder())


@contextmanager
def _naming_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cure = " Close Excel, and try again." if isinstance(error, PermissionError) else ""
        raise XlregError(f"{path} could not be changed: {error.strerror}.{cure}") from error
