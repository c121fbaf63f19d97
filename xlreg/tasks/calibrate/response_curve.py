"""A model of one predictor, read backwards: from a response to x."""

from functools import cached_property

import numpy as np

from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics import calibration
from xlreg.numerics.precise import Array, quiet
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory

LIMITS = {laboratory.DETECTION_LIMIT: 3.3, laboratory.QUANTITATION_LIMIT: 10}  # times the scatter, as in ICH Q2


class ResponseCurve:
    def __init__(self, model: Model, job: str) -> None:
        self.model, self.name = model, model.only_predictor(job)
        self.x = model.values[self.name]
        self.least, self.most = model.ranges[self.name]
        self.width = self.most - self.least or abs(self.most)

    def __call__(self, x: Array) -> Array:
        return self.model.fitted_at({self.name: x})

    def read(self, responses: Array) -> calibration.Readings:
        return calibration.read_back(self, self.most - self.width, self.most, responses)

    @property
    def measures_amounts(self) -> bool:
        """Whether x could be a concentration, which starts from nothing. A year or a temperature has no such limit."""
        return 0 <= self.least <= self.most / 2 and not self.model.data.predictors[self.name].is_date

    @cached_property
    @quiet
    def limits(self) -> dict[Field, float]:
        """These are the limits of detection and quantitation. A model with no scatter has none."""
        model, times = self.model, np.array(list(LIMITS.values()))
        if not isinstance(model, LeastSquaresModel):
            return {}
        weight = 1.0 if model.weights is None else model.weights[self.x == self.least].mean()
        rises = times * model.s / np.sqrt(weight)
        found = rises / self._first_slope() if isinstance(model, TermsModel) else self._where_it_has_risen(rises)
        return dict(zip(LIMITS, found.tolist(), strict=True))

    @property
    def limits_method(self) -> str:
        is_uneven = self.model.weights is not None or bool(self.model.transform)
        times = f"3.3 and 10 times the scatter{' at the lowest standard' if is_uneven else ''}"
        if isinstance(self.model, TermsModel):
            return f"The limits of detection and quantitation are {times}, over the slope (ICH Q2)."
        return f"The limits of detection and quantitation are where the curve has moved from the blank by {times}."

    def _first_slope(self) -> float:
        factors = [factor for term in self.model.data.terms for factor in term]
        is_polynomial = all(not factor.function and factor.power in (1, 2, 3, 4) for factor in factors)
        step = 1e-3 * (self.width if is_polynomial else min(abs(self.least) or self.width, self.width))
        slope = abs(calibration.slope_at(self, self.least, step))
        return slope if slope * self.width > 1e-9 * np.ptp(self.model.observed) else np.nan

    def _where_it_has_risen(self, rises: Array) -> Array:
        """A curve such as a sigmoid starts flat, so its first slope says nothing."""
        blank, lowest, highest = self(np.array([0.0, self.least, self.most]))
        start = blank if np.isfinite(blank) else lowest
        return self.read(start + np.sign(highest - lowest) * rises).estimates
