"""A request asks for a report, and an outcome says what came of it. A batch sends both between processes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from xlreg.errors import Choice

REPORT_SHEET = "Regression"
Record: TypeAlias = dict[str, float | str | None]  # by label; None is #N/A


class Request(NamedTuple):
    """These choices hold for every input."""

    asked: Mapping[str, Any] = {}  # y, x, sheet, range, options and questions, as they were typed
    encoding: str | None = None
    into: Path | None = None
    in_place: bool = False
    force: bool = False
    dry_run: bool = False


class Paths(NamedTuple):
    input: Path
    output: Path


class Answer(NamedTuple):
    """This table answers one of a report's questions."""

    title: str
    rows: list[Record]
    headline: Record  # its main figures, for a row of a folder's summary
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Outcome:
    input: Path
    error: str | None = None
    choices: tuple[Choice, ...] = ()  # the cures of that error, or else the remedies of the checks
    output: Path | None = None  # None when no file was written
    sheet: str | None = None  # the report's, in the output

    y: str | None = None  # several have "; " between them, as they are typed
    x: tuple[str, ...] = ()
    addresses: dict[str, str] = field(default_factory=dict)  # of y and each x
    rows_used: int = 0
    left_out: dict[str, list[int]] = field(default_factory=dict)  # the worksheet rows, by reason
    converted: tuple[str, ...] = ()  # a sentence on each kind of cell that was not read as it stands
    passed_over: dict[str, str] = field(default_factory=dict)  # why each other column was not taken
    notes: tuple[str, ...] = ()  # a sentence on those, and on each other guess

    headline: str = ""  # the report's first screen: usually the equation, a few figures, and what they mean
    figures: Record = field(default_factory=dict)
    sentences: tuple[str, ...] = ()
    intervals: tuple[Answer, ...] = ()  # the coefficients on that screen, to which the sentences leave their limits

    equation: str = ""  # this, down to `stats`, is empty if the report shows no fit
    dropped: tuple[str, ...] = ()  # the terms that the others determine
    coefficients: Record = field(default_factory=dict)
    std_errors: Record = field(default_factory=dict)
    p_values: Record = field(default_factory=dict)
    stats: Record = field(default_factory=dict)

    card: list[Record] = field(default_factory=list)
    worst_check: str = ""  # OK, Caution or Problem
    finding: str = ""  # that check's name and evidence, unless all is OK
    answers: dict[str, Answer] = field(default_factory=dict)  # by the key that each has in JSON

    @property
    def predictions(self) -> list[Record]:
        return self._rows("predictions")

    @property
    def calibrations(self) -> list[Record]:
        return self._rows("calibrations")

    def _rows(self, key: str) -> list[Record]:
        return self.answers[key].rows if key in self.answers else []


def free_sheet_name(taken: Iterable[str]) -> str:
    """Return Regression, Regression 2, ...: one that is free, as are the names of the sheets that continue it."""
    stems = {name.partition(" (")[0].casefold() for name in taken}
    names = chain([REPORT_SHEET], (f"{REPORT_SHEET} {number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in stems)
