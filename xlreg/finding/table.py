"""A table that was found gives its columns, and tells where they stand."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from xlreg.cells.address import column_letters
from xlreg.cells.area import Area, Range
from xlreg.cells.scan import ScannedOnce
from xlreg.cells.sheet_column import SheetColumn, crop
from xlreg.errors import Choice, XlregError, full_name, name_key, quoted
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, are_periods
from xlreg.reading.columns import Column, columns_of
from xlreg.reading.header import default_names, names_the_rows, with_names
from xlreg.reading.layout import lay_out
from xlreg.reading.totals import total_rows
from xlreg.spelling import option_text

NAMED = 20  # of the things passed over


class FoundTable(NamedTuple):
    area: Area  # with no names where the cell rules must decide on the header
    notes: tuple[str, ...]
    numeric_columns: int
    values: int  # the cells of data in those columns

    @property
    def is_usable(self) -> bool:
        return self.numeric_columns > 0 and self.area.width > 1

    def count_of(self, names: Collection[str]) -> int:
        return len({name_key(name) for name in names if is_among(name, self.area.names or ())})

    def noting(self, *notes: str) -> "FoundTable":
        return self._replace(notes=(*self.notes, *notes))


def passed_over(things: Sequence[str]) -> tuple[str, ...]:
    shown = [*things[:NAMED], "..."] if len(things) > NAMED else things
    return (f"Passed over {', '.join(shown)}.",) if things else ()


def columns_in(table: Area, options: Options, typed: Collection[str] = (), is_grid: bool = False) -> list[Column]:
    """Return the table's variables, which are its rows if it runs across. `typed` has the names given for y and x.

    Rows of totals count as empty, so that they hide no constant, counter or worked-out column.
    """
    if options.header is None and (rows := _rows_across(table, typed, is_grid)):
        return rows
    cells = [ScannedOnce(each) if isinstance(each, list) else each for each in table.columns]
    layout = lay_out(Range((replace(table, columns=cells),)), None, Options(header=options.header))
    totals = total_rows(layout.x, layout.x[::-1], np.zeros(layout.length, bool), options.totals or "drop")
    return layout.ignoring(totals).x


def _rows_across(table: Area, typed: Collection[str], is_grid: bool) -> list[Column]:
    """A few long rows, each with its name at the left, could not be fitted as they stand."""
    height = table.height + bool(table.names)
    is_long = height < table.width - 1 or (is_grid and not table.names and table.width > 2)
    if not (is_long and height > 1 and table.header_rows == bool(table.names)):
        return []
    if columns_of(table)[0].kind != ColumnKind.LABELS or any(is_among(name, table.names or ()) for name in typed):
        return []
    if table.names:
        columns = [[name, *SheetColumn.of(cells)] for name, cells in zip(table.names, table.columns, strict=True)]
        table = replace(table, columns=columns, names=None, header_rows=0, top=table.top - 1, date_columns=frozenset())
    rows = [row.below_header() for row in columns_of(table, across=True)]
    rows = with_names(rows, default_names(height))
    first, is_asked_for = rows[0], any(is_among(name, [row.name for row in rows]) for name in typed)
    is_header = first.kind in TEXT_KINDS or not first.header or names_the_rows(first.header)
    if is_header and is_grid:
        return []
    if not is_header or is_asked_for or are_periods(first.scan) or first.kind == ColumnKind.DATES:
        return rows
    down = Choice("The first row holds names", {"header": True})
    across = Choice(f"The data runs across, and {quoted(rows[-1].name)} is y", {"y": rows[-1].name})
    raise XlregError(
        f"{table.address} has more columns than rows, so its data may run across. If it does, choose one of its rows "
        f"as y, such as {quoted(rows[-1].name)}. If the first row holds names, give {option_text('header', True)}.",
        [across, down],
    )


def is_among(name: str, headers: Collection[str]) -> bool:
    return name_key(full_name(name, headers)) in map(name_key, headers)


def areas_of(columns: Sequence[Column]) -> tuple[Area, ...]:
    """Return one for each run of neighbours, with the columns' names. A row keeps its name in its first cell."""
    if columns and columns[0].across:
        return tuple(crop(row.area, range(row.index, row.index + 1), range(row.area.width)) for row in columns)
    runs = groupby(enumerate(columns), lambda pair: pair[1].index - pair[0])
    return tuple(_area_of([column for _, column in numbered]) for _, numbered in runs)


def _area_of(run: Sequence[Column]) -> Area:
    first, table = run[0], run[0].area
    return replace(
        table,
        columns=[column.cells for column in run],
        names=[column.name for column in run],
        top=table.top + first.start,
        left=table.left and table.left + first.index,
        header_rows=table.header_rows + bool(first.start),
        date_columns=frozenset(at for at, column in enumerate(run) if column.dated),
        number_formats={at: column.number_format for at, column in enumerate(run) if column.number_format},
    )


def overlap(one: Area, other: Area) -> bool:
    beside = -other.width < (other.left or 1) - (one.left or 1) < one.width
    return one.sheet == other.sheet and beside and -other.height < other.top - one.top < one.height


def filled_down(table: FoundTable) -> FoundTable:
    """A cell that is merged down a table's rows speaks for them all, though only the first holds its value."""
    area, columns = table.area, {}
    for column, top, bottom in area.merged:
        position, rows = column - (area.left or 1), range(area.height)[top - area.top : bottom + 1 - area.top]
        if 0 <= position < area.width and top >= area.top and len(rows) > 1:
            if position not in columns:
                columns[position] = list(SheetColumn.of(area.columns[position]))
            columns[position][rows.start : rows.stop] = [columns[position][rows.start]] * len(rows)
    if not columns:
        return table
    letters = ", ".join(column_letters(position + (area.left or 1)) for position in sorted(columns))
    note = f"Merged cells in column {letters} count for each of their rows, except in y. A formula finds them empty."
    area = replace(area, columns=[columns.get(position, cells) for position, cells in enumerate(area.columns)])
    return table._replace(area=area).noting(note)


def unfilled(y: Area, table: Area) -> Area:
    """Return y as it was saved: one measurement must not count twice."""
    if y.names is None or not any(0 <= column - (y.left or 1) < y.width for column, _, _ in table.merged):
        return y
    top, left = y.top - table.top, (y.left or 1) - (table.left or 1)
    return replace(y, columns=crop(table, range(top, top + y.height), range(left, left + y.width)).columns)
