"""Pairs of plain floats give arithmetic with about twice the digits of one.

A number is a pair, high + low, whose low part holds what rounding took from the high one. `np.longdouble` is no
substitute: on Windows it is an ordinary float.
"""

import math
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.intp]  # positions of rows, or the codes of their levels
Mask: TypeAlias = NDArray[np.bool_]

TYPED_ROWS = 5_000  # among more rows, the roundings of typed decimals average out
_POWERS_OF_TEN = np.array([float(10**power) for power in range(23)])  # all that a float holds exactly

# NaN is how an undefined statistic is carried, so making one is no cause for a warning. Each way into the
# engine is quiet, such as a formula's call and each stage of a report, and nothing inside need be.
quiet = np.errstate(all="ignore")


class Pair:
    def __init__(self, high: Array, low: Array | None = None) -> None:
        self.high, self.low = high, low  # None stands for zeros

    def __len__(self) -> int:
        return len(self.high)

    @property
    def rounded(self) -> Array:
        return self.high if self.low is None else self.high + self.low

    def tidied(self) -> "Pair":
        return self if self.low is None else Pair(*two_sum(self.high, self.low))

    def part(self, where: Any) -> "Pair":
        return Pair(self.high[where], None if self.low is None else self.low[where])

    def scaled(self, factor: Array | float) -> "Pair":
        """The product is exact if the factor is a power of two, or zero."""
        return Pair(self.high * factor, None if self.low is None else self.low * factor)


class Sparse(Pair):
    """A column that is nearly all zeros, as that of one level among many is, keeps only its other rows."""

    def __init__(self, column: Pair) -> None:
        self.length, self.rows = len(column), np.flatnonzero(column.high != 0)
        self.values = column.part(self.rows)

    def __len__(self) -> int:
        return self.length

    @property
    def high(self) -> Array:  # type: ignore[override]
        return self._filled(self.values.high)

    @property
    def low(self) -> Array | None:  # type: ignore[override]
        return None if self.values.low is None else self._filled(self.values.low)

    def part(self, where: Any) -> "Sparse":
        return Sparse(super().part(where))

    def _filled(self, values: Array) -> Array:
        column = np.zeros(self.length)
        column[self.rows] = values
        return column


def two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """Return the rounded sum and its exact error (Knuth)."""
    total = a + b
    from_b = total - a
    return total, (a - (total - from_b)) + (b - from_b)


def two_product(a: Array, b: Array | float) -> tuple[Array, Array]:
    """Return the rounded product and its exact error (Dekker): halves of 26 bits multiply without rounding."""
    product = a * b
    (a1, a2), (b1, b2) = _halves(a), _halves(b)
    return product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2


def add(a: Pair, b: Pair) -> Pair:
    total, error = two_sum(a.high, b.high)
    return Pair(total, _plus(_plus(error, a.low), b.low))


def multiply(a: Pair, b: Pair) -> Pair:
    product, error = two_product(a.high, b.high)
    if a.low is not None:
        error += a.low * b.high
    if b.low is not None:
        error += a.high * b.low
    return Pair(product, error)


def gram(a: Pair) -> Pair:
    """Return a a', to about 78 bits. The heads carry nearly all of it, and they multiply exactly."""
    head = _head(a.high)
    tail = _plus(a.high - head, a.low)
    exact = head @ head.T
    head += a.rounded
    rest = head @ tail.T
    return Pair(exact, (rest + rest.T) / 2)


def matmul(a: Pair, b: Pair) -> Pair:
    """Return a b, to about 100 bits of |row| |column|. Each is cut in three, and the largest products are exact."""
    a1, a2, a3 = _slices(a.high, a.low)
    b1, b2, b3 = (piece.T for piece in _slices(b.high.T, None if b.low is None else b.low.T))
    total, first_error = two_sum(a1 @ b1, a1 @ b2)
    total, second_error = two_sum(total, a2 @ b1)
    return Pair(*two_sum(total, first_error + second_error + (a1 @ b3 + a2 @ (b2 + b3) + a3 @ b.rounded)))


def row_sums(a: Pair) -> Array:
    """Add up each row, with only one rounding."""
    parts = a.high if a.low is None else np.concatenate([a.high, a.low], axis=1)
    return np.array(list(map(math.fsum, parts.tolist())))


def as_typed(*columns: Array) -> list[Pair]:
    """Recover the decimals that were typed, in each column of short decimals: 0.1, not the float nearest to it."""
    if not columns or not 0 < len(columns[0]) <= TYPED_ROWS:
        return list(map(Pair, columns))
    step = 4 * TYPED_ROWS // len(columns[0])
    return [
        pair for start in range(0, len(columns), step) for pair in _as_typed(np.array(columns[start : start + step]))
    ]


def _as_typed(values: Array) -> list[Pair]:
    places = 14 - np.floor(np.log10(np.abs(values).max(axis=1, keepdims=True)))
    unit = _POWERS_OF_TEN.take(places.astype(np.intp), mode="clip")  # any unit suits zeros, and none suits NaN
    scaled, error = two_product(values, unit)
    digits = np.rint(scaled)
    low = (digits - scaled - error) / unit
    typed = (digits / unit == values).all(axis=1) & low.any(axis=1)
    return [Pair(values[at], low[at] if is_typed else None) for at, is_typed in enumerate(typed.tolist())]


@quiet
def lengths(rows: Array) -> Array:
    """Measure along the last axis, also where the squares would overflow, as they do for EXP(0.2*year)."""
    found = np.asarray(np.sqrt(np.vecdot(rows, rows)))
    if (is_extreme := (found < 1e-140) | (found > 1e140)).any():
        found[is_extreme] = np.hypot.reduce(rows[is_extreme], axis=-1, initial=0.0)
    return found[()]


def unit_scale(size: Array) -> Array:
    """Return the power of two that brings each size just below 1. Scaling by it changes no digit."""
    return np.ldexp(1.0, -np.maximum(np.frexp(size)[1], -1000))


def _plus(a: Array, b: Array | None) -> Array:
    return a if b is None else a + b


def _halves(a: Any) -> tuple[Any, Any]:
    spread = a * (2.0**27 + 1)
    top = spread - (spread - a)
    return top, a - top


def _head(rows: Array) -> Array:
    """Round each row to 26 bits below its length (after Ozaki, Ogita, Oishi and Rump).

    By Cauchy-Schwarz every partial sum in the product of two such rows fits in 53 bits, so BLAS makes no error in
    it, in whatever order it adds.
    """
    lever = np.ldexp(1.5 * 2**26, np.frexp(np.sqrt(np.vecdot(rows, rows)))[1])[:, None]
    head: Array = rows + lever
    head -= lever
    return head


def _slices(high: Array, low: Array | None) -> tuple[Array, Array, Array]:
    first = _head(high)
    rest = high - first
    second = _head(_plus(rest, low))
    return first, second, _plus(rest - second, low)
