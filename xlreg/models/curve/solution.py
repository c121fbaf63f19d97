"""One search finds the best fit of a curve to each of several responses that share their x."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.errors import FitError, name_key
from xlreg.language.curves import Named
from xlreg.language.equation_values import evaluate
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.starts import GRIDS, parameter_sizes
from xlreg.numerics.nonlinear.descent import descend, polish
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.search import SAME, sampled, search_drawn, search_grid
from xlreg.numerics.nonlinear.triangular import inverse, triangulate
from xlreg.numerics.precise import Array, Mask, lengths

TANGLED = 1e-11  # a derivative with no more than this share of its length left by the others has no error to give
LOST = 100  # a parameter that is still moving, and whose error is this many times its size, is running off
GRID_STEPS, TRIAL_STEPS, LAST_STEPS = 150, 25, 1000  # of a descent. A curve that suits its data needs few.
ABOUT_AS_GOOD = 4  # residual variances: the rise in the sum of squares at the 95% limit of one parameter


@dataclass(frozen=True)
class Solution:
    definition: Definition
    problem: Problem
    best: Trials  # one for each response; not `settled` where the search failed
    minima: Trials | None  # all that the search found; None if the user's start made it needless

    @cached_property
    def _triangle(self) -> Array:
        return triangulate(self.problem.linearized(self.best, self.problem.free))

    @cached_property
    def roots(self) -> Array:
        """These are responses × parameters × free ones. Each times its transpose is the covariance if S is 1."""
        roots = np.zeros((len(self.definition.parameters), len(self.problem.free), len(self.best.squares)))
        roots[self.problem.free] = inverse(self._triangle)
        return roots.transpose(2, 0, 1)

    @cached_property
    def tangled(self) -> Mask:
        """For each response, mark the parameters that can change together with no change in the fitted values."""
        free, tangled, r = self.problem.free, np.zeros(self.best.parameters.shape, bool), self._triangle[:, :-1]
        is_apart = (r.diagonal() > TANGLED * lengths(r.T)).all(axis=1)
        for response in np.flatnonzero(~is_apart & self.best.settled):
            tangled[response, free] = in_null_space(self.problem.linearized(self.best.take([response]), free)[:-1, 0])
        return tangled

    def of_response(self, response: int) -> "Solution":
        best = self.best.take([response])._replace(response=np.zeros(1, np.intp))
        return Solution(self.definition, self.problem.of_response(response), best, None)

    @cached_property
    def runs_off(self) -> Mask:
        """For each response, mark the parameters with no best value, since the fit would go on improving without end.

        The curve itself has settled by then, so its predictions and its scatter hold.
        """
        best, promise = self.best, (self._triangle[:, -1] ** 2).sum(axis=0)
        is_moving = promise > 1e-12 * best.squares + 1e4 * self.problem.rounding(best.response)
        errors = lengths(self.roots) * np.sqrt(best.squares / self.problem.y.shape[1])[:, None]
        # One that cannot be zero may have stopped only because the fit no longer changes, as for a step's steepness.
        is_scale = self.definition.logged & np.isin(range(errors.shape[1]), self.problem.nonlinear)
        return np.asarray(self.tangled | ((is_moving[:, None] | is_scale) & (errors > LOST * np.abs(best.parameters))))

    @cached_property
    def has_no_estimate(self) -> Mask:
        """This is like `runs_off`, for each of the definition's names.

        A derived figure stays put if only the curve's shape runs off, or if its own error is small.
        """
        lost, definition = self.runs_off, self.definition
        if not (definition.named and definition.derived):
            return lost
        values, roots = definition.with_derived(self.best.parameters, self.roots, self.tangled)
        errors = lengths(roots) * np.sqrt(self.best.squares / self.problem.y.shape[1])[:, None]
        is_loose = ~(errors < np.abs(values))[:, len(definition.parameters) :]
        is_adrift = (lost & ~np.isin(definition.parameters, definition.named.shape)).any(axis=1, keepdims=True)
        return np.column_stack([lost, is_adrift & is_loose])


def in_null_space(gradients: Array) -> Mask:
    """Mark which of these rows take part in a sum of them that is zero."""
    scaled = np.nan_to_num(gradients / lengths(gradients)[:, None])
    _, sizes, directions = np.linalg.svd(np.linalg.qr(scaled.T, mode="r"))
    null = directions[np.count_nonzero(sizes > TANGLED) :]
    return np.asarray((null**2).sum(axis=0) > 1e-6)


def solve(definition: Definition, x: Array, y: Array, root_weights: Array | None) -> Solution:
    """`x` is columns × rows, and `y` responses × rows."""
    if definition.start:
        problem = definition.problem(x, y, root_weights)
        started = Solution(definition, problem, _finish(definition, problem, _follow_start(definition, problem)), None)
        # A start that is far off may lead to where the curve is flat, or to nowhere.
        is_astray = ~started.best.settled | started.runs_off.any(axis=1)
        if not is_astray.any():
            return started
    found = unaided(definition, x, y, root_weights)
    if definition.start and found.definition is definition:
        is_kept = started.best.settled & (~is_astray | (started.best.squares <= found.best.squares * (1 + 1e-9)))
        found.best.put(is_kept, started.best.take(is_kept))
    return found


def unaided(definition: Definition, x: Array, y: Array, root_weights: Array | None) -> Solution:
    """A curve that was sought from another origin goes back to zero if its Y0 can be written down there."""
    if not definition.needs_origin(x):
        return _searched(definition, x, y, root_weights)
    near = _searched(definition.rewritten(float(x.min())), x, y, root_weights)
    problem, y0 = definition.problem(x, y, root_weights), definition.parameters.index("Y0")

    def from_zero(trials: Trials) -> Trials:
        parameters = trials.parameters.copy()
        parameters[:, y0] = evaluate(near.definition.equation, parameters, np.zeros((1, 1)))[0, :, 0]
        return trials._replace(parameters=parameters)

    best = from_zero(near.best)
    change = problem.linearized(best, [])[0] - near.problem.linearized(near.best, [])[0]
    is_same = np.vecdot(change, change) <= 1e-18 * best.squares + 1e8 * problem.rounding(best.response)
    has_variance = np.abs(np.log10(np.abs(best.parameters[:, y0]))) < 140  # its square must be a number too
    if not (is_same & has_variance)[best.settled].all():
        return near
    return Solution(definition, problem, best, near.minima and from_zero(near.minima))


def _searched(definition: Definition, x: Array, y: Array, root_weights: Array | None) -> Solution:
    problem = definition.problem(x, y, root_weights)
    minima = _find_minima(definition, problem)
    best = Trials.at(np.full((len(y), len(definition.parameters)), np.nan), np.arange(len(y)))
    firsts = minima.firsts()
    best.put(firsts.response, firsts)
    return Solution(definition, problem, _finish(definition, problem, best), minima)


def _find_minima(definition: Definition, problem: Problem) -> Trials:
    """Search with no start. The minima are in the order of the responses, and each one's best comes first."""
    if named := definition.named:
        sample = sampled(problem, limits.CURVE_SEARCH_ROWS)
        found = _from_grid(definition, named, sample)
        if definition.fixed:
            found = Trials.joined([found, _from_free_fit(definition, named, sample)])
    else:
        steps = len(definition.equation.steps)
        sample = sampled(problem, max(100, limits.CURVE_DRAW_WORK // steps))
        affordable = limits.CURVE_ROUNDS * limits.CURVE_DRAW_WORK // (sample.x.shape[1] * steps)
        rounds = max(2, min(limits.CURVE_ROUNDS, affordable))
        responses = map(sample.of_response, range(len(sample.y)))
        found = search_drawn(sample, [parameter_sizes(definition, own.x, own.y[0]).draw for own in responses], rounds)
    found = _ranked(definition, problem, found)
    if sample is not problem:
        leaders = _leaders(found, 1 if definition.is_trial else 4)
        found = _ranked(definition, problem, descend(problem, leaders, _last_steps(definition, problem)))
    return found


def _follow_start(definition: Definition, problem: Problem) -> Trials:
    """For each response, find the minimum that the user's start leads to. What has no start is searched for."""
    given = definition.start | definition.fixed
    starts = np.tile(np.nan_to_num(definition.values(given)), (len(problem.y), 1))
    unset = [j for j in problem.nonlinear if definition.parameters[j] not in given]
    if unset:
        firsts = _find_minima(replace(definition, fixed=given), replace(problem, nonlinear=unset)).firsts()
        starts[firsts.response] = firsts.parameters
    # Steps by factors keep the signs that were given, where a change of sign would give the same curve.
    each = np.arange(len(starts))
    by_factors, by_sums = (
        descend(problem, Trials.at(starts, each, logged), _last_steps(definition, problem))
        for logged in (starts != 0, definition.logged)
    )
    is_as_good = by_factors.settled & (by_factors.squares <= by_sums.squares * (1 + SAME) + problem.rounding(each))
    by_sums.put(is_as_good, by_factors.take(is_as_good))
    return _upright(definition, problem, by_sums)


def _finish(definition: Definition, problem: Problem, best: Trials) -> Trials:
    """Take the minima to their last digits. One that is still not `settled` is a failure."""
    best.logged[:] = definition.logged
    slow = ~best.settled & np.isfinite(best.squares)
    best.put(slow, descend(problem, best.take(slow), _last_steps(definition, problem)))
    return polish(problem, best, _last_steps(definition, problem))


def _last_steps(definition: Definition, problem: Problem) -> int:
    most = TRIAL_STEPS if definition.is_trial else LAST_STEPS
    return min(most, max(30, limits.CURVE_DESCENT_WORK // problem.work))


def _from_grid(definition: Definition, named: Named, problem: Problem) -> Trials:
    x = np.unique(problem.x)
    axes = {j: GRIDS[named.grids[definition.parameters[j]]](x) for j in problem.nonlinear}
    if named.mirrored and definition.fixed.keys() <= {named.place}:
        hill = definition.parameters.index("Hill")
        axes[hill] = axes[hill][axes[hill] > 0]
    shape = [len(axis) for axis in axes.values()] or [1]
    grid = np.tile(np.nan_to_num(definition.values(definition.fixed)), (*shape, 1))
    for j, values in zip(axes, np.meshgrid(*axes.values(), indexing="ij"), strict=True):
        grid[..., j] = values
    if named.rates:
        grid[is_upside_down(definition, grid)] = np.nan
    return search_grid(
        problem, grid, definition.logged, named.starts, TRIAL_STEPS if definition.is_trial else GRID_STEPS
    )


def _from_free_fit(definition: Definition, named: Named, problem: Problem) -> Trials:
    """A fixed parameter can leave a valley too narrow for the grid. It is often near the fit with none fixed."""
    free = replace(definition, fixed={}, is_trial=False)
    whole = free.problem(problem.x, problem.y, problem.root_weights)
    found = _ranked(free, whole, _from_grid(free, named, whole)).firsts()
    held = [j for j in whole.free if j not in problem.free]
    found.parameters[:, held] = definition.values(definition.fixed)[held]
    return descend(problem, found, GRID_STEPS)


def _upright(definition: Definition, problem: Problem, trials: Trials) -> Trials:
    """Put Top above Bottom and the fast rate above the slow, wherever the same curve can be drawn that way round."""
    for turn in _turns(definition, problem):
        which = np.flatnonzero(is_upside_down(definition, trials.parameters))
        if not len(which):
            break
        turned = trials.take(which)
        turned = problem.in_batches(problem.projected, turned._replace(parameters=turned.parameters @ turn))
        is_same = turned.squares <= trials.squares[which] * (1 + 1e-6) + 1e4 * problem.rounding(turned.response)
        is_same &= ~is_upside_down(definition, turned.parameters)
        trials.put(which[is_same], turned.take(is_same))
    return trials


def _turns(definition: Definition, problem: Problem) -> Iterator[Array]:
    """Each is a matrix that changes the sign of one parameter, or swaps two rates."""
    named, same = definition.named, np.eye(len(definition.parameters))
    for j in reversed(problem.nonlinear):
        if not named or definition.parameters[j] == "Hill":  # a negative EC50 is no dose
            yield same - 2 * np.diag(same[j])
    if named and named.rates and len(problem.nonlinear) == 2:
        first, second = same[problem.nonlinear]
        yield same - np.outer(first - second, first - second)


def is_upside_down(definition: Definition, parameters: Array) -> np.ndarray:
    """A typed equation that uses the names Bottom and Top means the same by them."""
    names = [name_key(name) for name in definition.parameters]
    low, high = map(name_key, (definition.named and definition.named.rates) or ("Bottom", "Top"))
    if low not in names or high not in names:
        return np.zeros(parameters.shape[:-1], bool)
    return np.asarray(parameters[..., names.index(high)] < parameters[..., names.index(low)])


def _ranked(definition: Definition, problem: Problem, trials: Trials) -> Trials:
    """Of fits that are about as good, one with Top above Bottom comes first."""
    trials = _upright(definition, problem, trials.take(np.isfinite(trials.squares)))
    handicap = ABOUT_AS_GOOD / max(1, problem.x.shape[1] - len(problem.free))
    squares = trials.squares * (1 + handicap * is_upside_down(definition, trials.parameters))
    ranked = trials.take(np.lexsort((squares, trials.response)))
    if definition.is_trial and not ranked.firsts().settled.any():
        raise FitError("The search found no best fit.")
    return ranked


def _leaders(ranked: Trials, most: int) -> Trials:
    """Keep the few minima of a sample that could be the best of all the rows."""
    first = np.searchsorted(ranked.response, ranked.response)
    is_new = np.abs(np.diff(ranked.squares, prepend=0)) > SAME * ranked.squares
    is_new[first] = True
    rank = np.cumsum(is_new)
    return ranked.take(is_new & (rank - rank[first] < most) & (ranked.squares <= 1.5 * ranked.squares[first]))
