"""Plots as native Excel charts."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from openpyxl.utils import quote_sheetname

from xlreg.cells.address import Address
from xlreg.cells.text.exact_numbers import exact_texts
from xlreg.reports.xlsx import chart_stencils as stencils
from xlreg.reports.xlsx.rows import safe_text
from xlreg.reports.xlsx.workbook import Part, link_id
from xlreg.results.plot import Axis, Floats, Plot, Series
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


def drawing(placed: Sequence[Placed], working: Working, sheet: str, date1904: bool) -> Part:
    """Each plot as a chart over its cells. Their numbers go into the working rows."""
    plots = [_with_level_names(plot) for plot, *_ in placed]
    data = _ChartData(plots, working, sheet)
    anchors = (
        stencils.anchor()(
            number=position + 1,
            alt_text=safe_text(plot.alt_text, 1000),
            link=link_id(position),
            top=frame.top - 1,
            left=frame.left - 1,
            bottom=frame.bottom,
            right=frame.right,
        )
        for position, (plot, frame, _) in enumerate(placed)
    )
    charts = [Part("chart", [_chart(plot, at.height, data, date1904)]) for plot, at in zip(plots, placed, strict=True)]
    return Part("drawing", [stencils.drawing()(anchors=b"".join(anchors))], charts)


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
        self._sheet = quote_sheetname(sheet)
        self._numbers: dict[str, bytes] = {}

    def name_cell(self, series: Series) -> str:
        return f"{self._sheet}!{self._name_cells.cell(self._names.index(_name(series)))}"

    def numbers(self, values: Floats, series: Series) -> bytes:
        cells = f"{self._sheet}!{self._strips[id(values)].cells(series.start, series.stop)}"
        if cells not in self._numbers:
            shown = values[series.start : series.stop]
            self._numbers[cells] = stencils.numbers()(cells=cells, count=len(shown), points=_points(shown))
        return self._numbers[cells]


def _points(values: Floats) -> bytes:
    """One % fills a pattern for them all, so that no Python runs per number. A gap has no point."""
    is_known = np.isfinite(values)
    return _points_pattern(is_known.tobytes()) % tuple(exact_texts(values[is_known]))


@lru_cache(maxsize=64)
def _points_pattern(is_known: bytes) -> bytes:
    return b"".join([b'<pt idx="%d"><v>%%b</v></pt>' % place for place, known in enumerate(is_known) if known])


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
    """Cut at the end or, where that would make two alike, in the middle."""
    short = tuple(_one_line(name, most) for name in names)
    if len(set(short)) == len(set(names)):
        return short
    head, tail = (most - 1) // 2, most // 2
    return tuple(name if len(name) <= most else f"{name[:head]}…{name[-tail:]}" for name in names)


def _chart(plot: Plot, height: float, data: _ChartData, date1904: bool) -> bytes:
    """The plot's area is fixed, so that charts side by side line up. It is given in shares of the chart."""
    legend = _legend(tuple(series.in_legend for series in plot.series))
    label_length = min(LONGEST_LEVEL, max(map(len, plot.y.levels), default=plot.y.scale.label_length))
    left = 0.085 + 0.0105 * label_length
    return stencils.chart(date1904)(
        title=_one_line(plot.title, 70),
        left=left,
        top=TITLE_ROOM / height,
        width=0.955 - left,
        height=1 - (TITLE_ROOM + _room_below(plot)) / height,
        series=b"".join(_series(number, series, data) for number, series in enumerate(plot.series)),
        x_axis=_axis(plot.x, upright=False),
        y_axis=_axis(plot.y, upright=True),
        legend=legend,
    )


def _series(number: int, series: Series, data: _ChartData) -> bytes:
    return stencils.series(series.look)(
        number=number,
        order=number,
        name=_name(series),
        name_cell=data.name_cell(series),
        labels=_labels(series.labels, series.label_side) if series.labels else b"",
        x=data.numbers(series.x, series),
        y=data.numbers(series.y, series),
    )


def _axis(axis: Axis, upright: bool) -> bytes:
    scale = axis.scale
    return stencils.axis(upright, bool(axis.title), bool(axis.levels), axis.is_log, bool(scale.step))(
        title=_one_line(axis.title, 40 if upright else 70),
        low=scale.low,
        high=scale.high,
        step=scale.step or 0,
        number_format=scale.number_format,
    )


def _labels(texts: Sequence[str], side: str) -> bytes:
    labels = (
        stencils.label(side)(point=point, text=_one_line(text, LONGEST_LEVEL)) for point, text in enumerate(texts)
    )
    return stencils.labels()(labels=b"".join(labels))


def _legend(shown: Sequence[bool]) -> bytes:
    left_out = (stencils.left_out_of_legend()(series=number) for number, is_shown in enumerate(shown) if not is_shown)
    return stencils.legend()(left_out=b"".join(left_out)) if any(shown) else b""


def _room_below(plot: Plot) -> float:
    """Leave room for the axis and the legend, which gives each entry about the room of the longest."""
    names = [_name(series) for series in plot.series if series.in_legend]
    abreast = LEGEND_WIDTH // (KEY_WIDTH + max(map(len, names), default=0))
    return AXIS_ROOM + LEGEND_LINE * min(math.ceil(len(names) / abreast), MOST_LEGEND_LINES)


def _name(series: Series) -> str:
    return _one_line(series.name, 40)


@lru_cache(maxsize=256)
def _one_line(text: str, most: int) -> str:
    return safe_text(" ".join(text[:1000].split()), most)
