"""xlreg fits regressions for spreadsheets. `fit`, `call` and `report` give Python users the same engine."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from xlreg.errors import CellError, XlregError
from xlreg.version import __version__

__all__ = ["CellError", "XlregError", "__version__", "call", "fit", "report"]

if TYPE_CHECKING:
    from xlreg.api import call, fit
    from xlreg.hosts.cli.job import report

# Loaded on first use, so that `xlreg --help` imports nothing heavy.
_HOMES = {"call": "xlreg.api", "fit": "xlreg.api", "report": "xlreg.hosts.cli.job"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'xlreg' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
