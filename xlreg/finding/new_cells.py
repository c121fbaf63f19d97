"""The cells to predict at or to calibrate may stand on the same sheet as the data. They are never data."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np

from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.sheet_column import crop
from xlreg.cells.vocabulary import AMOUNT_HEADER, RESPONSE_HEADER
from xlreg.errors import name_key
from xlreg.finding.book import Book
from xlreg.finding.picking import cells_or_values
from xlreg.finding.table import FoundTable, overlap, passed_over
from xlreg.finding.which_table import whole_table
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS
from xlreg.reading.columns import Column
from xlreg.reading.left_out import row_spans

CellsBySheet: TypeAlias = Callable[[str | None], Sequence[Area]]  # an address that names no sheet may be on any


def cells_by_sheet(book: Book, given: Any) -> CellsBySheet:
    if isinstance(given, str):
        return cache(lambda sheet: [area for area in cells_or_values(book, given, sheet).areas if area.left])
    return lambda _: [area for area in given.areas if area.left] if isinstance(given, Range) else ()


def other_tables(tables: list[FoundTable], new_x: CellsBySheet, samples: CellsBySheet) -> list[FoundTable]:
    """Leave out the table of new points if another has a y too, and that of samples if another has other names."""
    widest = max((table.numeric_columns for table in tables), default=0)
    headers = {tuple(table.area.names or (table.area.top,)) for table in tables if table.numeric_columns > 1}

    def is_given(table: FoundTable, cells: CellsBySheet) -> bool:
        return any(_holds(area, table) for area in cells(table.area.sheet))

    return [
        table
        for table in tables
        if not (table.numeric_columns < widest and is_given(table, new_x))
        and not (len(headers) > 1 and is_given(table, samples))
    ]


def above_samples(
    table: FoundTable, columns: Sequence[Column], samples: CellsBySheet, options: Options
) -> FoundTable | None:
    """Return the table without its last rows, if those are the samples, and not just more standards to read back."""
    area = table.area
    for cells in samples(area.sheet):
        if overlap(area, cells) and cells.top > area.top + 1 and cells.rows.stop >= area.rows.stop:
            first = cells.top - columns[0].first_row
            are_filled = (column.scan.where(Kind.VALUES)[first - 1 : first + 1].all() for column in _numeric(columns))
            if not columns[0].across and not all(are_filled):
                rest = whole_table(crop(area, range(cells.top - area.top), range(area.width)), options)
                note = passed_over([f"{row_spans(np.arange(cells.top, area.rows.stop))} (the samples to calibrate)"])
                return rest._replace(notes=table.notes + note)
    return None


def sample_columns(columns: Sequence[Column], samples: CellsBySheet) -> list[Column]:
    """Return the table's columns that hold only samples, if an x and a y are left."""
    numeric = _numeric(columns)
    found = [column for column in numeric if any(_is_within(column, area) for area in samples(column.area.sheet))]
    return found if len(numeric) - len(found) > 1 else []


def response_name(columns: Sequence[Column], samples: CellsBySheet) -> str | None:
    """The last column is y, but not where it is a calibration's concentration, which is unknown for the samples."""
    numeric = _numeric(columns)
    areas = samples(columns[0].area.sheet)
    if not areas or len(numeric) < 2 or not numeric[-2].header:
        return None
    *_, before, last = numeric
    is_amount = AMOUNT_HEADER.fullmatch(last.header) and not RESPONSE_HEADER.fullmatch(last.header)
    if is_amount and RESPONSE_HEADER.fullmatch(before.header):
        return before.name
    alone = before.scan.where(Kind.VALUES) & last.scan.where(Kind.EMPTY)
    rows = before.first_row + np.flatnonzero(alone)
    is_unknown = any(area.top in rows and overlap(before.area, area) for area in areas)
    return before.name if is_unknown and not AMOUNT_HEADER.fullmatch(before.header) else None


def under_headers(new_x: Range, x: Sequence[Column], y: Sequence[Column], table: Sequence[Column]) -> Range:
    """Cells in the table's own columns take its headers, whatever the order of the predictors.

    One predictor's points may also run along a row, unless the other numbers there stand in the table's columns.
    """
    cells, area = new_x.areas[0], table[0].area
    if len(new_x.areas) > 1 or cells.names or not (cells.left and cells.height and x) or cells.sheet != area.sheet:
        return new_x
    wanted = {column.name: column.number - cells.left for column in x}
    if table[0].across or cells.top < table[0].first_row or not set(wanted.values()) <= set(range(cells.width)):
        return new_x
    full = {column.number for column in _numeric(table) if np.count_nonzero(column.scan.where(Kind.VALUES)) > 1}
    numbers = {cells.left + at for at, column in enumerate(cells.columns) if cell_kind(column[0]) & Kind.VALUES}
    runs_across = cells.height == len(x) == 1 and not numbers <= full - {column.number for column in y}
    if runs_across or {name_key(cell_text(column[0])) for column in cells.columns} & set(map(name_key, wanted)):
        return new_x
    columns = (crop(cells, range(cells.height), range(place, place + 1)) for place in wanted.values())
    return Range(tuple(replace(area, names=[name]) for name, area in zip(wanted, columns, strict=True)))


def _numeric(columns: Sequence[Column]) -> list[Column]:
    return [column for column in columns if column.kind not in TEXT_KINDS and column.scan.present & Kind.VALUES]


def _is_within(column: Column, cells: Area) -> bool:
    rows = column.first_row + np.flatnonzero(column.scan.where(Kind.VALUES))
    filled = replace(column.area, columns=[column.cells], left=column.number)
    return not column.across and overlap(filled, cells) and bool(cells.top <= rows[0] and rows[-1] < cells.rows.stop)


def _holds(cells: Area, table: FoundTable) -> bool:
    area = table.area
    spans_rows = overlap(area, cells) and cells.top <= area.top and cells.rows.stop >= area.rows.stop
    lefts = area.left or 1, cells.left or 1
    return spans_rows and min(lefts[0] + area.width, lefts[1] + cells.width) - max(lefts) >= table.numeric_columns
