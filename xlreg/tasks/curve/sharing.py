"""Curves that share some parameters, and the relative potency of those that are parallel."""

from collections.abc import Sequence

import numpy as np

from xlreg.analyses.groups import NO_TEST, GroupComparison, members_of
from xlreg.errors import XlregError, match_name, quoted
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.sharing import SharedFit
from xlreg.models.model import Model
from xlreg.numerics.estimates import JointTest, deviance_test
from xlreg.numerics.groups import related_test
from xlreg.numerics.precise import lengths, quiet
from xlreg.results import glossary
from xlreg.results.field import named
from xlreg.results.glossary import curves
from xlreg.results.table import Table
from xlreg.spelling import option_text

DOSE_CURVES = ("4PL", "log 4PL", "5PL")
REFERENCE_WORDS = ("standard", "reference", "ref", "std", "control")


class SharedCurves(GroupComparison):
    """A comparison in which each group's fit is its part of one fit to them all."""

    @quiet
    def __init__(self, model: Model, share: str) -> None:
        if not isinstance(model, CurveModel):
            raise XlregError(f"share is for the parameters of a curve. Give {option_text('curve', '4PL')} or another.")
        group = model.data.group
        assert group, "whoever asks for it has given one"
        self.labels, self.apart = group.levels, GroupComparison(model, members_of(group))
        names = [name for name in share.replace(",", ";").split(";") if name.strip()]
        self.whole = SharedFit(model, members_of(group), self.apart.fits, names)
        self.model, self.fits = model, self.whole.fits
        self.briefs = [fit.brief() for fit in self.whole.fits]

    @quiet
    def test_equal(self, names: Sequence[str]) -> JointTest:
        """What is shared is tested against free curves, and the rest while that stays shared."""
        whole, fits = self.whole, self.whole.fits
        found = whole.definition.in_terms_of(names)
        if len(fits) < 2 or not found or found[0] is not whole.definition:
            return NO_TEST
        if set(found[1]) <= set(whole.shared):
            return self.apart.test_equal(names)
        if self.model.sandwich:
            return related_test([fit.coefficients.part(found[1]) for fit in fits], int(whole.inference.df))
        gain = whole.best(sorted({*whole.shared, *found[1]})).squares.sum() - whole.inference.fit.residual_length**2
        return deviance_test(gain, (len(fits) - 1) * len(names), whole.inference.s**2, whole.inference.df)

    @property
    def are_parallel(self) -> bool:
        """Whether they are dose curves that differ only in their place."""
        return self.whole.definition.name in DOSE_CURVES and self.whole.own == [_place(self.whole.model)]


def _place(model: CurveModel) -> int:
    grids = model.asked.named.grids if model.asked.named else {}
    return next(j for j, name in enumerate(model.asked.parameters) if grids.get(name) in ("dose", "place"))


def parallel_curves(model: Model) -> SharedCurves:
    if not isinstance(model, CurveModel) or model.asked.name not in DOSE_CURVES:
        raise XlregError(f"POTENCY compares dose curves, so curve must be one of {', '.join(DOSE_CURVES)}.")
    definition, place = model.asked, _place(model)
    if place not in definition.free:
        raise XlregError(f"POTENCY compares the groups' {definition.parameters[place]}, so it cannot be fixed.")
    return SharedCurves(model, ";".join(definition.parameters[j] for j in definition.free if j != place))


@quiet
def potency_table(groups: SharedCurves, reference: str | None = None) -> Table:
    """Each group against the reference: by default one that is called Standard or the like, or else the first."""
    labels, fits, level = groups.labels, groups.whole.fits, groups.model.options.level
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
    return Table.of_rows(fields, [*rows, [curves.PARALLEL, groups.test_equal(groups.whole.names).p]])
