"""Jan, Q1 and Mon come round again, so their order in time needs a column of years, or the order of the rows."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlreg.design.time.calendar import YEARS
from xlreg.design.time.clock import Clock
from xlreg.design.time.labels import SEASON_LEVELS
from xlreg.design.time.steps import first_days


def with_years(clock: Clock, years: Clock) -> Clock | None:
    """None if the years cannot settle it: they are all one, or only the first row of each year has its number."""
    known = ~np.isnan(clock.times)
    places, year = clock.times[known], years.times[known]
    if clock.kind == "weekday" or not len(year) or np.isnan(year).any() or not np.ptp(year):
        return None
    length = len(SEASON_LEVELS[clock.kind])
    turns = places[1:][(np.diff(year) == 1) & (np.diff(places) % length == 1)]
    if len(turns) and turns[0] and not np.ptp(turns):  # a financial year, which may be named for its start or its end
        return replace(clock, times=years.times * length + (clock.times - turns[0]) % length + turns[0])
    if years.kind != "number" or year.min() < YEARS[0] or year.max() > YEARS[1]:
        return replace(clock, times=years.times * length + clock.times)
    month = (years.times - 1970) * 12 + clock.times * (12 // length)
    return replace(clock, times=first_days(month), dated=True, year=years.name)


def by_row_order(clock: Clock, series: NDArray[np.intp]) -> Clock | None:
    """Count the periods down each series, or up it if the newest is first. None if the rows are in neither order."""
    length = len(SEASON_LEVELS[clock.kind])
    rows = np.flatnonzero(~np.isnan(clock.times) & (series >= 0))
    rows = rows[np.argsort(series[rows], kind="stable")]
    places, continues = clock.times[rows], np.diff(series[rows]) == 0
    for direction in (1, -1):
        gaps = direction * np.diff(places) % length
        moves = gaps[continues & (gaps > 0)]
        # Sorted by name, each January would be followed by the next, so repeats count against the order.
        if 2 * np.count_nonzero(moves == 1) >= np.count_nonzero(continues):
            starts = np.maximum.accumulate(np.where(np.append(False, continues), 0, np.arange(len(rows))))
            running = direction * np.append(0, np.cumsum(gaps))
            first = places[:1] + direction * (direction * (places[starts] - places[:1]) % length)
            times = np.full(len(series), np.nan)
            times[rows] = first + running - running[starts] + length * len(rows) * (direction < 0)
            return replace(clock, times=times)
    return None
