"""Do the measurements scatter equally and normally, and which weights or transforms might make them?"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from xlreg import limits
from xlreg.checks.consequences import narrowness
from xlreg.checks.faults import BELOW_A_PROBLEM, NOTICEABLE, Fault, Remedy, remedy, tested
from xlreg.checks.residuals import (
    assumes_normal_errors,
    evened_fit,
    residual_fit,
    residual_influence,
    spread_test,
    untestable,
)
from xlreg.checks.row_order import is_one_series
from xlreg.language.terms import Factor, Term
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.precise import Array
from xlreg.results.card import NOT_TESTED, OK, Finding
from xlreg.wording import number, p_text

SPREAD = 4  # the ratio of the widest third's spread to the narrowest's that matters in itself
NORMALITY = 0.03  # A² for each row: about 0.002 for t with 10 df, and 0.05 for an exponential
ROBUST_ROWS = 10
FEWEST_REPLICATES = 4  # for weights from their own scatter, which with fewer leave the intervals only a few df


def check_spread(model: Model) -> Finding | Fault | None:
    if not (assumes_normal_errors(model) and model.values):
        return None
    if finding := untestable(model):
        return finding
    test = spread_test(model)
    figures, times = f"Breusch-Pagan {p_text(test.p)}", number(test.size) if test.size < 1000 else "many"
    evidence = f"The residuals are {times} times as wide in one third of the data as in another ({figures})."

    def variances(pulls: Array) -> Array:
        influence = residual_influence(model)
        return np.asarray(pulls**2 @ np.nan_to_num(influence.internal**2 / influence.free))

    advice = "Prediction intervals are too wide for some rows, and too narrow for others."
    size = np.log(test.size) / np.log(SPREAD)
    fault = Fault(evidence, test.p, size, advice, _for_spread, partial(narrowness, model, variances))
    if 2 * residual_fit(model).rank >= model.n and fault.is_evident:  # the two residuals of a pair are of one size
        return Finding(NOT_TESTED, "With a coefficient for every two rows, the residuals cannot show their spread.")
    if model.sandwich and fault.is_evident:
        allowed = f"The {model.sandwich.errors} errors allow for that; a PI or a calibration interval does not."
        return Finding(OK, f"{evidence} {allowed}")
    return tested(fault, "The residuals are about equally wide throughout", "an unequal spread", figures)


def _for_spread(model: Model) -> Iterator[Remedy]:
    """Robust errors would leave the intervals of a calibration wrong, so weights come first where they serve."""
    yield from (remedy(f"With weights of {rule}", {"weights": rule}) for rule in _weight_rules(model))
    advice = "Use {}. That mends the tests, but not the prediction intervals."
    yield remedy("Allowing for the unequal spread", {"errors": "HC3"}, advice=advice)
    yield from transforms(model)


def _weight_rules(model: Model) -> Iterator[str]:
    """For one predictor, give the rules that suit the residuals better than equal weights do, the likeliest first."""
    if model.data.weights or len(model.values) != 1 or model.levels or model.data.absorbed or is_one_series(model):
        return
    (x,) = model.values.values()
    letter, sizes = ("x", x) if isinstance(model, TermsModel) else ("y", model.y.values)
    if sizes.min() >= 0 and np.count_nonzero(sizes) > 2 and not model.transform:
        residuals, sizes = residual_fit(model).residuals[sizes > 0], sizes[sizes > 0] / sizes.max()
        squares = (residuals / np.abs(residuals).max()) ** 2
        # Minus twice the log likelihood, for each row, of a variance that is in proportion to each power
        costs = [np.log((squares / sizes**power).mean()) + power * np.log(sizes).mean() for power in range(3)]
        rules = [("", f"1/{letter}", f"1/{letter}^2")[power] for power in np.argsort(costs)]
        yield from (rule for rule in rules[: rules.index("")] if rule != model.options.weights)
    if np.unique_counts(x).counts.min() >= FEWEST_REPLICATES and model.options.weights not in (None, "1/s^2"):
        yield "1/s^2"


def check_normality(model: Model) -> Finding | Fault | None:
    if not assumes_normal_errors(model):
        return None
    if finding := untestable(model):
        return finding
    fit = evened_fit(model)
    residuals = (fit.weighted_residuals / fit.s)[fit.leverage < 1]  # a row that the fit must pass through has none
    if 2 * len(residuals) < fit.n:
        return Finding(NOT_TESTED, "The fit passes through most rows, which leave no residual.")
    test = tests.anderson_darling(residuals)
    if np.isnan(test.p):
        return Finding(NOT_TESTED, "The test needs 8 residuals.")
    (skew, kurtosis), figures = tests.shape(residuals), f"Anderson-Darling {p_text(test.p)}"
    form = "are not bell-shaped" if abs(skew) < 0.5 else f"have a long tail of {'high' if skew > 0 else 'low'} values"
    is_harmless = abs(skew) < 0.5 and abs(kurtosis) < 1  # as a rounded y is
    size = min(test.size / NORMALITY, NOTICEABLE / 2 if is_harmless else BELOW_A_PROBLEM)
    advice = "Trust prediction intervals less. With many rows, the coefficients and their tests hardly suffer."
    fault = Fault(f"The residuals {form} ({figures}).", test.p, size, advice)
    fault = fault._replace(remedies=transforms) if skew >= 0.5 else fault
    fault = fault._replace(remedies=for_wild_rows) if skew < 0.5 and kurtosis >= 1 else fault
    return tested(fault, "The residuals look normal", "a shape that is not normal", figures)


def for_wild_rows(model: Model, advice: str = "Use {}.") -> list[Remedy]:
    """A robust fit is of a plain linear model, and its errors need many rows for each coefficient."""
    is_open = model.key == "linear" and not model.sandwich and model.n >= ROBUST_ROWS * len(model.names)
    is_small = len(model.names) <= limits.ROBUST_COEFFICIENTS and model.n * len(model.names) ** 2 <= limits.ROBUST_WORK
    return [remedy("With a robust fit", {"model": "robust"}, advice=advice)] if is_open and is_small else []


def transforms(model: Model) -> Iterator[Remedy]:
    """Try the log of a positive y, with the logs of the predictors if that fits better, and then its root."""
    is_open = "transform" in model.own_options and not model.transform
    if not (is_open and isinstance(model, TermsModel) and model.design.intercept and model.y.values.min() > 0):
        return
    logs = [remedy(f"With ln({model.y.name})", {"transform": "ln"})]
    if (logged := logged_terms(model)) != model.design.terms:
        logs.append(remedy("With both sides in logs", {"transform": "ln"}, logged))
    yield from sorted(logs, key=lambda each: residual_fit(each.refit(model)).residual_length)
    yield remedy(f"With sqrt({model.y.name})", {"transform": "sqrt"})


def logged_terms(model: TermsModel, function: str = "ln", power: int = 1) -> tuple[Term, ...]:
    """Apply this function to each predictor that is positive, spans over a factor of two, and is used as it is."""
    terms = model.design.terms
    wide = {name for name, (least, most) in model.ranges.items() if 0 < 2 * least < most and not model.options.coded}
    wide -= {factor.column for term in terms for factor in term if factor != Factor(factor.column)}
    wide -= {name for name in wide if np.isin(model.values[name], model.ranges[name]).all()}
    return tuple(
        tuple(replace(each, function=function, power=power) if each.column in wide else each for each in term)
        for term in terms
    )
