"""What a task is: a question, its few inputs, and the job that answers it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from importlib import import_module
from types import MappingProxyType
from typing import Any, NamedTuple

from xlreg.checks import EXPLAINING
from xlreg.checks.verdicts import Purpose
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.options import TASKS, Questions
from xlreg.reading.dataset import Dataset
from xlreg.reports.formula import formula
from xlreg.results.field import Field
from xlreg.results.report import Report
from xlreg.results.table import Table, Value
from xlreg.tasks.study import Study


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


class Job(NamedTuple):
    """A job is the steps from a task's data to its report. Each has a default."""

    propose: Callable[[Selection, Dataset], Selection | None] = lambda selection, data: None  # its usual model
    settle: Callable[[Study], Study] = lambda study: study  # may change the model that the report shows
    answer: Callable[[Study], Mapping[Field, Table]] = lambda study: {}  # the command prints these too
    start: Callable[[Study], Report] | None = None  # in the place of the model's own full report
    revise: Callable[[Report, Study], Report] = lambda report, study: report
    formula: Callable[[Study], str] = lambda study: formula(study.model)  # that gives the same answer
    purpose: Purpose = EXPLAINING  # which changes its card counts, and which remedies it may advise

    # With `group` or several y, the steps above run for each, but `propose` runs once, on the largest. Then:
    row: Callable[[Study], Mapping[Field, Value]] | None = None  # one group's figures; by default, its first screen's
    answer_groups: Callable[[Study], Mapping[Field, Table]] = lambda study: {}  # from `study.parts`
    revise_groups: Callable[[Report, Study], Report] = lambda report, study: report
    formula_groups: Callable[[Study], str] = lambda study: ""
    # Or the job takes these itself, and gets one study of all the rows, with every y in `study.responses`.
    takes_groups: Callable[[Dataset], bool] = lambda data: False
    takes_responses: bool = False
    takes_all: Callable[[Study], bool] = lambda study: False  # both, where that depends on the model


def task_named(name: str) -> Task:
    task: Task = _module(name, "task").TASK
    return task


def task_of(asked: Asked) -> str:
    """Return the name of the task that was chosen, or else implied."""
    return asked.get("task") or [TASKS[0], *_implied(asked)][-1]


def jobs_for(questions: Questions) -> list[Job]:
    """Another task's question still gets its answer, but the last job has the last word on the first screen."""
    asked = vars(questions)
    name = task_of(asked)
    others = [each for each in _implied(asked) if each != name]
    jobs = [_module(each, "report").JOB for each in (*others, name)]
    if questions.validate and "validate" not in task_named(name).inputs:
        place = len(jobs) if name in ("explain", "predict") else 0
        jobs.insert(place, _module("forecast", "validation_report").JOB)
    return jobs


def proposing(selection: Selection, note: str, **options: Any) -> Selection:
    """Change some options, and add the sentence that says why."""
    return replace(selection, options=replace(selection.options, **options), notes=(*selection.notes, note))


def _implied(asked: Asked) -> list[str]:
    """A limit or a goal of 0 is a question too."""
    given = {question for question, value in asked.items() if not (is_empty(value) or value is False)}
    return [name for name in TASKS if given.intersection(task_named(name).implied_by)]


def is_empty(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip()) or (isinstance(value, tuple) and not value)


@cache
def _module(task: str, name: str) -> Any:
    return import_module(f"xlreg.tasks.{task.replace(' ', '_')}.{name}")
