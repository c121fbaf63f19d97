"""These test what least squares assumes. Each uses the residuals times the roots of their weights."""

from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import chi_square_p, f_p, log_normal_below, normal_below, normal_quantile, t_p
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.influence import Influence
from xlreg.numerics.least_squares.measures import durbin_watson
from xlreg.numerics.precise import Array, Indices, Pair

EXACT_DURBIN_WATSON_BELOW = 100
NOTHING_NEW = 1e-14  # the share of its sum of squares that a column must keep, to count as more than rounding


class Test(NamedTuple):
    statistic: float = np.nan
    df: int | None = None
    p: float = np.nan
    size: float = np.nan  # how large the departure is, whatever the number of rows


def is_testable(fit: Fit) -> bool:
    return not fit.exact and fit.df >= 2


def anderson_darling(residuals: Array) -> Test:
    """The p is D'Agostino and Stephens', as in R's nortest. The size is A² per row."""
    n = len(residuals)
    if n < 8:
        return Test()
    z = np.sort((residuals - residuals.mean()) / residuals.std(ddof=1))
    small_tail = log_normal_below(-np.abs(z))
    large_tail = np.log1p(-np.exp(small_tail))
    below, above = np.where(z < 0, small_tail, large_tail), np.where(z < 0, large_tail, small_tail)
    statistic = -n - np.arange(1, 2 * n, 2) @ (below + above[::-1]) / n
    a = statistic * (1 + 0.75 / n + 2.25 / n**2)
    if a < 0.2:
        p = -np.expm1(-13.436 + 101.14 * a - 223.73 * a**2)
    elif a < 0.34:
        p = -np.expm1(-8.318 + 42.796 * a - 59.938 * a**2)
    elif a < 0.6:
        p = np.exp(0.9177 - 4.279 * a - 1.38 * a**2)
    else:
        p = 3.7e-24 if a >= 10 else np.exp(1.2937 - 5.709 * a + 0.0186 * a**2)
    return Test(statistic, None, p, statistic / n)


def _trend(fit: Fit, values: Array) -> tuple[int, Array]:
    """Fit other values on the model's columns, unweighted and with an intercept. Return the df and the fit."""
    if fit.intercept and fit.weights is None:  # the fit's own basis serves
        return fit.model_df, fit.combined(fit.coordinates(values))
    other = Fit(fit.x if fit.intercept else [Pair(np.ones(fit.n)), *fit.x], Pair(values), intercept=True)
    return other.model_df, other.fitted


