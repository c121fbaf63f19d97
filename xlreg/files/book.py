"""A workbook or text file is read once, and then gives the cells that its addresses and names stand for."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from xlreg import limits
from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.references import ExcelTable, find_name, parse_address, split_sheet, split_union
from xlreg.cells.sheet_column import crop
from xlreg.errors import XlregError, match_name, name_key, quoted
from xlreg.files.readers.facts import BookFacts
from xlreg.files.readers.workbooks import XML_KINDS, WorkbookReader, is_workbook

FilePath = str | os.PathLike[str]
NAME_DEPTH = 20  # names that stand for other names
_WORTH_A_THREAD = 200_000  # bytes; a smaller file is read in less time than a thread takes to set up


def open_book(path: FilePath, encoding: str | None = None) -> "Book":
    path = Path(path)
    try:
        if path.is_dir():
            raise XlregError("This is a folder. Give a file.")
        if (size := path.stat().st_size) > limits.UNPACKED_BYTES:
            raise XlregError(f"The file has {size:,} bytes; the limit is {limits.UNPACKED_BYTES:,}.")
        content = path.read_bytes()
    except FileNotFoundError as error:
        raise XlregError("There is no such file.") from error
    except OSError as error:
        raise XlregError(f"The file cannot be read: {error.strerror}.") from error
    return Book(path, content, encoding)


class Book:
    """A book is a file's name and bytes. `encoding` is for text, and a host with little memory gives `most_cells`."""

    def __init__(
        self, name: FilePath, content: bytes, encoding: str | None = None, most_cells: int = limits.SHEET_CELLS
    ) -> None:
        if not content:
            raise XlregError("The file is empty.")
        self.name, self.content, self._most_cells = Path(name).name, content, most_cells
        self._workbook = book = WorkbookReader(content, most_cells) if is_workbook(content) else None
        self._sheets = {} if book else _text_sheet(self.name, content, encoding, most_cells)
        self.kind = book.kind if book else "csv"
        self.sheet_names = book.sheet_names if book else list(self._sheets)
        self.visible_sheets = book.visible_sheets if book else self.sheet_names
        self._facts = book.facts if book else BookFacts()
        self.date1904 = self._facts.date1904
        # Only an xlsx or xlsm file can take a new sheet, and it does so through these.
        self.parts = book.parts if book and book.kind in XML_KINDS else None

    @cached_property
    def tables(self) -> list[ExcelTable]:
        return list(self._facts.tables())

    def sheet_name(self, typed: str | None) -> str:
        """Return the sheet that was meant. With none typed, it is the first that is not hidden."""
        if typed is None:
            return (self.visible_sheets or self.sheet_names)[0]
        return match_name(typed, self.sheet_names, "sheet", "sheet")

    def sheet(self, name: str) -> Area:
        """Return all the cells of a sheet, from its first filled row and column."""
        name = self.sheet_name(name)
        if self._workbook and name not in self._sheets:
            self._sheets[name] = self._workbook.read(name)
        return self._sheets[name]

    def read_ahead(self, name: str | None) -> None:
        """Start reading a large workbook's sheet on another thread, which a browser lacks."""
        if self._workbook and len(self.content) > _WORTH_A_THREAD:
            with suppress(XlregError):  # it is raised again if the sheet is needed
                self._workbook.read_ahead(self.sheet_name(name))

    def range(self, text: str, sheet: str | None = None) -> Range:
        return Range(tuple(self._areas(text, self.sheet_name(sheet), NAME_DEPTH)))

    def table_area(self, table: ExcelTable, box: Address) -> Area:
        """Return cells of an Excel table, which knows its columns' names."""
        area = self._area(table.sheet, box._replace(top=max(box.top, table.box.top + table.has_header)))
        if not area.height:
            return self._area(table.sheet, box)
        names = table.columns[box.left - table.box.left :][: area.width]
        return replace(area, names=names, header_rows=int(table.has_header and area.top == table.box.top + 1))

    def _areas(self, text: str, sheet: str, depth: int) -> list[Area]:
        return [area for reference in split_union(text) for area in self._reference(reference, sheet, depth)]

    def _reference(self, reference: str, sheet: str, depth: int) -> list[Area]:
        own_sheet, target = split_sheet(reference)
        sheet = self.sheet_name(own_sheet or sheet)
        name, bracket, specifier = target.partition("[")
        for table in self.tables:
            if name_key(table.name) == name_key(name):
                return [self.table_area(table, table.select(bracket + specifier))]
        names = self._facts.names or {}
        if depth and (meaning := find_name(names, target, sheet)):
            try:
                return self._areas(meaning, sheet, depth - 1)
            except XlregError as error:
                raise XlregError(f"The name {quoted(target)} stands for {quoted(meaning)}, not for cells.") from error
        if box := parse_address(target):
            return [self._area(sheet, box)]
        if self._workbook and self._facts.names is None:
            raise XlregError(f"{quoted(target)} is no address, and xlreg reads no names in {self.kind} files.")
        known = [*(table.name for table in self.tables), *(name for scope, name in names if scope in (None, sheet))]
        match_name(name, known, "address, table or name")
        raise XlregError(f"{quoted(name)} is a defined name, which gives no cells here.")

    def _area(self, sheet: str, box: Address) -> Area:
        cells = self.sheet(sheet)
        left = cells.left or 1
        box = box._replace(bottom=box.bottom or cells.top + cells.height - 1, right=box.right or left + cells.width - 1)
        if box.size > self._most_cells:
            raise XlregError(f"{box.on(sheet)} has {box.size:,} cells; the limit is {self._most_cells:,}.")
        rows = range(box.top - cells.top, box.bottom - cells.top + 1)
        area = crop(cells, rows, range(box.left - left, box.right - left + 1))
        totals = (table.box for table in self.tables if table.sheet == sheet and table.has_totals)
        ends_in_totals = any(t.bottom == box.bottom and t.left <= box.right and box.left <= t.right for t in totals)
        return replace(area, totals_row=ends_in_totals)


def _text_sheet(file_name: str, content: bytes, encoding: str | None, most_cells: int) -> dict[str, Area]:
    from xlreg.files.readers.text import read_text_file  # a workbook need not wait for chardet

    name = re.sub(r"[^\w .()+-]", "_", Path(file_name).stem)[:31].strip()  # as Excel names it
    name = "Data" if name.casefold() in ("", "history") else name  # Excel keeps History for itself
    return {name: read_text_file(content, name, encoding, most_cells)}
