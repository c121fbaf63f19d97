"""The report of a test on held-out rows lists and plots each of them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.analyses.caching import once
from xlreg.checks import card_of
from xlreg.design.time.future import is_about_time
from xlreg.design.time.histories import SeriesTable
from xlreg.finding.selection import Selection
from xlreg.numerics.precise import Array
from xlreg.plots.data import ALL_SHOWN, Plots, axis_of
from xlreg.reading.dataset import Dataset
from xlreg.results import glossary
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts, titles
from xlreg.results.plot import Plot, Series
from xlreg.results.plot_colours import BLUE, FITTED, VERMILION, Look
from xlreg.results.report import MOST_SHORT_ROWS, Block, Charts, Report, RowTable, Section, Summary
from xlreg.results.table import Column, Table, Value
from xlreg.spelling import option_text
from xlreg.tables.statistics import with_meanings
from xlreg.tasks.forecast.formulas import formula_of, series_table, table_of_trials
from xlreg.tasks.forecast.outlook import Trial
from xlreg.tasks.forecast.plot import TEST, time_plot, with_real_dates
from xlreg.tasks.forecast.smoothing import Result, is_series, trials_of, with_smoothing
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.forecast.wording import amount, miss_sentence, scores
from xlreg.tasks.job import Job, Study
from xlreg.tasks.task import task_of
from xlreg.wording import counted


@once
def validation_of(study: Study) -> Validation:
    return Validation(study.whole or study.model, study.questions.validate)


def _leads(study: Study) -> bool:
    return task_of(vars(study.questions)) != "forecast"


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    """A test of a series that has only its dates is a test of its forecast."""
    if task_of(vars(selection.questions)) != "explain" or not is_series(data, is_tested=True):
        return None
    time_columns = SeriesTable([data]).line.found.clocks
    if any(getattr(name, "column", name) not in time_columns for name in data.predictors):
        return None
    smoothed = with_smoothing(selection, data)
    return smoothed and replace(smoothed, questions=replace(selection.questions, task="forecast"))


def settle(study: Study) -> Study:
    """The report is about the fit that was tested. Only a forecast needs every row."""
    is_whole = study.questions.ahead or not _leads(study)
    return study if is_whole else replace(study, model=validation_of(study).fitted, whole=study.model)


@once
def _results(study: Study) -> list[Result]:
    if study.model.key == "smoothing":
        return trials_of(series_table(study), study.questions.validate, study.model.options.level)
    return [Result(study.model.y.name, trial=validation_of(study).trial)]


def answer(study: Study) -> Mapping[Field, Table]:
    return {forecasts.VALIDATION: table_of_trials(_results(study), False)}


def _revise(report: Report, study: Study) -> Report:
    (result, *others), figures = _results(study), study.answers[forecasts.VALIDATION]
    if others or not (result.trial and result.trial.outlook):
        return report.with_section(Section(forecasts.VALIDATION, (figures,)))
    trial = result.trial
    plot = time_plot(result.trial.outlook, trial, names=TEST) if result.fit else plot_of(validation_of(study))
    blocks: list[Block] = [with_meanings(figures), row_table(trial)]
    if not _leads(study):
        blocks.insert(1, Charts((plot,)))
    report = report.with_section(
        Section(forecasts.VALIDATION, tuple(blocks), is_answer=_leads(study)), titles.COEFFICIENTS
    )
    return replace(report, summary=_summary(study, trial, plot)) if _leads(study) else report


def _summary(study: Study, trial: Trial, plot: Plot) -> Summary:
    assert trial.outlook
    y, total, observed = study.model.y, trial.outlook.total, trial.figures[forecasts.OBSERVED_TOTAL]
    totals = f"Their total was {amount(y, observed)}, against a predicted {amount(y, total.value)}."
    if abs(total.value - observed) > total.margin:
        totals += (
            f" Chance does not explain that gap. If something was changed before these rows, "
            f"{option_text('task', 'savings')} measures it."
        )
    rows = counted(int(trial.figures[glossary.OBSERVATIONS]), "test row")
    sentences = miss_sentence(trial, y), totals, closing_sentence(card_of(study.model))
    return Summary(plot, f"How well the model predicts {y.name} in {rows}", _leading_scores(trial), sentences)


def _leading_scores(trial: Trial) -> dict[Field, Value]:
    return dict(list(scores(trial.figures).items())[:3])


def plot_of(test: Validation) -> Plot:
    assert test.forecast
    assert test.trial.outlook
    line, model = test.terms.timeline, test.fitted
    if not is_about_time(test.terms) and list(model.points) == model.numeric[:1]:
        return _curve_plot(test, test.forecast.points[model.numeric[0]])
    is_series = is_about_time(test.terms) or (line.clock and not (line.repeat or line.unit))
    if is_series and not test.forecast.is_yes_or_no:
        return time_plot(test.trial.outlook, test.trial, names=TEST)
    shown, y = np.flatnonzero(test.known)[:: int(test.known.sum()) // ALL_SHOWN + 1], test.model.y
    predicted, observed = test.predicted[shown], test.observed[shown]
    axis = axis_of(y, np.append(predicted, observed), f"Predicted {y.name}")
    series = [
        Series("Test rows", predicted, observed, Look(BLUE, "circle", 5), rows=test.model.data.rows[test.rows[shown]]),
        Series("Observed = predicted", axis.ends, axis.ends, FITTED, in_legend=True),
    ]
    alt_text = f"Scatter plot of observed against predicted {y.name} in the test rows. Nearer the diagonal is better."
    return Plot("The test rows", axis, axis._replace(title=f"Observed {y.name}"), series, alt_text)


def _curve_plot(test: Validation, x: Array) -> Plot:
    """With one predictor, such as the weather, the test rows can stand beside the fit itself."""
    plots, shown = Plots(test.fitted, np.empty(0, np.intp)), slice(None, None, len(x) // ALL_SHOWN + 1)
    plot, x, y = plots.curve(test.fitted.numeric[0]), x[shown], test.observed[shown]
    fitted = [
        replace(each, name="Fitted rows", in_legend=True) if each.rows is not None else each for each in plot.series
    ]
    look, rows = Look(VERMILION, "diamond", plots.size + 1), test.model.data.rows[test.rows[shown]]
    tested = Series("Test rows", x, y, look, in_legend=True, rows=rows)
    return replace(plot, x=plot.x.including(x), y=plot.y.including(y), series=[*fitted, tested])


def row_table(trial: Trial, gap: Field = forecasts.MISS) -> Block:
    outlook = trial.outlook
    assert outlook
    is_dated = bool(outlook.calendar.clock) and len(outlook.times) <= MOST_SHORT_ROWS
    columns: dict[Field, Column] = {
        **({} if trial.rows is None else {glossary.ROW: trial.rows}),
        **({forecasts.PERIOD: outlook.calendar.cells(outlook.times)} if is_dated or trial.rows is None else {}),
        forecasts.OBSERVED: trial.observed,
        forecasts.PREDICTED: trial.predicted,
        gap: trial.predicted - trial.observed,
        **({} if outlook.is_chance else {glossary.PI_LOWER: outlook.lower, glossary.PI_UPPER: outlook.upper}),
        glossary.NOTE: list(outlook.notes),
    }
    table = Table.of_columns(columns)
    if is_dated:
        return with_real_dates(table, outlook.calendar, outlook.times)
    return table if len(table) <= MOST_SHORT_ROWS else RowTable(table)


def formula(study: Study) -> str:
    return formula_of(study, "VALIDATE", study.questions.validate)


JOB = Job(
    propose=_propose,
    settle=settle,
    answer=answer,
    revise=_revise,
    formula=formula,
    row=lambda study: _leading_scores(validation_of(study).trial),
    formula_groups=formula,
)
