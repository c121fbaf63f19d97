"""Whether a column's numbers were worked out from other columns, as a log, a product or a squared error is."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from xlreg.numerics.precise import Array
from xlreg.reading.totals.agreement import Positions, last_digit

LOGS: tuple[Callable[[Array], Array], ...] = (np.log, np.log10, np.log2, np.log1p)
_OF_ONE: tuple[Callable[[Array], Array], ...] = (*LOGS, np.sqrt, np.square, np.reciprocal, lambda a: a**3)
_OF_TWO: tuple[Callable[[Array, Array], Array], ...] = (
    *(np.add, np.subtract, np.multiply, np.divide),
    lambda a, b: np.abs(a - b),
    lambda a, b: (a - b) ** 2,
    lambda a, b: 100 * a / b,
    lambda a, b: (a - b) / a,
    lambda a, b: np.abs(a - b) / a,
)
NEAREST = 24  # columns that are tried as sources
FEWEST_ROWS = 4  # and one more for whole numbers, which else fit some formula by chance
SAMPLE = 12  # rows on which each formula is tried first
FEWEST_RANKED = 10  # among fewer rows, settings 1, 2, 3 may well be in the order of their results
MANY_ROWS = 200  # that show a log or a line beyond doubt
# Agreement after rounding means something only if the column spans many steps of its last digit. A line is fitted to
# the column, and a good instrument comes close to one, so it needs far more.
FEWEST_STEPS, FEWEST_STEPS_OF_A_LINE = 20, 1000


def sources_of(target: Array, others: Sequence[Array]) -> set[int]:
    """The positions of the columns that give the target; none if no simple formula does."""
    rows = np.flatnonzero(~np.isnan(target))
    if len(rows) < FEWEST_ROWS + (not (target[rows[:SAMPLE]] % 1).any()) or not others:
        return set()
    offset, sample = max(len(others) - NEAREST, 0), rows[:: max(len(rows) // SAMPLE, 1)]
    if not np.ptp(target[rows]):  # any column divided by itself gives a flag's ones
        return set()
    others, tolerance = others[offset:], _tolerance(target, sample)
    few = np.array([other[sample] for other in others])
    with np.errstate(all="ignore"):
        for used, formula in _candidates(target[sample], few, tolerance):
            values = [others[at][rows] for at in used]
            if _agree(target[rows], formula(*values), tolerance) and len(set(values[0].tolist())) > 2:
                return {offset + at for at in used}
        rows = rows[:MANY_ROWS]
        for at, other in enumerate(others):
            if (
                _runs_along(target[rows], other, rows, tolerance)
                or _is_square_of_rounded(target[rows], other[rows], tolerance)
                or _is_rank_of(target, other)
            ):
                return {offset + at}
    # The last column may be converted to other units. Fitted values come from the columns before it, which is y.
    for used in range(len(others) - 1, len(others)), range(len(others) - 1):
        if used and _is_linear_in(target[rows], [others[at][rows] for at in used]):
            return {offset + at for at in used}
    return set()


def _runs_along(target: Array, other: Array, rows: Positions, tolerance: float) -> bool:
    """Whether the target is a running total, a change from the row above, or a share of the column's sum."""
    values, above = other[rows], np.where(rows > 0, other[rows - 1], np.nan)
    shares, growth = values / np.nansum(other), values / above - 1
    formulas = np.array([values.cumsum(), values - above, shares, 100 * shares, growth, 100 * growth])
    return bool((np.abs(formulas - target) <= tolerance).all(axis=1).any())


def _is_square_of_rounded(target: Array, other: Array, tolerance: float) -> bool:
    """A text file has a residual as it was shown, but its square was worked out from all the digits."""
    if not other.min() < 0 <= target.min() or np.isnan(other).any():
        return False
    digit = _tolerance(other, np.arange(min(len(other), SAMPLE)))
    return bool((np.abs(other**2 - target) <= tolerance + 2 * digit * np.abs(other) + digit**2).all())


def _is_rank_of(target: Array, other: Array) -> bool:
    """Whether the target ranks the other, from either end, as RANK does. 1, 2, 3 beside sorted data is no proof."""
    count = len(target)
    if (
        count < FEWEST_RANKED
        or not count / 2 < target.max() <= count
        or target.min() != 1
        or (np.diff(target) >= 0).all()
    ):
        return False
    return any(np.array_equal(np.searchsorted(np.sort(each), each) + 1, target) for each in (other, -other))


def _is_linear_in(target: Array, others: Sequence[Array]) -> bool:
    design = np.column_stack([np.ones(len(target)), *others])
    if (
        len(target) < design.shape[1] + 3
        or not np.isfinite(design).all()
        or len(set(target.tolist())) <= design.shape[1]
    ):
        return False
    tolerance = 2 * _tolerance(target, np.arange(min(len(target), SAMPLE)), FEWEST_STEPS_OF_A_LINE)
    return _agree(target, design @ np.linalg.lstsq(design, target)[0], tolerance)


def is_log_of(target: Array, other: Array) -> bool:
    (rows,) = (~np.isnan(target[:MANY_ROWS]) & (other[:MANY_ROWS] > 0)).nonzero()
    if len(rows) < FEWEST_ROWS or not other[rows[0]] > target[rows[0]] - 1:  # a log is less than its number
        return False
    first = [abs(log(other[rows[0]]) - target[rows[0]]) for log in LOGS]
    logs = [log for log, miss in zip(LOGS, first, strict=True) if miss < 0.06]
    tolerance = _tolerance(target, rows[:SAMPLE]) if logs else 0
    return any(_agree(target[rows], log(other[rows]), tolerance) for log in logs) and len(set(other[rows])) > 2


def _tolerance(target: Array, sample: Positions, steps: int = FEWEST_STEPS) -> float:
    values = target[sample]
    digit = min(1, *map(last_digit, values.tolist()))
    rounding = 0.51 * digit if np.ptp(values) >= steps * digit else 0
    return float(rounding + 1e-9 * np.abs(values).max())


def _agree(target: Array, values: Array, tolerance: float) -> bool:
    return bool((np.abs(values - target) <= tolerance).all())


def _candidates(target: Array, few: Array, tolerance: float) -> Iterator[tuple[Sequence[int], Callable[..., Array]]]:
    """The formulas that fit the sample, each with the columns that it takes."""

    def fitting(values: Array) -> list[list[int]]:
        fits = (np.abs(values - target) <= tolerance).all(axis=-1)
        positions: list[list[int]] = np.argwhere(fits).tolist() if fits.any() else []
        return positions

    for of_one in _OF_ONE:
        yield from ((used, of_one) for used in fitting(of_one(few)))
    for of_two in _OF_TWO:
        yield from ((used, of_two) for used in fitting(of_two(few[:, None], few)))
    for count in range(2, len(few) + 1):
        for divisor in (1, count):  # the sum and the mean of the last columns
            if _agree(target, few[-count:].sum(axis=0) / divisor, tolerance):
                yield range(len(few) - count, len(few)), partial(_sum_over, divisor)


def _sum_over(divisor: int, *columns: Array) -> Array:
    return np.array(np.sum(columns, axis=0) / divisor)
