"""Maps of two factors: the contour lines of a response, and the region where every limit is met."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from xlreg.models.model import Model
from xlreg.models.wording import y_text
from xlreg.numerics.precise import Array
from xlreg.plots.data import axis_of
from xlreg.results.axes import number_scale
from xlreg.results.plot import Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, GREY, LEVEL_LOOKS, UNSEEN, VERMILION, Look
from xlreg.tasks.experiment.analysis import Analysis
from xlreg.tasks.experiment.optimum.one_goal import Optimum
from xlreg.tasks.experiment.optimum.region import mean_at
from xlreg.tasks.experiment.optimum.trade_off import TradeOff
from xlreg.tasks.experiment.runs import Kind

GRID_POINTS, CONTOURS = 61, 10
SHADE = Look("BFE3D4", size=3.5)  # every host draws lines, and these are wide enough to touch

Edge = tuple[tuple[int, int], tuple[int, int]]  # two neighbouring points of the grid


def best_plots(analysis: Analysis) -> Iterator[Plot]:
    """Map the two numbers that matter most, if there are two."""
    if not analysis.best:
        return
    best, experiment = analysis.best, analysis.experiment
    ranked = dict.fromkeys([*(n for each in analysis.responses for e in each.effects for n in e.names), *best.settings])
    numbers = [name for name in ranked if name in best.region.free and name in (experiment.parts or ranked)]
    if len(numbers) < (3 if experiment.parts else 2):
        return
    first, second = sorted(numbers[:2], key=best.region.free.index)
    grid = Grid(best, first, second, experiment.parts)
    if isinstance(best, TradeOff) and any(goal.has_limits for goal in best.goals.values()):
        yield _limits_plot(grid, best)
    elif isinstance(best, Optimum) and experiment.kind in (Kind.SURFACE, Kind.MIXTURE):
        yield _contour_plot(grid, best.model)


class Grid:
    """Any other factors are at their best settings. The other parts of a mixture share what the two leave."""

    def __init__(self, best: Optimum | TradeOff, first: str, second: str, parts: list[str]) -> None:
        self.best, self.first, self.second, self.model = best, first, second, best.region.model
        self.x, self.y = (np.linspace(*self.model.ranges[name], GRID_POINTS) for name in (first, second))
        points = {name: np.full(GRID_POINTS**2, value) for name, value in best.settings.items()}
        points |= {first: self.x.repeat(GRID_POINTS), second: np.tile(self.y, GRID_POINTS)}
        others = {name: best.settings[name] + 1e-12 for name in parts if name not in (first, second)}
        rest = sum(best.settings[name] for name in parts) - points[first] - points[second]
        self.points = points | {name: rest * own / sum(others.values()) for name, own in others.items()}
        self.is_inside = best.region.holds(self.points).reshape(GRID_POINTS, GRID_POINTS)
        self.is_mixture = bool(parts)

    def heights(self, model: Model) -> Array:
        """There is a row for each x."""
        heights = model.back(mean_at(model, self.points)).reshape(GRID_POINTS, GRID_POINTS)
        return np.where(self.is_inside, heights, np.nan) if self.is_mixture else heights

    def plot(self, title: str, series: list[Series], alt_text: str, best_name: str = "Best setting") -> Plot:
        model, settings, names = self.model, self.best.settings, (self.first, self.second)
        runs = [model.values[name] for name in names]
        spot = [np.array([settings[name]]) for name in names]
        series = [
            *series,
            Series("Runs", runs[0], runs[1], Look(GREY, "circle", 5), in_legend=True, rows=model.data.used_rows),
            Series(best_name, spot[0], spot[1], Look(VERMILION, "diamond", 9), in_legend=True),
        ]
        across, up = (axis_of(model.data.predictors[name], model.values[name]) for name in names)
        if len(settings) > 2:
            title += "; the other parts make up the rest" if self.is_mixture else ", with the others at their best"
        return Plot(title, across, up, series, f"{alt_text}, over {self.first} and {self.second}.")


def _contour_plot(grid: Grid, model: Model) -> Plot:
    heights, y = grid.heights(model), model.y.name
    known = heights[np.isfinite(heights)]
    scale = number_scale(*np.quantile(known, [0.03, 1]), CONTOURS) if known.size else None
    levels = np.arange(scale.low, scale.high, scale.step).tolist() if scale else []
    found = [(level, line) for level in levels for line in contour_lines(grid.x, grid.y, heights, level)]
    series = []
    if found:
        longest = dict(sorted(found, key=lambda each: len(each[1])))
        spots = np.array([line[len(line) // 2] for line in longest.values()]).T
        labels = tuple(y_text(model, level, 6) for level in longest)
        series.append(_lines(f"Fitted {y}", (line for _, line in found), Look(BLUE, size=1.25)))
        series.append(Series("Heights", spots[0], spots[1], UNSEEN, labels=labels, label_side="r"))
    return grid.plot(f"Contours of {y}", series, f"Lines of equal fitted {y}")


def _limits_plot(grid: Grid, best: TradeOff) -> Plot:
    heights = {name: grid.heights(best.models[name]) for name in best.goals}
    is_met, series = (best.room(heights) >= 0) & grid.is_inside, []
    row, starts = np.nonzero(np.diff(is_met.T.astype(int), prepend=0) == 1)
    ends = np.nonzero(np.diff(is_met.T.astype(int), append=0) == -1)[1]
    if len(row):
        shaded = strokes(grid.x[starts], grid.x[ends], grid.y[row])
        series.append(Series("Every limit is met", *shaded, SHADE, in_legend=True))
    edges = [
        (name, limit) for name, goal in best.goals.items() for limit in (goal.low, goal.high) if math.isfinite(limit)
    ]
    for (name, limit), look in zip(edges, LEVEL_LOOKS * len(edges), strict=False):
        if lines := contour_lines(grid.x, grid.y, heights[name], limit):
            label = f"{name} = {y_text(best.models[name], limit, 6)}"
            series.append(_lines(label, lines, look._replace(symbol=None, size=1.5)))
    if best.missed:
        return grid.plot("No setting meets every limit", series, "The limits of each response", "Nearest setting")
    return grid.plot("Where every limit is met", series, "The limits of each response, and the region inside them all")


def _lines(name: str, lines: Iterable[Array], look: Look) -> Series:
    x, y = np.vstack([np.vstack([line, [line[-1, 0], np.nan]]) for line in lines]).T
    return Series(name, x, y, look, in_legend=True)


def contour_lines(x: Array, y: Array, heights: Array, level: float) -> list[Array]:
    """Trace the lines by marching squares, each as rows of x and y. `heights` has a row for each x."""
    above = heights > level
    is_known = np.isfinite(heights[:-1, :-1] + heights[1:, :-1] + heights[:-1, 1:] + heights[1:, 1:])
    corners_above = above[:-1, :-1].astype(int) + above[1:, :-1] + above[:-1, 1:] + above[1:, 1:]
    links: dict[Edge, list[Edge]] = defaultdict(list)
    for i, j in np.argwhere(is_known & (corners_above % 4 > 0)).tolist():
        a, b, c, d = (i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)
        crossed = [edge for edge in ((a, b), (b, c), (d, c), (a, d)) if above[edge[0]] != above[edge[1]]]
        for first, second in zip(crossed[::2], crossed[1::2], strict=True):
            links[first].append(second)
            links[second].append(first)

    def crossing(edge: Edge) -> Array:
        start, end = edge
        share = (level - heights[start]) / (heights[end] - heights[start])
        return np.asarray((1 - share) * np.array([x[start[0]], y[start[1]]]) + share * np.array([x[end[0]], y[end[1]]]))

    lines = []
    for start in sorted(links, key=lambda edge: len(links[edge])):  # open lines first, from their ends
        path = [start]
        while links[path[-1]]:
            path.append(links[path[-1]].pop())
            links[path[-1]].remove(path[-2])
        if len(path) > 1:
            lines.append(np.array(list(map(crossing, path))))
    return lines
