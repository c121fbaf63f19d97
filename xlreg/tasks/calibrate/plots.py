"""The plot of a calibration shows the standards' curve, with the samples on it."""

from dataclasses import replace

import numpy as np

from xlreg.plots.data import Plots
from xlreg.results import glossary
from xlreg.results.glossary import laboratory
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import FITTED, LEVEL_LOOKS
from xlreg.results.table import Table
from xlreg.tasks.calibrate.response_curve import ResponseCurve

MOST_PLOTTED = 384


def with_samples(plot: Plot, curve: ResponseCurve, samples: Table | None) -> Plot:
    """Each is at its estimate, on the curve. One that lies far beyond the standards is left to the table."""
    plot = _straight(plot, curve)
    if not samples:
        return plot
    x, y = (np.asarray(samples[field], float)[:MOST_PLOTTED] for field in (laboratory.ESTIMATE, glossary.RESPONSE))
    if len(y) == 1 and y[0] == 0 and x[0] < curve.least:  # a standard addition, whose line goes on to its answer
        plot = _extended(curve, x[0])
    shown = _is_near(plot.x, x) & _is_near(plot.y, y)
    if not shown.any():
        return plot
    names = tuple(str(samples[glossary.POINT][place]) for place in np.flatnonzero(shown).tolist())
    series = Series("Samples", x[shown], y[shown], LEVEL_LOOKS[2]._replace(size=8), in_legend=True, names=names)
    return replace(plot, x=plot.x.including(series.x), y=plot.y.including(series.y), series=[*plot.series, series])


def _straight(plot: Plot, curve: ResponseCurve) -> Plot:
    """A line should look straight, so either both axes are logarithmic or neither is."""
    y = curve.model.y.values
    if curve.model.options.curve or not plot.x.is_log or (plot.y.is_log and curve.least > 0):
        return plot
    if curve.least <= 0 or y.min() <= 0:
        return _on_plain_axes(curve)
    series = [replace(each, y=np.where(each.y > y.min() / 10, each.y, np.nan)) for each in plot.series]
    return replace(plot, y=plot.y._replace(low=float(y.min()), is_log=True), series=series)


def _on_plain_axes(curve: ResponseCurve) -> Plot:
    plots = Plots(curve.model, np.empty(0, np.intp))
    plots.logged = []
    plot = plots.curve(curve.name)
    return replace(plot, y=plot.y._replace(is_log=False))


def _extended(curve: ResponseCurve, start: float) -> Plot:
    """Neither axis can be logarithmic, since both reach zero."""
    plot, ends = _on_plain_axes(curve), np.array([start, curve.least])
    line = Series("Extended", ends, curve.model.back(curve(ends)), FITTED._replace(dash="dash"))
    return replace(plot, x=plot.x.including(ends), y=plot.y.including(line.y), series=[*plot.series, line])


def _is_near(axis: Axis, values: Floats) -> np.ndarray:
    span = axis.high - axis.low
    return (values >= (axis.low / 30 if axis.is_log else axis.low - span)) & (values <= axis.high + span)
