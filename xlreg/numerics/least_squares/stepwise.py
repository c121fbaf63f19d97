"""A stepwise search is scored on the compressed columns, so that a step costs the same for any number of rows."""

from collections.abc import Sequence

import numpy as np

from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.inference import own_directions
from xlreg.numerics.least_squares.measures import Measures, length
from xlreg.numerics.precise import Array, Pair, lengths
from xlreg.numerics.stepwise import Chosen, Move


class CompressedScorer:
    def __init__(self, full: Fit, terms: Sequence[list[int]]) -> None:
        """`terms` has the columns of each."""
        self.full, self.terms, self.vectors, self.whole = full, terms, full.compressed, Measures.of(full)

    def steps_from(self, terms: Chosen, moves: Sequence[Chosen]) -> tuple[Measures, list[Move[Measures]]]:
        columns = [0, *self._columns(terms)] if self.full.intercept else self._columns(terms)
        fit = Fit([Pair(self.vectors[column]) for column in columns], Pair(self.vectors[-1]), intercept=False)
        now, steps = self.whole.of_smaller(fit.rank, fit.residual_length), []
        places = {column: place for place, column in enumerate(columns)}
        left = fit.unexplained(self.vectors[:-1] / lengths(self.vectors[:-1]).clip(1e-300)[:, None])
        for move in moves:
            if move < terms:
                lost = own_directions(fit, [places[column] for column in self._columns(terms - move)], [])
                residual = np.hypot(fit.residual_length, length(lost @ fit.effects))
                smaller = self.whole.of_smaller(fit.rank - len(lost), residual)
                steps.append(Move(move, smaller, _p(smaller, now)))
            elif not fit.exact:
                new = _axes(left[self._columns(move - terms)])
                larger = self.whole.of_smaller(fit.rank + len(new), length(fit.residuals - new @ fit.residuals @ new))
                if len(new) and larger.df > 0:
                    steps.append(Move(move, larger, _p(now, larger)))
        return now, steps

    def _columns(self, terms: Chosen) -> list[int]:
        return [column for term in sorted(terms) for column in self.terms[term]]


def _axes(rows: Array) -> Array:
    """Return orthonormal rows with the same span, less what is only rounding."""
    if len(rows) == 1:
        return rows / size if (size := length(rows[0])) > 1e-9 else rows[:0]
    _, sizes, axes = np.linalg.svd(rows, full_matrices=False)
    return np.asarray(axes[sizes > 1e-9])


def _p(smaller: Measures, larger: Measures) -> float:
    df = larger.rank - smaller.rank
    return float(f_p(((smaller.residual_length / larger.s) ** 2 - larger.df) / df, df, larger.df))
