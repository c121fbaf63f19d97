"""REG.FITTED predicts the table's own rows, whether or not they were fitted."""

import numpy as np
from numpy.typing import NDArray

from xlreg.analyses.predictions import readable
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.errors import quoted
from xlreg.language.terms import Derived
from xlreg.models.model import Model
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Cause, Variable
from xlreg.reading.gaps import fill_points, without_flags
from xlreg.reading.points import NewPoints
from xlreg.results import glossary
from xlreg.results.table import Rows, Value, as_value


def points_in_rows(model: Model, positions: NDArray[np.intp]) -> NewPoints:
    """Return some of the input rows, as `predict` takes them. A level that the fit has not seen is NaN, and a fault."""
    data, terms = model.data, TimeTerms(model.data)
    points, faults = {}, {}
    for name, fitted in ({each.name: each for each in data.sizes} | data.point_columns).items():
        whole = terms.column(name)
        points[name], values = recoded(whole, fitted)[positions], whole.values[positions]
        for at in np.flatnonzero(np.isnan(points[name]) & ~np.isnan(values)).tolist():
            faults[at] = f"{quoted(name)} is {quoted(whole.levels[int(values[at])])}, a level never seen"
    if model.options.missing == "fill":
        given = [name for name in without_flags(data).predictors if not isinstance(name, Derived)]
        fill_points(data, points, {name: np.isnan(terms.column(name).values[positions]) for name in given}, faults)
    return NewPoints(points, faults)


def recoded(variable: Variable, fitted: Variable | None) -> Array:
    """Return its values with the codes of the rows that were fitted. A level that those lack is NaN."""
    if not (fitted and fitted.levels):
        return variable.values.copy()
    codes = {level: float(code) for code, level in enumerate(fitted.levels)}
    known = np.array([*(codes.get(level, np.nan) for level in variable.levels), np.nan])
    return known[np.nan_to_num(variable.values, nan=-1).astype(np.intp)]


def fitted_column(model: Model) -> Rows:
    """It has a header if the data has one, so that it stands level with the data. A row with no answer is empty."""
    data, levels = model.data, model.outcome_levels
    cells: list[Value] = [""] * len(data.rows)
    others = data.left_out_for(Cause.MISSING, Cause.EXCLUDED, Cause.HIDDEN, Cause.WEIGHT)
    for positions, points in (np.flatnonzero(data.used), model.points), (others, points_in_rows(model, others)):
        known = ~np.isnan(list(readable(model, points)[0].values())).any(axis=0)
        if known.any():
            guesses = model.guesses_in_rows({name: each[known] for name, each in points.items()}, positions[known])
            for position, guess in zip(positions[known].tolist(), guesses.tolist(), strict=True):
                cells[position] = levels[int(guess)] if levels and guess >= 0 else as_value(guess)
    # Replicates side by side share their row.
    by_row = {row: cell for row, cell in zip(data.rows.tolist(), cells, strict=True) if cell != ""}
    body = [[by_row.get(row, "")] for row in dict.fromkeys(data.rows.tolist())]
    return [[glossary.FITTED.label], *body] if data.has_header else body
