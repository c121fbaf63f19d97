"""Rows such as order lines are added up by the day, week, month, quarter or year."""

import numpy as np

from xlreg import limits
from xlreg.design.time.calendar import Calendar
from xlreg.design.time.columns import Positions
from xlreg.design.time.steps import TimeStep, first_days, months, open_days, weekdays
from xlreg.design.time.timeline import Timeline
from xlreg.errors import Choice, XlregError
from xlreg.numerics.precise import Array
from xlreg.spelling import option_text

DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}  # at most, in each period
MONTHS = {"month": 1, "quarter": 3, "year": 12}
FEWEST_SUMS = 8  # for a period to be offered


class Sums:
    """A period with no rows sums to zero. One that the table covers only in part, at either end, is left out."""

    def __init__(self, line: Timeline, period: str) -> None:
        clock = line.clock
        if not (clock and clock.dated):
            raise XlregError(f"{option_text('sum')} needs a column of dates among x.")
        self.starts = _starts(line.times, period)  # of each row's period
        assert line.data.y
        has_y = ~np.isnan(line.data.every_row[line.data.y.name].values + line.times)
        days = np.unique(np.floor(line.times[line.found.trusted & has_y]))
        first, last = _starts(days[[0, -1]], period)
        if (last - first) / DAYS[period] > limits.SMOOTHED_PERIODS:
            raise XlregError(f"The dates span more than {limits.SMOOTHED_PERIODS:,} {period}s. Is one of them wrong?")
        if period in MONTHS:
            step = TimeStep("month", MONTHS[period], first)
        else:
            step = TimeStep("day", DAYS[period], first, open_days=open_days(days) if period == "day" else None)
        count = int(step.elapsed(np.array([last]))[0]) + 1
        *times, end = [first, *step.after(first, count)]
        longest_pause = np.diff(days).max(initial=1)
        is_partial = {first: days[0] - first >= longest_pause, last: period != "day" and end - days[-1] > longest_pause}
        self.partial = [time for time, is_so in is_partial.items() if is_so]
        self.times = np.array([time for time in times if time not in self.partial])
        kind = "quarter" if period == "quarter" else "date"
        self.calendar = Calendar(clock._replace(kind=kind), step, line.data.date1904)

    def of_rows(self, rows: Positions, y: Array) -> tuple[Array, Array]:
        """Return the times and the sums, from the first period in which any of these rows has a value."""
        rows = rows[np.isin(self.starts[rows], self.times) & ~np.isnan(y[rows])]
        places = np.searchsorted(self.times, self.starts[rows])
        start = places.min(initial=len(self.times))
        return self.times[start:], np.bincount(places, y[rows], len(self.times))[start:].astype(float)


def _starts(times: Array, period: str) -> Array:
    """A week starts on Monday."""
    if period in MONTHS:
        return first_days(months(times) // MONTHS[period] * MONTHS[period])
    return np.floor(times) - weekdays(times) if period == "week" else np.floor(times)


def sum_choices(line: Timeline) -> list[Choice]:
    """Return the periods that are no shorter than the dates' own step, and of which there would be enough."""
    if not (line.clock and line.clock.dated):
        return []
    times = np.unique(line.times[line.found.trusted & ~np.isnan(line.times)])
    pause = np.median(np.diff(times)) if len(times) > 1 else np.inf
    periods = [name for name, days in DAYS.items() if pause <= days <= np.ptp(times) / (FEWEST_SUMS - 2)]
    periods.sort(key=lambda name: name != "month")
    return [Choice(f"Add them up by {name}", {"sum": name}) for name in periods[:3]]
