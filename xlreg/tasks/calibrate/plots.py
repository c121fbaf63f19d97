"""The standards' curve, with the samples on it."""

from dataclasses import replace

import numpy as np

from xlreg.plots.data import suits_a_log_axis
from xlreg.results import glossary
from xlreg.results.glossary import laboratory
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import FITTED, LEVEL_LOOKS
from xlreg.results.table import Table
from xlreg.tasks.calibrate.response_curve import ResponseCurve

MOST_PLOTTED = 384


def with_samples(plot: Plot, curve: ResponseCurve, samples: Table | None) -> Plot:
    """Each at its estimate, on the curve. One that lies far beyond the standards is left to the table."""
    if not samples:
        return _on_logs(plot, curve)
    x, y = (np.asarray(samples[field], float)[:MOST_PLOTTED] for field in (laboratory.ESTIMATE, glossary.RESPONSE))
    if len(y) == 1 and y[0] == 0 and x[0] < curve.least:  # a standard addition, whose line goes on to its answer
        ends = np.array([x[0], curve.least])
        line = Series("Extended", ends, curve.model.back(curve(ends)), FITTED._replace(dash="dash"))
        plot = replace(plot, x=plot.x.including(ends), y=plot.y.including(y), series=[*plot.series, line])
    else:
        plot = _on_logs(plot, curve)
    shown = _is_near(plot.x, x) & _is_near(plot.y, y)
    if not shown.any():
        return plot
    names = tuple(str(samples[glossary.POINT][place]) for place in np.flatnonzero(shown).tolist())
    series = Series("Samples", x[shown], y[shown], LEVEL_LOOKS[2]._replace(size=8), in_legend=True, names=names)
    return replace(plot, x=plot.x.including(series.x), y=plot.y.including(series.y), series=[*plot.series, series])


def _is_near(axis: Axis, values: Floats) -> np.ndarray:
    span = axis.high - axis.low
    return (values >= (axis.low / 30 if axis.is_log else axis.low - span)) & (values <= axis.high + span)


def _on_logs(plot: Plot, curve: ResponseCurve) -> Plot:
    """A line through standards that are spaced by ratios stays straight if both axes are logarithmic."""
    y = curve.model.y.values
    if plot.x.is_log or curve.least <= 0 or y.min() <= 0 or not suits_a_log_axis(curve.x) or y.max() < 20 * y.min():
        return plot
    up = plot.y._replace(low=float(y.min()), high=float(y.max()), is_log=True)
    series = [replace(each, y=np.where(each.y > 0, each.y, np.nan)) for each in plot.series]
    return replace(plot, x=plot.x._replace(is_log=True), y=up, series=series)
