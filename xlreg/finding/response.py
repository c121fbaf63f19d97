"""Which column is y, and do its neighbours repeat it?"""

import re
from collections.abc import Sequence

import numpy as np

from xlreg.cells import vocabulary
from xlreg.cells.contents import Kind
from xlreg.cells.levels import level_key
from xlreg.errors import XlregError, name_key
from xlreg.finding.passed_over import counts_rows, is_constant, is_id, is_numbered, never_used, worked_out_from
from xlreg.reading.column_kinds import TEXT_KINDS, ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.text_values import plain_numbers

FEWEST_VALUES = 3  # that a line can be judged on
# Repeats of one measurement differ far less within a row than between rows. Scores in successive exams do not.
REPLICATE_SCATTER = 0.2
_TAG = re.compile(r"\d+|(?<=\w[ _])[a-z]$")


def likely_y(free: Sequence[Column], table: Sequence[Column]) -> Column:
    """Return the column headed y, else the last that holds measurements or yes and no."""
    has_headers = any(column.header for column in table)
    possible = [each for each in reversed(free) if each.kind != ColumnKind.DATES and _may_be_x(each, has_headers)]
    possible = [column for column in possible if not vocabulary.DESIGN_HEADER.fullmatch(column.header)]
    two_words = [column for column in possible[:1] if column.kind in TEXT_KINDS and len(column.scan.levels[1]) == 2]
    headed = [column for column in possible if vocabulary.Y_HEADER.fullmatch(column.header)] or _tagged_y(possible)
    possible = [column for column in possible if is_numeric(column) or _is_outcome(column)] or two_words
    if not (headed or possible):
        raise XlregError(f"{table[0].area.address} has no column left that can be y. Choose one.")
    if headed:
        return headed[0]
    likely = [column for column in possible if not _is_aside(column, has_headers, len(possible))] or possible
    y = next((column for column in likely[:-1] if not worked_out_from(column, table)), likely[-1])
    # With nothing before it to explain it, it is the x of an exact line or curve.
    is_alone = not any(other.index < y.index and _may_be_x(other, has_headers) for other in table)
    return likely[-2] if is_alone and len(likely) > 1 else y


def _tagged_y(columns: Sequence[Column]) -> list[Column]:
    """Sales (Y) is y beside Price (X). Alone, Age (y) is in years."""
    tags = {column: tag[1].lower() for column in columns if (tag := vocabulary.TAGGED_HEADER.fullmatch(column.header))}
    return [column for column, tag in tags.items() if tag == "y"] if len(set(tags.values())) > 1 else []


def _may_be_x(column: Column, has_headers: bool) -> bool:
    return not (never_used(column) or is_constant(column) or is_id(column) or counts_rows(column, has_headers))


def is_numeric(column: Column) -> bool:
    """A column with a typo or an error counts, so that it is refused rather than replaced by its neighbour."""
    return column.kind in (ColumnKind.NUMBERS, ColumnKind.STRAY, ColumnKind.EMPTY)


def _is_outcome(column: Column) -> bool:
    """An outcome is two words under a header such as Result, or mostly yes and no. A stray Maybe is then refused."""
    codes, levels = column.scan.levels
    known = [code for code, level in enumerate(levels) if vocabulary.OUTCOME.fullmatch(level_key(level))]
    if len(levels) == 2 and vocabulary.OUTCOME_HEADER.fullmatch(column.header):
        return True
    return len(known) > 1 and bool(np.isin(codes, known).sum() >= 0.8 * np.count_nonzero(codes >= 0))


