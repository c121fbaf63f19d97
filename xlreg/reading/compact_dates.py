"""Dates written in bare digits, such as 20240105. Fitted as numbers, they would jump at the end of each month."""

import re
from collections.abc import Sequence
from dataclasses import replace
from math import isnan, nan

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.cells.text.dates import DAYS_TO_1904, day_of
from xlreg.cells.vocabulary import DATE_WORDS, RATE_WORDS
from xlreg.errors import XlregError
from xlreg.reading.columns import Column
from xlreg.reading.variable import Variable

LATEST_SERIAL = 100_000  # in the year 2173
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_YEAR, _MONTH, _DAY = "(?:19|20)[0-9]{2}", "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_YEAR_FIRST, _MONTH_FIRST = re.compile(rf"({_YEAR})(\d\d)(\d\d)?\.0000"), re.compile(rf"(\d\d?)\.({_YEAR})")
_ANY_YEAR = f"(?:{_YEAR}|[0-9]{{2}})"
_OTHER_ORDERS = _ANY_YEAR + _MONTH + _DAY, _DAY + _MONTH + _ANY_YEAR, _MONTH + _DAY + _ANY_YEAR
_WEEKS = (_YEAR + "(?:0[1-9]|[1-4][0-9]|5[0-3])",)


def with_compact_dates(variable: Variable, column: Column, date1904: bool) -> Variable:
    """The variable in serial days, if the header speaks of dates and every number is one."""
    words = set(map(str.lower, _WORD.findall(column.name)))
    if variable.is_date or words & RATE_WORDS or not (words & DATE_WORDS or words == {"day"}):
        return variable
    numbers = sorted(set(variable.values[column.scan.where(Kind.VALUES)].tolist()))
    if all(20_000 < number < 60_000 for number in numbers) or all(round(n, 2) == n < 10_000 for n in numbers):
        return variable  # serial days already; and 1.2 is no January of 2000
    is_weekly = "week" in words and numbers[0] < 1e6
    if not (is_weekly or any(map(isnan, map(_serial, numbers)))):
        return as_dates(variable, column, date1904)
    if _are_all(numbers, _WEEKS if is_weekly else _OTHER_ORDERS):
        raise XlregError(
            f"{column.holding(column.scan.first(Kind.VALUES))}, which seems to be a date in bare digits. "
            "Write the dates as in 2024-03-01, or rename the column if it holds plain numbers."
        )
    return variable


def as_dates(variable: Variable, column: Column, date1904: bool) -> Variable:
    """Read values that are known to be dates. Each is in bare digits, or in serial days already."""
    numbers, codes = np.unique(variable.values, return_inverse=True)
    days = np.array(list(map(_serial, numbers.tolist())))[codes] - (DAYS_TO_1904 if date1904 else 0)
    if (wrong := np.isnan(days) & (variable.values > LATEST_SERIAL) & column.scan.where(Kind.NUMBER)).any():
        raise column.refusal(wrong, ", which is no date. Correct or clear it.")
    return replace(variable, values=np.where(np.isnan(days), variable.values, days), is_date=True)


def _serial(number: float) -> float:
    """The serial day of 20240105, of 202401, or of 01.2024 once read as a number. Any other number gives NaN."""
    text = f"{number:.4f}"
    if float(text) != number:
        return nan
    if found := _YEAR_FIRST.fullmatch(text):
        return day_of(*found.groups("1"))
    return day_of(found[2], found[1], "1") if (found := _MONTH_FIRST.fullmatch(text)) else nan


def _are_all(numbers: Sequence[float], forms: Sequence[str]) -> bool:
    """Whether there are three or more, all in one of these forms. A number has lost its first zero."""
    texts = [f"{number:0{6 if number < 1e6 else 8}.15g}" for number in numbers]
    return len(texts) > 2 and any(all(re.fullmatch(form, text) for text in texts) for form in forms)
