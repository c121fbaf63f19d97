"""The layout tells which way the data runs, which ranges have a header, and whether their rows line up."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import TypeAlias

import numpy as np

from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind, Word, cell_kind
from xlreg.cells.scan import Mask
from xlreg.errors import FitError, XlregError, full_name, match_name, name_key, quoted
from xlreg.options import WEIGHT_RULES, Options
from xlreg.options.roles import ROLES
from xlreg.reading.columns import Column, columns_of, header_text
from xlreg.reading.header import default_names, has_header, rows_above_header, with_names

GROUP, VALUE = "Group", "Value"  # the columns of a table that was stacked
Columns: TypeAlias = Sequence[Column]  # those of one area


@dataclass(eq=False, repr=False)
class Layout:
    """A layout is named columns of one length, with no header among their cells."""

    x: list[Column]  # those that `terms` may name
    y: list[Column]
    beside: list[Column]  # the table's other columns
    roles: list[tuple[str, Column]]  # by the option that gave each
    lead: Column  # its rows are the Rows
    full_length: int  # with the empty rows at the end
    across: bool

    @property
    def length(self) -> int:
        return len(self.lead.cells)

    @cached_property
    def columns(self) -> list[Column]:
        return list(dict.fromkeys([*self.x, *self.beside, *self.y, *(column for _, column in self.roles)]))

    @property
    def date1904(self) -> bool:
        return any(column.area.date1904 for column in self.columns)

    @cached_property
    def hidden_rows(self) -> Mask:
        one_of_each_area = {id(column.area): column for column in (*self.x, *self.y)}
        return np.array(np.any([column.hidden_cells for column in one_of_each_area.values()], axis=0))

    def aligned(self, cells: Range, role: str) -> Column:
        """Return one more column for the same rows, with or without a header of its own."""
        area = cells.areas[0]
        columns = columns_of(area, area.height == 1 < area.width and area.names is None, role)
        if len(cells.areas) != 1 or len(columns) != 1:
            width = sum(area.width for area in cells.areas)
            raise XlregError(f"{role} must be one column, but {area.address or 'it'} has {width}.")
        (column,) = _following([columns[0].named(role)], self.lead, self.full_length, None)
        return column.resized(self.length, self.lead.first_row).named(column.header or role)

    def ignoring(self, rows: Mask) -> "Layout":
        """Count these rows' cells as empty, so that no rule judges them."""
        if not np.count_nonzero(rows):
            return self
        new = {column: column.ignoring(rows) for column in self.columns}
        return replace(
            self,
            x=[new[column] for column in self.x],
            y=[new[column] for column in self.y],
            beside=[new[column] for column in self.beside],
            roles=[(role, new[column]) for role, column in self.roles],
        )


def lay_out(x: Range | None, y: Range | str | None, options: Options, **more: Range | str | None) -> Layout:
    """y and the options' columns are cells, or the names of columns of x. So are `more`, such as a group."""
    y_areas = [columns_of(area, _y_runs_across(area, x), "y") for area in y.areas] if isinstance(y, Range) else []
    if not all(y_areas):
        raise XlregError("y has no cells.")
    x_areas = [columns_of(area, _x_runs_across(area, y_areas)) for area in x.areas] if x else []
    if not ((x_areas or y_areas) and all(x_areas)):
        raise XlregError("x has no cells.")
    areas, lead = _below_headers([*x_areas, *y_areas], options.header)
    xs, ys, length = list(chain(*areas[: len(x_areas)])), list(chain(*areas[len(x_areas) :])), 0
    for column in (*ys, *xs):  # empty rows at the end are not counted
        length = column.filled_length(length)
    if not length:
        raise FitError("There are no rows of data in x and y.")
    if options.stacked:  # this holds the place of the groups, so that terms can name them. Stacking gives the values.
        xs.append(Column([Word(GROUP)] * length, Area([[]]), 0, header=GROUP, role=GROUP))
    beside = [column for area in x.beside for column in columns_of(area, across=area.names is None)] if x else []
    beside = [column.below_header() if column.across else column for column in beside]
    defaults = [*default_names(len(ys), "y"), *default_names(len(xs)), *default_names(len(beside), "other")]
    named = with_names([column.resized(length, lead.first_row) for column in (*ys, *xs, *beside)], defaults)
    ys, xs, beside = named[: len(ys)], named[len(ys) :][: len(xs)], named[len(ys) + len(xs) :]
    across = bool(ys) and ys[0].across
    return _with_roles(Layout(xs, ys, beside, [], lead.resized(length), len(lead.cells), across), y, options, more)


def _y_runs_across(area: Area, x: Range | None) -> bool:
    """y runs across if it is one row, or if x is one row of the same width."""
    x_shapes = {(each.height, each.width) for each in x.areas} if x else set()
    return area.names is None and area.width > 1 and (area.height == 1 or x_shapes == {(1, area.width)})


def _x_runs_across(area: Area, y_areas: Sequence[Columns]) -> bool:
    """x runs as y does, unless only the other way fits."""
    if not y_areas or area.names is not None:
        return False
    y = y_areas[0][0]
    if y.across:
        return area.width > 1 and not area.height == len(y.cells) != area.width
    return area.height == 1 < area.width == len(y.cells)


def given_roles(options: Options, **more: Range | str | None) -> dict[str, Range | str]:
    """Return what each role was given as: cells or text. A rule for weights, such as 1/x, is no column."""
    given = {role: more.get(role, getattr(options, role, None)) for role in ROLES}
    if isinstance(options.weights, str) and options.weights in WEIGHT_RULES:
        del given["weights"]
    return {role: cells for role, cells in given.items() if cells is not None}


