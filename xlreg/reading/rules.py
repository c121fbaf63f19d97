"""The cell rules, in their order: from ranges to a data set and its receipt."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np

from xlreg import limits
from xlreg.cells.area import Range
from xlreg.cells.contents import Kind
from xlreg.cells.scan import Mask
from xlreg.cells.vocabulary import NOTES_HEADER
from xlreg.errors import LISTED, Choice, XlregError, listed
from xlreg.language.terms import Factor
from xlreg.options import Options
from xlreg.options.roles import ROLES
from xlreg.reading.column_kinds import ColumnKind, is_identifier
from xlreg.reading.columns import BadCells, Column, Variable
from xlreg.reading.dataset import Dataset
from xlreg.reading.exclude import excluded_rows, with_excluded_values
from xlreg.reading.gaps import with_gaps_filled
from xlreg.reading.header import repeated_headers
from xlreg.reading.layout import GROUP, VALUE, Layout, lay_out
from xlreg.reading.left_out import EXCLUDED, HIDDEN, REPEATED_HEADER, TOTALS, WEIGHTLESS, Rows, missing, row_spans
from xlreg.reading.predictors import Predictors, choose_predictors, read_predictor, refuse_unlikely
from xlreg.reading.receipt import Reading, Receipt
from xlreg.reading.response import group_of_cells, read_y, refuse_third_word, refuse_y_among_x, shared_name, stacked
from xlreg.reading.totals import total_rows
from xlreg.reading.values import Context, read_category, read_flags, read_numbers
from xlreg.spelling import option_text


def read_dataset(
    x: Range | None,
    y: Range | str | None,
    options: Options,
    group: Range | str | None = None,
    test: Range | str | None = None,
) -> Dataset:
    """With no x, the one term is trend(). `test` is a TRUE/FALSE column of the rows to test a model on."""
    layout = lay_out(x, y, options, group=group, test=test)
    if len(layout.y) > 1 and not (options.replicates or options.stacked):
        raise XlregError(
            f"y must be one column, but it has {len(layout.y)}. x comes first, then y. If these columns repeat one "
            f"measurement, add {option_text('replicates', True)}. For a fit of each, use REG.RESPONSES.",
            [Choice("They repeat one measurement", {"replicates": True})],
        )
    table = _read_table(layout, options)
    return _dataset(table, table.layout.y)


def read_responses(x: Range | None, y: Range | str, options: Options) -> list[Dataset]:
    """A data set for each column of y, on its own complete rows. Those with no gaps share x's arrays."""
    if options.replicates:
        raise XlregError(f"RESPONSES fits each column of y on its own. Leave out {option_text('replicates')}.")
    return read_datasets(x, y, options)


def read_datasets(
    x: Range | None,
    y: Range | str,
    options: Options,
    group: Range | str | None = None,
    test: Range | str | None = None,
) -> list[Dataset]:
    """One for each column of y, or one for them all if they are replicates."""
    table = _read_table(lay_out(x, y, options, group=group, test=test), options)
    columns = table.layout.y
    if options.replicates or options.stacked:
        return [_dataset(table, columns)]
    return [_dataset(table, [column]) for column in columns]


