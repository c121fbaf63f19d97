"""A new workbook for data whose own file cannot take a report sheet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import chain, compress, pairwise

import numpy as np

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Cells, Range
from xlreg.cells.sheet_column import SheetColumn
from xlreg.files.book import Book
from xlreg.limits import SHEET_ROWS
from xlreg.reports.xlsx.rows import LongColumns
from xlreg.reports.xlsx.styles import PLAIN, Style
from xlreg.reports.xlsx.workbook import Settings, Workbook
from xlreg.results.formats import DATE, DATE_AND_TIME
from xlreg.tasks.study import Study

_FORMATS = {datetime: DATE_AND_TIME, date: DATE, time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_HEAD_ROWS = 256  # below the titles and headers, most columns are plain arrays, which are written fastest
_SETTINGS = Settings(column_width=16)


def sheets_to_copy(book: Book, study: Study) -> list[Area]:
    """A text file hides nothing, and is copied whole. A workbook may, so it gives only the cells that the fit uses."""
    if book.kind == "csv":
        return list(map(book.sheet, book.sheet_names))
    data, options = study.model.data, study.model.options
    variables = [data.y, *data.predictors.values(), *data.every_row.values(), *chain(*data.roles.values())]
    given = [*vars(options).values(), *vars(study.questions).values()]
    areas = [area for cells in given if isinstance(cells, Range) for area in cells.areas]
    used = {box for each in [*variables, *areas] if each and (box := each.address)}
    by_sheet = {name: [box for box in used if box.sheet == name] for name in book.sheet_names}
    return [_only(book.sheet(name), boxes, options.hidden == "drop") for name, boxes in by_sheet.items() if boxes]


def _only(sheet: Area, boxes: Sequence[Address], drop_hidden: bool) -> Area:
    """Return the sheet, emptied outside the boxes."""
    rows = np.arange(sheet.top, sheet.top + sheet.height)
    wanted = ~np.isin(rows, sheet.hidden_rows if drop_hidden else [])
    columns = []
    for number, column in enumerate(map(SheetColumn.of, sheet.columns), sheet.left or 1):
        kept = np.zeros(len(rows), bool)
        for box in boxes:
            if box.left <= number <= box.right:
                kept |= wanted & (box.top <= rows) & (rows <= box.bottom)
        others = list(compress(column.others, kept[column.places]))
        columns.append(SheetColumn(np.where(kept, column.numbers, np.nan), column.places[kept[column.places]], others))
    return replace(sheet, columns=columns)


def data_workbook(sheets: Sequence[Area]) -> Workbook:
    """Put the sheets' values at their own addresses."""
    book = Workbook()
    for area in sheets:
        add_cells(book, area.sheet or "Data", area)
    return book


def add_cells(book: Workbook, name: str, area: Area) -> None:
    """What was hidden stays hidden. Rows that one sheet cannot hold go on in the next."""
    columns, left = [SheetColumn.of(column) for column in area.columns], area.left or 1
    margin: list[Cells] = [[]] * (left - 1)
    sheet_tops = range(1 - area.top, area.height, SHEET_ROWS)
    hidden = np.isin(np.arange(area.top, area.top + area.height), area.hidden_rows)
    cuts = {0, _HEAD_ROWS, *sheet_tops, *(np.flatnonzero(np.diff(hidden)) + 1).tolist()}
    cuts.update(row for column in columns for row in _format_changes(column))
    sheets = [book.add_sheet(f"{name[:26]} ({n + 1})" if n else name) for n in range(len(sheet_tops))]
    for sheet in sheets:
        sheet.settings = _SETTINGS
        sheet.hidden_columns = [number for number in area.hidden_columns if left <= number < left + area.width]
    for start, stop in pairwise([*sorted(cut for cut in cuts if 0 <= cut < area.height), area.height]):
        cells = [*margin, *(column[start:stop] for column in columns)]
        number, rows_above = divmod(area.top - 1 + start, SHEET_ROWS)
        styles = list(map(_style, cells))
        sheets[number].blocks.append(LongColumns(rows_above + 1, cells, styles, blank=True, hidden=bool(hidden[start])))


def _format_changes(column: SheetColumn) -> list[int]:
    """Return the rows at which numbers give way to dates, or dates to numbers: a block has one format for a column."""
    dated = np.zeros(len(column), bool)
    dated[column.places] = [type(cell) in _FORMATS for cell in column.others]
    filled = np.flatnonzero(dated | ~np.isnan(column.numbers))
    return list(filled[1:][np.diff(dated[filled])].tolist())


def _style(cells: Cells) -> Style:
    types = set() if isinstance(cells, np.ndarray) else set(map(type, cells))
    number_format = next((code for kind, code in _FORMATS.items() if kind in types), "General")
    return PLAIN.but(across="general", number_format=number_format)
