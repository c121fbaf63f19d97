"""The check card of a curve: whether the fit should be believed, and what to do if not."""

from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks.by_model.curve_parameters import check_other_fits, check_parameters
from xlreg.checks.data import check_sample_size
from xlreg.checks.residuals import ResidualChecks, check_data, departure, passed, untested
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import quiet
from xlreg.results import glossary
from xlreg.results.card import CAUTION_P, NOT_TESTED, Card, Finding, Sizes
from xlreg.results.glossary import curves, diagnosis
from xlreg.spelling import option_text
from xlreg.wording import p_text, percent

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel

MISFIT = Sizes(0.005, 0.02)  # the share of the residual sum of squares, as for a bend in a line
RUNS = Sizes(0.1, 0.2)  # the correlation of neighbours along the curve, as for neighbouring rows
SLIGHT_MISS = 0.01  # of y's range. Replicates from one tube agree so well that they show up any curve by this much.
FROM_RESIDUALS = (
    curves.PARAMETERS,
    curves.OTHER_FITS,
    glossary.LACK_OF_FIT,
    diagnosis.EQUAL_SPREAD,
    diagnosis.NORMALITY,
    diagnosis.INDEPENDENCE,
    diagnosis.OUTLIERS,
)


@quiet
def checks(model: "CurveModel") -> Card:
    card = {diagnosis.DATA: check_data(model), diagnosis.SAMPLE_SIZE: check_sample_size(model)}
    card |= dict.fromkeys(FROM_RESIDUALS, untested(model))
    if model.residual_df:
        card[curves.PARAMETERS] = check_parameters(model)._replace(is_cause=True)
    if tests.is_testable(model.fit):
        checks = ResidualChecks(model)
        card[curves.OTHER_FITS] = check_other_fits(model)
        card[glossary.LACK_OF_FIT] = _lack_of_fit(model, checks.fit)._replace(is_cause=True)
        card |= checks.findings()
        card[diagnosis.EQUAL_SPREAD] = _with_weights_tried(model, card[diagnosis.EQUAL_SPREAD])
    return card


def _lack_of_fit(model: "CurveModel", fit: Fit) -> Finding:
    advice = "Look at the residual plots. REG.CURVES ranks the other shapes."
    test = tests.lack_of_fit(fit, model.repeated_points)
    if not test.df:
        return _runs(model, fit, advice)
    if test.p >= CAUTION_P:
        return passed(
            test.p, "The curve is as near the replicates' means as their scatter allows", "a miss", p_text(test.p)
        )
    share = test.size * (1 - 1 / test.statistic)  # less what chance would give
    miss = np.sqrt(share * np.mean(model.fit.residuals**2)) / np.ptp(model.observed)
    evidence = (
        f"The curve misses the means of the replicates by more than their scatter explains ({p_text(test.p)}): "
        f"typically by {percent(miss)} of the range of {model.y_label}."
    )
    return departure(MISFIT.verdict(test.p, share, at_most_caution=miss < SLIGHT_MISS), evidence, advice)


def _runs(model: "CurveModel", fit: Fit, advice: str) -> Finding:
    """With no replicates, a wrong shape shows as runs of residuals on one side, taken in the order of x."""
    if model.sandwich and model.sandwich.errors in ("newey-west", "clustered"):
        return Finding(NOT_TESTED, "Without replicates, a wrong shape cannot be told from rows that go together.")
    along = fit.on_rows(np.argsort(model.x[0] if len(model.x) == 1 else model.fitted, kind="stable"))
    if not tests.is_testable(along):
        return untested(model)
    test = tests.serial_correlation(along)
    p = test.p if test.size > 0 else 1.0
    figures = f"Durbin-Watson along the curve {test.statistic:.2f}"
    if not p < CAUTION_P:
        return passed(p, "The points fall on both sides of the curve, in no pattern", "a wrong shape", figures)
    evidence = f"The points run above the curve for a stretch, and then below it ({figures}, {p_text(p)})."
    return departure(RUNS.verdict(p, test.size), evidence, advice)


def _with_weights_tried(model: "CurveModel", spread: Finding) -> Finding:
    """Robust errors would leave the intervals of a calibration wrong, so weights come first where they serve."""
    if not spread.severity or model.weights is not None or model.transform or model.observed.min() <= 0:
        return spread
    fit = model.fit
    chances = {
        rule: tests.breusch_pagan(Fit(fit.x, fit.y, False, model.observed**-power)).p
        for rule, power in (("1/y^2", 2.0), ("1/y", 1.0))
    }
    rule = max(chances, key=chances.__getitem__)
    advice = f"Try {option_text('weights', rule)}, since the scatter grows with {model.y.name}."
    return spread._replace(advice=advice) if chances[rule] >= CAUTION_P else spread
