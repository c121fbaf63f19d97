"""From a study and its report to its outcome."""

import math
from dataclasses import replace
from pathlib import Path

from xlreg.errors import CellError
from xlreg.files.outcome import Answer, Outcome, Record
from xlreg.models.model import Model
from xlreg.reading.dataset import Item
from xlreg.results import glossary
from xlreg.results.card import OK, card_table, closing_sentence, worst
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory, sections
from xlreg.results.report import Report
from xlreg.results.table import Table, Value, as_value
from xlreg.tables.coefficients import coefficient_table
from xlreg.tables.statistics import statistics_table
from xlreg.tasks.study import Study

_MAIN_COLUMNS = (laboratory.ESTIMATE, glossary.FITTED)  # of an answer that has a row for each point
_POINTS = {sections.PREDICTIONS: "Prediction", sections.CALIBRATION: "Estimate"}  # elsewhere, the title names them


def describe(path: Path, study: Study, report: Report) -> Outcome:
    """It says what the report says. A job may have put its own answer and card in the place of the model's."""
    model, data, summary = study.model, study.model.data, report.summary
    check, finding = worst(report.card)
    outcome = Outcome(
        path,
        y=model.y.name,
        x=tuple(data.predictors),
        addresses={each.name: str(each.address) for each in [model.y, *data.predictors.values()] if each.address},
        rows_used=model.n,
        left_out={reason.text: data.rows[positions].tolist() for reason, positions in data.left_out.items()},
        converted=tuple(entry.detail for entry in data.receipt if entry.item in (Item.CONVERTED, Item.MERGED)),
        notes=study.notes,
        headline=summary.headline,
        figures={field.label: _plain(as_value(value)) for field, value in summary.figures.items()},
        sentences=tuple(text for text in summary.sentences if text != closing_sentence(report.card)),
        choices=tuple(each.remedy for each in report.card.values() if each.remedy and each.severity),
        card=_records(card_table(report.card)),
        worst_check=str(finding.result if finding.severity else OK),
        finding=f"{check.label}: {finding.evidence}" if finding.severity else "",
        answers={title.key: _answer(title, table) for title, table in study.answers.items()},
    )
    shows_the_fit = not study.parts and any(glossary.COEFFICIENT in table.fields for table in report.tables())
    return _with_fit(outcome, model) if shows_the_fit else outcome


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
