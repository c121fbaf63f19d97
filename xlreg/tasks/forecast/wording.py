"""The reports of forecasts, tests and savings share these words and figures."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.reading.dataset import Variable
from xlreg.results import glossary
from xlreg.results.field import Field, Units
from xlreg.results.formats import amount_text, in_cell_format
from xlreg.results.glossary import forecasts
from xlreg.tasks.forecast.outlook import Outlook, Trial
from xlreg.wording import counted, interval_text, joined, number, percent

ONE_SIDED = 0.9  # the bias as a share of the average miss, at which nearly every miss is on one side


def amount(y: Variable, value: float) -> str:
    return amount_text(value, y.number_format)


def figure(field: Field, y: Variable, value: float) -> Field:
    """Format a figure in y's units for the first screen, where a fraction of a large number is only clutter."""
    shown = in_cell_format("#,##0", y.number_format) if 100 <= abs(value) < 1e9 else None
    return replace(field, units=Units.Y, format=shown)


def span(outlook: Outlook) -> str:
    """Name the periods, such as "Jan 2026 to Dec 2026"."""
    first, last = np.nanmin(outlook.times), np.nanmax(outlook.times)
    return outlook.calendar.text(first) if first == last else " to ".join(map(outlook.calendar.text, (first, last)))


def summed(outlook: Outlook) -> Field:
    """Return what the periods together are called. Percentages are averaged, since their sum means nothing."""
    return (glossary.TOTAL.labelled("Average") if outlook.is_rate else glossary.TOTAL).in_units(Units.Y)


def overall(outlook: Outlook) -> tuple[float, float, float]:
    """Return the total or the average, with its limits. One period has its own limits."""
    (known,) = np.nonzero(np.isfinite(outlook.values))
    if len(known) == 1:
        return outlook.values[known[0]], outlook.lower[known[0]], outlook.upper[known[0]]
    (low, high), count = outlook.total.limits, max(len(known), 1) if outlook.is_rate else 1
    return outlook.total.value / count, low / count, high / count


def interval(y: Variable, level: float, limits: tuple[float, float]) -> str:
    """The interval is in brackets, to follow a figure. The text is empty if there is none."""
    low, high = (amount(y, limit) for limit in limits)
    return f" ({interval_text(level, low, high)})" if np.isfinite(limits).all() else ""


def scores(figures: Mapping[Field, float]) -> dict[Field, float]:
    others = glossary.OBSERVATIONS, forecasts.OBSERVED_TOTAL, forecasts.PREDICTED_TOTAL
    return {field: value for field, value in figures.items() if field not in others and np.isfinite(value)}


def miss_sentence(trial: Trial, y: Variable, rows: str = "") -> str:
    """`rows` says what was tested."""
    figures, count = trial.figures, int(trial.figures[glossary.OBSERVATIONS])
    start = f"Tried on {rows or counted(count, 'row')} that it had not seen, the model"
    if forecasts.MAE not in figures:
        return f"{start} scored {joined(f'{field.label} {number(value)}' for field, value in scores(figures).items())}."

    def missed(errors: Mapping[Field, float], share: float) -> str:
        size = amount_text(errors[forecasts.MAE], y.number_format, is_change=True)
        return f"{size} ({percent(share, 2)})" if np.isfinite(share) else size

    own, naive = trial.shares_missed()
    sentence = f"{start} missed by {missed(figures, own)} on average"
    if abs(bias := figures[forecasts.BIAS]) > ONE_SIDED * figures[forecasts.MAE] and count > 3:
        sentence += f", and ran too {'high' if bias > 0 else 'low'}"
    if not trial.naive:
        return f"{sentence}."
    return f"{sentence}. Repeating {trial.naive.name} missed by {missed(trial.naive_figures, naive)}."
