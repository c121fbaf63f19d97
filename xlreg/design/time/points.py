"""A new point for a model with time terms gives its date, and the value of each lag."""

from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.text.dates import DAYS_TO_1904
from xlreg.design.time.clock import Clock, read_clock
from xlreg.design.time.derived_columns import TimeTerms
from xlreg.design.time.labels import CODED, SEASON_LEVELS, coded_days
from xlreg.errors import XlregError, quoted
from xlreg.language.terms import Derived, derived_in
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.columns import Column
from xlreg.reading.dataset import Dataset, Variable
from xlreg.reading.gaps import without_flags
from xlreg.reading.points import finished_points, point_columns, read_like, read_points
from xlreg.reading.values import Context, read_category


def read_new_points(data: Dataset, new_x: Range, options: Options) -> dict[str, Array]:
    """Return a value, or the position of a level, for each predictor at each point; NaN where it is missing."""
    if not derived_in(data.terms):
        return read_points(data, new_x, options)
    terms = TimeTerms(data)
    sources = {name: _source(terms, name) for name in without_flags(data).predictors}
    order = {name: at for at, name in enumerate(data.x_columns)}
    names = sorted(dict.fromkeys(sources.values()), key=lambda name: order.get(name, len(order)))
    inputs = {name: data.predictors.get(name) or data.every_row[name] for name in names}
    x_columns = tuple(dict.fromkeys((*data.x_columns, *names)))
    columns = point_columns(replace(data, predictors=inputs, x_columns=x_columns), new_x)
    context = Context(options, list(columns.values()), data.date1904, faults={})

    sizes = [size for size in data.sizes if size.name in columns]
    points = {size.name: read_like(size, columns[size.name], context) for size in sizes}
    for name, source in sources.items():
        variable, column = data.predictors[name], columns[source]
        if isinstance(name, Derived) and source != name:
            times = _times(terms.clock_of(name), data.every_row[name.column], column, context)
            points[name] = terms.at(name, times)
            if variable.levels:
                points[name] = _as_levels(name, points[name], variable, column)
        else:
            points[name] = read_like(variable, column, context)
    return finished_points(data, points, columns, context)


def _source(terms: TimeTerms, name: str) -> str:
    """Jan alone does not tell the trend, so there a point gives the trend itself."""
    if not isinstance(name, Derived) or name.function == "lag" or not name.column:
        return name
    return name if name.function == "trend" and terms.found.read(name.column).repeats_each_cycle else name.column


def _times(clock: Clock, fitted: Variable, column: Column, context: Context) -> Array:
    if not fitted.levels:
        values = read_like(fitted, column, context)
        if clock.dated and clock.kind in CODED:
            return coded_days(clock.kind, values)
        return values - clock.repeats_each_cycle + (DAYS_TO_1904 if clock.dated and context.date1904 else 0)
    labels = read_category(column)
    new = read_clock(labels, context.date1904)
    times = (
        new.times if new and (new.kind, new.dated) == (clock.kind, clock.dated) else np.full(len(labels.values), np.nan)
    )
    for at in np.flatnonzero(np.isnan(times) & ~np.isnan(labels.values)).tolist():
        raise XlregError(f"In new_x: {column.holding(at)}, which is not a period such as {quoted(fitted.levels[0])}.")
    return times


def _as_levels(name: Derived, places: Array, fitted: Variable, column: Column) -> Array:
    codes = [fitted.levels.index(each) if each in fitted.levels else np.nan for each in SEASON_LEVELS[name.function]]
    values = np.array([*codes, np.nan])[np.nan_to_num(places, nan=-1).astype(np.intp)]
    for at in np.flatnonzero(np.isnan(values) & ~np.isnan(places)).tolist():
        raise XlregError(f"In new_x: {column.holding(at)}, in a {name.function} that the fitted rows do not have.")
    return values
