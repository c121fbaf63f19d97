"""The checks of a rating or a choice."""

import numpy as np

from xlreg.checks.faults import Fault, tested
from xlreg.checks.generalized import check_events
from xlreg.checks.verdicts import by_size
from xlreg.errors import Choice
from xlreg.models.generalized.levels import LevelsModel
from xlreg.numerics.likelihood.levels import Cumulative
from xlreg.results.card import Finding
from xlreg.results.glossary import outcomes
from xlreg.spelling import option_text
from xlreg.wording import p_text

SPREAD = 0.7  # between the thresholds, in a term's log odds ratio over two standard deviations: a factor of 2 matters


def check_proportional_odds(model: LevelsModel) -> Finding | None:
    """Whether each term has the same odds ratio at every threshold. It tells of the one that most clearly has not."""
    likelihood, cuts = model.likelihood, len(model.outcome_levels) - 1
    if not isinstance(likelihood, Cumulative) or cuts < 2:
        return None
    width, tests = len(model.columns), {}
    by_cut = model.in_columns(likelihood.slopes_by_cut())
    for term, columns in model.design.term_columns.items():
        if own := [column for column in columns if column in model.kept]:
            rises = np.kron(np.diff(np.eye(cuts), axis=0), np.eye(width)[own]).astype(float)
            tests[term] = by_cut.combined(rises).all_zero_test(np.inf).p, own
    if not (tests := {term: test for term, test in tests.items() if test[0] >= 0}):
        return None
    term = min(tests, key=tests.__getitem__)
    p, slopes = min(1, len(tests) * tests[term][0]), by_cut.values.reshape(cuts, width)
    spreads = {column: 2 * np.ptp(slopes[:, column]) * model.columns[column].high.std() for column in tests[term][1]}
    column = max(spreads, key=spreads.__getitem__)
    weakest, strongest = (model.names[cut] for cut in np.argsort(slopes[:, column])[[0, -1]])
    evidence = (
        f"The odds ratio of {model.design.names[column]} is not the same all along the scale: it is lowest at "
        f"{weakest} and highest at {strongest} ({p_text(p)})."
    )
    advice = f"Its one ratio is an average. For a ratio at each level, use {option_text('model', 'multinomial')}."
    fault = Fault(evidence, p, spreads[column] / SPREAD, advice)
    finding = by_size(tested(fault, "Each odds ratio holds all along the scale", "a changing odds ratio", p_text(p)))
    remedy = Choice("Fit again with a ratio for each level", {"model": "multinomial"})
    return finding._replace(remedy=remedy) if finding.severity else finding


FIRST = {outcomes.EVENTS: check_events}
LAST = {outcomes.PROPORTIONAL_ODDS: check_proportional_odds}
