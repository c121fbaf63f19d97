"""Every report takes one path: `select` the cells, `fit_study`, and then `compose`."""

from contextlib import suppress
from dataclasses import replace

from xlreg.errors import Choice, XlregError
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.models.kinds import model_of, proposed_kind
from xlreg.numerics.precise import quiet
from xlreg.options import QUESTIONS, TASKS, Questions, marking, read_options
from xlreg.options.readers import is_blank
from xlreg.reading.dataset import Dataset
from xlreg.reading.gaps import ask_before_dropping_most
from xlreg.reading.rules import read_datasets
from xlreg.spelling import option_text
from xlreg.tasks.for_each import study_each
from xlreg.tasks.groups import split
from xlreg.tasks.job import Study, answered, jobs_for, proposing
from xlreg.tasks.remembering import recipe_of, remembering
from xlreg.tasks.task import task_named, task_of


@quiet
def select(book: Book, asked: Asked) -> Selection:
    """`asked` holds the user's choices by name, as text or as cells: the task, y, x, sheet, range and any option."""
    # x is a list of columns, which is empty if none is chosen.
    asked = {name: value for name, value in asked.items() if not is_blank(value) and (name != "x" or value)}
    asked |= read_options([(name, asked.get(name)) for name in ("task", "agreement")], QUESTIONS)
    if asked.get("model") == "smoothing" or asked.get("sum"):  # which do nothing but forecast
        asked["task"] = "forecast"
    name = task_of(asked)
    is_open = name == TASKS[0] and "task" not in asked
    suggested = recognised_task(book, asked) if is_open else None
    # An empty choice is looked for on the sheet, so this word is how a user declines the group that was found.
    has_no_group = asked.get("group") == "none"
    try:
        selection = task_named(name).find(book, {**asked, "group": None} if has_no_group else asked)
        if suggested:
            read(selection)  # a layout such as a plate seldom reads as a plain table, and its task is the cure
    except XlregError as error:
        raise _with_suggestion(error, suggested or (task_for_a_series(book, asked) if is_open else None)) from None
    if has_no_group:
        selection = replace(selection, questions=replace(selection.questions, group=None))
    return _suggesting(remembering(selection, book, asked), suggested)


@quiet
def fit_study(selection: Selection) -> Study:
    questions, datasets = selection.questions, read(selection)
    jobs, recipe = jobs_for(questions), recipe_of(selection, datasets)
    if not questions.task and task_of(vars(questions)) == TASKS[0]:
        selection = _suggesting(selection, suited_task(selection, datasets[0]))
    if len(kinds := {proposed_kind(data, selection.options) for data in datasets}) == 1 and (kind := kinds.pop()):
        cure = f"For a straight line, give {option_text('model', 'linear')}."
        selection = proposing(selection, f"y has only 0 and 1, so the model is {kind}. {cure}", model=kind)

    by_group = _apart(selection, datasets)[0]
    for job in jobs:
        sample = max(split(datasets[0]).values(), key=lambda data: data.used.sum()) if by_group else datasets[0]
        if proposal := job.propose(selection, sample):
            selection, datasets = proposal, read(proposal)

    ask_before_dropping_most(datasets[0], selection.options)
    model, responses = model_of(datasets[0], selection.options), tuple(datasets) if len(datasets) > 1 else ()
    if selection.options.random and replace(questions, task=questions.task or TASKS[0]) != Questions(task=TASKS[0]):
        model.require_predictors("That question")
    study = Study(model, selection.questions, selection.notes, responses=responses, recipe=recipe)
    apart = _apart(selection, datasets)
    return study_each(study, datasets, *apart) if any(apart) else answered(study)


def _apart(selection: Selection, datasets: list[Dataset]) -> tuple[bool, bool]:
    """Tell whether each group gets a study of its own, and whether each column of y does."""
    taken = {each for job in jobs_for(selection.questions) for each in job.takes(datasets[0], selection.options)}
    return bool(selection.questions.group) and "groups" not in taken, len(datasets) > 1 and "responses" not in taken


def read(selection: Selection) -> list[Dataset]:
    """Return a data set for each column of y, or one for all if they are replicates."""
    questions = selection.questions
    return read_datasets(selection.x, selection.y, selection.options, questions.group, **marking(questions.validate))


def recognised_task(book: Book, asked: Asked) -> str | None:
    return next((name for name in reversed(TASKS) if task_named(name).recognises(book, asked)), None)


def suited_task(selection: Selection, data: Dataset) -> str | None:
    return next((name for name in reversed(TASKS) if task_named(name).suits(selection, data)), None)


def task_for_a_series(book: Book, asked: Asked) -> str | None:
    """A table in which nothing could explain y, such as one of quarters and sales, may still have its future."""
    with suppress(XlregError):
        selection = find(book, {**asked, "ahead": 1})
        return "forecast" if task_named("forecast").suits(selection, read(selection)[0]) else None
    return None


def _suggesting(selection: Selection, task: str | None) -> Selection:
    if not task or selection.suggested:
        return selection
    return replace(selection, suggested=task, notes=(*selection.notes, _suggestion(task)))


def _with_suggestion(error: XlregError, task: str | None) -> XlregError:
    """The sheet may be sound, and only laid out for another task."""
    if not task:
        return error
    choice = Choice(task_named(task).question, {"task": task})
    return XlregError(f"{_suggestion(task)} If not: {error}", [choice, *error.choices], error.places)


def _suggestion(task: str) -> str:
    return f'This data may call for another question: "{task_named(task).question}" Give {option_text("task", task)}.'
