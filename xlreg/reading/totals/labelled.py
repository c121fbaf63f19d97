"""Where to look for totals that have a label."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.contents import Kind
from xlreg.cells.scan import Mask
from xlreg.cells.vocabulary import SUMMARY_LABELS
from xlreg.reading.column_kinds import ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.totals.agreement import FOOT, PERHAPS_STALE, STATISTICS, SUM_OR_MEAN, Figures, Positions, Stale
from xlreg.spelling import option_text

Labels: TypeAlias = NDArray[np.int8]  # for each row, a position in _MEANINGS
_MEANINGS = ("", *SUMMARY_LABELS)
_PLAIN_TOTAL, _TOTAL, _MEAN = map(_MEANINGS.index, ("plain total", "total", "mean"))
_ANY_LABEL = re.compile("|".join(f"(?:{label.pattern})" for label in SUMMARY_LABELS.values()), re.IGNORECASE)

# Chosen so that seeded random tables with such words for labels are fitted whole (tests/reading/test_properties.py).
# Inside a table there are many more rows that might agree by chance.
CHANCE_AT_THE_FOOT, CHANCE_INSIDE = 0.02, 5e-5
UNPROVEN = 5  # how much a later row that is not borne out counts against those above it
FEWEST_SUMMED = 3  # a mean of two rows is a mid-point, which data often has
GROUPS_JUDGED = 20  # the first subtotals speak for the rest


def labels_in(columns: Sequence[Column]) -> Labels:
    labels = np.zeros(len(columns[0].cells), np.int8)
    for column in columns:
        if column.scan.present & Kind.TEXT and any(said := list(map(_label, column.scan.shapes))):
            labels = np.where(labels, labels, np.array(said, np.int8)[column.scan.shape_codes])
    return labels


def _label(text: str) -> int:
    text = text.strip().replace("_", " ")
    if not _ANY_LABEL.fullmatch(text):
        return 0
    return next(_MEANINGS.index(meaning) for meaning, label in SUMMARY_LABELS.items() if label.fullmatch(text))


def foot(figures: Figures, labels: Labels, live: Mask, subtotals: Mask, stale: Mapping[str, Stale]) -> Mask:
    """The labelled rows that end the table, from the one where the evidence is strongest."""
    found = np.zeros(len(live), bool)
    valued = np.any([column.scan.where(Kind.VALUES) for column in figures.judged], axis=0)
    end = int(np.flatnonzero(live & valued & (labels == 0)).max(initial=0))
    last = [row for row in np.flatnonzero(live & (labels > 0))[-FOOT:].tolist() if row > end]
    found[[row for row in last if subtotals[row] or _cannot_be_data(figures.judged, row)]] = True
    evidence = {}
    for at, start in enumerate(last):
        above = np.flatnonzero((live & ~subtotals & ~found)[:start])
        meanings = [(row, _MEANINGS[labels[row]]) for row in last[at:]]
        chances = [figures.chance(row, above, STATISTICS[each], stale.get(each)) for row, each in meanings]
        if chances[0] < 1 and len(above) >= FEWEST_SUMMED - (labels[start] == _PLAIN_TOTAL):
            # Where rows of data have such labels too, the last needs as much evidence as one inside the table.
            is_common = (labels[above] == labels[start]).any()
            evidence[at] = _jointly(chances) * (CHANCE_AT_THE_FOOT / CHANCE_INSIDE if is_common else 1)
    if evidence and min(evidence.values()) < CHANCE_AT_THE_FOOT:
        found[last[min(evidence, key=evidence.__getitem__) :]] = True
    return found


def head(figures: Figures, labels: Labels, live: Mask) -> Mask:
    """The labelled rows that begin the table, if together they sum up the rest."""
    rows = np.flatnonzero(live)
    first, below = np.split(rows, [np.argmin(labels[rows[: FOOT + 1]] > 0) if len(rows) else 0])
    chances = (figures.chance(row, below, STATISTICS[_MEANINGS[labels[row]]]) for row in first.tolist())
    found = np.zeros(len(live), bool)
    found[first] = len(below) >= FEWEST_SUMMED and _jointly(chances) < CHANCE_INSIDE
    return found


def _jointly(chances: Iterable[float]) -> float:
    return math.prod(chance if chance < 1 else UNPROVEN for chance in chances)


def unproven(columns: Sequence[Column], used: Mask) -> str:
    """A sentence on a last row that is fitted although it alone is called Total or Average; else empty."""
    rows = np.flatnonzero(used)
    last = (column.cells[rows[-1]] for column in columns if len(rows) and column.scan.present & Kind.TEXT)
    is_called_so = any(isinstance(cell, str) and _label(cell) in (_PLAIN_TOTAL, _MEAN) for cell in last)
    if not is_called_so or np.count_nonzero(labels_in(columns)[rows]) > 1:
        return ""
    row = columns[0].first_row + int(rows[-1])
    return (
        f"Row {row} is labelled as a total or an average, but its numbers are not those of the other rows, so it is "
        f"used as data. To leave it out, give {option_text('exclude', row)}."
    )


def _cannot_be_data(columns: Sequence[Column], row: int) -> bool:
    """Whether a row's label stands among numbers, or the row holds an error."""
    return any(
        column.scan.kinds[row] == Kind.ERROR
        or (column.scan.kinds[row] == Kind.WORD and column.kind == ColumnKind.STRAY)
        for column in columns
    )


def subtotals(figures: Figures, labels: Labels, live: Mask) -> Mask:
    """All the rows labelled as totals, or as means, if most of them sum up the rows next above, or next below."""
    found = np.zeros(len(live), bool)
    plain = np.flatnonzero(live & ~np.isin(labels, [_PLAIN_TOTAL, _TOTAL, _MEAN]))
    if not len(plain):
        return found
    groups = np.split(plain, np.flatnonzero(np.diff(plain) > 1)[:GROUPS_JUDGED] + 1)[:GROUPS_JUDGED]
    for label, stale in (_PLAIN_TOTAL, PERHAPS_STALE["plain total"]), (_TOTAL, None), (_MEAN, None):
        rows = np.flatnonzero(live & (labels == label))
        for step in (1, -1) if len(rows) and rows[0] < plain[-1] else ():
            pairs = [(row, group) for group in groups if (row := _next_to(group, rows, step)) is not None]
            chances = [figures.chance(row, group, SUM_OR_MEAN, stale) for row, group in pairs]
            if 2 * sum(chance < 1 for chance in chances) > len(chances) and math.prod(chances) < CHANCE_INSIDE:
                found[rows] = True
    return found


def _next_to(group: Positions, rows: Positions, step: int) -> int | None:
    """The one of these rows just below the group, or above it for a step of -1. A mean may stand between."""
    edge = int(group[-1] if step > 0 else group[0])
    return next((row for row in (edge + step, edge + 2 * step) if row in rows), None)
