"""Any model's residuals are treated as those of a least squares fit, so that one set of tests serves them all."""

from dataclasses import replace

import numpy as np

from xlreg.analyses.caching import once
from xlreg.errors import XlregError
from xlreg.language.terms import Factor
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.influence import Influence
from xlreg.numerics.precise import Array, Pair
from xlreg.reading.dataset import Variable
from xlreg.results.card import NOT_TESTED, Finding
from xlreg.results.thresholds import SIGNIFICANT

FURTHEST = 10  # a Pearson residual, in typical ones


@once
def residual_fit(model: Model) -> Fit:
    """Return a fit whose weighted residuals are the model's. For counts, a test on it is a score test."""
    if isinstance(model, LeastSquaresModel):
        return model.fit
    residuals = np.nan_to_num(model.counted_residuals, posinf=0, neginf=0)
    if not isinstance(model, TermsModel):
        return Fit([Pair(np.ones(model.n))], Pair(residuals), intercept=True)
    if model.quantity is not Quantity.MEASUREMENT:
        # An event that was all but impossible has a residual so large that it would drown all the others.
        furthest = FURTHEST * max(1, np.median(np.abs(residuals)))
        residuals = residuals.clip(-furthest, furthest)
    columns = model.column_fit
    return Fit(columns.x, Pair(residuals / columns.weighted(np.ones(model.n))), columns.intercept, columns.weights)


@once
def spread_test(model: Model) -> tests.Test:
    return tests.breusch_pagan(residual_fit(model))


@once
def evened_fit(model: Model) -> Fit:
    """Robust errors accept an unequal spread, which must not then come back as outliers or as a bend.

    An evened fit would lose any absorbed categories, so such a fit stays as it is.
    """
    is_uneven = isinstance(model, LeastSquaresModel) and model.sandwich and spread_test(model).p < SIGNIFICANT
    return tests.evened(residual_fit(model)) if is_uneven and not model.data.absorbed else residual_fit(model)


def assumes_normal_errors(model: Model) -> bool:
    return isinstance(model, LeastSquaresModel) or bool(model.variances)


@once
def residual_influence(model: Model) -> Influence:
    return model.influence if isinstance(model, LeastSquaresModel) else Influence(residual_fit(model))


def untestable(model: Model) -> Finding | None:
    fit = residual_fit(model)
    if tests.is_testable(fit):
        return None
    is_exact = fit.exact and not model.options.shrink  # whose columns may only outnumber its rows
    reason = "The fit is exact, so there are no residuals." if is_exact else "There are too few rows."
    return Finding(NOT_TESTED, reason)


def refitted_p(model: TermsModel, columns: Array) -> float:
    """Test adding these columns by the model's own test. A score test cries wolf on a few remote rows."""
    added = {f"\0{place}": Variable(f"\0{place}", values) for place, values in enumerate(columns)}
    terms, data = [(Factor(name),) for name in added], model.with_fixed_weights()
    data = replace(data, predictors=data.predictors | added, terms=(*data.terms, *terms))
    try:
        return float(np.nan_to_num(type(model)(data, model.options).test_terms(terms).p, nan=1))
    except XlregError:
        return 1.0
