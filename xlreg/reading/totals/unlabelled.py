"""Where to look for totals that no label calls so."""

import math

import numpy as np

from xlreg.cells.scan import Mask
from xlreg.reading.totals.agreement import (
    ANY_STATISTIC,
    FOOT,
    SD,
    SUM,
    SUM_OR_MEAN,
    Figures,
    Positions,
    Values,
    may_agree,
)
from xlreg.reading.totals.labelled import CHANCE_AT_THE_FOOT

CHANCE = 1e-5  # every table is searched, so nearly none must agree by chance
FEWEST_SUMMED = 4  # among fewer, as in 1, 2, 3, 6, sums are common
LONGEST_GROUP = 2000  # of rows that share a subtotal


def at_either_end(figures: Figures, live: Mask) -> tuple[Mask, Mask]:
    """A last row that is the sum or the mean of those above, or a first that is the sum; and the figures beside it."""
    summary, with_it = np.zeros((2, len(live)), bool)
    rows, y = _with_y(figures, live)
    if len(rows) <= FEWEST_SUMMED:
        return summary, with_it
    total, last, values = float(y.sum()), rows[-FOOT:].tolist(), y[-FOOT:].tolist()
    before = len(rows) - len(last)
    has_gap = last[-1] - last[0] >= len(last)
    for start in range(max(FEWEST_SUMMED - before, 1 if has_gap else len(last) - 2), len(last)):
        # Below a gap, a count or an SD may stand before the sum. With no gap, only one more figure may follow it.
        is_apart = last[start] > last[start - 1] + 1
        if not is_apart and start < len(last) - 2:
            continue
        for at in range(start, len(last) if is_apart else start + 1):
            above = rows[: before + start]
            is_close = may_agree(values[at], total - math.fsum(values[start:]), len(above))
            if (
                is_close
                and _others_may_agree(figures, last[at], above)
                and figures.chance(last[at], above, SUM_OR_MEAN) <= CHANCE
            ):
                summary[last[at]] = True
                for row in last[start:]:
                    with_it[row] = is_apart or figures.chance(row, above, ANY_STATISTIC) < CHANCE_AT_THE_FOOT
                return summary, with_it
    # A lone SD gives itself away by its digits, or by the gap above it.
    if has_gap or len(repr(values[-1])) > len(repr(values[-2])) + 2:
        is_close = abs(values[-1] - SD(y[:-1])) < 0.01 * abs(values[-1])
        summary[last[-1]] = is_close and figures.chance(last[-1], rows[:-1], [SD]) <= CHANCE
    if may_agree(float(y[0]), total - float(y[0]), 1) and _others_may_agree(figures, rows[0], rows[1:]):
        summary[rows[0]] = figures.chance(rows[0], rows[1:], [SUM]) <= CHANCE
    return summary, with_it


def _others_may_agree(figures: Figures, row: int, rows: Positions) -> bool:
    """A second quick test, on a few more columns, since a 0 or a small count is often near y's mean."""
    filled = [numbers for numbers in figures.numbers[1:4] if not math.isnan(numbers[row])]
    summed = ((float(numbers[row]), numbers[rows]) for numbers in filled)
    return not filled or any(
        may_agree(value, float(np.nansum(others)), max(int((~np.isnan(others)).sum()), 1)) for value, others in summed
    )


def subtotals(figures: Figures, live: Mask) -> Mask:
    """Sums that close one group after another from the first row on; or that head them, as in a pivot table."""
    found = np.zeros(len(live), bool)
    rows, _ = _with_y(figures, live)
    for order in (rows, rows[::-1]) if len(figures.columns) > 1 else ():
        ends, chance = [-1], 1.0
        while group := _first_group(figures, order[ends[-1] + 1 :][:LONGEST_GROUP]):
            ends, chance = [*ends, ends[-1] + group[0] + 1], chance * group[1]
        sums = order[ends[1:]]
        if len(sums) > 1 and chance < CHANCE and len(rows) - ends[-1] <= 2 * np.diff(ends).max():
            # Sums that are all alike are a design, such as 1, 2, 3, 6 again and again.
            found[sums] = all(np.ptp(numbers[sums]) != 0 for numbers in figures.numbers[:2])
            break
    return found


def _first_group(figures: Figures, rows: Positions) -> tuple[int, float] | None:
    """How many of the first rows, two or more, the next one is the sum of; and the chance of that."""
    y = figures.y[rows]
    for size in (np.abs(y.cumsum() - 2 * y) < 1e-9 * np.abs(y)).nonzero()[0][:FOOT].tolist():
        if size > 1 and (chance := figures.chance(rows[size], rows[:size], [SUM])) < 1:
            return size, chance
    return None


def _with_y(figures: Figures, live: Mask) -> tuple[Positions, Values]:
    (rows,) = (live & ~np.isnan(figures.y)).nonzero()
    return rows, figures.y[rows] if len(rows) < len(live) else figures.y
