"""An experiment's usual model has the terms that its runs allow."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from xlreg import limits
from xlreg.design.experiments import MOST_FACTORS
from xlreg.language.terms import Term
from xlreg.numerics.precise import Array
from xlreg.tasks.experiment.runs import Experiment, Fraction, Kind, fraction_of

LEAST_SPARE = 3  # runs, below which they measure the scatter worse than Lenth's method does
MOST_SATURATED = 32  # corners, up to which a model has every product that the runs can tell apart


def usual_terms(experiment: Experiment, may_saturate: bool = True) -> list[Term]:
    """Take the blocks and the factors, and then the bends and products for which there are runs enough."""
    mains: list[Term] = [(experiment.factor(name),) for name in (*experiment.factors, *experiment.blocks)]
    if experiment.kind is Kind.LATIN or len(mains) > MOST_FACTORS:
        return mains
    if experiment.kind is Kind.TWO_LEVEL:
        return _two_level(experiment, mains, may_saturate)
    if experiment.kind is Kind.MIXTURE:
        return _extended(experiment, mains, _products(experiment, combinations(experiment.parts, 2)))
    squares: list[Term] = [(experiment.factor(name, 2),) for name in experiment.numbers]
    terms = _extended(experiment, mains, squares)
    terms = _extended(experiment, terms, _products(experiment, combinations(experiment.numbers, 2)))
    others = (pair for pair in combinations(experiment.factors, 2) if not {*pair} <= {*experiment.numbers})
    return _extended(experiment, terms, _products(experiment, others), LEAST_SPARE)


def _products(experiment: Experiment, effects: Iterable[Sequence[str]]) -> list[Term]:
    return [tuple(map(experiment.factor, effect)) for effect in effects]


def _two_level(experiment: Experiment, mains: list[Term], may_saturate: bool) -> list[Term]:
    # Runs at the centre show a bend, though not whose it is, so one square stands for them all.
    bend: list[Term] = [(experiment.factor(experiment.numbers[0], 2),)] if experiment.at_centre.any() else []
    fraction = fraction_of(experiment.corner_signs)
    if not fraction:
        terms = _extended(experiment, mains, bend)
        terms = _extended(experiment, terms, _products(experiment, combinations(experiment.factors, 2)), LEAST_SPARE)
        return _without_the_smallest(experiment, terms)
    pairs = _estimable(experiment, [*mains, *bend], _simplest(experiment, fraction, 2))
    spare = experiment.runs - _rank(experiment, pairs)
    every = _simplest(experiment, fraction, 5) if spare and fraction.size <= MOST_SATURATED else []
    is_whole = fraction.run == fraction.size
    if experiment.repeats >= LEAST_SPARE and is_whole:
        return _estimable(experiment, pairs, every)
    if not may_saturate:
        return pairs if spare else mains
    if experiment.repeats or (spare >= LEAST_SPARE and (bend or not is_whole)):
        return pairs
    if spare:
        return _estimable(experiment, pairs, every)
    # A lost run may have left no room for some of the pairs, and it should be the smallest that go.
    apart = (term for term in _simplest(experiment, fraction, 2) if not _is_a_block(experiment, term))
    return pairs if is_whole else _without_the_smallest(experiment, [*mains, *bend, *apart])


def _simplest(experiment: Experiment, fraction: Fraction, order: int) -> list[Term]:
    """Take one product from each set of aliases. A product of words has a meaning only beside its parts."""
    chosen: list[tuple[str, ...]] = [(name,) for name in experiment.factors]
    for column, (effect, *_) in fraction.effects(order).items():
        has_parts = {*effect} <= {*experiment.numbers} or {*combinations(effect, len(effect) - 1)} <= {*chosen}
        if column and len(effect) > 1 and has_parts:
            chosen.append(effect)
    return _products(experiment, chosen[len(experiment.factors) :])


def _is_a_block(experiment: Experiment, term: Term) -> bool:
    blocks: list[Term] = [(experiment.factor(name),) for name in experiment.blocks]
    return _estimable(experiment, blocks, [term]) == blocks


def _matrix(experiment: Experiment, terms: Iterable[Term]) -> Array:
    return np.hstack([experiment.columns(term) for term in ((), *terms)])


def _rank(experiment: Experiment, terms: Iterable[Term]) -> int:
    return int(np.linalg.matrix_rank(_matrix(experiment, terms), 1e-7))


def _estimable(experiment: Experiment, terms: list[Term], more: Iterable[Term]) -> list[Term]:
    """Add each further term that the runs can tell from those before it."""
    left, sizes, _ = np.linalg.svd(_matrix(experiment, terms), full_matrices=False)
    basis, chosen = left[:, sizes > 1e-7], list(terms)
    for term in more:
        columns = experiment.columns(term)
        if basis.shape[1] + columns.shape[1] > min(experiment.runs, limits.OPTIMUM_COEFFICIENTS):
            continue
        left, sizes, _ = np.linalg.svd(columns - basis @ (basis.T @ columns), full_matrices=False)
        if sizes.min(initial=np.inf) > 1e-7 and term not in chosen:
            basis, chosen = np.hstack([basis, left]), [*chosen, term]
    return chosen


def _extended(experiment: Experiment, terms: list[Term], more: list[Term], least_spare: int = 1) -> list[Term]:
    """Add all the further terms that can be estimated, or none if they would leave too few runs."""
    larger = _estimable(experiment, terms, more)
    return larger if experiment.runs - _rank(experiment, larger) >= least_spare else terms


def _without_the_smallest(experiment: Experiment, terms: list[Term]) -> list[Term]:
    """Keep as many terms as runs. Most effects are small, so those go whose loss leaves the rest smallest."""
    y = experiment.data.y
    assert y

    def total(kept: list[Term]) -> tuple[int, float]:
        coefficients, _, rank, _ = np.linalg.lstsq(_matrix(experiment, kept), y.values - y.values.mean())
        return -int(rank), float(np.abs(coefficients[1:]).sum())

    while _matrix(experiment, terms).shape[1] > experiment.runs:
        effects = [term for term in terms if term[0].column not in experiment.blocks]
        highest = [term for term in effects if len(term) == max(map(len, effects))]
        terms = min(([term for term in terms if term != each] for each in highest), key=total)
    return terms
