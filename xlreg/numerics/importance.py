"""A variable's share of R-squared is its mean gain over every order of entry (Lindeman, Merenda and Gold, 1980).

That needs the fit of every subset. They are found together, by deciding on one variable at a time: each subset so far
keeps the products of the columns that are still to come, with its own taken out of them.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.numerics.precise import Array, lengths

MOST_AT_ONCE = 100_000  # numbers in one batch, so that it stays in the processor's cache
NOTHING_LEFT = 1e-12  # of a column whose length, or squared length, was 1


class Orderings:
    def __init__(self, users: Sequence[frozenset[int]], count: int) -> None:
        """`users` has the variables of each column. A product enters with the last of its variables."""
        widths = np.bincount([variable for each in users for variable in each], minlength=count)
        self.places = np.argsort(np.argsort(-widths, kind="stable"))  # the widest go first, while subsets are few
        self.needs = [sum(1 << int(self.places[variable]) for variable in each) for each in users]
        self.count = count

    @property
    def work(self) -> int:
        """Return the multiplications that it takes."""
        return sum(left**2 << (needs.bit_length() - 1) for left, needs in enumerate(sorted(self.needs)[::-1], 1))

    def shares(self, columns: Array, y: Array) -> Array:
        """The columns are rows here, and like y they are centred."""
        needs, rows = self._orthonormal(columns)
        every = np.vstack([*rows, y / np.hypot.reduce(y)])
        unexplained = np.empty(1 << self.count)
        self._descend((every @ every.T)[:, :, None], np.zeros(1, np.int64), needs, 0, unexplained)
        return self.averaged(unexplained)

    def averaged(self, unexplained: Array) -> Array:
        """Start from what each subset leaves unexplained. A subset is a number, with a bit for each variable."""
        sizes = np.bitwise_count(np.arange(len(unexplained)))
        chances = [1 / (self.count * math.comb(self.count - 1, size)) for size in range(self.count)]
        weights = np.array([*chances, 0])[sizes]  # that exactly this subset comes before a given variable

        def share(place: int) -> float:
            before, after = unexplained.reshape(-1, 2, 1 << place).transpose(1, 0, 2)
            return float(((before - after) * weights.reshape(-1, 2, 1 << place)[:, 0]).sum())

        return np.maximum([share(place) for place in self.places], 0)

    def sampled_shares(self, columns: Array, y: Array) -> tuple[Array, Array]:
        """Return the shares over some random orders, each with its reverse, and the standard errors of those shares."""
        needs, rows = self._orthonormal(columns)
        every = np.vstack([*rows, y / np.hypot.reduce(y)])
        products = every @ every.T + NOTHING_LEFT * np.eye(len(every))
        uses = np.array([[each >> int(place) & 1 for place in self.places] for each in needs])
        random, gains = np.random.default_rng(0), np.empty((limits.IMPORTANCE_ORDERS // 2, 2, self.count))
        for pair in gains:
            forwards = random.permutation(self.count) + 1
            for own, turns in zip(pair, (forwards, self.count + 1 - forwards), strict=True):
                entries = (uses * turns).max(axis=1)
                order = np.append(np.argsort(entries, kind="stable"), len(rows))
                steps = np.linalg.cholesky(products.take(order, 0).take(order, 1))[-1, :-1] ** 2
                own[:] = np.bincount(entries[order[:-1]], steps, self.count + 1)[turns]
        return gains.mean(axis=(0, 1)), gains.mean(axis=1).std(axis=0) / math.sqrt(len(gains))

    def _orthonormal(self, columns: Array) -> tuple[list[int], list[Array]]:
        """Take from each column those that are always in before it, or products of powers would lose their digits."""
        needs: list[int] = []
        rows: list[Array] = []
        for own in sorted(set(self.needs)):
            block = columns[[each == own for each in self.needs]]
            block = block / lengths(block).clip(1e-300)[:, None]
            if parts := [row for row, each in zip(rows, needs, strict=True) if each & own == each]:
                known = _span(np.array(parts))
                block = block - block @ known.T @ known
            rows += list(_span(block))
            needs += [own] * (len(rows) - len(needs))
        return needs, rows

    def _descend(self, products: Array, subsets: NDArray[np.int64], needs: list[int], place: int, out: Array) -> None:
        """`products` has a matrix for each subset, along its last axis."""
        if place == self.count:
            out[subsets] = products[0, 0]
        elif products.size > MOST_AT_ONCE and len(subsets) > 1:
            for half in slice(len(subsets) // 2), slice(len(subsets) // 2, None):
                self._descend(products[:, :, half], subsets[half], needs, place, out)
        else:
            own = [each for each in needs if each.bit_length() == place + 1]
            entered, larger = products, subsets | 1 << place
            for each in own:
                is_in = (larger & each == each) & (entered[0, 0] > NOTHING_LEFT)
                multiples = entered[0, 1:] / np.where(is_in, entered[0, 0], np.inf)
                entered = entered[1:, 1:] - entered[1:, :1] * multiples
            both = np.concatenate([products[len(own) :, len(own) :], entered], axis=2)
            self._descend(both, np.append(subsets, larger), needs[len(own) :], place + 1, out)


def _span(rows: Array) -> Array:
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(axes[sizes > NOTHING_LEFT], float)
