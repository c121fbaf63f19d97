"""An experiment asks for its factors, responses and goal. Every report loads this, so it imports little."""

from xlreg.finding.book import Book
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task

MOST_GUESSED = 512  # runs, more than which are seldom made
MOST_SETTINGS = 12  # with those that were missed


def _find(book: Book, asked: Asked) -> Selection:
    from xlreg.tasks.experiment.columns import find_runs

    return find_runs(book, asked)


def _suits(selection: Selection, data: Dataset) -> bool:
    """The first two factors keep to a few settings, which rules out most tables at once."""
    if len(data.rows) > MOST_GUESSED or len(data.predictors) < 2:
        return False
    settings = max(len(set(each.values.tolist())) for each in list(data.predictors.values())[:2])
    if settings > min(MOST_SETTINGS, 0.7 * len(data.rows)):
        return False
    from xlreg.tasks.experiment.columns import looks_designed

    return looks_designed(data)


TASK = Task(
    "Which factors matter, and which setting is best?",
    {"x": "Factors", "y": "Responses", "goal": "Goal"},
    implied_by=("goal",),
    find=_find,
    suits=_suits,
)
