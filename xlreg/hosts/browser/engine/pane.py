"""The task pane's buttons run the shared actions, with each step put in terms of what Office.js can do."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from xlreg import limits
from xlreg.actions import buttons, steps
from xlreg.actions.conversation import translated
from xlreg.actions.host import Check, Host, active_book, cell_of, cells_for
from xlreg.actions.selfcheck import FORMULA_CELL, agrees
from xlreg.actions.steps import Columns, Step, Steps
from xlreg.cells.address import Address
from xlreg.errors import VALUE, CellError, XlregError, name_key, quoted
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.hosts.browser.engine import charts, office
from xlreg.hosts.browser.engine.view import report_view
from xlreg.results.report import Block, Report, RowTable

WEB_ROWS = 10_000  # a report with this many residuals is about 3 MB as it is sent
BUSY = CellError("#BUSY!"), CellError("#GETTING_DATA")
POLL_SECONDS = 0.15
AT_ONCE = 60  # more formulas than Excel's queue of requests has places


def press(command: str, on_web: bool) -> Steps[None]:
    host = Host(takes_arrays=True, checks=CHECKS, on_report=partial(_shown, on_web))
    return translated(buttons.press(host, command), _Performer(on_web).perform)


def _shown(on_web: bool, report: Report) -> Steps[Report]:
    yield from office.ShowReport(report_view(report))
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
class _Performer:
    on_web: bool
    added: list[str] = field(default_factory=list)  # only Close removes them, and only a scratch workbook is closed

    def perform(self, step: Step[Any]) -> Steps[Any]:
        match step:
            case steps.Read():
                return (yield from office.ReadCells(step.cells)).area()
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
        book, names = (yield from active_book()), list(ZippedParts(xlsx).sheets)
        for name in names:
            if name_key(name) in map(name_key, book.sheets):  # Excel would rename ours, and later steps change theirs
                raise XlregError(f"This workbook has a sheet called {quoted(name)} already. Rename or delete it.")
        try:
            yield from office.InsertSheets(charts.without_charts(xlsx) if self.on_web else xlsx)
        except XlregError:  # Excel on the web sometimes says that it has failed when it has not
            if not set(names) <= set((yield from active_book()).sheets):
                raise
        self.added += names
        if not (yield from office.ShowSheet(names[0])):
            for chart in charts.charts_of(xlsx):
                yield from office.DrawChart(chart)
        return book.name


def _enter(cell: Address, formula: str) -> Steps[None]:
    yield from office.Put(cell, [[formula]])
    ((shown,),) = yield from _values_when(cell, lambda columns: columns[0][0] not in BUSY, limits.PANE_FORMULA_SECONDS)
    if shown in BUSY:
        raise XlregError(f"{formula} had no answer in {limits.PANE_FORMULA_SECONDS} seconds.")
    if shown == 0:  # on the web, a cell may show that on its way to the result
        yield from _values_when(cell, lambda columns: columns[0][0] not in (0, *BUSY), seconds=2)


def _values_when(cells: Address, is_ready: Callable[[Columns], bool], seconds: float) -> Steps[Columns]:
    """Return what the cells show once it is ready, or when time is up. Excel does not say when a formula is done."""
    for _ in range(round(seconds / POLL_SECONDS)):
        if is_ready(columns := (yield from steps.Values("", cells))):
            break
        yield from office.Wait(POLL_SECONDS)
    return columns


def _gives(formula: str, answers: tuple[float | CellError, ...], book: str) -> Steps[None]:
    yield from steps.Enter(book, FORMULA_CELL, formula)
    ((shown,),) = yield from steps.Values(book, FORMULA_CELL)
    yield from steps.Clear(book, (yield from steps.FilledBy(book, FORMULA_CELL)))
    if not any(agrees(shown, answer) for answer in answers):
        raise XlregError(f"{formula} gave {shown!r} for {answers[0]!r}")


def _many_at_once(book: str) -> Steps[None]:
    """Each formula has rows of its own, so that none shares another's requests. They are entered, then recalculated."""
    x, y = (cell_of(FORMULA_CELL, 0, across).on(None) for across in (1, 2))
    formulas = [
        [f"=REG.SLOPE({x._replace(top=row, bottom=row + 2)}, {y._replace(top=row, bottom=row + 2)})"]
        for row in range(1, AT_ONCE + 1)
    ]
    results = cells_for(formulas, FORMULA_CELL)
    for slope in (2, 3):
        line = [[float(row), float(slope * row)] for row in range(AT_ONCE + 2)]
        yield from office.Put(cells_for(line, cell_of(FORMULA_CELL, 0, 1)), line)
        if slope == 2:
            yield from office.Put(results, formulas)
        shown = yield from _values_when(results, partial(_are_all, slope), limits.PANE_FORMULA_SECONDS)
        if wrong := [cell for cell in shown[0] if not agrees(cell, slope)]:
            raise XlregError(f"{len(wrong)} of {AT_ONCE} formulas did not give {slope}. The first gave {wrong[0]!r}")


def _are_all(slope: float, columns: Columns) -> bool:
    return all(agrees(cell, slope) for cell in columns[0])


# Self-check also tries the things that reports of Office.js disagree about.
# AA1:AA4 holds 2, 4, an empty cell and 8, and AB1:AB4 holds 1, 2, 3 and 4. Where #VALUE! is listed, a refusal is right.
CHECKS: dict[str, Check] = {
    "A blank in an option": partial(_gives, '=REG.INTERCEPT({1;2;3}, {3;5;7}, "through", AA3)', (1.0,)),
    "A typed zero": partial(_gives, "=REG.SLOPE({0;1;2}, {0;2;4})", (2.0,)),
    "A blank in a computed array": partial(_gives, "=REG.SLOPE(AB1:AB4, IF(TRUE, AA1:AA4))", (2.0, VALUE)),
    "A range in several parts": partial(_gives, "=REG.RSQ((A1:A26,B1:B26), C1:C26)", (VALUE,)),
    f"{AT_ONCE} formulas at once": _many_at_once,
}
