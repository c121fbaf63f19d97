"""An Area gains here what a spreadsheet knows about its cells. Formulas use this too, so it imports little."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cell, Cells

LAST_DATE = 2_957_003  # 31 December 9999, in the 1904 system


@dataclass(frozen=True)
class EnclosingTable:
    cells: Address
    has_totals: bool
    header: Sequence[str] | None


@dataclass(frozen=True)
class SentCells:
    """A range comes from Excel in this form. Without `place` it is bare values."""

    columns: Sequence[Cells]
    place: Address | None = None
    formats: Sequence[Sequence[str]] = ()  # for each column, that of its top cell and that of the first number below
    hidden_rows: Sequence[int] = ()
    hidden_columns: Sequence[int] = ()
    date1904: bool = False
    table: EnclosingTable | None = None

    def area(self) -> Area:
        if not (place := self.place):
            return Area(self.columns)
        columns = list(self.columns)
        dated = frozenset(position for position, (_, below) in enumerate(self.formats) if _is_date(below))
        for position, (column, (first, _)) in enumerate(zip(self.columns, self.formats, strict=True)):
            if position not in dated and type(column[0]) in (int, float) and _is_date(first):
                columns[position] = [as_date(column[0], self.date1904), *column[1:]]  # a date above numbers is a header
        known = {position: below for position, (_, below) in enumerate(self.formats) if below != "General"}
        area = Area(columns, place.top, place.left, place.sheet, date_columns=dated, number_formats=known)
        area = replace(area, date1904=self.date1904, hidden_rows=self.hidden_rows, hidden_columns=self.hidden_columns)
        return in_table(area, self.table.cells, self.table.has_totals, self.table.header) if self.table else area


def in_table(area: Area, table: Address, has_totals: bool, header: Sequence[str] | None) -> Area:
    """Add what the table that holds the area's first cell knows: its totals row, and its columns' names."""
    filled = area.height
    while filled > table.bottom + 1 - area.top and all(column[filled - 1] is None for column in area.columns):
        filled -= 1  # a whole column goes on below the table
    if has_totals and area.top + filled == table.bottom + 1 and filled > 1:
        area = replace(area, columns=[column[:filled] for column in area.columns], totals_row=True)
    names = list(header or ())[(area.left or 1) - table.left :][: area.width]
    if area.top > table.top and len(names) == area.width:
        area = replace(area, names=names, header_rows=int(area.top == table.top + 1))
    return area


def as_date(serial: Cell, date1904: bool) -> Cell:
    """A number that can be no date stays a number."""
    from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

    is_date = isinstance(serial, int | float) and 1 <= serial <= LAST_DATE
    return from_excel(serial, MAC_EPOCH if date1904 else WINDOWS_EPOCH) if is_date else serial


def as_rows(result: Any) -> list[list[Any]]:
    return result if isinstance(result, list) else [[result]]


def _is_date(number_format: str) -> bool:
    if number_format == "General":
        return False
    from openpyxl.styles.numbers import is_date_format  # slow to import, and most ranges do without

    return bool(is_date_format(number_format))
