"""The task pane's buttons: the shared actions, with each step put in terms of what Office.js can do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from xlreg.actions import steps
from xlreg.actions.conversation import translated
from xlreg.actions.form import ARGUMENTS, Answer, Answers, Field
from xlreg.actions.host import Host, active_book
from xlreg.actions.insert import insert_formula
from xlreg.actions.reenter import enter_again
from xlreg.actions.report import ask_for_report
from xlreg.actions.selfcheck import self_check
from xlreg.actions.steps import Step, Steps
from xlreg.cells.address import Address
from xlreg.cells.references import parse_address, split_sheet, split_union
from xlreg.errors import XlregError, name_key, quoted
from xlreg.files.new_workbook import zipped
from xlreg.files.request import free_sheet_name
from xlreg.hosts.browser.engine import charts
from xlreg.hosts.browser.engine.checks import CHECKS
from xlreg.hosts.browser.engine.steps import AskTexts, DeleteSheets, DrawChart, InsertSheets, ReadCells, ShowReport
from xlreg.hosts.browser.engine.view import report_view
from xlreg.limits import SHEET_COLUMNS, SHEET_ROWS
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Block, Report, RowTable

HOST = Host(takes_arrays=True)
WEB_ROWS = 10_000  # a report with this many residuals is about 3 MB as it is sent


def press(button: str, on_web: bool, settings: Answers, function: str = "") -> Steps[None]:
    actions = {
        "report": lambda: _report(settings, on_web),
        "insert": lambda: insert_formula(HOST, function, settings),
        "self-check": lambda: self_check(HOST, CHECKS),
        "enter-again": enter_again,
    }
    return translated(actions[button](), _Office(on_web).perform)


def _report(settings: Answers, on_web: bool) -> Steps[None]:
    book, report = yield from ask_for_report(settings)
    name = free_sheet_name(book.sheets)
    yield from steps.AddSheets(book.name, zipped(render(for_the_web(report) if on_web else report, name)))
    yield from steps.Tell(f"The report is on the sheet {quoted(name)}.")
    yield from ShowReport(report_view(report))


def for_the_web(report: Report) -> Report:
    """Excel on the web takes at most 5 MB at once, so long tables are cut."""

    def cut(block: Block) -> Block:
        if not isinstance(block, RowTable) or len(block.table) <= WEB_ROWS:
            return block
        note = f"In Excel on the web, only the first {WEB_ROWS:,} of {len(block.table):,} rows are listed."
        return RowTable(block.table.first(WEB_ROWS).with_notes(note))

    sections = (section._replace(blocks=tuple(map(cut, section.blocks))) for section in report.sections)
    return replace(report, sections=tuple(sections))


@dataclass
class _Office:
    on_web: bool
    active_sheet: str | None = None
    added: list[str] = field(default_factory=list)  # only Close removes them, and only a scratch workbook is closed

    def perform(self, step: Step[Any]) -> Steps[Any]:
        match step:
            case steps.Read():
                return (yield from ReadCells(step.cells)).area()
            case steps.Selected():
                around = yield from step
                self.active_sheet = around.used.sheet if around else None
                return around
            case steps.AskChoices():
                return (yield from self._ask(step.title, step.fields, step.notes))
            case steps.AskCells():
                cells = Field("cell", step.prompt, ARGUMENTS, takes_cells=True, required=True, value=[*step.proposed])
                return self._cells((yield from AskTexts("Place the result", [_as_text(cells)]))["cell"])
            case steps.AddSheets() | steps.Scratch():
                return (yield from self._add_sheets(step.xlsx))
            case steps.Close():
                return (yield from DeleteSheets(self.added))
        return (yield from step)

    def _ask(self, title: str, fields: Sequence[Field], notes: Sequence[str]) -> Steps[Answers]:
        typed = yield from AskTexts(title, [*map(_as_text, fields)], notes)
        return {each.name: self._answer(each, typed.get(each.name, "")) for each in fields}

    def _answer(self, asked: Field, text: str) -> Answer:
        """Q1 and CO2 are addresses too, so only text with a ! or a : between two corners stands for cells."""
        is_cells = asked.takes_cells and (
            "!" in text or re.match(r"\s*[=(]*[$A-Z]{1,5}\d*:[$A-Z]{1,5}\d*\b", text, re.I)
        )
        return self._cells(text) if is_cells else text

    def _cells(self, text: str) -> list[Address]:
        places = []
        for sheet, cells in map(split_sheet, split_union(text)):
            if not (box := parse_address(cells)):
                raise XlregError(f"{quoted(text)} is not a range. Select the cells, and press Use selection.")
            box = box._replace(bottom=box.bottom or SHEET_ROWS, right=box.right or SHEET_COLUMNS)
            places.append(box.on(sheet or self.active_sheet))
        return places

    def _add_sheets(self, xlsx: bytes) -> Steps[str]:
        book, names = (yield from active_book()), charts.sheet_names(xlsx)
        for name in names:
            if name_key(name) in map(name_key, book.sheets):  # Excel would rename ours, and later steps change theirs
                raise XlregError(f"This workbook has a sheet called {quoted(name)} already. Rename or delete it.")
        arrived = yield from InsertSheets(charts.without_charts(xlsx) if self.on_web else xlsx)
        self.added += names
        for chart in () if arrived else charts.charts_of(xlsx):
            yield from DrawChart(chart)
        return book.name


def _as_text(asked: Field) -> Field:
    return asked if isinstance(asked.value, str) else replace(asked, value=",".join(map(str, asked.value)))
