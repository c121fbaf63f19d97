"""A Calc document is read by rectangles, such as those that an address, a name or a table's columns stand for."""

from __future__ import annotations

import re
from functools import cached_property
from typing import Any, NamedTuple

from com.sun.star.uno import RuntimeException

from .formula_text import COLUMNS

CONTENTS, FORMULAS = 1 | 2 | 4 | 16, 16  # of CellFlags: numbers, dates, text and formulas
ERRORS = 4  # of FormulaResult
SMALL = 10_000  # cells that are sooner read than cut to the sheet's contents
_CORNER = r"(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}|\$?\d+)"
_SHEET = r"\$?('(?:[^']|'')+'|\w+)\."
_ADDRESS = re.compile(rf"(?:{_SHEET})?({_CORNER}(?=:)|\$?[A-Z]{{1,3}}\$?\d+$)(?::(?:{_SHEET})?({_CORNER}))?")
_RELATIVE = re.compile(r"[.:][A-Z\d]|[A-Z]\d+(:|$)")  # a name for such an address means other cells in each formula

_KNOWN: dict[str, Box] = {}


class Box(NamedTuple):
    """This is a rectangle as Calc counts: from 0, with both ends included, on the sheet with that index."""

    sheet: int
    top: int
    left: int
    bottom: int
    right: int

    @classmethod
    def of(cls, address: Any) -> Box:
        return cls(address.Sheet, address.StartRow, address.StartColumn, address.EndRow, address.EndColumn)

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top + 1, self.right - self.left + 1

    @property
    def first(self) -> Box:
        return self.resized(1, 1)

    def resized(self, height: int, width: int) -> Box:
        return Box(self.sheet, self.top, self.left, self.top + height - 1, self.left + width - 1)

    def holds(self, row: int, column: int) -> bool:
        return self.top <= row <= self.bottom and self.left <= column <= self.right


class DatabaseRange(NamedTuple):
    """This is what Excel calls a table, and Calc a database range."""

    box: Box
    has_header: bool
    has_totals: bool


Spans = Any  # a list of rows or of columns: the first and the last of each run


class Workbook:
    """It keeps what it has looked up, so make a new one after the document has changed."""

    def __init__(self, document: Any) -> None:
        self.document = document
        self.formats: dict[int, tuple[str, str]] = {}  # by key; see cells.py
        self._visible: dict[int, tuple[Spans, Spans]] = {}

    @cached_property
    def sheets(self) -> list[Any]:
        sheets = self.document.getSheets()
        return [sheets.getByIndex(index) for index in range(sheets.getCount())]

    @cached_property
    def sheet_names(self) -> list[str]:
        return [sheet.getName() for sheet in self.sheets]

    @cached_property
    def tables(self) -> dict[str, DatabaseRange]:
        """The tables are keyed by their names, in capitals."""
        ranges = self.document.getPropertyValue("DatabaseRanges")
        named = ((name, ranges.getByName(name)) for name in ranges.getElementNames())
        return {name.upper(): DatabaseRange(Box.of(it.DataArea), it.ContainsHeader, it.TotalsRow) for name, it in named}

    @cached_property
    def first_day(self) -> tuple[int, int, int]:
        day = self.document.getPropertyValue("NullDate")
        return day.Year, day.Month, day.Day

    @cached_property
    def last_cell(self) -> tuple[int, int]:
        whole = self.sheets[0].getRangeAddress()
        return whole.EndRow, whole.EndColumn

    def cells(self, box: Box) -> Any:
        return self.sheets[box.sheet].getCellRangeByPosition(box.left, box.top, box.right, box.bottom)

    def cell(self, box: Box) -> Any:
        """Return the first cell of the box."""
        return self.sheets[box.sheet].getCellByPosition(box.left, box.top)

    def name(self, box: Box) -> str:
        """Name the cells for a message, as in Sheet1.A1:B5."""
        return str(self.cells(box).AbsoluteName).replace("$", "")

    def header(self, table: DatabaseRange) -> list[str]:
        columns = range(table.box.left, table.box.right + 1)
        return [self.cell(table.box._replace(left=column)).getString() for column in columns]

    def filled(self, box: Box, flags: int = CONTENTS) -> list[Box]:
        """Return the parts that hold something. No formula is calculated for this."""
        return boxes(self.cells(box).queryContentCells(flags), box.sheet, box.left)

    def visible(self, sheet: int) -> tuple[Spans, Spans]:
        """Return the rows and the columns. Asked for both at once, Calc takes minutes over a long filtered list."""
        if sheet not in self._visible:
            last_row, last_column = self.last_cell
            strips = (self.cells(Box(sheet, 0, column, last_row, column)) for column in range(last_column + 1))
            down = next(filter(None, (boxes(strip.queryVisibleCells(), sheet) for strip in strips)), [])
            row = down[0].top if down else 0
            across = boxes(self.cells(Box(sheet, row, 0, row, last_column)).queryVisibleCells(), sheet)
            self._visible[sheet] = (
                sorted((it.top, it.bottom) for it in down),
                sorted((it.left, it.right) for it in across),
            )
        return self._visible[sheet]

    def used(self, sheet: int) -> Box:
        cursor = self.sheets[sheet].createCursor()
        cursor.gotoStartOfUsedArea(False)
        cursor.gotoEndOfUsedArea(True)
        return Box.of(cursor.getRangeAddress())

    def array_at(self, box: Box) -> Box:
        """Return all the cells of the array formula that its first cell is in; else that cell."""
        cursor = self.sheets[box.sheet].createCursorByRange(self.cells(box.first))
        cursor.collapseToCurrentArray()
        return Box.of(cursor.getRangeAddress())

    def trimmed(self, box: Box) -> Box:
        """Whole columns and rows end where the sheet's contents do."""
        height, width = box.shape
        if height * width <= SMALL:
            return box
        used = self.used(box.sheet)
        is_whole_rows = box.right == self.last_cell[1]
        right = max(box.left, min(box.right, used.right)) if is_whole_rows or width > SMALL else box.right
        return box._replace(bottom=max(box.top, min(box.bottom, used.bottom)), right=right)


