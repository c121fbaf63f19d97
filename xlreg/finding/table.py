"""A table that was found, and its columns."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from xlreg.cells.area import Area, Range
from xlreg.cells.scan import ScannedOnce
from xlreg.cells.sheet_column import crop
from xlreg.errors import XlregError, name_key
from xlreg.options import Options
from xlreg.reading.column_kinds import ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.layout import lay_out
from xlreg.reading.totals import total_rows
from xlreg.spelling import option_text

NAMED = 20  # of the things passed over


@dataclass(frozen=True)
class Table:
    area: Area  # with no names where the cell rules must decide on the header
    notes: tuple[str, ...]
    numeric_columns: int
    values: int  # the cells of data in those columns

    @property
    def is_usable(self) -> bool:
        return self.numeric_columns > 0 and self.area.width > 1

    def count_of(self, names: Collection[str]) -> int:
        """How many of these it has as headers."""
        return len(set(map(name_key, names)) & set(map(name_key, self.area.names or ())))

    def noting(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *notes))


def passed_over(things: Sequence[str]) -> tuple[str, ...]:
    """A note, if there are any."""
    return (f"Passed over {', '.join(things[:NAMED])}{', ...' * (len(things) > NAMED)}.",) if things else ()


def columns_in(table: Area, options: Options) -> list[Column]:
    """Rows of totals count as empty, so that they hide no constant, counter or worked-out column."""
    table = replace(
        table, columns=[ScannedOnce(cells) if isinstance(cells, list) else cells for cells in table.columns]
    )
    layout = lay_out(Range((table,)), None, Options(header=options.header))
    if not table.names and 1 < table.height < table.width - 1 and layout.x[0].kind == ColumnKind.LABELS:
        x, y = (crop(table, rows, range(table.width)) for rows in (range(table.height - 1), range(table.height)[-1:]))
        rows = f"{option_text('x', str(x.address))} {option_text('y', str(y.address))}"
        raise XlregError(f"The data seems to run across. Give its rows: {rows}")
    totals = total_rows(layout.x, layout.x[::-1], np.zeros(layout.length, bool), options.totals or "drop")
    return layout.ignoring(totals).x if totals.any() else layout.x


def areas_of(columns: Iterable[Column]) -> tuple[Area, ...]:
    """One for each run of neighbours, with the columns' names."""
    runs = groupby(enumerate(columns), lambda pair: pair[1].index - pair[0])
    return tuple(_area_of([column for _, column in numbered]) for _, numbered in runs)


def _area_of(run: Sequence[Column]) -> Area:
    first, table = run[0], run[0].area
    return replace(
        table,
        columns=[column.cells for column in run],
        names=[column.name for column in run],
        top=table.top + first.start,
        left=table.left and table.left + first.index,
        header_rows=table.header_rows + bool(first.start),
        date_columns=frozenset(at for at, column in enumerate(run) if column.dated),
        number_formats={at: column.number_format for at, column in enumerate(run) if column.number_format},
    )


def overlap(one: Area, other: Area) -> bool:
    beside = -other.width < (other.left or 1) - (one.left or 1) < one.width
    return one.sheet == other.sheet and beside and -other.height < other.top - one.top < one.height
