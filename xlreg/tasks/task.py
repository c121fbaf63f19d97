"""A task is a question with its few inputs. The job that answers it is in `job.py`."""

from collections.abc import Callable, Mapping
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import Any, NamedTuple

from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.options import TASKS
from xlreg.options.readers import is_blank
from xlreg.reading.dataset import Dataset


class Task(NamedTuple):
    """This is how a host asks for a task. Every report loads these, so a folder's `task.py` imports little."""

    question: str
    # The label of each of its two to four inputs, by the option's name. y and x count as options here.
    inputs: Mapping[str, str | Callable[[Selection | None], str]]
    implied_by: tuple[str, ...] = ()  # the questions that ask for it without naming it
    hints: Mapping[str, str] = MappingProxyType({})  # in the place of an option's own help
    find: Callable[[Book, Asked], Selection] = find  # looks on the sheet for the inputs that were not given
    # The two guesses only preselect the task, or suggest it.
    suits: Callable[[Selection, Dataset], bool] = lambda selection, data: False  # a table, read as for `explain`
    recognises: Callable[[Book, Asked], bool] = lambda book, asked: False  # a layout of its own, such as a plate


def task_named(name: str) -> Task:
    task: Task = module_of(name, "task").TASK
    return task


def task_of(asked: Asked) -> str:
    """Return the name of the task that was chosen, or else implied."""
    return asked.get("task") or [TASKS[0], *implied_tasks(asked)][-1]


def implied_tasks(asked: Asked) -> list[str]:
    """A limit or a goal of 0 is a question too."""
    given = {question for question, value in asked.items() if not (is_blank(value) or value is False)}
    return [name for name in TASKS if given.intersection(task_named(name).implied_by)]


@cache
def module_of(task: str, name: str) -> Any:
    return import_module(f"xlreg.tasks.{task.replace(' ', '_')}.{name}")
