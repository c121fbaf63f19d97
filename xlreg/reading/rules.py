"""The cell rules, in their order, turn ranges into a data set and its receipt."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import TypeAlias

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
from xlreg.reading.gaps import with_gaps_filled
from xlreg.reading.header import repeated_headers, units_row
from xlreg.reading.layout import VALUE, Layout, lay_out
from xlreg.reading.left_out import EXCLUDED, Cause, Reason, Rows, exclude_text, missing, read_exclude, row_spans
from xlreg.reading.predictors import Predictors
from xlreg.reading.receipt import Reading, Receipt
from xlreg.reading.response import read_y, refuse_third_word, refuse_y_among_x, shared_name, stacked
from xlreg.reading.totals import total_rows
from xlreg.reading.values import Context, read_category, read_flags, read_numbers, with_excluded_values
from xlreg.spelling import option_text

Source: TypeAlias = Range | str | None  # cells, or the name of a column of x


def read_dataset(x: Range | None, y: Source, options: Options, group: Source = None, test: Source = None) -> Dataset:
    """With no x, the one term is trend(). `test` is a TRUE/FALSE column of the rows to test a model on."""
    layout = lay_out(x, y, options, group=group, test=test)
    if len(layout.y) > 1 and not (options.replicates or options.stacked):
        raise XlregError(
            f"y must be one column, but it has {len(layout.y)}. x comes first, then y. If these columns repeat one "
            f"measurement, add {option_text('replicates', True)}. For a fit of each, use REG.RESPONSES.",
            [Choice("They repeat one measurement", {"replicates": True})],
        )
    return _Table(layout, options).datasets()[0]


def read_responses(x: Range | None, y: Source, options: Options) -> list[Dataset]:
    """Read each column of y on its own complete rows. The data sets that have no gaps share x's arrays."""
    if options.replicates:
        raise XlregError(f"RESPONSES fits each column of y on its own. Leave out {option_text('replicates')}.")
    return read_datasets(x, y, options)


def read_datasets(
    x: Range | None, y: Source, options: Options, group: Source = None, test: Source = None
) -> list[Dataset]:
    """Read a data set for each column of y, or one for them all if they are stacked."""
    return _Table(lay_out(x, y, options, group=group, test=test), options).datasets()