_CORNERS: dict[str, list[tuple[int, ...]]] = {}  # by the text of the addresses, which Calc gives five times as fast


def boxes(ranges: Any, sheet: int, left: int = 0) -> list[Box]:
    """Asked about columns that were never used, Calc 7.4 answers for the last that was. `left` leaves that out."""
    text = ranges.getRangeAddressesAsString()
    if text not in _CORNERS:
        if len(_CORNERS) > 1_000:
            _CORNERS.clear()
        _CORNERS[text] = [Box.of(address)[1:] for address in ranges.getRangeAddresses()]
    return [Box(sheet, *corners) for corners in _CORNERS[text] if corners[-1] >= left]


def find(workbook: Workbook, reference: str, beside: Box) -> Box | None:
    """`beside` is where the formula is. Return None for an expression, and for all else that is not plainly cells."""
    if address := _ADDRESS.fullmatch(reference):
        sheet = re.sub("^'|'$|'(')", r"\1", address[1] or "")
        if address[3] not in (None, address[1]) or (sheet and sheet not in workbook.sheet_names):
            return None
        index = workbook.sheet_names.index(sheet) if sheet else beside.sheet
        cells = ":".join(filter(None, address.group(2, 4)))
        try:
            if cells not in _KNOWN:
                _KNOWN[cells] = Box.of(workbook.sheets[index].getCellRangeByName(cells).getRangeAddress())
        except RuntimeException:  # past the sheet's edge, as a name such as ZZZ1 is
            return None
        return _KNOWN[cells]._replace(sheet=index)
    name, bracket, columns = reference.partition("[")
    if not re.fullmatch(r"[\w.]+", name) or (bracket and not re.fullmatch(COLUMNS, bracket + columns)):
        return None
    for names in (workbook.sheets[beside.sheet].NamedRanges, workbook.document.NamedRanges):
        if names.hasByName(name):
            content = names.getByName(name).Content
            is_fixed = _ADDRESS.fullmatch(content) and not _RELATIVE.search(content)
            return find(workbook, content, beside) if is_fixed else None
    table = workbook.tables.get(name.upper())
    if table and not bracket:  # alone, its name has the header too
        return table.box
    return table and _part_of(workbook, table, bracket + columns, beside.top)


def _part_of(workbook: Workbook, table: DatabaseRange, specifier: str, this_row: int) -> Box | None:
    box = table.box
    parts = {
        "#ALL": (box.top, box.bottom),
        "#HEADERS": (box.top,),
        "#DATA": (box.top + table.has_header, box.bottom - table.has_totals),
        "#TOTALS": (box.bottom,),
        "#THIS ROW": (this_row,),
    }
    items = [item.upper() for item in re.findall(r"\[((?:'.|[^\[\]'])+)\]", specifier)]
    header = [name.upper() for name in workbook.header(table)]
    names = [re.sub("'(.)", r"\1", item) for item in items if item not in parts]
    if not set(names) <= set(header):
        return None
    rows = [row for item in items for row in parts.get(item, ())] or parts["#DATA"]
    columns = [box.left + header.index(name) for name in names] or [box.left, box.right]
    return Box(box.sheet, min(rows), min(columns), max(rows), max(columns))
