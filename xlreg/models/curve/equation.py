"""A fitted curve as an equation."""

from typing import TYPE_CHECKING

import numpy as np

from xlreg.language.equation_text import equation_text
from xlreg.language.equation_values import evaluate
from xlreg.language.tokens import bracketed
from xlreg.models.equation import ALL_DIGITS, FEWEST_DIGITS, rounded

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel


def equation_in_numbers(model: "CurveModel") -> str:
    """With the fewest digits that move no fitted value by a hundredth of the scatter.

    A parameter that has no estimate keeps its name.
    """
    equation, span = model.definition.equation, np.ptp(model.observed)
    tolerance = np.clip(0.01 * np.abs(model.fit.residuals).mean(), 1e-9 * span, 1e-5 * span)
    for digits in range(FEWEST_DIGITS, ALL_DIGITS + 1):
        texts = [rounded(value, digits) for value in model.parameters]
        if np.abs(evaluate(equation, np.array([texts], float), model.x)[0, 0] - model.fitted).max() <= tolerance:
            break
    texts = [
        bracketed(name) if name in model.without_estimate else text
        for name, text in zip(model.names, texts, strict=False)
    ]
    return equation_text(equation, texts, [*map(bracketed, equation.columns)])


def equation_in_names(model: "CurveModel") -> str:
    equation = model.definition.equation
    names, columns = ([*map(bracketed, each)] for each in (model.names, equation.columns))
    return f"{model.y_label} = {equation_text(equation, names, columns)}"
