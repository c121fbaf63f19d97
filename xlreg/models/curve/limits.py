"""The confidence limits of a curve's parameters."""

import numpy as np

from xlreg.models.curve.fit import CurveFit
from xlreg.models.curve.minima import is_upside_down
from xlreg.models.curve.solution import Solution
from xlreg.models.curve.starts import parameter_sizes
from xlreg.numerics.distributions import critical_t
from xlreg.numerics.nonlinear.problem import Trials
from xlreg.numerics.nonlinear.profile import profile_limits
from xlreg.numerics.nonlinear.search import distinct
from xlreg.numerics.precise import Array, quiet

NEAREST_GAPS = 8
EVEN = 1e-8  # residuals below this share of y leave a profile nothing but rounding, and the curve is straight that near


def allowed_rise(model: CurveFit) -> float:
    """This is how far the sum of squares has risen at the limit of one parameter."""
    return (critical_t(min(model.residual_df, model.most_df), model.options.level) * model.s) ** 2


@quiet
def profile(model: CurveFit) -> Array:
    """Return a lower and an upper limit for each name. One that does not exist is NaN."""
    values, solution, definition = model.reached.values, model.solution, model.definition
    if not model.fit.residual_length > EVEN * model.total_length or not model.residual_df:
        return _even_limits(model)
    limits = np.full((len(values), 2), np.nan)
    limits[definition.free] = _limits(model, solution, definition.free, _rivals(model))
    for j, name in enumerate(definition.derived, len(definition.parameters)):
        if np.isfinite(values[j]) and definition.sources(name):
            limits[j] = _derived_limits(model, name, limits)
    return limits


def _derived_limits(model: CurveFit, name: str, limits: Array) -> Array:
    definition, solution, sources = model.definition, model.solution, model.definition.sources(name)
    if len(sources) == 1:
        ends = np.tile(model.parameters, (2, 1))
        ends[:, sources[0]] = limits[sources[0]]
        rises = definition.figure(name, model.parameters[None])[1][0, sources[0]] > 0
        return definition.figure(name, ends if rises else ends[::-1])[0]
    if found := definition.in_terms_of([name]):
        form, which = found
        problem = form.problem(model.x, solution.problem.y, solution.problem.root_weights)
        best = problem.projected(Trials.at(definition.converted(model.parameters[None], form), logged=form.logged))
        return _limits(model, Solution(form, problem, best, None), which, definition.converted(_rivals(model), form))
    return np.asarray(_even_limits(model)[definition.names.index(name)])  # a fixed parameter prevents a profile


def _even_limits(model: CurveFit) -> Array:
    margins: Array = np.outer(model.critical_t * model.standard_errors, [-1, 1])
    return margins + model.coefficients.values[:, None]


def _rivals(model: CurveFit) -> Array:
    """Return other sets of parameters from which a profile may find a lower valley than the one that it is in."""
    solution, named = model.solution, model.definition.named
    if named and named.grids.get(named.place) == "corner" and named.place not in model.definition.fixed:
        # A corner may have a valley in each gap between two values of x.
        j, x = model.definition.parameters.index(named.place), np.unique(model.x)
        middles = (x[1:] + x[:-1]) / 2
        nearest = middles[np.argsort(np.abs(middles - model.parameters[j]))[:NEAREST_GAPS]]
        return np.where(np.arange(len(model.parameters)) == j, nearest[:, None], model.parameters)
    others = distinct(solution.minima or solution.best)
    is_other = np.abs(others.squares / solution.best.squares[0] - 1) > 1e-3
    is_other &= ~is_upside_down(model.definition, others.parameters)
    return others.take(is_other & (others.squares < solution.best.squares[0] + allowed_rise(model))).parameters[:3]


def _limits(model: CurveFit, solution: Solution, which: list[int], rivals: Array) -> Array:
    sample = slice(None, None, model.n // 1000 + 1)
    typical = parameter_sizes(solution.definition, model.x[:, sample], model.observed[sample]).typical
    covariance = solution.roots[0] @ solution.roots[0].T
    return profile_limits(solution.problem, solution.best, allowed_rise(model), covariance, typical, which, rivals)
