"""A fitted curve in plain sentences."""

from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks import card_of
from xlreg.design.time.clock import LAST_DAY
from xlreg.numerics.precise import quiet
from xlreg.results.card import closing_sentence
from xlreg.wording import joined, level_text, number, percent

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel

MOST_PARAMETERS = 5  # that get a sentence


@quiet
def explain(model: "CurveModel") -> list[str]:
    named, fixed = model.definition.named, model.definition.fixed
    meanings = named.meanings if named else dict.fromkeys(model.names[:MOST_PARAMETERS], "")
    places = {name: j for j, name in enumerate(model.names) if name not in fixed}
    sentences = [_share(model)]
    sentences += [_value(model, places[name], meaning) for name, meaning in meanings.items() if name in places]
    if fixed:
        sentences.append(f"The fit holds {joined(f'{name} at {number(value, 6)}' for name, value in fixed.items())}.")
    return [*filter(None, sentences), closing_sentence(card_of(model))]


def _share(model: "CurveModel") -> str:
    curve = " ".join(filter(None, ["The", model.definition.name, "curve"]))
    if model.fit.exact:
        return f"{curve} passes through all {model.n:,} rows."
    if model.r_squared <= 0:
        return f"{curve} fits {model.y_label} no better than its mean does."
    weighted = "" if model.weights is None else "weighted "
    miss = "" if weighted or not model.residual_df else f", and typically misses by about {number(model.s)}"
    return f"{curve} accounts for {percent(model.r_squared)} of the {weighted}variation in {model.y_label}{miss}."


def _value(model: "CurveModel", j: int, meaning: str) -> str:
    name, value, lower, upper = model.names[j], model.coefficients.values[j], *(side[j] for side in model.limits)
    if np.isnan(value) and name not in model.without_estimate:  # what falls has no doubling time
        return ""
    x, named = model.numeric[0], model.definition.named
    is_dated = model.data.predictors[x].is_date
    meaning = meaning.format(x=x, y=model.y_label, units="days" if is_dated else f"units of {x}")
    subject = f"{name}, {meaning}," if meaning else name
    digits = int(np.clip(np.nan_to_num(np.log10(abs(value) / (upper - lower)) + 2.5, nan=3, posinf=3), 3, 6))

    def shown(each: float) -> str:
        is_date = is_dated and named and name == named.place and 0 < each < LAST_DAY
        return model.shown(x, round(each)) if is_date else number(each, digits)

    if np.isnan(value) and lower < upper:
        return f"{subject} is between {shown(lower)} and {shown(upper)}; the data says no more."
    if (model.fit.exact or not model.residual_df) and not np.isnan(value):
        return f"{subject} is {shown(value)}."
    if np.isnan(lower + upper):
        bound = f"at least {shown(lower)}" if lower < np.inf else f"at most {shown(upper)}" if upper < np.inf else ""
        return f"{subject} is {bound}; the data says no more." if bound else f"{subject} cannot be told from the data."
    return f"{subject} is {shown(value)} ({level_text(model.options.level)} interval {shown(lower)} to {shown(upper)})."
