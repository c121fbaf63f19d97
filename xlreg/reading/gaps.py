"""With `missing` set to fill, a missing level is a level of its own, and a missing number is its column's mean."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.cells.scan import Mask
from xlreg.errors import Choice, XlregError, listed
from xlreg.language.terms import Gap, gap_in
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.dataset import Dataset, Entry, Item, Variable
from xlreg.reading.left_out import missing
from xlreg.spelling import option_text
from xlreg.wording import joined, notes

MISSING_LEVEL = "(missing)"
FILL = Choice("Fill the gaps", {"missing": "fill"})


def with_gaps_filled(columns: Mapping[str, Variable], used: Mask) -> tuple[dict[str, Variable], tuple[Entry, ...]]:
    """Return the predictors in every row, then a flag for each number that a used row lacks; and a note."""
    gaps = {name: np.isnan(each.values) for name, each in columns.items()}
    is_record = used | ~np.all(list(gaps.values()), axis=0)
    counts = {name: count for name, own in gaps.items() if (count := np.count_nonzero(own & used))}
    filled = dict(columns)
    for name in counts:
        variable, known = columns[name], columns[name].values[used & ~gaps[name]]
        if variable.levels:
            variable = replace(variable, levels=tuple(dict.fromkeys((*variable.levels, MISSING_LEVEL))))
            value = float(variable.levels.index(MISSING_LEVEL))
        else:
            value = known.mean() if len(known) else 0.0
            filled.setdefault(flag := gap_in(name), Variable(flag, gaps[name].astype(float)))
        filled[name] = replace(variable, values=np.where(gaps[name] & is_record, value, variable.values))
    told = joined((f"{count:,} in {name}" for name, count in counts.items()), len(counts))
    return filled, (Entry(Item.NOTE, "", f"Gaps were filled: {told}"),) if counts else ()


def without_flags(data: Dataset) -> Dataset:
    """Keep only the predictors that a user gives."""
    return replace(data, predictors={name: each for name, each in data.predictors.items() if not isinstance(name, Gap)})


def fill_points(data: Dataset, points: dict[str, Array], empty: Mapping[str, Mask], remarks: dict[int, str]) -> None:
    """Fill the gaps of new points in place. Where the fit has met no such gap or level, the point's remark says so.

    A cell that cannot be read as a number is no gap, and a point with no value at all stays as it is.
    """
    is_point = ~np.all(list(empty.values()), axis=0)
    for name, is_empty in empty.items():
        fitted, values, flag = data.predictors[name], points[name].copy(), gap_in(name)
        gaps = np.isnan(values) & is_empty & is_point
        if flag in data.predictors:
            points.setdefault(flag, gaps.astype(float))
        if MISSING_LEVEL in fitted.levels:
            values[gaps] = fitted.levels.index(MISSING_LEVEL)
        if fitted.levels:
            gaps = np.isnan(values) & is_point
            values[gaps] = commonest = np.bincount(fitted.values.astype(np.intp)).argmax()
            remark = f"{name} is taken as {fitted.levels[commonest]}, its commonest level"
        else:
            values[gaps], remark = fitted.values.mean(), f"{name} is taken at its mean"
        points[name] = values
        for at in [] if flag in data.predictors else np.flatnonzero(gaps).tolist():
            remarks[at] = notes(remarks.get(at, ""), remark)


def ask_before_dropping_most(data: Dataset, options: Options) -> None:
    """A row with no y, or without the only predictor, has nothing to add, and so does not count."""
    given = [*data.predictors, *(each.name for variables in data.roles.values() for each in variables)]
    costs = {name: len(data.left_out.get(missing(name), ())) for name in given}
    lost, kept = sum(costs.values()), int(data.used.sum())
    if options.missing or lost <= kept or len(given) < 2:
        return
    can_fill = not options.curve and any(costs[name] for name in data.predictors)
    cure = f", or {option_text('missing', 'fill')} to use them all" if can_fill else ""
    raise XlregError(
        f"{lost:,} of the {lost + kept:,} rows would be left out, for gaps in "
        f"{listed(sorted(filter(costs.get, costs), key=lambda name: -costs[name]))}. "
        f"Give {option_text('missing', 'drop')} to fit only the {kept:,} that are complete{cure}.",
        [*([FILL] if can_fill else []), Choice("Use only the complete rows", {"missing": "drop"})],
    )
