"""The design matrix remembers its encoding, so that new points get the same columns."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product

import numpy as np

from xlreg import limits
from xlreg.cells.text.dates import date_text
from xlreg.design import centring
from xlreg.design.experiments import planned_settings
from xlreg.design.hierarchy import containing
from xlreg.errors import XlregError, match_name, quoted
from xlreg.language.terms import HINGES, SHIFT, Factor, Term, distinct, term_label
from xlreg.numerics import precise
from xlreg.numerics.least_squares.fit import Recentring
from xlreg.numerics.precise import Array, Pair, Sparse
from xlreg.options import Options
from xlreg.reading.dataset import Dataset, Variable
from xlreg.spelling import option_text

INTERCEPT = "Intercept"
FUNCTIONS = {"ln": np.log, "log10": np.log10, "sqrt": np.sqrt, "exp": np.exp}
MOST_DENSE = 32  # columns of one term. With more, each is nearly all zeros.


@dataclass(frozen=True)
class Level:
    """Its column is 1 where a variable has this level, else 0."""

    column: str
    name: str
    value: float  # a category's code, or the number itself under factor()

    @property
    def label(self) -> str:
        return f"{self.column}={self.name}"


Part = Factor | Level
Recipe = tuple[Part, ...]  # what a column multiplies; nothing, for the intercept


class Design:
    """The predictors in `codings` enter `matrix` in those units. With a `recentring`, the coefficients come back in
    the data's own."""

    def __init__(self, data: Dataset, options: Options) -> None:
        """A fixed intercept has no column, but categories are still measured from their reference levels."""
        self.variables, self.date1904, self.rows = data.predictors, data.date1904, len(data.used_rows)
        has_levels = any(self.is_category(factor) for term in data.terms for factor in term)
        self.terms = self._plain(data.terms) if has_levels else data.terms
        self.intercept = options.intercept and options.through is None
        factors = [factor for term in self.terms for factor in term]
        self.levels = {f.column: self._levels(f) for f in dict.fromkeys(filter(self.is_category, factors))}
        used = {factor.column for factor in factors if not self.is_category(factor)}
        self.numeric = [name for name in self.variables if name in used]

        choices = self._choices(options.intercept)
        count = self.intercept + sum(math.prod(map(len, parts)) for parts in choices)
        widest = max(self.levels, key=lambda name: len(self.levels[name]), default="")
        _check_size(count, self.rows, widest, len(self.levels.get(widest, ())))
        self.columns: list[Recipe] = [()] if self.intercept else []
        self.term_columns: dict[Term, list[int]] = {}
        for term, parts in zip(self.terms, choices, strict=True):
            start = len(self.columns)
            self.columns += [recipe[::-1] for recipe in product(*parts[::-1])]  # as in R, the first varies fastest
            self.term_columns[term] = list(range(start, len(self.columns)))

        numbers = {name: self.variables[name].values for name in self.numeric}
        self.codings = self._coded(numbers) if options.coded else {}
        self.recentring: Recentring | None = None
        if not options.coded and (centres := centring.far_from_zero(self.terms, self.intercept, numbers)):
            self.recentring = centring.recentring(self.columns, centres)
            self.codings = centres if self.recentring else {}

    @cached_property
    def wholes(self) -> dict[Term, list[Term]]:
        """List for each term those that contain it. That compares every pair of terms, so it is done once."""
        return containing(self.terms)

    @cached_property
    def names(self) -> list[str]:
        return [":".join(part.label for part in recipe) or INTERCEPT for recipe in self.columns]

    def is_category(self, factor: Factor) -> bool:
        return factor.function == "factor" or bool(self.variables[factor.column].levels)

    def columns_of(self, terms: Iterable[Term]) -> list[int]:
        return [column for term in terms for column in self.term_columns[term]]

    def displaced_terms(self, dependencies: Mapping[int, list[int]]) -> set[Term]:
        """Find the terms that displaced a category's level, though they are narrower than it and no part of it."""
        owners = {column: term for term, columns in self.term_columns.items() for column in columns}

        def width(term: Term) -> tuple[int, bool]:
            return len(self.term_columns[term]), all(map(self.is_category, term))

        return {
            other
            for column, others in dependencies.items()
            if column in owners and width(loser := owners[column])[1]
            for other in filter(None, map(owners.get, others))
            if width(other) < width(loser) and not set(other) < set(loser)
        }

    def matrix(self, values: Mapping[str, Array], typed: Sequence[Pair] = ()) -> list[Pair]:
        """Return the columns at these points; not finite where a value is missing or outside a function's domain.

        Powers and products keep their rounding errors: without them a polynomial such as NIST's Filip loses half its
        digits before the solver sees it. `typed` has the numeric columns as typed, if the caller has them already.
        """
        typed = typed or precise.as_typed(*(values[name] for name in self.numeric))
        numbers = dict(zip(self.numeric, typed, strict=True))
        numbers |= {name: coding.apply(numbers[name]) for name, coding in self.codings.items()}
        parts = _Parts(values, ((Factor(name), pair) for name, pair in numbers.items()))
        ones = Pair(np.ones(next(map(len, values.values()), self.rows)))
        columns = (reduce(parts.times, recipe[1:], parts[recipe[0]]) if recipe else ones for recipe in self.columns)
        sparse = {at for own in self.term_columns.values() if len(own) > MOST_DENSE for at in own}
        return [Sparse(column) if at in sparse else column for at, column in enumerate(columns)]

    def _coded(self, numbers: Mapping[str, Array]) -> dict[str, centring.Coding]:
        for factor in (factor for term in self.terms for factor in term if not self.is_category(factor)):
            if factor.function or factor.power < 1 or factor.power % 1:
                raise XlregError(f"A coded predictor runs from -1 to 1, so {factor.label} has no meaning.")
        ends = {name: (values.min(), values.max()) for name, values in numbers.items()}
        if len(numbers) > 1 and (planned := planned_settings(numbers)):
            ends = {name: (each.low, each.high) for name, each in planned.items()}
        return {name: centring.coded(*own) for name, own in ends.items()}

    def _plain(self, terms: tuple[Term, ...]) -> tuple[Term, ...]:
        """Spell each category one way, so that `site` and `factor(site)` are one term."""
        references = {f.column: f.reference for term in terms for f in term if f.reference is not None}

        def plain(factor: Factor) -> Factor:
            if not self.variables[factor.column].levels:
                return factor
            if factor.function not in ("", "factor") or factor.power != 1:
                raise XlregError(f"{quoted(factor.column)} is a category, so {term_label((factor,))} has no meaning.")
            reference = references.get(factor.column)
            return Factor(factor.column, "" if reference is None else "factor", reference=reference)

        return tuple(distinct(tuple(dict.fromkeys(map(plain, term))) for term in terms))

    def _levels(self, factor: Factor) -> list[Level]:
        """The reference comes first."""
        variable = self.variables[factor.column]
        values = range(len(variable.levels)) or np.unique(variable.values).tolist()
        _check_size(len(values) - 1, len(variable.values), variable.name, len(values))
        names = variable.levels or [value_text(variable, value, self.date1904) for value in values]
        levels = {name: Level(factor.column, name, value) for name, value in zip(names, values, strict=True)}
        if factor.reference is None:
            return list(levels.values())
        reference = levels.pop(match_name(factor.reference, levels, f"level of {quoted(factor.column)} called"))
        return [reference, *levels.values()]

    def _choices(self, has_baseline: bool) -> list[list[list[Part]]]:
        """List, for each factor of each term, the parts that it may stand for.

        R's rule: a category goes without its reference level when the rest of its term is in the model too.
        """
        present = {frozenset(term) for term in ((*self.terms, ()) if has_baseline else self.terms)}

        def parts(factor: Factor, term: Term) -> list[Part]:
            if not self.is_category(factor):
                return [factor]
            rest, levels = frozenset(term) - {factor}, self.levels[factor.column]
            measured_from_reference = rest in present and len(levels) > 1
            present.add(rest)  # all of its levels together stand for the rest
            return list(levels[measured_from_reference:])

        return [[parts(factor, term) for factor in term] for term in self.terms]


