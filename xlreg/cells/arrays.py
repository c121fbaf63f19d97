"""Python's lists, arrays and frames become ranges of cells, and those cells get addresses."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Area, Cells, Range
from xlreg.cells.contents import Word, cell_text, numpy_serials
from xlreg.errors import XlregError, quoted

CACHE_BLOCK = 16_384  # numbers that are transposed at a time


def as_range(value: Any) -> Range:
    """Return a snapshot of the value: what the caller does to it later changes nothing."""
    if isinstance(value, Range):
        return value
    return Range((value if isinstance(value, Area) else _area(value),))


def check_alignment(*values: Any) -> None:
    """Rows are paired by position, which would be wrong for pandas objects with the same labels in another order."""
    indexes = [value.index for value in values if hasattr(value, "iloc")]
    for index in indexes[1:]:
        if not index.equals(indexes[0]) and len(index) == len(indexes[0]) and index.isin(indexes[0]).all():
            raise XlregError("The pandas objects have their rows in different orders. Align them, with sort_index().")


def as_points(value: Any, names: Iterable[str]) -> Range:
    """Return the value as a range, in which a pandas row, such as frame.iloc[0], is one point with its names."""
    is_row = hasattr(value, "iloc") and value.ndim == 1 and any(name in value.index for name in names)
    return as_range(value.to_dict() if is_row else value)


def _area(value: Any) -> Area:
    if isinstance(value, Mapping):
        return _named(value.items())
    if hasattr(value, "to_numpy"):
        return _frame(value)
    if hasattr(value, "__array__"):
        return _array(np.asanyarray(value))
    return _rows(list(value)) if _is_row(type(value)) else Area([[value]])


def _is_row(kind: type) -> bool:
    return issubclass(kind, Iterable) and not issubclass(kind, str | bytes)


def _rows(rows: list[Any]) -> Area:
    kinds = set(map(type, rows))
    if not any(map(_is_row, kinds)):
        return Area([rows])
    if not all(_is_row(kind) and hasattr(kind, "__len__") for kind in kinds):
        raise XlregError("A range is a flat list, or a list of rows. This one mixes rows with other things.")
    if isinstance(rows[0], Mapping):
        raise XlregError("A range is a list of rows, not of dicts. Give one dict of name: values instead.")
    width = len(rows[0])
    if set(map(len, rows)) != {width}:
        number, row = next((number, row) for number, row in enumerate(rows, 1) if len(row) != width)
        raise XlregError(f"Row {number} has {len(row)} cells, but row 1 has {width}. Fill the gaps with None.")
    cells = list(chain.from_iterable(rows))
    return Area([cells[column::width] for column in range(width)])


def _array(array: NDArray[Any]) -> Area:
    if array.dtype.names:
        return _named((name, array[name]) for name in array.dtype.names)
    if array.ndim > 2:
        raise XlregError(f"A range has rows and columns, but this array has {array.ndim} dimensions.")
    array = array if array.ndim == 2 else array.reshape(-1, 1)
    if array.dtype.kind not in "fiuM" or hasattr(array, "mask"):
        return Area((array.astype("m8[us]") if array.dtype.kind == "m" else array).T.tolist())
    if array.dtype.kind == "M":
        return Area(_columns(numpy_serials(array)), date_columns=frozenset(range(array.shape[1])))
    return Area(_columns(array))


def _columns(array: NDArray[Any]) -> list[Cells]:
    """Make one copy, with each column contiguous. In blocks that stay in the cache, that is several times as fast."""
    height, width = array.shape
    columns = np.empty((width, height))
    step = max(CACHE_BLOCK // max(width, 1), 64) if array.flags.c_contiguous and width > 1 else max(height, 1)
    for start in range(0, height, step):
        columns[:, start : start + step] = array[start : start + step].T
    return list(columns)


def _frame(frame: Any) -> Area:
    if not hasattr(frame, "columns"):
        name = getattr(frame, "name", None)
        return _named([(name, _values(frame))]) if name and isinstance(name, str) else _area(_values(frame))
    columns = frame.items() if hasattr(frame, "items") else zip(frame.columns, frame, strict=True)
    area = _named((name, _values(series)) for name, series in columns)
    unnamed = list(frame.columns) == list(range(area.width))  # what pandas calls the columns of an array
    return replace(area, names=None, top=1) if unnamed else area


def _values(series: Any) -> Any:
    values = series.to_numpy()
    if str(getattr(series, "dtype", "")) != "category":
        return values
    return [Word(text) if (text := cell_text(cell)) else None for cell in values]


def _named(columns: Iterable[tuple[Any, Any]]) -> Area:
    """The names count as row 1, so that Rows are those of a list with a header."""
    names, areas = [], list[Area]()
    for name, values in columns:
        names.append(" ".join(map(str, name)) if isinstance(name, tuple) else str(name))
        areas.append(area := _area(values))
        if area.width != 1:
            raise XlregError(f"{quoted(name)} must be one column, not {area.width}.")
        if area.height != areas[0].height:
            raise XlregError(f"{quoted(name)} has {area.height} values, but {quoted(names[0])} has {areas[0].height}.")
    dated = frozenset(position for position, area in enumerate(areas) if area.date_columns)
    return Area([area.columns[0] for area in areas], top=2, names=names, date_columns=dated)
