"""In a what-if block, the reader types values, and plain worksheet formulas give the prediction."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from numpy.typing import NDArray

from xlreg.errors import CellError


class Formula(NamedTuple):
    """Only this makes a live formula: text is text, whatever it starts with."""

    text: str  # without the =
    value: float | str | bool | CellError  # stored beside it, for readers that do not calculate


class Strip(NamedTuple):
    """A strip is a run of cells in one column of the working."""

    column: str  # its letters
    top: int
    height: int

    def cell(self, position: int) -> str:
        return f"${self.column}${self.top + position}"

    def cells(self, start: int = 0, stop: int | None = None) -> str:
        return f"{self.cell(start)}:{self.cell((self.height if stop is None else stop) - 1)}"


class Working(Protocol):
    """The working holds the numbers and steps that formulas refer to."""

    def add(self, name: str, contents: Sequence[float | str | Formula] | NDArray[Any]) -> Strip: ...


class Entry(NamedTuple):
    """An entry is one value for the reader to type."""

    name: str
    start: float | str
    ends: tuple[float, float] | None = None  # the lowest and highest in the data
    number_format: str = "General"


class Calculation(NamedTuple):
    results: Sequence[tuple[Formula, Formula, Formula]]  # for each of the block's lines: a value and its limits
    is_remote: str  # a condition: the point is further out than any row of the data
    choices: Mapping[str, Strip]  # the levels that a category's entry may take


class WhatIf(NamedTuple):
    subject: str  # what is predicted
    level: float
    entries: tuple[Entry, ...]
    lines: tuple[str, ...]  # the labels of the results
    number_format: str
    # Only the sheet knows the addresses, so it calls this with the cell of each entry.
    calculate: Callable[[Mapping[str, str], Working], Calculation]
    notes: tuple[str, ...] = ()
