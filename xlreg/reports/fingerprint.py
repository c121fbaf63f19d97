"""Whether a sheet still holds what xlreg wrote there, even after a spreadsheet has saved it again.

A spreadsheet may round a number to 15 digits, spell a formula its own way and work out its value anew. So numbers are
compared within a tolerance, and a formula only by its place and the count of its numbers and references.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from datetime import date, time, timedelta
from typing import NamedTuple, TypeAlias
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, to_excel

from xlreg.cells.sheet_column import SheetColumn

Place: TypeAlias = tuple[int, int]  # a row and a column, from 1

PRIME = 1_048_571
ROUNDING = 1e-11  # of each number; dates come back to the millisecond
_NUMERAL = re.compile(r"[\d.]*\d(?:E[-+]?\d+)?", re.IGNORECASE)
_STORED_ERROR = re.compile(r"=?(#N/A|NA\(\))")  # LibreOffice keeps an error value as a formula


class Fingerprint(NamedTuple):
    exact: int  # of every text, formula and drawing, and the place and sign of every number
    sizes: float  # a sum of the numbers' logarithms, each weighted by its place
    numbers: int

    def matches(self, other: "Fingerprint") -> bool:
        return self.exact == other.exact and abs(self.sizes - other.sizes) <= ROUNDING * (1 + self.numbers)


def fingerprint(
    columns: Iterable[tuple[Place, SheetColumn]],
    formulas: Mapping[Place, str],
    drawings: int,
    ignored: Collection[Place] = (),
    date1904: bool = False,
) -> Fingerprint:
    """`columns` are runs of cells, each with the place of its first. It makes no difference where they are cut."""
    formulas = {place: text for place, text in formulas.items() if not _STORED_ERROR.fullmatch(text)}
    skipped = {*formulas, *ignored}
    exact = drawings + sum(_code(place, len(_NUMERAL.findall(text))) for place, text in formulas.items())
    keys, numbers = [np.empty(0, np.int64)], [np.empty(0)]
    for (top, column), cells in columns:
        values = cells.numbers.copy()
        for at, cell in zip(cells.places.tolist(), cells.others, strict=True):
            if isinstance(cell, date | time | timedelta):
                values[at] = to_excel(cell, MAC_EPOCH if date1904 else WINDOWS_EPOCH)
            elif (top + at, column) not in skipped and (text := "".join(str(cell).split())):
                is_shown_formula = text.startswith("=REG.")  # Calc gets it with its own punctuation
                exact += _code((top + at, column), re.sub(r"\W", "", text) if is_shown_formula else text)
        keys.append(_key(top + np.arange(len(values), dtype=np.int64), column))
        numbers.append(values)
    key, number = np.concatenate(keys), np.concatenate(numbers)
    kept = np.isfinite(number) & ~np.isin(key, [_key(*place) for place in skipped])
    weights, number = _scattered(key[kept]), number[kept]
    exact += int((weights * (np.sign(number).astype(np.int64) + 2)).sum())
    sizes = (1 + weights / PRIME) @ np.log(np.abs(np.where(number == 0, 1, number)))
    return Fingerprint(exact, float(sizes), len(number))


def _code(place: Place, content: object) -> int:
    return crc32(f"{place} {content}".encode(errors="replace"))


def _key(row: "int | NDArray[np.int64]", column: int) -> "NDArray[np.int64]":
    return np.asarray(row, np.int64) * 16_411 + column


def _scattered(keys: NDArray[np.int64]) -> NDArray[np.int64]:
    """A weight for each cell, so that moving or swapping numbers changes the sums."""
    return (keys % PRIME) ** 3 % PRIME
