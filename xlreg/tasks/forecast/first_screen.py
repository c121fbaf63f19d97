"""One forecast is shown as a first screen, or as a row in a table of many."""

from collections.abc import Iterator

import numpy as np

from xlreg.results import glossary
from xlreg.results.field import Field, Units
from xlreg.results.glossary import forecasts
from xlreg.results.report import Summary
from xlreg.results.table import Value
from xlreg.tasks.forecast.outlook import Naive, Outlook, Trial
from xlreg.tasks.forecast.plot import time_plot
from xlreg.tasks.forecast.wording import amount, figure, interval, miss_sentence, overall, span, summed
from xlreg.wording import counted, percent, shortened

LONGEST_NAME = 40


def first_screen(outlook: Outlook, trial: Trial | None) -> Summary:
    """Where the naive forecast did far better in the test, it is the naive forecast that leads."""
    y, total, naive = outlook.y, overall(outlook)[0], better_naive(outlook, trial)
    known = np.isfinite(outlook.values)
    subject = f"{shortened(y.name if outlook.of_first is not None else outlook.name, LONGEST_NAME)}, {span(outlook)}"
    in_all = "" if known.sum() == 1 else " on average" if outlook.is_rate else " in all"
    label = summed(outlook) if in_all else forecasts.FORECAST
    headline = f"{subject}: about {amount(y, total)}{in_all}"
    figures: dict[Field, Value] = {figure(label, y, total): total}
    sentences = list(_sentences(outlook))
    if outlook.is_chance:
        headline, figures = f"{subject}: a chance of {percent(total / known.sum())} on average", {}
    elif trial and trial.is_beaten and not naive:
        headline, figures = f"{subject}: this model did far worse than a naive forecast", {}
    elif naive:
        total = float(naive.values[known].mean() if outlook.is_rate else naive.values[known].sum())
        headline = f"{subject}: about {amount(y, total)}{in_all}, by repeating {naive.name}"
        figures = {figure(label.labelled(f"{label.label}, naive"), y, total): total}
        sentences[0] = f"That did far better than the model in a test. The table has both. {sentences[0]}"
    if trial and trial.outlook:
        periods = len(np.unique(trial.outlook.times))
        is_last = np.nanmax(trial.outlook.times) >= outlook.past.times.max(initial=-np.inf)
        tested = f"the last {counted(periods, outlook.calendar.period_name)}" if is_last else ""
        sentences.append(miss_sentence(trial, y, tested))
        figures |= {field: value for field, value in _misses(trial).items() if np.isfinite(value)}
    return Summary(time_plot(outlook, naive=naive), headline, figures, tuple(sentences))


def better_naive(outlook: Outlook, trial: Trial | None) -> Naive | None:
    """Return the naive forecast of the periods to come, if it did far better than the model in the test."""
    if not (trial and trial.naive and trial.is_beaten) or outlook.of_first is not None:
        return None
    naive = trial.naive._replace(values=outlook.repeating(trial.naive.cycle))
    return naive if np.isfinite(naive.values).all() else None


def _misses(trial: Trial) -> dict[Field, float]:
    own, naive = trial.shares_missed()
    return {forecasts.SHARE_MISSED: 100 * own, forecasts.NAIVE_SHARE_MISSED: 100 * naive}


def _sentences(outlook: Outlook) -> Iterator[str]:
    y, count = outlook.y, int(np.isfinite(outlook.values).sum())
    if outlook.is_chance:
        yield f"The {count:,} forecasts are chances, each with its interval in the table."
        return
    value, low, high = overall(outlook)
    if count == 1:
        start = "The forecast is"
    elif np.isclose(outlook.total.value, np.nansum(outlook.values)):
        start = f"The {count:,} forecasts {'average' if outlook.is_rate else 'add up to'}"
    else:
        start = f"The forecasts are medians, and the {summed(outlook).label.lower()} to expect is"
    sentence = f"{start} {amount(y, value)}{interval(y, outlook.level, (low, high))}"
    if np.isfinite(growth := outlook.growth) and not outlook.is_rate:
        change = (
            f"{percent(abs(growth), 2)} {'more' if growth > 0 else 'less'} than"
            if abs(growth) > 5e-4
            else "the same as"
        )
        sentence += f", which is {change} a {outlook.calendar.cycles[outlook.calendar.cycle]} earlier"
    yield f"{sentence}."
    if missing := len(outlook.values) - count:
        yield f"{counted(missing, 'row')} cannot be forecast; the table says why."


def row_of(outlook: Outlook, trial: Trial | None) -> dict[Field, Value]:
    value, low, high = overall(outlook)
    lower, upper = (each.at(outlook.level).in_units(Units.Y) for each in (glossary.LOWER, glossary.UPPER))
    row: dict[Field, Value] = {
        forecasts.NEXT: float(outlook.values[0]),
        summed(outlook): value,
        lower: low,
        upper: high,
    }
    misses = _misses(trial) if trial else dict.fromkeys((forecasts.SHARE_MISSED, forecasts.NAIVE_SHARE_MISSED), np.nan)
    return row | {field: value if np.isfinite(value) else "" for field, value in misses.items()}
