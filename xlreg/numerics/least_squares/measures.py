"""These figures describe a whole model. They need only its sums of squares, so a search can use them without a fit."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, lengths
from xlreg.numerics.sandwich import LEVERAGE_OF_ONE

MIXTURE_ROUNDING = 0.03  # of a part's range: three thirds that are typed as 0.33 still make a whole


def information_criterion(name: str, minus_twice_log_likelihood: float, parameters: int, rows: int) -> float:
    k = parameters
    correction = 2 * k * (k + 1) / (rows - k - 1) if rows > k + 1 else np.nan
    penalties = {"AIC": 2 * k, "AICc": 2 * k + correction, "BIC": k * math.log(rows)}
    return float(minus_twice_log_likelihood + penalties[name])


@dataclass(frozen=True)
class Measures:
    n: int
    rank: int
    intercept: bool
    model_length: np.float64
    residual_length: np.float64
    total_length: np.float64
    log_weights: float  # their sum, which the likelihood needs

    @classmethod
    def of(cls, fit: Fit) -> "Measures":
        log_weights = 0.0 if fit.weights is None else np.log(fit.weights).sum()
        return cls(fit.n, fit.rank, fit.intercept, fit.model_length, fit.residual_length, fit.total_length, log_weights)

    def of_smaller(self, rank: int, residual_length: np.float64) -> "Measures":
        total = self.total_length
        explained = 0.0 if rank == self.intercept else max(1 - self.share(residual_length), 0)
        return Measures(self.n, rank, self.intercept, total * explained**0.5, residual_length, total, self.log_weights)

    def mallows_cp(self, full: "Measures") -> np.float64:
        return (self.residual_length / full.s) ** 2 - self.n + 2 * self.rank

    def share(self, length: np.float64) -> np.float64:
        """Return a sum of squares as a share of the total, which is uncentred without an intercept."""
        return (length / self.total_length) ** 2

    @property
    def df(self) -> int:
        return self.n - self.rank

    @property
    def s(self) -> np.float64:
        return self.residual_length / np.float64(self.df) ** 0.5

    @property
    def deviance(self) -> float:
        return float(self.residual_length) * float(self.residual_length)

    @property
    def r_squared(self) -> np.float64:
        return self.share(self.model_length)

    @property
    def adjusted_r_squared(self) -> np.float64:
        if self.rank == self.intercept:  # the mean explains nothing, and rounding must not say otherwise
            return self.r_squared
        return 1 - self.share(self.s) * (self.n - self.intercept)

    def criterion(self, name: str) -> float:
        """The name is AIC, AICc or BIC. As in R, the variance counts as a parameter."""
        n, k = self.n, self.rank + 1
        deviance = n * (math.log(math.tau / n) + 2 * np.log(self.residual_length) + 1) - self.log_weights
        return information_criterion(name, deviance, k, n)


def length(values: Array) -> np.float64:
    """Return the root of the sum of squares; quick, unless that would overflow or underflow."""
    squares = values @ values
    return np.float64(lengths(values) if squares < 1e-280 or squares > 1e280 else np.sqrt(squares))


def durbin_watson(fit: Fit) -> np.float64:
    residuals = fit.weighted_residuals
    return (length(residuals[1:] - residuals[:-1]) / fit.residual_length) ** 2


def variance_inflation(fit: Fit) -> Array:
    """Return the VIF of each column of x. The intercept's has no meaning."""
    inflation = (lengths(fit.root) * fit.spreads[:-1]) ** 2
    return np.where(inflation < 1 + 1e-12, 1.0, inflation)


def group_inflation(fit: Fit, columns: list[int]) -> float:
    """Give Fox and Monette's generalised VIF for one category's columns, per df, so that it reads like a VIF."""
    scaled = fit.root[columns] * fit.spreads[columns, None]
    blocks = np.array([scaled @ scaled.T, fit.correlations[np.ix_(columns, columns)]])
    return float(np.exp(np.linalg.slogdet(blocks).logabsdet.sum() / len(columns)))


def centred_r_squared(fit: Fit, observed: Array, residuals: Array) -> np.float64:
    """It is measured from the mean, whatever the model, and in whatever units the residuals are."""
    return 1 - (length(fit.weighted(residuals)) / length(fit.weighted(observed - fit.mean(observed)))) ** 2


def submodels(fit: Fit, models: Iterable[list[int]]) -> Iterator[Array]:
    """Yield the lengths of the residuals, plain and leave-one-out, of each model of some of the fit's columns.

    While each model holds the one before, their columns are the leading ones of one order, and share one QR.
    """
    order: list[int] = []
    ranks: list[int] = []
    for columns in models:
        if not set(order) <= set(columns):
            yield from _leading_models(fit, order, ranks)
            order, ranks = [], []
        order += sorted(set(columns).difference(order))
        ranks.append(len(order))
    yield from _leading_models(fit, order, ranks)


def _leading_models(fit: Fit, columns: list[int], ranks: list[int]) -> Array:
    axes = np.linalg.qr(fit.compressed[columns, :-1].T).Q.T
    taken = 1.0 * (np.arange(len(columns)) < np.array(ranks)[:, None])
    lost = fit.effects - (taken * (axes @ fit.effects)) @ axes
    free = 1 - taken @ (axes @ fit.basis) ** 2
    free[free < 1 - LEVERAGE_OF_ONE] = np.nan
    left_out = (fit.weighted_residuals + lost @ fit.basis) / free
    return np.array([np.hypot(fit.residual_length, lengths(lost)), list(map(length, left_out))]).T


def summing_to_a_constant(columns: Array) -> list[int]:
    """Return the places of two or more columns, given as rows, whose sum hardly varies beside any one of them."""
    some = columns[:, :: 1 + columns.shape[1] // 1000]
    sizes = np.abs(some).max(axis=1).clip(1e-300)
    shares = np.linalg.lstsq(some.T / sizes, np.ones(some.shape[1]))[0] * (sizes.max() / sizes)
    for least in np.unique(shares[shares > 0]):
        parts = np.flatnonzero(shares >= least)
        total = columns[parts].sum(axis=0)
        if len(parts) > 1 and total.all() and np.ptp(total) < MIXTURE_ROUNDING * np.ptp(columns[parts], axis=1).min():
            return list(parts.tolist())
    return []
