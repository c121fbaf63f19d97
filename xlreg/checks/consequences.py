"""What a remedy does to the answer: to a conclusion, an estimate, an interval or the predictions."""

from collections.abc import Callable, Collection, Iterator

import numpy as np

from xlreg import limits
from xlreg.analyses.marginal_means import partners_of
from xlreg.checks.faults import BELOW_A_PROBLEM, MATTERS, NOTICEABLE, Change
from xlreg.checks.residuals import residual_fit
from xlreg.language.time_terms import SEASONS, Derived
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


def consequence(before: Model, after: Model, predicts: bool) -> Change:
    """The first that matters; or else a conclusion, or the largest. Only predictions count where it predicts."""
    kinds = (
        []
        if predicts
        else [conclusions(before, after), *(_estimates(before, after, each) for each in (_shift, _width))]
    )
    found = []
    for changes in (*kinds, _predictions(before, after, predicts)):
        found.append(max((each for each in changes if each.size > 0), default=Change()))
        if found[-1].size >= MATTERS:
            return found[-1]
    return found[0] if found[0].size else max(found)


def conclusions(before: Model, after: Model) -> Iterator[Change]:
    """There is a change for each predictor that gains or loses its significance."""
    if not (isinstance(before, TermsModel) and isinstance(after, TermsModel)):
        return
    alpha = 1 - before.options.level
    for name in (name for name in before.values if name in after.values):
        old, new = _p_of(before, name), _p_of(after, name)
        if min(old, new) <= alpha < max(old, new) and not np.isnan(old + new):
            size = max(NOTICEABLE, abs(np.log(np.float64(new) / old)) / np.log(P_RATIO))
            state = "becomes significant" if new <= alpha else "is no longer significant"
            subject = f"{name}, with its products," if partners_of(before, name) else name
            yield Change(size, f"{subject} {state} ({p_text(new)}; now {p_text(old)})")


def _p_of(model: TermsModel, name: str) -> float:
    columns = model.places_of_terms(model.terms_of(name))
    if len(columns) == 1:
        return float(model.p[columns[0]])
    return model.test_of(name).p if model.can_test_each_term else np.nan


def told_columns(model: TermsModel) -> list[int]:
    """The coefficients that are conclusions.

    The slope of a term inside a product is that where the other variable is zero, so it is none. Nor is the gap between
    January and one other month, which is there only to take the season out.
    """

    def is_season(column: int) -> bool:
        names = [part.column for part in model.design.columns[column]]
        return all(isinstance(name, Derived) and name.function in SEASONS for name in names)

    return [column for column in model.outermost_columns if not is_season(column)]


def _estimates(before: Model, after: Model, measure: Callable[[Model, Model, int, int], Change]) -> Iterator[Change]:
    """Only the coefficients that mean the same in both fits are compared."""
    is_alike = before.key == after.key or {before.key, after.key} <= {"linear", "robust", "mixed"}
    if not is_alike or (before.y_label, before.options.curve) != (after.y_label, after.options.curve):
        return
    changed = {factor.column for term in set(before.data.terms) ^ set(after.data.terms) for factor in term}
    places = {name: at for at, name in enumerate(after.names)}

    def change(at: int) -> Change | None:
        return measure(before, after, at, places[before.names[at]]) if before.names[at] in places else None

    yield from _by_term(before, change, changed)


