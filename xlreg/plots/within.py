"""The picture of a model with absorbed categories."""

from xlreg.models.panel import PanelModel
from xlreg.plots.residuals import ResidualPlots
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import FITTED


class WithinPlots(ResidualPlots):
    model: PanelModel

    def main(self) -> Plot:
        """Observed against fitted would show mostly the categories, so this shows what they leave."""
        model, fit, shown = self.model, self.model.fit, self.shown
        one_slope = len(fit.x) == 2 and fit.model_df == 1
        name, x = (model.names[1], fit.x[1].high) if one_slope else (f"Fitted {model.y_label}", fit.fitted)
        x, y, ends = x[shown], fit.y.high[shown], [x[shown].argmin(), x[shown].argmax()]
        line = Series("Fitted", x[ends], fit.fitted[shown][ends], FITTED, in_legend=True)
        title = (
            f"{model.y_label} against {name if one_slope else 'its fitted value'}, adjusted for {model.absorbed_names}"
        )
        axes = Axis.spanning(f"{name}, adjusted", x), Axis.spanning(f"{model.y_label}, adjusted", y)
        return Plot(title, *axes, self.points(x, y, [line]), f"Scatter plot of {title}, with the fitted line.")
