"""A data set is what the cell rules made of the cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.contents import cell_text
from xlreg.language.terms import Term
from xlreg.numerics.precise import Indices, Mask
from xlreg.options.roles import ROLES
from xlreg.reading.columns import Column, Variable
from xlreg.reading.left_out import Cause, LeftOut, Reason, Rows, exclude_text
from xlreg.reading.receipt import Entry, Item, Receipt

__all__ = ["Cause", "Dataset", "Entry", "Item", "Reason", "Variable"]


def _in_role(role: str) -> cached_property[Variable | None]:
    """Make the property that gives the first variable in a role, if there is one."""
    return cached_property(lambda data: next(iter(data.roles.get(role, ())), None))


@dataclass(frozen=True)
class Dataset:
    """The variables have a value for each row that is used, except those of `every_row`."""

    y: Variable | None  # only VIF goes without. A y of words has levels.
    predictors: dict[str, Variable]  # the columns that the terms use, in input order
    terms: tuple[Term, ...]
    rows: NDArray[np.int64]  # the Row of every input row, used or not; once for each replicate
    used: Mask  # one for each of `rows`
    left_out: LeftOut = field(default_factory=dict)
    roles: Mapping[str, tuple[Variable, ...]] = field(default_factory=dict)  # by the keys of `options.roles.ROLES`
    every_row: Mapping[str, Variable] = field(default_factory=dict)  # each column that is read; NaN where missing
    test: Mask | None = None  # one for each of `rows`: whether it is marked for testing the model
    replicates: int = 1  # the columns of y that were stacked, row by row
    replicate_names: tuple[str, ...] = ()  # the headers of y's columns, where they were stacked
    other_columns: tuple[str, ...] = ()  # headers that the model does not use, y's too
    date1904: bool = False
    x_columns: tuple[str, ...] = ()  # the columns of x, used or not, but those named as y, weights or group
    has_header: bool = False
    across: bool = False  # the data runs along rows
    read_spare: Callable[[], dict[str, Variable]] = dict
    notes: tuple[Entry, ...] = ()  # what later stages add to the receipt
    account: Receipt | None = None
    excluded_by_place: Sequence[int] = ()  # positions in the columns of `account.layout`
    find_labels: Callable[[], Column | None] = lambda: None

    weights = _in_role("weights")  # those from cells, which are all positive. A rule such as 1/x is applied later.
    group = _in_role("group")
    trials = _in_role("trials")
    exposure = _in_role("exposure")
    cluster = _in_role("cluster")

    @property
    def absorbed(self) -> tuple[Variable, ...]:
        return self.roles.get("absorb", ())

    @property
    def point_columns(self) -> dict[str, Variable]:
        """Return the predictors and the absorbed categories. A column that is both is read as the terms read it."""
        return {variable.name: variable for variable in self.absorbed} | self.predictors

    @property
    def sizes(self) -> list[Variable]:
        """Return the trials or the exposure, which a new point may give too."""
        return [variable for role, variables in self.roles.items() if ROLES[role].is_size for variable in variables]

    def with_role(self, role: str, *variables: Variable) -> "Dataset":
        return replace(self, roles={**self.roles, role: variables})

    @cached_property
    def used_rows(self) -> NDArray[np.int64]:
        return self.rows[self.used] if self.left_out else self.rows

    @cached_property
    def receipt(self) -> tuple[Entry, ...]:
        """The receipt is complete, but summed up where it would be long."""
        entries = self.account.entries(Rows(self.rows, self.used, self.left_out)) if self.account else ()
        return (*entries, *self.notes)

    @cached_property
    def label_column(self) -> Column | None:
        return self.find_labels()

    def labels_of(self, rows: NDArray[np.int64]) -> list[str]:
        """Return the labels of these Rows. Where there is none, the number stands in."""
        if not (column := self.label_column):
            return list(map(str, rows.tolist()))
        cells = list(column.cells) if len(rows) > 100 else column.cells
        return [cell_text(cells[row - column.first_row]) or f"Row {row}" for row in rows.tolist()]

    def left_out_for(self, *causes: Cause) -> Indices:
        """Return the positions in `rows` of those left out for these causes, ascending."""
        found = [positions for reason, positions in self.left_out.items() if reason.cause in causes]
        return np.sort(np.concatenate([np.empty(0, np.intp), *found]))

    def exclude_text(self, gone: Indices) -> str:
        """Write the option `exclude` that leaves out the values at these positions in `rows`, and no others."""
        if self.replicates == 1 or not self.account:
            return ", ".join(map(str, np.unique(self.rows[gone])))
        return exclude_text(self.account.layout, np.isin(np.arange(len(self.rows)), gone).reshape(-1, self.replicates))

    @cached_property
    def spare(self) -> dict[str, Variable]:
        """Return the table's unused columns that can be read, with a value for every row, for checks to look at."""
        return self.read_spare()

    def without(self, reason: Reason, rows: Mask) -> "Dataset":
        """Return the data with more rows left out. The mask has a value for each row that is used now."""
        if not rows.any():
            return self
        among_all = np.zeros(len(self.rows), bool)
        among_all[self.used] = rows
        rest, kept = Rows(self.rows, self.used, self.left_out).without(reason, among_all), ~rows
        return replace(self.with_each(lambda variable: variable.at(kept)), used=rest.used, left_out=rest.left_out)

    def with_each(self, change: Callable[[Variable], Variable]) -> "Dataset":
        """Return the data with one change to every variable that has a value for each row used."""
        return replace(
            self,
            y=self.y and change(self.y),
            predictors={name: change(variable) for name, variable in self.predictors.items()},
            roles={role: tuple(map(change, variables)) for role, variables in self.roles.items()},
        )
