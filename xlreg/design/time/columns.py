"""Some columns tell the time, and another may tell one series from the next."""

import re
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from xlreg.design.time.calendar import YEARS
from xlreg.design.time.clock import Clock, read_clock
from xlreg.design.time.labels import SEASON_LEVELS
from xlreg.design.time.steps import first_days
from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.terms import CALENDAR, SEASONS, derived_in
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.reading.dataset import Cause, Dataset, Variable

Positions = Indices  # among rows or levels; -1 for none

YEAR_WORDS = re.compile(r"(fiscal |financial )?(year|yr|fy)")
TIME_WORDS = re.compile(rf"{YEAR_WORDS.pattern}|date|period|time|quarter|month|week|wk|day|wave")


class TimeColumns:
    def __init__(self, data: Dataset) -> None:
        self.data = data
        self.records = np.ones(len(data.rows), bool)  # the rows that stand for a period, used or not
        self.records[data.left_out_for(Cause.TOTALS, Cause.HEADER)] = False
        self.trusted = self.records.copy()  # a row may have been excluded for its wrong date
        self.trusted[data.left_out_for(Cause.EXCLUDED, Cause.HIDDEN)] = False
        self.named = [*dict.fromkeys(d.column for d in derived_in(data.terms) if d.function in CALENDAR and d.column)]
        self.declared = [
            each.name for role in ("group", "absorb", "cluster", "random") for each in data.roles.get(role, ())
        ]

    @cached_property
    def columns(self) -> dict[str, Variable]:
        """These are the columns of x, used or not."""
        taken = {each.name for each in (self.data.y, self.data.weights, self.data.trials, self.data.exposure) if each}
        return {name: each for name, each in {**self.data.every_row, **self.data.spare}.items() if name not in taken}

    def read(self, name: str) -> Clock:
        """Read a column that must be time in every row, as one is that a term names."""
        variable = self.data.every_row.get(name) or self.data.spare[name]
        seasons = [each.function for each in derived_in(self.data.terms) if each.column == name]
        clock = read_clock(variable, self.data.date1904, next((each for each in SEASONS if each in seasons), ""))
        unread = self.trusted & ~np.isnan(variable.values) & (np.isnan(clock.times) if clock else True)
        if clock and not unread.any():
            return clock
        at = int(unread.argmax())
        held = variable.levels[int(variable.values[at])] if variable.levels else f"{variable.values[at]:.15g}"
        raise XlregError(
            f"{quoted(name)} holds {quoted(held)} in row {self.data.rows[at]}, which is not a date or a period such as "
            "Jan or 2021 Q1. Correct it, or use trend() for the row's position."
        )

    def in_order(self, name: str) -> Clock:
        """Read a named column, with times that keep rising from one year to the next."""
        clock = self._running(self.read(name))
        if clock is None:
            raise XlregError(
                f"{quoted(name)} has no years, and its rows are not one period after another. "
                "Sort them by time, or put a column of years or of dates among x."
            )
        if not clock.dated and (np.diff(clock.times[self.trusted]) < 0).any() and self.rows_run_forward():
            raise XlregError(f"{quoted(name)} starts again partway down, so it gives no trend. Use trend(), or dates.")
        return clock

    @cached_property
    def clocks(self) -> dict[str, Clock]:
        """Return every column of time, the named ones first."""
        others = {name: self._unnamed(each) for name, each in self.columns.items() if name not in self.named}
        return {name: self.read(name) for name in self.named} | {name: each for name, each in others.items() if each}

    def _unnamed(self, variable: Variable) -> Clock | None:
        """A column that no term names must show that it is time, by its cells or by its header."""
        is_called_so = bool(TIME_WORDS.fullmatch(name_key(variable.name)))
        if not (is_called_so or variable.is_date or variable.levels):
            return None
        clock = read_clock(variable, self.data.date1904)
        if clock is None or np.isnan(clock.times[self.trusted]).all():
            return None
        if clock.kind == "count" and not (is_called_so or TIME_WORDS.fullmatch(name_key(clock.prefix))):
            return None
        return clock if clock.kind != "number" or clock.step(self.trusted).regular else None

    def main_clock(self) -> Clock | None:
        """Return the dates that the terms name; failing that, the column of time that tells the most rows apart."""
        if dated := next((clock for clock in map(self.read, self.named) if clock.dated), None):
            return dated
        clocks = filter(None, map(self._running, self.clocks.values()))
        return max(clocks, key=lambda clock: len(np.unique(clock.times[self.trusted])), default=None)

    def _running(self, clock: Clock) -> Clock | None:
        if not clock.repeats_each_cycle:
            return clock
        years = (each for name, each in self.clocks.items() if YEAR_WORDS.fullmatch(name_key(name)) and not each.dated)
        settled = next(filter(None, (_with_years(clock, each) for each in years)), None)
        return settled or _by_row_order(clock, self.series_of(clock.times)[1])

    def rows_run_forward(self) -> bool:
        """Tell whether several columns together, such as Month and Day, show each row to follow the one above."""
        changes = [np.diff(clock.times[self.trusted]) for clock in self.clocks.values()]
        changes = sorted((np.nan_to_num(each) for each in changes), key=np.count_nonzero)
        if len(changes) < 2:
            return False
        return bool((np.select([each != 0 for each in changes], changes) > 0).all())

    def series_of(self, times: Array) -> tuple[str, Positions]:
        """Where times repeat, find a column of IDs within which they do not, and each row's series."""
        rows = self.trusted & ~np.isnan(times)
        counts = np.unique_counts(times[rows]).counts
        if counts.max(initial=1) > 1:
            for name, codes in self._identifiers(counts):
                if not first_repeat(codes, times, rows):
                    return name, codes
        return "", np.zeros(len(times), np.intp)

    def _identifiers(self, rows_per_time: Positions) -> Iterator[tuple[str, Positions]]:
        """Any column may tell two rows apart by chance.

        So one that no option names counts only if most times repeat, and it has about as many values as they have rows.
        """
        yield from ((name, codes_of(self.columns[name])) for name in self.declared if name not in self.clocks)
        if np.median(rows_per_time) > 1:
            others = [(name, codes_of(each)) for name, each in self.columns.items() if name not in self.clocks]
            likely = [(name, codes) for name, codes in others if codes.max() < 2 * rows_per_time.max()]
            yield from sorted(likely, key=lambda pair: pair[1].max())


