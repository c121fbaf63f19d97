"""The best fit of a curve to each of several responses that share their x."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlreg.language.equation_values import evaluate
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.minima import find_minima, finish, follow_start
from xlreg.numerics.nonlinear.problem import Mask, Problem, Trials
from xlreg.numerics.nonlinear.triangular import inverse, lengths, triangulate
from xlreg.numerics.precise import Array, quiet

TANGLED = 1e-11  # a derivative with no more than this share of its length left by the others has no error to give
LOST = 100  # a parameter that is still moving, and whose error is this many times its size, is running off


@dataclass(frozen=True)
class Solution:
    definition: Definition
    problem: Problem
    best: Trials  # one for each response; not `settled` where the search failed
    minima: Trials | None  # all that the search found; None if the user's start made it needless

    @cached_property
    @quiet
    def _triangle(self) -> Array:
        return triangulate(self.problem.linearized(self.best, self.problem.free))

    @cached_property
    @quiet
    def roots(self) -> Array:
        """These are responses × parameters × free ones. Each times its transpose is the covariance if S is 1."""
        roots = np.zeros((len(self.definition.parameters), len(self.problem.free), len(self.best.squares)))
        roots[self.problem.free] = inverse(self._triangle)
        return roots.transpose(2, 0, 1)

    @cached_property
    @quiet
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
    @quiet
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
    @quiet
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


@quiet
def in_null_space(gradients: Array) -> Mask:
    """Mark which of these rows take part in a sum of them that is zero."""
    scaled = np.nan_to_num(gradients / lengths(gradients)[:, None])
    _, sizes, directions = np.linalg.svd(np.linalg.qr(scaled.T, mode="r"))
    null = directions[np.count_nonzero(sizes > TANGLED) :]
    return np.asarray((null**2).sum(axis=0) > 1e-6)


@quiet
def solve(definition: Definition, x: Array, y: Array, root_weights: Array | None) -> Solution:
    """`x` is columns × rows, and `y` responses × rows."""
    if definition.start:
        problem = definition.problem(x, y, root_weights)
        started = Solution(definition, problem, finish(definition, problem, follow_start(definition, problem)), None)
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
    minima = find_minima(definition, problem)
    best = Trials.at(np.full((len(y), len(definition.parameters)), np.nan), np.arange(len(y)))
    firsts = minima.firsts()
    best.put(firsts.response, firsts)
    return Solution(definition, problem, finish(definition, problem, best), minima)
