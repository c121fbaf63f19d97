"""A column of a few repeated whole numbers may be a set of codes, such as blocks 1 to 4, and no amount."""

from collections.abc import Collection
from contextlib import suppress

import numpy as np

from xlreg import limits
from xlreg.checks.consequences import conclusions
from xlreg.checks.faults import Fault, remedy
from xlreg.checks.residuals import untestable
from xlreg.checks.sample import trial_sample
from xlreg.errors import XlregError
from xlreg.language.terms import Derived, Factor, Term, distinct
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results.card import CAUTION_P
from xlreg.wording import joined

MOST_CODES = 12
SURELY_SMOOTH = 6  # values, from which codes would seldom follow a parabola by chance


def check_categories(model: Model) -> Fault | None:
    """The line appears only where taking such columns as categories changes a conclusion."""
    if not (isinstance(model, TermsModel) and model.has_errors) or untestable(model):
        return None
    names = [name for name in model.numeric if _may_be_codes(model, name)][: limits.TRIAL_PRODUCTS]
    if not names:
        return None
    with suppress(XlregError):  # such as too few rows for so many levels
        sample = trial_sample(model)
        whole = sample.with_terms(_as_categories(sample, names, with_products=False))
        if not any(conclusions(sample, whole)):
            return None
        chances = {name: len(names) * _p_of_smooth(whole, name) for name in names}
        if not (codes := [name for name, p in chances.items() if p < CAUTION_P]):
            return None
        terms = _as_categories(model, codes, with_products=True)
        if 2 * len(model.with_terms(terms).names) > model.n:
            terms = _as_categories(model, codes, with_products=False)
        subject = f"{joined(codes)} {'has' if len(codes) == 1 else 'have'} a few repeated whole numbers"
        evidence = f"{subject}, which {model.y.name} does not follow in order, as if they were codes."
        words = "As a category" if len(codes) == 1 else "As categories"
        cure = remedy(words, {}, terms, "Unless they are amounts, use {}.")
        return Fault(evidence, min(chances.values()), 0, "", lambda sample: [cure])
    return None


def _may_be_codes(model: TermsModel, name: str) -> bool:
    values, (least, most) = model.values[name], model.ranges[name]
    is_number = name in model.levels or isinstance(name, Derived) or model.data.predictors[name].is_date
    if is_number or most - least < 2 or (values[: limits.TRIAL_ROWS] % 1).any():
        return False
    is_plain = all(not factor.function for term in model.terms_of(name) for factor in term if factor.column == name)
    codes, counts = np.unique_counts(values)
    return bool(is_plain and 3 <= len(codes) <= MOST_CODES and np.median(counts) > 1 and not (codes % 1).any())


def _as_categories(model: TermsModel, names: Collection[str], with_products: bool) -> list[Term]:
    def changed(term: Term) -> Term:
        return tuple(Factor(each.column, "factor") if each.column in names else each for each in term)

    terms = [changed(term) for term in model.design.terms if with_products or len(term) == 1 or changed(term) == term]
    return list(distinct([*terms, *((Factor(name, "factor"),) for name in names)]))


def _p_of_smooth(whole: TermsModel, name: str) -> float:
    """Test the category against a line, or against a parabola where that is a plainer account of many values."""
    degree = 2 if len(whole.levels[name]) >= SURELY_SMOOTH else 1
    others = [term for term in whole.design.terms if term not in whole.terms_of(name)]
    smooth = whole.with_terms([*others, *((Factor(name, power=power + 1),) for power in range(degree))])
    test = whole.test_against(smooth)
    return test.p if test else 1.0
