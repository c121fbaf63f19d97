"""Estimates carry their covariance, and some tests need no more than that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from xlreg.numerics.distributions import f_p
from xlreg.numerics.precise import Array, Indices, lengths

LEAST_ERROR = 1e-7  # beside the widest: a group that fits exactly pins the common value


class JointTest(NamedTuple):
    df: int
    gain: float  # the fall in the deviance, which for least squares is a sum of squares
    statistic: float  # F; or the chi-square, where the residual df is infinite
    p: float
    own_df: float | None = None  # F's residual df, where each test has its own


def deviance_test(gain: float, df: int, dispersion: float = 1.0, residual_df: float = np.inf) -> JointTest:
    """Compare a fit with a freer one, which has `df` more coefficients and a deviance that is lower by `gain`.

    Where the dispersion was measured, on `residual_df`, it is the F test. Otherwise it is the likelihood ratio's.
    """
    gain = max(gain, 0.0)
    f = float(gain / np.float64(dispersion) / (df or np.nan))
    return JointTest(df, gain, f * df if residual_df == np.inf else f, f_p(f, df, residual_df))


def wald_test(squares: float, df: int, residual_df: float, is_clustered: bool = False) -> JointTest:
    """Test some estimates at once, given their squared distance from zero in standard errors.

    Clusters give a whole covariance from few sums, so that the distance is Hotelling's T squared.
    """
    spare = hotelling_df(df, residual_df) if is_clustered else residual_df
    f = float(np.float64(squares) / (df or np.nan) * (spare / np.float64(residual_df) if is_clustered else 1))
    return JointTest(df, np.nan, squares if residual_df == np.inf else f, f_p(f, df, spare))


def hotelling_df(df: int, residual_df: float) -> float:
    return residual_df - df + 1 if df <= residual_df else np.nan


class Estimates(NamedTuple):
    """The covariance is kept as a root, root root', whose combinations lose half as many digits."""

    values: Array
    root: Array  # a row for each value

    @classmethod
    def without_errors(cls, values: Array) -> "Estimates":
        return cls(values, np.full((len(values), 1), np.nan))

    @property
    def errors(self) -> Array:
        return lengths(self.root)

    @property
    def t(self) -> Array:
        errors = self.errors
        return np.where(errors > 0, self.values / errors, np.nan)

    def limits(self, critical: float | Array) -> tuple[Array, Array]:
        margin = critical * self.errors
        return self.values - margin, self.values + margin

    @property
    def covariance(self) -> Array:
        return self.root @ self.root.T

    def part(self, where: list[int] | np.ndarray | slice) -> "Estimates":
        return Estimates(self.values[where], self.root[where])

    def combined(self, multipliers: Array) -> "Estimates":
        """Return a sum for each row of multipliers. An unknown value spoils only the sums that use it."""
        known = np.isfinite(self.values), np.isfinite(self.root).all(axis=1)
        values, root = (multipliers[:, ok] @ each[ok] for each, ok in zip(self, known, strict=True))
        for result, ok in zip((values, root), known, strict=True):
            result[multipliers[:, ~ok].any(axis=1)] = np.nan
        return Estimates(values, root)

    def given_zero(self, others: "Estimates") -> "Estimates":
        """Return what these estimates would be if some others from the same fit were held at zero."""
        if not (others.root.any() and np.isfinite(others.root).all() and np.isfinite(self.root).all()):
            return self
        errors = np.where(others.errors > 0, others.errors, 1)  # one with no error tells nothing of the rest
        shares = np.linalg.lstsq((others.root / errors[:, None]).T, self.root.T)[0].T / errors
        return Estimates(self.values - shares @ others.values, self.root - shares @ others.root)

    def all_zero_test(self, residual_df: float, is_clustered: bool = False) -> JointTest:
        """Make Wald's test, which is undefined unless each value brings some variance of its own."""
        df, errors = len(self.values), self.errors
        squares = np.nan
        if 0 < df <= self.root.shape[1] and (errors > 0).all():
            triangle = np.asarray(np.linalg.qr((self.root / errors[:, None]).T, mode="r"))
            if np.abs(triangle.diagonal()).min() > 1e-13:
                z = np.linalg.solve(triangle.T, self.values / errors)
                squares = float(z @ z)
        return wald_test(squares, df, residual_df, is_clustered)


