"""A reading is what xlreg makes of the open file before any fit. Much of it is known even after a refusal."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xlreg import limits
from xlreg.cells.address import Address, column_letters
from xlreg.cells.area import Area, Cell, Range
from xlreg.cells.contents import cell_text
from xlreg.cells.references import parse_address, split_sheet
from xlreg.cells.sheet_column import SheetColumn
from xlreg.errors import XlregError
from xlreg.files.book import Book
from xlreg.finding.selection import Selection
from xlreg.finding.table import areas_of, columns_in
from xlreg.finding.which_table import tables_in, whole_table
from xlreg.hosts.browser.engine.page.choices import Chosen, asked
from xlreg.language.terms import columns_read
from xlreg.options import TASKS, Options
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text
from xlreg.tasks.offers import likeliest_task, offer
from xlreg.tasks.run import read, select

TABLE_CHOICES = ("sheet", "range", "y", "x", "header", "decimal", "dates", "totals", "exclude", "terms")


class OpenFile(Book):
    def __init__(self, name: str, content: bytes, encoding: str | None = None) -> None:
        super().__init__(name, content, encoding, limits.BROWSER_CELLS)
        self.encoding, self._own_parts = encoding, self.parts
        self.mended: Area | None = None

    def sheet(self, name: str) -> Area:
        return self.mended if self.mended and self.mended.sheet == self.sheet_name(name) else super().sheet(name)

    def mend(self, sheet: str | None, texts: Mapping[str, str]) -> None:
        """`texts` has all the cells that differ from the file. A report on those must not join the file's own."""
        self.mended, self.parts = None, None if texts else self._own_parts
        if not texts:
            return
        area = self.sheet(self.sheet_name(sheet))
        columns = list(area.columns)
        for address, text in texts.items():
            place = parse_address(address)
            assert place
            at, row = place.left - (area.left or 1), place.top - area.top
            column, cell = SheetColumn.of(columns[at]), SheetColumn.of([_cell(text.strip(), area.decimal)])
            columns[at] = SheetColumn.stacked([column.part(0, row), cell, column.part(row + 1, area.height)])
        self.mended = replace(area, columns=columns)


def _cell(text: str, decimal: str | None) -> Cell:
    """A plain number with the file's own decimal mark is a number. The cell rules get all else as text."""
    is_plain = re.fullmatch(rf"-?(0|[1-9][0-9]{{0,14}})([{decimal or '.'}][0-9]+)?", text)
    return float(text.replace(",", ".")) if is_plain else text or None


class TableColumn(NamedTuple):
    name: str
    place: Address  # with its header

    @property
    def typed(self) -> str:
        """This is how it is written in a list of columns, where ; parts one from the next."""
        return f"${column_letters(self.place.left)}" if ";" in self.name else self.name


class Reading:
    def __init__(self, book: OpenFile, chosen: Chosen) -> None:
        self.book, self.chosen, self.asked = book, chosen, asked(chosen)
        self.offer = offer(book, self.asked, likeliest_task(book, self.asked))

    def selection_to_fit(self) -> Selection:
        for name in ("y", "x"):
            if self.chosen.get(name) == []:
                raise XlregError(f"Tick at least one column for {option_text(name)}.")
        if self.offer.refusal:
            raise self.offer.refusal
        assert self.offer.selection
        return self.offer.selection

    @cached_property
    def selection(self) -> Selection | None:
        """Return the task's own or, if that was refused, a plain regression's, which still tells of the table."""
        if self.offer.selection:
            return self.offer.selection
        plain = {name: value for name, value in self.asked.items() if name in TABLE_CHOICES}
        with suppress(XlregError):
            return select(self.book, plain | {"task": TASKS[0], "hidden": "keep"})
        return None

    @cached_property
    def data(self) -> Dataset | None:
        with suppress(XlregError):
            return read(self.selection)[0] if self.selection else None
        return None

    @cached_property
    def columns_of_terms(self) -> list[str] | None:
        """Return the names of the predictors, if the user has given terms and they can be read."""
        if "terms" not in self.chosen or not (self.data and self.data.y):
            return None
        names = columns_read(self.data.terms) - {self.data.y.name}
        return [column.name for column in self.columns if column.name in names]

    @cached_property
    def sheet(self) -> str | None:
        """This is None until the user or xlreg has chosen one."""
        book, refusal = self.book, self.offer.refusal
        sheets = [
            *(split_sheet(place)[0] for place in (refusal.places if refusal else ())),
            *(area.sheet for _, area in self.used),
            self.chosen.get("sheet"),
            book.visible_sheets[0] if len(book.visible_sheets) == 1 else None,
        ]
        return next(filter(None, sheets), None)

    @cached_property
    def used(self) -> list[tuple[str, Area]]:
        """Return the cells of the sheets that have a role, each with the name of its option."""
        if not (selection := self.selection):
            return []
        given = {"y": selection.y, "x": selection.x, **vars(selection.options), **vars(selection.questions)}
        ranges = {name: cells for name, cells in given.items() if isinstance(cells, Range)}
        return [(name, area) for name, cells in ranges.items() for area in cells.areas if area.left]

    @property
    def y(self) -> Area | None:
        """Return the first of its areas, if it is on a sheet."""
        return next((area for name, area in self.used if name == "y"), None)

    @cached_property
    def columns(self) -> list[TableColumn]:
        """The user chooses among the columns of the table in use, or else of the sheet's largest."""
        if self.selection and (y := self.y) and any(columns_of(y)):
            areas = [*(area for _, area in self.used), *self.selection.x.beside]
            areas = [area for area in areas if _extent(area) == _extent(y)]
        else:
            areas = self._largest_table()
        return sorted({column for area in areas for column in columns_of(area)}, key=lambda column: column.place)

    def _largest_table(self) -> list[Area]:
        with suppress(XlregError):
            if block := self.chosen.get("range"):
                tables = [whole_table(self.book.range(block, self.sheet).areas[0], Options())]
            else:
                tables = tables_in(self.book, [self.sheet], (), Options()) if self.sheet else []
            if tables:
                largest = max((table.area for table in tables), key=lambda area: area.height * area.width)
                return list(areas_of(columns_in(largest, Options())))
        return []


def columns_of(area: Area) -> Iterator[TableColumn]:
    """Where the data runs across, a row with its name in the first cell serves as a column."""
    if not (box := area.address):
        return
    if _runs_across(area):
        yield TableColumn(cell_text(area.columns[0][0]), box)
    for left, name in enumerate(area.names or (), box.left):
        yield TableColumn(name, box._replace(left=left, right=left))


def _runs_across(area: Area) -> bool:
    return area.height == 1 and not area.names and isinstance(area.columns[0][0], str)


def _extent(area: Area) -> tuple[object, ...]:
    """Return what the columns of one table have in common."""
    return (area.sheet, "across", area.left, area.width) if _runs_across(area) else (area.sheet, area.top, area.height)
