"""A fitted model with the answers to what was asked, which is all that a report is made from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from xlreg.models.model import Model
from xlreg.options import Questions
from xlreg.reading.dataset import Dataset
from xlreg.results.field import Field
from xlreg.results.recipe import Recipe
from xlreg.results.report import Report
from xlreg.results.table import Table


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
