"""A lasso, and the log of y, are proposed where they predict unseen rows better."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlreg.errors import XlregError
from xlreg.finding.selection import Selection
from xlreg.models.kinds import model_of
from xlreg.models.model import Quantity
from xlreg.models.shrunk import ShrunkModel
from xlreg.reading.dataset import Dataset
from xlreg.spelling import option_text
from xlreg.tasks.job import proposing

# Each costs the reader something: a lasso has no standard errors, and a log predicts medians. So each must leave at
# most this share of the squared error, or of the deviance.
LASSO_LEAVES, LOG_LEAVES = 0.98, 0.9
READABLE = 50  # coefficients. With more, a few odd rows can upset a plain fit, so it is the one that must win clearly.
CLEAR = 2.5  # standard errors, by which the log must win
AMPLE = 100  # rows for each coefficient, or twice the events, with which a lasso would gain about 1%


def propose(selection: Selection, data: Dataset) -> Selection | None:
    """`predict` alone implies the task, but keeps the model that a formula would fit."""
    if selection.questions.task != "predict":
        return None
    proposal, asked = selection, selection.asked or {}
    with suppress(XlregError):  # the user's options rule a lasso out, or the fit itself will tell what is wrong
        lasso = model_of(data, replace(selection.options, shrink=selection.options.shrink or "lasso"))
        assert isinstance(lasso, ShrunkModel)
        if "transform" not in asked and (logged := _better_in_logs(lasso)):
            note = f"The log of y predicts unseen rows better. For y itself, give {option_text('transform', 'none')}."
            lasso, proposal = logged, proposing(proposal, note, transform="ln")
        if "shrink" not in asked and not selection.options.shrink and _gains(lasso):
            note = f"A lasso predicts as well or better. For the plain fit, give {option_text('shrink', 'none')}."
            proposal = proposing(proposal, note, shrink="lasso")
    return None if proposal is selection else proposal


def _better_in_logs(model: ShrunkModel) -> ShrunkModel | None:
    y = model.y
    if model.quantity is not Quantity.MEASUREMENT or model.transform or y.is_date or y.values.min() <= 0:
        return None
    logged = model_of(model.given_data, replace(model.options, transform="ln"))
    assert isinstance(logged, ShrunkModel)
    before, after = (model.solver.deviances(each.held_out) for each in (model, logged))
    is_clear = (before - after).mean() > CLEAR * (before - after).std(ddof=1) / np.sqrt(model.n)
    return logged if is_clear and after.sum() < LOG_LEAVES * before.sum() else None


def _gains(model: ShrunkModel) -> bool:
    if len(model.names) >= model.n:
        return True
    share = model.response.mean() if model.quantity is Quantity.PROBABILITY else 0.5
    cases = 2 * min(share, 1 - share) * model.n
    if len(model.names) < 3 or cases > AMPLE * len(model.names):
        return False
    shrunk, plain = (model.solver.deviances(eta).sum() for eta in (model.folds.held_out, model.folds.barely_shrunk))
    return bool(shrunk < plain * (LASSO_LEAVES if len(model.names) <= READABLE else 1 / LASSO_LEAVES))
