"""An experiment's first screen says what moves each response, and which setting is best."""

from collections.abc import Iterator, Mapping

import numpy as np

from xlreg.models.model import Model, Quantity
from xlreg.models.wording import change_text, value_text, y_text
from xlreg.results import glossary
from xlreg.spelling import option_text
from xlreg.tasks.experiment.analysis import Analysis
from xlreg.tasks.experiment.optimum.one_goal import Optimum, Shape
from xlreg.tasks.experiment.optimum.trade_off import TradeOff
from xlreg.tasks.experiment.response import Effect, Response, means_on_grid
from xlreg.tasks.experiment.runs import Kind
from xlreg.wording import joined, level_text, number

MOST_TOLD, MOST_RESPONSES = 2, 4


def first_screen(analysis: Analysis) -> list[str]:
    """The headline comes first. The best setting leads where it was asked for, or where the design seeks it."""
    best, responses = analysis.best, analysis.responses
    seeks_best = analysis.experiment.kind in (Kind.SURFACE, Kind.MIXTURE) and all(each.is_sure for each in responses)
    if best and (analysis.goals or not responses or seeks_best):
        told = [*_about_best(analysis, best), *map(_what_moves, responses[:MOST_RESPONSES])]
    elif len(responses) == 1:
        extremes = (_extreme(analysis, each) for each in analysis.extremes)
        told = [_what_moves(responses[0]), *_about_effects(responses[0]), *extremes]
    else:
        names = [model.y.name for model in analysis.models]
        example = option_text("goal", f"{names[0]} max; {names[-1]} min") if len(names) > 1 else option_text("goal")
        told = [*map(_what_moves, responses[:MOST_RESPONSES]), f"For the best setting, give a goal, such as {example}"]
    headline, *sentences = [*told, *_warnings(analysis), design_text(analysis)]
    return [headline, *(f"{sentence}." for sentence in sentences)]


def design_text(analysis: Analysis) -> str:
    experiment, first = analysis.experiment, analysis.first
    blocks = f", and the effects allow for {joined(experiment.blocks)}" if experiment.blocks else ""
    factors = len(first.signs) if first and first.signs else len(experiment.factors)
    size = f" in {factors} factors" if factors > 1 and experiment.kind is not Kind.LATIN else ""
    fraction = first.fraction if first and first.fraction and first.fraction.run < first.fraction.size else None
    less = f", less {fraction.size - fraction.run} of its {fraction.size} corners" if fraction else ""
    return f"These {experiment.runs} runs are a {design_name(analysis)}{size}{less}{blocks}"


def design_name(analysis: Analysis) -> str:
    first = analysis.first
    if first and first.fraction:
        return first.fraction.name
    if first and first.is_screening:
        return "screening fraction of resolution III"
    return analysis.experiment.kind


def _what_moves(response: Response) -> str:
    labels = joined(effect.label for effect in response.active)
    if response.lenth_fails:
        return f"{len(response.active)} of {len(response.of_factors)} effects on {response.name} are large: {labels}"
    if not response.clear and np.isnan(response.model.inference.s):
        return f"No run is left to judge the effects on {response.name} by, so give fewer terms"
    if labels and not response.is_sure:
        return f"{labels} may move {response.name}, but among {len(response.of_factors)} effects that could be chance"
    return f"What moves {response.name}: {labels}" if labels else f"No factor has a clear effect on {response.name}"


def _about_effects(response: Response) -> Iterator[str]:
    if not response.is_sure:
        return
    yield from (_told(response, effect) for effect in response.active[:MOST_TOLD])
    moving = {name for effect in response.active if effect.term[0].power == 1 for name in effect.names}
    idle = [name for name in response.experiment.factors if name not in moving]
    if moving and idle and not response.lenth_fails and all(effect.term[0].power == 1 for effect in response.active):
        yield f"Any effect of {joined(idle)} could be chance"


