"""A labelled table is a frozen value, which is rendered afterwards."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from itertools import chain, zip_longest
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.errors import NA, CellError, match_name
from xlreg.results.field import Field
from xlreg.results.glossary import STATISTIC, VALUE

Value: TypeAlias = float | int | str | CellError
Rows: TypeAlias = list[list[Value]]
Column: TypeAlias = Sequence[Value] | NDArray[Any]

PRINTED_ROWS = 60


@dataclass(frozen=True, eq=False)
class Table:
    """A table has columns under a header, and the first holds the labels.

    In a column that is an array, NaN is #N/A. Empty text is a cell that does not apply.
    """

    fields: tuple[Field, ...]
    columns: tuple[Column, ...]
    notes: tuple[str, ...] = ()  # sentences that go below the table
    blank_rows: NDArray[np.bool_] | None = None  # where the float arrays hold empty text, not #N/A
    row_fields: tuple[Field | None, ...] = ()  # where the rows are statistics or checks

    @classmethod
    def of_columns(cls, columns: Mapping[Field, Column], notes: Iterable[str] = ()) -> "Table":
        return cls(tuple(columns), tuple(columns.values()), tuple(notes))

    @classmethod
    def of_rows(cls, fields: Sequence[Field], rows: Iterable[Sequence[Any]], notes: Iterable[str] = ()) -> "Table":
        """A row may start with a Field. A short row is filled with empty text."""
        labels, *others = (column[1:] for column in zip_longest(fields, *rows, fillvalue=""))
        row_fields = tuple(label if isinstance(label, Field) else None for label in labels)
        first = [label.label if isinstance(label, Field) else as_value(label) for label in labels]
        columns = first, *(list(map(as_value, column)) for column in others)
        return cls(tuple(fields), columns, tuple(notes), row_fields=row_fields if any(row_fields) else ())

    @classmethod
    def of_records(cls, records: Sequence[Mapping[Field, Any]], notes: Iterable[str] = ()) -> "Table":
        """The fullest record gives the order of the columns."""
        fields = list(dict.fromkeys(chain(*sorted(records, key=len, reverse=True))))
        return cls.of_rows(fields, ([record.get(field, "") for field in fields] for record in records), notes)

    @classmethod
    def of_figures(cls, figures: Mapping[Field, Any], notes: Iterable[str] = ()) -> "Table":
        return cls.of_rows([STATISTIC, VALUE], figures.items(), notes)

    @property
    def header(self) -> tuple[str, ...]:
        return tuple(field.label for field in self.fields)

    def with_column(self, field: Field, column: Column) -> "Table":
        """The column goes in the place of the one with that key, or else last."""
        place = self.fields.index(field) if field in self.fields else len(self.fields)
        fields = (*self.fields[:place], field, *self.fields[place + 1 :])
        return replace(self, fields=fields, columns=(*self.columns[:place], column, *self.columns[place + 1 :]))

    def with_first(self, field: Field, column: Column) -> "Table":
        return replace(self, fields=(field, *self.fields), columns=(column, *self.columns), row_fields=())

    def only(self, *fields: Field) -> "Table":
        """Keep those of these columns that the table has, in its own order."""
        return self._columns_at([place for place, field in enumerate(self.fields) if field in fields])

    def without(self, *fields: Field) -> "Table":
        return self.only(*(field for field in self.fields if field not in fields))

    def with_last(self, field: Field) -> "Table":
        return self._columns_at(sorted(range(len(self.fields)), key=lambda place: self.fields[place] == field))

    def _columns_at(self, places: Sequence[int]) -> "Table":
        fields, columns = tuple(self.fields[at] for at in places), tuple(self.columns[at] for at in places)
        return replace(self, fields=fields, columns=columns)

    def with_notes(self, *notes: str) -> "Table":
        return replace(self, notes=(*self.notes, *filter(None, notes))) if any(notes) else self

    def first(self, count: int) -> "Table":
        blank_rows = None if self.blank_rows is None else self.blank_rows[:count]
        columns = tuple(column[:count] for column in self.columns)
        return Table(self.fields, columns, self.notes, blank_rows, self.row_fields[:count])

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, name: Field | str) -> Column:
        """Users ask by a label, and our own code by a Field."""
        if isinstance(name, str):
            name = self.fields[self.header.index(match_name(name, self.header, "column"))]
        column = self.columns[self.fields.index(name)]
        return column.copy() if isinstance(column, np.ndarray) else column  # an array may be the model's own

    def __iter__(self) -> Iterator[list[Value]]:
        return iter(self.body())

    def keys(self) -> tuple[str, ...]:
        """With this, `dict(table)` gives the columns, as a frame wants them."""
        return self.header

    def cell(self, label: Field | str, column: Field | str = VALUE) -> Value:
        if isinstance(label, Field):
            return as_value(self[column][self.row_fields.index(label)])
        labels = [str(label) for label in self.columns[0]]
        return as_value(self[column][labels.index(match_name(label, labels, "row"))])

    def body(self, part: slice = slice(None)) -> Rows:
        """Return the rows below the header, as cells show them."""
        return list(map(list, zip(*(self.values(place, part) for place in range(len(self.columns))), strict=True)))

    def records(self) -> list[dict[Field, Value]]:
        return [dict(zip(self.fields, row, strict=True)) for row in self.body()]

    def rows(self) -> Rows:
        return [list(self.header), *self.body()]

    def longest_text(self) -> int:
        lists = (column for column in (self.header, *self.columns) if not isinstance(column, np.ndarray))
        return max(len(value) for column in lists for value in set(column) if isinstance(value, str))

    def values(self, place: int, part: slice = slice(None)) -> Sequence[Value]:
        """Return one column, as cells show it."""
        column = self.columns[place]
        if not isinstance(column, np.ndarray):
            return column[part]
        values: list[Value] = column[part].tolist()
        if column.dtype.kind == "f":
            for position in np.flatnonzero(~np.isfinite(column[part])).tolist():
                values[position] = "" if self.blank_rows is not None and self.blank_rows[part][position] else NA
        return values

    def _printed(self) -> Rows:
        if len(self) <= PRINTED_ROWS:
            return self.rows()
        gap: list[Value] = ["..."] * len(self.header)
        return [list(self.header), *self.body(slice(10)), gap, *self.body(slice(-10, None))]

    def __repr__(self) -> str:
        return "\n".join([aligned(self._printed()), *self.notes])

    def _repr_html_(self) -> str:
        lines = (
            "".join(f"<{tag}>{escape(shown(value))}</{tag}>" for value in row)
            for number, row in enumerate(self._printed())
            for tag in ["td" if number else "th"]
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return "<table>" + "".join(f"<tr>{line}</tr>" for line in lines) + "</table>" + notes


def as_value(value: Any) -> Value:
    """Return a plain Python value, with #N/A for an undefined number."""
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else NA
    plain: Value = value.item() if isinstance(value, np.generic) else value
    return str(plain) if isinstance(plain, str) else plain


