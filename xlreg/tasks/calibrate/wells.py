"""A plate's readings and its map become a list of wells, and those become standards and samples."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from xlreg.cells.area import Area, Cell, Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.sheet_column import SheetColumn, crop
from xlreg.cells.vocabulary import BLANK_WELL
from xlreg.errors import XlregError, name_key
from xlreg.options import Options
from xlreg.reading.columns import columns_of
from xlreg.reading.samples import dilution_factor, numbers_among
from xlreg.reading.values import Context
from xlreg.results.glossary import laboratory
from xlreg.results.table import Table

ROW_LETTERS = ascii_uppercase[:16]
FIELDS = laboratory.WELL, laboratory.NAME, laboratory.STANDARD, laboratory.DILUTION, laboratory.READING
_DILUTED = re.compile(r"(.+?)[\s,;(]+(1 ?(?::|/|in) ?\d[\d,. ]*?)\)?")


class Well(NamedTuple):
    label: str  # such as B7
    name: str
    standard: float  # NaN for a sample
    dilution: float
    reading: float | str  # what stands in the place of a number stays as text, such as OVRFLW

    @property
    def is_sample(self) -> bool:
        return bool(np.isnan(self.standard))


def read_wells(readings: Range, layout: Range | None, options: Options = Options()) -> list[Well]:  # noqa: B008
    """Read the wells that the map uses, down each column. Either grid may have its row letters and column numbers.

    With no map, every well is taken for a sample.
    """
    values, corner = without_labels(readings, "plate")
    unnamed = Area([["?"] * values.height] * values.width)
    names, other_corner = without_labels(layout, "map") if layout else (unnamed, corner)
    if (values.height, values.width) != (names.height, names.width):
        raise XlregError(
            f"The plate has {values.height} rows of {values.width} wells, and its map has {names.height} of "
            f"{names.width}. Give two grids of one size."
        )
    top, left = max(corner, other_corner)
    if top + values.height > len(ROW_LETTERS) or left + values.width > 24:
        raise XlregError(f"A plate has at most 16 rows of 24 wells, and this has {values.height} of {values.width}.")
    (cells, numbers), (entries, amounts) = _read(values, options), _read(names, options)
    wells = []
    for place, (entry, amount, cell, number) in enumerate(zip(entries, amounts, cells, numbers, strict=True)):
        if cell_kind(entry) & Kind.MISSING:
            continue
        column, row = divmod(place, values.height)
        label, reading = f"{ROW_LETTERS[top + row]}{left + column + 1}", cell_text(cell) if np.isnan(number) else number
        if cell_kind(entry) & (Kind.ERROR | Kind.DATES | Kind.TIME):
            raise XlregError(f"In the map, well {label} holds {cell_text(entry)}. Type a number or a sample's name.")
        wells.append(_well(label, cell_text(entry), amount, reading))
    return wells


def _well(label: str, text: str, amount: float, reading: float | str) -> Well:
    if BLANK_WELL.fullmatch(text):
        return Well(label, "Blank", 0.0, np.nan, reading)
    if not np.isnan(amount):
        return Well(label, "Standard", amount, np.nan, reading)
    diluted = _DILUTED.fullmatch(text)
    name, dilution = (diluted[1], dilution_factor(diluted[2])) if diluted else (text, 1.0)
    return Well(label, name, np.nan, dilution, reading)


def _read(grid: Area, options: Options) -> tuple[list[Cell], list[float]]:
    """Return the cells and their numbers. They are read as one column, so that all settle the decimal mark."""
    cells = [cell for column in grid.columns for cell in SheetColumn.of(column)]
    (column,) = columns_of(Area([cells], decimal=grid.decimal))
    return cells, numbers_among(column, Context(options, [column], False)).tolist()


def without_labels(cells: Range, role: str) -> tuple[Area, tuple[int, int]]:
    """Return the bare grid, and the row and the column of its first well, from 0."""
    if len(cells.areas) != 1 or not cells.areas[0].height:
        raise XlregError(f"The {role} must be one block of cells.")
    area = cells.areas[0]
    letters = "".join(cell_text(cell).upper() or "?" for cell in area.columns[0][1:])
    has_letters = len(letters) == area.height - 1 > 1 and letters in ROW_LETTERS and area.width > 1
    first = [cell_text(column[0]) for column in area.columns[has_letters:]]
    if has_letters:
        top = ROW_LETTERS.index(letters)
        has_numbers = not top or cell_text(area.columns[0][0]).upper() != ROW_LETTERS[top - 1]
        top -= not has_numbers
    else:
        top, has_numbers = 0, area.height in (9, 17) and first == [str(at) for at in range(1, area.width + 1)]
    left = int(first[0]) - 1 if has_numbers and first[0].isdecimal() else 0
    grid = crop(replace(area, names=None), range(has_numbers, area.height), range(has_letters, area.width))
    return grid, (top, max(left, 0))


def wells_table(wells: Sequence[Well]) -> Table:
    """A reading that is no number is #N/A, which any formula that takes this table leaves out."""
    rows = []
    for well in wells:
        amounts = ("", well.dilution) if well.is_sample else (well.standard, "")
        rows.append([well.label, well.name, *amounts, np.nan if isinstance(well.reading, str) else well.reading])
    return Table.of_rows(FIELDS, rows)


def sample_cells(wells: Sequence[Well]) -> Range | None:
    """Make a row for each name at each dilution, with its replicates side by side."""
    samples: dict[tuple[str, float], list[Cell]] = {}
    for well in wells:
        if well.is_sample:
            dilution = 0 if np.isnan(well.dilution) else well.dilution
            samples.setdefault((name_key(well.name), dilution), [well.name, dilution]).append(well.reading)
    if not samples:
        return None
    columns = list(map(list, zip_longest(*samples.values())))
    readings = (f"{laboratory.READING.label} {number}" for number in range(1, len(columns) - 1))
    return Range((Area(columns, names=[laboratory.SAMPLE.label, laboratory.DILUTION.label, *readings]),))


def samples_in_table(cells: Range) -> Range | None:
    """Return the samples, if these cells are a table that PLATE gave."""
    area = cells.areas[0]
    if area.width != len(FIELDS) or not area.height:
        return None
    rows = list(zip(*map(SheetColumn.of, area.columns), strict=True))
    if list(area.names or rows.pop(0)) != [field.label for field in FIELDS]:
        return None
    wells = [
        Well(cell_text(label), cell_text(name), np.nan, dilution_factor(dilution), reading)
        for label, name, standard, dilution, reading in rows
        if cell_text(name) and not cell_text(standard)
    ]
    if not wells:
        raise XlregError("The plate's map names no sample.")
    return sample_cells(wells)
