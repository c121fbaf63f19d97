"""A wide table has a column or several for each group. REG.STACK and the tasks read it by the same rules."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlreg.cells import vocabulary
from xlreg.cells.area import Range
from xlreg.cells.contents import Kind, cell_text
from xlreg.cells.text.dates import date_text
from xlreg.errors import CellError, XlregError, name_key, quoted
from xlreg.finding.passed_over import Why, counts_rows, is_id, is_numbered, never_used
from xlreg.finding.response import count_in_turn, is_numeric
from xlreg.finding.roles import Given, Roles, as_replicates, is_figure
from xlreg.finding.table import columns_in
from xlreg.finding.which_table import whole_table
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, is_running
from xlreg.reading.columns import Column
from xlreg.reading.header import default_names, with_names
from xlreg.reading.layout import GROUP, VALUE, lay_out
from xlreg.reading.text_values import plain_numbers
from xlreg.wording import joined

# A name, and then a replicate's number or letter: Treated 1, Treated_rep2, Treated (B).
_TAGGED = vocabulary.Words(r"(.*?\w\)?)(?:[ _.(-]+(?:rep(?:licate)?|r|#)[ _.#]*|[ _.(-]+|(?=\d+$))(\d+|[a-z])\)?")


def groups_of(columns: Sequence[Column], has_x: bool) -> list[str]:
    """Return the group of each column. A header that is written once holds for the unheaded columns after it."""
    names: list[str] = []
    for column in columns:
        is_under_it = names and not column.header and columns[0].header
        names.append(names[-1] if is_under_it else column.header or column.name)
    stems = _stems(names)
    if len(set(stems)) > 1:
        return stems
    # Lot 1 and Lot 2 are two groups, though Rep 1 and Rep 2, or Yield 1 and Yield 2, repeat one measurement.
    is_measurement = names[0][-1].isdecimal() and not _names_a_kind(stems[0])
    return stems if has_x and (is_measurement or vocabulary.REPEAT_HEADER.fullmatch(names[0])) else names


def _stems(names: Sequence[str]) -> list[str]:
    """Return the names without their tags, if each has one, and those of each stem count 1, 2, 3 or A, B, C."""
    found = [each for each in map(_TAGGED.fullmatch, names) if each]
    if len(found) < len(names):
        return list(names)
    spelt = {name_key(each[1]): each[1] for each in reversed(found)}
    for key in spelt:
        tags = [each[2] for each in found if name_key(each[1]) == key]
        if len(tags) < 2 or not count_in_turn(tags):
            return list(names)
    return [spelt[name_key(each[1])] for each in found]


def _names_a_kind(word: str) -> bool:
    headers = vocabulary.KIND_HEADER, vocabulary.NAME_HEADER, vocabulary.NUMBERING_HEADER, vocabulary.COUNTER_HEADER
    return len(word) == 1 or any(header.fullmatch(word) for header in headers)


def are_named_as_groups(headers: Sequence[str]) -> bool:
    """Headers name groups if they are like Lot A and Lot B, or Control, or Treated 1, Treated 2, Sham 1 and Sham 2."""
    stems = _stems(headers)
    if stems != list(headers):
        return len(set(stems)) > 1 or bool(vocabulary.KIND_HEADER.fullmatch(stems[0]))
    return len(headers) > 1 and any(map(vocabulary.CONTROL_HEADER.fullmatch, headers))


def groups_to_compare(given: Given) -> Roles | None:
    """Return the roles in a wide table, or None for a long one. Labels at the left are a grid's other category."""
    usable = [column for column in given.free if never_used(column) in (None, Why.LABELS, Why.CROWDED)]
    labels = list(given.x) or list(takewhile(_labels_rows, usable))
    values = _values(given, [column for column in usable if column not in labels])
    if len(values) < 2:
        return None
    if not (given.x or given.y) and _stands_beside_groups(values[0], values[1:]):
        labels.append(values.pop(0))
    numbers = [column for column in (*given.x, *values) if column.kind == ColumnKind.NUMBERS]
    is_long = any(map(_is_category, usable)) or any(_is_setting(column, values[-1]) for column in numbers)
    is_merged = bool(values[0].header) and not all(column.header for column in values)
    if is_long and not (is_merged or are_named_as_groups([column.header for column in values])):
        return None
    # Rows 1, 2, 3 merely count the values, but subjects 1, 2, 3 pair them.
    x = [column for column in labels if given.x or is_numbered(column) or not _counts_values(column)]
    roles = _stacked(given, x, values)
    return roles and roles._replace(options=replace(roles.options, categories=tuple(column.name for column in x)))


def groups_of_curves(given: Given) -> Roles | None:
    """Return the roles in a wide table, or None for a long one. The first column of numbers is x."""
    usable = [column for column in given.free if not never_used(column) and column not in given.y]
    if any(map(_is_category, usable)):
        return None
    measured = [column for column in usable if not _labels_rows(column)]
    x = list(given.x) or given.in_terms or measured[:1]
    return _stacked(given, x, _values(given, [column for column in measured if column not in x])) if x else None


