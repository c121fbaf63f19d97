"""A prediction is what a model says about new points."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array, Mask


@dataclass(frozen=True)
class Prediction:
    """Everything here is on the scale of the fit. `Model.back` gives y's own units."""

    estimates: Estimates  # so that sums and differences of predictions get their errors too
    critical_t: float | Array
    scatter: Array | None = None  # the standard deviation of one new y, which is NaN where its weight is unknown
    leverage: Array | None = None
    remote: Mask | bool = False  # further from the centre of the data than any row is
    variance: Array | None = None  # of one new y in its own units, where it has no scatter on the scale of the fit

    @property
    def fitted(self) -> Array:
        return self.estimates.values

    @cached_property
    def standard_error(self) -> Array:
        return self.estimates.errors

    def margin(self, replicates: Array | float = 1) -> Array:
        """Give the margin for the mean of so many new values. For infinitely many, it is the confidence interval's."""
        scatter = 0.0 if self.scatter is None else np.where(replicates == np.inf, 0, self.scatter / np.sqrt(replicates))
        return self.critical_t * np.hypot(self.standard_error, scatter)

    def confidence_limits(self) -> tuple[Array, Array]:
        margin = self.margin(np.inf)
        return self.fitted - margin, self.fitted + margin

    def prediction_limits(self) -> tuple[Array, Array]:
        margin = self.margin()
        return self.fitted - margin, self.fitted + margin
