"""Before a report, a host shows the tasks, the likeliest one, and a task's inputs as the sheet fills them in."""

from contextlib import suppress
from typing import NamedTuple

from xlreg.cells.area import Range
from xlreg.errors import XlregError
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.numerics.precise import quiet
from xlreg.options import MODEL_OPTIONS, QUESTIONS, TASKS
from xlreg.options.readers import Option, read_column
from xlreg.tasks.run import read, recognised_task, select, suited_task, task_for_a_series
from xlreg.tasks.task import task_named, task_of

DATA_OPTIONS = {
    "y": Option("A column, or several with ; between.", read_column, takes_cells=True),
    "x": Option("One or more columns, with ; between.", read_column, takes_cells=True),
}


class Input(NamedTuple):
    name: str  # y, x or an option's
    label: str
    option: Option  # with its help and suggestions
    text: str  # as a user would type it: headers with ; between, an address, or a value
    cells: Range | None = None


class Offer(NamedTuple):
    """A host sends back the task and only those inputs that the user changed. The rest are then found again."""

    task: str
    question: str
    inputs: tuple[Input, ...]
    columns: tuple[str, ...] = ()  # the headers of the table, to choose from
    selection: Selection | None = None
    refusal: XlregError | None = None  # why the inputs could not be filled in


def questions() -> dict[str, str]:
    return {name: task_named(name).question for name in TASKS}


@quiet
def likeliest_task(book: Book, asked: Asked) -> str:
    if asked.get("task") or task_of(asked) != TASKS[0]:
        return task_of(asked)
    if name := recognised_task(book, asked):
        return name
    with suppress(XlregError):  # the offer will tell of it
        selection = find(book, {**asked, "hidden": asked.get("hidden") or "keep"})
        return suited_task(selection, read(selection)[0]) or TASKS[0]
    return task_for_a_series(book, asked) or TASKS[0]


@quiet
def offer(book: Book, asked: Asked, name: str) -> Offer:
    task, selection, refusal = task_named(name), None, None
    try:
        selection = select(book, {**asked, "task": name})
    except XlregError as error:
        refusal = error
    found = (
        {"y": selection.y, "x": selection.x, **vars(selection.options), **vars(selection.questions)}
        if selection
        else {}
    )
    columns = _headers(selection) if selection else ()
    options = DATA_OPTIONS | MODEL_OPTIONS | QUESTIONS
    inputs = []
    for key, label in task.inputs.items():
        value = found.get(key, asked.get(key))
        if callable(label):
            label = label(selection)
        if not label:  # it does not apply to this data
            continue
        text = asked[key] if isinstance(asked.get(key), str) and asked[key] else _text(value, key, columns)
        option = options[key]._replace(help=task.hints.get(key, options[key].help))
        inputs.append(Input(key, label, option, text, value if isinstance(value, Range) else None))
    return Offer(name, task.question, tuple(inputs), columns, selection, refusal)


def _headers(selection: Selection) -> tuple[str, ...]:
    ranges = [selection.x, selection.y, selection.questions.group, *vars(selection.options).values()]
    areas = [area for cells in ranges if isinstance(cells, Range) for area in (*cells.areas, *cells.beside)]
    places = {
        (area.left or 0) + at: name for area in areas if area.header_rows for at, name in enumerate(area.names or ())
    }
    return tuple(places[place] for place in sorted(places))


def _text(value: object, name: str, columns: tuple[str, ...]) -> str:
    if isinstance(value, Range):
        headers = [header for area in value.areas for header in area.names or [""]]
        if name not in ("predict", "calibrate", "plate", "map") and set(headers) <= set(columns):
            return "; ".join(headers)
        return ",".join(str(area.address) for area in value.areas if area.address)
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, bool):
        return str(value).upper()
    return str(value) if isinstance(value, str | int) else ""
