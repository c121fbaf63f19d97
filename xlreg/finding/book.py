"""This is all that finding needs to know of a workbook."""

from collections.abc import Sequence
from typing import Protocol

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.references import ExcelTable


class Book(Protocol):
    @property
    def sheet_names(self) -> Sequence[str]: ...

    @property
    def visible_sheets(self) -> Sequence[str]: ...

    @property
    def tables(self) -> Sequence[ExcelTable]: ...

    def sheet_name(self, typed: str | None) -> str:
        """Return the sheet that was meant. With none typed, it is the first that is not hidden."""

    def sheet(self, name: str) -> Area: ...

    def range(self, text: str, sheet: str | None = None) -> Range:
        """Return the cells of an address, a table or a defined name."""

    def table_area(self, table: ExcelTable, box: Address) -> Area: ...
