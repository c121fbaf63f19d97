"""A table's columns are sorted into the dates, the series to forecast, and the predictors that are known in advance."""

from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.vocabulary import DRIVER_HEADER
from xlreg.design.time.columns import YEAR_WORDS, TimeColumns
from xlreg.design.time.histories import SeriesTable
from xlreg.design.time.labels import read_labels
from xlreg.design.time.timeline import Timeline
from xlreg.errors import XlregError, name_key, quoted
from xlreg.finding.book import Book
from xlreg.finding.find import Asked, find, find_groups
from xlreg.finding.selection import Selection
from xlreg.options import MODEL_OPTIONS
from xlreg.reading.dataset import Dataset
from xlreg.tasks.forecast.smoothing import NEUTRAL_OPTIONS, with_smoothing
from xlreg.wording import joined

PARTS = ("month", "quarter")
MOST_UNNAMED_PREDICTORS = 3  # More columns that go on past y, under headers that name no driver, are other series.


def find_series(book: Book, asked: Asked) -> Selection:
    searched = {"ahead": 1, **asked}  # which tells the general search that it needs no predictor
    if not _is_for_smoothing(asked):
        selection = find(book, searched)
    else:
        selection = _first_look(book, searched)
        if grid := _grid(selection):
            selection = find_groups(book, searched | grid)
            options = replace(selection.options, categories=())  # the years are numbers
            note = f"Each row is taken for a year of one series, which runs across {joined(grid['y'].split('; '))}."
            selection = replace(selection, options=options, notes=(note,))
        else:
            chosen, notes = _choose(book, selection, asked)
            selection = find(book, searched | chosen)
            selection = replace(selection, notes=(*selection.notes, *notes))
        selection = with_smoothing(selection, _read(selection)[0]) or selection
    return replace(selection, questions=replace(selection.questions, ahead=_periods(selection, asked)))


def _is_for_smoothing(asked: Asked) -> bool:
    given = asked.keys() & MODEL_OPTIONS.keys() - set(NEUTRAL_OPTIONS)
    return not given or (given == {"model"} and asked["model"] == "smoothing")


def _first_look(book: Book, searched: Asked) -> Selection:
    """Find the table, with a likely y. Store 1 and Store 2 are not replicates here, and a price is no series."""
    if searched.get("y"):
        return find(book, searched)
    try:
        selection = find(book, searched)
    except XlregError:  # it may only be asking whether they are; any other refusal comes again
        selection = find(book, {**searched, "replicates": True})
    selection = replace(selection, options=replace(selection.options, replicates=False))
    data = _read(selection)[-1]
    if data.y and DRIVER_HEADER.fullmatch(data.y.name) and not searched.get("x"):
        others = [name for name in _series_among(SeriesTable([data])) if ";" not in name]
        return find(book, {**searched, "y": others[-1]}) if others else selection
    return selection


def _grid(selection: Selection) -> dict[str, str]:
    """Return y and x if there is a row for each year and a column for each month or quarter, which is one series."""
    datasets = _read(selection)
    data, found = datasets[-1], TimeColumns(datasets[-1])
    y = [each.y.name for each in datasets if each.y]
    names = [name for name in dict.fromkeys([*found.columns, *y]) if (own := read_labels([name])) and own.kind in PARTS]
    years = [name for name in found.clocks if YEAR_WORDS.fullmatch(name_key(name))]
    return {"y": "; ".join(names), "x": years[0]} if years and len(names) >= 4 and not data.group else {}


def _series_among(table: SeriesTable) -> list[str]:
    """Return the columns of x that could be forecast too."""
    found = table.line.found
    names = (name for name in table.data.x_columns if name in found.columns and name not in (*found.clocks, table.unit))
    return [name for name in names if not (found.columns[name].levels or DRIVER_HEADER.fullmatch(name))]


def _read(selection: Selection) -> list[Dataset]:
    """Read the data with no predictor, so that no column can cost a row or be refused."""
    return selection.read() if selection.options.stacked else selection.read(terms=())


def _periods(selection: Selection, asked: Asked) -> int | None:
    """Return the rows that await their y, or else one cycle. None leaves each series its own rows."""
    if asked.get("ahead"):
        return selection.questions.ahead
    datasets = _read(selection)
    table = SeriesTable(datasets, selection.options.sum)
    awaits_y = all(_rows_to_come(table.line, data).any() for data in datasets)
    if table.sums or selection.options.stacked or not awaits_y:  # a grid's empty cells only finish its year
        return table.usual_count
    is_single = len(datasets) == 1 and not (table.unit or table.irregularity)
    return int(_rows_to_come(table.line, datasets[0]).sum()) if is_single and table.line.clock else None


def _rows_to_come(line: Timeline, data: Dataset) -> np.ndarray:
    """Mark the rows that are later than every y."""
    return np.asarray(line.found.trusted & (line.times > np.nanmax(line.times[data.used], initial=-np.inf)))


def _choose(book: Book, selection: Selection, asked: Asked) -> tuple[dict[str, str | Range], list[str]]:
    """Return what the user has not chosen of y, x and group; and a note on each guess."""
    datasets = _read(selection)
    data, y = datasets[-1], [each.y.name for each in datasets if each.y]
    table = SeriesTable([data])
    line, columns = table.line, table.line.found.columns
    times, to_come = list(line.found.clocks), _rows_to_come(line, data)
    if not (times or to_come.any()):
        return {"model": "smoothing", "terms": "trend()"}, ["No column tells the time, so each row is one period."]
    if not times:
        return {}, []
    others = [name for name in data.x_columns if name in columns and name not in (*times, table.unit)]
    known = others if asked.get("x") else [n for n in others if not np.isnan(columns[n].values[to_come]).all()]
    if len(known) > MOST_UNNAMED_PREDICTORS and not (asked.get("x") or any(map(DRIVER_HEADER.fullmatch, known))):
        known = []
    if not (asked.get("y") or asked.get("x") or known or table.unit or table.irregularity):
        y = [*_series_among(table), *y]
    addresses = {name: each.address for name, each in columns.items()}
    addresses |= {each.y.name: each.y.address for each in datasets if each.y}

    def picked(names: list[str]) -> str | Range:
        """Name the columns by their headers, or as cells where the data runs across or has none."""
        places = [place for name in names if (place := addresses[name])]
        if all(place.height > len(data.rows) for place in places) and not any(";" in name for name in names):
            return "; ".join(names)
        return Range(tuple(area for place in places for area in book.range(str(place)).areas))

    chosen = {"y": picked(y), "x": picked([*times, *known])}
    if table.unit and not asked.get("sum"):
        chosen["group"] = picked([table.unit])
    notes = []
    if (unused := [name for name in others if name not in (*y, *known)]) and not table.irregularity:
        notes.append(
            f"Passed over {joined(map(quoted, unused))}. To use a predictor, add a row with its value for each "
            "period to come."
        )
    if known and not asked.get("x"):
        notes.append(f"The rows to come give {joined(map(quoted, known))}, so the forecast allows for that.")
    return {name: text for name, text in chosen.items() if not asked.get(name)}, notes
