"""The same model many times over: in each group of rows, or for each column of y."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xlreg.analyses.groups import GroupComparison, members_of
from xlreg.errors import XlregError
from xlreg.models.model import Brief, Model
from xlreg.numerics.distributions import t_p
from xlreg.numerics.precise import Array, quiet
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.table import Table

LIMITS = ("Lower", "Upper")


def groups_table(model: Model, show: str = "Coefficient", groups: GroupComparison | None = None) -> Table:
    """A fit for each group, then a test for each coefficient that it is the same in all."""
    group = model.data.group
    if group is None:
        raise XlregError("GROUPS needs a column that says which group each row is in.")
    members = members_of(group)
    groups = groups or GroupComparison(model, members)
    briefs = _with_limits(groups.briefs, groups.fits) if show in LIMITS else groups.briefs
    fields, rows = _rows(model, group.levels, list(map(len, members)), briefs, show)
    chances = [groups.test_equal([name]).p for name in model.names]
    return Table.of_rows([glossary.GROUP, *fields], [*rows, [glossary.GROUPS_EQUAL, "", *chances]])


def responses_table(models: Sequence[Model], show: str = "Coefficient") -> Table:
    if len(set(map(type, models))) > 1:
        raise XlregError("RESPONSES needs columns of one kind: all numbers, or all yes and no.")
    briefs = type(models[0]).briefs(models)
    if not any(briefs):
        models[0].require_fit()
    briefs = _with_limits(briefs, models) if show in LIMITS else briefs
    fields, rows = _rows(models[0], [model.y.name for model in models], [model.n for model in models], briefs, show)
    return Table.of_rows([glossary.RESPONSE, *fields], rows)


def _with_limits(briefs: Sequence[Brief | None], fits: Sequence[Model | None]) -> list[Brief | None]:
    """They are those of REG.COEF, which for a curve or for Firth's estimates take a search of their own."""
    return [
        brief._replace(limits=np.where(np.isnan(brief.coefficients), np.nan, fit.limits)) if brief and fit else None
        for brief, fit in zip(briefs, fits, strict=True)
    ]


def _rows(
    model: Model, labels: Sequence[str], counts: Sequence[int], briefs: Sequence[Brief | None], show: str
) -> tuple[list[Field], list[list[Any]]]:
    fitted = list(filter(None, briefs))
    names = list(dict.fromkeys([*model.names, *(name for brief in fitted for name in brief.names)]))
    figures = list(dict.fromkeys(field for brief in fitted for field in brief.figures) or model.figures)
    rows = []
    for label, count, brief in zip(labels, counts, briefs, strict=True):
        shown = dict(zip(brief.names, _shown(brief, show).tolist(), strict=True)) if brief else {}
        numbers = [shown.get(name, np.nan) for name in names]
        others = [brief.figures.get(field, "") if brief else np.nan for field in figures]
        rows.append([label, brief.observations if brief else count, *numbers, *others])
    return [glossary.OBSERVATIONS, *map(named, names), *figures], rows


@quiet
def _shown(brief: Brief, show: str) -> Array:
    if brief.limits is not None:
        return np.asarray(brief.limits[LIMITS.index(show)])
    if show in ("Coefficient", "Std error"):
        return brief.coefficients if show == "Coefficient" else brief.errors
    t = np.where(brief.errors > 0, brief.coefficients / brief.errors, np.nan)
    return t if show == "t" else np.asarray(t_p(t, brief.df))