def codes_of(variable: Variable) -> Positions:
    known = ~np.isnan(variable.values)
    codes = np.full(len(known), -1)
    codes[known] = variable.values[known] if variable.levels else np.unique_inverse(variable.values[known])[1]
    return codes


def first_repeat(series: Positions, times: Array, among: Mask) -> tuple[int, int] | None:
    """Return two rows of one series that have the same time."""
    rows = np.flatnonzero(among & (series >= 0))
    rows = rows[np.lexsort((times[rows], series[rows]))]
    same = np.flatnonzero((np.diff(times[rows]) == 0) & (np.diff(series[rows]) == 0))
    return (int(rows[same[0]]), int(rows[same[0] + 1])) if len(same) else None


def _with_years(clock: Clock, years: Clock) -> Clock | None:
    """Jan and Q1 come round again, so their order in time needs a column of years.

    None if the years cannot settle it: they are all one, or only the first row of each year has its number.
    """
    known = ~np.isnan(clock.times)
    places, year = clock.times[known], years.times[known]
    if clock.kind == "weekday" or not len(year) or np.isnan(year).any() or not np.ptp(year):
        return None
    length = len(SEASON_LEVELS[clock.kind])
    turns = places[1:][(np.diff(year) == 1) & (np.diff(places) % length == 1)]
    if len(turns) and turns[0] and not np.ptp(turns):  # a financial year, which may be named for its start or its end
        return clock._replace(times=years.times * length + (clock.times - turns[0]) % length + turns[0])
    if years.kind != "number" or year.min() < YEARS[0] or year.max() > YEARS[1]:
        return clock._replace(times=years.times * length + clock.times)
    month = (years.times - 1970) * 12 + clock.times * (12 // length)
    return clock._replace(times=first_days(month), dated=True, year=years.name)


def _by_row_order(clock: Clock, series: Positions) -> Clock | None:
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
            times[rows] = first + running - running[starts] + (length * len(rows) if direction < 0 else 0)
            return clock._replace(times=times)
    return None
