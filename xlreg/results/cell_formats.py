"""Each cell of a table gets its number format from its field, alike on a worksheet and on the web page."""

from collections.abc import Mapping

import numpy as np

from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, Units
from xlreg.results.formats import (
    DATE,
    DATE_AND_TIME,
    column_format,
    in_cell_format,
    number_format,
    ratio_format,
    shared_format,
)
from xlreg.results.table import Column, Table, Value

Formats = Mapping[Units, str]  # a report's


def figure_format(field: Field | None, value: Value, formats: Formats) -> str | None:
    """Choose the format of a number that stands alone. Text and errors have none."""
    if not isinstance(value, int | float):
        return None
    if field is None:
        return number_format(value)
    plain = None if field.decimals is None else ratio_format([value], field.decimals)
    is_spread = field == glossary.S  # of dates, it is a number of days
    return field.format or _dressed(
        plain or number_format(value, 4 if field.units is Units.X else 5), field, formats, is_spread
    )


def cell_formats(table: Table, place: int, formats: Formats) -> list[str | None]:
    """Choose a format for each cell of a short column. Columns in the same units line up their decimal points."""
    field, values = table.fields[place], table.values(place)
    row_fields = table.row_fields or [None] * len(values)
    if field.by_row:
        return [figure_format(row, value, formats) for row, value in zip(row_fields, values, strict=True)]
    numbers = _in_same_units(table, place).tolist()
    if field.units is Units.X:  # concentrations span powers of ten, and each is known to a few digits
        return [_dressed(number_format(x, 4), field, formats) if isinstance(x, int | float) else None for x in values]
    shared = shared_format(numbers) if field.decimals is None else ratio_format(numbers, field.decimals)
    return [
        (row and row.format) or field.format or _dressed(shared or number_format(value), field, formats)
        if isinstance(value, int | float)
        else None
        for row, value in zip(row_fields, values, strict=True)
    ]


def long_column_format(table: Table, place: int, formats: Formats) -> str:
    """Choose one format for a column of any length."""
    field = table.fields[place]
    return field.format or _dressed(
        column_format(_in_same_units(table, place), 4 if field.units else 3), field, formats
    )


def _dressed(plain: str, field: Field, formats: Formats, is_spread: bool = False) -> str:
    own = formats.get(field.units) if field.units else None
    if own in (DATE, DATE_AND_TIME):
        return plain if is_spread else own
    return in_cell_format(plain, own)


def _in_same_units(table: Table, place: int) -> Array:
    units = table.fields[place].units
    peers = [
        column for field, column in zip(table.fields, table.columns, strict=True) if units and field.units == units
    ]
    return np.concatenate([_numbers(column) for column in peers or [table.columns[place]]])


def _numbers(column: Column) -> Array:
    if isinstance(column, np.ndarray):
        return column
    return np.array([value for value in column if isinstance(value, int | float)], float)
