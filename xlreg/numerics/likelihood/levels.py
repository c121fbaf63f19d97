"""A y with several levels has one of these likelihoods, and one search finds the maximum of either.

Each has an equation for every level but the first. The search works on `x`, whose rows span the model's columns and are
orthonormal under the weights. The first is constant. A position is the coefficients of those.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlreg.numerics.estimates import Estimates
from xlreg.numerics.likelihood.basis import Orthonormal, centred
from xlreg.numerics.likelihood.links import LOGIT
from xlreg.numerics.likelihood.newton import LAST_MOVE, MOST_HALVINGS, MOST_STEPS
from xlreg.numerics.precise import Array, Indices, Mask, Pair
from xlreg.numerics.sandwich import root_of

BLOCK_ROWS = 2048  # so that the columns of all the equations stay in the processor's cache
LEAST_INFORMATION = 1e-11  # in any direction, beside the most. With less, the rows that it moves are fitted exactly.
ROUNDING = 1e-12  # of the deviance


class Maximum(NamedTuple):
    position: Array
    root: Array | None  # R R' is the covariance. There is none if the search found no maximum.
    step: Array  # the last one
    deviance: float


class LevelLikelihood(ABC):
    def __init__(self, columns: Sequence[Pair], codes: Indices, weights: Array) -> None:
        """The first column is all ones, and the codes run from 0."""
        self.codes, self.weights, self.totals = codes, weights, np.bincount(codes, weights)
        self.others = len(self.totals) - 1
        basis = centred(columns, intercept=True)
        if (root := basis.root(basis.products(weights))) is None:
            basis = Orthonormal(columns, True, weights)
            root = np.eye(basis.rank)
        self.x, self.to_coefficients = basis.combined(root.T), basis.to_coefficients @ root
        self.dependencies = basis.dependencies

    @property
    @abstractmethod
    def places(self) -> Indices:
        """Tell where in a position each equation (down) has its coefficient of each column (across)."""

    @property
    @abstractmethod
    def intercepts(self) -> Array:
        """Return those of a model with no predictors."""

    @staticmethod
    @abstractmethod
    def probabilities(etas: Array) -> Array:
        """Return the probability of each level (down), from the value of each equation (down)."""

    @abstractmethod
    def evaluate(self, position: Array) -> tuple[float, Array, Array]:
        """Return the deviance, the score and the curvature."""

    @abstractmethod
    def residuals(self, position: Array) -> Array:
        """Return the slope of each row's log-likelihood (across) in each equation (down)."""

    def row_scores(self, position: Array) -> Array:
        scores = np.zeros((len(position), len(self.codes)))
        for places, residuals in zip(self.places, self.residuals(position), strict=True):
            scores[places] += self.x * residuals
        return scores

    @cached_property
    def maximum(self) -> Maximum:
        """Newton's method finds it, since the log-likelihood is concave."""
        position = step = np.zeros(self.places.max() + 1)
        position[self.places[:, 0]] = self.intercepts / self.x[0, 0]
        deviance, score, curvature = self.evaluate(position)
        for _ in range(MOST_STEPS):
            sizes, axes = np.linalg.eigh(curvature)
            if not sizes[0] > LEAST_INFORMATION * max(sizes[-1], 1):
                break
            root = axes / np.sqrt(sizes)
            step = root @ (score @ root)
            if np.abs(step[self.places] @ self.x).max() < LAST_MOVE:
                return Maximum(position + step, root, step, deviance)
            for _ in range(MOST_HALVINGS):
                if (found := self.evaluate(position + step))[0] <= deviance * (1 + ROUNDING):
                    break
                step = step / 2
            position, (deviance, score, curvature) = position + step, found
        return Maximum(position, None, step, deviance)


class Multinomial(LevelLikelihood):
    """An equation is the log of the odds of its level against the first."""

    @cached_property
    def places(self) -> Indices:
        return np.arange(self.others * len(self.x)).reshape(self.others, -1)

    @property
    def intercepts(self) -> Array:
        return np.asarray(np.log(self.totals[1:] / self.totals[0]))

    @staticmethod
    def probabilities(etas: Array) -> Array:
        odds = np.vstack([np.zeros_like(etas[0]), etas])
        odds = np.exp(odds - odds.max(axis=0))
        return np.asarray(odds / odds.sum(axis=0))

    @cached_property
    def _seen(self) -> Mask:
        return np.asarray(self.codes == np.arange(1, self.others + 1)[:, None])

    def residuals(self, position: Array) -> Array:
        return self.weights * (self._seen - self.probabilities(position[self.places] @ self.x)[1:])

    def evaluate(self, position: Array) -> tuple[float, Array, Array]:
        deviance, score, curvature = 0.0, np.zeros(self.places.shape), np.zeros((len(position), len(position)))
        for start in range(0, len(self.codes), BLOCK_ROWS):
            rows = slice(start, start + BLOCK_ROWS)
            x, weights, codes = self.x[:, rows], self.weights[rows], self.codes[rows]
            chances = self.probabilities(position[self.places] @ x)
            deviance -= 2 * float(weights @ np.log(chances[codes, np.arange(len(codes))]))
            score += weights * (self._seen[:, rows] - chances[1:]) @ x.T
            x = x * np.sqrt(weights)
            scaled = chances[1:, None] * x
            for places, own in zip(self.places, scaled @ x.T, strict=True):
                curvature[np.ix_(places, places)] += own
            scaled = scaled.reshape(len(position), -1)
            curvature -= scaled @ scaled.T
        return deviance, score.ravel(), curvature


