"""Any model that is fitted by maximum likelihood has what follows from its deviance."""

from abc import abstractmethod
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.language.terms import Term
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import JointTest, deviance_test
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes
from xlreg.results.table import Value


class LikelihoodModel(TermsModel):
    own_checks = "generalized"

    @abstractmethod
    def rank_and_deviance_without(self, columns: Sequence[int]) -> tuple[int, float]:
        """Fit it again, with the other columns as they are."""

    @property
    @abstractmethod
    def null_deviance(self) -> float: ...

    @property
    def r_squared(self) -> float:
        return float(max(self.null_deviance - self.deviance, 0) / np.float64(self.null_deviance))

    @property
    def df(self) -> float:
        if self.sandwich and self.sandwich.is_clustered:
            return self.sandwich.cluster_count - 1
        return self.residual_df if self.options.errors == "quasi" else np.inf

    @property
    def can_test_each_term(self) -> bool:
        return self.n * len(self.design.terms) * self.width**2 <= limits.EFFECTS_WORK

    @property
    def width(self) -> int:
        """It counts the columns of all its equations."""
        return len(self.design.columns) * max(len(self.outcome_levels) - 1, 1)

    @cached_property
    def _smaller_fits(self) -> dict[frozenset[Term], tuple[int, float]]:
        """Each costs a fit, and the table of effects, the sentences and the card ask for the same ones."""
        return {frozenset(): (self.rank, self.deviance)}

    def test_terms(self, terms: Sequence[Term], absent: Sequence[Term] = ()) -> JointTest:
        if self.sandwich:
            return super().test_terms(terms, absent)
        keys = frozenset([*terms, *absent]), frozenset(absent)
        for key in set(keys) - self._smaller_fits.keys():
            self._smaller_fits[key] = self.rank_and_deviance_without(self.design.columns_of(key))
        (fewer, worse), (more, better) = (self._smaller_fits[key] for key in keys)
        return deviance_test(worse - better if more > fewer else 0, more - fewer, self.dispersion, self.df)

    @cached_property
    def overall(self) -> JointTest:
        return self.test_terms(self.design.terms)._replace(gain=self.null_deviance - self.deviance)

    @property
    def tests_its_slope_twice(self) -> bool:
        return self.overall.df == 1 and not self.sandwich

    @property
    def figures(self) -> dict[Field, Value]:
        return {outcomes.DEVIANCE_R_SQUARED: self.r_squared, outcomes.DEVIANCE: self.deviance}

    def statistics_with(self, own: dict[Field, Value]) -> dict[Field, Value]:
        """Give the statistics that all such models have, with a model's own before the criteria."""
        return {
            glossary.OBSERVATIONS: self.n,
            outcomes.DEVIANCE: self.deviance,
            outcomes.NULL_DEVIANCE: self.null_deviance,
            glossary.CHI_SQUARE if self.df == np.inf else glossary.F: self.overall.statistic,
            glossary.P: self.overall.p,
            outcomes.DEVIANCE_R_SQUARED: self.r_squared,
            **own,
            **{field: self.criterion(name) for name, field in glossary.CRITERIA.items()},
        }
