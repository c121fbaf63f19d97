"""With one goal, the best setting is where a model is highest, lowest or on target, within the region of the data.

The search is Newton's, from several starts at once, with a logarithmic barrier at the region's edge that is lowered
step by step (Fiacco and McCormick, 1968).
"""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from functools import cached_property
from itertools import combinations

import numpy as np

from xlreg import limits
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import HINGES, Term
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.table import Table, Value
from xlreg.tasks.experiment.optimum.region import Region, predicted
from xlreg.wording import joined, notes

Surface = Callable[[Array], Array]  # from points, as starts x any number x axes, to heights of the order of 1

SMALL_STEP = 1e-4  # for derivatives, where the errors of rounding and of curvature are about equal
FIRST_BARRIER, LAST_BARRIER = 5e-3, 1e-11  # with a lower first one, a search creeps along the ellipsoid's curved edge
MOST_STEPS = 120
FRACTIONS = 0.7 ** np.arange(-2, 24)  # of Newton's step, all tried at once
NEAR = 1e-5  # of a number's half range, or of the range of the fit: what counts as touching, or as flat


class Shape(Enum):
    PEAK = auto()  # or a trough, for the lowest
    RIDGE = auto()
    SADDLE = auto()
    EDGE = auto()
    LEVELS = auto()  # there is no number to vary
    ON_TARGET = auto()
    OFF_TARGET = auto()


