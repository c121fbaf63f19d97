"""Newton's method works on columns that span the model's own, and are far from dependent.

For most data it is enough to centre them. Otherwise the least squares solver makes them orthonormal in extra
precision, and drops the dependent ones by its own rule.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from xlreg.numerics.least_squares.columns import Matrix, square
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, Pair, Sparse

BLOCK_ROWS = 8192  # numpy's loops are quickest from here, and a block still stays in the processor's cache
KEPT_CELLS = 2_000_000  # past this, each pass makes its blocks anew, so that there is no copy of the data
MOST_INFLATION = 1e5  # of any variance by overlap. Plain floats then leave it 11 digits.


class Basis:
    """These are the columns of x, each less its centre."""

    def __init__(self, x: Sequence[Pair], rows: int, centres: Array | None = None) -> None:
        self.x, self.rows, self.rank = x, rows, len(x)
        self.centres = np.zeros(len(x)) if centres is None else centres
        self.is_sparse = any(isinstance(column, Sparse) for column in x)
        self.dependencies: dict[int, list[int]] = {}  # for each column that was dropped, those that determine it
        self.to_coefficients = np.eye(len(x))  # a row for each of the model's columns, NaN if it is dependent
        self.to_coefficients[:1] -= self.centres

    def at(self, x: Sequence[Pair]) -> "Basis":
        """Return the same columns at new points."""
        return Basis(x, len(x[0]), self.centres)

    def root(self, information: Array) -> Array | None:
        """Return R with R R' = inv(information), or None if this basis cannot give it accurately."""
        # A column that varies only in its last digits may be a constant, which is for the solver to judge.
        squares = information.diagonal()
        return inverse_root(information) if (squares > (1e-9 * self.centres) ** 2 * squares[:1]).all() else None

    def blocks(self) -> Iterable[tuple[Any, Any, Array]]:
        """Give some rows at a time, with the places of the columns that they use, and a line for each of those."""
        return self._kept if self.is_sparse or self.rows * self.rank <= KEPT_CELLS else self._made()

    @cached_property
    def _kept(self) -> list[tuple[Any, Any, Array]]:
        if not self.is_sparse:
            return list(self._made())
        return [
            (rows, used, Pair(piece.high - self.centres[used, None], piece.low).rounded)
            for rows, used, piece in Matrix(self.x).pieces()
        ]

    def _made(self) -> Iterator[tuple[slice, slice, Array]]:
        for start in range(0, self.rows, BLOCK_ROWS):
            rows, block = slice(start, start + BLOCK_ROWS), np.empty((self.rank, min(BLOCK_ROWS, self.rows - start)))
            for line, column, centre in zip(block, self.x, self.centres.tolist(), strict=True):
                np.subtract(column.high[rows], centre, out=line)
                if column.low is not None:
                    line += column.low[rows]
            yield rows, slice(None), block

    def combined(self, multipliers: Array) -> Array:
        """Return a sum of the columns, or one for each row of multipliers."""
        sums = np.empty((*multipliers.shape[:-1], self.rows))
        for rows, used, block in self.blocks():
            sums[..., rows] = multipliers[..., used] @ block
        return sums

    def totals(self, weights: Array) -> Array:
        """Return the weighted total of each column."""
        totals = np.zeros(self.rank)
        for rows, used, block in self.blocks():
            totals[used] += block @ weights[rows]
        return totals

    def products(self, weights: Array) -> Array:
        """Return the weighted products of the columns with each other."""
        products = np.zeros((self.rank, self.rank))
        for rows, used, block in self.blocks():
            products[square(used)] += block * weights[rows] @ block.T
        return products

    def row_products(self, left: Array, right: Array) -> Array:
        """For each row x of the data, return the product of x `left` with x `right`."""
        found = np.empty(self.rows)
        for rows, used, block in self.blocks():
            first = left[used].T @ block
            found[rows] = np.einsum("ij,ij->j", first, first if right is left else right[used].T @ block)
        return found


def centred(x: Sequence[Pair], intercept: bool) -> Basis:
    """A sparse column has its centre near zero already."""
    some, centres = slice(None, None, 1 + len(x[0]) // 1000), np.zeros(len(x))
    if intercept and (dense := [at for at, column in enumerate(x) if at and not isinstance(column, Sparse)]):
        centres[dense] = np.array([x[at].high[some] for at in dense]).mean(axis=1)
    return Basis(x, len(x[0]), centres)


class Orthonormal(Basis):
    """These span the columns of x, and are orthonormal under some weights, which are all positive."""

    def __init__(self, x: Sequence[Pair], intercept: bool, weights: Array) -> None:
        self._fit = fit = Fit(x, Pair(np.zeros(len(weights))), intercept, weights)
        super().__init__(list(map(Pair, fit.combined(np.eye(fit.rank)) / np.sqrt(weights))), fit.n)
        self.to_coefficients, self.dependencies = fit.root, fit.dependencies

    def at(self, x: Sequence[Pair]) -> Basis:
        return Basis(list(map(Pair, self._fit.at(x)[1].T)), len(x[0]))


def inverse_root(information: Array, most_inflation: float = MOST_INFLATION) -> Array | None:
    """The root is upper triangular, so that the whitened columns keep their order."""
    lengths = np.sqrt(information.diagonal())
    if not ((lengths > 1e-100) & (lengths < 1e100)).all():
        return None
    try:
        root = np.linalg.inv(np.linalg.cholesky(information / lengths / lengths[:, None], upper=True))
    except np.linalg.LinAlgError:
        return None
    return root / lengths[:, None] if (np.vecdot(root, root) < most_inflation).all() else None
