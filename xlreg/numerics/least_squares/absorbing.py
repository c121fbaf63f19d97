"""Least squares absorbs a category that has too many levels for a design matrix.

The category with the most levels is removed exactly, by subtracting its means. The normal equations of the others,
given that one (its Schur complement), are then solved directly. Only when they too have hundreds of levels are they
solved by conjugate gradients.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, combinations_with_replacement

import numpy as np

from xlreg import limits
from xlreg.errors import FitError
from xlreg.numerics.least_squares.fit import Fit, Recentring
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import Array, Indices, Mask, Pair
from xlreg.numerics.sandwich import LEVERAGE_OF_ONE

DIRECT_WORK = 1e9  # multiplications, beyond which iteration reaches the same answer sooner
BLOCK_CELLS = 2_000_000  # of a table of counts, held at one time
# What absorbing leaves of a column is rounding if it is this share of the column's spread, or of its size.
OF_SPREAD, OF_SIZE = 1e-10, 1e-14


class Absorber:
    def __init__(self, categories: Sequence[Indices], weights: Array | None = None) -> None:
        """Each category gives each row's level, from 0, and has every level in use."""
        self.categories, self.weights = list(categories), weights
        self.totals = [np.bincount(codes, weights).astype(float) for codes in categories]
        self.largest = int(np.argmax([len(totals) for totals in self.totals]))
        self.codes, self.sizes = categories[self.largest], self.totals[self.largest]  # of that category
        self.others = [index for index in range(len(categories)) if index != self.largest]
        self.starts = np.cumsum([0, *(len(self.totals[index]) for index in self.others)])
        self.direct = self.starts[-1] <= limits.ABSORBED_LEVELS  # whether the complement can be had
        work = (len(self.sizes) + 10 * self.starts[-1]) * float(self.starts[-1]) ** 2
        self.solves_directly = self.direct and work <= DIRECT_WORK

    @cached_property
    def rank(self) -> int:
        """Return the degrees of freedom that the categories take, the intercept's included.

        Past ABSORBED_LEVELS with three or more categories, each counts its overlap with just one other, as Stata's
        reghdfe does. The rank may then be a little high, which errs towards wider intervals.
        """
        if self.others and (self.solves_directly or (self.direct and len(self.others) > 1)):
            return len(self.sizes) + int(self._inverse_root.shape[1])
        order = [self.categories[index] for index in (self.largest, *self.others)]
        overlaps = (max(count_sets(a, b) for a in order[:at]) for at, b in enumerate(order) if at)
        return sum(map(len, self.totals)) - sum(overlaps)

    def split(self, column: Array) -> tuple[Array, list[Array]]:
        """Return what the categories leave of a column, and the effects of their levels, which make the rest."""
        means = self._means(column)
        left = column - means[self.codes]
        effects = np.zeros(self.starts[-1])
        if self.others:
            sums = self._sums(left)
            effects = self._inverse_root @ (sums @ self._inverse_root) if self.solves_directly else self._iterate(sums)
            left -= self._spread(effects)
        again = self._means(left)  # this also takes out the rounding of the first means
        left -= again[self.codes]
        by_category = np.split(effects, self.starts[1:-1]) if self.others else []
        by_category.insert(self.largest, means + again)
        return left, by_category

    @cached_property
    def leverage(self) -> Array:
        """Give each row's leverage from the categories alone. Past ABSORBED_LEVELS it is as if they crossed evenly."""
        weights = np.ones(len(self.categories[0])) if self.weights is None else self.weights
        if not self.direct or not self.others:
            free = np.prod([1 - weights / n[codes] for n, codes in zip(self.totals, self.categories, strict=True)], 0)
            return np.asarray(1 - free, float)
        inverse, leverage = self._inverse_root @ self._inverse_root.T, np.empty(len(weights))
        for rows, levels, shares in self._shares():
            own = self.codes[rows] - levels.start
            places = [self.categories[i][rows] + start for i, start in zip(self.others, self.starts, strict=False)]
            pulls = shares @ inverse
            leverage[rows] = (1 / self.sizes[levels] + np.vecdot(pulls, shares))[own]
            leverage[rows] += sum(inverse[a, b] for a in places for b in places)
            leverage[rows] -= 2 * sum(pulls[own, a] for a in places)
        return leverage * weights

    def root_at(self, points: Sequence[Indices], most_cells: int) -> Array:
        """Return a root of the covariance of the summed effects at these levels, over S squared.

        It is NaN past ABSORBED_LEVELS, and where it would have too many cells.
        """
        own, count = points[self.largest], len(points[0])
        levels, which = np.unique_inverse(own)
        if not self.direct or count * (len(levels) + self.starts[-1]) > most_cells:
            return np.full((count, 1), np.nan)
        root = (which[:, None] == np.arange(len(levels))) / np.sqrt(self.sizes[levels])
        if not self.others:
            return np.asarray(root)
        pulls = np.vstack(
            [shares[levels[(levels >= at.start) & (levels < at.stop)] - at.start] for _, at, shares in self._shares()]
        )
        rest = sum(self._inverse_root[points[i] + start] for i, start in zip(self.others, self.starts, strict=False))
        return np.hstack([root, rest - (pulls @ self._inverse_root)[which]])

    def are_linked(self, points: Sequence[Indices]) -> Mask:
        """Tell whether a chain of rows links each point's levels. If none does, the sum of their effects is unknown."""
        linked = np.ones(len(points[0]), bool)
        for a, b in combinations(range(len(points)), 2):
            first, second = connected_sets(self.categories[a], self.categories[b])
            linked &= first[points[a]] == second[points[b]]
        return linked

    def length(self, column: Array) -> np.float64:
        return length(column if self.weights is None else column * np.sqrt(self.weights))

    def _weighted(self, column: Array) -> Array:
        return column if self.weights is None else column * self.weights

    def _means(self, column: Array) -> Array:
        return np.asarray(np.bincount(self.codes, self._weighted(column)) / self.sizes)

    def _sums(self, column: Array) -> Array:
        weighted = self._weighted(column)
        return np.concatenate([np.bincount(self.categories[index], weighted) for index in self.others])

    def _spread(self, effects: Array) -> Array:
        first, *rest = (effects[start:][self.categories[i]] for i, start in zip(self.others, self.starts, strict=False))
        return sum(rest, first)

    @cached_property
    def _other_sizes(self) -> Array:
        return np.concatenate([self.totals[index] for index in self.others])

    def _iterate(self, sums: Array) -> Array:
        """Use conjugate gradients, scaled by the levels' sizes. The equations are singular, but have a solution."""
        effects, gap = np.zeros_like(sums), sums.copy()
        direction = gap / self._other_sizes
        start = size = gap @ direction
        for _ in range(limits.ABSORBING_STEPS):
            if size <= 1e-26 * start:
                return effects
            column = self._spread(direction)
            image = self._sums(column - self._means(column)[self.codes])
            curvature = direction @ image
            if curvature <= 1e-14 * (direction**2 @ self._other_sizes):  # all that is left is rounding
                return effects
            effects += size / curvature * direction
            gap -= size / curvature * image
            size, before = gap @ (gap / self._other_sizes), size
            direction = gap / self._other_sizes + size / before * direction
        raise FitError("The absorbed categories are too loosely linked to be told apart. Absorb fewer of them.")

    @cached_property
    def _inverse_root(self) -> Array:
        """Return R, such that R R' inverts the Schur complement as far as it can be inverted."""
        scale = self._other_sizes**-0.5
        values, vectors = np.linalg.eigh(self._complement() * scale * scale[:, None])
        # A chain of 2,000 levels, the loosest link that there is, gives 1e-6 over the rows of a level; rounding, 1e-15.
        kept = values > 1e-12
        root: Array = scale[:, None] * vectors[:, kept] / np.sqrt(values[kept])
        return root

    def _complement(self) -> Array:
        size = self.starts[-1]
        products = np.zeros((size, size))
        for a, b in combinations_with_replacement(range(len(self.others)), 2):
            down, across = (slice(*self.starts[each : each + 2]) for each in (a, b))
            shape = products[down, across].shape
            table = _table(self.categories[self.others[a]], self.categories[self.others[b]], shape, self.weights)
            products[down, across], products[across, down] = table, table.T
        for _, levels, shares in self._shares():
            products -= shares.T * self.sizes[levels] @ shares
        return products

    def _shares(self) -> Iterator[tuple[slice | Indices, slice, Array]]:
        """Yield blocks of the largest category's levels, with their rows and their shares in the others' levels."""
        codes, totals = self.codes, self.sizes
        height = max(BLOCK_CELLS // self.starts[-1], 1)
        blocks: list[slice | Indices] = [slice(None)]
        if height < len(totals):
            order = np.argsort(codes)
            blocks = list(np.split(order, np.searchsorted(codes[order], np.arange(height, len(totals), height))))
        for number, rows in enumerate(blocks):
            top, weights = number * height, None if self.weights is None else self.weights[rows]
            part = totals[top : top + height]
            tables = [
                _table(codes[rows] - top, self.categories[index][rows], (len(part), len(self.totals[index])), weights)
                for index in self.others
            ]
            yield rows, slice(top, top + height), np.hstack(tables) / part[:, None]


class Absorbed:
    """It is one column less the categories' effects. Its mean is put back, so the intercept is the average effect."""

    def __init__(self, absorber: Absorber, column: Array) -> None:
        self.mean = float(np.average(column, weights=absorber.weights))
        centred = column - self.mean
        left, self.effects = absorber.split(centred)
        self.spread = absorber.length(centred)
        self.rounding = OF_SPREAD * self.spread + OF_SIZE * abs(self.mean) * np.sqrt(absorber.totals[0].sum())
        if absorber.length(left) <= self.rounding:
            left[:] = 0
        self.values = np.add(left, self.mean, out=left)


class WithinFit(Fit):
    """It is the fit within the absorbed categories (Frisch, Waugh and Lovell)."""

    def __init__(self, absorber: Absorber, x: Sequence[Pair], y: Array, recentring: Recentring | None) -> None:
        """x goes without the intercept's column."""
        self.absorber = absorber
        *self.absorbed_x, self.absorbed_y = (Absorbed(absorber, each) for each in (*(column.high for column in x), y))
        columns = [Pair(np.ones(len(y))), *(Pair(each.values) for each in self.absorbed_x)]
        within = Pair(self.absorbed_y.values)
        while True:
            super().__init__(columns, within, True, absorber.weights, None, recentring, absorber.rank - 1)
            if not (column := self._first_determined()):
                break
            column.values[:] = column.mean

    def _first_determined(self) -> Absorbed | None:
        """Find a column that the categories and the earlier columns determine together, as age is by year and birth."""
        left = 1 / np.abs(self._solution.rotation[range(self.rank), self.kept] * self._scale[self.kept])
        columns = (self.absorbed_x[column - 1] for column in self.kept[1:])
        return next((each for each, size in zip(columns, left[1:], strict=True) if size <= each.rounding), None)

    @cached_property
    def leverage(self) -> Array:
        """It is that of a fit with a column for each level. Both parts hold the intercept's share, so one drops it."""
        intercept = 1 / self.n if self.weights is None else self.weights / self.weights.sum()
        leverage = super().leverage + self.absorber.leverage - intercept
        leverage[leverage > LEVERAGE_OF_ONE] = 1
        return leverage


def _table(down: Indices, across: Indices, shape: tuple[int, ...], weights: Array | None) -> Array:
    return np.bincount(down * shape[1] + across, weights, shape[0] * shape[1]).reshape(shape).astype(float)


def connected_sets(a: Indices, b: Indices) -> tuple[Indices, Indices]:
    """Return the set of each level of two categories. Levels are in one set if a chain of rows links them."""
    count = int(a.max()) + 1
    roots = np.arange(count + b.max() + 1)
    ends = a, b + count
    while len(ends[0]):
        np.minimum.at(roots, np.maximum(*ends), np.minimum(*ends))
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        one, other = roots[ends[0]], roots[ends[1]]
        apart = one != other
        ends = one[apart], other[apart]
    return roots[:count], roots[count:]


def count_sets(a: Indices, b: Indices) -> int:
    return len(np.unique(connected_sets(a, b)[0]))


def is_nested(inner: Indices, outer: Indices) -> bool:
    """Tell whether each level of one category lies within one level of another."""
    home = np.empty(inner.max() + 1, outer.dtype)
    home[inner] = outer
    return bool((home[inner] == outer).all())
