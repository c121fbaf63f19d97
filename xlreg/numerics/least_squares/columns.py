"""The columns of a fit, and each pass over their rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics import precise
from xlreg.numerics.precise import Array, Pair

BLOCK_CELLS = 32_768  # so that a block and its temporaries stay in the processor's cache
PIECE_ROWS = 128  # few rows meet few of a category's levels, but with fewer than this BLAS loses its speed


class Piece(NamedTuple):
    rows: slice
    used: slice | NDArray[np.intp]  # the columns that are not all zero in those rows
    values: Pair  # of those columns


@dataclass(frozen=True)
class Columns:
    """Columns that are shifted and scaled exactly, a block of rows at a time, so that no copy of them is made."""

    pairs: Sequence[Pair]
    shift: Array
    scale: Array
    root_weights: Array | None

    @classmethod
    def spanning(
        cls, pairs: Sequence[Pair], least: Array, most: Array, intercept: bool, root_weights: Array | None
    ) -> "Columns":
        # A difference of floats within a factor of two is exact (Sterbenz). A column that spreads wider needs no shift.
        middle = least / 2 + most / 2
        shift = middle * (most - least <= np.abs(middle)) * intercept
        shift[:1] = 0
        return cls(pairs, shift, precise.unit_scale(np.maximum(most - shift, shift - least)), root_weights)

    @cached_property
    def shifted(self) -> slice | None:
        """The columns from the first that is shifted to the last. Often that is y alone."""
        (places,) = self.shift.nonzero()
        return slice(places[0], places[-1] + 1) if len(places) else None

    def blocks(self) -> Iterator[tuple[slice, Pair]]:
        step = block_rows(len(self.pairs))
        yield slice(0, step), self._first_block
        for start in range(step, len(self.pairs[0].high), step):
            yield slice(start, start + step), self._block(slice(start, start + step))

    @cached_property
    def _first_block(self) -> Pair:
        """It is kept, because it is usually the only one."""
        return self._block(slice(block_rows(len(self.pairs))))

    def _block(self, rows: slice) -> Pair:
        high, low = stacked(self.pairs, rows)
        if self.shifted:
            high[self.shifted] -= self.shift[self.shifted, None]
        high *= self.scale[:, None]
        return Pair(high, None if low is None else low * self.scale[:, None])

    def weighted(self, rows: slice, block: Array) -> Array:
        return block if self.root_weights is None else block * self.root_weights[rows]

    def pieces(self) -> Iterator[Piece]:
        return (piece for rows, block in self.blocks() for piece in pieces_of(block, rows))

    def gram(self) -> Pair:
        weights, size = self.root_weights, len(self.pairs)
        high, low = np.zeros((2, size, size))
        for rows, used, piece in self.pieces():
            at = used if isinstance(used, slice) else np.ix_(used, used)
            products = precise.gram(piece if weights is None else precise.multiply(piece, Pair(weights[rows])))
            high[at], low[at] = precise.add(Pair(high[at], low[at]), products)
        return Pair(high, low).tidied()

    def times(self, matrix: Array) -> Iterator[tuple[slice, Array]]:
        """The matrix times each piece, in plain floats."""
        across = matrix.T.copy()
        return ((rows, across[used].T @ piece.rounded) for rows, used, piece in self.pieces())

    def unshifted_lengths(self, gram: Array) -> Array:
        """They are right to within a factor of 3, which is near enough."""
        lengths: Array = np.sqrt(gram.diagonal())
        return lengths + np.abs(self.shift * self.scale) * lengths.item(0)

    def transformed(self, matrix: Array) -> "Columns":
        high, low = np.empty((2, len(matrix), len(self.pairs[0].high)))
        for rows, used, piece in self.pieces():
            high[:, rows], low[:, rows] = precise.matmul(Pair(matrix[:, used]), piece)
        return Columns(list(map(Pair, high, low)), np.zeros(len(matrix)), np.ones(len(matrix)), self.root_weights)

    def triangle(self) -> Array:
        """R of a plain QR. Merging the blocks' own triangles keeps the rounding from growing with the rows."""
        blocks = (self.weighted(rows, block.rounded) for rows, block in self.blocks())
        is_tall = block_rows(len(self.pairs)) > len(self.pairs)  # or a block's triangle would be no smaller than it
        return qr_triangle(np.hstack([qr_triangle(block).T if is_tall else block for block in blocks]))


def pieces_of(block: Pair, rows: slice) -> list[Piece]:
    """A category of many levels is nearly all zeros, so that small pieces spare most of the work."""
    width, height = block.high.shape
    if width > 2 * PIECE_ROWS:
        starts = range(0, height, PIECE_ROWS)
        filled = np.logical_or.reduceat(block.rounded != 0, starts, axis=1)
        if filled.mean() < 0.5:
            return [
                Piece(
                    slice(rows.start + start, rows.start + start + PIECE_ROWS),
                    used,
                    block.part(np.s_[used, start : start + PIECE_ROWS]),
                )
                for start, used in zip(starts, map(np.flatnonzero, filled.T), strict=True)
            ]
    return [Piece(rows, slice(None), block)]


def block_rows(width: int) -> int:
    """A multiple of PIECE_ROWS, so that no piece reaches into the next block."""
    return max(8, BLOCK_CELLS // width // PIECE_ROWS) * PIECE_ROWS


def stacked(pairs: Sequence[Pair], rows: slice = slice(None)) -> Pair:
    high = np.array([pair.high[rows] for pair in pairs])
    if all(pair.low is None for pair in pairs):
        return Pair(high)
    zeros = np.zeros(high.shape[1])
    return Pair(high, np.array([zeros if pair.low is None else pair.low[rows] for pair in pairs]))


def qr_triangle(columns: Array) -> Array:
    """R, for columns that are given as rows.

    Without a BLAS, as in a browser, long sums round too much to tell a dependent column. So blocks merge in stages.
    """
    rows, width = columns.T, len(columns)
    step = max(128, 4 * width)
    while len(rows) > step:
        whole = len(rows) // step * step
        triangles = np.asarray(np.linalg.qr(rows[:whole].reshape(-1, step, width), mode="r"))
        rows = np.vstack([triangles.reshape(-1, width), rows[whole:]])
    return np.asarray(np.linalg.qr(rows, mode="r"))
