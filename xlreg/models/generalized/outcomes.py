"""With its trials or exposure, y becomes counts. A value that cannot be one is refused by its cell."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from xlreg.cells.levels import level_key, likely_event
from xlreg.cells.vocabulary import NO, YES
from xlreg.errors import FitError, XlregError, listed, match_name, name_key, quoted
from xlreg.numerics.likelihood.families import Binomial, Poisson
from xlreg.numerics.precise import Array, Mask
from xlreg.reading.dataset import Cause, Dataset, Reason, Variable
from xlreg.spelling import option_text

ROUNDING = 1e-9  # a count that a formula made, such as 0.07 * 100, may miss its whole number by this much
LARGEST_COUNT = 2.0**53  # past this a float cannot hold every whole number


class Event(NamedTuple):
    """The event is the one of y's two values that counts."""

    name: str
    other: str
    value: float  # a word's code, or the number


def as_count(total: float) -> float:
    """Return an int, unless weights made it fractional."""
    return int(total) if total % 1 == 0 else float(total)


def without_empty_rows(data: Dataset) -> Dataset:
    """A row with no trials or no exposure, and so no events, says nothing."""
    size = data.trials or data.exposure
    if not (size and data.y):
        return data
    empty = (size.values == 0) & (data.y.values == 0)
    if empty.all():
        raise FitError(f"{quoted(size.name)} is 0 in every row, so there is nothing to fit.")
    return data.without(Reason(Cause.MODEL, f"{size.name} is 0"), empty)


def event_of(y: Variable, asked: str | float | None) -> Event:
    values = [0.0, 1.0] if len(y.levels) == 2 else _two_numbers(y)
    names = list(y.levels) or [f"{value:.15g}" for value in values]
    if asked is None:
        place = likely_event(names)
    else:
        place = names.index(match_name(_spelt_as(asked, names), names, f"value of {quoted(y.name)} called", "event"))
    return Event(names[place], names[1 - place], values[place])


def _spelt_as(asked: str | float, names: list[str]) -> str:
    """TRUE stands for a 1 or a yes, and FALSE for a 0 or a no."""
    text = str(asked)
    if name_key(text) in map(name_key, names):
        return text
    if words := {"true": YES | {"1"}, "false": NO | {"0"}}.get(name_key(text)):
        return next((name for name in names if name_key(name) in words), text)
    with suppress(ValueError):
        return f"{float(asked):.15g}"
    return text


def _two_numbers(y: Variable) -> list[float]:
    least, most = float(y.values.min()), float(y.values.max())
    if not ((y.values == least) | (y.values == most)).all():
        values, firsts, counts = np.unique(y.values, return_index=True, return_counts=True)
        usual = np.lexsort((-counts, ~np.isin(values, (0, 1))))
        raise XlregError(
            f"{y.holding(int(firsts[usual[2:]].min()))}, a third value beside "
            f"{' and '.join(f'{value:.15g}' for value in np.sort(values[usual[:2]]))}. A logistic y has only two. "
            f"Correct it; or, if y counts events, give {option_text('trials')} or {option_text('model', 'poisson')}."
        )
    if least == most:
        raise one_value(y, f"is {quoted(y.levels[int(least)]) if y.levels else f'{least:.15g}'}")
    return [least, most]


def yes_or_no(y: Variable, event: Event) -> Binomial:
    events = (y.values == event.value).astype(float)
    if events.min() == events.max():  # in some of the rows, a word may not occur
        raise one_value(y, f"is {quoted(event.name if events[0] else event.other)}")
    return Binomial(events, np.broadcast_to(1.0, len(events)))


def events_of_trials(y: Variable, trials: Variable) -> Binomial:
    sizes = _counts(trials, "a number of trials", "Correct or clear it.")
    events = _counts(y, "a number of events", "If y is a share, multiply it by the trials.")
    for row in np.flatnonzero(events > sizes)[:1].tolist():
        raise XlregError(
            f"{y.holding(row)}: more events than trials, since {quoted(trials.name)} is {sizes[row]:.15g} there. "
            "Correct one of the two."
        )
    if not events.any() or (events == sizes).all():
        raise one_value(y, f"equals {quoted(trials.name)}" if events.any() else "is 0")
    return Binomial(events, sizes)


def counts_in_exposure(y: Variable, exposure: Variable | None) -> Poisson:
    if y.levels:
        raise XlregError(f"{y.holding(0)}, but y must be counts here. For a yes or no, the model is logistic.")
    events = _counts(y, "a count", f"If y is a rate, give the counts, and {option_text('exposure')}.")
    if exposure:
        _refuse(exposure, exposure.values < 0, "an exposure cannot be negative. Correct or clear it.")
        _refuse(exposure, exposure.values == 0, "events cannot happen in an exposure of zero. Correct or clear it.")
    if not events.any():
        raise one_value(y, "is 0")
    return Poisson(events, exposure.values if exposure else np.broadcast_to(1.0, len(events)))


def in_asked_order(y: Variable, order: str, names: list[str], values: list[float]) -> list[str]:
    """It may name levels that do not occur. Commas will do between them, where it has no semicolon."""
    parts = [part.strip() for part in order.split(";" if ";" in order else ",")]
    keys = parts if set(names) <= set(parts) else list(map(level_key, parts))
    places = {}
    for name, value in zip(names, values, strict=True):
        if keys.count(key := name if keys is parts else level_key(name)) != 1:
            cell = y.holding(int(np.argmax(y.values == value)))
            raise XlregError(f"{cell}, which {option_text('order')} must name once. It has {listed(parts)}.")
        places[name] = keys.index(key)
    return sorted(names, key=places.__getitem__)


def _counts(variable: Variable, what: str, if_fractional: str) -> Array:
    values, whole = variable.values, np.rint(variable.values)
    _refuse(variable, whole < 0, f"{what} cannot be negative. Correct or clear it.")
    _refuse(variable, whole > LARGEST_COUNT, f"that is too large for {what}. Correct or clear it.")
    is_fractional = np.abs(values - whole) > ROUNDING + 1e-15 * whole
    _refuse(variable, is_fractional, f"{what} must be a whole number. {if_fractional}")
    return whole


def _refuse(variable: Variable, wrong: Mask, reason: str) -> None:
    if wrong.any():
        raise XlregError(f"{variable.holding(int(wrong.argmax()))}, but {reason}")


def one_value(y: Variable, state: str) -> FitError:
    return FitError(
        f"{quoted(y.name)} has only one value: it {state} in every row used, so there is nothing to explain. "
        "Check that y is the right column."
    )
