"""The lasso and ridge regression shrink the coefficients of a measurement, a yes or no, or a count."""

from functools import cached_property
from typing import Self

import numpy as np

from xlreg import limits
from xlreg.design.centring import Coding
from xlreg.design.matrix import Design
from xlreg.design.observations import Points
from xlreg.errors import FitError, XlregError
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.counts import CountModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.model import Figures
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array
from xlreg.numerics.shrinkage import Folds, Shrinkage
from xlreg.results import glossary
from xlreg.results.card import OK, PROBLEM, Card, Finding
from xlreg.results.field import Field
from xlreg.results.glossary import choosing, outcomes, titles
from xlreg.wording import percent


class ShrunkModel(TermsModel):
    """The penalty pulls each coefficient towards 0, so that the usual errors and tests do not hold."""

    key, kind, title = "shrunk linear", "a shrunk model", "Shrunk regression"
    own_options = frozenset({"terms", "shrink", "transform"})
    has_errors = False
    deviance_field = glossary.RESIDUAL_SS
    r_squared_field = glossary.R_SQUARED

    @cached_property
    def design(self) -> Design:
        """The penalty is on the terms as they were typed. On centred powers it would give another model."""
        design = Design(self.data, self.options)
        design.codings, design.recentring = {}, None
        if (count := len(design.columns)) > limits.SHRUNK_COEFFICIENTS:
            raise XlregError(f"shrink takes up to {limits.SHRUNK_COEFFICIENTS:,} coefficients, not {count:,}.")
        return design

    def centred(self) -> tuple[dict[str, Coding], Self]:
        return {}, self

    @property
    def target(self) -> tuple[Array | Counts, Array]:
        """Return what is fitted, and the weight of each row in the mean deviance."""
        return self.observed, np.ones(self.n) if self.weights is None else self.weights

    @cached_property
    def solver(self) -> Shrinkage:
        self.refuse("shrink", "its coefficients have no standard errors", "errors", "cluster")
        if self.n < 3:
            raise FitError(f"Too few rows: shrink needs at least 3, and has {self.n}.")
        if not any(map(np.ptp, self.values.values())):
            raise self.no_predictor_varies()
        columns = np.array([column.high for column in self.columns])
        return Shrinkage(columns, *self.target, is_lasso=self.options.shrink == "lasso")

    @cached_property
    def folds(self) -> Folds:
        return self.solver.in_folds(self.options.penalty)

    @property
    def held_out(self) -> Array:
        """Return each row's y, as the other nine folds predict it."""
        return self.back(self.folds.held_out + (self.fitted - self.eta))  # the difference is any exposure

    @property
    def penalty(self) -> float:
        return self.options.penalty or self.folds.penalty

    @cached_property
    def design_coefficients(self) -> Estimates:
        return Estimates.without_errors(self.solver.coefficients(self.penalty))

    @property
    def dependencies(self) -> dict[int, list[int]]:
        return {}

    @property
    def slope_figures(self) -> dict[Field, Array]:
        return {}

    @cached_property
    def eta(self) -> Array:
        return self.sum_at(self.columns)

    @property
    def slope_count(self) -> int:
        return int(np.count_nonzero(self.coefficients.values[1:]))

    @property
    def residual_df(self) -> int:
        return max(self.n - 1 - self.slope_count, 0)

    @cached_property
    def deviance(self) -> float:
        return float(self.solver.deviances(self.eta).sum())

    @property
    def r_squared(self) -> float:
        return float(1 - self.deviance / self.solver.null_deviance)

    @property
    def figures(self) -> Figures:
        return {self.r_squared_field: self.r_squared, choosing.PENALTY: self.penalty, choosing.KEPT: self.slope_count}

    @property
    def prediction_note(self) -> str:
        return super().prediction_note.partition("; Std error")[0]

    def own_findings(self) -> Card:
        """With no tests, only the folds can tell a pattern from chance."""
        share = float(1 - self.solver.deviances(self.folds.held_out).sum() / self.solver.null_deviance)
        if share > 0:
            finding = Finding(OK, f"In ten folds, the fit accounts for {percent(share)} of their variation.")
        else:
            evidence = f"In ten folds, the fit predicts unseen rows no better than the average {self.y.name} does."
            advice = "Leave out penalty." if self.options.penalty else "Gather more rows, or find other predictors."
            finding = Finding(PROBLEM, evidence, advice, is_cause=True)
        return {choosing.UNSEEN_ROWS: finding}

    def notes_on(self, table: Field) -> list[str]:
        chosen = "" if self.options.penalty else ", which predicts unseen rows best in ten folds"
        note = (
            f"This is a {self.options.shrink} fit with a penalty of {self.penalty:.4g}{chosen}. "
            "Its coefficients are shrunk towards 0, so they have no standard errors or p."
        )
        return [note] if table == titles.COEFFICIENTS else []


class ShrunkOutcomeModel(ShrunkModel, OutcomeModel):
    deviance_field = outcomes.DEVIANCE
    r_squared_field = outcomes.DEVIANCE_R_SQUARED

    @property
    def target(self) -> tuple[Array | Counts, Array]:
        """A row of so many trials counts as that many rows."""
        if self.n * len(self.names) ** 2 > limits.SHRUNK_WORK:
            raise XlregError(
                f"{self.n:,} rows times {len(self.names):,} coefficients squared is past the limit of shrink for a "
                f"yes or no or a count, which is {limits.SHRUNK_WORK:,}. Name fewer terms."
            )
        trials = self.data.trials.values if self.data.trials else np.ones(self.n)
        return self.weighted_counts, trials if self.weights is None else trials * self.weights

    @property
    def working_weights(self) -> Array:
        information = self.weighted_counts.scores(self.eta)[1]
        return np.asarray(information.clip(1e-14 * information.max()))

    def predict(self, points: Points) -> Prediction:
        eta = self.sum_at(self.design.matrix(points))
        return Prediction(Estimates.without_errors(eta + self.log_exposure(points)), np.nan)

    @property
    def residuals(self) -> Array:
        misses, variances = self.weighted_counts.moments(self.eta)
        return np.asarray(misses / np.sqrt(variances.clip(1e-300)))


class ShrunkLogisticModel(ShrunkOutcomeModel, BinaryModel):
    key, title = "shrunk logistic", "Shrunk logistic regression"
    own_options = frozenset({"terms", "shrink", "event", "trials"})


class ShrunkPoissonModel(ShrunkOutcomeModel, CountModel):
    key, title = "shrunk poisson", "Shrunk Poisson regression"
    own_options = frozenset({"terms", "shrink", "exposure"})
