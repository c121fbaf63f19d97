"""A curve in each group of rows: each on its own, or with some parameters in common."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.errors import FitError, XlregError, match_name
from xlreg.language.equation_values import evaluate
from xlreg.models.curve import refusals
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.solution import LOST, solve
from xlreg.numerics.distributions import critical_t
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.nonlinear.sharing import fit_shared
from xlreg.numerics.nonlinear.tangent import TangentFit
from xlreg.numerics.precise import Array, quiet
from xlreg.wording import joined

if TYPE_CHECKING:
    from xlreg.models.curve.model import CurveModel


def group_fits(model: "CurveModel", members: Sequence[NDArray[np.intp]]) -> list["CurveModel | None"]:
    """All in one form, so that their parameters can be compared. None stands for a fit that failed."""
    groups = [model.on_rows(positions) for positions in members]
    batches: dict[bytes, list[CurveModel]] = {}
    for group, positions in zip(groups, members, strict=True):
        group.asked, group.sandwich = model.asked, model.sandwich and model.sandwich.on_rows(positions)
        with suppress(XlregError):
            refusals.check_data(group)
            batches.setdefault(group.x.tobytes(), []).append(group)
    refusals.check_searches(len(batches) if model.asked.named else len(groups))
    ready = [group for batch in batches.values() for group in batch]
    _solve(model.definition, batches)
    if not model.definition.origin and any(group.solution.definition.origin for group in ready):
        _solve(model.definition.rewritten(float(model.x.min())), batches)
    fitted = {id(group) for group in ready if group.solution.best.settled[0]}
    if not fitted or all(group.solution.tangled.any() for group in ready):
        refusals.check_solution(model)  # which refuses a curve that no group could have
    return [group if id(group) in fitted else None for group in groups]


def _solve(definition: Definition, batches: dict[bytes, list["CurveModel"]]) -> None:
    for batch in batches.values():
        weights = None if batch[0].weights is None else np.sqrt(np.array([group.weights for group in batch]))
        solution = solve(definition, batch[0].x, np.array([group.observed for group in batch]), weights)
        for position, group in enumerate(batch):
            group.solution = solution.of_response(position)
            group.definition = solution.definition


def shared_deviance(fits: Sequence["CurveModel"], names: Sequence[str]) -> float:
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
    return float(fit_shared(_side_by_side(form, fits), apart, shared).squares.sum())


def _side_by_side(definition: Definition, groups: Sequence["CurveModel"]) -> Problem:
    """A shorter group repeats its rows, with a weight of zero."""
    longest = max(group.n for group in groups)
    x = np.stack([group.x[:, np.arange(longest) % group.n] for group in groups], axis=1)
    y, weights = np.zeros((2, len(groups), longest))
    for own_y, own_weights, group in zip(y, weights, groups, strict=True):
        own_y[: group.n], own_weights[: group.n] = group.observed, 1 if group.weights is None else group.weights
    return definition.problem(x, y, np.sqrt(weights))


class SharedFit:
    """One fit to all the groups, with one scatter, in which the named parameters are common to them."""

    def __init__(self, model: "CurveModel", members: Sequence[NDArray[np.intp]], names: Sequence[str]) -> None:
        self.model, self.members = model, members
        self.apart = group_fits(model, members)
        if not any(self.apart):
            raise FitError("No group has a curve of its own, so there is none to share.")
        self.definition = definition = next(filter(None, self.apart)).definition
        self.names = [match_name(name, definition.names, "parameter to share") for name in names]
        form, self.shared = definition.in_terms_of(self.names) or (None, [])
        if form is not definition:
            free = joined([definition.names[j] for j in definition.free], most=len(definition.free))
            raise XlregError(f"Only parameters that are fitted can be shared. Here those are {free}.")
        self.own = [j for j in definition.free if j not in self.shared]
        self.count = len(self.shared) + len(self.own) * len(members)
        if self.count > limits.SHARED_PARAMETERS:
            raise XlregError(f"That is {self.count:,} parameters in one fit; the limit is {limits.SHARED_PARAMETERS}.")
        model.require_rows(self.count)
        self.groups = [fit or model.on_rows(rows) for fit, rows in zip(self.apart, members, strict=True)]

    @cached_property
    def parameters(self) -> Array:
        """A row for each group. One with too few points for a curve of its own may still get one here."""
        missing = np.full(len(self.definition.parameters), np.nan)
        starts = np.array([fit.parameters if fit else missing for fit in self.apart])
        apart = Trials.at(starts, np.arange(len(starts)), self.definition.logged)
        best = fit_shared(_side_by_side(self.definition, self.groups), apart, self.shared)
        if not np.isfinite(best.squares).all():
            raise FitError(f"The search found no fit in which the groups share {joined(self.names)}.")
        return best.parameters

    def curve(self, group: int, x: Array) -> Array:
        """`x` is columns × rows."""
        return np.asarray(evaluate(self.definition.equation, self.parameters[[group]], x)[0, 0])

    def _columns(self, group: int) -> NDArray[np.intp]:
        """Of the whole fit's gradient, for the shared parameters and then for this group's own."""
        first = len(self.shared) + group * len(self.own)
        return np.array([*range(len(self.shared)), *range(first, first + len(self.own))])

    @cached_property
    def inference(self) -> Inference:
        model, by = self.model, self.shared + self.own
        values, gradient = np.zeros(self.count), np.zeros((self.count, model.n))
        fitted, weights = np.zeros(model.n), np.ones(model.n)
        for place, (group, rows) in enumerate(zip(self.groups, self.members, strict=True)):
            found = evaluate(self.definition.equation, self.parameters[[place]], group.x, by)[:, 0]
            gradient[self._columns(place)[:, None], rows], fitted[rows] = found[:-1], found[-1]
            values[self._columns(place)] = self.parameters[place, by]
            weights[rows] = 1 if group.weights is None else group.weights
        fit = TangentFit(values, self.count, gradient, model.observed, fitted, weights)
        return Inference(fit, model.sandwich, most_df=sum(group.most_df for group in self.groups))

    @cached_property
    @quiet
    def estimates(self) -> list[Estimates]:
        """For each group, of all the definition's names. Their roots share columns, so groups can be compared."""
        whole = self.inference.covariance_root(self.inference.fit.root)
        roots = np.zeros((*self.parameters.shape, whole.shape[1]))
        for place, root in enumerate(roots):
            root[self.shared + self.own] = whole[self._columns(place)]
        is_lost = ~(np.linalg.norm(roots, axis=2) <= LOST * np.abs(self.parameters)) & self.definition.logged
        values, roots = self.definition.with_derived(np.where(is_lost, np.nan, self.parameters), roots, is_lost)
        return list(map(Estimates, values, roots))

    @quiet
    def limits(self, group: int) -> Array:
        """The lower and the upper of each name, by t. What cannot be zero has them on the scale of its log."""
        values, errors = self.estimates[group].values, self.estimates[group].errors
        margins = np.outer([-1, 1], critical_t(self.inference.df, self.model.options.level) * errors)
        is_logged = np.isin(self.definition.names, self.definition.named.logged if self.definition.named else ())
        return np.where(is_logged, values * np.exp(margins / values), values + margins)
