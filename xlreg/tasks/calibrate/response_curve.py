"""A model of one predictor can be read backwards, from a response to x."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array
from xlreg.numerics.roots import find_roots
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory

LIMITS = {laboratory.DETECTION_LIMIT: 3.3, laboratory.QUANTITATION_LIMIT: 10}  # times the scatter, as in ICH Q2
FURTHEST = 1e9  # in widths of the standards: an interval that is wider has no bound


class Readings(NamedTuple):
    estimates: Array  # NaN where the curve never gives the response, or gives it twice among the standards
    crossings: np.ndarray  # how often it gives it among the standards
    turns: bool  # whether the curve turns among the standards


class ResponseCurve:
    def __init__(self, model: Model, job: str) -> None:
        self.model, self.name = model, model.only_predictor(job)
        self.x = model.values[self.name]
        self.least, self.most = model.ranges[self.name]
        self.width = self.most - self.least or abs(self.most)

    def __call__(self, x: Array) -> Array:
        return self.model.fitted_at({self.name: x})

    def read(self, responses: Array) -> Readings:
        least, most, width = self.most - self.width, self.most, self.width
        outward = width * np.geomspace(1e-3, FURTHEST, 400)
        towards_zero = np.outer([least, most], np.geomspace(1e-30, 1, 200)).ravel()  # a log has its edge there
        grid = np.unique([*(least - outward), *np.linspace(least, most, 1001), *(most + outward), *towards_zero])
        heights = self(grid)
        moving = np.append(True, np.diff(heights) != 0)
        grid, heights = grid[moving], heights[moving]
        slopes = np.nan_to_num(np.sign(np.diff(heights)))
        ends = [0, *(np.flatnonzero(np.diff(slopes)) + 1), len(slopes)]
        branches = [(a, b) for a, b in pairwise(ends) if a < b and slopes[a] and grid[a] < most and grid[b] > least]

        roots = np.full((len(branches) + 1, len(responses)), np.nan)
        for branch_roots, (a, b) in zip(roots, branches, strict=False):
            after = a + np.searchsorted(slopes[a] * heights[a : b + 1], slopes[a] * responses).clip(1, b - a)
            branch_roots[:] = find_roots(lambda x, which: self(x) - responses[which], grid[after - 1], grid[after], 0)
        outside = np.nan_to_num(np.maximum(least - roots, roots - most), nan=np.inf)
        crossings = (outside <= 1e-12 * width).sum(axis=0)
        nearest = roots[outside.argmin(axis=0), np.arange(len(responses))]
        return Readings(np.where(crossings > 1, np.nan, nearest), crossings, len(branches) > 1)

    @property
    def measures_amounts(self) -> bool:
        """A concentration starts from nothing. A year or a temperature does not, and has no limit of detection."""
        return 0 <= self.least <= self.most / 2 and not self.model.data.predictors[self.name].is_date

    @cached_property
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
        heights = self(self.least + step * np.array([-2, -1, 1, 2]))
        slope = float(abs(heights @ [1, -8, 8, -1]) / (12 * step))  # by five points, which is exact up to a quartic
        return slope if slope * self.width > 1e-9 * np.ptp(self.model.observed) else np.nan

    def _where_it_has_risen(self, rises: Array) -> Array:
        """A curve such as a sigmoid starts flat, so its first slope says nothing."""
        blank, lowest, highest = self(np.array([0.0, self.least, self.most]))
        start = blank if np.isfinite(blank) else lowest
        return self.read(start + np.sign(highest - lowest) * rises).estimates
