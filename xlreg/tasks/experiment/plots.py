"""An experiment's pictures show the effects, the interactions, and maps of the contours or of the limits."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import compress

import numpy as np

from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import value_text, y_text
from xlreg.numerics.distributions import normal_quantile
from xlreg.numerics.precise import Array
from xlreg.plots.data import axis_of
from xlreg.results.axes import number_scale
from xlreg.results.plot import Axis, Floats, Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, GREY, GUIDE, LEVEL_LOOKS, RULE, UNSEEN, VERMILION, Look
from xlreg.tasks.experiment.analysis import Analysis
from xlreg.tasks.experiment.optimum.one_goal import Optimum
from xlreg.tasks.experiment.optimum.region import mean_at
from xlreg.tasks.experiment.optimum.trade_off import TradeOff
from xlreg.tasks.experiment.response import Response, means_along_part, means_on_grid
from xlreg.tasks.experiment.runs import Experiment, Kind
from xlreg.wording import number, shortened

MOST_BARS, MOST_SETTINGS = 10, 12  # whose names one chart has room for
MOST_INTERACTIONS = 4
CURVE_POINTS = 13
GRID_POINTS, CONTOURS = 61, 10
SHADE = Look("BFE3D4", size=3.5)  # every host draws lines, and these are wide enough to touch

Edge = tuple[tuple[int, int], tuple[int, int]]  # two neighbouring points of the grid


def response_plots(response: Response) -> list[Plot]:
    """The most telling is first."""
    model, experiment = response.model, response.experiment
    if experiment.parts:
        return [trace_plot(experiment, model), effects_plot(response)]
    if experiment.kind is Kind.TWO_LEVEL and experiment.at_centre.any():  # it is not known which factor bends
        model = model.with_terms(term for term in model.design.terms if term[0].power == 1)
    names = dict.fromkeys(name for effect in response.of_factors for name in effect.names if name in model.values)
    pairs = [effect.names for effect in response.active if len(effect.term) == 2][:MOST_INTERACTIONS]
    means = [
        main_effects_plot(experiment, model, list(names)),
        *(interaction_plot(experiment, model, *pair) for pair in pairs),
    ]
    if response.lenth_fails:
        return [half_normal_plot(response), effects_plot(response), *means]
    if experiment.many_levelled:
        return [*means, effects_plot(response)] if len(response.of_factors) > 1 else means
    plots = [effects_plot(response), *means]
    return [*plots, half_normal_plot(response)] if response.model.inference.by_lenth else plots


def effects_plot(response: Response) -> Plot:
    """This is a Pareto chart, with the largest at the top."""
    model, effects = response.model, response.of_factors
    shown = effects[:MOST_BARS][::-1]
    sizes, places = np.abs([effect.size for effect in shown]), np.arange(1.0, len(shown) + 1)
    stands_out, width = np.array([effect in response.active for effect in shown]), min(16, 100 // len(shown))
    groups = ("Large", "Small") if response.lenth_fails else ("Clear", "Could be chance")
    series = [
        Series(name, *strokes(0 * sizes[own], sizes[own], places[own]), Look(colour, size=width), in_legend=True)
        for name, own, colour in zip(groups, (stands_out, ~stands_out), (BLUE, RULE), strict=True)
        if own.any()
    ]
    labels = tuple(("+" if each.size > 0 and each.error >= 0 else "") + number(each.size) for each in shown)
    series.append(Series("Effect", sizes, places, UNSEEN, labels=labels, label_side="r"))
    title = "The effects" if len(shown) == len(effects) else f"The {len(shown)} largest of {len(effects)} effects"
    across = Axis(f"Size of the effect on {model.y_label}", 0, 1.12 * sizes.max())
    up = Axis.of_levels("", tuple(effect.label for effect in shown))
    return Plot(f"{title} on {model.y_label}", across, up, series, f"Bar chart of the effects on {model.y_label}.")


def half_normal_plot(response: Response) -> Plot:
    """In Daniel's (1959) plot, noise lies along a line from the origin, and real effects to the right of it."""
    effects, y = response.of_factors[::-1], response.model.y_label
    sizes, labels = np.abs([each.size for each in effects]), [shortened(each.label, 30) for each in effects]
    scores = normal_quantile(0.5 + (np.arange(len(effects)) + 0.5) / (2 * len(effects)))
    large = np.array([effect in response.active for effect in effects])
    names = tuple(compress(labels, large))
    series = [
        Series("Small", sizes[~large], scores[~large], Look(GREY, "circle"), names=tuple(compress(labels, ~large))),
        Series("Large", sizes[large], scores[large], Look(BLUE, "square"), labels=names, label_side="l", names=names),
    ]
    if not large.all():
        slope = sizes[~large] @ scores[~large] / (scores[~large] @ scores[~large])
        series.insert(0, Series("Noise", np.array([0, slope * scores[-1]]), np.array([0, scores[-1]]), GUIDE))
    across, up = Axis(f"Size of the effect on {y}", 0, sizes.max()), Axis("Half-normal score", 0, scores[-1])
    alt_text = f"The effects on {y}. Those that are noise lie along the line, and real ones to its right."
    return Plot("Half-normal plot of the effects", across, up, [each for each in series if len(each.x)], alt_text)


