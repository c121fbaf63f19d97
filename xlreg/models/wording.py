"""A variable's values and steps are written as a person would write them."""

import math

import numpy as np

from xlreg.cells.text.dates import date_text
from xlreg.cells.vocabulary import NO, YES
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.errors import name_key
from xlreg.language.terms import Derived
from xlreg.models.model import Model
from xlreg.reading.dataset import Variable
from xlreg.results.formats import amount_text
from xlreg.wording import counted, p_text

STEPS_IN_A_RANGE = 20  # roughly, once the step is rounded to a power of ten: 100 square feet, or 0.1 carat
DATE_STEPS = {"year": 365.25, "month": 365.25 / 12, "week": 7, "day": 1, "hour": 1 / 24, "minute": 1 / 1440}
LEAST_DATE_STEPS = 4  # that the data must span, for a sentence to speak in that unit


def change_text(variable: Variable, value: float, digits: int = 3) -> str:
    """Return the size of a difference between two of its values."""
    if variable.is_date:
        return f"{amount_text(value, None, digits)} days"
    return amount_text(value, variable.number_format, digits, is_change=True)


def value_text(model: Model, name: str, value: float) -> str:
    """Return a predictor's value as text. A number or a date is given to about a thousandth of its range."""
    variable = model.data.predictors[name]
    if name not in model.ranges:
        return model.shown(name, value)
    least, most = model.ranges[name]
    if variable.is_date:
        return model.shown(name, round(value) if most - least > 10 else value)
    if value == round(value) and least >= 1500 and most < 2200 and not variable.number_format:  # perhaps a year
        return f"{value:.0f}"
    digits = 3 + max(0, round(math.log10(abs(value) / (most - least)))) if value and least < most else 3
    return amount_text(value, variable.number_format, min(digits, 15))


def y_text(model: Model, value: float, digits: int = 3) -> str:
    """Return a value of y, in its own units."""
    if model.y.is_date and math.isfinite(value):
        return date_text(round(value), model.data.date1904)
    return amount_text(value, model.y.number_format, digits)


def flag_values(model: Model, name: str) -> tuple[float, float] | None:
    """Return the values for off and for on, if the predictor is 0 or 1, or no or yes."""
    if levels := [name_key(level) for level in model.data.predictors[name].levels]:
        offs, ons = ([code for code, level in enumerate(levels) if level in words] for words in (NO, YES))
        return (offs[0], ons[0]) if len(levels) == 2 and offs and ons else None
    values = model.values[name]
    return (0, 1) if values.min() == 0 and values.max() == 1 and np.isin(values, (0, 1)).all() else None


def step_of(model: Model, name: str) -> tuple[float, str]:
    """Return a round step that suits a numeric predictor, with its words, such as "rise of 100 in area" or "month"."""
    variable, (least, most) = model.data.predictors[name], model.ranges[name]
    if isinstance(name, Derived) and name.function == "trend":
        if not name.column:
            return 1, "further row"
        terms = TimeTerms(model.data)
        unit = terms.clock_of(name).step_text(terms.step_of(name))
        return 1, f"further {unit} of {name.column}" if "unit" in unit else f"further {unit}"
    if variable.is_date:
        unit = next((unit for unit, days in DATE_STEPS.items() if most - least >= LEAST_DATE_STEPS * days), "minute")
        return DATE_STEPS[unit], f"{unit} later in {spoken(name)}"
    step = 10.0 ** round(math.log10((most - least or STEPS_IN_A_RANGE) / STEPS_IN_A_RANGE))
    if step < 1 and (variable.values % 1 == 0).all():
        step = 1
    return step, f"rise of {change_text(variable, step)} in {spoken(name)}"


def spoken(name: str) -> str:
    """Return a predictor's name, with a lag put into words."""
    if isinstance(name, Derived) and name.function == "lag":
        return f"{name.column} {counted(name.periods, 'period')} earlier"
    return name


def doubt(p: float, level: float) -> str:
    """Return a clause to follow a finding; none for one that is significant."""
    return f", which could be chance ({p_text(p)})" if p > 1 - level else ""