def _with_roles(
    layout: Layout, y: Range | str | None, options: Options, more: Mapping[str, Range | str | None]
) -> Layout:
    by_name = {column.name: column for column in (*layout.x, *layout.beside)}

    def named(text: str) -> Column:
        return by_name[match_name(full_name(header_text(text), by_name), by_name, "column")]

    given = given_roles(options, **more)
    given |= {role: given[each.part_of] for role, each in ROLES.items() if each.part_of in given}
    if isinstance(options.weights, str) and options.weights.startswith("1/"):
        if name_key(options.weights) in map(name_key, by_name):  # a header comes before a rule
            given = {"weights": options.weights} | given
        elif options.weights not in WEIGHT_RULES:
            raise XlregError(f"The rules for weights are {', '.join(WEIGHT_RULES)}, with those very letters.")
    y_columns = [named(y)] if isinstance(y, str) else layout.y
    roles: list[tuple[str, Column]] = []
    for role, cells in given.items():
        if isinstance(cells, Range):
            roles.append((role, layout.aligned(cells, role)))
            continue
        for column in map(named, ROLES[role].names_in(cells, list(by_name))):
            held = [other for other, taken in roles if taken is column]
            if column in y_columns or not all(_may_share(role, other) for other in held):
                raise XlregError(f"The column {quoted(column.name)} has a role already, so it cannot give the {role}.")
            roles.append((role, column))
    gone = {*y_columns, *(column for role, column in roles if ROLES[role].leaves_x)}
    x, beside = ([column for column in each if column not in gone] for each in (layout.x, layout.beside))
    return replace(layout, x=x, y=y_columns, beside=beside, roles=roles)


def _may_share(role: str, other: str) -> bool:
    """One category may be absorbed, and give the clusters too."""
    return role != other and ROLES[role].holds == ROLES[other].holds == "levels"


def _below_headers(areas: Sequence[Columns], header: bool | None) -> tuple[list[Columns], Column]:
    """The areas that start together decide together, and the rest follow. The column returned gives the Rows."""
    leaders = {at: area for at, area in enumerate(areas) if area[0].area.names is not None}
    if not leaders:
        tallest = max((area[0] for area in areas), key=lambda column: len(column.cells))
        leaders = {at: area for at, area in enumerate(areas) if not _starts_one_lower(area[0], tallest)}
        columns = [column for area in leaders.values() for column in area]
        for area in leaders.values():  # first, since a header on one side alone would else be blamed on the cells
            _check_length(area, columns[0], len(columns[0].cells))
        skipped = 0 if header is False else rows_above_header(columns)
        if skipped or (has_header(columns) if header is None else header):
            leaders = {at: [column.below_header(skipped) for column in area] for at, area in leaders.items()}
    lead = next(iter(leaders.values()))[0]
    for area in leaders.values():
        _check_length(area, lead, len(lead.cells))
    return [leaders.get(at) or _following(area, lead, len(lead.cells), header) for at, area in enumerate(areas)], lead


def _following(area: Columns, lead: Column, length: int, header: bool | None) -> Columns:
    """Return the area without its header, if it has one, judged by the rows that it must match."""
    first = area[0]
    if first.area.names is None and len(first.cells):
        skipped = lead.start - 1 if lead.start and len(first.cells) == length + lead.start else 0
        if skipped or _has_own_header(area, lead, length, header):
            area = [column.below_header(skipped) for column in area]
    _check_length(area, lead, length)
    return area


def _has_own_header(area: Columns, lead: Column, length: int, header: bool | None) -> bool:
    first, lead_has_header = area[0], bool(lead.start or lead.area.names)
    if lead_has_header and _offset(first, lead) == -1:
        return True
    if len(first.cells) == length and first.filled_length() <= len(lead.cells):
        return False
    if lead_has_header and len(first.cells) == length + 1 and cell_kind(first.cells[0]) & (Kind.BOOLEAN | Kind.EMPTY):
        return True
    return has_header(area) if header is None else header


def _starts_one_lower(column: Column, other: Column) -> bool:
    """Tell whether the column lacks only the other's first row, as B2:B26 does beside A1:A26."""
    return _offset(column, other) == 1 and len(column.cells) == len(other.cells) - 1


def _offset(column: Column, other: Column) -> int | None:
    """Return how many worksheet rows later the column starts; None if that has no meaning."""
    if not (column.origin and other.origin) or (column.area.sheet, column.across) != (other.area.sheet, other.across):
        return None
    return column.origin[2] - other.origin[2] if column.across else column.origin[1] - other.origin[1]


def _check_length(area: Columns, lead: Column, length: int) -> None:
    """Ranges that start together may differ by empty cells at the end."""
    own = len(area[0].cells)
    if own == length:
        return
    longer = area if own > length else columns_of(lead.area, lead.across)
    shortest = min(own, length) + (0 if own > length else lead.start)
    if not _offset(area[0], lead) and all(column.filled_length(shortest) == shortest for column in longer):
        return
    sizes = [
        f"{column.role}{f' ({column.area.address})' if column.origin else ''} has {size:,}"
        for column, size in ((lead, length), (area[0], own))
    ]
    raise XlregError(
        f"The ranges differ in length: {sizes[0]} rows and {sizes[1]}. "
        "Give them the same rows, with a header on all or on none."
    )
