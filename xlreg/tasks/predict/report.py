"""Predictions for new rows come with the error to expect of them, and the predictors that drive them."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlreg.analyses.caching import once
from xlreg.analyses.drivers import typical_effects
from xlreg.analyses.fitted import points_in_rows
from xlreg.analyses.predictions import prediction_table
from xlreg.cells.area import Range
from xlreg.cells.contents import cell_text
from xlreg.checks import PREDICTING
from xlreg.design.observations import Points
from xlreg.design.time.derived_columns import lags_of_y
from xlreg.errors import XlregError, name_key
from xlreg.models.model import Model, Quantity
from xlreg.models.shrunk import ShrunkModel
from xlreg.models.terms_model import TermsModel
from xlreg.plots.dots import dot_plot
from xlreg.reading.columns import header_text
from xlreg.reading.dataset import Cause, Reason
from xlreg.reading.gaps import without_flags
from xlreg.reading.left_out import missing
from xlreg.reading.points import below_headers, columns_of_points
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field, named
from xlreg.results.glossary import choosing, forecasts, outcomes
from xlreg.results.glossary.titles import PREDICTIONS
from xlreg.results.plot import Axis, Plot
from xlreg.results.report import MOST_SHORT_ROWS, Report, Section, Summary
from xlreg.results.table import Table, Value, as_value
from xlreg.tables.residuals import with_labels
from xlreg.tasks.forecast.outlook import Trial
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.forecast.wording import figure, miss_sentence, scores
from xlreg.tasks.job import Job, Study
from xlreg.tasks.predict.proposal import propose
from xlreg.tasks.predict.task import rows_awaiting_y
from xlreg.tasks.task import task_of
from xlreg.wording import counted, joined, shortened

NEW_ROW = Reason(Cause.MODEL, "to be predicted")
MOST_NAMED = 4  # predictors whose values fit in a point's label
MOST_LEADING = 10  # predictions, and drivers, on the first screen
LEAST_DRIVER = 0.15  # of the largest effect, for a sentence to name it


def _settle(study: Study) -> Study:
    """New rows are no gap in the data, so neither the card nor the receipt may call them one."""
    model = study.model
    data, rows = model.given_data, rows_awaiting_y(model.given_data)
    if study.questions.predict or not len(rows):
        return study
    gap = missing(model.y.name)
    left_out = data.left_out | {gap: np.setdiff1d(data.left_out[gap], rows), NEW_ROW: rows}
    data = replace(data, left_out={why: positions for why, positions in left_out.items() if len(positions)})
    return replace(study, model=type(model)(data, model.options))


@once
def _tested(study: Study) -> Trial | None:
    """Predict every row by a fit to the other nine folds. A shrunk model has done that to choose its penalty."""
    model = study.model
    known = model.held_out if isinstance(model, ShrunkModel) and not lags_of_y(model.data) else None
    with suppress(XlregError):  # such as too few rows to spare any
        return Validation(model, predicted=known).trial
    return None


def _leading_trial(study: Study) -> Trial | None:
    """Rows that the user chose to test on, and any other task, have a first screen of their own."""
    leads = task_of(vars(study.questions)) == "predict" and not study.questions.validate
    return _tested(study) if leads else None


def _answer(study: Study) -> Mapping[Field, Table]:
    model, trial = study.model, _leading_trial(study)
    answers = {}
    if (table := _predictions(study)) is not None:
        answers[PREDICTIONS] = _with_limits(table, model, trial) if trial and not model.has_errors else table
    if trial:
        answers[forecasts.VALIDATION] = trial.table()
        effects = typical_effects(model) if len(model.values) > 1 else {}
        if kept := [(name, effect) for name, effect in effects.items() if effect]:
            answers[choosing.DRIVERS] = Table.of_rows([glossary.TERM, choosing.TYPICAL_EFFECT], kept)
    return answers


def _predictions(study: Study) -> Table | None:
    model, cells = study.model, study.questions.predict
    if cells:
        return _with_given_labels(prediction_table(model, model.read_points(cells)), model, cells)
    if (rows := model.data.left_out.get(NEW_ROW)) is None:
        return None
    numbers, first = np.unique(model.data.rows[rows], return_index=True)  # replicates side by side share their row
    table = prediction_table(model, points_in_rows(model, rows[first]))
    table = replace(table, fields=(glossary.ROW, *table.fields[1:])).with_column(glossary.ROW, numbers)
    return with_labels(table, model)


def _with_given_labels(table: Table, model: Model, cells: Range) -> Table:
    """New rows may bring a column like the one that labels the data's rows."""
    label = model.data.label_column
    for column in columns_of_points(cells, "predict") if label else ():
        if label and name_key(column.header or header_text(column.cells[0])) == name_key(label.name):
            names = below_headers([column])[0].resized(len(table)).cells
            return table.with_first(named(label.name), list(map(cell_text, names)))
    return table


def _with_limits(table: Table, model: Model, trial: Trial) -> Table:
    """With no standard errors, a new y is expected as near to its prediction as the unseen rows were to theirs."""
    misses = np.sort(np.abs(model.forward(trial.predicted) - model.observed))
    rank = math.ceil(model.options.level * (model.n + 1))
    if model.quantity is not Quantity.MEASUREMENT or model.weights is not None or rank > model.n:
        return table
    fitted = model.forward(np.asarray(table[glossary.FITTED]))
    for field, sign in (glossary.PI_LOWER, -1), (glossary.PI_UPPER, 1):
        table = table.with_column(field, model.back(fitted + sign * misses[rank - 1]))
    return table.with_last(glossary.NOTE)


