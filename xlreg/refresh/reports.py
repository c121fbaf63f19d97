"""A workbook's reports are made again from the data as it is now. A host then puts the new sheets in their places."""

from collections.abc import Iterator
from typing import NamedTuple

from xlreg.cells.sheet_column import SheetColumn
from xlreg.errors import XlregError, quoted
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.files.request import free_sheet_name
from xlreg.finding.book import Book
from xlreg.finding.past_output import is_report
from xlreg.refresh.edits import saved_fingerprint
from xlreg.refresh.references import reference_to
from xlreg.reports.xlsx.fingerprint import Fingerprint
from xlreg.reports.xlsx.render import render
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results import recipe as recipes
from xlreg.results.recipe import Recipe
from xlreg.results.report import Report, Source
from xlreg.tasks.compose import compose
from xlreg.tasks.remembering import asked_again, headers, recipe_of
from xlreg.tasks.run import fit_study, read, select
from xlreg.wording import joined

NO_RECIPE = "It has no recipe: xlreg 0.1.0 or 0.2.0 made it, or its data is in another file. Make a new report."


class StoredReport(NamedTuple):
    sheets: tuple[str, ...]  # its own, then those that go on with its long tables
    recipe: Recipe | None
    recipe_row: int = 0
    trouble: str = ""  # why it has no recipe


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


def refresh_reports(book: Book, file: str, parts: ZippedParts | None) -> Iterator[Refresh]:
    """Without the parts of the file, nothing tells what refers to a report. So none is then replaced."""
    reports = stored_reports(book)
    reasons = [report.trouble or _reason_to_keep(report, parts) for report in reports]
    # A report that was kept before has a twin beside it already, and gets no other.
    renewed = [_key(each.recipe) for each, reason in zip(reports, reasons, strict=True) if each.recipe and not reason]
    names, deleted = list(book.sheet_names), set[str]()
    for report, reason in zip(reports, reasons, strict=True):
        name = report.sheets[0]
        if not report.recipe:
            yield Refresh(f"{quoted(name)} is passed over. {reason}")
            continue
        if reason and _key(report.recipe) in renewed:
            yield Refresh(f"{quoted(name)} is kept as it is, because {reason}. Its newer copy is refreshed.")
            continue
        try:
            made = _made_again(book, report.recipe, Source(file))
        except XlregError as error:
            yield Refresh(f"{quoted(name)} is kept as it is, and cannot be made again. {error}", failed=True)
            continue
        if reason:
            new = render(made, free_sheet_name(names))
            renewed.append(_key(report.recipe))
            yield Refresh(
                f"{quoted(name)} is kept, because {reason}. The new report is {quoted(next(iter(new.sheets)))}.", new
            )
        else:
            replaced = tuple(sheet for sheet in report.sheets if sheet not in deleted)
            new = render(made, name, taken=[each for each in names if each not in replaced])
            deleted.update(replaced)
            yield Refresh(f"{quoted(name)} is made again.", new, replaced)
        names += new.sheets


def _key(recipe: Recipe) -> tuple[object, ...]:
    fixed = {name: value for name, value in recipe.asked.items() if name not in (*recipe.growing, "sheet", "y", "x")}
    return recipe.sheet, recipe.y, recipe.x, {name: value for name, value in fixed.items() if name != "validate"}


def _reason_to_keep(report: StoredReport, parts: ZippedParts | None) -> str:
    assert report.recipe
    if not parts:
        return "xlreg cannot see here whether anything refers to it"
    for number, name in enumerate(report.sheets):
        ignored = [] if number else [(row, 2) for row in (report.recipe_row, *report.recipe.inputs)]
        written = report.recipe.fingerprints.get(name if number else "")
        if not (written and saved_fingerprint(parts, name, ignored).matches(Fingerprint(*written))):
            return "it has been edited"
    return reference_to(parts, report.sheets)


def _made_again(book: Book, recipe: Recipe, source: Source) -> Report:
    asked = asked_again(book, recipe)
    selection = select(book, asked)
    if headers(datasets := read(selection)) != (recipe.y, recipe.x):  # as when a column of remarks has been added
        asked = {"y": "; ".join(recipe.y), "x": recipe.x} | asked
        selection = select(book, asked)
        if (found := headers(datasets := read(selection))) != (recipe.y, recipe.x):
            now, before = (joined(map(quoted, [*y, *x])) for y, x in (found, (recipe.y, recipe.x)))
            raise XlregError(f"It was made from {before}, but its cells now hold {now}. Make a new report.")
    if (again := recipe_of(selection, datasets)) and again.excluded != recipe.excluded:
        raise XlregError(
            "The rows that it leaves out by their numbers or cells no longer hold what they did, as after a sort. "
            "Make a new report. Rows that are left out by their labels, or by a column of TRUE and FALSE, may move."
        )
    if selection.questions.task == "savings" and (count := str(asked.get("validate"))).isdecimal():
        # The rows after the change are counted from the end of each site, and the change has not moved.
        data = datasets[0]
        added = (len(data.rows) - recipe.rows) // (len(data.group.levels) if data.group else 1)
        selection = select(book, asked | {"validate": int(count) + added})
    return compose(fit_study(selection), source)
