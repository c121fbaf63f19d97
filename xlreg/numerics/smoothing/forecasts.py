"""Forecasts are given in y's own units, with the limits of each period and of a total."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xlreg.numerics.distributions import critical_t, critical_ts
from xlreg.numerics.precise import Array, quiet
from xlreg.numerics.smoothing import seasons
from xlreg.numerics.smoothing.predictors import fit_effects
from xlreg.numerics.smoothing.seasons import count, mean, repeated, times_of
from xlreg.numerics.smoothing.smoother import Gains, carried, fit_views, periods_unseen

WIDENING = 1.1  # of the textbook interval, which knows nothing of the future's own surprises
# A straight line replaces the views where its squared misses are under this share of theirs, and where the evidence,
# as twice the log of the likelihood ratio, is at least this.
LINE_SHARE, LINE_EVIDENCE = 0.7, 10


class Smoothed:
    """`values` has, for every period of every series, what was expected from the values before it.

    `x` has any predictors of each series, for all its periods.
    """

    @quiet
    def __init__(self, y: Array, cycles: tuple[int, ...], x: Sequence[Array] = ()) -> None:
        self.cycle = cycles[0] if cycles else 1
        self.least = np.where((y < 0).any(axis=0), -np.inf, 0.0)
        self.closed = seasons.closed_periods(y, self.cycle)
        y = np.where(self.closed, np.nan, y)
        y = self._without_effects(y, x)

        # Square roots even out swings that grow with the level, but would lose much of the total of occasional demand.
        is_occasional = seasons.is_occasional(y)
        self.is_rooted = ~(y < 0).any(axis=0) & ~is_occasional
        scaled = np.where(self.is_rooted, np.sqrt(y), y)
        self.spikes = seasons.spikes(scaled, cycles) & ~is_occasional
        y, scaled = np.where(self.spikes, np.nan, y), np.where(self.spikes, np.nan, scaled)
        self.is_known = ~np.isnan(y)

        views = fit_views(scaled, cycles)
        self.variance, self.gains, self.df = views.variance, views.gains, views.df
        self.ratios = views.ratios
        self.centre = views.expected.mean(axis=1)
        self.doubt = (views.expected[:, 0] - views.expected[:, 1]) / 2  # an error that all the periods share
        self.is_line = np.zeros(y.shape[1], bool)
        for cycle in sorted({1, self.cycle}):
            self._try_line(y, cycle)
        self.values = self._in_units(self.centre, self.variance.mean(axis=0) * self.ratios**2)

    def _without_effects(self, y: Array, x: Sequence[Array]) -> Array:
        """Return y as it would have been with each predictor at its mean."""
        self.factor, self.shift = np.ones_like(y), np.zeros_like(y)
        self.effects = [fit_effects(y[: len(own), at], own, self.cycle) for at, own in enumerate(x)]
        self.effect_roots: list[Array] = []
        for at, (own, effects) in enumerate(zip(x, self.effects, strict=True)):
            gaps = own - own[~np.isnan(y[: len(own), at])].mean(axis=0)
            change, root = (gaps @ np.nan_to_num(each) for each in effects.coefficients)
            self.effect_roots.append(root)
            if effects.are_ratios:
                self.factor[: len(own), at] = np.exp(change)
            else:
                self.shift[: len(own), at] = change
        return (y - self.shift) / self.factor

    def _try_line(self, y: Array, cycle: int) -> None:
        """The views hedge, which wastes a history that keeps closely to one line, with or without a fixed season."""
        n, periods = count(y), np.arange(len(y))[:, None]
        intercepts, slope, slope_error = seasons.line(y, cycle)
        line, df = repeated(intercepts, len(y)) + slope * periods, n - cycle - 1
        variance = mean((y - line) ** 2) * n / df
        share = variance / (mean((y - self._unscaled(self.centre)) ** 2) * n / self.df)
        wins = (share < LINE_SHARE) & (-df * np.log(share) > LINE_EVIDENCE) & (n >= 2 * cycle) & (df > 0)
        wins &= (~np.isnan(line) | self.closed).all(axis=0) & ~(self.is_line & (self.variance[0] < 1e-24 * mean(y * y)))
        self.is_line |= wins
        self.is_rooted &= ~wins
        self.centre = np.where(wins, line, self.centre)
        self.doubt = np.where(wins, np.sqrt(variance) * slope_error * (periods - mean(times_of(y))), self.doubt)
        self.variance = np.where(wins, variance * (1 + cycle / n), self.variance)
        self.gains = Gains(*(np.where(wins, 0, gain) for gain in self.gains))
        self.df = np.where(wins, df, self.df)
        self.ratios = np.where(wins, 1, self.ratios)

    def _unscaled(self, scaled: Array) -> Array:
        return np.where(self.is_rooted, np.maximum(scaled, 0) ** 2, scaled)

    def _in_units(self, scaled: Array, variance: Array | float = 0.0) -> Array:
        """The mean of a square exceeds the square of the mean by the variance, which a total must not lose."""
        values = (self._unscaled(scaled) + self.is_rooted * variance) * self.factor + self.shift
        return np.where(self.closed, 0, np.maximum(values, self.least))

    @cached_property
    def _carried(self) -> Array:
        return carried(self.gains, self.cycle, len(self.centre))

    @cached_property
    def errors(self) -> Array:
        """These are the errors of `centre`. They grow with each period since the last value."""
        variances = (np.cumsum(self._carried**2, axis=0) * self.variance).mean(axis=1)
        own = np.take_along_axis(variances, periods_unseen(self.is_known), axis=0)
        return np.asarray(np.sqrt(own * self.ratios**2 + self.doubt**2))

    def _effect_errors(self, series: int) -> Array:
        """Return how far each independent error of the coefficients moves each period's value."""
        root: Array = self.effect_roots[series]
        return root * self.values[: len(root), series, None] if self.effects[series].are_ratios else root

    @quiet
    def limits(self, level: float) -> tuple[Array, Array]:
        critical, further = WIDENING * critical_ts(self.df.astype(int), level), np.zeros_like(self.values)
        for series, root in enumerate(self.effect_roots):
            further[: len(root), series] = np.linalg.norm(self._effect_errors(series), axis=1)
        below, above = (
            np.hypot(self._in_units(self.centre + side * critical * self.errors) - self.values, critical * further)
            for side in (-1, 1)
        )
        return np.maximum(self.values - below, self.least), np.where(self.closed, 0, self.values + above)

    @quiet
    def total_margin(self, series: int, periods: np.ndarray, level: float) -> float:
        """This is for the sum of these periods, all after the last value.

        Each one's miss is carried into the later ones.
        """
        first = int(np.flatnonzero(self.is_known[:, series])[-1]) + 1
        slopes = np.where(self.is_rooted[series], 2 * np.hypot(self.centre[:, series], self.errors[:, series]), 1)
        weights = np.zeros(periods.max() + 1 - first)
        weights[periods - first] = (slopes * self.factor[:, series] * ~self.closed[:, series])[periods]
        shares = self._carried[: len(weights), :, series].T
        own = np.array(
            [
                np.convolve((weights * self.ratios[first : first + len(weights), series])[::-1], view)[: len(weights)]
                for view in shares
            ]
        )
        variance = ((own**2).sum(axis=1) * self.variance[:, series]).mean()
        variance += (weights @ self.doubt[first : first + len(weights), series]) ** 2
        if self.effects:
            variance += (self._effect_errors(series)[periods].sum(axis=0) ** 2).sum()
        return float(WIDENING * critical_t(int(self.df[series]), level) * np.sqrt(variance))
