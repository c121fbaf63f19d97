"""These tables list a model's rows: each with its residual, those that stand out, and the receipt of what was read."""

from collections.abc import Mapping

import numpy as np

from xlreg.models.model import Lacking, Model, Quantity
from xlreg.numerics.estimates import RowInfluence
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.results import glossary
from xlreg.results.field import Field, Units, named
from xlreg.results.glossary import diagnosis, outcomes, titles
from xlreg.results.table import Column, Table
from xlreg.wording import joined

OUTLYING = 3.0  # studentized: the customary line, which a normal error passes 3 times in 1,000
INFLUENTIAL = 0.5  # Cook's D: from here a row is worth a look (Cook and Weisberg)
ONE_ROW_DECIDES = 0.99  # leverage, as in Minitab
FITTED = glossary.FITTED.in_units(Units.FIT)


def residual_table(model: Model) -> Table:
    if model.outcome_levels:
        numbers = dict(zip(map(named, model.outcome_levels), model.probabilities(model.points).T, strict=True))
    else:
        is_measured = model.quantity is Quantity.MEASUREMENT
        numbers = {
            glossary.OBSERVED if is_measured else glossary.OBSERVED.in_units(None): model.observed,
            FITTED: model.fitted if is_measured else model.means,
            glossary.RESIDUAL: model.misses,
        }
    return row_table(model, numbers | model.row_figures).with_notes(*model.notes_on(titles.RESIDUALS))


def row_table(model: Model, numbers: Mapping[Field, Array]) -> Table:
    """It has one line for each input row, so that it lines up beside the data."""
    data = model.data
    reasons = [""] * len(data.rows)
    for reason, positions in data.left_out.items():
        note = f"Left out: {reason}"
        for position in positions.tolist():
            reasons[position] = note
    columns: tuple[Column, ...] = (data.rows, *map(model.lined_up, numbers.values()), reasons)
    table = Table((glossary.ROW, *numbers, glossary.NOTE), columns, blank_rows=~data.used if data.left_out else None)
    return table.with_notes(model.scale_note)


def with_labels(table: Table, model: Model) -> Table:
    """Put each row's label before its number. A formula's columns stay as they are."""
    if not (column := model.data.label_column):
        return table
    return table.with_first(named(column.name), model.data.labels_of(np.asarray(table[glossary.ROW])))


def receipt_table(model: Model) -> Table:
    """List what was read, and each row or cell that was left out or converted."""
    model.require_fit()  # a one-value function gives an error alone, and this table gives its cause
    rows = [*model.data.receipt, *(("Reference level", name, each[0].name) for name, each in model.levels.items())]
    rows += [("Dependency", "", sentence) for sentence in model.dependency_notes()]
    return Table.of_rows([glossary.ITEM, glossary.PLACE, glossary.DETAIL], rows)


def high_leverage(model: Model) -> float:
    """The line is three times the average, as in Minitab."""
    return min(3 * model.rank / model.n, ONE_ROW_DECIDES)


def _reasons(model: Model, influence: RowInfluence) -> dict[str, Mask]:
    return {
        "outlying": np.abs(influence.studentized) > OUTLYING,
        "high-leverage": influence.leverage > high_leverage(model),
        "influential": influence.cooks_d > INFLUENTIAL,
    }


def unusual_positions(model: Model) -> Indices:
    """Return the positions of the unusual rows, by Cook's D, after any row that the fit must pass through."""
    if not (influence := model.influence):
        return np.empty(0, np.intp)
    positions = np.flatnonzero(np.any(list(_reasons(model, influence).values()), axis=0))
    severity = np.where(influence.leverage[positions] == 1, np.inf, influence.cooks_d[positions])
    return positions[np.argsort(-severity, kind="stable")]


def unusual_table(model: Model) -> Table:
    """List the outlying, high-leverage and influential rows, each with the coefficient that moves most without it."""
    if not (influence := model.influence):
        raise Lacking(model.kind, "measure of each row's influence")
    positions, reasons = unusual_positions(model), _reasons(model, influence)
    changes = influence.changes_without(positions)
    in_errors = changes / model.standard_errors[: changes.shape[1]]  # a derived figure has no change of its own
    worst = np.arange(len(positions)), np.nan_to_num(np.abs(in_errors), nan=-1).argmax(axis=1)
    is_known = ~np.isnan(in_errors[worst])
    residual: Field = outcomes.DEVIANCE_RESIDUAL if model.quantity is not Quantity.MEASUREMENT else diagnosis.EXTERNAL
    columns: dict[Field, Column] = {
        glossary.ROW: model.rows[positions],
        diagnosis.WHY: [joined(why for why in reasons if reasons[why][at]).capitalize() for at in positions],
        residual: model.row_figures.get(residual, influence.studentized)[positions],
        glossary.LEVERAGE: influence.leverage[positions],
        glossary.COOKS_D: influence.cooks_d[positions],
        diagnosis.MOVES_MOST: np.where(is_known, np.array(model.names, object)[worst[1]], "").tolist(),
        diagnosis.CHANGE_WITHOUT: np.where(is_known, changes[worst], np.nan),
        diagnosis.IN_STD_ERRORS: in_errors[worst],
    }
    note = "No row is unusual." if not len(positions) else "" if influence.is_exact else "The changes are approximate."
    return Table.of_columns(columns).with_notes(note)
