"""An experiment's design is recovered from its rows, though some are lost and some settings slightly missed."""

from collections.abc import Collection, Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlreg.cells.vocabulary import BLOCK_HEADER
from xlreg.numerics.least_squares.measures import summing_to_a_constant
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Dataset

LEAST_RUNS, MOST_RUNS = 4, 5_000
MOST_FACTORS = 31
MISSED = 0.25  # of the way from the centre to a corner: how far a setting may be from its place
LEAST_BALANCED, MOST_LEVELS = 7, 8  # fewer runs can be balanced by accident


class Planned(NamedTuple):
    """This is one numeric factor of a design that is made of corners, centres and runs along the axes."""

    low: float  # at the corners
    high: float
    signs: Array  # -1, 0 or 1 for each run


def planned_settings(numbers: Mapping[str, Array], missed: float = MISSED) -> dict[str, Planned] | None:
    """Return None unless every setting is close to its factor's low, centre or high, other than in an axial run."""
    if not (1 <= len(numbers) <= MOST_FACTORS and LEAST_RUNS <= len(next(iter(numbers.values()))) <= MOST_RUNS):
        return None
    columns = np.array(list(numbers.values()))
    signs = np.array([_signs(values) for values in columns])
    has_centre = (signs == 0).any(axis=1)
    is_axial = (np.count_nonzero(signs[has_centre], axis=0) == 1) & (has_centre.sum() > 1)
    found = {}
    for name, values, own, may_be_axial in zip(numbers, columns, signs, has_centre, strict=True):
        is_set = ~is_axial | (own == 0) | ~may_be_axial
        sides = [values[is_set & (own == side)] for side in (-1, 1)]
        if not all(map(len, sides)):
            return None
        low, high = map(_intended, sides)
        if not np.abs(2 * (values - low) / (high - low) - 1 - own)[is_set].max() <= missed:
            return None
        found[name] = Planned(low, high, own)
    return found


def _signs(values: Array) -> Array:
    """Three settings have a centre at the mean. Two, one of which lost some runs, have the mean off to a side."""
    place = 2 * (values - values.min()) / np.ptp(values) - 1
    if (np.abs(place) > 1 - 2 * MISSED).all():
        return np.asarray(np.sign(place))
    offsets = values - values.mean()
    return np.where(np.abs(offsets) < np.quantile(np.abs(offsets), 0.8) / 2, 0.0, np.sign(offsets))


def _intended(values: Array) -> float:
    """Most runs hit their setting, so take the commonest, and of several such the most central."""
    settings, counts = np.unique(values, return_counts=True)
    commonest = settings[counts == counts.max()]
    return float(commonest[np.abs(commonest - np.median(values)).argmin()])


def mixture_in(numbers: Mapping[str, Array]) -> list[str]:
    """Name the columns that are parts of a whole: none is negative, and their sum never changes."""
    names = [name for name, values in numbers.items() if 0 <= values.min() < values.max()][:MOST_FACTORS]
    places = summing_to_a_constant(np.array([numbers[name] for name in names])) if len(names) > 1 else []
    return [names[place] for place in places]


def is_designed(data: Dataset) -> bool:
    """A design's predictors are balanced to within one run, as data that was merely observed is not."""
    if not (2 <= len(data.predictors) <= MOST_FACTORS and LEAST_BALANCED <= len(data.used_rows) <= MOST_RUNS):
        return False
    return are_balanced(planned_runs(data), [name for name, variable in data.predictors.items() if variable.levels])


def planned_runs(data: Dataset) -> dict[str, Array]:
    """Return the predictors in every row that has them all, which includes the runs whose result was lost."""
    variables = data.every_row if data.predictors.keys() <= data.every_row.keys() else data.predictors
    planned = np.array([variables[name].values for name in data.predictors])
    return dict(zip(data.predictors, planned[:, ~np.isnan(planned).any(axis=0)], strict=True))


def are_balanced(columns: Mapping[str, Array], categories: Collection[str]) -> bool:
    """Either the signs of the settings cancel, or each setting of a column meets each of another equally often."""
    if len(factors := {name: own for name, own in columns.items() if not BLOCK_HEADER.fullmatch(name)}) > 1:
        columns = factors  # blocks may differ in size
    ordered = {name: values for name, values in columns.items() if name not in categories or values.max() == 1}
    if len(ordered) > 1 and (planned := planned_settings(ordered)):
        signs = np.array([each.signs for each in planned.values()])
        if max(np.abs(signs.sum(axis=1)).max(), np.abs(np.triu(signs @ signs.T, 1)).max()) <= 1:
            return True
    codes = [np.unique(values, return_inverse=True)[1] for values in columns.values()]
    if not all(0 < each.max() < MOST_LEVELS for each in codes):
        return False
    for first, second in combinations(codes, 2):
        counts = np.zeros((first.max() + 1, second.max() + 1))
        np.add.at(counts, (first, second), 1)
        if np.count_nonzero(counts != counts.max()) > 1 or np.ptp(counts) > 1:
            return False
    return True
