"""Least squares to the last digit.

The solver looks for a lower triangular matrix T that turns the columns [X y] into orthonormal columns followed by
the residuals. The last row of T is (-b, 1), and the rest is a root of inv(X'X).

X'X is formed in extra precision, which is enough while the columns are far from dependent. Otherwise a rough T,
from a plain QR if need be, is applied to the data in extra precision; what comes out is nearly orthonormal, and takes
the first route.
"""

from dataclasses import dataclass
from typing import NamedTuple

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


class Factors(NamedTuple):
    transform: Pair  # T
    effects: Array  # y's coordinates in the orthonormal columns
    residual_length: float


@dataclass(frozen=True)
class Solution:
    """Everything is in terms of the shifted and scaled columns."""

    columns: Columns
    gram: Array
    kept: list[int]
    factors: Factors
    working: Columns  # well conditioned, so plain floats can take them the rest of the way
    rotation: Array  # from `working` to the orthonormal columns and the residuals
    recipes: Array  # for each column that was dropped, the combination of columns that cancels it

    def compressed(self) -> Array:
        """Return each column's coordinates (down) in the orthonormal ones, and then a row of zeros."""
        products = self.gram
        if self.working is not self.columns:
            products = np.zeros((self.working.width, self.columns.width))
            for piece in self.columns.pieces():
                own = self.working.weighted(self.working.piece(piece.rows))
                products[:, piece.used] += own @ self.columns.weighted(piece).T
        return np.vstack([self.rotation[:-1] @ products, np.zeros(self.columns.width)])

    def dependencies(self) -> dict[int, list[int]]:
        """Each column that was dropped, with those that determine it."""
        if not len(self.recipes):
            return {}
        columns, found = self.columns, {}
        for column, recipe in zip(sorted({*range(len(self.gram) - 1)} - {*self.kept}), self.recipes, strict=True):
            unshifted = recipe.copy()
            unshifted[0] -= recipe @ (columns.shift * columns.scale) / columns.scale[0]
            shares = np.abs(unshifted) * columns.unshifted_lengths(self.gram)
            found[column] = np.flatnonzero(shares[:column] > 1e-9 * shares.max()).tolist()
        return found


def solve(columns: Columns) -> Solution:
    """Regress the last column on the others."""
    gram = columns.gram()
    count = columns.width - 1
    unshifted, squares = columns.unshifted_lengths(gram.high), gram.high.diagonal().tolist()
    kept = [column for column in range(count) if squares[column]]  # some of the rows may lack a category's level
    recipes = np.eye(count + 1)[sorted({*range(count)} - {*kept})]
    if solution := _solve_from_gram(kept, recipes, columns, gram, unshifted):
        return solution
    rough, independent, recipes = _gram_schmidt(columns.triangle(), unshifted)
    if independent != kept and (solution := _solve_from_gram(independent, recipes, columns, gram, unshifted)):
        return solution
    return _solve_from(rough, independent, recipes, columns, gram.high)


def _solve_from_gram(kept: list[int], recipes: Array, columns: Columns, gram: Pair, lengths: Array) -> Solution | None:
    """It gives None if the kept columns cancel too much for that."""
    try:
        factors = _orthonormalise_some(gram, kept) if len(recipes) else _orthonormalise(gram, len(kept))
    except np.linalg.LinAlgError:
        return None
    transform = factors.transform.rounded
    cancelled = np.sqrt(transform**2 @ gram.high.diagonal())
    worst = cancelled[:-1].max(initial=0)
    if not (worst < STRONG_CANCELLATION and (np.abs(transform[:-1]) @ lengths * DEPENDENT < 1).all()):
        return None
    if worst < MILD_CANCELLATION and cancelled[-1] < MILD_CANCELLATION * factors.residual_length:
        return Solution(columns, gram.high, kept, factors, columns, transform, recipes)
    return _solve_from(transform, kept, recipes, columns, gram.high)


def _orthonormalise_some(gram: Pair, kept: list[int]) -> Factors:
    """T has zeros for the other columns."""
    chosen = [*kept, -1]
    factors = _orthonormalise(gram.part(np.ix_(chosen, chosen)), len(kept))
    high, low = np.zeros((2, len(chosen), len(gram.high)))
    high[:, chosen], low[:, chosen] = factors.transform.high, factors.transform.low
    return factors._replace(transform=Pair(high, low))


def _solve_from(rough: Array, kept: list[int], recipes: Array, columns: Columns, gram: Array) -> Solution:
    rough = np.vstack([rough, np.eye(1, len(gram), len(gram) - 1)])  # y comes along unchanged, for its effects
    working = columns.transformed(rough)
    factors = _orthonormalise(working.gram(), len(kept))
    transform = precise.matmul(factors.transform.part(np.s_[:, :-1]), Pair(rough[:-1]))
    whole = factors._replace(transform=transform)
    return Solution(columns, gram, kept, whole, working, factors.transform.rounded, recipes)


def _orthonormalise(gram: Pair, count: int) -> Factors:
    """T for the first `count` columns and the one after, by Cholesky and one correction in extra precision."""
    balance = precise.unit_scale(np.sqrt(gram.high.diagonal()))
    gram = gram.scaled(balance[:, None] * balance)
    root = np.tril(np.linalg.inv(np.linalg.cholesky(gram.high[:count, :count])))
    rough = np.eye(count + 1, len(balance))
    rough[:count, :count] = root
    rough[count, :count] = -(root @ gram.high[:count, count]) @ root

    # T G T' should be the identity. Below its diagonal only small numbers are added, so floats suffice for that step.
    half_way = precise.matmul(Pair(rough), gram).high
    error, with_y = np.tril(half_way @ rough.T), half_way[:, -1]
    residual_squares = error[count, count] - error[count, :count] @ error[count, :count]
    np.fill_diagonal(error, (error.diagonal() - 1) / 2)
    error[count, count] = 0

    effects = (with_y[:count] - error[:count, :count] @ with_y[:count]) / balance[-1]
    balance_out = np.ones((count + 1, 1))
    balance_out[count] = 1 / balance[count]
    transform = Pair(rough, -error @ rough).scaled(balance_out * balance)
    return Factors(transform, effects, max(residual_squares, 0.0) ** 0.5 / balance[count])


def _gram_schmidt(triangle: Array, lengths: Array) -> tuple[Array, list[int], Array]:
    """A rough T, the columns kept, and the combination that cancels each of the others."""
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
