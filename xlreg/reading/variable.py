"""One column, read."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.address import Address
from xlreg.errors import quoted


@dataclass(frozen=True)
class Variable:
    name: str
    values: NDArray[np.float64]  # for a category, positions in `levels`. In the rows used, all are finite.
    levels: tuple[str, ...] = ()  # of a category: those that occur, sorted
    is_date: bool = False  # the values are serial days
    address: Address | None = None  # header included; None for bare values
    decimal: str | None = None  # the conventions of its text, which new points share
    date_order: str | None = None
    number_format: str | None = None  # of its cells, if they show money, a percentage or a date
    describe_cell: Callable[[int], str] | None = field(default=None, compare=False, repr=False)

    def holding(self, position: int) -> str:
        """The start of a refusal of one value, such as: The cell at Data!C7, in "defects", holds "-1"."""
        if self.describe_cell:
            return self.describe_cell(position)
        return f"{quoted(self.name)} has the value {self.values[position]:.15g}"

    def at(self, rows: NDArray[np.bool_] | NDArray[np.intp]) -> "Variable":
        """The variable in these rows only, none of which is missing. A category keeps the levels that occur there."""
        values, levels = self.values[rows], self.levels
        if levels and not (occurs := np.bincount(codes := values.astype(np.intp), minlength=len(levels)) > 0).all():
            values = (np.cumsum(occurs, dtype=np.float64) - 1)[codes]
            levels = tuple(levels[code] for code in np.flatnonzero(occurs).tolist())
        return replace(self, values=values, levels=levels, describe_cell=partial(_holding_at, self, rows))


def _holding_at(whole: Variable, rows: NDArray[np.bool_] | NDArray[np.intp], position: int) -> str:
    return whole.holding(int(np.arange(len(whole.values))[rows][position]))
