"""The line of the check card that asks whether the predictors' effects can be told apart.

It is judged between variables: a variable always overlaps its own powers, products and levels, and that is no fault.
"""

import numpy as np

from xlreg.language.terms import terms_source
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares import measures
from xlreg.results.card import CAUTION, OK, PROBLEM, PROBLEM_P, Finding
from xlreg.results.thresholds import HIGH_VIF, SEVERE_VIF
from xlreg.spelling import option_text
from xlreg.wording import joined, number

MOST_DROPPED = 10  # in a suggestion; each costs a refit
HARMLESS = "The overlap does not harm predictions."


def check_collinearity(model: TermsModel) -> Finding:
    inflation = _inflation(model)
    name, dependencies = max(inflation, key=inflation.__getitem__), " ".join(model.dependency_notes()[:3])
    if inflation[name] > SEVERE_VIF and not _may_be_chance(inflation[name], len(inflation), model.n):
        overlapping = joined(each for each, vif in inflation.items() if vif > SEVERE_VIF)
        is_exact = np.isinf(inflation[name])
        size = "" if is_exact else f" (VIF up to {number(inflation[name])})"
        evidence = (dependencies if is_exact else "") or (
            f"Other predictors carry {'exactly' if is_exact else 'nearly'} the same information as {overlapping}"
            f"{size}, so their separate effects cannot be told apart. {dependencies}".rstrip()
        )
        return Finding(
            PROBLEM, evidence, f"{HARMLESS} To read the coefficients, use fewer predictors: {_fewer(model)}."
        )
    if dependencies:
        return Finding(CAUTION, dependencies, "Simplify the terms, or gather the missing cases.")
    if len(inflation) == 1:
        return Finding(OK, "There is only one predictor.")
    evidence = f"The largest VIF between predictors is {number(inflation[name])}, for {name}."
    if inflation[name] >= HIGH_VIF:
        return Finding(CAUTION, evidence, f"{HARMLESS} Read the separate coefficients with care.")
    return Finding(OK, evidence)


def _may_be_chance(vif: float, variables: int, rows: int) -> bool:
    """With many predictors and few rows, even unrelated ones overlap."""
    others, df = variables - 1, rows - variables
    return bool(variables * f_p((vif - 1) * df / others, others, df) > PROBLEM_P)


def _inflation(model: TermsModel) -> dict[str, float]:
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


def _fewer(model: TermsModel) -> str:
    """Of the variables that overlap, drop the one that the fit misses least, and the later of equals."""
    for _ in range(MOST_DROPPED):
        inflation = _inflation(model)
        largest = max(inflation.values())
        if largest <= SEVERE_VIF:
            return option_text("terms", terms_source(model.design.terms))
        overlapping = [name for name, vif in reversed(inflation.items()) if vif >= largest**0.5]
        dropped = model.terms_of(min(overlapping, key=lambda name: model.test_of(name).gain))
        if len(dropped) == len(model.design.terms):
            break
        model = model.with_terms(term for term in model.design.terms if term not in dropped)
    return "REG.STEPWISE can choose"
