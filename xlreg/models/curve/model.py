"""As a fitted model, a curve also has the limits of its parameters."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

import numpy as np

from xlreg.models.curve import many
from xlreg.models.curve.fit import CurveFit
from xlreg.models.curve.solution import Solution, is_upside_down
from xlreg.models.curve.starts import parameter_sizes
from xlreg.models.model import Brief, Source
from xlreg.numerics.distributions import critical_t
from xlreg.numerics.nonlinear.problem import Trials
from xlreg.numerics.nonlinear.profile import profile_limits
from xlreg.numerics.nonlinear.search import distinct
from xlreg.numerics.precise import Array, Indices
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import titles
from xlreg.results.table import Value
from xlreg.wording import joined

NEAREST_GAPS = 8
EVEN = 1e-8  # residuals below this share of y leave a profile nothing but rounding, and the curve is straight that near


class CurveModel(CurveFit):
    key, kind, title = "curve", "a curve", "Curve fit"
    own_options = frozenset({"curve", "start", "fix", "transform", "terms"})
    own_checks = "curves"

    @property
    def allowed_rise(self) -> float:
        """This is how far the sum of squares has risen at the limit of one parameter."""
        return (critical_t(min(self.residual_df, self.most_df), self.options.level) * self.s) ** 2

    @cached_property
    def profile_limits(self) -> Array:
        """Return a lower and an upper limit for each name. One that does not exist is NaN."""
        values, solution, definition = self.reached.values, self.solution, self.definition
        even = np.column_stack(self.coefficients.limits(self.critical_t))
        if not self.fit.residual_length > EVEN * self.total_length or not self.residual_df:
            return even
        limits = np.full((len(values), 2), np.nan)
        limits[definition.free] = self._profiled(solution, definition.free, self._rivals())
        for j, name in enumerate(definition.derived, len(definition.parameters)):
            if np.isfinite(values[j]) and definition.sources(name):
                limits[j] = self._derived_limits(name, limits, even[j])
        return limits

    def _derived_limits(self, name: str, limits: Array, even: Array) -> Array:
        definition, solution, sources = self.definition, self.solution, self.definition.sources(name)
        if len(sources) == 1:
            ends = np.tile(self.parameters, (2, 1))
            ends[:, sources[0]] = limits[sources[0]]
            rises = definition.figure(name, self.parameters[None])[1][0, sources[0]] > 0
            return definition.figure(name, ends if rises else ends[::-1])[0]
        if found := definition.in_terms_of([name]):
            form, which = found
            problem = form.problem(self.x, solution.problem.y, solution.problem.root_weights)
            best = problem.projected(Trials.at(definition.converted(self.parameters[None], form), logged=form.logged))
            rivals = definition.converted(self._rivals(), form)
            return self._profiled(Solution(form, problem, best, None), which, rivals)
        return even  # a fixed parameter prevents a profile

    def _rivals(self) -> Array:
        """Return other sets of parameters from which a profile may find a lower valley than the one that it is in."""
        solution, named = self.solution, self.definition.named
        if named and named.grids.get(named.place) == "corner" and named.place not in self.definition.fixed:
            # A corner may have a valley in each gap between two values of x.
            j, x = self.definition.parameters.index(named.place), np.unique(self.x)
            middles = (x[1:] + x[:-1]) / 2
            nearest = middles[np.argsort(np.abs(middles - self.parameters[j]))[:NEAREST_GAPS]]
            return np.where(np.arange(len(self.parameters)) == j, nearest[:, None], self.parameters)
        others = distinct(solution.minima or solution.best)
        is_other = np.abs(others.squares / solution.best.squares[0] - 1) > 1e-3
        is_other &= ~is_upside_down(self.definition, others.parameters)
        return others.take(is_other & (others.squares < solution.best.squares[0] + self.allowed_rise)).parameters[:3]

    def _profiled(self, solution: Solution, which: list[int], rivals: Array) -> Array:
        sample = slice(None, None, self.n // 1000 + 1)
        typical = parameter_sizes(solution.definition, self.x[:, sample], self.observed[sample]).typical
        covariance, rise = solution.roots[0] @ solution.roots[0].T, self.allowed_rise
        return profile_limits(solution.problem, solution.best, rise, covariance, typical, which, rivals)

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """A profile rests on the classical errors, so robust ones have limits that are even about the estimate."""
        lower, upper = super().limits if self.sandwich else self.profile_limits.T
        return lower, upper

    def group_fits(self, members: Sequence[Indices]) -> Sequence[Self | None]:
        return many.group_fits(self, members)

    def cost_of_sharing(self, fits: Sequence[Self], names: Sequence[str]) -> float:
        return many.shared_deviance(fits, names) - sum(fit.deviance for fit in fits)

    @classmethod
    def briefs(cls, models: Sequence[Self]) -> list[Brief | None]:
        return many.briefs(models)

    @property
    def sources(self) -> list[Source]:
        """A curve has no sum of squares of its own, since its fitted values and residuals need not add up."""
        return [Source(glossary.RESIDUAL, self.residual_df, self.deviance)]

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
        fixed, lost, notes = self.fixed, self.without_estimate, [self.equation_in_names]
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
