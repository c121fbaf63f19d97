"""Curves that are no sum of terms."""

from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter
from xlreg.functions.catalogue.tables import summary
from xlreg.functions.registry import LINE, OTHER_MODELS, function
from xlreg.results.table import Rows


@function(OTHER_MODELS, f'{LINE}, "power"')
def nonlinear(fit: Fitter, curve: str) -> Rows:
    """A named curve or your own equation, fitted with no starting values: its equation, statistics and parameters.

    The option curve lists the names. In an equation, a name that is no column is a parameter. Give that option to any
    other function to follow this fit.
    """
    if fit.options.curve is not None:
        raise XlregError("NONLINEAR cannot use the option curve: its third argument gives it.")
    return summary(fit(curve=curve))
