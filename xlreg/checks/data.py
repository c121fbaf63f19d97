"""Does y suit the model, and are there enough rows?"""

import numpy as np

from xlreg.design.experiments import is_designed
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.errors import Choice
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.reading.gaps import FILL
from xlreg.reading.left_out import Cause, missing
from xlreg.results.card import CAUTION, OK, PROBLEM, Finding
from xlreg.spelling import option_text
from xlreg.wording import counted, number, percent

MOST_MISSING = 0.2  # past a fifth of the rows, those that are left may well differ from the whole
LONG_SERIES = 30  # periods, which bring the bias of a lag of y down to about 0.05
FEWEST_ROWS = {"HC0": 50, "HC1": 50, "newey-west": 100}  # below which their 95% intervals cover about 90%
BY_LENTH = Finding(
    CAUTION,
    "No run is left to measure the scatter, so the errors are Lenth's, from the smaller effects.",
    "They hold if most effects are noise. Drop the terms that do not matter, and the other checks can run.",
)


def check_data(model: Model) -> Finding:
    if model.quantity is not Quantity.MEASUREMENT:
        return check_missing(model)
    used, y = _rows_used(model), model.observed
    if y.min() == y.max():
        return Finding(PROBLEM, f"{used} {model.y.name} never varies.", "Check that y is the right column.")
    if isinstance(model, LeastSquaresModel) and model.fit.exact and model.residual_df:
        return Finding(CAUTION, f"{used} The fit is exact.", "Check that y was not calculated from the predictors.")
    if model.n > 4 and ((y == y.min()) | (y == y.max())).all():
        evidence = f"{used} {model.y.name} has only two values, and a line can predict beyond both."
        advice = f"For a yes or no, use {option_text('model', 'logistic')}."
        remedy = Choice("Fit again as a yes or no", {"model": "logistic"})
        return Finding(PROBLEM, evidence, advice, is_cause=True, remedy=remedy)
    return check_missing(model)


def _rows_used(model: Model) -> str:
    total = len(model.data.rows)
    return f"All {total:,} rows were used." if model.n == total else f"{model.n:,} of {total:,} rows were used."


def check_missing(model: Model) -> Finding:
    """Where groups stand side by side, an empty cell of y is only a row that its group does not have."""
    unmeasured = model.data.left_out.get(missing(model.y.name), ()) if model.options.stacked else ()
    share = (len(model.data.left_out_for(Cause.MISSING)) - len(unmeasured)) / len(model.data.rows)
    if share > MOST_MISSING:
        advice = "REG.DATA lists them. If they differ from the rest, the fit does not speak for them."
        can_fill = isinstance(model, TermsModel) and any(missing(name) in model.data.left_out for name in model.values)
        remedy = FILL if can_fill and len(model.values) > 1 else None
        advice += f" To use them, give {option_text('missing', 'fill')}." if remedy else ""
        return Finding(CAUTION, f"{_rows_used(model)} {percent(share)} were missing a value.", advice, remedy=remedy)
    return Finding(OK, _rows_used(model))


def check_sample_size(model: Model) -> Finding | None:
    """Below these sizes, the simulations show the other checks missing most faults."""
    if model.quantity is not Quantity.MEASUREMENT or model.options.shrink:
        return None
    if isinstance(model, LeastSquaresModel) and model.inference.by_lenth:
        return BY_LENTH
    if finding := _short_series(model):
        return finding
    spare, rank = model.residual_df, model.rank
    evidence = f"{counted(model.n, 'row')} for {counted(rank, 'coefficient')}."
    if model.n < FEWEST_ROWS.get(errors := model.options.errors, 0):
        advice = "Doubt any result that is only just significant."
        return Finding(CAUTION, f"{evidence} With so few, {errors} errors tend to be too small.", advice)
    if spare >= 30 or (spare >= 3 and model.n >= max(10, 3 * rank)):
        return Finding(OK, evidence)
    if is_designed(model.data):  # it has few runs on purpose
        evidence = f"The runs are a balanced design, with {spare or 'none'} to spare for measuring the scatter."
        if spare >= 3:
            return Finding(OK, f"{evidence} With so few, the other checks can miss a real fault.")
        advice = "Drop the terms that do not matter, or repeat some runs."
        return Finding(CAUTION if spare else PROBLEM, f"{evidence} A real effect could be missed.", advice)
    advice = "Gather more rows" + (", or use fewer terms." if len(model.values) > 1 or rank > 2 else ".")
    offer, lasso = model.shrinking("lasso") if isinstance(model, TermsModel) else ("", None)
    if spare < 3:
        evidence += " That leaves too little to measure the scatter."
        return Finding(PROBLEM, evidence, advice + offer, is_cause=True, remedy=lasso)
    evidence += " With so few, the other checks can miss a real fault."
    return Finding(CAUTION, evidence, advice + offer, remedy=lasso)


def _short_series(model: Model) -> Finding | None:
    """An absorbed level's effect is estimated from the same errors that its lags hold (Nickell, 1981)."""
    lags = lags_of_y(model.data) if model.data.absorbed else []
    unit = TimeTerms(model.data).timeline.unit if lags else ""
    periods = next((model.n / len(each.levels) for each in model.data.absorbed if each.name == unit), np.inf)
    if periods >= LONG_SERIES:
        return None
    evidence = f"With {unit} absorbed and only {number(periods, 2)} periods of each, {lags[0]} comes out too low."
    advice = "Its bias is about 1.5 over the number of periods. Go without the lag, or without absorbing."
    return Finding(PROBLEM if periods < LONG_SERIES / 2 else CAUTION, evidence, advice, is_cause=True)
