"""The lines of the card that ask whether the fit follows the data: along each predictor, and from low to high.

A score test screens each departure, which costs no fit. One that stands out is confirmed by fitting it, with the
model's own kind of errors, because a score test cries wolf on a few remote rows.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import strongest_predictors
from xlreg.errors import XlregError
from xlreg.language.terms import Factor, Term, terms_source
from xlreg.numerics.least_squares.assumptions import unit_range
from xlreg.numerics.likelihood import adequacy
from xlreg.numerics.likelihood.adequacy import Departure
from xlreg.numerics.likelihood.fit import NoConvergence
from xlreg.numerics.likelihood.inference import Inference
from xlreg.numerics.precise import Array, Pair
from xlreg.results.card import CAUTION_P, NOT_TESTED, OK, Finding, Sizes
from xlreg.spelling import option_text
from xlreg.wording import p_text

if TYPE_CHECKING:
    from xlreg.models.generalized.model import GeneralizedModel

MISFIT = Sizes(0.05, 0.1)  # the typical error in the log of the odds or the rate: 0.1 puts a ratio out by a tenth
MOST_PREDICTORS, MOST_IN_PRODUCTS = 30, 4  # which bound the tests, and the products that are fitted as cures
MAY_SCATTER_P = 0.2  # lenient, because unnoticed overdispersion would pass for a bend


class Bend(NamedTuple):
    name: str | None  # of the predictor; None for a bend along the sum of the terms
    test: Departure


def check_shape(model: "GeneralizedModel") -> Finding:
    if model.fit.separated.all() or (bend := _worst_bend(model)) is None:
        return Finding(NOT_TESTED, "The terms leave no room for a bend.")
    verdict, link = MISFIT.verdict(bend.test.p, bend.test.size), model.phrases.link
    if verdict == OK:
        return Finding(OK, f"No bend that matters is left in {link}.")
    where = f"against {bend.name}" if bend.name else "where the predictors act together"
    evidence = f"The terms miss a bend in {link} {where} ({p_text(bend.test.p)})."
    return Finding(verdict, evidence, _cure(model, bend.name), is_cause=True)


def _worst_bend(model: "GeneralizedModel") -> Bend | None:
    """Its p allows for the number of places that were searched."""
    places: list[str | None] = [*model.numeric[:MOST_PREDICTORS], *[None] * (len(model.values) > 1)]
    screened = [Bend(name, adequacy.score_test(model.fit, _powers(model, name))) for name in places]
    tested = [bend for bend in screened if bend.test.df]
    if not tested:
        return None
    # A bend along one predictor shows along the sum too, and the predictor is the plainer account.
    name, test = min(tested, key=lambda bend: (bend.test.p * (1 if bend.name else 10), -bend.test.statistic))
    test = _confirmed(model, _powers(model, name), test)
    return Bend(name, test._replace(p=min(1.0, test.p * len(tested))))


def _powers(model: "GeneralizedModel", name: str | None) -> Array:
    """The next two powers of a predictor, or the square of the sum of the terms (Pregibon's link test)."""
    if name is None:
        return unit_range(model.fit.eta, model.design.intercept)[None] ** 2
    factors = [term[0] for term in model.terms_of(name) if len(term) == 1]
    degree = max((int(factor.power) for factor in factors if factor.power >= 1), default=1)
    values = model.values[name]
    if any(factor.function in ("ln", "log10") for factor in factors):
        values = np.log(values)
    values = unit_range(values, centred=True)
    power = values ** (degree + 1)
    return np.array([power, power * values])


def _confirmed(model: "GeneralizedModel", columns: Array, screened: Departure) -> Departure:
    fit = model.fit
    if not screened.p < CAUTION_P:
        return screened
    with suppress(NoConvergence):
        larger = fit.with_columns([*fit.x, *map(Pair, columns)])
        scatter = adequacy.overdispersion(larger, model.counts, model.weights)
        allowed = max(1.0, scatter.size) if scatter.p < MAY_SCATTER_P else 1.0
        test = adequacy.departure(fit, fit.deviance - larger.deviance, larger.rank - fit.rank, allowed)
        robust_p = Inference(larger, model.sandwich).test(fit, larger).p if model.sandwich else 0.0
        return test._replace(p=float(np.nan_to_num(np.max([screened.p, test.p, robust_p]), nan=1)))
    return screened._replace(p=1.0)


def _cure(model: "GeneralizedModel", name: str | None) -> str:
    """Only terms that were fitted, and that pass the check, are recommended."""
    tried = []
    for terms in _candidates(model, name):
        with suppress(XlregError):
            other = model.with_terms(terms)
            tried.append((other.deviance + np.log(model.n) * (model.n - other.residual_df), other))
    for _, other in sorted(tried, key=lambda each: each[0])[:2]:
        with suppress(XlregError):
            other.estimated  # noqa: B018
            left = _worst_bend(other)
            passes = left is None or MISFIT.verdict(left.test.p, left.test.size) == OK
            if other.deviance < model.deviance and (passes or (name and left and left.name not in (name, None))):
                result = "no bend is left" if passes else "that bend goes, but another is left"
                return f"Use {option_text('terms', terms_source(other.design.terms))}. Tried: {result}."
    if name:
        return f"No simple term cures it. Look at the binned residuals against {name}, and at any remote values of it."
    return "No simple product of two predictors cures it. Look at the binned residuals, and for a missing predictor."


def _candidates(model: "GeneralizedModel", name: str | None) -> Iterator[list[Term]]:
    terms = list(model.design.terms)
    if name is None:
        plain = {term[0].column: term[0] for term in reversed(terms) if len(term) == 1}
        strongest = [plain[each] for each in strongest_predictors(model) if each in plain][:MOST_IN_PRODUCTS]
        products = ((a, b) for a, b in combinations(strongest, 2) if not {(a, b), (b, a)} & set(terms))
        yield from ([*terms, product] for product in products)
        return
    own = [term[0] for term in model.terms_of(name) if len(term) == 1] or [Factor(name)]
    if own == [Factor(name)] and (least := model.ranges[name][0]) >= 0 and not model.options.coded:
        changed = Factor(name, "ln" if least > 0 else "sqrt")
        yield [tuple(changed if factor == own[0] else factor for factor in term) for term in terms]
    top = max(own, key=lambda factor: factor.power)
    powers = [(Factor(name, top.function, top.power + step, knot=top.knot),) for step in (1, 2)]
    yield from ([*terms, *powers[:count]] for count in (1, 2))


def check_calibration(model: "GeneralizedModel") -> Finding:
    fit = model.fit
    band = adequacy.calibration_bands(fit)
    if band.max() < 2:
        return Finding(NOT_TESTED, "There are too few events, or too few distinct predictions, to compare in bands.")
    indicators = (band == np.arange(band.max() + 1)[:, None]).astype(float)
    test = _confirmed(model, indicators[1:] if fit.intercept else indicators, adequacy.score_test(fit, indicators))
    if not test.df:
        return Finding(NOT_TESTED, "Each distinct prediction has a coefficient of its own.")
    sizes, events, gaps, variances = (
        np.bincount(band, each) for each in (fit.counts.sizes, fit.counts.events, fit.residuals, fit.variances)
    )
    verdict = MISFIT.verdict(test.p, test.size)
    if verdict == OK:
        return Finding(OK, f"In {len(sizes)} bands from low to high, what happened is close to what was predicted.")
    worst = np.argmax(gaps**2 / variances)
    predicted, seen = model.phrases.amounts([(events - gaps)[worst] / sizes[worst], events[worst] / sizes[worst]])
    evidence = f"Where the model predicts {predicted}, the data has {seen} ({p_text(test.p)} over {len(sizes)} bands)."
    return Finding(verdict, evidence, "Do not take the predictions at face value. Look for a bend or a missing term.")
