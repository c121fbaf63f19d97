"""The fit in plain sentences. They speak of association, never of cause."""

import math
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from xlreg.analyses.importance import quick_shares
from xlreg.checks import card_of
from xlreg.models.wording import change_text, y_text
from xlreg.numerics.precise import lengths, quiet
from xlreg.results.card import closing_sentence
from xlreg.sentences.links import link_sentence
from xlreg.wording import joined, number, p_text, percent

if TYPE_CHECKING:
    from xlreg.models.linear import LinearModel

ALL_TOLD, MOST_TOLD = 5, 4  # up to five predictors each have a sentence; of more, four do, the clear ones first
LOG_BASES = {"ln": math.e, "log10": 10.0}


@quiet
def explain(model: "LinearModel") -> list[str]:
    if not model.fit.total_length:
        return [f"{model.y.name} never varies, so there is nothing to explain."]
    return [_share(model), *findings(model).sentences, *_intercept(model), closing_sentence(card_of(model))]


class Findings(NamedTuple):
    shares: dict[str, float]  # of R-squared, where they are quick to find
    ranked: list[str]  # the predictors that have a coefficient, the most important first
    is_any_clear: bool
    sentences: list[str]  # in which every predictor is named


_FOUND: "WeakKeyDictionary[LinearModel, Findings]" = WeakKeyDictionary()  # a report asks twice


@quiet
def findings(model: "LinearModel") -> Findings:
    if model not in _FOUND:
        _FOUND[model] = _findings(model)
    return _FOUND[model]


def _findings(model: "LinearModel") -> Findings:
    shares, tests = quick_shares(model), {name: model.test_of(name) for name in model.data.predictors}
    estimated = {part.column for column in model.fit.kept for part in model.design.columns[column]}
    ranked = [name for name in shares or sorted(tests, key=lambda name: -tests[name].gain) if name in estimated]
    clear = [name for name in ranked if _is_clear(model, tests[name].p)]
    unclear = [name for name in ranked if name not in clear]
    told = ranked if len(ranked) <= ALL_TOLD else (clear + unclear)[:MOST_TOLD]
    sentences = [link_sentence(model, name, tests[name].p) for name in told]
    groups = {"Smaller, but clear": clear, "Could be chance": unclear}
    untold = {claim: [name for name in names if name not in told] for claim, names in groups.items()}
    if rest := [f"{claim}: {joined(names, most=len(names))}." for claim, names in untold.items() if names]:
        sentences.append(" ".join(rest))
    if lost := [name for name in tests if name not in estimated]:
        sentences.append(
            f"The data cannot tell the effect of {joined(lost, most=len(lost))} from the rest of the model."
        )
    if len(ranked) > 1:
        sentences.append(f"Each comparison holds the other predictors the same.{_most(model, shares, ranked, clear)}")
    return Findings(shares, ranked, bool(clear), sentences)


def _most(model: "LinearModel", shares: dict[str, float], ranked: list[str], clear: list[str]) -> str:
    # Without an intercept a category also carries the mean of y, which would make it look important.
    if model.fit.dependencies or (model.levels and not model.fit.intercept) or ranked[0] not in clear:
        return ""
    most = f" Of the {len(ranked)} predictors, {ranked[0]} matters most"
    if not shares:
        return f"{most}: the fit would lose most without it."
    return f"{most}, with {percent(shares[ranked[0]] / sum(shares.values()), 2)} of what the model explains."


def _is_clear(model: "LinearModel", p: float) -> bool:
    return p <= 1 - model.options.level or (model.fit.exact and model.fit.df > 0)


def _share(model: "LinearModel") -> str:
    fit, p = model.fit, model.inference.overall.p
    if fit.exact:
        certain = "as any model must with no rows to spare" if fit.df == 0 else "with no scatter at all"
        return f"The model passes through all {fit.n:,} rows, {certain}."
    about = "" if fit.intercept else f" about {number(model.offset)} (not about its mean)"
    weighted = "" if model.weights is None else "weighted "
    variation = f"{weighted}variation in {model.y_label}{about}"
    share = f"The model accounts for {percent(model.measures.r_squared)} of the {variation}"
    if p > 1 - model.options.level:
        return f"{share}. With {fit.n:,} rows, chance alone could give that much ({p_text(p)})."
    if model.weights is not None or (model.transform and model.options.transform not in LOG_BASES):
        return f"{share}."
    base = LOG_BASES.get(str(model.options.transform))
    factor = np.power(base or 1, fit.s)
    relative = percent(factor - 1) if factor < 1.5 else f"a factor of {number(factor)}"
    return f"{share}, and typically misses by about {relative if base else change_text(model.y, fit.s)}."


def _intercept(model: "LinearModel") -> list[str]:
    fit = model.fit
    if not fit.intercept:
        has_levels = any(len(term) == 1 and model.design.is_category(term[0]) for term in model.design.terms)
        if has_levels and not model.options.intercept:
            return ["There is no common intercept: each level has its own."]
        return [f"The intercept was fixed at {number(model.offset, 6)}, not estimated."]
    if not model.numeric or model.options.coded:
        return []
    where = f"{model.names[1]} is 0" if len(fit.x) == 2 else "every term is 0"
    value = number(fit.coefficients[0]) if model.transform else y_text(model, fit.coefficients[0])
    opening = f"The intercept, {value}, is the fitted {model.y_label} where {where}"
    if (fit.least[1:-1] > 0).any() or (fit.most[1:-1] < 0).any() or lengths(fit.root[0]) ** 2 > model.furthest:
        return [f"{opening}. That lies outside the data, so read nothing into it."]
    return [f"{opening}, which is within the data."]
