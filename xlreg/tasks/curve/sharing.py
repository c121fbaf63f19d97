"""Curves may share some parameters, and those that are parallel have a relative potency."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.analyses.groups import NO_TEST, GroupComparison, members_of
from xlreg.design.observations import Points
from xlreg.errors import FitError, XlregError, match_name, quoted
from xlreg.language.equation_values import evaluate
from xlreg.models.curve.definition import Definition
from xlreg.models.curve.fit import TangentFit
from xlreg.models.curve.many import fit_in_common
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.solution import LOST
from xlreg.models.model import Model
from xlreg.models.prediction import Prediction
from xlreg.numerics.estimates import Estimates, JointTest, deviance_test, related_test
from xlreg.numerics.least_squares.inference import Inference
from xlreg.numerics.precise import Array, lengths
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import curves
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.wording import joined

DOSE_CURVES = ("4PL", "log 4PL", "5PL")
REFERENCE_WORDS = ("standard", "reference", "ref", "std", "control")


def shared_names(share: str) -> list[str]:
    return [name for name in share.replace(",", ";").split(";") if name.strip()]


class SharedCurve(Model):
    """This is one group's part of a shared fit. All the parts' roots have the same columns, so they can be compared."""

    key, kind = "curve", "a curve"

    def __init__(self, group: CurveModel, definition: Definition, whole: Inference, parameters: Estimates) -> None:
        super().__init__(group.data, group.options)
        self.group, self.definition, self.whole, self.parameters = group, definition, whole, parameters

    @property
    def names(self) -> list[str]:
        return self.definition.names

    @cached_property
    def coefficients(self) -> Estimates:
        """A parameter that runs off, as the EC50 of a group that never responds does, has no estimate."""
        (values, root), errors = self.parameters, lengths(self.parameters.root[None])
        is_lost = ~np.isfinite(errors) | (self.definition.logged & (errors > LOST * np.abs(values)))
        found = self.definition.with_derived(np.where(is_lost, np.nan, values), root[None], is_lost)
        return Estimates(*(each[0] for each in found))

    @property
    def df(self) -> float:
        return self.whole.df

    @property
    def fixed(self) -> Mapping[str, float]:
        return self.definition.fixed

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        """The limits are by t, and on the scale of the log for what cannot be zero."""
        values, margins = self.coefficients.values, np.outer([-1, 1], self.critical_t * self.standard_errors)
        is_logged = np.isin(self.names, self.definition.named.logged if self.definition.named else ())
        lower, upper = np.where(is_logged, values * np.exp(margins / values), values + margins)
        return lower, upper

    def predict(self, points: Points) -> Prediction:
        values, root = self.parameters
        found = evaluate(self.definition.equation, values[None], self.group.columns(points), range(len(values)))[:, 0]
        return Prediction(Estimates(found[-1], found[:-1].T @ np.nan_to_num(root)), self.critical_t)

    @property
    def figures(self) -> dict[Field, Value]:
        return {self.group.s_field: self.whole.s}


class SharedCurves(GroupComparison):
    """Each group's fit is its part of one fit to them all. One with too few points for its own curve may get one so."""

    def __init__(self, model: Model, share: str) -> None:
        if not isinstance(model, CurveModel):
            raise XlregError(f"share is for the parameters of a curve. Give {option_text('curve', '4PL')} or another.")
        assert model.data.group, "whoever asks for it has given one"
        self.model, self.labels, members = model, model.data.group.levels, members_of(model.data.group)
        self.apart = GroupComparison(model, members)
        apart = [fit if isinstance(fit, CurveModel) else None for fit in self.apart.fits]
        if not (first := next(filter(None, apart), None)):
            raise FitError("No group has a curve of its own, so there is none to share.")
        self.definition = definition = first.definition
        self.names = [match_name(name, definition.names, "parameter to share called") for name in shared_names(share)]
        form, self.shared = definition.in_terms_of(self.names) or (None, [])
        if form is not definition or not self.shared:
            free = joined([definition.names[j] for j in definition.free], most=len(definition.free))
            raise XlregError(f"Only parameters that are fitted can be shared. Here those are {free}.")
        self.own = [j for j in definition.free if j not in self.shared]
        if (count := len(self.shared) + len(self.own) * len(members)) > limits.SHARED_PARAMETERS:
            raise XlregError(f"That is {count:,} parameters in one fit; the limit is {limits.SHARED_PARAMETERS}.")
        model.require_rows(count)
        self.groups = [fit or model.on_rows(rows) for fit, rows in zip(apart, members, strict=True)]
        self.starts = np.array([fit.solution.best.parameters[0] if fit else definition.values({}) for fit in apart])
        self.curves = dict(zip(self.labels, self._fitted_together(members, count), strict=True))
        self.fits, self.briefs = [*self.curves.values()], [curve.brief() for curve in self.curves.values()]

    def _fitted_together(self, members: Sequence[np.ndarray], count: int) -> list[SharedCurve]:
        best, by = fit_in_common(self.definition, self.groups, self.starts, self.shared), self.shared + self.own
        if not np.isfinite(best.squares).all():
            raise FitError(f"The search found no fit in which the groups share {joined(self.names)}.")
        # In the whole fit the shared parameters come first, and then each group's own.
        common = range(len(self.shared))
        places = [[*common, *own] for own in np.split(np.arange(len(common), count), len(members))]
        values, gradient = np.zeros(count), np.zeros((count, self.model.n))
        fitted, weights = np.zeros((2, self.model.n))
        for group, parameters, own, rows in zip(self.groups, best.parameters, places, members, strict=True):
            found = evaluate(self.definition.equation, parameters[None], group.x, by)[:, 0]
            values[own], gradient[np.ix_(own, rows)], fitted[rows] = parameters[by], found[:-1], found[-1]
            weights[rows] = 1 if group.weights is None else group.weights
        fit = TangentFit(values, count, gradient, self.model.observed, fitted, weights)
        whole = Inference(fit, self.model.sandwich, most_df=sum(group.most_df for group in self.groups))
        root = whole.covariance_root(fit.root)
        roots = np.zeros((*best.parameters.shape, root.shape[1]))
        roots[:, by] = root[places]
        estimates = zip(self.groups, map(Estimates, best.parameters, roots), strict=True)
        return [SharedCurve(group, self.definition, whole, parameters) for group, parameters in estimates]

    def test_equal(self, names: Sequence[str]) -> JointTest:
        """What is shared is tested against free curves, and the rest while that stays shared."""
        form, places = self.definition.in_terms_of(names) or (None, [])
        if len(self.curves) < 2 or form is not self.definition:
            return NO_TEST
        if set(places) <= set(self.shared):
            return self.apart.test_equal(names)
        whole = self.curves[self.labels[0]].whole
        if self.model.sandwich:
            return related_test([curve.coefficients.part(places) for curve in self.curves.values()], int(whole.df))
        tied = fit_in_common(self.definition, self.groups, self.starts, sorted({*self.shared, *places}))
        gain = tied.squares.sum() - whole.fit.residual_length**2
        return deviance_test(gain, (len(self.curves) - 1) * len(names), whole.s**2, whole.df)

    @property
    def are_parallel(self) -> bool:
        """Parallel curves are dose curves that differ only in their place."""
        return self.definition.name in DOSE_CURVES and self.own == [_place(self.definition)]


