"""Each input row has a period, and belongs to one series where a table holds several."""

from contextlib import suppress
from functools import cached_property

import numpy as np

from xlreg.design.time.calendar import Calendar
from xlreg.design.time.clock import Clock
from xlreg.design.time.columns import Positions, TimeColumns, codes_of, first_repeat
from xlreg.design.time.steps import TimeStep
from xlreg.errors import XlregError, quoted
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text


class Timeline:
    """With no column of time, each row is a period. Only `periods` refuses dates that leave the order in doubt."""

    def __init__(self, found: TimeColumns) -> None:
        data = found.data
        self.data, self.found = data, found
        self.clock: Clock | None = self.found.main_clock()
        self.unit = ""  # the column that tells one series from another
        self.series = np.zeros(len(data.rows), np.intp)
        self.repeat = None  # two rows of one series that have the same time
        if self.clock:
            self.unit, self.series = self.found.series_of(self.clock.times)
            self.repeat = None if self.unit else first_repeat(self.series, self.clock.times, self.found.trusted)
        if self.repeat and self.found.rows_run_forward():
            self.clock = self.repeat = None
        if not self.clock and (units := [name for name in self.found.declared if name not in self.found.clocks]):
            self.unit, self.series = units[0], codes_of(data.every_row[units[0]])

    @cached_property
    def step(self) -> TimeStep | None:
        return self.clock.step(self.found.trusted) if self.clock else None

    @cached_property
    def calendar(self) -> Calendar:
        step = self.step or TimeStep("number", 1, 1)
        return Calendar(self.clock, step, self.data.date1904, self._cycle_beside() if step.unit == "number" else 0)

    def _cycle_beside(self) -> int:
        """Return the usual number of periods before another column of time, such as Quarter, comes round again."""
        rows = np.flatnonzero(self.found.trusted & ~np.isnan(self.times))
        size = self.step.size if self.step else 1
        for name, clock in self.found.clocks.items():
            order = rows[np.lexsort((self.times[rows], clock.times[rows], self.series[rows]))]
            is_again = (np.diff(clock.times[order]) == 0) & (np.diff(self.series[order]) == 0)
            apart = np.diff(self.times[order])[is_again] / size
            if len(apart) and np.median(apart) > 1 and not (self.clock and name == self.clock.name):
                return int(np.median(apart))
        return 0

    @cached_property
    def times(self) -> Array:
        times = self.clock.times if self.clock else row_positions(self.found)
        return np.where(self.found.records & (self.series >= 0), times, np.nan)

    @cached_property
    def is_sorted(self) -> bool:
        """Tell whether each series runs forward in time, down the rows."""
        rows = np.flatnonzero(self.found.trusted & ~np.isnan(self.times))
        rows = rows[np.argsort(self.series[rows], kind="stable")]
        return bool(((np.diff(self.times[rows]) >= 0) | (np.diff(self.series[rows]) > 0)).all())

    @cached_property
    def periods(self) -> Array:
        """Whole numbers from 0, with gaps counted where the step is regular; NaN where the time is unknown."""
        self._refuse_doubt()
        if not (self.step and self.step.regular):
            return np.where(np.isnan(self.times), np.nan, steps_of(self.series, self.times) - 1)
        periods = self.step.periods(self.times)
        periods[periods % 1 > 0] = np.nan
        return periods - float(np.nanmin(periods))

    def _refuse_doubt(self) -> None:
        if self.clock is None:
            if self.found.named and not self.found.rows_run_forward():
                self.found.in_order(self.found.named[0])
        elif self.repeat:
            first, second = self.data.rows[list(self.repeat)]
            raise XlregError(
                f"{quoted(self.clock.name)} is {self.clock.text(self.clock.times[self.repeat[0]])} in both row {first} "
                f"and row {second}, so the period before it is unclear. Add such rows together, or leave one out with "
                f"{option_text('exclude')}. If they are different series, put the column that names them among x."
            )
        elif self.step and not self.step.regular and self.clock.name not in self.found.named:
            moves = np.diff(self.times[self.found.trusted])
            if not self.is_sorted and (moves > 0).any():
                raise XlregError(
                    f"The dates in {quoted(self.clock.name)} have no regular step and are out of order, so it is "
                    "unclear which row comes before which. Sort the rows by them, or leave that column out of x."
                )

    @cached_property
    def _index(self) -> tuple[Array, Positions, float]:
        """Return each row's series and period as one sorted key. A trusted row comes before an excluded twin."""
        span = np.nanmax(self.periods) + 1
        keys = self.series * span + self.periods
        order = np.lexsort((~self.found.trusted, keys))
        return keys[order], order, span

    def find(self, series: Positions, periods: Array) -> Positions:
        """Find the row of each series and period. An excluded row is none, since its value may be the reason."""
        keys, order, span = self._index
        wanted = np.where((periods >= 0) & (periods < span), series * span + periods, np.nan)
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        return np.where((keys[at] == wanted) & self.found.trusted[order[at]], order[at], -1)

    def labels_of(self, unit: str, series: Positions) -> list[str]:
        """Return what the column `unit` calls each of these series; empty where there is no such column."""
        if not unit:
            return [""] * len(series)
        variable = self.found.columns[unit]
        names = variable.levels or [f"{value:.15g}" for value in np.unique(variable.values).tolist()]
        return [names[code] if code >= 0 else "" for code in series.tolist()]

    def earlier(self, periods: int) -> Positions:
        """Return for each row, the one so many periods before it."""
        return self.find(self.series, self.periods - periods)


def dated_timeline(data: Dataset) -> Timeline | None:
    """This serves checks that nobody asked for, so it refuses nothing. It is None unless the table tells the time."""
    with suppress(XlregError):
        if data.every_row and data.replicates == 1 and (line := Timeline(TimeColumns(data))).clock:
            return line
    return None


def places_in_time(data: Dataset) -> Array | None:
    """Return a whole number for each row used, such that rows so many periods apart differ by that much.

    Different series lie further apart than there are rows. It is None if the table does not tell the time.
    """
    line = dated_timeline(data)
    if line is None or np.isnan(times := line.times[data.used]).any():
        return None
    if line.step and line.step.regular and not line.repeat:
        periods = np.round(line.step.elapsed(times))
    else:
        periods = np.argsort(np.lexsort((times, line.series[data.used]))).astype(float)
    return np.asarray(periods + line.series[data.used] * (np.ptp(periods) + len(data.rows) + 1))


def row_positions(found: TimeColumns) -> Array:
    """Positions count from 1. A totals row has none."""
    return np.where(found.records, np.cumsum(found.records), np.nan)


def taken(values: Array, positions: Positions) -> Array:
    """Return the values, or the rows of values, at these positions; NaN where there is no position."""
    found = values[positions]
    found[positions < 0] = np.nan
    return found


def steps_of(series: Positions, times: Array) -> Positions:
    """Return 1 for each series' first time, 2 for its second, and so on."""
    order = np.lexsort((times, series))
    running = np.cumsum(np.diff(times[order], prepend=np.inf) != 0)
    steps = np.empty(len(order), np.intp)
    steps[order] = running - running[np.searchsorted(series[order], series[order])] + 1
    return steps
