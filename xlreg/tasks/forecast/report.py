"""A forecast's report leads with the chart, the total and the error on the last cycle."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlreg.analyses.caching import once
from xlreg.checks import OF_ROWS, PREDICTING, card_of
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.design.time.future import is_about_time
from xlreg.design.time.histories import SeriesTable
from xlreg.errors import Choice, FitError, XlregError
from xlreg.finding.selection import Selection
from xlreg.models.kinds import kind_of
from xlreg.models.model import Model
from xlreg.models.smoothing.fits import findings
from xlreg.reading.dataset import Dataset
from xlreg.reports.sections import coefficients_section
from xlreg.results import glossary
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, Card, Finding, closing_sentence, worst
from xlreg.results.field import Field, Units, named
from xlreg.results.formats import amount_text
from xlreg.results.glossary import forecasts, titles
from xlreg.results.report import Paragraph, Report, Section
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.tables.statistics import statistics_with_meanings
from xlreg.tasks.forecast import many
from xlreg.tasks.forecast.effects import effect_sentences, effects_table
from xlreg.tasks.forecast.first_screen import better_naive, first_screen, row_of
from xlreg.tasks.forecast.formulas import formula_of, series_table, table_of_forecasts
from xlreg.tasks.forecast.outlook import Trial
from xlreg.tasks.forecast.plot import with_real_dates
from xlreg.tasks.forecast.regression import outlook_of
from xlreg.tasks.forecast.smoothing import Result, forecasts_of, trials_of, with_smoothing
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.job import Job, Study
from xlreg.tasks.task import task_of
from xlreg.wording import counted, joined, level_text, shortened

MOST_BELOW = 24  # rows of forecasts that go on the first screen
MOST_EFFECTS = 3  # that get a sentence there
FEWEST_COVERED = 0.5  # of the tested periods. Their misses go together, so a few outside the interval mean little.


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    return with_smoothing(selection, data) if task_of(vars(selection.questions)) == "forecast" else None


def _is_smoothing(study: Study) -> bool:
    return study.model.key == "smoothing"


@once
def _results(study: Study) -> list[Result]:
    """The same forecast, made from further back, is the best guide to how far off this one will be."""
    model, count, test = study.model, study.questions.ahead, study.questions.validate
    if _is_smoothing(study):
        results = forecasts_of(series_table(study), count, model.options.level)
        with suppress(XlregError):  # there may be too little history for a test
            trials = trials_of(series_table(study), test, model.options.level)
            results = [each._replace(trial=tried.trial) for each, tried in zip(results, trials, strict=True)]
        return results
    outlook, trial = outlook_of(model, count), None
    with suppress(XlregError):
        if test := test or (is_about_time(TimeTerms(model.data)) and min(len(outlook.times), model.n // 4)):
            trial = Validation(model, test).trial
    return [Result(outlook.name, outlook=outlook, trial=trial)]


def _answer(study: Study) -> Mapping[Field, Table]:
    table, results = series_table(study) if _is_smoothing(study) else None, _results(study)
    answers = {forecasts.FORECAST: table_of_forecasts(results, bool(table and table.unit))}
    return answers | {forecasts.PREDICTORS: effects_table(table, results)} if table and table.columns else answers


def _start(study: Study) -> Report:
    """A user's own regression shows its coefficients too."""
    model, results = study.model, _results(study)
    if not _is_smoothing(study):
        card, trial = card_of(model, PREDICTING), results[0].trial
        if trial and trial.is_beaten:  # whose remedy replaces the model, and so those of its faults
            card = {check: finding for check, finding in card.items() if check in OF_ROWS}
        return _report(study, results[0], trial_findings(trial, is_smoothing=False) | card, [], fit_sections(model))

    table = series_table(study)
    cards = [trial_findings(each.trial, True) | findings(table, each.fit) if each.fit else {} for each in results]
    sections = [Section(title, (study.answers[title],)) for title in [forecasts.PREDICTORS] if title in study.answers]
    sections.append(Section(forecasts.METHOD, (Paragraph(" ".join(_method(table, results))),)))
    if len(results) > 1:
        return many.report(table, results, cards, study.answers[forecasts.FORECAST], sections)
    return _report(study, results[0], cards[0], list(effect_sentences(table, results[0]))[:MOST_EFFECTS], sections)


def fit_sections(model: Model) -> list[Section]:
    coefficients = coefficients_section(model, with_equation=True)
    return [coefficients, Section(titles.STATISTICS, (statistics_with_meanings(model),))]


