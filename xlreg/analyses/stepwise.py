"""REG.STEPWISE adds or drops terms a step at a time."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from xlreg import limits
from xlreg.design.hierarchy import parts_of
from xlreg.errors import XlregError
from xlreg.language.terms import Term, term_label, terms_source
from xlreg.models.linear import LinearModel
from xlreg.models.model import Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.least_squares.measures import Measures
from xlreg.numerics.least_squares.stepwise import CompressedScorer
from xlreg.numerics.stepwise import Chosen, Move, Scorer, search
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.table import Table, Value
from xlreg.wording import joined


def stepwise_table(model: TermsModel, direction: str, by: str) -> Table:
    """The last row is the model chosen."""
    terms, columns, needs = candidates(model, "STEPWISE")
    if len(model.names) > limits.STEPWISE_COEFFICIENTS:
        raise XlregError(f"STEPWISE would take too long: its limit is {limits.STEPWISE_COEFFICIENTS} coefficients.")
    scorer, criterion = _scorer(model, direction), "AICc" if by == "p" else by
    if model.quantity is Quantity.MEASUREMENT and not isinstance(model, LinearModel):
        model.criterion(criterion)  # so that one which has none is refused before the search
    independent = (term for term, own in enumerate(columns) if {*own} - {*model.dependencies})
    before = frozenset(independent if direction == "backward" else ())
    records: list[dict[Field, Any]] = []
    for number, step in enumerate(search(scorer, before, needs, direction, by, 1 - model.options.level)):
        moved = joined((term_label(terms[term]) for term in sorted(step.terms ^ before)), most=len(terms))
        records.append(
            {
                glossary.STEP: number,
                glossary.CHANGE: f"{'Add' if step.terms > before else 'Drop'} {moved}" if number else "Start",
                glossary.TERMS: terms_source(terms[term] for term in sorted(step.terms)),
                glossary.P: step.p if number else "",
                **_figures(model, step.score),
                glossary.CRITERIA[criterion]: step.score.criterion(criterion),
            }
        )
        before = step.terms
    records[-1][glossary.NOTE] = f"Chosen. {glossary.SELECTION_NOTE}" if before else "No term earns a place."
    return Table.of_records(records)


def candidates(model: TermsModel, job: str) -> tuple[list[Term], list[list[int]], list[set[int]]]:
    """Give the terms that a search chooses among, their columns, and for each the others that must stay with it."""
    reason = "it ranks models by their sums of squares or deviances, which other errors leave as they are"
    model.refuse(job, reason, "errors", "cluster")
    terms, columns = list(model.design.terms), list(model.design.term_columns.values())
    needs = parts_of(terms)
    for term, own, parts in zip(terms, columns, needs, strict=True):
        if any(map(model.design.is_category, term)):
            alone = model.with_terms(terms[place] for place in sorted({*parts, terms.index(term)})).design
            if len(alone.term_columns[term]) != len(own):
                raise XlregError(
                    f"{job} cannot move {term_label(term)}, whose levels are measured from another term. "
                    "Keep the intercept, and the parts of each product: write a*b, not a:b."
                )
    return terms, columns, needs


def _scorer(model: TermsModel, direction: str) -> Scorer[Any]:
    if isinstance(model, LinearModel):
        full = model.fit if direction == "backward" or model.n < 3 else model.column_fit
        return CompressedScorer(full, list(model.design.term_columns.values()))
    terms = len(model.design.terms)
    if terms**2 * (model.n * len(model.names) + limits.CELLS_OF_ANY_FIT) > limits.REFITTING_WORK:
        raise XlregError(
            f"STEPWISE fits {model.kind} again for each term at each step, which would take too long with "
            f"{terms:,} terms and {model.n:,} rows. Name fewer terms, or search a sample of the rows."
        )
    return RefittingScorer(model)


def _figures(model: TermsModel, score: Measures | TermsModel) -> dict[Field, Value]:
    if isinstance(score, TermsModel):
        return score.figures
    assert isinstance(model, LinearModel)
    shares = {glossary.R_SQUARED: score.r_squared, glossary.ADJUSTED_R_SQUARED: score.adjusted_r_squared}
    return {**shares, model.s_field: score.s}


class RefittingScorer(NamedTuple):
    """It fits each set of terms, for a model that has no quicker way."""

    full: TermsModel

    def steps_from(self, terms: Chosen, moves: Sequence[Chosen]) -> tuple[TermsModel, list[Move[TermsModel]]]:
        now, steps = self._fitted(terms), []
        for move in moves:
            other = self._fitted(move)
            try:
                test = other.test_against(now) if move > terms else now.test_against(other)
            except XlregError:  # such as too few rows for one more term
                continue
            if test or move < terms:
                steps.append(Move(move, other, test.p if test else np.nan))
        return now, steps

    def _fitted(self, terms: Chosen) -> TermsModel:
        return self.full.with_terms(self.full.design.terms[term] for term in sorted(terms))
