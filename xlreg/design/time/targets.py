"""What is to be forecast: rows that are held out, rows with no y yet, or periods past the end of the table."""

from dataclasses import dataclass, field, replace

import numpy as np

from xlreg.design.time.columns import Positions
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.language.terms import derived_in
from xlreg.language.time_terms import Derived
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Variable


@dataclass(frozen=True)
class Targets:
    columns: dict[str, Variable]  # the predictors, and any exposure, trials or absorbed categories
    fed_from: dict[Derived, Positions]  # for each lag of y, the target whose forecast it is; -1 where y is known
    series: Positions
    times: Array  # on the timeline's clock; or the rows' positions, where there is none
    weights: dict[str, Array] = field(default_factory=dict)  # if they are a column. Only the intervals need them.


def is_about_time(terms: TimeTerms) -> bool:
    """Whether the model uses time. A date that merely stands in the table does not make it a series."""
    data = terms.data
    if derived_in(data.terms):
        return True
    clock = terms.timeline.clock
    return bool(clock and clock.name in data.predictors and not terms.timeline.repeat)


def row_targets(terms: TimeTerms, rows: Positions) -> Targets:
    data, line = terms.data, terms.timeline
    others = [each.name for each in (data.exposure, data.trials, *data.absorbed) if each]
    whole = {name: terms.column(name) for name in (*data.predictors, *others)}
    place = np.full(len(data.rows) + 1, -1)  # the last is for "no row"
    place[rows] = np.arange(len(rows))
    return Targets(
        {name: replace(variable, values=variable.values[rows]) for name, variable in whole.items()},
        {name: place[line.earlier(name.periods)[rows]] for name in lags_of_y(data)},
        line.series[rows],
        line.times[rows],
        {data.weights.name: data.every_row[data.weights.name].values[rows]} if data.weights else {},
    )


def steps_of(series: Positions, times: Array) -> Positions:
    """1 for each series' first time, 2 for its second, and so on."""
    order = np.lexsort((times, series))
    running = np.cumsum(np.diff(times[order], prepend=np.inf) != 0)
    steps = np.empty(len(order), np.intp)
    steps[order] = running - running[np.searchsorted(series[order], series[order])] + 1
    return steps
