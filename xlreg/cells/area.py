"""Every host hands over cells in this form. It imports no numpy, because the command line's help needs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from xlreg.cells.address import Address
from xlreg.errors import CellError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Cell: TypeAlias = float | int | str | bool | date | time | timedelta | CellError | None
Cells: TypeAlias = "Sequence[Cell] | NDArray[np.float64]"  # in an array, NaN is an empty cell


@dataclass(frozen=True)
class Area:
    """An area is a rectangle of cells, kept by columns, with what its source knows about it."""

    columns: Sequence[Cells]
    top: int = 1  # the worksheet row of the first cell
    left: int | None = None  # the worksheet column of the first cell, from 1; None for bare values
    sheet: str | None = None
    names: Sequence[str] | None = None  # headers known from elsewhere; the cells then hold no header
    header_rows: int = 0  # worksheet rows just above `top` that those names came from
    date_columns: frozenset[int] = frozenset()  # positions of the columns whose numbers are formatted as dates
    number_formats: Mapping[int, str] = field(default_factory=dict)  # by position, where not General
    date1904: bool = False
    totals_row: bool = False  # the last row is an Excel table's totals row
    hidden_rows: Sequence[int] = ()  # worksheet rows
    hidden_columns: Sequence[int] = ()  # worksheet columns
    merged: Sequence[tuple[int, int, int]] = ()  # the worksheet column, top and bottom of cells merged down it
    decimal: str | None = None  # the decimal mark that a text file's separator implies

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.width else 0

    @property
    def width(self) -> int:
        return len(self.columns)

    @cached_property
    def found(self) -> dict[object, Any]:
        """Finding keeps here what it has made of these cells, since every task searches the same sheet."""
        return {}

    @property
    def rows(self) -> range:
        return range(self.top, self.top + self.height)

    @property
    def address(self) -> Address | None:
        """Return the address, with the header rows. Bare values have none."""
        if self.left is None:
            return None
        top, right = self.top - self.header_rows, self.left + max(self.width, 1) - 1
        return Address(top, self.left, max(self.top + self.height - 1, top), right, self.sheet)


@dataclass(frozen=True)
class Range:
    """A range is one area, or several that stand side by side."""

    areas: tuple[Area, ...]
    # The other columns of x's table, with their names. They label rows, and are predictors only if `terms` names them.
    beside: tuple[Area, ...] = ()

    def headed_columns(self) -> list[list[Cell]]:
        """Give each column as a list, below its header where the area keeps that apart."""
        return [
            [area.names[at], *cells] if area.names else list(cells)
            for area in self.areas
            for at, cells in enumerate(area.columns)
        ]
