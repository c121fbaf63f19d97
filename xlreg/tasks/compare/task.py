"""A comparison asks which column names the groups, and what to allow for."""

from dataclasses import replace

from xlreg.cells.area import Range
from xlreg.cells.vocabulary import BLOCK_HEADER
from xlreg.errors import XlregError, match_name
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find_groups
from xlreg.finding.selection import Selection
from xlreg.finding.wide import are_named_as_groups
from xlreg.reading.dataset import Dataset
from xlreg.reading.layout import GROUP
from xlreg.spelling import option_text
from xlreg.tasks.events_out_of_trials import finding_trials
from xlreg.tasks.task import Task


def _find(book: Book, asked: Asked) -> Selection:
    """The column that is compared is a category even if it holds numbers, as doses of 0, 10 and 20 may."""
    selection = find_groups(book, asked)
    options, questions = selection.options, selection.questions
    data = selection.read()[0]
    name = match_name(questions.between, data.predictors, "predictor", "between") if questions.between else None
    name = name or (GROUP if options.stacked else _likeliest(data))
    if not data.predictors[name].levels and options.terms is None:
        options = replace(options, categories=(*options.categories, name))
    return replace(selection, options=options, questions=replace(questions, between=str(name)))


def _likeliest(data: Dataset) -> str:
    """Return the first category that is no block. Failing that, the number with the fewest values, if they repeat."""
    categories = [name for name, variable in data.predictors.items() if variable.levels]
    if categories:
        return min(categories, key=lambda name: bool(BLOCK_HEADER.fullmatch(name)))
    counts = {name: len(set(variable.values.tolist())) for name, variable in data.predictors.items()}
    if not counts or 2 * min(counts.values()) > len(data.used_rows):
        raise XlregError(f"No column of x says which group each row is in. Name one in {option_text('x')}.")
    return min(counts, key=counts.__getitem__)


def _suits(selection: Selection, data: Dataset) -> bool:
    categories = [variable for variable in data.predictors.values() if variable.levels]
    if not data.y or data.y.levels or not isinstance(selection.y, Range):
        return False
    return 2 * len(categories) > len(data.predictors) or are_named_as_groups([*data.predictors, data.y.name])


TASK = Task(
    "Do the groups differ?",
    {"y": "What was measured", "between": "Groups", "x": "Groups, and what to allow for", "control": "Control group"},
    implied_by=("between", "control"),
    find=finding_trials(_find),
    suits=_suits,
)