def breusch_pagan(fit: Fit) -> Test:
    """This is Koenker's form. The size is the ratio of the spread in the widest and narrowest thirds of the rows."""
    squares = (fit.weighted_residuals / fit.s) ** 2
    df, trend = _trend(fit, squares - squares.mean())
    statistic = trend @ trend / squares.var() if squares.var() > NOTHING_NEW else 0.0
    low, high = np.partition(trend, [fit.n // 3, -1 - fit.n // 3])[[fit.n // 3, -1 - fit.n // 3]]
    narrow, wide = (trend <= low, trend >= high) if low < high else (trend <= 0, trend > 0)
    ratio = np.sqrt(squares @ wide / wide.sum() / (squares @ narrow / narrow.sum()))
    return Test(statistic, df, chi_square_p(statistic, df), ratio)


def serial_correlation(fit: Fit) -> Test:
    """Give Durbin and Watson's statistic, with a two-sided p. The size is the correlation of neighbours."""
    d = durbin_watson(fit)
    if fit.n < EXACT_DURBIN_WATSON_BELOW:
        rest = np.diff(np.linalg.qr(fit.basis.T, mode="complete").Q[:, fit.rank :], axis=0)
        weights = np.linalg.eigvalsh(rest.T @ rest) - d
        tail = _negative_tail(weights if weights.sum() > 0 else -weights)
    else:  # normal, with the statistic's exact mean and variance
        inner, outer = fit.step_products()
        trace = 2 * (fit.n - 1) - inner.trace()
        trace_of_square = 2 * (3 * fit.n - 4) - 2 * outer + np.vdot(inner, inner)
        mean = trace / fit.df
        tail = normal_below(-abs(d - mean) / np.sqrt(2 * (trace_of_square - trace * mean) / (fit.df * (fit.df + 2))))
    return Test(d, None, 2 * min(tail, 1 - tail), 1 - d / 2)


def _negative_tail(weights: Array) -> float:
    """Find P(Σ weight × χ²₁ < 0), by inverting the moment generating function.

    The path crosses the real axis at the saddle point, where the integrand does not oscillate, so that a tiny p keeps
    its digits.
    """
    if weights.min() > -1e-12:
        return 0.5 if weights.max() < 1e-12 else 0.0
    edge = 0.5 / weights.min()
    trials = edge * np.linspace(0.01, 0.99, 50)
    saddle = trials[np.argmin(-0.5 * np.log1p(-2 * np.outer(trials, weights)).sum(axis=1) - np.log(-trials))]
    step, width = 0.125, min(-saddle, saddle - edge)
    t = np.arange(0.5 * step, 8 + 48 / len(weights), step)
    path = saddle + 1j * width * np.sinh(t)
    heights = np.exp(-0.5 * np.log(1 - 2 * np.outer(path, weights)).sum(axis=1)) / -path
    return float(heights.real @ np.cosh(t) * width * step / np.pi)


def unit_range(values: Array, centred: bool) -> Array:
    """Scale the values, and centre them if the model allows it, so that their powers neither overflow nor cancel."""
    values = values - values.mean() if centred else values
    return values / (np.abs(values).max() or 1.0)


def reset(fit: Fit, fitted: Array) -> Test:
    """Make Ramsey's test, which adds the square and the cube of the fitted values."""
    fitted = unit_range(fitted, fit.intercept)
    return added_columns(fit, np.array([fitted * fitted, fitted * fitted * fitted]))


def added_columns(fit: Fit, columns: Array) -> Test:
    """Test the adding of all these columns, given as rows, by F and with no new fit."""
    added = fit.weighted(columns)
    left = fit.unexplained(added)
    squares, axes = np.linalg.eigh(left @ left.T)
    new = squares > NOTHING_NEW * np.vdot(added, added)
    along = left @ (fit.weighted_residuals / fit.residual_length) @ axes[:, new]
    return gain_test(fit, along @ (along / squares[new]), int(new.sum()))


def gains(fit: Fit, columns: Array) -> Array:
    """Find the share of the residual sum of squares that each column, given as a row, would take if added alone."""
    columns = fit.weighted(columns)
    inside, whole = fit.coordinates(columns), np.vecdot(columns, columns)
    left = whole - np.vecdot(inside, inside)
    along = columns @ (fit.weighted_residuals / fit.residual_length)
    return np.where(left > 1e-10 * whole, along**2 / left, np.nan)


def gain_test(fit: Fit, share: float, df: int) -> Test:
    """Test by F some extra columns that take this share of the residual sum of squares, which is also the size."""
    if not 0 < df < fit.df:
        return Test()
    f = np.float64(share) / max(1 - share, 0.0) * (fit.df - df) / df
    return Test(f, df, f_p(f, df, fit.df - df), share)


def lack_of_fit(fit: Fit, groups: Indices | None) -> Test:
    """Test the residuals against the pure error among the groups that `repeated_points` gives."""
    if groups is None:
        return Test()
    weights = np.ones(fit.n) if fit.weights is None else fit.weights
    totals = np.bincount(groups, weights * (fit.residuals / fit.residual_length))
    test = gain_test(fit, float(totals @ (totals / np.bincount(groups, weights))), len(totals) - fit.rank)
    if not np.isfinite(test.statistic) or test.size > 1 - 1e-12:  # copies of rows measure no error
        return Test()
    return test


def repeated_points(predictors: list[Array]) -> Indices | None:
    """Number each distinct row, from a 64-bit hash; None if no row repeats."""
    if np.diff(np.sort(predictors[0])).all():
        return None
    key = np.zeros(len(predictors[0]), np.uint64)
    for values in predictors:
        key ^= (values + 0.0).view(np.uint64)  # adding zero makes -0 the same as 0
        for _ in range(2):
            key = (key ^ key >> 32) * np.uint64(0x9E3779B97F4A7C15)
    return None if np.diff(np.sort(key)).all() else np.unique(key, return_inverse=True)[1]


def largest_outlier(influence: Influence) -> tuple[Test, int]:
    """Return the test, with Bonferroni's p, and the row's position. The size is its share of the residual SS."""
    fit, judged = influence.fit, ~np.isnan(influence.studentized)
    row = int(np.where(judged, np.abs(influence.studentized), -1).argmax())
    t = influence.studentized[row]
    p = np.minimum(1, judged.sum() * t_p(t, fit.df - 1))
    return Test(t, fit.df - 1, float(p), influence.internal[row] ** 2 / fit.df), row


def normal_scores(ranks: Indices, n: int) -> Array:
    """Tell where the values of these ranks, from 0, are expected in a normal sample (Blom's positions)."""
    scores: Array = normal_quantile((ranks + 0.625) / (n + 0.25))
    return scores


def shape(values: Array) -> tuple[float, float]:
    """Return the skewness and the excess kurtosis."""
    z = (values - values.mean()) / values.std()
    squares = z * z
    return float(squares @ z / len(z)), float(squares @ squares / len(z) - 3)


def evened(fit: Fit) -> Fit:
    """Fit again, weighted by a spread that is estimated from the residuals."""
    sizes = np.abs(fit.weighted_residuals / fit.s)
    spread = np.maximum(_trend(fit, sizes)[1], 0.25 * sizes.mean())
    return Fit(fit.x, fit.y, fit.intercept, fit.weighted(1 / spread) ** 2)
