"""Least squares is solved to the last digit.

The solver looks for a lower triangular matrix T that turns the columns [X y] into orthonormal columns followed by
the residuals. The last row of T is (-b, 1), and the rest is a root of inv(X'X).

X'X is formed in extra precision, which is enough while the columns are far from dependent. Otherwise a rough T,
from a plain QR if need be, is applied to the data in extra precision; what comes out is nearly orthonormal, and takes
the first route.
"""

import numpy as np

from xlreg.numerics import precise
from xlreg.numerics.least_squares.columns import Columns
from xlreg.numerics.precise import Array, Pair

# A column is dependent when what is left of it is this small beside the parts that cancelled. That keeps all of NIST's
# Filip set and Unix timestamps, and drops duplicates, the dummy trap and a typed x1 + x2.
DEPENDENT = 1e-14
# X'X squares the cancellation, and has 26 bits to spare.
MILD_CANCELLATION = 2.0**13
# Up to here the T from X'X is still good enough to serve as the rough one.
STRONG_CANCELLATION = 2.0**20


class Solution:
    """It regresses the last column on the others. Everything is in terms of the shifted and scaled columns."""

    transform: Pair  # T
    effects: Array  # y's coordinates in the orthonormal columns
    residual_length: float
    working: Columns  # well conditioned, so plain floats can take them the rest of the way
    rotation: Array  # from `working` to the orthonormal columns and the residuals
    recipes: Array  # for each column that was dropped, the combination of columns that cancels it

    def __init__(self, columns: Columns) -> None:
        gram, count = columns.gram(), columns.width - 1
        self.columns, self.working, self.gram = columns, columns, gram.high
        sizes = np.sqrt(self.gram.diagonal())
        self.lengths = sizes + np.abs(columns.shift * columns.scale) * sizes[0]  # unshifted, within a factor of 3
        self.kept: list[int] = sizes[:-1].nonzero()[0].tolist()  # some of the rows may lack a category's level
        self.recipes = np.eye(count, count + 1)[sizes[:-1] == 0]
        if not self._solve_from_gram(gram):
            filled = self.kept
            rough, self.kept, self.recipes = _gram_schmidt(columns.triangle(), self.lengths)
            if self.kept == filled or not self._solve_from_gram(gram):
                self._solve_from(rough)

    def _solve_from_gram(self, gram: Pair) -> bool:
        """It returns False if the kept columns cancel too much for that."""
        try:
            self._orthonormalise(gram, self.kept, -1)
        except np.linalg.LinAlgError:
            return False
        cancelled = np.sqrt(self.rotation**2 @ self.gram.diagonal())
        worst = cancelled[:-1].max(initial=0)
        if not (worst < STRONG_CANCELLATION and (np.abs(self.rotation[:-1]) @ self.lengths * DEPENDENT < 1).all()):
            return False
        if worst >= MILD_CANCELLATION:
            self._solve_from(self.rotation)
        elif not cancelled[-1] < MILD_CANCELLATION * self.residual_length:  # only y cancels, so sparse columns stay so
            self._solve_from(self.rotation[-1:], unchanged=len(self.gram) - 1)
        return True

    def _solve_from(self, rough: Array, unchanged: int = 0) -> None:
        y = np.eye(1, len(self.gram), len(self.gram) - 1)  # it comes along as it is, for its effects
        self.working = self.columns.transformed(np.vstack([rough, y]), unchanged)
        self._orthonormalise(self.working.gram(), self.kept if unchanged else list(range(len(self.kept))), -2)
        rough = np.vstack([np.eye(unchanged, len(self.gram)), rough])
        self.transform = precise.matmul(self.transform.part(np.s_[:, :-1]), Pair(rough))

    def _orthonormalise(self, gram: Pair, kept: list[int], target: int) -> None:
        """Find T for these columns and the target, by Cholesky and one correction in extra precision."""
        count, places = len(kept), np.array(kept, np.intp)
        balance = precise.unit_scale(np.sqrt(gram.high.diagonal()))
        gram = gram.scaled(balance[:, None] * balance)
        products, lower = gram.high[places], np.tri(count + 1)
        root = np.linalg.inv(np.linalg.cholesky(products[:, places])) * lower[1:, 1:]
        rough = np.zeros((count + 1, len(balance)))
        rough[:count, places], rough[count, places], rough[count, target] = root, -root @ products[:, target] @ root, 1

        # T G T' should be the identity. Below its diagonal only small numbers are added, so floats suffice for that.
        half_way = precise.matmul(Pair(rough), gram).high
        error, with_y = half_way @ rough.T * lower, half_way[:count, -1]
        residual_squares = error[count, count] - error[count, :count] @ error[count, :count]
        error.flat[:: count + 2] = (error.diagonal() - 1) / 2
        error[count, count] = 0

        rough[count] /= balance[target]
        error[count] /= balance[target]
        self.effects = (with_y - error[:count, :count] @ with_y) / balance[-1]
        self.residual_length = max(residual_squares, 0.0) ** 0.5 / balance[target]
        self.transform = Pair(rough, -error @ rough).scaled(balance)
        self.rotation = self.transform.rounded

    @property
    def is_exact(self) -> bool:
        """The residuals of an exact fit are no more than the rounding of its inputs."""
        cancelled = np.abs(self.transform.high[-1]) @ self.lengths
        return bool(self.residual_length <= min(1e-15 * cancelled, 1e-11 * self.gram[-1, -1] ** 0.5))

    def coordinates(self) -> Array:
        """Return those of each column (across) in the orthonormal ones (down)."""
        if self.working is self.columns:
            return self.rotation[:-1] @ self.gram
        found = np.zeros((len(self.kept), self.columns.width))
        for piece in self.columns.pieces():
            own = self.working.piece(piece.rows)
            products = self.working.weighted(own) @ self.columns.weighted(piece).T
            found[:, piece.used] += self.rotation[:-1, own.used] @ products
        return found

    def dependencies(self) -> dict[int, list[int]]:
        """Return each column that was dropped, with those that determine it."""
        columns, found = self.columns, {}
        for column, recipe in zip(sorted({*range(len(self.gram) - 1)} - {*self.kept}), self.recipes, strict=True):
            unshifted = recipe.copy()
            unshifted[0] -= recipe @ (columns.shift * columns.scale) / columns.scale[0]
            shares = np.abs(unshifted) * self.lengths
            found[column] = np.flatnonzero(shares[:column] > 1e-9 * shares.max()).tolist()
        return found


def _gram_schmidt(triangle: Array, lengths: Array) -> tuple[Array, list[int], Array]:
    """Return a rough T, the columns kept, and the combination that cancels each of the others."""
    count = triangle.shape[1]
    basis, transform = np.zeros((count, len(triangle))), np.zeros((count, count))
    kept: list[int] = []
    recipes = []
    for column in range(count):
        rank, filled = len(kept), slice(column + 1)
        left, recipe = triangle[:, column].copy(), np.eye(1, count, column)[0]
        for _ in range(2):  # the second pass removes the rounding of the first
            along = basis[:rank, filled] @ left[filled]
            left[filled] -= along @ basis[:rank, filled]
            recipe[filled] -= along @ transform[:rank, filled]
        length = np.sqrt(left @ left)
        if column == count - 1:
            transform[rank] = recipe
        elif length <= DEPENDENT * (np.abs(recipe) @ lengths):
            recipes.append(recipe)
        else:
            basis[rank], transform[rank] = left / length, recipe / length
            kept.append(column)
    return transform[: len(kept) + 1], kept, np.reshape(recipes, (-1, count))