class _Table:
    """The rows are chosen first, and every column is then read once, however many columns of y there are."""

    def __init__(self, layout: Layout, options: Options) -> None:
        first = layout.lead.first_row
        rows = Rows(np.arange(first, first + layout.length, dtype=np.int64), np.ones(layout.length, bool), {})
        excluded = read_exclude(layout, options.exclude)
        rows = rows.without(EXCLUDED, excluded.rows)
        if options.hidden == "drop":
            rows = rows.without(Reason(Cause.HIDDEN, "hidden or filtered"), layout.hidden_rows)
        self.aside = ~rows.used
        shown = layout.ignoring(self.aside).columns
        rows = rows.without(Reason(Cause.HEADER, "a row of units"), units_row(shown))
        rows = rows.without(Reason(Cause.HEADER, "a repeat of the header"), repeated_headers(shown))
        totals = total_rows(layout.columns, [*layout.y, *layout.x], self.aside, options.totals)
        rows = rows.without(Reason(Cause.TOTALS, "a totals row"), totals)

        layout = layout.ignoring(~rows.used)
        if np.count_nonzero(excluded.cells):
            layout = replace(layout, y=list(map(Column.ignoring, layout.y, excluded.cells.T)))
        self.layout, self.options, self.rows, self.excluded = layout, options, rows, excluded
        self.has_header = any(column.header for column in layout.columns)
        self.context = Context(options, layout.columns, layout.date1904)
        self.predictors = Predictors(layout, options, excluded.flags)
        readings = self._read_all()
        self.y = [each for each in readings if each.role == "y"]
        self.x = [each for each in readings if each.role == "x"]
        self.roles = [each for each in readings if each.role in ROLES]
        self.every_row = {column.name: self._in_every_row(column, read) for _, column, read in (*self.roles, *self.x)}

    def _read_all(self) -> list[Reading]:
        """The bad cells of all the columns get one refusal, so that they can be mended in one go."""
        y, x = (("y", column) for column in self.layout.y), (("x", column) for column in self.predictors.columns)
        readings, errors = [], dict[Column, BadCells]()
        for role, column in (*y, *self.layout.roles, *x):
            try:
                readings.append(Reading(role, column, self._read(role, column)))
            except BadCells as error:
                errors[column] = error
            except XlregError:
                if not errors:  # otherwise a question, such as the decimal mark, waits until the cells are mended
                    raise
        if errors:
            raise self._refusal(list(errors.values()), [column.name for column in errors])
        return readings

    def _read(self, role: str, column: Column) -> Variable:
        if role == "y":
            return read_y(column, self.context)
        if role == "x":
            return self.predictors.read(column, self.context)
        if ROLES[role].holds == "numbers":
            return read_numbers(column, self.context, f": {role} must be numbers")
        return read_category(column) if ROLES[role].holds == "levels" else read_flags(column, role)

    def _refusal(self, errors: Sequence[BadCells], names: Sequence[str]) -> XlregError:
        message, choices = " ".join(map(str, errors[:LISTED])), list(errors[0].choices)
        if len(names) > LISTED:
            message += f" There are more such cells in {listed(names[LISTED:])}."
        bad = np.any([error.rows for error in errors], axis=0)
        # The choice replaces the option `exclude`, so it lists what is excluded already too.
        rows = bad | self.excluded.rows
        if 2 * np.count_nonzero(bad) < len(bad) and np.count_nonzero(rows) <= limits.MARKED_CELLS:
            text = exclude_text(self.layout, self.excluded.cells | rows[:, None])
            choices.insert(0, Choice(f"Leave out {row_spans(self.rows.numbers[bad])}", {"exclude": text}))
        return XlregError(message, choices, [place for error in errors for place in error.places])

    def _in_every_row(self, column: Column, variable: Variable) -> Variable:
        return with_excluded_values(variable, column, self.aside, self.context) if self.rows.left_out else variable

    def datasets(self) -> list[Dataset]:
        if len(self.y) < 2 or self.options.replicates or self.options.stacked:
            return [self._dataset(self.y, self.excluded.cells)]
        return [self._dataset([each], self.excluded.cells[:, at : at + 1]) for at, each in enumerate(self.y)]

    def _dataset(self, y: Sequence[Reading], excluded_cells: Mask) -> Dataset:
        layout, options = self.layout, self.options
        rows = self.rows.without(EXCLUDED, np.all(excluded_cells, axis=1)) if options.exclude and y else self.rows
        rows = self._complete_rows(rows, y)

        def used(variable: Variable) -> Variable:
            return variable.at(rows.used) if rows.left_out else variable

        roles: dict[str, tuple[Variable, ...]] = {}
        for role, _, variable in self.roles:
            roles[role] = (*roles.get(role, ()), used(variable))
        given = {column.name: self.every_row[column.name] for column in self.predictors.direct}
        filled, notes = with_gaps_filled(given, rows.used) if options.missing == "fill" else (given, ())
        own_past = {}
        if len(y) == 1:  # a lag finds one of several responses under the name y too
            names = [y[0].column.name, "y"] if len(layout.y) > 1 else [y[0].column.name]
            own_past = dict.fromkeys(names, self._in_every_row(y[0].column, y[0].variable))
        others = (*layout.x, *layout.beside, *(each.column for each in (*y, *self.roles)))
        data = Dataset(
            y=used(y[0].variable) if len(y) == 1 else None,
            predictors={name: used(variable) for name, variable in filled.items()},
            terms=(*self.predictors.terms, *((Factor(name),) for name in filled if name not in given)),
            rows=rows.numbers,
            used=rows.used,
            left_out=rows.left_out,
            roles=roles,
            every_row=own_past | self.every_row | filled,
            test=next((variable.values == 1 for role, _, variable in self.roles if role == "test"), None),
            other_columns=tuple(column.name for column in others if column.name not in filled),
            date1904=self.context.date1904,
            x_columns=tuple(column.name for column in layout.x),
            has_header=self.has_header,
            across=layout.across,
            notes=notes,
            excluded_by_place=self.excluded.by_place,
            read_spare=self._spare,
            find_labels=self._label_column,
            account=Receipt(
                layout, [*y, *self.roles, *self.x], self.predictors.factors, self.predictors.labels, options.stacked
            ),
        )
        if data.y:
            refuse_third_word(data.y, y[0].column, rows.used, options)
        if len(y) < 2:
            return data
        data = stacked(data, [each.variable for each in y], layout, options.stacked)
        data = data.without(EXCLUDED, excluded_cells.ravel()[data.used])
        return data.without(missing(data.y.name), np.isnan(data.y.values)) if data.y else data

    def _complete_rows(self, rows: Rows, y: Sequence[Reading]) -> Rows:
        for each in y:
            refuse_y_among_x(each, self.x)
        if len(y) > 1:
            name = VALUE if self.options.stacked else shared_name([each.variable for each in y])
            rows = rows.without(missing(name), np.all([np.isnan(each.variable.values) for each in y], axis=0))
        else:
            rows = _without_missing(rows, y)
        rows = _without_missing(rows, self.roles)
        self.predictors.refuse_unlikely(rows.used)
        if self.options.missing != "fill":
            rows = _without_missing(rows, [each for each in self.x if each.column in self.predictors.direct])
        for _, column, weights in (each for each in self.roles if each.role == "weights"):
            if (negative := rows.used & (weights.values < 0)).any():
                problem = f", but the weight of row {rows.numbers[negative][0]} cannot be negative. "
                raise column.refusal(negative, problem + "Correct it, or make it 0 to leave the row out.")
            rows = rows.without(Reason(Cause.WEIGHT, "the weight is zero"), weights.values == 0)
        return rows

    def _label_column(self) -> Column | None:
        """Names go before numbers. A hidden column stays out of every report."""
        unused = [column for column in self.layout.beside if column not in self.predictors.columns]
        named = [column for column in unused if column.kind == ColumnKind.LABELS]
        numbered = (column for column in unused if is_identifier(column.scan, column.header))
        candidates = chain(named, self.predictors.labels, numbered)
        return next((each for each in candidates if not (each.is_hidden or NOTES_HEADER.fullmatch(each.header))), None)

    def _spare(self) -> dict[str, Variable]:
        variables = {}
        for column in (*self.layout.x, *self.layout.beside):
            if column.name not in self.every_row:
                with suppress(XlregError):  # a column that the model does not use must refuse nothing
                    variables[column.name] = self._in_every_row(column, self._read("x", column))
        return variables


def _without_missing(rows: Rows, readings: Sequence[Reading]) -> Rows:
    for _, column, variable in readings:
        if column.scan.present & Kind.MISSING:
            rows = rows.without(missing(column.name), np.isnan(variable.values))
    return rows
