"""A cell holds one of a few kinds of thing, and has one text."""

import math
import re
from collections.abc import Callable
from datetime import date, time, timedelta
from decimal import Decimal
from functools import cache
from numbers import Real
from typing import Any

import numpy as np

from xlreg.cells.text.dates import EPOCH, date_text, is_date, serial, time_value
from xlreg.cells.text.numerals import CURRENCY, SPACES, numeral
from xlreg.cells.vocabulary import MISSING_MARKS, NA_ERRORS, UNIT
from xlreg.errors import NA, CellError


class Kind:
    """Each is one bit, so that several can be asked for at once."""

    NUMBER, BOOLEAN, DATE, TIME = 1, 2, 4, 8
    NUMERAL, DATE_TEXT, TIME_TEXT = 16, 32, 64  # a number, a date and a time, typed as text
    MEASURE = 128  # text that is nearly a number: 560 ft, <0.5, <LOD, 12o
    WORD = 256  # any other text
    MARK = 512  # NA, n/a, a dash and the like
    NA, EMPTY, ERROR = 1024, 2048, 4096
    DILUTION = 8192  # 1:100, in a column of them

    DATES = DATE | DATE_TEXT
    VALUES = NUMBER | BOOLEAN | TIME | NUMERAL | TIME_TEXT | DATES | DILUTION
    TEXT = MEASURE | WORD
    MISSING = MARK | NA | EMPTY


class Word(str):
    """This text is never read as a number, since a frame declares it to be categorical."""


_SPELLINGS = {
    "": Kind.EMPTY,
    **dict.fromkeys(("true", "false"), Kind.BOOLEAN),
    **dict.fromkeys(MISSING_MARKS, Kind.MARK),
    **dict.fromkeys(NA_ERRORS, Kind.NA),
}
_ERROR = re.compile(r"#[¡¿]?[^\W\d]{2,}(/\d)?[!?]|#GETTING_DATA|####+")
_MAY_BE_NUMERIC = re.compile(r"[\d<>−–-]")
_CODE = re.compile(r"[a-zA-Z]\d+[a-zA-Z]")  # in no number or date, so that hashes and the like are told at once
_AMOUNT = r"[.,]?\d[\d.,]* ?(?!(st|nd|rd|th)\b)((sq|cu|fl)\.? )?([^\d\s.,:_-]{1,12}[23]?\.?)?"
_MEASURE = rf"[<>≤≥~≈=±+−-]* ?({CURRENCY})? ?{_AMOUNT}( {_AMOUNT}){{0,2}}|[<>] ?[A-Z]{{2,4}}"
_NUMBERED_NAME = r"\d[\d.]*([A-Za-z]{2,}| [A-Z][a-z]+)"
_LONGEST_VALUE = 100


def cell_kind(cell: Any) -> int:
    if isinstance(cell, str):
        return Kind.WORD if isinstance(cell, Word) else text_kind(cell)
    kind, to_number = reader_of(type(cell))
    number = to_number(cell)
    if math.isinf(number):
        return Kind.ERROR
    return Kind.EMPTY if math.isnan(number) and kind != Kind.NA else kind


def cell_text(cell: Any) -> str:
    """Return a cell as a name, a level or a part of a message."""
    if isinstance(cell, str):
        return cell.strip(SPACES)
    kind, number = cell_kind(cell), reader_of(type(cell))[1](cell)
    if kind == Kind.NUMBER:
        return str(cell) if isinstance(cell, int) else repr(number + 0).removesuffix(".0")
    if kind == Kind.DATE:
        return date_text(number)
    if kind == Kind.BOOLEAN:
        return str(cell).upper()
    if kind == Kind.ERROR and not isinstance(cell, CellError | float):
        return f"an unreadable {type(cell).__name__}"
    return "" if kind == Kind.EMPTY else str(cell)


def text_kind(text: str) -> int:
    stripped = text.strip(SPACES)
    if len(stripped) > _LONGEST_VALUE or _CODE.search(stripped):
        return Kind.WORD
    if _ERROR.fullmatch(stripped):
        return Kind.ERROR
    if _MAY_BE_NUMERIC.search(stripped):
        if len(text) <= 2 * _LONGEST_VALUE and numeral(text):
            return Kind.NUMERAL
        if not math.isnan(time_value(stripped)):
            return Kind.TIME_TEXT
        if is_date(stripped):
            return Kind.DATE_TEXT
        name = re.fullmatch(_NUMBERED_NAME, stripped)  # 1Story, 2 Story and 4WD have a number, but then no unit
        if re.fullmatch(_MEASURE, " ".join(stripped.split())) and (not name or UNIT.fullmatch(name[1].strip())):
            return Kind.MEASURE
    return _SPELLINGS.get(stripped.lower(), Kind.WORD)


def _reader_of(cell_type: type) -> tuple[int, Callable[[Any], float]]:
    """Return the kind of such cells, text apart, and what gives their number: NaN for none, infinity for an error."""
    if cell_type.__name__ in ("NoneType", "NAType", "NaTType"):  # pandas has empty cells of its own
        return Kind.EMPTY, lambda _: math.nan
    readers: list[tuple[Any, int, Callable[[Any], float]]] = [
        (bool | np.bool_, Kind.BOOLEAN, float),
        (date, Kind.DATE, serial),
        (time | timedelta, Kind.TIME, serial),
        (np.datetime64, Kind.DATE, numpy_serials),
        (np.timedelta64, Kind.TIME, numpy_serials),
        (Real | Decimal, Kind.NUMBER, _real),
        (CellError, Kind.NA, lambda error: math.nan if error == NA else math.inf),
        (object, Kind.ERROR, lambda _: math.inf),
    ]
    return next((kind, to_number) for types, kind, to_number in readers if issubclass(cell_type, types))


reader_of: Callable[[type], tuple[int, Callable[[Any], float]]] = cache(_reader_of)


def numpy_serials(moments: Any) -> Any:
    """Return serial days of a datetime64 or a timedelta64, or of an array of them."""
    spans = moments.astype("M8[us]") - np.datetime64(EPOCH) if moments.dtype.kind == "M" else moments.astype("m8[us]")
    return spans / np.timedelta64(1, "D")


def _real(number: float) -> float:
    try:
        return float(number)
    except (OverflowError, ValueError):  # an int beyond every float, or a signalling NaN
        return math.inf