def _report(study: Study, result: Result, card: Card, effects: list[str], sections: list[Section]) -> Report:
    outlook = result.outlook
    assert outlook
    if not np.isfinite(outlook.values).any():
        raise FitError(f"No period can be forecast: {outlook.notes[0]}.")
    table = with_real_dates(study.answers[forecasts.FORECAST], outlook.calendar, outlook.times)
    if naive := better_naive(outlook, result.trial):
        table = table.with_column(named("Naive", Units.Y), naive.values).with_last(glossary.NOTE)
    summary = first_screen(outlook, result.trial)
    warning = [closing_sentence(card)] if worst(card)[1].severity and worst(card)[0] != forecasts.BACKTEST else []
    summary = replace(summary, sentences=(*summary.sentences, *effects, *warning))
    if len(table) <= MOST_BELOW:
        summary = replace(summary, below=(table,))
    else:
        sections = [Section(forecasts.FORECAST, (table,), is_answer=True), *sections]
    return Report(f"Forecast of {shortened(study.model.y.name)}", summary, card, tuple(sections))


def _revise(report: Report, study: Study) -> Report:
    """Beside another task's answer, the forecast is only a table."""
    if task_of(vars(study.questions)) == "forecast":
        return report
    return report.with_section(Section(forecasts.FORECAST, (study.answers[forecasts.FORECAST],), is_answer=True))


def _method(table: SeriesTable, results: list[Result]) -> Iterator[str]:
    calendar, fits = table.calendar, [each.fit for each in results if each.fit]
    if len(fits) == 1 and fits[0].batch.is_line[fits[0].column]:
        yield "The history keeps close to a straight line, which the forecast continues."
    else:
        yield (
            "The forecast follows the recent level, and averages two views: that the long-run trend goes on, and that "
            "the recent trend fades."
        )
    if cycles := [f"each {name} of {length} {calendar.period_name}s" for length, name in calendar.cycles.items()]:
        yield f"It keeps as much of the pattern within {joined(cycles)} as the history bears out."
    if table.sums:
        yield f"The rows are added up by {calendar.period_name}, and one with no rows counts as zero."
    if calendar.clock is None:
        yield "Each row is taken for one period, with the earliest at the top."


def _row(study: Study) -> Mapping[Field, Value]:
    (result,) = _results(study)
    assert result.outlook
    return row_of(result.outlook, result.trial)


def _formula(study: Study) -> str:
    return formula_of(study, "AHEAD", study.questions.ahead)


JOB = Job(
    propose=_propose,
    answer=_answer,
    start=_start,
    revise=_revise,
    formula=_formula,
    row=_row,
    formula_groups=_formula,
    takes=lambda data, options: ["groups", "responses"] if kind_of(data, options) == "smoothing" else [],
)


def trial_findings(trial: Trial | None, is_smoothing: bool) -> Card:
    if not (trial and trial.outlook):
        return {forecasts.BACKTEST: Finding(NOT_TESTED, "There is too little history to keep any of it back.")}
    return {forecasts.BACKTEST: _against_naive(trial, is_smoothing), forecasts.INTERVALS: _coverage(trial)}


def _against_naive(trial: Trial, is_smoothing: bool) -> Finding:
    if not (trial.naive and trial.outlook):
        return Finding(NOT_TESTED, "There is no naive forecast to compare it with.")
    miss, naive = (
        amount_text(figures[forecasts.MAE], trial.outlook.y.number_format, is_change=True)
        for figures in (trial.figures, trial.naive_figures)
    )
    evidence = f"The model missed by {miss} on average, and repeating {trial.naive.name} by {naive}."
    if not trial.is_beaten:
        return Finding(OK, evidence)
    if is_smoothing:
        advice = "The trend or the season may have changed. Plan for both forecasts, and forecast again soon."
        return Finding(PROBLEM, evidence, advice, is_cause=True)
    smoothing = Choice("Follow the recent level instead", {"model": "smoothing", "terms": "", "transform": ""})
    advice = f"Leave out {option_text('terms')} and {option_text('transform')}, to follow the recent level instead."
    return Finding(PROBLEM, evidence, advice, is_cause=True, remedy=smoothing)


def _coverage(trial: Trial) -> Finding:
    outlook = trial.outlook
    assert outlook
    count = int(np.isfinite(outlook.lower).sum())
    if outlook.is_chance or not count:
        return Finding(NOT_TESTED, "The test rows have no intervals.")
    rounding = 1e-9 * np.abs(trial.observed)
    inside = np.count_nonzero(
        (outlook.lower - rounding <= trial.observed) & (trial.observed <= outlook.upper + rounding)
    )
    evidence = f"Their {level_text(outlook.level)} intervals held {inside:,} of the {counted(count, 'value')} tested."
    if inside >= FEWEST_COVERED * outlook.level * count or trial.is_beaten:
        return Finding(OK, evidence)
    return Finding(CAUTION, evidence, "This series has changed course before, so allow for more than its interval.")
