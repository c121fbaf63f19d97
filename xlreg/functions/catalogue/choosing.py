"""Choosing a model."""

from dataclasses import replace

from xlreg.analyses import shapes
from xlreg.analyses.hypotheses import comparison_table, hypothesis_table
from xlreg.analyses.stepwise import stepwise_table
from xlreg.analyses.subsets import subsets_table
from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter
from xlreg.functions.registry import CHOOSING, LINE, PLANE, function
from xlreg.language.terms import terms_source
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results.table import Table


@function(CHOOSING, LINE)
def curves(model: LeastSquaresModel) -> Table:
    """Excel's trendlines and the named curves that suit, best first by their error in predicting each row.

    R-squared and the error are in y's own units for every curve, so they can be compared.
    """
    model.refuse("CURVES", "it tries its own shapes", "absorb", "start", "fix")
    return shapes.curves(LinearModel(model.given_data, replace(model.options, curve=None)))


@function(CHOOSING, 'A1:D26, "time"', instead="STEPWISE")
def subsets(model: LinearModel, *, best: int = 1) -> Table:
    """The best model of each size, by exact search.

    A category moves as one term. A product keeps its parts, and a power the lower powers. Paste the result into terms.
    """
    return subsets_table(model, best)


@function(CHOOSING, 'A1:D26, "time"', instead="CURVES")
def stepwise(model: TermsModel, *, direction: str = "both", by: str = "AICc") -> Table:
    """Adds or drops one term at a time, a product together with its parts. The last row is the model chosen.

    Only backward starts from all the terms. By p, a term enters below 1 - level, and leaves above twice that.
    """
    return stepwise_table(model, direction, by)


@function(CHOOSING, f'{PLANE}, "cases", "cases + distance"', instead="CURVES")
def compare(fit: Fitter, terms_1: str, terms_2: str) -> Table:
    """Two models on the same rows, with a test when one is nested in the other."""
    if fit.options.terms is not None:
        raise XlregError("COMPARE cannot use the option terms: its own arguments give them.")
    first, second = (fit.of_kind(TermsModel, terms=text).data.terms for text in (terms_1, terms_2))
    both = fit.of_kind(TermsModel, terms=terms_source(first + second))
    return comparison_table(both.with_terms(first), both.with_terms(second))


@function(CHOOSING, f'{PLANE}, "cases = 1; Intercept = 0"')
def hypothesis(model: Model, text: str) -> Table:
    """The test of one or more linear equations about the coefficients.

    With > or <, as in "a > 1", the test is one-sided, and a small p is evidence for what you wrote.
    """
    return hypothesis_table(model, text)


@function(CHOOSING, PLANE, instead="CHECK")
def boxcox(model: LinearModel) -> Table:
    """The Box-Cox power of y that suits the model best, and the plainest transform within its limits."""
    return shapes.box_cox(model)
