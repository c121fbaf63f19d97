"""A link leads from `eta`, the sum of a model's terms, to a probability or a rate."""

import math
from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from xlreg.numerics.distributions import log_normal_below, normal_below, normal_quantile
from xlreg.numerics.precise import Array, quiet

LARGEST_EXPONENT = 300.0  # exp overflows at 709.8, and this leaves room for a weight and the trials
FAR_TAIL = -1e3  # below this the normal's two logs cancel, and a series is the more exact


class Link(ABC):
    @abstractmethod
    def eta(self, mean: Any) -> Any: ...

    @abstractmethod
    def mean(self, eta: Any) -> Any:
        """Return the probability, or the rate."""

    @abstractmethod
    def mean_formula(self, eta: str) -> str:
        """`mean`, as a worksheet formula."""


class ProbabilityLink(Link):
    """It is symmetric: the probability of no event is the mean at -eta.

    Neither probability is found from the other by subtraction, so the smaller keeps its digits.
    """

    @abstractmethod
    def log_mean(self, eta: Array) -> Array: ...

    @abstractmethod
    def slopes(self, eta: Array) -> tuple[Array, Array]:
        """Tell how fast the log of an event's probability rises with eta, and how fast that of no event falls."""

    @abstractmethod
    def decays(self, eta: Array) -> tuple[Array, Array]:
        """Tell how fast the log of the first of those slopes falls with eta, and how fast that of the second rises."""


class Log(Link):
    def eta(self, mean: Any) -> Any:
        return np.log(mean)

    def mean(self, eta: Any) -> Any:
        return np.exp(eta)

    def mean_formula(self, eta: str) -> str:
        return f"EXP({eta})"


class Logit(ProbabilityLink):
    def eta(self, mean: Any) -> Any:
        return np.log(mean) - np.log1p(-mean)

    def mean(self, eta: Any) -> Any:
        odds = np.exp(np.minimum(eta, LARGEST_EXPONENT))
        return odds / (1 + odds)

    def mean_formula(self, eta: str) -> str:
        return f"1/(1+EXP(MIN(700,-({eta}))))"

    def log_mean(self, eta: Array) -> Array:
        return np.asarray(np.minimum(eta, 0) - np.log1p(np.exp(-np.abs(eta))))

    def slopes(self, eta: Array) -> tuple[Array, Array]:
        odds = np.exp(np.minimum(eta, LARGEST_EXPONENT))
        no = 1 / (1 + odds)
        return no, odds * no

    def decays(self, eta: Array) -> tuple[Array, Array]:
        no, yes = self.slopes(eta)
        return yes, no


class Probit(ProbabilityLink):
    def eta(self, mean: Any) -> Any:
        return normal_quantile(mean)

    def mean(self, eta: Any) -> Any:
        return normal_below(eta)

    def mean_formula(self, eta: str) -> str:
        return f"NORMSDIST({eta})"

    def log_mean(self, eta: Array) -> Array:
        return np.asarray(log_normal_below(eta))

    @quiet
    def slopes(self, eta: Array) -> tuple[Array, Array]:
        def mills_ratio(z: Array) -> Array:
            return np.where(z < FAR_TAIL, -z - 1 / z, np.exp(-z * z / 2 - self.log_mean(z)) / math.sqrt(math.tau))

        return mills_ratio(eta), mills_ratio(-eta)

    def decays(self, eta: Array) -> tuple[Array, Array]:
        rise, fall = self.slopes(eta)
        return rise + eta, fall - eta


LOG, LOGIT, PROBIT = Log(), Logit(), Probit()
