"""A regression forecasts rows that are held out, rows that await their y, or periods past the last."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.cells.text.dates import DAYS_TO_1904
from xlreg.design.time.clock import Clock
from xlreg.design.time.columns import Positions
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.design.time.steps import months
from xlreg.design.time.timeline import row_positions, steps_of, taken
from xlreg.errors import XlregError, quoted
from xlreg.language.terms import SEASONS, Derived, derived_in
from xlreg.language.tokens import bracketed
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Variable
from xlreg.wording import counted


class Targets(NamedTuple):
    columns: dict[str, Variable]  # the predictors, and any exposure, trials or absorbed categories
    fed_from: dict[Derived, Positions]  # for each lag of y, the target whose forecast it is; -1 where y is known
    series: Positions
    times: Array  # on the timeline's clock; or the rows' positions, where there is none
    weights: dict[str, Array]  # if they are a column. Only the intervals need them.


def is_about_time(terms: TimeTerms) -> bool:
    """Tell whether the model uses time. A date that merely stands in the table does not make it a series."""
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


def rows_to_come(terms: TimeTerms) -> Positions:
    """Return the rows after the last y, in the order of time. Where the newest is first, they are at the top."""
    data, line = terms.data, terms.timeline
    assert data.y
    has_y = ~np.isnan(data.every_row[data.y.name].values) & terms.found.records
    if not is_about_time(terms) or line.clock is None:
        series = line.series if derived_in(data.terms) else np.zeros_like(line.series)
        times = row_positions(terms.found)
    else:
        series, times = line.series, line.times
    latest = np.full(series.max() + 2, -np.inf)
    np.fmax.at(latest, series[has_y & terms.found.trusted], times[has_y & terms.found.trusted])
    is_at_foot = np.arange(len(has_y)) > np.flatnonzero(has_y)[-1]
    is_later = (times > latest[series]) | (is_at_foot & (times == latest[series]))
    rows = np.flatnonzero(~has_y & terms.found.trusted & is_later)
    return rows[np.argsort(times[rows], kind="stable")]


def future_targets(terms: TimeTerms, periods: int | None) -> Targets:
    """With no number of periods, the targets are all the rows that await their y."""
    if (periods or 0) > limits.FORECAST_PERIODS:
        raise XlregError(f"{periods:,} periods is past the limit of {limits.FORECAST_PERIODS:,}.")
    _refuse_backward_trend(terms)
    rows = rows_to_come(terms)
    if periods is None and not len(rows):
        raise XlregError("No row at the foot has an empty y. Add such rows, or give a number of periods.")
    if periods is None:
        return row_targets(terms, rows)
    rows = rows[steps_of(terms.timeline.series[rows], terms.timeline.times[rows]) <= periods]
    given = len(np.unique(terms.timeline.times[rows]))
    return row_targets(terms, rows) if given >= periods else _NewPeriods(terms, periods, given).targets()


def _refuse_backward_trend(terms: TimeTerms) -> None:
    line = terms.timeline
    if line.clock and not line.is_sorted and any(not name.column for name in derived_in(terms.data.terms)):
        name = line.clock.name
        raise XlregError(f"trend() counts rows, but they are not in the order of {quoted(name)}. Use trend({name}).")


class _NewPeriods:
    """This makes the periods that follow each series' last y, from the calendar and from the past."""

    def __init__(self, terms: TimeTerms, count: int, given: int) -> None:
        self.terms, self.data, self.line, self.given = terms, terms.data, terms.timeline, given
        clock, step, lasts = self.line.clock, self.line.step, self._last_rows()
        if clock and step and not step.regular:
            raise self._refusal(f"The times in {quoted(clock.name)} have no regular step, so the next are unknown")
        if len(lasts) * count > limits.SHEET_ROWS:
            raise XlregError(
                f"{count:,} periods of {len(lasts):,} series is past the limit of {limits.SHEET_ROWS:,} rows."
            )
        self.last, self.ahead = lasts.repeat(count), np.tile(np.arange(1, count + 1), len(lasts))
        ends, which = np.unique_inverse(self.line.times[lasts])
        following = [step.after(end, count) if step else end + self.ahead[:count] for end in ends.tolist()]
        self.times = np.array(following)[which].ravel()

    def _last_rows(self) -> Positions:
        """One stands for all the series, where the model cannot tell them apart."""
        data, line = self.data, self.line
        assert data.y
        rows = np.flatnonzero(~np.isnan(data.every_row[data.y.name].values + line.times))
        if lags_of_y(data):  # an excluded last value cannot feed the next, so it is forecast too
            rows = rows[self.terms.found.trusted[rows]]
        has_lags = any(name.function == "lag" for name in derived_in(data.terms))
        has_units = line.unit in data.point_columns
        series = line.series if has_lags or has_units else np.zeros_like(line.series)
        rows = rows[np.lexsort((line.times[rows], series[rows]))]
        return np.asarray(rows[np.diff(series[rows], append=-1) != 0])

    def targets(self) -> Targets:
        names = [*self.data.predictors, *(each.name for each in (self.data.exposure, *self.data.absorbed) if each)]
        columns = {name: replace(self.terms.column(name), values=self._values(name)) for name in names}
        place = np.arange(len(self.ahead))
        fed_from = {
            name: np.where(self.ahead > name.periods, place - name.periods, -1) for name in lags_of_y(self.data)
        }
        return Targets(columns, fed_from, self.line.series[self.last], self.times, {})

    def _values(self, name: str) -> Array:
        if not isinstance(name, Derived):
            variable = self.data.every_row[name]
            return variable.values[self.last] if name == self.line.unit else self._plain(variable)
        if name.function == "lag":
            return self._lagged(name)
        if not name.column:
            return np.asarray(row_positions(self.terms.found)[self.last] + self.ahead)
        times, clock = self._times_of(name.column), self.line.clock
        if name.function in SEASONS and clock and clock.name == name.column:  # its times may have gained their years
            return clock.season(name.function, times)
        return self.terms.at(name, times)

    def _lagged(self, name: Derived) -> Array:
        earlier = self.line.find(self.line.series[self.last], self.line.periods[self.last] + self.ahead - name.periods)
        values = taken(self.data.every_row[name.column].values, earlier)
        if name not in lags_of_y(self.data) and np.isnan(values[self.ahead > name.periods]).any():
            raise self._unknown(name.column)
        return values

    def _times_of(self, name: str) -> Array:
        clock = self.line.clock
        if clock and name == clock.name:
            return self.times
        if clock and name == clock.year:
            return months(self.times) // 12 + 1970
        raise self._unknown(name)

    def _plain(self, variable: Variable) -> Array:
        """Carry on a column of time that is a predictor as it stands."""
        times, clock = self._times_of(variable.name), self.line.clock
        assert clock
        own = self.terms.found.clocks[variable.name]
        if own.kind in ("date", "number"):
            return times - (DAYS_TO_1904 if self.data.date1904 and own.dated else 0)
        if not own.repeats_each_cycle:
            raise self._unknown(variable.name)
        return _by_season(own, variable)[clock.season(own.kind, times).astype(np.intp)]

    def _unknown(self, name: str) -> XlregError:
        rows = f", and it is given for only {counted(self.given, 'period')}" if self.given else ""
        is_alone = list(self.data.predictors) == [name]
        cure = f"If it counts time, use the term trend({bracketed(name)})." if is_alone else "Or go without it."
        return XlregError(f"{self._refusal(f'The model needs {quoted(name)} for each period to come{rows}')} {cure}")

    def _refusal(self, cause: str) -> XlregError:
        assert self.data.y
        return XlregError(f"{cause}. Add a row at the foot for each forecast, with {quoted(self.data.y.name)} empty.")


def _by_season(clock: Clock, variable: Variable) -> Array:
    """Return the column's own value for each month, quarter or weekday."""
    known, values = ~np.isnan(clock.times), np.full(12, np.nan)
    values[clock.season(clock.kind, clock.times[known]).astype(np.intp)] = variable.values[known]
    return values
