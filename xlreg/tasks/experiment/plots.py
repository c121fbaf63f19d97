"""The pictures of a response: its effects by size, its main effects and interactions, or a mixture's parts."""

from itertools import compress

import numpy as np

from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import value_text
from xlreg.numerics.distributions import normal_quantile
from xlreg.plots.data import axis_of
from xlreg.results.plot import Axis, Floats, Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, GREY, GUIDE, LEVEL_LOOKS, RULE, UNSEEN, Look
from xlreg.tasks.experiment.response import Response, means_along_part, means_on_grid
from xlreg.tasks.experiment.runs import Experiment, Kind
from xlreg.wording import number, shortened

MOST_BARS, MOST_SETTINGS = 10, 12  # whose names one chart has room for
MOST_INTERACTIONS = 4
CURVE_POINTS = 13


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
