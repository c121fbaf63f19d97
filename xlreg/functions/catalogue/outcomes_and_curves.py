"""Curves that are no sum of terms, and outcomes of yes or no."""

from dataclasses import replace
from typing import Any

from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.catalogue.tables import summary
from xlreg.functions.registry import LINE, OTHER_MODELS, function
from xlreg.models.kinds import kind_of, model_of
from xlreg.models.model import Model
from xlreg.results.table import Rows, Table
from xlreg.results.thresholds import USUAL_CUTOFF
from xlreg.tasks.curve.sharing import parallel_curves, potency_table

YES_OR_NO = "A1:A26, D1:D26"


@function(OTHER_MODELS, f'{LINE}, "power"')
def nonlinear(fit: Fitter, curve: str) -> Rows:
    """A named curve or your own equation, fitted with no starting values: its equation, statistics and parameters.

    The option curve lists the names. In an equation, a name that is no column is a parameter. Give that option to any
    other function to follow this fit.
    """
    if fit.options.curve is not None:
        raise XlregError("NONLINEAR cannot use the option curve: its third argument gives it.")
    return summary(fit(curve=curve))


@function(OTHER_MODELS, f"{LINE}, D1:D26")
def potency(fit: Fitter, group: Any, reference: str | None = None) -> Table:
    """Each group's EC50 and relative potency, from 4PLs that share the rest, and a test that they are parallel.

    The potency is the reference's EC50 over the group's. A small p says that the curves are not parallel.
    """
    model = fit(group=cells_or_name(group), curve=fit.options.curve or "4PL")
    return potency_table(parallel_curves(model), reference)


@function(OTHER_MODELS, YES_OR_NO)
def logistic(fit: Fitter) -> Rows:
    """The logistic regression of a yes or no, or of events out of trials, in one block.

    It is REG.SUMMARY with the model set to logistic, so a y of 0 and 1 needs no option.
    """
    if fit.options.model not in (None, "logistic"):
        raise XlregError(f"REG.LOGISTIC cannot fit the model {fit.options.model}. Try REG.SUMMARY.")
    return summary(fit(model="logistic"))


@function(OTHER_MODELS, f"{YES_OR_NO}, 0.4")
def classify(model: Model, cutoff: float = USUAL_CUTOFF) -> Table:
    """How often a logistic model calls each outcome rightly, if it predicts an event from this probability up."""
    from xlreg.models.generalized.binary import BinaryModel
    from xlreg.tables.classification import classification_table

    if model.options.model is None and kind_of(model.data, model.options) == "linear":  # a y of 0 and 1
        model = model_of(model.data, replace(model.options, model="logistic"))
    if not isinstance(model, BinaryModel):
        raise XlregError(f"REG.CLASSIFY has no meaning for {model.kind}. Try REG.VALIDATE.")
    return classification_table(model, cutoff)
