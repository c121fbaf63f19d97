"""The option `exclude`: which rows it names, and the values that those rows still hold."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Cell, Range
from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.levels import level_key
from xlreg.cells.scan import Mask, scan
from xlreg.errors import XlregError, match_name, name_key, quoted
from xlreg.reading.column_kinds import ColumnKind
from xlreg.reading.columns import Column, Variable
from xlreg.reading.layout import Layout
from xlreg.reading.values import Context, read_category, read_numbers

_SPAN = re.compile(r"(?:rows? *)?(\d+)(?: ?(?:[-–:]|to) ?(\d+))?", re.IGNORECASE)
_ROWS = re.compile(rf"{_SPAN.pattern}(?:(?:[,; ]|and)+{_SPAN.pattern})*", re.IGNORECASE)


def excluded_rows(layout: Layout, exclude: Range) -> tuple[Mask, Column | None]:
    """The rows, and the TRUE/FALSE column if there is one."""
    cells = [cell for area in exclude.areas for column in area.columns for cell in column]
    scanned = scan(cells)
    if scanned.present & Kind.BOOLEAN:
        flags = layout.aligned(exclude, "exclude")
        return _flagged(flags), flags
    named = scanned.picked(~scanned.where(Kind.EMPTY))
    for column in (*layout.x, *layout.beside) if len(named) == 1 else ():
        if name_key(column.name) == name_key(cell_text(named[0])) and column.scan.present & Kind.BOOLEAN:
            return _flagged(column), column
    listed = [[] if _is_label(layout.columns, cell) else row_spans_in(cell) for cell in named]
    rows = _labelled(layout.columns, [cell_text(cell) for cell, spans in zip(named, listed, strict=True) if not spans])
    for first, last in (span for spans in listed for span in spans):
        low, high = sorted((_position(layout, first), _position(layout, last)))
        rows[low : high + 1] = True
    return rows, None


def row_spans_in(cell: Cell) -> list[tuple[str, str]]:
    """The first and last rows of 9, Row 9, 134:145, 67-69, or a list such as 9,22,30:35. A label has none."""
    text = cell_text(cell)
    if isinstance(cell, str) and _ROWS.fullmatch(text):
        return [(first, last or first) for first, last in _SPAN.findall(text)]
    return [(text, text)] if cell_kind(cell) & (Kind.NUMBER | Kind.NUMERAL) else []


def _flagged(flags: Column) -> Mask:
    others = ~(Kind.BOOLEAN | Kind.EMPTY) & flags.scan.present
    if others:
        raise flags.refusal(flags.scan.where(others), ", but exclude needs TRUE or FALSE there.")
    return np.equal(flags.scan.numbers, 1)


def _is_label(columns: Sequence[Column], cell: Cell) -> bool:
    """18-24 and Row 3 are row numbers only where no cell of the data says the same."""
    if not isinstance(cell, str) or not _ROWS.fullmatch(cell.strip()) or re.fullmatch(r"[\d\s,;:]+", cell):
        return False
    texts = (column for column in columns if column.scan.present & (Kind.TEXT | Kind.DATES))
    return any(level_key(cell) in map(level_key, column.scan.levels[1]) for column in texts)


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


def with_excluded_values(variable: Variable, column: Column, excluded: Mask, context: Context) -> Variable:
    """No rule judges an excluded row, but it still tells a period. This adds its values that were typed as text.

    Only cells of the kinds that the other rows hold are read. If they cannot be, they stay missing.
    """
    rows: list[int] = np.flatnonzero(excluded & np.isnan(variable.values)).tolist() if excluded.any() else []
    if not len(rows):
        return variable
    own = replace(column, cells=[column.cells[row] for row in rows], ignored=None)
    own, values = own.ignoring(~own.scan.where(column.scan.present)), variable.values.copy()
    with suppress(XlregError):
        if not variable.levels:
            usual = replace(context, decimal=variable.decimal, date_order=variable.date_order)
            values[rows] = read_numbers(own, usual).values
            return replace(variable, values=values)
        found, known = read_category(own), {level_key(level): level for level in variable.levels}
        known |= {level: level for level in variable.levels}
        names = [known.get(level) or known.get(level_key(level), level) for level in found.levels]
        codes = {level: code for code, level in enumerate(dict.fromkeys([*variable.levels, *names]))}
        places, levels = [codes[name] for name in names], tuple(codes)
        values[rows] = np.array([*places, np.nan])[np.nan_to_num(found.values, nan=-1).astype(np.intp)]
        return replace(variable, values=values, levels=levels)
    return variable
