"""Firth's (1993) estimates, which are finite even where the data is separated.

They maximise the log-likelihood plus half the log of the information's determinant. The usual scoring steps can take
hundreds of passes on separated data, so these are Newton's, found by conjugate gradients.
"""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from xlreg.numerics.likelihood.basis import inverse_root
from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.likelihood.newton import MOST_HALVINGS, MOST_STEPS, Point, climb
from xlreg.numerics.precise import Array, Pair, quiet

LAST_STEP = 1e-9  # in standard errors
SURE_STEP = 1e-3  # one so short cannot overshoot, and its gain may be lost in rounding
NUDGE = 1e-4  # in eta, for a derivative that only steers the search


@quiet
def firth(x: Sequence[Pair], counts: Counts, intercept: bool) -> Point | None:
    """None if the search fails."""
    if (start := _start(x, counts, intercept)) is None:
        return None
    position, eta, root = start.position, start.eta, start.root
    columns = start.basis.combined(root.T)
    whitening, length = whitening_of(columns, counts, eta), np.inf
    for _ in range(MOST_STEPS):
        if whitening is None:
            return None
        columns, root = whitening.T @ columns, root @ whitening
        if length < LAST_STEP:
            return Point(start.basis, position, eta, np.zeros(len(root)), root, converged=True)
        step = _newton_step(columns, counts, eta)
        length, deviance = float(np.linalg.norm(step)), counts.deviances(eta).sum()
        for _ in range(MOST_HALVINGS):
            moved = eta + step @ columns
            if (whitening := whitening_of(columns, counts, moved)) is not None:
                penalty = 2 * np.log(whitening.diagonal()).sum()
                if np.linalg.norm(step) < SURE_STEP or counts.deviances(moved).sum() + penalty < deviance:
                    break
            step /= 2
        position, eta = position + root @ step, moved
    return None


def _start(x: Sequence[Pair], counts: Counts, intercept: bool) -> Point | None:
    """Firth's fit is the plain one with each row padded by its leverage. Begin with equal ones, and revise once."""
    point, leverage = None, np.full(len(counts.events), len(x) / len(counts.events))
    for _ in range(2):
        padded = counts.padded(leverage)
        last = deque(climb(x, padded, intercept, point and point[:2]), maxlen=1)
        if not last:
            return None
        point = last[0]
        columns = point.basis.combined(point.root.T)
        leverage = padded.scores(point.eta)[1] * np.einsum("ij,ij->j", columns, columns)
    return point and point._replace(eta=point.basis.combined(point.position))


def whitening_of(columns: Array, counts: Counts, eta: Array) -> Array | None:
    """What turns these columns into those whose information is the identity."""
    scaled = columns * np.sqrt(counts.scores(eta)[1])
    return inverse_root(scaled @ scaled.T, most_inflation=1e12)


def _newton_step(columns: Array, counts: Counts, eta: Array) -> Array:
    """For columns in which the information is the identity."""
    (scores, information), first = counts.scores(eta), counts.information_slopes(eta)
    second = first**2 + (counts.information_slopes(eta + NUDGE) - counts.information_slopes(eta - NUDGE)) / (2 * NUDGE)
    leverage = information * np.einsum("ij,ij->j", columns, columns)
    slopes, bends = information * first, counts.curvatures(eta)[1] - leverage * second / 2

    def curvature(direction: Array) -> Array:
        move = direction @ columns
        change = (columns * (slopes * move)) @ columns.T  # in the information
        through_others = slopes * np.einsum("ij,ij->j", change @ columns, columns)
        return np.asarray(columns @ (bends * move + through_others / 2))

    return _conjugate_gradients(curvature, columns @ (scores + leverage * first / 2))


def _conjugate_gradients(times: Callable[[Array], Array], gradient: Array) -> Array:
    """Solved only as closely as Newton's method needs, and cut short where the surface is not concave."""
    step, left, direction = np.zeros_like(gradient), gradient, gradient
    size = float(np.linalg.norm(gradient))
    for _ in gradient:
        if np.linalg.norm(left) <= max(min(0.1, size) * size, 1e-14):
            break
        image = times(direction)
        if (bend := direction @ image) <= 0:
            return step + direction
        share = left @ left / bend
        step, before, left = step + share * direction, left, left - share * image
        direction = left + (left @ left) / (before @ before) * direction
    return step
