"""A column of cells knows where it stands, so that a message can name any of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from xlreg import limits
from xlreg.cells.address import Address, column_letters
from xlreg.cells.area import Area, Cell, Cells
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.scan import Scan, scan, with_dilutions
from xlreg.errors import LISTED, Choice, XlregError, quoted
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.reading.column_kinds import ColumnKind, kind_of
from xlreg.wording import joined


class BadCells(XlregError):
    """These cells cannot be read. Leaving out their rows is always a cure."""

    rows: Mask


@dataclass(eq=False)
class Column:
    cells: Cells
    area: Area
    index: int  # in the area
    across: bool = False  # it is one of the area's rows
    header: str = ""
    start: int = 0  # the cells taken off the top: the header, and what stands above it
    name: str = ""
    role: str = "x"  # the argument or option that gave it
    first_row: int = 1  # the Row of the first cell
    ignored: Mask | None = None  # cells that no rule judges

    @cached_property
    def scan(self) -> Scan:
        return with_dilutions(scan(self.cells, self.dated, self.area.date1904), self.header)

    @cached_property
    def kind(self) -> ColumnKind:
        return kind_of(self.scan, len(self.cells) - (0 if self.ignored is None else int(self.ignored.sum())))

    @property
    def dated(self) -> bool:
        if self.across:  # formats are known by columns, so they speak of a row only if it is alone
            return self.area.height == 1 and self.area.width - 1 in self.area.date_columns
        return self.index in self.area.date_columns

    @property
    def number_format(self) -> str | None:
        return None if self.across else self.area.number_formats.get(self.index)

    @property
    def hidden_cells(self) -> Mask:
        hidden = self.area.hidden_columns if self.across else self.area.hidden_rows
        mask = np.zeros(len(self.cells), bool)
        if len(hidden) and self.origin:
            positions = np.asarray(hidden) - self.origin[2 if self.across else 1]
            mask[positions[(positions >= 0) & (positions < len(mask))]] = True
        return mask

    @property
    def number(self) -> int:
        """Return the column's number on the worksheet, from 1, if it runs down."""
        return (self.area.left or 1) + self.index

    @property
    def is_hidden(self) -> bool:
        if self.across:
            return self.area.top + self.index in self.area.hidden_rows
        return self.number in self.area.hidden_columns

    @property
    def shown_name(self) -> str:
        """A report may go to someone else, so even the header of a hidden column stays out of it."""
        if not self.is_hidden:
            return self.name
        return f"row {self.area.top + self.index}" if self.across else f"column {column_letters(self.number)}"

    def below_header(self, skipped: int = 0) -> "Column":
        """`skipped` cells stand above the header."""
        if len(self.cells) <= skipped:
            return self
        header, start = header_text(self.cells[skipped]), skipped + 1
        return self._changed(cells=self.cells[start:], header=header, start=start, first_row=self.first_row + start)

    def resized(self, length: int, first_row: int | None = None) -> "Column":
        """Cut or pad the cells to this length, and perhaps number them from another Row."""
        column = self._changed(first_row=first_row) if first_row not in (None, self.first_row) else self
        if not (extra := length - len(self.cells)):
            return column
        return column._changed(cells=[*self.cells, *[None] * extra] if extra > 0 else self.cells[:length])

    def named(self, name: str) -> "Column":
        return self._changed(name=name)

    def ignoring(self, rows: Mask) -> "Column":
        """Count these rows' cells as empty, so that no rule judges them."""
        return self._changed(cells=self.cells, ignored=rows, scan=self.scan.relabelled(rows, Kind.EMPTY))

    def _changed(self, **changes: object) -> "Column":
        """Do as dataclasses.replace does, but keep the scan if the cells stay. It is several times as quick."""
        column = object.__new__(Column)
        vars(column).update(vars(self), **changes)
        for stale in {"scan", "kind"} - changes.keys() if "cells" in changes else ():
            vars(column).pop(stale, None)
        return column

    def filled_length(self, least: int = 0) -> int:
        """Return the length without the empty cells at the end, if that is more than `least`."""
        length = len(self.cells)
        if length > least and cell_kind(self.cells[-1]) == Kind.EMPTY:
            filled = np.flatnonzero(scan(self.cells[least:]).kinds != Kind.EMPTY)
            length = least + (int(filled[-1]) + 1 if len(filled) else 0)
        return max(length, least)

    @property
    def origin(self) -> tuple[str | None, int, int] | None:
        """Return the sheet, row and column of the first cell; None for bare values."""
        if self.area.left is None:
            return None
        down, right = (self.index, self.start) if self.across else (self.start, self.index)
        return self.area.sheet, self.area.top + down, self.area.left + right

    def same_cells(self, other: "Column") -> bool:
        return (self.area is other.area and self.index == other.index) or (
            bool(self.origin) and (self.origin, self.across) == (other.origin, other.across)
        )

    @property
    def address(self) -> Address | None:
        return self._span(-bool(self.start) - self.area.header_rows, len(self.cells) - 1)

    def place(self, position: int) -> str:
        row = self.first_row + position
        name = self.name or self.role + (str(self.index + 1) if self.area.width > 1 and not self.across else "")
        return str(self._span(position, position) or f"row {row} of column {quoted(name)}")

    def cell_at(self, position: int) -> str:
        """Return an address such as C7, with no sheet. Bare values have none."""
        return str(cell.on(None)) if (cell := self._span(position, position)) else ""

    def holding(self, position: int) -> str:
        place, text = self.place(position), quoted(cell_text(self.cells[position]))
        named = f", in {quoted(self.name)}," if self.origin and self.header else ""
        return f"The cell {'at' if self.origin else 'in'} {place}{named} holds {text}"

    def refusal(self, cells: Mask, problem: str, choices: Iterable[Choice] = ()) -> "BadCells":
        """Name all these cells. `problem` is the rest of the sentence about the first."""
        positions = np.flatnonzero(cells)
        first, *others = positions[: LISTED + 1].tolist()
        message = self.holding(first) + problem
        if others and (len(cells) <= LISTED or not cells.all()):  # else it is the column that is wrong, not some cells
            shown = [f"{self.place(at)} ({quoted(cell_text(self.cells[at]))})" for at in others]
            if len(positions) > LISTED + 1:
                shown.append(f"{len(positions) - LISTED - 1:,} more")
            message += f" The same goes for {joined(shown, LISTED)}."
        error = BadCells(message, choices, self.places(cells))
        error.rows = cells
        return error

    def places(self, cells: Mask) -> list[str]:
        """Return the addresses of these cells, for a host to mark. Bare values have none."""
        return [self.place(at) for at in np.flatnonzero(cells)[: limits.MARKED_CELLS].tolist() if self.origin]

    def _span(self, first: int, last: int) -> Address | None:
        if not self.origin:
            return None
        sheet, top, left = self.origin
        if self.across:
            return Address(top, left + first, top, left + last, sheet)
        return Address(top + first, left, top + last, left, sheet)


