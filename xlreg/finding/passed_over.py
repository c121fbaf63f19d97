"""When xlreg chooses y and x itself, it passes over some columns, and says why."""

from collections.abc import Callable, Sequence
from enum import StrEnum

import numpy as np

from xlreg import limits
from xlreg.cells.contents import Kind
from xlreg.cells.scan import Mask
from xlreg.cells.vocabulary import COUNTER_HEADER, DESIGN_HEADER, ID_HEADER, NOTES_HEADER, WORKING_HEADER
from xlreg.errors import XlregError, name_key, quoted
from xlreg.finding.calculated_columns import is_log_of, sources_of
from xlreg.options import Options
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind, are_distinct_and_whole, is_ticked, numbered_kinds
from xlreg.reading.columns import Column
from xlreg.reading.text_values import plain_numbers

NEAREST = 24  # columns that are tried as the sources of another
FEWEST_GROUPS = 3  # to see a pattern in


class Why(StrEnum):
    HIDDEN = "hidden"
    EMPTY = "empty"
    NOTES = "notes"
    LABELS = "row labels"
    CROWDED = "text with too many levels"
    SPARSE = "mostly empty"
    CONSTANT = "only one value"
    WORKED_OUT = "worked out from other columns"
    UNHEADED = "no header"
    ID = "an ID"
    COUNTER = "counts the rows"
    DESIGN = "the design's bookkeeping"
    REPLICATE = "a repeat of y"
    CATEGORY = "a category, which a curve cannot take"
    NAMES = "names for the values of the predictor"


def unwanted(columns: Sequence[Column], y: Sequence[Column], options: Options) -> dict[Column, Why]:
    """Return why each of these columns is no predictor. A column of numbers stays if no other would."""
    rows = ~np.all([column.scan.where(Kind.MISSING) for column in y], axis=0)
    # Where gaps are filled, a column that is mostly empty still tells which rows have the thing, such as a pool.
    fills = options.missing == "fill"
    reasons = {column: why for column in columns if (why := never_used(column, fills))}
    for column in columns:
        is_open = not options.terms and column.index < y[0].index and reasons.get(column) != Why.HIDDEN
        if is_open and _heads_groups(column, rows):
            raise XlregError(
                f"{quoted(column.name)} is filled only in the first row of each group, as merged cells or a pivot "
                "table leave it. Fill it down, or choose the predictors."
            )
    has_headers = bool(y[0].header)
    tests: dict[Why, Callable[[Column], object]] = {
        Why.SPARSE: lambda c: not fills and c.scan.present & Kind.MISSING and _is_sparse(c, rows) and not _is_flag(c),
        Why.CONSTANT: lambda c: options.intercept and _tells_nothing(c, fills),
        Why.WORKED_OUT: lambda c: _is_working(c, y, columns),
        Why.UNHEADED: lambda c: has_headers and not c.header and c.index > y[0].index,
        Why.DESIGN: lambda c: DESIGN_HEADER.fullmatch(c.header),
        Why.COUNTER: lambda c: counts_rows(c, has_headers) or (has_headers and _repeats_another(c, columns)),
        Why.ID: is_id,
    }
    for why, test in tests.items():
        found = {column: why for column in columns if column not in reasons and test(column)}
        if len(reasons) + len(found) < len(columns):
            reasons |= found
    if len(left := [column for column in columns if column not in reasons]) == 2 and _names_values_of(*left):
        reasons[left[0]] = Why.NAMES
    if options.curve:
        categories = [column for column in columns if column.kind in TEXT_KINDS or is_numbered(column)]
        reasons = dict.fromkeys(categories, Why.CATEGORY) | reasons
    return {column: reasons[column] for column in columns if column in reasons}


def never_used(column: Column, fills: bool = False) -> Why | None:
    if column.is_hidden:
        return Why.HIDDEN
    if not column.scan.present & ~Kind.MISSING:
        return Why.EMPTY
    if column.scan.present & Kind.TEXT and NOTES_HEADER.fullmatch(column.name):
        return Why.NOTES
    if column.kind not in TEXT_KINDS or _is_flag(column):
        return None
    empty = int(column.scan.where(Kind.EMPTY).sum())
    if 2 * empty > len(column.cells) and not (fills and 2 * len(column.scan.levels[1]) <= len(column.cells) - empty):
        return Why.NOTES
    return {ColumnKind.LABELS: Why.LABELS, ColumnKind.CROWDED: Why.CROWDED}.get(column.kind)


def is_numbered(column: Column) -> bool:
    """Tell whether it numbers a few things, such as blocks, and so is a category."""
    return 0 < numbered_kinds(column.scan, column.header) <= limits.NUMBERED_LEVELS


def is_constant(column: Column) -> bool:
    if column.scan.present & ~(Kind.NUMBER | Kind.BOOLEAN | Kind.MISSING):
        return column.kind not in (ColumnKind.EMPTY, ColumnKind.STRAY) and len(column.scan.levels[1]) == 1
    numbers = column.scan.numbers
    if column.scan.present & Kind.MISSING:
        numbers = numbers[column.scan.where(Kind.VALUES)]
    return bool(numbers[0] == numbers[-1] and np.ptp(numbers) == 0)


