"""A y with several levels gets an ordinal model if it is a rating, and a multinomial one if it is a choice."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, Self

import numpy as np

from xlreg import limits
from xlreg.cells.levels import plain_order
from xlreg.design.matrix import value_text
from xlreg.design.observations import Points
from xlreg.errors import Choice, FitError, XlregError, listed, quoted
from xlreg.models.equation import needed_digits, rounded, sum_text
from xlreg.models.generalized.likelihood_model import LikelihoodModel
from xlreg.models.generalized.outcome_model import EQUATION_TOLERANCE
from xlreg.models.generalized.outcomes import in_asked_order, one_value
from xlreg.models.generalized.phrases import Phrases, in_hundreds, total_text
from xlreg.models.model import Lacking, Quantity
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.measures import information_criterion
from xlreg.numerics.likelihood.levels import Cumulative, LevelLikelihood, Multinomial
from xlreg.numerics.likelihood.links import LOGIT
from xlreg.numerics.precise import Array, Indices, Mask, Pair
from xlreg.numerics.sandwich import root_of
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes, titles
from xlreg.results.table import Value
from xlreg.spelling import option_text
from xlreg.wording import joined


class LevelsModel(LikelihoodModel):
    """Where one figure must stand for a row, as in a sentence or a residual, it is the log odds of the `event`."""

    own_options = frozenset({"terms", "coded", "order"})
    quantity, ratio_field = Quantity.PROBABILITY, outcomes.ODDS_RATIO
    likelihood_class: ClassVar[type[LevelLikelihood]]

    @property
    @abstractmethod
    def event(self) -> tuple[str, Mask]:
        """Give its name, and which levels it takes in."""

    @property
    @abstractmethod
    def scarcer_outcome(self) -> tuple[float, str]:
        """Return the number of cases that limits what the data can tell, and what they are."""

    @property
    @abstractmethod
    def left_sides(self) -> list[str]:
        """Say what each equation gives."""

    # The levels

    @cached_property
    def values_of_y(self) -> dict[str, float]:
        """Return those that occur, by their names, in the model's order."""
        y, values = self.y, np.unique(self.y.values).tolist()
        if self.data.y is None:
            raise XlregError(f"Give y too, since {self.kind} is fitted to its levels.")
        if len(values) > limits.OUTCOME_LEVELS:
            raise XlregError(
                f"{quoted(y.name)} has {len(values):,} different values, and {self.kind} takes up to "
                f"{limits.OUTCOME_LEVELS}. Merge some; or, if they are amounts, use {option_text('model', 'linear')}."
            )
        names = [value_text(y, value, self.data.date1904) for value in values]
        if len(names) < 2:
            raise one_value(y, f"is {quoted(names[0])}")
        asked = self.options.order
        order = in_asked_order(y, asked, names, values) if asked else self._unasked_order(names)
        return {name: values[names.index(name)] for name in order}

    def _unasked_order(self, names: list[str]) -> list[str]:
        return names

    @property
    def outcome_levels(self) -> list[str]:
        return list(self.values_of_y)

    @cached_property
    def response(self) -> Array:
        values = np.array(list(self.values_of_y.values()))
        return np.argsort(values)[np.searchsorted(np.sort(values), self.y.values)].astype(float)

    # The fit

    @cached_property
    def likelihood(self) -> LevelLikelihood:
        if self.options.errors in ("HC2", "HC3", "quasi"):
            raise Lacking(self.kind, f"{self.options.errors} errors. It takes HC0, HC1, newey-west and clusters")
        if self.n * self.width**2 > limits.LEVELS_WORK or self.width > limits.LEVELS_COLUMNS:
            raise XlregError(
                f"With {self.n:,} rows, {len(self.values_of_y)} levels and {len(self.design.columns):,} columns of "
                f"terms, {self.kind} would take too long. Name fewer terms, or merge some levels."
            )
        self.require_rows(len(self.names))
        weights = np.ones(self.n) if self.weights is None else self.weights
        likelihood = self.likelihood_class(self.columns, self.response.astype(np.intp), weights)
        if self.design.terms and len(likelihood.x) == 1:
            raise self.no_predictor_varies()
        return likelihood

    @property
    def dependencies(self) -> dict[int, list[int]]:
        return self.likelihood.dependencies

    def in_columns(self, every: Estimates) -> Estimates:
        """Turn the coefficients of the likelihood's columns, equation after equation, into those of `columns`."""
        return self._by_equation(every, lambda own: self.likelihood.to_coefficients @ own)

    def _by_equation(self, every: Estimates, change: Callable[[Array], Array]) -> Estimates:
        count = len(self.values_of_y) - 1
        return Estimates(*(np.concatenate([change(own) for own in np.split(part, count)]) for part in every))

    @cached_property
    def equations(self) -> Estimates:
        """Return the coefficients of `columns`, equation after equation."""
        likelihood = self.likelihood
        position, root, step, _ = likelihood.maximum
        if root is None:
            moves = np.abs(step[likelihood.places] @ likelihood.to_coefficients.T).max(axis=0)
            moves = np.nan_to_num(moves * [column.high.std() for column in self.columns])
            names = [name for name, move in zip(self.design.names, moves, strict=True) if move > moves.max() / 10]
            raise FitError(
                f"The fit does not converge: the effect of {joined(names, 3)} grows without limit. In some of its "
                f"rows, a level of {quoted(self.y.name)} never occurs, or always does. Merge rare levels, go without "
                "that term, or look for a value that is very far from the rest."
            )
        if self.sandwich:
            scores = self.sandwich.scores(root.T @ likelihood.row_scores(position), np.ones(self.n), None, len(root))
            root = root @ root_of(scores @ scores.T)
        return self.in_columns(Estimates(position, root).part(likelihood.places.ravel()))

    def as_shown(self, every: Estimates) -> Estimates:
        """Turn the coefficients of all the equations into those that have `names`."""
        return every

    @cached_property
    def design_coefficients(self) -> Estimates:
        return self.as_shown(self.equations)

    @cached_property
    def coefficients(self) -> Estimates:
        return self.as_shown(self._by_equation(self.equations, self.in_own_units))

    @property
    def intercept(self) -> float:
        raise Lacking(self.kind, "single intercept")

    @property
    def slope_figures(self) -> dict[Field, Array]:
        return {}

    def in_group(self, positions: Indices) -> Self:
        part = super().in_group(positions)
        if part.outcome_levels != self.outcome_levels:
            raise FitError(f"A level of {quoted(self.y.name)} does not occur in this group.")
        return part

    # Tests

    @property
    def deviance(self) -> float:
        self.require_fit()
        return self.likelihood.maximum.deviance

    @property
    def null_deviance(self) -> float:
        totals = self.likelihood.totals
        return float(-2 * totals @ np.log(totals / totals.sum()))

    def criterion(self, name: str) -> float:
        return information_criterion(name, self.deviance, self.rank, self.n)

    def rank_and_deviance_without(self, columns: Sequence[int]) -> tuple[int, float]:
        whole, rest = self.likelihood, [column for at, column in enumerate(self.columns) if at not in columns]
        maximum = type(whole)(rest, whole.codes, whole.weights).maximum
        return len(maximum.position), maximum.deviance

    @property
    def statistics(self) -> dict[Field, Value]:
        return self.statistics_with({**self.prediction_scores(np.arange(self.n), self.best_guesses(self.points))})

    def prediction_scores(self, positions: Indices, predicted: Array) -> dict[Field, float]:
        weights = None if self.weights is None else self.weights[positions]
        return {outcomes.ACCURACY: float(np.average(predicted == self.response[positions], weights=weights))}

    # Predictions

    def probabilities_of(self, columns: Sequence[Pair]) -> Array:
        rows = np.array([columns[column].rounded for column in self.kept])
        etas = self.equations.values.reshape(-1, len(columns))[:, self.kept] @ rows
        return self.likelihood.probabilities(np.where(np.isfinite(etas), etas, np.nan)).T

    def probabilities(self, points: Points) -> Array:
        return self.probabilities_of(self.design.matrix(points))

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        chances, inside = self.probabilities_of(columns), self.event[1]
        return Estimates.without_errors(np.log(chances[:, inside].sum(axis=1) / chances[:, ~inside].sum(axis=1)))

    def forward(self, y: Array) -> Array:
        raise Lacking(self.kind, "one value of y to read x from")

    def back(self, fitted: Array) -> Array:
        return np.asarray(LOGIT.mean(fitted))

    @cached_property
    def observed(self) -> Array:
        return self.event[1][self.likelihood.codes].astype(float)

    @property
    def misses(self) -> Array:
        return self.observed - self.means

    @property
    def residuals(self) -> Array:
        return super().residuals / np.sqrt(self.means * (1 - self.means))

    # In words

    @property
    def y_label(self) -> str:
        return f"the log odds that {self.y.name} is {self.event[0]}"

    @cached_property
    def phrases(self) -> Phrases:
        y, event, totals = self.y.name, self.event[0], self.likelihood.totals
        shares = [f"{level} in {total_text(total)}" for level, total in zip(self.outcome_levels, totals, strict=True)]
        opening = f"Of {total_text(totals.sum())} cases, {y} is {joined(shares, 7)}."
        return Phrases(
            f"Probability that {y} is {event}", self.y_label, opening, in_hundreds, lambda a: f"{y} is {event} for {a}"
        )

    def equation(self) -> str:
        sizes, texts = np.array([np.abs(self.columns[column].high).max() for column in self.kept]), []
        for left, values in zip(self.left_sides, self.equations.values.reshape(-1, len(self.columns)), strict=True):
            digits = needed_digits(values[self.kept], sizes, EQUATION_TOLERANCE)
            products = [(rounded(values[column], digits), self.design.columns[column]) for column in self.kept]
            texts.append(f"{left} = {sum_text(0, products, self.design.codings)}")
        return "; ".join(texts)


