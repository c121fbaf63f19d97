"""Making a workbook's reports again, from the data as it is now. A host finds out what only it can, and does the rest.

First `stored_reports` lists them. The host inspects each, and `refreshed` then says what to put where.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from xlreg.cells.sheet_column import SheetColumn
from xlreg.errors import XlregError, quoted
from xlreg.files.request import free_sheet_name
from xlreg.finding.book import Book
from xlreg.finding.foreign import is_report
from xlreg.reports.fingerprint import Fingerprint, Place, fingerprint
from xlreg.reports.source import Source
from xlreg.reports.xlsx.render import render
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results import recipe as recipes
from xlreg.results.recipe import Recipe
from xlreg.results.report import Report
from xlreg.tasks.compose import compose
from xlreg.tasks.remembering import asked_again, headers
from xlreg.tasks.run import fit_study, read, select
from xlreg.wording import joined

NO_RECIPE = "It has no recipe: xlreg 0.1.0 or 0.2.0 made it, or its data is in another file. Make a new report."


class StoredReport(NamedTuple):
    sheets: tuple[str, ...]  # its own, then those that go on with its long tables
    recipe: Recipe | None
    recipe_row: int = 0
    trouble: str = ""  # why it has no recipe


class Inspection(NamedTuple):
    """What a host knows of a report, beyond the values of its cells."""

    formulas: Mapping[str, Mapping[Place, str]]  # by sheet
    drawings: Mapping[str, int]  # by sheet: its charts, pictures, shapes, comments, tables and pivot tables
    elsewhere: Iterable[str]  # the formulas of all other sheets, charts, pivot tables and names, but its print area


class Refresh(NamedTuple):
    message: str
    new: Workbook | None = None  # None if the report is passed over
    replaced: tuple[str, ...] = ()  # sheets to delete; the first new one takes the place and the name of the first
    failed: bool = False


def stored_reports(book: Book) -> list[StoredReport]:
    found = [_stored(book, name) for name in book.sheet_names if is_report(book.sheet(name))]
    further = {sheet for report in found for sheet in report.sheets[1:]}
    firsts = {report.sheets[0] for report in found}
    return [
        report
        for report in found
        if report.recipe
        or not (report.sheets[0] in further or report.sheets[0].partition(" (")[0] in firsts - {report.sheets[0]})
    ]


def _stored(book: Book, name: str) -> StoredReport:
    area = book.sheet(name)
    labels = SheetColumn.of(area.columns[0])
    rows = [row for row, label in zip(labels.places.tolist(), labels.others, strict=True) if label == recipes.LABEL]
    texts = {row: text for row in rows if str(text := area.columns[1][row]).startswith("{")} if area.width > 1 else {}
    if not texts:
        return StoredReport((name,), None, trouble=NO_RECIPE)
    row = max(texts)
    try:
        recipe = recipes.parse_recipe(str(texts[row]))
    except XlregError as error:
        return StoredReport((name,), None, trouble=str(error))
    further = [sheet for sheet in recipe.fingerprints if sheet in book.sheet_names and is_report(book.sheet(sheet))]
    return StoredReport((name, *(sheet for sheet in further if sheet != name)), recipe, area.top + row)


def refreshed(book: Book, file: str, reports: Sequence[tuple[StoredReport, Inspection | None]]) -> Iterator[Refresh]:
    reasons = [report.trouble or _reason_to_keep(book, report, inspection) for report, inspection in reports]
    # A report that was kept before has a twin beside it already, and gets no other.
    renewed = [_key(report) for (report, _), reason in zip(reports, reasons, strict=True) if not reason]
    names, deleted = list(book.sheet_names), set[str]()
    for (report, _), reason in zip(reports, reasons, strict=True):
        name = report.sheets[0]
        if not report.recipe:
            yield Refresh(f"{quoted(name)} is passed over. {reason}")
            continue
        if reason and _key(report) in renewed:
            yield Refresh(f"{quoted(name)} is kept as it is, because {reason}. Its newer copy is refreshed.")
            continue
        try:
            made = _made_again(book, report.recipe, Source(file))
        except XlregError as error:
            yield Refresh(f"{quoted(name)} is kept as it is, and cannot be made again. {error}", failed=True)
            continue
        if reason:
            new = render(made, free_sheet_name(names))
            renewed.append(_key(report))
            yield Refresh(
                f"{quoted(name)} is kept, because {reason}. The new report is {quoted(next(iter(new.sheets)))}.", new
            )
        else:
            replaced = tuple(sheet for sheet in report.sheets if sheet not in deleted)
            new = render(made, name, taken=[each for each in names if each not in replaced])
            deleted.update(replaced)
            yield Refresh(f"{quoted(name)} is made again.", new, replaced)
        names += new.sheets


def _key(report: StoredReport) -> tuple[object, ...]:
    recipe = report.recipe
    if not recipe:
        return ()
    fixed = {name: value for name, value in recipe.asked.items() if name not in (*recipe.growing, "sheet", "y", "x")}
    return recipe.sheet, recipe.y, recipe.x, {name: value for name, value in fixed.items() if name != "validate"}


def _reason_to_keep(book: Book, report: StoredReport, inspection: Inspection | None) -> str:
    assert report.recipe
    if not inspection:
        return "xlreg cannot see here whether anything refers to it"
    for number, name in enumerate(report.sheets):
        area = book.sheet(name)
        ignored = [] if number else [(row, 2) for row in (report.recipe_row, *report.recipe.inputs)]
        columns = (((area.top, (area.left or 1) + at), SheetColumn.of(cells)) for at, cells in enumerate(area.columns))
        now = fingerprint(columns, inspection.formulas[name], inspection.drawings[name], ignored, area.date1904)
        written = report.recipe.fingerprints.get(name if number else "")
        if not (written and now.matches(Fingerprint(*written))):
            return "it has been edited"
    mention = _mention_of(report.sheets, book.sheet_names)
    for text in inspection.elsewhere:
        if mention.search(text):
            return "a formula, name or chart elsewhere refers to it"
        if "INDIRECT(" in text.upper():
            return "a formula elsewhere uses INDIRECT, and so may refer to it"
    return ""


def _mention_of(sheets: Sequence[str], order: Sequence[str]) -> re.Pattern[str]:
    """Match Excel's Report!A1, LibreOffice's $Report.A1, or a run of sheets such as First:Last!A1."""

    def any_of(names: Iterable[str]) -> str:
        return "|".join(re.escape(spelling) for name in names for spelling in (name, name.replace("'", "''"))) or "(?!)"

    places = [order.index(name) for name in sheets]
    run = rf"({any_of(order[: max(places) + 1])})'?(\.\$?[A-Z]+\$?\d+)?:\$?'?({any_of(order[min(places) :])})"
    return re.compile(rf"(?<![\w.])({any_of(sheets)}|{run})'?(!|\.\$?[A-Z\d])", re.IGNORECASE)


def _made_again(book: Book, recipe: Recipe, source: Source) -> Report:
    asked = asked_again(book, recipe)
    selection = select(book, asked)
    if headers(datasets := read(selection)) != (recipe.y, recipe.x):  # as when a column of remarks has been added
        asked = {"y": "; ".join(recipe.y), "x": recipe.x} | asked
        selection = select(book, asked)
        if (found := headers(datasets := read(selection))) != (recipe.y, recipe.x):
            now, before = (joined(map(quoted, [*y, *x])) for y, x in (found, (recipe.y, recipe.x)))
            raise XlregError(f"It was made from {before}, but its cells now hold {now}. Make a new report.")
    if selection.questions.task == "savings" and (count := str(asked.get("validate"))).isdecimal():
        # The rows after the change are counted from the end of each site, and the change has not moved.
        data = datasets[0]
        added = (len(data.rows) - recipe.rows) // (len(data.group.levels) if data.group else 1)
        selection = select(book, asked | {"validate": int(count) + added})
    return compose(fit_study(selection), source)
