"""A trade-off keeps several responses within their limits, and does best by their aims.

Aims are combined by the desirability of Derringer and Suich (1980), Journal of Quality Technology 12. That has kinks
and the limits have corners, so the search is differential evolution (Storn and Price, 1997), which needs no slopes.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.errors import XlregError, quoted
from xlreg.models.model import Model
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table, Value
from xlreg.tasks.experiment.optimum.goals import Goal
from xlreg.tasks.experiment.optimum.one_goal import Optimum
from xlreg.tasks.experiment.optimum.region import Region, predicted
from xlreg.wording import joined, notes

POPULATIONS, MEMBERS = 8, 50  # of the search
SETTLED, NEAR = 1e-11, 1e-5  # of a score; and of a number's half range, or of a response's range
APART = 1.0  # half a range, between the starts of two populations
FAILED = -1e6  # the score below which a limit is missed


def best_settings(models: Sequence[Model], goals: Mapping[str, Goal], region: Region) -> "Optimum | TradeOff":
    """`region` must set every predictor that the models need."""
    aim, has_limits = next(iter(goals.values())).aim, any(goal.has_limits for goal in goals.values())
    if len(models) == 1 and aim is not None and not has_limits:
        return Optimum(region, aim)
    return TradeOff(models, goals, region)


class TradeOff:
    def __init__(self, models: Sequence[Model], goals: Mapping[str, Goal], region: Region) -> None:
        self.models, self.goals, self.region = {model.y.name: model for model in models}, goals, region
        self.seen = {name: model.back(model.observed) for name, model in self.models.items()}
        for model in models:
            _check_levels(model, region)
        every, trials = np.arange(len(region.combinations)), region.trials()
        scores = self._scores(every, trials)
        chosen, members = _populations(trials, scores)
        points, scores = trials[chosen[:, None], members], scores[chosen[:, None], members]
        if region.axes.size:
            points, scores = self._evolved(chosen, points, scores)
        combination, member = np.unravel_index(scores.argmax(), scores.shape)
        point = points[combination, member]
        point = np.where(np.abs(point) > 1 - NEAR / 10, np.sign(point), point)
        self.settings = region.setting(chosen[[combination]], point)
        self.predictions = {name: predicted(model, self.settings) for name, model in self.models.items()}
        self.fitted = {name: np.array(each[glossary.FITTED]) for name, each in self.predictions.items()}
        self.missed = [name for name in goals if not self._room(name, self.fitted[name]) > -NEAR]

    def _evolved(self, chosen: NDArray[np.intp], points: Array, scores: Array) -> tuple[Array, Array]:
        """Each member moves towards one of the best, and by the gap between two others, if it then scores higher."""
        random, rows, size = np.random.default_rng(0), np.arange(len(chosen))[:, None], scores.shape[1]
        for _ in range(limits.OPTIMUM_GENERATIONS):
            leaders = np.argsort(-scores, axis=1)[rows, random.integers(0, 1 + size // 5, scores.shape)]
            first, second = random.integers(0, size, (2, *scores.shape))
            moves = points[rows, leaders] - points + points[rows, first] - points[rows, second]
            trials = self.region.drawn_in(chosen, points + random.uniform(0.4, 1, (*scores.shape, 1)) * moves)
            new = self._scores(chosen, trials)
            points, scores = np.where((new >= scores)[:, :, None], trials, points), np.maximum(new, scores)
            if not (np.ptp(scores, axis=1) > SETTLED * (1 + np.abs(scores.max(axis=1)))).any():
                break
        return points, scores

    def _scores(self, combinations: NDArray[np.intp], points: Array) -> Array:
        """Any setting that meets the limits beats any that does not. With no aim, the most room inside them wins."""
        values = {
            name: self.models[name].back(self.region.heights(combinations, points, self.models[name]))
            for name in self.goals
        }
        room, wishes = self.room(values), self._wishes(values)
        if not len(wishes):
            return np.nan_to_num(room, nan=-np.inf)
        # Desirability is flat where an aim is quite lost or fully met, and there the mean still shows the way.
        merit = wishes[0] if len(wishes) == 1 else _desirability(wishes) + 1e-4 * wishes.mean(axis=0)
        scores = np.where(room >= 0, np.maximum(merit, FAILED), FAILED * (1 - room))
        return np.nan_to_num(scores, nan=-np.inf)

    def room(self, values: Mapping[str, Array]) -> Array:
        """This is how far inside its limits the tightest response is, as a share of its range. Below 0 is a miss."""
        return np.asarray(np.min([self._room(name, values[name]) for name in self.goals], axis=0))

    def _room(self, name: str, values: Array) -> Array:
        goal = self.goals[name]
        return np.asarray(np.minimum(values - goal.low, goal.high - values) / (np.ptp(self.seen[name]) or 1))

    def _wishes(self, values: Mapping[str, Array]) -> Array:
        """An aim scores 1 at its target or the best result seen, and 0 at a limit or else the worst result seen."""
        wishes = []
        for name, goal in self.goals.items():
            if goal.aim is None:
                continue
            seen = self.seen[name]
            low, high = max(goal.low, seen.min()), min(goal.high, seen.max())
            best = {"max": high, "min": low}[goal.aim] if isinstance(goal.aim, str) else goal.aim
            below, above = (gap if gap > 0 else np.ptp(seen) or 1 for gap in (best - low, high - best))
            sides = {"max": 1 + (values[name] - best) / below, "min": 1 - (values[name] - best) / above}
            wishes.append(sides[goal.aim] if isinstance(goal.aim, str) else np.minimum(*sides.values()))
        return np.array(wishes)

    @property
    def note(self) -> str:
        if self.missed:
            missed = joined(self.missed)
            return f"No setting within the data meets every limit. This is the nearest, and it misses {missed}"
        limits = "Every limit is met" if any(goal.has_limits for goal in self.goals.values()) else ""
        if all(goal.aim is None for goal in self.goals.values()):
            return f"{limits}, with the most room to spare"
        tight = joined(name for name in self.goals if abs(self._room(name, self.fitted[name])) < NEAR)
        risk = f"{tight} only just, so about half of new runs would miss" if tight else ""
        return notes(limits, risk) or "The best balance of the aims"

    def table(self) -> Table:
        intervals = [glossary.PI_LOWER, glossary.PI_UPPER]
        rows: list[list[Field | Value]] = [[*pair] for pair in self.region.shown(self.settings).items()]
        for name, prediction in self.predictions.items():
            rows.append([named(name), *(prediction.get(field, "") for field in (glossary.FITTED, *intervals))])
        if len(wishes := self._wishes(self.fitted)) > 1:
            rows.append([comparisons.DESIRABILITY, 0.0 if self.missed else float(_desirability(wishes))])
        fields = [glossary.STATISTIC, glossary.VALUE, *intervals]
        return Table.of_rows(fields, [*rows, [glossary.NOTE, notes(self.note, self.region.note)]])


def _populations(trials: Array, scores: Array) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return each one's combination and trials. Limits can leave islands, so each starts around its own good trial."""
    is_open, members = np.ones(scores.shape, bool), []
    chosen: list[int] = []
    while is_open.any() and len(chosen) < POPULATIONS:
        combination, trial = np.argwhere(is_open)[scores[is_open].argmax()]
        distances = np.linalg.norm(trials[combination] - trials[combination, trial], axis=1)
        chosen.append(combination)
        members.append(np.argsort(distances, kind="stable")[:MEMBERS])
        is_open[combination] &= distances > APART
    return np.array(chosen), np.array(members)


def _desirability(wishes: Array) -> Array:
    return np.asarray(wishes.clip(0, 1).prod(axis=0) ** (1 / len(wishes)))


def _check_levels(model: Model, region: Region) -> None:
    """A setting names a level by its place among them, so every response must have been measured at the same ones."""
    for name in region.names:
        own = model.data.predictors.get(name)
        if own and own.levels != region.model.data.predictors[name].levels:
            raise XlregError(
                f"{quoted(model.y.name)} and {quoted(region.model.y.name)} have results at different levels of "
                f"{quoted(name)}. Exclude the rows of the levels that one of them lacks."
            )