class Optimum:
    def __init__(self, region: Region, goal: str | float) -> None:
        self.model, self.goal, self.region = (model := region.model), goal, region
        self.terms: tuple[Term, ...] = model.design.terms if isinstance(model, TermsModel) else ()
        every, trials = np.arange(len(region.combinations)), region.trials()
        heights = region.heights(every, trials)
        if not (known := heights[np.isfinite(heights)]).size or np.ptp(known) <= 1e-13 * np.abs(known).max():
            raise FitError(f"The fitted {model.y.name} is the same at every setting, so none is best.")
        self.floor, self.span = known.min(), np.ptp(known) * (-1 if goal == "min" else 1)
        self.target = None if isinstance(goal, str) else (self._on_scale_of_fit(goal) - self.floor) / self.span

        scores = self._merit((heights - self.floor) / self.span)
        ranks = np.argsort(np.argsort(-scores, axis=1), axis=1)  # each good combination gets a start before any has two
        starts = np.lexsort((-scores.ravel(), ranks.ravel()))[: limits.OPTIMUM_STARTS]
        chosen, trial = np.unravel_index(starts, scores.shape)
        points = trials[chosen, trial]
        if region.axes.size and not self._is_at_a_corner(trials):
            ends = self._climbed(chosen, 0.9 * region.places(chosen, points[:, None])[:, 0])
            chosen, points = np.tile(chosen, 2), np.vstack([region.centres[chosen] + ends @ region.axes.T, points])
        scores = self._merit(self._surface(chosen)(points[:, None])[:, 0])
        if self.target is not None and (meets := scores > -(NEAR**2) / 1e4).any():
            scores = np.where(meets, -np.linalg.norm(region.places(chosen, points[:, None])[:, 0], axis=1), -np.inf)
        self.combination, self.point = chosen[[scores.argmax()]], points[scores.argmax()]
        self.settings = self._snapped()
        self.prediction = predicted(model, self.settings)

    def _on_scale_of_fit(self, target: float) -> float:
        value = float(self.model.forward(np.array([target]))[0])
        if not np.isfinite(value):
            raise XlregError(f"A fit of {self.model.y_label} can never give {target:.15g}. Choose another goal.")
        return value

    def _is_at_a_corner(self, trials: Array) -> bool:
        """This holds where the fit is a line along each axis and every corner was tried where it stands."""
        count = 2 ** len(self.region.free)
        is_straight = all(f.power == 1 and f.function in ("", "factor") for term in self.terms for f in term)
        all_tried = trials.shape[1] >= 2 * count and (np.abs(trials[:, :count]) > 1 - NEAR).all()
        return bool(self.terms and is_straight and all_tried and self.target is None)

    def _climbed(self, chosen: np.ndarray, places: Array) -> Array:
        """Return where each start ends. Among places that meet a target, the barrier prefers the most central."""
        barrier, starts = np.full(len(places), FIRST_BARRIER), np.arange(len(places))
        for _ in range(MOST_STEPS):
            trials = places[:, None] + np.append(0, FRACTIONS)[:, None] * self._step(chosen, places, barrier)[:, None]
            points = self.region.centres[chosen, None] + trials @ self.region.axes.T
            room = np.log1p(-np.vecdot(trials, trials)) + np.log1p(-(points**2)).sum(axis=2)
            scores = self._merit(self._surface(chosen)(points.clip(-1, 1))) + barrier[:, None] * room
            scores[np.isnan(scores)] = -np.inf
            best = scores.argmax(axis=1)
            places, has_settled = trials[starts, best], ~(scores[starts, best] - scores[:, 0] > barrier / 10)
            if (has_settled & (barrier <= LAST_BARRIER)).all():
                break
            barrier = np.where(has_settled, np.maximum(barrier / 20, LAST_BARRIER), barrier)
        return places

    def _step(self, chosen: np.ndarray, places: Array, barrier: Array) -> Array:
        axes, surface, twice = self.region.axes, self._surface(chosen), 2 * barrier[:, None]
        points = self.region.centres[chosen] + places @ axes.T
        gradient, hessian = _derivatives(surface, points, self._pairs)
        if self.target is not None:
            gap = 2 * (self.target - surface(points[:, None]))
            gradient, hessian = gap * gradient, gap[:, :, None] * hessian - 2 * _outer(gradient)
        in_box, in_ball = 1 / (1 - points**2), 1 / (1 - np.vecdot(places, places))[:, None]
        gradient = (gradient - twice * points * in_box) @ axes - twice * places * in_ball
        hessian -= (twice * (1 + points**2) * in_box**2)[:, :, None] * np.eye(points.shape[1])
        wall = in_ball[:, :, None] * np.eye(places.shape[1]) + 2 * _outer(places * in_ball)
        bends, directions = np.linalg.eigh(np.nan_to_num(axes.T @ hessian @ axes - twice[:, None] * wall))
        along = (gradient[:, None] @ directions)[:, 0] / np.abs(bends).clip(1e-14)  # uphill even where it is no dome
        step = (directions @ along[:, :, None])[:, :, 0]
        step /= np.maximum(1, np.linalg.norm(step, axis=1, keepdims=True) / 2)  # no further than across the region
        return np.where(np.isfinite(step), step, 0.0)

    def _merit(self, heights: Array) -> Array:
        scores = heights if self.target is None else -((heights - self.target) ** 2)
        return np.where(np.isnan(scores), -np.inf, scores)

    def _surface(self, chosen: np.ndarray) -> Surface:
        return lambda points: (self.region.heights(chosen, points) - self.floor) / self.span

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        """Pair the numbers that share a term. In a curve, any two may."""
        free = self.region.free
        groups = [{factor.column for factor in term} for term in self.terms] or [set(free)]
        return [(a, b) for a, b in combinations(range(len(free)), 2) if any({free[a], free[b]} <= g for g in groups)]

    def _snapped(self) -> dict[str, float]:
        """The search stops just short of the end of a range, or of a hinge's knot."""
        settings = self.region.setting(self.combination, self.point)
        for axis, name in enumerate(self.region.free):
            knots = [f.knot for term in self.terms for f in term if f.column == name and f.function in HINGES]
            least, most = self.model.ranges[name]
            for value in (least, most, *(knot for knot in knots if least < knot < most and self.target is None)):
                place = 2 * (value - least) / (most - least) - 1
                if abs(place - self.point[axis]) < (NEAR if value in (least, most) else 20 * NEAR):
                    self.point[axis], settings[name] = place, float(value)
        return settings

    @cached_property
    def shape(self) -> Shape:
        region, surface = self.region, self._surface(self.combination)
        if self.target is not None:
            is_met = abs(surface(self.point[None, None]).item() - self.target) < NEAR
            return Shape.ON_TARGET if is_met else Shape.OFF_TARGET
        if not region.axes.size:
            return Shape.LEVELS
        hessian = _derivatives(surface, self.point[None], self._pairs)[1][0]
        bends = np.linalg.eigvalsh(region.axes.T @ hessian @ region.axes)
        reach = max(np.abs(self.point).max(), np.linalg.norm(region.places(self.combination, self.point[None, None])))
        if reach < 1 - NEAR:
            return Shape.PEAK if bends[-1] < -NEAR else Shape.RIDGE
        has_powers = any(factor.power > 1 for term in self.terms for factor in term)
        return Shape.SADDLE if has_powers and bends[0] < -10 * NEAR and bends[-1] > 10 * NEAR else Shape.EDGE

    @property
    def note(self) -> str:
        y, is_max = self.model.y.name, self.goal == "max"
        ends = [name for name, place in zip(self.region.free, self.point, strict=True) if abs(place) == 1]
        limit = f", where {joined(ends)} can go no further" if ends else ""
        edge = f"the best setting is at the edge of the data{limit}"
        return {
            Shape.PEAK: f"A peak: {y} falls away on every side" if is_max else f"A trough: {y} rises on every side",
            Shape.RIDGE: "A ridge: the fit is flat in some direction, so other settings do as well",
            Shape.SADDLE: f"A saddle: the surface bends up one way and down another, so {edge}",
            Shape.EDGE: f"An edge: {edge}; {y} may be {'higher' if is_max else 'lower'} beyond",
            Shape.LEVELS: "The best of the levels",
            Shape.ON_TARGET: "On target; other settings may give it too" if len(self.settings) > 1 else "On target",
            Shape.OFF_TARGET: "The target cannot be reached within the data. This is the nearest",
        }[self.shape]

    @property
    def figures(self) -> dict[Field, Value]:
        return {**self.region.shown(self.settings), **self.prediction}

    def table(self) -> Table:
        whole = {name: np.array([self.settings.get(name, values[0])]) for name, values in self.model.values.items()}
        warning = "It rests on a term that has no coefficient" if self.model.unsupported(whole)[0] else ""
        return Table.of_figures(self.figures | {glossary.NOTE: notes(self.note, self.region.note, warning)})


def _derivatives(surface: Surface, points: Array, pairs: Sequence[tuple[int, int]]) -> tuple[Array, Array]:
    """Return the gradient and the Hessian at each point, from heights in the box. Only these pairs of axes twist."""
    count, (first, second) = points.shape[1], np.array(pairs, int).reshape(-1, 2).T
    middle, steps = points.clip(SMALL_STEP - 1, 1 - SMALL_STEP), SMALL_STEP * np.eye(count)
    heights = surface(middle[:, None] + np.vstack([np.zeros(count), steps, -steps, steps[first] + steps[second]]))
    here, up, down, across = np.split(heights, [1, 1 + count, 1 + 2 * count], axis=1)
    hessian = (up + down - 2 * here)[:, :, None] * np.eye(count)
    hessian[:, first, second] = hessian[:, second, first] = across - up[:, first] - up[:, second] + here
    hessian /= SMALL_STEP**2
    gradient = (up - down) / (2 * SMALL_STEP) + (hessian @ (points - middle)[:, :, None])[:, :, 0]
    return np.nan_to_num(gradient), np.nan_to_num(hessian)


def _outer(rows: Array) -> Array:
    return rows[:, :, None] * rows[:, None]
