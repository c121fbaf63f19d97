"""The picture of a series shows its history, and then the forecasts with their band, in y's own units."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlreg.design.time.calendar import Calendar
from xlreg.numerics.precise import Array
from xlreg.plots.data import ALL_SHOWN, axis_of
from xlreg.results.formats import date_format
from xlreg.results.glossary.forecasts import PERIOD
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import BLUE, PREDICTION, VERMILION, Look
from xlreg.results.table import Table
from xlreg.tasks.forecast.outlook import Naive, Outlook, Trial
from xlreg.wording import level_text

HISTORY, LEAST_HISTORY = 12, 200  # periods for each that is forecast, and in all: more would squeeze the forecast
MOST_MARKED = 40  # points on a line, beyond which their markers run together
MOST_BANDED = 100  # test rows, beyond which a band would bury them
NAIVE = Look("009E73", size=2, dash="sysDash")


class Names(NamedTuple):
    past: str
    predicted: str
    tested: str = ""


FORECAST, TEST = Names("Observed", "Forecast"), Names("Fitted rows", "Prediction", "Test rows")


def time_plot(
    outlook: Outlook, trial: Trial | None = None, naive: Naive | None = None, names: Names = FORECAST
) -> Plot:
    """With a trial, the outlook is of its test rows. A naive forecast is drawn beside the model's."""
    calendar, past = outlook.calendar, outlook.past
    is_shown = ~np.isnan(outlook.times) & (True if outlook.of_first is None else outlook.of_first)
    ahead = np.flatnonzero(is_shown)[np.argsort(outlook.times[is_shown], kind="stable")][:ALL_SHOWN]
    recent = slice(-min(max(HISTORY * len(ahead), LEAST_HISTORY), ALL_SHOWN), None)
    x_past, x = calendar.on_sheet(past.times[recent]), calendar.on_sheet(outlook.times[ahead])
    has_repeats = not (np.diff(x_past).all() and np.diff(x).all())

    def drawn(name: str, x: Array, y: Array, look: Look, width: float, rows: np.ndarray | None = None) -> list[Series]:
        dots = Series(name, x, y, look, in_legend=has_repeats, rows=rows)
        line = Series(name, x, y, Look(look.colour, size=width), in_legend=True, rows=rows)
        is_marked = len(x) == 1 or len(ahead) + len(x_past) <= MOST_MARKED
        return [dots] if has_repeats else [line, dots] if is_marked else [line]

    rows = None if past.rows is None else past.rows[recent]
    drawing = drawn(names.past, x_past, past.values[recent], Look(BLUE, "circle", 4), 1.25, rows)
    band = np.concatenate([outlook.lower[ahead], [np.nan], outlook.upper[ahead]])
    is_crowded = trial and len(x) > MOST_BANDED
    if np.isfinite(band).any() and not is_crowded:
        look = PREDICTION if len(x) > 1 else Look(PREDICTION.colour, "square", 3)
        label = f"{level_text(outlook.level)} interval"
        drawing.append(Series(label, np.concatenate([x, x[:1], x]), band, look, in_legend=True))
    drawing += drawn(
        names.predicted, x, outlook.values[ahead], Look(VERMILION, "diamond", 4), 1.25 if is_crowded else 2
    )
    if naive:
        drawing.append(Series(f"Repeating {naive.name}", x, naive.values[ahead], NAIVE, in_legend=True))
    if trial:
        look, rows = Look("000000", "circle", 2 if is_crowded else 4), None if trial.rows is None else trial.rows[ahead]
        drawing.append(Series(names.tested, x, trial.observed[ahead], look, in_legend=True, rows=rows))

    heights = np.concatenate([each.y for each in drawing])
    title = f"{outlook.name}: history and {names.predicted.lower()}"
    x_axis = Axis.spanning(calendar.axis_title, np.append(x_past, x), calendar.is_dated)
    y_axis = axis_of(outlook.y, heights[np.isfinite(heights)])
    return Plot(title, x_axis, y_axis, drawing, f"Line chart of {title}, with its interval.")


def with_real_dates(table: Table, calendar: Calendar, times: Array) -> Table:
    """A sheet can format its cells, so there the periods are dates, and not text."""
    if not (calendar.clock and calendar.clock.kind == "date"):
        return table
    shown = "mmm yyyy" if calendar.step.unit == "month" else date_format(times[~np.isnan(times)])
    dates = ["" if np.isnan(day) else day for day in calendar.on_sheet(times).tolist()]
    return table.with_column(replace(PERIOD, format=shown), dates)
