"""Standard errors and tests: classical, scaled by the dispersion, or robust.

All of it works in the fit's coordinates, where the classical covariance is the identity.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlreg.numerics.estimates import Estimates, JointTest, deviance_test
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.precise import Array, lengths, quiet
from xlreg.numerics.sandwich import Sandwich, root_of

OUTSIDE = 1e-7  # of its size: what a column must have beyond a model's own, to count as more than rounding


@dataclass(frozen=True)
class Inference:
    fit: LikelihoodFit
    sandwich: Sandwich | None = None
    quasi: bool = False

    @property
    def df(self) -> float:
        if self.sandwich and self.sandwich.is_clustered:
            return self.sandwich.cluster_count - 1
        return self.fit.df if self.quasi else np.inf

    @property
    def dispersion(self) -> float:
        """The dispersion by which the errors are scaled."""
        return self.fit.dispersion if self.quasi else 1.0

    @cached_property
    def _robust_root(self) -> Array:
        assert self.sandwich
        fit = self.fit
        leverage = fit.leverage if self.sandwich.needs_leverage else None
        scores = self.sandwich.scores(fit.coordinates, np.where(fit.separated, 0, fit.scores), leverage, fit.rank)
        # A separated row has no residual to speak of, which would make its coefficient look exact.
        assumed = fit.coordinates[:, fit.separated] * np.sqrt(fit.information[fit.separated])
        return root_of((scores @ scores.T + assumed @ assumed.T) * (1 if fit.df else np.nan))

    @quiet
    def covariance_root(self, coordinates: Array) -> Array:
        """The root for some linear combinations, each given as a row of `fit.root` or one from `fit.at`."""
        if not self.sandwich:
            return coordinates * np.sqrt(self.dispersion) if self.quasi else coordinates
        root: Array = coordinates @ self._robust_root
        if self.sandwich.needs_leverage:  # HC2 and HC3 cannot judge what leans on a row of leverage 1
            pinned = self.fit.leverage == 1
            axes = self.fit.coordinates[:, pinned] * np.sqrt(self.fit.information[pinned])
            root[lengths(coordinates @ axes) > OUTSIDE * lengths(coordinates)] = np.nan
        return root

    @quiet
    def test(self, smaller: LikelihoodFit, larger: LikelihoodFit) -> JointTest:
        """Compare two nested models of this fit's rows by likelihood ratio, or with robust errors by Wald's test."""
        df, gain = larger.rank - smaller.rank, max(smaller.deviance - larger.deviance, 0.0)
        if not df:
            return JointTest(0, 0.0, np.nan, np.nan)
        if self.sandwich:
            directions = np.linalg.qr(_inside(smaller, larger).T, mode="complete").Q.T[smaller.rank :]
            root = (self if larger is self.fit else replace(self, fit=larger)).covariance_root(directions)
            test = Estimates(directions @ larger.effects, root).all_zero_test(self.df, self.sandwich.is_clustered)
            return test._replace(gain=gain)
        return deviance_test(gain, df, self.dispersion, self.df)


def is_nested(smaller: LikelihoodFit, larger: LikelihoodFit) -> bool:
    outside = smaller.coordinates - _inside(smaller, larger) @ larger.coordinates
    return bool((lengths(outside) <= OUTSIDE * lengths(smaller.coordinates)).all())


def _inside(smaller: LikelihoodFit, larger: LikelihoodFit) -> Array:
    """A row for each of the smaller model's coordinates, in those of the larger."""
    return (smaller.coordinates * larger.information) @ larger.coordinates.T


@quiet
def variance_inflation(root: Array, intercept: bool) -> Array:
    """The VIFs from the classical covariance's root alone, which saves a pass over the data. The intercept has none."""
    inflation, slopes = np.full(len(root), np.nan), np.flatnonzero(np.isfinite(root).all(axis=1))[int(intercept) :]
    own = root[slopes, int(intercept) :]
    if len(own) == own.shape[1]:
        inflation[slopes] = lengths(np.linalg.inv(own / lengths(own)[:, None]).T.astype(float)) ** 2
    return np.where(inflation < 1 + 1e-12, 1.0, inflation)
