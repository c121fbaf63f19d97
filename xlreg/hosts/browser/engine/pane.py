"""The task pane's buttons: the shared actions, with each step put in terms of what Office.js can do."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from xlreg import limits
from xlreg.actions import buttons, steps
from xlreg.actions.conversation import translated
from xlreg.actions.host import Host, active_book, cell_of
from xlreg.actions.steps import Step, Steps
from xlreg.cells.address import Address
from xlreg.errors import CellError, XlregError, name_key, quoted
from xlreg.hosts.browser.engine import charts
from xlreg.hosts.browser.engine.checks import CHECKS
from xlreg.hosts.browser.engine.steps import (
    DrawChart,
    InsertSheets,
    Put,
    ReadCells,
    ShowReport,
    ShowSheet,
    values_when,
)
from xlreg.hosts.browser.engine.view import report_view
from xlreg.results.report import Block, Report, RowTable

WEB_ROWS = 10_000  # a report with this many residuals is about 3 MB as it is sent
BUSY = CellError("#BUSY!"), CellError("#GETTING_DATA")


def press(command: str, on_web: bool) -> Steps[None]:
    host = Host(takes_arrays=True, checks=CHECKS, on_report=partial(_shown, on_web))
    return translated(buttons.press(host, command), _Office(on_web).perform)


def _shown(on_web: bool, report: Report) -> Steps[Report]:
    yield from ShowReport(report_view(report))
    return for_the_web(report) if on_web else report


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
    added: list[str] = field(default_factory=list)  # only Close removes them, and only a scratch workbook is closed

    def perform(self, step: Step[Any]) -> Steps[Any]:
        match step:
            case steps.Read():
                return (yield from ReadCells(step.cells)).area()
            case steps.Enter():
                return (yield from _enter(cell_of(step.cells), step.formula))
            case steps.AddSheets() | steps.Scratch():
                return (yield from self._add_sheets(step.xlsx))
            case steps.Close():
                for name in self.added:
                    yield from steps.DeleteSheet(step.book, name)
                return None
            case steps.NewBook():
                name = yield from step
                yield from steps.Tell(f"{step.title} is in a new workbook, which may have opened behind this one.")
                return name
        return (yield from step)

    def _add_sheets(self, xlsx: bytes) -> Steps[str]:
        book, names = (yield from active_book()), charts.sheet_names(xlsx)
        for name in names:
            if name_key(name) in map(name_key, book.sheets):  # Excel would rename ours, and later steps change theirs
                raise XlregError(f"This workbook has a sheet called {quoted(name)} already. Rename or delete it.")
        try:
            yield from InsertSheets(charts.without_charts(xlsx) if self.on_web else xlsx)
        except XlregError:  # Excel on the web sometimes says that it has failed when it has not
            if not set(names) <= set((yield from active_book()).sheets):
                raise
        self.added += names
        if not (yield from ShowSheet(names[0])):
            for chart in charts.charts_of(xlsx):
                yield from DrawChart(chart)
        return book.name


def _enter(cell: Address, formula: str) -> Steps[None]:
    yield from Put(cell, [[formula]])
    ((shown,),) = yield from values_when(cell, lambda columns: columns[0][0] not in BUSY, limits.PANE_FORMULA_SECONDS)
    if shown in BUSY:
        raise XlregError(f"{formula} had no answer in {limits.PANE_FORMULA_SECONDS} seconds.")
    if shown == 0:  # on the web, a cell may show that on its way to the result
        yield from values_when(cell, lambda columns: columns[0][0] not in (0, *BUSY), seconds=2)
