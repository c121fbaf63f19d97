"""Newton's method climbs a log-likelihood that is concave.

It stops when a whole step no longer moves eta in any row. That also proves that a maximum exists: on separated data,
each step moves some row by 1 or more, or under the probit link by about 1 over its eta.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from xlreg.numerics.least_squares.columns import square
from xlreg.numerics.likelihood.basis import Basis, Orthonormal, centred
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array, Pair

MOST_STEPS = 200  # far from the maximum a step moves eta by about 1, so this spans 86 powers of ten
MOST_HALVINGS = 100
MANY_ROWS = 20_000  # from here a sample gives the start
SAMPLE_STEP = 13  # a prime, so that data in a repeating order is still sampled evenly
LAST_MOVE = 1e-8  # each step squares the error, so after one this small nothing is left but rounding
# Among many rows the information is most of the work, so a short step is corrected once without it. That cubes the
# error, which then leaves the standard errors 8 digits at the worst, and about 11 as a rule.
LAST_CORRECTED_MOVE = 4e-3
ALL_ALIKE = 5.0  # the eta to start from, where every row is an event or none is
LEAST_WEIGHT = 1e-40  # beside the largest, for a basis: no row may vanish from it


class Point(NamedTuple):
    basis: Basis
    position: Array  # the coefficients of the basis
    eta: Array
    score: Array
    root: Array  # R R' is the inverse of the curvature
    converged: bool = False

    @property
    def step(self) -> Array:
        return self.root @ (self.score @ self.root)


def climb(
    x: Sequence[Pair], counts: Counts, intercept: bool, start: tuple[Basis, Array] | None = None
) -> Iterator[Point]:
    """Return each point on the way up. The last has converged, unless the search failed."""
    basis, position = start or _start(x, counts, intercept)
    eta, score, information = _evaluate(basis, counts, position)
    converged = False
    for steps in range(MOST_STEPS):
        if (root := basis.root(information)) is None:
            rank, (basis, position) = basis.rank, _rebased(x, counts, intercept, eta)
            eta, score, information = _evaluate(basis, counts, position)
            # A column that is lost on the way is not dependent: its rows have lost their weight.
            if (root := basis.root(information)) is None or (steps and basis.rank < rank):
                return
        point = Point(basis, position, eta, score, root, converged)
        step = point.step
        if converged:
            yield point._replace(position=position + step)
            return
        yield point
        last_move = LAST_MOVE
        if basis.rows >= MANY_ROWS and step @ score < 1:  # under one standard error
            step, last_move = step + root @ (_score(basis, counts, position + step) @ root), LAST_CORRECTED_MOVE
        for halvings in range(MOST_HALVINGS):
            eta, score, information = _evaluate(basis, counts, position + step)
            move = _largest_move(point.eta, eta)
            # The likelihood has risen if it is still rising, or if the step was short for its curvature.
            if move <= 1 or score @ step >= 0:
                position, converged = position + step, move < last_move and not halvings
                break
            step = step / 2
        else:
            return


def _evaluate(basis: Basis, counts: Counts, position: Array) -> tuple[Array, Array, Array]:
    """Return eta, the score and the information, from one pass over the data."""
    eta, score, information = np.empty(basis.rows), np.zeros(basis.rank), np.zeros((basis.rank, basis.rank))
    for rows, used, block in basis.blocks():
        eta[rows] = own = position[used] @ block
        slopes, curvatures = counts.part(rows).curvatures(own)
        score[used] += block @ slopes
        scaled = block * np.sqrt(curvatures, out=curvatures)
        information[square(used)] += scaled @ scaled.T
    return eta, score, information


def _score(basis: Basis, counts: Counts, position: Array) -> Array:
    score = np.zeros(basis.rank)
    for rows, used, block in basis.blocks():
        score[used] += block @ counts.part(rows).scores(position[used] @ block)[0]
    return score


def approach(
    basis: Basis, counts: Counts, position: Array, root: Array, length: float = np.inf
) -> Iterator[tuple[Array, float]]:
    """Take steps with a root from elsewhere, which spares most of the work, while each is under half the one before.

    It gives each position, with the length in standard errors of the step that led there.
    """
    while (shorter := float(np.linalg.norm(step := _score(basis, counts, position) @ root))) < length / 2:
        position, length = position + root @ step, shorter
        yield position, length


def _largest_move(before: Array, after: Array) -> float:
    """Where eta is in the hundreds the fit is 0 or 1 to the last digit, and only a relative move counts."""
    return float((np.abs(after - before) / np.maximum(np.abs(before) / 100, 1)).max())


def _start(x: Sequence[Pair], counts: Counts, intercept: bool) -> tuple[Basis, Array]:
    basis, position = centred(x, intercept), np.zeros(len(x))
    if intercept:
        eta = counts.link.eta(counts.overall)
        position[0] = eta if np.isfinite(eta) else np.copysign(ALL_ALIKE, eta)
    has_rows_to_spare = basis.rows >= max(MANY_ROWS, 20 * SAMPLE_STEP * len(x))
    if not (near := has_rows_to_spare and _of_sample(basis, counts, intercept, position)):
        return basis, position
    # The sample's information is near enough for two steps on all the rows. The first is about 3.5 errors a column.
    position, longest = near.position + near.step, 10 * np.sqrt(SAMPLE_STEP * len(x))
    steps = list(islice(approach(basis, counts, position, near.root / np.sqrt(SAMPLE_STEP), longest), 2))
    return basis, steps[-1][0] if steps else position


def _of_sample(basis: Basis, counts: Counts, intercept: bool, position: Array) -> Point | None:
    """It gives None if the sample is no guide, as when it lacks a rare level."""
    rows = slice(None, None, SAMPLE_STEP)
    sample = basis.at([column.part(rows) for column in basis.x])
    for point in islice(climb(sample.x, counts.part(rows), intercept, (sample, position)), 10):
        if point.basis is not sample:
            return None
        if point.step @ point.score < 1:  # the next step then ends well within the sample's own error
            return point
    return None


def _rebased(x: Sequence[Pair], counts: Counts, intercept: bool, eta: Array) -> tuple[Basis, Array]:
    """Return a basis that suits the rows which now carry the weight, and the same eta in it."""
    curvatures = counts.curvatures(eta)[1]
    weights = np.fmax(curvatures / curvatures.max(), LEAST_WEIGHT)
    basis = Orthonormal(x, intercept, weights)
    return basis, basis.totals(weights * eta)
