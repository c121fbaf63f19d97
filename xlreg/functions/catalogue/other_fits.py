"""These functions fit curves, outcomes of yes or no, forecasts, and the same model many times over."""

from dataclasses import replace
from typing import Any

from xlreg.analyses.many_fits import groups_table, responses_table
from xlreg.analyses.rolling import rolling_table
from xlreg.errors import XlregError
from xlreg.functions.cache import Fitter, cells_or_name
from xlreg.functions.catalogue.tables import summary
from xlreg.functions.registry import FORECASTS, LINE, MANY_FITS, OTHER_MODELS, PLANE, function
from xlreg.models.kinds import kind_of, model_of
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.reading.rules import read_responses
from xlreg.results.table import Rows, Table
from xlreg.results.thresholds import USUAL_CUTOFF
from xlreg.tasks.curve.sharing import SharedCurves, parallel_curves, potency_table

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


@function(FORECASTS, 'A1:A26, C1:C26, 3, "terms", "trend()"')
def ahead(fit: Fitter, periods: int | None = None, *, group: Any = None) -> Table:
    """Forecasts, with their intervals, for so many more periods or for the rows at the foot whose y is empty.

    With dates in x, it follows the recent level and season, and any other columns of x are predictors that the rows at
    the foot must give. Each column of y, and each group, is a series of its own. terms gives a regression instead.
    """
    from xlreg.tasks.forecast.formulas import ahead_table

    return ahead_table(fit.x, fit.y, fit.options, cells_or_name(group), periods)


@function(FORECASTS, f"{PLANE}, 5")
def validate(fit: Fitter, test: Any = None, *, group: Any = None) -> Table:
    """The model's errors on rows that were kept from the fit: the last so many, the marked ones, or ten folds.

    With dates in x, the model is that of AHEAD, and by default it is tested on the last cycle. A series is also given
    the errors of a naive forecast. With the rows after a change tested, the difference of the totals is the saving.
    """
    from xlreg.tasks.forecast.formulas import validation_table

    return validation_table(fit.x, fit.y, fit.options, cells_or_name(group), test)


@function(MANY_FITS, f"{LINE}, D1:D26")
def groups(fit: Fitter, group: Any, *, show: str = "Coefficient", share: str = "") -> Table:
    """A fit for each group, and a test for each coefficient that it is the same in all."""
    model = fit(group=cells_or_name(group))
    return groups_table(model, show, SharedCurves(model, share) if share else None)


@function(MANY_FITS, f"{PLANE}, 10", instead="GROUPS")
def rolling(model: LinearModel, window: int, *, show: str = "Coefficient") -> Table:
    """A fit for the window of rows that ends at each row."""
    return rolling_table(model, window, show)


@function(MANY_FITS, "A1:A26, B1:C26")
def responses(fit: Fitter, *, show: str = "Coefficient") -> Table:
    """A fit for each column of y, each on its own complete rows."""
    assert fit.y is not None, "y is a required argument"
    datasets = read_responses(fit.x, fit.y, fit.options)
    return responses_table([model_of(data, fit.options) for data in datasets], show)
