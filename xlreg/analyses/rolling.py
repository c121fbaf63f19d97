"""REG.ROLLING fits the linear model in each window of rows."""

from collections.abc import Iterator

import numpy as np

from xlreg import limits
from xlreg.errors import FitError, XlregError
from xlreg.models.linear import LinearModel
from xlreg.numerics.distributions import critical_t, t_p
from xlreg.numerics.least_squares.rolling import rolling
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import named
from xlreg.results.table import Table


def rolling_table(model: LinearModel, window: int, show: str) -> Table:
    """Return a fit for the window that ends at each row. Rows that were left out do not count towards a window."""
    fit = model.fit
    if fit.rank > limits.ROLLING_COEFFICIENTS:
        raise XlregError(f"ROLLING would take too long: its limit is {limits.ROLLING_COEFFICIENTS} coefficients.")
    if not fit.rank <= window <= fit.n:
        raise FitError(
            f"The window must hold from {fit.rank} rows, one for each coefficient, to all {fit.n:,}; not {window:,}."
        )
    if show != "Coefficient":
        model.refuse(f"ROLLING's {show}", "each window has the classical errors", "errors", "cluster")
    shown, errors, r_squared = rolling(fit, window, _needed_changes(model), with_errors=show != "Coefficient")
    if errors is not None:
        t, df = np.where(errors > 0, shown / errors, np.nan), window - fit.rank
        if show in ("Lower", "Upper"):
            shown = shown + (1 if show == "Upper" else -1) * critical_t(df, model.options.level) * errors
        else:
            shown = errors if show == "Std error" else t if show == "t" else t_p(t, df)
    columns = [model.lined_up(np.append(np.full(window - 1, np.nan), each)) for each in (*shown, r_squared)]
    return Table((glossary.ROW, *map(named, model.names), glossary.R_SQUARED), (model.data.rows, *columns))


def _needed_changes(model: LinearModel) -> Iterator[tuple[Array, int]]:
    """A variable needs one more value than it has columns of its own, and a category needs its reference level."""
    if not model.fit.intercept or model.fit.dependencies:
        return
    for name, values in model.values.items():
        own = [term for term in model.terms_of(name) if len(term) == 1]
        yield values, len(model.design.columns_of(own))
        if own and name in model.levels:
            yield (values == model.levels[name][0].value).astype(float), 1
