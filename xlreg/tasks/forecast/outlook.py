"""A forecast and its test are plain values, whichever model made them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlreg.design.time.calendar import Calendar
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Variable
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.formats import is_percentage
from xlreg.results.glossary import forecasts
from xlreg.results.table import Column, Table

# The naive forecast is far better if it misses by less than half as much, where the miss is big enough to matter.
MUCH_WORSE, MISS_THAT_MATTERS = 2, 0.02


class Total(NamedTuple):
    value: float
    margin: float
    least: float  # 0 for a y that cannot be negative
    is_widened: bool = False  # for errors that follow one another

    @property
    def limits(self) -> tuple[float, float]:
        return float(np.maximum(self.value - self.margin, self.least)), self.value + self.margin


class Past(NamedTuple):
    """A forecast was made from these values, which are in the order of time."""

    times: Array
    values: Array
    rows: np.ndarray | None  # as the user knows them


@dataclass(frozen=True)
class Outlook:
    name: str
    y: Variable
    calendar: Calendar
    level: float
    past: Past
    times: Array
    values: Array
    lower: Array
    upper: Array
    notes: Sequence[str]
    find_total: Callable[[], Total]  # a formula never needs it
    is_chance: bool = False  # then the limits are those of the chance itself
    steps: np.ndarray | None = None  # where they are not 1, 2, 3 and so on
    # A regression may forecast several stores at once. Then these are of the first, whose past is given.
    of_first: np.ndarray | None = None

    @cached_property
    def total(self) -> Total:
        return self.find_total()

    @property
    def is_rate(self) -> bool:
        return is_percentage(self.y.number_format)

    def columns(self) -> dict[Field, Column]:
        """The columns are as REG.AHEAD gives them."""
        return {
            glossary.STEP: np.arange(len(self.times)) + 1 if self.steps is None else self.steps,
            forecasts.PERIOD: self.calendar.cells(self.times),
            glossary.FITTED: self.values,
            glossary.CI_LOWER if self.is_chance else glossary.PI_LOWER: self.lower,
            glossary.CI_UPPER if self.is_chance else glossary.PI_UPPER: self.upper,
            glossary.NOTE: list(self.notes),
        }

    def repeating(self, cycle: int) -> Array:
        """Return the naive forecast: the latest value at the same place in a cycle of this length."""
        times = np.append(self.past.times, self.times)
        past = np.append(self.past.values, np.full(len(self.times), np.nan))
        periods = self.calendar.step.periods(times) if self.calendar.step.regular else times
        return latest(np.zeros(len(times), np.intp), periods, cycle, past)[len(self.past.times) :]

    @property
    def growth(self) -> float:
        """Compare with the same periods one cycle before, so that the season does not pass for growth."""
        step, cycle = self.calendar.step, self.calendar.cycle
        if cycle == 1 or self.of_first is not None or self.is_chance:
            return np.nan
        is_before = np.isin(step.periods(self.past.times), step.periods(self.times) - cycle)
        before = self.past.values[is_before].sum()
        return float(self.values.sum() / before - 1) if is_before.sum() == len(self.times) and before > 0 else np.nan


class Naive(NamedTuple):
    cycle: int
    name: str  # what it repeats
    values: Array


@dataclass(frozen=True)
class Trial:
    """A trial predicts rows that were kept from the fit. With no outlook, every row was predicted, in folds."""

    observed: Array
    predicted: Array
    rows: np.ndarray | None
    figures: Mapping[Field, float]
    fitted_figures: Mapping[Field, float]
    outlook: Outlook | None = None
    naive: Naive | None = None  # of the rows that could be predicted
    notes: Sequence[str] = field(default_factory=tuple)

    @cached_property
    def naive_figures(self) -> dict[Field, float]:
        return errors(self.observed[np.isfinite(self.predicted)], self.naive.values) if self.naive else {}

    def shares_missed(self) -> tuple[float, float]:
        """Return the model's average miss and the naive one, as shares of the average value, which zeros allow."""
        size = np.abs(self.observed[np.isfinite(self.predicted)]).mean()
        return self.figures.get(forecasts.MAE, np.nan) / size, self.naive_figures.get(forecasts.MAE, np.nan) / size

    @property
    def is_beaten(self) -> bool:
        miss, naive = self.shares_missed()
        return bool(miss > max(MUCH_WORSE * naive, MISS_THAT_MATTERS) and self.figures[glossary.OBSERVATIONS] >= 3)

    def table(self) -> Table:
        """The table is as REG.VALIDATE gives it."""
        tested, notes = dict(self.figures), list(self.notes)
        if self.outlook:
            (low, high), level = self.outlook.total.limits, self.outlook.level
            observed = tested[forecasts.OBSERVED_TOTAL]
            tested |= {
                forecasts.TOTAL_LOWER.at(level): low,
                forecasts.TOTAL_UPPER.at(level): high,
                forecasts.SHORTFALL: tested[forecasts.PREDICTED_TOTAL] - observed,
                forecasts.SHORTFALL_LOWER.at(level): low - observed,
                forecasts.SHORTFALL_UPPER.at(level): high - observed,
            }
        rows = []
        for each, value in tested.items():
            rows.append((each, self.fitted_figures.get(each, ""), value))
            if self.naive and each in forecasts.NAIVE:
                rows.append((forecasts.NAIVE[each], "", self.naive_figures[each]))
        if self.naive:
            notes.insert(0, f"The naive forecast repeats {self.naive.name}.")
        return Table.of_rows([glossary.STATISTIC, forecasts.FITTED_ROWS, forecasts.TEST_ROWS], rows, notes)


