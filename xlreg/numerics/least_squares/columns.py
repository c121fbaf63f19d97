"""Each pass over the rows of a fit's columns takes a piece at a time, and so copies no column."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from xlreg.numerics import precise
from xlreg.numerics.precise import Array, Indices, Pair, Sparse

Places: TypeAlias = slice | Indices

PIECE_CELLS = 32_768  # so that a piece and its temporaries stay in the processor's cache
FEWEST_ROWS = 1024  # in a piece, or BLAS loses its speed
SPARSE_ROWS = 512  # few rows meet few of a category's levels


class Piece(NamedTuple):
    rows: Places
    used: Places  # the columns that are not all zero in those rows
    values: Pair  # a row for each of those columns


def square(used: Places) -> Any:
    """Index the products of these columns with each other, in a matrix of the products of all."""
    return (used, used) if isinstance(used, slice) else np.ix_(used, used)


class Matrix:
    """It hands out columns by their rows. Of the sparse ones, a piece has only those that its rows need."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        self.n, self.width = len(pairs[0]), len(pairs)
        self.dense = {at: pair for at, pair in enumerate(pairs) if not isinstance(pair, Sparse)}
        self.sparse = {at: pair for at, pair in enumerate(pairs) if isinstance(pair, Sparse)}
        self.has_low = any(pair.low is not None for pair in self.dense.values())
        self.step = SPARSE_ROWS if self.sparse else max(FEWEST_ROWS, PIECE_CELLS // self.width)
        if self.sparse:
            self._list_by_row()

    def _list_by_row(self) -> None:
        """Row i has the cells from `starts[i]` to `starts[i + 1]`, each with its column, high part and low part."""
        rows = np.concatenate([pair.rows for pair in self.sparse.values()])
        order, values = np.argsort(rows, kind="stable"), [pair.values for pair in self.sparse.values()]
        self.starts = np.searchsorted(rows[order], np.arange(self.n + 1))
        self.owners = np.repeat(list(self.sparse), list(map(len, values)))[order]
        self.cells = np.hstack([[each.high, 0 * each.high if each.low is None else each.low] for each in values])
        self.cells = self.cells[:, order]

    def pieces(self) -> Iterator[Piece]:
        """Rows of one level go together. The rarest levels decide, since they are those of the largest category."""
        parts: list[Places] = [slice(start, start + self.step) for start in range(0, self.n, self.step)]
        if self.sparse:
            levels = np.zeros(self.n, np.intp)
            for at, pair in sorted(self.sparse.items(), key=lambda item: -len(item[1].rows)):
                levels[pair.rows] = at
            order = np.argsort(levels, kind="stable")
            parts = [order[part] for part in parts]
        return map(self.piece, parts)

    def piece(self, rows: Places) -> Piece:
        high, low = np.array([pair.high[rows] for pair in self.dense.values()]), None
        if self.has_low:
            zeros = np.zeros(high.shape[1])
            low = np.array([zeros if pair.low is None else pair.low[rows] for pair in self.dense.values()])
        if not self.sparse:
            return Piece(rows, slice(None), Pair(high, low))
        starts = self.starts[:-1][rows]
        counts = self.starts[1:][rows] - starts
        cells = np.repeat(starts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
        used, places = np.unique_inverse(np.append(np.array(list(self.dense), np.intp), self.owners[cells]))
        of_dense, of_cells = np.split(places, [len(self.dense)])
        block = np.zeros((2, len(used), len(starts)))
        block[:, of_cells, np.repeat(np.arange(len(starts)), counts)] = self.cells[:, cells]
        if self.dense:
            block[0, of_dense], block[1, of_dense] = high, 0 if low is None else low
        return Piece(rows, used, Pair(block[0], block[1] if block[1].any() else None))

    def times(self, multipliers: Array) -> Array:
        """Return a sum of the columns, or one for each row of multipliers, in plain floats."""
        sums = np.empty((*multipliers.shape[:-1], self.n))
        for rows, used, piece in self.pieces():
            sums[..., rows] = multipliers[..., used] @ piece.rounded
        return sums


def extremes(pairs: Sequence[Pair]) -> tuple[Array, Array]:
    """Return the least and the most of each column. Those of a sparse one enclose zero."""
    if len(pairs[0]) < 1000 and not any(isinstance(pair, Sparse) for pair in pairs):
        block = np.array([pair.high for pair in pairs])  # for short columns the calls cost more than a copy
        return block.min(axis=1), block.max(axis=1)
    columns = (np.append(pair.values.high, 0) if isinstance(pair, Sparse) else pair.high for pair in pairs)
    least, most = np.array([(column.min(), column.max()) for column in columns]).T
    return least, most


class Columns(Matrix):
    """These are shifted and scaled, exactly, so that they run from about -1 to 1."""

    def __init__(self, pairs: Sequence[Pair], shift: Array, scale: Array, root_weights: Array | None) -> None:
        super().__init__(pairs)
        self.pairs, self.shift, self.scale, self.root_weights = pairs, shift, scale, root_weights
        self.is_shifted = bool(shift.any())

    @classmethod
    def spanning(
        cls, pairs: Sequence[Pair], least: Array, most: Array, intercept: bool, root_weights: Array | None
    ) -> "Columns":
        # A difference of floats within a factor of two is exact (Sterbenz). A column that spreads wider needs no shift.
        middle = least / 2 + most / 2
        shift = middle * (most - least <= np.abs(middle)) * intercept
        shift[:1] = 0
        return cls(pairs, shift, precise.unit_scale(np.maximum(most - shift, shift - least)), root_weights)

    def piece(self, rows: Places) -> Piece:
        _, used, values = piece = super().piece(rows)
        if self.is_shifted:
            values.high -= self.shift[used, None]
        values.high *= self.scale[used, None]
        if values.low is not None:
            values.low *= self.scale[used, None]
        return piece

    def weighted(self, piece: Piece) -> Array:
        values = piece.values.rounded
        return values if self.root_weights is None else values * self.root_weights[piece.rows]

    def gram(self) -> Pair:
        if self.n <= self.step and not self.sparse:
            return self._gram_of(self.piece(slice(None))).tidied()
        high, low = np.zeros((2, self.width, self.width))
        for piece in self.pieces():
            at = square(piece.used)
            total = precise.add(Pair(high[at], low[at]), self._gram_of(piece))
            high[at], low[at] = total.high, total.low
        return Pair(high, low).tidied()

    def _gram_of(self, piece: Piece) -> Pair:
        if self.root_weights is None:
            return precise.gram(piece.values)
        return precise.gram(precise.multiply(piece.values, Pair(self.root_weights[piece.rows])))

    def transformed(self, matrix: Array, unchanged: int) -> "Columns":
        """Return so many of the columns as they are, and then a sum of them for each row of the matrix."""
        high, low = np.empty((2, len(matrix), self.n))
        for rows, used, piece in self.pieces():
            product = precise.matmul(Pair(matrix[:, used]), piece)
            high[:, rows], low[:, rows] = product.high, product.low
        shift, scale = np.zeros(unchanged + len(matrix)), np.ones(unchanged + len(matrix))
        shift[:unchanged], scale[:unchanged] = self.shift[:unchanged], self.scale[:unchanged]
        return Columns([*self.pairs[:unchanged], *map(Pair, high, low)], shift, scale, self.root_weights)

    def triangle(self) -> Array:
        """Return R of a plain QR. Merging the pieces' own triangles keeps the rounding from growing with the rows."""
        blocks = []
        for piece in self.pieces():
            own = qr_triangle(self.weighted(piece))
            blocks.append(np.zeros((self.width, len(own))))
            blocks[-1][piece.used] = own.T
        return qr_triangle(np.hstack(blocks))


def qr_triangle(columns: Array) -> Array:
    """Return R, for columns that are given as rows.

    Without a BLAS, as in a browser, long sums round too much to tell a dependent column. So blocks merge in stages.
    """
    rows, width = columns.T, len(columns)
    step = max(128, 4 * width)
    while len(rows) > step:
        whole = len(rows) // step * step
        triangles = np.asarray(np.linalg.qr(rows[:whole].reshape(-1, step, width), mode="r"))
        rows = np.vstack([triangles.reshape(-1, width), rows[whole:]])
    return np.asarray(np.linalg.qr(rows, mode="r"))