def _by_term(model: Model, change: Callable[[int], Change | None], skipped: Collection[str] = ()) -> Iterator[Change]:
    """Some level of a long category always moves, so a term's change is the middle one of its coefficients'."""
    groups = [[at] for at in range(len(model.names))]
    if isinstance(model, TermsModel):
        told, terms = set(told_columns(model)), model.design.term_columns
        kept = (own for term, own in terms.items() if not any(factor.column in skipped for factor in term))
        groups = [model.places_of(at for at in own if at in told) for own in kept]
    for group in groups:
        changes = sorted(each for each in map(change, group) if each and each.size >= 0)
        yield from changes[len(changes) // 2 :][:1]


def narrowness(model: Model, variances: Callable[[Array], Array]) -> Change:
    """How much wider the intervals should be. With few rows, robust errors would show only a part of it.

    `variances` is given each coefficient's pull (down) from each row (across), scaled so that each now has a variance
    of 1. It gives their variances under the fault.
    """
    fit = residual_fit(model)
    pulls = fit.root @ fit.basis
    ratios = dict(enumerate(np.sqrt(variances(pulls / lengths(pulls)[:, None]))))
    if isinstance(model, TermsModel):
        ratios = {place: ratio for column, ratio in ratios.items() for place in model.places_of([column])}

    def change(at: int) -> Change:
        text = f"the interval of {model.names[at]} should be about {number(ratios[at], 2)} times as wide"
        return Change(np.log(ratios[at]) / np.log(WIDER), text)

    return max(_by_term(model, lambda at: change(at) if at in ratios else None), default=Change())


def _shift(before: Model, after: Model, old: int, new: int) -> Change:
    was, becomes = before.coefficients.values[old], after.coefficients.values[new]
    error = before.standard_errors[old]
    size = abs(becomes - was) / min(np.fmax(errors * error, share * abs(was)) for errors, share in SHIFTS)
    if min(before.p[old], after.p[new]) > 1 - before.options.level:  # the first screen makes nothing of it
        size = min(size, BELOW_A_PROBLEM)
    subject = f"the coefficient of {before.names[old]}" if isinstance(before, TermsModel) else before.names[old]
    verb = "changes sign: it is" if was * becomes < 0 else "is"
    return Change(size, f"{subject} {verb} {number(becomes)} and not {number(was)}")


def _width(before: Model, after: Model, old: int, new: int) -> Change:
    was, becomes = [side[old] for side in before.limits], [side[new] for side in after.limits]
    size = _width_size((becomes[1] - becomes[0]) / (was[1] - was[0]), WIDER)
    if becomes[1] - becomes[0] < was[1] - was[0] < TENTH * abs(was[0]):  # it was narrow enough already
        size = np.minimum(size, BELOW_A_PROBLEM)
    digits = earned_digits(was[1], was[1] - was[0])
    first, second = (" to ".join(number(limit, digits) for limit in each) for each in (becomes, was))
    return Change(float(size), f"the interval of {before.names[old]} is {first} and not {second}")


def _width_size(ratio: Array, wider: float) -> Array:
    return np.asarray(np.maximum(np.log(ratio) / np.log(wider), -np.log(ratio) / np.log(NARROWER)))


def _predictions(before: Model, after: Model, with_intervals: bool) -> Iterator[Change]:
    """Each is told by a row that a tenth of the rows outdo, so that no one row decides it."""
    fuller = after if after.points.keys() - before.points.keys() else before
    positions = np.unique(np.linspace(0, fuller.n - 1, limits.TRIAL_ROWS).round().astype(np.intp))
    points = {name: values[positions] for name, values in fuller.points.items()}
    old, new = before.predict(points), after.predict(points)
    was, becomes = before.back(old.fitted), after.back(new.fitted)

    def telling(sizes: Array) -> int:
        outdone_by = min(len(sizes) - 1, max(1, int(SHARE_OF_ROWS * len(sizes))))
        return int(np.argsort(np.nan_to_num(sizes, nan=-1))[-1 - outdone_by])

    sizes = np.abs(becomes - was) / _yardstick(after, new, becomes)
    at = telling(sizes)
    values = f"{y_text(before, becomes[at])} and not {y_text(before, was[at])}"
    yield Change(sizes[at], f"the prediction for row {fuller.rows[positions[at]]} is {values}")
    if with_intervals:
        ends = [model.back(np.array(each.prediction_limits())) for model, each in ((after, new), (before, old))]
        sizes = _width_size(np.ptp(ends[0], axis=0) / np.ptp(ends[1], axis=0), WIDER_PREDICTION)
        at = telling(sizes)
        first, second = (" to ".join(y_text(before, limit) for limit in each[:, at]) for each in ends)
        yield Change(sizes[at], f"the interval for row {fuller.rows[positions[at]]} is {first} and not {second}")


def _yardstick(model: Model, prediction: Prediction, values: Array) -> Array:
    """How far each prediction must move to matter: for a measurement, by as much as it typically misses."""
    if model.quantity is not Quantity.MEASUREMENT:
        return rate_yardstick(model, values)
    typical = float(np.std(model.observed - model.fitted))
    scatter = typical if prediction.scatter is None else np.nan_to_num(prediction.scatter, nan=typical)
    miss = np.fmin(*(np.abs(model.back(prediction.fitted + side * scatter) - values) for side in (1, -1)))
    return np.asarray(np.fmax(miss, np.minimum(SHARE_OF_RANGE * np.ptp(model.y.values), TENTH * abs(values))))


def rate_yardstick(model: Model, values: Array) -> Array:
    """A share of the rarer outcome's probability, or of the count. One that is below the average counts as that."""
    average = values.mean()
    if model.quantity is Quantity.PROBABILITY:
        values, average = np.minimum(values, 1 - values), min(average, 1 - average)
    return np.asarray(SHARE_OF_RATE * np.maximum(values, average))
