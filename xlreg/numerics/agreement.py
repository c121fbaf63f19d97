"""Two methods that both measure with error are compared by these lines and limits."""

from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import chi_square_p, critical_t
from xlreg.numerics.precise import Array, unit_scale
from xlreg.numerics.roots import find_roots

MEDIAN_ERROR = 1.2533 * 1.4826  # of a median of normal values, in median absolute deviations over the root of n


class Interval(NamedTuple):
    value: float
    lower: float
    upper: float

    @classmethod
    def around(cls, value: float, margin: float) -> "Interval":
        return cls(value, value - margin, value + margin)


def deming(x: Array, y: Array, ratio: float, level: float) -> tuple[Interval, ...]:
    """Return the slope and intercept, with Linnet's jackknife limits. `ratio` is y's error variance over x's."""
    n, dx, dy = len(x), x - x.mean(), y - y.mean()
    unit = unit_scale(np.abs([dx, dy]).max())
    # The first of each is from all the rows, and the others are without one row.
    xx, yy, xy = (
        (a * b).sum() - np.append(0, a * b) * n / (n - 1) for a, b in unit * np.array([[dx, dx], [dy, dy], [dx, dy]])
    )
    gap = yy - ratio * xx
    root = np.hypot(gap, 2 * np.sqrt(ratio) * xy)
    slopes = np.where(gap > 0, (gap + root) / (2 * xy), 2 * ratio * xy / (root - gap))  # whichever does not cancel
    intercepts = y.mean() - np.append(0, dy) / (n - 1) - slopes * (x.mean() - np.append(0, dx) / (n - 1))
    t = critical_t(n - 2, level)
    return tuple(Interval.around(each[0], t * np.sqrt(n - 1) * each[1:].std()) for each in (slopes, intercepts))


def passing_bablok(x: Array, y: Array, level: float) -> tuple[Interval, ...]:
    """The slope is the shifted median of those between all pairs of rows (Passing and Bablok, 1983)."""
    n, rounding = len(x), 1e-14 * np.abs([x, y]).max()

    def slopes_from(row: int) -> Array:
        """Their method leaves out a slope of -1, and a pair that is one point."""
        dx, dy = x[row + 1 :] - x[row], y[row + 1 :] - y[row]
        kept: Array = (dy / dx)[np.abs(dx + dy) > rounding]
        return kept

    slopes = np.concatenate([slopes_from(row) for row in range(n - 1)])
    slopes.sort()
    count, shift = len(slopes), int(np.searchsorted(slopes, -1))

    def ranked(rank: int) -> float:
        """The ranks count from 1."""
        return float(slopes[rank + shift - 1]) if rank > 0 and rank + shift <= count else np.nan

    def intercept(slope: float) -> float:
        return float(np.median(y - slope * x))

    slope = (ranked((count + 1) // 2) + ranked(count // 2 + 1)) / 2
    first = round((count - critical_t(np.inf, level) * np.sqrt(n * (n - 1) * (2 * n + 5) / 18)) / 2)
    lower, upper = ranked(first), ranked(count - first + 1)
    middle, (least, most) = intercept(slope), sorted((intercept(upper), intercept(lower)))
    # Their limits follow from the slope's alone, and cover too little unless the median's own error is added.
    own = critical_t(n - 2, level) * MEDIAN_ERROR * np.median(np.abs(y - slope * x - middle)) / np.sqrt(n)
    widened = middle - np.hypot(middle - least, own), middle + np.hypot(most - middle, own)
    return Interval(slope, lower, upper), Interval(middle, *widened)


def bland_altman(differences: Array, level: float) -> tuple[Interval, ...]:
    """Return the bias and the limits of agreement, whose intervals reach further out than in (Zou, 2013)."""
    n, mean, deviation = len(differences), differences.mean(), differences.std(ddof=1)
    z, tails = critical_t(np.inf, level), np.array([1 - level, 1 + level]) / 2
    squares = find_roots(
        lambda x, which: chi_square_p(x, n - 1) - tails[which], np.zeros(2), np.full(2, 3.0 * n + 99), 0
    )
    inward, outward = z * deviation * np.hypot(n**-0.5, np.sqrt((n - 1) / squares) - 1)
    low, high = mean - z * deviation, mean + z * deviation
    bias = Interval.around(mean, critical_t(n - 1, level) * deviation / np.sqrt(n))
    return bias, Interval(low, low - outward, low + inward), Interval(high, high - inward, high + outward)
