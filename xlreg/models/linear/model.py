"""The linear model: y is a sum of terms, and an error."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlreg.design.observations import LARGEST, Points
from xlreg.errors import FitError, quoted
from xlreg.language.terms import Term
from xlreg.models.equation import right_side
from xlreg.models.least_squares.model import LeastSquaresModel
from xlreg.models.linear import tables
from xlreg.models.model import Brief
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics import precise
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import Measures
from xlreg.numerics.least_squares.stepwise import CompressedScorer
from xlreg.numerics.precise import Array, Pair, quiet
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.table import Table, Value


class LinearModel(LeastSquaresModel, TermsModel):
    kind = "a linear model"
    own_options = frozenset({"terms", "intercept", "through", "transform", "coded"})

    @cached_property
    @quiet
    def column_fit(self) -> Fit:
        """The fit, even with more coefficients than rows, or nothing that varies."""
        *typed, y = precise.as_typed(*(self.values[name] for name in self.numeric), self.observed)
        x, y = self.design.matrix(self.values, typed), Pair(self.observed) if self.transform else y
        if self.offset:
            y = precise.add(y, *precise.as_typed(np.array([-self.offset]))).tidied()
        least, most = extremes = Fit.extremes([*x, y])
        self.require_finite(x, np.flatnonzero(~(np.maximum(most, -least) < LARGEST)[:-1]))
        return Fit(x, y, self.design.intercept, self.weights, extremes, self.design.recentring)

    @cached_property
    def fit(self) -> Fit:
        self.require_rows(len(self.design.columns))
        if self.column_fit.model_df == 0:
            names = ", ".join(map(quoted, self.data.predictors))
            raise FitError(f"No predictor varies: each of the {self.n} rows has the same value of {names}.")
        return self.column_fit

    @cached_property
    def measures(self) -> Measures:
        return Measures.of(self.fit)

    @cached_property
    def coefficients(self) -> Estimates:
        return Estimates(self.fit.coefficients, self.inference.covariance_root(self.fit.root))

    @property
    def fitted(self) -> Array:
        return self.fit.fitted + self.offset if self.offset else self.fit.fitted

    @property
    def total_length(self) -> np.float64:
        return self.measures.total_length

    @property
    def r_squared(self) -> float:
        return float(self.measures.r_squared)

    def criterion(self, name: str) -> float:
        return self.measures.criterion(name)

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        fitted, coordinates = self.fit.at(columns)
        return Estimates(fitted + self.offset, self.inference.covariance_root(coordinates))

    def fitted_at(self, points: Points) -> Array:
        return self.fit.at(self.design.matrix(points))[0] + self.offset

    def predict(self, points: Points) -> Prediction:
        fitted, coordinates = self.fit.at(self.design.matrix(points))
        return self.prediction_from(points, fitted + self.offset, coordinates)

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        return self.inference.test_columns(self.design.columns_of(terms), self.design.columns_of(absent))

    def test_against(self, smaller: Self) -> JointTest | None:
        return self.inference.test_against(smaller.fit)

    def scorer(self, direction: str) -> CompressedScorer:
        full = self.fit if direction == "backward" or self.n < 3 else self.column_fit
        return CompressedScorer(full, list(self.design.term_columns.values()))

    def score_figures(self, score: Measures) -> dict[Field, float]:
        shares = {glossary.R_SQUARED: score.r_squared, glossary.ADJUSTED_R_SQUARED: score.adjusted_r_squared}
        return {**shares, self.s_field: score.s}

    def by_group(self, members: Sequence[NDArray[np.intp]]) -> tuple[list[Brief | None], Array]:
        from xlreg.models.linear.pieces import by_group

        return by_group(self, members)

    @cached_property
    def equation_tolerance(self) -> float:
        """A hundredth of the scatter, within a billionth and a hundred-thousandth of y's range."""
        y_range, scatter = self.fit.most[-1] - self.fit.least[-1], np.abs(self.fit.residuals).mean()
        return float(np.clip(0.01 * scatter, 1e-9 * y_range, 1e-5 * y_range))

    @cached_property
    def right_side(self) -> str:
        return right_side(self, self.equation_tolerance)

    def equation(self) -> str:
        return f"{self.y_label} = {self.right_side}"

    def coefficient_table(self) -> Table:
        return tables.coefficients(self)

    def statistics_table(self) -> Table:
        return tables.statistics(self)

    def anova_table(self) -> Table:
        return tables.anova(self)

    def further_figures(self) -> dict[Field, Value]:
        total = float(self.total_length) * float(self.total_length)
        return super().further_figures() | {glossary.MODEL_SS: self.inference.overall.gain, glossary.TOTAL_SS: total}
