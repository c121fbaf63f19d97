"""The lines of a text file that are not as wide as its table: comments, titles, and cells that have slipped."""

from collections.abc import Callable
from functools import cache

from xlreg.errors import XlregError
from xlreg.files.readers.text_numbers import ANY_NUMBER
from xlreg.limits import SHEET_COLUMNS

COMMENT = "#"
_CURE = "put quotes around any cell that holds the separator"


def with_whole_titles(rows: list[list[str]], separator: str, widest_later: Callable[[], int]) -> list[list[str]]:
    """A file's first rows, with each comment and each title that is wider than the table put back into one cell.

    A header that is too wide is refused: some name holds the separator, so the names after it stand over wrong columns.
    """
    rows, widest_later, widest = list(rows), cache(widest_later), 0
    numeric = [_has_numbers(row) and not row[0].startswith(COMMENT) for row in rows] + [False]
    for place, row in reversed(list(enumerate(rows))):
        among_numbers = numeric[place - 1] and numeric[place + 1] and len(rows[place - 1]) == len(rows[place + 1])
        if numeric[place] or among_numbers:
            widest = max(widest, len(row))
        elif widest and len(row) not in (0, widest):
            names = max((count for count, cell in enumerate(row, 1) if cell.strip()), default=0)
            too_wide = names > widest and names > widest_later()
            if row[0].startswith(COMMENT) and (too_wide or len(row) < widest):
                rows[place] = [separator.join(row)]
            elif too_wide and numeric[place + 1]:
                raise XlregError(
                    f"The header in row {place + 1} has {names} names, but no row under it has that many cells. "
                    f"Delete any name that has no column, and {_CURE}."
                )
            elif too_wide:
                rows[place] = [separator.join(row)]
    return rows


def header_width(rows: list[list[str]], done: int, width: int) -> int:
    """The width of the widest header so far. Numbers beyond it mean that a row's cells have slipped."""
    slipped: list[str] = []
    for number, row in enumerate(rows, done + 1):
        if len(row) > max(width, 1):
            if ",".join(map(str, range(1, 13))) in ",".join(cell.strip().lstrip("0") for cell in row):
                return SHEET_COLUMNS  # a plate, whose reader writes lines of any width around it
            if not _has_numbers(row):
                width, slipped = len(row), []  # what stood above this header was no data
            elif width and _has_numbers(row[width:]):
                slipped.append(f"Row {number} has {len(row)} cells under a header of {width}.")
    if slipped:
        raise XlregError(f"{slipped[0]} Name every column, and {_CURE}.")
    return width


def _has_numbers(row: list[str]) -> bool:
    return any(map(ANY_NUMBER.fullmatch, row))
