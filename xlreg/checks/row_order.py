"""Are a table's rows in the order of time, or merely sorted?"""

from collections.abc import Iterator

import numpy as np

from xlreg.design.time.timeline import dated_timeline
from xlreg.models.model import Model
from xlreg.numerics.least_squares.assumptions import unit_range
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Variable

SHORTEST_RUN = 4  # rows for each level, on average. Fewer may be in order by chance.
# A quartic takes this share of the residuals of a smooth bend. It seldom takes as much of a series' wandering.
BEND_DEGREE, BEND_SHARE = 4, 0.98


def in_sorted_order(model: Model) -> str:
    """Return the name of a variable that the rows are sorted by, unless they are in the order of a date."""
    variables = [variable for variable, _ in _sorted_by(model)]
    is_dated = variables and (any(variable.is_date for variable in variables) or is_one_series(model))
    return variables[0].name if variables and not is_dated else ""


def is_one_series(model: Model) -> bool:
    """Tell whether the table's dates, used or not, run one way down the rows."""
    line = dated_timeline(model.data)
    if line is None:
        return False
    moves = np.diff(line.times[model.data.used])
    return bool((moves > 0).all() or (moves < 0).all())


def may_be_periods(model: Model) -> bool:
    """Tell whether a variable runs in equal steps, as week numbers do, and the residuals are more than a bend in it."""
    even = (variable for variable, steps in _sorted_by(model) if np.ptp(steps) <= 1e-9 * abs(steps[0]))
    return any(not _is_a_bend(model.residuals, variable.values) for variable in even)


def _is_a_bend(residuals: Array, x: Array) -> bool:
    powers = np.vander(unit_range(x, True), BEND_DEGREE + 1)
    rest = residuals - powers @ np.linalg.lstsq(powers, residuals)[0]
    return bool(rest @ rest < (1 - BEND_SHARE) * (residuals @ residuals))


def _sorted_by(model: Model) -> Iterator[tuple[Variable, Array]]:
    """Return each variable that runs one way, down the table or within each level of its categories; and its steps."""
    predictors = model.data.predictors
    goes_on = np.ones(len(model.y.values) - 1, bool)
    for category in (each for each in predictors.values() if each.levels):
        goes_on &= np.diff(category.values) == 0
    has_runs = SHORTEST_RUN <= SHORTEST_RUN * np.count_nonzero(~goes_on) < len(goes_on)
    for variable in (*(predictors[name] for name in model.numeric), model.y):
        steps = np.diff(variable.values)
        for each in (steps, steps[goes_on]) if has_runs else (steps,):
            if each.any() and (each.min() >= 0 or each.max() <= 0):
                yield variable, each
                break
