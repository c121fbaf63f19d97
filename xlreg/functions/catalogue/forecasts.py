"""Forecasts, and tests on rows that the fit has not seen."""

from typing import Any

from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.registry import FORECASTS, PLANE, function
from xlreg.results.table import Table


@function(FORECASTS, 'A1:A26, C1:C26, 3, "terms", "trend()"')
def ahead(fit: Fitter, periods: int | None = None, *, group: Any = None) -> Table:
    """Forecasts, with their intervals, for so many more periods or for the rows at the foot whose y is empty.

    With dates in x, it follows the recent level and season, and any other columns of x are predictors that the rows at
    the foot must give. Each column of y, and each group, is a series of its own. terms gives a regression instead.
    """
    from xlreg.tasks.forecast.formulas import ahead_table

    return ahead_table(fit.x, fit.y, fit.options, cells_or_name(group), periods)


@function(FORECASTS, f"{PLANE}, 5")
def validate(fit: Fitter, test: Any = None, *, group: Any = None) -> Table:
    """The model's errors on rows that were kept from the fit: the last so many, the marked ones, or ten folds.

    With dates in x, the model is that of AHEAD, and by default it is tested on the last cycle. A series is also given
    the errors of a naive forecast. With the rows after a change tested, the difference of the totals is the saving.
    """
    from xlreg.tasks.forecast.formulas import validation_table

    return validation_table(fit.x, fit.y, fit.options, cells_or_name(group), test)
