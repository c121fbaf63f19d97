"""Yes or no outcomes."""

from dataclasses import replace

from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter
from xlreg.functions.catalogue.tables import summary
from xlreg.functions.registry import OTHER_MODELS, function
from xlreg.models.kinds import kind_of, model_of
from xlreg.models.model import Model
from xlreg.results.table import Rows, Table
from xlreg.results.thresholds import USUAL_CUTOFF

YES_OR_NO = "A1:A26, D1:D26"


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