def _place(definition: Definition) -> int:
    grids = definition.named.grids if definition.named else {}
    return next(j for j, name in enumerate(definition.parameters) if grids.get(name) in ("dose", "place"))


def parallel_curves(model: Model) -> SharedCurves:
    if not isinstance(model, CurveModel) or model.asked.name not in DOSE_CURVES:
        raise XlregError(f"POTENCY compares dose curves, so curve must be one of {', '.join(DOSE_CURVES)}.")
    definition, place = model.asked, _place(model.asked)
    if place not in definition.free:
        raise XlregError(f"POTENCY compares the groups' {definition.parameters[place]}, so it cannot be fixed.")
    return SharedCurves(model, ";".join(definition.parameters[j] for j in definition.free if j != place))


def potency_table(groups: SharedCurves, reference: str | None = None) -> Table:
    """By default the reference is a group that is called Standard or the like, or else the first."""
    labels, fits, level = groups.labels, [*groups.curves.values()], groups.model.options.level
    if len(labels) < 2:
        raise XlregError(f"POTENCY needs two groups or more, and there is only {quoted(labels[0])}.")
    if reference is None:
        first = labels[int(groups.model.data.group.values[0])] if groups.model.data.group else labels[0]
        reference = next((label for label in labels if label.lower().split()[0] in REFERENCE_WORDS), first)
    base, j = labels.index(match_name(reference, labels, "group")), fits[0].names.index("EC50")
    values = np.array([fit.coefficients.values[j] for fit in fits])
    of_logs = np.array([fit.coefficients.root[j] for fit in fits]) / values[:, None]
    ratios, margins = values[base] / values, np.exp(fits[0].critical_t * lengths(of_logs - of_logs[base]))
    rows = [
        [label, value, ratio, *([] if place == base else [ratio / margin, ratio * margin])]
        for place, (label, value, ratio, margin) in enumerate(zip(labels, values, ratios, margins, strict=True))
    ]
    fields = [glossary.GROUP, named("EC50"), curves.POTENCY, glossary.LOWER.at(level), glossary.UPPER.at(level)]
    return Table.of_rows(fields, [*rows, [curves.PARALLEL, groups.test_equal(groups.names).p]])
