"""The settings at which a model is highest, lowest or on target, within the region of the data."""

from enum import Enum, auto
from functools import cached_property
from itertools import combinations

import numpy as np

from xlreg.design.observations import Points
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import HINGES, Term
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array, quiet
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.table import Table, Value
from xlreg.tasks.experiment.optimum.maximise import Climb, Surface, derivatives, merit
from xlreg.tasks.experiment.optimum.region import Region, predicted
from xlreg.wording import joined, notes

STARTS = 12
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
    @quiet
    def __init__(self, region: Region, goal: str | float) -> None:
        self.model, self.goal, self.region = (model := region.model), goal, region
        self.terms: tuple[Term, ...] = model.design.terms if isinstance(model, TermsModel) else ()
        every = np.arange(len(region.combinations))
        trials = region.drawn_in(every, region.trials()[None])
        heights = region.heights(every, trials)
        if not (known := heights[np.isfinite(heights)]).size or np.ptp(known) <= 1e-13 * np.abs(known).max():
            raise FitError(f"The fitted {model.y.name} is the same at every setting, so none is best.")
        self.floor, self.span = known.min(), np.ptp(known) * (-1 if goal == "min" else 1)
        self.target = None if isinstance(goal, str) else (self._on_scale_of_fit(goal) - self.floor) / self.span

        scores = merit((heights - self.floor) / self.span, self.target)
        ranks = np.argsort(np.argsort(-scores, axis=1), axis=1)  # each good combination gets a start before any has two
        chosen, trial = np.unravel_index(np.lexsort((-scores.ravel(), ranks.ravel()))[:STARTS], scores.shape)
        points = trials[chosen, trial]
        if region.axes.size and not self._is_at_a_corner(trials):
            climb = Climb(self._surface(chosen), region.centres[chosen], region.axes, self._pairs, self.target)
            ends = climb.from_places(0.9 * region.places(chosen, points[:, None])[:, 0])
            chosen, points = np.tile(chosen, 2), np.vstack([region.centres[chosen] + ends @ region.axes.T, points])
        scores = merit(self._surface(chosen)(points[:, None])[:, 0], self.target)
        if self.target is not None and (meets := scores > -(NEAR**2) / 1e4).any():
            scores = np.where(meets, -np.linalg.norm(region.places(chosen, points[:, None])[:, 0], axis=1), -np.inf)
        self.combination, self.point = chosen[[scores.argmax()]], points[scores.argmax()]
        self._snap()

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

    def _surface(self, chosen: np.ndarray) -> Surface:
        return lambda points: (self.region.heights(chosen, points) - self.floor) / self.span

    @cached_property
    def _pairs(self) -> list[tuple[int, int]]:
        """Pair the numbers that share a term. In a curve, any two may."""
        free = self.region.free
        groups = [{factor.column for factor in term} for term in self.terms] or [set(free)]
        return [(a, b) for a, b in combinations(range(len(free)), 2) if any({free[a], free[b]} <= g for g in groups)]

    def _snap(self) -> None:
        """The search stops just short of the end of a range, or of a hinge's knot."""
        region, self.exact = self.region, {}
        for axis, name in enumerate(region.free):
            knots = [f.knot for term in self.terms for f in term if f.column == name and f.function in HINGES]
            least, most = self.model.ranges[name]
            for value in (least, most, *(knot for knot in knots if least < knot < most and self.target is None)):
                place = 2 * (value - least) / (most - least) - 1
                if abs(place - self.point[axis]) < (NEAR if value in (least, most) else 20 * NEAR):
                    self.point[axis], self.exact[name] = place, value

    @cached_property
    def settings(self) -> dict[str, float]:
        found = self.region.settings(self.combination, self.point[None])
        return {name: float(self.exact.get(name, found[name][0])) for name in self.region.names}

    @cached_property
    def shape(self) -> Shape:
        region, surface = self.region, self._surface(self.combination)
        if self.target is not None:
            is_met = abs(surface(self.point[None, None]).item() - self.target) < NEAR
            return Shape.ON_TARGET if is_met else Shape.OFF_TARGET
        if not region.axes.size:
            return Shape.LEVELS
        hessian = derivatives(surface, self.point[None], self._pairs)[1][0]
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

    @cached_property
    def points(self) -> Points:
        return {name: np.array([value]) for name, value in self.settings.items()}

    @cached_property
    def prediction(self) -> dict[Field, float]:
        return predicted(self.model, self.points)

    @quiet
    def table(self) -> Table:
        cells: dict[Field, Value] = dict(self.region.shown(*pair) for pair in self.settings.items())
        whole = {name: self.points.get(name, values[:1]) for name, values in self.model.values.items()}
        warning = "It rests on a term that has no coefficient" if self.model.unsupported(whole)[0] else ""
        return Table.of_figures(cells | self.prediction | {glossary.NOTE: notes(self.note, warning)})
