"""`xlreg refresh` makes each report of each workbook again."""

import sys
from argparse import Namespace
from pathlib import Path

from xlreg.errors import XlregError
from xlreg.files.book import open_book
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.saving import save_in_place, save_new
from xlreg.hosts.cli.batch import explained
from xlreg.hosts.cli.paths import WORKBOOKS, expand, is_folder
from xlreg.hosts.cli.printing import printable
from xlreg.refresh.reports import Refresh, refresh_reports


def run(call: Namespace) -> bool:
    """Return whether nothing failed. One failure stops no other workbook."""
    found = (
        path for text in call.books for path in expand(text) if path == Path(text) or path.suffix.lower() in WORKBOOKS
    )
    books = list({path.resolve(): path for path in found if not path.name.startswith("~$")}.values())
    if not books:
        raise XlregError(f"There is no workbook here ({', '.join(WORKBOOKS)}).")
    outputs = [_output(path, call.output) for path in books]
    if call.output and len(set(outputs)) < len(books):
        call.refuse("Two workbooks would have the same copy. Give -o a folder, and workbooks with different names.")
    succeeded = [_refresh(path, output, call.force) for path, output in zip(books, outputs, strict=True)]
    return all(succeeded)


def _output(book: Path, typed: str | None) -> Path | None:
    if typed is None:
        return None
    output = Path(typed, book.name) if is_folder(typed) else Path(typed)
    if output.resolve() == book.resolve():
        raise XlregError(f"-o names a copy, but {output} is the workbook itself. To refresh it there, leave out -o.")
    return output


def _refresh(book: Path, output: Path | None, force: bool) -> bool:
    try:
        results = refresh_file(book, output, force)
    except Exception as error:
        print(printable(f"xlreg: {book}: {explained(error)}"), file=sys.stderr)
        return False
    saved = f"Saved: {output or book}" if any(result.new for result in results) else "No file was written."
    lines = [result.message for result in results] or ["It has no report."]
    print("\n  ".join(map(printable, [str(book), *lines, saved])))
    return not any(result.failed for result in results)


def refresh_file(path: Path, output: Path | None = None, force: bool = False) -> list[Refresh]:
    """Refresh the workbook itself, or else a copy at `output`. Nothing is written unless a report was made."""
    book = open_book(path)
    if not book.parts:
        raise XlregError(f"No sheet of this {book.kind} file can be replaced. Save it as xlsx, or press Refresh in it.")
    results = list(refresh_reports(book, book.name, book.parts))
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
