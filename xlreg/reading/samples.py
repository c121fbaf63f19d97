"""Among new values of y to calibrate, some columns hold the samples' names, and others their replicates."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import time, timedelta
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from xlreg.cells import vocabulary
from xlreg.cells.area import Cell, Range
from xlreg.cells.contents import Kind, cell_text
from xlreg.cells.sheet_column import SheetColumn
from xlreg.cells.text.dates import serial
from xlreg.errors import name_key
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, are_distinct_and_whole, is_identifier, is_running
from xlreg.reading.columns import Column
from xlreg.reading.dataset import Dataset, Variable
from xlreg.reading.header import default_names, has_header, with_names
from xlreg.reading.points import below_headers, columns_of_points, read_like, trimmed
from xlreg.reading.text_values import plain_numbers
from xlreg.reading.values import Context, read_numbers


class Samples(NamedTuple):
    responses: Array  # a row for each sample and a column for each replicate; NaN where one is missing
    names: list[str] | None
    unread: list[list[str]]  # for each sample, what stands in the place of a number, such as ND
    passed_over: list[str]  # headers
    dilutions: Array | None = None  # from a column headed Dilution: 1 if empty, NaN if unreadable
    nominal: Array | None = None  # what each should hold, from a column headed Nominal or the like


def read_samples(data: Dataset, new_y: Range, options: Options) -> Samples:
    assert data.y, "only VIF goes without y"
    columns, y = columns_of_points(new_y, "new_y"), data.y.name
    defaults = default_names(len(columns), "new_y")
    if columns[0].area.names is None and len(columns[0].cells) > 1 and _is_header(with_names(columns, defaults), y):
        columns = below_headers(columns)
    columns = trimmed(with_names(columns, defaults), "new_y")
    labels = list(takewhile(lambda column: names_samples(column) and not _is_called(column, y), columns[:-1]))
    known = [name for name in (*data.predictors, *data.other_columns) if name not in data.replicate_names]
    replicates = _replicates(columns[len(labels) :], y, known)
    others = [column for column in columns if column not in replicates]
    dilution = next(filter(is_dilution, others), None)
    nominal = next((column for column in others if vocabulary.NOMINAL_HEADER.fullmatch(column.header)), None)
    labels = [column for column in labels if column not in (dilution, nominal)]
    context = Context(options, columns, data.date1904)
    responses = np.column_stack([numbers_among(column, context, data.y) for column in replicates])
    return Samples(
        responses,
        [" ".join(map(cell_text, row)).strip() for row in zip(*(c.cells for c in labels), strict=True)] or None,
        _unread(replicates, responses),
        [column.name for column in others if column not in (*labels, dilution, nominal)],
        np.array(list(map(dilution_factor, SheetColumn.of(dilution.cells))), float) if dilution else None,
        numbers_among(nominal, context) if nominal else None,
    )


def numbers_among(column: Column, context: Context, like: Variable | None = None) -> Array:
    """A cell that holds text or an error is NaN, and therefore costs only itself."""
    readable = column.ignoring(column.scan.where(Kind.TEXT | Kind.ERROR))
    return read_like(replace(like, levels=()), readable, context) if like else read_numbers(readable, context).values


def _unread(replicates: Sequence[Column], responses: Array) -> list[list[str]]:
    texts: list[list[str]] = [[] for _ in responses]
    for row, place in np.argwhere(np.isnan(responses)).tolist():
        if replicates[place].scan.kinds[row] & (Kind.TEXT | Kind.ERROR):
            texts[row].append(cell_text(replicates[place].cells[row]))
    return texts


def is_dilution(column: Column) -> bool:
    return bool(vocabulary.DILUTION_HEADER.fullmatch(name_key(column.header)))


def dilution_factor(cell: Cell) -> float:
    """Tenfold may be typed as 10, 10x, 1:10, 1/10 or 1 in 10. Anything else gives NaN."""
    if isinstance(cell, time | timedelta):  # a spreadsheet takes 1:10 for an hour and ten minutes
        minutes = round(serial(cell) * 24 * 60) - 60
        return minutes if minutes >= 1 else np.nan
    text = re.sub(r"(?<=\d)[, ](?=\d{3}\b)", "", cell_text(cell).lower())
    if text in vocabulary.UNDILUTED:
        return 1
    found = re.fullmatch(r"(?:1 ?(?:[:/]|in) ?|[x×] ?)?(\d+(?:\.\d+)?) ?(?:[x×]|-?fold)?", text)
    return float(found[1]) if found and float(found[1]) >= 1 else np.nan


def _is_header(columns: Sequence[Column], y: str) -> bool:
    """Taken for a header, a result such as ND would move every sample up a row."""
    last = name_key(cell_text(columns[-1].cells[0]))
    return has_header(columns) and (last == name_key(y) or not vocabulary.NO_RESULT.fullmatch(last))


def names_samples(column: Column) -> bool:
    if column.kind in TEXT_KINDS:
        words = column.scan.picked(column.scan.where(Kind.WORD))
        return not (words and all(vocabulary.NO_RESULT.fullmatch(cell_text(word)) for word in words))
    if is_identifier(column.scan, column.name):
        return True
    if not column.header:
        return is_running(plain_numbers(column.scan))
    return bool(vocabulary.SAMPLE_HEADER.fullmatch(name_key(column.header))) and are_distinct_and_whole(column.scan)


def stem(header: str) -> str:
    """Return what the headers of replicates share: OD for OD 1, OD_2 and OD B (450 nm)."""
    return re.sub(r"[\W_]*(?<!\d)\d{1,2}$|[\W_]+[a-d]$", "", re.sub(r"\s*[(\[].*", "", name_key(header))) or header


def _is_called(column: Column, y: str) -> bool:
    """Abs 1 and Abs_2 are called Abs, or Abs (AU)."""
    start = re.split(r"\s*[(\[]", name_key(y))[0] or name_key(y)
    return bool(re.match(rf"{re.escape(start)}(?![^\W\d_])", name_key(column.header)))


def _replicates(columns: Sequence[Column], y: str, known: Sequence[str]) -> Sequence[Column]:
    """Each rule narrows the choice, unless it would leave nothing."""
    others = set(map(name_key, known)) - {name_key(y)}

    def besides_y(column: Column) -> str:
        return name_key(column.header).replace(name_key(y), "").replace("_", " ")

    columns = [column for column in columns if name_key(column.header) not in others] or columns
    for words in (vocabulary.NO_RESPONSE_HEADER, vocabulary.NOMINAL_HEADER, vocabulary.MEAN_HEADER):
        columns = [column for column in columns if not words.fullmatch(besides_y(column))] or columns
    if called := [column for column in columns if _is_called(column, y)]:
        return [each for each in columns if each in called or vocabulary.REPEAT_HEADER.fullmatch(besides_y(each))]
    return columns
