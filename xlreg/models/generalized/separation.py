"""Which levels or columns separate the outcomes?"""

from collections.abc import Iterator

import numpy as np

from xlreg import limits
from xlreg.design.hierarchy import containing
from xlreg.language.terms import Term, term_label
from xlreg.models.generalized.phrases import Phrases
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.clusters import crossing
from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.wording import counted, joined

MOST_NAMED = 3  # causes, which is what a line of the card has room for


def separation_cause(model: TermsModel, fit: LikelihoodFit, phrases: Phrases) -> str:
    """The plainest account goes first: a level, then a threshold, then terms together."""
    left, sentences = fit.separated.copy(), []
    for sentence, rows in (*_levels(model, fit, phrases), *_thresholds(model, fit, phrases)):
        if (left & rows).any():
            sentences.append(sentence)
            left &= ~rows
    if len(sentences) > MOST_NAMED:
        sentences[MOST_NAMED:] = [f"The same holds in {counted(len(sentences) - MOST_NAMED, 'more place')}."]
    if left.any() and not sentences:
        terms = list(map(term_label, _needed_terms(model, fit)))
        rows_text = "every row" if left.all() else f"{left.sum():,} of the {model.n:,} rows"
        subject = f"Together, {joined(terms)} predict" if len(terms) > 1 else f"{terms[0]} predicts"
        sentences.append(f"{subject} {rows_text} exactly.")
    return " ".join(sentences)


def _levels(model: TermsModel, fit: LikelihoodFit, phrases: Phrases) -> Iterator[tuple[str, np.ndarray]]:
    """Find each level, or combination of levels in one term, whose rows are alike. A column of 0 and 1 has levels."""
    sides = fit.counts.sides
    flags = {name for name, ends in model.ranges.items() if np.isin(model.values[name], ends).all()}
    for term in sorted(model.design.terms, key=len):
        if not all(model.design.is_category(factor) or factor.column in flags for factor in term):
            continue
        names = [factor.column for factor in term]
        cells = crossing([np.unique_inverse(model.values[name]).inverse_indices for name in names])
        sizes, leanings = np.bincount(cells), np.bincount(cells, sides * fit.separated)
        for cell in sorted(np.flatnonzero(np.abs(leanings) == sizes), key=lambda cell: -sizes[cell]):
            rows = cells == cell
            where = " with ".join(f"{name}={model.shown(name, model.values[name][rows.argmax()])}" for name in names)
            state = phrases.all if leanings[cell] > 0 else phrases.none
            yield f"{where} {state} ({counted(int(sizes[cell]), 'row')}).", rows


def _thresholds(model: TermsModel, fit: LikelihoodFit, phrases: Phrases) -> Iterator[tuple[str, np.ndarray]]:
    """Return a number beyond which the outcome is always the one, and short of which it is always the other."""
    sides = fit.counts.sides
    for name in model.numeric:
        for way in (1, -1):
            x = way * model.values[name]
            low, high = x[sides < 1].max(), x[sides > -1].min()  # the last with a non-event; the first with an event
            rows = (x < high) | (x > low)
            if low <= high and rows.any() and fit.separated[rows].all():
                # Where the two outcomes meet at one value, the rows at that value have both.
                before, beyond = (("at or below", "at or above") if low < high else ("below", "above"))[::way]
                ends = [(before, low, phrases.none, x < high), (beyond, high, phrases.all, x > low)]
                parts = [
                    f"{word} {_short(model, name, way * end)} {state}" for word, end, state, own in ends if own.any()
                ]
                yield f"{name} separates the outcomes: a row {', and one '.join(parts)}.", rows


def _short(model: TermsModel, name: str, value: float) -> str:
    """Return a value to a millionth of its range, since a formula's result has 17 digits."""
    places = 6 - int(np.log10(np.ptp(model.values[name])))
    return model.shown(name, round(float(value), places))


def _needed_terms(model: TermsModel, fit: LikelihoodFit) -> list[Term]:
    """Terms are dropped while the same rows stay separated."""
    needed, wanted = list(model.design.terms), fit.separated.sum()
    if model.n * len(model.names) * len(needed) > limits.SEPARATION_WORK:
        return needed
    for term in reversed(model.design.terms):
        gone = [each for each in model.design.terms if each == term or each not in needed]
        is_free = len(needed) > 1 and not containing(needed)[term]
        if is_free and fit.without(model.design.columns_of(gone)).separated.sum() == wanted:
            needed.remove(term)
    return needed
