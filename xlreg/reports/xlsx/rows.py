"""Cells and rows become worksheet XML in which a float keeps every digit, and text stays text."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time, timedelta
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.area import Cell
from xlreg.cells.text.dates import serial
from xlreg.cells.text.exact_numbers import exact_texts
from xlreg.errors import NA, CellError
from xlreg.reports.xlsx.markup import escaped, safe_text
from xlreg.reports.xlsx.styles import Style
from xlreg.results.what_if import Formula

CELLS_AT_ONCE = 10_000  # their XML fits the processor's cache, and is made twice as fast as that of 50,000
ROWS_AT_ONCE = 50  # at least, however wide
_MARCH_1900 = 61  # Excel counts a 29 February before it, which never was
LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel would read _x0041_ as A


Content: TypeAlias = Cell | Formula
Contents: TypeAlias = Sequence[Content] | NDArray[Any]


@lru_cache(maxsize=1024)  # most of a report's text is the same in the next
def text_xml(text: str) -> str:
    return escaped(LOOKS_ESCAPED.sub("_x005F_", safe_text(text)))


def cell_xml(content: Content, attributes: str) -> str:
    """Write one <c> element. Empty text is an empty cell, and dates count from 1900."""
    if isinstance(content, Formula):
        kind, stored = _stored(content.value)
        return f"<c{attributes}{kind}><f>{escaped(content.text)}</f><v>{stored}</v></c>"
    if content is None or content == "":
        return f"<c{attributes}/>"
    if isinstance(content, str):
        return f'<c{attributes} t="inlineStr"><is><t xml:space="preserve">{text_xml(content)}</t></is></c>'
    kind, stored = _stored(content)
    return f"<c{attributes}{kind}><v>{stored}</v></c>"


def height_xml(height: float | None) -> str:
    """Return the attributes of a row with a height of its own."""
    return f' ht="{height:g}" customHeight="1"' if height else ""


def _stored(value: float | str | date | time | timedelta | CellError) -> tuple[str, str]:
    """Return the type attribute and the text of a cell's <v>."""
    if isinstance(value, float):
        return ("", float.__repr__(value)) if math.isfinite(value) else _stored(NA)
    if isinstance(value, bool):
        return ' t="b"', str(int(value))
    if isinstance(value, str):
        return ' t="str"', text_xml(value)
    if isinstance(value, CellError):
        return ' t="e"', escaped(value.text)
    if isinstance(value, date) and 2 <= serial(value) < _MARCH_1900:
        return "", str(serial(value) - 1)
    return "", str(serial(value) if isinstance(value, date | time | timedelta) else value)


class LongColumns(NamedTuple):
    """These columns are too long to write a cell at a time. They start at A, and have their rows to themselves."""

    top: int
    columns: Sequence[Contents]  # some may be shorter than others
    styles: Sequence[Style]  # one for each column
    blank: NDArray[np.bool_] | bool = False  # the rows in which an array's NaN is an empty cell, not #N/A
    hidden: bool = False
    heights: Mapping[int, float] = {}  # of the rows that need more, by their position

    @property
    def height(self) -> int:
        return max(map(len, self.columns))

    def xml(self, style_ids: Mapping[Style, int]) -> Iterator[bytes]:
        """Yield the <row> elements, some thousands at a time."""
        step = max(ROWS_AT_ONCE, CELLS_AT_ONCE // len(self.columns))
        for start in range(0, self.height, step):
            yield self._rows(start, min(start + step, self.height), style_ids)

    def _rows(self, start: int, stop: int, style_ids: Mapping[Style, int]) -> bytes:
        """One % fills a pattern for all the rows, so that no Python runs per number."""
        blank = np.full(stop - start, self.blank) if isinstance(self.blank, bool) else self.blank[start:stop]
        stride = len(self.columns) + 1
        pattern = b'<row r="%d" hidden="1">' if self.hidden else b'<row r="%d">'
        fields: list[bytes | int] = [0] * (stride * (stop - start))
        fields[::stride] = range(self.top + start, self.top + stop)
        for place, (column, style) in enumerate(zip(self.columns, self.styles, strict=True), 1):
            cell, fields[place::stride] = _fields(column[start:stop], f' s="{style_ids[style]}"', blank)
            pattern += cell
        patterns = [pattern + b"</row>"] * (stop - start)
        for row in filter(self.heights.__contains__, range(start, stop)) if self.heights else ():
            patterns[row - start] = patterns[row - start].replace(b">", f"{height_xml(self.heights[row])}>".encode(), 1)
        return b"".join(patterns) % tuple(fields)


def _fields(column: Contents, attributes: str, blank: NDArray[np.bool_]) -> tuple[bytes, list[bytes]]:
    """Return a pattern for one column's cells, and what fills it in each row."""
    empty = cell_xml(None, attributes).encode()
    padding = [empty] * (len(blank) - len(column))
    if not (isinstance(column, np.ndarray) and column.dtype.kind in "fi"):
        contents = column.tolist() if isinstance(column, np.ndarray) else column
        return b"%b", [empty if cell == "" else cell_xml(cell, attributes).encode() for cell in contents] + padding

    pattern = f"<c{attributes}><v>%b</v></c>".encode()
    numbers = exact_texts(column)
    is_finite = np.isfinite(column)
    if is_finite.all() and not padding:
        return pattern, numbers
    cells, error = list(map(pattern.__mod__, numbers)), cell_xml(NA, attributes).encode()
    for position in np.flatnonzero(~is_finite).tolist():
        cells[position] = empty if blank[position] else error
    return b"%b", cells + padding