def _revise(report: Report, study: Study) -> Report:
    model, table, trial = study.model, study.answers.get(PREDICTIONS), _leading_trial(study)
    if table and study.questions.predict and len(table) <= MOST_SHORT_ROWS and len(model.values) <= MOST_NAMED:
        table = table.with_column(glossary.POINT, _labels(model, model.read_points(study.questions.predict)))
    if table and not (trial and len(table) <= MOST_LEADING):
        report = report.with_section(Section(PREDICTIONS, (table,)))
    if not trial:
        return report
    for title in choosing.DRIVERS, forecasts.VALIDATION:
        if title in study.answers:
            report = report.with_section(Section(title, (study.answers[title],)))
    drivers = study.answers.get(choosing.DRIVERS)
    is_useful = trial.figures.get(glossary.R_SQUARED, 1) > 0 and trial.figures.get(outcomes.AUC, 1) > 0.5
    sentences = (
        miss_sentence(trial, model.y),
        _driver_sentence(model, drivers) if is_useful else "That is no better than predicting the average for all.",
        "" if table else f"To predict a row, add it below the others, and leave its {model.y.name} empty.",
        closing_sentence(report.card),
    )
    scale = model.prediction_note.partition(";")[0]
    subject = scale if scale and model.quantity is Quantity.PROBABILITY else f"Predicted {model.y.name}"
    summary = Summary(
        _driver_plot(model, drivers) if drivers else report.summary.plot,
        f"{subject} for {counted(len(table), 'new row')}" if table else f"Predicting {model.y.name}",
        _figures(study),
        tuple(filter(None, sentences)),
        (_first_predictions(table, model.prediction_note),) if table else (),
    )
    return replace(report, summary=summary)


def _figures(study: Study) -> dict[Field, Value]:
    trial = _tested(study)
    found = scores(trial.figures) if trial else {}
    if forecasts.RMSE not in found:
        return {field.labelled(f"{field.label}, unseen rows"): value for field, value in found.items()}
    y, r_squared = study.model.y, found.get(glossary.R_SQUARED, np.nan)
    misses = {figure(field, y, found[field]): found[field] for field in (forecasts.RMSE, forecasts.MAE)}
    shown = misses | {glossary.R_SQUARED: r_squared}
    return {field.labelled(f"{field.label}, unseen rows"): as_value(value) for field, value in shown.items()}


def _first_predictions(table: Table, scale: str) -> Table:
    """The note that every row has, on its scale, goes once below them."""
    shown = table.first(MOST_LEADING)
    own = [str(note).replace(scale, "").strip("; ") for note in shown[glossary.NOTE]]
    more = f"These are the first {MOST_LEADING}. All {len(table):,} are under {PREDICTIONS.label}."
    return shown.with_column(glossary.NOTE, own).with_notes(
        scale and f"{scale}.", more if len(table) > len(own) else ""
    )


def _driver_sentence(model: Model, drivers: Table | None) -> str:
    """It names none that is small beside the first, and sets apart those that could be chance."""
    if not drivers:
        return ""
    names, effects = drivers.columns[0], np.asarray(drivers.columns[1])
    largest = [str(name) for name, each in zip(names[:5], effects, strict=False) if each >= LEAST_DRIVER * effects[0]]
    doubtful = []
    if isinstance(model, TermsModel) and model.can_test_each_term:
        doubtful = [name for name in largest if model.test_of(name).p > 1 - model.options.level]
    doubt = f", though the effect of {joined(doubtful)} could be chance" if doubtful else ""
    return f"The predictions depend most on {joined(largest)}{doubt}."


def _driver_plot(model: Model, drivers: Table) -> Plot:
    leading = drivers.first(MOST_LEADING)
    names, values = [shortened(str(name), 24) for name in leading.columns[0]], np.array(leading.columns[1], float)
    shown = "0%" if model.quantity is Quantity.PROBABILITY else model.y.number_format
    x = Axis.spanning(f"Typical effect on the predicted {model.y.name}", np.append(values, 0), cell_format=shown)
    alt_text = "How far each predictor moves a prediction, on average."
    return dot_plot("What drives the predictions", x, names, values, alt_text, (np.zeros_like(values), values))


def _labels(model: Model, points: Points) -> list[str]:
    """Each point gets a label such as "2: cases = 5, site = Leeds"."""
    columns = (
        [f"{name} = {'?' if math.isnan(value) else model.shown(name, value)}" for value in points[name].tolist()]
        for name in without_flags(model.data).predictors
    )
    return [f"{number}: {', '.join(point)}" for number, point in enumerate(zip(*columns, strict=True), 1)]


def _formula(study: Study) -> str:
    cells = study.questions.predict
    return formula(study.model, "PREDICT", cells) if cells else formula(study.model, "FITTED")


JOB = Job(propose, _settle, _answer, revise=_revise, formula=_formula, row=_figures, purpose=PREDICTING)
