"""Refreshing the reports of a workbook file."""

from pathlib import Path

from xlreg.errors import XlregError
from xlreg.files.book import open_book
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.saving import save_in_place, save_new
from xlreg.refresh.inspection import inspect
from xlreg.refresh.reports import Refresh, refreshed, stored_reports


def refresh_file(path: Path, output: Path | None = None, force: bool = False) -> list[Refresh]:
    """Refresh the workbook itself, or else a copy at `output`. Nothing is written unless a report was made."""
    book = open_book(path)
    if not book.parts:
        raise XlregError(f"No sheet of this {book.kind} file can be replaced. Save it as xlsx, or press Refresh in it.")
    reports = [(report, inspect(book.parts, report.sheets)) for report in stored_reports(book)]
    results = list(refreshed(book, book.name, reports))
    if not any(result.new for result in results):
        return results
    workbook = TargetWorkbook(book.parts)
    for result in results:
        if result.new and result.replaced:
            workbook.replace(result.replaced, result.new)
        elif result.new:
            workbook.graft(result.new)
    if output:
        workbook.set_type(output.suffix.lower())
        save_new(output, workbook.entries(), sources=[path], origins=[path], force=force)
    else:
        save_in_place(path, workbook.entries(), as_read=book.content, comment=book.parts.comment)
    return results
