"""From an open book to its saved report."""

from dataclasses import replace
from typing import Any

from xlreg.cells.area import Area, Range
from xlreg.files.attach import attach_report
from xlreg.files.book import Book
from xlreg.files.describe import describe
from xlreg.files.outcome import Outcome
from xlreg.files.request import Paths, Request
from xlreg.files.saving import save_in_place, save_new
from xlreg.finding.selection import Selection
from xlreg.reports.source import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study, select


def report_on(book: Book, target: Book, paths: Paths, request: Request, command: str) -> Outcome:
    """The data is in `book`, and the report joins `target`, which is usually the same."""
    selection = _dated_as(target, select(book, request.asked))
    study = fit_study(selection)
    if target is not book:  # a recipe reads nothing outside its own workbook
        study = replace(study, recipe=None)
    report = compose(study, Source(book.name, command))
    outcome = replace(describe(paths.input, study, report), passed_over=dict(selection.passed_over))
    if request.dry_run:
        return outcome

    result = attach_report(target, study, report)
    if request.in_place and target.parts:
        save_in_place(paths.output, result.workbook.entries(), as_read=target.content, comment=target.parts.comment)
    else:
        entries, sources = result.entries(paths.output.suffix.lower()), [paths.input, request.into or paths.input]
        save_new(paths.output, entries, sources=sources, origins=[paths.input], force=request.force)
    return replace(outcome, output=paths.output, sheet=result.sheet)


def _dated_as(book: Book, selection: Selection) -> Selection:
    """A report's dates must count from the same day as those of the workbook that shows it."""

    def dated(areas: tuple[Area, ...]) -> tuple[Area, ...]:
        return tuple(replace(area, date1904=book.date1904) for area in areas)

    def ranges(holder: object) -> dict[str, Any]:
        found = {name: cells for name, cells in vars(holder).items() if isinstance(cells, Range)}
        return {name: Range(dated(cells.areas), dated(cells.beside)) for name, cells in found.items()}

    options, questions = selection.options, selection.questions
    options, questions = replace(options, **ranges(options)), replace(questions, **ranges(questions))
    return replace(selection, options=options, questions=questions, **ranges(selection))
