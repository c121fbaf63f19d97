"""A book of one sheet, for tests that need no file."""

from collections.abc import Sequence
from dataclasses import dataclass

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.references import ExcelTable, parse_address, split_sheet, split_union
from xlreg.cells.sheet_column import crop
from xlreg.errors import XlregError, quoted


@dataclass(frozen=True)
class CellsAtHand:
    area: Area
    tables: Sequence[ExcelTable] = ()

    @property
    def sheet_names(self) -> Sequence[str]:
        return [self.area.sheet or ""]

    @property
    def visible_sheets(self) -> Sequence[str]:
        return self.sheet_names

    def sheet_name(self, typed: str | None) -> str:
        return self.sheet_names[0]

    def sheet(self, name: str) -> Area:
        return self.area

    def range(self, text: str, sheet: str | None = None) -> Range:
        return Range(tuple(map(self._area, split_union(text))))

    def table_area(self, table: ExcelTable, box: Address) -> Area:
        return self._area(str(box))

    def _area(self, reference: str) -> Area:
        (sheet, cells), area, own = split_sheet(reference), self.area, self.area.address
        box = parse_address(cells)
        if box and own and sheet in (None, area.sheet):
            box = box if box.bottom else box._replace(top=area.top, bottom=own.bottom)
            if own.top <= box.top <= box.bottom <= own.bottom and own.left <= box.left <= box.right <= own.right:
                rows = range(box.top - area.top, box.bottom + 1 - area.top)
                return crop(area, rows, range(box.left - own.left, box.right + 1 - own.left))
        raise XlregError(f"{quoted(reference)} is not among the cells that were selected. Select it too.")
