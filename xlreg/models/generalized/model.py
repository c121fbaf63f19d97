"""A probability or a rate is fitted by maximum likelihood, which also gives its tests and its predictions."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Self

import numpy as np

from xlreg import limits
from xlreg.design.observations import Points
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import Term
from xlreg.models.generalized.likelihood_model import LikelihoodModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.generalized.separation import separation_cause
from xlreg.models.model import Brief
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates, JointTest, Uncertainty, deviance_test
from xlreg.numerics.least_squares.measures import information_criterion
from xlreg.numerics.likelihood.firth import FirthProfile
from xlreg.numerics.likelihood.fit import LikelihoodFit, NoConvergence
from xlreg.numerics.likelihood.inference import (
    OneStepInfluence,
    RobustErrors,
    is_nested,
    score_for_sharing,
    variance_inflation,
)
from xlreg.numerics.precise import Array, Indices, Pair
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes, titles
from xlreg.results.table import Value

LEAST_WEIGHT = 1e-14  # beside the largest: a row that is fitted exactly must still count as a row


class GeneralizedModel(OutcomeModel, LikelihoodModel):
    other_parameters = 0  # that are estimated beside the coefficients

    # The fit

    @cached_property
    def fit(self) -> LikelihoodFit:
        if self.data.y is None:
            raise XlregError(f"Give y too: in {self.kind}, how the terms overlap depends on the fit.")
        counts = self.weighted_counts
        self.require_rows(len(self.design.columns))
        with self.converging():
            fit = LikelihoodFit(self.columns, counts, self.design.intercept)
        if self.design.terms and not fit.model_df:
            raise self.no_predictor_varies()
        return fit

    @contextmanager
    def converging(self) -> Iterator[None]:
        """A search that fails on a value too large to compute is refused by that value's row."""
        try:
            yield
        except NoConvergence:
            self.require_finite(self.columns, range(len(self.columns)))
            raise

    @cached_property
    def _robust(self) -> RobustErrors | None:
        return RobustErrors(self.fit, self.sandwich) if self.sandwich else None

    def _covariance_root(self, coordinates: Array) -> Array:
        return self._robust.root(coordinates) if self._robust else coordinates * np.sqrt(self.dispersion)

    @cached_property
    def influence(self) -> OneStepInfluence:
        return OneStepInfluence(self.fit, self.in_own_units(self.fit.root), self.dispersion)

    @cached_property
    def design_coefficients(self) -> Estimates:
        return Estimates(self.fit.coefficients, self._covariance_root(self.fit.root))

    @cached_property
    def inflation(self) -> Array:
        return variance_inflation(self.in_own_units(self.fit.root), self.design.intercept)

    @property
    def working_weights(self) -> Array | None:
        try:
            information = self.fit.information
        except FitError:
            return self.weights
        return np.asarray(np.maximum(information, LEAST_WEIGHT * information.max()))

    @cached_property
    def dependencies(self) -> dict[int, list[int]]:
        try:
            return self.fit.dependencies
        except FitError:
            return self.column_fit.dependencies

    @property
    def residual_df(self) -> int:
        return self.fit.df

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @cached_property
    def null_deviance(self) -> float:
        counts = self.weighted_counts
        if self.design.intercept and counts.is_canonical:  # every row then gets the overall rate, with no search
            return float(counts.deviances(np.full(self.n, counts.link.eta(counts.overall))).sum())
        return self._null_fit.deviance

    @property
    def dispersion(self) -> float:
        return self.fit.dispersion if self.options.errors == "quasi" else 1.0

    @cached_property
    def log_likelihood(self) -> float:
        best = self.counts.best_log_likelihoods()
        return float(best.sum() if self.weights is None else best @ self.weights) - self.deviance / 2

    def criterion(self, name: str) -> float:
        """As in R, quasi errors have no likelihood to judge by."""
        value = information_criterion(name, -2 * self.log_likelihood, self.fit.rank + self.other_parameters, self.n)
        return np.nan if self.options.errors == "quasi" else value

    # Tests

    def _can_profile(self, count: int) -> bool:
        """A few estimates count as all the coefficients, so that the tables of one report share one method."""
        work = max(count, len(self.names), 10) * (self.n * max(self.fit.rank, 10) ** 2 + limits.CELLS_OF_ANY_PROFILE)
        return self.fit.is_separated and not self.sandwich and work <= limits.PROFILE_WORK

    def uncertainty_of(self, estimates: Estimates) -> Uncertainty:
        """On separated data the likelihood is far from symmetric, so Wald's limits mislead."""
        if not self._can_profile(len(estimates.values)):
            return estimates
        return FirthProfile(estimates, self.fit.counts, self.fit.eta, self.fit.coordinates, self.dispersion)

    def uncertainty_note(self, count: int) -> str:
        if self._can_profile(count):
            return "The limits and p come from the profile of Firth's likelihood, and not from the standard errors."
        cause = "the errors are robust" if self.sandwich else "a profile of the likelihood would take too long"
        return f"The limits and p are Wald's, which are rough here, because {cause}." if self.fit.is_separated else ""

    def rank_and_deviance_without(self, columns: Sequence[int]) -> tuple[int, float]:
        return self.fit.rank_and_deviance_without(columns)

    def _without(self, terms: Sequence[Term]) -> LikelihoodFit:
        return self.fit.without(self.design.columns_of(terms))

    @cached_property
    def _null_fit(self) -> LikelihoodFit:
        return self.fit.with_columns([Pair(np.ones(self.n))]) if self.mixture else self._without(self.design.terms)

    @cached_property
    def overall(self) -> JointTest:
        return self._test(self._null_fit, self.fit)

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        if self.sandwich:
            return self._test(self._without([*terms, *absent]), self._without(absent))
        return super().test_terms(terms, absent)

    def test_against(self, smaller: Self) -> JointTest | None:
        if smaller.fit.rank >= self.fit.rank:
            return None
        nested = set(smaller.design.columns) <= set(self.design.columns) or is_nested(smaller.fit, self.fit)
        return self._test(smaller.fit, self.fit) if nested else None

    def _test(self, smaller: LikelihoodFit, larger: LikelihoodFit) -> JointTest:
        """Compare two nested fits by likelihood ratio, or with robust errors by Wald's test."""
        df = larger.rank - smaller.rank
        test = deviance_test(smaller.deviance - larger.deviance if df else 0, df, self.dispersion, self.df)
        if not (df and self.sandwich and self._robust):
            return test
        robust = self._robust if larger is self.fit else RobustErrors(larger, self.sandwich)
        return robust.test(smaller, self.df)._replace(gain=test.gain)

    def group_fits(self, members: Sequence[Indices]) -> Sequence[Self | None]:
        coefficients = len(self.names)
        if self.n * coefficients**3 > limits.GROUPS_WORK:
            raise XlregError(
                f"GROUPS fits {self.kind} again for each coefficient, which would take too long with {coefficients:,} "
                f"coefficients and {self.n:,} rows. Name fewer terms, or fit each group on its own."
            )
        return super().group_fits(members)

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float | None:
        """This is Rao's estimate, since in small groups the likelihood ratio finds differences that are not there."""
        directions = self.in_own_units(self.fit.root)[[self.names.index(name) for name in names]]
        return score_for_sharing(self.fit, [each.fit for each in fits], directions)

    # Predictions

    def estimate(self, columns: Sequence[Pair]) -> Estimates:
        eta, coordinates = self.fit.at(columns)
        return Estimates(eta, self._covariance_root(coordinates))

    def sum_at(self, columns: Sequence[Pair]) -> Array:
        return self.fit.eta_at(columns)

    def fitted_at(self, points: Points) -> Array:
        return self.sum_at(self.design.matrix(points)) + self.log_exposure(points)

    def predict(self, points: Points) -> Prediction:
        eta, coordinates = self.fit.at(self.design.matrix(points))
        eta = np.where(np.isfinite(eta), eta, np.nan)
        fitted, distance = eta + self.log_exposure(points), np.vecdot(coordinates, coordinates)
        trials = points.get(self.data.trials.name, 1.0) if self.data.trials else 1.0
        single = replace(self.counts, events=np.zeros_like(eta), sizes=np.ones_like(eta))
        return Prediction(
            Estimates(fitted, self._covariance_root(coordinates)),
            self.critical_t,
            None,
            distance * single.scores(fitted)[1] * trials,
            distance > self.fit.eta_variances.max() * (1 + 1e-9),
            self.dispersion * single.moments(fitted)[1] / trials,
        )

    @property
    def eta(self) -> Array:
        return self.fit.eta

    @property
    def residuals(self) -> Array:
        return self.fit.pearson_residuals

    # What it declares

    @property
    def method(self) -> str:
        return "Firth" if self.fit.is_separated else "Maximum likelihood"

    @property
    def headline_figures(self) -> dict[Field, Value]:
        p = glossary.P.labelled("p of the model")
        return {outcomes.DEVIANCE_R_SQUARED: self.r_squared, **self.main_figure, p: self.overall.p}

    @property
    def main_figure(self) -> dict[Field, Value]:
        return {outcomes.DISPERSION: self.fit.dispersion}

    @property
    def statistics(self) -> dict[Field, Value]:
        return {outcomes.METHOD: self.method, **self.statistics_with({outcomes.DISPERSION: self.fit.dispersion})}

    @property
    def row_figures(self) -> dict[Field, Array]:
        own = {outcomes.DEVIANCE_RESIDUAL: self.fit.deviance_residuals, outcomes.PEARSON_RESIDUAL: self.residuals}
        return own | super().row_figures

    def brief(self) -> Brief:
        brief = super().brief()
        return (
            brief._replace(figures={**brief.figures, outcomes.METHOD: self.method}) if self.fit.is_separated else brief
        )

    @cached_property
    def separation_cause(self) -> str:
        return separation_cause(self, self.fit, self.phrases)

    def notes_on(self, table: Field) -> list[str]:
        if table == titles.RESIDUALS:
            return [self.phrases.observed]
        notes = [] if table == titles.ANOVA else [self.phrases.opening]
        if not self.fit.is_separated:
            return notes
        if table != titles.COEFFICIENTS:
            return [*notes, "The deviance, and the tests from it, are the limits that maximum likelihood nears."]
        firth = "No maximum likelihood estimate exists, so these are Firth's estimates."
        return [*notes, f"{self.separation_cause} {firth}", self.uncertainty_note(len(self.names))]

    @property
    def errors_note(self) -> str:
        if np.isnan(self.dispersion):
            return "There are no quasi errors, because no rows are left over to measure the dispersion."
        if self.options.errors == "quasi":
            return f"Tests and intervals allow for a dispersion of {self.dispersion:.3g}."
        return super().errors_note
