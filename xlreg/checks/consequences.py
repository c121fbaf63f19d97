"""A remedy may change the answer: a conclusion, an estimate, an interval or the predictions."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import numpy as np

from xlreg import limits
from xlreg.analyses.caching import once
from xlreg.analyses.marginal_means import partners_of
from xlreg.analyses.means import Comparison
from xlreg.analyses.term_tests import p_of, p_of_means
from xlreg.checks.faults import BELOW_A_PROBLEM, MATTERS, NOTICEABLE, Between, Change
from xlreg.checks.residuals import residual_fit
from xlreg.errors import XlregError
from xlreg.language.terms import SEASONS, Derived
from xlreg.models.model import Model, Quantity
from xlreg.models.prediction import Prediction
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import y_text
from xlreg.numerics.precise import Array, lengths
from xlreg.wording import earned_digits, number, p_text

# Each of these is just enough to matter.
P_RATIO = 4  # between two p values, one on each side of the line: 0.025 and 0.1
SHIFTS = ((1, 0.1), (2, 0.02))  # of an estimate: so many of its standard errors, and also such a share of it
TENTH = 0.1  # of a value: a prediction that moves by more has moved, and an interval within it is narrow
WIDER, NARROWER = 1.3, 2.0  # a 95% interval that should be 1.3 times as wide covers 87%
WIDER_PREDICTION = 1.5
SHARE_OF_ROWS = 0.1  # whose predictions must move
SHARE_OF_RANGE = 0.02  # of y, which a prediction must move by however small the scatter is
SHARE_OF_RATE = 0.3  # by which a probability or a count must move
WIDEN = "the interval of {} should be about {} times as wide"


class Figure(NamedTuple):
    """A figure is one estimate that the answer rests on: a coefficient, or the gap between two levels."""

    name: str
    subject: str  # of a clause about its value
    value: float
    error: float
    lower: float
    upper: float
    p: float
    is_one_of_many: bool = False  # it is a level's coefficient, to which a report may give a pair's interval instead


Measure: TypeAlias = Callable[[Figure, Figure, float], Change]  # from one to the other, at a level of confidence


def consequence(before: Model, after: Model, predicts: bool, between: Between | None) -> Change:
    """Return the first change that matters; or else a conclusion, or the largest.

    Only predictions count where it predicts, and only the gaps between the levels where it compares those.
    """
    kinds = []
    if not predicts:
        kinds += [conclusions(before, after, between)]
        kinds += [_estimates(before, after, between, measure) for measure in (_shift, _width)]
    if not _comparison(before, between):
        kinds += [_predictions(before, after, predicts)]
    found = []
    for changes in kinds:
        found.append(max((each for each in changes if each.size > 0), default=Change()))
        if found[-1].size >= MATTERS:
            return found[-1]
    return found[0] if found[0].size else max(found)


def conclusions(before: Model, after: Model, between: Between | None = None) -> Iterator[Change]:
    """There is a change for each predictor, or each pair of levels, that gains or loses its significance."""
    if not (isinstance(before, TermsModel) and isinstance(after, TermsModel)):
        return
    comparison, alpha = _comparison(before, between), 1 - before.options.level
    if comparison:
        chances = {old.name: (old.p, new.p) for old, new in _paired(before, after, between).values()}
        if len(chances) > 1:  # the test of a lone pair is also that of its category
            chances[comparison.name] = p_of_means(before, comparison.name), p_of_means(after, comparison.name)
    else:
        names = [name for name in before.values if name in after.values]
        chances = {_with_products(before, name): (p_of(before, name), p_of(after, name)) for name in names}
    for subject, (old_p, new_p) in chances.items():
        if min(old_p, new_p) <= alpha < max(old_p, new_p) and not np.isnan(old_p + new_p):
            size = max(NOTICEABLE, abs(np.log(np.float64(new_p) / old_p)) / np.log(P_RATIO))
            state = "becomes significant" if new_p <= alpha else "is no longer significant"
            text = f"{subject} {state} ({p_text(new_p)}; now {p_text(old_p)})"
            yield Change(size, text, "Either way, it is close to the line.")


def _with_products(model: TermsModel, name: str) -> str:
    return f"{name}, with its products," if partners_of(model, name) else name


def _comparison(model: Model, between: Between | None) -> Comparison | None:
    if between and isinstance(model, TermsModel) and model.has_one_scale and between.category in model.values:
        with suppress(XlregError):  # a remedy may leave it only one level
            return Comparison(model, *between)
    return None


def _gap_names(comparison: Comparison) -> list[str]:
    return [f"the gap {name}" for name in comparison.pair_names]


@once
def _figures(model: Model, between: Between | None) -> list[Figure]:
    if comparison := _comparison(model, between):
        pairs, names = comparison.pairs, _gap_names(comparison)
        # The sentences give a gap in y's own units, so the card says when it speaks of another scale.
        subjects = names if model.y_label == model.y.name else [f"{name}, in {model.y_label}," for name in names]
        return list(map(Figure, names, subjects, pairs.values, pairs.errors, *pairs.limits, pairs.p))
    subjects, values, of_many = model.names, model.coefficients.values, np.zeros(len(model.names), bool)
    if isinstance(model, TermsModel):
        subjects = [f"the coefficient of {name}" for name in model.names]
        for name, levels in model.levels.items():
            of_many[model.places_of_predictor(name)] |= len(levels) > 2
    return list(map(Figure, model.names, subjects, values, model.standard_errors, *model.limits, model.p, of_many))


def _paired(before: Model, after: Model, between: Between | None) -> dict[int, tuple[Figure, Figure]]:
    """Give each figure that both fits have, by its place in the first."""
    later = {each.name: each for each in _figures(after, between)}
    return {at: (each, later[each.name]) for at, each in enumerate(_figures(before, between)) if each.name in later}


def told_columns(model: TermsModel) -> list[int]:
    """Return the coefficients that are conclusions.

    The slope of a term inside a product is that where the other variable is zero, so it is none. Nor is the gap between
    January and one other month, which is there only to take the season out.
    """

    def is_season(column: int) -> bool:
        names = [part.column for part in model.design.columns[column]]
        return all(isinstance(name, Derived) and name.function in SEASONS for name in names)

    return [column for column in model.outermost_columns if not is_season(column)]


def _families(model: Model, between: Between | None, skipped: Collection[str] = ()) -> list[list[int]]:
    """Give the places of the figures that are judged together: a term's coefficients, or a level's gaps."""
    if comparison := _comparison(model, between):
        ends = np.array([comparison.earlier, comparison.later])
        return [np.flatnonzero((ends == level).any(axis=0)).tolist() for level in range(len(comparison.levels))]
    if not isinstance(model, TermsModel):
        return [[at] for at in range(len(model.names))]
    told, terms = set(told_columns(model)), model.design.term_columns
    kept = (own for term, own in terms.items() if not any(factor.column in skipped for factor in term))
    return [model.places_of(at for at in own if at in told) for own in kept]


def _middles(families: list[list[int]], changes: Mapping[int, Change]) -> Iterator[Change]:
    """Some level of a long category always moves, so a family's change is the middle one of its figures'."""
    for family in families:
        own = sorted(changes[at] for at in family if at in changes and changes[at].size >= 0)
        yield from own[len(own) // 2 :][:1]


def _estimates(before: Model, after: Model, between: Between | None, measure: Measure) -> Iterator[Change]:
    """Only the figures that mean the same in both fits are compared."""
    is_alike = type(before) is type(after) or before.quantity is after.quantity is Quantity.MEASUREMENT
    if is_alike and (before.y_label, before.options.curve) == (after.y_label, after.options.curve):
        changed = {factor.column for term in set(before.data.terms) ^ set(after.data.terms) for factor in term}
        changes = {at: measure(*pair, before.options.level) for at, pair in _paired(before, after, between).items()}
        yield from _middles(_families(before, between, changed), changes)


def narrowness(model: Model, variances: Callable[[Array], Array], between: Between | None) -> Change:
    """Tell how much wider the intervals should be. With few rows, robust errors would show only a part of it.

    `variances` is given each figure's pull (down) from each row (across), scaled so that each now has a variance of 1.
    It gives their variances under the fault.
    """
    fit, families, names = residual_fit(model), _families(model, between), model.names
    roots = dict(enumerate(fit.root))
    if comparison := _comparison(model, between):
        means, names = fit.at(comparison.marginal.columns)[1], _gap_names(comparison)
        roots = dict(enumerate(means[comparison.later] - means[comparison.earlier]))
    elif isinstance(model, TermsModel):
        roots = {at: row for column, row in roots.items() for at in model.places_of([column])}
    step = 1 + sum(map(len, families)) // limits.TRIAL_FIGURES  # a long family is judged by some of its figures
    if not (places := sorted({at for family in families for at in family[::step] if at in roots})):
        return Change()
    pulls = fit.combined(np.array([roots[at] for at in places]))
    changes = {
        at: Change(np.log(ratio) / np.log(WIDER), WIDEN.format(names[at], number(ratio, 2)))
        for at, ratio in zip(places, np.sqrt(variances(pulls / lengths(pulls)[:, None])), strict=True)
    }
    return max(_middles(families, changes), default=Change())


def _shift(old: Figure, new: Figure, level: float) -> Change:
    enough = min(np.fmax(errors * old.error, share * abs(old.value)) for errors, share in SHIFTS)
    size = abs(new.value - old.value) / enough
    if min(old.p, new.p) > 1 - level:  # the first screen makes nothing of it
        size = min(size, BELOW_A_PROBLEM)
    verb = "changes sign: it is" if old.value * new.value < 0 else "is"
    return _instead(size, f"{old.subject} {verb}", number(new.value), number(old.value))


def _instead(size: float, opening: str, new: str, old: str) -> Change:
    """A change that does not show in the digits gets no words."""
    return Change(size, f"{opening} {new} and not {old}" if new != old else "")


def _width(old: Figure, new: Figure, level: float) -> Change:
    was, becomes = old.upper - old.lower, new.upper - new.lower
    size = _width_size(np.divide(becomes, was), WIDER)
    if becomes < was < TENTH * abs(old.lower):  # it was narrow enough already
        size = np.minimum(size, BELOW_A_PROBLEM)
    if old.is_one_of_many:
        times = number(np.divide(becomes, was), 2)
        return Change(float(size), "" if times == "1" else f"the interval of {old.name} is {times} times as wide")
    digits = earned_digits(old.upper, was)
    first, second = (f"{number(each.lower, digits)} to {number(each.upper, digits)}" for each in (new, old))
    return _instead(float(size), f"the interval of {old.subject} is", first, second)


def _width_size(ratio: Array, wider: float) -> Array:
    return np.asarray(np.maximum(np.log(ratio) / np.log(wider), -np.log(ratio) / np.log(NARROWER)))


def _predictions(before: Model, after: Model, with_intervals: bool) -> Iterator[Change]:
    """Each is told by a row that a tenth of the rows outdo, so that no one row decides it."""
    fuller = after if after.points.keys() - before.points.keys() else before
    count = limits.TRIAL_ROWS * limits.TRIAL_LEVELS // max(len(fuller.names), limits.TRIAL_LEVELS)
    positions = np.unique(np.linspace(0, fuller.n - 1, count).round().astype(np.intp))
    if not fuller.points:  # random effects alone predict the same for every row
        return

    def predicted(model: Model) -> Prediction:
        """Two fits may hold a column differently, as a number and as codes, so each takes its own points if it can."""
        points = model.points if model.points and np.array_equal(model.rows, fuller.rows) else fuller.points
        return model.predict({name: values[positions] for name, values in points.items()})

    old, new = predicted(before), predicted(after)
    was, becomes = before.back(old.fitted), after.back(new.fitted)

    def telling(sizes: Array) -> int:
        outdone_by = min(len(sizes) - 1, max(1, int(SHARE_OF_ROWS * len(sizes))))
        return int(np.argsort(np.nan_to_num(sizes, nan=-1))[-1 - outdone_by])

    sizes = np.abs(becomes - was) / _yardstick(after, new, becomes)
    at = telling(sizes)
    first, second = y_text(before, becomes[at]), y_text(before, was[at])
    yield _instead(sizes[at], f"the prediction for row {fuller.rows[positions[at]]} is", first, second)
    if with_intervals:
        ends = [model.back(np.array(each.prediction_limits())) for model, each in ((after, new), (before, old))]
        sizes = _width_size(np.ptp(ends[0], axis=0) / np.ptp(ends[1], axis=0), WIDER_PREDICTION)
        at = telling(sizes)
        first, second = (" to ".join(y_text(before, limit) for limit in each[:, at]) for each in ends)
        yield _instead(sizes[at], f"the interval for row {fuller.rows[positions[at]]} is", first, second)


def _yardstick(model: Model, prediction: Prediction, values: Array) -> Array:
    """Tell how far each prediction must move to matter: for a measurement, by as much as it typically misses."""
    if model.quantity is not Quantity.MEASUREMENT:
        return rate_yardstick(model, values)
    typical = float(np.std(model.observed - model.fitted))
    scatter = typical if prediction.scatter is None else np.nan_to_num(prediction.scatter, nan=typical)
    miss = np.fmin(*(np.abs(model.back(prediction.fitted + side * scatter) - values) for side in (1, -1)))
    return np.asarray(np.fmax(miss, np.minimum(SHARE_OF_RANGE * np.ptp(model.y.values), TENTH * abs(values))))


def rate_yardstick(model: Model, values: Array) -> Array:
    """It is a share of the rarer outcome's probability, or of the count. One below the average counts as that."""
    average = values.mean()
    if model.quantity is Quantity.PROBABILITY:
        values, average = np.minimum(values, 1 - values), min(average, 1 - average)
    return np.asarray(SHARE_OF_RATE * np.maximum(values, average))
