"""What kind of thing is a column? Nothing here refuses."""

from enum import StrEnum

import numpy as np

from xlreg.cells.contents import Kind
from xlreg.cells.levels import level_key
from xlreg.cells.scan import Scan
from xlreg.cells.text.numerals import codes_among
from xlreg.cells.vocabulary import ID_HEADER, KIND_HEADER, MONTHS, QUARTER, TICKS
from xlreg.numerics.precise import Array


class ColumnKind(StrEnum):
    EMPTY = "empty"  # nothing but missing cells and errors
    NUMBERS = "numbers"
    DATES = "dates"
    STRAY = "numbers with stray text"
    LABELS = "row labels"  # text in which no value repeats
    CROWDED = "a category with more levels than half the rows"
    CATEGORY = "a category"


TEXT_KINDS = (ColumnKind.LABELS, ColumnKind.CROWDED, ColumnKind.CATEGORY)


def kind_of(scanned: Scan, rows: int) -> ColumnKind:
    if not scanned.present & Kind.TEXT:
        if scanned.present & Kind.DATES:
            return ColumnKind.DATES
        return ColumnKind.NUMBERS if scanned.present & Kind.VALUES else ColumnKind.EMPTY
    numeric, words = scanned.where(Kind.VALUES | Kind.MEASURE), scanned.where(Kind.WORD)
    if scanned.present & Kind.VALUES and numeric.sum() >= words.sum():
        return ColumnKind.STRAY
    codes, labels = scanned.levels
    # Many numbers beside one repeated word, such as ND, are numbers. Bands such as <18, 18-64 and 65+ are not.
    distinct_numbers, distinct_words = (np.count_nonzero(np.bincount(codes[at])) for at in (numeric, words))
    if distinct_numbers >= (distinct_words if scanned.present & Kind.VALUES else 2 * distinct_words + 1):
        return ColumnKind.STRAY
    if len(labels) == np.count_nonzero(codes >= 0):
        return ColumnKind.LABELS
    return ColumnKind.CROWDED if 2 * len(labels) > rows else ColumnKind.CATEGORY


def names_a_period(text: str) -> bool:
    """Tell whether the text names a month or a quarter, as Jan and 2021 Q1 do."""
    return level_key(text) in MONTHS or bool(QUARTER.fullmatch(level_key(text)))


def are_periods(scanned: Scan) -> bool:
    texts = [scanned.shapes[code] for code in scanned.shapes_of(Kind.TEXT)]
    return bool(texts) and all(map(names_a_period, texts))


def is_ticked(scanned: Scan) -> bool:
    """Tell whether a column holds only 1, x or yes, or else nothing."""
    if not scanned.present & Kind.EMPTY or scanned.present & (Kind.MARK | Kind.NA | Kind.ERROR | Kind.DATES):
        return False
    if not scanned.present & (Kind.TEXT | Kind.NUMERAL):
        return scanned.present != Kind.EMPTY and bool((scanned.numbers[scanned.where(Kind.VALUES)] == 1).all())
    return len(levels := scanned.levels[1]) == 1 and level_key(levels[0]) in TICKS


def is_identifier(scanned: Scan, header: str) -> bool:
    """An identifier is distinct whole numbers headed ID, #, Row, Order No or the like."""
    return bool(ID_HEADER.fullmatch(header.strip())) and are_distinct_and_whole(scanned)


def are_distinct_and_whole(scanned: Scan) -> bool:
    if scanned.present & ~(Kind.NUMBER | Kind.NUMERAL | Kind.MISSING):
        return False
    numbers = scanned.picked(scanned.where(Kind.VALUES))
    whole = (cell.strip().isdecimal() if isinstance(cell, str) else cell % 1 == 0 for cell in numbers)
    return bool(numbers) and len(set(numbers)) == len(numbers) and all(whole)


def holds_codes(scanned: Scan) -> bool:
    """Tell whether some of its numerals are codes, as 02130 is."""
    return bool(scanned.present & Kind.NUMERAL and codes_among(scanned.spellings[1]))


def numbered_kinds(scanned: Scan, header: str) -> int:
    """Count the things that a column numbers, with whole numbers or codes that repeat under a header such as Block."""
    if not KIND_HEADER.fullmatch(header.strip()) or scanned.present & ~(Kind.NUMBER | Kind.NUMERAL | Kind.MISSING):
        return 0
    codes, texts = scanned.spellings
    are_whole = all(text.isdecimal() for text in texts) and set(texts) != {"0", "1"}
    repeat = 1 < len(texts) <= np.count_nonzero(codes >= 0) / 2
    return len(texts) if repeat and (are_whole or holds_codes(scanned)) else 0


def is_running(numbers: Array) -> bool:
    """Tell whether the numbers start at 0 or 1, and rise by one in each of three rows or more. Gaps do not count."""
    numbers = numbers[~np.isnan(numbers)]
    return len(numbers) >= 3 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())
