"""`xlreg refresh`: each report of each workbook, made again."""

import sys
from argparse import Namespace
from pathlib import Path

from xlreg.errors import XlregError
from xlreg.files.output_names import WORKBOOKS, is_folder
from xlreg.hosts.cli.batch import explained
from xlreg.hosts.cli.inputs import expand
from xlreg.hosts.cli.printing import printable
from xlreg.refresh.file import refresh_file


def refresh_all(call: Namespace) -> bool:
    """Whether nothing failed. One failure stops no other workbook."""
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
