"""A sum of terms and a curve have this in common, when either is fitted by least squares."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import XlregError
from xlreg.language.terms import Term
from xlreg.models.model import Figures, Model
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates, JointTest, disagreement
from xlreg.numerics.least_squares import assumptions
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.least_squares.influence import Influence
from xlreg.numerics.least_squares.measures import Measures, durbin_watson, length
from xlreg.numerics.precise import Array, Indices, Pair, lengths
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis


class LeastSquaresModel(Model):
    deviance_field = glossary.RESIDUAL_SS

    @property
    @abstractmethod
    def fit(self) -> Fit:
        """Return the fit that has the model's residuals and weights. A curve gives the fit on its gradient."""

    @property
    @abstractmethod
    def measures(self) -> Measures: ...

    @cached_property
    def inference(self) -> Inference:
        if self.options.errors == "quasi":
            raise XlregError(f"quasi errors are for counts. Those of {self.kind} follow the scatter already.")
        return Inference(self.fit, self.sandwich, most_df=self.most_df)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.fit)

    @property
    def misses(self) -> Array:
        return self.fit.residuals

    @property
    def total_length(self) -> np.float64:
        return self.measures.total_length

    @property
    def r_squared(self) -> float:
        return float(self.measures.r_squared)

    def criterion(self, name: str) -> float:
        return self.measures.criterion(name)

    @property
    def dispersion(self) -> float:
        return self.s * self.s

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
    def figures(self) -> Figures:
        return {glossary.R_SQUARED: self.r_squared, self.s_field: self.s}

    @property
    def further_figures(self) -> Figures:
        return super().further_figures | {glossary.RESIDUAL_SS: self.deviance, glossary.RESIDUAL_MS: self.dispersion}

    @property
    def statistics(self) -> Figures:
        press, overall = press_figures(self.influence.press_length, self.total_length), self.overall
        misses = self.y.values - self.means if self.transform else self.misses  # in y's own units, and unweighted
        return {
            glossary.R_SQUARED: self.r_squared,
            glossary.ADJUSTED_R_SQUARED: self.measures.adjusted_r_squared,
            glossary.PREDICTED_R_SQUARED: press[glossary.PREDICTED_R_SQUARED],
            self.s_field: self.s,
            glossary.MEAN: self.fit.mean(self.observed),
            glossary.VARIATION: 100 * length(misses) / np.sqrt(self.fit.df) / self.y.values.mean(),
            glossary.OBSERVATIONS: self.n,
            glossary.LEFT_OUT: len(self.data.rows) - self.n,
            glossary.DURBIN_WATSON: durbin_watson(self.fit),
            glossary.PRESS: press[glossary.PRESS],
            **({glossary.F: overall.statistic, glossary.P: overall.p} if overall else {}),
            **{field: self.criterion(name) for name, field in glossary.CRITERIA.items()},
        }

    @property
    def row_figures(self) -> dict[Field, Array]:
        influence = self.influence
        return {
            diagnosis.STANDARDISED: influence.standardised,
            diagnosis.INTERNAL: influence.internal,
            diagnosis.EXTERNAL: influence.studentized,
            **super().row_figures,
            diagnosis.DFFITS: influence.dffits,
        }

    @cached_property
    def furthest(self) -> float:
        """Return the largest x' inv(X'WX) x among the rows, with a little room for rounding."""
        return float((self.fit.leverage / (1 if self.weights is None else self.weights)).max()) * (1 + 1e-9)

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

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str:
        return self.weighted_scatter_formula(self.inference.s, entries, fitted)

    @cached_property
    def repeated_points(self) -> Indices | None:
        return assumptions.repeated_points(list(self.values.values()))


class LeastSquaresTerms(LeastSquaresModel, TermsModel):
    """It is a sum of terms that is fitted by least squares. Its tests are exact, and need no refit."""

    @cached_property
    def design_coefficients(self) -> Estimates:
        return Estimates(self.fit.centred_coefficients, self.inference.covariance_root(self.fit.centred_root))

    @cached_property
    def fitted(self) -> Array:
        return self.observed - self.fit.residuals

    def sum_at(self, columns: Sequence[Pair]) -> Array:
        return self.fit.fitted_at(columns) + self.offset

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        fitted, coordinates = self.fit.at(columns)
        return Estimates(fitted + self.offset, self.inference.covariance_root(coordinates))

    @property
    def overall(self) -> JointTest:
        return self.inference.overall

    @property
    def null_deviance(self) -> float:
        return float(self.total_length) * float(self.total_length)

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        return self.inference.test_columns(self.design.columns_of(terms), self.design.columns_of(absent))

    def test_against(self, smaller: Self) -> JointTest | None:
        return self.inference.test_against(smaller.fit)

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float:
        """The groups share no rows, so the model that ties them never has to be built."""
        places = [self.names.index(name) for name in names]
        apart = [Estimates(each.fit.coefficients, each.fit.root).part(places) for each in fits]
        return disagreement(apart).squares


def press_figures(press_length: np.float64, total_length: np.float64) -> Figures:
    """Tell how well each row is predicted from the others."""
    share = (press_length / total_length) ** 2
    return {glossary.PRESS: press_length * press_length, glossary.PREDICTED_R_SQUARED: 1 - share}
