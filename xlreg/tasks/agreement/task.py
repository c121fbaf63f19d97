"""A comparison of two methods asks for their two columns."""

import numpy as np

from xlreg.errors import Choice, XlregError, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task
from xlreg.wording import joined

FEWEST_VALUES = 8  # of each column. Standards have fewer.
CLOSE = 0.4  # the typical gap between two methods, as a share of a sample's typical distance from the middle


def _find(book: Book, asked: Asked) -> Selection:
    selection = find(book, asked)
    names = [name for area in selection.x.areas for name in area.names or ()]
    if len(names) > 1 and not selection.options.terms:
        choices = [Choice(f"Compare with {name}", {"x": name}) for name in names]
        raise XlregError(f"Which is the first method: {joined(map(quoted, names))}?", choices)
    return selection


def _suits(selection: Selection, data: Dataset) -> bool:
    if not data.y or data.y.levels or len(data.predictors) != 1:
        return False
    (first,) = data.predictors.values()
    y = data.y.values
    is_measured = not first.levels and min(len(np.unique(each)) for each in (y, first.values)) > FEWEST_VALUES
    return is_measured and bool(np.median(np.abs(y - first.values)) < CLOSE * np.median(np.abs(y - np.median(y))))


TASK = Task(
    "Do two methods agree?",
    {"x": "First method", "y": "Second method", "group": "For each"},
    implied_by=("agreement",),
    find=_find,
    suits=_suits,
)
