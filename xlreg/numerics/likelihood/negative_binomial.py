"""Negative binomial counts have a variance of mean + mean²/theta, and theta is found by a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from xlreg.numerics.distributions import digamma, log_gamma
from xlreg.numerics.likelihood.families import Poisson, divergence
from xlreg.numerics.likelihood.fit import LikelihoodFit, NoConvergence
from xlreg.numerics.likelihood.newton import MOST_STEPS
from xlreg.numerics.precise import Array, Pair

ENDLESS = 1e4  # theta over the mean count. From here the variance is Poisson's, to four digits.
NUDGE, LAST_STEP = 1e-3, 1e-3  # in the log of theta. Newton's last step leaves about the square of that.
SETTLED = 1e-6  # the next round would move the log of theta by far less


@dataclass(frozen=True)
class NegativeBinomial(Poisson):
    """Firth's method and the test of overdispersion do not take it."""

    theta: Array | float = 1.0  # a weight multiplies it, as it does the events and the size

    def part(self, rows: Any) -> Self:
        return replace(super().part(rows), theta=self.theta[rows] if isinstance(self.theta, np.ndarray) else self.theta)

    def weighted(self, weights: Array | None) -> Self:
        return self if weights is None else replace(super().weighted(weights), theta=self.theta * weights)

    @property
    def is_canonical(self) -> bool:
        return False

    def _expected(self, eta: Array) -> tuple[Array, Array]:
        """Return the events expected, and the share of their variance that a Poisson count would have."""
        expected = self.sizes * self.link.mean(eta)
        return expected, self.theta / (self.theta + expected)

    def moments(self, eta: Array) -> tuple[Array, Array]:
        expected, share = self._expected(eta)
        return self.events - expected, expected / share

    def scores(self, eta: Array) -> tuple[Array, Array]:
        expected, share = self._expected(eta)
        return (self.events - expected) * share, expected * share

    def curvatures(self, eta: Array) -> tuple[Array, Array]:
        expected, share = self._expected(eta)
        return (self.events - expected) * share, expected * share**2 * (1 + self.events / self.theta)

    def deviances(self, eta: Array) -> Array:
        expected, share = self._expected(eta)
        scale = (self.events + self.theta) / self.theta * share
        return 2 * (divergence(self.events, expected * scale) + divergence(self.theta + 0 * eta, self.theta * scale))

    def best_log_likelihoods(self) -> Array:
        (y, places), theta = np.unique_inverse(self.events), self.theta
        beyond_poisson = log_gamma(y + theta) - log_gamma(theta) - y * np.log(y + theta) - theta * np.log1p(y / theta)
        return np.asarray(super().best_log_likelihoods() + (beyond_poisson + y)[places])


def with_best_theta(x: Sequence[Pair], counts: Poisson, weights: Array | None, intercept: bool) -> Poisson:
    """Theta and the coefficients are fitted in turn. Counts that scatter no more than Poisson's stay as they are."""
    theta, most = 1.0, ENDLESS * max(counts.events.mean(), 1)
    for _ in range(MOST_STEPS):
        trial = NegativeBinomial(counts.events, counts.sizes, theta)
        fit = LikelihoodFit(x, trial.weighted(weights), intercept)
        if fit.is_separated:
            return trial
        before, theta = theta, _best_theta(counts.events, counts.sizes * np.exp(fit.eta), weights, theta, most)
        if abs(np.log(theta / before)) < SETTLED:
            return replace(trial, theta=theta) if theta < most else counts
    raise NoConvergence


def _best_theta(events: Array, expected: Array, weights: Array | None, theta: float, most: float) -> float:
    """Find it by Newton's method on its log, with the means held."""
    distinct, places = np.unique_inverse(events)
    times = np.bincount(places, weights)

    def slope(theta: float) -> float:
        rows = np.log1p(expected / theta) + (events - expected) / (expected + theta)
        total = rows.sum() if weights is None else rows @ weights
        return float(theta * (times @ (digamma(distinct + theta) - digamma(theta)) - total))

    for _ in range(MOST_STEPS):
        rise = slope(theta)
        curvature = (rise - slope(theta * np.exp(NUDGE))) / NUDGE
        step = rise / curvature if abs(rise) < curvature else np.sign(rise)
        theta = min(theta * float(np.exp(step)), most)
        if abs(step) < LAST_STEP or theta == most:
            return theta
    raise NoConvergence
