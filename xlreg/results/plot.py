"""A plot says what a chart shows, before it is drawn. Every chart is made of points and lines."""

from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from xlreg.results.axes import Scale, date_scale, log_scale, number_scale
from xlreg.results.plot_colours import Look

Floats: TypeAlias = NDArray[np.float64]


class Axis(NamedTuple):
    title: str
    low: float
    high: float
    is_date: bool = False
    levels: tuple[str, ...] = ()  # the names of the positions 1, 2, ...
    is_log: bool = False  # then `low` must be above zero
    cell_format: str | None = None  # whose currency or percent sign the ticks keep

    @classmethod
    def spanning(cls, title: str, values: Floats, is_date: bool = False, cell_format: str | None = None) -> "Axis":
        return cls(title, float(np.nanmin(values)), float(np.nanmax(values)), is_date, cell_format=cell_format)

    @classmethod
    def of_levels(cls, title: str, levels: tuple[str, ...]) -> "Axis":
        return cls(title, 0.5, len(levels) + 0.5, levels=levels)

    def including(self, values: Floats) -> "Axis":
        return self._replace(low=min(self.low, float(values.min())), high=max(self.high, float(values.max())))

    @property
    def scale(self) -> Scale:
        if self.levels:  # the ticks are blank, and keep room for the levels' names
            return Scale(0.5, len(self.levels) + 0.5, 1, '" "')
        if self.is_date or self.is_log:
            return (date_scale if self.is_date else log_scale)(self.low, self.high)
        return number_scale(self.low, self.high, cell_format=self.cell_format)

    @property
    def ends(self) -> Floats:
        return np.array(self.scale[:2])


@dataclass(frozen=True, eq=False)
class Series:
    name: str
    x: Floats
    y: Floats  # NaN is a gap
    look: Look
    start: int = 0  # series share their arrays, each showing a part, so that the sheet holds them once
    stop: int | None = None
    labels: tuple[str, ...] = ()  # of the first points
    in_legend: bool = False
    label_side: str = "t"  # t, b, l or r
    rows: NDArray[np.int64] | None = None  # the Row of each of x and y, where they are data
    names: tuple[str, ...] = ()  # of points that are no rows, such as samples. The page shows each on pointing.


@dataclass(frozen=True, eq=False)
class Plot:
    title: str
    x: Axis
    y: Axis
    series: list[Series]
    alt_text: str


def strokes(starts: Floats, ends: Floats, places: Floats) -> tuple[Floats, Floats]:
    """Give the x and y of a series that draws level lines, with gaps between them."""
    gaps = np.full(len(places), np.nan)
    return np.column_stack([starts, ends, ends]).ravel(), np.column_stack([places, places, gaps]).ravel()
