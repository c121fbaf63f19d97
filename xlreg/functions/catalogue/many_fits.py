"""The same model many times over."""

from typing import Any

from xlreg.analyses.many_fits import groups_table, responses_table
from xlreg.analyses.rolling import rolling_table
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.registry import LINE, MANY_FITS, PLANE, function
from xlreg.models.kinds import model_of
from xlreg.models.linear import LinearModel
from xlreg.reading.rules import read_responses
from xlreg.results.table import Table
from xlreg.tasks.curve.sharing import SharedCurves


@function(MANY_FITS, f"{LINE}, D1:D26")
def groups(fit: Fitter, group: Any, *, show: str = "Coefficient", share: str = "") -> Table:
    """A fit for each group, and a test for each coefficient that it is the same in all."""
    model = fit(group=cells_or_name(group))
    return groups_table(model, show, SharedCurves(model, share) if share else None)


@function(MANY_FITS, f"{PLANE}, 10", instead="GROUPS")
def rolling(model: LinearModel, window: int, *, show: str = "Coefficient") -> Table:
    """A fit for the window of rows that ends at each row."""
    return rolling_table(model, window, show)


@function(MANY_FITS, "A1:A26, B1:C26")
def responses(fit: Fitter, *, show: str = "Coefficient") -> Table:
    """A fit for each column of y, each on its own complete rows."""
    assert fit.y is not None, "y is a required argument"
    datasets = read_responses(fit.x, fit.y, fit.options)
    return responses_table([model_of(data, fit.options) for data in datasets], show)