def trace_plot(experiment: Experiment, model: TermsModel) -> Plot:
    series = []
    for name, look in zip(experiment.parts, LEVEL_LOOKS, strict=False):
        shares = experiment.settings(name, CURVE_POINTS)
        means = model.back(means_along_part(experiment, model, name, shares).values)
        series.append(Series(name, shares, means, look._replace(symbol=None, size=2), in_legend=True))
    across = Axis.spanning("The part's share", np.concatenate([each.x for each in series]))
    up = axis_of(model.y, np.concatenate([each.y for each in series]))
    title = f"{model.y.name}, as one part displaces the others"
    return Plot(title, across, up, series, f"Fitted {model.y.name} as each part of the mixture takes a larger share.")


def main_effects_plot(experiment: Experiment, model: TermsModel, names: list[str]) -> Plot:
    """The factors stand side by side, each from its low setting to its high one."""
    series: list[Series] = []
    labels: list[str] = []
    middles = []
    for name in names:
        marked = experiment.settings(name)
        if labels and len(labels) + len(marked) > MOST_SETTINGS:
            break
        means = _means(experiment, model, {name: experiment.settings(name, CURVE_POINTS)})
        x = len(labels) + np.linspace(1, len(marked), len(means))
        dots = slice(None, None, (len(means) - 1) // (len(marked) - 1))
        if name not in experiment.many_levelled:  # whose levels have no order for a line to follow
            series.append(Series(name, x, means, Look(BLUE, size=2)))
        series.append(Series(name, x[dots], means[dots], LEVEL_LOOKS[0]))
        labels += [value_text(model, name, value) for value in marked]
        middles.append(x.mean())
    heights = np.concatenate([each.y for each in series])
    up = axis_of(model.y, np.append(heights, heights.max() + np.ptp(heights) / 6))
    tops = np.full(len(middles), up.ends[1])
    titles = Series("Factor", np.array(middles), tops, UNSEEN, labels=tuple(names[: len(middles)]), label_side="b")
    across = Axis.of_levels("Setting", tuple(labels))
    mean = Series("Mean", across.ends, np.full(2, model.back(model.observed.mean(keepdims=True))), GUIDE)
    alt_text = f"Fitted {model.y.name} at each factor's settings. A steeper line is a larger effect."
    return Plot("Main effects", across, up, [mean, *series, titles], alt_text)


def interaction_plot(experiment: Experiment, model: TermsModel, first: str, second: str) -> Plot:
    first, second = sorted((first, second), key=lambda name: -len(experiment.settings(name)))
    marked, fine = experiment.settings(first), experiment.settings(first, CURVE_POINTS)
    x, dots = np.linspace(1, len(marked), len(fine)), slice(None, None, (len(fine) - 1) // (len(marked) - 1))
    series = []
    for value, look in zip(experiment.settings(second), LEVEL_LOOKS, strict=False):
        means = _means(experiment, model, {first: fine, second: np.array([value])})
        name = f"{second} = {value_text(model, second, value)}"
        line = Series(name, x, means, look._replace(symbol=None, size=2), in_legend=True)
        series += [line, Series(line.name, x[dots], means[dots], look)]
    across = Axis.of_levels(first, tuple(value_text(model, first, value) for value in marked))
    up = axis_of(model.y, np.concatenate([each.y for each in series]))
    alt_text = f"Fitted {model.y.name} against {first}, for each {second}. Parallel lines mean no interaction."
    return Plot(f"Interaction of {first} and {second}", across, up, series, alt_text)


def _means(experiment: Experiment, model: TermsModel, settings: dict[str, Floats]) -> Floats:
    return model.back(means_on_grid(experiment, model, settings).values)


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
