"""A curve is fitted to one set of rows."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import compress

import numpy as np

from xlreg.design.observations import Points
from xlreg.language.equation_text import equation_text
from xlreg.language.equation_values import evaluate
from xlreg.language.tokens import bracketed
from xlreg.models.curve import refusals
from xlreg.models.curve.definition import Definition, define
from xlreg.models.curve.solution import Solution, solve
from xlreg.models.equation import ALL_DIGITS, FEWEST_DIGITS, rounded
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import Measures, length
from xlreg.numerics.precise import Array, Pair

ROUNDING = 1e-14  # residuals that are this share of y are those of an exact fit


class TangentFit(Fit):
    """Errors, leverages and tests follow from a linear fit on the gradient, but the residuals are the curve's own.

    The two differ where the minimum is at a corner or at infinity, for there the tangent promises more.
    """

    def __init__(
        self, parameters: Array, free: int, gradient: Array, observed: Array, fitted: Array, weights: Array | None
    ) -> None:
        """So many parameters are `free`. The others have a gradient of zeros."""
        misses = observed - fitted
        super().__init__([Pair(column) for column in gradient], Pair(misses), False, weights)
        self.coefficients, self.df = parameters, self.n - free
        self.exact = bool(length(self.weighted(misses)) <= ROUNDING * length(self.weighted(observed)))
        self._misses = 0 * misses if self.exact else misses
        self.residual_length = length(self.weighted(self._misses))
        self.s = self.residual_length / np.sqrt(self.df) if self.df else np.float64(np.nan)

    @property
    def residuals(self) -> Array:
        return self._misses


class CurveFit(LeastSquaresModel):
    """This is the part of a curve model on which its limits, and its fits to many groups or responses, are built."""

    @cached_property
    def asked(self) -> Definition:
        refusals.check_predictors(self)
        options = self.options
        return define(options.curve or "", options.start, options.fix, tuple(self.values), self.y.name)

    @cached_property
    def x(self) -> Array:
        return self.columns(self.values)

    def columns(self, points: Points) -> Array:
        return np.array([points[name] for name in self.asked.equation.columns], float)

    @cached_property
    def solution(self) -> Solution:
        """It may be a failure, which `parameters` refuses."""
        refusals.check_data(self, self.asked, self.x)
        root_weights = None if self.weights is None else np.sqrt(self.weights)[None]
        return solve(self.asked, self.x, self.observed[None], root_weights)

    @cached_property
    def definition(self) -> Definition:
        """This is the curve as it was fitted."""
        return self.solution.definition if self.asked.needs_origin(self.x) else self.asked

    @cached_property
    def parameters(self) -> Array:
        refusals.check_solution(self, self.solution)
        parameters: Array = self.solution.best.parameters[0]
        return parameters

    def fitted_at(self, points: Points) -> Array:
        fitted: Array = evaluate(self.definition.equation, self.parameters[None], self.columns(points))[0, 0]
        return fitted

    def gradient(self, points: Points) -> Array:
        """Differentiate by each parameter. One that is fixed gets zeros."""
        columns, free = self.columns(points), self.asked.free
        gradient = np.zeros((len(self.parameters), columns.shape[1]))
        gradient[free] = evaluate(self.definition.equation, self.parameters[None], columns, free)[:-1, 0]
        return gradient

    @cached_property
    def fit(self) -> TangentFit:
        gradient, free = self.gradient(self.values), len(self.asked.free)
        return TangentFit(self.parameters, free, gradient, self.observed, self.fitted, self.weights)

    @property
    def names(self) -> list[str]:
        return self.definition.names

    @cached_property
    def reached(self) -> Estimates:
        """This is where the search stopped. These values draw the curve, but one that runs off is no estimate."""
        root = self.inference.covariance_root(self.fit.root) if self.fit.rank else np.zeros((len(self.parameters), 1))
        root[[j for j in self.fit.dependencies if j not in self.asked.free]] = 0
        values, roots = self.definition.with_derived(self.parameters[None], root[None], self.solution.tangled)
        return Estimates(values[0], roots[0])

    @cached_property
    def coefficients(self) -> Estimates:
        unknown = np.where(self.solution.has_no_estimate[0], np.nan, 0)
        return Estimates(self.reached.values + unknown, self.reached.root + unknown[:, None])

    @property
    def without_estimate(self) -> list[str]:
        return list(compress(self.names, self.solution.has_no_estimate[0]))

    def predict(self, points: Points) -> Prediction:
        fitted = self.fitted_at(points)
        coordinates = self.fit.at([Pair(column) for column in self.gradient(points)])[1]
        coordinates[~np.isfinite(fitted)] = np.nan
        prediction = self.prediction_from(points, np.where(np.isinf(fitted), np.nan, fitted), coordinates)
        # With one predictor its range says all. A steep part between two doses is uncertain, but is no extrapolation.
        return prediction if len(self.values) > 1 else replace(prediction, remote=False)

    @cached_property
    def measures(self) -> Measures:
        fit, log_weights = self.fit, 0.0 if self.weights is None else np.log(self.weights).sum()
        total = length(fit.weighted(self.observed - fit.mean(self.observed)))
        unused = np.float64(np.nan)  # a curve's sums of squares do not add up to the total
        return Measures(fit.n, fit.n - fit.df, True, unused, fit.residual_length, total, log_weights)

    @property
    def r_squared(self) -> float:
        return float(1 - self.measures.share(self.fit.residual_length))

    @property
    def fixed(self) -> Mapping[str, float]:
        return self.asked.fixed

    def equation(self) -> str:
        """Write the equation with the fewest digits that move no fitted value by a hundredth of the scatter.

        A parameter that has no estimate keeps its name.
        """
        equation, tolerance = self.definition.equation, self.equation_tolerance
        for digits in range(FEWEST_DIGITS, ALL_DIGITS + 1):
            texts = [rounded(value, digits) for value in self.parameters]
            if np.abs(evaluate(equation, np.array([texts], float), self.x)[0, 0] - self.fitted).max() <= tolerance:
                break
        named = zip(self.names, texts, strict=False)
        return self._written([bracketed(name) if name in self.without_estimate else text for name, text in named])

    @property
    def equation_in_names(self) -> str:
        return self._written([*map(bracketed, self.names)])

    def _written(self, parameters: list[str]) -> str:
        equation = self.definition.equation
        return f"{self.y_label} = {equation_text(equation, parameters, [*map(bracketed, equation.columns)])}"
