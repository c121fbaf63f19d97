"""A two-level design is an array of -1 and 1, with a row for each run.

In a design of 2^m runs, every column is a product of some of m basic ones. It is known by a number with a bit for each
of those, so the product of two columns is the exclusive or of their numbers.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import xor

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics.precise import Array

# By the runs, the columns to add to the basic ones for each further factor. These fractions have the least aberration:
# see Chen, Sun and Wu (1993), International Statistical Review 61, and Xu (2009), Technometrics 51.
GENERATORS = {
    4: "3",
    8: "7; 3 5; 3 5 6; 3 5 6 7",
    16: "15; 7 11; 7 11 13; 7 11 13 14; 3 5 9 14 15; 3 5 6 9 14 15; 3 5 6 9 10 13 14; 3 5 6 9 10 13 14 15; "
    "3 5 6 7 9 10 11 12 13; 3 5 6 7 9 10 11 12 13 14; 3 5 6 7 9 10 11 12 13 14 15",
    32: "31; 7 27; 7 11 29; 7 11 19 29; 7 11 19 29 30; 7 11 13 19 21 25; 7 11 13 14 19 21 25; 7 11 13 14 19 21 22 25; "
    "7 11 13 14 19 21 22 25 26; 7 11 13 14 19 21 22 25 26 28",
    64: "63; 15 51; 7 27 45; 7 27 43 53; 7 11 29 45 51; 7 11 29 45 51 62; 7 11 21 25 38 58 60; 7 11 19 30 37 41 49 60; "
    "7 11 19 30 37 41 49 60 63",
    128: "127; 31 103; 15 51 85; 15 51 85 106; 7 57 90 108 119; 7 27 43 85 102 120; 7 27 43 53 78 118 120; "
    "7 25 42 53 78 83 111 120",
}
# The first rows of Plackett and Burman (1946), Biometrika 33. The others are their rotations, and a row of minus signs.
FIRST_ROWS = {12: "++-+++---+-", 20: "++--++++-+-+----++-", 24: "+++++-+-++--++--+-+----"}


def fraction_sizes(factors: int) -> list[int]:
    """List the numbers of runs for which there is a fraction, and last that of the full factorial."""
    added = {runs: factors - runs.bit_length() + 1 for runs in GENERATORS}
    return [*(runs for runs, sets in GENERATORS.items() if 0 < added[runs] <= len(sets.split(";"))), 2**factors]


def fraction(factors: int, runs: int) -> list[int]:
    """Return the number of each factor's column."""
    basic = [2**bit for bit in range(runs.bit_length() - 1)]
    added = GENERATORS[runs].split(";")[factors - len(basic) - 1].split() if factors > len(basic) else []
    return [*basic, *map(int, added)]


def signs(columns: Sequence[int], runs: int) -> Array:
    """Each column is the product of its basic ones, the first of which alternates fastest."""
    low = np.bitwise_count(~np.arange(runs)[:, None] & np.array(columns, int))
    return np.where(low % 2, -1.0, 1.0)


def plackett_burman(runs: int) -> Array:
    first = np.array([1.0 if sign == "+" else -1.0 for sign in FIRST_ROWS[runs]])
    return np.array([*(np.roll(first, step) for step in range(runs - 1)), -np.ones(runs - 1)])


def resolution(columns: Sequence[int]) -> float:
    """Count the fewest factors whose product is the same in every run. A full factorial has none."""
    return next((size for size in range(3, len(columns) + 1) if 0 in effects_by_column(columns, size)), np.inf)


def fraction_name(columns: Sequence[int], runs: int) -> str:
    """Give a name such as "half fraction of resolution IV"."""
    if (one_in := 2 ** len(columns) // runs) == 1:
        return "full factorial"
    share, length = {2: "half", 4: "quarter"}.get(one_in, f"1/{one_in}"), resolution(columns)
    numerals: dict[float, str] = {3: "III", 4: "IV", 5: "V", 6: "VI", 7: "VII", 8: "VIII"}
    return f"{share} fraction of resolution {numerals.get(length, length)}"


def effects_by_column(columns: Sequence[int], order: int) -> dict[int, list[tuple[int, ...]]]:
    """List the products of up to so many factors, simplest first. Those that share a column are aliases."""
    found = defaultdict(list)
    for size in range(1, order + 1):
        for effect in combinations(range(len(columns)), size):
            found[reduce(xor, (columns[factor] for factor in effect))].append(effect)
    return dict(found)


def block_columns(columns: Sequence[int], runs: int, blocks: int) -> list[int] | None:
    """Choose the columns to give up to 2, 4, 8 or more blocks: no factor's own, and the fewest short products."""
    cost = np.zeros(runs)
    for column, effects in effects_by_column(columns, 4).items():
        cost[column] = sum(1e4 ** (4 - len(effect)) for effect in effects)
    cost[list(columns)] = np.inf
    cost[0] = 0

    # Each row is a set of columns that holds all their products. Taking them in rising order finds each set once.
    sets: NDArray[np.intp] = np.zeros((1, 1), np.intp)
    while len(sets) > 0 and sets.shape[1] < blocks:
        new = sets[:, None] ^ np.arange(runs)[:, None]
        is_next = (new.argmin(axis=2) == 0) & (new[:, :, 0] > sets.max(axis=1)[:, None])
        old, added = np.nonzero(is_next & np.isfinite(cost[new].sum(axis=2)))
        sets = np.hstack([sets[old], new[old, added]])
    return sets[cost[sets].sum(axis=1).argmin()][1:].tolist() if len(sets) else None
