"""The best subsets of each size are found exactly, by branch and bound.

This is Gatu and Kontoghiorghes' tree of dropped columns, taken many nodes at a time. A node is a model, and the terms
that its descendants may still drop. Dropping never lowers the residual sum of squares, so a node that is no better
than the best models known of every size below it is cut off.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.numerics.least_squares.columns import qr_triangle
from xlreg.numerics.precise import Array

Bits: TypeAlias = NDArray[np.int64]  # sets of terms

BATCH_CELLS = 100_000


class TooLong(Exception):
    """The search went past its budget."""


class Nodes(NamedTuple):
    swept: Array  # [[-RSS, b'], [b, inv(X'X)]] for the free terms, so that one rank-1 update drops a term from it all
    free: Bits  # one bit for each free term
    model: Bits

    def part(self, nodes: slice | np.ndarray) -> "Nodes":
        return Nodes(self.swept[nodes], self.free[nodes], self.model[nodes])


def best_subsets(
    vectors: Array, fixed: list[int], terms: Sequence[list[int]], needs: Sequence[set[int]], count: int
) -> list[list[int]]:
    """Return the `count` best of each size, in order. `vectors` has the independent columns as rows, then y."""
    search = _Search(needs, count)
    search.run(_roots(vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-300), fixed, terms))
    return [
        [term for term in range(len(terms)) if model >> term & 1]
        for best in search.best[1:]
        for model in sorted(best, key=best.__getitem__)
    ]


def _roots(vectors: Array, fixed: list[int], terms: Sequence[list[int]]) -> Nodes:
    """Terms of several columns are tried in and out outright. Only the single columns are left free."""
    single = [term for term, columns in enumerate(terms) if len(columns) == 1]
    wide = [term for term, columns in enumerate(terms) if len(columns) > 1]
    swept, models = [], []
    for choice in product((True, False), repeat=len(wide)):
        chosen = [term for term, taken in zip(wide, choice, strict=True) if taken] + single
        columns = [*fixed, *(column for term in chosen for column in terms[term]), -1]
        triangle = qr_triangle(vectors[columns])[-len(single) - 1 :, -len(single) - 1 :]
        root = np.linalg.inv(triangle[:-1, :-1])
        b = root @ triangle[:-1, -1:]
        swept.append(np.block([[-(triangle[-1:, -1:] ** 2), b.T], [b, root @ root.T]]))
        models.append(sum(1 << term for term in chosen))
    return Nodes(np.array(swept), np.tile(1 << np.array(single, np.int64), (len(models), 1)), np.array(models))


class _Search:
    def __init__(self, needs: Sequence[set[int]], count: int) -> None:
        self.needs = {1 << term: sum(1 << part for part in parts) for term, parts in enumerate(needs) if parts}
        self.count, self.cells = count, 0
        self.best: list[dict[int, float]] = [{} for _ in range(len(needs) + 1)]
        self.bound = np.full(len(needs) + 1, np.inf)  # for each size, the RSS to beat
        self.bound[0] = -np.inf
        sizes = np.arange(len(self.bound))
        self.sizes_below = np.maximum(sizes[:, None] - sizes, 0) * (sizes >= 2)  # 0 for the sizes seen at once
        self.waiting: dict[int, list[Nodes]] = defaultdict(list)  # by width; each is yet to drop its last free term

    def run(self, roots: Nodes) -> None:
        self._record(-roots.swept[:, 0, 0], roots.model)
        if roots.free.shape[1]:
            self._expand(roots)
        while self.waiting:
            width = max(self.waiting)
            parents = Nodes(*map(np.concatenate, zip(*self.waiting.pop(width), strict=True)))
            step = BATCH_CELLS // width**2
            for start in range(0, len(parents.model), step):
                children = self._children(parents.part(slice(start, start + step)))
                if len(children.model):
                    self._expand(children)

    def _children(self, parents: Nodes) -> Nodes:
        """Return the children that are still promising, now that the bounds are tighter."""
        swept, free, model = parents
        update = swept[:, :-1, -1:] * (swept[:, -1:, :-1] / swept[:, -1:, -1:])
        children = Nodes(np.subtract(swept[:, :-1, :-1], update, out=update), free[:, :-1], model - free[:, -1])
        promising = -children.swept[:, 0, 0] < self.bars[:, free.shape[1] - 1].take(np.bitwise_count(model))
        return children.part(promising)

    def _expand(self, nodes: Nodes) -> None:
        swept, free, model = nodes
        count, width = free.shape
        each = np.arange(count)[:, None]
        costs = swept[:, 0, 1:] ** 2 / swept.diagonal(axis1=1, axis2=2)[:, 1:]
        order = costs.argsort(axis=1)  # cheapest first, so that the largest branches are those that lose the most
        places = np.zeros((count, width + 2), np.intp)  # y comes first for the children, and last for Cholesky
        places[:, 1:-1] = order + 1
        rows = (each * (width + 1) + places) * (width + 1)
        swept, free = swept.take(rows[:, :, None] + places[:, None, :]), free[each, order]
        rss = -swept[:, 0, :1]

        # One Cholesky factor gives the RSS after dropping the first term, the first two, and so on.
        swept[:, -1, -1] = 2  # y has length 1, so any more keeps it positive definite
        leading = rss + (np.linalg.cholesky(swept[:, 1:, 1:])[:, -1, :-1] ** 2).cumsum(axis=1)
        self._record(leading, model[:, None] - free.cumsum(axis=1))
        costs.sort(axis=1)
        without_one = rss + costs
        self._record(without_one, model[:, None] - free)

        # The child that drops term i keeps those before it free.
        terms, parents = (without_one < self.bars[:, :width].take(np.bitwise_count(model), axis=0)).T.nonzero()
        free, model, start = free.take(parents, axis=0), model.take(parents), 0
        for term, many in enumerate(np.bincount(terms).tolist()):
            if many:
                own, side = slice(start, start + many), term + 2
                self.waiting[term + 1].append(
                    Nodes(swept[parents[own], :side, :side], free[own, : term + 1], model[own])
                )
                self.cells, start = self.cells + many * term**2, start + many
        if self.cells > limits.SUBSET_WORK:
            raise TooLong

    @property
    def bars(self) -> Array:
        """Give the loosest bound among the sizes unseen below a model, by its size and the term that is dropped."""
        return np.maximum.accumulate(self.bound.take(self.sizes_below), axis=1)

    def _record(self, rss: Array, models: Bits) -> None:
        hopeful = rss < self.bound.take(np.bitwise_count(models))
        if not np.count_nonzero(hopeful):
            return
        rss, models = rss[hopeful], models[hopeful]
        for term, parts in self.needs.items():
            whole = (models & term == 0) | (models & parts == parts)
            rss, models = rss[whole], models[whole]
        order = rss.argsort()
        for value, model in zip(rss[order].tolist(), models[order].tolist(), strict=True):
            size = model.bit_count()
            if value < self.bound[size]:
                best = self.best[size]
                best[model] = value
                if len(best) > self.count:
                    del best[max(best, key=best.__getitem__)]
                if len(best) == self.count:
                    self.bound[size] = max(best.values())
