"""How much of a linear model's R-squared each predictor accounts for."""

import numpy as np

from xlreg import limits
from xlreg.errors import XlregError
from xlreg.models.linear import LinearModel
from xlreg.numerics.importance import Orderings
from xlreg.numerics.precise import quiet
from xlreg.results import glossary
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.spelling import option_text


@quiet
def importance_table(model: LinearModel) -> Table:
    model.refuse("IMPORTANCE", "it shares out the variation about the mean", "intercept", "through")
    advice = f"Name fewer in {option_text('terms')}, or try REG.EFFECTS."
    if (count := len(model.values)) > limits.IMPORTANCE_VARIABLES:
        raise XlregError(f"IMPORTANCE takes up to {limits.IMPORTANCE_VARIABLES} variables, not {count:,}. {advice}")
    if _orderings(model).work > limits.IMPORTANCE_WORK:
        raise XlregError(
            f"{count} variables with {len(model.names):,} coefficients are past the limit of IMPORTANCE, which is "
            f"{limits.IMPORTANCE_WORK:,} multiplications. {advice}"
        )
    return shares_table(model, _shares(model))


@quiet
def shares_table(model: LinearModel, shares: dict[str, float]) -> Table:
    parts = np.array(list(shares.values()))
    columns = {comparisons.SHARE: parts, comparisons.SHARE_PERCENT: 100 * parts / parts.sum()}
    return Table.of_columns({glossary.TERM: list(map(str, shares)), **columns}).with_notes(model.scale_note)


def quick_shares(model: LinearModel) -> dict[str, float]:
    """The shares that nobody asked to wait for. There are none where they would take long or mean nothing."""
    suits = 1 < len(model.values) <= limits.IMPORTANCE_VARIABLES and model.fit.intercept and model.fit.model_length
    return _shares(model) if suits and _orderings(model).work <= limits.UNASKED_IMPORTANCE_WORK else {}


def _orderings(model: LinearModel) -> Orderings:
    numbers = {name: number for number, name in enumerate(model.values)}
    users = [frozenset(numbers[part.column] for part in recipe) for recipe in model.design.columns[1:]]
    return Orderings(users, len(numbers))


def _shares(model: LinearModel) -> dict[str, float]:
    """The largest share comes first."""
    if not model.fit.total_length:
        return dict.fromkeys(model.values, np.nan)
    centred = model.fit.compressed[1:, 1:]
    shares = _orderings(model).shares(centred[:-1], centred[-1]).tolist()
    return dict(sorted(zip(model.values, shares, strict=True), key=lambda pair: -pair[1]))
