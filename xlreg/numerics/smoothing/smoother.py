"""Follow the recent level and season, and average two views: the long-run trend goes on, or the recent trend fades.

Each view is Holt and Winters' method, with the variances of Hyndman, Koehler, Ord and Snyder (2008). A gap teaches
nothing, so the periods to come are simply a gap at the end. The constants were set on the M3 and tourism competitions.
"""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from xlreg.numerics.precise import Array, Mask
from xlreg.numerics.smoothing.seasons import count, line, mean, repeated, spans, starting_season, without_jumps

LEVEL_GAINS, TREND_GAINS, SEASON_GAINS = (0.05, 0.2, 0.4, 0.6, 0.8, 1.0), (0.05, 0.2), (0.1, 0.3, 0.6)
FADING = 0.9  # what is left of the recent trend after each period
FIRST_VALUES = 4  # that give the starting level, or else a whole cycle
LEAST_DF = 3
RATIO_CYCLES = 3  # With fewer, a season that is added was found to do better.


class Gains(NamedTuple):
    """The level, the trend and the season each take up a share of each miss. A share of the trend lasts."""

    level: Array
    trend: Array
    season: Array
    fading: Array


class Views(NamedTuple):
    """Each series has two accounts. The last axis is the series, and the one before it the view."""

    expected: Array  # in each period, from the values before it
    variance: Array  # of a miss one period ahead
    gains: Gains
    df: Array
    ratios: Array  # by which the season multiplies each period, and its miss


def _grid(trend_gains: tuple[float, ...], fading: float) -> Array:
    settings = product(LEVEL_GAINS, trend_gains, SEASON_GAINS)
    return np.unique(
        [(level, level * trend, (1 - level) * season, fading) for level, trend, season in settings], axis=0
    )


STEADY, FADES = _grid((0.0,), 1.0), _grid(TREND_GAINS, FADING)


def fit_views(values: Array, cycles: tuple[int, ...]) -> Views:
    """The shortest cycle's season is followed as it changes. A longer one, such as the year in daily data, is fixed.

    In a series that is always above zero, the season starts as a ratio, so that its swings grow with the level.
    """
    length, n, span = len(values), count(values), spans(values)
    cycle = cycles[0] if cycles else 1
    is_ratio = ~(values <= 0).any(axis=0) & (span >= RATIO_CYCLES * cycle)
    season, kept = starting_season(without_jumps(np.where(is_ratio, np.log(values), values), cycles), cycle)
    ratios = repeated(np.where(is_ratio, np.exp(season), 1), length)
    values, season = values / ratios, np.where(is_ratio, 0, season)
    steady, fixed, df = without_jumps(values, cycles), np.zeros_like(values), n - 3 - kept * (cycle - 1)
    for longer in cycles[1:]:
        pattern, share = starting_season(steady - fixed - repeated(season, length), longer)
        is_seen_twice = span >= 2 * longer
        fixed += repeated(pattern, length) * is_seen_twice
        df -= share * longer * is_seen_twice
    values = values - fixed

    adjusted, own_cycle = steady - fixed - repeated(season, length), np.where(span >= cycle, cycle, 1)
    trend = line(adjusted)[1] * np.maximum(0, 1 - own_cycle / n)
    is_early = np.cumsum(~np.isnan(values), axis=0) <= np.maximum(FIRST_VALUES, own_cycle)
    (first,), slope, _ = line(np.where(is_early, adjusted, np.nan))
    start = first - slope, trend, season

    def gains_of(settings: Array) -> Gains:
        gains = Gains(*settings)
        return gains._replace(season=gains.season * (own_cycle > 1))

    grid = np.vstack([STEADY, FADES]).T
    squares = np.zeros((grid.shape[1], values.shape[1]))
    for _, misses in _follow(values[: int(span.max())], start, gains_of(grid[:, :, None])):
        squares += misses * misses
    best = np.array([squares[: len(STEADY)].argmin(axis=0), len(STEADY) + squares[len(STEADY) :].argmin(axis=0)])
    gains = gains_of(grid[:, best])
    expected = np.array([each for each, _ in _follow(values, start, gains)]) + fixed[:, None]
    expected *= ratios[:, None]

    # Where the season has used up the history, the misses are too small to go by, and the plain moves fill in.
    moves = np.nan_to_num(mean(np.diff(values * ratios, axis=0) ** 2))
    squares = np.take_along_axis(squares, best, axis=0) + moves * np.clip(0.5 - df, 0, LEAST_DF)
    df = np.maximum(df, LEAST_DF)
    return Views(expected, squares / df, gains, df, ratios)


def _follow(values: Array, start: tuple[Array, Array, Array], gains: Gains) -> Iterator[tuple[Array, Array]]:
    """Yield what each setting of the gains expects of each series in each period, and how far it misses."""
    zeros = np.zeros((len(gains.level), values.shape[1]))
    level, trend, season = start[0] + zeros, start[1] + zeros, start[2][:, None] + zeros
    for period, (value, is_known) in enumerate(zip(np.nan_to_num(values), ~np.isnan(values), strict=True)):
        place = season[period % len(season)]
        trend *= gains.fading
        level += trend
        expected = level + place
        misses = (value - expected) * is_known
        yield expected, misses
        level += gains.level * misses
        trend += gains.trend * misses
        place += gains.season * misses


def carried(gains: Gains, cycle: int, length: int) -> Array:
    """Return how much of one period's miss is still in the series 0, 1, 2 and so on periods later."""
    later = np.arange(1, length)[:, None, None]
    shares = gains.level + gains.trend * np.cumsum(gains.fading**later, axis=0) + gains.season * (later % cycle == 0)
    return np.concatenate([np.ones((1, *shares.shape[1:])), shares])


def periods_unseen(is_known: Mask) -> np.ndarray:
    """Count, for each period, how many have passed without a value just before it."""
    periods = np.arange(len(is_known))[:, None]
    latest = np.maximum.accumulate(np.where(is_known, periods, -1), axis=0)
    return np.asarray(periods - 1 - np.vstack([np.full_like(latest[:1], -1), latest[:-1]]))
