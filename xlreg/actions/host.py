"""A Host tells the actions what a spreadsheet can do. The steps that several actions share are here too."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from xlreg.actions.areas import as_rows
from xlreg.actions.steps import ActiveBook, AddSheets, Book, Cancelled, Close, NewBook, Step, Steps, T, Tell
from xlreg.cells.address import Address
from xlreg.errors import XlregError
from xlreg.files.new_workbook import zipped
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results.report import Report
from xlreg.spelling import Spelling, in_a_formula

Verdicts: TypeAlias = dict[str, str]  # of Self-check, by the name of the check
Check: TypeAlias = Callable[[str], Steps[None]]  # takes the scratch workbook's name, and raises XlregError if it fails
Way: TypeAlias = Callable[[str, Steps[Verdicts]], Steps[Verdicts]]  # tries all the formulas in one of a host's ways


@dataclass(frozen=True)
class Host:
    takes_unions: bool = False  # (A1:A9,C1:C9) as one argument
    takes_arrays: bool = False  # x may be an array such as {1,2,3}, or be left out
    spelling: Spelling = in_a_formula  # of the advice that its cells show
    longest_text: int | None = None  # in a cell of a result; a longer text goes on in the rows below
    checks: Mapping[str, Check] = field(default_factory=dict)  # its own, for Self-check
    ways: Mapping[str, Way] = field(default_factory=lambda: {"Result": lambda _, formulas: formulas})
    on_report: Callable[[Report], Steps[Report]] | None = None  # may show a report, or change it, before it is added


def active_book() -> Steps[Book]:
    book = yield from ActiveBook()
    if book is None:
        raise XlregError("Open a workbook first.")
    return book


def add_sheets(book: Book, sheets: Workbook) -> Steps[None]:
    if not book.takes_no_sheets:
        return (yield from AddSheets(book.name, zipped(sheets)))
    yield from Tell(f"The sheet will be in a new workbook, and not in {book.name}, because {book.takes_no_sheets}.")
    yield from NewBook(next(iter(sheets.sheets.values())).name, zipped(sheets))


def with_book(opening: Step[str], work: Callable[[str], Steps[T]], save: bool = False) -> Steps[T]:
    """Open a workbook for `work`, which gets its name, and close it whether or not that succeeds."""
    name = yield from opening
    try:
        result = yield from work(name)
    except (XlregError, Cancelled):
        yield from Close(name)
        raise
    yield from Close(name, save)
    return result


def cell_of(cells: Address, down: int = 0, across: int = 0) -> Address:
    """Return one cell, counted from the first."""
    row, column = cells.top + down, cells.left + across
    return Address(row, column, row, column, cells.sheet)


def cells_for(result: Any, first: Address) -> Address:
    """Return the cells that a function's result fills."""
    rows = as_rows(result)
    return first._replace(bottom=first.top + len(rows) - 1, right=first.left + len(rows[0]) - 1)
