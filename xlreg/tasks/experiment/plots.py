"""The pictures of an experiment: its effects by size, its main effects, an interaction, and contour lines."""

from collections.abc import Mapping, Sequence

import numpy as np

from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import value_text, y_text
from xlreg.plots.data import axis_of
from xlreg.results.axes import number_scale
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import BLUE, GREY, GUIDE, LEVEL_LOOKS, RULE, UNSEEN, VERMILION, Look
from xlreg.tasks.experiment.contours import contour_lines
from xlreg.tasks.experiment.effects import Effect, held_on_grid, settings_of
from xlreg.wording import number

MOST_BARS, MOST_SETTINGS = 10, 12  # whose names one chart has room for
CURVE_POINTS, GRID_POINTS, CONTOURS = 13, 41, 10


def effects_plot(model: TermsModel, effects: Sequence[Effect]) -> Plot:
    """A Pareto chart: the largest is at the top."""
    shown = effects[:MOST_BARS][::-1]
    sizes, places = np.abs([effect.size for effect in shown]), np.arange(1.0, len(shown) + 1)
    is_clear, width = np.array([effect.p <= 1 - model.options.level for effect in shown]), min(16, 100 // len(shown))
    series = [
        Series(name, *_strokes(0 * sizes[own], sizes[own], places[own]), Look(colour, size=width), in_legend=True)
        for name, own, colour in (("Clear", is_clear, BLUE), ("Could be chance", ~is_clear, RULE))
        if own.any()
    ]
    labels = tuple(f"{'+' * bool(effect.size > 0 and effect.error >= 0)}{number(effect.size)}" for effect in shown)
    series.append(Series("Effect", sizes, places, UNSEEN, labels=labels, label_side="r"))
    title = "The effects" if len(shown) == len(effects) else f"The {len(shown)} largest of {len(effects)} effects"
    across = Axis(f"Size of the effect on {model.y_label}", 0, 1.12 * sizes.max())
    up = Axis.of_levels("", tuple(effect.label for effect in shown))
    return Plot(f"{title}, in order of size", across, up, series, f"Bar chart of the effects on {model.y_label}.")


def _strokes(starts: Floats, ends: Floats, places: Floats) -> tuple[Floats, Floats]:
    """Level lines, with gaps between them."""
    gaps = np.full(len(places), np.nan)
    return np.column_stack([starts, ends, ends]).ravel(), np.column_stack([places, places, gaps]).ravel()


def main_effects_plot(model: TermsModel, names: Sequence[str]) -> Plot:
    """The factors side by side, each from its low setting to its high one."""
    series: list[Series] = []
    labels: list[str] = []
    middles = []
    for name in names:
        marked = settings_of(model, name)
        if len(labels) + len(marked) > MOST_SETTINGS:
            break
        means = _means(model, {name: settings_of(model, name, CURVE_POINTS)})
        x = len(labels) + np.linspace(1, len(marked), len(means))
        dots = slice(None, None, (len(means) - 1) // (len(marked) - 1))
        series += [Series(name, x, means, Look(BLUE, size=2)), Series(name, x[dots], means[dots], LEVEL_LOOKS[0])]
        labels += [value_text(model, name, value) for value in marked]
        middles.append(x.mean())
    heights = np.concatenate([each.y for each in series])
    up = axis_of(model.y, np.append(heights, heights.max() + np.ptp(heights) / 6))
    tops = np.full(len(middles), up.ends[1])
    titles = [
        Series("Factor", np.array([x]), tops[:1], UNSEEN, labels=(name,), label_side="b")
        for x, name in zip(middles, names, strict=False)
    ]
    across = Axis.of_levels("Setting", tuple(labels))
    mean = Series("Mean", across.ends, np.full(2, model.back(model.observed.mean(keepdims=True))), GUIDE)
    alt_text = f"Fitted {model.y.name} at each factor's settings. A steeper line is a larger effect."
    return Plot("Main effects", across, up, [mean, *series, *titles], alt_text)


def interaction_plot(model: TermsModel, first: str, second: str) -> Plot:
    first, second = sorted((first, second), key=lambda name: -len(settings_of(model, name)))
    marked, fine = settings_of(model, first), settings_of(model, first, CURVE_POINTS)
    x, dots = np.linspace(1, len(marked), len(fine)), slice(None, None, (len(fine) - 1) // (len(marked) - 1))
    series = []
    for value, look in zip(settings_of(model, second), LEVEL_LOOKS, strict=False):
        means, name = _means(model, {first: fine, second: np.array([value])}), value_text(model, second, value)
        line = Series(f"{second} = {name}", x, means, look._replace(symbol=None, size=2), in_legend=True)
        series += [line, Series(line.name, x[dots], means[dots], look)]
    across = Axis.of_levels(first, tuple(value_text(model, first, value) for value in marked))
    up = axis_of(model.y, np.concatenate([each.y for each in series]))
    alt_text = f"Fitted {model.y.name} against {first}, for each {second}. Parallel lines mean no interaction."
    return Plot(f"Interaction of {first} and {second}", across, up, series, alt_text)


def contour_plot(model: TermsModel, first: str, second: str, best: Mapping[str, float]) -> Plot:
    """Any other factors are at their best settings."""
    x, y = (settings_of(model, name, GRID_POINTS) for name in (first, second))
    points = {name: np.full(GRID_POINTS**2, value) for name, value in best.items()}
    points |= {first: x.repeat(GRID_POINTS), second: np.tile(y, GRID_POINTS)}
    heights = model.back(model.fitted_at(points)).reshape(GRID_POINTS, GRID_POINTS)
    scale = number_scale(*np.quantile(heights[np.isfinite(heights)], [0.03, 1]), CONTOURS)
    levels = np.arange(scale.low, scale.high, scale.step)
    found = [(level, line) for level in levels for line in contour_lines(x, y, heights, level)]
    series = [Series("Runs", model.values[first], model.values[second], Look(GREY, "circle", 5), in_legend=True)]
    if found:
        lines = np.vstack([np.vstack([line, [line[-1, 0], np.nan]]) for _, line in found]).T
        series.insert(0, Series(f"Fitted {model.y.name}", lines[0], lines[1], Look(BLUE, size=1.25), in_legend=True))
        longest = dict(sorted(found, key=lambda each: len(each[1])))
        spots = np.array([line[len(line) // 2] for line in longest.values()]).T
        labels = tuple(y_text(model, level, 6) for level in longest)
        series.append(Series("Heights", spots[0], spots[1], UNSEEN, labels=labels, label_side="r"))
    spot = np.array([best[first]]), np.array([best[second]])
    series.append(Series("Best setting", *spot, Look(VERMILION, "diamond", 9), in_legend=True))
    across, up = (axis_of(model.data.predictors[name], model.values[name]) for name in (first, second))
    title = f"Contours of {model.y.name}" + ", with the other factors at their best" * (len(best) > 2)
    return Plot(title, across, up, series, f"Lines of equal fitted {model.y.name}, over {first} and {second}.")


def _means(model: TermsModel, settings: dict[str, Floats]) -> Floats:
    return model.back(held_on_grid(model, settings).fitted.values)