def _warnings(analysis: Analysis) -> Iterator[str]:
    active = [effect for response in analysis.responses for effect in response.active]
    if pairs := dict.fromkeys(f"{effect.label} from {effect.rival}" for effect in active if effect.rival):
        yield f"Some effects are aliased: these runs cannot tell {joined(pairs, most=3)}"
    if analysis.first and analysis.first.is_screening:
        yield "Each effect is partly mixed with the interactions of other factors"
    if analysis.best and any(effect.label == "Curvature" for effect in active):
        yield "The response bends, so a better setting may lie between the corners: add runs along each axis"


def _about_best(analysis: Analysis, best: Optimum | TradeOff) -> Iterator[str]:
    if isinstance(best, Optimum):
        yield _extreme(analysis, best)
        if best.shape is not Shape.LEVELS and not analysis.experiment.parts:
            yield best.note
        low, high = (best.prediction.get(field, np.nan) for field in (glossary.PI_LOWER, glossary.PI_UPPER))
        if np.isfinite(high - low):
            span = f"{y_text(best.model, low)} to {y_text(best.model, high)}"
            yield f"A new run there should give {span} ({level_text(best.model.options.level)} interval)"
        return
    settings = _settings(best.region.model, best.settings)
    values = [f"{name} = {y_text(best.models[name], float(each))}" for name, each in best.fitted.items()]
    start = "No setting meets every limit; the nearest is" if best.missed else "The best setting is"
    yield f"{start} {settings}"
    yield f"There the fit gives {joined(values)}"
    yield f"That misses the limits of {joined(best.missed)}" if best.missed else best.note


def _extreme(analysis: Analysis, best: Optimum) -> str:
    model, settings, experiment = best.model, _settings(best.model, best.settings), analysis.experiment
    y = f"chance of {model.y.name}" if model.quantity is Quantity.PROBABILITY else model.y.name
    value = y_text(model, best.prediction[glossary.FITTED])
    if not isinstance(best.goal, str):
        return f"{y} is about {value} at {settings}"
    where = " among the corners" if experiment.kind is Kind.TWO_LEVEL and experiment.at_centre.any() else ""
    return f"The {'highest' if best.goal == 'max' else 'lowest'} {y}{where} is about {value}, at {settings}"


def _settings(model: Model, settings: Mapping[str, float]) -> str:
    return joined((f"{name} = {value_text(model, name, at)}" for name, at in settings.items()), most=8)


def _told(response: Response, effect: Effect) -> str:
    model, (first, *others), size = response.model, effect.term, _size(response.model, effect.size)
    if len(others) == 1 and effect.error >= 0 and first.power == others[0].power == 1:
        return _both_ways(response, *effect.names)
    if others:
        return f"The effect of {first.column} depends on {joined(effect.names[1:])}"
    if first.power == 2:
        return f"{model.y_label} bends: the centre is {size} {'below' if effect.size > 0 else 'above'} a straight line"
    is_turned = first.column in model.levels and effect.size < 0  # levels have no order of their own
    low, high = (value_text(model, first.column, end) for end in effect.ends[:: -1 if is_turned else 1])
    move = "raises" if effect.size > 0 or is_turned else "lowers"
    return f"Taking {first.column} from {low} to {high} {move} {model.y_label} by {size}, on average"


def _both_ways(response: Response, name: str, other: str) -> str:
    model, experiment = response.model, response.experiment
    settings = {each: experiment.settings(each) for each in (other, name)}
    moves = np.diff(means_on_grid(experiment, model, settings).values.reshape(2, 2))[:, 0]
    if name in model.levels and moves.sum() < 0:
        settings[name], moves = settings[name][::-1], -moves
    first, second = (
        f"{_change(model, move, np.abs(moves).max())} with {other} at {value_text(model, other, at)}"
        for move, at in zip(moves, settings[other], strict=True)
    )
    low, high = (value_text(model, name, end) for end in settings[name])
    return f"As {name} goes from {low} to {high}, {model.y_label} {first}, and {second}"


def _change(model: Model, move: float, largest: float) -> str:
    if abs(move) <= 1e-9 * largest:
        return "stays the same"
    return f"{'rises' if move > 0 else 'falls'} by {_size(model, move)}"


def _size(model: Model, change: float) -> str:
    return number(abs(change)) if model.transform else change_text(model.y, abs(change))
