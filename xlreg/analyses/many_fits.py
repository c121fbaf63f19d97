"""REG.GROUPS fits the same model in each group of rows, and REG.RESPONSES for each column of y."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xlreg.analyses.groups import GroupComparison, members_of
from xlreg.errors import XlregError
from xlreg.models.model import Brief, Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import t_p
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.table import Table

LIMITS = ("Lower", "Upper")


def groups_table(model: Model, show: str = "Coefficient", groups: GroupComparison | None = None) -> Table:
    """Fit each group, and then test for each coefficient that it is the same in all."""
    group = model.data.group
    if group is None:
        raise XlregError("GROUPS needs a column that says which group each row is in.")
    members = members_of(group)
    groups = groups or GroupComparison(model, members)
    fields, rows = _rows(model, group.levels, list(map(len, members)), groups.briefs, groups.fits, show)
    chances = [groups.test_equal([name]).p for name in model.names]
    return Table.of_rows([glossary.GROUP, *fields], [*rows, [glossary.GROUPS_EQUAL, "", *chances]])


def responses_table(models: Sequence[Model], show: str = "Coefficient") -> Table:
    if len(set(map(type, models))) > 1:
        raise XlregError("RESPONSES needs columns of one kind: all numbers, or all yes and no.")
    briefs = type(models[0]).briefs(models)
    if not any(briefs):
        models[0].require_fit()
    fields, rows = _rows(
        models[0], [model.y.name for model in models], [model.n for model in models], briefs, models, show
    )
    return Table.of_rows([glossary.RESPONSE, *fields], rows)


def _rows(
    model: Model,
    labels: Sequence[str],
    counts: Sequence[int],
    briefs: Sequence[Brief | None],
    fits: Sequence[Model | None],
    show: str,
) -> tuple[list[Field], list[list[Any]]]:
    fitted = list(filter(None, briefs))
    names = list(dict.fromkeys([*model.names, *(name for brief in fitted for name in brief.names)]))
    figures = list(dict.fromkeys(field for brief in fitted for field in brief.figures) or model.figures)
    rows = []
    for label, count, brief, fit in zip(labels, counts, briefs, fits, strict=True):
        shown = dict(zip(brief.names, _shown(brief, fit, show).tolist(), strict=True)) if brief and fit else {}
        numbers = [shown.get(name, np.nan) for name in names]
        others = [brief.figures.get(field, "") if brief else np.nan for field in figures]
        rows.append([label, count, *numbers, *others])
    return [glossary.OBSERVATIONS, *map(named, names), *figures], rows


def _shown(brief: Brief, fit: Model, show: str) -> Array:
    """Each is what REG.COEF gives. The limits of a curve, and Firth's limits and p, take a search of their own."""
    if show in LIMITS or (show == "p" and isinstance(fit, TermsModel)):
        return np.where(np.isnan(brief.coefficients), np.nan, fit.p if show == "p" else fit.limits[LIMITS.index(show)])
    if show in ("Coefficient", "Std error"):
        return brief.coefficients if show == "Coefficient" else brief.errors
    t = np.where(brief.errors > 0, brief.coefficients / brief.errors, np.nan)
    return t if show == "t" else np.asarray(t_p(t, brief.df))
