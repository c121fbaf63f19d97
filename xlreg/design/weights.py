"""Weights may come from a rule, such as 1/x^2."""

from typing import NamedTuple

import numpy as np

from xlreg.errors import FitError, XlregError, quoted
from xlreg.language.terms import Term
from xlreg.numerics.precise import Array
from xlreg.options import WEIGHT_RULES, Options
from xlreg.reading.dataset import Dataset, Variable
from xlreg.reading.left_out import Cause, Reason

TREND_DF = 6  # the trend counts for as much as seven replicates of a level's own


class WeightRule(NamedTuple):
    """A row's variance is its variable to this power; for 1/s^2, the scatter of the replicates there is."""

    variable: Variable
    power: int
    by_replicates: bool


def weight_rule(data: Dataset, options: Options) -> WeightRule | None:
    rule = options.weights
    if data.weights or not isinstance(rule, str):
        return None
    letter, power = WEIGHT_RULES[rule]
    if letter == "y":
        if data.y is None:
            raise XlregError(f"The weights {rule} need y.")
        return WeightRule(data.y, power, False)
    if (x := _only_number(data)) is None:
        raise XlregError(f"The weights {rule} need exactly one numeric predictor. Give a column of weights instead.")
    return WeightRule(x, power, letter == "s")


def without_blanks(data: Dataset, options: Options) -> Dataset:
    """A rule such as 1/x gives a blank no weight, and so does 1/y once the blank has been subtracted."""
    rule = weight_rule(data, options)
    if rule is None or rule.by_replicates:
        return data
    x, name = _only_number(data), quoted(rule.variable.name)
    if rule.variable is data.y and x and _blanks_read_zero(x.values, rule.variable.values):
        data = data.without(Reason(Cause.WEIGHT, f"{name} is about 0 in a blank: no weight"), x.values == 0)
        return without_blanks(data, options)
    return data.without(Reason(Cause.WEIGHT, f"{name} is 0: no weight"), rule.variable.values == 0)


def _blanks_read_zero(x: Array, y: Array) -> bool:
    """Such readings are all scatter, which is not in proportion to them, and they would outweigh every other row."""
    blanks, others = y[x == 0], y[x > 0]
    if not (len(blanks) and len(others) and x.min() == 0):
        return False
    scatter = blanks.std(ddof=1) if len(blanks) > 1 else 0
    return bool(blanks.mean() <= 4 * scatter and np.abs(blanks).mean() < y[x == x[x > 0].min()].mean() / 4)


class Scatter(NamedTuple):
    """It has the SD of y at each level of x, and the degrees of freedom that weights from it can bear."""

    levels: Array
    sizes: Array
    df: int


def replicate_scatter(x: Variable, y: Array) -> Scatter:
    """A few replicates say little of their own scatter, so each level's is drawn towards a trend through all."""
    levels, first, level, counts = np.unique(x.values, True, True, True)
    gaps = y - y[first][level]  # so that equal replicates have exactly no scatter
    squares, spare = np.bincount(level, (gaps - (np.bincount(level, gaps) / counts)[level]) ** 2), counts - 1
    if (differing := np.count_nonzero(squares)) < max(2, len(levels) / 2):
        raise FitError(
            f"The weights 1/s^2 need replicates that differ at two or more of the values of {quoted(x.name)}, and at "
            f"half of them or more. They do at {differing:,} of {len(levels):,}."
        )
    trend = _variance_trend(np.bincount(level, y) / counts, squares, spare)
    # These degrees of freedom were chosen by simulation: the trend is least sure at its ends, which weigh the most.
    df = round(min(1 + spare.sum() / 3, 3 + spare.mean() * 2 / 3))
    return Scatter(levels, np.sqrt((TREND_DF * trend + squares) / (TREND_DF + spare)), df)


def _variance_trend(means: Array, squares: np.ndarray, spare: np.ndarray) -> Array:
    """Return the mean of many shapes, each counted by its likelihood.

    In each, the variance is a floor plus a part that follows y, or how far y has travelled along x, or the square
    of either. Or it is one over such a sum.
    """
    shapes, steps = [], np.abs(np.diff(means))
    for along in (np.abs(means), np.cumsum([steps.min() / 3, *steps])):
        along = along / (along.max() or 1)
        floors = np.geomspace(max(along.min(), 1e-6) / 10, 3, 16)[:, None]
        shapes += [(floors**power + along**power) ** sign for power in (1, 2) for sign in (1, -1)]
    variances = np.concatenate(shapes)
    variances *= (squares / variances).sum(axis=1, keepdims=True) / spare.sum()
    fits = -np.log(variances) @ spare / 2
    return np.asarray(np.average(variances, axis=0, weights=np.exp(fits - fits.max())))


def _only_number(data: Dataset) -> Variable | None:
    numeric = [each for name, each in data.predictors.items() if not (each.levels or _is_factor(name, data.terms))]
    return numeric[0] if len(numeric) == 1 else None


def _is_factor(name: str, terms: tuple[Term, ...]) -> bool:
    uses = [factor.function == "factor" for term in terms for factor in term if factor.column == name]
    return bool(uses) and all(uses)
