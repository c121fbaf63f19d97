"""What a user typed for a column is read as a header, or else as a letter or a range."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind, cell_kind
from xlreg.cells.references import parse_address
from xlreg.errors import XlregError, full_name, match_name, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.table import areas_of, overlap
from xlreg.options import MODEL_OPTIONS, QUESTIONS, Options, Questions, read_options
from xlreg.options.readers import single
from xlreg.reading.columns import Column, header_text
from xlreg.reading.layout import given_roles
from xlreg.reading.left_out import is_level_in, row_spans_in


def letters(text: str) -> range:
    """Return the worksheet columns of C, or of C:E."""
    is_letters = re.fullmatch(r"\$?[A-Za-z]+(:\$?[A-Za-z]+)?", text)
    box = is_letters and parse_address(text if ":" in text else f"{text}:{text}")
    return range(box.left, box.right + 1) if box else range(0)


def listed_names(text: str) -> list[str]:
    return [name.strip() for name in text.split(";") if name.strip()]


def typed_range(book: Book, text: str, sheet: str | None) -> Range | None:
    """Return the cells, if the text names several. Q1 or "pirce" is more likely a mistyped header."""
    if letters(text) and ":" in text:
        return None
    try:
        cells = book.range(text, sheet)
    except XlregError:
        if re.search(r"!\$?[A-Za-z]|\w\[", text) and not re.search(r"\s\[", text):
            raise
        return None
    return cells if any(area.height * area.width > 1 for area in cells.areas) else None


def cells_or_values(book: Book, text: str, sheet: str | None) -> Range:
    """Return the cells at an address; or numbers as they were typed, such as 1.5, or 2; 4; 8 for three points.

    A comma parts two numbers only before a space, so that 12,500 and 0,25 are left to the rules for cells.
    """
    values = [value for value in re.split(r";|,\s|\n", text) if value.strip()]
    if values and all(cell_kind(value) & (Kind.NUMERAL | Kind.DATE_TEXT) for value in values):
        return Range((Area([values]),))
    return book.range(text, sheet)


class Picker(NamedTuple):
    book: Book
    area: Area  # whose rows a letter stands for
    table: Sequence[Column]
    names: Sequence[str] = ()  # with no table, the headers of x, which the cell rules will find

    def columns(self, choice: str | Range, option: str = "") -> list[Column]:
        """Return the columns chosen for y or x. With `option`, a mistyped name gets the nearest as a choice."""
        cells = choice
        if isinstance(choice, str):
            if found := self._named(choice) or self._at(letters(choice)):
                return found
            if ";" in choice:
                return [column for name in listed_names(choice) for column in self.columns(name)]
            if not (typed := typed_range(self.book, choice, self.area.sheet)):
                names = [column.name for column in self.table if not column.is_hidden]
                return self._named(match_name(choice, names, "column", option))
            cells = typed
        assert isinstance(cells, Range)
        runs = [self._under(area) for area in cells.areas]
        if not all(runs):
            raise XlregError(
                f"{quoted(choice if isinstance(choice, str) else cells.areas[0].address)} lies outside the table at "
                f"{self.area.address}. Give both y and x as ranges, or choose another table."
            )
        return [column for run in runs for column in run]

    def resolved(self, options: Options) -> Options:
        typed = {role: text for role, text in given_roles(options).items() if isinstance(text, str)}
        cells = {role: self._cells(text) or text for role, text in typed.items() if MODEL_OPTIONS[role].takes_cells}
        text = single(options.exclude) if options.exclude and options.exclude.areas[0].left is None else None
        is_column = isinstance(text, str) and not (row_spans_in(text, self.table) or is_level_in(self.table, text))
        exclude = (is_column and self._cells(str(text))) or options.exclude
        return replace(options, exclude=exclude, **cells)  # type: ignore[arg-type]

    def questions(self, asked: Mapping[str, Any]) -> Questions:
        """Read the questions, with cells for the addresses and columns that were typed."""
        given = dict(asked)
        for name, value in asked.items():
            if isinstance(value, str) and name in ("predict", "calibrate"):
                given[name] = cells_or_values(self.book, value, self.area.sheet)
            elif isinstance(value, str) and name in ("group", "validate") and not value.strip().isdecimal():
                given[name] = self._cells(value) or value
        return Questions(**read_options(given.items(), QUESTIONS))

    def taken(self, options: Options, questions: Questions) -> list[Column]:
        """Return the table's columns that serve an option or a question."""
        given = [*given_roles(options).values(), options.exclude, questions.group, questions.validate]
        areas = [area for cells in given if isinstance(cells, Range) for area in cells.areas]
        return [column for area in areas for column in self._under(area)]

    def _cells(self, text: str) -> Range | None:
        if name_key(text) in map(name_key, self.names):
            return None
        if found := self._named(text):
            return Range(areas_of(found))
        if cells := typed_range(self.book, text, self.area.sheet):
            return cells
        sheet, area = self.book.sheet(self.book.sheet_name(self.area.sheet)), self.area
        if not (numbers := letters(text)) or numbers[-1] >= (sheet.left or 1) + sheet.width:
            return None
        top, bottom = area.top - (area.header_rows == 1), area.top + area.height - 1
        return self.book.range(str(Address(top, numbers[0], bottom, numbers[-1], area.sheet)))

    def _named(self, text: str) -> list[Column]:
        text = full_name(text, [column.name for column in self.table])
        exact = [column for column in self.table if column.name == text]
        return exact or [column for column in self.table if name_key(column.name) == name_key(header_text(text))][:1]

    def _at(self, numbers: range) -> list[Column]:
        """Return the columns with these worksheet numbers, if the table has them all."""
        found = [column for column in self.table if column.number in numbers]
        return found if len(found) == len(numbers) else []

    def _under(self, area: Area) -> list[Column]:
        if self.table and self.table[0].across:
            return [row for row in self.table if row.area.top + row.index in area.rows]
        left = area.left or 1
        return self._at(range(left, left + area.width)) if area.left and overlap(self.area, area) else []
