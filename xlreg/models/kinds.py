"""The options and the data call for one kind of model, and only that one is loaded."""

from importlib import import_module

import numpy as np

from xlreg.cells.area import Range
from xlreg.design.time.derived_columns import with_lags_transformed, with_time_terms
from xlreg.errors import XlregError
from xlreg.models.model import Model
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.reading.rules import read_dataset

HOMES = {
    "linear": ("xlreg.models.linear", "LinearModel"),
    "logistic": ("xlreg.models.generalized.binary", "LogisticModel"),
    "probit": ("xlreg.models.generalized.binary", "ProbitModel"),
    "poisson": ("xlreg.models.generalized.counts", "PoissonModel"),
    "negative binomial": ("xlreg.models.generalized.counts", "NegativeBinomialModel"),
    "ordinal": ("xlreg.models.generalized.levels", "OrdinalModel"),
    "multinomial": ("xlreg.models.generalized.levels", "MultinomialModel"),
    "shrunk linear": ("xlreg.models.shrunk", "ShrunkModel"),
    "shrunk logistic": ("xlreg.models.shrunk", "ShrunkLogisticModel"),
    "shrunk poisson": ("xlreg.models.shrunk", "ShrunkPoissonModel"),
    "curve": ("xlreg.models.curve.model", "CurveModel"),
    "panel": ("xlreg.models.panel", "PanelModel"),
    "mixed": ("xlreg.models.mixed", "MixedModel"),
    "robust": ("xlreg.models.robust", "RobustModel"),
    "smoothing": ("xlreg.models.smoothing.model", "SmoothingModel"),
}
# With no `model`, each of these options chooses one.
IMPLIED_BY = {
    "curve": "curve",
    "trials": "logistic",
    "event": "logistic",
    "exposure": "poisson",
    "order": "ordinal",
    "absorb": "panel",
    "random": "mixed",
    "sum": "smoothing",
}
# A model that does not list one of these as its own refuses it.
PARTICULAR_OPTIONS = (*IMPLIED_BY, "terms", "intercept", "through", "transform", "start", "fix", "coded", "shrink")


def read_model(x: Range | None, y: Range | str | None, options: Options, **columns: Range | str | None) -> Model:
    """`columns` are those that a function reads with the data: its `group`, or its `test`."""
    return model_of(read_dataset(x, y, options, **columns), options)


def model_of(data: Dataset, options: Options) -> Model:
    kind = kind_of(data, options)
    module, name = HOMES.get(f"shrunk {kind}" if options.shrink else kind, HOMES[kind])
    model_class: type[Model] = getattr(import_module(module), name)
    for option in PARTICULAR_OPTIONS:
        if option not in model_class.own_options and getattr(options, option) != getattr(Options, option):
            raise XlregError(f"The option {option} has no meaning for {model_class.kind}.")
    data = with_time_terms(data)
    return model_class(with_lags_transformed(data, options.transform) if options.transform else data, options).settled()


def kind_of(data: Dataset, options: Options) -> str:
    implied = next((kind for option, kind in IMPLIED_BY.items() if getattr(options, option) is not None), None)
    if options.model == "linear" and implied in ("panel", "mixed"):
        return implied
    return options.model or implied or ("logistic" if data.y and data.y.levels else "linear")


def proposed_kind(data: Dataset, options: Options) -> str | None:
    """Return what a report fits where a formula, like LINEST, would stay with a line: a y of 0 and 1 is a yes or no."""
    is_open = options.model is None and kind_of(data, options) == "linear" and options.transform is None
    if not (is_open and data.y and options.through is None):
        return None
    ones = np.count_nonzero(data.y.values == 1)
    return "logistic" if 0 < ones == np.count_nonzero(data.y.values) < len(data.y.values) else None
