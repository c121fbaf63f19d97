"""How much of a model's R-squared each predictor accounts for."""

import numpy as np

from xlreg import limits
from xlreg.analyses.once import once_for_a_model
from xlreg.errors import XlregError
from xlreg.models.linear import LinearModel
from xlreg.models.model import Lacking
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.importance import ORDERS, Orderings
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, Pair, quiet
from xlreg.results import glossary
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.spelling import option_text

OF_FITTED = "The shares are those of the fitted {}, and do not come from a new fit for each set of predictors."


@quiet
def importance_table(model: TermsModel) -> Table:
    model.refuse("IMPORTANCE", "it shares out the variation about the mean", "intercept", "through")
    if model.data.absorbed or model.outcome_levels:
        raise Lacking(model.kind, "one R-squared to share out")
    if (count := len(model.names)) > limits.IMPORTANCE_COEFFICIENTS and not _can_take_all(model):
        raise XlregError(
            f"With so many variables, IMPORTANCE takes up to {limits.IMPORTANCE_COEFFICIENTS} coefficients, not "
            f"{count:,}. Name fewer in {option_text('terms')}, or try REG.EFFECTS."
        )
    refits = 2 ** len(model.values) * (model.n * count + limits.CELLS_OF_ANY_FIT)
    if model.key in ("logistic", "probit", "poisson") and refits <= limits.IMPORTANCE_REFITS:
        return shares_table(model, _ranked(model, _refitted_shares(model)))
    shares, note = _shares(model)
    method = "" if isinstance(model, LinearModel) else OF_FITTED.format(model.y_label.removeprefix("the "))
    return shares_table(model, shares).with_notes(method, note)


@quiet
def shares_table(model: TermsModel, shares: dict[str, float]) -> Table:
    parts = np.array(list(shares.values()))
    columns = {comparisons.SHARE: parts, comparisons.SHARE_PERCENT: 100 * parts / parts.sum()}
    return Table.of_columns({glossary.TERM: list(map(str, shares)), **columns}).with_notes(model.scale_note)


@once_for_a_model
def quick_shares(model: LinearModel) -> dict[str, float]:
    """The shares that nobody asked to wait for. There are none where they would take long or mean nothing."""
    suits = 1 < len(model.values) <= limits.IMPORTANCE_VARIABLES and model.fit.intercept and model.fit.model_length
    return _shares(model)[0] if suits and _orderings(model).work <= limits.UNASKED_IMPORTANCE_WORK else {}


def _orderings(model: TermsModel) -> Orderings:
    numbers = {name: number for number, name in enumerate(model.values)}
    users = [frozenset(numbers[part.column] for part in recipe) for recipe in model.design.columns[1:]]
    return Orderings(users, len(numbers))


def _can_take_all(model: TermsModel) -> bool:
    return len(model.values) <= limits.IMPORTANCE_VARIABLES and _orderings(model).work <= limits.IMPORTANCE_WORK


def _ranked(model: TermsModel, shares: Array) -> dict[str, float]:
    return dict(sorted(zip(model.values, shares.tolist(), strict=True), key=lambda pair: -pair[1]))


def _shares(model: TermsModel) -> tuple[dict[str, float], str]:
    """Those of the fitted values, which for least squares are those of y. A note says if the orders were sampled."""
    if isinstance(model, LinearModel):
        fit = model.fit
    else:
        fit = Fit(model.columns, Pair(model.estimate(model.columns).values), True, model.working_weights)
    whole, centred = model.r_squared, fit.compressed[1:, 1:]
    columns, fitted = centred[:-1], np.append(centred[-1, :-1], 0)
    if not (whole > 0 and fitted.any()):
        return dict.fromkeys(model.values, whole), ""
    if _can_take_all(model):
        return _ranked(model, whole * _orderings(model).shares(columns, fitted)), ""
    shares, errors = _orderings(model).sampled_shares(columns, fitted)
    note = f"These are from {ORDERS:,} random orders. A share's standard error is at most {whole * errors.max():.1g}."
    return _ranked(model, whole * shares), note


def _refitted_shares(model: TermsModel) -> Array:
    orderings, total = _orderings(model), model.sources[-1].deviance
    places = dict(zip(model.values, orderings.places.tolist(), strict=True))
    deviances = np.full(2 ** len(places), total)
    for subset in range(len(deviances)):
        terms = [term for term in model.design.terms if all(subset >> places[f.column] & 1 for f in term)]
        if any(np.ptp(model.values[factor.column]) for term in terms for factor in term):
            deviances[subset] = model.with_terms(terms).deviance
    return orderings.averaged(deviances / total)