def _is_aside(column: Column, has_headers: bool, candidates: int) -> bool:
    """A few figures are no y, nor are the marks for `exclude`, a column never named, or one that numbers things."""
    gaps = np.count_nonzero(column.scan.where(Kind.MISSING)) if column.scan.present & Kind.MISSING else 0
    filled = len(column.cells) - gaps
    if filled < FEWEST_VALUES or (5 if column.header else 2) * filled < len(column.cells):
        return True
    if vocabulary.MARKER_HEADER.fullmatch(column.header) and len(column.scan.levels[1]) <= 2:
        return True
    if (has_headers and not column.header) or is_numbered(column):
        return True
    numbers = plain_numbers(column.scan)
    numbers = numbers[~np.isnan(numbers)] if gaps else numbers
    if candidates < 3 or len(numbers) < FEWEST_VALUES or numbers[0] % 1:
        return False
    is_called_numbering = vocabulary.NUMBERING_HEADER.fullmatch(column.header) and not (numbers % 1).any()
    return bool(is_called_numbering or (np.diff(numbers) == 1).all())


def replicates_of(y: Column, free: Sequence[Column], is_told: bool) -> list[Column]:
    """Return y with its neighbours of the same name, such as Inj 1 and Inj 2, if they may repeat one measurement.

    If y is the mean of such columns, they take its place. `is_told` says that the user asked for replicates.
    """
    by_index = {column.index: column for column in (*free, y) if is_numeric(column) and not never_used(column)}
    anchor = by_index.get(y.index - 1, y) if vocabulary.MEAN_HEADER.fullmatch(y.header) else y
    run = [anchor]
    while (left := by_index.get(run[0].index - 1)) and _are_alike(left, anchor):
        run.insert(0, left)
    while (right := by_index.get(run[-1].index + 1)) and (_are_alike(right, anchor) or not right.header):
        run.append(right)
    if is_told and len(run) == 1:
        run = [column for column in by_index.values() if column.index <= anchor.index and not is_id(column)]
        return sorted(run, key=lambda column: column.index)[1:] or [y]
    has_predictor = any(column not in run and column is not y and not never_used(column) for column in free)
    if len(run) == 1 or not (anchor.header and has_predictor):
        return [y]
    return run if is_told or _are_called_repeats(run) or (_are_counted(run) and _agree(run)) else [y]


def are_beyond_doubt(run: Sequence[Column]) -> bool:
    """They are headed as repeats, as an instrument's readings, or alike. Weight 1 and 2 may be before and after."""
    headers = {column.header for column in run if column.header}
    return _are_called_repeats(run) or len(headers) == 1 or all(map(vocabulary.RESPONSE_HEADER.fullmatch, headers))


def _are_called_repeats(run: Sequence[Column]) -> bool:
    return all(vocabulary.REPEAT_HEADER.fullmatch(column.header) for column in run)


def _are_alike(one: Column, other: Column) -> bool:
    stems = {re.sub(r"\W|_", "", _TAG.sub("", name_key(column.header))) for column in (one, other)}
    return bool(one.header) and (len(stems) == 1 or _are_called_repeats([one, other]))


def _are_counted(run: Sequence[Column]) -> bool:
    """Tell whether their tags are 1, 2, 3 or A, B, C, or absent. Week 0 and Week 12 are different things."""
    tags = [_TAG.findall(name_key(column.header)) for column in run if column.header]
    return all(count_in_turn(each) for each in zip(*tags, strict=False) if len(set(each)) > 1)


def count_in_turn(tags: Sequence[str]) -> bool:
    counts = [str(at + 1) for at in range(len(tags))], [chr(ord("a") + at) for at in range(len(tags))]
    return [tag.lower().lstrip("0") for tag in tags] in counts


def _agree(run: Sequence[Column]) -> bool:
    numbers = np.column_stack([plain_numbers(column.scan) for column in run])
    numbers = numbers[~np.isnan(numbers[:, :2]).any(axis=1)]
    if len(numbers) < FEWEST_VALUES:
        return False
    within = np.sqrt(np.nanvar(numbers, axis=1, ddof=1).mean())
    return bool(within < REPLICATE_SCATTER * np.nanmean(numbers, axis=1).std(ddof=1))
