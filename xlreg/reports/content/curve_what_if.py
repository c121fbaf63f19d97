"""A curve, its prediction and its intervals as worksheet formulas."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import NA
from xlreg.language.equation_text import equation_text
from xlreg.language.equation_values import evaluate
from xlreg.numerics.precise import Array, quiet
from xlreg.reports.content.what_if import entries_at, result_format
from xlreg.results.what_if import Calculation, Formula, WhatIf, Working

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel

NUDGE = 1e-5  # for a central difference, whose error is then about 1e-10


def what_if(model: "CurveModel") -> WhatIf:
    """It starts at the row whose fitted value is nearest the middle."""
    central = np.abs(model.fitted - (model.fitted.min() + model.fitted.max()) / 2).argmin()
    start = {name: values[[central]] for name, values in model.values.items()}
    notes = ["There is no prediction interval, because a new row's weight is unknown."] * bool(model.data.weights)
    if not np.isfinite(model.reached.errors[model.definition.free]).all():
        notes = ["There are no intervals here, because not every parameter has a standard error."]
    return WhatIf(
        model.y.name,
        model.options.level,
        entries_at(model, start),
        (f"{'Median' if model.transform else 'Mean'} (confidence interval)", "One new row (prediction interval)"),
        result_format(model),
        partial(_calculation, model, start),
        tuple(notes),
    )


@quiet
def _calculation(model: "CurveModel", start: Points, entries: Mapping[str, str], working: Working) -> Calculation:
    definition, prediction = model.definition, model.predict(start)
    equation = definition.equation
    numbers = ",".join(entries[name] for name in equation.columns)

    def curve(cells: Sequence[str]) -> str:
        text = equation_text(equation, cells, [entries[name] for name in equation.columns])
        if definition.named and "Hill" in definition.parameters:  # a worksheet cannot divide by a dose of 0
            bottom, top, hill = (cells[definition.parameters.index(name)] for name in ("Bottom", "Top", "Hill"))
            text = f"IF({numbers}=0,IF({hill}>0,{bottom},{top}),{text})"
        return f"IF(COUNT({numbers})={len(equation.columns)},{text},NA())"

    def at(name: str, parameters: Array) -> Formula:
        strip = working.add(name, parameters)
        value = evaluate(equation, parameters[None], model.columns(start)).item()
        return Formula(curve([strip.cell(j) for j in range(len(parameters))]), value if np.isfinite(value) else NA)

    def in_own_units(z: str, value: Array) -> Formula:
        number = model.back(value).item()
        return Formula(f"IFERROR({model.back_formula(z)},NA())", number if np.isfinite(number) else NA)

    labels = [
        name + " (no estimate)" * (name in model.without_estimate) for name in model.names[: len(model.parameters)]
    ]
    plain = curve([working.add(label, model.parameters[[j]]).cell(0) for j, label in enumerate(labels)])
    fitted = working.add("Fitted", [Formula(plain, prediction.fitted.item())]).cell(0)
    estimate, root = in_own_units(plain, prediction.fitted), np.zeros_like(model.reached.root[: len(labels)])
    root[definition.free] = model.reached.root[definition.free]
    if not np.isfinite(root).all():
        return Calculation([(estimate, Formula("NA()", NA), Formula("NA()", NA))] * 2)

    # The delta method: the curve's slope along each axis of the covariance, found by nudging the parameters.
    slopes, bending = [], model.solution.problem.nonlinear
    for axis in root.T:
        step = NUDGE / np.fmax.reduce(np.abs(axis / model.parameters)[bending].clip(max=1e12), initial=0.1)
        pair = [at("Nudged", model.parameters + way * step * axis) for way in (1, -1)]
        cells, (up, down) = working.add("Nudged fit", pair), (each.value for each in pair)
        slope = (up - down) / (2 * step) if isinstance(up, float) and isinstance(down, float) else NA
        slopes.append(Formula(f"({cells.cell(0)}-{cells.cell(1)})/{float(2 * step)!r}", slope))
    variance = f"SUMSQ({working.add('Slopes', slopes).cells()})"

    def line(spread: str, limits: tuple[Array, Array]) -> tuple[Formula, Formula, Formula]:
        lower, upper = (f"{fitted}{sign}{model.critical_t!r}*SQRT({spread})" for sign in "-+")
        return estimate, in_own_units(lower, limits[0]), in_own_units(upper, limits[1])

    with_scatter = f"{variance}+({model.scatter_formula(entries, fitted)})^2"
    return Calculation(
        [line(variance, prediction.confidence_limits()), line(with_scatter, prediction.prediction_limits())]
    )
