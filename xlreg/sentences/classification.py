"""A model of a yes or no tells how well it calls each case, and where the chances are even."""

import numpy as np

from xlreg.errors import quoted
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.phrases import in_hundreds
from xlreg.models.model import Model
from xlreg.models.wording import value_text
from xlreg.numerics.precise import Array
from xlreg.numerics.roots import find_roots
from xlreg.results.thresholds import USUAL_CUTOFF
from xlreg.wording import interval_text


def classification_sentences(model: Model) -> list[str]:
    if not isinstance(model, BinaryModel):
        return []
    calls = model.calls_at(USUAL_CUTOFF)
    (right, guessed), guess = in_hundreds([calls.accuracy, calls.guessing_accuracy]), quoted(model.commoner_outcome)
    return [*_half_way(model), f"The model's accuracy is {right}, against {guessed} for always guessing {guess}."]


def _half_way(model: BinaryModel) -> list[str]:
    """With one predictor and a curve that does not turn, say where it passes a half: an LD50, or a pass mark."""
    is_simple = len(model.names[model.slopes]) == len(model.values) == len(model.numeric) == 1
    if not (is_simple and model.design.intercept and model.p[-1] <= 1 - model.options.level):
        return []
    (name, ends), *_ = model.ranges.items()
    sides = np.array([0, -1, 1])  # the curve, and the two edges of its band

    def edge(x: Array, which: np.ndarray) -> Array:
        prediction = model.predict({name: x})
        return np.asarray(prediction.fitted + sides[which] * prediction.margin())

    middle, *limits = find_roots(edge, np.full(3, ends[0]), np.full(3, ends[1]), 1e-9 * (ends[1] - ends[0]))
    if np.isnan(middle):
        return []
    interval = ""
    if not np.isnan(limits).any():
        lower, upper = (value_text(model, name, limit) for limit in sorted(limits))
        interval = f" ({interval_text(model.options.level, lower, upper)})"
    return [f"The chances are even where {name} is {value_text(model, name, middle)}{interval}."]
