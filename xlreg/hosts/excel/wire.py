"""Values are unpacked as they come from VBA, and packed to go back. vba/Wire.bas is the other end."""

from collections.abc import Sequence
from typing import Any

from xlreg.actions.areas import EnclosingTable, SentCells, as_rows
from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cell, Range
from xlreg.errors import VALUE, CellError

# What CVErr takes. COM delivers an error value as a negative int whose low word is that number.
ERROR_NUMBERS = {
    "#NULL!": 2000, "#DIV/0!": 2007, "#VALUE!": 2015, "#REF!": 2023, "#NAME?": 2029, "#NUM!": 2036, "#N/A": 2042,
    "#GETTING_DATA": 2043, "#SPILL!": 2045, "#CONNECT!": 2046, "#BLOCKED!": 2047, "#UNKNOWN!": 2048, "#FIELD!": 2049,
    "#CALC!": 2050,
}  # fmt: skip
ERRORS = {number: CellError(text) for text, number in ERROR_NUMBERS.items()}


def unpacked(sent: Any) -> Range | Cell:
    """An omitted argument is None."""
    if not isinstance(sent, tuple):
        return _cell(sent)
    kind, content = sent
    return Range(tuple(map(_area, content)) if kind == "range" else (Area(columns(content)),))


def columns(flat: Sequence[Any]) -> list[list[Cell]]:
    height, numbers, positions, others = flat
    cells: list[Cell] = list(numbers)
    for position, value in zip(positions[:-1], others[:-1], strict=True):
        cells[position] = _cell(value)
    return [cells[start : start + height] for start in range(0, len(cells), height)]


def packed(result: Any) -> list[Any]:
    """Add the places of the errors to a result. The count comes first so that COM takes this for no matrix."""
    grid = [list(row) for row in as_rows(result)]
    places = []
    for r, row in enumerate(grid):
        if CellError in map(type, row):
            for c, value in enumerate(row):
                if isinstance(value, CellError):
                    places.append([r, c, ERROR_NUMBERS[value.text]])
                    row[c] = ""
    return [len(places), grid, places]


def _cell(value: Any) -> Cell:
    is_error = isinstance(value, int) and value < 0  # a cell's number is always a float
    cell: Cell = ERRORS.get(value & 0xFFFF, VALUE) if is_error else value
    return cell


def _area(sent: Sequence[Any]) -> Area:
    flat, sheet, top, left, date1904, formats, hidden_rows, hidden_columns, table = sent
    if table:
        *corners, has_totals, header = table
        table = EnclosingTable(Address(*corners), has_totals, header and [str(name) for (name,) in columns(header)])
    first = Address(top, left, top, left, sheet)
    return SentCells(columns(flat), first, formats, hidden_rows, hidden_columns, date1904, table).area()
