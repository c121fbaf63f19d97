"""The binomial and Poisson likelihoods are functions of `eta`, the sum of a model's terms."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from xlreg.numerics.distributions import log_gamma
from xlreg.numerics.likelihood.links import LOG, LOGIT, Link, ProbabilityLink
from xlreg.numerics.precise import Array, quiet


@dataclass(frozen=True)
class Counts(ABC):
    """These are events, each row's out of so many trials or in so much exposure.

    A weight multiplies a row's log-likelihood, which is the same as multiplying its events and its size.
    """

    events: Array
    sizes: Array
    link: Link

    def part(self, rows: Any) -> Self:
        return replace(self, events=self.events[rows], sizes=self.sizes[rows])

    def weighted(self, weights: Array | None) -> Self:
        return self if weights is None else replace(self, events=self.events * weights, sizes=self.sizes * weights)

    @property
    def overall(self) -> float:
        """Return the share of trials that are events, or the events per unit of exposure."""
        return float(self.events.sum() / self.sizes.sum())

    @property
    def is_canonical(self) -> bool:
        """Tell whether the log-likelihood's curvature is the information, whatever the events."""
        return True

    @abstractmethod
    def moments(self, eta: Array) -> tuple[Array, Array]:
        """Return the events less those expected, and their variance."""

    def scores(self, eta: Array) -> tuple[Array, Array]:
        """Return the log-likelihood's slope in eta, and the information, which is the variance of that slope."""
        return self.moments(eta)

    def curvatures(self, eta: Array) -> tuple[Array, Array]:
        """Return the log-likelihood's slope in eta, and how fast that falls."""
        return self.scores(eta)

    @abstractmethod
    def information_slopes(self, eta: Array) -> Array:
        """Return the derivative in eta of the information's log."""

    @abstractmethod
    def variance_slopes(self, eta: Array) -> Array:
        """Return the derivative of the variance by the events expected."""

    @abstractmethod
    def deviances(self, eta: Array) -> Array: ...

    @abstractmethod
    def best_log_likelihoods(self) -> Array:
        """Return the log-likelihood of each row, if it were fitted exactly."""

    @property
    @abstractmethod
    def sides(self) -> Array:
        """Return -1 for a row that is fitted the better the lower eta goes, 1 the higher, and 0 for any other."""

    @property
    @abstractmethod
    def single_trial_share(self) -> Array | float:
        """Return one over the number of trials, which for a Poisson count is infinite."""

    @abstractmethod
    def padded(self, extra: Array | float) -> Self:
        """Return the counts with half of `extra` added to each outcome, as Firth's method does."""


@dataclass(frozen=True)
class Binomial(Counts):
    link: ProbabilityLink = LOGIT

    @property
    def is_canonical(self) -> bool:
        return self.link is LOGIT

    def moments(self, eta: Array) -> tuple[Array, Array]:
        yes, no = self.link.mean(eta), self.link.mean(-eta)
        return self.events * no - (self.sizes - self.events) * yes, yes * no * self.sizes

    def scores(self, eta: Array) -> tuple[Array, Array]:
        rise, fall = self.link.slopes(eta)
        return self.events * rise - (self.sizes - self.events) * fall, rise * fall * self.sizes

    def curvatures(self, eta: Array) -> tuple[Array, Array]:
        if self.is_canonical:
            return self.scores(eta)
        (rise, fall), (easing, steepening) = self.link.slopes(eta), self.link.decays(eta)
        up, down = self.events * rise, (self.sizes - self.events) * fall
        return up - down, up * easing + down * steepening

    def information_slopes(self, eta: Array) -> Array:
        easing, steepening = self.link.decays(eta)
        return steepening - easing

    def variance_slopes(self, eta: Array) -> Array:
        return np.asarray(1 - 2 * self.link.mean(eta))

    def deviances(self, eta: Array) -> Array:
        others = self.sizes - self.events
        halves: Array = -self.sizes * self.link.log_mean(np.where(others == 0, eta, -eta))
        if (mixed := np.flatnonzero(self.events * others)).size:
            sizes, eta = self.sizes[mixed], eta[mixed]
            halves[mixed] = divergence(self.events[mixed], sizes * self.link.mean(eta))
            halves[mixed] += divergence(others[mixed], sizes * self.link.mean(-eta))
        return 2 * halves

    def best_log_likelihoods(self) -> Array:
        best, mixed = np.zeros(len(self.events)), self.sides == 0
        events, sizes = self.events[mixed], self.sizes[mixed]
        best[mixed] = _at_own_mean(events) + _at_own_mean(sizes - events) - _at_own_mean(sizes)
        return best

    @property
    def sides(self) -> Array:
        return np.where(self.events == 0, -1.0, self.events == self.sizes)

    @property
    def single_trial_share(self) -> Array:
        return 1 / self.sizes

    def padded(self, extra: Array | float) -> Self:
        return replace(self, events=self.events + extra / 2, sizes=self.sizes + extra)


@dataclass(frozen=True)
class Poisson(Counts):
    link: Link = field(default=LOG, init=False)

    def moments(self, eta: Array) -> tuple[Array, Array]:
        expected = self.sizes * self.link.mean(eta)
        return self.events - expected, expected

    def information_slopes(self, eta: Array) -> Array:
        return np.ones_like(eta)

    def variance_slopes(self, eta: Array) -> Array:
        return np.ones_like(eta)

    def deviances(self, eta: Array) -> Array:
        return 2 * divergence(self.events, self.sizes * self.link.mean(eta))

    def best_log_likelihoods(self) -> Array:
        return _at_own_mean(self.events)

    @property
    def sides(self) -> Array:
        return np.where(self.events == 0, -1.0, 0.0)

    @property
    def single_trial_share(self) -> float:
        return 0.0

    def padded(self, extra: Array | float) -> Self:
        return replace(self, events=self.events + extra / 2)


@quiet
def divergence(count: Array, expected: Array) -> Array:
    """Return count ln(count / expected) - (count - expected), keeping its digits when the two are close."""
    excess = (expected - count) / count
    logs = np.where(excess > -0.5, np.log1p(excess), np.log(expected / count))
    return np.where(count > 0, count * np.maximum(excess - logs, 0), expected)


@quiet
def _at_own_mean(count: Array) -> Array:
    """Return the log of the Poisson probability of a count whose mean is that count."""
    # For large counts the plain form cancels, and Stirling's series is exact to rounding.
    stirling = -np.log(2 * np.pi * count) / 2 - 1 / (12 * count) + 1 / (360 * count**3)
    distinct, places = np.unique(np.minimum(count, 1000), return_inverse=True)
    plain = distinct * np.log(np.maximum(distinct, 1)) - distinct - log_gamma(distinct + 1)
    return np.where(count < 1000, plain[places], stirling)
