"""Cells are sent as plain values, with what Calc knows about them. wire.py makes an Area of those."""

from __future__ import annotations

from array import array
from bisect import bisect
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from typing import Any, Sequence

from com.sun.star.lang import Locale
from com.sun.star.util import MalformedNumberFormatException

from .office import service
from .workbook import ERRORS, Box, Spans, Workbook, boxes

DATE_OR_TIME, LOGICAL = 2 | 4 | 8192, 1024  # of NumberFormat


def read(workbook: Workbook, box: Box, cells: Any = None) -> dict[str, Any]:
    """`cells` saves looking them up again."""
    trimmed = workbook.trimmed(box)
    cells = cells if cells is not None and trimmed == box else workbook.cells(trimmed)
    return {
        **contents(workbook, trimmed, cells),
        "possible_formats": [formats(workbook, trimmed, cells)],
        "place": place(workbook, trimmed),
        "first_day": workbook.first_day,
    }


def contents(workbook: Workbook, box: Box, cells: Any) -> dict[str, Any]:
    """Return the columns, and the row, the column and the code of each error, for which they hold None."""
    columns = packed(cells.getDataArray())
    has_errors = any(top is None or (isinstance(rest, list) and None in rest) for top, rest in columns)
    sheet = workbook.sheets[box.sheet]
    errors = [
        (row - box.top, column - box.left, sheet.getCellByPosition(column, row).getError())
        for part in (boxes(cells.queryFormulaCells(ERRORS), box.sheet, box.left) if has_errors else ())
        for row in range(part.top, part.bottom + 1)
        for column in range(part.left, part.right + 1)
    ]
    return {"columns": columns, "errors": errors}


def packed(rows: Sequence[Sequence[Any]]) -> list[tuple[Any, Any]]:
    """Return each column's top cell and the rest, which if all numbers cross many times as fast as bytes."""
    cells, width, columns = list(chain.from_iterable(rows)), len(rows[0]), []
    for position, top in enumerate(rows[0]):
        rest: Any = cells[position + width :: width]
        with suppress(TypeError):
            rest = array("d", rest).tobytes()
        columns.append((top, rest))
    return columns


def formats(workbook: Workbook, box: Box, cells: Any) -> tuple[Any, ...]:
    """Return those that are not General: what each makes of a number, its code, and its rectangle within the cells."""
    found = []
    alike = cells.getUniqueCellFormatRanges()
    for group in map(alike.getByIndex, range(alike.getCount())):
        key = group.getPropertyValue("NumberFormat")
        if key % 10_000:  # each language has its own General, at a round number
            for _, top, left, bottom, right in boxes(group, box.sheet, box.left):
                within = top - box.top, left - box.left, bottom - box.top, right - box.left
                found.append((*_format(workbook, key), *within))
    return tuple(found)


def _format(workbook: Workbook, key: int) -> tuple[str, str]:
    if key not in workbook.formats:
        it = workbook.document.getNumberFormats().getByKey(key)
        kind, locale = it.Type, it.Locale
        workbook.formats[key] = (
            "logical" if kind & LOGICAL else "date" if kind & DATE_OR_TIME else "number",
            _in_english(it.FormatString, locale.Language, locale.Country),
        )
    return workbook.formats[key]


@lru_cache(None)
def _in_english(code: str, language: str, country: str) -> str:
    """Write the code as an xlsx file holds it: DD.MM.YYYY for TT.MM.JJJJ. The document's own formats are left alone."""
    spare = service("util.NumberFormatsSupplier").getNumberFormats()
    try:
        key = spare.addNewConverted(code, Locale(language, country, ""), Locale("en", "US", ""))
    except MalformedNumberFormatException:
        return code
    return str(spare.getByKey(key).FormatString)


def place(workbook: Workbook, box: Box) -> dict[str, Any]:
    """Tell where the cells are, which of them can be seen, and the table that they start in."""
    rows, columns = workbook.visible(box.sheet)
    found = {
        "sheet": workbook.sheet_names[box.sheet],
        "top": box.top,
        "left": box.left,
        "visible_rows": _near(rows, box.top, box.bottom),
        "visible_columns": _near(columns, box.left, box.right),
    }
    for table in workbook.tables.values():
        if table.box.sheet == box.sheet and table.box.holds(box.top, box.left):
            found["table"] = table.box[1:], table.has_totals, workbook.header(table) if table.has_header else None
    return found


def _near(spans: Spans, first: int, last: int) -> Spans:
    return spans[max(bisect(spans, (first,)) - 1, 0) : bisect(spans, (last + 1,))]
