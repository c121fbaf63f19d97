"""New values of x to predict at are read by the rules that read the data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.levels import places_among
from xlreg.cells.vocabulary import NO_RESULT, TITRE_HEADER
from xlreg.errors import XlregError, full_name, listed, match_name, name_key, quoted
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.columns import BadCells, Column, columns_of, header_text
from xlreg.reading.dataset import Dataset, Variable
from xlreg.reading.gaps import fill_points, without_flags
from xlreg.reading.header import default_names, with_names
from xlreg.reading.values import Context, as_dates, read_numbers, refuse_errors
from xlreg.wording import counted


class NewPoints(dict[str, Array]):
    """Each predictor has a value, or the position of a level, at each point. It is NaN where the cell gives none."""

    def __init__(self, values: Mapping[str, Array], faults: Mapping[int, str] | None) -> None:
        super().__init__(values)
        self.faults = faults or {}  # what could not be read at a point, by its position


def read_points(data: Dataset, new_x: Range, options: Options) -> NewPoints:
    """The exposure or the trials are there too, under their own name, if new_x has a column for them."""
    by_name, wanted = point_columns(without_flags(data), new_x), _wanted(data)
    context = Context(options, list(by_name.values()), data.date1904, faults={})
    values = {name: read_like(wanted[name], by_name[name], context) for name in wanted if name in by_name}
    return finished_points(data, values, by_name, context)


def finished_points(
    data: Dataset, values: dict[str, Array], columns: Mapping[str, Column], context: Context
) -> NewPoints:
    """The points have their gaps filled, if the data's were."""
    faults = context.faults or {}
    if context.options.missing == "fill":
        empty = {name: column.scan.where(Kind.MISSING) for name, column in columns.items() if name in data.predictors}
        fill_points(data, values, empty, faults)
    return NewPoints(values, faults)


def point_columns(data: Dataset, new_x: Range) -> dict[str, Column]:
    columns = columns_of_points(new_x, "new_x")
    area, *others = new_x.areas
    may_run_across = not others and area.names is None and area.height <= len(data.x_columns)
    sideways = columns_of(area, across=True) if may_run_across else []
    if _names_all(data, sideways) and not (_names_all(data, columns) and len(sideways) > 1):
        columns = sideways
    has_header = area.names is not None or _is_header(data, columns)
    by_name = _by_header(data, columns) if has_header else _by_position(data, columns, sideways)
    return dict(zip(by_name, trimmed(list(by_name.values()), "new_x"), strict=True))


def _wanted(data: Dataset) -> dict[str, Variable]:
    return {size.name: size for size in data.sizes} | data.predictors


def columns_of_points(cells: Range, role: str) -> list[Column]:
    heights = sorted({area.height for area in cells.areas})
    if len(heights) > 1:
        raise XlregError(f"The areas of {role} differ in length, from {heights[0]:,} rows to {heights[-1]:,}.")
    if not any(heights):
        raise XlregError(f"{role} has no cells.")
    return [column for area in cells.areas for column in columns_of(area)]


def _first_row(columns: Sequence[Column]) -> set[str]:
    return {name_key(header_text(column.cells[0])) for column in columns}


def _names_all(data: Dataset, columns: Sequence[Column]) -> bool:
    return _first_row(columns) >= set(map(name_key, data.predictors))


def _is_header(data: Dataset, columns: Sequence[Column]) -> bool:
    levels = {name_key(level) for variable in data.predictors.values() for level in variable.levels}
    names = set(map(name_key, (*data.predictors, *data.other_columns)))
    words = [column for column in columns if cell_kind(column.cells[0]) & Kind.TEXT]
    if len(columns[0].cells) > 1 and _names_all(data, columns):
        return True
    if _first_row(words) & (names - levels):
        return True
    if any(NO_RESULT.fullmatch(text) or cell_kind(text) == Kind.MEASURE for text in _first_row(words)):
        return False
    some_numeric = not all(variable.levels for variable in data.predictors.values())
    return some_numeric and len(words) == len(columns) and len(columns[0].cells) > 1 and not _first_row(words) & levels


def below_headers(columns: Sequence[Column]) -> list[Column]:
    return [column.below_header() if column.area.names is None else column for column in columns]


