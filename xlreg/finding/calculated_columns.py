"""Were a column's numbers worked out from other columns, as a log, a product or a squared error is?"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from xlreg.numerics.precise import Array, Indices
from xlreg.reading.totals.chance import last_digit

LOGS: tuple[Callable[[Array], Array], ...] = (np.log, np.log10, np.log2, np.log1p)
FEWEST_ROWS = 4  # and one more for whole numbers, which else fit some formula by chance
SAMPLE = 12  # rows that show how a column was rounded
FEWEST_RANKED = 10  # among fewer rows, settings 1, 2, 3 may well be in the order of their results
MANY_ROWS = 200  # that show a formula beyond doubt
# Agreement after rounding means something only if the column spans many steps of its last digit. A line is fitted to
# the column, and a good instrument comes close to one, so it needs far more.
FEWEST_STEPS, FEWEST_STEPS_OF_A_LINE = 20, 1000


@np.errstate(all="ignore")
def sources_of(target: Array, others: Sequence[Array]) -> set[int]:
    """Return the positions of the columns that give the target by a simple formula, if any do."""
    rows = np.flatnonzero(~np.isnan(target))
    spread, first = rows[:: max(len(rows) // MANY_ROWS, 1)], rows[:MANY_ROWS]
    is_too_short = len(rows) < FEWEST_ROWS + (not (target[rows[:SAMPLE]] % 1).any())
    if is_too_short or not others or not np.ptp(target[spread]):  # any column divided by itself gives a flag's ones
        return set()
    tolerance = _tolerance(target[rows[:: max(len(rows) // SAMPLE, 1)]])
    columns = np.array([other[spread] for other in others])
    for used in _fitting(target[spread], columns, tolerance):
        if len(set(columns[used[0]].tolist())) > 2:
            return set(used)
    for at, other in enumerate(others):
        is_running = _runs_along(target[first], other, first, tolerance)
        if is_running or _is_square_of_rounded(target[first], other[first], tolerance) or _is_rank_of(target, other):
            return {at}
    # The last column may be converted to other units. Fitted values come from the columns before it, which is y.
    for used in [len(others) - 1], range(len(others) - 1):
        if used and _is_linear_in(target[first], [others[at][first] for at in used]):
            return set(used)
    return set()


def _fitting(target: Array, columns: Array, tolerance: float) -> Iterator[Sequence[int]]:
    """Yield the columns of each formula that gives the target: of one, of two, or the sum or the mean of the last."""
    a, b = columns[:, None], columns
    of_one = (*(log(b) for log in LOGS), np.sqrt(b), b**2, 1 / b, b * b * b)
    gap, ratio = a - b, a / b
    for values in (*of_one, a + b, gap, a * b, ratio, np.abs(gap), gap**2, 100 * ratio, gap / a, np.abs(gap) / a):
        fits = (np.abs(values - target) <= tolerance).all(axis=-1)
        yield from np.argwhere(fits).tolist() if fits.any() else ()
    for count, total in enumerate(columns[::-1].cumsum(axis=0)[1:], 2):
        if _agree(target, total, tolerance) or _agree(target, total / count, tolerance):
            yield range(len(columns) - count, len(columns))


def _runs_along(target: Array, other: Array, rows: Indices, tolerance: float) -> bool:
    """Tell whether the target is a running total, a change from the row above, or a share of the column's sum."""
    values, above = other[rows], np.where(rows > 0, other[rows - 1], np.nan)
    shares, growth = values / np.nansum(other), values / above - 1
    formulas = np.array([values.cumsum(), values - above, shares, 100 * shares, growth, 100 * growth])
    return bool((np.abs(formulas - target) <= tolerance).all(axis=1).any())


def _is_square_of_rounded(target: Array, other: Array, tolerance: float) -> bool:
    """A text file has a residual as it was shown, but its square was worked out from all the digits."""
    if not other.min() < 0 <= target.min() or np.isnan(other).any():
        return False
    digit = _tolerance(other[:SAMPLE])
    return bool((np.abs(other**2 - target) <= tolerance + 2 * digit * np.abs(other) + digit**2).all())


def _is_rank_of(target: Array, other: Array) -> bool:
    """The target may rank the other from either end, as RANK does. 1, 2, 3 beside sorted data is no proof."""
    count = len(target)
    spans_the_ranks = count >= FEWEST_RANKED and target.min() == 1 and count / 2 < target.max() <= count
    if not spans_the_ranks or (np.diff(target) >= 0).all():
        return False
    return any(np.array_equal(np.searchsorted(np.sort(each), each) + 1, target) for each in (other, -other))


def _is_linear_in(target: Array, others: Sequence[Array]) -> bool:
    design = np.column_stack([np.ones(len(target)), *others])
    has_room = len(target) >= design.shape[1] + 3 and len(set(target.tolist())) > design.shape[1]
    if not (has_room and np.isfinite(design).all()):
        return False
    tolerance = 2 * _tolerance(target[:SAMPLE], FEWEST_STEPS_OF_A_LINE)
    return _agree(target, design @ np.linalg.lstsq(design, target)[0], tolerance)


def is_log_of(target: Array, other: Array) -> bool:
    (rows,) = (~np.isnan(target[:MANY_ROWS]) & (other[:MANY_ROWS] > 0)).nonzero()
    if len(rows) < FEWEST_ROWS or not other[rows[0]] > target[rows[0]] - 1:  # a log is less than its number
        return False
    logs = [log for log in LOGS if abs(log(other[rows[0]]) - target[rows[0]]) < 0.06]
    tolerance = _tolerance(target[rows[:SAMPLE]]) if logs else 0
    return any(_agree(target[rows], log(other[rows]), tolerance) for log in logs) and len(set(other[rows])) > 2


def _tolerance(values: Array, steps: int = FEWEST_STEPS) -> float:
    digit = min(1, *map(last_digit, values.tolist()))
    rounding = 0.51 * digit if np.ptp(values) >= steps * digit else 0
    return float(rounding + 1e-9 * np.abs(values).max())


def _agree(target: Array, values: Array, tolerance: float) -> bool:
    return bool((np.abs(values - target) <= tolerance).all())
