"""Stepwise selection serves any model that can score a set of its terms."""

import math
from collections.abc import Iterator, Sequence
from typing import Generic, NamedTuple, Protocol, TypeAlias, TypeVar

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