class _Parts(dict[Part, Pair]):
    """It holds the values of each part at some points, computed once."""

    def __init__(self, columns: Mapping[str, Array], known: Iterable[tuple[Part, Pair]]) -> None:
        super().__init__(known)
        self.columns = columns

    def __missing__(self, part: Part) -> Pair:
        column = self.columns[part.column]
        if isinstance(part, Level):
            return Pair((column == part.value) + 0 * column)  # a missing value stays NaN; levels are too many to keep
        if part.power == 1 and part.function in HINGES:
            self[part] = Pair(np.maximum(column - part.knot if part.function == "above" else part.knot - column, 0))
        elif part.power == 1 and part.function == SHIFT:
            self[part] = centring.Coding(part.knot).apply(*precise.as_typed(column))
        elif part.power == 1:
            self[part] = Pair(FUNCTIONS[part.function](column))
        elif part.power > 1 and part.power == int(part.power):
            self[part] = self.times(self[replace(part, power=part.power - 1)], replace(part, power=1))
        else:
            self[part] = Pair(self[replace(part, power=1)].high ** part.power)
        return self[part]

    def times(self, so_far: Pair, part: Part) -> Pair:
        return so_far.scaled(self[part].high) if isinstance(part, Level) else precise.multiply(so_far, self[part])


def value_text(variable: Variable, value: float, date1904: bool) -> str:
    """Return the value as text that tells it from any other value of the variable."""
    if variable.levels:
        return variable.levels[int(value)]
    return date_text(value, date1904) if variable.is_date else repr(float(value)).removesuffix(".0")


def _check_size(coefficients: int, rows: int, category: str, levels: int) -> None:
    """`category` is the one with the most levels, which is usually the cause."""
    cause = ""
    if levels**2 > coefficients:
        cause = f" {quoted(category)} has {levels:,} levels: go without it, or use {option_text('absorb', category)}."
    if coefficients > limits.COEFFICIENTS:
        raise XlregError(
            f"The model has at least {coefficients:,} coefficients; the limit is {limits.COEFFICIENTS:,}.{cause}"
        )
    if coefficients * rows > limits.DESIGN_CELLS:
        raise XlregError(
            f"{rows:,} rows times {coefficients:,} coefficients is past the limit of {limits.DESIGN_CELLS:,}.{cause}"
        )
