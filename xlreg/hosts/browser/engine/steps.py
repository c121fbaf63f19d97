"""The steps that only Office.js performs, beside those of xlreg.actions.steps. addin/steps.js is the other end."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from xlreg.actions.areas import in_table, with_formats
from xlreg.actions.steps import Columns, Step, Steps, Values
from xlreg.cells.address import Address
from xlreg.cells.area import Area

POLL_SECONDS = 0.15


@dataclass(frozen=True)
class Reference:
    sheet: str
    cells: str  # an address, or part of a table


@dataclass(frozen=True)
class EnclosingTable:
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
    hidden_columns: Sequence[int] = ()
    date1904: bool = False
    table: EnclosingTable | None = None

    def area(self) -> Area:
        if not (place := self.place):
            return Area(self.columns)
        area = Area(self.columns, place.top, place.left, place.sheet, date1904=self.date1904)
        area = with_formats(
            replace(area, hidden_rows=self.hidden_rows, hidden_columns=self.hidden_columns), self.formats
        )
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
class Put(Step[None]):
    """Enter numbers and formulas, all at once, and wait for none of them."""

    cells: Address
    rows: Sequence[Sequence[float | str]]


@dataclass(frozen=True)
class Wait(Step[None]):
    seconds: float


@dataclass(frozen=True)
class InsertSheets(Step[None]):
    xlsx: bytes


@dataclass(frozen=True)
class ShowSheet(Step[int]):
    """The reply is the number of its charts."""

    name: str


@dataclass(frozen=True)
class DrawChart(Step[None]):
    chart: Any  # a charts.Chart


@dataclass(frozen=True)
class ShowReport(Step[None]):
    report: Any  # from view.report_view


def values_when(cells: Address, is_ready: Callable[[Columns], bool], seconds: float) -> Steps[Columns]:
    """What the cells show once it is ready, or else when the time is up. Excel does not say when a formula is done."""
    for _ in range(round(seconds / POLL_SECONDS)):
        if is_ready(columns := (yield from Values("", cells))):
            break
        yield from Wait(POLL_SECONDS)
    return columns
