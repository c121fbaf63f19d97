"""Self-check tries every function and the report in the user's own spreadsheet."""

import math
import platform
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, TypeAlias

from xlreg.actions.areas import as_rows
from xlreg.actions.host import Check, Host, Verdicts, Way, cells_for, with_book
from xlreg.actions.steps import About, AddSheets, Clear, Enter, FilledBy, NewBook, Read, Scratch, Steps, Values
from xlreg.cells.address import Address, column_number
from xlreg.cells.area import Cell, Range
from xlreg.errors import NA, VALUE, XlregError
from xlreg.examples import HELP_SHEET
from xlreg.files.book import Book
from xlreg.files.evaluate import evaluate
from xlreg.files.new_workbook import zipped
from xlreg.finding.past_output import is_report
from xlreg.finding.selection import Selection
from xlreg.functions import CATALOGUE
from xlreg.options import Options
from xlreg.reports.xlsx.render import render
from xlreg.reports.xlsx.styles import HEADER, PLAIN, RESULTS, TITLE
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results.card import Verdict
from xlreg.results.report import Source
from xlreg.spelling import spelled
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study
from xlreg.version import __version__

REPORT = "xlreg check report"
DATA, PASS = "xlreg check", "Pass"
WITH_A_BLANK = {"AA": (2, 4, None, 8), "AB": (1, 2, 3, 4)}  # on a line, unless the blank counts as 0
FORMULA_CELL = Address(1, column_number("AD"), 1, column_number("AD"), DATA)
ROUNDED, EXACT = 1e-4, 1e-9  # how near a textbook's five digits must be, and the engine's own figure

Cases: TypeAlias = dict[str, list[tuple[str, Any]]]  # formulas with their answers, by the name of the check

# Montgomery, Peck and Vining's figures for the delivery times, and some that are plain by eye.
KNOWN: dict[str, tuple[str, Any]] = {
    "Textbook F": ('=REG.VALUE(A1:B26, C1:C26, "F")', 261.24),
    "Textbook VIF": ('=REG.VALUE(A1:B26, C1:C26, "VIF of cases")', 3.1185),
    "Textbook PRESS": ('=REG.VALUE(A1:B26, C1:C26, "PRESS")', 459.04),
    "Whole columns": ('=REG.VALUE(A:B, C:C, "F")', 261.24),
    "A blank in x": ("=REG.SLOPE(AA1:AA4, AB1:AB4)", 0.5),
    "A blank in y": ("=REG.SLOPE(AB1:AB4, AA1:AA4)", 2),
    "An undefined figure": ('=REG.VALUE(AB1:AB4, AA1:AA4, "F")', NA),
}
KNOWN_WITH_ARRAYS: dict[str, tuple[str, Any]] = {
    "Arrays, with #N/A": ("=REG.SLOPE({1,2,3,4}, {2,4,#N/A,8})", 2),
    "An error in the data": ("=REG.SLOPE({1;2;3}, {2;#DIV/0!;6})", VALUE),
}


def self_check(host: Host) -> Steps[None]:
    about = f"{(yield from About())}; xlreg {__version__}; Python {platform.python_version()}"
    data = data_book()
    cases, checks = _cases(host, Book(Path("check.xlsx"), data)), {"Report": _report, **host.checks}
    rows = yield from with_book(Scratch(data), lambda book: _try_all(book, cases, host.ways, checks))
    yield from NewBook("Self-check", results_book(about, list(host.ways), rows))


def _cases(host: Host, data: Book) -> Cases:
    def shown(formula: str) -> Any:
        with spelled(host.spelling):
            return evaluate(data, formula, longest_text=host.longest_text)

    cases = {name: [(text, shown(text)) for text in _formulas(host, name)] for name in CATALOGUE}
    known = KNOWN | KNOWN_WITH_ARRAYS if host.takes_arrays else KNOWN
    return cases | {name: [case] for name, case in known.items()}


def _formulas(host: Host, name: str) -> Iterator[str]:
    """Return the function's example, the same with a union of areas, and a call with no arguments."""
    example = CATALOGUE[name].example
    yield example
    if host.takes_unions and (union := re.sub(r"\(A1:([B-Z]26)", r"((A1:A26,B1:\1)", example, count=1)) != example:
        yield union
    if host.takes_arrays:
        yield f"=REG.{name}()"


