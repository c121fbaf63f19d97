"""A sum of terms is written as text, in the data's own names."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlreg.design.centring import Coding
from xlreg.design.matrix import Level, Part, Recipe
from xlreg.numerics.precise import Array

FEWEST_DIGITS, ALL_DIGITS = 6, 17  # 17 tell any two floats apart


def sum_text(constant: float, products: Sequence[tuple[str, Recipe]], codings: Mapping[str, Coding]) -> str:
    """Write a constant, unless it is zero, and each coefficient times the parts of its column."""
    parts = ["*".join([coefficient, *(_part(part, codings) for part in recipe)]) for coefficient, recipe in products]
    first, *others = [f"{constant:.15g}", *parts] if constant else parts
    return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in others)


def rounded(value: float, digits: int) -> str:
    return repr(float(f"{value:.{digits}g}")).removesuffix(".0")


def needed_digits(coefficients: Array, sizes: Array, tolerance: float) -> int:
    """Find the fewest that move no fitted value by the tolerance, given the greatest size of each column."""
    for digits in range(FEWEST_DIGITS, ALL_DIGITS):
        if np.abs([float(rounded(value, digits)) - value for value in coefficients]) @ sizes <= tolerance:
            return digits
    return ALL_DIGITS


def _part(part: Part, codings: Mapping[str, Coding]) -> str:
    if isinstance(part, Level):
        return f"({part.label})"
    centre, scale = codings.get(part.column, Coding(0))
    moved = (
        f"({part.column} {'-' if centre > 0 else '+'} {rounded(abs(centre), ALL_DIGITS)})" if centre else part.column
    )
    return part.written(moved if scale == 1 else f"({moved}/{scale:.15g})")