@dataclass(frozen=True)
class _Table:
    """All that the columns of y share."""

    layout: Layout
    rows: Rows
    predictors: Predictors
    context: Context
    excluded: Mask  # or hidden

    @cached_property
    def roles(self) -> list[Reading]:
        return [Reading(role, column, self.read(role, column)) for role, column in self.layout.roles]

    @cached_property
    def x(self) -> list[Reading]:
        return [Reading("x", column, self.read("x", column)) for column in self.predictors.columns]

    def read(self, role: str, column: Column) -> Variable:
        if role == "y":
            return read_y(column, self.context)
        if role == "x":
            return read_predictor(column, self.predictors, self.context)
        if ROLES[role].holds == "numbers":
            return read_numbers(column, self.context, f": {role} must be numbers")
        return read_category(column) if ROLES[role].holds == "levels" else read_flags(column, role)

    def refusal(self) -> XlregError:
        """One refusal for the bad cells of all the columns, so that they can be mended in one go."""
        roles = [*(("y", column) for column in self.layout.y), *self.layout.roles]
        found: dict[Column, BadCells] = {}
        for role, column in (*roles, *(("x", column) for column in self.predictors.columns)):
            try:
                self.read(role, column)
            except BadCells as error:
                found[column] = error
            except XlregError:
                continue  # a question, such as the decimal mark, waits until the cells are mended
        errors = list(found.values())
        sentences = [str(error) for error in errors[:LISTED]]
        if others := [column.name for column in found][LISTED:]:
            sentences.append(f"There are more such cells in {listed(others)}.")
        choices = [*self._leaving_out(np.any([error.rows for error in errors], axis=0)), *errors[0].choices]
        return XlregError(" ".join(sentences), choices, [place for error in errors for place in error.places])

    def _leaving_out(self, bad: Mask) -> list[Choice]:
        """The choice replaces the option `exclude`, so it lists the rows that are excluded already too."""
        rows = np.union1d(np.flatnonzero(bad), self.rows.left_out.get(EXCLUDED, np.empty(0, np.intp)))
        if 2 * np.count_nonzero(bad) >= len(bad) or len(rows) > limits.MARKED_CELLS:
            return []
        numbers = ", ".join(map(str, self.rows.numbers[rows].tolist()))
        return [Choice(f"Leave out {row_spans(self.rows.numbers[bad])}", {"exclude": numbers})]

    def in_every_row(self, column: Column, variable: Variable) -> Variable:
        return with_excluded_values(variable, column, self.excluded, self.context)

    @cached_property
    def every_row(self) -> dict[str, Variable]:
        return {column.name: self.in_every_row(column, variable) for _, column, variable in (*self.roles, *self.x)}

    def label_column(self) -> Column | None:
        """Names go before numbers. A hidden column stays out of every report."""
        unused = [column for column in self.layout.beside if column not in self.predictors.columns]
        named = [column for column in unused if column.kind == ColumnKind.LABELS]
        numbered = (column for column in unused if is_identifier(column.scan, column.header))
        candidates = chain(named, self.predictors.labels, numbered)
        return next((each for each in candidates if not (each.is_hidden or NOTES_HEADER.fullmatch(each.header))), None)

    def spare(self) -> dict[str, Variable]:
        in_use, variables = {reading.column for reading in (*self.roles, *self.x)}, {}
        for column in (*self.layout.x, *self.layout.beside):
            if column not in in_use:
                with suppress(XlregError):  # a column that the model does not use must refuse nothing
                    variable = read_predictor(column, self.predictors, self.context)
                    variables[column.name] = self.in_every_row(column, variable)
        return variables


def _read_table(layout: Layout, options: Options) -> _Table:
    first = layout.lead.first_row
    rows, flags = Rows(np.arange(first, first + layout.length, dtype=np.int64), np.ones(layout.length, bool), {}), None
    if options.exclude:
        excluded, flags = excluded_rows(layout, options.exclude)
        rows = rows.without(EXCLUDED, excluded)
    if options.hidden == "drop":
        rows = rows.without(HIDDEN, layout.hidden_rows)
    aside = ~rows.used
    judged = layout.ignoring(aside) if rows.left_out else layout
    rows = rows.without(REPEATED_HEADER, repeated_headers(judged.columns))
    rows = rows.without(TOTALS, total_rows(layout.columns, [*layout.y, *layout.x], aside, options.totals))
    layout = layout.ignoring(~rows.used) if rows.left_out else layout
    predictors = choose_predictors(layout, options, flags)
    return _Table(layout, rows, predictors, Context(options, layout.columns, layout.date1904), aside)


