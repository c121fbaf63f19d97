"""Each window of rows gets a fit, and no error builds up along them.

A window's sums are the end of one chunk plus the start of the next, so nothing is ever subtracted. They are taken in
the orthonormal basis of an exact fit to the stretch around them. Windows that are ill conditioned even there are done
again in shorter stretches, down to one window, where the exact fit is the answer.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, Mask, lengths

SMALLEST_PIVOT = 1e-4  # as a share of its diagonal entry: about 12 digits are left
STRETCH_CELLS = 400_000


def rolling(
    whole: Fit, window: int, changes: Iterable[tuple[Array, int]], with_errors: bool = False
) -> tuple[Array, Array | None, Array]:
    """Give each window's coefficients (down), classical errors and R-squared; NaN where it cannot be fitted.

    `changes` has values that must change so many times within a window, if it is to be fitted.
    """
    count = whole.n - window + 1
    coefficients, residual_lengths = np.full((len(whole.x), count), np.nan), np.full(count, np.nan)
    spreads = coefficients.copy() if with_errors else None  # the errors over S
    unit = whole.total_length or 1.0
    totals = _total_squares(whole, window, unit)
    waiting = _can_vary(whole, window, changes)
    step = max(window, STRETCH_CELLS // (whole.rank + 1) ** 2)
    stretches = [(start, min(start + step, count)) for start in range(0, count, step)]
    while stretches:
        start, stop = stretches.pop()
        wanted = start + np.flatnonzero(waiting[start:stop])
        if not len(wanted):
            continue
        start, stop = wanted[0], wanted[-1] + 1
        fit = whole.on_rows(slice(start, stop + window - 1))
        if fit.rank < whole.rank:
            continue
        if stop - start == 1:
            coefficients[:, start], residual_lengths[start] = fit.coefficients, fit.residual_length / unit
            if spreads is not None:
                spreads[:, start] = lengths(fit.root)
            continue
        upper, sound = _eliminate(fit, window, totals[start:stop], unit)
        moves, squares = _solved(upper), np.maximum(upper[-1][0], 0)
        done = start + np.flatnonzero(sound & waiting[start:stop])
        coefficients[:, done] = fit.coefficients[:, None] + fit.root @ moves[:, done - start] * unit
        if spreads is not None:
            spreads[:, done] = _spreads(fit, upper)[:, done - start]
        residual_lengths[done], waiting[done] = np.sqrt(squares[done - start]), False
        stretches += pairwise(np.linspace(start, stop, 9).round().astype(int).tolist())
    errors = None if spreads is None else spreads * (residual_lengths * unit / np.sqrt(window - whole.rank or np.nan))
    return coefficients, errors, 1 - residual_lengths**2 / totals


def _eliminate(fit: Fit, window: int, totals: Array, unit: float) -> tuple[list[Array], Mask]:
    """Regress the stretch's residuals on its basis in every window at once, by Gaussian elimination."""
    chunks = _chunks(np.vstack([fit.basis, fit.weighted_residuals / unit]), window)
    products = (row * chunks[place:] for place, row in enumerate(chunks))
    # Each row is kept from the diagonal on.
    upper = [_window_sums(each[:, :-1], each[:, 1:])[:, : len(totals)] for each in products]
    diagonal = [row[0].copy() for row in upper]
    sound = diagonal[-1] * SMALLEST_PIVOT <= totals  # else a wild row elsewhere has swamped these residuals
    for place, row in enumerate(upper[:-1]):
        sound &= row[0] > SMALLEST_PIVOT * diagonal[place]
        for offset, later in enumerate(upper[place + 1 :], 1):
            later -= row[offset] / row[0] * row[offset:]
    return upper, sound


def _solved(upper: list[Array]) -> Array:
    moves = np.empty((len(upper) - 1, upper[0].shape[1]))
    for place, row in reversed(list(enumerate(upper[:-1]))):
        moves[place] = (row[-1] - (row[1:-1] * moves[place + 1 :]).sum(axis=0)) / row[0]
    return moves


def _spreads(fit: Fit, upper: list[Array]) -> Array:
    """Return the roots of the diagonal of inv(X'X) in each window, by the same elimination of the stretch's root."""
    sizes = lengths(fit.root)[:, None]
    left = np.repeat((fit.root / sizes).T[:, :, None], upper[0].shape[1], axis=2)
    variances = np.zeros(left.shape[1:])
    for place, row in enumerate(upper[:-1]):
        variances += left[place] ** 2 / row[0]
        left[place + 1 :] -= (row[1:-1] / row[0])[:, None] * left[place]
    return np.sqrt(variances) * sizes


def _chunks(values: Array, window: int) -> Array:
    padding = [(0, 0)] * (values.ndim - 1) + [(0, window - values.shape[-1] % window)]
    return np.pad(values, padding).reshape(*values.shape[:-1], -1, window)


def _window_sums(first: Array, second: Array) -> Array:
    """Return the sums from each place in a chunk to just before the same place in the next."""
    sums = np.cumsum(first[..., ::-1], axis=-1)[..., ::-1]
    sums[..., 1:] += np.cumsum(second[..., :-1], axis=-1)
    return sums.reshape(*sums.shape[:-2], -1)


def _total_squares(fit: Fit, window: int, unit: float) -> Array:
    y, weights = _chunks(fit.y.high, window), _chunks(np.ones(fit.n) if fit.weights is None else fit.weights, window)
    centre = y[:-1, -1:] * fit.intercept  # a chunk's last row is in every window that starts in it
    first, second = (y[:-1] - centre) / unit, (y[1:] - centre) / unit
    mass, total, squares = (_window_sums(weights[:-1] * first**k, weights[1:] * second**k) for k in range(3))
    return (squares - fit.intercept * total**2 / mass)[: fit.n - window + 1]


def _can_vary(fit: Fit, window: int, changes: Iterable[tuple[Array, int]]) -> Mask:
    """It is False where too little varies, which is the usual way for a window to fail, and quick to see."""
    varies = np.ones(fit.n - window + 1, bool)
    for values, least in [*((fit.x[column].high, 1) for column in fit.kept[fit.intercept :]), *changes]:
        events = np.diff(values) != 0 if fit.intercept else values != 0
        running, span = np.append(0, np.cumsum(events)), window - fit.intercept
        varies &= running[span:] - running[: len(running) - span] >= least
    return varies
