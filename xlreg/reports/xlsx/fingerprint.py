"""A fingerprint tells whether a sheet still holds what xlreg wrote, even after a spreadsheet has saved it again.

A spreadsheet may round a number to 15 digits, and spell a formula or a format its own way. So every text, look and
number becomes a mark that survives this. The marks are weighted by their places and summed, and sums are compared
within a tolerance.
"""

import math
import re
from array import array
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from xlreg.errors import NA
from xlreg.reports.xlsx.markup import safe_text
from xlreg.reports.xlsx.rows import Content, Contents
from xlreg.reports.xlsx.styles import Style
from xlreg.reports.xlsx.workbook import Sheet
from xlreg.results.what_if import Formula

Place: TypeAlias = tuple[int, int]  # a row and a column, from 1

ROUNDING = 1e-12  # of each mark
_NUMERAL = re.compile(r"(\d+\.?\d*(?:E[-+]?\d+)?)")
_ONE_CELL = re.compile(r"(\$?[A-Z]+\$?\d+):\1\b")  # later versions of LibreOffice save B2:B2 as B2
_STORED_ERRORS = ("#N/A", "NA()")  # LibreOffice keeps an error value as a formula


class Fingerprint(NamedTuple):
    total: float
    marks: int

    def matches(self, other: "Fingerprint") -> bool:
        return self.marks == other.marks and abs(self.total - other.total) <= ROUNDING * self.marks


def fingerprint_of(sheet: Sheet, ignored: Collection[Place] = ()) -> Fingerprint:
    """It is the same as that of the cells and charts, when they are read back from a file."""
    marks = Marks(ignored)
    for row, cells in sheet.cells.items():
        for column, (content, style) in cells.items():
            marks.add_cell(row, column, content, style)
    for block in sheet.blocks:
        for column, (contents, style) in enumerate(zip(block.columns, block.styles, strict=True), 1):
            marks.add_column(block.top, column, contents, style, block.blank)
    marks.add_features([len(sheet.highlights), *sheet.chart_features])
    return marks.fingerprint()


class Marks:
    def __init__(self, ignored: Collection[Place]) -> None:
        self._ignored = {_key(*place) for place in ignored}
        self._marks = array("d")  # in threes: the key of a place, a number or the checksum of a text, and a look
        self._columns: list[Fingerprint] = []

    def add_cell(self, row: int, column: int, content: Content, style: Style) -> None:
        if content is None or content == "" or (key := _key(row, column)) in self._ignored:
            return
        if isinstance(content, Formula):
            self._add(key, _formula_numbers(content.text), _look(style))
        elif isinstance(content, float | int) and math.isfinite(content):
            self._add(key, (content,), _look(style))
        else:
            self._add(key, _text_numbers(str(NA if isinstance(content, float) else content)), _look(style))

    def add_column(
        self, top: int, column: int, contents: Contents, style: Style, blank: NDArray[np.bool_] | bool
    ) -> None:
        """The numbers of an array are summed at once."""
        if not (isinstance(contents, np.ndarray) and contents.dtype.kind in "fi"):
            for row, content in enumerate(contents, top):
                if content != "":
                    self.add_cell(row, column, content, style)
            return
        rows = np.arange(top, top + len(contents), dtype=np.int64)  # a browser's default has 32 bits
        if not (is_known := np.isfinite(contents)).all():
            for row in rows[~(is_known | blank)].tolist():
                self.add_cell(row, column, NA, style)
            rows, contents = rows[is_known], contents[is_known]
        self._columns.append(_summed(_key(rows, column), contents, _look(style)))

    def add_features(self, features: Iterable[str | float]) -> None:
        """Add what the sheet has beyond its cells, such as the titles of its charts."""
        for place, feature in enumerate(features):
            self._add(-place, _text_numbers(feature) if isinstance(feature, str) else (feature,), 0)

    def fingerprint(self) -> Fingerprint:
        keys, numbers, looks = np.array(self._marks).reshape(-1, 3).T
        parts = [*self._columns, _summed(keys.astype(np.int64), numbers, looks)]
        return Fingerprint(math.fsum(part.total for part in parts), sum(part.marks for part in parts))

    def _add(self, key: int, numbers: Iterable[float], look: float) -> None:
        for number in numbers:
            self._marks.extend((key, number, look))
            key += 101  # so that the order of a formula's numbers counts


def _key(row: Any, column: int) -> Any:
    return row * 16_411 + column


def _summed(keys: NDArray[np.int64], numbers: NDArray[np.float64], looks: NDArray[np.float64] | float) -> Fingerprint:
    """The weights are scattered, so that moving a number changes the sum.

    arcsinh is like a logarithm, which makes the tolerance relative, but not near zero: an ods file keeps 20 decimals.
    """
    weights = 1 + (keys * 2_654_435_761 & 0xFFFFFFFF) / 2**32
    marks = np.arcsinh(1e7 * numbers.clip(-1e300, 1e300)) + looks
    return Fingerprint(float((weights * marks).sum()), len(keys))


@lru_cache(maxsize=2048)  # most of a report's text is the same in the next
def _text_numbers(text: str) -> tuple[float, ...]:
    letters = "".join(safe_text(text).split())
    if letters.startswith("=REG."):  # Calc gets the formula that is shown with its own punctuation
        letters = re.sub(r"\W", "", letters)
    return (crc32(letters.encode()),) if letters else ()


def _formula_numbers(text: str) -> tuple[float, ...]:
    """A spreadsheet may add brackets, as in FALSE(), and works out the value anew."""
    if text in _STORED_ERRORS:
        return _text_numbers(str(NA))
    pieces = _NUMERAL.split(_ONE_CELL.sub(r"\1", text.upper()))
    return *_text_numbers("=" + "".join(pieces[::2]).replace("()", "")), *map(float, pieces[1::2])


@lru_cache(maxsize=256)
def _look(style: Style) -> float:
    """Of a number format, only the places of the digits count, since quotes and codes of currencies are respelt."""
    digits = re.sub(r'"[^"]*"|\\.|\[[^\]]*\]|[^0#%ymdh]', "", style.number_format.lower())
    look = float(style.size), style.bold, style.underlined, style.colour, style.fill, style.line, style.across, digits
    return crc32(repr(look).encode()) / 2**32
