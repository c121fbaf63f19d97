"""These test what a logistic or Poisson fit assumes."""

from typing import NamedTuple

import numpy as np

from xlreg.numerics.distributions import chi_square_p
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.precise import Array, Indices

MOST_BANDS = 10  # as in Hosmer and Lemeshow's test
LEAST_VARIANCE = 4.0  # of a band's count, for it to be near enough to normal


class Scatter(NamedTuple):
    dispersion: float = np.nan  # Pearson's
    p: float = np.nan


def bands(values: Array, weights: Array, count: int) -> Indices:
    """Return each row's band of the values, from 0 up. Bands have about equal weight, and never part equal values."""
    distinct, places = np.unique(values.round(10) if np.ptp(values) > 1e-3 else values, return_inverse=True)
    totals = np.bincount(places, weights)
    if len(distinct) <= count:
        return places
    band = np.minimum((totals.cumsum() - totals / 2) / totals.sum() * count, count - 1).astype(np.intp)
    return np.unique(band, return_inverse=True)[1][places]


def calibration_bands(fit: LikelihoodFit) -> Indices:
    """The bands have equal variance, and not equal rows, so that none expects too few events to be judged."""
    variances = fit.counts.moments(fit.eta)[1]
    count = int(np.clip(variances.sum() // LEAST_VARIANCE, 1, MOST_BANDS))
    band = bands(fit.eta, variances, count)
    while band.max() and (totals := np.bincount(band, variances)).min() < LEAST_VARIANCE / 2:
        band = band - (band >= max(int(totals.argmin()), 1))  # the thinnest joins its neighbour
    return band


def overdispersion(fit: LikelihoodFit, unweighted: Counts, weights: Array | None) -> Scatter:
    """Tell whether the counts scatter more than the model allows.

    Pearson's statistic is upset by rows that expect almost no events, and Dean's (1992) by rows that expect very
    many, so the p is the larger of the two. A weight is taken as the number of times that its row occurs.
    """
    times = np.where(fit.separated, 0.0, 1.0 if weights is None else weights)
    df = times.sum() - fit.leverage[~fit.separated].sum()
    residuals, variances = unweighted.moments(fit.eta)
    skews = unweighted.variance_slopes(fit.eta)
    # A single trial has no room to scatter: its squared residual follows from its residual.
    room = 1 - unweighted.single_trial_share
    spread = 2 * times @ (variances**2 * room)
    if df < 1.5 or not spread > 0:
        return Scatter()
    pearson = float(times @ np.where(residuals == 0, 0, residuals**2 / variances))
    excess = times @ (residuals**2 - skews * residuals - variances) + fit.leverage @ (variances * (times > 0))
    like = 2 * (times @ (variances * room)) ** 2 / spread  # the df of a chi-square with the same shape
    dean = chi_square_p(max(like + excess * np.sqrt(2 * like / spread), 0), like)
    return Scatter(pearson / df, max(chi_square_p(pearson, df), dean))
