"""A count follows Poisson's distribution, or the negative binomial if it scatters more."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from xlreg.errors import Choice, FitError
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.generalized.outcomes import counts_in_exposure
from xlreg.models.generalized.phrases import Phrases, per_exposure, total_text
from xlreg.models.generalized.separation import separation_cause
from xlreg.models.model import Quantity
from xlreg.numerics.estimates import JointTest, deviance_test
from xlreg.numerics.likelihood.families import Poisson
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.likelihood.negative_binomial import NegativeBinomial, with_best_theta
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes
from xlreg.results.table import Value
from xlreg.spelling import option_text


class CountModel(OutcomeModel):
    own_options = frozenset({"terms", "intercept", "coded", "exposure"})
    quantity, ratio_field = Quantity.COUNT, outcomes.RATE_RATIO
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.LOG_RATE)

    @cached_property
    def counts(self) -> Poisson:
        return counts_in_exposure(self.y, self.data.exposure)

    @cached_property
    def phrases(self) -> Phrases:
        y, counts = self.y.name, self.weighted_counts
        exposure = self.data.exposure.name if self.data.exposure else None
        amounts = partial(per_exposure, exposure=exposure)
        total, (average,) = total_text(counts.events.sum()), amounts([counts.overall])
        return Phrases(
            f"{y} per unit of {exposure}" if exposure else f"Average {y}",
            "the log of the rate" if exposure else "the log of the count",
            f"{y} totals {total}, and averages {average}.",
            amounts,
            lambda each: f"{y} averages {each}",
            none=f"always has {y} = 0",
        )

    @property
    def prediction_note(self) -> str:
        if exposure := self.data.exposure:
            return f"For the {exposure.name} given, or else per unit; Std error is of the log"
        return super().prediction_note

    def equation(self) -> str:
        return f"{self.y.name} = {f'{self.data.exposure.name}*' if self.data.exposure else ''}exp({self.right_side})"


class PoissonModel(CountModel, GeneralizedModel):
    key, kind, title = "poisson", "a Poisson model", "Poisson regression"
    can_shrink = True


class NegativeBinomialModel(CountModel, GeneralizedModel):
    """As in R, the errors and the tests of its terms take theta as known."""

    key, kind, title = "negative binomial", "a negative binomial model", "Negative binomial regression"
    other_parameters = 1

    @cached_property
    def counts(self) -> Poisson:
        self.require_rows(len(self.design.columns))
        with self.converging():
            plain = counts_in_exposure(self.y, self.data.exposure)
            return with_best_theta(self.columns, plain, self.weights, self.design.intercept)

    @property
    def fit(self) -> LikelihoodFit:
        """The base class keeps the fit even if it is refused here, so each use must look again."""
        if (fit := super().fit).is_separated:
            raise FitError(
                f"The fit does not converge. {separation_cause(self, fit, self.phrases)} Merge or leave out such rows, "
                f"or use {option_text('model', 'poisson')} with {option_text('errors', 'quasi')}.",
                [Choice("Fit a Poisson model, with wider errors", {"model": "poisson", "errors": "quasi"})],
            )
        return fit

    @property
    def main_figure(self) -> dict[Field, Value]:
        return {outcomes.THETA: float(self.counts.theta) if isinstance(self.counts, NegativeBinomial) else np.nan}

    @property
    def statistics(self) -> dict[Field, Value]:
        return super().statistics | self.main_figure

    def test_against(self, smaller: Self) -> JointTest | None:
        """Each has its own theta, so their likelihoods can be compared, but not their deviances."""
        test = super().test_against(smaller)
        if not test or self.sandwich:
            return test
        gain = 2 * (self.log_likelihood - smaller.log_likelihood)
        return deviance_test(gain, test.df, self.dispersion, self.df)

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float | None:
        return None