def header_text(cell: Cell) -> str:
    """Return a header's text, on one line. An error is no name."""
    text = " ".join(line.strip() for line in cell_text(cell).splitlines())
    return "" if text.startswith("#") and cell_kind(text) & (Kind.ERROR | Kind.NA) else text


def columns_of(area: Area, across: bool = False, role: str = "x") -> list[Column]:
    if across:
        return [Column(row, area, index, True, role=role) for index, row in enumerate(zip(*area.columns, strict=True))]
    headers = map(header_text, area.names) if area.names else [""] * area.width
    return [
        Column(cells, area, index, header=header, role=role, first_row=area.top)
        for index, (cells, header) in enumerate(zip(area.columns, headers, strict=True))
    ]


@dataclass(frozen=True)
class Variable:
    """A variable is a column that has been read as numbers or levels."""

    name: str
    values: Array  # for a category, positions in `levels`. In the rows used, all are finite.
    levels: tuple[str, ...] = ()  # of a category: those that occur, sorted
    is_date: bool = False  # the values are serial days
    address: Address | None = None  # header included; None for bare values
    decimal: str | None = None  # the conventions of its text, which new points share
    date_order: str | None = None
    number_format: str | None = None  # of its cells, if they show money, a percentage or a date
    describe_cell: Callable[[int], str] | None = field(default=None, compare=False, repr=False)

    def holding(self, position: int) -> str:
        """Return the start of a refusal of one value, such as: The cell at Data!C7, in "defects", holds "-1"."""
        if self.describe_cell:
            return self.describe_cell(position)
        return f"{quoted(self.name)} has the value {self.values[position]:.15g}"

    def on_rows(self, rows: Mask | Indices) -> "Variable":
        """Keep these rows only. A category keeps all its levels, and so its codes."""
        return replace(
            self,
            values=self.values[rows],
            describe_cell=lambda at: self.holding(int(np.arange(len(self.values))[rows][at])),
        )

    def at(self, rows: Mask | Indices) -> "Variable":
        """Keep these rows only, none of which is missing. A category keeps the levels that occur there."""
        kept, levels = self.on_rows(rows), self.levels
        if not levels or (occurs := np.bincount(codes := kept.values.astype(np.intp), minlength=len(levels)) > 0).all():
            return kept
        values = (np.cumsum(occurs, dtype=np.float64) - 1)[codes]
        return replace(kept, values=values, levels=tuple(compress(levels, occurs)))
