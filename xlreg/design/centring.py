"""The predictors' zeros are moved, where that leaves the model the same."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple, TypeVar

import numpy as np

from xlreg.language.terms import Factor, Term
from xlreg.numerics import precise
from xlreg.numerics.least_squares.fit import Recentring
from xlreg.numerics.precise import Array, Pair

Other = TypeVar("Other")  # a part of a column that is no Factor

# The solver takes a column for dependent once 14 digits cancel, so a term is centred well before that.
MOST_CANCELLED = 1e9


class Coding(NamedTuple):
    """A predictor is used as (x - centre) / scale."""

    centre: float
    scale: float = 1.0

    def apply(self, typed: Pair) -> Pair:
        moved = precise.add(typed, *precise.as_typed(np.array([-self.centre]))).tidied()
        return moved if self.scale == 1 else Pair(moved.rounded / self.scale)


def coded(least: float, most: float) -> Coding:
    """Return a coding from -1 to 1. Rounding to 15 digits gives 0.3, and not 0.30000000000000004."""
    places = 14 - math.floor(math.log10(max(-least, most) or 1))
    centre, scale = (round(float(value), places) for value in (least / 2 + most / 2, most / 2 - least / 2))
    return Coding(centre, scale or 1.0)


def centred(least: float, most: float) -> Coding:
    """Return a coding about a round number near the middle, which an equation can show."""
    half = most / 2 - least / 2
    return Coding(float(round(least + half, 1 - math.floor(math.log10(half)))) if half else least)


def movable(terms: Sequence[Term], intercept: bool) -> set[str]:
    """Return the predictors whose every power has the next lower one beside it, so that their zero is immaterial."""
    present = {frozenset(term) for term in ((*terms, ()) if intercept else terms)}

    def has_lower_power(term: Term, factor: Factor) -> bool:
        lower = set() if factor.power == 1 else {replace(factor, power=factor.power - 1)}
        return not factor.function and factor.power >= 1 and frozenset(term) - {factor} | lower in present

    stuck = {factor.column for term in terms for factor in term if not has_lower_power(term, factor)}
    return {factor.column for term in terms for factor in term} - stuck


def far_from_zero(terms: Sequence[Term], intercept: bool, values: Mapping[str, Array]) -> dict[str, Coding]:
    """Return centres for the numeric predictors of any power or product that would cancel too much."""
    products = [[f for f in term if f.column in values] for term in terms if len(term) > 1 or term[0].power > 1]
    if not (products := [factors for factors in products if sum(factor.power for factor in factors) > 1]):
        return {}
    free = movable(terms, intercept)
    ends = {f.column: (values[f.column].min(), values[f.column].max()) for each in products for f in each}
    digits = {
        name: math.log10(max(-least, most) / (most / 2 - least / 2))
        for name, (least, most) in ends.items()
        if name in free and least < most
    }
    return {
        factor.column: centred(*ends[factor.column])
        for factors in products
        if sum(digits.get(factor.column, 0) * factor.power for factor in factors) > math.log10(MOST_CANCELLED)
        for factor in factors
        if factor.column in digits
    }


def recentring(columns: Sequence[Sequence[Factor | Other]], centres: Mapping[str, Coding]) -> Recentring | None:
    """Find the way back to the data's own zeros, by the binomial theorem; None if a lower power has no column."""
    places = {frozenset(parts): place for place, parts in enumerate(columns)}
    matrices = np.zeros((2, len(columns), len(columns)))
    for place, parts in enumerate(columns):
        moved = [part for part in parts if isinstance(part, Factor) and part.column in centres]
        for powers in product(*(range(int(factor.power) + 1) for factor in moved)):
            pairs = list(zip(moved, powers, strict=True))
            lower = frozenset(parts).difference(moved) | {replace(f, power=power) for f, power in pairs if power}
            if lower not in places:
                return None
            for matrix, sign in zip(matrices, (-1, 1), strict=True):
                matrix[places[lower], place] = math.prod(
                    math.comb(int(f.power), power) * np.float64(sign * centres[f.column].centre) ** (f.power - power)
                    for f, power in pairs
                )
    return Recentring(*matrices)
