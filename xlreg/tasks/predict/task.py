"""How predictions are asked for, and which rows await them."""

import numpy as np
from numpy.typing import NDArray

from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.reading.gaps import without_flags
from xlreg.reading.left_out import missing
from xlreg.tasks.task import Task


def rows_awaiting_y(data: Dataset) -> NDArray[np.intp]:
    """Return the positions of the rows that have no y, but have some predictor."""
    rows = data.left_out.get(missing(data.y.name if data.y else ""), np.empty(0, np.intp))
    given = [data.every_row[name].values[rows] for name in without_flags(data).predictors if name in data.every_row]
    return rows[~np.isnan(given).all(axis=0)] if given else rows


def _find(book: Book, asked: Asked) -> Selection:
    """Gaps are filled from the start, because that decides which columns are worth having."""
    is_chosen = asked.get("task") and not asked.get("curve")
    return find(book, {"missing": "fill", **asked} if is_chosen else asked)


def _suits(selection: Selection, data: Dataset) -> bool:
    """Most of the rows that lack a y stand at the foot. Scattered ones are only gaps."""
    rows = rows_awaiting_y(data)
    return bool(2 * np.count_nonzero(rows > np.flatnonzero(data.used)[-1]) > len(rows))


TASK = Task(
    "What will y be for new rows?",
    {"y": "What to predict", "x": "From", "predict": "New rows, if not those with no y"},
    implied_by=("predict",),
    find=_find,
    suits=_suits,
)
