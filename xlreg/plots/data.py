"""Any model's data can be drawn with its fitted curve or values, and a large data set is thinned first."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle

import numpy as np
from numpy.typing import NDArray

from xlreg.design.matrix import Level
from xlreg.models.model import Model
from xlreg.reading.dataset import Variable
from xlreg.results.plot import Axis, Floats, Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, CONFIDENCE, FITTED, LEVEL_LOOKS, PREDICTION, UNSEEN, VERMILION, Look
from xlreg.tables.residuals import unusual_positions
from xlreg.wording import level_text, number, shortened

# With more rows than ALL_SHOWN, charts keep a sample, the extremes of each variable, and the most unusual rows. Many
# more of those would outweigh the sample, and draw patterns that the data does not have.
ALL_SHOWN, SAMPLE, EXTREMES, MOST_UNUSUAL = 3_000, 2_200, 10, 100
MOST_PREDICTORS, MOST_NAMED_LEVELS = 30, 12
EVEN_POINTS = 49  # of a drawn curve: enough for a steep dose response to look smooth
CROWDED = 0.15  # the share of a plain axis into which half the values are squeezed
LONGEST_LABEL = 14  # of a point
MOST_BANDS = 3  # in one chart; more would hide the curves
GOLDEN_RATIO = (5**0.5 - 1) / 2


class Plots:
    """All the charts show the same rows, the unusual ones first."""

    def __init__(self, model: Model, unusual: NDArray[np.intp], plotted: Iterable[Floats] = ()) -> None:
        """`unusual` has positions, worst first. A sample keeps the extremes of `plotted`, as of y and x."""
        self.model = model
        self.logged = [name for name in model.numeric[:MOST_PREDICTORS] if suits_a_log_axis(model.values[name])]
        self.predictors = [name for name in model.values if name in (*model.numeric, *model.levels)][:MOST_PREDICTORS]
        ordinary = np.ones(model.n, bool)
        if model.n > ALL_SHOWN:
            unusual, ordinary = unusual[:MOST_UNUSUAL], self._thinned(plotted)
        ordinary[unusual] = False
        self.unusual, self.shown = len(unusual), np.concatenate([unusual, np.flatnonzero(ordinary)])
        self.size, most_labels = (6, 12) if model.n <= 60 else (4, 8) if model.n <= 600 else (2, 4)
        self.rows = model.rows[self.shown]
        self.labels = tuple(
            shortened(each, LONGEST_LABEL) for each in model.data.labels_of(model.rows[unusual[:most_labels]])
        )

    def _thinned(self, plotted: Iterable[Floats]) -> NDArray[np.bool_]:
        """Steps of the golden ratio spread evenly over the rows, and fall in with no cycle that the data has."""
        model = self.model
        kept = np.zeros(model.n, bool)
        kept[(np.arange(SAMPLE) * GOLDEN_RATIO % 1 * model.n).astype(int)] = kept[-1] = True
        for values in (model.response, *plotted, *(model.values[name] for name in self.predictors)):
            order = np.argpartition(values, (EXTREMES, -EXTREMES))
            kept[order[:EXTREMES]] = kept[order[-EXTREMES:]] = True
        for name in model.levels.keys() & self.predictors:
            kept[np.unique(model.values[name], return_index=True)[1]] = True
        return kept

    @property
    def thinning_note(self) -> str:
        rows, shown = self.model.n, len(self.shown)
        unusual = f"the {MOST_UNUSUAL:,} most unusual" if self.unusual == MOST_UNUSUAL else "the unusual ones"
        note = f"The charts show {shown:,} of the {rows:,} rows: an even sample, the extremes and {unusual}."
        return f"{note} The fit uses them all." if shown < rows else ""

    def of_fit(self) -> Plot | None:
        """Draw y against x with the fit through it, where one picture can show the whole model."""
        numeric, levels = self.model.numeric, self.model.levels
        if len(numeric) + len(levels) == len(self.model.data.predictors):  # no column is both
            if len(numeric) + len(levels) == 1:
                return self.curve(numeric[0]) if numeric else self._level_means(*levels)
            if len(numeric) == len(levels) == 1 and len(*levels.values()) <= len(LEVEL_LOOKS):
                return self._curve_per_level(numeric[0], *levels.values())
        return None

    def curve(self, name: str) -> Plot:
        axis, x = self.predictor(name)
        grid, back = self.grid(x, axis.is_log), self.model.back
        prediction, level = self.model.predict({name: grid}), level_text(self.model.options.level)
        lines = [Series("Fitted", grid, back(prediction.fitted), FITTED, in_legend=True)]
        bands = [(f"{level} confidence", prediction.confidence_limits(), CONFIDENCE)]
        if prediction.scatter is not None:
            bands.append((f"{level} prediction", prediction.prediction_limits(), PREDICTION))
        for label, limits, look in bands:
            lines += _band(label, grid, self.model, limits, look, in_legend=True)
        return self.of_y(axis, self.points(x, self.y, lines), "with the fitted line and its bands")

    def _curve_per_level(self, name: str, levels: list[Level]) -> Plot:
        axis, x = self.predictor(name)
        category = levels[0].column
        series = []
        for level, look in zip(levels, LEVEL_LOOKS, strict=False):
            is_own = self.model.values[category] == level.value
            grid, own = self.grid(x[is_own[self.shown]], axis.is_log), is_own[self.shown]
            fitted = self.model.fitted_at({name: grid, category: np.full_like(grid, level.value)})
            dots, line = look._replace(size=self.size), look._replace(symbol=None, size=2)
            series.append(Series(level.name, x[own], self.y[own], dots, in_legend=True, rows=self.rows[own]))
            series.append(Series(f"{level.name}, fitted", grid, self.model.back(fitted), line))
        plot = self.of_y(axis, series + self._unusual(x, self.y, UNSEEN), f"with a line for each {category}")
        return replace(plot, title=f"{plot.title}, by {category}")

    def curve_per_group(self, name: str, group: Variable, fits: Sequence[Model | None]) -> Plot:
        """Each group has a fit of its own. A few have room for their confidence bands."""
        axis, x = self.predictor(name)
        series = []
        for code, (label, fit, look) in enumerate(zip(group.levels, fits, cycle(LEVEL_LOOKS))):
            own, dots = group.values[self.shown] == code, look._replace(size=self.size)
            series.append(Series(label, x[own], self.y[own], dots, in_legend=True, rows=self.rows[own]))
            if fit and own.any():
                grid, line = self.grid(x[own], axis.is_log), look._replace(symbol=None, size=2)
                prediction = fit.predict({name: grid})
                series.append(Series(f"{label}, fitted", grid, fit.back(prediction.fitted), line))
                if len(fits) <= MOST_BANDS:
                    thin = line._replace(size=0.5, dash="solid")
                    series += _band(f"{label}, confidence", grid, fit, prediction.confidence_limits(), thin, False)
        plot = self.of_y(axis, series, f"with a fit for each {group.name}")
        return replace(plot, title=f"{plot.title}, by {group.name}")

    def _level_means(self, name: str) -> Plot:
        axis, x = self.predictor(name)
        values = np.sort([float(level.value) for level in self.model.levels[name]])
        fitted = self.model.back(self.model.fitted_at({name: values}))
        places = np.arange(1, len(values) + 1, dtype=np.float64)
        means = Series("Fitted", *strokes(places - 0.3, places + 0.3, fitted), FITTED, in_legend=True)
        return self.of_y(axis, self.points(x, self.y, [means]), "with each level's fitted value")

    def of_y(self, x: Axis, series: list[Series], extra: str) -> Plot:
        """The axis makes room for the lines, unless they run far beyond the data."""
        y, span = self.model.y, np.ptp(self.y)
        everything = np.concatenate([one.y for one in series])
        near = np.clip(everything[~np.isnan(everything)], self.y.min() - span, self.y.max() + span)
        if self.y.min() >= 0 > near.min() > -span / 20:  # a band's slight dip is not worth a whole step below zero
            near = near.clip(0)
        title = f"{y.name} against {self.logged[0] if x.is_log and self.logged else x.title}"
        up = axis_of(y, near)
        if self.y.min() > 0 and suits_a_log_axis(self.y):  # a line that dips below the data then ends there
            up, series = Axis(y.name, self.y.min(), up.high, is_log=True), _above(series, self.y.min() / 10)
        return Plot(title, x, up, series, f"Scatter plot of {title}, {extra}.")

    def points(self, x: Floats, y: Floats, lines: list[Series]) -> list[Series]:
        """Draw the rows shown, with some lines. They are in the order of drawing, so that no points hide a line."""
        ordinary = [Series("Data", x, y, Look(BLUE, "circle", self.size), start=self.unusual, rows=self.rows)]
        diamond, has_legend = Look(VERMILION, "diamond", self.size + 2), any(line.in_legend for line in lines)
        return [*(ordinary if self.unusual < len(x) else []), *lines, *self._unusual(x, y, diamond, has_legend)]

    def _unusual(self, x: Floats, y: Floats, look: Look, in_legend: bool = False) -> list[Series]:
        series = Series("Unusual row", x, y, look, 0, self.unusual, self.labels, in_legend, rows=self.rows)
        return [series] if self.unusual else []

    def predictor(self, name: str) -> tuple[Axis, Floats]:
        """Return a predictor's axis, and the places on it of the rows shown."""
        values = self.model.values[name][self.shown]
        if name in self.logged:
            return log_axis(name, values)
        if name in self.model.numeric:
            return axis_of(self.model.data.predictors[name], values), values
        levels = sorted(self.model.levels[name], key=lambda level: level.value)
        jitter = 0.36 * (np.arange(len(values)) * GOLDEN_RATIO % 1 - 0.5)  # or a level's points would hide each other
        places = 1 + np.searchsorted([level.value for level in levels], values) + jitter
        if len(levels) > MOST_NAMED_LEVELS:
            return Axis(f"{name} (levels in sorted order)", 0.5, len(levels) + 0.5), places
        return Axis.of_levels(name, tuple(level.name for level in levels)), places

    def grid(self, x: Floats, is_log: bool = False) -> Floats:
        """Tell where to draw a curve: evenly spaced, and also where the data is dense, as a logarithm needs."""
        even = (np.geomspace if is_log else np.linspace)(x.min(), x.max(), EVEN_POINTS)
        return np.unique(np.append(even, np.sort(x)[:: len(x) // 20 + 1]))

    @cached_property
    def y(self) -> Floats:
        values: Floats = self.model.response[self.shown]
        return values


class FitPlots(Plots, ABC):
    """These are the pictures in the report of one fit."""

    def __init__(self, model: Model) -> None:
        plotted = (model.fitted, model.residuals, model.influence.leverage) if model.influence else ()
        super().__init__(model, unusual_positions(model), plotted)

    @abstractmethod
    def main(self) -> Plot:
        """Draw the picture that best shows the fit."""

    def diagnostics(self) -> list[Plot]:
        return []

    @property
    def reading_note(self) -> str:
        """Tell how to read the diagnostics."""
        return ""


def _above(series: list[Series], least: float) -> list[Series]:
    return [
        each if each.rows is not None else replace(each, y=np.where(each.y > least, each.y, np.nan)) for each in series
    ]


def _band(
    name: str, x: Floats, model: Model, limits: tuple[Floats, Floats], look: Look, in_legend: bool
) -> list[Series]:
    """Draw both edges as one line with a gap; nothing if it has no edge."""
    band = np.concatenate([model.back(limits[0]), [np.nan], model.back(limits[1])])
    series = Series(name, np.concatenate([x, x[:1], x]), band, look, in_legend=in_legend)
    return [series] if np.isfinite(band).any() else []


def suits_a_log_axis(values: Floats) -> bool:
    """Such values, like a dilution series, span a factor of 50, crowd near zero, and lie more evenly in logs."""
    if (least := values.min()) < 0 or values.max() < 50 * least:
        return False
    doses = np.unique(values[values > 0][:: len(values) // ALL_SHOWN + 1])
    if len(doses) < 4 or doses[-1] < 50 * doses[0]:
        return False
    marks = doses[[0, (len(doses) - 1) // 2, len(doses) // 2, -1]]  # the ends, and the two that make the median
    middle, logged = (((low + high) / 2 - first) / (last - first) for first, low, high, last in (marks, np.log(marks)))
    return bool(middle < CROWDED and abs(logged - 0.5) < 0.5 - middle)


def log_axis(name: str, values: Floats) -> tuple[Axis, Floats]:
    """Return the axis, and the places on it of these values. Zero is drawn at a power of ten well below the rest."""
    if values.min() == 0:
        zero = 10 ** np.floor(np.log10(values[values > 0].min() / 5))
        name, values = f"{name} (0 is drawn at {number(zero)})", np.where(values > 0, values, zero)
    return Axis(name, float(values.min()), float(values.max()), is_log=True), values


def axis_of(variable: Variable, values: Floats, title: str | None = None) -> Axis:
    """Return an axis for values that are in a variable's own units."""
    return Axis.spanning(title or variable.name, values, variable.is_date, variable.number_format)
