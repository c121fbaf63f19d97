"""A report tests each term in one way, which its tables, its sentences and its card all quote.

A predictor that is in a product is tested by its average effect (type III), since that is what its means, its pairs and
its sentence show. Any other term is tested after all that do not contain it (type II).
"""

from collections.abc import Sequence

import numpy as np

from xlreg.analyses.caching import once
from xlreg.analyses.marginal_means import Differences, MarginalMeans, partners_of, settings_of
from xlreg.language.terms import Term
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import JointTest
from xlreg.numerics.multiple_comparisons import all_pairs

BY_WALD = "The model is too large to fit again without each term, so a test of several coefficients is Wald's."


def own_terms(model: TermsModel, name: str) -> list[Term]:
    """Return the terms that use this predictor and no other."""
    return [term for term in model.terms_of(name) if all(factor.column == name for factor in term)]


def term_test(model: TermsModel, terms: Sequence[Term]) -> JointTest:
    if len(terms) == 1 and (test := average_test(model, terms[0])):
        return test
    wholes = model.design.wholes
    absent = list(dict.fromkeys(whole for term in terms for whole in wholes[term] if whole not in terms))
    return model.test_terms(terms, absent) if model.can_test_each_term else model.wald_test(terms, absent)


@once
def average_test(model: TermsModel, term: Term) -> JointTest | None:
    """Test that a predictor's marginal means are equal, where this is its one term beside its products.

    There is no such test if an empty cell leaves any gap between the means unknown.
    """
    name = term[0].column
    if not (model.has_one_scale and partners_of(model, name) and own_terms(model, name) == [term]):
        return None
    marginal = MarginalMeans(model, {name: np.array(list(settings_of(model, name).values()))})
    later = np.arange(1, marginal.count)
    gaps = marginal.differences(later, np.zeros_like(later))
    if np.isnan((test := model.test_zero(gaps)).p):
        return None
    if len(later) == 1:  # the model may have a better p for one gap than Wald's
        test = test._replace(p=float(Differences(model, gaps, all_pairs(2)).p[0]))
    return test if model.sandwich else test._replace(gain=test.statistic * test.df * model.dispersion)


def p_of_terms(model: TermsModel, terms: Sequence[Term]) -> float:
    """Where one coefficient speaks for the terms, the p is that of its table."""
    if not model.has_errors:
        return np.nan
    columns = [column for column in model.design.columns_of(terms) if column not in model.dependencies]
    places = model.places_of(columns)
    is_alone = len(places) == 1 and not any(columns[0] in others for others in model.dependencies.values())
    if is_alone and columns[0] in model.outermost_columns:
        return float(model.p[places[0]])
    return term_test(model, terms).p


@once
def p_of(model: TermsModel, name: str) -> float:
    """Test all the terms that use a predictor."""
    return p_of_terms(model, model.terms_of(name))


@once
def p_of_means(model: TermsModel, name: str) -> float:
    """Test a predictor apart from its products, unless it has no term of its own."""
    own = own_terms(model, name)
    return p_of_terms(model, own) if own and partners_of(model, name) else p_of(model, name)
