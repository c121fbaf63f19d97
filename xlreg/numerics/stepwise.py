"""Stepwise selection, for any model that can score a set of its terms."""

import math
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import numpy as np

from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.inference import own_directions
from xlreg.numerics.least_squares.measures import Measures, length
from xlreg.numerics.precise import Array, Pair, lengths, quiet

Chosen: TypeAlias = frozenset[int]  # terms, by their positions


class Score(Protocol):
    @property
    def rank(self) -> int: ...

    @property
    def deviance(self) -> float: ...

    def criterion(self, name: str) -> float: ...


S = TypeVar("S", bound=Score)


class Move(NamedTuple, Generic[S]):
    terms: Chosen
    score: S
    p: float = math.nan  # of the terms that moved


class Scorer(Protocol[S]):
    def steps_from(self, terms: Chosen, moves: Sequence[Chosen]) -> tuple[S, list[Move[S]]]:
        """Return the score of these terms, and each of the moves that can be fitted."""


def search(
    scorer: Scorer[S], start: Chosen, needs: Sequence[set[int]], direction: str, by: str, alpha: float
) -> Iterator[Move[S]]:
    """`needs` has, for each term, those that must be in while it is.

    They enter together with it, but only where no single term helps: else one strong part would carry in the rest.
    """
    terms, p, seen = start, math.nan, set()
    while terms not in seen:
        seen.add(terms)
        free = sorted(terms.difference(*(needs[term] for term in terms)))
        drops = [terms - {term} for term in free if direction != "forward"]
        adds = [terms | {term} | parts for term, parts in enumerate(needs) if term not in terms]
        score, moves = scorer.steps_from(terms, drops if direction == "backward" else drops + adds)
        now = Move(terms, score, p)
        yield now
        for choices in [step for step in moves if len(step.terms ^ terms) == 1], moves:
            best = _by_p(now, choices, alpha) if by == "p" else _by_criterion(now, choices, by)
            if best is not now:
                break
        terms, _, p = best


def _by_p(now: Move[S], moves: list[Move[S]], alpha: float) -> Move[S]:
    """A term enters below alpha, and leaves above twice that."""
    leaving = [step for step in moves if step.terms < now.terms and step.p > 2 * alpha]
    entering = [step for step in moves if step.terms > now.terms and step.p < alpha]
    if leaving:
        return max(leaving, key=lambda step: step.p)
    return min(entering, key=lambda step: (step.p, step.score.criterion("AIC")), default=now)  # a p can underflow


def _by_criterion(now: Move[S], moves: list[Move[S]], name: str) -> Move[S]:
    def badness(step: Move[S]) -> tuple[float, float]:
        """Where AICc is undefined, for want of rows, the way out is to drop terms."""
        value = step.score.criterion(name)
        return (step.score.rank + 1, step.score.deviance) if math.isnan(value) else (0, value)

    return min([now, *moves], key=badness)


class CompressedScorer:
    """It scores a linear model from its compressed columns, so that a step costs the same for any number of rows."""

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


@quiet
def _p(smaller: Measures, larger: Measures) -> float:
    df = larger.rank - smaller.rank
    return float(f_p(((smaller.residual_length / larger.s) ** 2 - larger.df) / df, df, larger.df))
