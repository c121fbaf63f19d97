"""Is the first row a header, and what names do the columns get?"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from xlreg.cells.contents import Kind, cell_kind, cell_text
from xlreg.cells.scan import Mask, Scan, scan
from xlreg.cells.vocabulary import KIND_HEADER, NAME_HEADER, SAMPLE_HEADER, UNIT, YEAR
from xlreg.errors import Choice, XlregError, name_key
from xlreg.reading.column_kinds import ColumnKind, kind_of
from xlreg.reading.columns import Column, header_text
from xlreg.reading.text_values import plain_numbers
from xlreg.spelling import option_text

SAMPLE = 200  # the cells below the first that show what a column is
FEWEST_BELOW = 5  # numbers, from which the first can be told to stand apart
_MOST_ABOVE = 1000  # rows above a header


def has_header(columns: Sequence[Column]) -> bool:
    """The numeric columns decide, since text above text could be either."""
    columns = [column for column in columns if len(column.cells)]
    firsts = [(column, cell_kind(column.cells[0])) for column in columns]
    values = [column for column, kind in firsts if kind & Kind.VALUES and not _is_lone_date(column, kind)]
    titles = [column for column, kind in firsts if kind & Kind.TEXT or _is_lone_date(column, kind)]
    measures = [column for column, kind in firsts if kind == Kind.MEASURE and cell_text(column.cells[0])[0] in "<>"]
    titles = [column for column in titles if column not in measures]  # <0.5 is refused in its turn
    title = next(filter(_is_numeric, titles), None)
    if title and (value := next(filter(_is_numeric, values), None)):
        raise _doubt(title, f"like a header, but {value.place(0)} holds a number")
    if title:
        return True
    if _are_years_above_other_numbers(values):
        raise _doubt(values[0], "which may be a year that names the column")
    for title in titles if values else ():
        if not _recurs(title) and (names_the_rows(cell_text(title.cells[0])) or all(map(_stands_apart, values))):
            raise _doubt(title, f"like a header, but {values[0].place(0)} holds a number")
    return bool(titles) and not any(map(_is_numeric, columns)) and not any(map(_recurs, titles))


def names_the_rows(text: str) -> bool:
    """Tell whether a text says what the rows are, as Sample or Compound does beside wavelengths or doses."""
    return any(header.fullmatch(text) for header in (SAMPLE_HEADER, KIND_HEADER, NAME_HEADER))


def _stands_apart(column: Column) -> bool:
    """Tell whether the first number is further from the others than they are from each other."""
    numbers = plain_numbers(scan(column.cells[: SAMPLE + 1]))
    first, rest = numbers[0], numbers[1:][np.isfinite(numbers[1:])]
    return len(rest) >= FEWEST_BELOW and bool(np.abs(rest - first).min() > np.ptp(rest))


def _doubt(column: Column, reason: str) -> XlregError:
    return XlregError(
        f"{column.holding(0)}, {reason}. Say whether the first row holds names, "
        f"with {option_text('header', True)} or {option_text('header', False)}.",
        [Choice("The first row holds names", {"header": True}), Choice("The first row is data", {"header": False})],
        [column.place(0)] if column.origin else [],
    )


def rows_above_header(columns: Sequence[Column]) -> int:
    """Return the empty rows and titles that whole columns bring along, if a header follows them."""
    for row in range(min(len(columns[0].cells), _MOST_ABOVE)):
        kinds = (cell_kind(column.cells[row]) for column in columns if row < len(column.cells))
        filled = list(islice((kind for kind in kinds if kind != Kind.EMPTY), 2))
        if filled and (filled != [Kind.WORD] or len(columns) == 1):
            is_header = row and has_header([replace(each, cells=each.cells[row:], start=row) for each in columns])
            return row if is_header else 0
    return 0


def _below(column: Column) -> Scan:
    sample = scan(column.cells[1 : SAMPLE + 1], column.dated)
    is_telling = sample.present & ~Kind.MISSING or len(column.cells) <= SAMPLE
    return sample if is_telling else scan(column.cells[1:], column.dated)


def _is_numeric(column: Column) -> bool:
    below = _below(column)
    if not below.present & Kind.TEXT:
        return bool(below.present & Kind.VALUES)
    return bool(below.present & Kind.VALUES) and kind_of(below, SAMPLE) == ColumnKind.STRAY


def _is_lone_date(column: Column, kind: int) -> bool:
    return bool(kind & Kind.DATES) and not _below(column).present & Kind.DATES


def _recurs(column: Column) -> bool:
    return name_key(cell_text(column.cells[0])) in map(name_key, _below(column).levels[1])


def _are_years_above_other_numbers(columns: Sequence[Column]) -> bool:
    if not columns or not all(YEAR.fullmatch(cell_text(column.cells[0])) for column in columns):
        return False
    samples = [below.picked(below.where(Kind.VALUES)) for below in map(_below, columns)]
    years = [[cell for cell in sample if YEAR.fullmatch(cell_text(cell))] for sample in samples]
    return all(2 * len(own) < len(sample) for own, sample in zip(years, samples, strict=True) if sample)


def repeated_headers(columns: Sequence[Column]) -> Mask:
    """Return the rows that say the header again, as where files or pages were joined."""
    headed = [column for column in columns if column.header]
    repeats = np.zeros(len(columns[0].cells), bool)
    if all(column.scan.present & Kind.TEXT for column in headed):
        stray = next((column for column in headed if column.kind == ColumnKind.STRAY), None)
        for row in np.flatnonzero(stray.scan.where(Kind.TEXT)).tolist() if stray else ():
            repeats[row] = all(name_key(header_text(each.cells[row])) == name_key(each.header) for each in headed)
    return repeats


def units_row(columns: Sequence[Column]) -> Mask:
    """Mark the first row if it stands under a header, holds no values, and gives the units of the numbers below."""
    found = np.zeros(len(columns[0].cells), bool)
    texts = [column for column in columns if column.header and column.scan.kinds[0] & Kind.TEXT]
    if texts and not any(column.scan.kinds[0] & Kind.VALUES for column in columns):
        units = [cell_text(column.cells[0]) for column in texts if _is_numeric(column)]
        found[0] = bool(units) and are_units(units)
    return found


def are_units(row: Sequence[str]) -> bool:
    texts = list(filter(None, row))
    return 2 * sum(bool(UNIT.fullmatch(text)) for text in texts) >= len(texts)


def with_names(columns: Sequence[Column], defaults: Sequence[str], reserved: Sequence[str] = ()) -> list[Column]:
    """Give each a name that no other has, nor the intercept. A header has first claim, and t and T are two names."""
    names = [column.header or default for column, default in zip(columns, defaults, strict=True)]
    wanted, taken, numbers = set(names), set(reserved), Counter[str]()
    for position in sorted(range(len(names)), key=lambda position: not columns[position].header):
        stem = name = names[position]
        while name in taken or (name != stem and name in wanted) or name_key(name) == "intercept":
            numbers[stem] += 1
            name = f"{stem}_{numbers[stem] + 1}"
        taken.add(name)
        names[position] = name
    return [column.named(name) for column, name in zip(columns, names, strict=True)]


def default_names(count: int, stem: str = "x") -> list[str]:
    return [stem] if count == 1 else [f"{stem}{number}" for number in range(1, count + 1)]
