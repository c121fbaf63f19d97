"""What is asked of a report. Imports nothing heavy, so a batch's parent process starts at once."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from typing import Any, NamedTuple

REPORT_SHEET = "Regression"


@dataclass(frozen=True)
class Request:
    """The choices that hold for every input."""

    asked: dict[str, Any] = field(default_factory=dict)  # y, x, sheet, range, options and questions, as they were typed
    encoding: str | None = None
    into: Path | None = None
    in_place: bool = False
    force: bool = False
    dry_run: bool = False


class Paths(NamedTuple):
    input: Path
    output: Path


def free_sheet_name(taken: Iterable[str]) -> str:
    """Regression, Regression 2, ...: one that is free, as are the names of the sheets that continue a long report."""
    stems = {name.partition(" (")[0].casefold() for name in taken}
    names = chain([REPORT_SHEET], (f"{REPORT_SHEET} {number}" for number in count(2)))
    return next(name for name in names if name.casefold() not in stems)
