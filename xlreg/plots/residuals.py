"""A fit to a measurement gets a picture of itself, and several of its residuals."""

from functools import cached_property

import numpy as np

from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.least_squares.assumptions import normal_scores
from xlreg.plots.data import MOST_PREDICTORS, FitPlots, axis_of
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import FITTED, GUIDE
from xlreg.tables.residuals import high_leverage
from xlreg.wording import joined

ZEROS = np.zeros(2)


class ResidualPlots(FitPlots):
    def main(self) -> Plot:
        if isinstance(self.model, LeastSquaresModel) and self.model.data.absorbed:
            return self._within(self.model)
        return self.of_fit() or self._observed_against_fitted()

    @property
    def reading_note(self) -> str:
        if not self.model.residuals.any():
            return "The fit is exact, so there are no residuals to plot."
        notes = ["Sound residuals form an even band around zero, and follow the line in the normal probability plot."]
        if self.unusual:
            notes.append("Diamonds are unusual rows; the worst carry their labels or row numbers.")
        if len(self.model.values) > MOST_PREDICTORS:
            notes.append(f"Only the first {len(self.predictors)} predictors have a plot.")
        return " ".join([*notes, self.thinning_note]).strip()

    def diagnostics(self) -> list[Plot]:
        if not self.model.residuals.any():
            return []
        rows, influence = self.rows.astype(float), self.model.influence
        return [
            self._residuals("fitted values", *self._fitted),
            self._normal(),
            self._residuals("row order", Axis.spanning("Row", rows), rows),
            *([self._leverage(influence.leverage[self.shown])] if influence else []),
            *(self._residuals(name, *self.predictor(name)) for name in self.predictors),
        ]

    def _within(self, model: LeastSquaresModel) -> Plot:
        """Observed against fitted would show mostly the absorbed categories, so this shows what they leave."""
        fit, shown, label = model.fit, self.shown, model.y_label
        one_slope = len(fit.x) == 2 and fit.model_df == 1
        name, x = (model.names[1], fit.x[1].high) if one_slope else (f"Fitted {label}", fit.fitted)
        x, y, ends = x[shown], fit.y.high[shown], [x[shown].argmin(), x[shown].argmax()]
        line = Series("Fitted", x[ends], fit.fitted[shown][ends], FITTED, in_legend=True)
        absorbed = joined(each.name for each in model.data.absorbed)
        title = f"{label} against {name if one_slope else 'its fitted value'}, adjusted for {absorbed}"
        axes = Axis.spanning(f"{name}, adjusted", x), Axis.spanning(f"{label}, adjusted", y)
        return Plot(title, *axes, self.points(x, y, [line]), f"Scatter plot of {title}, with the fitted line.")

    def _observed_against_fitted(self) -> Plot:
        axis, fitted = self._fitted
        observed, label = self.model.observed[self.shown], self.model.y_label
        axis = axis.including(observed)
        ends = axis.ends
        series = self.points(fitted, observed, [Series("Observed = fitted", ends, ends, FITTED, in_legend=True)])
        alt_text = f"Scatter plot of observed against fitted {label}. The nearer the diagonal, the better the fit."
        return Plot("Observed against fitted", axis, axis._replace(title=f"Observed {label}"), series, alt_text)

    def _residuals(self, subject: str, axis: Axis, x: Floats) -> Plot:
        y_axis, y = self._residual
        zero = Series("Zero", axis.ends, ZEROS, GUIDE)
        title = f"Residuals against {subject}"
        alt_text = f"{title}. A sound fit shows an even band around zero, with no curve or fan."
        return Plot(title, axis, y_axis, self.points(x, y, [zero]), alt_text)

    def _normal(self) -> Plot:
        everyone = self._all_studentized
        y_axis, y = self._studentized
        ranks = np.searchsorted(np.sort(everyone), y)
        order = np.argsort(ranks, kind="stable")
        ranks[order] += np.arange(len(y)) - np.searchsorted(ranks[order], ranks[order])  # equals take turns
        x = normal_scores(ranks, len(everyone))
        ends = np.array([x.min(), x.max()])
        series = self.points(x, y, [Series("Normal", ends, ends, GUIDE)])
        alt_text = "Normal probability plot of the studentized residuals. Normal residuals follow the straight line."
        y_axis = Axis.spanning(y_axis.title, np.append(y, ends))
        return Plot("Normal probability plot", Axis.spanning("Normal score", x), y_axis, series, alt_text)

    def _leverage(self, x: Floats) -> Plot:
        limit = high_leverage(self.model)
        y_axis, y = self._studentized
        line = Series("High leverage", np.full(2, limit), y_axis.ends, GUIDE)
        series = self.points(x, y, [line] if x.max() > limit else [])
        alt_text = (
            "Studentized residuals against leverage. A row far to the right and far from zero pulls the fit most."
        )
        return Plot("Residuals against leverage", Axis.spanning("Leverage", np.append(x, 0)), y_axis, series, alt_text)

    @cached_property
    def _fitted(self) -> tuple[Axis, Floats]:
        model, fitted = self.model, self.model.fitted[self.shown]
        title = f"Fitted {model.y_label}"
        return Axis.spanning(title, fitted) if model.transform else axis_of(model.y, fitted, title), fitted

    @cached_property
    def _residual(self) -> tuple[Axis, Floats]:
        residuals = self.model.residuals[self.shown]
        return Axis.spanning("Residual" if self.model.weights is None else "Weighted residual", residuals), residuals

    @cached_property
    def _all_studentized(self) -> Floats:
        """A row that the fit must pass through has none, and is drawn at zero."""
        model = self.model
        return np.nan_to_num(
            model.influence.internal
            if isinstance(model, LeastSquaresModel)
            else model.residuals / model.residuals.std()
        )

    @cached_property
    def _studentized(self) -> tuple[Axis, Floats]:
        studentized = self._all_studentized[self.shown]
        return Axis.spanning("Studentized residual", studentized), studentized
