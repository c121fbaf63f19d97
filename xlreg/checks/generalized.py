"""These checks are only for a yes or no, for counts, and for a rating or a choice."""

import numpy as np

from xlreg.checks.consequences import WIDER, rate_yardstick
from xlreg.checks.faults import NEGLIGIBLE, Change, Fault, remedy, tested
from xlreg.checks.residuals import refitted_p, residual_fit
from xlreg.errors import Choice
from xlreg.models.generalized.levels import LevelsModel
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.phrases import total_text
from xlreg.models.model import Model
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.likelihood import adequacy
from xlreg.numerics.likelihood.levels import Cumulative
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, Finding
from xlreg.results.glossary import outcomes
from xlreg.spelling import option_text
from xlreg.wording import counted, number, p_text

# Events for each slope. Ten is the customary rule (Peduzzi and others, 1996). Vittinghoff and McCulloch (2007) found
# trouble uncommon from five, and frequent from two to four.
FEW_EVENTS, TOO_FEW_EVENTS = 10, 2.5
SPREAD = 0.7  # between the thresholds, in a term's log odds ratio over two standard deviations: a factor of 2 matters


def check_events(model: GeneralizedModel | LevelsModel) -> Finding:
    (count, what), slopes = model.scarcer_outcome, max(len(model.kept) - model.design.intercept, 1)
    each = f": {number(count / slopes)} each" if slopes > 1 else ""
    besides = " besides the intercept" if model.design.intercept else ""
    events = f"1 {what}" if count == 1 else f"{total_text(count)} {what}s"
    evidence = f"{events} for {counted(slopes, 'coefficient')}{besides}{each}."
    advice = f"Aim for {FEW_EVENTS} each: gather more rows" + (", or use fewer terms." if slopes > 1 else ".")
    offer, lasso = model.shrinking("lasso")
    if count / slopes < TOO_FEW_EVENTS:
        evidence += " With so few, the fit mostly follows chance."
        return Finding(PROBLEM, evidence, advice + offer, is_cause=True, remedy=lasso)
    if count / slopes < FEW_EVENTS:
        return Finding(
            CAUTION, f"{evidence} With so few, the ratios tend to be exaggerated.", advice + offer, remedy=lasso
        )
    return Finding(OK, evidence)


def check_separation(model: Model) -> Finding | None:
    """A few rows that are all alike are common in sound data, and Firth's estimates deal with them. When most rows are
    predicted exactly, the data says little about any coefficient's size, or a column gives the answer away."""
    if not isinstance(model, GeneralizedModel):
        return None
    if not model.fit.is_separated:
        return Finding(OK, "No level or column predicts the outcome exactly.")
    evidence = f"{model.separation_cause} So the fit is Firth's, whose estimates stay finite."
    if model.fit.separated.mean() > 0.5:
        advice = "Check that no predictor was recorded after the outcome. Trust the direction more than the size."
        return Finding(PROBLEM, evidence, advice, is_cause=True)
    advice = "Trust the direction of that ratio more than its size. Gather more such rows, or merge similar levels."
    return Finding(CAUTION, evidence, advice, is_cause=True)


def check_calibration(model: Model) -> Finding | Fault | None:
    if not isinstance(model, GeneralizedModel):
        return None
    fit = model.fit
    band = adequacy.calibration_bands(fit)
    if band.max() < 2:
        return Finding(NOT_TESTED, "There are too few events, or too few distinct predictions, to compare in bands.")
    indicators = (band == np.arange(int(fit.intercept), band.max() + 1)[:, None]).astype(float)
    test = tests.added_columns(residual_fit(model), indicators)
    if not test.df:
        return Finding(NOT_TESTED, "The model has a coefficient for about each distinct prediction.")
    by_row = fit.counts.sizes, fit.counts.events, *fit.counts.moments(fit.eta)
    sizes, events, gaps, variances = (np.bincount(band, each) for each in by_row)
    predicted, worst = (events - gaps) / sizes, np.argmax(gaps**2 / variances)
    size = abs(gaps[worst]) / sizes[worst] / rate_yardstick(model, predicted)[worst]
    p = max(test.p, refitted_p(model, indicators)) if test.p < CAUTION_P else test.p
    if not (p < CAUTION_P and size >= NEGLIGIBLE):
        return Finding(OK, f"In {len(sizes)} bands from low to high, what happened is close to what was predicted.")
    expected, seen = model.phrases.amounts([predicted[worst], events[worst] / sizes[worst]])
    evidence = f"Where the model predicts {expected}, the data has {seen} ({p_text(p)} over {len(sizes)} bands)."
    return Fault(evidence, p, size, "Do not take the predictions at face value. Look for a bend or a missing term.")


