"""REG.IMPORTANCE tells how much of a model's R-squared each predictor accounts for."""

from itertools import accumulate

import numpy as np

from xlreg import limits
from xlreg.analyses.caching import once
from xlreg.errors import XlregError
from xlreg.models.linear import LinearModel
from xlreg.models.model import Lacking, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.importance import Orderings
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, Pair, lengths
from xlreg.results import glossary
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.spelling import option_text

OF_FITTED = "The shares are those of the fitted {}, and do not come from a new fit for each set of predictors."
SAMPLED = "These are from {:,} random orders. A share's standard error is at most {:.1g}."
FEWEST_PAIRS = 4  # of orders that are refitted, each with its reverse


def importance_table(model: TermsModel) -> Table:
    model.refuse("IMPORTANCE", "it shares out the variation about the mean", "intercept", "through")
    if model.data.absorbed or model.outcome_levels:
        raise Lacking(model.kind, "one R-squared to share out")
    advice = f"Name fewer in {option_text('terms')}, or try REG.EFFECTS."
    if (count := len(model.names)) > limits.IMPORTANCE_COEFFICIENTS and not _can_take_all(model):
        most = limits.IMPORTANCE_COEFFICIENTS
        raise XlregError(f"With so many variables, IMPORTANCE takes up to {most} coefficients, not {count:,}. {advice}")
    if model.quantity is Quantity.MEASUREMENT or not model.has_errors:
        shares, note = _shares_of_fitted(model)
        method = "" if isinstance(model, LinearModel) else OF_FITTED.format(model.y_label.removeprefix("the "))
        return shares_table(model, _ranked(model, shares)).with_notes(method, note)
    cost = model.n * count + limits.CELLS_OF_ANY_FIT
    if 2 * FEWEST_PAIRS * len(model.values) * cost > limits.REFITTING_WORK:
        raise XlregError(
            f"IMPORTANCE fits {model.kind} again for many sets of its variables, which would take too long with "
            f"{len(model.values):,} of them and {model.n:,} rows. {advice}"
        )
    shares, note = _shares_of_deviance(model, limits.IMPORTANCE_REFITS // cost)
    return shares_table(model, _ranked(model, shares)).with_notes(note)


def shares_table(model: TermsModel, shares: dict[str, float]) -> Table:
    parts = np.array(list(shares.values()))
    columns = {comparisons.SHARE: parts, comparisons.SHARE_PERCENT: 100 * parts / parts.sum()}
    return Table.of_columns({glossary.TERM: list(map(str, shares)), **columns}).with_notes(model.scale_note)


@once
def quick_shares(model: LinearModel) -> dict[str, float]:
    """Return the shares that nobody asked to wait for. There are none where they would take long or mean nothing."""
    suits = 1 < len(model.values) <= limits.IMPORTANCE_VARIABLES and model.fit.intercept and model.fit.model_length
    is_quick = suits and _orderings(model).work <= limits.UNASKED_IMPORTANCE_WORK
    return _ranked(model, _shares_of_fitted(model)[0]) if is_quick else {}


@once
def _orderings(model: TermsModel) -> Orderings:
    numbers = {name: number for number, name in enumerate(model.values)}
    users = [frozenset(numbers[part.column] for part in recipe) for recipe in model.design.columns[1:]]
    return Orderings(users, len(numbers))


def _can_take_all(model: TermsModel) -> bool:
    return len(model.values) <= limits.IMPORTANCE_VARIABLES and _orderings(model).work <= limits.IMPORTANCE_WORK


def _ranked(model: TermsModel, shares: Array) -> dict[str, float]:
    return dict(sorted(zip(model.values, shares.tolist(), strict=True), key=lambda pair: -pair[1]))


def _columns_and_fitted(model: TermsModel) -> tuple[Array, Array]:
    """Give the centred columns and the fitted values, as a few numbers each that have the same sums of products."""
    if isinstance(model, LinearModel):
        fit = model.fit
    else:
        fit = Fit(model.columns, Pair(model.sum_at(model.columns)), True, model.working_weights)
    centred = fit.compressed[1:, 1:]
    return centred[:-1], np.append(centred[-1, :-1], 0)


def _shares_of_fitted(model: TermsModel) -> tuple[Array, str]:
    """For least squares they are those of y. A note says if the orders were sampled."""
    whole, (columns, fitted) = model.r_squared, _columns_and_fitted(model)
    if not (whole > 0 and fitted.any()):
        return np.full(len(model.values), whole), ""
    if _can_take_all(model):
        return whole * _orderings(model).shares(columns, fitted), ""
    shares, errors = _orderings(model).sampled_shares(columns, fitted)
    return whole * shares, SAMPLED.format(limits.IMPORTANCE_ORDERS, whole * errors.max())


def _shares_of_deviance(model: TermsModel, refits: int) -> tuple[Array, str]:
    """Fit every set of variables, if so many refits allow it.

    Otherwise begin with the shares of the fitted values, and measure in some random orders how far those are out.
    """
    orderings, whole, total = _orderings(model), model.r_squared, model.sources[-1].deviance
    if not total:  # y never varies
        return np.full(len(model.values), np.nan), ""
    bits = dict(zip(model.values, (1 << place for place in orderings.places.tolist()), strict=True))

    def lost(subset: int) -> float:
        gone = [term for term in model.design.terms if not all(subset & bits[factor.column] for factor in term)]
        return model.test_terms(gone).gain / total

    if 2**orderings.count <= max(refits, 2 * FEWEST_PAIRS * orderings.count):
        return orderings.averaged(np.array(list(map(lost, range(2**orderings.count))))), ""
    columns, fitted = _columns_and_fitted(model)
    columns, fitted = (each / lengths(each).clip(1e-300)[..., None] for each in (columns, fitted))

    def gap(subset: int) -> float:
        own = columns[[subset & needs == needs for needs in orderings.needs]].T
        left = fitted - own @ np.linalg.lstsq(own, fitted)[0]
        return lost(subset) - whole * float(left @ left)

    random, variables = np.random.default_rng(0), list(bits.values())
    corrections = np.zeros((max(refits // (2 * orderings.count), FEWEST_PAIRS), orderings.count))
    for pair in corrections:
        forwards = random.permutation(orderings.count)
        for order in forwards, forwards[::-1]:
            pair[order] -= np.diff(list(map(gap, accumulate((variables[at] for at in order), initial=0)))) / 2
    shares = np.maximum(_shares_of_fitted(model)[0] + corrections.mean(axis=0), 0)
    error = corrections.std(axis=0, ddof=1).max() / np.sqrt(len(corrections))
    return shares * whole / shares.sum(), SAMPLED.format(2 * len(corrections), error)
