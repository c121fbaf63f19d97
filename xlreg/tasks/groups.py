"""A data set is shared out among its groups, and so are the cells of new points or samples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.cells.area import Area, Range
from xlreg.cells.contents import cell_text
from xlreg.cells.levels import level_key
from xlreg.errors import Choice, XlregError, name_key, quoted
from xlreg.reading.columns import header_text
from xlreg.reading.dataset import Cause, Dataset
from xlreg.results.field import Field
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text


def split(data: Dataset) -> dict[str, Dataset]:
    """Return a data set for each group, with its unused rows too, since those may be the ones to predict."""
    assert data.group
    if data.group.name in data.predictors:
        raise XlregError(
            f"Each level of {quoted(data.group.name)} gets a fit of its own, within which it never varies. Take it out "
            f"of {option_text('terms')}, or for one fit to all the rows, give {option_text('group', 'none')}.",
            [Choice("Fit all the rows together", {"group": "none"})],
        )
    group, rest = data.every_row[data.group.name], data.with_role("group")
    in_roles = {variable.name for variables in rest.roles.values() for variable in variables}  # such as the clusters
    others = {name: each for name, each in data.every_row.items() if name != group.name or name in in_roles}
    if len(group.levels) > limits.GROUPS:
        raise XlregError(f"There are {len(group.levels):,} groups; the limit is {limits.GROUPS:,}.")
    codes = np.nan_to_num(group.values, nan=len(group.levels)).astype(np.intp)
    members = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes, minlength=len(group.levels))))
    among_used, reasons = np.cumsum(data.used) - 1, np.full(len(data.rows), -1)
    for number, positions in enumerate(data.left_out.values()):
        reasons[positions] = number

    def part(rows: NDArray[np.intp]) -> Dataset:
        used = data.used[rows]
        left_out = {why: np.flatnonzero(reasons[rows] == number) for number, why in enumerate(data.left_out)}
        return replace(
            rest.with_each(lambda variable: variable.at(among_used[rows[used]])),
            rows=data.rows[rows],
            used=used,
            left_out={why: positions for why, positions in left_out.items() if len(positions)},
            every_row={name: variable.on_rows(rows) for name, variable in others.items()},
            test=None if data.test is None else data.test[rows],
            read_spare=lambda: {name: variable.on_rows(rows) for name, variable in data.spare.items()},
            account=None,
        )

    # A label that stands only in rows that were left out on purpose, such as Total, is no group.
    wanted = data.used.copy()
    wanted[data.left_out_for(Cause.MISSING)] = True
    return {label: part(rows) for label, rows in zip(group.levels, members, strict=False) if wanted[rows].any()}


def split_cells(cells: Range, group: str, labels: list[str]) -> dict[str, Range] | None:
    """Return each group's rows, under their header and without the group's column, or None if there is none such.

    A row that names none of the labels is filed under its own text.
    """
    columns = cells.headed_columns()
    named = next((column for column in columns if name_key(header_text(column[0])) == name_key(group)), None)
    if named is None:
        return None
    known = {level_key(label): label for label in labels} | {label: label for label in labels}
    rows: dict[str, list[int]] = {}
    for row, text in enumerate(map(cell_text, named[1:]), 1):
        if any(cell_text(column[row]) for column in columns):
            rows.setdefault(known.get(text) or known.get(level_key(text), text), []).append(row)
    others = [column for column in columns if column is not named]
    area = partial(Area, date1904=cells.areas[0].date1904, decimal=cells.areas[0].decimal)
    return {label: Range((area([[each[row] for row in (0, *own)] for each in others]),)) for label, own in rows.items()}


def one_below_another(first: Field, tables: Sequence[tuple[str, Table]]) -> Table:
    """Stack the tables of several groups, under a first column that names each row's."""
    widest_first = sorted((table.fields for _, table in tables), key=len, reverse=True)
    columns: dict[Field, list[Value]] = {field: [] for field in chain(*widest_first)}
    for _, table in tables:
        own = {field: table.values(at) for at, field in enumerate(table.fields)}
        for field, column in columns.items():
            column += own.get(field) or [""] * len(table)
    return Table.of_columns(columns).with_first(first, [label for label, table in tables for _ in range(len(table))])
