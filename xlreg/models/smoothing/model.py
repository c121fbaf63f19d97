"""The smoother is a model too, for the functions that describe one fit. Its forecasts come from `fits`."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.design.observations import Points
from xlreg.design.time.histories import History, SeriesTable
from xlreg.errors import FitError, XlregError, quoted
from xlreg.models.model import Lacking, Model
from xlreg.models.prediction import Prediction
from xlreg.models.smoothing.fits import SeriesFit, coefficient_names, findings, fit_histories, shortfall
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.results.card import Card
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts, titles
from xlreg.results.table import Value

NO_COEFFICIENTS = Estimates(np.empty(0), np.empty((0, 0)))


class SmoothingModel(Model):
    """Its only coefficients are those of any known predictors."""

    key, kind, title = "smoothing", "a smoothing model", "Smoothing"
    own_options = frozenset({"terms", "sum"})

    def __init__(self, data: Dataset, options: Options) -> None:
        self.table = SeriesTable([data], options.sum)
        # Labels such as 2021 Q1 were read as row labels, but the fit depends on them.
        columns = self.table.line.found.columns
        times = {name: columns[name] for name in self.table.line.found.clocks if name not in data.predictors}
        used = {name: replace(each, values=each.values[data.used]) for name, each in times.items()}
        super().__init__(replace(data, predictors=used | data.predictors), options)
        self.refuse("Smoothing", "it finds its own scale and intervals", "weights", "errors", "cluster", "replicates")

    @cached_property
    def fit(self) -> SeriesFit:
        return fit_histories(self.table, [self._history()], [0])[0]

    def _history(self) -> History:
        if self.table.unit or self.table.sums:
            cause = f"a fit for each {quoted(self.table.unit)}" if self.table.unit else "no fit for each row"
            raise XlregError(f"Here smoothing has {cause}. Use REG.AHEAD or REG.VALIDATE.")
        (history,) = self.table.histories
        if cause := shortfall(history):
            raise FitError(f"{quoted(history.name)} cannot be smoothed. {cause}.")
        return history

    @property
    def names(self) -> list[str]:
        return coefficient_names(self.table)

    @property
    def coefficients(self) -> Estimates:
        return self.fit.effects.coefficients if self.fit.effects else NO_COEFFICIENTS

    def require_fit(self) -> Estimates:
        """Several series can be forecast, though they have no one set of coefficients."""
        if not (self.table.unit or self.table.sums):
            self._history()
        return NO_COEFFICIENTS

    @property
    def df(self) -> float:
        return self.fit.effects.df if self.fit.effects else np.inf

    def predict(self, points: Points) -> Prediction:
        raise Lacking(self.kind, "prediction at a new point, only the forecasts of REG.AHEAD")

    def on_rows(self, positions: np.ndarray) -> "SmoothingModel":
        raise Lacking(self.kind, "fit to some of its rows, only one for each group in REG.AHEAD")

    @cached_property
    def fitted(self) -> Array:
        """Return what was expected of each row from the rows before it."""
        positions, fitted = self.fit.history.positions, np.zeros(len(self.data.rows))
        fitted[positions[positions >= 0]] = self.fit.expected[: len(positions)][positions >= 0]
        return fitted[self.data.used]

    @property
    def figures(self) -> dict[Field, Value]:
        return {
            forecasts.RMSE: float(np.sqrt((self.misses**2).mean())),
            forecasts.MAE: float(np.abs(self.misses).mean()),
        }

    def notes_on(self, table: Field) -> list[str]:
        if table != titles.COEFFICIENTS:
            return ["Each row's fitted value is what was expected from the periods before it."]
        if not self.fit.effects:
            return ["Smoothing has coefficients only for known predictors, such as a price."]
        return [f"These are on the scale of ln({self.y.name})."] if self.fit.effects.are_ratios else []

    def own_findings(self) -> Card:
        return findings(self.table, self.fit)

    def equation(self) -> str:
        return f"{self.y.name} = its recent level, trend and season"
