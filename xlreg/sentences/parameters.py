"""A model that is no sum of terms, such as a curve, has a sentence for each parameter and its limits."""

import numpy as np

from xlreg.design.time.clock import LAST_DAY
from xlreg.language.curves import NAMED, Named
from xlreg.models.model import Model
from xlreg.wording import earned_digits, interval_text, joined, number

MOST_PARAMETERS = 5  # that get a sentence


def parameter_sentences(model: Model) -> list[str]:
    """Of a named curve, they are those that its users report, the main one first."""
    named = NAMED.get(getattr(getattr(model, "definition", None), "name", ""))
    meanings = named.meanings if named else dict.fromkeys(model.names[:MOST_PARAMETERS], "")
    estimated = [name for name in meanings if name in model.names and name not in model.fixed]
    sentences = [_value(model, named, name, meanings[name]) for name in estimated]
    if model.fixed:
        held = (f"{name} at {number(value, 6)}" for name, value in model.fixed.items())
        sentences.append(f"The fit holds {joined(held)}.")
    return [each for each in sentences if each]


def _value(model: Model, named: Named | None, name: str, meaning: str) -> str:
    value, lower, upper = (each[model.names.index(name)] for each in (model.coefficients.values, *model.limits))
    if np.isnan(value) and name not in getattr(model, "without_estimate", ()):  # what falls has no doubling time
        return ""
    x = model.numeric[0] if named else ""
    is_dated = bool(x) and model.data.predictors[x].is_date
    meaning = meaning.format(x=x, y=model.y_label, units="days" if is_dated else f"units of {x}")
    subject = f"{name}, {meaning}," if meaning else name
    digits = earned_digits(value, upper - lower)

    def shown(each: float) -> str:
        is_date = is_dated and named and name == named.place and 0 < each < LAST_DAY
        return model.shown(x, round(each)) if is_date else number(each, digits)

    if np.isnan(value) and lower < upper:
        return f"{subject} is between {shown(lower)} and {shown(upper)}; the data says no more."
    if not np.isnan(value) and not (model.has_errors and model.residual_df and model.misses.any() and lower != upper):
        return f"{subject} is {shown(value)}."
    if np.isnan(lower + upper):
        bound = f"at least {shown(lower)}" if lower < np.inf else f"at most {shown(upper)}" if upper < np.inf else ""
        return f"{subject} is {bound}; the data says no more." if bound else f"{subject} cannot be told from the data."
    return f"{subject} is {shown(value)} ({interval_text(model.options.level, shown(lower), shown(upper))})."
