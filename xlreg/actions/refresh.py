"""The Refresh button. It judges each report from a copy of the workbook's file, just as the command does."""

from dataclasses import replace
from uuid import uuid4

from xlreg.actions.conversation import translated
from xlreg.actions.dialog import dialog_spelling
from xlreg.actions.host import active_book, add_sheets
from xlreg.actions.open_book import OpenBook
from xlreg.actions.report import OPTIONS
from xlreg.actions.steps import Book, Cancelled, DeleteSheet, MoveSheet, RenameSheet, Snapshot, Steps, Tell
from xlreg.errors import XlregError
from xlreg.files.book import Book as File
from xlreg.refresh.inspection import inspect
from xlreg.refresh.reports import Refresh, refreshed, stored_reports
from xlreg.reports.xlsx.workbook import Workbook


def refresh() -> Steps[None]:
    book = yield from active_book()
    if book.takes_no_sheets:
        raise XlregError(f"No report of {book.name} can be made again, because {book.takes_no_sheets}.")
    results = yield from translated(_refreshed(book), spelling=dialog_spelling({}, OPTIONS))
    if not results:
        raise XlregError(f"{book.name} has no report to refresh. Press Report to make one.")
    for result in results:
        if result.new and result.replaced:
            yield from _replace(book, result.replaced, result.new)
        elif result.new:
            yield from add_sheets(book, result.new)
    yield from Tell("\n\n".join(result.message for result in results))


def _refreshed(book: Book) -> Steps[list[Refresh]]:
    try:
        file = File(book.name, (yield from Snapshot(book.name)))
    except XlregError:
        file = None
    if file and file.parts:
        reports = [(report, inspect(file.parts, report.sheets)) for report in stored_reports(file)]
        return list(refreshed(file, book.name, reports))
    # The cells alone, as of a workbook with a password, cannot tell what refers to a report. So none is deleted.
    cells = OpenBook(replace(book, sheets=[name for name in book.sheets if name not in book.hidden]))
    unseen = [(report, None) for report in (yield from cells.reading(lambda: stored_reports(cells)))]
    return (yield from cells.reading(lambda: list(refreshed(cells, book.name, unseen))))


def _replace(book: Book, old: tuple[str, ...], new: Workbook) -> Steps[None]:
    """The new charts name their own sheet, so the old ones step aside first. They go only when the new are there."""
    aside: dict[str, str] = {}
    try:
        for name in old:
            yield from RenameSheet(book.name, name, spare := f"xlreg {uuid4().hex[:8]}")
            aside[name] = spare
        yield from add_sheets(book, new)
    except (XlregError, Cancelled):
        for name, spare in aside.items():
            yield from RenameSheet(book.name, spare, name)
        raise
    for name in new.sheets:
        yield from MoveSheet(book.name, name, aside[old[0]])
    for spare in aside.values():
        yield from DeleteSheet(book.name, spare)