def _values(given: Given, columns: Sequence[Column]) -> list[Column]:
    return list(given.y) or [column for column in columns if is_numeric(column) and not is_figure(column)]


def _labels_rows(column: Column) -> bool:
    is_numbering = is_id(column) or is_numbered(column) or counts_rows(column, has_headers=bool(column.area.names))
    header = column.header
    is_a_kind = vocabulary.KIND_HEADER.fullmatch(header) and not vocabulary.SPECIES_HEADER.fullmatch(header)
    return bool(is_numbering or is_a_kind or column.kind in (*TEXT_KINDS, ColumnKind.DATES))


def _stands_beside_groups(first: Column, others: Sequence[Column]) -> bool:
    """Tell whether the first column of numbers is a dose, a time or the like, and so no group itself."""
    if len(others) < 2 or not (first.header and others[0].header):
        return False
    if vocabulary.SETTING_HEADER.fullmatch(first.header) and not vocabulary.SETTING_HEADER.fullmatch(others[0].header):
        return True
    # Boy 1, 2, 3 numbers the rows, but the values of a Control, or of A beside B, may run so by chance.
    is_named_alike = len(first.header) == 1 or first.header[:3] == others[0].header[:3]
    is_a_group = is_named_alike or vocabulary.CONTROL_HEADER.fullmatch(first.header)
    if not is_a_group and is_running(plain_numbers(first.scan)):
        return True
    groups = groups_of(others, has_x=True)
    return 1 < len(set(groups)) <= len(groups) / 2 and first.header not in groups  # it alone has no replicates


def _counts_values(column: Column) -> bool:
    is_replicate = name_key(column.header).startswith(("rep", "run"))
    is_counter = is_replicate or not vocabulary.KIND_HEADER.fullmatch(column.header)
    return column.kind == ColumnKind.NUMBERS and _labels_rows(column) and is_counter


def _is_category(column: Column) -> bool:
    return column.kind == ColumnKind.CATEGORY or is_numbered(column)


def _is_setting(column: Column, last: Column) -> bool:
    """Tell whether it has a few values that repeat, as doses do beside their results."""
    own, others = (len(np.unique(plain_numbers(each.scan)[each.scan.where(Kind.VALUES)])) for each in (column, last))
    return 2 * own <= min(others, int(column.scan.where(Kind.VALUES).sum()))


def _stacked(given: Given, x: list[Column], values: list[Column]) -> Roles | None:
    """Columns of one group are replicates, unless the user chose them as y and so may want a fit of each."""
    if len(values) < 2 or given.options.replicates:
        return None
    groups = groups_of(values, bool(x))
    if len(set(groups)) > 1:
        names = joined(map(quoted, dict.fromkeys(groups)))
        note = f"{names} are taken for groups, and stacked as {GROUP} and {VALUE}. If they are not, choose y and x."
        roles = Roles(values, replace(given.options, stacked=tuple(groups)), notes=(note,))
    elif x and not given.y:
        roles = as_replicates(values, given.options)
    else:
        return None
    unused = [] if given.y else [column for column in given.free if column not in (*x, *values)]
    reasons = {column: never_used(column) or (Why.WORKED_OUT if is_figure(column) else Why.LABELS) for column in unused}
    roles = roles._replace(x=x, passed_over=reasons)
    return roles._replace(beside=given.beside(roles))


def long_table(cells: Range, keep: int | None) -> dict[str, list[Any]]:
    """Return the columns of REG.STACK. By default, those of text or dates at the left are kept."""
    if len(cells.areas) > 1:
        columns = lay_out(cells, None, Options()).x
    else:
        columns = columns_in(whole_table(cells.areas[0], Options()).area, Options(), is_grid=not keep)
    if keep is None:
        keep = len(list(takewhile(lambda column: column.kind in (*TEXT_KINDS, ColumnKind.DATES), columns[:-1])))
    kept = with_names(columns[:keep], default_names(keep)[: len(columns)], reserved=(GROUP, VALUE))
    values = [column for column in columns[keep:] if column.header or column.scan.present != Kind.EMPTY]
    if not values:
        raise XlregError(f"keep is {keep}, which leaves no column to stack.")
    filled = [np.flatnonzero(~column.scan.where(Kind.EMPTY)) for column in values]
    rows = np.concatenate(filled)
    return {
        **{column.name: _plain_cells(column)[rows].tolist() for column in kept},
        GROUP: np.array(groups_of(values, bool(kept)), object).repeat(list(map(len, filled))).tolist(),
        VALUE: np.concatenate([_plain_cells(column)[at] for column, at in zip(values, filled, strict=True)]).tolist(),
    }


def _plain_cells(column: Column) -> NDArray[Any]:
    """Give the cells as a formula can return them. A date is written out, since a bare number would be none."""
    cells = np.array(column.scan.numbers, object)
    for at in np.flatnonzero(~column.scan.where(Kind.NUMBER)).tolist():
        cell, kind = column.cells[at], column.scan.kinds[at]
        if kind == Kind.DATE:
            cells[at] = date_text(column.scan.numbers.item(at))
        elif kind != Kind.TIME:
            cells[at] = cell if isinstance(cell, str | CellError) else cell_text(cell)
    return cells
