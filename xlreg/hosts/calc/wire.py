"""Cells from Calc become areas, and results become what Calc can show. extension/cells.py is the other end."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Any

from xlreg.actions.areas import as_date, in_table
from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cell
from xlreg.errors import CellError
from xlreg.hosts.calc.extension.result_size import error_value

ERROR_CODES = {"#N/A": 0x7FFF, "#VALUE!": 519, "#NUM!": 503, "#DIV/0!": 532, "#REF!": 524, "#NAME?": 525, "#NULL!": 521}
ERRORS = {code: CellError(text) for text, code in ERROR_CODES.items()}
USUAL_FIRST_DAY, FIRST_DAY_1904 = (1899, 12, 30), (1904, 1, 1)

Sent = dict[str, Any]
Columns = list[list[Cell]]
# What a format makes of a number ("number", "date" or "logical"), its code, and its rectangle within the cells, from 0.
Format = tuple[str, str, int, int, int, int]


def columns_of(sent: Sent) -> Columns:
    """Calc gives empty text for a blank cell, and nothing for an error."""
    columns: Columns = []
    for top, rest in sent["columns"]:
        below = memoryview(rest).cast("d").tolist() if isinstance(rest, bytes) else [_filled(cell) for cell in rest]
        columns.append([_filled(top), *below])
    for row, column, code in sent.get("errors", ()):
        columns[column][row] = ERRORS.get(code) or CellError(f"Err:{code}")
    return columns


def area_of(sent: Sent, formats: Sequence[Format]) -> Area:
    area = _formatted(columns_of(sent), formats, sent.get("first_day", USUAL_FIRST_DAY))
    return _placed(area, sent["place"]) if sent.get("place") else area


def cells_of(rows: Iterable[Iterable[Any]]) -> list[tuple[Any, ...]]:
    """Calc would show a large int as empty."""
    return [tuple([cell if type(cell) in (float, str) else _number(cell) for cell in row]) for row in rows]


def _filled(cell: Cell) -> Cell:
    return None if cell == "" else cell


def _number(cell: Any) -> float | str:
    if isinstance(cell, CellError):
        return error_value(ERROR_CODES.get(cell.text, ERROR_CODES["#VALUE!"]))
    return str(cell) if isinstance(cell, str) else float(cell)


def _formatted(columns: Columns, formats: Sequence[Format], first_day: tuple[int, int, int]) -> Area:
    """Only its format tells TRUE from 1. A column holds dates if its first number below the top cell is one."""
    date1904 = first_day == FIRST_DAY_1904
    shift = 0 if date1904 else (date(*first_day) - date(*USUAL_FIRST_DAY)).days
    firsts = [_first_number(column) for column in columns] if formats else []
    codes, dated, dates_on_top = {}, set(), set()
    for kind, code, top, left, bottom, right in formats:
        for position, column in enumerate(columns[left : right + 1], left):
            rows = slice(top, bottom + 1)
            if kind == "logical":
                column[rows] = [bool(cell) if cell in (0, 1) else cell for cell in column[rows]]
                continue
            if kind == "date" and shift:
                column[rows] = [cell + shift if isinstance(cell, float) else cell for cell in column[rows]]
            if top <= firsts[position] <= bottom:
                codes[position] = code
                dated |= {position} if kind == "date" else set()
            elif kind == "date" and top == 0:
                dates_on_top.add(position)
    for position in dates_on_top - dated:  # a date above other numbers is a header
        columns[position][0] = as_date(columns[position][0], date1904)
    return Area(columns, date_columns=frozenset(dated), number_formats=codes, date1904=date1904)


def _first_number(column: Sequence[Cell]) -> int:
    return next((row for row, cell in enumerate(column) if row and isinstance(cell, float)), 0)


def _placed(area: Area, place: Sent) -> Area:
    top, left = place["top"], place["left"]
    hidden_rows = _hidden(top, area.height, place["visible_rows"])
    hidden_columns = _hidden(left, area.width, place["visible_columns"])
    area = replace(
        area, sheet=place["sheet"], top=top + 1, left=left + 1, hidden_rows=hidden_rows, hidden_columns=hidden_columns
    )
    if "table" not in place:
        return area
    corners, has_totals, header = place["table"]
    return in_table(area, Address(*(number + 1 for number in corners)), has_totals, header)


def _hidden(first: int, count: int, visible: Iterable[tuple[int, int]]) -> list[int]:
    """Return the worksheet's numbers, from 1, for the rows or columns that no visible span covers."""
    hidden: list[int] = []
    end = first + count
    for start, last in visible:
        hidden += range(first + 1, min(start, end) + 1)
        first = max(first, last + 1)
    return [*hidden, *range(first + 1, end + 1)]
