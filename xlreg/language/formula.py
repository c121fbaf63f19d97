"""All REG formulas are written here, and one pattern recognises a call in any formula."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from xlreg.cells.address import Address
from xlreg.cells.references import SPECIFIER

LONGEST_CONSTANT = 255  # the most that Excel allows between two quotes

_IN_APOSTROPHES = r"'(?:[^']|'')*'"
# A call up to its bracket, as any spreadsheet saves it. A match with no `name` is text, or the name of a sheet or a
# column, in which nothing is a call. Calc's extension is built with this pattern.
CALL = re.compile(
    rf"""(?ix)(?<![\w.])
    (?P<link>(?:{_IN_APOSTROPHES}|\[\d+\]|[\w.]+\.xlam)[!\#])?  # the file of Excel's add-in
    (?:_xludf\.|_xldudf_|_xll\.)*                               # Excel's marks for a function that it does not know
    REG[._](?P<name>\w+)\(
    |"(?:[^"]|"")*"|{_IN_APOSTROPHES}|{SPECIFIER}"""
)


class Constants(NamedTuple):
    """This is an array constant, such as {4,9;5,"north"}."""

    rows: Sequence[Sequence[Any]]


class Nested(NamedTuple):
    formula: str


Argument: TypeAlias = str | float | Address | list[Address] | Constants | Nested | None  # None is left out


def formula_text(name: str, arguments: Iterable[Argument], options: Mapping[str, Argument]) -> str:
    """Return the formula with commas, points and English words, as files hold it in every locale."""
    pairs: list[Argument] = [part for pair in options.items() for part in pair]
    return f"=REG.{name}({', '.join(map(argument_text, [*arguments, *pairs]))})"


def argument_text(value: Argument) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        pieces = [value[start : start + LONGEST_CONSTANT] for start in range(0, len(value), LONGEST_CONSTANT)]
        return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces or [""])
    if isinstance(value, Nested):
        return value.formula.removeprefix("=")
    if isinstance(value, Constants):
        return "{" + ";".join(",".join(map(argument_text, row)) for row in value.rows) + "}"
    if isinstance(value, list):
        return str(value[0]) if len(value) == 1 else f"({','.join(map(str, value))})"
    return str(value) if isinstance(value, Address) else str(value).upper().removesuffix(".0")


def called(token: str) -> str | None:
    """Return the function's name in capitals, if this opens a REG call, as "[1]!reg_slope(" does."""
    found = CALL.fullmatch(token)
    return found["name"].upper() if found and found["name"] else None
