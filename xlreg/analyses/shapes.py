"""Which shape suits the data? REG.CURVES tries the curves of a trendline, and REG.BOXCOX the powers of y."""

import numpy as np

from xlreg.errors import NA, FitError, XlregError
from xlreg.language.terms import Factor, Term
from xlreg.models.equation import rounded
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.numerics.least_squares.boxcox import WIDEST_POWER, best_power
from xlreg.numerics.least_squares.measures import centred_r_squared
from xlreg.results import glossary
from xlreg.results.glossary import choosing
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text

# Each curve: the function of x, its degree, and the transform of y.
CURVES = {
    "Linear": ("", 1, None),
    "Quadratic": ("", 2, None),
    "Cubic": ("", 3, None),
    "Exponential": ("", 1, "ln"),
    "Logarithmic": ("ln", 1, None),
    "Power": ("ln", 1, "ln"),
}
PLAIN_POWERS: dict[float, Value] = {1: "none", 0: "ln", 0.5: "sqrt", -1: -1, 2: 2, -0.5: -0.5, -2: -2}  # plainest first


def curves(model: LinearModel) -> Table:
    """Rank Excel's trendlines, and the named curves that suit, by their error in predicting left-out rows."""
    from xlreg.models.curve.suitable import suitable_curves  # which a linear report must not wait for

    model.refuse(
        "CURVES", "it tries its own shapes, each with an intercept", "transform", "intercept", "through", "coded"
    )
    name = model.only_predictor("CURVES")
    if model.design.terms != ((Factor(name),),):
        raise XlregError("CURVES tries its own shapes, so terms may only name the predictor.")
    rows: list[list[Value]] = []
    for label, (function, degree, transform) in CURVES.items():
        terms: list[Term] = [(Factor(name, function, power),) for power in range(1, degree + 1)]
        try:
            rows.append([label, *_curve(model.with_terms(terms).with_options(transform=transform))])
        except XlregError as error:
            if label == "Linear":
                raise
            rows.append([label, "", NA, NA, str(error)])
    for curve in suitable_curves(model):
        named = curve.asked.name
        label = f"{named} curve" if named.capitalize() in CURVES else named  # a lookup ignores case
        rows.append([label, curve.equation(), *_figures(curve), f"For this fit, give {option_text('curve', named)}."])
    errors = np.array([row[3] if isinstance(row[3], float) else np.nan for row in rows])
    noise = 1e-9 * np.ptp(model.y.values) or 1.0  # among curves that fit exactly, the plainest goes first
    order = np.argsort(np.rint(errors / noise), kind="stable")
    return Table.of_rows(
        [choosing.CURVE, choosing.EQUATION, glossary.R_SQUARED, choosing.PREDICTION_ERROR, glossary.NOTE],
        [rows[i] for i in order],
    )


def _figures(model: LeastSquaresModel) -> tuple[float, float]:
    """R-squared and the error, both in y's own units: on the log scale, an exponential's are not comparable."""
    fit, y, back = model.fit, model.y.values, model.transform.back
    error = fit.mean((y - back(model.observed - model.influence.deleted_residuals)) ** 2) ** 0.5
    return centred_r_squared(fit, y, y - back(model.fitted)), error


def _curve(model: LinearModel) -> list[Value]:
    if model.fit.dependencies:
        raise FitError("There are too few different values of x.")
    r_squared, error = _figures(model)
    if np.isnan(error):
        note = "The curve must pass through one of the rows, so the others cannot predict it."
    else:
        note = f"Fitted to {model.y_label}, as Excel's trendline is." if model.transform else ""
    return [_multiplied_out(model) if model.transform else model.equation(), r_squared, error, note]


def _multiplied_out(model: LinearModel) -> str:
    (a, b), factor, digits = model.fit.coefficients, model.design.terms[0][0], model.equation_digits
    if abs(a) > 300:  # exp(a) is of no use as a number, as when x is a date
        return f"{model.y.name} = exp({model.right_side})"
    scale, rate = rounded(np.exp(a), digits), rounded(b, digits)
    shape = f"{factor.column}^{rate}" if factor.function else f"exp({rate}*{factor.column})"
    return f"{model.y.name} = {scale}*{shape}"


def box_cox(model: LinearModel) -> Table:
    """Return the power of y that suits the model best, its interval, and the plainest transform inside that."""
    model.refuse(
        "BOXCOX", "it chooses the transform, by the ordinary likelihood", "transform", "through", "errors", "cluster"
    )
    model.require(model.y.values > 0, f"ln({model.y.name})", [model.y])
    if model.fit.df < 2 or not model.fit.total_length:
        raise FitError("BOXCOX needs a y that varies, and at least two more rows than coefficients.")
    power, lower, upper = (1.0,) * 3 if model.fit.exact else best_power(model.fit, model.y.values, model.options.level)
    least, most = np.nan_to_num(lower, nan=-WIDEST_POWER), np.nan_to_num(upper, nan=WIDEST_POWER)
    plain = (name for each, name in PLAIN_POWERS.items() if least - 0.005 <= each <= most + 0.005)
    figures = {choosing.LAMBDA: power, glossary.LOWER: lower, glossary.UPPER: upper}
    return Table.of_figures({**figures, choosing.SUGGESTED: next(plain, round(power, 2))})
