"""The one writer of REG formulas."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

from xlreg.cells.address import Address

LONGEST_CONSTANT = 255  # the most that Excel allows between two quotes


class Constants(NamedTuple):
    """An array constant, such as {4,9;5,"north"}."""

    rows: Sequence[Sequence[Any]]


Argument: TypeAlias = str | float | Address | list[Address] | Constants | None  # None is left out


def formula_text(name: str, arguments: Iterable[Argument], options: Mapping[str, Argument]) -> str:
    """With commas, points and English words, as files hold a formula in every locale."""
    pairs: list[Argument] = [part for pair in options.items() for part in pair]
    return f"=REG.{name}({', '.join(map(argument_text, [*arguments, *pairs]))})"


def argument_text(value: Argument) -> str:
    if value is None:
        return ""
    if isinstance(value, str):
        pieces = [value[start : start + LONGEST_CONSTANT] for start in range(0, len(value), LONGEST_CONSTANT)]
        return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces or [""])
    if isinstance(value, Constants):
        return "{" + ";".join(",".join(map(argument_text, row)) for row in value.rows) + "}"
    if isinstance(value, list):
        return str(value[0]) if len(value) == 1 else f"({','.join(map(str, value))})"
    return str(value) if isinstance(value, Address) else str(value).upper().removesuffix(".0")
