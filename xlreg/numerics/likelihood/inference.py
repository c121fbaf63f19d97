"""A fit of counts gives robust errors, each row's influence, and a test of whether groups of rows differ.

All of it works in the fit's coordinates, where the classical covariance is the identity.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.numerics.estimates import Estimates, JointTest, RowInfluence, common_value
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.likelihood.newton import MOST_HALVINGS, MOST_STEPS
from xlreg.numerics.precise import Array, Indices, Mask, Pair, lengths
from xlreg.numerics.sandwich import Sandwich, root_of

OUTSIDE = 1e-7  # of its size: what a column must have beyond a model's own, to count as more than rounding
RIDGE = 1e-12  # beside the whole data's information: it lets a step be taken where a group has none
LAST_GAIN = 1e-11  # in the deviance


class RobustErrors:
    def __init__(self, fit: LikelihoodFit, sandwich: Sandwich) -> None:
        self.fit, self.sandwich = fit, sandwich
        leverage = fit.leverage if sandwich.needs_leverage else None
        scores = sandwich.scores(fit.coordinates, np.where(fit.separated, 0, fit.scores), leverage, fit.rank)
        # A separated row has no residual to speak of, which would make its coefficient look exact.
        assumed = self._axes(fit.separated)
        self._root = root_of((scores @ scores.T + assumed @ assumed.T) * (1 if fit.df else np.nan))

    def _axes(self, rows: Mask) -> Array:
        return self.fit.coordinates[:, rows] * np.sqrt(self.fit.information[rows])

    def root(self, coordinates: Array) -> Array:
        """Return the root for some linear combinations, each given as a row of `fit.root` or one from `fit.at`."""
        root: Array = coordinates @ self._root
        if self.sandwich.needs_leverage:  # HC2 and HC3 cannot judge what leans on a row of leverage 1
            root[lengths(coordinates @ self._axes(self.fit.leverage == 1)) > OUTSIDE * lengths(coordinates)] = np.nan
        return root

    def test(self, smaller: LikelihoodFit, df: float) -> JointTest:
        """Test all that the fit adds to one that is nested in it, by Wald's test."""
        directions = np.linalg.qr(_inside(smaller, self.fit).T, mode="complete").Q.T[smaller.rank :]
        added = Estimates(directions @ self.fit.effects, self.root(directions))
        return added.all_zero_test(df, self.sandwich.is_clustered)


class OneStepInfluence(RowInfluence):
    """It takes one step from the whole fit. The formulas are Pregibon's, and R's."""

    is_exact = False

    def __init__(self, fit: LikelihoodFit, root: Array, dispersion: float) -> None:
        """`root` is the fit's, for the coefficients as they are shown."""
        super().__init__(fit.leverage, fit.pearson_residuals / np.sqrt(dispersion), fit.rank)
        self.fit, self.root, self.dispersion = fit, root, dispersion

    @cached_property
    def studentized(self) -> Array:
        return self.fit.deviance_residuals / np.sqrt(self.free * self.dispersion)

    @property
    def pulls(self) -> Array:
        """A separated row has no residual to speak of, so its pull is unknown."""
        return self.root @ self.fit.coordinates * np.where(self.fit.separated, np.nan, self.fit.scores)

    def changes_without(self, rows: Indices) -> Array:
        responses = self.fit.at([column.part(rows) for column in self.fit.x])[1] @ self.root.T
        return -responses * (self.fit.scores[rows] / self.free[rows])[:, None]


def is_nested(smaller: LikelihoodFit, larger: LikelihoodFit) -> bool:
    outside = smaller.coordinates - _inside(smaller, larger) @ larger.coordinates
    return bool((lengths(outside) <= OUTSIDE * lengths(smaller.coordinates)).all())


def _inside(smaller: LikelihoodFit, larger: LikelihoodFit) -> Array:
    """Return a row for each of the smaller model's coordinates, in those of the larger."""
    return (smaller.coordinates * larger.information) @ larger.coordinates.T


def variance_inflation(root: Array, intercept: bool) -> Array:
    """Find the VIFs from the classical covariance's root, with no pass over the data. The intercept has none."""
    inflation, slopes = np.full(len(root), np.nan), np.flatnonzero(np.isfinite(root).all(axis=1))[int(intercept) :]
    own = root[slopes, int(intercept) :]
    if len(own) == own.shape[1]:
        inflation[slopes] = lengths(np.linalg.inv(own / lengths(own)[:, None]).T.astype(float)) ** 2
    return np.where(inflation < 1 + 1e-12, 1.0, inflation)


def score_for_sharing(whole: LikelihoodFit, groups: Sequence[LikelihoodFit], directions: Array) -> float:
    """Rao's statistic is the fall in the deviance that the shared fit's slopes promise, if the groups are set free.

    That fit is found by Newton's method in all the groups at once, with steps that keep the coefficients common.
    `directions` has their rows of the whole fit's root.
    """
    sizes = np.array([group.n for group in groups])
    starts, directions = sizes.cumsum() - sizes, directions / lengths(directions)[:, None]
    events, exposures = np.hstack([(group.counts.events, group.counts.sizes) for group in groups])
    counts = replace(whole.counts, events=events, sizes=exposures)
    eta, rows = whole.at([Pair(np.concatenate([g.x[at].high for g in groups])) for at in range(len(whole.x))])
    deviance, spans = counts.deviances(eta).sum(), list(map(slice, starts, starts + sizes))

    def inverses(weights: Array) -> Array:
        scaled = rows * np.sqrt(weights)[:, None]
        products = np.array([own.T @ own for own in map(scaled.__getitem__, spans)])
        return np.linalg.inv(products + RIDGE * np.eye(whole.rank)).astype(float)

    for _ in range(MOST_STEPS):
        slopes, curvatures = counts.curvatures(eta)
        scores = np.add.reduceat(rows * slopes[:, None], starts)
        covariances = inverses(curvatures)
        free, along = np.vecdot(covariances, scores[:, None]), covariances @ directions.T
        wanted, precisions = free @ directions.T, np.linalg.inv(directions @ along).astype(float)
        steps = free + np.vecdot(along @ precisions, (common_value(wanted, precisions) - wanted)[:, None])
        move = np.vecdot(rows, steps.repeat(sizes, axis=0))
        if np.vdot(steps, scores) < LAST_GAIN * max(1.0, deviance / 1000):
            slopes, information = counts.scores(eta + move)
            scores = np.add.reduceat(rows * slopes[:, None], starts)
            return float(np.vdot(scores, np.vecdot(inverses(information), scores[:, None])))
        for _ in range(MOST_HALVINGS):
            if (lower := counts.deviances(eta + move).sum()) <= deviance:
                break
            move /= 2
        eta, deviance = eta + move, lower
    return np.nan
