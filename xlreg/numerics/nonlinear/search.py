"""The best minimum is found with no start. The work is bounded by counts, so every machine does the same."""

from collections.abc import Callable, Sequence

import numpy as np

from xlreg import limits
from xlreg.numerics.nonlinear.descent import descend
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.triangular import triangulate
from xlreg.numerics.precise import Array, Mask

SAME = 1e-7  # sums of squares that differ by less than this share belong to one minimum

# A round draws many starts, follows the most promising for a few steps, and the best of those further.
FOLLOWED, FIRST_STEPS, KEPT, FURTHER_STEPS = 32, 15, 6, 40

Draw = Callable[["np.random.Generator", int], Array]  # gives so many sets of parameters


def sampled(problem: Problem, most: int) -> Problem:
    """Take one row from each of so many stretches of x, at uneven gaps so that no wave is mistaken for another."""
    count = problem.x.shape[1]
    if count <= most:
        return problem
    places = ((np.arange(most) + np.random.default_rng(0).random(most)) * count / most).astype(np.intp)
    places[[0, -1]] = 0, count - 1
    return problem.in_rows(np.lexsort(problem.x)[places])


def screen(problem: Problem, candidates: Array) -> Array:
    """Return rough sums of squares, candidates × responses, with the linear parameters at their best.

    Each candidate's curve is computed once, and meets all the responses in a product of matrices.
    """
    size = max(1, min(40_000 // max(problem.y.shape), 2_000_000 // problem.work))  # to stay in the cache
    return np.concatenate([_screen(problem, candidates[at : at + size]) for at in range(0, len(candidates), size)])


def _screen(problem: Problem, candidates: Array) -> Array:
    candidates = candidates.copy()
    candidates[:, problem.linear] = 0
    columns = problem.curve(candidates, problem.x, problem.linear)
    weights = np.ones((1, problem.x.shape[1])) if problem.root_weights is None else problem.root_weights**2
    triangulate(columns)  # the same span, with sums that lose no digits
    *basis, offset = columns
    y = weights * problem.y
    squares = np.vecdot(y, problem.y) + np.zeros((len(candidates), 1))
    products = [column @ y.T for column in basis]
    if offset.any():
        squares += offset**2 @ weights.T - 2 * offset @ y.T
        products = [product - (column * offset) @ weights.T for product, column in zip(products, basis, strict=True)]
    gram = [[(a * b) @ weights.T for b in basis[: i + 1]] for i, a in enumerate(basis)]
    for j, product in enumerate(products):
        reciprocal = np.where(gram[j][j] > 1e-12 * weights.mean(axis=1), 1 / gram[j][j], 0)
        squares -= product * product * reciprocal
        for i in range(j + 1, len(basis)):
            share = gram[i][j] * reciprocal
            products[i] -= share * product
            for k in range(j + 1, i + 1):
                gram[i][k] -= share * gram[k][j]
    squares[~np.isfinite(columns).all(axis=(0, 2))] = np.inf
    return np.asarray(squares)


def search_grid(problem: Problem, grid: Array, logged: Mask, most: int, steps: int) -> Trials:
    """For each response, find the minima that are reached from the lowest hollows of a grid.

    `grid` has an axis for each nonlinear parameter, and a last one that holds a set of parameters. At `most`
    so many hollows are followed, and none that is `most` times as far from the data as the lowest.
    """
    candidates = grid.reshape(-1, grid.shape[-1])
    squares = screen(problem, candidates).reshape(*grid.shape[:-1], -1)
    is_hollow = np.isfinite(squares)
    for axis in range(grid.ndim - 1):
        heights, hollows = np.moveaxis(squares, axis, 0), np.moveaxis(is_hollow, axis, 0)
        rises = heights[1:] >= heights[:-1]
        hollows[:-1] &= rises
        hollows[1:] &= ~rises
    candidate, response = np.divmod(np.flatnonzero(is_hollow), len(problem.y))
    depths = squares.reshape(len(candidates), -1)[candidate, response]
    order = np.lexsort((depths, response))
    candidate, response, depths = candidate[order], response[order], np.abs(depths[order])
    first = np.searchsorted(response, response)
    lowest = (np.arange(len(order)) - first < most) & (depths <= most**2 * depths[first])
    return descend(problem, Trials.at(candidates[candidate[lowest]], response[lowest], logged), steps)


def search_drawn(problem: Problem, draws: Sequence[Draw], rounds: int) -> Trials:
    """For each response, find the minima that are reached from its random starts.

    A response's search ends when rounds stop finding better minima. All the responses descend together.
    """
    hunts = [_Hunt(problem.of_response(response), draw) for response, draw in enumerate(draws)]
    for _ in range(rounds):
        going = {response: hunt for response, hunt in enumerate(hunts) if not hunt.is_over}
        if not going:
            break
        trials = descend(problem, Trials.joined(hunt.starts(response) for response, hunt in going.items()), FIRST_STEPS)
        trials = Trials.joined(distinct(trials.take(trials.response == each)).take(slice(KEPT)) for each in going)
        trials = descend(problem, trials._replace(logged=trials.logged & trials.settled[:, None]), FURTHER_STEPS)
        for response, hunt in going.items():
            hunt.add(trials.take(trials.response == response))
    return Trials.joined(hunt.found for hunt in hunts)


class _Hunt:
    """A hunt is the search for one response."""

    def __init__(self, problem: Problem, draw: Draw) -> None:
        self.problem, self.draw, self.chance = problem, draw, np.random.default_rng(0)
        self.found, self.fruitless = Trials.at(draw(self.chance, 0)), 0

    @property
    def is_over(self) -> bool:
        return len(self.found.squares) > 0 and self.fruitless >= min(len(self.problem.nonlinear), 4)

    def starts(self, response: int) -> Trials:
        """Later rounds also redraw a few parameters of a minimum, to find a second peak once the first is in place."""
        chance, moving, found = self.chance, self.problem.nonlinear, self.found
        kinds = [self.draw(chance, limits.CURVE_DRAWS)]
        if len(found.squares) and len(moving) > 1:
            parents = found.parameters[chance.integers(min(3, len(found.squares)), size=limits.CURVE_DRAWS)]
            ranks = chance.random((limits.CURVE_DRAWS, len(moving))).argsort(axis=1)
            is_new = ranks <= chance.integers(min(3, len(moving) - 1), size=(limits.CURVE_DRAWS, 1))
            parents[:, moving] = np.where(is_new, kinds[0][:, moving], parents[:, moving])
            kinds = [kinds[0][: limits.CURVE_DRAWS // 2], parents]
        chosen = np.concatenate([_promising(self.problem, each, FOLLOWED // len(kinds)) for each in kinds])
        # Some valleys are straight in the parameters, and some in their logs.
        return Trials.at(chosen, response, logged=chance.random((len(chosen), 1)) < 0.5)

    def add(self, minima: Trials) -> None:
        to_beat = self.found.squares.min(initial=np.inf) * (1 - 1e-4) - self.problem.rounding(np.zeros(1, np.intp))[0]
        self.found = distinct(Trials.joined([self.found, minima]))
        self.fruitless = 0 if self.found.squares.min(initial=np.inf) < to_beat else self.fruitless + 1


def _promising(problem: Problem, starts: Array, count: int) -> Array:
    """Choose the best starts, and some fair ones, since the best often lie in one basin."""
    squares = screen(problem, starts)[:, 0]
    order = np.argsort(squares, kind="stable")[: np.isfinite(squares).sum()]
    ranks = np.geomspace(1, max(count, len(order) / 4), count).astype(np.intp) + np.arange(count) - 1
    return starts[order[ranks[ranks < len(order)]]]


def distinct(trials: Trials) -> Trials:
    """Rank one response's trials, best first. Of those that draw one curve, keep one with small, positive values."""
    trials = trials.take(np.argsort(trials.squares, kind="stable")[: np.isfinite(trials.squares).sum()])
    minimum = np.cumsum(np.diff(trials.squares, prepend=-np.inf) > SAME * trials.squares)
    sizes, negatives = np.log1p(np.abs(trials.parameters)).sum(axis=1), (trials.parameters < 0).sum(axis=1)
    order = np.lexsort((sizes, negatives, ~trials.settled, minimum))
    return trials.take(order[np.diff(minimum[order], prepend=0) > 0])
