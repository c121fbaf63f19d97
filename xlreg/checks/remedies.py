"""Advice that has been tried: each likely change of model is fitted and checked before it is suggested."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np

from xlreg import limits
from xlreg.checks.curvature import ShapeChecks
from xlreg.checks.row_order import in_sorted_order
from xlreg.checks.sample import trial_sample
from xlreg.errors import XlregError
from xlreg.language.terms import Factor, Term, terms_source
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, Card, Finding
from xlreg.results.glossary import diagnosis
from xlreg.spelling import option_text

if TYPE_CHECKING:
    from xlreg.models.linear import LinearModel

CURVE_ROWS = 200  # enough to tell one shape from another
MOST_ADDED = 5
SHAPE_CHECKS = (diagnosis.CURVATURE, diagnosis.EQUAL_SPREAD, diagnosis.NORMALITY)

Remedy = tuple[tuple[Term, ...], dict[str, str]]  # the terms, and any other options


def with_remedies(model: "LinearModel", findings: Card) -> Card:
    if not any(findings[check].severity for check in SHAPE_CHECKS):
        return findings
    return _blaming_one_row(model, _with_best_change(model, findings))


def _blaming_one_row(model: "LinearModel", findings: Card) -> Card:
    """One wild row can pass for a curve, a fan or a skew. Say so, where they go away without it."""
    wild = (findings[check] for check in (diagnosis.OUTLIERS, diagnosis.INFLUENCE))
    position = next((finding.position for finding in wild if finding.result == PROBLEM), None)
    if position is None:
        return findings
    rest, row = _tried(trial_sample(model, position), (model.design.terms, {})), model.rows[position]
    symptoms = [check for check in SHAPE_CHECKS if rest and findings[check].severity and not rest[check].severity]
    return findings | {
        check: Finding(
            CAUTION,
            f"{findings[check].evidence} Without row {row}, that goes away.",
            f"Look into row {row} first. {_if_sound(findings[check].advice)}",
        )
        for check in symptoms
    }


def _blaming_the_fan(findings: Card) -> Card:
    """Where weights leave no outlier, the rows at the wide end only look wild."""
    blamed = {diagnosis.EQUAL_SPREAD: findings[diagnosis.EQUAL_SPREAD]._replace(is_cause=True)}
    for check in diagnosis.NORMALITY, diagnosis.OUTLIERS, diagnosis.INFLUENCE:
        if findings[check].severity:
            evidence = f"{findings[check].evidence} The unequal spread can explain that."
            blamed[check] = Finding(CAUTION, evidence, findings[check].advice)
    return findings | blamed


def _with_best_change(model: "LinearModel", findings: Card) -> Card:
    """Give the best change as the advice of each line that it mends."""
    sample = trial_sample(model)
    sampled = len(sample.rows) < model.fit.n
    before = _tried(sample, (sample.design.terms, {})) if sampled else findings
    if before is None or sample.fit.exact:
        return findings

    additions = _additions(sample) if findings[diagnosis.CURVATURE].severity else []
    best, after = None, before
    for remedy in _candidates(sample, findings, additions):
        if (outcome := _tried(sample, remedy)) and _trouble(outcome) < _trouble(after):
            best, after = remedy, outcome
        if not _trouble(after):
            break
    terms, options = best or (sample.design.terms, {})
    has_plain_cure = len(terms) <= 2 and not after[diagnosis.CURVATURE].severity
    if (
        findings[diagnosis.CURVATURE].severity
        and not has_plain_cure
        and (curve := _better_curve(sample, terms, options))
    ):
        advice = f"Try {option_text('curve', curve)}, which follows the bend. REG.CURVES ranks the other shapes."
        return findings | {diagnosis.CURVATURE: findings[diagnosis.CURVATURE]._replace(advice=advice)}
    if best is None and not additions:
        return findings

    terms, options = best or ((*model.design.terms, *additions), {})
    typed = {"terms": terms_source(terms)} if terms != model.design.terms else {}
    advice = f"Try {', '.join(option_text(*pair) for pair in (typed | options).items())}."
    mended = {check for check, finding in after.items() if finding.severity < before[check].severity}
    mended |= {diagnosis.CURVATURE} if typed else set()  # a step towards the shape, even where it takes another
    mended -= {diagnosis.INDEPENDENCE} if sampled else set()  # a sample's rows are not neighbours
    if diagnosis.INDEPENDENCE in mended and (name := in_sorted_order(model)):
        evidence = f"The rows are sorted by {name}, so neighbours share the bend. Without it, they look unrelated."
        findings = findings | {diagnosis.INDEPENDENCE: Finding(NOT_TESTED, evidence)}
    if "weights" in options and diagnosis.EQUAL_SPREAD in mended and not after[diagnosis.OUTLIERS].severity:
        findings = _blaming_the_fan(findings)
    return {
        check: finding._replace(
            advice=f"{finding.advice} {_if_sound(advice)}" if check == diagnosis.OUTLIERS else advice
        )
        if check in mended and finding.severity
        else finding
        for check, finding in findings.items()
    }


def _better_curve(model: "LinearModel", terms: tuple[Term, ...], options: dict[str, str]) -> str:
    """The name of a curve that fits far better than the best remedy does, if there is one."""
    is_plain = not (model.transform or model.options.absorb) and model.design.intercept
    if not is_plain or len(model.values) != 1 or model.levels:
        return ""
    from xlreg.models.curve.suitable import best_curve  # only a report with a bend waits for it

    sample = trial_sample(model, most=CURVE_ROWS)
    return best_curve(sample, sample.with_options(**options).with_terms(terms))


def _if_sound(advice: str) -> str:
    return f"If it is sound, {advice[0].lower()}{advice[1:]}"


def _trouble(findings: Card) -> int:
    return sum(findings[check].severity for check in (*SHAPE_CHECKS, diagnosis.OUTLIERS))


def _tried(model: "LinearModel", remedy: Remedy) -> Card | None:
    terms, options = remedy
    try:
        other = model.with_options(**options).with_terms(terms)
        if other.fit.exact and other.fit.df:
            return dict.fromkeys((*SHAPE_CHECKS, diagnosis.INDEPENDENCE, diagnosis.OUTLIERS), Finding(OK, ""))
        return ShapeChecks(other).findings() if tests.is_testable(other.fit) else None
    except XlregError:  # such as the log of zero, or too few rows for one more term
        return None


def _candidates(model: "LinearModel", findings: Card, additions: list[Term]) -> Iterator[Remedy]:
    """Plainest first."""
    terms = model.design.terms
    wide = _wide_ranging(model) if findings[diagnosis.CURVATURE].severity else set()
    logged, inverted = (
        tuple(
            tuple(replace(f, function=function, power=power) if f.column in wide else f for f in term) for term in terms
        )
        for function, power in (("ln", 1), ("", -1))
    )
    if additions:
        yield (*terms, additions[0]), {}
    if wide:
        yield from ((logged, {}), (inverted, {}))
    if (
        findings[diagnosis.EQUAL_SPREAD].severity
        and model.weights is None
        and [least >= 0 for least, _ in model.ranges.values()] == [True]
    ):
        yield from ((terms, {"weights": rule}) for rule in ("1/x^2", "1/x"))
    if not model.transform and model.design.intercept and model.y.values.min() > 0:
        log_y = model.with_options(transform="ln")
        for each in sorted({terms, logged}, key=lambda each: log_y.with_terms(each).column_fit.residual_length):
            yield each, {"transform": "ln"}
        yield terms, {"transform": "sqrt"}
    if additions and len(first := additions[0]) == 1 and first[0].power < limits.DEGREE:
        yield (*terms, first, (replace(first[0], power=first[0].power + 1),)), {}
    if len(additions) > 1:
        yield (*terms, *additions), {}


def _wide_ranging(model: "LinearModel") -> set[str]:
    """The predictors that are positive, span more than a factor of two, and are used only as they are."""
    changed = {f.column for term in model.design.terms for f in term if f != Factor(f.column)}
    return {name for name, (least, most) in model.ranges.items() if 0 < 2 * least < most} - changed


def _additions(model: "LinearModel") -> list[Term]:
    """The higher powers, and the products of main terms, that would clearly help; best first."""
    shares = dict(ShapeChecks(model).next_powers)
    mains = [term for term in model.design.terms if len(term) == 1 and term[0].power == 1][:10]
    present = {frozenset(term) for term in model.design.terms}
    centred = [tests.unit_range(column.high, model.fit.intercept) for column in model.fit.x]
    for first, second in combinations(mains, 2):
        if frozenset(first + second) not in present:
            left, right = (model.design.term_columns[term][:10] for term in (first, second))
            products = np.array([centred[i] * centred[j] for i in left for j in right])
            shares[first + second] = np.nan_to_num(tests.gains(model.fit, products)).max()
    clear = [term for term, share in shares.items() if tests.gain_test(model.fit, share, 1).p < CAUTION_P]
    return sorted(clear, key=shares.__getitem__, reverse=True)[:MOST_ADDED]
