"""What are known predictors, such as a price, worth in a series whose level drifts?

y and the predictors pass through the same smoother, and y's misses are regressed on theirs. So a predictor gets no
credit for a drift that merely coincides with it.
"""

from typing import NamedTuple

import numpy as np

from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.columns import qr_triangle
from xlreg.numerics.precise import Array

LEVEL_GAINS = np.array([0.0, 0.05, 0.1, 0.2, 0.4, 0.7, 1.0])
NOTHING_NEW = 1e-7  # of a column's length, once the columns before it are taken out
LEAST_DF = 2


class Effects(NamedTuple):
    coefficients: Estimates  # NaN for a predictor that the trend, the season and the earlier predictors account for
    df: int
    are_ratios: bool  # the coefficients are of ln y, as they are wherever y is always above zero


def fit_effects(y: Array, x: Array, cycle: int) -> Effects:
    """Fit one series. Akaike's criterion chooses the smoother's gain, and whether to allow for a season."""
    (periods,) = np.nonzero(~np.isnan(y))
    y, x, are_ratios = y[periods], x[periods], bool((y[periods] > 0).all())
    places = periods[:, None] % cycle == np.unique(periods % cycle)[1:]
    table = np.column_stack([np.ones(len(y)), periods, places, x - x[0], np.log(y) if are_ratios else y])
    misses, width, seasons = _misses(table), x.shape[1], places.shape[1]
    choices = [np.r_[:2, 2 + seasons : table.shape[1]]]
    if seasons and len(y) - table.shape[1] > LEAST_DF:
        choices.append(np.arange(table.shape[1]))

    def criterion(columns: Array) -> float:
        left, used = qr_triangle(columns.T)[-1, -1], columns.shape[1]
        return float(len(y) * np.log(left**2 + 1e-20 * (columns[:, -1] ** 2).sum()) + 2 * used)

    best = min((misses[:, at, each] for each in choices for at in range(len(LEVEL_GAINS))), key=criterion)
    kept = _independent(best[:, :-1])
    values, root = np.full(best.shape[1] - 1, np.nan), np.full((best.shape[1] - 1, len(kept)), np.nan)
    if (df := len(y) - len(kept)) >= LEAST_DF:
        triangle = qr_triangle(best.T[[*kept, -1]])
        inverse = np.linalg.inv(triangle[:-1, :-1])
        values[kept], root[kept] = inverse @ triangle[:-1, -1], inverse * abs(triangle[-1, -1]) / np.sqrt(df)
    return Effects(Estimates(values[-width:], root[-width:]), df, are_ratios)


def _misses(table: Array) -> Array:
    """Find the misses of a smoothed level, for each row, gain and column."""
    misses = np.empty((len(table), len(LEVEL_GAINS), table.shape[1]))
    levels = np.zeros(misses.shape[1:])
    for row, values in enumerate(table):
        misses[row] = values - levels
        levels += LEVEL_GAINS[:, None] * misses[row]
    return misses


def _independent(columns: Array) -> list[int]:
    """Return the columns that add something to those before them."""
    kept, basis = [], np.empty((len(columns), 0))
    for at, column in enumerate(columns.T):
        left = column - basis @ (basis.T @ column)
        if (length := np.linalg.norm(left)) > NOTHING_NEW * np.linalg.norm(column):
            kept.append(at)
            basis = np.column_stack([basis, left / length])
    return kept
