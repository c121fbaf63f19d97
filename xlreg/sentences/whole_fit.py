"""These sentences say what a fit accounts for, and what its intercept means."""

import math

import numpy as np

from xlreg.language.curves import NAMED
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Lacking, Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import change_text, y_text
from xlreg.numerics.precise import lengths
from xlreg.results.glossary.forecasts import WITHIN_R_SQUARED
from xlreg.wording import joined, number, p_text, percent

LOG_BASES = {"ln": math.e, "log10": 10.0}


def opening_sentences(model: Model) -> list[str]:
    """The first stands alone, as it may be a report's headline."""
    p = model.overall.p if model.overall and not model.tests_its_slope_twice else np.nan
    chance = f"With {model.n:,} rows, chance alone could give" if p > 1 - model.options.level else ""
    if phrases := getattr(model, "phrases", None):
        return [phrases.opening, *([f"{chance} differences as large as these ({p_text(p)})."] if chance else [])]
    curve = model.options.curve
    subject = f"The {curve} curve" if curve in NAMED else "The curve" if curve else "The model"
    if isinstance(model, LeastSquaresModel) and model.fit.exact:
        certain = "with no scatter at all" if model.residual_df else "as any must with no rows to spare"
        return [f"{subject} passes through all {model.n:,} rows, {certain}."]
    if model.variances:
        shares = joined(f"{name} ({percent(each / 100, 2)})" for name, _, each in model.variances if each >= 0)
        scatter = f"scatter of {model.y_label} about the terms" if model.values else f"variance of {model.y_label}"
        return [f"The {scatter} comes from {shares}."]
    try:
        share = _share(model, subject)
    except Lacking:
        return [f"This is {model.kind} of {model.y_label}, from {model.n:,} rows."]
    return [f"{share}. {chance} that much ({p_text(p)})." if chance else f"{share}{_typical_miss(model)}."]


def _share(model: Model, subject: str) -> str:
    if absorbed := joined(each.name for each in model.data.absorbed):
        within = model.statistics[WITHIN_R_SQUARED]
        assert isinstance(within, float)
        return (
            f"Each {absorbed} has its own level of {model.y_label}, so rows are compared only within them. "
            f"The terms account for {percent(within)} of the variation that is left"
        )
    if model.r_squared <= 0:
        return f"{subject} fits {model.y_label} no better than its mean does"
    variation = f"{'variation' if model.weights is None else 'weighted variation'} in {model.y_label}"
    if isinstance(model, TermsModel) and not (model.design.intercept or model.mixture):
        variation += f" about {number(model.offset)} (not about its mean)"
    return f"{subject} accounts for {percent(model.r_squared)} of the {variation}"


def _typical_miss(model: Model) -> str:
    """It is left out where it has no one size in y's own units."""
    base = LOG_BASES.get(str(model.options.transform))
    if not isinstance(model, LeastSquaresModel) or model.weights is not None or (model.transform and not base):
        return ""
    factor = np.power(base or 1, model.s)
    relative = percent(factor - 1) if factor < 1.5 else f"a factor of {number(factor)}"
    return f", and typically misses by about {relative if base else change_text(model.y, model.s)}"


def intercept_sentences(model: TermsModel) -> list[str]:
    if model.quantity is not Quantity.MEASUREMENT or model.data.absorbed or model.mixture:
        return []
    if not model.design.intercept:
        has_levels = any(len(term) == 1 and model.design.is_category(term[0]) for term in model.design.terms)
        if has_levels and not model.options.intercept:
            return ["There is no common intercept: each level has its own."]
        return [f"The intercept was fixed at {number(model.offset, 6)}, not estimated."]
    if not model.numeric or model.options.coded:
        return []
    fit, intercept = model.column_fit, model.coefficients.values[0]
    where = f"{model.names[1]} is 0" if len(model.names) == 2 else "every term is 0"
    value = number(intercept) if model.transform else y_text(model, intercept)
    opening = f"The intercept, {value}, is the fitted {model.y_label} where {where}"
    furthest = (fit.leverage / fit.weighted(np.ones(model.n)) ** 2).max() * (1 + 1e-9)
    if (fit.least[1:-1] > 0).any() or (fit.most[1:-1] < 0).any() or lengths(fit.root[0]) ** 2 > furthest:
        return [f"{opening}. That lies outside the data, so read nothing into it."]
    return [f"{opening}, which is within the data."]
