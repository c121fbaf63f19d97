"""Most models predict from a sum of terms, each times its coefficient."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from xlreg.design import centring
from xlreg.design.matrix import Design, Level
from xlreg.design.observations import LARGEST, Points
from xlreg.errors import Choice, FitError, XlregError, quoted
from xlreg.language.terms import Factor, Term
from xlreg.models.equation import needed_digits, rounded, sum_text
from xlreg.models.model import Lacking, Model
from xlreg.models.prediction import Prediction
from xlreg.numerics import precise
from xlreg.numerics.distributions import critical_ts
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.least_squares.columns import Matrix
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import summing_to_a_constant, variance_inflation
from xlreg.numerics.precise import Array, Indices, Mask, Pair
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.spelling import option_text
from xlreg.wording import joined


class TermsModel(Model):
    """It gives `design_coefficients`. Its predictions, tests and equation follow from those, unless it knows better."""

    @property
    @abstractmethod
    def design_coefficients(self) -> Estimates:
        """Return the coefficients of `columns`, with their covariance. They are NaN for each of `dependencies`."""

    # The design

    @cached_property
    def design(self) -> Design:
        return Design(self.data, self.options)

    @cached_property
    def columns(self) -> list[Pair]:
        """Return the design's columns in the rows used. Powers of a variable that is far from zero are centred."""
        columns = self.design.matrix(self.values)
        parts = ((at, part) for at, recipe in enumerate(self.design.columns) for part in recipe)
        computed = (at for at, part in parts if not isinstance(part, Level) and (part.function or part.power != 1))
        self.require_finite(columns, sorted(set(computed)))
        return columns

    @cached_property
    def column_fit(self) -> Fit:
        """Return a least squares fit on the design's columns, which tells how they overlap. Any y will do.

        It exists even with too few rows or no y.
        """
        y = Pair(np.zeros(self.n))
        return Fit(self.columns, y, self.design.intercept, self.working_weights, recentring=self.design.recentring)

    @property
    def working_weights(self) -> Array | None:
        return self.weights

    @cached_property
    def numeric(self) -> list[str]:
        return self.design.numeric

    @cached_property
    def mixture(self) -> list[str]:
        """Give the predictors that always sum to a constant, and so stand in for an intercept that the model lacks."""
        if self.options.intercept or self.options.coded:
            return []
        plain = [name for name in self.numeric if (Factor(name),) in self.design.term_columns]
        if len(plain) < 2:
            return []
        return [plain[place] for place in summing_to_a_constant(np.array([self.values[name] for name in plain]))]

    @property
    def offset(self) -> float:
        """It is a fixed intercept, or else zero."""
        return self.options.through or 0.0

    @property
    def fixed(self) -> Mapping[str, float]:
        return {} if self.options.through is None else {glossary.INTERCEPT.label: self.options.through}

    @property
    def names(self) -> list[str]:
        return self.design.names

    @property
    def levels(self) -> dict[str, list[Level]]:
        return self.design.levels

    @property
    def dependencies(self) -> dict[int, list[int]]:
        """Return each column that has no coefficient, with those that determine it."""
        return self.column_fit.dependencies

    @property
    def kept(self) -> list[int]:
        return [column for column in range(len(self.design.columns)) if column not in self.dependencies]

    def places_of(self, columns: Iterable[int]) -> list[int]:
        """Tell where these columns' coefficients stand, for a model that has more coefficients than columns."""
        return list(columns)

    def places_of_terms(self, terms: Iterable[Term]) -> list[int]:
        return self.places_of(self.design.columns_of(terms))

    def places_of_predictor(self, name: str) -> list[int]:
        return self.places_of_terms(self.terms_of(name))

    @property
    def slopes(self) -> slice:
        """Return the columns other than the intercept."""
        return slice(int(self.design.intercept), len(self.design.columns))

    @property
    def intercept(self) -> float:
        return float(self.coefficients.values[0] if self.design.intercept else self.offset)

    @cached_property
    def outermost_columns(self) -> list[int]:
        """Return the columns of the terms that no other contains, which do not depend on where a variable is zero."""
        outermost = (term for term, wholes in self.design.wholes.items() if not wholes)
        return self.design.columns_of(outermost)

    def require_finite(self, columns: Sequence[Pair], suspects: Iterable[int]) -> None:
        """Refuse the first row in which one of these columns cannot be computed."""
        for column in suspects:
            variables = [self.data.predictors[part.column] for part in self.design.columns[column]]
            self.require(np.abs(columns[column].high) < LARGEST, self.design.names[column], variables)

    def require_rows(self, coefficients: int) -> None:
        try:
            super().require_rows(coefficients)
        except FitError as error:
            advice, choice = self.shrinking("lasso")
            raise FitError(f"{error}{advice}", [choice] if choice else []) from None

    def shrinking(self, kind: str) -> tuple[str, Choice | None]:
        """Return a sentence that offers the option `shrink`, and the choice of it; or nothing, if it cannot be used."""
        options = self.options
        is_plain = self.design.intercept and options.errors == "classical" and not (options.coded or options.cluster)
        if not (self.can_shrink and is_plain and len(self.values) > 2 and self.n > 5):
            return "", None
        choice = Choice(f"Fit again with a {kind} penalty", {"shrink": kind})
        return f" To keep all the predictors, use {option_text('shrink', kind)}.", choice

    def no_predictor_varies(self) -> FitError:
        names = ", ".join(map(quoted, self.data.predictors))
        return FitError(f"No predictor varies: each of the {self.n} rows has the same value of {names}.")

    def unsupported(self, points: Points) -> Mask:
        if not self.dependencies:
            return super().unsupported(points)
        return self.column_fit.breaks_dependencies(self.design.matrix(points))

    def dependency_notes(self) -> list[str]:
        return [
            f"{self.design.names[each]} {self.cause_of_dependency(others)}, so it has no coefficient."
            for each, others in self.dependencies.items()
        ]

    def cause_of_dependency(self, others: list[int]) -> str:
        if not others or (self.design.intercept and others == [0]):
            return "does not vary"
        return f"is determined exactly by {joined(self.design.names[other] for other in others)}"

    def only_predictor(self, job: str) -> str:
        if self.levels.keys() & self.numeric:
            raise XlregError(f"{job} needs exactly one predictor, a number that is not also used as a category.")
        return super().only_predictor(job)

    def terms_of(self, name: str) -> list[Term]:
        return [term for term in self.design.terms if any(factor.column == name for factor in term)]

    # Coefficients, predictions and tests

    def in_own_units(self, values: Array) -> Array:
        """Turn coefficients of the centred columns, or the rows of their root, into those of the data's own."""
        return self.design.recentring.original(values, self.dependencies) if self.design.recentring else values

    @cached_property
    def coefficients(self) -> Estimates:
        return Estimates(*map(self.in_own_units, self.design_coefficients))

    @cached_property
    def inflation(self) -> Array:
        """It is the VIF of each column. The intercept's has no meaning."""
        return variance_inflation(self.column_fit)

    @property
    def slope_figures(self) -> dict[Field, Array]:
        return {glossary.VIF: self.inflation}

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        """Return the sum of the terms at rows of `design.matrix`, or at averages of them."""
        values, root = self.design_coefficients.part(self.kept)
        rows = Matrix([columns[column] for column in self.kept])
        return Estimates(rows.times(values) + self.offset, rows.times(root.T).T)

    def sum_at(self, columns: Sequence[Pair]) -> Array:
        """Return the values of `estimate`, without the work of their errors."""
        rows = Matrix([columns[column] for column in self.kept])
        return rows.times(self.design_coefficients.values[self.kept]) + self.offset

    def probabilities_of(self, columns: Sequence[Pair]) -> Array:
        """Give the probability of each of `outcome_levels` (across) at rows of `design.matrix`, or their means."""
        raise Lacking(self.kind, "probability for each level")

    def predict(self, points: Points) -> Prediction:
        estimates = self.estimate(self.design.matrix(points))
        return Prediction(estimates, critical_ts(self.df_of(estimates), self.options.level))

    @property
    def can_test_each_term(self) -> bool:
        """It can, unless that is past the stated limits."""
        return self.has_errors

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        """Test these terms, in the model that lacks the absent ones, by the best test that it has."""
        return self.wald_test(terms, absent)

    def wald_test(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        """This test needs no refit."""
        self.require_errors()
        kept = ([at for at in self.design.columns_of(each) if at not in self.dependencies] for each in (terms, absent))
        tested, given = (self.design_coefficients.part(self.places_of(each)) for each in kept)
        return self.test_zero(tested.given_zero(given))

    def test_of(self, name: str) -> JointTest:
        """Test all the terms that use a predictor."""
        return self.test_terms(self.terms_of(name))

    def test_against(self, smaller: Self) -> JointTest | None:
        """Test all that this model adds to another of the same rows; None unless that one is nested in it."""
        added = [term for term in self.design.terms if term not in smaller.design.terms]
        return self.test_terms(added) if added and set(smaller.design.columns) <= set(self.design.columns) else None

    # The equation

    @cached_property
    def equation_digits(self) -> int:
        fit = self.column_fit
        sizes = np.maximum(fit.most, -fit.least)[fit.kept]
        return needed_digits(self.coefficients.values[fit.kept], sizes, self.equation_tolerance)

    @cached_property
    def right_side(self) -> str:
        """No digits would do for the powers of a date, so those are written about their centre."""
        codings, form = self.centred() if self.design.recentring else (self.design.codings, self)
        values, digits = form.coefficients.values, form.equation_digits
        shown = [column for column in form.kept if values[column] or not (column and self.options.shrink)]
        products = [(rounded(values[column], digits), form.design.columns[column]) for column in shown]
        return sum_text(self.offset, products, codings)

    def equation(self) -> str:
        return f"{self.y_label} = {self.right_side}"

    # The same model, fitted again

    def in_group(self, positions: Indices) -> Self:
        """It keeps the whole model's reference levels and coded units."""
        part = super().in_group(positions)
        part.design = self.design
        return part

    def with_terms(self, terms: Iterable[Term]) -> Self:
        """Return another model of the same rows, with the same weights."""
        terms = tuple(terms)
        named = {factor.column for term in terms for factor in term}
        predictors = {name: variable for name, variable in self.data.predictors.items() if name in named}
        return type(self)(replace(self.with_fixed_weights(), terms=terms, predictors=predictors), self.options)

    def plainest(self) -> Self:
        """Return the model with each variable just once, in its plainest form."""
        mains: dict[str, Term] = {}
        for factor in sorted((factor for term in self.design.terms for factor in term), key=lambda f: abs(f.power)):
            mains.setdefault(factor.column, (factor,))
        return self if set(mains.values()) == set(self.design.terms) else self.with_terms(mains.values())

    def settled(self) -> Self:
        """A column that a category determines goes after it, so that it is the one to lose its coefficient.

        Otherwise the category would lose a level, and the column's coefficient would depend on which level that was.
        """
        if not self.levels or len(self.design.terms) == 1:
            return self
        try:
            displaced = self.design.displaced_terms(self.dependencies)
        except XlregError:  # whichever table is asked for will tell of it
            return self
        terms = tuple(sorted(self.design.terms, key=displaced.__contains__))
        return type(self)(replace(self.data, terms=terms), self.options) if displaced else self

    def centred(self) -> tuple[dict[str, centring.Coding], Self]:
        """Return the same model in predictors that are coded, or less their centres wherever that leaves it the same.

        Powers of a centred predictor do not cancel, so plain floats, such as a worksheet's, can evaluate this form.
        """
        free = centring.movable(self.design.terms, self.design.intercept)
        codings = {name: centring.centred(*ends) for name, ends in self.ranges.items() if name in free}
        codings |= self.design.codings
        predictors = dict(self.data.predictors)
        for name, coding in codings.items():
            moved = coding.apply(*precise.as_typed(self.values[name])).rounded
            predictors[name] = replace(predictors[name], values=moved)
        data = replace(self.with_fixed_weights(), predictors=predictors)
        return codings, type(self)(data, replace(self.options, coded=False))
