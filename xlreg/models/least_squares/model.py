"""A model that is fitted by least squares: a sum of terms, or a curve."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from xlreg.design.observations import Points
from xlreg.errors import NA, XlregError
from xlreg.models import sections
from xlreg.models.least_squares import diagnostics
from xlreg.models.least_squares.plots import ResidualPlots
from xlreg.models.model import Model
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.least_squares import assumptions
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.least_squares.influence import Influence
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import Array, lengths, quiet
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Section
from xlreg.results.table import Table, Value

MOST_LEVELS_IN_A_FORMULA = 30  # Excel allows 8,192 characters


class LeastSquaresModel(Model):
    deviance_field = glossary.RESIDUAL_SS

    @property
    @abstractmethod
    def fit(self) -> Fit:
        """With the model's residuals and weights. A curve gives the fit on its gradient."""

    @property
    @abstractmethod
    def fitted(self) -> Array:
        """For the rows used, on the scale of the fit."""

    @property
    @abstractmethod
    def total_length(self) -> np.float64:
        """The root of the total sum of squares."""

    @cached_property
    def inference(self) -> Inference:
        if self.options.errors == "quasi":
            raise XlregError(f"quasi errors are for counts. Those of {self.kind} follow the scatter already.")
        return Inference(self.fit, self.sandwich, most_df=self.most_df)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.fit)

    @cached_property
    def plots(self) -> ResidualPlots:
        return ResidualPlots(self)

    @property
    def s(self) -> float:
        return float(self.fit.s)

    @property
    def residual_df(self) -> int:
        return self.fit.df

    @property
    def df(self) -> float:
        return self.inference.df

    @property
    def deviance(self) -> float:
        return float(self.fit.residual_length) * float(self.fit.residual_length)

    @property
    def s_field(self) -> Field:
        return glossary.S if self.weights is None else glossary.WEIGHTED_S

    @property
    def figures(self) -> dict[Field, float]:
        return super().figures | {self.s_field: self.s}

    def further_figures(self) -> dict[Field, Value]:
        return super().further_figures() | {glossary.RESIDUAL_SS: self.deviance, glossary.RESIDUAL_MS: self.s * self.s}

    @property
    @quiet
    def coefficient_of_variation(self) -> float:
        """In y's own units, and with no weights."""
        misses = self.y.values - self.back(self.fitted) if self.transform else self.fit.residuals
        return float(100 * length(misses) / np.sqrt(self.fit.df) / self.y.values.mean())

    @cached_property
    def furthest(self) -> float:
        """The largest x' inv(X'WX) x among the rows, with a little room for rounding."""
        return float((self.fit.leverage / (1 if self.weights is None else self.weights)).max()) * (1 + 1e-9)

    @quiet
    def prediction_from(self, points: Points, fitted: Array, coordinates: Array) -> Prediction:
        """`coordinates` are those of `fit.at`."""
        distance, weights = lengths(coordinates) ** 2, self.weights_at(points, self.back(fitted))
        usual_weight = 1.0 if self.weights is None else self.weights.mean()
        return Prediction(
            Estimates(fitted, self.inference.covariance_root(coordinates)),
            self.critical_t,
            self.inference.s / np.sqrt(weights),
            distance * np.where(np.isnan(weights), usual_weight, weights),
            distance > self.furthest,
        )

    def back_formula(self, fitted: str) -> str:
        return self.transform.back_formula(fitted)

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str:
        rule, s = self.weight_rule, repr(self.inference.s)
        if rule is None:
            return s if self.weights is None else "NA()"
        value = self.back_formula(fitted) if rule.variable is self.y else entries[rule.variable.name]
        if not rule.by_replicates:
            return f"{s}*IF(({value})^{rule.power}>0,SQRT(({value})^{rule.power}),NA())"
        levels, sizes = (each.tolist() for each in self.replicate_scatter[:2])
        if len(levels) > MOST_LEVELS_IN_A_FORMULA:
            return "NA()"
        stretches = (
            f"+({(t - r) / (b - a)!r})*(MEDIAN({a!r},{value},{b!r})-({a!r}))"
            for (a, r), (b, t) in pairwise(zip(levels, sizes, strict=True))
        )
        return f"{s}*({sizes[0]!r}{''.join(stretches)})"

    def test_cells(self, test: JointTest) -> dict[Field, Value]:
        squares = {glossary.SS: test.gain, glossary.MS: test.gain / test.df if test.df else NA}
        return {glossary.DF: test.df, **squares, **super().test_cells(test)}

    @cached_property
    def repeated_points(self) -> NDArray[np.intp] | None:
        return assumptions.repeated_points(list(self.values.values()))

    def lack_of_fit_records(self) -> list[dict[Field, Value | Field]]:
        """The residuals, split into the gap from the means of repeated points and their scatter; none without such."""
        fit = self.fit
        test = assumptions.lack_of_fit(fit, self.repeated_points) if assumptions.is_testable(fit) else None
        if not (test and test.df):
            return []
        gap = JointTest(test.df, test.size * self.deviance, test.statistic, test.p)
        df, squares = fit.df - test.df, self.deviance - gap.gain
        return [
            {glossary.SOURCE: glossary.LACK_OF_FIT, **self.test_cells(gap)},
            {glossary.SOURCE: glossary.PURE_ERROR, glossary.DF: df, glossary.SS: squares, glossary.MS: squares / df},
        ]

    def residual_table(self) -> Table:
        return diagnostics.residual_table(self)

    def unusual_table(self) -> Table:
        return diagnostics.unusual_table(self)

    def statistics_section(self) -> Section:
        """One row that the fit must pass through would leave no PRESS for the rest, so it is given without that row."""
        table, figures = self.statistics_table(), diagnostics.press_without_pinned_rows(self)
        if figures:
            fields = zip(filter(None, table.row_fields), table[glossary.VALUE], strict=True)
            table = table.with_column(glossary.VALUE, [figures.cells.get(field, value) for field, value in fields])
            table = table.with_notes(figures.note)
        return Section(titles.STATISTICS, (sections.with_meanings(table),))
