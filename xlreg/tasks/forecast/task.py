"""A forecast asks for its dates, series and periods. A table with a row for each period suggests it."""

from contextlib import suppress

import numpy as np

from xlreg.cells.vocabulary import DRIVER_HEADER
from xlreg.design.time.labels import read_labels
from xlreg.design.time.timeline import dated_timeline
from xlreg.errors import XlregError
from xlreg.finding.book import Book
from xlreg.finding.find import Asked
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset
from xlreg.tasks.task import Task

FEWEST_PERIODS = 8  # for a table to suggest a forecast


def _find(book: Book, asked: Asked) -> Selection:
    from xlreg.tasks.forecast.finding import find_series

    return find_series(book, asked)


def _suits(selection: Selection, data: Dataset) -> bool:
    """It needs a row for each period, and either nothing that could explain y, or rows that await it."""
    line = dated_timeline(data)
    if not (line and line.clock and line.step and line.step.regular and data.y and not data.y.levels) or line.repeat:
        return False
    if (headers := read_labels(list(data.predictors))) and headers.kind in ("month", "quarter"):
        return True  # a row for each year
    if isinstance(selection.options.terms, str) or len(np.unique(line.times[data.used])) < FEWEST_PERIODS:
        return False
    others = [name for name in line.found.columns if name in data.predictors and name not in line.found.clocks]
    others = [name for name in others if name != line.unit]
    has_dates = line.clock.kind != "number" or bool(line.calendar.cycles)
    if not others:
        return has_dates or line.calendar.period_name == "year"
    awaits_y = bool(np.isnan(data.every_row[data.y.name].values[-1]))
    are_series = not any(data.predictors[name].levels or DRIVER_HEADER.fullmatch(name) for name in others)
    return has_dates and (awaits_y or are_series)


def _periods_label(selection: Selection | None) -> str:
    with suppress(XlregError):
        if selection and (line := dated_timeline(selection.read()[0])):
            return f"{(selection.options.sum or line.calendar.period_name).capitalize()}s ahead"
    return "Periods ahead"


TASK = Task(
    "What comes next?",
    {"x": "Dates, and known predictors", "y": "What to forecast", "ahead": _periods_label, "group": "For each"},
    implied_by=("ahead",),
    find=_find,
    suits=_suits,
)
