"""The model: a sum of terms, an effect for each level of each absorbed category, and an error."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.cells.area import Range
from xlreg.design.observations import Points
from xlreg.design.time.points import read_new_points
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import Term
from xlreg.models.equation import right_side
from xlreg.models.least_squares.model import LeastSquaresModel
from xlreg.models.model import Brief
from xlreg.models.panel import tables
from xlreg.models.panel.fit import ClusteredInference, WithinFit
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.absorbing import Absorber, is_nested
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.least_squares.measures import Measures
from xlreg.numerics.precise import Array, Pair, lengths, quiet
from xlreg.results.field import Field
from xlreg.results.plot import Plot
from xlreg.results.table import Table, Value
from xlreg.wording import joined


class PanelModel(LeastSquaresModel, TermsModel):
    """It is no LinearModel, whose shortcuts, such as SUBSETS and ROLLING, would miscount the degrees of freedom."""

    kind = "a model with absorbed categories"
    own_options = frozenset({"terms", "transform", "coded", "absorb"})

    @cached_property
    def absorbed_names(self) -> str:
        return joined(variable.name for variable in self.data.absorbed)

    @cached_property
    def absorber(self) -> Absorber:
        return Absorber([variable.values.astype(np.intp) for variable in self.data.absorbed], self.weights)

    @cached_property
    @quiet
    def column_fit(self) -> WithinFit:
        x = self.design.matrix(self.values, [Pair(self.values[name]) for name in self.numeric])
        self.require_finite(x, range(1, len(x)))
        return WithinFit.of(self.absorber, x[1:], self.observed, self.design.recentring)

    @cached_property
    def fit(self) -> WithinFit:
        if self.absorber.rank >= self.n:
            raise FitError(f"The levels of {self.absorbed_names} fit every row, which leaves nothing to explain.")
        return self.column_fit

    @cached_property
    def inference(self) -> Inference:
        super().inference  # noqa: B018  # for its refusals
        if self.sandwich and self.sandwich.needs_leverage and not self.absorber.direct:
            raise XlregError(f"With so many absorbed levels, {self.options.errors} errors are out of reach. Use HC1.")
        if not (self.sandwich and self.sandwich.clusters is not None):
            return Inference(self.fit, self.sandwich)
        # Levels that lie within clusters cost nothing, as the clusters' own count already allows for them.
        clusters, categories = self.sandwich.clusters, self.absorber.categories
        further = sum(int(codes.max()) for codes in categories if not is_nested(codes, clusters))
        return ClusteredInference(self.fit, self.sandwich, self.fit.rank + min(further, self.absorber.rank - 1))

    @cached_property
    def measures(self) -> Measures:
        """Of the whole model, categories included."""
        within = Measures.of(self.fit)
        whole = replace(within, total_length=self.fit.absorbed_y.spread)
        return whole.of_smaller(self.n - self.fit.df, within.residual_length)

    @cached_property
    def coefficients(self) -> Estimates:
        """The intercept is the average of the absorbed effects. Nobody tests that, so it has no error."""
        root = self.inference.covariance_root(self.fit.root)
        root[0] = np.nan
        return Estimates(self.fit.coefficients, root)

    @cached_property
    def fitted(self) -> Array:
        return self.observed - self.fit.residuals

    @property
    def total_length(self) -> np.float64:
        return self.measures.total_length

    @property
    def r_squared(self) -> float:
        return float(self.measures.r_squared)

    @property
    def within_r_squared(self) -> float:
        return float(Measures.of(self.fit).r_squared)

    def criterion(self, name: str) -> float:
        return self.measures.criterion(name)

    @property
    def points(self) -> Points:
        return {**self.values, **{variable.name: variable.values for variable in self.data.absorbed}}

    def read_points(self, new_x: Range) -> Points:
        absorbed = {variable.name: variable for variable in self.data.absorbed}
        return read_new_points(replace(self.data, predictors=absorbed | self.data.predictors), new_x, self.options)

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        """With the average of the absorbed effects."""
        fitted, coordinates = self.fit.at(columns)
        return Estimates(fitted, self.inference.covariance_root(coordinates))

    def _at(self, points: Points) -> tuple[Array, Array, list[NDArray[np.intp]]]:
        """The fitted values and their coordinates, and the levels, if the points have them."""
        columns = self.design.matrix(points)
        if not all(variable.name in points for variable in self.data.absorbed):
            return *self.fit.at(columns), []
        values = [points[variable.name] for variable in self.data.absorbed]
        levels = [np.nan_to_num(each).astype(np.intp) for each in values]
        is_known = ~np.isnan(values).any(axis=0) & self.absorber.are_linked(levels)
        *of_x, of_y = (
            sum(effects[codes] for effects, codes in zip(column.effects, levels, strict=True))
            for column in (*self.fit.absorbed_x, self.fit.absorbed_y)
        )
        within = (Pair(column.high - effect) for column, effect in zip(columns[1:], of_x, strict=True))
        fitted, coordinates = self.fit.at([columns[0], *within])
        return np.where(is_known, fitted + of_y, np.nan), coordinates, levels

    def fitted_at(self, points: Points) -> Array:
        return self._at(points)[0]

    @quiet
    def predict(self, points: Points) -> Prediction:
        """A level's own rows say nothing of its robust error, so the effects' errors are always classical."""
        fitted, coordinates, levels = self._at(points)
        prediction = self.prediction_from(points, fitted, coordinates)
        if not levels:
            return prediction
        coordinates[:, 0], of_levels = 0, self.absorber.root_at(levels, limits.FORECAST_CELLS)
        root = np.hstack([self.inference.covariance_root(coordinates), self.s * of_levels])
        distance = lengths(coordinates) ** 2 + lengths(of_levels) ** 2
        leverage = distance * (1 if self.weights is None else self.weights.mean())
        return replace(
            prediction, estimates=Estimates(fitted, root), leverage=leverage, remote=distance > self.furthest
        )

    def unsupported(self, points: Points) -> NDArray[np.bool_]:
        return np.zeros(len(next(iter(points.values()))), bool)

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        return self.inference.test_columns(self.design.columns_of(terms), self.design.columns_of(absent))

    def test_against(self, smaller: Self) -> JointTest | None:
        return self.inference.test_against(smaller.fit)

    def on_rows(self, positions: NDArray[np.intp]) -> Self:
        part = super().on_rows(positions)
        return type(self)(
            part.data.with_role("absorb", *(each.at(positions) for each in self.data.absorbed)), self.options
        )

    def by_group(self, members: Sequence[NDArray[np.intp]]) -> tuple[list[Brief | None], Array]:
        return tables.by_group(self, members)

    def only_predictor(self, job: str) -> str:
        raise XlregError(f"{job} has no meaning for {self.kind}: each level has its own line.")

    def dependency_notes(self) -> list[str]:
        def causes(others: list[int]) -> str:
            return joined([*(self.names[other] for other in others if other), f"the absorbed {self.absorbed_names}"])

        return [
            f"{self.names[each]} is determined exactly by {causes(others)}, so it has no coefficient."
            for each, others in self.dependencies.items()
        ]

    def lack_of_fit_records(self) -> list[dict[Field, Value | Field]]:
        """Rows with the same predictors are no repeats, as their levels differ."""
        return []

    def equation(self) -> str:
        tolerance = 0.01 * float(np.abs(self.fit.residuals).mean())
        return f"{self.y_label} = {right_side(self, tolerance)} + effects of {self.absorbed_names}"

    def coefficient_table(self) -> Table:
        return tables.coefficients(self)

    def statistics_table(self) -> Table:
        return tables.statistics(self)

    def anova_table(self) -> Table:
        return tables.anova(self)

    def within_plot(self) -> Plot:
        return tables.within_plot(self)
