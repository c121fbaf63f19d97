"""How a shelf life is asked for."""

from xlreg.cells.vocabulary import BATCH_HEADER, TIME_HEADER
from xlreg.finding.curves import find_along
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task


def _suits(selection: Selection, data: Dataset) -> bool:
    """Batches that are measured at times from zero on, and nothing else."""
    times = [each for each in data.predictors.values() if TIME_HEADER.fullmatch(each.name) and not each.levels]
    batches = [name for name in data.predictors if BATCH_HEADER.fullmatch(name)]
    return len(data.predictors) == 2 and bool(batches and times and times[0].values.min() == 0)


TASK = Task(
    "How long does it keep?",
    {"x": "Time", "y": "Result", "group": "Batch", "limit": "Limit"},
    implied_by=("limit",),
    find=lambda book, asked: find_along(book, asked, TIME_HEADER),
    suits=_suits,
)
