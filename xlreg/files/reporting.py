"""An open book gets its report, which is saved, and an outcome tells the caller what the report says."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

from xlreg.cells.area import Area, Range
from xlreg.errors import CellError
from xlreg.files.attach import attach_report
from xlreg.files.book import Book
from xlreg.files.request import Answer, Outcome, Paths, Record, Request
from xlreg.files.saving import save_in_place, save_new
from xlreg.finding.selection import Selection
from xlreg.models.model import Model
from xlreg.numerics.precise import quiet
from xlreg.reading.dataset import Item
from xlreg.results import glossary
from xlreg.results.card import OK, card_table, closing_sentence, worst
from xlreg.results.field import Field
from xlreg.results.formats import PERCENT
from xlreg.results.glossary import laboratory, titles
from xlreg.results.report import Report, Source
from xlreg.results.table import Table, Value, as_value
from xlreg.tables.coefficients import coefficient_table
from xlreg.tables.statistics import statistics_table
from xlreg.tasks.compose import compose
from xlreg.tasks.job import Study
from xlreg.tasks.run import fit_study, select

_MAIN_COLUMNS = (laboratory.ESTIMATE, glossary.FITTED)  # of an answer that has a row for each point
_ESTIMATE = (glossary.COEFFICIENT, glossary.P, glossary.LOWER, glossary.UPPER)
_POINTS = {titles.PREDICTIONS: "Prediction", titles.CALIBRATION: "Estimate"}  # elsewhere, the title names them


@quiet
def report_on(book: Book, target: Book, paths: Paths, request: Request, command: str) -> Outcome:
    """The data is in `book`, and the report joins `target`, which is usually the same."""
    selection = _dated_as(target, select(book, request.asked))
    study = fit_study(selection)
    if target is not book:  # a recipe reads nothing outside its own workbook
        study = replace(study, recipe=None)
    report = compose(study, Source(book.name, command))
    outcome = _described(paths.input, selection, study, report)
    if request.dry_run:
        return outcome

    workbook, sheet = attach_report(target, study, report)
    if request.in_place and target.parts:
        save_in_place(paths.output, workbook.entries(), as_read=target.content, comment=target.parts.comment)
    else:
        workbook.set_type(paths.output.suffix.lower())
        entries, sources = workbook.entries(), [paths.input, request.into or paths.input]
        save_new(paths.output, entries, sources=sources, origins=[paths.input], force=request.force)
    return replace(outcome, output=paths.output, sheet=sheet)


def _dated_as(book: Book, selection: Selection) -> Selection:
    """A report's dates must count from the same day as those of the workbook that shows it."""

    def dated(areas: tuple[Area, ...]) -> tuple[Area, ...]:
        return tuple(replace(area, date1904=book.date1904) for area in areas)

    def ranges(holder: object) -> dict[str, Any]:
        found = {name: cells for name, cells in vars(holder).items() if isinstance(cells, Range)}
        return {name: Range(dated(cells.areas), dated(cells.beside)) for name, cells in found.items()}

    options, questions = selection.options, selection.questions
    options, questions = replace(options, **ranges(options)), replace(questions, **ranges(questions))
    return replace(selection, options=options, questions=questions, **ranges(selection))


def _described(path: Path, selection: Selection, study: Study, report: Report) -> Outcome:
    """A job may have put its own answer and card in the place of the model's."""
    model, data, summary = study.model, study.model.data, report.summary
    responses = [each.y for each in study.responses if each.y] or [model.y]
    leading = [each for each in summary.below if isinstance(each, Table) and glossary.COEFFICIENT in each.fields]
    check, finding = worst(report.card)
    outcome = Outcome(
        path,
        y="; ".join(each.name for each in responses),
        x=tuple(data.predictors),
        addresses={each.name: str(each.address) for each in [*responses, *data.predictors.values()] if each.address},
        rows_used=model.n,
        left_out={reason.text: data.rows[positions].tolist() for reason, positions in data.left_out.items()},
        converted=tuple(entry.detail for entry in data.receipt if entry.item in (Item.CONVERTED, Item.MERGED)),
        passed_over=dict(selection.passed_over),
        notes=study.notes,
        headline=summary.headline,
        figures={_figure_label(field): _plain(as_value(value)) for field, value in summary.figures.items()},
        sentences=tuple(text for text in summary.sentences if text != closing_sentence(report.card)),
        intervals=tuple(_answer(titles.COEFFICIENTS, each.only(each.fields[0], *_ESTIMATE)) for each in leading),
        choices=tuple(each.remedy for each in report.card.values() if each.remedy and each.severity),
        card=_records(card_table(report.card)),
        worst_check=str(finding.result if finding.severity else OK),
        finding=f"{check.label}: {finding.evidence}" if finding.severity else "",
        answers={title.key: _answer(title, table) for title, table in study.answers.items()},
    )
    shows_the_fit = not study.parts and any(glossary.COEFFICIENT in table.fields for table in report.tables())
    return _with_fit(outcome, model) if shows_the_fit else outcome


def _figure_label(field: Field) -> str:
    """On the sheet, the number's format shows the percent sign."""
    return f"{field.label} (%)" if field.format == PERCENT else field.label


def _with_fit(outcome: Outcome, model: Model) -> Outcome:
    terms, estimates = coefficient_table(model), zip(model.names, model.coefficients.values.tolist(), strict=True)
    return replace(
        outcome,
        dropped=tuple(name for name, value in estimates if math.isnan(value) and model.dependency_notes()),
        equation=model.equation(),
        coefficients=_by_row(terms, glossary.COEFFICIENT),
        std_errors=_by_row(terms, glossary.STD_ERROR) if model.has_errors else {},
        p_values=_by_row(terms, glossary.P) if model.has_errors else {},
        stats=_by_row(statistics_table(model), glossary.VALUE),
    )


def _answer(title: Field, table: Table) -> Answer:
    headline: Record = {}
    if column := next((field for field in _MAIN_COLUMNS if field in table.fields), None):
        noun = _POINTS.get(title, title.label)
        headline = {f"{noun} {number}": _plain(as_value(value)) for number, value in enumerate(table[column], 1)}
    return Answer(title.label, _records(table), headline, table.notes)


def _by_row(table: Table, column: Field) -> Record:
    return {str(label): _plain(as_value(value)) for label, value in zip(table.columns[0], table[column], strict=True)}


def _records(table: Table) -> list[Record]:
    header = table.header
    return [dict(zip(header, map(_plain, row), strict=True)) for row in table.body()]


def _plain(value: Value) -> float | str | None:
    return None if isinstance(value, CellError) else value
