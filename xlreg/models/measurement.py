"""A measurement that scatters about a sum of terms may be fitted by other means than least squares."""

from abc import abstractmethod
from collections.abc import Mapping
from functools import cached_property

import numpy as np

from xlreg.design.observations import Points
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.precise import Array


class ScatteredTerms(TermsModel):
    """It is fitted on the orthonormal basis of its columns, so that overlapping columns cost it no digits."""

    @property
    @abstractmethod
    def coordinates(self) -> Estimates:
        """These are the coefficients of the fit of `weighted_y` on `column_fit.basis`."""

    @property
    @abstractmethod
    def s(self) -> float:
        """Return the scatter of the residuals."""

    @property
    def weighted_y(self) -> Array:
        return self.column_fit.weighted(self.observed - self.offset)

    @cached_property
    def design_coefficients(self) -> Estimates:
        values, root = self.coordinates
        return Estimates(self.column_fit.centred_root @ values, self.column_fit.centred_root @ root)

    @cached_property
    def overall(self) -> JointTest | None:
        return self.test_terms(self.design.terms) if self.design.terms else None

    def scatter_at(self, points: Points, fitted: Array) -> Array:
        """Return the standard deviation of one new y."""
        return self.s / np.sqrt(self.weights_at(points, self.back(fitted)))

    def fitted_at(self, points: Points) -> Array:
        return self.sum_at(self.design.matrix(points))

    def predict(self, points: Points) -> Prediction:
        estimates = self.estimate(self.design.matrix(points))
        return Prediction(estimates, self.critical_t, self.scatter_at(points, estimates.values))

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str:
        return self.weighted_scatter_formula(self.s, entries, fitted)
