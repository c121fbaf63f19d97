"""A report joins a workbook in memory. The command saves the result, and a page offers it as a download."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from xlreg.cells.address import Address
from xlreg.cells.area import Area, Range
from xlreg.cells.sheet_column import SheetColumn
from xlreg.files.book import Book
from xlreg.files.new_workbook import data_workbook, new_workbook
from xlreg.files.ooxml.archive import zip_chunks
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.request import free_sheet_name
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Report
from xlreg.tasks.job import Study


class WorkbookWithReport(NamedTuple):
    workbook: TargetWorkbook
    sheet: str  # the report's

    @property
    def suffix(self) -> str:
        return ".xlsm" if self.workbook.can_hold_macros else ".xlsx"

    def content(self) -> bytes:
        self.workbook.set_type(self.suffix)
        return b"".join(zip_chunks(self.workbook.entries()))


def attach_report(book: Book, study: Study, report: Report) -> WorkbookWithReport:
    """A file that can take no sheet gives way to a new workbook, with the data of the study."""
    copied = [] if book.parts else _sheets_to_copy(book, study)
    workbook = TargetWorkbook(book.parts) if book.parts else new_workbook(data_workbook(copied))
    name = free_sheet_name(workbook.sheet_names)
    workbook.graft(render(report, name))
    if copied:
        workbook.open_on(name, hiding=set(book.sheet_names) - set(book.visible_sheets))
    return WorkbookWithReport(workbook, name)


def _sheets_to_copy(book: Book, study: Study) -> list[Area]:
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
