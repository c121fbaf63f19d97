"""Finding ends in a selection, which has the cells of y and x, and the options."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from xlreg.cells.area import Range
from xlreg.options import Options, Questions
from xlreg.reading.dataset import Dataset
from xlreg.reading.rules import read_datasets


@dataclass(frozen=True)
class Selection:
    """A selection is the cells of a report, and all that is asked of them."""

    x: Range  # its areas are the predictors, and `beside` has the table's other columns
    y: Range | str
    options: Options
    questions: Questions = Questions()  # noqa: RUF009  # it is frozen
    notes: tuple[str, ...] = ()  # each guess that was made, and what was passed over
    passed_over: tuple[tuple[str, str], ...] = ()  # the name of each such column, and the reason
    suggested: str | None = None  # another task, which the sheet seems to call for
    asked: Mapping[str, Any] | None = None  # the choices that a report stores: the user's, and any that a task pins
    growing: tuple[str, ...] = ()  # those whose addresses reach the last row of the data

    def read(self, **options: Any) -> list[Dataset]:
        """Read a data set for each column of y, perhaps with some options changed."""
        return read_datasets(self.x, self.y, replace(self.options, **options), self.questions.group)
