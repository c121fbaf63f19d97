"""Tukey's method compares every pair and gives the grouping letters, and Dunnett's compares each with a control."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import critical_t, log_normal_below, normal_below, t_p
from xlreg.numerics.precise import Array, Mask, lengths, quiet
from xlreg.numerics.roots import find_roots

FAR_Z = 14.0  # beyond this, two pairs are so seldom both as far apart that the pairs' chances simply add
DEGREE = 120  # of the series for a `log_inflation`: enough for nine digits with 100 means
SERIES_STEP = 0.1  # of the trapezoid rule, whose error falls faster than any power of it for such smooth bells
LOADING_STEPS, LARGEST_LOADING = 500, 0.999


class Family(NamedTuple):
    """These comparisons are judged together, each in the units of t."""

    size: int
    # With a known S: the log of how many times likelier any of them is than a given one to reach z standard errors.
    log_inflation: Callable[[Array], Array] = np.zeros_like

    def p(self, t: Array, df: float) -> Array:
        """Return the chance that one of them has a t this large, though none differs.

        It is the p of one alone, times the average inflation over the values of S that could have given this t.
        """
        t, single = np.abs(t), np.asarray(t_p(t, df))
        if self.size <= 1 or not df > 0:
            return single
        if df == math.inf:
            return np.asarray(np.minimum(single * np.exp(self.log_inflation(t)), 1))
        spread = df**-0.5
        steps = np.arange(-25 / df - 6 * spread, 5 * spread, min(0.08, 0.4 * spread))
        log_s = steps - np.log1p(t[:, None] ** 2 / df) / 2
        z = t[:, None] * np.exp(log_s)
        log_weights = df * (log_s - np.expm1(2 * log_s) / 2) + log_normal_below(-z)
        weights = np.exp(log_weights - log_weights.max(axis=1, keepdims=True))
        average = (weights * np.exp(self.log_inflation(z))).sum(axis=1) / weights.sum(axis=1)
        return np.where(single == 0, 0, np.minimum(single * average, 1))

    @lru_cache(maxsize=64)  # noqa: B019  # a family is small
    def critical(self, df: float, level: float) -> float:
        """Return the t whose p is 1 - level. It lies between that of one comparison and Bonferroni's."""
        least = critical_t(df, level)
        if self.size <= 1 or not math.isfinite(least):
            return least
        ends = np.array([0.99 * least]), np.array([1.01 * critical_t(df, 1 - (1 - level) / self.size)])
        return float(find_roots(lambda t, _: np.log(self.p(t, df) / (1 - level)), *ends, 1e-11)[0])


@lru_cache(maxsize=16)
def all_pairs(means: int) -> Family:
    """Return Tukey's family, whose largest t is the studentized range."""
    if means <= 2:
        return Family(1)
    highest = np.arange(-8, 18, SERIES_STEP)
    below = normal_below(highest)
    density = means * below ** (means - 1) * np.exp(-(highest**2) / 2) / math.sqrt(math.tau)

    @quiet
    def any_reaches(z: Array) -> Array:
        one_is_far_below = np.minimum(normal_below(highest - math.sqrt(2) * z[:, None]) / below, 1)
        return np.asarray(-np.expm1((means - 1) * np.log1p(-one_is_far_below)) @ density * SERIES_STEP)

    return _family(math.comb(means, 2), any_reaches)


def against_control(root: Array) -> Family:
    """Return Dunnett's family, for differences with this root of their covariance.

    Given the control's own error they are taken to be independent. That is exact for one category alone, and with
    other predictors it is Hsu's (1992) approximation, as in SAS and Minitab.
    """
    if len(root) <= 1:
        return Family(1)
    directions = root / lengths(root)[:, None]
    loadings = _loadings(directions @ directions.T)
    rests = np.sqrt(1 - loadings**2)
    step = min(SERIES_STEP, rests.min() / 1.5)
    control = np.arange(-FAR_Z - 6, FAR_Z + 6, step)
    density = np.exp(-(control**2) / 2) / math.sqrt(math.tau)

    def any_reaches(z: Array) -> Array:
        log_none = np.zeros((len(z), len(control)))
        for loading, rest in zip(loadings, rests, strict=True):
            above, below = (normal_below((side * loading * control - z[:, None]) / rest) for side in (1, -1))
            log_none += np.log1p(-np.minimum(above + below, 1))
        return np.asarray(-np.expm1(log_none) @ density * step)

    return _family(len(root), any_reaches)


def _loadings(correlations: Array) -> Array:
    """Return numbers whose products come nearest to the correlations, by least squares."""
    others = 1 - np.eye(len(correlations))
    loadings = np.full(len(correlations), math.sqrt(0.5))
    for _ in range(LOADING_STEPS):
        fitted = (correlations * others) @ loadings / np.maximum(others @ loadings**2, 1e-12)
        loadings = np.clip((loadings + fitted) / 2, -LARGEST_LOADING, LARGEST_LOADING)
    return loadings


def _family(size: int, any_reaches: Callable[[Array], Array]) -> Family:
    series = np.polynomial.Chebyshev.interpolate(
        lambda z: np.log(any_reaches(z) / (2 * normal_below(-z))), DEGREE, [0, FAR_Z]
    )
    return Family(size, lambda z: np.asarray(series(np.minimum(z, FAR_Z))))


def alike_groups(alike: Mask) -> list[list[int]]:
    """Return sets of positions, such that two share a set exactly when they are alike. Each is its own like."""
    count = len(alike)
    groups, covered = [], np.zeros_like(alike)
    for first, second in (*combinations(range(count), 2), *zip(range(count), range(count), strict=True)):
        if alike[first, second] and not covered[first, second]:
            welcome = alike[first] & alike[second]
            for other in range(count):
                if welcome[other]:
                    welcome &= alike[other]
            groups.append(np.flatnonzero(welcome).tolist())
            covered |= np.outer(welcome, welcome)
    return sorted(groups)
