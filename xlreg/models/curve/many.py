"""One curve is fitted to many groups of rows, or to many columns of y. Those with the same x make one batch."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from xlreg import limits
from xlreg.design.observations import LARGEST
from xlreg.errors import XlregError
from xlreg.models.curve import refusals
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.fit import CurveFit
from xlreg.models.curve.solution import Solution, solve
from xlreg.models.model import Brief
from xlreg.numerics.nonlinear.problem import Trials
from xlreg.numerics.nonlinear.shared_fit import fit_shared
from xlreg.numerics.precise import Array, Indices, Mask, lengths
from xlreg.results import glossary

Curve = TypeVar("Curve", bound=CurveFit)


def group_fits(model: Curve, members: Sequence[Indices]) -> list[Curve | None]:
    """All are in one form, so that their parameters can be compared. None stands for a fit that failed."""
    groups = [model.on_rows(positions) for positions in members]
    batches: dict[bytes, list[CurveFit]] = {}
    for group, positions in zip(groups, members, strict=True):
        group.asked, group.sandwich = model.asked, model.sandwich and model.sandwich.on_rows(positions)
        with suppress(XlregError):
            refusals.check_data(group, group.asked, group.x)
            batches.setdefault(group.x.tobytes(), []).append(group)
    _check_searches(len(batches) if model.asked.named else len(groups))
    ready = [group for batch in batches.values() for group in batch]
    _solve(model.definition, batches)
    if not model.definition.origin and any(group.solution.definition.origin for group in ready):
        _solve(model.definition.rewritten(float(model.x.min())), batches)
    fitted = {id(group) for group in ready if group.solution.best.settled[0]}
    if not fitted or all(group.solution.tangled.any() for group in ready):
        refusals.check_solution(model, model.solution)  # which refuses a curve that no group could have
    return [group if id(group) in fitted else None for group in groups]


def _solve(definition: Definition, batches: dict[bytes, list[CurveFit]]) -> None:
    for batch in batches.values():
        weights = None if batch[0].weights is None else np.sqrt(np.array([group.weights for group in batch]))
        solution = solve(definition, batch[0].x, np.array([group.observed for group in batch]), weights)
        for position, group in enumerate(batch):
            group.solution = solution.of_response(position)
            group.definition = solution.definition


def shared_deviance(fits: Sequence[CurveFit], names: Sequence[str]) -> float:
    """Return the least total sum of squares when each name has one value in all the fits, or NaN if it cannot."""
    definition = fits[0].definition
    if not (set(names) <= set(definition.names) and (found := definition.in_terms_of(names))):
        return np.nan
    form, shared = found
    starts = definition.converted(np.array([fit.parameters for fit in fits]), form)
    return float(fit_in_common(form, fits, starts, shared).squares.sum()) if np.isfinite(starts).all() else np.nan


def fit_in_common(definition: Definition, groups: Sequence[CurveFit], starts: Array, shared: list[int]) -> Trials:
    """The groups are set side by side. A shorter one repeats its rows, with a weight of zero."""
    longest = max(group.n for group in groups)
    x = np.stack([group.x[:, np.arange(longest) % group.n] for group in groups], axis=1)
    y, weights = np.zeros((2, len(groups), longest))
    for own_y, own_weights, group in zip(y, weights, groups, strict=True):
        own_y[: group.n], own_weights[: group.n] = group.observed, 1 if group.weights is None else group.weights
    apart = Trials.at(starts, np.arange(len(groups)), definition.logged)
    return fit_shared(definition.problem(x, y, np.sqrt(weights)), apart, shared)


def briefs(models: Sequence[CurveFit]) -> list[Brief | None]:
    """Each response has a weight of zero in the rows that it lacks."""
    first = models[0]
    definition, count = first.asked, len(first.asked.free)
    _check_searches(1 if definition.named else len(models))
    x, y, weights = _side_by_side(models)
    is_used = weights > 0
    found: list[Brief | None] = [None] * len(models)
    if not is_used.any():
        return found
    varies = y.max(axis=1, where=is_used, initial=-np.inf) > y.min(axis=1, where=is_used, initial=np.inf)
    places = np.flatnonzero(varies & refusals.has_squares(y, weights) & (_distinct_rows(x, is_used) >= count))
    if not len(places):
        return found
    sound = models[places[0]]
    refusals.check_data(sound, definition, sound.x)
    y, weights = y[places], weights[places]
    shared = weights[:1] if (weights == weights[0]).all() else weights
    solution = solve(definition, x, y, None if (shared == 1).all() else np.sqrt(shared))
    for model in models:
        model.definition = solution.definition
    if solution.tangled.any(axis=1).all():  # this refuses parameters that no data could tell apart
        refusals.check_solution(sound, solution.of_response(0))
    for position, (place, brief) in enumerate(zip(places.tolist(), _briefs(first, solution, weights), strict=True)):
        if first.sandwich and brief:
            models[place].solution = solution.of_response(position)
        found[place] = models[place].brief() if first.sandwich and brief else brief
    return found


def _side_by_side(models: Sequence[CurveFit]) -> tuple[Array, Array, Array]:
    """Return x, y and the weights, in each row that any response has. One that cannot be fitted has no weight."""
    first = models[0]
    is_full = all(model.n == len(model.data.rows) for model in models)
    if is_full and first.options.weights is None:
        y = first.forward(np.array([model.y.values for model in models]))
        is_sound = (np.abs(y) < LARGEST).all(axis=1, keepdims=True)
        return first.x, np.where(is_sound, y, 0), is_sound * np.ones_like(y)
    x = np.full((len(first.x), len(first.data.rows)), np.nan)
    y, weights = np.zeros((2, len(models), x.shape[1]))
    for own_y, own_weights, model in zip(y, weights, models, strict=True):
        with suppress(XlregError):  # such as the log of a negative y
            used = model.data.used
            own_y[used], own_weights[used] = model.observed, 1 if model.weights is None else model.weights
            x[:, used] = first.columns(model.values)
    rows = weights.any(axis=0)
    return x[:, rows], y[:, rows], weights[:, rows]


def _distinct_rows(x: Array, is_used: Mask) -> Indices:
    """Count the different values of x that each response has."""
    order = np.lexsort(x)
    starts = np.flatnonzero(np.diff(x[:, order], prepend=np.nan).any(axis=0))
    return np.asarray(np.logical_or.reduceat(is_used[:, order], starts, axis=1).sum(axis=1))


def _briefs(model: CurveFit, solution: Solution, weights: Array) -> list[Brief | None]:
    definition, best, y = solution.definition, solution.best, solution.problem.y
    counts = np.count_nonzero(weights, axis=1)
    df = counts - len(definition.free)
    s = np.sqrt(best.squares / np.where(df > 0, df, np.nan))
    values, roots = definition.with_derived(best.parameters, solution.roots, solution.tangled)
    values, errors = (np.where(solution.has_no_estimate, np.nan, each) for each in (values, lengths(roots)))
    centred = y - np.average(y, axis=1, weights=weights, keepdims=True)
    r_squared = 1 - best.squares / np.vecdot(weights * centred, centred)
    each = zip(best.settled, values, errors * s[:, None], df.tolist(), strict=True)
    figures = zip(r_squared.tolist(), s.tolist(), strict=True)
    names, s_field = definition.names, model.s_field
    return [
        Brief(names, own, errors, spare, {glossary.R_SQUARED: share, s_field: scatter}) if settled else None
        for (settled, own, errors, spare), (share, scatter) in zip(each, figures, strict=True)
    ]


def _check_searches(count: int) -> None:
    if count > limits.CURVE_SEARCHES:
        raise XlregError(
            f"That would take {count:,} searches for a curve; the limit is {limits.CURVE_SEARCHES:,}. "
            "A named curve needs only one for all that share the same values of x."
        )
