"""A clock is a column that is read as time, be it dates, years or labels."""

from datetime import datetime
from typing import NamedTuple

import numpy as np

from xlreg.cells.text.dates import DAYS_TO_1904, date_text
from xlreg.design.time.labels import MONTHS, SEASON_LEVELS, coded_days, coded_kind, read_labels
from xlreg.design.time.steps import TimeStep, hours, months, weekdays, weeks
from xlreg.errors import XlregError, name_key, quoted
from xlreg.numerics.precise import Array, Mask
from xlreg.reading.dataset import Variable

SERIAL_DAYS = (10_000, 100_000)  # 1927 to 2173: dates that have lost their format, as in the result of a formula
LAST_DAY = 2_958_465  # 31 December 9999, the last date that a spreadsheet has


class Clock(NamedTuple):
    name: str
    kind: str  # date, number or count; or the month, quarter, week or weekday that its labels name
    times: Array  # for each input row; NaN where it is unknown
    dated: bool  # the times are serial days in the 1900 system; if not, numbers, or places in a season
    prefix: str = ""  # of counts, such as "Week "
    year: str = ""  # the column that gave these months or quarters their years

    @property
    def repeats_each_cycle(self) -> bool:
        """Jan, Q1 or Mon, with no year to tell one from the next."""
        return self.kind in SEASON_LEVELS and not self.dated

    def step(self, rows: Mask) -> TimeStep:
        times = np.unique(self.times[rows & ~np.isnan(self.times)])
        if not len(times):
            raise XlregError(f"{quoted(self.name)} has no dates in the rows that are used.")
        return TimeStep.of_dates(times) if self.dated or self.kind == "weekday" else TimeStep.of_numbers(times)

    def season(self, season: str, times: Array) -> Array:
        """Return the places of these times among the season's levels."""
        if season == "weekday" and self.kind in ("date", "weekday"):
            return weekdays(times)
        if season == "hour" and self.kind == "date":
            return hours(times)
        if season == "week" and self.dated and self.kind in ("date", "week"):
            return np.minimum(weeks(times), 51)  # a 53rd week is too rare to have a coefficient of its own
        if self.dated and season in ("month", "quarter") and (self.kind, season) != ("quarter", "month"):
            return months(times) % 12 // (3 if season == "quarter" else 1)
        if self.repeats_each_cycle and season == self.kind:
            return times % len(SEASON_LEVELS[season])
        if self.repeats_each_cycle and (self.kind, season) == ("month", "quarter"):
            return times % 12 // 3
        raise XlregError(
            f"{season}() needs dates, or labels such as {SEASON_LEVELS[season][0]}, and {quoted(self.name)} does not "
            f"tell the {season}. To give each of its values a coefficient, use factor()."
        )

    def step_text(self, step: TimeStep) -> str:
        """Name a step, such as "month", "2 weeks" or "5 units"."""
        if self.dated or self.kind == "weekday":
            return step.name if step.regular else "day"
        unit = self.kind if self.repeats_each_cycle else "unit"
        return unit if step.size == 1 else f"{step.size:.6g} {unit}s"

    def text(self, time: float, by_month: bool = False) -> str:
        """Return a time as the column would show it, or a date as its month."""
        if self.repeats_each_cycle:
            return SEASON_LEVELS[self.kind][int(self.season(self.kind, np.array(time)))]
        if not self.dated:
            return f"{self.prefix}{time:.10g}"
        if self.kind == "date" and not by_month:
            return date_text(time)
        day = datetime.fromisoformat(date_text(time))
        if self.kind == "week":
            return f"{day.isocalendar().year}-W{day.isocalendar().week:02}"
        return (
            f"{day.year} Q{(day.month + 2) // 3}" if self.kind == "quarter" else f"{MONTHS[day.month - 1]} {day.year}"
        )


def read_clock(variable: Variable, date1904: bool, season: str = "") -> Clock | None:
    """Return None if the column is text that is not periods.

    Under month(), the numbers 1 to 12 are months; and so on.
    """
    name, values = variable.name, variable.values
    if variable.levels:
        periods = read_labels(variable.levels)
        if periods is None:
            return None
        times = np.append(periods.values, np.nan)[np.nan_to_num(values, nan=-1).astype(np.intp)]
        return Clock(name, periods.kind, times, periods.dated, periods.prefix)
    known = values[~np.isnan(values)]
    least, most = known.min(initial=np.inf), known.max(initial=-np.inf)
    if not variable.is_date and (kind := coded_kind(known)):
        return Clock(name, kind, coded_days(kind, values), True)
    if variable.is_date or SERIAL_DAYS[0] <= least <= most < SERIAL_DAYS[1]:
        days = values + DAYS_TO_1904 * date1904
        return Clock(name, "date", np.where(np.abs(days) <= LAST_DAY, days, np.nan), True)
    kind = name_key(name) if name_key(name) in ("month", "quarter") else season
    is_whole = not (known % 1).any()
    if kind in ("month", "quarter", "week") and is_whole and least >= 1 and most <= len(SEASON_LEVELS[kind]):
        comes_round = (np.abs(np.diff(known)) == len(SEASON_LEVELS[kind]) - 1).any()
        if season or comes_round:  # otherwise month 12 may well be followed by month 13
            return Clock(name, kind, values - 1, False)
    return Clock(name, "number", values, False)
