"""Reading x from y, on any curve of one predictor."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xlreg.numerics.precise import Array, quiet
from xlreg.numerics.roots import Function, find_roots

Curve = Callable[[Array], Array]

FURTHEST = 1e9  # in widths of the standards: an interval that is wider has no bound


class Readings(NamedTuple):
    estimates: Array  # NaN where the curve never gives the response, or gives it twice among the standards
    crossings: np.ndarray  # how often it gives it among the standards
    turns: bool  # whether the curve turns among the standards


@quiet
def read_back(curve: Curve, least: float, most: float, responses: Array) -> Readings:
    width = most - least
    outward = width * np.geomspace(1e-3, FURTHEST, 400)
    towards_zero = np.outer([least, most], np.geomspace(1e-30, 1, 200)).ravel()  # a log has its edge there
    grid = np.unique([*(least - outward), *np.linspace(least, most, 1001), *(most + outward), *towards_zero])
    heights = curve(grid)
    moving = np.append(True, np.diff(heights) != 0)
    grid, heights = grid[moving], heights[moving]
    slopes = np.nan_to_num(np.sign(np.diff(heights)))
    ends = [0, *(np.flatnonzero(np.diff(slopes)) + 1), len(slopes)]
    branches = [(a, b) for a, b in pairwise(ends) if a < b and slopes[a] and grid[a] < most and grid[b] > least]

    roots = np.full((len(branches) + 1, len(responses)), np.nan)
    for branch_roots, (a, b) in zip(roots, branches, strict=False):
        after = a + np.searchsorted(slopes[a] * heights[a : b + 1], slopes[a] * responses).clip(1, b - a)
        branch_roots[:] = find_roots(lambda x, which: curve(x) - responses[which], grid[after - 1], grid[after], 0)
    outside = np.nan_to_num(np.maximum(least - roots, roots - most), nan=np.inf)
    crossings = (outside <= 1e-12 * width).sum(axis=0)
    nearest = roots[outside.argmin(axis=0), np.arange(len(responses))]
    return Readings(np.where(crossings > 1, np.nan, nearest), crossings, len(branches) > 1)


@quiet
def limit(excess: Function, estimates: Array, step: float) -> Array:
    """The first x, going this way from each estimate, whose band no longer holds the response; NaN if there is none.

    `excess` is how far the response lies outside the band.
    """
    inner, outer = estimates.copy(), np.full(len(estimates), np.nan)
    which = np.flatnonzero(np.isfinite(estimates))
    for distance in step * np.geomspace(1 / 64, FURTHEST, 60):
        if not len(which):
            break
        x = estimates[which] + distance
        inside = excess(x, which) < 0
        inner[which[inside]], outer[which[~inside]] = x[inside], x[~inside]
        which = which[inside]
    return find_roots(excess, inner, outer, 0)


def slope_at(curve: Curve, x: float, step: float) -> float:
    """Differentiate by five points, which is exact up to a quartic."""
    return float(curve(x + step * np.array([-2, -1, 1, 2])) @ [1, -8, 8, -1] / (12 * step))
