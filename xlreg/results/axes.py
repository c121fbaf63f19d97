"""Each axis is fitted to its data. Left to itself, Excel starts most axes at zero."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xlreg.results.formats import DATE, DATE_AND_TIME, in_cell_format, signs_of

BELOW, ABOVE = 0.01, 0.06  # margins, as shares of the data's span; a point's label goes above it
DAY_STEPS = (1 / 1440, 1 / 288, 1 / 96, 1 / 24, 1 / 8, 1 / 4, 1 / 2, 1, 2, 7, 14, 28)
MONTH_STEPS = (2, 3, 6)
MOST_TICKS = 8
EPOCH, LAST_DAY = np.datetime64("1899-12-30"), 2_958_465  # 31 December 9999
YEAR = 365.25
ROOM = 56  # characters of labels along an axis


class Scale(NamedTuple):
    low: float
    high: float
    step: float
    number_format: str

    @property
    def label_length(self) -> int:
        """Estimate it in characters."""
        first = self.number_format.partition(";")[0]
        is_fixed = "0" in first and "E" not in first
        largest = f"{max(-self.low, self.high):,.{first.partition('.')[2].count('0')}f}" + "".join(signs_of(first))
        return len(largest if is_fixed else first) + (self.low < 0)


@lru_cache(maxsize=256)  # each axis is asked for several times
def number_scale(low: float, high: float, steps: int = 10, cell_format: str | None = None) -> Scale:
    """Choose a round start and a round step, with labels that differ from each other."""
    start, end = _widened(low, high)
    step = _round_step((end - start) / steps)
    start = math.floor(start / step) * step
    scale = Scale(start, end, step, in_cell_format(_tick_format(max(-start, end), step), cell_format))
    is_crowded = scale.label_length * (end - start) / step > ROOM and steps > 3
    return number_scale(low, high, steps - 2, cell_format) if is_crowded else scale


def _tick_format(largest: float, step: float) -> str:
    place = math.floor(math.log10(step) + 1e-9)
    if largest >= 1e9 or largest < 1e-4:
        decimals = min(14, max(1, math.floor(math.log10(largest)) - place))
        return "0.{0}E+00;-0.{0}E+00;0".format("0" * decimals)
    return ("#,##0" if largest >= 10_000 else "0") + ("." + "0" * -place if place < 0 else "")


def log_scale(low: float, high: float) -> Scale:
    """The scale runs from one power of ten to another. The step is a factor."""
    first, last = math.floor(math.log10(low) + 1e-9), math.ceil(math.log10(high) - 1e-9)
    last = max(last, first + 1)
    plain = first >= -5 and last <= 7
    return Scale(10.0**first, 10.0**last, 10.0 ** math.ceil((last - first) / 9), "General" if plain else "0E+00")


def date_scale(low: float, high: float) -> Scale:
    first = low
    low, high = _widened(low, high) if low < high else (low - 1, high + 1)
    wanted = (high - low) / 4  # days in a step
    step = next((step for step in DAY_STEPS if step >= wanted), None)
    if step is None:
        return _month_scale(first, high, wanted * 2 / 3)  # its labels are shorter, so more of them fit
    unit = min(step, 1)  # a date axis has no round numbers, so it need only start on a whole day
    return Scale(math.floor(max(low, 0) / unit) * unit, high, step, DATE if step >= 1 else DATE_AND_TIME)


def _month_scale(low: float, high: float, wanted: float) -> Scale:
    """A chart's steps are equal and months are not. The step is the least that leaves no tick short of its month."""
    months = next((step for step in MONTH_STEPS if step * YEAR / 12 >= wanted), 0)
    months = months or 12 * int(_round_step(max(1, wanted / YEAR)))
    first = (EPOCH + math.floor(min(max(low, 2), LAST_DAY))).astype("datetime64[M]")
    first -= first.astype(int) % min(months, 12)
    start, *later = ((first + months * np.arange(MOST_TICKS)).astype("datetime64[D]") - EPOCH).astype(int).tolist()
    step = max((day - start) / count for count, day in enumerate(later, 1)) + 1e-6  # clear of midnight
    return Scale(min(start, low), high, step, "yyyy" if months >= 12 else "mmm yyyy")


def _widened(low: float, high: float) -> tuple[float, float]:
    """Add a margin that does not cross zero, and some width even if the data has none."""
    largest = max(-low, high)
    if high - low <= 1e-13 * largest:
        return low - (largest / 10 or 1), high + (largest / 10 or 1)
    start = low - BELOW * (high - low)
    return max(start, 0) if low >= 0 else start, high + ABOVE * (high - low)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if power * factor >= least)
