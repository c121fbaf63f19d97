"""One input, from its file to its saved report."""

from contextlib import suppress
from pathlib import Path

from xlreg.errors import XlregError
from xlreg.files.book import Book, open_book
from xlreg.files.outcome import Outcome
from xlreg.files.request import Paths, Request
from xlreg.files.saving import ChangedMeanwhile
from xlreg.spelling import option_text

_TRIES = 50  # a try fails only because another run's has succeeded, so this many runs may share a workbook at once


def run(paths: Paths, request: Request, command: str) -> Outcome:
    """`command` is for the report to show: it makes the same report again."""
    if request.into and request.in_place:
        for _ in range(_TRIES - 1):
            with suppress(ChangedMeanwhile):
                return _try(paths, request, command)
    return _try(paths, request, command)


def _try(paths: Paths, request: Request, command: str) -> Outcome:
    book = open_book(paths.input, request.encoding)
    target = _open_into(request.into) if request.into else book
    if request.in_place and not target.parts:
        raise XlregError(
            f"No sheet can be added to this {book.kind} file. Leave out {option_text('in_place')}, for a new workbook."
        )
    book.read_ahead(request.asked.get("sheet"))
    from xlreg.files.reporting import report_on  # loading it takes as long as reading 100,000 rows

    return report_on(book, target, paths, request, command)


def _open_into(path: Path) -> Book:
    try:
        book = open_book(path)
        if not book.parts:
            raise XlregError(f"No sheet can be added to this {book.kind} file. Save it as xlsx.")
    except XlregError as error:
        raise XlregError(f"{option_text('into', str(path))}: {error}") from error
    return book
