"""An option's value is read in one way, whether it comes from a cell, a flag or Python."""

import math
from collections.abc import Callable
from numbers import Real
from typing import Any, NamedTuple

from xlreg.cells.area import Range
from xlreg.errors import XlregError, match_name, name_key, quoted


class Option(NamedTuple):
    help: str
    read: Callable[[str, Any], Any]
    suggestions: tuple[str, ...] = ()  # for a host's list; other values may be typed
    takes_cells: bool = False  # so a host may let the user pick them


def single(value: Any) -> Any:
    """Return the value of a range of one cell; anything else as it is."""
    if isinstance(value, Range) and [(area.height, area.width) for area in value.areas] == [(1, 1)]:
        return value.areas[0].columns[0][0]
    while isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    return value.item() if getattr(value, "size", None) == 1 else value


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def refusal(name: str, wanted: str, value: Any) -> XlregError:
    found = "several cells" if isinstance(value, Range | list | tuple) else quoted(value)
    return XlregError(f"{name} must be {wanted}, not {found}.")


def read_text(name: str, value: Any) -> str:
    if not isinstance(value, str):
        raise refusal(name, "text", value)
    return value


def read_flag(name: str, value: Any) -> bool:
    typed = name_key(value) if isinstance(value, str) else value
    if not isinstance(typed, str | Real) or typed not in (True, False, "true", "false", "1", "0"):
        raise refusal(name, "TRUE or FALSE", value)
    return typed in (True, "true", "1")


def read_number(name: str, value: Any) -> float:
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise refusal(name, "a number", value)
    return number


def read_count(name: str, value: Any, least: int = 1) -> int:
    number = read_number(name, value)
    if number < least or not number.is_integer():
        raise refusal(name, f"a whole number, {least} or more", value)
    return int(number)


def choice(*choices: str) -> Callable[[str, Any], str]:
    return lambda name, value: match_name(read_text(name, value), choices, f"choice of {name} called")


def one_of(help: str, *choices: str) -> Option:
    return Option(help, choice(*choices), choices)


def flag(help: str) -> Option:
    return Option(help, read_flag, ("TRUE", "FALSE"))


def read_cells(_name: str, value: Any) -> Range:
    from xlreg.cells.arrays import as_range  # brings numpy, which the command line's help must not wait for

    return as_range(value)


def read_column(name: str, value: Any) -> Range | str:
    return value if isinstance(value, str) else read_cells(name, value)


def read_test_rows(name: str, value: Any) -> Range | str | int:
    """Read a number of last rows, or a TRUE/FALSE column."""
    is_count = isinstance(value, Real) or (isinstance(value, str) and value.strip().isdecimal())
    return read_count(name, value) if is_count else read_column(name, value)