class Cumulative(LevelLikelihood):
    """An equation is the log of the odds of its level or a higher one. They differ only in their intercepts.

    A row's probability is that of passing the cut below it, times that of not passing the cut above it, times
    1 - exp(-gap), where the gap is between the two intercepts. In that form no digits cancel.
    """

    @cached_property
    def places(self) -> Indices:
        slopes = np.arange(self.others, self.others + len(self.x) - 1)
        return np.array([[cut, *slopes] for cut in range(self.others)])

    @property
    def intercepts(self) -> Array:
        return np.asarray(LOGIT.eta(1 - self.totals.cumsum()[:-1] / self.totals.sum()))

    @staticmethod
    def probabilities(etas: Array) -> Array:
        shares = np.pad(-np.expm1(np.diff(etas, axis=0)), ((1, 1), (0, 0)), constant_values=1)
        shares[1:] *= LOGIT.mean(etas)
        shares[:-1] *= LOGIT.mean(-etas)
        return np.asarray(shares)

    def _parts(self, position: Array) -> tuple[Array, Array, Array]:
        """Return each row's chances of missing the cut below it and of passing the one above, and each level's gap."""
        cuts = np.array([np.inf, *(position[: self.others] * self.x[0, 0]), -np.inf])
        eta = position[self.others :] @ self.x[1:]
        short, past = 1 / (1 + np.exp(eta + cuts[self.codes])), 1 / (1 + np.exp(-eta - cuts[1:][self.codes]))
        return short, past, -np.diff(cuts)

    def residuals(self, position: Array) -> Array:
        (short, past, gaps), cuts = self._parts(position), np.arange(self.others)[:, None]
        push = 1 / np.expm1(gaps)[self.codes]
        return np.asarray(
            self.weights * ((self.codes == cuts + 1) * (short + push) - (self.codes == cuts) * (past + push))
        )

    def evaluate(self, position: Array) -> tuple[float, Array, Array]:
        (short, past, gaps), x, weights, unit = self._parts(position), self.x[1:], self.weights, self.x[0, 0]
        deviance = -2 * (weights @ np.log((1 - short) * (1 - past)) + self.totals @ np.log(-np.expm1(-gaps)))

        def by_cut(from_above: Array, from_below: Array) -> Array:
            return np.asarray(np.bincount(self.codes, from_above)[1:] + np.bincount(self.codes, from_below)[:-1])

        push, lower, upper = 1 / np.expm1(gaps), weights * short * (1 - short), weights * past * (1 - past)
        of_cuts = by_cut(weights * short, -weights * past) + np.diff(self.totals * push)
        widening = np.diff(np.eye(self.others + 1), axis=0)  # how far each cut (down) widens each gap (across)
        among_cuts = np.diag(by_cut(lower, upper)) + widening * (self.totals * push * (1 + push)) @ widening.T
        across = unit * np.reshape([by_cut(row * lower, row * upper) for row in x], (len(x), self.others))
        curvature = np.block([[unit**2 * among_cuts, across.T], [across, x * (lower + upper) @ x.T]])
        return float(deviance), np.append(unit * of_cuts, x @ (weights * (short - past))), curvature

    def slopes_by_cut(self) -> Estimates:
        """Take one step of a logistic fit at each cut, and give the coefficients cut after cut (Brant, 1990)."""
        x, own = self.x, self.maximum.position[self.places]
        passing = LOGIT.mean(own @ x)
        blocks = np.empty((self.others, len(x), self.others, len(x)))
        for high in range(self.others):
            for low in range(high + 1):
                blocks[high, :, low] = blocks[low, :, high] = (
                    x * (self.weights * passing[high] * (1 - passing[low])) @ x.T
                )
        inverses = np.linalg.pinv(np.einsum("ajak->ajk", blocks), hermitian=True)
        scores = self.weights * ((self.codes > np.arange(self.others)[:, None]) - passing) @ x.T
        root = inverses @ root_of(blocks.reshape(own.size, -1)).reshape(*own.shape, -1)
        return Estimates((own + np.vecdot(inverses, scores[:, None])).ravel(), root.reshape(own.size, -1))
