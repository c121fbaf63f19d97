"""The model of counts that scatter more than Poisson's allows."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from xlreg.errors import Choice, FitError
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.outcomes import counts_in_exposure
from xlreg.models.generalized.poisson import CountModel
from xlreg.models.generalized.separation import separation_cause
from xlreg.numerics.estimates import JointTest, deviance_test
from xlreg.numerics.likelihood.families import Poisson
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.likelihood.negative_binomial import NegativeBinomial, with_best_theta
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes
from xlreg.results.table import Value
from xlreg.spelling import option_text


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

    @cached_property
    def fit(self) -> LikelihoodFit:
        if (fit := super().fit).is_separated:
            raise FitError(
                f"The fit does not converge. {separation_cause(self, fit, self.phrases)} Merge or leave out such rows, "
                f"or use {option_text('model', 'poisson')} with {option_text('errors', 'quasi')}.",
                [Choice("Fit a Poisson model, with wider errors", {"model": "poisson", "errors": "quasi"})],
            )
        return fit

    @property
    def theta(self) -> float:
        return float(self.counts.theta) if isinstance(self.counts, NegativeBinomial) else np.nan

    @property
    def main_figure(self) -> dict[Field, Value]:
        return {outcomes.THETA: self.theta}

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
