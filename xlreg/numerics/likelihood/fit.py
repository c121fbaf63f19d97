"""One fit of counts by maximum likelihood gives the few primitives from which every statistic follows."""

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from xlreg.errors import FitError
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.likelihood.firth import firth, information_root
from xlreg.numerics.likelihood.newton import Point, approach, climb
from xlreg.numerics.precise import Array, Mask, Pair, lengths, quiet
from xlreg.numerics.sandwich import LEVERAGE_OF_ONE

# Most fits have converged by the first of these steps, and so never pay for a look at separation.
FIRST_LOOK, STEPS_BETWEEN_LOOKS = 9, 3
LAST_STEP = 1e-6  # in standard errors. The deviance is then within its square of the least.
STILL_MOVING = 0.1  # a step moves a separated row by about 1 or more, and in the end the others by nothing
ROUNDING = 1e-7  # of eta, after it is extrapolated from the other rows


class NoConvergence(FitError):
    def __init__(self) -> None:
        super().__init__(
            "The fit did not converge: its coefficients kept moving, because a few rows outweigh all the others. "
            "Look for a value of x, a weight or a count that is very far from the rest."
        )


class LikelihoodFit:
    """It fits counts on the columns x, of which the first is all ones if there is an intercept.

    Where rows are separated the estimates are Firth's. They are found only when they are asked for, because a test
    between models needs no more than the deviance.
    """

    @quiet
    def __init__(self, x: Sequence[Pair], counts: Counts, intercept: bool) -> None:
        self.counts, self.intercept, self.n = counts, intercept, len(counts.events)
        self.x = x = x or [Pair(np.zeros(self.n))]  # a model with no terms is one whose only column is dropped
        self._proved: Mask | None = None
        for steps, point in enumerate(climb(x, counts, intercept)):
            if not point.converged and steps >= FIRST_LOOK and steps % STEPS_BETWEEN_LOOKS == 0:
                self._proved = separated_rows(x, counts, intercept, point.basis.combined(point.step))
            if point.converged or self._proved is not None:
                break
        else:
            raise NoConvergence
        self._last, self.dependencies, self.rank = point, point.basis.dependencies, point.basis.rank
        self.df, self.model_df = self.n - self.rank, self.rank - intercept

    @property
    def is_separated(self) -> bool:
        return self._proved is not None

    @cached_property
    def _rest(self) -> "LikelihoodFit | None":
        """Return the fit of the rows that were not proved to be separated, if some were and some were not."""
        if self._proved is None or self._proved.all():
            return None
        rows = np.flatnonzero(~self._proved)
        columns = (column.part(rows) for column in self.x)
        # A separated level leaves a column of zeros, which would send the fit the slow way.
        return LikelihoodFit([each for each in columns if each.high.any()], self.counts.part(rows), self.intercept)

    @cached_property
    def separated(self) -> Mask:
        """Return the rows that the likelihood would fit exactly, with infinite coefficients."""
        rows = np.zeros(self.n, bool) if self._proved is None else self._proved.copy()
        if self._rest:
            rows[~rows] = self._rest.separated
        return rows

    @cached_property
    def deviance(self) -> float:
        """It is the least that the model can reach. On separated data, Firth's estimates stop short of it."""
        if self.is_separated:
            return self._rest.deviance if self._rest else 0.0
        return float(self.counts.deviances(self.eta).sum())

    @cached_property
    def _point(self) -> Point:
        point = firth(self.x, self.counts, self.intercept) if self.is_separated else self._last
        if point is None or point.basis.dependencies.keys() != self.dependencies.keys():
            raise NoConvergence
        if self.is_separated or self.counts.is_canonical:
            return point
        # The search followed the curvature, but as in R the covariance is the inverse of the information.
        if (root := information_root(point.basis, self.counts, point.eta)) is None:
            raise NoConvergence
        return point._replace(root=root)

    @cached_property
    def coefficients(self) -> Array:
        """A dependent column's coefficient is NaN."""
        coefficients: Array = self._point.basis.to_coefficients @ self._point.position
        # Equal groups have a difference of zero, not of 1e-17.
        return np.where(np.abs(coefficients) < 1e-14 * lengths(self.root), 0.0, coefficients)

    @cached_property
    def root(self) -> Array:
        """Return one row for each column of x, such that root root' is the inverse of the information."""
        return self._point.basis.to_coefficients @ self._point.root

    @cached_property
    def effects(self) -> Array:
        """Return the coefficients in the coordinates of `root`, where their covariance is the identity."""
        return np.linalg.solve(self._point.root, self._point.position).astype(float)

    @cached_property
    def eta(self) -> Array:
        return self._point.basis.combined(self._point.position)

    def at(self, x: Sequence[Pair]) -> tuple[Array, Array]:
        """Return eta at each new point, and the point's coordinates, whose length is eta's classical standard error."""
        points = self._point.basis.at(x)
        return points.combined(self._point.position), points.combined(self._point.root.T).T

    def eta_at(self, x: Sequence[Pair]) -> Array:
        return self._point.basis.at(x).combined(self._point.position)

    @cached_property
    def _scores(self) -> tuple[Array, Array]:
        return self.counts.scores(self.eta)

    @property
    def scores(self) -> Array:
        """Return the slope of each row's log-likelihood in eta. Under a canonical link, it is the residual."""
        return self._scores[0]

    @property
    def information(self) -> Array:
        """Return the weight of each row in the last step. Under a canonical link, it is the variance."""
        return self._scores[1]

    @cached_property
    def pearson_residuals(self) -> Array:
        return np.where(self.scores == 0, 0.0, self.scores / np.sqrt(self.information))

    @cached_property
    def deviance_residuals(self) -> Array:
        return np.copysign(np.sqrt(self.counts.deviances(self.eta)), self.scores)

    @cached_property
    def dispersion(self) -> float:
        """It is Pearson's. Separated rows have no scatter to measure."""
        if self.is_separated:
            return self._rest.dispersion if self._rest else np.nan
        return float(self.pearson_residuals @ self.pearson_residuals / self.df) if self.df > 0 else np.nan

    @cached_property
    def coordinates(self) -> Array:
        """Return the coordinates of each row (across), as `at` gives them for new points."""
        return self._point.basis.combined(self._point.root.T)

    @cached_property
    def eta_variances(self) -> Array:
        return self._point.basis.row_products(self._point.root, self._point.root)

    @cached_property
    def leverage(self) -> Array:
        leverage = self.information * self.eta_variances
        leverage[leverage > LEVERAGE_OF_ONE] = 1
        return leverage

    def with_columns(self, x: Sequence[Pair]) -> "LikelihoodFit":
        return LikelihoodFit(x, self.counts, self.intercept)

    def without(self, columns: Sequence[int]) -> "LikelihoodFit":
        gone = set(columns)
        return self.with_columns([column for at, column in enumerate(self.x) if at not in gone]) if gone else self

    def rank_and_deviance_without(self, columns: Sequence[int]) -> tuple[int, float]:
        """A fit that lacks some weak columns is near to this one, whose information then serves for every step."""
        if columns and not (self.is_separated or self.dependencies):
            point, held = self._point, np.linalg.qr(self.root[list(columns)].T).Q
            along = point.root @ held
            start, root = point.position - along @ (self.effects @ held), point.root - along @ held.T
            for position, length in approach(point.basis, self.counts, start, root):
                if length < LAST_STEP:
                    return self.rank - len(columns), float(self.counts.deviances(point.basis.combined(position)).sum())
        smaller = self.without(columns)
        return smaller.rank, smaller.deviance


def separated_rows(x: Sequence[Pair], counts: Counts, intercept: bool, move: Array) -> Mask | None:
    """Prove some rows to be separated, given how eta moved in a late Newton step. Return None if there is no proof.

    Separation is a combination of the columns that fits some rows ever better, and no row worse, as it grows (Albert
    and Anderson, 1984). Large coefficients are no proof of it, since a steep curve or one remote row gives those too.
    So the combination itself is checked in every row. It is the part of the move that the other rows do not determine.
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


def _undetermined(x: Sequence[Pair], intercept: bool, move: Array, free: Mask) -> Array:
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
