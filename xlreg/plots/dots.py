"""Named figures are all drawn alike: each has a row, with a dot at its value and a line across its interval."""

from collections.abc import Sequence

import numpy as np

from xlreg.results.plot import Axis, Floats, Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, NAVY, Look


def dot_plot(
    title: str,
    across: Axis,
    names: Sequence[str],
    values: Floats,
    alt_text: str,
    limits: tuple[Floats, Floats] | None = None,
    labels: tuple[str, ...] = (),
    figure: str = "Estimate",
) -> Plot:
    """The first name is at the top, and the last has a height of 1. `labels` are written above the dots."""
    heights = np.arange(len(names), 0.0, -1)
    series = [Series(figure, values, heights, Look(NAVY, "circle", 6), labels=labels)]
    if limits and (known := np.isfinite(limits).all(axis=0)).any():
        lines = strokes(limits[0][known], limits[1][known], heights[known])
        series.insert(0, Series("Interval", *lines, Look(BLUE, size=2)))
    return Plot(title, across, Axis.of_levels("", tuple(reversed(names))), series, alt_text)