def errors(observed: Array, predicted: Array) -> dict[Field, float]:
    misses = predicted - observed
    bias, variation = float(misses.mean()), ((observed - observed.mean()) ** 2).sum()
    return {
        forecasts.RMSE: float(np.sqrt((misses**2).mean())),
        forecasts.MAE: float(np.abs(misses).mean()),
        forecasts.MAPE: float(100 * np.abs(misses / observed).mean()),
        forecasts.BIAS: bias if abs(bias) > 1e-13 * np.abs(observed).mean() else 0.0,  # a line's own is just rounding
        glossary.R_SQUARED: float(1 - (misses**2).sum() / variation),
    }


def figures_of(
    observed: Array, predicted: Array, scores: Mapping[Field, float] | None = None, sizes: Array | float = 1.0
) -> dict[Field, float]:
    """A model may have `scores` of its own. A share of so many trials, its size, counts as so many events."""
    return {
        glossary.OBSERVATIONS: len(observed),
        **(scores or errors(observed, predicted)),
        forecasts.OBSERVED_TOTAL: float((observed * sizes).sum()),
        forecasts.PREDICTED_TOTAL: float((predicted * sizes).sum()),
    }


def best_naive(calendar: Calendar, repeating: Callable[[int], Array], observed: Array) -> Naive | None:
    """Return the last value or the last cycle, whichever does better here, so that the model meets the harder rival."""
    names = {1: "the last value"} | {cycle: f"the last {name}" for cycle, name in calendar.cycles.items()}
    rivals = [Naive(cycle, name, repeating(cycle)) for cycle, name in names.items()]
    possible = [rival for rival in rivals if np.isfinite(rival.values).all()]
    return min(possible, key=lambda rival: ((rival.values - observed) ** 2).sum(), default=None)


def latest(series: np.ndarray, periods: Array, cycle: int, past: Array) -> Array:
    """Return, for each row, the latest value of its own series at the same place in the cycle."""
    places = np.floor(periods) % cycle
    order = np.lexsort((periods, places, series))
    source = order[np.maximum.accumulate(np.where(np.isnan(past[order]), 0, np.arange(len(order))))]
    is_alike = (series[source] == series[order]) & (places[source] == places[order])
    values = np.empty(len(order))
    values[order] = np.where(is_alike, past[source], np.nan)
    return values