def _dataset(table: _Table, y_columns: Sequence[Column]) -> Dataset:
    try:
        y = [Reading("y", column, table.read("y", column)) for column in y_columns]
        readings = [*y, *table.roles, *table.x]
    except BadCells:
        raise table.refusal() from None
    for each in y:
        refuse_y_among_x(each, table.x)
    layout, responses = table.layout, [each.variable for each in y]
    direct = [reading for reading in table.x if reading.column not in table.predictors.only_derived]
    fills = table.context.options.missing == "fill"
    rows = _complete_rows(table, y, [] if fills else direct)

    def used(variable: Variable) -> Variable:
        return variable.at(rows.used) if rows.left_out else variable

    roles: dict[str, tuple[Variable, ...]] = {}
    for role, _, variable in table.roles:
        roles[role] = (*roles.get(role, ()), used(variable))
    whole = {column.name: table.every_row[column.name] for _, column, _ in direct}
    filled, notes = with_gaps_filled(whole, rows.used) if fills else ({}, ())
    predictors = {name: used(each) for name, each in (filled or {c.name: each for _, c, each in direct}).items()}
    others = (*layout.x, *layout.beside, *y_columns, *(column for _, column in layout.roles))
    own_names = [y[0].column.name] if len(y) == 1 else []  # under which a lag finds y
    if len(y) < len(layout.y):
        own_names.append("y")
    own_past = {name: table.in_every_row(y[0].column, responses[0]) for name in own_names}
    data = Dataset(
        y=used(responses[0]) if len(y) == 1 else None,
        predictors=predictors,
        terms=(*table.predictors.terms, *((Factor(name),) for name in filled if name not in whole)),
        rows=rows.numbers,
        used=rows.used,
        left_out=rows.left_out,
        roles=roles,
        every_row=own_past | table.every_row | filled,
        test=next((variable.values == 1 for role, _, variable in table.roles if role == "test"), None),
        other_columns=tuple(column.name for column in others if column.name not in predictors),
        date1904=table.context.date1904,
        x_columns=tuple(column.name for column in layout.x),
        has_header=any(column.header for column in layout.columns),
        across=layout.across,
        notes=notes,
        read_spare=table.spare,
        find_labels=table.label_column,
        account=Receipt(
            layout, readings, table.predictors.factors, table.predictors.labels, table.context.options.stacked
        ),
    )
    if data.y:
        refuse_third_word(data.y, y[0].column, rows.used, table.context.options)
    if len(y) < 2:
        return data
    name = next((column.name for column in layout.columns if column.role == GROUP), "")
    return stacked(
        data, responses, group_of_cells(name, table.context.options.stacked, layout.length) if name else None
    )


def _complete_rows(table: _Table, y: Sequence[Reading], predictors: Sequence[Reading]) -> Rows:
    if len(y) > 1:
        replicates = [each.variable for each in y]
        are_empty = np.all([np.isnan(each.values) for each in replicates], axis=0)
        rows = table.rows.without(
            missing(VALUE if table.context.options.stacked else shared_name(replicates)), are_empty
        )
    else:
        rows = _without_missing(table.rows, y)
    rows = _without_missing(rows, table.roles)
    refuse_unlikely(table.predictors, {column: variable for _, column, variable in table.x}, rows.used, table.context)
    rows = _without_missing(rows, predictors)
    weights = next((reading for reading in table.roles if reading.role == "weights"), None)
    return _without_weightless(rows, weights) if weights else rows


def _without_missing(rows: Rows, readings: Sequence[Reading]) -> Rows:
    for _, column, variable in readings:
        if column.scan.present & Kind.MISSING:
            rows = rows.without(missing(column.name), np.isnan(variable.values))
    return rows


def _without_weightless(rows: Rows, weights: Reading) -> Rows:
    if (negative := rows.used & (weights.variable.values < 0)).any():
        problem = f", but the weight of row {rows.numbers[negative][0]} cannot be negative. "
        raise weights.column.refusal(negative, problem + "Correct it, or make it 0 to leave the row out.")
    return rows.without(WEIGHTLESS, weights.variable.values == 0)
