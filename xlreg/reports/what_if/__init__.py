"""The what-if block gives a prediction and its intervals as worksheet formulas, for inputs that a reader types.

A sum of terms and a curve each give the formulas of their fitted value and its error. The rest is the same for both.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import NA
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array
from xlreg.reports.what_if import curve, terms
from xlreg.results.formats import DATE, column_format, date_format, in_cell_format
from xlreg.results.what_if import Calculation, Entry, Formula, WhatIf, Working

NO_LIMITS = Formula("NA()", NA), Formula("NA()", NA)


def what_if_of(model: Model) -> WhatIf | None:
    """It starts at the most central row of the data. A model that a worksheet cannot evaluate has none."""
    if isinstance(model, TermsModel) and model.values and not (model.data.absorbed or model.outcome_levels):
        central = terms.distances(model).argmin()
    elif model.options.curve:
        central = np.abs(model.fitted - (model.fitted.min() + model.fitted.max()) / 2).argmin()
    else:
        return None
    start = {name: values[[central]] for name, values in model.values.items()}
    if exposure := model.data.exposure:
        start[exposure.name] = exposure.values[[central]]
    subject, lines, shown = _layout(model, has_scatter=model.predict(start).scatter is not None)
    entries = tuple(_entry(model, name, values.item()) for name, values in start.items())
    calculation = partial(_calculation, model, start)
    return WhatIf(subject, model.options.level, entries, lines, shown, calculation, tuple(_caveats(model, lines)))


def _layout(model: Model, has_scatter: bool) -> tuple[str, tuple[str, ...], str]:
    """Return the subject, the name of each line of results, and their number format."""
    if model.quantity is Quantity.COUNT:
        return model.y.name, ("Expected count",), column_format(model.means, significant=4)
    if model.quantity is Quantity.PROBABILITY:
        shown = "0.0%" if 0.01 <= model.response.mean() <= 0.99 else "0.000%"
        return "Prediction", (model.phrases.quantity,), shown  # type: ignore[attr-defined]
    mean = f"{'Median' if model.transform else 'Mean'} (confidence interval)"
    shown = (
        DATE if model.y.is_date else in_cell_format(column_format(model.response, significant=4), model.y.number_format)
    )
    return model.y.name, (mean, "One new row (prediction interval)") if has_scatter else (mean,), shown


def _entry(model: Model, name: str, value: float) -> Entry:
    if (exposure := model.data.exposure) and name not in model.values:
        return Entry(name, value, None, exposure.number_format or "General")
    variable = model.data.predictors[name]
    if variable.levels:
        return Entry(name, variable.levels[int(value)])
    shown = date_format(variable.values) if variable.is_date else variable.number_format or "General"
    return Entry(name, value, model.ranges.get(name), shown)


def _caveats(model: Model, lines: tuple[str, ...]) -> Iterator[str]:
    if reason := _formulas(model).why_no_intervals(model):
        yield reason
    elif model.data.weights and len(lines) > 1:
        yield "There is no prediction interval, because a new row's weight is unknown."
    if isinstance(model, TermsModel) and model.dependencies:
        yield "A term has no coefficient, so a prediction holds only where it follows the others as in the data."


def _formulas(model: Model) -> Any:
    return terms.Formulas if isinstance(model, TermsModel) else curve.Formulas


def _calculation(model: Model, start: Points, entries: Mapping[str, str], working: Working) -> Calculation:
    formulas, prediction = _formulas(model)(model, entries, start, working), model.predict(start)
    fitted = working.add("Fitted", [Formula(formulas.fitted, prediction.fitted.item())]).cell(0)
    error = "" if formulas.why_no_intervals(model) else formulas.standard_error()

    def in_own_units(z: str, value: Array) -> Formula:
        number = model.back(value).item()
        return Formula(f"IFERROR({model.back_formula(z)},NA())", number if np.isfinite(number) else NA)

    def line(spread: str, limits: tuple[Array, Array]) -> tuple[Formula, Formula, Formula]:
        lower, upper = (f"{fitted}{sign}{prediction.critical_t!r}*{spread}" for sign in "-+")
        ends = (in_own_units(lower, limits[0]), in_own_units(upper, limits[1])) if error else NO_LIMITS
        return in_own_units(formulas.fitted, prediction.fitted), *ends

    results = [line(error, prediction.confidence_limits())]
    if scatter := model.scatter_formula(entries, fitted):
        results.append(line(f"SQRT(({error})^2+({scatter})^2)", prediction.prediction_limits()))
    return Calculation(results, formulas.is_remote(), formulas.choices)
