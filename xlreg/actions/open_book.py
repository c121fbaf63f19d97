"""Finding looks for the data in a spreadsheet's open workbook just as it does in a file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from xlreg.actions.host import active_book
from xlreg.actions.steps import Book, Read, Selected, Steps, Surroundings, T
from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.references import ExcelTable, parse_address, split_sheet, split_union
from xlreg.cells.sheet_column import SheetColumn
from xlreg.errors import XlregError, match_name, quoted
from xlreg.finding.past_output import is_report
from xlreg.finding.which_table import plain_tables, rivals, tables_in
from xlreg.limits import SHEET_COLUMNS, SHEET_ROWS
from xlreg.options import Options
from xlreg.tasks.run import recognised_task

_SHEET_IN_CALC = re.compile(r"\$?('(?:[^']|'')+'|\w+)\.(?=\$?[A-Za-z]{1,3}[$\d:])")


class _Unread(Exception):
    """Its one argument is the address of cells that the spreadsheet has yet to be asked for."""


class OpenBook:
    """Python cannot call the spreadsheet. So work that needs more cells is stopped, and run again with them."""

    def __init__(self, book: Book, home: str | None = None) -> None:
        self.described, self.name, self.home, self.sheet_names = book, book.name, home, book.sheets
        self.visible_sheets = [name for name in book.sheets if name not in book.hidden]
        self.tables = [ExcelTable("", box.sheet or "", box.on(None), (), True, False) for box in book.tables]
        self._areas: dict[Address, Area] = {}

    def reading(self, work: Callable[[], T]) -> Steps[T]:
        while True:
            try:
                return work()
            except _Unread as unread:
                (cells,) = unread.args
            self._areas[cells] = yield from Read(self.name, cells)

    def sheet_name(self, typed: str | None) -> str:
        if typed is None:
            return self.home or self.visible_sheets[0]
        is_in_another_workbook = typed.startswith("[")
        return typed if is_in_another_workbook else match_name(typed, self.sheet_names, "sheet")

    def sheet(self, name: str) -> Area:
        cells = Address(1, 1, SHEET_ROWS, SHEET_COLUMNS, name)
        area = self._area(cells)
        self._areas[cells] = replace(area, columns=[*map(SheetColumn.of, area.columns)])  # each task searches it
        return self._areas[cells]

    def range(self, text: str, sheet: str | None = None) -> Range:
        return Range(tuple(map(self._area, self.addresses(text, sheet))))

    def table_area(self, table: ExcelTable, box: Address) -> Area:
        """A spreadsheet gives a table's names and its totals row with the cells below the header."""
        return self._area(box._replace(top=min(table.box.top + 1, box.bottom), sheet=table.sheet))

    def addresses(self, text: str, sheet: str | None = None) -> list[Address]:
        places = []
        for own_sheet, cells in map(split_sheet, split_union(text)):
            if not (box := parse_address(cells)):
                raise XlregError(f"{quoted(text)} is not an address, such as A1:C26.")
            box = box._replace(bottom=box.bottom or SHEET_ROWS, right=box.right or SHEET_COLUMNS)
            places.append(box.on(self.sheet_name(own_sheet or sheet)))
        return places

    def text_of(self, places: Sequence[Address]) -> str:
        """This is the inverse of `addresses`."""
        return ",".join(str(cells.on(None) if cells.sheet == self.home else cells) for cells in places)

    def in_excels_spelling(self, text: str) -> str:
        """Write Data!A1 for Calc's $Data.A1, if the workbook has such a sheet."""

        def respelt(found: re.Match[str]) -> str:
            return f"{found[1]}!" if split_sheet(f"{found[1]}!")[0] in self.sheet_names else found[0]

        return _SHEET_IN_CALC.sub(respelt, text)

    def _area(self, cells: Address) -> Area:
        if cells not in self._areas:
            raise _Unread(cells)
        return self._areas[cells]


def at_the_cursor() -> Steps[tuple[OpenBook, Surroundings]]:
    book = yield from active_book()
    around = yield from Selected(book.name)
    if around is None:
        raise XlregError("Select a cell first.")
    return OpenBook(book, around.used.sheet), around


def data_at(book: OpenBook, around: Surroundings) -> Steps[dict[str, str]]:
    """Return the choices that say where the data is: what is selected, or else the table that the cursor is in."""
    *x, last = around.selection
    given = {"sheet": book.sheet_name(None)}
    if x:
        return given | {"x": book.text_of(x), "y": book.text_of([last])}
    if last.size > 1:
        return given | {"range": book.text_of([last])}
    try:
        return (yield from book.reading(lambda: _table_at(book, around.region)))
    except XlregError:  # as when the whole sheet is too large to read
        return given | {"range": book.text_of([around.region])}


def _table_at(book: OpenBook, region: Address) -> dict[str, str]:
    """It is named only if finding would not take it anyway, since a task may look for more on the sheet."""
    sheet = book.sheet_name(None)
    if is_report(book.sheet(sheet)):
        return {}  # the last report is still in view, so the data is sought on the other sheets
    if recognised_task(book, {"sheet": sheet}):
        return {"sheet": sheet}
    tables = tables_in(book, [sheet], (), Options())
    likely = [table.area.address for table in rivals(tables)]
    for table in [*tables, *plain_tables(book, [sheet], Options())]:
        if table.is_usable and (box := table.area.address) and _meet(box, region):
            return {"sheet": sheet} if likely == [box] else {"sheet": sheet, "range": book.text_of([box])}
    return {"sheet": sheet}


def _meet(one: Address, other: Address) -> bool:
    return one.top <= other.bottom and other.top <= one.bottom and one.left <= other.right and other.left <= one.right
