"""Plots become native Excel charts, which draw on cells of the report's own sheet."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from xlreg.cells.address import Address
from xlreg.reports.xlsx import chart_xml as xml
from xlreg.reports.xlsx.markup import on_sheet, safe_text
from xlreg.reports.xlsx.workbook import Part, Sheet, link_id
from xlreg.results.plot import Floats, Plot, Series
from xlreg.results.plot_colours import UNSEEN
from xlreg.results.what_if import Working

LONGEST_LEVEL = 26  # characters of a name beside an upright axis
LEVELS_ROOM = 64  # characters of all the names below an axis
TITLE_ROOM, AXIS_ROOM, LEGEND_LINE = 31, 45, 16  # points, above and below the plot's area
LEVEL_LINE, TALLEST = 14, 530  # points; a printed page holds such a chart under a heading
MOST_LEGEND_LINES = 4
LEGEND_WIDTH, KEY_WIDTH = 95, 12  # characters: of a line of the legend, and of the sample before each name


class Placed(NamedTuple):
    plot: Plot
    cells: Address
    height: float  # in points


def add_charts(sheet: Sheet, placed: Sequence[Placed], working: Working, date1904: bool) -> None:
    """Draw each plot as a chart over its cells. Their numbers go into the working rows."""
    plots = [_with_level_names(plot) for plot, *_ in placed]
    data = _ChartData(plots, working, sheet.name)
    anchors = [
        xml.anchor(place + 1, cells, safe_text(plot.alt_text, 1000), link_id(place))
        for place, (plot, cells, _) in enumerate(placed)
    ]
    charts = [_chart(plot, at.height, data, date1904) for plot, at in zip(plots, placed, strict=True)]
    sheet.drawing = Part(
        "drawing", [xml.drawing(anchors).encode()], [Part("chart", [each.encode()]) for each in charts]
    )
    sheet.chart_features = [feature for plot in plots for feature in _features(plot)]


def _features(plot: Plot) -> Iterator[str | float]:
    """Refresh reads these from a saved chart, in the same order. Its place is not one, since LibreOffice shifts it."""
    yield from (*_titles(plot), *plot.x.scale[:2], *plot.y.scale[:2], any(series.in_legend for series in plot.series))
    for series in plot.series:
        yield " ".join([series.look.colour, series.look.symbol or "none", *_labels(series)])


def _titles(plot: Plot) -> tuple[str, str, str]:
    return _one_line(plot.title, 70), _one_line(plot.x.title, 70), _one_line(plot.y.title, 40)


def least_height(plot: Plot) -> float:
    """This is the height in points at which the names on the upright axis do not overlap."""
    return min(TITLE_ROOM + _room_below(plot) + LEVEL_LINE * len(plot.y.levels), TALLEST)


class _ChartData:
    """Each array goes once into the working rows, the longest first so that few bands are tall."""

    def __init__(self, plots: Sequence[Plot], working: Working, sheet: str) -> None:
        arrays = {
            id(values): (_one_line(f"{series.name}: {axis.title}", 80), values)
            for plot in plots
            for series in plot.series
            for axis, values in ((plot.x, series.x), (plot.y, series.y))
        }
        self._strips = {key: working.add(*arrays[key]) for key in sorted(arrays, key=lambda key: -len(arrays[key][1]))}
        # LibreOffice loses a series' name when it copies the sheet, unless the name is in a cell.
        self._names = list(dict.fromkeys(_name(series) for plot in plots for series in plot.series))
        self._name_cells = working.add("Series", self._names)
        self._sheet = sheet
        self._numbers: dict[str, str] = {}

    def series(self, number: int, series: Series) -> str:
        name = _name(series)
        name_cell = on_sheet(self._sheet, self._name_cells.cell(self._names.index(name)))
        labels = xml.labels(_labels(series), series.label_side)
        x, y = self._part(series.x, series), self._part(series.y, series)
        return xml.series(number, name, name_cell, series.look, labels, x, y)

    def _part(self, values: Floats, series: Series) -> str:
        cells = on_sheet(self._sheet, self._strips[id(values)].cells(series.start, series.stop))
        if cells not in self._numbers:
            self._numbers[cells] = xml.numbers(cells, values[series.start : series.stop])
        return self._numbers[cells]


def _with_level_names(plot: Plot) -> Plot:
    """A scatter chart's axis holds only numbers, so unseen points along it carry the names."""
    for axis, other, side in (plot.x, plot.y, "b"), (plot.y, plot.x, "l"):
        if axis.levels:
            along = np.arange(1.0, len(axis.levels) + 1)
            places = along, np.full_like(along, other.scale.low)
            x, y = places if side == "b" else places[::-1]
            room = max(6, LEVELS_ROOM // len(along)) if side == "b" else LONGEST_LEVEL
            labels = _short_names(axis.levels, room)
            names = Series("Levels", x, y, UNSEEN, labels=labels, label_side=side)
            plot = replace(plot, series=[*plot.series, names])
    return plot


def _short_names(names: Sequence[str], most: int) -> tuple[str, ...]:
    """Cut the names at the end or, where that would make two alike, in the middle."""
    short = tuple(_one_line(name, most) for name in names)
    if len(set(short)) == len(set(names)):
        return short
    head, tail = (most - 1) // 2, most // 2
    return tuple(name if len(name) <= most else f"{name[:head]}…{name[-tail:]}" for name in names)


def _chart(plot: Plot, height: float, data: _ChartData, date1904: bool) -> str:
    """The plot's area is fixed, so that charts side by side line up."""
    label_length = min(LONGEST_LEVEL, max(map(len, plot.y.levels), default=plot.y.scale.label_length))
    left = 0.085 + 0.0105 * label_length
    area = xml.area(left, TITLE_ROOM / height, 0.955 - left, 1 - (TITLE_ROOM + _room_below(plot)) / height)
    series = [data.series(number, each) for number, each in enumerate(plot.series)]
    title, x_title, y_title = _titles(plot)
    axes = xml.axis(plot.x, x_title, upright=False) + xml.axis(plot.y, y_title, upright=True)
    return xml.chart(title, area, series, axes, xml.legend([each.in_legend for each in plot.series]), date1904)


def _room_below(plot: Plot) -> float:
    """Leave room for the axis and the legend, which gives each entry about the room of the longest."""
    names = [_name(series) for series in plot.series if series.in_legend]
    abreast = LEGEND_WIDTH // (KEY_WIDTH + max(map(len, names), default=0))
    return AXIS_ROOM + LEGEND_LINE * min(math.ceil(len(names) / abreast), MOST_LEGEND_LINES)


def _labels(series: Series) -> list[str]:
    return [_one_line(text, LONGEST_LEVEL) for text in series.labels]


def _name(series: Series) -> str:
    return _one_line(series.name, 40)


@lru_cache(maxsize=256)
def _one_line(text: str, most: int) -> str:
    return safe_text(" ".join(text[:1000].split()), most)
