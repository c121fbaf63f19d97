"""A curve as a fitted model."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np
from numpy.typing import NDArray

from xlreg.design.observations import Points
from xlreg.language.equation_values import evaluate
from xlreg.models.curve import groups, many, refusals
from xlreg.models.curve.definition import Definition, define
from xlreg.models.curve.equation import equation_in_names, equation_in_numbers
from xlreg.models.curve.limits import profile
from xlreg.models.curve.solution import Solution, solve
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Brief, Source
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.measures import Measures, length
from xlreg.numerics.nonlinear.tangent import TangentFit
from xlreg.numerics.precise import Array, Pair, quiet
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import sections as titles
from xlreg.results.table import Value
from xlreg.wording import joined


class CurveModel(LeastSquaresModel):
    key, kind, title = "curve", "a curve", "Curve fit"
    own_options = frozenset({"curve", "start", "fix", "transform", "terms"})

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
        refusals.check_data(self)
        root_weights = None if self.weights is None else np.sqrt(self.weights)[None]
        return solve(self.asked, self.x, self.observed[None], root_weights)

    @cached_property
    def definition(self) -> Definition:
        """As it was fitted."""
        return self.solution.definition if self.asked.needs_origin(self.x) else self.asked

    @cached_property
    def parameters(self) -> Array:
        refusals.check_solution(self)
        parameters: Array = self.solution.best.parameters[0]
        return parameters

    @cached_property
    def fitted(self) -> Array:
        return self.fitted_at(self.values)

    def fitted_at(self, points: Points) -> Array:
        fitted: Array = evaluate(self.definition.equation, self.parameters[None], self.columns(points))[0, 0]
        return fitted

    def gradient(self, points: Points) -> Array:
        """By each parameter; zeros for one that is fixed."""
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
        """Where the search stopped. These values draw the curve, but one that runs off is no estimate."""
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

    @cached_property
    def profile_limits(self) -> Array:
        return profile(self)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """A profile rests on the classical errors, so robust ones have limits that are even about the estimate."""
        lower, upper = super().limits if self.sandwich else self.profile_limits.T
        return lower, upper

    @quiet
    def predict(self, points: Points) -> Prediction:
        fitted = self.fitted_at(points)
        coordinates = self.fit.at([Pair(column) for column in self.gradient(points)])[1]
        coordinates[~np.isfinite(fitted)] = np.nan
        prediction = self.prediction_from(points, np.where(np.isinf(fitted), np.nan, fitted), coordinates)
        # With one predictor its range says all. A steep part between two doses is uncertain, but is no extrapolation.
        return prediction if len(self.values) > 1 else replace(prediction, remote=False)

    @cached_property
    def total_length(self) -> np.float64:
        return length(self.fit.weighted(self.observed - self.fit.mean(self.observed)))

    @cached_property
    def measures(self) -> Measures:
        fit, log_weights = self.fit, 0.0 if self.weights is None else np.log(self.weights).sum()
        unused = np.float64(np.nan)  # a curve's sums of squares do not add up to the total
        return Measures(fit.n, fit.n - fit.df, True, unused, fit.residual_length, self.total_length, log_weights)

    @property
    def r_squared(self) -> float:
        return float(1 - self.measures.share(self.fit.residual_length))

    def group_fits(self, members: Sequence[NDArray[np.intp]]) -> Sequence[Self | None]:
        return groups.group_fits(self, members)  # type: ignore[return-value]

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float:
        return groups.shared_deviance(fits, names) - sum(fit.deviance for fit in fits)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        return many.responses(models)

    def equation(self) -> str:
        return f"{self.y_label} = {equation_in_numbers(self)}"

    @property
    def sources(self) -> list[Source]:
        """A curve has no sum of squares of its own, since its fitted values and residuals need not add up."""
        return [Source(glossary.RESIDUAL, self.residual_df, self.deviance)]

    @property
    def fixed(self) -> Mapping[str, float]:
        return self.asked.fixed

    @property
    def headline_figures(self) -> dict[Field, Value]:
        """A named curve leads with its main parameter, unless that is a date or is not pinned down."""
        if self.definition.named and not self.data.predictors[self.numeric[0]].is_date:
            j = self.names.index(main := next(iter(self.definition.named.meanings)))
            if self.limits[0][j] <= self.coefficients.values[j] <= self.limits[1][j]:
                return {named(main): self.coefficients.values[j], **self.figures}
        return self.figures

    def notes_on(self, table: Field) -> list[str]:
        if table != titles.COEFFICIENTS:
            return []
        fixed, lost, notes = self.fixed, self.without_estimate, [equation_in_names(self)]
        if fixed:
            notes.append(f"{joined(fixed, len(fixed))} {'was' if len(fixed) == 1 else 'were'} fixed, not estimated.")
        if lost:
            names = joined(lost, len(lost))
            notes.append(f"The data gives no best value of {names}. The curve still holds within the data.")
        if not self.sandwich:
            notes.append("The limits come from the profile of the sum of squares, so they need not be symmetric.")
        if np.isnan(self.limits)[:, self.definition.free].any() and self.residual_df > 0:
            notes.append("A limit of #N/A means that the data sets none on that side.")
        return notes
