"""A sum of terms gives a probability or a rate, through a link, however its coefficients are found."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import XlregError, quoted
from xlreg.models.generalized.outcomes import without_empty_rows
from xlreg.models.generalized.phrases import Phrases
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.dataset import Dataset

EQUATION_TOLERANCE = 1e-5  # in the sum of the terms


class OutcomeModel(TermsModel):
    equation_tolerance = EQUATION_TOLERANCE

    def __init__(self, data: Dataset, options: Options) -> None:
        super().__init__(without_empty_rows(data), options)

    @property
    @abstractmethod
    def counts(self) -> Counts:
        """Return the events, with their distribution and its link, before any weights."""

    @cached_property
    def weighted_counts(self) -> Counts:
        return self.counts.weighted(self.weights)

    @property
    @abstractmethod
    def eta(self) -> Array:
        """Return the sum of the terms in each row used, without the exposure."""

    @property
    @abstractmethod
    def phrases(self) -> Phrases: ...

    @property
    def scarcer_outcome(self) -> tuple[float, str]:
        """Return the number of cases that limits what the data can tell, and what they are."""
        return float(self.weighted_counts.events.sum()), "event"

    def log_exposure(self, points: Points) -> Array | float:
        """A point that gives none is for one unit."""
        if not ((exposure := self.data.exposure) and exposure.name in points):
            return 0.0
        sizes = points[exposure.name]
        for point in np.flatnonzero(sizes < 0)[:1].tolist():
            found = f"{quoted(exposure.name)} is {sizes[point]:.15g}"
            raise XlregError(f"In row {point + 1} of the new points, {found}, but an exposure cannot be negative.")
        return self.forward(sizes)

    def forward(self, y: Array) -> Array:
        return np.asarray(self.counts.link.eta(y))

    def back(self, fitted: Array) -> Array:
        return np.asarray(self.counts.link.mean(fitted))

    def back_formula(self, fitted: str) -> str:
        return self.counts.link.mean_formula(fitted)

    @cached_property
    def observed(self) -> Array:
        return self.response

    @cached_property
    def fitted(self) -> Array:
        return self.eta + self.log_exposure(self.points)

    @property
    def misses(self) -> Array:
        return self.response - self.means

    @property
    def y_label(self) -> str:
        return self.phrases.link

    @property
    def prediction_note(self) -> str:
        return f"{self.phrases.quantity}; Std error is of {self.phrases.link}"
