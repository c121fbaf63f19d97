"""Every fitted model offers this. The tables, checks, sentences, plots and reports know no more of it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np

from xlreg.cells.area import Range
from xlreg.design.matrix import Level
from xlreg.design.observations import Observations, Points, data_on_rows
from xlreg.design.time.points import read_new_points
from xlreg.errors import XlregError
from xlreg.models.prediction import Prediction
from xlreg.numerics.distributions import critical_t, critical_ts, t_p
from xlreg.numerics.estimates import Estimates, JointTest, RowInfluence, Uncertainty
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.results import glossary
from xlreg.results.card import Card
from xlreg.results.field import Field
from xlreg.results.glossary.outcomes import DEVIANCE
from xlreg.results.table import Value
from xlreg.wording import capitalized

Figures: TypeAlias = dict[Field, Value]
Result = TypeVar("Result")


class Quantity(Enum):
    """It is what a model predicts."""

    MEASUREMENT = auto()
    PROBABILITY = auto()
    COUNT = auto()


class Lacking(XlregError):
    """A model was asked for something that its kind does not have."""

    def __init__(self, kind: str, what: str) -> None:
        super().__init__(f"{capitalized(kind)} has no {what}.")


class Source(NamedTuple):
    """It is a source of variation, as a row of the ANOVA shows it."""

    name: Field
    df: int
    deviance: float
    test: JointTest | None = None


class Brief(NamedTuple):
    """It is one fit among many, as a row of GROUPS or RESPONSES shows it."""

    names: Sequence[str]
    coefficients: Array
    errors: Array
    df: float | Array
    figures: Mapping[Field, Value]


class Model(Observations, ABC):
    """A model gives its coefficients, with their covariance, and its predictions. It declares more by overriding.

    Making one costs nothing, because each part is computed when it is first needed.
    """

    key: ClassVar[str]  # its name in kinds.HOMES
    kind: ClassVar[str]  # for messages, such as "a linear model"
    title: ClassVar[str] = "Regression"  # of its report
    own_options: ClassVar[frozenset[str]] = frozenset({"terms"})  # which of kinds.PARTICULAR_OPTIONS it takes
    own_checks: ClassVar[str] = ""  # the module of xlreg.checks that has the checks of its kind
    can_shrink: ClassVar[bool] = False  # whether kinds.HOMES has a shrunk form of it
    quantity: ClassVar[Quantity] = Quantity.MEASUREMENT
    has_errors: ClassVar[bool] = True  # without them it has no p values or limits either
    has_one_scale: ClassVar[bool] = True  # on which its predictions can be compared, as a multinomial's cannot
    coefficient_field: ClassVar[Field] = glossary.COEFFICIENT
    deviance_field: ClassVar[Field] = DEVIANCE
    ratio_field: ClassVar[Field | None] = None  # what exp of a coefficient is called, where that has a meaning

    # What each model must give

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """A smoother may have none."""

    @property
    @abstractmethod
    def coefficients(self) -> Estimates:
        """They come with their covariance. One that the data does not determine is NaN."""

    @abstractmethod
    def predict(self, points: Points) -> Prediction: ...

    # What a model may lack. A function that asks for one of these then says so.

    @property
    def deviance(self) -> float:
        raise Lacking(self.kind, "deviance")

    @property
    def r_squared(self) -> float:
        """It is one less the deviance over that of a model with no predictors."""
        raise Lacking(self.kind, "R-squared")

    def criterion(self, name: str) -> float:
        raise Lacking(self.kind, name)

    def probabilities(self, points: Points) -> Array:
        """Return the probability of each of `outcome_levels` (across) at each point (down)."""
        raise Lacking(self.kind, "probability for each level")

    def require_errors(self) -> None:
        if not self.has_errors:
            raise Lacking(self.kind, "standard errors")

    # What else it may declare

    @property
    def outcome_levels(self) -> Sequence[str]:
        """Return the levels of y, where the model gives a probability for each."""
        return ()

    @property
    def influence(self) -> RowInfluence | None:
        return None

    @property
    def overall(self) -> JointTest | None:
        """Return the test of all the predictors together."""
        return None

    @property
    def tests_its_slope_twice(self) -> bool:
        """It does if it has one slope, and `overall` tests that by another method. A report then gives only one."""
        return False

    @property
    def null_deviance(self) -> float | None:
        """It is the deviance of a model with no predictors. With it and `overall`, a model has an ANOVA."""
        return None

    @property
    def sources(self) -> list[Source]:
        """These are the rows of its ANOVA."""
        if (total := self.null_deviance) is None or not (overall := self.overall):
            return []
        return [
            Source(glossary.MODEL, overall.df, overall.gain, overall),
            Source(glossary.RESIDUAL, self.residual_df, self.deviance),
            Source(glossary.TOTAL, self.residual_df + overall.df, total),
        ]

    @property
    def variances(self) -> list[tuple[str, float, float]]:
        """Give each random effect and the residual, with its standard deviation and its percentage of the variance."""
        return []

    @property
    def statistics(self) -> Figures:
        """Return the rows of REG.STATS."""
        return {**self.figures, glossary.OBSERVATIONS: self.n, glossary.LEFT_OUT: len(self.data.rows) - self.n}

    @property
    def figures(self) -> Figures:
        """Return the one or two statistics that stand beside its coefficients, in a table of many fits."""
        return {}

    @property
    def headline_figures(self) -> Figures:
        """Return up to three statistics for the first screen of its report."""
        overall = self.overall
        return self.figures | ({glossary.P.labelled("p of the model"): overall.p} if overall else {})

    @property
    def further_figures(self) -> Figures:
        """Return what REG.VALUE gives beyond the statistics and the coefficients."""
        return {glossary.RESIDUAL_DF: self.residual_df}

    @property
    def slope_figures(self) -> dict[Field, Array]:
        """Further columns of REG.COEF, with a value for each coefficient. The intercept's is not shown."""
        return {}

    @property
    def row_figures(self) -> dict[Field, Array]:
        """Further columns of REG.RESIDUALS, with a value for each row used."""
        influence = self.influence
        return {glossary.LEVERAGE: influence.leverage, glossary.COOKS_D: influence.cooks_d} if influence else {}

    @property
    def fixed(self) -> Mapping[str, float]:
        """Return the coefficients that were given, and not estimated."""
        return {}

    def notes_on(self, table: Field) -> list[str]:
        """Return the sentences that go below one of its tables, which is named by its title in `glossary.titles`."""
        return []

    def dependency_notes(self) -> list[str]:
        """Return a sentence for each term that has no coefficient."""
        return []

    def own_sentences(self) -> list[str]:
        """Return what only this model has to say about the whole fit."""
        return []

    def own_findings(self) -> Card:
        """Return the lines of the card that only this model can give."""
        return {}

    def prediction_scores(self, positions: Indices, predicted: Array) -> dict[Field, float]:
        """Score predictions of these rows, in y's units, in the model's own way, such as by an AUC."""
        return {}

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str | None:
        """Write the standard deviation of one new y as a worksheet formula; None for a model with no such y."""
        return None

    def equation(self) -> str:
        return f"{self.y_label}, by {self.kind}"

    # Errors and tests

    @property
    def residual_df(self) -> int:
        return self.n - int(np.isfinite(self.coefficients.values).sum())

    @property
    def rank(self) -> int:
        """It counts the coefficients that the data determines."""
        return self.n - self.residual_df

    @property
    def df(self) -> float:
        """Return the df of its tests and intervals. It is infinite where they use z and chi-square."""
        return np.inf

    def df_of(self, estimates: Estimates) -> float | Array:
        """Give the df of some sums of the coefficients. An array gives each its own, as Satterthwaite's method does."""
        return self.df

    def test_zero(self, estimates: Estimates) -> JointTest:
        """Test by Wald's method that some sums of the coefficients are all zero."""
        return estimates.all_zero_test(self.df, bool(self.data.cluster))

    def uncertainty_of(self, estimates: Estimates) -> Uncertainty:
        """Give the tests and limits of some sums of the coefficients, for a model that has better ones than Wald's."""
        return estimates

    def uncertainty_note(self, count: int) -> str:
        """Return a sentence on how `uncertainty_of` treats so many estimates."""
        return ""

    @property
    def dispersion(self) -> float:
        """A fall in the deviance is measured against this: S squared, or 1 where the likelihood sets the scatter."""
        return 1.0

    @property
    def s_field(self) -> Field:
        return glossary.S if self.weights is None else glossary.WEIGHTED_S

    def require_fit(self) -> Estimates:
        """Fit the model now, so that one that cannot be fitted is refused."""
        return self.coefficients

    @cached_property
    def critical_t(self) -> float:
        return critical_t(self.df, self.options.level)

    @cached_property
    def coefficient_df(self) -> float | Array:
        return self.df_of(self.coefficients)

    @cached_property
    def standard_errors(self) -> Array:
        return self.coefficients.errors

    @cached_property
    def t(self) -> Array:
        return self.coefficients.t

    @cached_property
    def p(self) -> Array:
        return np.asarray(t_p(self.uncertainty_of(self.coefficients).t, self.coefficient_df))

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        return self.uncertainty_of(self.coefficients).limits(critical_ts(self.coefficient_df, self.options.level))

    # Fitted values and predictions

    @property
    def levels(self) -> dict[str, list[Level]]:
        """Return the levels of each predictor that is used as a category, the reference first."""
        return {}

    @property
    def response(self) -> Array:
        """It is y, as `back` predicts it."""
        return self.y.values

    @property
    def points(self) -> Points:
        """Return the rows used, as `predict` takes them."""
        return {**self.values, **{size.name: size.values for size in self.data.sizes}}

    def read_points(self, new_x: Range) -> Points:
        return read_new_points(self.data, new_x, self.options)

    def forward(self, y: Array) -> Array:
        """Go from y's own units to the scale of the fit."""
        return self.transform.forward(y)

    def back(self, fitted: Array) -> Array:
        return self.transform.back(fitted)

    def back_formula(self, fitted: str) -> str:
        """Write `back` as a worksheet formula."""
        return self.transform.back_formula(fitted)

    def fitted_at(self, points: Points) -> Array:
        return self.predict(points).fitted

    def best_guesses(self, points: Points) -> Array:
        """Return what it expects `response` to be. Of several levels, that is the likeliest."""
        if not self.outcome_levels:
            return self.back(self.fitted_at(points))
        chances = self.probabilities(points)
        return np.where(np.isnan(chances[:, 0]), np.nan, chances.argmax(axis=1))

    def guesses_in_rows(self, points: Points, positions: Indices) -> Array:
        """Return `best_guesses` for these input rows, of which a model may know more than their points tell."""
        return self.best_guesses(points)

    def require_one_value(self) -> None:
        if self.outcome_levels:
            raise Lacking(self.kind, "one predicted value, but a probability for each level, which REG.PREDICT gives")

    @cached_property
    def fitted(self) -> Array:
        """Return the fitted value of each row used, on the scale of the fit."""
        return self.fitted_at(self.points)

    @cached_property
    def means(self) -> Array:
        """Return the fitted values in y's own units."""
        return self.back(self.fitted)

    @property
    def misses(self) -> Array:
        """Return what each row's y has beyond its fitted value. Under a transform it is on the transformed scale."""
        return self.observed - self.fitted

    @property
    def residuals(self) -> Array:
        """Return the misses, each over its own scatter, up to a common factor."""
        return self.misses if self.weights is None else self.misses * np.sqrt(self.weights)

    @property
    def counted_residuals(self) -> Array:
        """Return the residuals as far as the fit heeds them, which is how the checks should see them."""
        return self.residuals

    @cached_property
    def equation_tolerance(self) -> float:
        """Rounding may move a fitted value by a hundredth of the scatter, kept within a billionth and a
        hundred-thousandth of y's range."""
        span = np.ptp(self.observed)
        return float(np.clip(0.01 * np.abs(self.misses).mean(), 1e-9 * span, 1e-5 * span))

    def unsupported(self, points: Points) -> Mask:
        """Return the points whose prediction rests on a coefficient that the data does not determine."""
        return np.zeros(len(next(iter(points.values()))), bool)

    @property
    def prediction_note(self) -> str:
        return f"Median of {self.y.name}; Std error is of {self.y_label}" if self.transform else ""

    # The same model, fitted again

    def settled(self) -> Self:
        """Return the model to show to a user, where its first fit tells of a better way to state it."""
        return self

    def with_options(self, **changes: Any) -> Self:
        return type(self)(self.data, replace(self.options, **changes))

    def on_rows(self, positions: Indices) -> Self:
        """Fit the same model to some of the rows used."""
        return type(self)(data_on_rows(self.data, positions), self.options)

    def group_fits(self, members: Sequence[Indices]) -> Sequence[Self | None]:
        """Fit each of these sets of rows, with coefficients that can be compared; None where it fails."""
        fits = (_attempt(self.in_group, positions) for positions in members)
        return [fit if fit and _attempt(type(self).require_fit, fit) else None for fit in fits]

    def in_group(self, positions: Indices) -> Self:
        part = self.on_rows(positions)
        if self.sandwich and self.sandwich.times is not None and part.n == len(positions):
            part.sandwich = self.sandwich.on_rows(positions)  # a part of the data has lost its dates
        return part

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float | None:
        """Tell how far the total deviance of some `group_fits` rises when these coefficients are common to all.

        None leaves the groups to be compared by their errors alone.
        """
        return None

    def brief(self) -> Brief:
        values = self.coefficients.values
        return Brief(self.names, values, self.standard_errors, self.coefficient_df, self.figures)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        """Fit many responses on the same predictors; None where one fails."""
        return [_attempt(cls.brief, model) for model in models]


def _attempt(job: Callable[[Any], Result], subject: Any) -> Result | None:
    with suppress(XlregError):
        return job(subject)
    return None
