"""How a curve is asked for."""

from contextlib import suppress

from xlreg import limits
from xlreg.cells.vocabulary import CURVE_X_HEADER, DOSE_HEADER
from xlreg.errors import XlregError
from xlreg.finding.book import Book
from xlreg.finding.curves import find_along
from xlreg.finding.find import Asked, find_curves
from xlreg.finding.selection import Selection
from xlreg.language.equation import is_curve_name
from xlreg.tasks.task import Task

HEADER_ROWS = 20  # in which a word for a dose is looked for, before any table is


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
    """Doses that span a wide range in a few steps, as a dilution series does."""
    sheets = (area for area in map(book.sheet, book.visible_sheets) if area.height <= limits.SEARCHED_ROWS)
    cells = (cell for area in sheets for column in area.columns for cell in column[:HEADER_ROWS])
    if asked.get("curve") or not any(isinstance(cell, str) and DOSE_HEADER.fullmatch(cell[:100]) for cell in cells):
        return False
    try:
        selection = find_along(book, {**asked, "hidden": "keep"}, DOSE_HEADER)
        data = selection.read()[0]
    except XlregError:
        return False
    x, *others = data.predictors.values()
    if others or not (DOSE_HEADER.fullmatch(x.name) and data.y and len(set(data.y.values.tolist())) > 2):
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
