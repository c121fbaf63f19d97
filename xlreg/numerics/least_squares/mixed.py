"""A mixed model is fitted by restricted maximum likelihood (REML), with Satterthwaite's degrees of freedom.

The parameters are those of Bates, Maechler, Bolker and Walker (2015): each grouping's covariance is the residual
variance times a triangle times its transpose. The rows are summed up once. The largest grouping is then removed level
by level, and the others by their Schur complement, so that no step of the search depends on the number of rows.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.errors import FitError
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array, Indices

IMAGINARY_STEP = 1e-20  # the imaginary part of a result, over this, is its exact slope (Squire and Trapp, 1998)


class Grouping(NamedTuple):
    codes: Indices  # each row's level, from 0
    columns: Array  # what each level's effects multiply: ones, and perhaps a slope's variable, both weighted

    @property
    def levels(self) -> int:
        return int(self.codes.max()) + 1

    @property
    def size(self) -> int:
        return self.levels * len(self.columns)

    def sums(self, rows: Array) -> Array:
        """Return the products of its columns with some others: by level, by its column, and by the other."""
        return np.array([[np.bincount(self.codes, own * row) for own in self.columns] for row in rows]).T

    def products(self, other: "Grouping") -> Array:
        """This is like `sums`, with each column of each level of another grouping."""
        cells, shape = self.codes * other.levels + other.codes, (self.levels, other.levels)
        sums = [[np.bincount(cells, a * b, shape[0] * shape[1]) for b in other.columns] for a in self.columns]
        return np.reshape(sums, (*np.shape(sums)[:2], *shape)).transpose(2, 0, 3, 1).reshape(shape[0], len(sums), -1)

    def spread(self, effects: Array) -> Array:
        """Return what these effects, a row for each level, add to each row of the data."""
        return np.asarray(np.vecdot(effects[self.codes], self.columns.T))


class _Solution(NamedTuple):
    """Its numbers are complex where the parameters were nudged."""

    deviance: float
    variance: float  # of the residuals
    covariance: Array  # of the fixed coordinates
    effects: Array  # those of the smaller groupings, then the fixed coordinates


class MixedFit:
    """It fits y on an orthonormal basis, and on the groupings. All are weighted already."""

    def __init__(self, basis: Array, y: Array, groupings: Sequence[Grouping]) -> None:
        self.basis, self.groupings, self.df = basis, groupings, len(y) - len(basis)
        self.plain = basis @ y  # only what least squares leaves is fitted, which keeps the digits
        left = y - self.plain @ basis
        self.unit = np.abs(left).max()
        self.y = left / self.unit
        self.first, *self.others = sorted(range(len(groupings)), key=lambda place: -groupings[place].size)
        self._sum_up()
        self.place = self._search()
        self._solution = self._solve(self.place)
        self.s = float(self.unit * np.sqrt(self._solution.variance))
        self._root = np.linalg.cholesky(self._solution.covariance)
        fixed = self.plain + self.unit * self._solution.effects[-len(basis) :]
        self.coordinates = Estimates(fixed, self.unit * self._root)

    def _sum_up(self) -> None:
        """Split the other columns into their coordinates in each level of the largest grouping, and what is left."""
        largest, rest = self.groupings[self.first], [self.groupings[place] for place in self.others]
        sizes, axes = np.linalg.eigh(largest.sums(largest.columns))
        sizes = np.where(sizes > 1e-12 * sizes[:, -1:], sizes, 0)  # a slope's variable may not vary in a level
        self._shapes = np.sqrt(sizes)[..., None] * axes.mT
        inverses = np.where(sizes > 0, sizes**-0.5, 0)[..., None] * axes.mT
        dense = np.vstack([self.basis, self.y])
        between = inverses @ np.concatenate([*map(largest.products, rest), largest.sums(dense)], axis=2)
        self._between, count = between, between.shape[2] - len(dense)
        for row, effects in zip(dense, (inverses.mT @ between[..., count:]).transpose(2, 0, 1), strict=True):
            row -= largest.spread(effects)
        blocks = [np.concatenate([*map(each.products, rest), each.sums(dense)], axis=2) for each in rest]
        top = np.vstack([np.empty((0, between.shape[2])), *(each.reshape(-1, between.shape[2]) for each in blocks)])
        flat = between.reshape(largest.size, -1)[:, :count]
        top[:, :count] -= flat.T @ flat
        self._within = np.block([[top], [top[:, count:].T, dense @ dense.T]])

    def _triangles(self, place: Array) -> list[Array]:
        """The search is on the scale of arcsinh, which passes through zero and yet crosses powers of ten quickly."""
        values, triangles = iter(np.sinh(place)), []
        for grouping in self.groupings:
            rows = [[next(values), 0], [next(values), next(values)]] if len(grouping.columns) == 2 else [[next(values)]]
            triangles.append(np.array(rows))
        return triangles

    def _solve(self, place: Array) -> _Solution:
        triangles, count = self._triangles(place), len(self._within) - len(self.basis) - 1
        reach = self._shapes @ triangles[self.first]
        inverses, determinants = _inverted(np.eye(reach.shape[1]) + np.einsum("lik,ljk->lij", reach, reach))
        flat = self._between.reshape(-1, len(self._within))
        gram = self._within + flat.T @ np.einsum("lij,ljk->lik", inverses, self._between).reshape(flat.shape)
        gram = self._scaled(self._scaled(gram, triangles).T, triangles)
        gram[range(count), range(count)] += 1
        system, right = gram[:-1, :-1], gram[:-1, -1]
        solved = np.linalg.solve(system, np.column_stack([np.eye(len(system))[:, count:], right]))
        variance = (gram[-1, -1] - right @ solved[:, -1]) / self.df
        sign, size = np.linalg.slogdet(system)
        deviance = np.log(determinants).sum() + size + np.log(sign) + self.df * np.log(variance)
        effects = self._scaled(solved[:, -1:], [each.T for each in triangles])[:, 0]
        return _Solution(deviance, variance, variance * solved[count:, :-1], effects)

    def _scaled(self, rows: np.ndarray, triangles: list[Array]) -> Array:
        """Return the rows of each level of the smaller groupings, times the transpose of its triangle."""
        rows = rows.copy()
        for place, block in self._blocks.items():
            by_level = rows[block].reshape(-1, len(triangles[place]), rows.shape[1])
            rows[block] = (triangles[place].T @ by_level).reshape(-1, rows.shape[1])
        return rows

    @cached_property
    def _blocks(self) -> dict[int, slice]:
        ends = accumulate((self.groupings[place].size for place in self.others), initial=0)
        return {place: slice(*each) for place, each in zip(self.others, pairwise(ends), strict=True)}

    def _nudged(self, place: Array) -> list[_Solution]:
        return [self._solve(place + 1j * IMAGINARY_STEP * axis) for axis in np.eye(len(place))]

    def _slopes(self, place: Array) -> tuple[Array, Array]:
        """Return the deviance's gradient, and its curvature by differences of that."""
        places = place + 1e-5 * np.eye(len(place) + 1, len(place), -1)
        here, *near = np.array([[each.deviance.imag for each in self._nudged(at)] for at in places]) / IMAGINARY_STEP
        curvature = (np.array(near) - here) / 1e-5
        return here, (curvature + curvature.T) / 2

    def _search(self) -> Array:
        """Use Newton's method, downhill even where the deviance is not convex."""
        place = np.concatenate([[0.7, 0, 0.7] if len(each.columns) == 2 else [0.7] for each in self.groupings])
        deviance = self._solve(place).deviance
        for _ in range(limits.REML_STEPS):
            gradient, curvature = self._slopes(place)
            if not np.isfinite(curvature).all() or np.abs(place).max() > 20:
                break
            bends, axes = np.linalg.eigh(curvature)
            step = -axes @ (gradient @ axes / np.maximum(np.abs(bends), 1e-7))
            gain, step = -gradient @ step, step / max(1, np.abs(step).max())
            if gain < 1e-9:
                return self._with_zeros(place + step)
            for share in 0.5 ** np.arange(12):
                if (trial := self._solve(place + share * step).deviance) < deviance:
                    place, deviance = place + share * step, trial
                    break
            else:
                if gain < 1e-3:  # what is left to gain is lost in rounding
                    return self._with_zeros(place + step)
                break
        raise FitError(
            "The variances did not settle. Either the random effects fit y almost exactly, or the rows cannot tell "
            "them apart. Use fewer, or go without a slope."
        )

    def _with_zeros(self, place: Array) -> Array:
        """A parameter that does as well at zero is zero."""
        least = self._solve(place).deviance
        for axis in np.eye(len(place))[np.abs(place) < 0.05]:
            if self._solve(place * (1 - axis)).deviance < least + 1e-9:
                place = place * (1 - axis)
        return place

    @property
    def roots(self) -> list[Array]:
        """These are roots of the covariance of each grouping's effects."""
        return [self.s * each for each in self._triangles(self.place)]

    @cached_property
    def level_effects(self) -> list[Array]:
        """Each grouping has a row for each level, with the best estimates of its effects."""
        effects = self.unit * self._solution.effects
        found = {at: effects[block].reshape(self.groupings[at].levels, -1) for at, block in self._blocks.items()}
        sums = self.groupings[self.first].sums(self._left_by(found)[None])
        found[self.first] = (self._level_covariances @ sums)[..., 0]
        return [found[place] for place in sorted(found)]

    @cached_property
    def residuals(self) -> Array:
        return self._left_by(dict(enumerate(self.level_effects)))

    def _left_by(self, effects: Mapping[int, Array]) -> Array:
        """Return what is left of y by the fixed terms, and by the effects of some groupings."""
        left = self.unit * (self.y - self._solution.effects[-len(self.basis) :] @ self.basis)
        return np.asarray(left - sum(self.groupings[place].spread(each) for place, each in effects.items()))

    @cached_property
    def _level_covariances(self) -> Array:
        """These are of each level's effects in the largest grouping, given its rows, over the residual variance."""
        largest, triangle = self.groupings[self.first], self._triangles(self.place)[self.first]
        gram = np.eye(len(triangle)) + triangle.T @ largest.sums(largest.columns) @ triangle
        return np.asarray(triangle @ _inverted(gram)[0] @ triangle.T)

    @property
    def leverage(self) -> Array:
        """How far each row draws the fit to itself, through its level of the largest grouping."""
        codes, columns = self.groupings[self.first]
        return np.asarray(np.einsum("in,nij,jn->n", columns, self._level_covariances[codes], columns))

    @cached_property
    def _wobbles(self) -> Array:
        """Return the share by which the coordinates' covariance moves with each independent error of the parameters."""
        slopes = np.array([each.covariance.imag for each in self._nudged(self.place)]) / IMAGINARY_STEP
        inverse = np.linalg.inv(self._root)
        bends, axes = np.linalg.eigh(self._slopes(self.place)[1])
        errors = axes[:, bends > 1e-6] * np.sqrt(2 / bends[bends > 1e-6])
        return np.tensordot(errors.T, inverse @ slopes @ inverse.T, 1)

    def satterthwaite(self, root: Array) -> Array:
        """Return the df of some sums of the coordinates, given the rows of their root."""
        directions = root / np.hypot.reduce(root, axis=1, keepdims=True)
        shares = np.vecdot(directions @ self._wobbles, directions)
        return np.asarray(2 / (2 / self.df + (shares**2).sum(axis=0)))

    def joint_df(self, root: Array) -> float:
        """Give F's df for several sums at once, from those of their principal axes (Fai and Cornelius, 1996)."""
        if not (len(root) and np.isfinite(root).all()):
            return np.nan
        dfs = self.satterthwaite(np.linalg.svd(root, full_matrices=False).Vh)
        return float(dfs.min() if dfs.min() <= 2 else 2 + 1 / np.mean(1 / (dfs - 2)))


def _inverted(blocks: Array) -> tuple[Array, Array]:
    """Invert symmetric blocks of one row or two, and give their determinants. LAPACK is slow with so many."""
    if blocks.shape[1] == 1:
        return 1 / blocks, blocks[:, 0, 0]
    determinants = blocks[:, 0, 0] * blocks[:, 1, 1] - blocks[:, 0, 1] ** 2
    return blocks[:, ::-1, ::-1] * np.array([[1, -1], [-1, 1]]) / determinants[:, None, None], determinants
