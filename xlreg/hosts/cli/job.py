"""A job takes one input from its file to its saved report. `report` is `xlreg.report`."""

from collections.abc import Sequence
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from xlreg.errors import XlregError, match_name
from xlreg.files.book import Book, open_book
from xlreg.files.request import Outcome, Paths, Request
from xlreg.files.saving import ChangedMeanwhile
from xlreg.hosts.cli.command_text import command_text
from xlreg.hosts.cli.paths import plan
from xlreg.options import MODEL_OPTIONS, QUESTIONS
from xlreg.spelling import in_python, option_text, spelled

_TRIES = 50  # a try fails only because another run's has succeeded, so this many runs may share a workbook at once


def report(
    path: str | PathLike[str],
    *,
    y: str | None = None,
    x: str | Sequence[str] = (),
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    output: str | PathLike[str] | None = None,
    in_place: bool = False,
    into: str | PathLike[str] | None = None,
    force: bool = False,
    dry_run: bool = False,
    **options: Any,
) -> Outcome:
    """Fit one file's data and save the report, as `xlreg report` does. It raises XlregError where that would fail.

    `options` are the model's, such as terms and level, and the questions, such as predict and ahead.
    """
    named = {match_name(name, [*MODEL_OPTIONS, *QUESTIONS], "option"): value for name, value in options.items()}
    data = {"y": y, "x": (x,) if isinstance(x, str) else tuple(x), "sheet": sheet, "range": range}
    request = Request(data | named, encoding, Path(into) if into else None, in_place, force, dry_run)
    with spelled(in_python):
        (paths,) = plan([Path(path)], request, fspath(output) if output else None)
        return run(paths, request)


def run(paths: Paths, request: Request) -> Outcome:
    if request.into and request.in_place:
        for _ in range(_TRIES - 1):
            with suppress(ChangedMeanwhile):
                return _try(paths, request)
    return _try(paths, request)


def _try(paths: Paths, request: Request) -> Outcome:
    book = open_book(paths.input, request.encoding)
    target = _open_into(request.into) if request.into else book
    if request.in_place and not target.parts:
        raise XlregError(
            f"No sheet can be added to this {book.kind} file. Leave out {option_text('in_place')}, for a new workbook."
        )
    book.read_ahead(request.asked.get("sheet"))
    from xlreg.files.reporting import report_on  # loading it takes as long as reading 100,000 rows

    return report_on(book, target, paths, request, command_text(request, paths.input))


def _open_into(path: Path) -> Book:
    try:
        book = open_book(path)
        if not book.parts:
            raise XlregError(f"No sheet can be added to this {book.kind} file. Save it as xlsx.")
    except XlregError as error:
        raise XlregError(f"{option_text('into', str(path))}: {error}") from error
    return book
