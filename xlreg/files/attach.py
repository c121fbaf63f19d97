"""A report joined to a workbook, in memory. The command saves the result, and a page offers it as a download."""

from typing import NamedTuple

from xlreg.files.book import Book
from xlreg.files.data_copy import data_workbook, sheets_to_copy
from xlreg.files.new_workbook import new_workbook
from xlreg.files.ooxml.archive import zip_chunks
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.request import free_sheet_name
from xlreg.reports.xlsx.render import render
from xlreg.results.report import Report
from xlreg.tasks.study import Study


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
    copied = [] if book.parts else sheets_to_copy(book, study)
    workbook = TargetWorkbook(book.parts) if book.parts else new_workbook(data_workbook(copied))
    name = free_sheet_name(workbook.sheet_names)
    workbook.graft(render(report, name))
    if copied:
        workbook.open_on(name, hiding=set(book.sheet_names) - set(book.visible_sheets))
    return WorkbookWithReport(workbook, name)
