"""In a panel, y is a sum of terms, an effect for each level of each absorbed category, and an error."""

from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from xlreg import limits
from xlreg.cells.area import Range
from xlreg.design.observations import Points
from xlreg.design.time.points import read_new_points
from xlreg.errors import FitError, XlregError
from xlreg.models.least_squares import LeastSquaresTerms
from xlreg.models.model import Figures, Source
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.absorbing import Absorber, WithinFit, is_nested
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.least_squares.measures import Measures
from xlreg.numerics.precise import Array, Indices, Mask, Pair, lengths
from xlreg.reading.dataset import Cause, Reason, Variable
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import titles
from xlreg.results.glossary.forecasts import ABSORBED, WITHIN_R_SQUARED
from xlreg.wording import counted, joined


class PanelModel(LeastSquaresTerms):
    """It is no LinearModel, whose shortcuts, such as SUBSETS and ROLLING, would miscount the degrees of freedom."""

    key, kind = "panel", "a model with absorbed categories"
    own_options = frozenset({"terms", "transform", "coded", "absorb"})

    @cached_property
    def absorbed_names(self) -> str:
        return joined(variable.name for variable in self.data.absorbed)

    def settled(self) -> Self:
        """A row that is alone in its level says nothing about the terms, and must not count as a cluster."""
        data, kept, count = self.data, np.ones(self.n, bool), 0
        while count != (count := kept.sum()):  # leaving one out can leave another alone
            for variable in data.absorbed:
                kept &= np.bincount(codes := variable.values.astype(np.intp), kept)[codes] > 1
        if not count:
            raise self._fits_every_row()
        names = " or ".join(variable.name for variable in data.absorbed)
        data = data.without(Reason(Cause.MODEL, f"it is alone in its level of {names}"), ~kept)
        return super().settled() if data is self.data else type(self)(data, self.options).settled()

    def _fits_every_row(self) -> FitError:
        return FitError(f"The levels of {self.absorbed_names} fit every row, which leaves nothing to explain.")

    @cached_property
    def absorber(self) -> Absorber:
        return Absorber([variable.values.astype(np.intp) for variable in self.data.absorbed], self.weights)

    @cached_property
    def column_fit(self) -> WithinFit:
        x = self.design.matrix(self.values, [Pair(self.values[name]) for name in self.numeric])
        self.require_finite(x, range(1, len(x)))
        return WithinFit(self.absorber, x[1:], self.observed, self.design.recentring)

    @cached_property
    def fit(self) -> WithinFit:
        if self.absorber.rank >= self.n:
            raise self._fits_every_row()
        return self.column_fit

    @cached_property
    def inference(self) -> Inference:
        if self.sandwich and self.sandwich.needs_leverage and not self.fit.absorber.direct:
            raise XlregError(f"With so many absorbed levels, {self.options.errors} errors are out of reach. Use HC1.")
        plain = super().inference  # this is kept from now on, so it comes after the refusal
        if not (self.sandwich and self.sandwich.is_clustered):
            return plain
        # Levels that lie within clusters cost nothing, as the clusters' own count already allows for them.
        ways, categories = self.sandwich.ways, self.absorber.categories
        further = sum(int(codes.max()) for codes in categories if not any(is_nested(codes, way) for way in ways))
        return Inference(self.fit, self.sandwich, self.fit.rank + min(further, self.absorber.rank - 1))

    @cached_property
    def measures(self) -> Measures:
        """Return the measures of the whole model, categories included."""
        within = Measures.of(self.fit)
        whole = replace(within, total_length=self.fit.absorbed_y.spread)
        return whole.of_smaller(self.n - self.fit.df, within.residual_length)

    @cached_property
    def coefficients(self) -> Estimates:
        """The intercept is the average of the absorbed effects. Nobody tests that, so it has no error."""
        values, root = super().coefficients
        return Estimates(values, np.vstack([np.nan * root[:1], root[1:]]))

    @property
    def within_r_squared(self) -> float:
        return float(Measures.of(self.fit).r_squared)

    @property
    def points(self) -> Points:
        return {name: variable.values for name, variable in self.data.point_columns.items()}

    def read_points(self, new_x: Range) -> Points:
        return read_new_points(replace(self.data, predictors=self.data.point_columns), new_x, self.options)

    def _at(self, points: Points) -> tuple[Array, Array, list[Indices]]:
        """Return the fitted values and their coordinates, and the levels, if the points have them."""
        columns = self.design.matrix(points)
        if not all(variable.name in points for variable in self.data.absorbed):
            return *self.fit.at(columns), []
        values = [self._codes(variable, points[variable.name]) for variable in self.data.absorbed]
        levels = [np.nan_to_num(each).astype(np.intp) for each in values]
        is_known = ~np.isnan(values).any(axis=0) & self.absorber.are_linked(levels)
        *of_x, of_y = (
            sum(effects[codes] for effects, codes in zip(column.effects, levels, strict=True))
            for column in (*self.fit.absorbed_x, self.fit.absorbed_y)
        )
        within = (Pair(column.high - effect) for column, effect in zip(columns[1:], of_x, strict=True))
        fitted, coordinates = self.fit.at([columns[0], *within])
        return np.where(is_known, fitted + of_y, np.nan), coordinates, levels

    def _codes(self, absorbed: Variable, values: Array) -> Array:
        """A column may be a number in the terms too, as a year is in x:year. Its points then hold those numbers."""
        if absorbed.name not in self.values:
            return values
        known, first = np.unique(self.values[absorbed.name], return_index=True)
        at = np.searchsorted(known, values).clip(max=len(known) - 1)
        return np.where(known[at] == values, absorbed.values[first[at]], np.nan)

    def fitted_at(self, points: Points) -> Array:
        return self._at(points)[0]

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

    def unsupported(self, points: Points) -> Mask:
        return np.zeros(len(next(iter(points.values()))), bool)

    def on_rows(self, positions: Indices) -> Self:
        part = super().on_rows(positions)
        absorbed = (each.at(positions) for each in self.data.absorbed)
        return type(self)(part.data.with_role("absorb", *absorbed), self.options)

    def only_predictor(self, job: str) -> str:
        raise XlregError(f"{job} has no meaning for {self.kind}: each level has its own line.")

    def cause_of_dependency(self, others: list[int]) -> str:
        causes = [*(self.names[other] for other in others if other), f"the absorbed {self.absorbed_names}"]
        return f"is determined exactly by {joined(causes)}"

    @cached_property
    def repeated_points(self) -> None:
        """Rows with the same predictors are no repeats, as their levels differ."""
        return None

    def equation(self) -> str:
        return f"{super().equation()} + effects of {self.absorbed_names}"

    @property
    def sources(self) -> list[Source]:
        """The categories come first, and then what the terms add to them."""
        *terms, total = super().sources
        absorbed = total.deviance - float(self.fit.total_length) * float(self.fit.total_length)
        return [Source(ABSORBED, self.absorber.rank - 1, max(absorbed, 0)), *terms, total._replace(df=self.n - 1)]

    @property
    def statistics(self) -> Figures:
        whole: Figures = {glossary.MULTIPLE_R: self.r_squared**0.5, glossary.R_SQUARED: self.r_squared}
        figures = whole | {WITHIN_R_SQUARED: self.within_r_squared} | super().statistics
        del figures[glossary.DURBIN_WATSON]  # the rows are no single series
        return figures

    @property
    def headline_figures(self) -> Figures:
        p = glossary.P.labelled("p of the predictors")
        return {WITHIN_R_SQUARED: self.within_r_squared, self.s_field: self.s, p: self.overall.p}

    def notes_on(self, table: Field) -> list[str]:
        if table == titles.COEFFICIENTS:
            levels = joined(f"{each.name} ({counted(len(each.levels), 'level')})" for each in self.data.absorbed)
            return [f"Fitted but not listed: the intercept, and {levels}."]
        notes = ["F and p test the terms, given the absorbed categories."] if table == titles.STATISTICS else []
        if not self.absorber.direct:
            notes.append("With so many absorbed levels, the leverages are approximate, and the df may be a little low.")
        return notes
