"""Totals have one rule: a row sums up others when its numbers agree with theirs better than chance would.

A label such as Total or Mean makes less evidence enough, but is never enough alone.
"""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from xlreg.cells.contents import Kind
from xlreg.cells.vocabulary import SUMMARY_LABELS
from xlreg.errors import Choice, XlregError
from xlreg.numerics.precise import Indices, Mask
from xlreg.reading.column_kinds import ColumnKind
from xlreg.reading.columns import Column
from xlreg.reading.totals.chance import ANY_STATISTIC, SD, STATISTICS, SUM, SUM_OR_MEAN, Figures, Stale
from xlreg.spelling import option_text

# Chosen so that seeded random tables with such words for labels are fitted whole (tests/reading/test_properties.py).
# Inside a table there are many more rows that might agree by chance. With no label, every table is searched.
CHANCE_AT_THE_FOOT, CHANCE_INSIDE, CHANCE_UNLABELLED = 0.02, 5e-5, 1e-5
# By label. A large company that is called Total Energies looks like the second sort, so there the user is asked.
SURELY_STALE = {"plain total": Stale(1e-5, 0.9, 1.1), "total": Stale(1e-2, 0.95, 1.05)}
PERHAPS_STALE = {"plain total": Stale(1e-5, 0.6, math.inf), "total": Stale(1e-2, 0.6, math.inf)}
UNPROVEN = 5  # how much a later row that is not borne out counts against those above it
FEWEST_SUMMED = 3  # a mean of two rows is a mid-point, which data often has
FEWEST_UNLABELLED = 4  # among fewer, as in 1, 2, 3, 6, sums are common
FOOT = 12  # the last rows, among which a table's figures are sought
GROUPS_JUDGED = 20  # the first subtotals speak for the rest
LONGEST_GROUP = 2000  # of rows that share a subtotal

Labels = NDArray[np.int8]  # for each row, a position in _MEANINGS
_MEANINGS = ("", *SUMMARY_LABELS)
_PLAIN_TOTAL, _TOTAL, _MEAN = map(_MEANINGS.index, ("plain total", "total", "mean"))
_ANY_LABEL = "(?i)" + "|".join(label.pattern for label in SUMMARY_LABELS.values())


def total_rows(columns: Sequence[Column], judged: Sequence[Column], aside: Mask, choice: str | None) -> Mask:
    """Return the rows to leave out. Labelled ones at the foot go; any other is refused unless `choice` is drop.

    Any of the columns may hold a label. The numbers of `judged`, y first, decide. The rows `aside` are left out
    already, but a total may count them.
    """
    found = np.zeros(len(aside), bool)
    found[-1] = any(c.area.totals_row and not c.across and c.area.height - c.start == len(found) for c in columns)
    if choice == "keep":
        return found
    figures = Figures(judged, aside)

    def ask(rows: list[int], finding: str) -> None:
        if choice != "drop" and (doubtful := [row for row in rows if not (aside[row] or found[row])]):
            raise XlregError(
                f"{finding.format(columns[0].first_row + doubtful[0])}. Use {option_text('totals', 'drop')} "
                f"to leave such rows out, or {option_text('totals', 'keep')} if they are data.",
                [Choice("Leave the totals out", {"totals": "drop"}), Choice("They are data", {"totals": "keep"})],
                figures.columns[0].places(np.isin(np.arange(len(found)), doubtful)) if figures.columns else (),
            )
        if rows:
            found[rows] = True

    if np.count_nonzero(labels := _labels_in(columns)):
        subtotals = _subtotals(figures, labels, ~found)
        perhaps = _foot(figures, labels, ~found, subtotals, PERHAPS_STALE)
        found[_foot(figures, labels, ~found, subtotals, SURELY_STALE)] = True
        ask(perhaps, "Row {} is labelled like a total, and is large, but it is not the sum of the other rows")
        ask(_head(figures, labels, ~found), "By its label and its numbers, row {} sums up the rows below")
        ask(subtotals, "The label of row {} calls it a total, and it sums up the rows next to it")
    if figures.columns:
        ask(_bare_subtotals(figures, figures.filled(~found)), "Row {} is the sum of a group of rows, and so are others")
        ask(_bare_ends(figures, figures.filled(~found)), "Row {} is the sum, the mean or the SD of the other rows")
    return found