class MultinomialModel(LevelsModel):
    key, kind, title = "multinomial", "a multinomial model", "Multinomial regression"
    likelihood_class, has_one_scale = Multinomial, False
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.LOG_ODDS_OF_LEVEL)

    @cached_property
    def names(self) -> list[str]:
        return [f"{level}: {name}" for level in self.outcome_levels[1:] for name in self.design.names]

    def places_of(self, columns: Iterable[int]) -> list[int]:
        return [place for column in columns for place in range(column, len(self.names), len(self.design.columns))]

    @cached_property
    def event(self) -> tuple[str, Mask]:
        commonest = int(self.likelihood.totals.argmax())
        return self.outcome_levels[commonest], np.arange(len(self.outcome_levels)) == commonest

    @property
    def scarcer_outcome(self) -> tuple[float, str]:
        totals = self.likelihood.totals
        return float(totals.min()), f"{quoted(self.outcome_levels[totals.argmin()])} case"

    @property
    def left_sides(self) -> list[str]:
        first, *others = self.outcome_levels
        return [f"ln(P({level})/P({first}))" for level in others]

    def notes_on(self, table: Field) -> list[str]:
        return [f"Each level is set against {self.outcome_levels[0]}."] if table == titles.COEFFICIENTS else []


class OrdinalModel(LevelsModel):
    key, kind, title = "ordinal", "an ordinal model", "Ordinal regression"
    likelihood_class = Cumulative
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.LOG_ODDS_OF_HIGHER)

    def _unasked_order(self, names: list[str]) -> list[str]:
        if order := plain_order(names) if self.y.levels else names:
            return order
        raise XlregError(
            f"An ordinal model needs the order of {listed(names)}. Give it, lowest first, in {option_text('order')}, "
            "with semicolons between.",
            [Choice("They have no order", {"model": "multinomial"})],
        )

    @cached_property
    def names(self) -> list[str]:
        return [*map("|".join, pairwise(self.outcome_levels)), *self.design.names[1:]]

    def places_of(self, columns: Iterable[int]) -> list[int]:
        return [column + len(self.outcome_levels) - 2 for column in columns]

    def as_shown(self, every: Estimates) -> Estimates:
        """A threshold is its equation's intercept with the sign changed, and all have the first one's slopes."""
        width = len(self.design.columns)
        return Estimates(*(np.concatenate([-part[::width], part[1:width]]) for part in every))

    @cached_property
    def _middle(self) -> int:
        """Return the cut that parts the cases most evenly."""
        return int(np.abs(self.likelihood.intercepts).argmin())

    @cached_property
    def event(self) -> tuple[str, Mask]:
        return self._from_level(self._middle + 1), np.arange(len(self.outcome_levels)) > self._middle

    def _from_level(self, place: int) -> str:
        level, *higher = self.outcome_levels[place:]
        return f"{level} or higher" if higher else level

    @property
    def scarcer_outcome(self) -> tuple[float, str]:
        high, low = (float(self.likelihood.totals[side].sum()) for side in (self.event[1], ~self.event[1]))
        return (high, "high rating") if high < low else (low, "low rating")

    @property
    def left_sides(self) -> list[str]:
        return [f"log odds of {self._from_level(place)}" for place in range(1, len(self.outcome_levels))]

    def notes_on(self, table: Field) -> list[str]:
        note = f"A positive coefficient favours the higher levels: {' < '.join(self.outcome_levels)}."
        return [note] if table == titles.COEFFICIENTS else []

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        values, root = self.equations.part(np.add(self.kept, self._middle * len(columns)))
        rows = np.array([columns[column].rounded for column in self.kept]).T
        return Estimates(rows @ values, rows @ root)

    def sum_at(self, columns: Sequence[Pair]) -> Array:
        """Its coefficients begin with the thresholds, so they do not line up with the columns."""
        return self.estimate(columns).values
