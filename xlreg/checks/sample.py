"""Remedies are tried on a part of the data that is small enough for many changes of model."""

from dataclasses import replace
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.design.observations import data_on_rows
from xlreg.models.model import Model

M = TypeVar("M", bound=Model)


def trial_sample(model: M, most: int = limits.TRIAL_ROWS) -> M:
    """Return evenly spaced rows, and those with the least values, which decide whether a log can be taken."""
    offered, columns = _rows_of_fewer_levels(model)
    size = min(len(offered), max(most, 3 * columns))
    if size == model.n or model.data.absorbed or model.options.random:  # a sample would leave most levels one row
        return model
    least = [values.argmin() for values in (model.y.values, *model.values.values())]
    references = [(model.values[name] == each[0].value).argmax() for name, each in model.levels.items()]
    spaced = offered[np.linspace(0, len(offered) - 1, size).round().astype(np.intp)]
    positions = np.union1d(spaced, least + references)
    # A level that no row has would be a column of zeros in every trial.
    present = {name: variable.at(positions) for name, variable in model.data.predictors.items()}
    return type(model)(replace(data_on_rows(model.data, positions), predictors=present), model.options)


def _rows_of_fewer_levels(model: Model) -> tuple[NDArray[np.intp], int]:
    """Give those rows, and about how many coefficients they need.

    Whole levels are kept, since a level's only row has no residual. The commonest leave the most to judge by.
    """
    rows, columns = np.arange(model.n), len(model.names)
    for name in sorted(model.levels, key=lambda name: -len(model.levels[name])):
        if len(model.levels[name]) > limits.TRIAL_LEVELS:
            values = model.values[name][rows]
            levels, counts = np.unique(values, return_counts=True)
            kept = levels[np.argsort(-counts, kind="stable")[: limits.TRIAL_LEVELS]]
            rows, columns = rows[np.isin(values, kept)], columns * len(kept) // len(model.levels[name])
    return rows, columns
