"""An equation gives its values and exact derivatives for many sets of parameters at once."""

import operator
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from xlreg.language.equation import Equation
from xlreg.numerics.precise import Array


class _Rule(NamedTuple):
    value: Callable[..., Any]
    # One for each operand. Each takes the outer derivative, the step's own value and the operands.
    chain: tuple[Callable[..., Any], ...] = ()


def _by_base(outer: Any, value: Any, base: Any, exponent: Any) -> Any:
    return outer * exponent * (value / base if np.ndim(exponent) else base ** (exponent - 1))


_RULES = {
    "+": _Rule(operator.add, (lambda d, *_: d, lambda d, *_: d)),
    "-": _Rule(operator.sub, (lambda d, *_: d, lambda d, *_: -d)),
    "*": _Rule(operator.mul, (lambda d, v, a, b: d * b, lambda d, v, a, b: d * a)),
    "/": _Rule(operator.truediv, (lambda d, v, a, b: d / b, lambda d, v, a, b: -d * (v / b))),
    "^": _Rule(operator.pow, (_by_base, lambda d, v, a, b: d * v * np.log(a))),
    "negative": _Rule(operator.neg, (lambda d, *_: -d,)),
    "EXP": _Rule(np.exp, (lambda d, v, a: d * v,)),
    "LN": _Rule(np.log, (lambda d, v, a: d / a,)),
    "LOG10": _Rule(np.log10, (lambda d, v, a: d / (a * np.log(10)),)),
    "SQRT": _Rule(np.sqrt, (lambda d, v, a: d / (2 * v),)),
    "ABS": _Rule(np.abs, (lambda d, v, a: d * np.sign(a),)),
    "SIN": _Rule(np.sin, (lambda d, v, a: d * np.cos(a),)),
    "COS": _Rule(np.cos, (lambda d, v, a: -d * np.sin(a),)),
    "TAN": _Rule(np.tan, (lambda d, v, a: d * (1 + v * v),)),
    "ATAN": _Rule(np.arctan, (lambda d, v, a: d / (1 + a * a),)),
    "MIN": _Rule(np.minimum, (lambda d, v, a, b: d * (a <= b), lambda d, v, a, b: d * (a > b))),
    "MAX": _Rule(np.maximum, (lambda d, v, a, b: d * (a > b), lambda d, v, a, b: d * (a <= b))),
    "PI": _Rule(lambda: np.float64(np.pi)),
}


@np.errstate(all="ignore")
def step_values(equation: Equation, parameters: Array, columns: Array) -> list[Any]:
    """`parameters` is sets × parameters, and `columns` is columns × rows. Each value broadcasts to sets × rows."""
    values: list[Any] = []
    for operation, operands, value in equation.steps:
        if operation == "number":
            values.append(np.float64(value))
        elif operation == "column":
            values.append(columns[int(value)])
        elif operation == "parameter":
            values.append(parameters[:, int(value), None])
        else:
            values.append(_RULES[operation].value(*[values[operand] for operand in operands]))
    return values


@np.errstate(all="ignore")
def evaluate(equation: Equation, parameters: Array, columns: Array, by: Sequence[int] = ()) -> Array:
    """Return the derivatives by these parameters, then the value, each sets × rows. The chain rule runs backwards."""
    values = step_values(equation, parameters, columns)
    result = np.zeros((len(by) + 1, len(parameters), columns.shape[-1]))
    result[-1] = values[-1]
    places = {parameter: place for place, parameter in enumerate(by)}
    pending: list[tuple[int, Any]] = [(len(values) - 1, 1.0)] if places else []
    while pending:
        position, outer = pending.pop()
        operation, operands, value = equation.steps[position]
        if operation == "parameter":
            # Zero times infinity comes where the curve no longer depends on the parameter, as at a dose of 0.
            finite = np.isfinite(outer)
            result[places[int(value)]] += outer if finite.all() else np.where(finite, outer, 0)
            continue
        inner = [values[operand] for operand in operands]
        for operand, chain in zip(operands, _RULES[operation].chain, strict=True):
            if not equation.depends_on[operand].isdisjoint(places):
                pending.append((operand, chain(outer, values[position], *inner)))
    return result


@np.errstate(all="ignore")
def rounding_errors(equation: Equation, parameters: Array, columns: Array) -> Array:
    """Return how far rounding can move each value, sets × rows. It is large where huge parts cancel."""
    values = step_values(equation, parameters, columns)
    errors: list[Any] = []
    for (operation, operands, _), value in zip(equation.steps, values, strict=True):
        inner = [values[operand] for operand in operands]
        error = 1.2e-16 * np.abs(value) if operands else 0.0
        for operand, chain in zip(operands, _RULES[operation].chain if operands else (), strict=True):
            passed = np.abs(chain(errors[operand], value, *inner))
            error = error + np.where(passed < np.inf, passed, 0)
        errors.append(error)
    return np.array(np.broadcast_to(errors[-1], (len(parameters), columns.shape[-1])))
