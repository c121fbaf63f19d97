"""CSV and TSV files are read as Excel saves them in any locale."""

import csv
import re
from collections.abc import Callable, Iterator
from functools import cache
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, zip_longest

import chardet

from xlreg import limits
from xlreg.cells.area import Area
from xlreg.errors import XlregError, quoted
from xlreg.files.readers.text_numbers import ANY_NUMBER, END, joined, read_columns
from xlreg.spelling import option_text

# A file of figures has too few letters to tell one code page from another, so only the commonest is offered.
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
SEPARATORS = "\t;|,"  # the comma comes last, because it also stands inside numbers
SAMPLE_LINES = 200
BLOCK_ROWS = 512

COMMENT = "#"
_CURE = "put quotes around any cell that holds the separator"


def read_text_file(content: bytes, sheet: str, encoding: str | None, most_cells: int) -> Area:
    """Plain numbers become floats, as when Excel opens the file. The cell rules get all else as text."""
    lines = max(content.count(b"\n"), content.count(b"\r"))
    if lines > limits.CSV_ROWS + SAMPLE_LINES:  # with room for titles and a header
        cause = f"The file has {lines:,} lines; the limit is {limits.CSV_ROWS:,} rows"
        raise XlregError(f"{cause}. Split it, or sample it.")
    encoding = encoding or chardet.detect(content, include_encodings=ENCODINGS, max_bytes=len(content))["encoding"]
    if encoding is None:
        raise XlregError(
            "The file is neither a workbook nor text. Give an xlsx, xlsm, xlsb, xls, ods or CSV file, "
            f"or for text with control characters, {option_text('encoding', 'utf-8')}."
        )
    try:
        separator, blocks = _split(content, encoding)
        first = _with_whole_titles(next(blocks, []), separator, lambda: _widest_later(content, encoding))
        columns = _columns(chain([first], blocks), most_cells) if first else []
    except UnicodeError as error:
        cure = f"Name its encoding, as in {option_text('encoding', 'cp1251')}, or save it again as CSV UTF-8."
        raise XlregError(f"The file is not all {encoding} text. {cure}") from error
    cells, decimal = read_columns(columns, separator)
    return Area(cells, left=1, sheet=sheet, decimal=decimal)


def _split(content: bytes, encoding: str) -> tuple[str, Iterator[list[list[str]]]]:
    try:
        text = TextIOWrapper(BytesIO(content), encoding, newline="")
    except LookupError as error:
        raise XlregError(f"There is no encoding {quoted(encoding)}. Give one such as utf-8 or cp1251.") from error
    separator, lines = _separated(chain([text.readline().removeprefix("\ufeff")], text))
    return separator, _row_blocks(lines, separator)


def _widest_later(content: bytes, encoding: str) -> int:
    return max((max(map(len, block)) for block in islice(_split(content, encoding)[1], 1, None)), default=0)


def _separated(lines: Iterator[str]) -> tuple[str, Iterator[str]]:
    """Return the separator, and the lines without the sep= line, which Excel does not count as a row."""
    sample = list(islice(lines, SAMPLE_LINES))
    if re.match(r"\s*<(!doctype|html|head|body|meta|table|style|div|\?xml)\b|mime-version:", "".join(sample), re.I):
        raise XlregError(
            "The file is a web page or XML, whatever its name says. Open it in Excel, and save it as xlsx."
        )
    if sample and (stated := re.match(r'"?sep=([^\r\n"])', sample[0], re.I)):
        return stated[1], chain(sample[1:], lines)
    rows = [line for line in sample if not line.startswith(COMMENT)] or sample
    scores = {separator: _lines_with_numbers(rows, separator) for separator in SEPARATORS}
    if not any(scores.values()):  # the numbers have units, or only spaces part them
        scores = {separator: sum(separator in line for line in rows) for separator in SEPARATORS}
    if not any(scores.values()) and len({len(line.split()) for line in rows} - {0}) == 1:
        return " ", (" ".join(line.split()) for line in chain(sample, lines))
    return next(key for key in scores if 2 * scores[key] >= max(scores.values())), chain(sample, lines)


def _lines_with_numbers(lines: list[str], separator: str) -> int:
    number = re.compile(r"\W*\d(?:[\W\d]*\d)?(?:[eE][-+]?\d+)?[^\w,]*")
    rows = (re.sub('"[^"]*"', lambda field: field[0].replace(separator, ""), line).split(separator) for line in lines)
    return sum(len(row) > 1 and any(number.fullmatch(field[:40]) for field in row) for row in rows)


def _row_blocks(lines: Iterator[str], separator: str) -> Iterator[list[list[str]]]:
    sample = list(islice(lines, SAMPLE_LINES))
    spaced = f'{separator} "' in "".join(sample)  # otherwise spaces must stay: " - " is the accounting format's zero
    reader = csv.reader(chain(sample, lines), delimiter=separator, skipinitialspace=spaced, strict=True)
    block: list[list[str]] = []
    done = 0
    try:
        for first in reader:
            block = [first]
            block += islice(reader, BLOCK_ROWS)
            yield block
            done, block = done + len(block), []
    except csv.Error as error:
        raise XlregError(f"Row {done + len(block) + 1} has a quotation mark that is not closed ({error}).") from error


def _columns(blocks: Iterator[list[list[str]]], most_cells: int) -> list[list[str]]:
    columns: list[list[str]] = []
    height = named = 0
    for rows in blocks:
        widest = max(map(len, rows))
        if widest > named:
            named = _header_width(rows, height, named)
        width = max(len(columns), widest)
        if width > limits.SHEET_COLUMNS or width * (height + len(rows)) > most_cells:
            raise XlregError(
                f"By row {height + len(rows):,} the file is {width:,} columns wide; the limits are "
                f"{limits.SHEET_COLUMNS:,} columns and {most_cells:,} cells. Save only the columns you need."
            )
        columns += [[END * height] for _ in range(len(columns), width)]
        for column, cells in zip_longest(columns, zip_longest(*rows, fillvalue=""), fillvalue=[""] * len(rows)):
            column.append(joined(cells))
        height += len(rows)
    return columns


def _with_whole_titles(rows: list[list[str]], separator: str, widest_later: Callable[[], int]) -> list[list[str]]:
    """Put back into one cell each comment, and each title that is wider than the table, in a file's first rows.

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


def _header_width(rows: list[list[str]], done: int, width: int) -> int:
    """Return the width of the widest header so far. Numbers beyond it mean that a row's cells have slipped."""
    slipped: list[str] = []
    for number, row in enumerate(rows, done + 1):
        if len(row) > max(width, 1):
            if ",".join(map(str, range(1, 13))) in ",".join(cell.strip().lstrip("0") for cell in row):
                return limits.SHEET_COLUMNS  # a plate, whose reader writes lines of any width around it
            if not _has_numbers(row):
                width, slipped = len(row), []  # what stood above this header was no data
            elif width and _has_numbers(row[width:]):
                slipped.append(f"Row {number} has {len(row)} cells under a header of {width}.")
    if slipped:
        raise XlregError(f"{slipped[0]} Name every column, and {_CURE}.")
    return width


def _has_numbers(row: list[str]) -> bool:
    return any(map(ANY_NUMBER.fullmatch, row))
