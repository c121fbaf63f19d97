"""Before a history is smoothed, the whole of it gives its line, its season, and the values that do not belong."""

import numpy as np

from xlreg.numerics.precise import Array, Indices, Mask

NOISY_SEASON = (0.75, 1.5)  # the F at or below which a season is taken for noise: with about two cycles, and with more
FAR = 4  # a spike or a jump is this many times the size that nine moves in ten stay within
ECHO = 3  # and this many times anything at the same point of the cycles beside it
FEWEST_MOVES = 8  # to judge either by
MOST_ZEROS = 0.1  # as a share of the values. A series with more is one of occasional demand.


def count(values: Array) -> Indices:
    return np.asarray(np.count_nonzero(~np.isnan(values), axis=0))


def mean(values: Array) -> Array:
    """Average each column over its known values. The mean is NaN where there are none."""
    return np.asarray(np.nansum(values, axis=0) / count(values))


def times_of(values: Array) -> Array:
    """Return the period of each known value."""
    return np.where(np.isnan(values), np.nan, np.arange(len(values))[:, None])


def spans(values: Array) -> Array:
    """Return the number of periods up to each series' last value."""
    return np.asarray(len(values) - np.isnan(values[::-1]).argmin(axis=0))


def repeated(season: np.ndarray, length: int) -> np.ndarray:
    return season[np.arange(length) % len(season)]


def _by_cycle(values: Array, cycle: int) -> Array:
    padded = np.pad(values, ((0, -len(values) % cycle), (0, 0)), constant_values=np.nan)
    return padded.reshape(-1, cycle, values.shape[1])


def line(values: Array, cycle: int = 1) -> tuple[Array, Array, Array]:
    """Fit an intercept for each place in the cycle and a slope, and give the slope's error for a scatter of 1."""
    y, t = _by_cycle(values, cycle), _by_cycle(times_of(values), cycle)
    mean_y, mean_t = mean(y), mean(t)
    spread = np.nansum((t - mean_t) ** 2, axis=(0, 1))
    slope = np.nan_to_num(np.nansum((y - mean_y) * (t - mean_t), axis=(0, 1)) / spread)
    return mean_y - slope * mean_t, slope, spread**-0.5


def starting_season(values: Array, cycle: int) -> tuple[Array, Array]:
    """Return each place's mean gap from a moving average, shrunk as far as it could be noise, and the share kept.

    A single cycle cannot tell its season from its noise, so it is repeated as it stands. Less than that has no season.
    """
    if cycle == 1:
        return np.zeros_like(values[:1]), np.zeros(values.shape[1])
    intercepts, slope, _ = line(values, cycle)
    level = values - slope * times_of(values)
    gaps = level - _moving_average(level - repeated(intercepts, len(values)), cycle)
    season = mean(_by_cycle(gaps, cycle))
    noise = np.nansum((gaps - repeated(season, len(values))) ** 2, axis=0)
    season -= mean(season)
    signal = (count(_by_cycle(values, cycle)) * np.nan_to_num(season) ** 2).sum(axis=0) / (count(season) - 1)
    df = (count(values) - count(season) - 1) * (1 - 1 / cycle)
    kept = np.where(df > 0, np.nan_to_num(1 - np.where(df < cycle, *NOISY_SEASON) * noise / df / signal).clip(min=0), 1)
    kept *= spans(values) >= cycle
    return np.nan_to_num(season) * kept, kept


def _moving_average(values: Array, cycle: int) -> Array:
    """Average over one cycle, centred, or over what there is of it near a gap or an end."""

    def sums(each: Array) -> Array:
        running = np.cumsum(np.pad(each, ((cycle // 2 + 1, cycle // 2), (0, 0))), axis=0)
        windows = running[cycle:] - running[:-cycle]
        return windows if cycle % 2 else windows[1:] + windows[:-1]

    return sums(np.nan_to_num(values)) / sums(np.where(np.isnan(values), 0.0, 1.0))


def is_occasional(y: Array) -> Mask:
    return np.asarray(np.count_nonzero(y == 0, axis=0) > MOST_ZEROS * count(y))


def closed_periods(y: Array, cycle: int) -> Mask:
    """Mark the places in the cycle that are always zero in an otherwise busy series, as a shop's Sundays are."""
    cycles = _by_cycle(y, cycle)
    closed = repeated((count(cycles) >= 2) & ~(np.abs(cycles) > 0).any(axis=0), len(y))
    others = np.where(closed, np.nan, y)
    return np.asarray(closed & ~is_occasional(others) & (count(others) >= FEWEST_MOVES))


def spikes(values: Array, cycles: tuple[int, ...]) -> Mask:
    """Return the values that lie far outside both their neighbours. The last value's are the two before it."""
    before, after = _shifted(values, 1), _shifted(values, -1)
    after = np.where(np.isnan(after), _shifted(values, 2), after)
    outside = values - np.clip(values, np.minimum(before, after), np.maximum(before, after))
    return _stands_out(np.abs(outside), values, cycles)


def without_jumps(values: Array, cycles: tuple[int, ...]) -> Array:
    """One leap to a new level is neither a trend nor a season."""
    moves = values - _shifted(values, 1)
    is_jump = _stands_out(np.abs(moves), values, cycles) & ~is_occasional(values)
    return np.asarray(values - np.cumsum(np.where(is_jump, moves, 0), axis=0))


def _stands_out(sizes: Array, values: Array, cycles: tuple[int, ...]) -> Mask:
    """Tell whether each size is far beyond the series' usual move, and beyond anything that a cycle could explain."""
    moves = np.sort(np.abs(values - _shifted(values, 1)), axis=0)
    usual = np.take_along_axis(moves, (0.9 * (count(moves) - 1)).astype(np.intp)[None], axis=0)
    found = (sizes > FAR * usual) & (count(moves) >= FEWEST_MOVES)
    for cycle in cycles:
        # A yearly peak may fall a week or a day later than last year's.
        apart = [cycle] if cycle <= 24 else [cycle - 1, cycle, cycle + 1]
        echo = np.fmax.reduce([_shifted(sizes, side * each) for each in apart for side in (1, -1)])
        is_seen_once = np.isnan(echo) & (spans(values) >= cycle)
        found &= ~(sizes <= ECHO * echo) & ~is_seen_once
    return np.asarray(found)


def _shifted(values: Array, periods: int) -> Array:
    """Return the value so many periods earlier."""
    padded = np.pad(values, ((max(periods, 0), max(-periods, 0)), (0, 0)), constant_values=np.nan)
    return padded[: len(values)] if periods > 0 else padded[-len(values) :]
