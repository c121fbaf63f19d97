"""A plate and its map are found among a workbook's cells by the numbers above them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.cells.area import Area, Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.sheet_column import SheetColumn, crop
from xlreg.cells.vocabulary import NO_RESULT
from xlreg.errors import Choice, XlregError, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.finding.table import overlap
from xlreg.options import MODEL_OPTIONS, QUESTIONS, Options, Questions, read_options
from xlreg.options.readers import single
from xlreg.results.glossary import laboratory
from xlreg.spelling import option_text
from xlreg.tasks.calibrate.wells import ROW_LETTERS, Well, read_wells, sample_cells
from xlreg.wording import joined

NEW_MAP = "new"
SHAPES = {12: 8, 24: 16}  # the rows of a plate, by its columns


class Grid(NamedTuple):
    wells: Area  # without its labels
    has_letters: bool

    @property
    def cells(self) -> list[object]:
        return [cell for column in self.wells.columns for cell in column if cell_kind(cell) != Kind.EMPTY]

    @property
    def is_map(self) -> bool:
        """It names a sample or a blank, which a reader never does, or it is still empty."""
        words = (cell_text(cell) for cell in self.cells if cell_kind(cell) == Kind.WORD)
        return not self.cells or any(any(map(str.isalpha, word)) and not NO_RESULT.fullmatch(word) for word in words)


def grids_in(book: Book, asked: Asked) -> list[Grid]:
    sheets = [book.sheet_name(asked["sheet"])] if asked.get("sheet") else book.visible_sheets
    return [grid for sheet in sheets for grid in _grids(book.sheet(sheet))]


def _grids(area: Area) -> Iterator[Grid]:
    """A grid is below the numbers 1 to 12 or 24. To its left are the letters of its rows, or no text at all."""
    if area.width < min(SHAPES) or area.height > limits.SEARCHED_ROWS:
        return
    for left, column in enumerate(area.columns[: area.width - min(SHAPES) + 1]):
        column = SheetColumn.of(column)
        ones = [*np.flatnonzero(column.numbers == 1), *column.places[[cell in ("1", "01") for cell in column.others]]]
        for top in map(int, ones):
            heads = (cell_text(each[top]).lstrip("0") for each in area.columns[left : left + max(SHAPES)])
            count = next((at for at, head in enumerate([*heads, ""]) if head != str(at + 1)), 0)
            if count not in SHAPES:
                continue
            rows = range(top + 1, top + 1 + SHAPES[count])
            labels = crop(area, rows, range(left - 1, left)).columns[0]
            has_letters = [cell_text(cell).upper() for cell in labels] == list(ROW_LETTERS[: len(rows)])
            if has_letters or all(cell_kind(cell) == Kind.EMPTY for cell in labels[1:]):
                yield Grid(crop(area, rows, range(left, left + count)), has_letters)


def plate_selection(book: Book, asked: Asked, grids: Sequence[Grid]) -> Selection:
    """The standards are the data, and the samples are the question."""
    wants_map = isinstance(single(asked.get("map")), str) and name_key(single(asked["map"])) == NEW_MAP
    plate, layout = _given(book, asked, "plate"), None if wants_map else _given(book, asked, "map")
    given = [area for cells in (plate, layout) if cells for area in cells.areas]
    grids = [grid for grid in grids if not any(overlap(grid.wells, area) for area in given)]
    plate = plate or _only([grid for grid in grids if not grid.is_map], "plate")
    if not plate:
        cure = f"Give its cells as {option_text('plate')}."
        raise XlregError(f"No plate was found below the numbers 1 to 12, or to 24. {cure}")
    options = Options(**read_options(pair for pair in asked.items() if pair[0] in MODEL_OPTIONS))
    own = {name: asked[name] for name in ("task", "band") if name in asked}
    questions = Questions(**read_options(own.items(), QUESTIONS), plate=plate)
    for name in sorted(asked.keys() & {"x", "y", *QUESTIONS} - {"plate", "map", *own}):
        raise XlregError(f"A plate's map says what each well is, so a plate cannot go with {option_text(name)}.")
    if wants_map:
        return _of_readings(plate, options, questions)
    layout = layout or _only([grid for grid in grids if grid.is_map and grid.cells], "map")
    if not layout:
        raise _no_map(plate, [grid for grid in grids if not grid.cells])
    wells = read_wells(plate, layout, options)
    grids_used = {"plate": plate, "map": layout}
    found = [f"The {name} is at {cells.areas[0].address}." for name, cells in grids_used.items() if name not in asked]
    return _of_wells(wells, options, replace(questions, map=layout, calibrate=sample_cells(wells)), found)


def _given(book: Book, asked: Asked, name: str) -> Range | None:
    cells = asked.get(name)
    return book.range(cells, asked.get("sheet")) if isinstance(cells, str) else cells


def _only(grids: Sequence[Grid], name: str) -> Range | None:
    places = [str(grid.wells.address) for grid in grids]
    if len(grids) > 1:
        raise XlregError(
            f"{len(grids)} grids could be the {name}: {joined(places)}. Choose one with {option_text(name)}.",
            [Choice(f"The {name} at {place}", {name: place}) for place in places],
        )
    return Range((grids[0].wells,)) if grids else None


def _no_map(plate: Range, empty: Sequence[Grid]) -> XlregError:
    how = "In each well that was used, type the standard's amount, Blank, or the sample's name."
    if empty:
        return XlregError(f"The map at {empty[0].wells.address} is empty. {how}")
    return XlregError(
        f"The plate at {plate.areas[0].address} has no map. Give its cells as {option_text('map')}, "
        f"or add an empty one with {option_text('map', NEW_MAP)}. {how}",
        [Choice("Add an empty map to fill in", {"map": NEW_MAP})],
    )


def _of_wells(wells: Sequence[Well], options: Options, questions: Questions, notes: Sequence[str]) -> Selection:
    standards = [well for well in wells if not well.is_sample]
    if len({well.standard for well in standards}) < 2:
        raise XlregError("The map has fewer than two standards. Type each standard's amount as a number, with no unit.")
    unread = [f"{well.label} ({quoted(well.reading)})" for well in standards if isinstance(well.reading, str)]
    if unread:
        notes = [*notes, f"Standards with no reading are left out: {joined(unread)}."]
    readings = [None if isinstance(well.reading, str) else well.reading for well in standards]
    x = _column(laboratory.STANDARD.label, [well.standard for well in standards])
    labels = _column(laboratory.WELL.label, [well.label for well in standards])
    y = Range((_column(laboratory.READING.label, readings),))
    return Selection(Range((x,), (labels,)), y, options, questions, tuple(notes))


def _of_readings(plate: Range, options: Options, questions: Questions) -> Selection:
    """With no map there is nothing to fit, and the report only shows the readings by their columns."""
    wells = [well for well in read_wells(plate, None, options) if not isinstance(well.reading, str)]
    x = Range((_column("Column", [int(well.label[1:]) for well in wells]),))
    y = Range((_column(laboratory.READING.label, [well.reading for well in wells]),))
    return Selection(x, y, Options(), questions)


def _column(name: str, cells: Sequence[float | str | None]) -> Area:
    return Area([list(cells)], names=[name])