def unproven(columns: Sequence[Column], used: Mask) -> str:
    """Return a sentence on a last row that is fitted although it alone is called Total or Average, if there is one."""
    rows = np.flatnonzero(used)
    last = (column.cells[rows[-1]] for column in columns if len(rows) and column.scan.present & Kind.TEXT)
    is_called_so = any(isinstance(cell, str) and _label(cell) in (_PLAIN_TOTAL, _MEAN) for cell in last)
    if not is_called_so or np.count_nonzero(_labels_in(columns)[rows]) > 1:
        return ""
    row = columns[0].first_row + int(rows[-1])
    return (
        f"Row {row} is labelled as a total or an average, but its numbers are not those of the other rows, so it is "
        f"used as data. To leave it out, give {option_text('exclude', row)}."
    )


def _labels_in(columns: Sequence[Column]) -> Labels:
    labels = np.zeros(len(columns[0].cells), np.int8)
    for column in columns:
        if column.scan.present & Kind.TEXT and any(said := list(map(_label, column.scan.shapes))):
            labels = np.where(labels, labels, np.array(said, np.int8)[column.scan.shape_codes])
    return labels


def _label(text: str) -> int:
    text = text.strip().replace("_", " ")
    if not re.fullmatch(_ANY_LABEL, text):
        return 0
    return next(_MEANINGS.index(meaning) for meaning, label in SUMMARY_LABELS.items() if label.fullmatch(text))


def _foot(figures: Figures, labels: Labels, live: Mask, subtotals: list[int], stale: Mapping[str, Stale]) -> list[int]:
    """Return the labelled rows that end the table, from the one where the evidence is strongest."""
    valued = np.any([column.scan.where(Kind.VALUES) for column in figures.judged], axis=0)
    end = int(np.flatnonzero(live & valued & (labels == 0)).max(initial=0))
    last = [row for row in np.flatnonzero(live & (labels > 0))[-FOOT:].tolist() if row > end]
    sure = [row for row in last if row in subtotals or any(_cannot_be_data(column, row) for column in figures.judged)]
    is_data = live.copy()
    is_data[subtotals + sure] = False
    least, likeliest = CHANCE_AT_THE_FOOT, []
    for at, start in enumerate(last):
        above = np.flatnonzero(is_data[:start])
        meanings = [(row, _MEANINGS[labels[row]]) for row in last[at:]]
        chances = [figures.chance(row, above, STATISTICS[each], stale.get(each)) for row, each in meanings]
        # Where rows of data have such labels too, the last needs as much evidence as one inside the table.
        chance = _jointly(chances) * (CHANCE_AT_THE_FOOT / CHANCE_INSIDE if labels[start] in labels[above] else 1)
        if chances[0] < 1 and chance < least and len(above) >= FEWEST_SUMMED - (labels[start] == _PLAIN_TOTAL):
            least, likeliest = chance, last[at:]
    return sorted({*sure, *likeliest})


def _cannot_be_data(column: Column, row: int) -> bool:
    """Tell whether the cell is a label that stands among numbers, or an error."""
    kind = int(column.scan.kinds[row])
    return kind == Kind.ERROR or (kind == Kind.WORD and column.kind == ColumnKind.STRAY)


def _head(figures: Figures, labels: Labels, live: Mask) -> list[int]:
    """Return the labelled rows that begin the table, if together they sum up the rest."""
    rows = np.flatnonzero(live)
    first, below = np.split(rows, [np.argmin(labels[rows[: FOOT + 1]] > 0) if len(rows) else 0])
    chances = (figures.chance(row, below, STATISTICS[_MEANINGS[labels[row]]]) for row in first.tolist())
    return list(first.tolist()) if len(below) >= FEWEST_SUMMED and _jointly(chances) < CHANCE_INSIDE else []


def _jointly(chances: Iterable[float]) -> float:
    return math.prod(chance if chance < 1 else UNPROVEN for chance in chances)


