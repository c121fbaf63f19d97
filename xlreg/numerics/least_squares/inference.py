"""Standard errors, tests and intervals are either classical or robust.

All of it works in the fit's orthonormal coordinates, where the classical covariance is S² times the identity.
"""

from functools import cached_property

import numpy as np

from xlreg.numerics.estimates import JointTest, wald_test
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, lengths
from xlreg.numerics.sandwich import Sandwich, root_of


class Inference:
    def __init__(
        self, fit: Fit, sandwich: Sandwich | None = None, coefficients: int | None = None, most_df: float = np.inf
    ) -> None:
        """Robust errors are corrected for so many `coefficients`: by default, all that were fitted."""
        self.fit, self.sandwich = fit, sandwich
        self.coefficients = fit.n - fit.df if coefficients is None else coefficients
        self.s, self.df = float(fit.s), float(min(fit.df, most_df))
        self.by_lenth = False
        if not sandwich and is_saturated_factorial(fit):
            self.use_lenth(fit.effects[1:])
        elif sandwich and sandwich.is_clustered:
            self.df = sandwich.cluster_count - 1

    def use_lenth(self, effects: Array) -> None:
        """Measure the scatter by the smaller of these contrasts, each of which has the variance of one run."""
        self.by_lenth, self.s, self.df = True, pseudo_standard_error(effects), len(effects) / 3

    @cached_property
    def _robust_covariance(self) -> Array:
        """Return the covariance of the coordinates, over S²."""
        fit = self.fit
        assert self.sandwich
        leverage = fit.leverage if self.sandwich.needs_leverage else None
        scores = self.sandwich.root(fit.cluster_sums, fit.weighted_residuals / fit.s, leverage, self.coefficients)
        return scores @ scores.T

    @cached_property
    def _robust_root(self) -> Array:
        return self.s * root_of(self._robust_covariance)

    def _unknowable(self, directions: Array) -> np.ndarray:
        """HC2 and HC3 divide by 1 - leverage, so they cannot judge what leans on a row of leverage 1."""
        if not (self.sandwich and self.sandwich.needs_leverage):
            return np.zeros(len(directions), bool)
        pinned = self.fit.basis_at(np.flatnonzero(self.fit.leverage == 1))
        return np.asarray(lengths(directions @ pinned) > 1e-7)

    def covariance_root(self, coordinates: Array) -> Array:
        """Return the root for some linear combinations, each given as a row of `fit.root` or one from `fit.at`."""
        if not self.sandwich or self.fit.exact:
            return self.s * coordinates
        root = coordinates @ self._robust_root
        root[self._unknowable(coordinates / lengths(coordinates)[:, None])] = np.nan
        return root

    def test(self, directions: Array) -> JointTest:
        """Test by Wald's F that y has nothing along these orthonormal rows."""
        df, distances = len(directions), directions @ self.fit.effects
        z = distances / np.float64(self.s)
        if not (self.s > 0 and self.df and df):
            squares = np.nan
        elif not self.sandwich:
            squares = z @ z
        else:
            variances, axes = np.linalg.eigh(directions @ self._robust_covariance @ directions.T)
            known = variances[0] > 1e-13 * variances[-1] and not self._unknowable(directions).any()
            squares = ((z @ axes) ** 2 / variances).sum() if known else np.nan
        test = wald_test(squares, df, self.df, bool(self.sandwich and self.sandwich.is_clustered))
        return test._replace(gain=float(distances @ distances))

    @cached_property
    def overall(self) -> JointTest:
        test = self.test(np.eye(self.fit.model_df, self.fit.rank, self.fit.intercept))
        return test._replace(statistic=np.nan, p=np.nan) if self.by_lenth else test  # his is a test of one effect

    def test_columns(self, columns: list[int], absent: list[int]) -> JointTest:
        """Test these columns, in the model that lacks the absent ones."""
        if columns and columns + absent == list(range(columns[0], len(self.fit.x))) and not self.fit.dependencies:
            return self.test(np.eye(len(columns), self.fit.rank, columns[0]))  # the basis is in this order already
        return self.test(own_directions(self.fit, columns, absent))

    def test_against(self, smaller: Fit) -> JointTest | None:
        """Test all that this fit adds to a smaller one on the same rows; None unless that one is nested in it."""
        if smaller.rank >= self.fit.rank or np.abs(self.fit.unexplained(smaller.basis)).max() > 1e-9:
            return None
        axes = np.linalg.qr(self.fit.basis @ smaller.basis.T, mode="complete").Q
        return self.test(axes.T[smaller.rank :])


def is_saturated_factorial(fit: Fit) -> bool:
    """In an orthogonal two-level design with no residual df, every contrast gives each run the same weight."""
    could_be = fit.df == 0 and fit.intercept and fit.n % 4 == 0 and fit.weights is None
    return could_be and np.allclose(np.abs(fit.basis), fit.n**-0.5, rtol=1e-9, atol=0)


def pseudo_standard_error(effects: Array) -> float:
    """Lenth (1989): most effects are noise, so their median gives its size once the large ones are set aside."""
    sizes = np.abs(effects)
    small = sizes[sizes < 2.5 * 1.5 * np.median(sizes)]
    error = 1.5 * float(np.median(small)) if len(small) else 0.0
    return error if error > 1e-12 * sizes.max() else np.nan


def own_directions(fit: Fit, columns: list[int], absent: list[int]) -> Array:
    """Return orthonormal rows for what only these columns explain, once the absent ones are gone."""
    root = fit.centred_root
    if not fit.dependencies:
        if len(absent + columns) == 1:  # a search asks this of every term at every step
            return root[columns] / lengths(root[columns])
        return np.linalg.qr(root[absent + columns].T).Q.T[len(absent) :].astype(float, copy=False)
    both = _lost(fit, absent + columns)
    return _square_to(both, _lost(fit, absent))


def _lost(fit: Fit, columns: list[int]) -> Array:
    """Return what the fit loses without these columns, given that a dependent column may stand in for them."""
    directions = np.linalg.qr(fit.centred_root[[column for column in columns if column not in fit.dependencies]].T).Q.T
    stand_ins = fit.compressed[[column for column in fit.dependencies if column not in columns], :-1]
    return _square_to(directions.astype(float), stand_ins / lengths(stand_ins).clip(1e-300)[:, None])


def _square_to(directions: Array, others: Array) -> Array:
    """Return the part of the span of some orthonormal rows that is at right angles to the others."""
    axes, sizes, _ = np.linalg.svd(directions @ others.T)
    part: Array = axes.T[(sizes > 1e-8).sum() :] @ directions
    return part
