"""REG.PREDICT gives a prediction at each new point, with its intervals and any warning."""

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import XlregError, quoted
from xlreg.models.model import Model
from xlreg.models.prediction import Prediction
from xlreg.reading.points import NewPoints
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.table import Column, Table
from xlreg.wording import notes


def prediction_table(model: Model, points: Points) -> Table:
    """Each row has the interval of its mean (CI) and, where the model has one, that of one new value (PI)."""
    points, faults = readable(model, points)
    prediction = model.predict(points)
    missing = np.logical_or.reduce([np.isnan(values) for values in points.values()])
    for point in np.flatnonzero(np.isnan(prediction.fitted) & ~missing).tolist():
        found = ", ".join(f"{quoted(name)} is {points[name][point]:.15g}" for name in model.numeric)
        faults[point] = f"Cannot compute the terms where {found}"
    if faults and np.isnan(prediction.fitted).all():
        raise XlregError(f"In row {min(faults) + 1} of the new points: {faults[min(faults)]}.")
    usual = _point_notes(model, points, prediction, missing)
    return Table.of_columns(
        {
            glossary.POINT: np.arange(1, len(missing) + 1),
            **_values(model, points, prediction),
            glossary.NOTE: [
                faults.get(point, note) if is_lost else notes(faults.get(point, ""), note)
                for point, (note, is_lost) in enumerate(zip(usual, np.isnan(prediction.fitted), strict=True))
            ],
        }
    )


def _values(model: Model, points: Points, prediction: Prediction) -> dict[Field, Column]:
    if model.outcome_levels:
        return dict(zip(map(named, model.outcome_levels), model.probabilities(points).T, strict=True))
    columns: dict[Field, Column] = {glossary.FITTED: model.back(prediction.fitted)}
    if model.has_errors:
        columns[glossary.STD_ERROR] = prediction.standard_error
        columns[glossary.CI_LOWER], columns[glossary.CI_UPPER] = map(model.back, prediction.confidence_limits())
    if model.has_errors and prediction.scatter is not None:
        columns[glossary.PI_LOWER], columns[glossary.PI_UPPER] = map(model.back, prediction.prediction_limits())
    if prediction.leverage is not None:
        columns[glossary.LEVERAGE] = prediction.leverage
    return columns


def readable(model: Model, points: Points) -> tuple[dict[str, np.ndarray], dict[int, str]]:
    """Return the points, with NaN for a level that was never seen, and why each faulty point has no prediction."""
    faults = dict(points.faults) if isinstance(points, NewPoints) else {}
    known = dict(points)
    for name, levels in model.levels.items():
        unseen = ~np.isin(points[name], [level.value for level in levels]) & ~np.isnan(points[name])
        known[name] = np.where(unseen, np.nan, points[name])
        for point in np.flatnonzero(unseen).tolist():
            faults[point] = f"{quoted(name)} is {model.shown(name, points[name][point])}, a level never seen"
    return known, faults


def outside_the_data(model: Model, name: str, values: np.ndarray) -> tuple[np.ndarray, str]:
    """Tell which values of a number are outside the range that was fitted, and give the note for those."""
    least, most = model.ranges[name]
    span = f"{model.shown(name, least)} to {model.shown(name, most)}"
    return (values < least) | (values > most), f"Extrapolation: {name} is outside the data ({span})"


def extrapolation_notes(model: Model, points: Points, prediction: Prediction) -> np.ndarray:
    warnings = np.full(len(prediction.fitted), "", object)
    warnings[prediction.remote] = "Extrapolation: this combination is further out than any row of the data"
    warnings[model.unsupported(points)] = (
        "Extrapolation: a term with no coefficient is out of step with the others here"
    )
    for name in reversed(model.numeric):
        is_outside, note = outside_the_data(model, name, points[name])
        warnings[is_outside] = note
    endless = np.isinf(model.back(prediction.fitted))
    warnings[endless] = f"Extrapolation: no value of {model.y.name} has so large a {model.y_label}"
    return warnings


def _point_notes(model: Model, points: Points, prediction: Prediction, missing: np.ndarray) -> list[str]:
    has_scatter = prediction.scatter is not None and model.residual_df > 0
    unweighable = np.isnan(prediction.margin()) & ~np.isnan(prediction.standard_error) & has_scatter
    warnings, scale = extrapolation_notes(model, points, prediction), model.prediction_note
    no_weights = np.where(unweighable, "No PI: this point's weight is unknown", "").tolist()
    return [
        "A value is missing" if absent else notes(warning, scale, no_weight)
        for absent, warning, no_weight in zip(missing.tolist(), warnings, no_weights, strict=True)
    ]
