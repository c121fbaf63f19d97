"""A sheet's column is kept so that its numbers stay one array under a title and a header."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, repeat
from typing import Any, cast, overload

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Area, Cell, Cells

_SHORT = 16  # so few cells may be an option or a name, where an empty one must be None
_EMPTY, _NUMBER, _OTHER = range(3)
_CODES = {type(None): _EMPTY, float: _NUMBER, np.float64: _NUMBER, int: _NUMBER}


@dataclass(eq=False)
class SheetColumn(Sequence[Cell]):
    """It reads as a list of cells. A long slice that holds only numbers and gaps is a plain array."""

    numbers: NDArray[np.float64]  # NaN where a cell is anything else
    places: NDArray[np.intp]  # of the cells that are neither numbers nor empty, ascending
    others: list[Cell]  # those cells

    @classmethod
    def of(cls, cells: Cells) -> "SheetColumn":
        if isinstance(cells, SheetColumn):
            return cells
        if isinstance(cells, np.ndarray):
            return cls(cells, np.empty(0, np.intp), [])
        kinds = np.frombuffer(bytes(map(_CODES.get, map(type, cells), repeat(_OTHER))), np.uint8)
        objects = np.fromiter(cells, object, len(cells))
        places = np.flatnonzero(kinds == _OTHER)
        return cls(np.where(kinds == _NUMBER, objects, np.nan).astype(float), places, objects[places].tolist())

    @classmethod
    def stacked(cls, pieces: Sequence["SheetColumn"]) -> "SheetColumn":
        starts = accumulate(map(len, pieces), initial=0)
        return cls(
            np.concatenate([piece.numbers for piece in pieces]),
            np.concatenate([piece.places + start for piece, start in zip(pieces, starts, strict=False)]),
            [cell for piece in pieces for cell in piece.others],
        )

    def __len__(self) -> int:
        return len(self.numbers)

    def __iter__(self) -> Iterator[Cell]:
        cells: NDArray[Any] = np.where(np.isnan(self.numbers), np.array(None), self.numbers)
        cells[self.places] = np.fromiter(self.others, object, len(self.others))
        return iter(cast(list[Cell], cells.tolist()))

    @overload
    def __getitem__(self, index: int) -> Cell: ...
    @overload
    def __getitem__(self, index: slice) -> Any: ...
    def __getitem__(self, index: int | slice) -> Any:
        if not isinstance(index, slice):
            row = range(len(self))[index]
            if not math.isnan(number := self.numbers.item(row)):
                return number
            at = int(self.places.searchsorted(row))
            return self.others[at] if at < len(self.others) and self.places[at] == row else None
        rows = range(len(self))[index]
        part = self.part(rows.start, rows.stop) if rows.step == 1 else SheetColumn.of(list(self)[index])
        return list(part) if part.others or len(part) < _SHORT else part.numbers

    def part(self, start: int, stop: int) -> "SheetColumn":
        """Return the cells from start to stop, which are empty where they lie outside the column."""
        first, last = self.places.searchsorted((start, stop)).tolist()
        numbers = self.numbers[max(start, 0) : max(stop, 0)]
        if len(numbers) < stop - start:
            above = min(max(-start, 0), stop - start)
            numbers = np.pad(numbers, (above, stop - start - above - len(numbers)), constant_values=np.nan)
        return SheetColumn(numbers, self.places[first:last] - start, self.others[first:last])


def crop(area: Area, rows: range, columns: range) -> Area:
    """Return part of an area, by offsets, as arrays and lists. What lies outside the area is empty."""
    whole = [area.columns[column] if 0 <= column < area.width else [] for column in columns]
    top = area.top + rows.start
    return replace(
        area,
        columns=[SheetColumn.of(cells).part(rows.start, rows.stop)[:] for cells in whole],
        top=top,
        left=area.left and area.left + columns.start,
        names=area.names and area.names[columns.start : columns.stop],
        date_columns=frozenset(column - columns.start for column in area.date_columns if column in columns),
        number_formats={at - columns.start: code for at, code in area.number_formats.items() if at in columns},
        totals_row=area.totals_row and rows.stop == area.height,
        hidden_rows=[row for row in area.hidden_rows if top <= row < top + len(rows)],
    )
