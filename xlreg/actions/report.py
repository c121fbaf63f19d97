"""The Report button. Python renders the sheet into a small workbook, and the host copies it in."""

from xlreg.actions.choosing import Choice, choose, surroundings
from xlreg.actions.form import ARGUMENTS, REPORT_OPTIONS, Answers, Field
from xlreg.actions.host import active_book
from xlreg.actions.steps import AddSheets, AskYesNo, Book, Steps
from xlreg.files.new_workbook import zipped
from xlreg.files.request import free_sheet_name
from xlreg.finding.selection import HiddenRows, Selection
from xlreg.reports.source import Source
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Report
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

DATA_FIELDS = (
    Field("y", "The column to explain, with its header.", ARGUMENTS, takes_cells=True, required=True),
    Field("x", "The predictors, with their headers.", ARGUMENTS, takes_cells=True),  # a forecast needs none
)


def add_report(settings: Answers | None = None) -> Steps[None]:
    book, report = yield from ask_for_report(settings)
    yield from AddSheets(book.name, zipped(render(report, free_sheet_name(book.sheets))))


def ask_for_report(settings: Answers | None = None) -> Steps[tuple[Book, Report]]:
    book = yield from active_book()
    around = yield from surroundings(book.name)
    choice = yield from choose(book.name, around, "Report", DATA_FIELDS, REPORT_OPTIONS, settings or {})
    selection = yield from _selection(choice)
    return book, compose(fit_study(selection), Source(book.name))


def _selection(choice: Choice) -> Steps[Selection]:
    try:
        return choice.selection()
    except HiddenRows as hidden:
        count = hidden.count
    keep = yield from AskYesNo(
        f"Hidden or filtered out: {count:,} of the rows. Use them too?\n\n"
        "Yes fits all the rows. No fits only those that you see."
    )
    return choice.selection(hidden="keep" if keep else "drop")
