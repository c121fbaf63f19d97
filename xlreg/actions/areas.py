"""Adding what a spreadsheet knows about some cells to their Area. Formulas use this too, so it imports little."""

from collections.abc import Sequence
from dataclasses import replace

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cell

LAST_DATE = 2_957_003  # 31 December 9999, in the 1904 system


def with_formats(area: Area, formats: Sequence[Sequence[str]]) -> Area:
    """`formats` has, for each column, the number format of its top cell and that of the first number below."""
    columns = list(area.columns)
    dated = frozenset(position for position, (_, below) in enumerate(formats) if _is_date(below))
    for position, (column, (first, _)) in enumerate(zip(area.columns, formats, strict=True)):
        if position not in dated and type(column[0]) in (int, float) and _is_date(first):
            columns[position] = [as_date(column[0], area.date1904), *column[1:]]  # a date above numbers is a header
    known = {position: below for position, (_, below) in enumerate(formats) if below != "General"}
    return replace(area, columns=columns, date_columns=dated, number_formats=known)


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


def _is_date(number_format: str) -> bool:
    if number_format == "General":
        return False
    from openpyxl.styles.numbers import is_date_format  # slow to import, and most ranges do without

    return bool(is_date_format(number_format))
