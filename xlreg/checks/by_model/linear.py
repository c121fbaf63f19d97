"""The check card of a linear model: whether the fit should be believed, and what to do if not."""

from typing import TYPE_CHECKING

from xlreg.checks.collinearity import check_collinearity
from xlreg.checks.curvature import ShapeChecks
from xlreg.checks.data import check_sample_size
from xlreg.checks.influence import check_influence
from xlreg.checks.remedies import SHAPE_CHECKS, with_remedies
from xlreg.checks.residuals import check_data, untested
from xlreg.design.experiments import is_designed
from xlreg.numerics.least_squares.assumptions import is_testable
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, Card, Finding
from xlreg.results.glossary import diagnosis

if TYPE_CHECKING:
    from xlreg.models.linear import LinearModel

FROM_RESIDUALS = (*SHAPE_CHECKS, diagnosis.INDEPENDENCE, diagnosis.OUTLIERS, diagnosis.INFLUENCE)
BY_LENTH = Finding(
    CAUTION,
    "No run is left to measure the scatter, so the errors are Lenth's, from the smaller effects.",
    "They hold if most effects are noise. Drop the terms that do not matter, and the other checks can run.",
)


def checks(model: "LinearModel") -> Card:
    if is_testable(model.fit):
        checks = ShapeChecks(model)
        influence = check_influence(model, checks.influence)._replace(is_cause=True)
        middle = with_remedies(model, checks.findings() | {diagnosis.INFLUENCE: influence})
    else:
        middle = dict.fromkeys(FROM_RESIDUALS, untested(model))
    card = {
        diagnosis.DATA: check_data(model),
        diagnosis.SAMPLE_SIZE: BY_LENTH if model.inference.by_lenth else check_sample_size(model),
        **middle,
        diagnosis.COLLINEARITY: check_collinearity(model),
    }
    is_small = card[diagnosis.SAMPLE_SIZE].severity and not model.inference.by_lenth
    return card | _as_designed(model, card) if is_small and is_designed(model.data) else card


def _as_designed(model: "LinearModel", card: Card) -> Card:
    """A designed experiment has few runs on purpose, and each of them is meant to count."""
    spare, found = model.residual_df, {}
    evidence = f"The runs are a balanced design, with {spare or 'none'} to spare for measuring the scatter."
    if card[diagnosis.SAMPLE_SIZE].result == PROBLEM:
        advice = "Drop the terms that do not matter, or repeat some runs."
        size = Finding(
            CAUTION if spare else PROBLEM, f"{evidence} A real effect could be missed.", advice, is_cause=True
        )
    else:
        size = Finding(OK, f"{evidence} With so few, the other checks can miss a real fault.")
    if card[diagnosis.INFLUENCE].result == CAUTION and not card[diagnosis.OUTLIERS].severity:
        found[diagnosis.INFLUENCE] = Finding(OK, "Each run of a small design is meant to count, and none is wild.")
    if card[diagnosis.NORMALITY].severity and (model.fit.leverage == 1).mean() > 0.5:
        found[diagnosis.NORMALITY] = Finding(NOT_TESTED, "The fit passes through most runs, which leave no residual.")
    return {diagnosis.SAMPLE_SIZE: size, **found}
