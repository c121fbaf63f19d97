"""The summary of a batch is one workbook, with a row for each input."""

import os
from collections.abc import Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeAlias
from urllib.parse import quote

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cell
from xlreg.errors import NA, XlregError
from xlreg.files.new_workbook import add_cells, new_workbook
from xlreg.files.request import Outcome, Record
from xlreg.files.saving import save_new
from xlreg.hosts.cli.paths import SUMMARY_SHEET
from xlreg.limits import SHEET_COLUMNS
from xlreg.reports.xlsx.styles import HEADER, LINK, PLAIN, RESULTS, Style
from xlreg.reports.xlsx.workbook import Settings, Sheet, Workbook
from xlreg.results.card import Verdict
from xlreg.results.formats import P_VALUE, number_format


class _Column(NamedTuple):
    group: int  # the columns of a group stand together, whichever input brings them
    header: str
    number_format: str | None  # by default, one that suits each number


_Row: TypeAlias = dict[_Column, Cell]

_INPUT, _VERDICT, _HEADLINE, _ANSWERS, _TERMS, _STATISTICS, _WORDS = range(7)
_REPORT_COLUMN, _ERROR_COLUMN = 2, 3
_FIGURES_IN_A_ROW = 20  # of an answer, all of which is on a sheet of its own
_NARROWEST, _WIDEST = 12, 120


def save_summary(path: Path, outcomes: Sequence[Outcome], origins: Sequence[Path], force: bool) -> None:
    names = _short_names([outcome.input for outcome in outcomes])
    book = Workbook()
    sheet = _add_rows(book, list(map(_row, names, outcomes)))
    for number, outcome in enumerate(outcomes, 2):
        if outcome.output and outcome.sheet:
            _link(sheet, number, outcome.output, outcome.sheet, path)
    answers: dict[str, list[Record]] = {}
    for name, outcome in zip(names, outcomes, strict=True):
        for key, answer in outcome.answers.items():
            answers.setdefault(key.replace("_", " ").capitalize(), []).extend(
                {"Input": name, **row} for row in answer.rows
            )
    for title, records in answers.items():
        _add_answers(book, title, records)
    sources = [outcome.input for outcome in outcomes]
    save_new(path, new_workbook(book).entries(), sources=sources, origins=origins, force=force)


def _short_names(paths: Sequence[Path]) -> list[str]:
    """Leave out the folders that all the paths share."""
    shared = len(os.path.commonprefix([path.absolute().parent.parts for path in paths]))  # noqa: RUF071 (of parts)
    return [str(Path(*path.absolute().parts[shared:])) for path in paths]


def _row(name: str, outcome: Outcome) -> _Row:
    report = outcome.output.name if outcome.output else ""
    first = {"Input": name, "Report": report, "Error": outcome.error or ""}
    row = _entries(_INPUT, first) | _entries(_VERDICT, {"Worst check": outcome.worst_check})
    for answer in outcome.answers.values():
        row |= _entries(_ANSWERS, dict(islice(answer.headline.items(), _FIGURES_IN_A_ROW)))
    for term, value in outcome.coefficients.items():
        figures = {f"Coefficient: {term}": value, f"Std error: {term}": outcome.std_errors.get(term)}
        row |= _entries(_TERMS, figures) | _entries(_TERMS, {f"p: {term}": outcome.p_values.get(term)}, P_VALUE)
    words = {"Finding": outcome.finding, "Equation": outcome.equation}
    if outcome.headline != outcome.equation:
        row |= _entries(_HEADLINE, {"Headline": outcome.headline})
        row |= _entries(_ANSWERS, {name: each for name, each in outcome.figures.items() if name not in outcome.stats})
    return row | _entries(_STATISTICS, outcome.stats) | _entries(_WORDS, words)


def _entries(group: int, record: Mapping[str, Cell], number_format: str | None = None) -> _Row:
    return {_Column(group, header, number_format): _cell(value) for header, value in record.items()}


def _add_rows(book: Workbook, rows: Sequence[_Row]) -> Sheet:
    columns = sorted(dict.fromkeys(column for row in rows for column in row), key=lambda column: column.group)
    if len(columns) > SHEET_COLUMNS:
        raise XlregError(f"The summary would have {len(columns):,} columns, more than a sheet holds. Use --json.")
    sheet, widths = book.add_sheet(SUMMARY_SHEET), []
    for place, column in enumerate(columns, 1):
        cells = [row.get(column) for row in rows]
        texts = [cell for cell in cells if isinstance(cell, str)]
        sheet.put(1, place, column.header, HEADER.but(wrap=False, across="left" if texts else "center"))
        for number, cell in enumerate(cells, 2):
            sheet.put(number, place, cell, _style(column, cell))
        widths.append(min(max(max(map(len, [column.header, *texts])) + 4, _NARROWEST), _WIDEST))
    widths[_ERROR_COLUMN - 1] = _NARROWEST  # an error runs on into its row's empty cells
    sheet.widths, sheet.settings = widths, Settings(frozen_headers=True)
    sheet.filtered = Address(1, 1, len(rows) + 1, len(columns))
    return sheet


def _cell(value: Cell) -> Cell:
    return NA if value is None else value


def _style(column: _Column, value: Cell) -> Style:
    if isinstance(value, int | float):
        return PLAIN.but(across="right", number_format=column.number_format or number_format(value))
    return RESULTS[Verdict(str(value))] if column.group == _VERDICT and value else PLAIN


def _link(sheet: Sheet, row: int, report: Path, report_sheet: str, summary: Path) -> None:
    """The link is relative where it can be, so that it survives when the folder is moved or sent."""
    report, folder = report.resolve(), summary.resolve().parent
    relative = report.drive == folder.drive
    target = _escaped(Path(os.path.relpath(report, folder)).as_posix()) if relative else report.as_uri()
    sheet.put(row, _REPORT_COLUMN, report.name, LINK)
    sheet.link(row, _REPORT_COLUMN, report_sheet, file=target)


def _escaped(path: str) -> str:
    """Escape a path for a link. Letters of any alphabet stay as they are, as in the links that Excel writes."""
    return "".join(
        letter if letter.isprintable() and not letter.isascii() else quote(os.fsencode(letter)) for letter in path
    )


def _add_answers(book: Workbook, name: str, records: list[Record]) -> None:
    headers = dict.fromkeys(header for record in records for header in record)
    columns = [[header, *(_cell(record.get(header, "")) for record in records)] for header in headers]
    if columns:
        add_cells(book, name, Area(columns))
