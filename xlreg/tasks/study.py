"""A fitted model with the answers to what was asked, which is all that a report is made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, NamedTuple, TypeVar

from xlreg.models.model import Model
from xlreg.options import Questions
from xlreg.reading.dataset import Dataset
from xlreg.results.field import Field
from xlreg.results.recipe import Recipe
from xlreg.results.report import Report
from xlreg.results.table import Table

T = TypeVar("T")


class Part(NamedTuple):
    """A part is one group, or one of several columns of y, on its own."""

    label: str
    data: Dataset
    study: "Study | None" = None  # None if it cannot be fitted
    report: Report | None = None  # None also where there are too many groups to check each
    failure: str = ""


@dataclass(frozen=True)
class Study:
    model: Model  # where there are parts, it only describes the data, and is never shown as a fit
    questions: Questions = Questions()  # noqa: RUF009  # it is frozen
    notes: tuple[str, ...] = ()  # each guess that was made, and what was passed over
    answers: Mapping[Field, Table] = field(default_factory=dict)  # by the title of the section that shows each
    whole: Model | None = None  # the fit to every row, where `model` leaves out the rows that test it
    responses: tuple[Dataset, ...] = ()  # one for each column of y, if there are several
    parts: tuple[Part, ...] = ()
    recipe: Recipe | None = None
    worked_out: dict[object, Any] = field(default_factory=dict)  # by `once_for_a_study`


def once_for_a_study(function: Callable[[Study], T]) -> Callable[[Study], T]:
    """The steps of a job often need the same work, such as a forecast for both its answer and its first screen."""

    @wraps(function)
    def remembering(study: Study) -> T:
        if (key := (function, study.whole or study.model)) not in study.worked_out:
            study.worked_out[key] = function(study)
        result: T = study.worked_out[key]
        return result

    return remembering
