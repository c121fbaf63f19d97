"""REG.BYHAND lays out the working as a student would write it."""

import numpy as np

from xlreg.errors import quoted
from xlreg.models.linear import LinearModel
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import choosing
from xlreg.results.table import Column, Rows, Table, stacked
from xlreg.wording import joined, level_text

STEP_HEADER = (choosing.QUANTITY, glossary.VALUE, choosing.WORKING)


def by_hand(model: LinearModel) -> Rows:
    model.refuse("BYHAND", "it shows the working of the classical formulas", "errors", "cluster")
    is_line = model.fit.intercept and len(model.design.columns) == 2 and model.weights is None
    if model.design.recentring:  # the matrices of a date's powers would have no digits left
        codings, form = model.centred()
        centres = joined(f"{name} less {coding.centre:.15g}" for name, coding in codings.items())
        return stacked([f"To keep its digits, this working uses {centres}.", *_matrices(form)])
    return stacked(_line(model) if is_line else _matrices(model))


def _line(model: LinearModel) -> list[Table | str]:
    fit = model.fit
    x, y, (a, b) = fit.x[1].high, model.observed, fit.coefficients
    dx, dy = x - x.mean(), y - y.mean()
    s_x, s_y = fit.spreads[1:] / np.sqrt(fit.n - 1)
    r, level = model.signed_r, level_text(model.options.level)
    deviations = {"x": x, "y": y, "x - x̄": dx, "y - ȳ": dy, "(x - x̄)²": dx**2, "(y - ȳ)²": dy**2}
    line = [
        ("n", fit.n, "the number of rows"),
        ("x̄", x.mean(), "Σx / n"),
        ("ȳ", y.mean(), "Σy / n"),
        ("Sxx", dx @ dx, "Σ(x - x̄)²"),
        ("Syy", dy @ dy, "Σ(y - ȳ)²"),
        ("Sxy", dx @ dy, "Σ(x - x̄)(y - ȳ)"),
        ("s_x", s_x, "√(Sxx / (n - 1))"),
        ("s_y", s_y, "√(Syy / (n - 1))"),
        ("b", b, "the slope: Sxy / Sxx"),
        ("b, from r", r * s_y / s_x, "r × s_y / s_x"),
        ("a", a, "the intercept: ȳ - b x̄"),
    ]
    from_sums = [
        ("Σx", x.sum(), "the sum of x"),
        ("Σy", y.sum(), "the sum of y"),
        ("Σxy", x @ y, "the sum of x times y"),
        ("Σx²", x @ x, "the sum of the squares of x"),
        ("Σy²", y @ y, "the sum of the squares of y"),
        ("b, from the sums", b, "(n Σxy - Σx Σy) / (n Σx² - (Σx)²)"),
        ("a, from the sums", a, "(Σy - b Σx) / n"),
    ]
    tests = [
        ("SST", fit.total_length**2, "Σ(y - ȳ)²"),
        ("SSR", fit.model_length**2, "Σ(ŷ - ȳ)²"),
        ("SSE", fit.residual_length**2, "Σ(y - ŷ)²"),
        ("r", r, "Sxy / √(Sxx Syy)"),
        ("R-squared", model.measures.r_squared, "SSR / SST"),
        ("S", fit.s, "√(SSE / (n - 2))"),
        ("Std error of b", model.standard_errors[1], "S / √Sxx"),
        ("t", model.t[1], "b / Std error of b"),
        ("p", model.p[1], f"two-sided, from t with {fit.df} df"),
        ("Critical t", model.critical_t, f"for {level}, with {fit.df} df"),
        (f"Lower {level}", model.limits[0][1], "b - Critical t × Std error of b"),
        (f"Upper {level}", model.limits[1][1], "b + Critical t × Std error of b"),
    ]
    return [
        f"The predictor, x, is {quoted(model.names[1])}. The response, y, is {quoted(model.y_label)}.",
        _summed(model, {**deviations, "(x - x̄)(y - ȳ)": dx * dy}),
        Table.of_rows(STEP_HEADER, line),
        f"ŷ = a + bx = {model.right_side}",
        _summed(model, {"x": x, "y": y, "ŷ": fit.fitted, "y - ŷ": fit.residuals, "(y - ŷ)²": fit.residuals**2}),
        Table.of_rows(STEP_HEADER, tests),
        "The same line from the plain sums, as most textbooks find it:",
        _summed(model, {"x": x, "y": y, "xy": x * y, "x²": x * x, "y²": y * y}),
        Table.of_rows(STEP_HEADER, from_sums),
    ]


def _summed(model: LinearModel, columns: dict[str, np.ndarray]) -> Table:
    def total(values: np.ndarray) -> float:
        """Deviations sum to zero, and a student should not be shown their rounding."""
        return 0.0 if abs(values.sum()) < 1e-13 * np.abs(values).sum() else values.sum()

    summed = {named(name): np.append(values, total(values)) for name, values in columns.items()}
    return Table.of_columns({glossary.ROW: [*model.rows.tolist(), "Sum"], **summed})


def _matrices(model: LinearModel) -> list[Table | str]:
    fit, w = model.fit, "" if model.weights is None else "W"
    names = [model.names[column] for column in fit.kept]
    x, root = fit.weighted(np.array([fit.x[column].high for column in fit.kept])), fit.root[fit.kept]
    solution: dict[Field, Column] = {
        glossary.TERM: names,
        named(f"X'{w}y"): x @ fit.weighted(fit.y.high),
        glossary.COEFFICIENT: fit.coefficients[fit.kept],
        glossary.STD_ERROR: model.standard_errors[fit.kept],
    }
    offset = f", less the fixed intercept of {model.offset:.15g}" if model.offset else ""
    scatter = [("SSE", fit.residual_length**2, f"Σ{w.lower()}(y - ŷ)²"), ("S", fit.s, f"√(SSE / {fit.df})")]
    return [
        f"X has a column for each term, and y holds {quoted(model.y_label)}{offset}."
        + (" W holds the weights." if w else ""),
        Table(tuple(map(named, [f"X'{w}X", *names])), (names, *(x @ x.T))),
        Table(tuple(map(named, [f"Inverse of X'{w}X", *names])), (names, *(root @ root.T))),
        f"The coefficients are the inverse times X'{w}y. A standard error is S times the root of a diagonal entry.",
        Table.of_columns(solution),
        Table.of_rows(STEP_HEADER, scatter),
        *model.dependency_notes(),
    ]
