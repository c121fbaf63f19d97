"""Any model can have a robust covariance (White; MacKinnon and White; Newey and West; Liang and Zeger)."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from xlreg.numerics.clusters import crossing
from xlreg.numerics.precise import Array, Indices

LEVERAGE_OF_ONE = 1 - 1e-11  # allowing for rounding

Sums = Callable[[Array, Indices | None], Array]  # as `cluster_sums`, for some effects


class Sandwich(NamedTuple):
    errors: str  # HC0 to HC3, newey-west or clustered
    lags: int | None = None
    clusters: Indices | None = None  # a number for each row, from 0
    times: Array | None = None  # for newey-west, each row's period; without them, the rows follow one another
    crossed: Indices | None = None  # a second way to cluster the rows

    @property
    def is_clustered(self) -> bool:
        return self.clusters is not None

    @property
    def ways(self) -> list[Indices]:
        return [each for each in (self.clusters, self.crossed) if each is not None]

    @property
    def cluster_count(self) -> int:
        """Count the clusters of the way that has fewer."""
        return min((int(np.count_nonzero(np.bincount(each))) for each in self.ways), default=0)

    @property
    def needs_leverage(self) -> bool:
        return self.errors in ("HC2", "HC3")

    def lags_for(self, rows: int) -> int:
        """The default is Newey and West's rule."""
        return int(4 * (rows / 100) ** (2 / 9)) if self.lags is None else self.lags

    def on_rows(self, rows: np.ndarray) -> "Sandwich":
        return self._replace(
            clusters=None if self.clusters is None else self.clusters[rows],
            times=None if self.times is None else self.times[rows],
            crossed=None if self.crossed is None else self.crossed[rows],
        )

    def scores(self, effects: Array, residuals: Array, leverage: Array | None, coefficients: int) -> Array:
        """`effects` says how far each estimate (down) moves for each unit of a row's residual (across)."""
        return self.root(partial(cluster_sums, effects), residuals, leverage, coefficients)

    def root(self, sums: Sums, residuals: Array, leverage: Array | None, coefficients: int) -> Array:
        """Return rows whose inner products are the covariance. Only HC2 and HC3 need the leverage."""
        n, spare = len(residuals), np.float64(len(residuals) - coefficients)

        def clustered(clusters: Indices) -> Array:
            count = np.float64(np.count_nonzero(np.bincount(clusters)))
            return np.asarray(sums(residuals, clusters) * np.sqrt(count / (count - 1) * (n - 1) / spare))

        if len(self.ways) == 2:  # Cameron, Gelbach and Miller (2011), with any negative variance set to zero
            one, other, both = map(clustered, (*self.ways, crossing(self.ways)))
            return root_of(one @ one.T + other @ other.T - both @ both.T)
        if self.clusters is not None:
            return clustered(self.clusters)
        if self.errors == "newey-west":
            rows = np.arange(n)
            return _moving_sums(sums(residuals, rows), rows if self.times is None else self.times, self.lags_for(n) + 1)
        if self.needs_leverage and leverage is not None:
            free = (1 - leverage) ** (0.5 if self.errors == "HC2" else 1.0)
            residuals = np.where(leverage <= LEVERAGE_OF_ONE, residuals / free, 0)
        return sums(residuals * np.sqrt(n / spare) if self.errors == "HC1" else residuals, None)


def cluster_sums(effects: Array, residuals: Array, clusters: Indices | None) -> Array:
    """Sum each row's effects times its residual, in each cluster. With no clusters, each row stays on its own."""
    if clusters is None:
        return effects * residuals
    return np.array([np.bincount(clusters, row * residuals) for row in effects])


def _moving_sums(scores: Array, times: np.ndarray, span: int) -> Array:
    """Bartlett's weights are the overlaps of moving sums, so the cost grows with neither the lags nor the gaps."""
    order = np.argsort(times, kind="stable")
    times, running = times[order], np.cumsum(np.pad(scores[:, order], ((0, 0), (1, 0))), axis=1)
    changes = np.union1d(times, times + span)  # where a row enters or leaves the window
    entered, left = (np.searchsorted(times, changes[:-1] - back, "right") for back in (0, span))
    return np.asarray((running[:, entered] - running[:, left]) * np.sqrt(np.diff(changes) / span))


def root_of(covariance: Array) -> Array:
    """Return a matrix whose product with its own transpose is this covariance, which may be singular."""
    if not np.isfinite(covariance).all():
        return np.full_like(covariance, np.nan)
    variances, axes = np.linalg.eigh(covariance)
    root: Array = axes * np.sqrt(np.where(variances > 1e-15 * variances[-1:], variances, 0))
    return root
