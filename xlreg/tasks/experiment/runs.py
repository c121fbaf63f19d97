"""The runs show what kind of experiment they are: its factors, its blocks, its fraction and the settings meant."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, reduce
from itertools import combinations
from operator import xor

import numpy as np

from xlreg.cells.vocabulary import BLOCK_HEADER, LOW_SETTINGS
from xlreg.design.experiments import mixture_in, planned_settings
from xlreg.errors import name_key
from xlreg.language.terms import Factor, Term
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Dataset
from xlreg.tasks.experiment.planning import two_level

LEAST_SHARE = 0.7  # of a fraction's corners that must have been run. Plackett and Burman's designs have fewer.
MOST_FOR_TRIPLES = 12  # factors, up to which the products of three are named as aliases


class Kind(StrEnum):
    TWO_LEVEL = "two-level design"
    SURFACE = "response-surface design"
    CROSSED = "factorial design"
    ONE_FACTOR = "one-factor design"
    BLOCKED = "randomised block design"
    LATIN = "Latin square"
    MIXTURE = "mixture design"


class Experiment:
    """These are the rows that a data set uses. `numbered` are columns of numbers that only name their levels."""

    def __init__(self, data: Dataset, numbered: Collection[str] = ()) -> None:
        self.data, self.runs = data, len(data.used_rows)
        self.values = {name: variable.values for name, variable in data.predictors.items()}
        self.categories, self.blocks = _categories(data, numbered), blocks_in(data, numbered)
        self.factors = [name for name in self.values if name not in self.blocks]
        numbers = {name: self.values[name] for name in self.factors if name not in self.categories}
        self.numbers, self.parts = list(numbers), mixture_in(numbers)
        self.planned = (not self.parts and planned_settings(numbers)) or {}

    def ends(self, name: str) -> tuple[float, float]:
        """Return a number's low and high settings. In a composite design they are those of the corners."""
        own = self.planned.get(name)
        return (own.low, own.high) if own else (float(self.values[name].min()), float(self.values[name].max()))

    def settings(self, name: str, count: int = 2) -> Array:
        """List a category's levels from the low one, or so many values from a number's low setting to its high one."""
        if name not in self.categories:
            return np.linspace(*self.ends(name), count)
        return np.unique(self.values[name])[:: -1 if runs_downwards(self.data.predictors[name].levels) else 1]

    def coded(self, name: str) -> Array:
        """Code a number, or a category of two levels, from -1 to 1."""
        low, high = self.settings(name)
        return np.asarray(2 * (self.values[name] - low) / ((high - low) or 1) - 1)

    def intended(self, name: str) -> Array:
        """Code it as if every setting had been hit."""
        coded, own = self.coded(name), self.planned.get(name)
        return np.where(self._is_axial, coded.round(1), own.signs) if own else coded

    @cached_property
    def _is_axial(self) -> Array:
        signs = np.array([each.signs for each in self.planned.values()])
        return np.asarray((np.count_nonzero(signs, axis=0) == 1) & (len(signs) > 1))

    def level_count(self, name: str) -> int:
        return len(np.unique(self.values[name] if name in self.categories else self.intended(name)))

    @cached_property
    def at_centre(self) -> np.ndarray:
        signs = [each.signs for each in self.planned.values()]
        return np.asarray(~np.any(signs, axis=0)) if signs else np.zeros(self.runs, bool)

    @cached_property
    def repeats(self) -> int:
        """Count the runs that only repeat the settings of another."""
        columns = [self.values[name] if name in self.categories else self.intended(name) for name in self.values]
        return self.runs - len(set(zip(*columns, strict=True)))

    @cached_property
    def kind(self) -> Kind:
        if self.parts:
            return Kind.MIXTURE
        if is_latin_square([self.values[name] for name in self.categories]):
            return Kind.LATIN
        if len(self.factors) > 1 and self.has_two_levels:
            return Kind.TWO_LEVEL
        if sum(self.level_count(name) > 2 for name in self.numbers) > 1:
            return Kind.SURFACE
        if self.blocks:
            return Kind.BLOCKED
        return Kind.CROSSED if len(self.factors) > 1 else Kind.ONE_FACTOR

    @cached_property
    def many_levelled(self) -> list[str]:
        """List the factors that are categories of more than two levels."""
        return [name for name in self.factors if name in self.categories and self.level_count(name) > 2]

    @cached_property
    def has_two_levels(self) -> bool:
        """It has if every run is at a corner or at the centre."""
        are_corners = all(each.signs[~self.at_centre].all() for each in self.planned.values())
        return are_corners and len(self.planned) == len(self.numbers) and not self.many_levelled

    @property
    def corner_signs(self) -> dict[str, Array]:
        return {name: self.intended(name)[~self.at_centre] for name in self.factors}

    def factor(self, name: str, power: int = 1) -> Factor:
        is_numbered = name in self.categories and not self.data.predictors[name].levels
        return Factor(name, "factor" if is_numbered else "", power)

    def columns(self, term: Term, intended: bool = True) -> Array:
        """Give a term's columns in coded units, with a row for each run."""
        columns = np.ones((self.runs, 1))
        for factor in term:
            name = factor.column
            if name in self.categories and self.level_count(name) != 2:
                own = (self.values[name][:, None] == self.settings(name)[1:]).astype(float)
            else:
                own = (self.intended(name) if intended else self.coded(name))[:, None] ** factor.power
            columns = (columns[:, :, None] * own[:, None]).reshape(self.runs, -1)
        return columns