def _by_header(data: Dataset, columns: Sequence[Column]) -> dict[str, Column]:
    known, by_name = [*data.predictors, *data.other_columns], dict[str, Column]()
    for column in with_names(below_headers(columns), default_names(len(columns))):
        if column.header or column.name in data.predictors:
            try:
                name = match_name(full_name(column.name, known), known, "column")
            except XlregError as error:
                raise XlregError(f"In the header of new_x: {error}") from None
            if name in by_name:
                raise XlregError(f"new_x has two columns for {quoted(name)}. Give one.")
            by_name[name] = column.named(name)
    if absent := [name for name in data.predictors if name not in by_name]:
        raise XlregError(f"new_x has no column for {listed(absent)}. Give a value for each predictor.")
    return {name: by_name[name] for name in _wanted(data) if name in by_name}


def _by_position(data: Dataset, columns: list[Column], sideways: list[Column]) -> dict[str, Column]:
    """The cells stand for the predictors, or for all the columns of x, in their order."""
    names, width = list(data.predictors), len(columns)
    if len(sideways) == len(names) and (data.across or (width != len(names) and 1 in (width, len(sideways)))):
        if len(names) == 1 < width and width in (len(data.x_columns), len(_wanted(data))) and not data.across:
            raise XlregError(
                f"new_x may be {width} values of {quoted(names[0])}, or one value for each column of x. "
                "Give it a header, or put the points in a column."
            )
        columns = sideways
    elif width == len(data.x_columns):
        names = list(data.x_columns)
    elif width == len(_wanted(data)):
        names += [name for name in _wanted(data) if name not in names]
    elif width != len(names):
        raise XlregError(
            f"new_x has {counted(width, 'column')}, but the model has {counted(len(names), 'predictor')}: "
            f"{listed(names)}. Give a column for each, in that order or below its name."
        )
    return {name: column.named(name) for name, column in zip(names, columns, strict=True) if name in _wanted(data)}


def trimmed(columns: Sequence[Column], role: str) -> list[Column]:
    length = max(column.filled_length() for column in columns)
    if not length:
        raise XlregError(f"{role} has no values.")
    return [column.resized(length) for column in columns]


def read_like(fitted: Variable, column: Column, context: Context) -> Array:
    """With `context.faults`, a cell that cannot be read costs only its own point, unless no cell can be."""
    column = replace(column, header=fitted.name) if TITRE_HEADER.fullmatch(fitted.name) else column
    lost = np.zeros(len(column.cells), bool)
    while True:
        try:
            values = _read_levels(fitted, column) if fitted.levels else _read_numbers(fitted, column, context)
            return np.where(lost, np.nan, values)
        except BadCells as error:
            if context.faults is None or (error.rows | column.scan.where(Kind.MISSING)).all():
                raise
            for at in np.flatnonzero(error.rows).tolist():
                is_level = fitted.levels and not column.scan.kinds[at] & Kind.ERROR
                problem = "a level that the fitted rows do not have" if is_level else "which is no number"
                context.faults.setdefault(at, f"{fitted.name} is {quoted(cell_text(column.cells[at]))}, {problem}")
            lost |= error.rows
            column = column.ignoring(lost)


def _read_numbers(fitted: Variable, column: Column, context: Context) -> Array:
    variable = read_numbers(column, context, like=fitted)
    return (as_dates(variable, column, context.date1904) if fitted.is_date else variable).values


def _read_levels(fitted: Variable, column: Column) -> Array:
    refuse_errors(column)
    scanned = column.scan  # alone, a level such as NA looks like the mark of a missing value
    marks = [code for code in scanned.shapes_of(Kind.MARK) if scanned.shapes[code].strip() in fitted.levels]
    codes, texts = scanned.relabelled(np.isin(scanned.shape_codes, marks), Kind.WORD).spellings
    values = np.array([*places_among(fitted.levels, texts), np.nan])[codes]
    if (unseen := np.isnan(values) & ~column.scan.where(Kind.MISSING)).any():
        problem = f", a level that the fitted rows do not have. Choose from {listed(fitted.levels)}."
        raise column.refusal(unseen, problem)
    return values
