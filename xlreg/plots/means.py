"""The picture of adjusted means shows what the model gives at some settings of each predictor, with the others held."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans, held_value, settings_of
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import flag_values
from xlreg.plots.data import axis_of
from xlreg.plots.dots import dot_plot
from xlreg.results.plot import Plot, Series, strokes
from xlreg.results.plot_colours import RULE, UNSEEN, Look
from xlreg.wording import level_text, shortened

MOST_ROWS = 14  # whose names the picture has room for
LONGEST_LABEL = 26


class Line(NamedTuple):
    """One line of the picture is the mean at one setting of one predictor."""

    name: str
    setting: str
    mean: float
    lower: float
    upper: float


def means_plot(model: TermsModel, ranked: Sequence[str], shares: Mapping[str, float]) -> Plot | None:
    """`shares` are the predictors' importance, and may be empty."""
    if not (lines := _lines(model, ranked)):
        return None
    means, lower, upper = figures = np.array([line[2:] for line in lines]).T
    known = figures[np.isfinite(figures)]
    room = np.ptp(known) / 6 if shares else 0  # for the shares, at the right
    y, level = model.y.name, level_text(model.options.level)
    quantity = phrases.quantity if (phrases := getattr(model, "phrases", None)) else y
    across = axis_of(model.y, np.append(known, known.max() + room), f"{quantity}, with its {level} interval")
    tops = {line.name: height for height, line in enumerate(reversed(lines), 1)}
    heights, right = np.array(list(tops.values()), float), np.full(len(tops), across.ends[1])

    title = "Adjusted means" if len(model.values) > 1 else f"Mean {y} by {lines[0].name}"
    if shares:
        title += ", and each predictor's importance"
    names = [_label(line) if len(tops) > 1 else line.setting for line in lines]
    alt_text = f"Fitted {y} at some settings of each predictor, with the others held, and its interval."
    plot = dot_plot(title, across, names, means, alt_text, (lower, upper), figure="Adjusted mean")
    if len(tops) > 1:
        rules = strokes(np.full(len(tops) - 1, across.ends[0]), right[1:], heights[:-1] + 0.5)
        plot.series.append(Series("Rule", *rules, Look(RULE, size=0.5)))
    if shares:
        parts = tuple(f"{shares[name] / sum(shares.values()):.0%}" for name in reversed(tops))
        plot.series.append(Series("Importance", right, heights[::-1], UNSEEN, labels=parts, label_side="l"))
    return plot


def _lines(model: TermsModel, ranked: Sequence[str]) -> list[Line]:
    """Show as many predictors as there is room for. A long category shows its highest levels and its lowest."""
    names = ranked[: MOST_ROWS // 2]
    numbers = [name for name in names if name not in model.levels and not model.mixture]
    of_numbers = _lines_of(model, numbers) if numbers else []
    lines: list[Line] = []
    for place, name in enumerate(names):
        room = MOST_ROWS - len(lines)
        if room < 2:
            break
        own = [line for line in of_numbers if line.name == name] if name in numbers else _lines_of(model, [name])
        if name in model.levels:
            own.sort(key=lambda line: -line.mean)
        room = max(2, room - 2 * min(3, len(ranked) - place - 1))
        lines += own if len(own) <= max(room, 3) else own[: room // 2] + own[-(room // 2) :]
    return lines


def _lines_of(model: TermsModel, names: list[str]) -> list[Line]:
    """Several numbers can be done at once, since each is held at one value while another is set."""
    rows = [(name, text, value) for name in names for text, value in _settings(model, name).items()]
    points = {name: np.full(len(rows), held_value(model, name)) for name in names}
    for at, (name, _, value) in enumerate(rows):
        points[name][at] = value
    means = np.transpose(MarginalMeans(model, points).in_own_units()).tolist()
    return [Line(name, text, *own) for (name, text, _), own in zip(rows, means, strict=True) if np.isfinite(own[0])]


def _settings(model: TermsModel, name: str) -> dict[str, float]:
    flag = flag_values(model, name)
    return dict(zip(("off", "on"), flag, strict=True)) if flag else settings_of(model, name)


def _label(line: Line) -> str:
    return f"{shortened(line.name, max(8, LONGEST_LABEL - 2 - len(line.setting)))}: {line.setting}"
