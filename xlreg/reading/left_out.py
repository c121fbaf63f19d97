"""Which rows are used, and why each other one is not."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.scan import Mask
from xlreg.errors import LISTED, FitError, quoted


class Cause(Enum):
    EXCLUDED = auto()
    HIDDEN = auto()
    HEADER = auto()
    TOTALS = auto()
    MISSING = auto()
    WEIGHT = auto()
    MODEL = auto()  # the model has no use for it, as with the rows before a lag's first value


@dataclass(frozen=True)
class Reason:
    """Logic reads the cause, and people read the text."""

    cause: Cause
    text: str

    def __str__(self) -> str:
        return self.text


LeftOut: TypeAlias = dict[Reason, NDArray[np.intp]]  # positions among the input rows, each under its first reason

EXCLUDED = Reason(Cause.EXCLUDED, "excluded")
HIDDEN = Reason(Cause.HIDDEN, "hidden or filtered")
REPEATED_HEADER = Reason(Cause.HEADER, "a repeat of the header")
TOTALS = Reason(Cause.TOTALS, "a totals row")
WEIGHTLESS = Reason(Cause.WEIGHT, "the weight is zero")


def missing(name: str) -> Reason:
    return Reason(Cause.MISSING, f"{quoted(name)} is missing")


@dataclass(frozen=True)
class Rows:
    numbers: NDArray[np.int64]  # as the user knows them
    used: Mask
    left_out: LeftOut

    def without(self, reason: Reason, rows: Mask) -> "Rows":
        (positions,) = (rows & self.used).nonzero()
        if not len(positions):
            return self
        if reason in self.left_out:
            positions = np.sort(np.concatenate([self.left_out[reason], positions]))
        rest = Rows(self.numbers, self.used & ~rows, self.left_out | {reason: positions})
        if not rest.used.any():
            reasons = [f"{why} ({row_spans(self.numbers[at])})" for why, at in rest.left_out.items()]
            raise FitError(f"No row is left to fit: {'; '.join(reasons[-LISTED:])}.")
        return rest

    def repeated(self, times: int) -> "Rows":
        """Each row once for each of its replicates."""
        left_out = {why: (at[:, None] * times + np.arange(times)).ravel() for why, at in self.left_out.items()}
        return Rows(self.numbers.repeat(times), self.used.repeat(times), left_out)


def row_spans(rows: NDArray[np.int64]) -> str:
    """A text such as "rows 4, 7-9". The numbers ascend, and may repeat."""
    rows = rows[np.diff(rows, prepend=-1) > 0]
    lasts = np.append(np.flatnonzero(np.diff(rows) != 1), len(rows) - 1)[:LISTED]
    firsts = np.append(0, lasts[:-1] + 1)
    spans = ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(rows[firsts], rows[lasts], strict=True))
    rest = len(rows) - 1 - lasts[-1]
    return f"{'rows' if len(rows) > 1 else 'row'} {spans}" + (f" and {rest:,} more" if rest else "")
