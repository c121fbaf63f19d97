"""What every fitted model offers. The shared tables, the functions and the report know no more of it than this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Range
from xlreg.design.matrix import Level
from xlreg.design.observations import Observations, Points, data_on_rows
from xlreg.design.time.points import read_new_points
from xlreg.errors import XlregError
from xlreg.models.prediction import Prediction
from xlreg.numerics.distributions import critical_t, t_p
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.precise import Array, quiet
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.table import Table, Value


class Brief(NamedTuple):
    """One fit among many, as a row of GROUPS or RESPONSES shows it."""

    observations: int
    names: Sequence[str]
    coefficients: Array
    errors: Array
    df: float
    figures: Mapping[Field, float]


class Model(Observations, ABC):
    """Making one costs nothing: each part is computed when it is first needed."""

    kind: ClassVar[str]  # for messages, such as "a linear model"
    title: ClassVar[str] = "Regression"  # of its report
    own_options: ClassVar[frozenset[str]]  # which of kinds.PARTICULAR_OPTIONS it takes
    deviance_field: ClassVar[Field]

    # The estimates

    @property
    @abstractmethod
    def names(self) -> list[str]:
        """Of the coefficients."""

    @property
    @abstractmethod
    def coefficients(self) -> Estimates:
        """With their covariance; NaN for one that the data does not determine."""

    @property
    @abstractmethod
    def residual_df(self) -> int: ...

    @property
    @abstractmethod
    def df(self) -> float:
        """Of its tests and intervals. It is infinite where they use z and chi-square."""

    @property
    @abstractmethod
    def deviance(self) -> float: ...

    @property
    @abstractmethod
    def r_squared(self) -> float:
        """One less the deviance over that of a model with no predictors."""

    @abstractmethod
    def criterion(self, name: str) -> float:
        """AIC, AICc or BIC."""

    @abstractmethod
    def predict(self, points: Points) -> Prediction: ...

    @abstractmethod
    def by_group(self, members: Sequence[NDArray[np.intp]]) -> tuple[list[Brief | None], Array]:
        """A fit for each set of rows, or None; and for each coefficient, the p that it is the same in all."""

    # What it says

    @abstractmethod
    def equation(self) -> str: ...

    @abstractmethod
    def coefficient_table(self) -> Table: ...

    @abstractmethod
    def statistics_table(self) -> Table: ...

    @abstractmethod
    def anova_table(self) -> Table: ...

    @abstractmethod
    def residual_table(self) -> Table: ...

    @abstractmethod
    def unusual_table(self) -> Table: ...

    # What follows from those, unless a model knows better

    @cached_property
    def critical_t(self) -> float:
        return critical_t(self.df, self.options.level)

    @cached_property
    def standard_errors(self) -> Array:
        return self.coefficients.errors

    @cached_property
    @quiet
    def t(self) -> Array:
        return np.where(self.standard_errors > 0, self.coefficients.values / self.standard_errors, np.nan)

    @cached_property
    def p(self) -> Array:
        return np.asarray(t_p(self.t, self.df))

    @cached_property
    @quiet
    def limits(self) -> tuple[Array, Array]:
        margin = self.critical_t * self.standard_errors
        return self.coefficients.values - margin, self.coefficients.values + margin

    @property
    def levels(self) -> dict[str, list[Level]]:
        """Of each predictor that is used as a category, the reference first."""
        return {}

    @property
    def response(self) -> Array:
        """y, as `back` predicts it."""
        return self.y.values

    @property
    def points(self) -> Points:
        """The rows used, as `predict` takes them."""
        return self.values

    def read_points(self, new_x: Range) -> Points:
        return read_new_points(self.data, new_x, self.options)

    def forward(self, y: Array) -> Array:
        """From y's own units to the scale of the fit."""
        return self.transform.forward(y)

    def back(self, fitted: Array) -> Array:
        return self.transform.back(fitted)

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str | None:
        """The standard deviation of one new y, as a worksheet formula; None for a model with no such y."""
        return None

    def fitted_at(self, points: Points) -> Array:
        return self.predict(points).fitted

    @property
    def fitted(self) -> Array:
        """For the rows used, on the scale of the fit."""
        return self.fitted_at(self.points)

    def unsupported(self, points: Points) -> NDArray[np.bool_]:
        """The points whose prediction rests on a coefficient that the data does not determine."""
        return np.zeros(len(next(iter(points.values()))), bool)

    @property
    def prediction_note(self) -> str:
        return f"Median of {self.y.name}; Std error is of {self.y_label}" if self.transform else ""

    def dependency_notes(self) -> list[str]:
        """A sentence for each term that has no coefficient."""
        return []

    def test_cells(self, test: JointTest) -> dict[Field, Value]:
        statistic = glossary.CHI_SQUARE if self.df == np.inf else glossary.F
        return {glossary.DF: test.df, statistic: test.statistic, glossary.P: test.p}

    @property
    def figures(self) -> dict[Field, float]:
        """The one or two that stand beside its coefficients, in a table of many fits."""
        return {glossary.R_SQUARED: self.r_squared}

    def further_figures(self) -> dict[Field, Value]:
        """That REG.VALUE gives, beyond the statistics and the coefficients."""
        return {glossary.RESIDUAL_DF: self.residual_df}

    def prediction_scores(self, positions: NDArray[np.intp], predicted: Array) -> dict[Field, float]:
        """Measures of its own for predictions of these rows, in y's units, such as the AUC of a yes or no."""
        return {}

    def brief(self) -> Brief:
        return Brief(self.n, self.names, self.coefficients.values, self.standard_errors, self.df, self.figures)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        """For the same predictors and many responses. None stands for a fit that failed."""

        def attempt(model: Self) -> Brief | None:
            try:
                return model.brief()
            except XlregError:
                return None

        return list(map(attempt, models))

    def settled(self) -> Self:
        """The model to show to a user, where its first fit tells of a better way to state it."""
        return self

    def with_options(self, **changes: Any) -> Self:
        return type(self)(self.data, replace(self.options, **changes))

    def on_rows(self, positions: NDArray[np.intp]) -> Self:
        """The same model, fitted to some of the rows used."""
        return type(self)(data_on_rows(self.data, positions), self.options)