def _subtotals(figures: Figures, labels: Labels, live: Mask) -> list[int]:
    """Return all the rows labelled as totals, or as means, if most of them sum up the rows next above, or below."""
    found = set[int]()
    plain = np.flatnonzero(live & ~np.isin(labels, [_PLAIN_TOTAL, _TOTAL, _MEAN]))
    groups = np.split(plain, np.flatnonzero(np.diff(plain) > 1)[:GROUPS_JUDGED] + 1)[:GROUPS_JUDGED]
    for label, stale in (_PLAIN_TOTAL, PERHAPS_STALE["plain total"]), (_TOTAL, None), (_MEAN, None):
        rows = np.flatnonzero(live & (labels == label))
        for step in (1, -1) if len(rows) and len(plain) and rows[0] < plain[-1] else ():
            pairs = [(row, group) for group in groups if (row := _next_to(group, rows, step)) is not None]
            chances = [figures.chance(row, group, SUM_OR_MEAN, stale) for row, group in pairs]
            if 2 * sum(chance < 1 for chance in chances) > len(chances) and math.prod(chances) < CHANCE_INSIDE:
                found.update(rows.tolist())
    return sorted(found)


def _next_to(group: Indices, rows: Indices, step: int) -> int | None:
    """Return the one of these rows just below the group, or above it for a step of -1. A mean may stand between."""
    edge = int(group[-1] if step > 0 else group[0])
    return next((row for row in (edge + step, edge + 2 * step) if row in rows), None)


def _bare_ends(figures: Figures, rows: Indices) -> list[int]:
    """Return an unlabelled last row that sums up the rest, with the figures beside it, or a first that is their sum."""
    with_y = rows[~np.isnan(figures.y[rows])] if np.isnan(figures.y).any() else rows
    if len(with_y) <= FEWEST_UNLABELLED:
        return []
    first, last = int(with_y[0]), with_y[max(len(with_y) - FOOT, FEWEST_UNLABELLED - 1) :].tolist()
    for at in range(1, len(last)):
        # Below a gap, a count or an SD may stand before the sum. With no gap, only one more figure may follow it.
        is_apart = last[at] > last[at - 1] + 1
        if not is_apart and at < len(last) - 2:
            continue
        above, below = rows[: rows.searchsorted(last[at])], last[at:]
        for row in below if is_apart else below[:1]:
            if figures.may_sum_up(row, above) and figures.chance(row, above, SUM_OR_MEAN) <= CHANCE_UNLABELLED:
                is_figure = is_apart or figures.chance(below[-1], above, ANY_STATISTIC) < CHANCE_AT_THE_FOOT
                return [row, *below] if is_figure else [row]
    # A lone SD gives itself away by its digits, or by the gap above it.
    before, value = figures.y[last[-2:]].tolist()
    stands_out = last[-1] - last[0] >= len(last) or len(repr(value)) > len(repr(before)) + 2
    is_close = stands_out and abs(value - SD(figures.y[with_y[:-1]])) < 0.01 * abs(value)
    if is_close and figures.chance(last[-1], rows[rows < last[-1]], [SD]) <= CHANCE_UNLABELLED:
        return [last[-1]]
    rest = rows[rows.searchsorted(first) + 1 :]
    is_sum = figures.may_sum_up(first, rest) and figures.chance(first, rest, [SUM]) <= CHANCE_UNLABELLED
    return [first] if is_sum else []


def _bare_subtotals(figures: Figures, rows: Indices) -> list[int]:
    """Return unlabelled sums that close one group after another, or that head them, as in a pivot table."""
    for order in (rows, rows[::-1]) if len(figures.columns) > 1 else ():
        ends, chance = [-1], 1.0
        while group := _first_group(figures, order[ends[-1] + 1 :][:LONGEST_GROUP]):
            ends, chance = [*ends, ends[-1] + group[0] + 1], chance * group[1]
        if len(ends) > 2 and chance < CHANCE_UNLABELLED and len(rows) - ends[-1] <= 2 * np.diff(ends).max():
            sums = sorted(order[ends[1:]].tolist())
            # Sums that are all alike are a design, such as 1, 2, 3, 6 again and again.
            return sums if all(np.ptp(numbers[sums]) != 0 for numbers in figures.numbers[:2]) else []
    return []


def _first_group(figures: Figures, rows: Indices) -> tuple[int, float] | None:
    """Return how many of the first rows, two or more, the next one is the sum of; and the chance of that."""
    y = figures.y[rows]
    y[np.isnan(y)] = 0
    for size in (np.abs(y.cumsum() - 2 * y) < 1e-9 * np.abs(y)).nonzero()[0][:FOOT].tolist():
        if size > 1 and (chance := figures.chance(rows[size], rows[:size], [SUM])) < 1:
            return size, chance
    return None
