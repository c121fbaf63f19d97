"""How well do fitted probabilities tell events from the rest?"""

from typing import NamedTuple

import numpy as np

from xlreg.numerics.likelihood.families import Counts
from xlreg.numerics.precise import Array

# Probabilities that are equal in theory can differ by rounding. It must break no tie, nor put a half below 0.5.
TIE = 1e-13


class Confusion(NamedTuple):
    true_positives: np.float64
    false_positives: np.float64
    true_negatives: np.float64
    false_negatives: np.float64

    @classmethod
    def of(cls, counts: Counts, probabilities: Array, cutoff: float) -> "Confusion":
        """A probability at the cutoff predicts an event."""
        called, events, others = probabilities >= cutoff * (1 - TIE), counts.events, counts.sizes - counts.events
        return cls(events[called].sum(), others[called].sum(), others[~called].sum(), events[~called].sum())

    @property
    def accuracy(self) -> float:
        return float((self.true_positives + self.true_negatives) / sum(self))

    @property
    def guessing_accuracy(self) -> float:
        share = float((self.true_positives + self.false_negatives) / sum(self))
        return max(share, 1 - share)

    @property
    def sensitivity(self) -> float:
        return float(self.true_positives / (self.true_positives + self.false_negatives))

    @property
    def specificity(self) -> float:
        return float(self.true_negatives / (self.true_negatives + self.false_positives))

    @property
    def precision(self) -> float:
        return float(self.true_positives / (self.true_positives + self.false_positives))


class Ranking(NamedTuple):
    """It counts the events and the others that are passed as the cutoff falls, from none to all."""

    events: Array
    others: Array

    @classmethod
    def of(cls, counts: Counts, scores: Array) -> "Ranking":
        order = np.argsort(-scores)
        ordered = scores[order]
        ends = np.append(ordered[:-1] - ordered[1:] > TIE * (1 + np.abs(ordered[1:])), True)
        events, others = counts.events[order], (counts.sizes - counts.events)[order]
        return cls(*(np.append(0.0, each.cumsum()[ends]) for each in (events, others)))

    @property
    def auc(self) -> float:
        """Return the chance that an event ranks above another case, with a tie counting half."""
        return float(np.trapezoid(self.events, self.others) / (self.events[-1] * self.others[-1]))

    def caught(self, shares: Array) -> Array:
        """Return the share of all events that is in each top share of the cases."""
        cases = self.events + self.others
        return np.asarray(np.interp(shares * cases[-1], cases, self.events) / self.events[-1])


def brier_score(counts: Counts, probabilities: Array) -> float:
    """Return the mean squared error of the probability, over single trials."""
    squares = counts.events @ (1 - probabilities) ** 2 + (counts.sizes - counts.events) @ probabilities**2
    return float(squares / counts.sizes.sum())
