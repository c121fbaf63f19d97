"""A report tests each term in one way, which its tables, its sentences and its card all quote.

A predictor that is in a product is tested by its average effect (type III), since that is what its means, its pairs and
its sentence show. Any other term is tested after all that do not contain it (type II).
"""

from collections.abc import Sequence

import numpy as np

from xlreg.analyses.marginal_means import Differences, MarginalMeans, partners_of, settings_of
from xlreg.design.hierarchy import containing
from xlreg.language.terms import Term
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import JointTest
from xlreg.numerics.multiple_comparisons import all_pairs

BY_WALD = "The model is too large to fit again without each term, so a test of several coefficients is Wald's."


def own_terms(model: TermsModel, name: str) -> list[Term]:
    """Return the terms that use this predictor and no other."""
    return [term for term in model.terms_of(name) if all(factor.column == name for factor in term)]


def is_averaged(model: TermsModel, terms: Sequence[Term]) -> bool:
    """Tell whether this is the one term of its own that a predictor has beside its products."""
    name = terms[0][0].column
    return model.has_one_scale and bool(partners_of(model, name)) and [terms[0]] == terms == own_terms(model, name)


def term_test(model: TermsModel, terms: Sequence[Term]) -> JointTest:
    if is_averaged(model, terms) and (test := average_test(model, terms[0][0].column)).p >= 0:
        return test  # an empty cell can leave no average, and then no other figure rivals the usual test
    wholes = containing(model.design.terms)
    absent = list(dict.fromkeys(whole for term in terms for whole in wholes[term] if whole not in terms))
    return model.test_terms(terms, absent) if model.can_test_each_term else model.wald_test(terms, absent)


def average_test(model: TermsModel, name: str) -> JointTest:
    """Test that a predictor's marginal means are all equal. One that the data does not determine is left out."""
    marginal = MarginalMeans(model, {name: np.array(list(settings_of(model, name).values()))})
    known = np.flatnonzero(np.isfinite(marginal.means().values))
    known = known if len(known) > 1 else np.arange(marginal.count)  # a gap can be known where neither mean is
    gaps = marginal.differences(known[1:], np.full_like(known[1:], known[0]))
    test = model.test_zero(gaps)
    if len(known) == 2:  # the model may have a better p for one gap than Wald's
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


def p_of(model: TermsModel, name: str) -> float:
    """Test all the terms that use a predictor."""
    return p_of_terms(model, model.terms_of(name))


def p_of_means(model: TermsModel, name: str) -> float:
    """Test that a predictor's means are all equal. Unlike `p_of`, it makes nothing of a product that cancels out."""
    if not partners_of(model, name):
        return p_of(model, name)
    own = own_terms(model, name)
    return (term_test(model, own) if len(own) == 1 else average_test(model, name)).p
