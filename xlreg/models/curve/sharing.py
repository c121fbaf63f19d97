"""One fit to several groups, in which some parameters of the curve are common to them."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.design.observations import Points
from xlreg.errors import FitError, XlregError, match_name
from xlreg.language.equation_values import evaluate
from xlreg.models.curve.groups import side_by_side
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.solution import LOST
from xlreg.models.model import Model
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.nonlinear.problem import Trials
from xlreg.numerics.nonlinear.sharing import fit_shared
from xlreg.numerics.nonlinear.tangent import TangentFit
from xlreg.numerics.precise import Array, lengths, quiet
from xlreg.results.field import Field
from xlreg.results.table import Value
from xlreg.wording import joined


class SharedFit:
    """`apart` has each group's own curve, or None. A group with too few points for one may still get one here."""

    def __init__(
        self,
        model: CurveModel,
        members: Sequence[NDArray[np.intp]],
        apart: Sequence[Model | None],
        names: Sequence[str],
    ) -> None:
        self.model, self.members = model, members
        self.apart = [fit if isinstance(fit, CurveModel) else None for fit in apart]
        if not (first := next(filter(None, self.apart), None)):
            raise FitError("No group has a curve of its own, so there is none to share.")
        self.definition = definition = first.definition
        self.names = [match_name(name, definition.names, "parameter to share called") for name in names]
        form, self.shared = definition.in_terms_of(self.names) or (None, [])
        if form is not definition or not self.shared:
            free = joined([definition.names[j] for j in definition.free], most=len(definition.free))
            raise XlregError(f"Only parameters that are fitted can be shared. Here those are {free}.")
        self.own = [j for j in definition.free if j not in self.shared]
        self.count = len(self.shared) + len(self.own) * len(members)
        if self.count > limits.SHARED_PARAMETERS:
            raise XlregError(f"That is {self.count:,} parameters in one fit; the limit is {limits.SHARED_PARAMETERS}.")
        model.require_rows(self.count)
        self.groups = [fit or model.on_rows(rows) for fit, rows in zip(self.apart, members, strict=True)]

    def best(self, shared: list[int]) -> Trials:
        missing = np.full(len(self.definition.parameters), np.nan)
        starts = np.array([fit.solution.best.parameters[0] if fit else missing for fit in self.apart])
        apart = Trials.at(starts, np.arange(len(starts)), self.definition.logged)
        return fit_shared(side_by_side(self.definition, self.groups), apart, shared)

    @cached_property
    def parameters(self) -> Array:
        """A row for each group."""
        best = self.best(self.shared)
        if not np.isfinite(best.squares).all():
            raise FitError(f"The search found no fit in which the groups share {joined(self.names)}.")
        return best.parameters

    def _columns(self, group: int) -> NDArray[np.intp]:
        """The places in the whole fit of the shared parameters, and then of this group's own."""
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
    def fits(self) -> list["SharedCurve"]:
        whole = self.inference.covariance_root(self.inference.fit.root)
        roots = np.zeros((*self.parameters.shape, whole.shape[1]))
        for place, root in enumerate(roots):
            root[self.shared + self.own] = whole[self._columns(place)]
        return [
            SharedCurve(self, *each) for each in zip(self.groups, map(Estimates, self.parameters, roots), strict=True)
        ]


class SharedCurve(Model):
    """One group's part of a shared fit. The roots of all the parts have the same columns, so they can be compared."""

    key, kind = "curve", "a curve"

    def __init__(self, whole: SharedFit, group: CurveModel, parameters: Estimates) -> None:
        super().__init__(group.data, group.options)
        self.whole, self.definition, self.parameters = whole, whole.definition, parameters

    @property
    def names(self) -> list[str]:
        return self.definition.names

    @cached_property
    @quiet
    def coefficients(self) -> Estimates:
        """A parameter that runs off, as the EC50 of a group that never responds does, has no estimate."""
        values, root = self.parameters
        is_lost = (~np.isfinite(lengths(root)) | (self.definition.logged & (lengths(root) > LOST * np.abs(values))))[
            None
        ]
        found = self.definition.with_derived(np.where(is_lost, np.nan, values), root[None], is_lost)
        return Estimates(*(each[0] for each in found))

    @property
    def df(self) -> float:
        return self.whole.inference.df

    @property
    def fixed(self) -> Mapping[str, float]:
        return self.definition.fixed

    @cached_property
    @quiet
    def limits(self) -> tuple[Array, Array]:
        """The limits are by t, and on the scale of the log for what cannot be zero."""
        values, margins = self.coefficients.values, np.outer([-1, 1], self.critical_t * self.standard_errors)
        is_logged = np.isin(self.names, self.definition.named.logged if self.definition.named else ())
        lower, upper = np.where(is_logged, values * np.exp(margins / values), values + margins)
        return lower, upper

    def predict(self, points: Points) -> Prediction:
        values, root = self.parameters
        found = evaluate(self.definition.equation, values[None], self.whole.model.columns(points), range(len(values)))[
            :, 0
        ]
        return Prediction(Estimates(found[-1], found[:-1].T @ np.nan_to_num(root)), self.critical_t)

    @property
    def figures(self) -> dict[Field, Value]:
        """The scatter is that of the whole fit."""
        return {self.whole.model.s_field: self.whole.inference.s}
