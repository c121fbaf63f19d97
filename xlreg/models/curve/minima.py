"""Which search a curve gets, and which of the minima that it finds is the fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlreg import limits
from xlreg.errors import FitError, name_key
from xlreg.language.curves import Named
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.starts import GRIDS, parameter_sizes
from xlreg.numerics.nonlinear.descent import descend, polish
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.search import SAME, sampled, search_drawn, search_grid
from xlreg.numerics.precise import Array, quiet

ROUNDS = 12  # of draws, for a typed equation: about a second
GRID_STEPS, TRIAL_STEPS, LAST_STEPS = 150, 25, 1000  # of a descent. A curve that suits its data needs few.
ABOUT_AS_GOOD = 4  # residual variances: the rise in the sum of squares at the 95% limit of one parameter


@quiet
def find_minima(definition: Definition, problem: Problem) -> Trials:
    """Search with no start. The minima are in the order of the responses, and each one's best comes first."""
    if named := definition.named:
        sample = sampled(problem, limits.CURVE_SEARCH_ROWS)
        found = _from_grid(definition, named, sample)
        if definition.fixed:
            found = Trials.joined([found, _from_free_fit(definition, named, sample)])
    else:
        steps = len(definition.equation.steps)
        sample = sampled(problem, max(100, limits.CURVE_DRAW_WORK // steps))
        rounds = max(2, min(ROUNDS, ROUNDS * limits.CURVE_DRAW_WORK // (sample.x.shape[1] * steps)))
        responses = map(sample.of_response, range(len(sample.y)))
        found = search_drawn(sample, [parameter_sizes(definition, own.x, own.y[0]).draw for own in responses], rounds)
    found = _ranked(definition, problem, found)
    if sample is not problem:
        leaders = _leaders(found, 1 if definition.is_trial else 4)
        found = _ranked(definition, problem, descend(problem, leaders, _last_steps(definition, problem)))
    return found


@quiet
def follow_start(definition: Definition, problem: Problem) -> Trials:
    """For each response, find the minimum that the user's start leads to. What has no start is searched for."""
    given = definition.start | definition.fixed
    starts = np.tile(np.nan_to_num(definition.values(given)), (len(problem.y), 1))
    unset = [j for j in problem.nonlinear if definition.parameters[j] not in given]
    if unset:
        firsts = find_minima(replace(definition, fixed=given), replace(problem, nonlinear=unset)).firsts()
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


def finish(definition: Definition, problem: Problem, best: Trials) -> Trials:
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
    free = replace(definition, fixed={})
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
