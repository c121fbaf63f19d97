"""The picture of adjusted means: what the model gives at some settings of each predictor, with the others held."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans, settings_of
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import flag_values
from xlreg.plots.data import axis_of
from xlreg.results.plot import Axis, Plot, Series, strokes
from xlreg.results.plot_colours import BLUE, NAVY, RULE, UNSEEN, Look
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
    lines = _lines(model, ranked)
    return _plot(model, lines, shares) if lines else None


def _lines(model: TermsModel, ranked: Sequence[str]) -> list[Line]:
    """Show as many predictors as there is room for. A long category shows its highest levels and its lowest."""
    lines: list[Line] = []
    for place, name in enumerate(ranked[: MOST_ROWS // 2]):
        room = MOST_ROWS - len(lines)
        if room < 2:
            break
        own = _lines_of(model, name)
        if name in model.levels:
            own.sort(key=lambda line: -line.mean)
        room = max(2, room - 2 * min(3, len(ranked) - place - 1))
        lines += own if len(own) <= max(room, 3) else own[: room // 2] + own[-(room // 2) :]
    return lines


def _lines_of(model: TermsModel, name: str) -> list[Line]:
    settings = _settings(model, name)
    means = MarginalMeans(model, {name: np.array(list(settings.values()))}).in_own_units()
    return [Line(name, text, *values) for text, *values in zip(settings, *means, strict=True) if np.isfinite(values[0])]


def _settings(model: TermsModel, name: str) -> dict[str, float]:
    flag = flag_values(model, name)
    return dict(zip(("off", "on"), flag, strict=True)) if flag else settings_of(model, name)


def _plot(model: TermsModel, lines: Sequence[Line], shares: Mapping[str, float]) -> Plot:
    places, level = np.arange(len(lines), 0.0, -1), level_text(model.options.level)
    means, lower, upper = np.array([line[2:] for line in lines]).T
    ends = np.column_stack([lower, upper])
    known = np.append(means, ends[np.isfinite(ends)])
    room = np.ptp(known) / 6 if shares else 0  # for the shares, at the right
    y = phrases.quantity if (phrases := getattr(model, "phrases", None)) else model.y.name
    across = axis_of(model.y, np.append(known, known.max() + room), f"{y}, with its {level} interval")
    firsts = [at for at, line in enumerate(lines) if not at or line.name != lines[at - 1].name]
    series = [Series("Adjusted mean", means, places, Look(NAVY, "circle", 6))]
    if (drawn := np.isfinite(ends).all(axis=1)).any():
        bars = strokes(lower[drawn], upper[drawn], places[drawn])
        series.insert(0, Series(f"{level} interval", *bars, Look(BLUE, size=2)))
    if rules := firsts[1:]:
        heights = (places[rules, None] + [0.5, 0.5, np.nan]).ravel()
        series.append(Series("Rule", np.tile(across.ends[[0, 1, 1]], len(rules)), heights, Look(RULE, size=0.5)))
    if shares:
        parts = tuple(f"{shares[lines[at].name] / sum(shares.values()):.0%}" for at in firsts)
        right = np.full(len(firsts), across.ends[1])
        series.append(Series("Importance", right, places[firsts], UNSEEN, labels=parts, label_side="l"))
    title = "Adjusted means" if len(model.values) > 1 else f"Mean {model.y.name} by {lines[0].name}"
    if shares:
        title += ", and each predictor's importance"
    up = Axis.of_levels("", tuple(_label(line, len(firsts) > 1) for line in lines[::-1]))
    alt_text = f"Fitted {model.y.name} at some settings of each predictor, with the others held, and its interval."
    return Plot(title, across, up, series, alt_text)


def _label(line: Line, with_name: bool) -> str:
    name = shortened(line.name, max(8, LONGEST_LABEL - 2 - len(line.setting)))
    return f"{name}: {line.setting}" if with_name else line.setting