class Uncertainty(Protocol):
    """It gives the tests and limits of some estimates. `Estimates` itself has Wald's."""

    @property
    def t(self) -> Array:
        """Tell how far each is from zero, in the units of t."""

    def limits(self, critical: float | Array) -> tuple[Array, Array]: ...


class RowInfluence(ABC):
    """It tells what each row does to a fit's estimates."""

    is_exact: bool  # otherwise the changes are those of one step from the whole fit

    def __init__(self, leverage: Array, standardised: Array, rank: int) -> None:
        """`standardised` has each row's residual over its scatter, and `rank` counts all that was fitted."""
        self.leverage, self.standardised, self.rank = leverage, standardised, rank
        self.free = np.where(leverage < 1, 1 - leverage, np.nan)  # undefined for a row that the fit must pass through

    @cached_property
    def internal(self) -> Array:
        return self.standardised / np.sqrt(self.free)

    @cached_property
    def cooks_d(self) -> Array:
        return self.internal**2 * self.leverage / self.free / self.rank

    @property
    @abstractmethod
    def studentized(self) -> Array:
        """Return each row's residual over its own standard error, which reads as a z."""

    @property
    @abstractmethod
    def pulls(self) -> Array:
        """Tell how far each row's residual (across) moves each coefficient (down). Robust errors are made of these."""

    @abstractmethod
    def changes_without(self, rows: Indices) -> Array:
        """Return the change in each coefficient (across) without each of these rows (down)."""


class Disagreement(NamedTuple):
    squares: float  # of the estimates' distances from their common value, in standard errors
    shares: Array  # for each group, the matrix by which it weighs in that value


def common_value(values: Array, precisions: Array) -> Array:
    """Return the weighted mean of some rows of values, given the inverse of each one's covariance."""
    return np.asarray(np.linalg.solve(precisions.sum(axis=0), np.einsum("gij,gj->i", precisions, values)))


def disagreement(groups: Sequence[Estimates]) -> Disagreement:
    """The groups must be independent."""
    widest = np.max([group.errors for group in groups], axis=0)
    if not (np.isfinite(widest).all() and widest.all()):
        return Disagreement(np.nan, np.full((len(groups), len(widest), len(widest)), np.nan))
    values = np.array([group.values - groups[0].values for group in groups]) / widest
    covariances = np.array([(root := group.root / widest[:, None]) @ root.T for group in groups])
    variances, axes = np.linalg.eigh(covariances)
    precisions = axes / np.maximum(variances, LEAST_ERROR**2)[:, None] @ axes.mT
    gaps = values - common_value(values, precisions)
    squares = np.einsum("gi,gij,gj->", gaps, precisions, gaps)
    return Disagreement(float(squares), np.linalg.solve(precisions.sum(axis=0), precisions))


def welch_test(groups: Sequence[Estimates], dfs: Array) -> JointTest:
    """Test independent groups, each with errors of its own on so many df (Welch, 1951; Johansen, 1980)."""
    squares, shares = disagreement(groups)
    df, rest = (len(groups) - 1) * shares.shape[1], np.eye(shares.shape[1]) - shares
    doubt = float(((np.einsum("gij,gji->g", rest, rest) + np.einsum("gii->g", rest) ** 2) / (2 * dfs)).sum())
    if not doubt:
        return JointTest(df, np.nan, squares, f_p(squares / df, df, np.inf))
    f = squares / (df + 2 * doubt - 6 * doubt / (df + 2))
    return JointTest(df, np.nan, f, f_p(f, df, df * (df + 2) / (3 * doubt)))


def related_test(groups: Sequence[Estimates], clusters: int) -> JointTest:
    """Test groups whose roots have a column for each cluster, which may have rows in several of them."""
    values, root = (np.concatenate(np.diff(each, axis=0)) for each in zip(*groups, strict=True))
    return Estimates(values, root).all_zero_test(clusters - 1, is_clustered=True)
