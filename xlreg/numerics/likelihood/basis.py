"""The columns that Newton's method works on. They span the model's own, and are far from dependent.

For most data it is enough to centre them. Otherwise the least squares solver makes them orthonormal in extra
precision, and drops the dependent ones by its own rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Array, Pair, quiet

BLOCK_ROWS = 8192  # numpy's loops are quickest from here, and a block still stays in the processor's cache
MOST_INFLATION = 1e5  # of any variance by overlap. Plain floats then leave it 11 digits.


class Basis(ABC):
    rows: int
    to_coefficients: Array  # a row for each of the model's columns, NaN if it is dependent; a column for each of these
    dependencies: dict[int, list[int]]  # for each column that was dropped, those that determine it

    @abstractmethod
    def fill(self, block: Array, rows: slice) -> None:
        """Fill the block with these rows of the data, the columns going down."""

    @abstractmethod
    def at(self, x: Sequence[Pair]) -> Array:
        """The same for new points."""

    @abstractmethod
    def breaks_dependencies(self, x: Sequence[Pair]) -> NDArray[np.bool_]: ...

    @abstractmethod
    def root(self, information: Array) -> Array | None:
        """R with R R' = inv(information), or None if this basis cannot give it accurately."""

    @property
    def rank(self) -> int:
        return int(self.to_coefficients.shape[1])

    def blocks(self) -> Iterator[tuple[slice, Array]]:
        """Each may be written to, and gives its memory to the next."""
        memory = np.empty((self.rank, min(BLOCK_ROWS, self.rows)))
        for start in range(0, self.rows, BLOCK_ROWS):
            rows, block = slice(start, start + BLOCK_ROWS), memory[:, : self.rows - start]
            self.fill(block, rows)
            yield rows, block

    def combined(self, combinations: Array) -> Array:
        """One combination of the columns, or a row for each of several."""
        found = np.empty((*combinations.shape[:-1], self.rows))
        for rows, block in self.blocks():
            found[..., rows] = combinations @ block
        return found


class Centred(Basis):
    """It is made a block at a time, so that there is no copy of the data."""

    def __init__(self, x: Sequence[Pair], intercept: bool, centres: Array | None = None) -> None:
        self.x, self.rows, self.dependencies = x, len(x[0].high), {}
        if centres is None:
            some = slice(None, None, 1 + self.rows // 1000)
            centres = np.array([column.high[some] for column in x]).mean(axis=1) * intercept
            centres[0] = 0
        self.centres, self.to_coefficients = centres, np.eye(len(x))
        self.to_coefficients[0] -= centres

    def fill(self, block: Array, rows: slice) -> None:
        for line, column, centre in zip(block, self.x, self.centres.tolist(), strict=True):
            np.subtract(column.high[rows], centre, out=line)
            if column.low is not None:
                line += column.low[rows]

    def at(self, x: Sequence[Pair]) -> Array:
        points = np.empty((len(x), len(x[0].high)))
        Centred(x, False, self.centres).fill(points, slice(None))
        return points

    def breaks_dependencies(self, x: Sequence[Pair]) -> NDArray[np.bool_]:
        return np.zeros(len(x[0].high), bool)

    def root(self, information: Array) -> Array | None:
        # A column that varies only in its last digits may be a constant, which is for the solver to judge.
        squares = information.diagonal()
        return inverse_root(information) if (squares > (1e-9 * self.centres) ** 2 * squares[0]).all() else None


class Orthonormal(Basis):
    """The columns are orthonormal under some weights, which are all positive."""

    def __init__(self, x: Sequence[Pair], intercept: bool, weights: Array) -> None:
        self._fit = Fit(x, Pair(np.zeros(len(weights))), intercept, weights)
        self.rows, self.to_coefficients, self.dependencies = len(weights), self._fit.root, self._fit.dependencies
        self.columns = self._fit.basis
        self.columns /= np.sqrt(weights)

    def fill(self, block: Array, rows: slice) -> None:
        block[:] = self.columns[:, rows]

    def at(self, x: Sequence[Pair]) -> Array:
        return self._fit.at(x)[1].T

    def breaks_dependencies(self, x: Sequence[Pair]) -> NDArray[np.bool_]:
        return self._fit.breaks_dependencies(x)

    def root(self, information: Array) -> Array | None:
        return inverse_root(information)


@quiet
def inverse_root(information: Array, most_inflation: float = MOST_INFLATION) -> Array | None:
    """The root is upper triangular, so that the whitened columns keep their order."""
    lengths = np.sqrt(information.diagonal())
    if not ((lengths > 1e-100) & (lengths < 1e100)).all():
        return None
    try:
        root = np.triu(np.linalg.inv(np.linalg.cholesky(information / lengths / lengths[:, None])).T)
    except np.linalg.LinAlgError:
        return None
    return root / lengths[:, None] if (np.vecdot(root, root) < most_inflation).all() else None
