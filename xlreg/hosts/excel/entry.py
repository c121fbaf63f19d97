"""The add-in's VBA calls these three functions, through xlwings."""

from collections.abc import Callable, Sequence
from typing import Any

import xlwings

from xlreg.api import EXCEL_TEXT
from xlreg.errors import XlregError
from xlreg.functions import call
from xlreg.hosts.excel import wire
from xlreg.hosts.excel.requirements import typed_command
from xlreg.version import __version__


def _raw(function: Callable[..., list[Any]]) -> Any:
    """Bypass xlwings' converters, which would turn error cells into blanks and numbers."""
    udf = xlwings.ret("raw")(function)
    for name in function.__code__.co_varnames[: function.__code__.co_argcount]:
        udf = xlwings.arg(name, "raw")(udf)
    return xlwings.func(udf)


@_raw
def formula(version: str, name: str, sent: Sequence[Any]) -> list[Any]:
    _check(version)
    return wire.packed(call(f"REG.{name}", *map(wire.unpacked, sent), longest_text=EXCEL_TEXT))


@_raw
def begin(version: str, command: str) -> list[Any]:
    """Start the action of a button, and give its first order."""
    from xlreg.hosts.excel import buttons  # brings the report's libraries, which formulas do without

    _check(version)
    return buttons.press(command)


@_raw
def proceed(key: str, ending: str, outcome: Any) -> list[Any]:
    """Take what came of the last order, which was done, failed or was interrupted, and give the next."""
    from xlreg.hosts.excel import buttons

    return buttons.proceed(key, ending, outcome)


def _check(version: str) -> None:
    if version != __version__:
        cure = typed_command("xlreg install")
        raise XlregError(f"The add-in is version {version}, but xlreg is {__version__}. Close Excel, and run: {cure}")