def is_id(column: Column) -> bool:
    """An ID is whole numbers under a header that says so, or that number too many things for a category."""
    count = numbered_kinds(column.scan, column.header)
    if count > limits.NUMBERED_LEVELS:
        return True
    if count and name_key(column.header) == "row":  # of a Latin square, where the rows of a sheet would not repeat
        return False
    if column.kind != ColumnKind.NUMBERS or not ID_HEADER.fullmatch(column.header):
        return False
    return not np.nansum(plain_numbers(column.scan) % 1)


def counts_rows(column: Column, has_headers: bool) -> bool:
    """Distinct whole numbers count the rows if the header says so. R and pandas save theirs first, with none."""
    is_saved_index = has_headers and column.index == 0 and column.header in ("", "index")
    if not (is_saved_index or COUNTER_HEADER.fullmatch(column.header)) or not are_distinct_and_whole(column.scan):
        return False
    numbers = plain_numbers(column.scan)[column.scan.where(Kind.VALUES)]
    if is_saved_index:
        return not ((numbers >= 1900) & (numbers < 2100)).all()  # years often go unnamed too
    return bool(np.ptp(numbers) < 2 * len(numbers))  # some rows may have been deleted


def worked_out_from(column: Column, table: Sequence[Column], y: Sequence[Column] = ()) -> set[Column]:
    """Return the earlier columns, y among them, that give this one. If its header says so, any of them may."""
    if column.kind != ColumnKind.NUMBERS:
        return set()
    if WORKING_HEADER.fullmatch(column.header):
        return {*table, *y}
    before = [each for each in table if each.index < column.index]
    others = [*filter(_may_be_source, before[-NEAREST:]), *y]
    return {others[at] for at in sources_of(plain_numbers(column.scan), [plain_numbers(each.scan) for each in others])}


def _may_be_source(column: Column) -> bool:
    """Years in a row are no formula of the row's number."""
    return column.kind == ColumnKind.NUMBERS and not counts_rows(column, True) and not is_id(column)


def _tells_nothing(column: Column, fills: bool) -> bool:
    return is_constant(column) and not _is_flag(column) and not (fills and column.scan.present & Kind.MISSING)


def _is_sparse(column: Column, rows: Mask) -> bool:
    return bool(2 * np.count_nonzero(column.scan.where(Kind.MISSING) & rows) > np.count_nonzero(rows))


def _repeats_another(column: Column, columns: Sequence[Column]) -> bool:
    """R and pandas may save row names, such as years, beside the column that they came from."""
    if column.index or column.header or column.kind != ColumnKind.NUMBERS:
        return False
    numbers = plain_numbers(column.scan)
    return any(np.array_equal(numbers, plain_numbers(other.scan)) for other in columns if other is not column)


def _is_flag(column: Column) -> bool:
    """It is a predictor, and the cell rules ask what its empty cells mean."""
    return bool(column.header) and is_ticked(column.scan)


def _is_working(column: Column, y: Sequence[Column], columns: Sequence[Column]) -> bool:
    """Working is y's own log, or a column after y that is worked out. Where y comes first, predictors' powers stay."""
    if column.index > y[0].index:
        sources = worked_out_from(column, columns, y)
        before_y = (each for each in columns if each.index < y[0].index)
        return bool(sources) and (not sources.isdisjoint(y) or any(map(_may_be_source, before_y)))
    numbers, y_numbers = plain_numbers(column.scan), plain_numbers(y[0].scan)
    return column.kind == ColumnKind.NUMBERS and (is_log_of(numbers, y_numbers) or is_log_of(y_numbers, numbers))


def _heads_groups(column: Column, rows: Mask) -> bool:
    """Heads of groups stand at even steps from the first row on, or are names in the first column with gaps below."""
    if not column.scan.present & Kind.EMPTY or NOTES_HEADER.fullmatch(column.name) or _is_flag(column):
        return False
    filled = ~column.scan.where(Kind.EMPTY)[rows]
    steps = np.diff(np.flatnonzero(filled), append=len(filled))
    if len(steps) < 2 or not filled[0] or steps.min() < 2:
        return False
    if column.kind == ColumnKind.LABELS and column.index == 0:
        return True
    return len(steps) >= FEWEST_GROUPS and bool(steps.min() == steps.max())


def _names_values_of(column: Column, other: Column) -> bool:
    """A category may merely name the other's values, as Blank, Std 1 and Std 2 do. It would hide the slope."""
    if column.kind != ColumnKind.CATEGORY or other.kind != ColumnKind.NUMBERS:
        return False
    both = (column.scan.levels[0] >= 0) & ~np.isnan(plain_numbers(other.scan))
    codes, numbers = column.scan.levels[0][both], plain_numbers(other.scan)[both]
    value_of = np.full(len(column.scan.levels[1]), np.nan)
    value_of[codes] = numbers
    return bool((value_of[codes] == numbers).all()) and len(set(numbers)) == len(set(codes)) >= FEWEST_GROUPS
