"""The fit in plain sentences: probabilities and counts first, and ratios after. They speak of association only."""

import math
from typing import TYPE_CHECKING

import numpy as np

from xlreg.analyses.marginal_means import Contrast, Setting, contrasts, partners_of, strongest_predictors
from xlreg.checks import card_of
from xlreg.errors import quoted
from xlreg.language.terms import Factor
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.phrases import ratio_text
from xlreg.models.wording import spoken
from xlreg.numerics.precise import quiet
from xlreg.results.card import closing_sentence
from xlreg.results.thresholds import NOT_SIGNIFICANT
from xlreg.sentences import classification
from xlreg.wording import joined, level_text, p_text

if TYPE_CHECKING:
    from xlreg.models.generalized.model import GeneralizedModel

MOST_PREDICTORS, MOST_LEVELS = 4, 2  # that get a sentence each, which is what a first screen has room for
MOST_NAMED = 12  # in a list of the other predictors


@quiet
def explain(model: "GeneralizedModel") -> list[str]:
    return [model.phrases.opening, *findings(model)]


@quiet
def findings(model: "GeneralizedModel") -> list[str]:
    alpha, sentences, unclear, lesser = 1 - model.options.level, [], [], []
    if model.overall.p > alpha:
        sentences.append(f"Chance alone could give differences as large as these ({p_text(model.overall.p)}).")
    ranked = [name for name in strongest_predictors(model)[:30] if contrasts(model, name)]
    for place, name in enumerate(ranked):
        p = _p(model, name)
        if place and p > NOT_SIGNIFICANT:
            unclear.append(name)
        elif place >= MOST_PREDICTORS:
            lesser.append(f"{name} ({p_text(p)})")
        else:
            sentences += _comparisons(model, name, p)
    if len(model.values) > 1 and ranked:
        sentences.append(f"Each comparison holds the other predictors the same.{_most(model, ranked[0])}")
    if lesser:
        sentences.append(f"There is a weaker link with {joined(lesser, MOST_NAMED)}.")
    if unclear:
        sentences.append(f"The data shows no clear link with {joined(unclear, MOST_NAMED)}.")
    return [
        *sentences,
        *(classification.sentences(model) if isinstance(model, BinaryModel) else []),
        closing_sentence(card_of(model)),
    ]


def _p(model: "GeneralizedModel", name: str) -> float:
    return model.test_of(name).p if model.can_test_each_term else math.nan


def _most(model: "GeneralizedModel", first: str) -> str:
    is_clear = _p(model, first) <= 1 - model.options.level and model.design.intercept
    return f" Of the {len(model.values)}, {first} matters most." if is_clear else ""


def _comparisons(model: "GeneralizedModel", name: str, p: float) -> list[str]:
    found = contrasts(model, name)
    partners = partners_of(model, name)
    remark = f" That is an average: the link depends on {joined(partners)}." if partners else ""
    if name not in model.levels and len(found) > 1:
        settings = [found[0].base, *(each.other for each in found)]
        first, *others = model.phrases.amounts([each.mean for each in settings])
        later = joined(f"{amount} at {each.text}" for amount, each in zip(others, settings[1:], strict=True))
        sentences = [f"With {_at(model, name, settings[0])}, {model.phrases.stated(first)}, against {later}."]
    else:
        strongest, *rest = sorted(found, key=lambda each: -np.nan_to_num(abs(each.t)))[:MOST_LEVELS]
        worth_telling = [each for each in rest if len(model.values) == 1 or abs(each.t) > model.critical_t]
        sentences = [_comparison(model, each) for each in (strongest, *worth_telling)]
    sentences[-1] += remark + _doubt(model, name, p)
    return sentences


def _at(model: "GeneralizedModel", name: str, setting: Setting) -> str:
    return f"{name} {quoted(setting.text)}" if name in model.levels else f"{spoken(name)} at {setting.text}"


def _comparison(model: "GeneralizedModel", contrast: Contrast) -> str:
    name, base, other = contrast[:3]
    ratio, lower, upper = np.exp(contrast[3:6])
    amount, against = model.phrases.amounts([other.mean, base.mean])
    versus = f"with {quoted(base.text)}" if name in model.levels else f"at {base.text}"
    if not model.ratio_field:
        return f"With {_at(model, name, other)}, {model.phrases.stated(amount)}, against {against} {versus}."
    details = f"{model.ratio_field.label.lower()} {ratio_text(ratio)}"
    if not math.isnan(lower):
        details += f", {level_text(model.options.level)} interval {ratio_text(lower)} to {ratio_text(upper)}"
    if model.terms_of(name) == [(Factor(name),)] and name in model.numeric and other.value - base.value != 1:
        details += _per_unit(math.log(ratio) / (other.value - base.value)) if 0 < ratio < math.inf else ""
    return f"With {_at(model, name, other)}, {model.phrases.stated(amount)}, against {against} {versus} ({details})."


def _per_unit(slope: float) -> str:
    """The ratio of the table of coefficients, unless it is too near 1, or too far, to read."""
    return f"; {ratio_text(math.exp(slope))} for each 1 more" if 0.001 < abs(slope) < 5 else ""


def _doubt(model: "GeneralizedModel", name: str, p: float) -> str:
    if not p > 1 - model.options.level:
        return ""
    state = "the data leaves it unsettled" if p <= NOT_SIGNIFICANT else "there may be no link at all"
    return f" The link with {name} is not significant: {state} ({p_text(p)})."
