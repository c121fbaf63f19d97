"""A model's best settings are sought only within the region of the data.

Each number stays within its range, and together they are no further from their centre than some row is. That is the
whole cube of a factorial design, the ball of a central composite one, and a slanted ellipse for predictors that move
together. Each combination of the categories' levels has a centre of its own.

A point has each free number on a scale from -1 to 1, and the other predictors take the values of a combination. A
place is a vector shorter than 1, and stands for the point centre + axes @ place.
"""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.analyses.marginal_means import MarginalMeans
from xlreg.analyses.predictions import prediction_table
from xlreg.design.experiments import mixture_in
from xlreg.design.observations import Points
from xlreg.errors import XlregError
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.formats import date_format
from xlreg.results.table import Value
from xlreg.spelling import option_text
from xlreg.tasks.experiment.runs import blocks_in
from xlreg.wording import joined

MOST_CELLS = 2_000_000  # points times coefficients, in one evaluation
LEAST_TRIALS = 16  # for each combination of levels
INTERVALS = glossary.CI_LOWER, glossary.CI_UPPER, glossary.PI_LOWER, glossary.PI_UPPER


class Region:
    def __init__(self, model: Model) -> None:
        """Blocks cannot be set, so the fit is averaged over them."""
        model.require_one_value()
        if model.options.random:
            model.require_predictors("OPTIMUM")
        self.model, self.blocks = model, blocks_in(model.data) if isinstance(model, TermsModel) else []
        self.names = [name for name in model.values if name not in self.blocks]
        self.free = [name for name in model.numeric if name not in model.levels and not _is_switch(model, name)]
        self.switches = [name for name in self.names if name not in self.free]
        _refuse_past(len(self.free), limits.OPTIMUM_NUMBERS, "numeric predictors")
        self.width = max(len(model.names), 1)  # a smoother may have no coefficients
        _refuse_past(self.width, limits.OPTIMUM_COEFFICIENTS, "coefficients")
        self.least, self.most = np.array([model.ranges[name] for name in self.free]).reshape(-1, 2).T
        rows = 2 * (self._columns(self.free) - self.least) / (self.most - self.least) - 1

        settings, own = np.unique(self._columns(self.switches), axis=0, return_inverse=True)
        self.levels = [np.unique(column) for column in settings.T]
        is_mixture = mixture_in({name: model.values[name] for name in self.switches if name not in model.levels})
        if is_mixture or (isinstance(model, TermsModel) and model.dependencies):  # other combinations mean nothing
            _refuse_past(len(settings), limits.OPTIMUM_COMBINATIONS, "combinations of levels")
            self.combinations = settings
        else:
            _refuse_past(math.prod(map(len, self.levels)), limits.OPTIMUM_COMBINATIONS, "combinations of levels")
            self.combinations = np.array(list(product(*self.levels)))

        sizes, seen = np.bincount(own)[:, None], self._indicators(settings)
        sums = np.zeros((len(settings), len(self.free)))
        np.add.at(sums, own, rows)
        shifts = np.linalg.lstsq(seen * sizes**0.5, sums / sizes**0.5)[0]
        self.centres = (self._indicators(self.combinations) @ shifts).clip(-1 + 1e-9, 1 - 1e-9)
        places, spreads, directions = np.linalg.svd(rows - (seen @ shifts)[own], full_matrices=False)
        varies = spreads > 1e-9 * model.n**0.5  # the parts of a mixture must keep their sum
        radius = np.linalg.norm(places[:, varies], axis=1).max() * (1 + 1e-12)
        self.axes: Array = directions[varies].T * spreads[varies] * radius

    @property
    def note(self) -> str:
        return f"It is the average over {joined(self.blocks)}" if self.blocks else ""

    def _columns(self, names: list[str]) -> Array:
        return np.array([self.model.values[name] for name in names]).reshape(len(names), self.model.n).T

    def _indicators(self, settings: Array) -> Array:
        each = (column[:, None] == levels for column, levels in zip(settings.T, self.levels, strict=True))
        return np.column_stack([np.ones(len(settings)), *each])

    def settings(self, combinations: NDArray[np.intp], points: Array) -> Points:
        """The settings are in the data's units, for one point of each combination."""
        numbers = self.least * (1 - points) / 2 + self.most * (1 + points) / 2
        columns = (*numbers.T, *self.combinations[combinations].T)
        return dict(zip(self.free + self.switches, columns, strict=True))

    def setting(self, combination: NDArray[np.intp], point: Array) -> dict[str, float]:
        found = self.settings(combination, point[None])
        return {name: float(found[name][0]) for name in self.names}

    def heights(self, combinations: NDArray[np.intp], points: Array, model: Model | None = None) -> Array:
        """Return the fit at several points of each combination. Another response's model may be given."""
        model = model or self.model
        each, flat = combinations.repeat(points.shape[1]), points.reshape(math.prod(points.shape[:2]), len(self.free))
        size = MOST_CELLS // self.width
        parts = (slice(start, start + size) for start in range(0, len(flat), size))
        fitted = [mean_at(model, self.settings(each[part], flat[part])) for part in parts]
        return np.concatenate(fitted).reshape(points.shape[:2])

    def trials(self) -> Array:
        """Try the same points in each combination, and each time: corners, and others spread through the box."""
        count = np.clip(MOST_CELLS // (len(self.combinations) * self.width), LEAST_TRIALS, limits.OPTIMUM_TRIALS)
        points = np.random.default_rng(0).uniform(-1, 1, (count // 2 if self.free else 0, len(self.free)))
        if self.free and 2 ** len(self.free) > len(points):
            points = np.vstack([points, np.sign(points)])
        else:
            points = np.vstack([list(product((-1.0, 1.0), repeat=len(self.free))), points])
        return self.drawn_in(np.arange(len(self.combinations)), points[None])

    def holds(self, points: Points) -> NDArray[np.bool_]:
        """The points are in the data's units, and all have the levels of the first."""
        combination = np.flatnonzero((self.combinations == [points[name][0] for name in self.switches]).all(axis=1))
        scaled = 2 * (np.array([points[name] for name in self.free]).T - self.least) / (self.most - self.least) - 1
        return np.asarray(np.abs(self.drawn_in(combination, scaled[None])[0] - scaled).max(axis=1) < 0.02)

    def shown(self, settings: Mapping[str, float]) -> dict[Field, Value]:
        rows: dict[Field, Value] = {}
        for name, value in settings.items():
            own = self.model.data.predictors[name]
            field = replace(named(str(name)), format=date_format(own.values) if own.is_date else own.number_format)
            rows[field] = own.levels[int(value)] if own.levels else value
        return rows

    def places(self, combinations: NDArray[np.intp], points: Array) -> Array:
        return np.asarray((points - self.centres[combinations][:, None]) @ np.linalg.pinv(self.axes).T)

    def drawn_in(self, combinations: NDArray[np.intp], points: Array) -> Array:
        """Move each point towards its centre until it is in the region."""
        centres, places = self.centres[combinations][:, None], self.places(combinations, points)
        offsets = places @ self.axes.T
        beyond = (np.abs(offsets) / (1 - np.sign(offsets) * centres)).max(axis=2, initial=1)
        beyond = np.maximum(beyond, np.linalg.norm(places, axis=2))
        return np.asarray(centres + offsets / beyond[:, :, None]).clip(-1, 1)


def mean_at(model: Model, points: Points) -> Array:
    """The mean is on the scale of the fit, and averaged over any category that the points leave out."""
    if isinstance(model, TermsModel) and not points.keys() >= model.values.keys():
        return MarginalMeans(model, points).fitted.values
    return model.fitted_at(points)


def predicted(model: Model, settings: Mapping[str, float]) -> dict[Field, float]:
    """Return the same at one setting, in y's own units, with its intervals."""
    point, fields = {name: np.array([value]) for name, value in settings.items()}, (glossary.FITTED, *INTERVALS)
    if not isinstance(model, TermsModel) or point.keys() >= model.values.keys():
        table = prediction_table(model, {name: point[name] for name in model.values})
        return {field: float(np.asarray(table[field])[0]) for field in fields if field in table.fields}
    mean = MarginalMeans(model, point).fitted
    errors = [mean.errors[0]]
    if isinstance(model, LeastSquaresModel) and model.weights is None:
        errors.append(np.hypot(errors[0], model.inference.s))
    margins = np.append(0, model.critical_t * np.outer(errors, [-1, 1]))
    return dict(zip(fields, model.back(mean.values + margins).tolist(), strict=False))


def _is_switch(model: Model, name: str) -> bool:
    """A flag is on or off, and a constant has no choice."""
    least, most = model.ranges[name]
    return least == most or bool(np.isin(model.values[name], (0, 1)).all())


def _refuse_past(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise XlregError(
            f"OPTIMUM takes up to {limit:,} {things}, not {count:,}. Name fewer in {option_text('terms')}."
        )
