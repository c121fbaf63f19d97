"""Predictions are asked for with new rows, or by leaving y empty in the rows that await it."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Range
from xlreg.cells.contents import Kind
from xlreg.errors import Choice, XlregError, listed, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.reading.columns import columns_of
from xlreg.reading.dataset import Dataset
from xlreg.reading.gaps import without_flags
from xlreg.reading.left_out import missing
from xlreg.spelling import option_text
from xlreg.tasks.events_out_of_trials import finding_trials
from xlreg.tasks.task import Task


def rows_awaiting_y(data: Dataset) -> NDArray[np.intp]:
    """Return the positions of the rows that have no y, but have some predictor."""
    rows = data.left_out.get(missing(data.y.name if data.y else ""), np.empty(0, np.intp))
    given = [data.every_row[name].values[rows] for name in without_flags(data).predictors if name in data.every_row]
    return rows[~np.isnan(given).all(axis=0)] if given else rows


def _find(book: Book, asked: Asked) -> Selection:
    """Gaps are filled from the start, because that decides which columns are worth having."""
    if not asked.get("task") or asked.get("curve"):
        return find(book, asked)
    asked = {"missing": "fill", **asked}
    selection = find(book, asked)
    if asked.keys() & {"y", "x", "terms", "predict"} or not (y := _awaited_column(selection)):
        return selection
    selection = find(book, {**asked, "y": y})
    return replace(selection, notes=(*selection.notes, f"{quoted(y)} is empty in the last rows, so it is predicted."))


def _awaited_column(selection: Selection) -> str | None:
    """Where the likeliest y has no empty cell, the user may have left those of another column to be predicted."""
    assert isinstance(selection.y, Range)
    y, others = (
        [column for area in cells.areas for column in columns_of(area)] for cells in (selection.y, selection.x)
    )
    is_row = ~np.all([column.scan.where(Kind.EMPTY) for column in (*y, *others)], axis=0)
    gaps = {column.header: column.scan.where(Kind.EMPTY)[is_row] for column in (*y, *others)}
    gaps = {name: is_empty for name, is_empty in gaps.items() if is_empty.any() and not is_empty.all()}
    if not y[0].header or y[0].header in gaps:
        return None
    at_foot = [name for name, is_empty in gaps.items() if _are_mostly_at_foot(np.flatnonzero(is_empty), ~is_empty)]
    if len(at_foot) == 1:
        return at_foot[0]
    if names := at_foot or (list(gaps) if len(gaps) == 1 else []):
        raise XlregError(
            f"{quoted(y[0].header)} has no empty cells to predict, but {listed(names)} has. Choose {option_text('y')}.",
            [Choice(f"Predict {name}", {"y": name}) for name in (*names[:3], y[0].header)],
        )
    return None


def _are_mostly_at_foot(rows: NDArray[np.intp], is_filled: NDArray[np.bool_]) -> bool:
    """Scattered empty cells are only gaps."""
    return bool(2 * np.count_nonzero(rows > np.flatnonzero(is_filled)[-1]) > len(rows))


def _suits(selection: Selection, data: Dataset) -> bool:
    return _are_mostly_at_foot(rows_awaiting_y(data), data.used)


TASK = Task(
    "What will y be for new rows?",
    {"y": "What to predict", "x": "From", "predict": "New rows, if not those with no y"},
    implied_by=("predict",),
    find=finding_trials(_find),
    suits=_suits,
)
