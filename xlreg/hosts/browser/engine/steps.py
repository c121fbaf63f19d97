"""The steps that only Office.js performs, beside those of xlreg.actions.steps. addin/steps.js is the other end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xlreg.actions.areas import in_table, with_formats
from xlreg.actions.form import Field
from xlreg.actions.steps import Columns, Question, Step
from xlreg.cells.address import Address
from xlreg.cells.area import Area


@dataclass(frozen=True)
class Reference:
    sheet: str
    cells: str  # an address, or part of a table


@dataclass(frozen=True)
class Table:
    cells: Address
    has_totals: bool
    header: Sequence[str] | None


@dataclass(frozen=True)
class SentCells:
    """An argument or a range. Without `place` it is bare values, in which a 0 may stand for an empty cell."""

    columns: Columns
    place: Address | None = None
    formats: Sequence[Sequence[str]] = ()
    hidden_rows: Sequence[int] = ()
    date1904: bool = False
    table: Table | None = None

    def area(self) -> Area:
        if not (place := self.place):
            return Area(self.columns)
        area = Area(
            self.columns, place.top, place.left, place.sheet, date1904=self.date1904, hidden_rows=self.hidden_rows
        )
        area = with_formats(area, self.formats)
        return in_table(area, self.table.cells, self.table.has_totals, self.table.header) if self.table else area


# For formulas


@dataclass(frozen=True)
class FormulaOf(Step[str]):
    cell: Reference


@dataclass(frozen=True)
class Arguments(Step[list[SentCells | None]]):
    """What Excel sent, with what the sheet knows of each argument whose reference is right. None is one left out."""

    references: Sequence[Reference | None]


@dataclass(frozen=True)
class HasEmptyCell(Step[bool]):
    """Among those that the sheet's contents reach."""

    reference: Reference


@dataclass(frozen=True)
class Answer(Step[None]):
    rows: Sequence[Sequence[Any]]
    cause: str = ""  # of an error that stands alone


# For buttons


@dataclass(frozen=True)
class ReadCells(Step[SentCells]):
    cells: Address


@dataclass(frozen=True)
class AskTexts(Question[dict[str, str]]):
    title: str
    fields: Sequence[Field]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class InsertSheets(Step[int]):
    """The reply is the number of charts that arrived with them."""

    xlsx: bytes


@dataclass(frozen=True)
class DrawChart(Step[None]):
    chart: Any  # a charts.Chart


@dataclass(frozen=True)
class DeleteSheets(Step[None]):
    names: Sequence[str]


@dataclass(frozen=True)
class ShowReport(Step[None]):
    report: Any  # from view.report_view
