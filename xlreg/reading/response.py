"""A y may be numbers or words. Columns that repeat one measurement are stacked, row by row."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlreg import limits
from xlreg.cells.levels import plain_order
from xlreg.cells.scan import Mask, factorize
from xlreg.errors import LISTED, Choice, XlregError, listed, name_key, quoted
from xlreg.options import LEVELS, MODELS, NO_WORDS, Options
from xlreg.reading.column_kinds import TEXT_KINDS
from xlreg.reading.columns import Column, Variable
from xlreg.reading.dataset import Dataset
from xlreg.reading.layout import GROUP, VALUE, Layout
from xlreg.reading.left_out import Rows
from xlreg.reading.receipt import Reading
from xlreg.reading.values import Context, read_category, read_numbers
from xlreg.spelling import option_text


def read_y(column: Column, context: Context) -> Variable:
    options = context.options
    needs_numbers = options.curve or options.trials or options.transform or options.replicates or options.stacked
    if column.kind in TEXT_KINDS and not needs_numbers and MODELS.get(options.model or "") != NO_WORDS:
        return read_category(column)
    return read_numbers(column, context, ": y must be numbers")


def refuse_third_word(y: Variable, column: Column, used: Mask, options: Options) -> None:
    """A few cells may be slips, and are named. Many, or words such as Low, Medium and High, are levels."""
    if len(y.levels) <= 2 or MODELS.get(options.model or "") == LEVELS or options.order:
        return
    codes, order = y.values.astype(np.intp), "; ".join(plain_order(y.levels))
    first, second = np.argsort(-np.bincount(codes), kind="stable")[:2]
    others = used.copy()
    others[used] = (codes != first) & (codes != second)
    choices = [Choice(f"Fit a rating ({order})", {"model": "ordinal", "order": order})] if order else []
    if len(y.levels) <= limits.OUTCOME_LEVELS:
        choices.append(Choice("Fit a choice among levels that have no order", {"model": "multinomial"}))
    rating = option_text("order", order) if order else f"{option_text('order')}, with the lowest level first"
    unordered = option_text("model", "multinomial")
    offer = f" For a rating, give {rating}. For a choice, give {unordered}." if choices else ""
    if order or (choices and others.sum() > LISTED):
        raise XlregError(f"{quoted(y.name)} has {len(y.levels)} levels: {listed(y.levels)}.{offer}", choices)
    beside = f", a third value beside {quoted(y.levels[first])} and {quoted(y.levels[second])}."
    raise column.refusal(others, f"{beside} For a yes or no, correct or clear it.{offer}", choices)


def refuse_y_among_x(y: Reading, x: Sequence[Reading]) -> None:
    for _, column, variable in x:
        if column.origin and y.column.origin:
            is_y = column.same_cells(y.column)
        else:  # bare values have no address, so the same header above the same values will do
            is_y = bool(y.column.header) and name_key(y.column.header) == name_key(column.header)
            is_y = is_y and np.array_equal(variable.values, y.variable.values, equal_nan=True)
        if is_y:
            raise XlregError(
                f"y's own cells are among x, at {column.address or f'column {column.index + 1}'}. "
                "Leave them out of x, or give y as that column's name."
            )


def shared_name(replicates: Sequence[Variable]) -> str:
    """Return Inj, for Inj 1 and Inj 2."""
    stems = {re.sub(r"[\W_]*(\d+|\b[A-Za-z]\b)\W*$", "", variable.name) for variable in replicates}
    return (len(stems) == 1 and stems.pop()) or "y"


def stacked(data: Dataset, replicates: Sequence[Variable], layout: Layout, groups: Sequence[str]) -> Dataset:
    """Repeat each row for each of the replicates, which have a value for every row. `data` has no y yet.

    `groups` has a name for each of them, unless they all repeat one measurement.
    """
    times, first, last = len(replicates), replicates[0].address, replicates[-1].address
    block = first and last and first._replace(bottom=last.bottom, right=last.right)
    y = replace(
        replicates[0],
        name=VALUE if groups else shared_name(replicates),
        values=np.column_stack([variable.values for variable in replicates]).ravel(),
        address=block if first and block and block.size == first.size * times else None,
        describe_cell=lambda at: replicates[at % times].holding(at // times),
    )
    rows = Rows(data.rows, data.used, data.left_out).repeated(times)
    group = next((column.name for column in layout.columns if column.role == GROUP), None)
    codes, levels = factorize(groups)

    def repeated(variable: Variable) -> Variable:
        if variable.name == group:  # its levels keep the order of the columns
            return Variable(group, np.tile(codes.astype(float), len(variable.values)), tuple(levels))
        values = variable.values.repeat(times)
        return replace(variable, values=values, describe_cell=lambda at: variable.holding(at // times))

    return replace(
        data.with_each(repeated),
        y=y.at(rows.used),
        rows=rows.numbers,
        used=rows.used,
        left_out=rows.left_out,
        every_row={name: repeated(variable) for name, variable in data.every_row.items()} | {y.name: y},
        test=None if data.test is None else data.test.repeat(times),
        replicates=times,
        replicate_names=tuple(variable.name for variable in replicates),
        read_spare=lambda: {name: repeated(variable) for name, variable in data.spare.items()},
    )
