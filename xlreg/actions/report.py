"""For Report and Refresh, Python renders the sheet into a small workbook, and the host copies it in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from uuid import uuid4

from xlreg.actions.conversation import translated
from xlreg.actions.dialog import Dialog, Typed
from xlreg.actions.form import (
    PLACE_OPTIONS,
    REPORT_OPTIONS,
    STATING_ROWS,
    Field,
    Page,
    field_for,
    form_spelling,
    stated_options,
)
from xlreg.actions.host import Host, active_book, add_sheets
from xlreg.actions.open_book import OpenBook, at_the_cursor, data_at
from xlreg.actions.steps import Book, Cancelled, DeleteSheet, MoveSheet, RenameSheet, Snapshot, Steps, Tell
from xlreg.errors import XlregError
from xlreg.files.book import Book as File
from xlreg.files.request import free_sheet_name
from xlreg.options.readers import Option, read_cells
from xlreg.refresh.reports import Refresh, refresh_reports
from xlreg.reports.xlsx.render import render
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results.report import Report, Source
from xlreg.tasks.compose import compose
from xlreg.tasks.offers import likeliest_task, offer, questions
from xlreg.tasks.run import fit_study, select
from xlreg.tasks.task import task_named

OPTIONS = REPORT_OPTIONS | PLACE_OPTIONS


def add_report(host: Host) -> Steps[None]:
    book, around = yield from at_the_cursor()
    given = yield from data_at(book, around)
    top_rows = book.text_of([around.used._replace(bottom=min(around.used.bottom, around.used.top + STATING_ROWS))])
    stated = yield from book.reading(lambda: stated_options(book.range(top_rows).areas[0]))
    likeliest = yield from book.reading(lambda: likeliest_task(book, given | stated))
    stated.pop("task", None)
    own = {name: stated.pop(name) for name in task_named(likeliest).inputs if name in stated}
    pages = {task: partial(_page, book, task) for task in questions()}
    dialog = Dialog(book, "Report", pages, OPTIONS, given | stated, "What do you want to know?")
    report = yield from dialog.run(likeliest, partial(_report, book), own)
    if host.on_report:
        report = yield from host.on_report(report)
    yield from add_sheets(book.described, render(report, free_sheet_name(book.sheet_names)))


def input_field(name: str, option: Option, text: str, label: str, columns: Sequence[str]) -> Field:
    """The box of an input that may be a column lists the table's."""
    field = field_for(name, option, text, label)
    is_column = name == "between" or (option.takes_cells and option.read is not read_cells)
    return replace(field, suggestions=[*columns, *field.suggestions]) if is_column else field


def _page(book: OpenBook, task: str, asked: Typed) -> Page:
    found = offer(book, {"hidden": "keep"} | asked, task)  # hidden rows are asked about after OK
    fields = [input_field(each.name, each.option, each.text, each.label, found.columns) for each in found.inputs]
    return Page(found.question, fields, " ".join(found.selection.notes) if found.selection else str(found.refusal))


def _report(book: OpenBook, task: str, asked: Typed) -> Steps[Report]:
    selection = yield from book.reading(lambda: select(book, asked | {"task": task}))
    return compose(fit_study(selection), Source(book.name))


def refresh() -> Steps[None]:
    """Judge each report from a copy of the workbook's file, just as the command does."""
    book = yield from active_book()
    if book.takes_no_sheets:
        raise XlregError(f"No report of {book.name} can be made again, because {book.takes_no_sheets}.")
    results = yield from translated(_refreshed(book), spelling=form_spelling({}, OPTIONS))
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
        return list(refresh_reports(file, book.name, file.parts))
    # The cells alone, as of a workbook with a password, cannot tell what refers to a report. So none is deleted.
    cells = OpenBook(replace(book, sheets=[name for name in book.sheets if name not in book.hidden]))
    return (yield from cells.reading(lambda: list(refresh_reports(cells, book.name, None))))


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
