"""A term contains its parts and its lower powers."""

import math
from collections.abc import Sequence

from xlreg.language.terms import Term


def parts_of(terms: Sequence[Term]) -> list[set[int]]:
    """List for each term the positions of those that it contains: a and b for a:b, and x and x^2 for x^3."""
    return [_parts(whole, terms) if len(whole) > 1 or whole[0].power > 1 else set() for whole in terms]


def _parts(whole: Term, terms: Sequence[Term]) -> set[int]:
    powers = {(factor.column, factor.function, factor.knot): factor.power for factor in whole}

    def divides(part: Term) -> bool:
        gaps = ((powers.get((f.column, f.function, f.knot), math.nan) - f.power, f.power) for f in part)
        return all(gap == 0 or (gap > 0 and power >= 1 and gap % 1 == 0) for gap, power in gaps)

    return {place for place, part in enumerate(terms) if part != whole and divides(part)}


def containing(terms: Sequence[Term]) -> dict[Term, list[Term]]:
    """List for each term those that contain it."""
    found: dict[Term, list[Term]] = {term: [] for term in terms}
    for whole, parts in zip(terms, parts_of(terms), strict=True):
        for place in parts:
            found[terms[place]].append(whole)
    return found
