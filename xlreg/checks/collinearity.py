"""Can the predictors' effects be told apart?

It is judged between variables: a variable always overlaps its own powers, products and levels, and that is no fault.
"""

from collections.abc import Iterator

import numpy as np

from xlreg import limits
from xlreg.analyses.caching import once
from xlreg.checks.faults import MATTERS, NOTICEABLE, Fault, Remedy, remedy
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares import measures
from xlreg.results.card import CAUTION, OK, Finding
from xlreg.results.thresholds import HIGH_VIF, SEVERE_VIF
from xlreg.wording import joined, number

HARMLESS = "The overlap does not harm predictions."


def check_collinearity(model: Model) -> Finding | Fault | None:
    if not (isinstance(model, TermsModel) and model.has_errors and model.values):
        return None
    vifs, dependencies = inflation(model), " ".join(model.dependency_notes()[:3])
    largest, (offer, ridge) = max(vifs.values()), model.shrinking("ridge")
    if largest > SEVERE_VIF:
        overlapping = joined(each for each, vif in vifs.items() if vif > SEVERE_VIF)
        is_exact = np.isinf(largest)
        size = "" if is_exact else f" (VIF up to {number(largest)})"
        evidence = f"Other predictors overlap {overlapping}: they carry nearly the same information{size}."
        # With many predictors and few rows, even unrelated ones overlap.
        others, df = len(vifs) - 1, model.n - len(vifs)
        p = 0 if is_exact else len(vifs) * f_p((largest - 1) * df / others, others, df)
        advice = f"{HARMLESS} Read the separate coefficients with care.{offer}"
        evidence = dependencies if is_exact and dependencies else f"{evidence} {dependencies}".rstrip()
        if is_exact or dependencies or overlapping_unclear(model):
            harm = MATTERS if is_exact else NOTICEABLE
            return Fault(evidence, p, harm, advice, lambda sample: _fewer(model), choice=ridge)
        return Finding(OK, f"{evidence} Each has a clear link of its own even so.")
    if dependencies:
        return Finding(CAUTION, dependencies, "Simplify the terms, or gather the missing cases.")
    if len(vifs) == 1:
        return Finding(OK, "There is only one predictor.")
    # Two predictors always have the same VIF, and so do those of a balanced design. Rounding must not pick one.
    highest = [name for name, vif in vifs.items() if np.isclose(vif, largest)]
    evidence = f"The largest VIF between predictors is {number(largest)}, for {joined(highest, most=2)}."
    if hidden := overlapping_unclear(model):
        advice = f"{HARMLESS} REG.STEPWISE can choose among them.{offer}"
        return Finding(
            CAUTION, f"{evidence} The overlap may hide the link with {joined(hidden)}.", advice, remedy=ridge
        )
    return Finding(OK, evidence)


def overlapping_unclear(model: TermsModel) -> list[str]:
    """Return the predictors that are not significant, but would be with errors that their overlap had not widened."""

    def is_hidden(name: str, vif: float) -> bool:
        t = np.abs(model.t[model.places_of_terms(model.terms_of(name))]).max()
        return bool(t < model.critical_t and (vif > SEVERE_VIF or t * np.sqrt(vif) > model.critical_t))

    return [name for name, vif in inflation(model).items() if vif >= HIGH_VIF and is_hidden(name, vif)]


@once
def inflation(model: TermsModel) -> dict[str, float]:
    if len(model.values) == 1:
        return dict.fromkeys(model.values, 1.0)
    plain = model.plainest()
    own = _by_variable(plain)
    if plain.design.intercept:
        return own
    # Uncentred, any positive columns overlap; centred, the parts of a mixture do. A real overlap shows both ways.
    centred = _by_variable(plain.with_options(intercept=True, through=None))
    return {name: min(vif, centred[name]) for name, vif in own.items()}


def _by_variable(model: TermsModel) -> dict[str, float]:
    fit, single, inflation = model.column_fit, measures.variance_inflation(model.column_fit), {}
    for (factor,), own in model.design.term_columns.items():
        # Two categories often share a level, such as "No phone". What is left of each can still be told apart.
        columns = [column for column in own if column not in fit.dependencies] or own
        vif = single[columns[0]] if len(columns) == 1 else measures.group_inflation(fit, columns)
        # A constant has no coefficient, but overlaps no other predictor. Any other dependent column overlaps fully.
        inflation[factor.column] = vif if not np.isnan(vif) else np.inf if np.ptp(model.values[factor.column]) else 1.0
    return inflation


def _fewer(model: TermsModel) -> Iterator[Remedy]:
    """Of the variables that overlap and are not significant, drop the one that the fit misses least, and go on."""
    rest = model
    for _ in range(limits.TRIAL_DROPS):
        vifs = inflation(rest)
        largest = max(vifs.values())
        tests = {name: rest.test_of(name) for name, vif in reversed(vifs.items()) if vif >= largest**0.5}
        idle = [name for name, test in tests.items() if not test.p <= 1 - model.options.level]
        if largest <= SEVERE_VIF or not idle:
            break
        dropped = rest.terms_of(min(idle, key=lambda name: tests[name].gain))
        if len(dropped) == len(rest.design.terms):
            break
        rest = rest.with_terms(term for term in rest.design.terms if term not in dropped)
    if rest is not model:
        words = f"Without {joined(name for name in model.values if name not in rest.values)}"
        advice = f"{HARMLESS} To read the coefficients, use {{}}.{model.shrinking('ridge')[0]}"
        yield remedy(words, {}, rest.design.terms, advice)
