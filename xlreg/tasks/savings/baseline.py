"""The usual model of the time before a change has its drivers, with change points in a temperature, and no trend.

A trend would take the credit for the saving. Schwarz's criterion chooses the rest, from the rows before the change.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from xlreg.cells.vocabulary import TEMPERATURE_HEADER
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.errors import XlregError
from xlreg.language.terms import Factor, Term, derived
from xlreg.models.model import Model
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text
from xlreg.tasks.savings.task import is_weather

LOOSE_FIT = 0.25  # the CV(RMSE) above which a baseline is seldom accepted
MOST_KNOTS = 40
FEWEST_BEYOND = 2  # rows on each side of a change point


def with_baseline_terms(data: Dataset, is_before: np.ndarray) -> Dataset:
    """`is_before` has a value for each row that is used."""
    assert data.y
    line = TimeTerms(data).timeline
    drivers = {
        name: each
        for name, each in data.predictors.items()
        # One that never moved before the change, such as a column of Before and After, can tell the baseline nothing.
        if name in line.found.columns and name not in line.found.clocks and np.ptp(each.values[is_before])
    }
    temperature = next(
        (name for name in drivers if TEMPERATURE_HEADER.fullmatch(name) and not drivers[name].levels), None
    )
    y = data.y.values[is_before]
    terms: list[Term] = [(Factor(name),) for name in drivers if name != temperature]
    columns = [np.ones((len(y), 1))]
    columns += [
        _columns(each.values[is_before], bool(each.levels)) for name, each in drivers.items() if name != temperature
    ]

    def best(columns: list[Array]) -> tuple[float, list[Factor]]:
        degrees = drivers[temperature].values[is_before] if temperature else np.zeros(len(y))
        return _best_shape(np.hstack(columns), y, temperature, degrees)

    score, shape = best(columns)
    every_row = dict(data.every_row)
    for season in _seasons(line.calendar.step.unit, any(map(is_weather, drivers))) if line.calendar.is_dated else ():
        assert line.clock
        places = _columns(line.clock.season(season, line.times[data.used][is_before]), True)
        if 0 < places.shape[1] <= len(y) / 2 and (tried := best([*columns, places]))[0] < (
            score if drivers else np.inf
        ):
            (score, shape), columns = tried, [*columns, places]
            terms.append((Factor(derived(season, line.clock.name)),))
            every_row[line.clock.name] = line.found.columns[line.clock.name]
    if not (terms or shape):
        raise XlregError(
            "A baseline needs something that drives the use, such as the temperature or the output, or else two "
            f"years before the change. Give its column in {option_text('x')}."
        )
    return replace(data, terms=(*((each,) for each in shape), *terms), predictors=drivers, every_row=every_row)


def _seasons(unit: str, has_weather: bool) -> tuple[str, ...]:
    """A building's week and day are worth trying. The months are only a stand-in for the weather."""
    return {"second": ("hour", "weekday"), "day": ("weekday",)}.get(unit, ()) + (() if has_weather else ("month",))


def _columns(values: Array, is_category: bool) -> Array:
    columns = values[:, None] == np.unique(values)[1:] if is_category else values[:, None] - values.mean()
    return np.asarray(columns, float)


def _best_shape(others: Array, y: Array, name: str | None, degrees: Array) -> tuple[float, list[Factor]]:
    """Choose among a line in the temperature, heating, cooling and both, and return the criterion too."""
    knots, count = _knots(degrees), len(y)
    gaps = degrees[:, None] - knots
    table = np.column_stack([np.maximum(-gaps, 0), np.maximum(gaps, 0), degrees, y])
    solution, _, rank, _ = np.linalg.lstsq(others, table)
    left = table - others @ solution
    products = left.T @ left

    def shapes(columns: np.ndarray, fitted_knots: np.ndarray | int) -> Iterator[tuple[float, list[int]]]:
        """Each row of `columns` is one shape's."""
        with_y = products[columns, -1]
        slopes = np.einsum("sij,sj->si", np.linalg.pinv(products[columns[:, :, None], columns[:, None]]), with_y)
        squares = np.maximum(products[-1, -1] - (slopes * with_y).sum(axis=1), 1e-12 * products[-1, -1])
        size = rank + columns.shape[1] + fitted_knots
        is_barred = ((fitted_knots == 2) & (slopes <= 0).any(axis=1)) | ((fitted_knots > 0) & (count < size + 3))
        criteria = np.where(is_barred, np.inf, count * np.log(squares) + size * np.log(count))
        return zip(criteria.tolist(), columns.tolist(), strict=True)

    cold, hot = np.triu_indices(len(knots))
    score, chosen = min(
        *shapes(np.array([[2 * len(knots)]]), 0),
        *shapes(np.arange(2 * len(knots))[:, None], 1),
        *shapes(np.column_stack([cold, len(knots) + hot]), np.where(cold == hot, 1, 2)),
        (np.inf, []),
        key=lambda each: each[0],
    )
    if not name:
        return score, []
    factors = [*(Factor(name, side, knot=knot) for side in ("below", "above") for knot in knots.tolist()), Factor(name)]
    return score, [factors[at] for at in chosen]


def _knots(degrees: Array) -> Array:
    """Whole degrees, or every few where the range is wide."""
    ordered = np.sort(degrees)
    beyond = max(FEWEST_BEYOND, len(ordered) // 20)
    if len(ordered) <= 2 * beyond:
        return np.empty(0)
    low, high = np.floor(ordered[beyond - 1]) + 1, ordered[-beyond]
    return np.arange(low, high, max(1, np.ceil((high - low) / MOST_KNOTS)))


def cv_rmse(model: Model) -> float:
    misses = model.response - model.means
    return float(np.sqrt(misses @ misses / np.float64(model.residual_df)) / model.response.mean())
