"""In the linear model, y is a sum of terms and an error."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.design.observations import LARGEST, Points
from xlreg.models.least_squares import LeastSquaresTerms
from xlreg.models.model import Figures
from xlreg.models.prediction import Prediction
from xlreg.numerics import precise
from xlreg.numerics.estimates import JointTest
from xlreg.numerics.least_squares.columns import extremes
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import Measures, centred_r_squared, length
from xlreg.numerics.precise import Array, Pair
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import titles
from xlreg.wording import joined


class LinearModel(LeastSquaresTerms):
    key, kind = "linear", "a linear model"
    own_options = frozenset({"terms", "intercept", "through", "transform", "coded"})
    can_shrink = True

    @cached_property
    def column_fit(self) -> Fit:
        """It exists even with more coefficients than rows, or nothing that varies."""
        *typed, y = precise.as_typed(*(self.values[name] for name in self.numeric), self.observed)
        x, y = self.design.matrix(self.values, typed), Pair(self.observed) if self.transform else y
        if self.offset:
            y = precise.add(y, *precise.as_typed(np.array([-self.offset]))).tidied()
        least, most = ends = extremes([*x, y])
        self.require_finite(x, np.flatnonzero(~(np.maximum(most, -least) < LARGEST)[:-1]))
        return Fit(x, y, self.design.intercept, self.weights, ends, self.design.recentring)

    @cached_property
    def columns(self) -> list[Pair]:
        return list(self.column_fit.x)

    @cached_property
    def fit(self) -> Fit:
        self.require_rows(len(self.design.columns))
        if self.column_fit.model_df == 0:
            raise self.no_predictor_varies()
        return self.column_fit

    @cached_property
    def measures(self) -> Measures:
        measures = Measures.of(self.fit)
        if not self.mixture:
            return measures
        explained = length(self._beside_the_mean @ self.fit.effects)
        total = np.hypot(explained, measures.residual_length)
        return replace(measures, intercept=True, model_length=explained, total_length=total)

    @property
    def overall(self) -> JointTest:
        """A mixture has a mean without an intercept, and is tested against that."""
        return self.inference.test(self._beside_the_mean) if self.mixture else self.inference.overall

    @cached_property
    def _beside_the_mean(self) -> Array:
        """Return orthonormal rows for all that the fit can explain beyond a constant."""
        constant = self.fit.coordinates(self.fit.weighted(np.ones(self.n)))
        return np.asarray(np.linalg.qr(constant[:, None], mode="complete").Q.T[1:])

    def fitted_at(self, points: Points) -> Array:
        return self.sum_at(self.design.matrix(points))

    def predict(self, points: Points) -> Prediction:
        fitted, coordinates = self.fit.at(self.design.matrix(points))
        return self.prediction_from(points, fitted + self.offset, coordinates)

    @property
    def signed_r(self) -> float:
        """Return the correlation, in a model with one slope."""
        return float(np.copysign(self.r_squared**0.5, self.fit.coefficients[-1]))

    @property
    def statistics(self) -> Figures:
        figures: Figures = {glossary.MULTIPLE_R: self.r_squared**0.5}
        if len(self.names[self.slopes]) == 1:
            figures[glossary.R] = self.signed_r
        figures[glossary.R_SQUARED] = self.r_squared
        if not self.measures.intercept:
            figures[glossary.CENTRED_R_SQUARED] = centred_r_squared(self.fit, self.observed, self.misses)
        return figures | super().statistics

    @property
    def headline_figures(self) -> Figures:
        if self.measures.intercept:
            return super().headline_figures
        return {glossary.R_SQUARED.labelled("R-squared, uncentred"): self.r_squared} | super().headline_figures

    @property
    def further_figures(self) -> Figures:
        return super().further_figures | {glossary.MODEL_SS: self.overall.gain, glossary.TOTAL_SS: self.null_deviance}

    @property
    def slope_figures(self) -> dict[Field, Array]:
        standardised = self.fit.coefficients * self.fit.spreads[:-1] / self.fit.total_length
        return super().slope_figures | {glossary.STD_COEFFICIENT: standardised}

    def notes_on(self, table: Field) -> list[str]:
        if table == titles.COEFFICIENTS and self.inference.by_lenth:
            return [f"With no run to spare, the errors are Lenth's, on {self.df:.3g} df."]
        if table in (titles.COEFFICIENTS, titles.STATISTICS) and self.mixture:
            return [
                f"{joined(self.mixture)} are a mixture, so F and R-squared are measured from the mean. "
                "A part's own p tests only whether y would be zero with that part alone."
            ]
        if table == titles.STATISTICS and not self.measures.intercept:
            return [glossary.UNCENTRED_NOTE]
        return []
