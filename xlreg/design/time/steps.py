"""A series steps by a day, a week, a month and so on. Dates here are serial days in the 1900 system."""

from typing import Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics.precise import Array

Unit = Literal["month", "week", "day", "second", "number"]

EPOCH = np.datetime64("1899-12-30")  # serial day 0, a Saturday
MONDAY = 2  # the first serial day that is one
SECONDS = 86_400  # in a day
ROUNDING = 0.2  # of a step: a gap between months that are typed as years to two decimals can be 0.12 off
# Each unit's longer ones, with their lengths in it.
NAMES: dict[Unit, dict[str, int]] = {
    "month": {"year": 12, "quarter": 3, "month": 1},
    "week": {"week": 1},
    "day": {"week": 7, "day": 1},
    "second": {"hour": 3600, "minute": 60, "second": 1},
}


def months(days: Array) -> Array:
    """Count the months since January 1970. A missing date gives NaN."""
    found = _days(days).astype("M8[M]").astype(float)
    return np.where(np.isnan(days), np.nan, found)


def first_days(month_numbers: Array) -> Array:
    found = (np.nan_to_num(month_numbers).astype(np.int64).astype("M8[M]") - EPOCH).astype(float)
    return np.where(np.isnan(month_numbers), np.nan, found)


def weekdays(days: Array) -> Array:
    """Number the days of the week, from 0 for Monday."""
    return np.asarray((np.floor(days) - MONDAY) % 7)


def weeks(days: Array) -> Array:
    """Number the weeks of the year, from 0. By ISO 8601, a week belongs to the year of its Thursday."""
    thursdays = _days(days - weekdays(days) + 3)
    return np.where(np.isnan(days), np.nan, (thursdays - thursdays.astype("M8[Y]")).astype(float) // 7)


def hours(days: Array) -> Array:
    return np.asarray(np.round(days * SECONDS) % SECONDS // 3600)


def _days(days: Array) -> NDArray[np.datetime64]:
    return EPOCH + np.floor(np.nan_to_num(days)).astype(np.int64)


def _counted_in(unit: Unit, times: Array) -> Array:
    if unit == "month":
        return months(times)
    if unit == "number":
        return times
    return np.round(times * SECONDS) if unit == "second" else np.floor((times - MONDAY) / (7 if unit == "week" else 1))


class TimeStep(NamedTuple):
    unit: Unit
    size: float  # in units
    first: float  # the earliest time
    regular: bool = True  # if not, the unit is only a measure of time, and no period follows another
    month_ends: bool = False
    open_days: tuple[bool, ...] | None = None  # from Monday, where daily data skips the same days every week

    @classmethod
    def of_dates(cls, days: Array) -> Self:
        """Find the step from different dates, in order.

        A step that fits exactly is preferred to one that fits roughly.
        """
        first, month = days[0], months(days)
        month_ends = bool((months(days + 1) != month).all())
        if np.diff(month).all() and (month_ends or np.ptp(np.floor(days) - first_days(month)) == 0):
            return cls("month", _common_gap(month), first, month_ends=month_ends)
        finest: Unit = "second" if np.ptp(np.round(days % 1 * SECONDS)) else "day"
        for unit in (finest, "month", "week", "day"):
            counts = _counted_in(unit, days)
            step = cls(unit, _common_gap(counts), first)
            if unit == "day" and step.size == 1:
                step = step._replace(open_days=open_days(days))
            if _mostly_single(np.diff(step.periods(days))):
                return step
        weekly = finest == "day" and (size := _common_gap(days - first)) % 7 == 0
        return cls("day", size, first) if weekly else cls("number", 1, first, regular=False)

    @classmethod
    def of_numbers(cls, numbers: Array) -> Self:
        """Find the step from different numbers, in order, such as years.

        2021.083 and 2021.167 are a month apart, though rounded.
        """
        first, gaps = numbers[0], np.diff(numbers)
        if (numbers % 1 == 0).all() and np.ptp(numbers) < 2**53:
            size = _common_gap(numbers - first)
            return cls("number", size, first, regular=_mostly_single(gaps / size))
        counts = np.round(gaps / gaps.min(initial=np.inf))
        size = np.ptp(numbers) / counts.sum() if len(gaps) else 1.0
        if _mostly_single(counts) and (np.abs(gaps / size - counts) < ROUNDING).all():
            return cls("number", size, first)
        return cls("number", 1, first, regular=False)

    @property
    def name(self) -> str:
        """A step between dates has a name such as "month" or "2 weeks"."""
        if self.open_days:
            return "working day"
        name, length = next((name, length) for name, length in NAMES[self.unit].items() if self.size % length == 0)
        return name if self.size == length else f"{self.size / length:.0f} {name}s"

    def elapsed(self, times: Array) -> Array:
        """Return steps since the first time. Monday follows Friday in data that has no weekends."""
        if self.open_days is not None:
            counts = np.busday_count(_days(np.array(self.first)), _days(times), self.open_days)
            return np.where(np.isnan(times), np.nan, counts)
        steps = (_counted_in(self.unit, times) - _counted_in(self.unit, np.array([self.first]))) / self.size
        rounded = self.unit == "number" and self.regular and self.size % 1
        return np.where(np.abs(steps - np.round(steps)) < ROUNDING, np.round(steps), steps) if rounded else steps

    def periods(self, times: Array) -> Array:
        """This is like `elapsed`, but a day of the week that the data skips is no period."""
        is_open = True if self.open_days is None else np.is_busday(_days(times), self.open_days)
        return np.where(is_open, self.elapsed(times), np.nan)

    def after(self, time: float, count: int) -> Array:
        """Return the times of the periods that follow this one."""
        ahead, start = np.arange(1, count + 1), np.array([time])
        if self.open_days is not None:
            days = np.busday_offset(_days(start), ahead, "backward", self.open_days)
            return np.asarray((days - EPOCH).astype(float) + time % 1)
        if self.unit != "month":
            return np.asarray(time + ahead * self.size * {"week": 7, "second": 1 / SECONDS}.get(self.unit, 1))
        month = months(start) + ahead * self.size
        last_days, day = first_days(month + 1) - 1, _into_month(start)
        if months(start + 1) > months(start):  # February may have cut short the 30th of each month
            day = np.maximum(day, _into_month(np.array([self.first])))
        return last_days if self.month_ends else np.minimum(first_days(month) + day, last_days)


def _into_month(days: Array) -> Array:
    return days - first_days(months(days))


def _common_gap(counts: Array) -> float:
    return float(np.gcd.reduce(np.diff(np.round(counts)).astype(np.int64)) or 1)


def _mostly_single(gaps: Array) -> bool:
    """No two times share a period, and most follow the one before with no gap."""
    return bool(gaps.all() and 2 * np.count_nonzero(gaps == 1) >= len(gaps))


def open_days(days: Array) -> tuple[bool, ...] | None:
    """A day of the week is closed if it never occurs, though it came round twice. For a whole weekend, once will do."""
    span = np.arange(np.floor(days[0]), min(days[-1], days[0] + 14))
    seen, came = (np.bincount(weekdays(each).astype(np.intp), minlength=7) for each in (days, span))
    closed = (seen == 0) & (came >= 2)
    closed[5:] |= not seen[5:].any() and came[5:].all()
    return tuple((~closed).tolist()) if closed.any() else None
