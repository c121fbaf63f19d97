"""Only Office.js performs these steps, beside those of xlreg.actions.steps. addin/steps.js is the other end."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from xlreg.actions.areas import SentCells
from xlreg.actions.steps import Step
from xlreg.cells.address import Address


@dataclass(frozen=True)
class Reference:
    sheet: str
    cells: str  # an address, or part of a table


# For formulas


class FormulaOf(Step[str]):
    cell: Reference


class Arguments(Step[list[SentCells | None]]):
    """Give what Excel sent, with what the sheet knows of each argument whose reference is right. None is omitted."""

    references: Sequence[Reference | None]


class HasEmptyCell(Step[bool]):
    """Only the cells that the sheet's contents reach count."""

    reference: Reference


class Answer(Step[None]):
    rows: Sequence[Sequence[Any]]
    cause: str = ""  # of an error that stands alone


# For buttons


class ReadCells(Step[SentCells]):
    cells: Address


class Put(Step[None]):
    """Enter numbers and formulas, all at once, and wait for none of them."""

    cells: Address
    rows: Sequence[Sequence[float | str]]


class Wait(Step[None]):
    seconds: float


class InsertSheets(Step[None]):
    xlsx: bytes


class ShowSheet(Step[int]):
    """The reply is the number of its charts."""

    name: str


class DrawChart(Step[None]):
    chart: Any  # from charts.charts_of


class ShowReport(Step[None]):
    report: Any  # from view.report_view
