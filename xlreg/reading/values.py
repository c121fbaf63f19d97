"""A column of cells becomes numbers or levels. What cannot be read with certainty is refused."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isnan, nan
from typing import NamedTuple

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.cells.levels import level_key, places_among, sorted_positions
from xlreg.cells.scan import Scan, factorize
from xlreg.cells.text.dates import DAYS_TO_1904, day_of
from xlreg.cells.vocabulary import AFTER_WORDS, BEFORE_WORDS, DATE_WORDS, NO, RATE_WORDS, YES
from xlreg.errors import Choice, XlregError
from xlreg.numerics.precise import Array, Mask
from xlreg.options import Options
from xlreg.reading import text_values
from xlreg.reading.columns import Column, Variable

LATEST_SERIAL = 100_000  # in the year 2173
_WORD = re.compile("[A-Z]?[a-z]+|[A-Z]+")
_YEAR, _MONTH, _DAY = "(?:19|20)[0-9]{2}", "(?:0[1-9]|1[0-2])", "(?:0[1-9]|[12][0-9]|3[01])"
_YEAR_FIRST, _MONTH_FIRST = re.compile(rf"({_YEAR})(\d\d)(\d\d)?\.0000"), re.compile(rf"(\d\d?)\.({_YEAR})")
_ANY_YEAR = f"(?:{_YEAR}|[0-9]{{2}})"
_OTHER_ORDERS = _ANY_YEAR + _MONTH + _DAY, _DAY + _MONTH + _ANY_YEAR, _MONTH + _DAY + _ANY_YEAR
_WEEKS = (_YEAR + "(?:0[1-9]|[1-4][0-9]|5[0-3])",)


class Context(NamedTuple):
    """The context settles a column that cannot settle itself."""

    options: Options
    neighbours: Sequence[Column]
    date1904: bool
    # For new points: why each could not be read, by its position. Without it, such a point is refused.
    faults: dict[int, str] | None = None


def read_numbers(
    column: Column, context: Context, cure: str = "", choices: Iterable[Choice] = (), like: Variable | None = None
) -> Variable:
    """Read a value for every row, NaN where it is missing. New points follow the conventions of the variable `like`.

    `cure` ends the message for stray text, and `choices` offer it.
    """
    scanned = column.scan
    if not scanned.present & ~(Kind.NUMBER | Kind.MISSING):
        return _variable(column, scanned.numbers)
    if scanned.present & Kind.TEXT:
        problem = f", which is not a number or a date. Correct or clear it{cure}."
        raise column.refusal(scanned.where(Kind.TEXT | Kind.ERROR), problem, choices)
    refuse_errors(column)
    values, decimal, order = scanned.numbers.copy(), None, None
    usual_mark, usual_order = (like.decimal, like.date_order) if like else (None, None)
    if scanned.present & Kind.NUMERAL:
        decimal = text_values.decimal_mark(column, context.options.decimal, usual_mark, context.neighbours)
        text_values.convert_numerals(scanned, decimal or ".", values)
    if scanned.present & Kind.DATE_TEXT:
        order = text_values.convert_dates(column, context.options.dates, usual_order, values)
    if scanned.present & Kind.TIME_TEXT:
        text_values.convert_times(column, (like or column).name, values)
    if (unread := scanned.where(Kind.VALUES) & ~np.isfinite(values)).any():  # such as 1e999 or 10:75
        raise column.refusal(unread, ", which is out of range. Correct or clear it.")
    text_values.refuse_two_scales(column, values)
    is_date = bool(scanned.present & Kind.DATES)
    if is_date and context.date1904:
        values -= DAYS_TO_1904
    return replace(_variable(column, values), is_date=is_date, decimal=decimal, date_order=order)


def _variable(column: Column, values: Array) -> Variable:
    if column.ignored is not None:  # an excluded row may hold an error
        values = np.where(np.isinf(values), np.nan, values)
    shown = text_values.number_format(column)
    return Variable(column.name, values, address=column.address, number_format=shown, describe_cell=column.holding)


def read_flags(column: Column, role: str) -> Variable:
    """Read 1 for TRUE, 1, yes or after, and 0 for their opposites or an empty cell."""
    refuse_errors(column)
    codes, texts = column.scan.spellings
    meanings = dict.fromkeys([*YES, *AFTER_WORDS, "1"], 1.0) | dict.fromkeys([*NO, *BEFORE_WORDS, "0"], 0.0)
    values = np.array([*(meanings.get(level_key(text), np.nan) for text in texts), 0])[codes]
    if (unread := np.isnan(values)).any():
        raise column.refusal(unread, f", but {role} needs TRUE or FALSE there.")
    return _variable(column, values)


def read_category(column: Column) -> Variable:
    refuse_errors(column)
    if not column.scan.present & ~(Kind.NUMBER | Kind.MISSING):
        values, levels = _numbered_levels(column.scan)
    else:
        codes, labels = column.scan.levels
        order = sorted_positions(labels)
        ranks = np.full(len(labels) + 1, np.nan)
        ranks[order] = np.arange(len(order))
        values, levels = ranks[codes], tuple(labels[code] for code in order)
    return Variable(column.name, values, levels, address=column.address, describe_cell=column.holding)


def _numbered_levels(scanned: Scan) -> tuple[Array, tuple[str, ...]]:
    """IDs are mostly small whole numbers, which can be counted far quicker than sorted."""
    filled = scanned.where(Kind.NUMBER) if scanned.present & Kind.MISSING else slice(None)
    numbers, values = scanned.numbers[filled], np.full(len(scanned.numbers), np.nan)
    are_small = len(numbers) and numbers.min() >= 0 and numbers.max() < 4 * len(numbers) + 10_000
    if are_small and ((whole := numbers.astype(np.intp)) == numbers).all():
        occurs = np.bincount(whole) > 0
        values[filled] = (np.cumsum(occurs) - 1.0)[whole]
        return values, tuple(map(str, np.flatnonzero(occurs).tolist()))
    distinct, values[filled] = np.unique(numbers, return_inverse=True)
    return values, tuple(repr(number + 0).removesuffix(".0") for number in distinct.tolist())


def with_excluded_values(variable: Variable, column: Column, excluded: Mask, context: Context) -> Variable:
    """No rule judges an excluded row, but it still tells a period. This adds its values that were typed as text.

    Only cells of the kinds that the other rows hold are read. If they cannot be, they stay missing.
    """
    if not (rows := np.flatnonzero(excluded & np.isnan(variable.values)).tolist()):
        return variable
    own = replace(column, cells=[column.cells[row] for row in rows], ignored=None)
    own, values = own.ignoring(~own.scan.where(column.scan.present)), variable.values.copy()
    if variable.levels:
        codes, labels = own.scan.levels
        found = zip(labels, places_among(variable.levels, labels), strict=True)
        names = [label if isnan(place) else variable.levels[int(place)] for label, place in found]
        places, levels = factorize([*variable.levels, *names])
        values[rows] = np.append(places[len(variable.levels) :], np.nan)[codes]
        return replace(variable, values=values, levels=tuple(levels))
    with suppress(XlregError):
        values[rows] = read_numbers(own, context, like=variable).values
    return replace(variable, values=values)


def refuse_errors(column: Column) -> None:
    if column.scan.present & Kind.ERROR:
        cure = ". Correct it, or leave its row out by clearing it or making it #N/A."
        raise column.refusal(column.scan.where(Kind.ERROR), cure)


def with_compact_dates(variable: Variable, column: Column, date1904: bool) -> Variable:
    """Return the variable in serial days, if the header speaks of dates and every number is one, such as 20240105.

    Fitted as numbers, such dates would jump at the end of each month.
    """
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
    """Return the serial day of 20240105, of 202401, or of 01.2024 once read as a number. Any other number gives NaN."""
    text = f"{number:.4f}"
    if float(text) != number:
        return nan
    if found := _YEAR_FIRST.fullmatch(text):
        return day_of(*found.groups("1"))
    return day_of(found[2], found[1], "1") if (found := _MONTH_FIRST.fullmatch(text)) else nan


def _are_all(numbers: Sequence[float], forms: Sequence[str]) -> bool:
    """Tell whether there are three or more, all in one of these forms. A number has lost its first zero."""
    texts = [f"{number:0{6 if number < 1e6 else 8}.15g}" for number in numbers]
    return len(texts) > 2 and any(all(re.fullmatch(form, text) for text in texts) for form in forms)
