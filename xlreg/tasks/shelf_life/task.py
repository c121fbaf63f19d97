"""A shelf life asks for the time, the result, the batch and the limit."""

from xlreg.cells.vocabulary import BATCH_HEADER, TIME_HEADER
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find, find_along
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task


def _find(book: Book, asked: Asked) -> Selection:
    """Where the group is a product or a site, each has batches of its own."""
    selection = find_along(book, asked, TIME_HEADER)
    times, others = (
        [name for area in areas for name in area.names or ()] for areas in (selection.x.areas, selection.x.beside)
    )
    batches = [name for name in others if BATCH_HEADER.fullmatch(name)]
    if "group" in asked and "x" not in asked and len(times) == len(batches) == 1:
        return find(book, {**asked, "x": [*times, *batches]})
    return selection


def _suits(selection: Selection, data: Dataset) -> bool:
    """The table must have batches, measured at times from zero on, and nothing else."""
    times = [each for each in data.predictors.values() if TIME_HEADER.fullmatch(each.name) and not each.levels]
    batches = [name for name in data.predictors if BATCH_HEADER.fullmatch(name)]
    return len(data.predictors) == 2 and bool(batches and times and times[0].values.min() == 0)


TASK = Task(
    "How long does it keep?",
    {"x": "Time", "y": "Result", "group": "Batch", "limit": "Limit"},
    implied_by=("limit",),
    find=_find,
    suits=_suits,
)
