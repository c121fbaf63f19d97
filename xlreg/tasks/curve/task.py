"""How a curve is asked for."""

from xlreg.cells.vocabulary import CURVE_X_HEADER, DOSE_HEADER
from xlreg.finding.book import Book
from xlreg.finding.curves import find_along
from xlreg.finding.find import Asked, find_curves
from xlreg.finding.selection import Selection
from xlreg.language.equation import is_curve_name
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task


def _find(book: Book, asked: Asked) -> Selection:
    """An equation names its own columns."""
    if isinstance(curve := asked.get("curve"), str) and not is_curve_name(curve):
        return find_curves(book, asked)
    return find_along(book, asked, CURVE_X_HEADER)


def _suits(selection: Selection, data: Dataset) -> bool:
    """Doses that rise by a steady factor, as in a dilution series."""
    x = next((each for each in data.predictors.values() if not each.levels), None)
    if selection.options.curve or not (x and DOSE_HEADER.fullmatch(x.name) and data.y and not data.y.levels):
        return False
    doses = sorted(set(x.values[:1000].tolist()) - {0})
    return 5 <= len(doses) <= 24 and doses[-1] >= 30 * doses[0] > 0 and len(set(data.y.values[:1000].tolist())) > 2


TASK = Task(
    "What is the EC50, the Km, the half-life?",
    {"x": "Dose or time (x)", "y": "Response (y)", "group": "A curve for each", "curve": "Curve"},
    implied_by=("share",),
    find=_find,
    suits=_suits,
)
