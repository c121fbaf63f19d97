"""A saving asks what was used, what drives that, and which rows come after the change."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.arrays import as_range
from xlreg.cells.text.dates import date_text, date_values
from xlreg.cells.vocabulary import AFTER_WORDS, CHANGE_HEADER, DEGREE_DAYS_HEADER, ENERGY_HEADER, TEMPERATURE_HEADER
from xlreg.design.time.timeline import Timeline, dated_timeline
from xlreg.errors import XlregError, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find
from xlreg.finding.selection import Selection
from xlreg.reading.dataset import Dataset, Variable
from xlreg.spelling import option_text
from xlreg.tasks.task import Task

NEARLY_A_YEAR = 330  # days, as from the first of twelve months to the last


def _find(book: Book, asked: Asked) -> Selection:
    """The time after the change is a number of last rows, a column that marks them, or the date on which it began."""
    given = asked.get("validate")
    start = _date(given)
    searched = {**asked, "validate": 1 if start or not given else given}
    selection = find(book, searched)
    data = selection.read(terms=())[0]
    line = dated_timeline(data)
    assert data.y
    columns = {name: data.spare[name] for name in data.x_columns if name in data.spare}
    columns[data.y.name] = data.y
    chosen, notes = {}, []
    if line and line.unit and not data.group:
        chosen["group"] = line.unit
    if not given and (marker := _marker(columns | data.spare)):
        chosen["validate"] = marker
        notes.append(f"{quoted(marker)} marks the rows after the change.")
    meters = [name for name, each in columns.items() if ENERGY_HEADER.fullmatch(name) and not each.levels]
    if meters and not (asked.get("y") or asked.get("x")):
        chosen["y"] = "; ".join(meters)
        chosen["x"] = "; ".join(name for name in columns if name not in (*meters, *chosen.values()))
    if chosen:
        selection = find(book, searched | chosen)
    if start or not (given or "validate" in chosen):
        if not (line and line.clock and line.clock.dated):
            raise _when()
        if not start:
            start = _last_year(line)
            selection = replace(selection, asked={"validate": date_text(start)})  # next month, the change has not moved
            notes.append(
                f"The last year is taken for the time after the change. If not, give {option_text('validate')}."
            )
        selection = replace(selection, questions=replace(selection.questions, validate=_from(line, start)))
    return replace(selection, notes=(*selection.notes, *notes))


def _date(given: object) -> float | None:
    if not isinstance(given, str) or given.strip().isdecimal():
        return None
    day_first, month_first = date_values(given.strip())[:2]
    if np.isfinite([day_first, month_first]).all() and day_first != month_first:
        raise XlregError(f"{quoted(given)} could be either of two dates. Write it as year-month-day.")
    return next((float(day) for day in (day_first, month_first) if np.isfinite(day)), None)


def _marker(columns: Mapping[str, Variable]) -> str | None:
    """Return a column of Before and After or the like, or of yes and no under a header such as Retrofit."""
    for name, variable in columns.items():
        is_flag = len(variable.levels) == 2 or (not variable.levels and np.nanmax(variable.values, initial=0) == 1)
        if AFTER_WORDS & set(map(name_key, variable.levels)) or (is_flag and CHANGE_HEADER.fullmatch(name)):
            return name
    return None


def _last_year(line: Timeline) -> float:
    times = line.times[line.data.used]
    start = np.nanmax(times) - (350 if line.calendar.step.unit == "month" else 364)  # meters are read on uneven days
    if start - np.nanmin(times) < NEARLY_A_YEAR:
        raise _when()
    return float(np.floor(start))


def _from(line: Timeline, start: float) -> int | Range:
    """Return a number of rows where that says the same, since a formula can then say it too."""
    is_after = line.times >= start
    if not is_after[line.data.used].any():
        raise XlregError(f"No row is dated {date_text(start)} or later, so there is no time after the change.")
    counts = np.bincount(line.series[is_after & line.data.used])
    is_even = line.is_sorted and not line.repeat and not np.ptp(counts)
    return int(counts[0]) if is_even else as_range([[flag] for flag in is_after.tolist()])


def _when() -> XlregError:
    return XlregError(
        f"When was the change? Give {option_text('validate')} the first date after it, the number of rows since, "
        "or a column that says Before and After."
    )


def _suits(selection: Selection, data: Dataset) -> bool:
    if not (data.y and ENERGY_HEADER.fullmatch(data.y.name) and dated_timeline(data)):
        return False
    return any(map(is_weather, data.predictors))


def is_weather(name: str) -> bool:
    return bool(TEMPERATURE_HEADER.fullmatch(name) or DEGREE_DAYS_HEADER.fullmatch(name))


TASK = Task(
    "What did a change save?",
    {
        "y": "What was used",
        "x": "Dates and drivers",
        "validate": "After the change (date or rows)",
        "group": "For each",
    },
    hints={"validate": "The first date after it, the number of rows since, or a column that says Before and After."},
    find=_find,
    suits=_suits,
)
