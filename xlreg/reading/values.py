"""From a column of cells to numbers or levels. What cannot be read with certainty is refused."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.contents import Kind
from xlreg.cells.levels import level_key, sorted_positions
from xlreg.cells.scan import Scan
from xlreg.cells.text.dates import DAYS_TO_1904
from xlreg.cells.vocabulary import AFTER_WORDS, BEFORE_WORDS, NO, YES
from xlreg.errors import Choice
from xlreg.options import Options
from xlreg.reading import text_values
from xlreg.reading.columns import Column
from xlreg.reading.variable import Variable


@dataclass(frozen=True)
class Context:
    """What settles a column that cannot settle itself."""

    options: Options
    neighbours: Sequence[Column]
    date1904: bool
    decimal: str | None = None  # for new points, those of the column that was fitted
    date_order: str | None = None
    header: str = ""
    # For new points: why each could not be read, by its position. Without it, such a point is refused.
    faults: dict[int, str] | None = None


def read_numbers(column: Column, context: Context, cure: str = "", choices: Iterable[Choice] = ()) -> Variable:
    """A value for every row, NaN where it is missing. `cure` ends the message for stray text; `choices` offer it."""
    scanned = column.scan
    if not scanned.present & ~(Kind.NUMBER | Kind.MISSING):
        return _variable(column, scanned.numbers)
    if scanned.present & Kind.TEXT:
        problem = f", which is not a number or a date. Correct or clear it{cure}."
        raise column.refusal(scanned.where(Kind.TEXT | Kind.ERROR), problem, choices)
    refuse_errors(column)
    values, decimal, order = scanned.numbers.copy(), None, None
    if scanned.present & Kind.NUMERAL:
        decimal = text_values.decimal_mark(column, context.options.decimal, context.decimal, context.neighbours)
        text_values.convert_numerals(scanned, decimal or ".", values)
    if scanned.present & Kind.DATE_TEXT:
        order = text_values.convert_dates(column, context.options.dates, context.date_order, values)
    if scanned.present & Kind.TIME_TEXT:
        text_values.convert_times(column, context.header or column.name, values)
    if (unread := scanned.where(Kind.VALUES) & ~np.isfinite(values)).any():  # such as 1e999 or 10:75
        raise column.refusal(unread, ", which is out of range. Correct or clear it.")
    text_values.refuse_two_scales(column, values)
    is_date = bool(scanned.present & Kind.DATES)
    values -= DAYS_TO_1904 * (is_date and context.date1904)
    return replace(_variable(column, values), is_date=is_date, decimal=decimal, date_order=order)


def _variable(column: Column, values: NDArray[np.float64]) -> Variable:
    if column.ignored is not None:  # an excluded row may hold an error
        values = np.where(np.isinf(values), np.nan, values)
    shown = text_values.number_format(column)
    return Variable(column.name, values, address=column.address, number_format=shown, describe_cell=column.holding)


def read_flags(column: Column, role: str) -> Variable:
    """1 for TRUE, 1, yes or after, and 0 for their opposites or an empty cell."""
    refuse_errors(column)
    codes, texts = column.scan.spellings
    meanings = dict.fromkeys([*YES, *AFTER_WORDS, "1"], 1.0) | dict.fromkeys([*NO, *BEFORE_WORDS, "0"], 0.0)
    values = np.array([*(meanings.get(level_key(text), np.nan) for text in texts), 0])[codes]
    if (unread := np.isnan(values)).any():
        raise column.refusal(unread, f", but {role} needs TRUE or FALSE there.")
    return _variable(column, values)


def read_category(column: Column) -> Variable:
    """A level for every row, NaN where it is missing."""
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


def _numbered_levels(scanned: Scan) -> tuple[NDArray[np.float64], tuple[str, ...]]:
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


def refuse_errors(column: Column) -> None:
    if column.scan.present & Kind.ERROR:
        cure = ". Correct it, or leave its row out by clearing it or making it #N/A."
        raise column.refusal(column.scan.where(Kind.ERROR), cure)