def padded(rows: Sequence[Sequence[Value]]) -> Rows:
    """Make a rectangle, as Excel needs."""
    width = max(map(len, rows))
    return [[*row, *[""] * (width - len(row))] for row in rows]


def stacked(parts: Iterable[Table | str]) -> Rows:
    """Put tables and sentences, one below the other, with an empty row between."""
    rows: Rows = []
    for part in parts:
        table, sentences = ([], [part]) if isinstance(part, str) else (part.rows(), list(part.notes))
        rows += table
        rows += [[sentence] for sentence in sentences]
        rows.append([])
    return padded(rows[:-1])


def shown(value: Value) -> str:
    if isinstance(value, float):
        return f"{value:.0f}" if 1e6 <= abs(value) < 1e12 else f"{value:.6g}"
    return "".join(letter if letter.isprintable() else " " for letter in str(value))


def aligned(rows: Rows) -> str:
    """Lay out rows for a terminal, with numbers to the right. A sentence alone in its row widens no column."""
    texts = [[shown(value) for value in row] for row in rows]
    tabular = [row for row in texts if any(row[1:])] or texts
    widths = [max(map(len, column)) for column in zip(*tabular, strict=True)]
    numeric = [
        position > 0 and any(not isinstance(value, str) for value in column)
        for position, column in enumerate(zip(*rows, strict=True))
    ]
    return "\n".join(
        "  ".join(
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(row, widths, numeric, strict=True)
        ).rstrip()
        for row in texts
    )
