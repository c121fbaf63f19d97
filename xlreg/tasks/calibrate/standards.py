"""The standards, read back from their own curve: each one, each level, and under each weighting."""

from dataclasses import replace
from typing import Any

import numpy as np

from xlreg.errors import XlregError
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.precise import Array, quiet
from xlreg.options import WEIGHT_RULES
from xlreg.results import glossary
from xlreg.results.glossary import laboratory
from xlreg.results.table import Table
from xlreg.tasks.calibrate.response_curve import ResponseCurve


@quiet
def standards_table(model: LeastSquaresModel) -> Table:
    """A line for each input row, then the limits of detection and quantitation."""
    curve, x, read_back = _read_back(model)
    numbers = {
        laboratory.STANDARD: x,
        glossary.RESPONSE: model.y.values,
        laboratory.READ_BACK: read_back,
        laboratory.ERROR_PERCENT: 100 * (read_back - x) / x,
    }
    columns = (model.data.rows, *map(model.lined_up, numbers.values()))
    table = Table((glossary.ROW, *numbers), columns, blank_rows=~model.data.used)
    return Table.of_rows(table.fields, [*table.body(), *curve.limits.items()], [curve.limits_method])


@quiet
def levels_table(model: LeastSquaresModel) -> Table:
    """A blank has no recovery, and a single standard no %RSD."""
    _, x, read_back = _read_back(model)
    levels, level, counts = np.unique(x, return_inverse=True, return_counts=True)
    means = np.bincount(level, read_back) / counts
    deviations = np.sqrt(np.bincount(level, (read_back - means[level]) ** 2) / (counts - 1))
    figures = zip(
        levels.tolist(), counts.tolist(), (np.bincount(level, model.y.values) / counts), means, deviations, strict=True
    )
    return Table.of_records(
        [
            {
                laboratory.STANDARD: standard,
                laboratory.REPLICATES: count,
                laboratory.MEAN_RESPONSE: response,
                laboratory.MEAN_READ_BACK: mean,
                laboratory.RECOVERY: 100 * mean / standard if standard else "",
                laboratory.RSD: 100 * deviation / abs(mean) if standard and count > 1 else "",
            }
            for standard, count, response, mean, deviation in figures
        ]
    )


@quiet
def weightings_table(model: LeastSquaresModel) -> Table:
    """By the sum of the standards' relative errors, after Almeida, Castel-Branco and Falcão (2002)."""
    curve = ResponseCurve(model, "STANDARDS")
    amounts = curve.x != 0
    x, responses = curve.x[amounts], model.observed[amounts]
    records: list[dict[Any, Any]] = []
    for rule in (None, *WEIGHT_RULES):
        try:
            other = type(model)(model.given_data.with_role("weights"), replace(model.options, weights=rule))
            errors, note = 100 * np.abs(ResponseCurve(other, "STANDARDS").read(responses).estimates / x - 1), ""
        except XlregError as error:
            errors, note = np.array([np.nan]), str(error)
        note = note or "A standard cannot be read back from this curve." * bool(np.isnan(errors).any())
        figures = {laboratory.SUM_OF_ERRORS: errors.sum(), laboratory.LARGEST_ERROR: errors.max(initial=0)}
        records.append({laboratory.WEIGHTING: rule or "none", **figures, glossary.NOTE: note})
    records.sort(key=lambda record: np.nan_to_num(round(record[laboratory.SUM_OF_ERRORS], 6), nan=np.inf))
    return Table.of_records(records, ["The best is first. Each is judged on the same standards, without the blanks."])


def _read_back(model: LeastSquaresModel) -> tuple[ResponseCurve, Array, Array]:
    curve = ResponseCurve(model, "STANDARDS")
    return curve, curve.x, curve.read(model.observed).estimates
