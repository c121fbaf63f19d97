"""A job is what a user wants of a report, such as a forecast. It may propose a model, and lead with its own answer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from xlreg.finding.selection import Selection
from xlreg.options import Questions
from xlreg.reading.dataset import Dataset
from xlreg.results.field import Field
from xlreg.results.report import Report
from xlreg.results.table import Table

if TYPE_CHECKING:
    from xlreg.tasks.study import Study

# Each is a module here that has a JOB. A later one has the last word on the first screen.
UNASKED = ("compare.task", "experiment.task")
BY_QUESTION = {
    "predict": "predict.report",
    "group": "groups",
    "validate": "forecast.validation_report",
    "ahead": "forecast.report",
    "calibrate": "calibrate.report",
    "agreement": "agreement.report",
}


class Job(NamedTuple):
    propose: Callable[[Selection, Dataset], Selection | None] = lambda selection, data: None
    settle: Callable[["Study"], "Study"] = lambda study: study  # may change the model that the report shows
    answer: Callable[["Study"], Mapping[Field, Table]] = lambda study: {}  # the command prints these too
    revise: Callable[[Report, "Study"], Report] = lambda report, study: report
    function: str = ""  # the formula for About to show, where it is not SUMMARY


def jobs_for(questions: Questions) -> list[Job]:
    """Only those that are asked for are loaded."""
    names = [*UNASKED, *(job for question, job in BY_QUESTION.items() if getattr(questions, question))]
    return [import_module(f"{__name__}.{name}").JOB for name in names]


def proposing(selection: Selection, note: str, **options: Any) -> Selection:
    """With other options, and the sentence that says why."""
    return replace(selection, options=replace(selection.options, **options), notes=(*selection.notes, note))
