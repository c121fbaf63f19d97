"""The file that is open, with the cells that the user has mended."""

import re
from collections.abc import Mapping
from dataclasses import replace

from xlreg import limits
from xlreg.cells.area import Area, Cell
from xlreg.cells.references import parse_address
from xlreg.cells.sheet_column import SheetColumn
from xlreg.files.book import Book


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
