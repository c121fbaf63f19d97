"""A curve asks for a dose or a time, and a response. A dilution series suggests it."""

from contextlib import suppress
from itertools import islice

from xlreg import limits
from xlreg.cells.sheet_column import SheetColumn
from xlreg.cells.vocabulary import AMOUNT_HEADER, CURVE_X_HEADER, DOSE_HEADER, ENZYME_HEADER, Words
from xlreg.errors import XlregError
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find_along, find_curves
from xlreg.finding.selection import Selection
from xlreg.language.tokens import is_curve_name
from xlreg.tasks.task import Task

MOST_TEXTS = 30  # different ones in each column, among which a header is looked for


def has_a_header(book: Book, *patterns: Words) -> bool:
    """This rules out most workbooks at once, before any table is looked for."""
    sheets = (area for area in map(book.sheet, book.visible_sheets) if area.height <= limits.SEARCHED_ROWS)
    columns = (dict.fromkeys(SheetColumn.of(column).others) for area in sheets for column in area.columns)
    cells = (cell for column in columns for cell in islice(column, MOST_TEXTS))
    return any(each.fullmatch(cell[:100]) for cell in cells if isinstance(cell, str) for each in patterns)


def _find(book: Book, asked: Asked) -> Selection:
    """An equation names its own columns, so only its group is looked for."""
    if not isinstance(curve := asked.get("curve"), str) or is_curve_name(curve):
        return find_along(book, asked, CURVE_X_HEADER)
    with suppress(XlregError):
        plain = find_along(book, {**asked, "curve": None, "start": None, "fix": None}, CURVE_X_HEADER)
        if plain.questions.group and not plain.options.stacked:
            asked = {"group": plain.questions.group, **asked}
    return find_curves(book, asked)


def _recognises(book: Book, asked: Asked) -> bool:
    """The doses must span a wide range in a few steps, as a dilution series does."""
    if asked.get("curve") or not has_a_header(book, DOSE_HEADER, ENZYME_HEADER):
        return False
    try:
        selection = find_along(book, {**asked, "hidden": "keep"}, DOSE_HEADER)
        data = selection.read()[0]
    except XlregError:
        return False
    x, *others = data.predictors.values()
    is_kinetic = data.y and AMOUNT_HEADER.fullmatch(x.name) and ENZYME_HEADER.fullmatch(data.y.name)
    if others or not ((is_kinetic or DOSE_HEADER.fullmatch(x.name)) and data.y and len({*data.y.values.tolist()}) > 2):
        return False
    doses = sorted(set(x.values.tolist()) - {0})
    return 5 <= len(doses) <= 24 and doses[-1] >= 30 * doses[0] > 0


TASK = Task(
    "What is the EC50, the Km, the half-life?",
    {"x": "Dose or time (x)", "y": "Response (y)", "group": "A curve for each", "curve": "Curve"},
    implied_by=("share",),
    find=_find,
    recognises=_recognises,
)
