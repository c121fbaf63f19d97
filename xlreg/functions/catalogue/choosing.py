"""These functions choose a model, and compare groups, drivers and settings."""

from dataclasses import replace
from typing import Any

from xlreg import limits
from xlreg.analyses import shapes
from xlreg.analyses.hypotheses import comparison_table, hypothesis_table
from xlreg.analyses.importance import importance_table
from xlreg.analyses.means import Comparison
from xlreg.analyses.stepwise import stepwise_table
from xlreg.analyses.subsets import subsets_table
from xlreg.cells.arrays import as_range
from xlreg.errors import XlregError, quoted
from xlreg.functions.cache import Fitter
from xlreg.functions.registry import CHOOSING, COMPARISONS, LINE, PLANE, function
from xlreg.language.terms import Term, terms_source
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results.table import Table
from xlreg.tables.anova import variances_table
from xlreg.tables.coefficients import models_table

BY_WALK = 'A1:D26, "time", "walk"'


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


@function(COMPARISONS, BY_WALK, instead="GROUPS")
def means(model: TermsModel, category: str) -> Table:
    """The mean of y for each level of a category, adjusted for the other predictors.

    Numbers are held at their means, and other categories weighted equally. Levels that share no letter differ.
    """
    return Comparison(model, category).means_table()


@function(COMPARISONS, BY_WALK, instead="GROUPS")
def pairs(model: TermsModel, category: str, *, control: str | None = None) -> Table:
    """The difference between each pair of adjusted means, with Tukey's p and limits.

    Under ln it also gives the percentage, and for a logistic or Poisson model the ratio.
    """
    return Comparison(model, category, control).pairs_table()


@function(COMPARISONS, 'A1:D26, "time", "random", "walk"')
def variances(model: Model) -> Table:
    """How much of the scatter comes from each random effect, such as batch or operator, and how much is left."""
    return variances_table(model)


@function(COMPARISONS, PLANE, instead="EFFECTS")
def importance(model: TermsModel) -> Table:
    """Each predictor's share of R-squared, largest first, also for a yes or no or counts.

    It is what the predictor adds, averaged over every order of entry. A category counts once, and a product is shared.
    """
    return importance_table(model)


@function(COMPARISONS, f'{PLANE}, {{"cases"; "cases + distance"}}', instead="CURVES")
def models(fit: Fitter, list: Any) -> Table:
    """Several models of the same rows, side by side: each coefficient above its error, then the main statistics."""
    if fit.options.terms is not None:
        raise XlregError("MODELS cannot use the option terms: its list gives them.")
    each = [_terms(fit, number, text) for number, text in enumerate(_listed(list), 1)]
    whole = fit.of_kind(TermsModel, terms=terms_source(dict.fromkeys(term for terms in each for term in terms)))
    return models_table([whole.with_terms(terms) for terms in each])


@function(COMPARISONS, f'{PLANE}, "min"')
def optimum(fit: Fitter, goal: Any) -> Table:
    """The settings that give the highest y, the lowest, or a target, within the region of the data.

    The note tells a peak from a saddle and from an edge. For a peak, the model needs squares: quadratic(a, b). With
    several columns of y, the limits are kept and the aims are balanced.
    """
    from xlreg.tasks.experiment.optimum.formula import optimum_table

    assert fit.y is not None, "y is a required argument"
    return optimum_table(fit.x, fit.y, fit.options, goal)


@function(COMPARISONS, '"temp: 150 to 200; time: 10 to 30; catalyst: A or B", "factorial"')
def design(
    factors: Any,
    kind: str,
    *,
    runs: int | None = None,
    centres: int | None = None,
    repeats: int = 1,
    blocks: int = 1,
    seed: int = 1,
) -> Table:
    """The runs of an experiment, in random order.

    The notes say what the design can and cannot tell apart, and give its resolution and aliases.
    """
    from xlreg.tasks.experiment.planning.designs import make_plan
    from xlreg.tasks.experiment.planning.factors import read_factors
    from xlreg.tasks.experiment.planning.run_sheet import runs_table

    return runs_table(make_plan(read_factors(factors), kind, runs, centres, repeats, blocks), seed)


def _listed(value: Any) -> list[Any]:
    cells = (cell for area in as_range(value).areas for row in zip(*area.columns, strict=True) for cell in row)
    texts = [cell for cell in cells if cell is not None and str(cell).strip()]
    if not 0 < len(texts) <= limits.LISTED_MODELS:
        raise XlregError(
            f'list must hold the terms of 1 to {limits.LISTED_MODELS} models, one in each cell, such as "a" and '
            f'"a + b". It holds {len(texts):,}.'
        )
    return texts


def _terms(fit: Fitter, number: int, text: Any) -> tuple[Term, ...]:
    try:
        if not isinstance(text, str):
            raise XlregError('Give the names of columns of x, such as "a" or "a + b".')
        model = fit(terms=text)
    except XlregError as error:
        raise type(error)(f"Model {number} of the list is {quoted(text)}. {error}") from None
    return fit.function.accepted(model, TermsModel).data.terms
