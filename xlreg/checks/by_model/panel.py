"""The check card of a model with absorbed categories."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks.collinearity import check_collinearity
from xlreg.checks.curvature import CURVATURE
from xlreg.checks.data import check_sample_size
from xlreg.checks.dependence import cluster_advice
from xlreg.checks.residuals import ResidualChecks, check_data, departure, passed, untested
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.numerics.clusters import slope_dependence
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.precise import quiet
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, Card, Finding, Sizes
from xlreg.results.glossary import diagnosis
from xlreg.wording import number, p_text, percent

if TYPE_CHECKING:
    from xlreg.models.panel import PanelModel

UNDERSTATED = Sizes(1.1, 1.2)  # how many times a standard error should be larger, as for the other independence tests
LONG_SERIES = 30  # periods, which bring the bias of a lag of y down to about 0.05
FROM_RESIDUALS = (
    diagnosis.CURVATURE,
    diagnosis.EQUAL_SPREAD,
    diagnosis.NORMALITY,
    diagnosis.INDEPENDENCE,
    diagnosis.OUTLIERS,
)


def checks(model: "PanelModel") -> Card:
    if tests.is_testable(model.fit) and model.fit.model_df:
        middle = {diagnosis.CURVATURE: _curvature(model), **_WithinChecks(model).findings()}
    else:
        middle = dict.fromkeys(
            FROM_RESIDUALS, untested(model) if model.fit.model_df else Finding(NOT_TESTED, "No term has a coefficient.")
        )
    return {
        diagnosis.DATA: check_data(model),
        diagnosis.SAMPLE_SIZE: _short_series(model) or check_sample_size(model),
        **middle,
        diagnosis.COLLINEARITY: check_collinearity(model),
    }


def _short_series(model: "PanelModel") -> Finding | None:
    """A level's effect is estimated from the same errors that its lags hold (Nickell, 1981)."""
    lags = lags_of_y(model.data)
    unit = TimeTerms(model.data).timeline.unit if lags else ""
    periods = next((model.n / len(each.levels) for each in model.data.absorbed if each.name == unit), np.inf)
    if periods >= LONG_SERIES:
        return None
    evidence = f"With {unit} absorbed and only {number(periods, 2)} periods of each, {lags[0]} comes out too low."
    advice = "Its bias is about 1.5 over the number of periods. Go without the lag, or without absorbing."
    return Finding(PROBLEM if periods < LONG_SERIES / 2 else CAUTION, evidence, advice, is_cause=True)


@quiet
def _curvature(model: "PanelModel") -> Finding:
    """The square of each number, within the categories."""
    names = [name for name in model.numeric if name not in model.levels]
    squares = [model.absorber.split(tests.unit_range(model.values[name], True) ** 2)[0] for name in names]
    shares = np.array(
        [tests.gains(model.fit, each[None])[0] if np.abs(each).max() > 1e-9 else np.nan for each in squares]
    )
    if np.isnan(shares).all():
        return Finding(NOT_TESTED, "No predictor has a square that the model lacks.")
    name, share = names[np.nanargmax(shares)], float(np.nanmax(shares))
    p = min(1, np.count_nonzero(~np.isnan(shares)) * tests.gain_test(model.fit, share, 1).p)
    if not p < CAUTION_P:
        return passed(p, "The residuals show no bend", "a bend", p_text(p))
    evidence = f"The residuals bend: adding {name}^2 accounts for {percent(share)} of their variation ({p_text(p)})."
    return departure(CURVATURE.verdict(p, share), evidence, f"Add {name}^2 to the terms.")._replace(is_cause=True)


class _WithinChecks(ResidualChecks):
    model: "PanelModel"

    def __init__(self, model: "PanelModel") -> None:
        """An evened fit would lose the absorbed categories, so outliers are judged on the fit as it is."""
        self.model, self.spread = model, tests.breusch_pagan(model.fit)
        self.influence, self.fit = model.influence, model.fit

    @cached_property
    def independence(self) -> Finding:
        """Residuals add up to zero in each level, which upsets Durbin and Watson. So this asks about the slopes."""
        model, absorber = self.model, self.model.absorber
        name = model.data.absorbed[absorber.largest].name
        if model.data.cluster:
            return Finding(OK, model.errors_note)
        slopes = self.fit.root[self.fit.kept[1:]] @ self.fit.basis
        p, times = slope_dependence(absorber.categories[absorber.largest], slopes, self.fit.weighted_residuals)
        if np.isnan(p):
            return Finding(NOT_TESTED, f"There are too few levels of {name}, or rows in each, to compare.")
        if p >= CAUTION_P:
            return passed(p, f"Within each {name}, the residuals look unrelated", "a link between them", p_text(p))
        evidence = (
            f"Within each {name}, the residuals still go together ({p_text(p)}), so a standard error should be "
            f"{number(times)} times as large."
        )
        if model.options.errors == "newey-west":
            return Finding(
                OK, f"{evidence} The newey-west errors allow for that, if the rows are sorted by {name} and time."
            )
        return departure(
            UNDERSTATED.verdict(p, times), evidence, cluster_advice(name, len(absorber.totals[absorber.largest]))
        )
