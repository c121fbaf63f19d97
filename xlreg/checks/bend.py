"""Does the model miss a bend, and which other terms or curves might follow it?"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.checks.consequences import SHARE_OF_RANGE
from xlreg.checks.faults import BELOW_A_PROBLEM, Fault, Remedy, remedy, tested
from xlreg.checks.residuals import evened_fit, refitted_p, residual_fit, untestable
from xlreg.checks.sample import trial_sample
from xlreg.checks.spread_and_normality import logged_terms, transforms
from xlreg.errors import XlregError
from xlreg.language.terms import Factor, Term, term_label
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array
from xlreg.numerics.serial import correlation
from xlreg.results.card import CAUTION_P, NOT_TESTED, Finding
from xlreg.wording import joined, p_text, percent

AT_THE_ENDS = 1.6  # a parabola's distance from its line in the worst tenth of the rows, over its root mean square
RATE_MISS = 0.5  # in the log of the odds or the rate, which is about what matters
FEWEST_REPEATS = 0.2  # the share of the residuals' df that a test of lack of fit needs from repeated points
SWINGS = 5  # the powers of a polynomial that can follow what a curve misses


class Bend(NamedTuple):
    what: str  # that would take it up
    test: tests.Test  # whose size is its share of the residuals' variation
    tries: int = 1
    columns: Array | None = None


def check_bend(model: Model) -> Finding | Fault | None:
    if not isinstance(model, TermsModel | LeastSquaresModel):
        return None
    if finding := untestable(model):
        return finding
    fit = evened_fit(model)
    smooth = _in_terms(model, fit) if isinstance(model, TermsModel) else _along_a_curve(model, fit)
    bends = [each for each in (*smooth, *_lack_of_fit(model, fit)) if each.test.df]
    if not bends:
        return Finding(NOT_TESTED, "There are too few different values of the predictors to show a bend.")
    chances = [each.tries * _honest_p(model, fit, each.test) for each in bends]
    bend, p = bends[int(np.argmin(chances))], len(bends) * min(chances)  # Bonferroni, for having looked several ways
    needs_refit = model.has_errors and (model.data.cluster or not isinstance(model, LeastSquaresModel))
    if p < CAUTION_P and needs_refit and isinstance(model, TermsModel) and bend.columns is not None:
        p = max(p, len(bends) * bend.tries * refitted_p(model, bend.columns))
    p = min(1, p)
    share = f"{percent(bend.test.size)} of their variation"
    evidence = f"The residuals bend: {bend.what} accounts for {share} ({p_text(p)})."
    advice = "Look at the residual plots for a bend, a step or a missing predictor."
    if not model.numeric:  # with categories alone, nothing can bend
        evidence = f"The residuals differ between combinations of levels, which accounts for {share} ({p_text(p)})."
        advice = "One category's effect may depend on another. Try their product."
    fault = Fault(evidence, p, _size(model, fit, bend.test), advice, _remedies)
    return tested(fault, "The residuals show no bend", "a bend", p_text(p))


def _in_terms(model: TermsModel, fit: Fit) -> Iterator[Bend]:
    powers = _next_powers(model)
    columns = _columns(model, list(powers.values()))
    shares = tests.gains(fit, columns)
    if tries := int(np.isfinite(shares).sum()):
        best = int(np.nanargmax(shares))
        test = tests.gain_test(fit, shares[best], 1)
        yield Bend(f"adding {term_label(list(powers)[best])}", test, tries, columns[[best]])
    if not model.data.absorbed:
        fitted = model.fitted if isinstance(model, LeastSquaresModel) else model.sum_at(fit.x)
        square = tests.unit_range(fitted, fit.intercept)[None] ** 2
        yield Bend("a curve in the fitted values", tests.reset(fit, fitted), columns=square)


def _along_a_curve(model: Model, fit: Fit) -> Iterator[Bend]:
    """Doses are often spaced by ratios, so it is their order that counts."""
    places = np.unique_inverse(next(iter(model.values.values())) if len(model.values) == 1 else model.fitted)[1]
    along = tests.unit_range(places.astype(float), centred=True)
    yield Bend("a shift of the whole curve", tests.added_columns(fit, np.ones((1, fit.n))))
    yield Bend("a slow swing about the curve", tests.added_columns(fit, np.vander(along, min(SWINGS, fit.df // 2)).T))


def _lack_of_fit(model: Model, fit: Fit) -> Iterator[Bend]:
    if isinstance(model, LeastSquaresModel) and not model.data.absorbed and not model.data.cluster:
        test = tests.lack_of_fit(fit, model.repeated_points)
        if fit.df - (test.df or 0) < FEWEST_REPEATS * fit.df:  # a few twins that agree say nothing of the scatter
            return
        beyond_chance = test.size * (1 - 1 / max(test.statistic, 1))
        yield Bend("lack of fit, the gap from the means of repeated points,", test._replace(size=beyond_chance))


def _honest_p(model: Model, fit: Fit, test: tests.Test) -> float:
    """Where Newey-West errors accept dependent rows, their wandering must not pass for a bend."""
    follows = max(correlation(fit.weighted_residuals), 0) if model.options.errors == "newey-west" else 0
    assert test.df
    return float(f_p(test.statistic * (1 - follows) / (1 + follows), test.df, fit.df - test.df))


def _size(model: Model, fit: Fit, test: tests.Test) -> float:
    share = np.float64(min(test.size, 1))
    miss = AT_THE_ENDS * np.sqrt(share * fit.mean(fit.residuals**2))
    if model.quantity is not Quantity.MEASUREMENT:
        return float(miss / RATE_MISS)
    size = float(AT_THE_ENDS * np.sqrt(share / (1 - share)))
    # Replicates from one tube agree so well that they show up any curve by a little.
    return size if miss > SHARE_OF_RANGE * np.ptp(model.observed) else min(size, BELOW_A_PROBLEM)


def _next_powers(model: TermsModel) -> dict[Term, Array]:
    """Return one more power of each number, or of its logarithm where that is what the model has."""
    powers: dict[Term, Array] = {}
    for name in (name for name in model.numeric if name not in model.levels):
        own = [term[0] for term in model.terms_of(name) if len(term) == 1 and term[0].power >= 1]
        log = next((factor.function for factor in own if factor.function in ("ln", "log10")), "")
        degree = 1 + sum(factor.function == log for factor in own)
        values = np.log(model.values[name]) if log else model.values[name]
        powers[Factor(name, log, degree),] = tests.unit_range(values, model.design.intercept) ** degree
    return powers


def _columns(model: TermsModel, columns: list[Array]) -> Array:
    """The columns are as the fit would see them, which is within any absorbed categories."""
    if absorber := getattr(model, "absorber", None):
        columns = [np.round(absorber.split(each)[0], 9) for each in columns]
    return np.reshape(columns, (len(columns), model.n))


def _remedies(model: Model) -> Iterator[Remedy]:
    if not isinstance(model, TermsModel):
        from xlreg.checks.curves import other_curves

        yield from other_curves(model)
        return
    terms, additions = model.design.terms, _additions(model)
    plain = [_adding(terms, additions[:1])] if additions else []
    for function, power in ("ln", 1), ("", -1):
        if (changed := logged_terms(model, function, power)) != terms:
            labels = (term_label(term) for term in changed if term not in terms and len(term) == 1)
            plain.append(remedy(f"With {joined(labels)}", {}, changed))
    plain.sort(key=lambda each: _criterion(each, model))
    yield from plain
    yield from transforms(model)
    if model.key == "linear" and len(model.values) == 1 and model.design.intercept and plain:
        yield from _named_curve(model, plain[0])
    if additions and len(first := additions[0]) == 1 and first[0].power < limits.DEGREE:
        yield _adding(terms, [first, (replace(first[0], power=first[0].power + 1),)])
    if len(additions) > 1:
        yield _adding(terms, additions)


def _adding(terms: tuple[Term, ...], added: list[Term]) -> Remedy:
    return remedy(f"With {joined(map(term_label, added))} added", {}, (*terms, *added))


def _criterion(candidate: Remedy, model: Model) -> float:
    with suppress(XlregError):
        return float(np.nan_to_num(candidate.refit(model).criterion("BIC"), nan=np.inf, neginf=-np.inf))
    return np.inf


def _additions(model: TermsModel) -> list[Term]:
    """Return the higher powers, and the products of main terms, that would clearly help; best first."""
    fit, candidates = residual_fit(model), {term: [values] for term, values in _next_powers(model).items()}
    present = {frozenset(term): own[: limits.TRIAL_PRODUCTS] for term, own in model.design.term_columns.items()}
    mains = [term[0] for term in model.design.terms if len(term) == 1 and term[0].power == 1][: limits.TRIAL_PRODUCTS]
    used = chain.from_iterable(present.values())
    centred = {column: tests.unit_range(model.columns[column].high, fit.intercept) for column in used}
    for term in chain(combinations(mains, 2), combinations(mains, 3)):
        parts = [frozenset(term) - {factor} for factor in term]
        if frozenset(term) not in present and all(part in present for part in parts):
            first, rest = present[frozenset(term[:1])], present[parts[0]]
            candidates[term] = [centred[i] * centred[j] for i in first for j in rest]
    found = {term: tests.added_columns(fit, _columns(model, each)) for term, each in candidates.items()}
    clear = [term for term, test in found.items() if test.p < CAUTION_P]
    return sorted(clear, key=lambda term: (found[term].p, -found[term].size))[: limits.TRIAL_TERMS]


def _named_curve(model: TermsModel, rival: Remedy) -> Iterator[Remedy]:
    """Where the best change of terms leaves a bend, offer a curve that fits far better."""
    from xlreg.models.curve.suitable import best_curve  # only a report with a bend waits for it

    if model.transform or model.levels or model.options.coded:
        return
    with suppress(XlregError):
        sample = trial_sample(model, limits.TRIAL_CURVE_ROWS)
        better = rival.refit(sample)
        assert isinstance(sample, LeastSquaresModel) and isinstance(better, LeastSquaresModel)
        if isinstance(check_bend(rival.refit(model)), Fault) and (name := best_curve(sample, better)):
            plain = [(Factor(each),) for each in model.values]
            terms = plain if plain != list(model.design.terms) else []
            yield remedy(f"With the {name} curve", {"curve": name}, terms, "Use {}. REG.CURVES ranks the other shapes.")
