"""REG.AGREEMENT tells whether two methods of measuring the same thing agree."""

from xlreg import limits
from xlreg.errors import FitError, XlregError
from xlreg.models.linear import LinearModel
from xlreg.numerics import agreement
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.glossary import laboratory
from xlreg.results.table import Table


def paired_values(model: LinearModel) -> tuple[Array, Array]:
    reason = "it compares the two columns as they are"
    model.refuse("AGREEMENT", reason, "intercept", "through", "weights", "transform", "errors", "cluster", "coded")
    model.refuse("AGREEMENT", reason, "absorb", "replicates")
    name = model.only_predictor("AGREEMENT")
    if model.names[model.slopes] != [name]:
        raise XlregError(f"For AGREEMENT, terms may only name the first method: {reason}.")
    if model.n > limits.AGREEMENT_ROWS:
        raise XlregError(f"AGREEMENT compares every pair of rows, so its limit is {limits.AGREEMENT_ROWS:,} rows.")
    if model.residual_df < 1:
        raise FitError("AGREEMENT needs at least 3 rows.")
    return model.values[name], model.y.values


def agreement_table(model: LinearModel, ratio: float = 1.0) -> Table:
    if ratio <= 0:
        raise XlregError(f"ratio is one variance over another, so it must be above 0, not {ratio:g}.")
    (x, y), level = paired_values(model), model.options.level
    intervals = *agreement.deming(x, y, ratio, level), *agreement.passing_bablok(x, y, level)
    intervals += agreement.bland_altman(y - x, level)
    rows = ([field, *interval] for field, interval in zip(laboratory.AGREEMENT_ROWS, intervals, strict=True))
    return Table.of_rows([glossary.STATISTIC, glossary.VALUE, glossary.LOWER.at(level), glossary.UPPER.at(level)], rows)
