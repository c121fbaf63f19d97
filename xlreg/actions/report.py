"""The Report button. Python renders the sheet into a small workbook, and the host copies it in."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from xlreg.actions.dialog import PLACE_OPTIONS, Dialog, Typed
from xlreg.actions.form import REPORT_OPTIONS, Field, Page, field_for
from xlreg.actions.host import Host, add_sheets
from xlreg.actions.open_book import OpenBook, at_the_cursor, data_at
from xlreg.actions.steps import Steps
from xlreg.files.request import free_sheet_name
from xlreg.options.readers import Option, read_cells
from xlreg.reports.source import Source
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Report
from xlreg.tasks.compose import compose
from xlreg.tasks.offers import likeliest_task, offer, questions
from xlreg.tasks.run import fit_study, select

SET_BY_THE_LIST = ("task", "agreement")
OPTIONS = {name: option for name, option in REPORT_OPTIONS.items() if name not in SET_BY_THE_LIST} | PLACE_OPTIONS


def add_report(host: Host) -> Steps[None]:
    book, around = yield from at_the_cursor()
    given = yield from data_at(book, around)
    likeliest = yield from book.reading(lambda: likeliest_task(book, given))
    pages = {task: partial(_page, book, task) for task in questions()}
    dialog = Dialog(book, "Report", pages, OPTIONS, given, "What do you want to know?")
    report = yield from dialog.run(likeliest, partial(_report, book))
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
