"""The file that is open. The cells of a text file can be mended; a workbook's must stay as the download has them."""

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
        self.encoding, self.can_be_mended = encoding, self.kind == "csv"
        self._mended: Area | None = None

    def sheet(self, name: str) -> Area:
        return self._mended or super().sheet(name)

    def mend(self, texts: Mapping[str, str]) -> None:
        """`texts` has all the cells that differ from the file, by address."""
        self._mended = None
        if not (texts and self.can_be_mended):
            return
        area = self.sheet(self.sheet_names[0])
        columns = list(area.columns)
        for address, text in texts.items():
            place = parse_address(address)
            assert place
            column, row = SheetColumn.of(columns[place.left - 1]), place.top - area.top
            cell = SheetColumn.of([_cell(text.strip(), area.decimal)])
            columns[place.left - 1] = SheetColumn.stacked(
                [column.part(0, row), cell, column.part(row + 1, area.height)]
            )
        self._mended = replace(area, columns=columns)


def _cell(text: str, decimal: str | None) -> Cell:
    """A plain number with the file's own decimal mark is a number. The cell rules get all else as text."""
    is_plain = re.fullmatch(rf"-?(0|[1-9][0-9]{{0,14}})([{decimal or '.'}][0-9]+)?", text)
    return float(text.replace(",", ".")) if is_plain else text or None
