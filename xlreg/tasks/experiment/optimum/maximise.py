"""The highest point of a surface, or one at a given height, within a box and an ellipsoid.

The box runs from -1 to 1 on each axis. The search is Newton's, from several starts at once, with a logarithmic barrier
at the region's edge that is lowered step by step (Fiacco and McCormick, 1968).
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from xlreg.numerics.precise import Array, quiet

Surface = Callable[[Array], Array]  # from points, as starts x any number x axes, to heights of the order of 1

SMALL_STEP = 1e-4  # for derivatives, where the errors of rounding and of curvature are about equal
FIRST_BARRIER, LAST_BARRIER = 5e-3, 1e-11  # with a lower first one, a search creeps along the ellipsoid's curved edge
MOST_STEPS = 120
FRACTIONS = 0.7 ** np.arange(-2, 24)  # of Newton's step, all tried at once


@quiet
def derivatives(surface: Surface, points: Array, pairs: Sequence[tuple[int, int]]) -> tuple[Array, Array]:
    """The gradient and the Hessian at each point, from heights inside the box. Only these pairs of axes twist."""
    count, (first, second) = points.shape[1], np.array(pairs, int).reshape(-1, 2).T
    middle, steps = points.clip(SMALL_STEP - 1, 1 - SMALL_STEP), SMALL_STEP * np.eye(count)
    heights = surface(middle[:, None] + np.vstack([np.zeros(count), steps, -steps, steps[first] + steps[second]]))
    here, up, down, across = np.split(heights, [1, 1 + count, 1 + 2 * count], axis=1)
    hessian = (up + down - 2 * here)[:, :, None] * np.eye(count)
    hessian[:, first, second] = hessian[:, second, first] = across - up[:, first] - up[:, second] + here
    hessian /= SMALL_STEP**2
    gradient = (up - down) / (2 * SMALL_STEP) + (hessian @ (points - middle)[:, :, None])[:, :, 0]
    return np.nan_to_num(gradient), np.nan_to_num(hessian)


def merit(heights: Array, target: float | None) -> Array:
    scores = heights if target is None else -((heights - target) ** 2)
    return np.where(np.isnan(scores), -np.inf, scores)


@dataclass(frozen=True)
class Climb:
    """A place is a vector shorter than 1, and stands for the point centre + axes @ place."""

    surface: Surface
    centres: Array  # one for each start, inside the box
    axes: Array
    pairs: Sequence[tuple[int, int]]
    target: float | None = None

    @quiet
    def from_places(self, places: Array) -> Array:
        """Where each start ends. Among places that meet a target, the barrier prefers the most central."""
        barrier, starts = np.full(len(places), FIRST_BARRIER), np.arange(len(places))
        for _ in range(MOST_STEPS):
            trials = places[:, None] + np.append(0, FRACTIONS)[:, None] * self._step(places, barrier)[:, None]
            points = self.centres[:, None] + trials @ self.axes.T
            room = np.log1p(-np.vecdot(trials, trials)) + np.log1p(-(points**2)).sum(axis=2)
            scores = merit(self.surface(points.clip(-1, 1)), self.target) + barrier[:, None] * room
            scores[np.isnan(scores)] = -np.inf
            best = scores.argmax(axis=1)
            places, has_settled = trials[starts, best], ~(scores[starts, best] - scores[:, 0] > barrier / 10)
            if (has_settled & (barrier <= LAST_BARRIER)).all():
                break
            barrier = np.where(has_settled, np.maximum(barrier / 20, LAST_BARRIER), barrier)
        return places

    def _step(self, places: Array, barrier: Array) -> Array:
        points = self.centres + places @ self.axes.T
        gradient, hessian = derivatives(self.surface, points, self.pairs)
        if self.target is not None:
            gap = 2 * (self.target - self.surface(points[:, None]))
            gradient, hessian = gap * gradient, gap[:, :, None] * hessian - 2 * _outer(gradient)
        in_box, in_ball = 1 / (1 - points**2), 1 / (1 - np.vecdot(places, places))[:, None]
        gradient -= 2 * barrier[:, None] * points * in_box
        hessian -= (2 * barrier[:, None] * (1 + points**2) * in_box**2)[:, :, None] * np.eye(points.shape[1])
        gradient = gradient @ self.axes - 2 * barrier[:, None] * places * in_ball
        wall = 2 * in_ball[:, :, None] * np.eye(places.shape[1]) + 4 * _outer(places * in_ball)
        bends, directions = np.linalg.eigh(
            np.nan_to_num(self.axes.T @ hessian @ self.axes - barrier[:, None, None] * wall)
        )
        along = (gradient[:, None] @ directions)[:, 0] / np.abs(bends).clip(1e-14)  # uphill even where it is no dome
        step = (directions @ along[:, :, None])[:, :, 0]
        step /= np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / 2)  # no further than across the region
        return np.where(np.isfinite(step), step, 0.0)


def _outer(rows: Array) -> Array:
    return rows[:, :, None] * rows[:, None]
