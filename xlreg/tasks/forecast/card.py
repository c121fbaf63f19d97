"""A forecast's card. It is judged by how the same forecast did when it was made from further back."""

import numpy as np

from xlreg.errors import Choice
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, Card, Finding
from xlreg.results.formats import amount_text
from xlreg.results.glossary import forecasts
from xlreg.spelling import option_text
from xlreg.tasks.forecast.outlook import Trial
from xlreg.wording import counted, level_text

FEWEST_COVERED = 0.5  # of the tested periods. Their misses go together, so a few outside the interval mean little.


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
