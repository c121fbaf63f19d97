"""A calibration usually takes a line or a 4PL, with the weights that read the standards back best."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlreg.errors import XlregError
from xlreg.finding.selection import Selection
from xlreg.models.kinds import kind_of, model_of
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text
from xlreg.tasks.calibrate.response_curve import ResponseCurve
from xlreg.tasks.job import proposing

ON_A_LINE, ON_A_CURVE = (None, "1/x", "1/x^2"), (None, "1/y", "1/y^2")
CLEARLY_BETTER = 0.8  # a weighting must take a fifth off the errors
# In twice the log likelihood. Any weights can bend a fit to its lowest standard, so the scatter must bear them out.
BELIEVABLE, CLEAR_BEND = 2, 10
CLOSE_ENOUGH, FAR_OFF = 0.05, 0.2  # the largest relative error of a level: with which a line will do, and fails
FEWEST_LEVELS = 5  # for a 4PL


class Trial(NamedTuple):
    """A trial is a model, judged on the standards other than the blanks."""

    options: Options
    errors: float  # the sum of the standards' relative errors
    worst_level: float  # the largest relative error of a level's mean
    misfit: float  # BIC


def propose(selection: Selection, data: Dataset) -> Selection | None:
    options, questions = selection.options, selection.questions
    if questions.band == "confidence" or (questions.plate and not questions.map):
        return None
    x, *others = data.predictors.values()
    if others or x.levels or x.is_date or x.values.min() < 0 or kind_of(data, options) not in ("linear", "curve"):
        return None
    is_chosen = questions.task or questions.plate  # samples alone ask for a plain line, unless no line will do
    best, allowed = _best_weighted(data, options), CLOSE_ENOUGH if is_chosen else FAR_OFF
    is_shaped = options.curve or options.terms or options.model or options.through is not None or not options.intercept
    if not is_shaped and len(np.unique(x.values)) >= FEWEST_LEVELS and not (best and best.worst_level < allowed):
        curve = _best_weighted(data, replace(options, curve="4PL"))
        best = curve if curve and (not best or curve.misfit < best.misfit - CLEAR_BEND) else best
    if not best or best.options == options or not (is_chosen or best.options.curve != options.curve):
        return None
    chosen = {"curve": best.options.curve, "weights": best.options.weights}
    changes = {name: value for name, value in chosen.items() if value != getattr(options, name)}
    given = " and ".join(option_text(name, str(value)) for name, value in changes.items())
    return proposing(selection, f"The standards read back best with {given}.", **changes)


def _best_weighted(data: Dataset, options: Options) -> Trial | None:
    trials, is_weighted = [], options.weights is not None or options.transform is not None
    for rule in [options.weights] if is_weighted else ON_A_CURVE if options.curve else ON_A_LINE:
        with suppress(XlregError):  # such as a negative reading under 1/y
            if trial := _judged(data, replace(options, weights=rule)):
                trials.append(trial)
    likely = [trial for trial in trials if trial.misfit <= min(each.misfit for each in trials) + BELIEVABLE]
    best = min(likely, key=lambda trial: trial.errors, default=None)
    is_plain = best and likely[0].options == options and CLEARLY_BETTER * likely[0].errors <= best.errors + 1e-9
    return likely[0] if is_plain else best


def _judged(data: Dataset, options: Options) -> Trial | None:
    model = model_of(data, options)
    curve = ResponseCurve(model, "CALIBRATE")
    is_amount = curve.x > 0
    x, observed, count = curve.x[is_amount], model.observed[is_amount], np.count_nonzero(is_amount)
    if model.residual_df < 1 or count < 2:
        return None
    weights = np.ones(count) if model.weights is None else model.weights[is_amount]
    squares = weights @ np.maximum(np.abs(observed - curve(x)), 1e-12 * np.ptp(observed)) ** 2
    misfit = count * np.log(squares) - np.log(weights).sum() + (model.n - model.residual_df) * np.log(count)
    errors = np.nan_to_num(curve.read(observed).estimates / x - 1, nan=1).clip(-1, 1)
    level = np.unique(x, return_inverse=True)[1]
    return Trial(options, np.abs(errors).sum(), np.abs(np.bincount(level, errors) / np.bincount(level)).max(), misfit)
