"""Forecasts, and tests on rows that the fit has not seen."""

from typing import Any

from xlreg.functions.registry import FORECASTS, PLANE, function
from xlreg.models.model import Model
from xlreg.results.table import Table


@function(FORECASTS, 'A1:A26, C1:C26, 3, "terms", "trend()"')
def ahead(model: Model, periods: int | None = None) -> Table:
    """Forecasts, with their intervals, for so many more periods or for the rows at the foot whose y is empty.

    A number of periods is enough when the terms need only the calendar and y's past, as trend(date), month(date) and
    lag(y,1) do. Lags of y are fed back, and widen the intervals.
    """
    from xlreg.tasks.forecast.ahead import Ahead

    return Ahead(model, periods).table()


@function(FORECASTS, f"{PLANE}, 5")
def validate(model: Model, test: Any = None) -> Table:
    """The model's errors on rows that were kept from the fit: the last so many, the marked ones, or ten folds.

    All are in y's own units. A series is also given the errors of a naive forecast. The totals have limits, so with
    the rows before a change fitted and those after it tested, their difference is the saving.
    """
    from xlreg.tasks.forecast.validation import Validation

    return Validation(model, test).table()