def _categories(data: Dataset, numbered: Collection[str]) -> list[str]:
    named = {factor.column for term in data.terms for factor in term if factor.function == "factor"}
    return [name for name, each in data.predictors.items() if each.levels or name in {*named, *numbered}]


def blocks_in(data: Dataset, numbered: Collection[str] = ()) -> list[str]:
    blocks = [name for name in _categories(data, numbered) if BLOCK_HEADER.fullmatch(name)]
    return blocks if len(blocks) < len(data.predictors) else []


def runs_downwards(levels: Sequence[str]) -> bool:
    """They do if the low setting of two sorts last, as "low" and "-" do."""
    return len(levels) == 2 and name_key(levels[1]) in LOW_SETTINGS and name_key(levels[0]) not in LOW_SETTINGS


def numbered_columns(data: Dataset) -> list[str]:
    """Find the numbers that are names: those of blocks, whatever their values, or of the sides of a Latin square."""
    numbers = {name: each.values for name, each in data.predictors.items() if not each.levels}
    levels = {name: np.unique(values) for name, values in numbers.items()}
    few = [name for name in numbers if 1 < len(levels[name]) <= math.ceil(len(numbers[name]) / 2)]
    counting = [name for name in few if levels[name][0] in (0, 1) and (np.diff(levels[name]) == 1).all()]
    sides = [each.values for name, each in data.predictors.items() if each.levels or name in counting]
    if is_latin_square(sides):
        return counting
    return [name for name in few if BLOCK_HEADER.fullmatch(name)]


def is_latin_square(columns: Sequence[Array]) -> bool:
    """It has three or more columns with as many levels each, of which any two meet once. A few runs may be lost."""
    sizes = {len(np.unique(values)) for values in columns}
    if len(columns) < 3 or len(sizes) > 1 or (size := sizes.pop()) < 3 or len(columns[0]) <= size * (size - 1):
        return False
    return all(len(set(zip(*pair, strict=True))) == len(columns[0]) for pair in combinations(columns, 2))


@dataclass(frozen=True)
class Fraction:
    """A full factorial is one too. Each factor's column has a number, as in `two_level`."""

    columns: Mapping[str, int]
    first_run: Mapping[str, float]  # each factor's sign there
    size: int  # its corners
    run: int  # those of them that have a result

    @property
    def name(self) -> str:
        return two_level.fraction_name(list(self.columns.values()), self.size)

    def effects(self, order: int) -> dict[int, list[tuple[str, ...]]]:
        names, found = list(self.columns), two_level.effects_by_column(list(self.columns.values()), order)
        return {column: [tuple(names[at] for at in each) for each in own] for column, own in found.items()}

    @cached_property
    def _named(self) -> dict[int, list[tuple[str, ...]]]:
        return self.effects(3 if len(self.columns) <= MOST_FOR_TRIPLES else 2)

    def aliases(self, effect: tuple[str, ...]) -> list[tuple[bool, tuple[str, ...]]]:
        """List the other effects that have the same signs in every run, or with True, the opposite ones."""
        others = self._named.get(reduce(xor, (self.columns[name] for name in effect)), [])
        signs = (np.prod([self.first_run[name] for name in (*effect, *other)]) for other in others)
        return [(bool(sign < 0), other) for sign, other in zip(signs, others, strict=True) if {*other} != {*effect}]


def fraction_of(signs: Mapping[str, Array]) -> Fraction | None:
    """Read each factor's signs at the corners. Return None if they are no regular fraction, or if too many are lost."""
    # A column is held as a number with a bit for each run in which its sign differs from the first run's. The product
    # of columns is then their exclusive or, and elimination writes each as a product of basic ones.
    basic: list[tuple[int, int]] = []
    columns = {}
    for name, own in signs.items():
        rest, number = int.from_bytes(np.packbits(own != own[0]).tobytes()), 0
        for bits, its_number in basic:
            if rest ^ bits < rest:
                rest, number = rest ^ bits, number ^ its_number
        columns[name] = 2 ** len(basic) if rest else number
        if rest:
            basic.append((rest, number ^ columns[name]))
    size, run = 2 ** len(basic), len(set(zip(*signs.values(), strict=True)))
    if run < LEAST_SHARE * size or 0 in columns.values():
        return None
    return Fraction(columns, {name: float(own[0]) for name, own in signs.items()}, size, run)


def signs_of_every_factor(experiment: Experiment) -> dict[str, Array]:
    """This includes the two-level columns that the terms leave out, since they were varied all the same."""
    data, signs = experiment.data, experiment.corner_signs
    y_place = data.y.address.left if data.y and data.y.address else 0
    places = {name: each.address.left for name, each in (data.spare | data.predictors).items() if each.address}
    are_before_y = places.get(experiment.factors[0], 0) < y_place
    for name, variable in data.spare.items():
        values = variable.values[data.used][~experiment.at_centre]
        if BLOCK_HEADER.fullmatch(name) or np.isnan(values).any() or (places.get(name, 0) < y_place) != are_before_y:
            continue
        own = (planned_settings({name: values}) or {}).get(name)
        if own and own.signs.all() and len(np.unique(values)) <= max(2, len(values) // 2):
            signs[name] = -own.signs if runs_downwards(variable.levels) else own.signs
    return dict(sorted(signs.items(), key=lambda pair: places.get(pair[0], 0)))
