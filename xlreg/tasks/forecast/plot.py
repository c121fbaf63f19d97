"""The picture of a series: its history, and then the forecasts with their band, in y's own units."""

from dataclasses import replace

import numpy as np

from xlreg.cells.text.dates import DAYS_TO_1904
from xlreg.design.time.timeline import Timeline
from xlreg.numerics.precise import Array
from xlreg.plots.data import ALL_SHOWN, axis_of
from xlreg.results.formats import date_format
from xlreg.results.glossary.forecasts import PERIOD
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import BLUE, PREDICTION, VERMILION, Look
from xlreg.results.table import Table
from xlreg.tasks.forecast.regression import Forecast
from xlreg.wording import level_text

HISTORY, LEAST_HISTORY = 12, 200  # periods for each that is forecast, and in all: more would squeeze the forecast
MOST_MARKED = 40  # points on a line, beyond which their markers run together
MOST_BANDED = 100  # test rows, beyond which a band would bury them


def time_plot(line: Timeline, forecast: Forecast, name: str, observed: Array | None = None) -> Plot:
    """Of several series, the first is shown. `observed` is for rows that were held out."""
    model, targets = forecast.model, forecast.targets
    series = targets.series[0]
    ahead = _in_order(targets.times, targets.series == series)[:ALL_SHOWN]
    history = model.data.every_row[model.y.name].values if not model.data.trials else model.lined_up(model.response)
    history = np.where(line.found.records, history, np.nan)
    is_past = (line.series == series) & ~np.isnan(history) & ~np.isin(line.times, targets.times[ahead])
    past = _in_order(line.times, is_past)[-min(max(HISTORY * len(ahead), LEAST_HISTORY), ALL_SHOWN) :]
    x_past, x = _on_axis(line, line.times[past]), _on_axis(line, targets.times[ahead])

    def drawn(label: str, x: Array, y: Array, colour: str, symbol: str, size: float) -> list[Series]:
        dots = [Series(label, x, y, Look(colour, symbol, 4), in_legend=bool(line.repeat))]
        joined = [Series(label, x, y, Look(colour, size=size), in_legend=True)]
        return dots if line.repeat else joined + dots * (len(x) + len(x_past) <= MOST_MARKED or len(x) == 1)

    lower, upper = (limit[ahead] for limit in forecast.limits())
    band, twice = np.concatenate([lower, [np.nan], upper]), np.concatenate([x, x[:1], x])
    look = PREDICTION if len(x) > 1 else Look(PREDICTION.colour, "square", 3)
    drawing = drawn("Observed" if observed is None else "Fitted rows", x_past, history[past], BLUE, "circle", 1.25)
    is_crowded = observed is not None and len(x) > MOST_BANDED
    if np.isfinite(band).any() and not is_crowded:
        drawing.append(Series(f"{level_text(model.options.level)} interval", twice, band, look, in_legend=True))
    drawing += drawn(name, x, forecast.values[ahead], VERMILION, "diamond", 1.25 if is_crowded else 2)
    if observed is not None:
        drawing.append(
            Series("Test rows", x, observed[ahead], Look("000000", "circle", 2 if is_crowded else 4), in_legend=True)
        )

    heights = np.concatenate([each.y for each in drawing])
    title = ", ".join(filter(None, [f"{model.y.name}: history and {name.lower()}", *line.series_names(series[None])]))
    x_axis = Axis.spanning(_axis_title(line), np.append(x_past, x), bool(line.clock and line.clock.dated))
    y_axis = axis_of(model.y, heights[np.isfinite(heights)])
    return Plot(title, x_axis, y_axis, drawing, f"Line chart of {title}, with its interval.")


def _in_order(times: Array, wanted: np.ndarray) -> np.ndarray:
    rows = np.flatnonzero(wanted & ~np.isnan(times))
    return rows[np.argsort(times[rows], kind="stable")]


def _on_axis(line: Timeline, times: Array) -> Array:
    if line.clock and line.clock.repeats_each_cycle:
        return times - float(np.nanmin(line.times)) + 1
    return times - DAYS_TO_1904 * bool(line.clock and line.clock.dated and line.data.date1904)


def _axis_title(line: Timeline) -> str:
    if line.clock is None:
        return "Row, counted from 1"
    return line.clock.name + ", counted from 1" * line.clock.repeats_each_cycle


def period_text(line: Timeline, time: float) -> str:
    """For a sentence."""
    if line.clock is None:
        return f"period {time:.0f}"
    return line.clock.text(time, by_month=bool(line.step and line.step.unit == "month"))


def with_real_dates(table: Table, line: Timeline, times: Array) -> Table:
    """A sheet can format its cells, so there the periods are dates, and not text."""
    if not (line.clock and line.clock.kind == "date"):
        return table
    shown = "mmm yyyy" if line.step and line.step.unit == "month" else date_format(times)
    return table.with_column(replace(PERIOD, format=shown), _on_axis(line, times).tolist())
