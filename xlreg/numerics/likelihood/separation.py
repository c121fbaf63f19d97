"""Separation: a combination of the columns that fits some rows ever better, and no row worse, as it grows.

The likelihood then has no maximum (Albert and Anderson, 1984). Large coefficients are no proof of it, since a steep
curve or one remote row gives those too. So the combination itself is found, and checked in every row.
"""

from collections.abc import Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array, Pair

STILL_MOVING = 0.1  # a step moves a separated row by about 1 or more, and in the end the others by nothing
ROUNDING = 1e-7  # of eta, after it is extrapolated from the other rows


def separated_rows(x: Sequence[Pair], counts: Counts, intercept: bool, move: Array) -> NDArray[np.bool_] | None:
    """Prove some rows to be separated, given how eta moved in a late Newton step. Return None if there is no proof.

    The combination is what is left of the move once the part that the other rows determine is taken out.
    """
    sides = counts.sides
    free = sides * move > STILL_MOVING
    while free.any():
        margins = np.zeros(len(move))
        margins[free] = sides[free] * _undetermined(x, intercept, move, free)
        wrong = margins < -ROUNDING
        if not wrong.any():
            return margins > ROUNDING if margins.max() > STILL_MOVING else None
        free &= ~wrong
    return None


def _undetermined(x: Sequence[Pair], intercept: bool, move: Array, free: NDArray[np.bool_]) -> Array:
    """Return the free rows' values of a combination of the columns that is zero in all the others."""
    if free.all():
        return move
    held, rows = np.flatnonzero(~free), np.flatnonzero(free)
    # A separated level's column is all zeros in the other rows, which would send their fit the slow way.
    is_there = [column.high[held].any() for column in x]
    if not (used := list(compress(x, is_there))):
        return move[rows]
    fit = Fit([column.part(held) for column in used], Pair(move[held]), intercept)
    points = [column.part(rows) for column in used]
    is_open = fit.breaks_dependencies(points)
    for column in compress(x, np.logical_not(is_there)):
        is_open = is_open | (column.high[rows] != 0)
    return np.asarray((move[rows] - fit.fitted_at(points)) * is_open)
