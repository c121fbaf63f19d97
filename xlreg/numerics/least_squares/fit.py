"""One least squares fit gives the few primitives from which every statistic follows."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from xlreg.numerics import precise
from xlreg.numerics.least_squares.columns import Columns, Matrix, Places, extremes, qr_triangle, square
from xlreg.numerics.least_squares.solver import Solution
from xlreg.numerics.precise import Array, Indices, Mask, Pair, lengths, quiet
from xlreg.numerics.sandwich import LEVERAGE_OF_ONE, cluster_sums


class Recentring(NamedTuple):
    """Powers of dates and years cancel beyond any precision, so they are fitted about a centre and translated back.

    Z = X to_original and X = Z to_centred, where Z has the centred columns and X those that were asked for.
    """

    to_original: Array
    to_centred: Array

    def original(self, centred: Array, dependencies: Mapping[int, Sequence[int]]) -> Array:
        """Return the coefficients of X from those of Z, or the rows of a root of their covariance."""
        dropped = list(dependencies)
        kept = np.setdiff1d(np.arange(len(centred)), dropped)
        mixing, unknown = self.to_original[:, kept], np.isnan(centred[kept])
        original = np.where((mixing != 0) @ unknown, np.nan, mixing @ np.where(unknown, 0, centred[kept]))
        for column, others in dependencies.items():
            if self.to_original[column, kept].any():  # its share would belong to the columns that determine it
                original[list(others)] = np.nan
        original[dropped] = np.nan
        return original


class Fit:
    """It fits y on the columns x, of which the first is all ones if there is an intercept.

    A weighted fit is a plain one on rows scaled by the roots of the weights; `basis`, `effects` and all sums of
    squares are in those terms. Lengths are kept rather than their squares, which could overflow.

    With a `recentring`, x is in centred variables, and the coefficients are those of the original ones.
    `absorbed_df` counts the coefficients that were taken out of x and y beforehand.
    """

    @quiet
    def __init__(
        self,
        x: Sequence[Pair],
        y: Pair,
        intercept: bool,
        weights: Array | None = None,
        ends: tuple[Array, Array] | None = None,
        recentring: Recentring | None = None,
        absorbed_df: int = 0,
    ) -> None:
        self.recentring = recentring
        self.x, self.y, self.intercept, self.weights = x, y, intercept, weights
        self.root_weights = None if weights is None else np.sqrt(weights)
        pairs = [*x, y]
        self.least, self.most = ends or extremes(pairs)  # of each column, y last
        if intercept and self.least[-1] == self.most[-1]:
            pairs[-1] = Pair(y.high)  # or the rounding of a constant such as 0.1 would be all that there is to explain
        self._solution = Solution(Columns.spanning(pairs, self.least, self.most, intercept, self.root_weights))
        self._shift, self._scale = self._solution.columns.shift, self._solution.columns.scale

        self.kept, self.dependencies = self._solution.kept, self._solution.dependencies()
        self._units = self._scale[:-1].copy()  # of the coefficients, of which a dependent column has none
        self._units[list(self.dependencies)] = np.nan
        self.n, self.rank = len(y.high), len(self.kept)
        self.df, self.model_df = self.n - self.rank - absorbed_df, self.rank - intercept
        self.effects = self._solution.effects / self._scale[-1]  # y's coordinates in `basis`, y being shifted
        self.model_length = np.hypot.reduce(self.effects[int(intercept) :], initial=0.0)
        self.exact = self.df == 0 or self._solution.is_exact
        self.residual_length = np.float64(0 if self.exact else self._solution.residual_length / self._scale[-1])
        self.total_length = np.hypot(self.model_length, self.residual_length)
        self.s = self.residual_length / np.sqrt(self.df)

    @cached_property
    def _unshifted(self) -> Array:
        """It is T for the scaled columns before their shift. Only the intercept's column differs."""
        transform = self._solution.transform
        unshifted = transform.rounded
        if self._solution.columns.is_shifted:
            origin = -self._shift * self._scale
            origin[0] = self._scale[0]
            (moved,) = origin.nonzero()
            parts = precise.multiply(transform.part(np.s_[:, moved]), Pair(origin[moved]))
            unshifted[:, 0] = precise.row_sums(parts) / self._scale[0]
        return unshifted

    @cached_property
    def root(self) -> Array:
        """Return one row for each coefficient, such that root root' = inv(X'WX); NaN for a dependent column."""
        return self._original(self.centred_root)

    def _original(self, centred: Array) -> Array:
        return self.recentring.original(centred, self.dependencies) if self.recentring else centred

    @cached_property
    def centred_root(self) -> Array:
        """It is the same as `root`, for the columns of x as they were given."""
        return (self._unshifted[:-1, :-1] * self._units).T

    @cached_property
    def coefficients(self) -> Array:
        return self._original(self.centred_coefficients)

    @cached_property
    def centred_coefficients(self) -> Array:
        """They are the same as `coefficients`, for the columns of x as they were given."""
        scaled = -self._unshifted[-1, :-1]
        noise = 1e-20 * lengths(self._unshifted[:-1, :-1].T) * self._solution.gram[-1, -1] ** 0.5
        scaled[np.abs(scaled) <= noise] = 0
        return np.asarray(scaled * (self._units / self._scale[-1]))

    def at(self, x: Sequence[Pair]) -> tuple[Array, Array]:
        """Return each new point's fitted value, and its coordinates, whose squared length is x' inv(X'WX) x."""
        image = self._image(self._solution.transform, x)
        return 0.0 - image[-1] / self._scale[-1], image[:-1].T  # the residual of a y of zero is minus the fitted value

    def fitted_at(self, x: Sequence[Pair]) -> Array:
        return np.asarray(0.0 - self._image(self._solution.transform.part(np.s_[-1:]), x)[0] / self._scale[-1])

    def breaks_dependencies(self, x: Sequence[Pair]) -> Mask:
        """Tell whether, at each new point, a dependent column fails to follow the others as it does in the data."""
        recipes = self._solution.recipes
        gaps = np.abs(self._image(Pair(recipes), x))
        return np.asarray((gaps > 1e-8 * np.abs(recipes).sum(axis=1, keepdims=True)).any(axis=0))

    def _image(self, transform: Pair, x: Sequence[Pair]) -> Array:
        """Apply a transform of the shifted and scaled columns to new points, whose y is zero."""
        image = np.empty((len(transform), len(x[0])))
        for rows, used, piece in Matrix([*x, Pair(np.zeros(len(x[0])))]).pieces():
            shifted = precise.add(piece, Pair(-self._shift[used, None])).scaled(self._scale[used, None])
            image[:, rows] = precise.matmul(transform.part(np.s_[:, used]), shifted).high
        return image

    @cached_property
    def _by_row(self) -> tuple[Array, Array]:
        """The residuals and the leverages come from one pass."""
        residuals, leverage, across = np.zeros(self.n), np.empty(self.n), self._solution.rotation.T.copy()
        for rows, used, piece in self._solution.working.pieces():
            block = across[used].T @ piece.rounded
            leverage[rows] = np.einsum("ij,ij->j", block[:-1], block[:-1])
            residuals[rows] = 0 if self.exact else block[-1] / self._scale[-1]
        if self.weights is not None:
            leverage *= self.weights
        leverage[leverage > LEVERAGE_OF_ONE] = 1
        return residuals, leverage

    @property
    def residuals(self) -> Array:
        return self._by_row[0]

    @property
    def leverage(self) -> Array:
        return self._by_row[1]

    @cached_property
    def weighted_residuals(self) -> Array:
        return self.weighted(self.residuals)

    @cached_property
    def fitted(self) -> Array:
        return self.y.high - self.residuals

    @cached_property
    def basis(self) -> Array:
        """Its orthonormal rows span the weighted columns of x, in their order.

        It has a number for each row and coefficient, which the next five methods do without.
        """
        return self.weighted(self._solution.working.times(self._solution.rotation[:-1]))

    def basis_at(self, rows: Places) -> Array:
        piece = self._solution.working.piece(rows)
        return self._solution.rotation[:-1, piece.used] @ self._solution.working.weighted(piece)

    def coordinates(self, rows: Array) -> Array:
        """Return `rows @ basis.T`."""
        sums = np.zeros((*rows.shape[:-1], self._solution.working.width))
        for where, used, block in self._pieces:
            sums[..., used] += rows[..., where] @ block.T
        return sums @ self._solution.rotation[:-1].T

    def combined(self, coordinates: Array) -> Array:
        """Return `coordinates @ basis`."""
        multipliers, rows = coordinates @ self._solution.rotation[:-1], np.empty((*coordinates.shape[:-1], self.n))
        for where, used, block in self._pieces:
            rows[..., where] = multipliers[..., used] @ block
        return rows

    def cluster_sums(self, residuals: Array, clusters: Indices | None) -> Array:
        """Return `sandwich.cluster_sums` of the basis, or other rows with the same inner products."""
        if not self._solution.working.sparse:
            return cluster_sums(self.basis, residuals, clusters)
        rotation = self._solution.rotation[:-1]
        scores = ((rows, used, block * residuals[rows]) for rows, used, block in self._pieces)
        if clusters is None:
            return np.hstack([rotation[:, used] @ qr_triangle(block).T for _, used, block in scores])
        sums = np.zeros((rotation.shape[1], clusters.max() + 1))
        for rows, used, block in scores:
            np.add.at(sums, np.ix_(np.asarray(used), clusters[rows]), block)
        return rotation @ sums

    def step_products(self) -> tuple[Array, float]:
        """Return (D Q)'(D Q) and the sum of squares of D'D Q, where Q is the basis and D steps from row to row."""
        working, rotation = self._solution.working, self._solution.rotation[:-1]
        first, second = np.zeros((2, working.width, working.width))
        size = working.step // 8 if working.sparse else working.step  # neighbours may all have different levels
        for start in range(0, self.n - 1, size):
            piece = working.piece(slice(start, start + size + 2))
            at, steps = square(piece.used), np.diff(working.weighted(piece))
            own, bends = steps[:, :size], np.diff(steps)
            first[at] += own @ own.T
            second[at] += bends @ bends.T
        ends = np.diff(self.basis_at(np.array([0, 1, self.n - 2, self.n - 1])))[:, ::2]
        return rotation @ first @ rotation.T, float(np.vdot(rotation @ second, rotation) + np.vdot(ends, ends))

    @cached_property
    def _pieces(self) -> list[tuple[Places, Places, Array]]:
        working = self._solution.working
        return [(piece.rows, piece.used, working.weighted(piece)) for piece in working.pieces()]

    def weighted(self, values: Array) -> Array:
        return values if self.root_weights is None else values * self.root_weights

    def mean(self, values: Array) -> float:
        return float(values.sum() / self.n if self.weights is None else values @ self.weights / self.weights.sum())

    def unexplained(self, rows: Array) -> Array:
        """Return what is left of weighted columns, given as rows, once the model's own are taken out."""
        return rows - self.combined(self.coordinates(rows))

    @cached_property
    def _products(self) -> Array:
        gram = self._solution.gram
        products: Array = gram - gram[0, :, None] * (gram[0] / gram[0, 0]) if self.intercept else gram
        if self.recentring:
            mixing = np.eye(len(gram))
            mixing[:-1, :-1] = self.recentring.to_centred * self._scale[:-1] / self._scale[:-1, None]
            return mixing.T @ products @ mixing
        return products

    @cached_property
    def spreads(self) -> Array:
        """Return the length of each column, y last: about its mean if there is an intercept, else about zero."""
        return np.sqrt(np.maximum(self._products.diagonal(), 0)) / self._scale

    @cached_property
    def correlations(self) -> Array:
        """Return the correlations between the columns, y last. They are centred as `spreads` are."""
        squares = self._products.diagonal()
        correlations: Array = np.clip(self._products / np.sqrt(squares[:, None] * squares), -1, 1)
        return correlations

    @cached_property
    def compressed(self) -> Array:
        """Each column, y last, is rank + 1 numbers here, on which any smaller model has the same sums of squares."""
        coordinates = np.pad(self._solution.coordinates(), ((0, 1), (0, 0)))
        coordinates[:, -1] = [*self.effects, self.residual_length]
        return coordinates.T

    def on_rows(self, rows: slice | np.ndarray) -> "Fit":
        weights = None if self.weights is None else self.weights[rows]
        x = [column.part(rows) for column in self.x]
        return Fit(x, self.y.part(rows), self.intercept, weights, recentring=self.recentring)
