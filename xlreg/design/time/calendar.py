"""A calendar tells which periods of a series follow which, what cycles they make, and what they are called."""

from typing import NamedTuple

import numpy as np

from xlreg.cells.text.dates import DAYS_TO_1904
from xlreg.design.time.clock import Clock
from xlreg.design.time.steps import SECONDS, TimeStep
from xlreg.errors import name_key
from xlreg.numerics.precise import Array

WEEKS_A_YEAR = 365.25 / 7
# A column that only counts periods may name them, as in "Month 14". These are the cycles that such names imply.
NAMED_CYCLES = {
    "quarter": ("year", 4),
    "month": ("year", 12),
    "week": ("year", 52),
    "wk": ("year", 52),
    "weekday": ("week", 7),
    "day": ("week", 7),
}
YEARS = (1000, 3000)  # a number outside these is a count, as in Year 3


class Calendar(NamedTuple):
    """With no column of time, the times are the rows' positions."""

    clock: Clock | None
    step: TimeStep
    date1904: bool = False
    cycle_beside: int = 0  # the length of a cycle that another column shows, as a Quarter does beside a Period

    @property
    def cycles(self) -> dict[int, str]:
        """Name each stretch over which a pattern may repeat, by its length in periods. The shortest is first."""
        step = self.step
        if not step.regular:
            return {}
        if step.unit == "month":
            lengths = {"year": 12 / step.size}
        elif step.unit == "second":
            lengths = {"day": SECONDS / step.size, "week": 7 * SECONDS / step.size}
        elif step.unit == "week" or (step.unit == "day" and step.size % 7 == 0):
            lengths = {"year": 52 / (step.size if step.unit == "week" else step.size / 7)}
        elif step.unit == "day":
            week = sum(step.open_days or [True] * 7) / step.size
            lengths = {"week": week, "year": round(week * WEEKS_A_YEAR)}
        elif self.cycle_beside:
            lengths = {"year" if self.cycle_beside in (4, 12, 52) else "cycle": self.cycle_beside}
        else:
            name, length = NAMED_CYCLES.get(self._counted, ("year", int(YEARS[0] < step.first < YEARS[1])))
            lengths = {name: round(length / step.size, 1)}
        return {int(length): name for name, length in lengths.items() if length > 1 and length % 1 == 0}

    @property
    def cycle(self) -> int:
        """Return the length of the shortest cycle, or 1."""
        return next(iter(self.cycles), 1)

    @property
    def _counted(self) -> str:
        """Return what a column of numbers counts, if its labels or its header say."""
        if self.clock is None:
            return ""
        return self.clock.kind if self.clock.repeats_each_cycle else name_key(self.clock.prefix or self.clock.name)

    @property
    def period_name(self) -> str:
        """Return a noun that can be counted, such as "month"."""
        if self.step.unit != "number":
            return self.step.name if self.step.name[0].isalpha() else "period"
        is_named = self.step.size == 1 and self._counted in ("year", "quarter", "month", "week", "day")
        return self._counted if is_named else "period"

    def text(self, time: float) -> str:
        """Write a time for a sentence."""
        if self.clock is None:
            return f"period {time:.0f}"
        text = self.clock.text(time, by_month=self.step.unit == "month")
        if self.step.unit == "second" and self.step.size % 60 == 0:
            return f"{text} 00:00" if " " not in text else text.removesuffix(":00")
        is_bare_count = self.clock.kind == "number" and not YEARS[0] < time < YEARS[1]
        return f"{self.period_name} {text}" if is_bare_count else text

    def cells(self, times: Array) -> list[float | str]:
        """Write times for a formula's table. Dates are text, as a formula cannot format its cells."""
        distinct, which = np.unique(times, return_inverse=True)
        cells = list(map(self._cell, distinct.tolist()))
        return [cells[at] for at in which.tolist()]

    def _cell(self, time: float) -> float | str:
        if np.isnan(time):
            return ""
        return round(time, 10) if self.clock is None or self.clock.kind == "number" else self.clock.text(time)

    @property
    def is_dated(self) -> bool:
        return bool(self.clock and self.clock.dated)

    @property
    def axis_title(self) -> str:
        if self.clock is None:
            return "Row, counted from 1"
        return f"{self.clock.name}, counted from 1" if self.clock.repeats_each_cycle else self.clock.name

    def on_sheet(self, times: Array) -> Array:
        """Give the times as numbers that a sheet can format or plot."""
        if self.clock and self.clock.repeats_each_cycle:
            return times - self.step.first + 1
        return times - DAYS_TO_1904 if self.is_dated and self.date1904 else times