def _try_all(
    book: str, cases: Cases, ways: Mapping[str, Way], checks: Mapping[str, Check]
) -> Steps[dict[str, list[str]]]:
    rows: dict[str, list[str]] = {name: [] for name in cases}
    for way in ways.values():
        try:
            verdicts = yield from way(book, _try_formulas(book, cases))
        except XlregError as error:
            verdicts = dict.fromkeys(cases, f"FAIL: {error}")
        for name, verdict in verdicts.items():
            rows[name].append(verdict)
    for name, check in checks.items():
        rows[name] = [(yield from _verdict(check(book)))]
    return rows


def _try_formulas(book: str, cases: Cases) -> Steps[Verdicts]:
    verdicts = {}
    for name, formulas in cases.items():
        verdicts[name] = yield from _verdict(_compare(book, formulas, EXACT if name in CATALOGUE else ROUNDED))
    return verdicts


def _verdict(steps: Steps[None]) -> Steps[str]:
    try:
        yield from steps
    except XlregError as error:
        return f"FAIL: {error}"
    return PASS


def _compare(book: str, formulas: list[tuple[str, Any]], tolerance: float) -> Steps[None]:
    for text, answer in formulas:
        wanted = cells_for(answer, FORMULA_CELL)
        yield from Enter(book, wanted, text)
        filled = yield from FilledBy(book, FORMULA_CELL)
        columns = yield from Values(book, filled)
        yield from Clear(book, filled)
        if filled != wanted:
            raise XlregError(f"{text} filled {filled.height} by {filled.width} cells, starting with {columns[0][0]}")
        for value, right in zip(chain(*columns), chain(*zip(*as_rows(answer), strict=True)), strict=True):
            if not agrees(value, right, tolerance):
                raise XlregError(f"{text} gave {value!r} for {right!r}")


def agrees(value: Cell, right: Cell, tolerance: float = EXACT) -> bool:
    if isinstance(value, int | float) and isinstance(right, int | float):
        return math.isclose(value, right, rel_tol=tolerance)
    if isinstance(value, str) and isinstance(right, str):
        return value.replace(";", ",") == right.replace(";", ",")  # a host may show help's formulas with semicolons
    return ("" if value is None else value) == right


def _report(book: str) -> Steps[None]:
    table = yield from Read(book, Address(1, 1, 26, 3, DATA))
    report = compose(fit_study(Selection(Range((table,)), "time", Options())), Source(book))
    yield from AddSheets(book, zipped(render(report, REPORT)))
    if not is_report((yield from Read(book, Address(1, 1, 1, 50, REPORT)))):
        raise XlregError("the sheet that was added is no report")


def data_book() -> bytes:
    workbook = Workbook()
    sheet = workbook.add_sheet(DATA)
    columns = dict(enumerate(zip(*HELP_SHEET, strict=True), 1))
    for column, cells in (columns | {column_number(at): cells for at, cells in WITH_A_BLANK.items()}).items():
        for row, value in enumerate(cells, 1):
            if value not in (None, ""):
                sheet.put(row, column, value)
    return zipped(workbook)


def results_book(about: str, ways: Sequence[str], rows: Mapping[str, Sequence[str]]) -> bytes:
    verdicts = [verdict for row in rows.values() for verdict in row]
    workbook = Workbook()
    sheet = workbook.add_sheet("Self-check")
    sheet.put(1, 1, f"Self-check: {verdicts.count(PASS)} of {len(verdicts)} passed", TITLE)
    sheet.put(2, 1, about)
    for column, text in enumerate(["Check", *ways], 1):
        sheet.put(4, column, text, HEADER)
    for number, (name, row) in enumerate(rows.items(), 5):
        sheet.put(number, 1, name, PLAIN)
        for column, verdict in enumerate(row, 2):
            style = RESULTS[Verdict.OK if verdict == PASS else Verdict.PROBLEM]
            sheet.put(number, column, verdict, style.but(wrap=True))
    sheet.widths = [24, *[40] * len(ways)]
    return zipped(workbook)
