"""The pictures of a model that gives a probability for each level of y."""

from itertools import cycle

import numpy as np

from xlreg.numerics.likelihood.adequacy import MOST_BANDS, bands
from xlreg.plots.data import FitPlots
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import GUIDE, LEVEL_LOOKS


class LevelPlots(FitPlots):
    def main(self) -> Plot:
        """The model's `response` is the position of each row's level among its `outcome_levels`."""
        model, axis = self.model, Axis("Predicted", 0, 1, cell_format="0%")
        series, count = [Series("Perfect", axis.ends, axis.ends, GUIDE)], min(MOST_BANDS, max(model.n // 20, 2))
        for code, (chances, look) in enumerate(zip(model.probabilities(model.points).T, cycle(LEVEL_LOOKS))):
            band = bands(chances, np.ones(model.n), count)
            predicted, seen = (
                np.bincount(band, each) / np.bincount(band) for each in (chances, model.response == code)
            )
            series.append(Series(model.outcome_levels[code], predicted, seen, look._replace(size=6), in_legend=True))
        alt_text = "The share of each level against its predicted probability, in bands of rows from low to high."
        return Plot("Calibration: observed against predicted", axis, axis._replace(title="Observed"), series, alt_text)
