"""How likely is a row of data to be so close, by chance, to the sum or the mean of other rows?"""

import math
import warnings
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple, SupportsFloat, TypeAlias

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.reading.columns import Column
from xlreg.reading.text_values import plain_numbers

Statistic: TypeAlias = Callable[[Array], SupportsFloat]

SUM: Statistic = np.sum
MEAN: Statistic = np.mean
SD: Statistic = partial(np.std, ddof=1)
SUM_OR_MEAN = SUM, MEAN
_SPREADS: tuple[Statistic, ...] = (
    *(np.ptp, np.std, np.var),
    SD,
    lambda values: values.var(ddof=1),
    lambda values: values.std(ddof=1) / len(values) ** 0.5,
    lambda values: values.std(ddof=1) / values.mean(),
    lambda values: values.std(ddof=1) / values.mean() * 100,
)
STATISTICS: dict[str, Sequence[Statistic]] = {  # what each of the vocabulary's labels may stand for
    "plain total": SUM_OR_MEAN,
    "total": SUM_OR_MEAN,
    "mean": SUM_OR_MEAN,
    "median": [np.median],
    "least": [np.min],
    "most": [np.max],
    "count": [len],
    "spread": _SPREADS,
    "other": [],
}
ANY_STATISTIC = [statistic for statistics in STATISTICS.values() for statistic in statistics]
DISAGREEMENT = 20  # about one column in so many of a real summary holds something else, such as a rate
# A sum that is over twice the largest of its parts lies where no data does, whatever its digits.
FAR_SUM = 1e-6
MOST_SETTINGS = 5  # of a factor, as in a central composite design


class Stale(NamedTuple):
    """A stale sum is merely near, as if it was typed before the last change."""

    chance: float
    least: float  # the share of the true sum that it may be
    most: float


class Figures:
    """These are a table's numbers. Most tables are cleared by y alone, so the others are converted only on demand."""

    def __init__(self, judged: Sequence[Column], aside: Mask) -> None:
        self.judged, self.aside = judged, aside
        self.columns = [column for column in judged if column.scan.present & (Kind.NUMBER | Kind.NUMERAL)]
        self.y = plain_numbers(self.columns[0].scan) if self.columns else np.empty(0)

    @cached_property
    def numbers(self) -> list[Array]:
        return [plain_numbers(column.scan) for column in self.columns]

    def filled(self, live: Mask) -> Indices:
        """Return those of the rows that have any number. One that lacks y still counts in the other columns' totals."""
        is_empty = np.isnan(self.y)
        if np.count_nonzero(is_empty):
            is_empty = np.all([np.isnan(each) for each in self.numbers], axis=0)
        return (live & ~is_empty).nonzero()[0]

    def may_sum_up(self, row: int, rows: Indices) -> bool:
        """Nearly all data fails this quick test. A 0 or a small count is often near y's mean, so more columns count."""
        is_unbroken = rows[-1] - rows[0] < len(rows)  # a slice then spares a copy of a tall column
        if not _may_agree(self.y.item(row), self.y[rows[0] : rows[-1] + 1] if is_unbroken else self.y[rows]):
            return False
        filled = [(each.item(row), each[rows]) for each in self.numbers[1:4] if not math.isnan(each[row])]
        return not filled or any(_may_agree(value, others) for value, others in filled)

    def chance(self, row: int, rows: Indices, statistics: Sequence[Statistic], stale: Stale | None = None) -> float:
        """Return the smaller with and without the rows aside, as SUM and SUBTOTAL differ under a filter."""
        choices = [rows, rows[~self.aside[rows]]] if self.aside[rows].any() else [rows]
        return min(_row_chance(((each[row], each[at]) for each in self.numbers), statistics, stale) for at in choices)


def _row_chance(columns: Iterable[tuple[float, Array]], statistics: Sequence[Statistic], stale: Stale | None) -> float:
    """Judge a row by each column's value there and in the other rows. The chance is 1 unless most columns agree.

    `stale` allows a sum that is out of date. One column that is clearly a sum is then enough, since a
    labelled row of totals often has rates and IDs too.
    """
    filled = ((float(value), rows[~np.isnan(rows)]) for value, rows in columns if not math.isnan(value))
    with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):  # one row has no SD
        found = [[_chance(value, rows, each, stale) for each in statistics] for value, rows in filled if len(rows)]
    best = 1.0
    # A row of totals may mix sums with means. Any other row holds one statistic throughout.
    for chances in [list(map(min, found))] if statistics is SUM_OR_MEAN else zip(*found, strict=True):
        agreeing = [each for each in chances if each <= 1]
        if 2 * len(agreeing) > len(chances) or (stale and min(chances, default=1) < 1e-4):
            best = min(best, math.prod(agreeing) * DISAGREEMENT ** min(len(chances) - len(agreeing), 2))
    return best


def _may_agree(value: float, rows: Array) -> bool:
    if math.isnan(total := float(rows.sum())):
        rows = rows[~np.isnan(rows)]
        total = float(rows.sum())
    mean = total / max(len(rows), 1)
    if abs(value - total) <= abs(total) / 200 + 1e-9:
        return True
    # A mean that is rounded to 0 or 1 shows nothing, and would let through every row of such data.
    is_near = abs(value - mean) <= 0.5 + 1e-12 * abs(value) and (value not in (0, 1) or abs(value - mean) < 1e-9)
    return is_near and abs(value - mean) <= _rounding(value)


def _chance(value: float, rows: Array, statistic: Statistic, stale: Stale | None) -> float:
    """Return the chance that a value would be so near the statistic of these rows. It is infinite if they disagree."""
    expected, spread = float(statistic(rows)), float(np.ptp(rows))
    if statistic is SUM and abs(value) > 2 * np.abs(rows).max() > 0:
        if abs(value - expected) <= min(_rounding(value) * len(rows) ** 0.5, abs(expected) / 200 + 1e-9):
            return FAR_SUM  # its parts may each have been rounded
        if stale and expected and stale.least <= value / expected <= stale.most:
            return stale.chance
    if not abs(value - expected) <= _rounding(value):
        return math.inf
    if len(rows) > 1 and not spread:  # a constant is always its own mean
        return 1
    if statistic is MEAN and len(rows) > 2 and _is_centre(expected, rows):
        return 1
    digit = 1 if statistic is len else last_digit(value)
    return min(1, 2 * digit / (spread or abs(expected) or 1))  # most data lies in half of its range


def _is_centre(mean: float, rows: Array) -> bool:
    """A few settings may be balanced about the mean, where a design puts its centre point on purpose."""
    is_midway = math.isclose(rows.min() + rows.max(), 2 * mean, abs_tol=1e-12)
    return is_midway and len(np.unique(rows)) <= min(len(rows) // 2, MOST_SETTINGS)


def _rounding(value: float) -> float:
    """A text file has only the digits that were shown."""
    return min(last_digit(value), 1) / 2 + 1e-12 * abs(value)


def last_digit(value: float) -> float:
    """Return the place of a number's last digit: 0.01 for 5.83, and 100 for 1500."""
    return 10.0 ** int(Decimal(f"{value:.12g}").normalize().as_tuple().exponent)
