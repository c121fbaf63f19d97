"""Curves that are no sum of terms."""

from typing import Any

from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.catalogue.tables import summary
from xlreg.functions.registry import LINE, OTHER_MODELS, function
from xlreg.results.table import Rows, Table
from xlreg.tasks.curve.sharing import parallel_curves, potency_table


@function(OTHER_MODELS, f'{LINE}, "power"')
def nonlinear(fit: Fitter, curve: str) -> Rows:
    """A named curve or your own equation, fitted with no starting values: its equation, statistics and parameters.

    The option curve lists the names. In an equation, a name that is no column is a parameter. Give that option to any
    other function to follow this fit.
    """
    if fit.options.curve is not None:
        raise XlregError("NONLINEAR cannot use the option curve: its third argument gives it.")
    return summary(fit(curve=curve))


@function(OTHER_MODELS, f"{LINE}, D1:D26")
def potency(fit: Fitter, group: Any, reference: str | None = None) -> Table:
    """Each group's EC50 and relative potency, from 4PLs that share the rest, and a test that they are parallel.

    The potency is the reference's EC50 over the group's. A small p says that the curves are not parallel.
    """
    model = fit(group=cells_or_name(group), curve=fit.options.curve or "4PL")
    return potency_table(parallel_curves(model), reference)