def check_overdispersion(model: Model) -> Finding | Fault | None:
    if not isinstance(model, GeneralizedModel):
        return None
    if model.key == "negative binomial":
        return _check_theta(model)
    if np.all(model.counts.single_trial_share == 1):
        return Finding(NOT_TESTED, "A single yes or no cannot scatter more than its probability says.")
    scatter = adequacy.overdispersion(model.fit, model.counts, model.weights)
    if np.isnan(scatter.p):
        return Finding(NOT_TESTED, "Too few rows are left over to measure the scatter.")
    evidence = f"The variance of the counts is {number(scatter.dispersion)} times what the model allows"
    size = np.log(scatter.dispersion) / 2 / np.log(WIDER)
    if not (scatter.p < CAUTION_P and size >= NEGLIGIBLE):
        verdict = "no excess" if scatter.dispersion <= 1 else "no cause for concern"
        return Finding(OK, f"{evidence}, which is {verdict}.")
    if model.options.errors == "quasi" or model.sandwich:
        return Finding(OK, f"{evidence}. The errors allow for that.")
    cure = remedy("Allowing for that", {"errors": "quasi"})
    advice = "The errors and p values are too small."
    fault = Fault(f"{evidence} ({p_text(scatter.p)}).", scatter.p, size, advice, lambda sample: [cure])
    if model.key != "poisson" or model.fit.is_separated:
        return fault
    words = f"Use {{}}; or, to widen the errors only, {option_text('errors', 'quasi')}."
    wider = remedy("As a negative binomial", {"model": "negative binomial"}, advice=words)
    narrow = Change(size, f"the intervals should be about {number(scatter.dispersion**0.5, 2)} times as wide")
    return fault._replace(remedies=lambda sample: [wider], narrowness=lambda between: narrow)


def _check_theta(model: GeneralizedModel) -> Finding:
    if isinstance(theta := model.main_figure[outcomes.THETA], float) and theta > 0:
        return Finding(OK, f"The model allows for the scatter of the counts, with a Theta of {number(theta)}.")
    return Finding(OK, "The counts scatter no more than a Poisson model allows, so the fit is Poisson's.")


def check_proportional_odds(model: Model) -> Finding | Fault | None:
    """Each term should have the same odds ratio at every threshold. This tells of the one that most clearly has not."""
    cuts = len(model.outcome_levels) - 1
    if not (isinstance(model, LevelsModel) and isinstance(likelihood := model.likelihood, Cumulative)) or cuts < 2:
        return None
    if model.data.cluster:
        return Finding(NOT_TESTED, "Brant's test takes the rows to be independent, and these are in clusters.")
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
    choice = Choice("Fit again with a ratio for each level", {"model": "multinomial"})
    fault = Fault(evidence, p, spreads[column] / SPREAD, advice, choice=choice)
    return tested(fault, "Each odds ratio holds all along the scale", "a changing odds ratio", p_text(p))


FIRST = {outcomes.EVENTS: check_events, outcomes.SEPARATION: check_separation}
LAST = {
    outcomes.CALIBRATION: check_calibration,
    outcomes.OVERDISPERSION: check_overdispersion,
    outcomes.PROPORTIONAL_ODDS: check_proportional_odds,
}
