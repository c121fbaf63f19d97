"""A curve in each group of rows: each on its own, and how well they fit with some parameters in common."""

from collections.abc import Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from xlreg.errors import XlregError
from xlreg.models.curve import refusals
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.fit import CurveFit
from xlreg.models.curve.solution import solve
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.sharing import fit_shared

Curve = TypeVar("Curve", bound=CurveFit)


def group_fits(model: Curve, members: Sequence[NDArray[np.intp]]) -> list[Curve | None]:
    """All in one form, so that their parameters can be compared. None stands for a fit that failed."""
    groups = [model.on_rows(positions) for positions in members]
    batches: dict[bytes, list[CurveFit]] = {}
    for group, positions in zip(groups, members, strict=True):
        group.asked, group.sandwich = model.asked, model.sandwich and model.sandwich.on_rows(positions)
        with suppress(XlregError):
            refusals.check_data(group, group.asked, group.x)
            batches.setdefault(group.x.tobytes(), []).append(group)
    refusals.check_searches(len(batches) if model.asked.named else len(groups))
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
    """The least total sum of squares when each of these has one value in all the fits; NaN if that cannot be asked."""
    definition = fits[0].definition
    found = definition.in_terms_of(names) if set(names) <= set(definition.names) else None
    if not found:
        return np.nan
    form, shared = found
    starts = definition.converted(np.array([fit.parameters for fit in fits]), form)
    if not np.isfinite(starts).all():
        return np.nan
    apart = Trials.at(starts, np.arange(len(fits)), form.logged)
    return float(fit_shared(side_by_side(form, fits), apart, shared).squares.sum())


def side_by_side(definition: Definition, groups: Sequence[CurveFit]) -> Problem:
    """A shorter group repeats its rows, with a weight of zero."""
    longest = max(group.n for group in groups)
    x = np.stack([group.x[:, np.arange(longest) % group.n] for group in groups], axis=1)
    y, weights = np.zeros((2, len(groups), longest))
    for own_y, own_weights, group in zip(y, weights, groups, strict=True):
        own_y[: group.n], own_weights[: group.n] = group.observed, 1 if group.weights is None else group.weights
    return definition.problem(x, y, np.sqrt(weights))
