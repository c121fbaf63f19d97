"""Each row is either used, or left out for a reason. The option `exclude` is read here."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import compress
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Cell, Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.levels import level_key
from xlreg.cells.references import parse_address
from xlreg.cells.scan import scan
from xlreg.errors import LISTED, FitError, XlregError, match_name, name_key, quoted
from xlreg.numerics.precise import Indices, Mask
from xlreg.reading.column_kinds import ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.layout import Layout

_ENTRY = r"[A-Za-z]{0,3}\d+"
_SPAN = r"(?i:(?:rows? *)?(\d+)(?: ?(?:[-–:]|to) ?(\d+))?)"
_ROWS = rf"{_SPAN}(?:(?i:[,; ]|and)+{_SPAN})*"


class Cause(Enum):
    EXCLUDED = auto()
    HIDDEN = auto()
    HEADER = auto()
    TOTALS = auto()
    MISSING = auto()
    WEIGHT = auto()
    MODEL = auto()  # the model has no use for it, as with the rows before a lag's first value


class Reason(NamedTuple):
    """Logic reads the cause, and people read the text."""

    cause: Cause
    text: str

    def __str__(self) -> str:
        return self.text


LeftOut: TypeAlias = dict[Reason, Indices]  # positions among the input rows, each under its first reason

EXCLUDED = Reason(Cause.EXCLUDED, "excluded")


def missing(name: str) -> Reason:
    return Reason(Cause.MISSING, f"{quoted(name)} is missing")


class Rows(NamedTuple):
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
        left_out = {why: (at[:, None] * times + np.arange(times)).ravel() for why, at in self.left_out.items()}
        return Rows(self.numbers.repeat(times), self.used.repeat(times), left_out)


def row_spans(rows: NDArray[np.int64]) -> str:
    """Return a text such as "rows 4, 7-9". The numbers ascend, and may repeat."""
    rows = rows[np.diff(rows, prepend=-1) > 0]
    lasts = np.append(np.flatnonzero(np.diff(rows) != 1), len(rows) - 1)[:LISTED]
    firsts = np.append(0, lasts[:-1] + 1)
    spans = ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(rows[firsts], rows[lasts], strict=True))
    rest = len(rows) - 1 - lasts[-1]
    return f"{'rows' if len(rows) > 1 else 'row'} {spans}" + (f" and {rest:,} more" if rest else "")


class Excluded(NamedTuple):
    rows: Mask
    cells: Mask  # by row and then by column of y, where single values are left out
    flags: Column | None = None  # the column of TRUE and FALSE that marks the rows
    by_place: Sequence[int] = ()  # the rows that are named by a number or an address, which a sort would make wrong


def read_exclude(layout: Layout, exclude: Range | None) -> Excluded:
    rows, single = np.zeros(layout.length, bool), np.zeros((layout.length, len(layout.y)), bool)
    if not exclude:
        return Excluded(rows, single)
    cells = [cell for area in exclude.areas for column in area.columns for cell in column]
    scanned = scan(cells)
    if scanned.present & Kind.BOOLEAN:
        flags = layout.aligned(exclude, "exclude")
        return Excluded(_flagged(flags), single, flags)
    named = scanned.picked(~scanned.where(Kind.EMPTY))
    for column in (*layout.x, *layout.beside) if len(named) == 1 else ():
        if name_key(column.name) == name_key(cell_text(named[0])) and column.scan.present & Kind.BOOLEAN:
            return Excluded(_flagged(column), single, column)
    labels = []
    for entry in (part for cell in named for part in _entries(cell, layout.columns)):
        if spans := row_spans_in(entry, layout.columns):
            for span in spans:
                low, high = sorted(_position(layout, text) for text in span)
                rows[low : high + 1] = True
        elif place := _cell_of_y(layout, cell_text(entry)):
            single[place] = True
        else:
            labels.append(cell_text(entry))
    by_place = np.flatnonzero(rows | single.any(axis=1)).tolist()
    return Excluded(rows | _labelled(layout.columns, labels), single, by_place=by_place)


def exclude_text(layout: Layout, cells: Mask) -> str:
    """Write these values of y as `exclude` takes them: a whole row by its number, and part of one by its cells."""
    entries = []
    for row in np.flatnonzero(cells.any(axis=1)).tolist():
        addresses = [] if cells[row].all() else [column.cell_at(row) for column in compress(layout.y, cells[row])]
        entries += addresses if addresses and all(addresses) else [str(layout.lead.first_row + row)]
    return ", ".join(entries)


def _entries(cell: Cell, columns: Sequence[Column]) -> Sequence[Cell]:
    """Split a list that has the addresses of cells in it, such as "9, C12"."""
    is_list = isinstance(cell, str) and re.fullmatch(rf"({_ENTRY}[,;] *)+{_ENTRY}", cell.strip())
    return re.findall(_ENTRY, str(cell)) if is_list and not is_level_in(columns, str(cell)) else [cell]


def _cell_of_y(layout: Layout, text: str) -> tuple[int, int] | None:
    """Return the row and the column of y that an address such as C12 stands for, unless it is also a label."""
    if not (box := parse_address(text)) or box.size != 1 or is_level_in(layout.columns, text):
        return None
    for at, column in enumerate(layout.y):
        _, top, left = column.origin or (None, 0, 0)
        position = box.left - left if column.across else box.top - top
        if 0 <= position < layout.length and column.cell_at(position) == str(box):
            return position, at
    return None


def row_spans_in(cell: Cell, columns: Sequence[Column]) -> list[tuple[str, str]]:
    """Return the first and last rows of 9, Row 9, 134:145, 67-69, or a list such as 9,22,30:35. A label has none."""
    text = cell_text(cell)
    if not (isinstance(cell, str) and re.fullmatch(_ROWS, text)):
        return [(text, text)] if cell_kind(cell) & (Kind.NUMBER | Kind.NUMERAL) else []
    # 18-24 and Row 3 are row numbers only where no cell of the data says the same.
    if not re.fullmatch(r"[\d\s,;:]+", text) and is_level_in(columns, text):
        return []
    return [(first, last or first) for first, last in re.findall(_SPAN, text)]


def _flagged(flags: Column) -> Mask:
    others = ~(Kind.BOOLEAN | Kind.EMPTY) & flags.scan.present
    if others:
        raise flags.refusal(flags.scan.where(others), ", but exclude needs TRUE or FALSE there.")
    return np.equal(flags.scan.numbers, 1)


def is_level_in(columns: Sequence[Column], label: str) -> bool:
    texts = (column for column in columns if column.scan.present & (Kind.TEXT | Kind.DATES))
    return any(level_key(label) in map(level_key, column.scan.levels[1]) for column in texts)


def _position(layout: Layout, text: str) -> int:
    first = layout.lead.first_row
    if not (text.isdecimal() and len(text) < 10 and first <= int(text) < first + layout.length):
        raise XlregError(
            f"exclude names row {quoted(text)}, but the data is in rows {first} to {first + layout.length - 1}. "
            "Give Row numbers, a span such as 5:9, row labels, or a column of TRUE and FALSE."
        )
    return int(text) - first


def _labelled(columns: Sequence[Column], labels: Sequence[str]) -> Mask:
    """A label is sought among the row labels first, and then among the levels of categories and the dates."""
    rows, sought = np.zeros(len(columns[0].cells), bool), set(labels)
    texts = [column for column in columns if sought and column.scan.present & (Kind.TEXT | Kind.DATES)]
    for column in sorted(texts, key=lambda column: column.kind != ColumnKind.LABELS):
        codes, levels = column.scan.levels
        by_key = {level_key(level): code for code, level in enumerate(levels)}
        exact = {level: code for code, level in enumerate(levels)}
        found = {label: exact.get(label, by_key[level_key(label)]) for label in sought if level_key(label) in by_key}
        rows |= np.isin(codes, list(found.values()))
        sought -= found.keys()
    if sought:  # it is not there, so this refuses it, with the nearest
        known = [level for column in texts for level in column.scan.levels[1][:1000]]
        match_name(min(sought), known, "row to exclude with the label")
    return rows
