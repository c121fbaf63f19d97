"""The check card of a logistic or Poisson model."""

from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks.by_model.generalized_influence import check_influence
from xlreg.checks.by_model.generalized_shape import check_calibration, check_shape
from xlreg.checks.collinearity import check_collinearity
from xlreg.checks.data import check_missing
from xlreg.models.generalized.phrases import total_text
from xlreg.numerics.likelihood.adequacy import Departure, overdispersion
from xlreg.numerics.precise import quiet
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, Card, Finding, Sizes
from xlreg.results.glossary import diagnosis, outcomes
from xlreg.spelling import option_text
from xlreg.wording import counted, joined, number, p_text

if TYPE_CHECKING:
    from xlreg.models.generalized.model import GeneralizedModel

# Events for each slope. Ten is the customary rule (Peduzzi and others, 1996). Vittinghoff and McCulloch (2007) found
# trouble uncommon from five, and frequent from two to four.
FEW_EVENTS, TOO_FEW_EVENTS = 10, 2.5
DISPERSION = Sizes(1.2, 1.45)  # 1.45 makes the errors too small by a fifth


@quiet
def checks(model: "GeneralizedModel") -> Card:
    scatter = overdispersion(model.estimated, model.counts, model.weights)
    shape, influence = check_shape(model), check_influence(model, scatter)
    return {
        diagnosis.DATA: check_missing(model),
        outcomes.EVENTS: _events(model),
        outcomes.SEPARATION: _separation(model),
        outcomes.SHAPE: shape._replace(is_cause=influence.result != PROBLEM),  # one wild row looks like a bend
        outcomes.CALIBRATION: check_calibration(model),
        outcomes.OVERDISPERSION: _overdispersion(model, scatter),
        diagnosis.INFLUENCE: influence,
        diagnosis.COLLINEARITY: check_collinearity(model),
    }


def _events(model: "GeneralizedModel") -> Finding:
    (count, what), slopes = model.scarcer_outcome, max(model.fit.model_df, 1)
    evidence = f"{total_text(count)} {what}{'s' * (count != 1)} for {counted(slopes, 'coefficient')}"
    evidence += " besides the intercept" * model.design.intercept + f": {number(count / slopes)} each." * (slopes > 1)
    evidence = evidence.removesuffix(".") + "."
    advice = f"Aim for {FEW_EVENTS} each: gather more rows" + (", or use fewer terms." if slopes > 1 else ".")
    if count / slopes < TOO_FEW_EVENTS:
        return Finding(PROBLEM, f"{evidence} With so few, the fit mostly follows chance.", advice, is_cause=True)
    if count / slopes < FEW_EVENTS:
        return Finding(CAUTION, f"{evidence} With so few, the ratios tend to be exaggerated.", advice)
    return Finding(OK, evidence)


def _separation(model: "GeneralizedModel") -> Finding:
    """A few rows that are all alike are common in sound data, and Firth's estimates deal with them. When most rows are
    predicted exactly, the data says little about any coefficient's size, or a column gives the answer away."""
    if not model.fit.is_separated:
        return Finding(OK, "No level or column predicts the outcome exactly.")
    evidence = f"{model.separation_cause} So the fit is Firth's, whose estimates stay finite."
    if model.fit.separated.mean() > 0.5:
        advice = "Check that no predictor was recorded after the outcome. Trust the direction more than the size."
        return Finding(PROBLEM, evidence, advice, is_cause=True)
    advice = "Trust the direction of that ratio more than its size. Gather more such rows, or merge similar levels."
    return Finding(CAUTION, evidence, advice, is_cause=True)


def _overdispersion(model: "GeneralizedModel", scatter: Departure) -> Finding:
    if np.all(model.counts.single_trial_share == 1):
        return Finding(NOT_TESTED, "A single yes or no cannot scatter more than its probability says.")
    if np.isnan(scatter.p):
        return Finding(NOT_TESTED, "Too few rows are left over to measure the scatter.")
    evidence = f"The variance of the counts is {number(scatter.size)} times what the model allows"
    verdict = DISPERSION.verdict(scatter.p, scatter.size)
    if verdict == OK:
        return Finding(OK, f"{evidence}, which is {'no excess' if scatter.size <= 1 else 'no cause for concern'}.")
    if model.inference.quasi or model.sandwich:
        return Finding(OK, f"{evidence}. The errors allow for that.")
    evidence += f" ({p_text(scatter.p)}), so the errors and p values are too small."
    return Finding(verdict, evidence, _with_quasi(model))


def _with_quasi(model: "GeneralizedModel") -> str:
    cured, alpha = model.with_options(errors="quasi"), 1 - model.options.level
    lost = [model.names[at] for at in model.outermost_columns if model.p[at] <= alpha < cured.p[at]]
    result = f"{joined(lost, 3)} {'is' if len(lost) == 1 else 'are'} no longer" if lost else "the same terms are"
    widening = number(np.sqrt(cured.inference.dispersion), 2)
    return f"Use {option_text('errors', 'quasi')}. Tried: the errors grow {widening} times, and {result} significant."
