"""The columns of trend(), month(), lag() and their kin are made here, between reading and the design matrix."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.design.time.clock import Clock
from xlreg.design.time.columns import TimeColumns
from xlreg.design.time.labels import SEASON_LEVELS
from xlreg.design.time.steps import TimeStep
from xlreg.design.time.timeline import Timeline, dated_timeline, row_positions, taken
from xlreg.errors import XlregError, quoted
from xlreg.language.terms import SEASONS, Derived, Factor, Gap, columns_read, derived_in
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Cause, Dataset, Entry, Item, Reason, Variable
from xlreg.reading.gaps import without_flags
from xlreg.wording import counted, joined


class TimeTerms:
    """This makes the derived columns, for every input row."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.found = data, TimeColumns(data)

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline(self.found)

    def column(self, name: str) -> Variable:
        """Return any predictor, derived or not."""
        if not isinstance(name, Derived):
            return self.data.every_row[name]
        if name.function == "lag":
            source = self.data.every_row[name.column]
            values = taken(source.values, self.timeline.earlier(name.periods))
            return replace(source, name=name, values=values, address=None, describe_cell=None)
        if not name.column:
            return Variable(name, row_positions(self.found))
        clock = self.clock_of(name)
        return Variable(name, self.at(name, clock.times), SEASON_LEVELS.get(name.function, ()))

    def clock_of(self, name: Derived) -> Clock:
        if name.function == "trend":
            return self.found.in_order(name.column)
        return self.found.read(name.column)

    def step_of(self, name: Derived) -> TimeStep:
        return self.clock_of(name).step(self.found.trusted)

    def at(self, name: Derived, times: Array) -> Array:
        """Return a trend or a season at these times of its own column."""
        clock = self.clock_of(name)
        if name.function in SEASONS:
            return clock.season(name.function, times)
        step = self.step_of(name)
        first = np.nanmin(step.elapsed(clock.times[self.found.records]))  # excluding a row must not move the trend
        return np.asarray(step.elapsed(times) - np.floor(first) + 1)


def with_time_terms(data: Dataset) -> Dataset:
    """Add each derived column to the predictors, and leave out the rows where one has no value."""
    names = derived_in(data.terms)
    if all(name in data.predictors for name in names):
        return data
    if data.replicates > 1:
        raise XlregError(f"{names[0]} cannot be used with replicates. Average them, or stack them in one column.")
    terms, rest = TimeTerms(data), data
    columns = {name: terms.column(name) for name in names}
    for name, column in columns.items():
        why = f"{name} has no value" if name.function == "lag" else f"{quoted(name.column)} is missing"
        cause = Cause.MODEL if name.function == "lag" else Cause.MISSING
        rest = rest.without(Reason(cause, why), np.isnan(column.values[rest.used]))
    derived = {name: column.at(rest.used) for name, column in columns.items()}
    told = [_trend_note(terms, name) for name in names if name.function == "trend" and name.column]
    if any(name.function == "lag" for name in names):
        told.append(_lag_note(terms.timeline))
    notes = (Entry(Item.NOTE, "", note) for note in told)
    return replace(rest, predictors=rest.predictors | derived, notes=(*data.notes, *notes))


def with_lags_transformed(data: Dataset, transform: str | float | None) -> Dataset:
    """A lag of y is on the scale that y is fitted on. ln(y) on its own plain lag would compound without limit."""
    factors = [factor for term in data.terms for factor in term]
    shaped = {factor.column for factor in factors if factor != Factor(factor.column)}
    lags = [name for name in lags_of_y(data) if name not in shaped]
    if transform is None or not lags:
        return data
    new = {
        Factor(name): Factor(name, transform) if isinstance(transform, str) else Factor(name, power=transform)
        for name in lags
    }
    note = Entry(Item.NOTE, "", f"A lag of y is transformed as y is: {joined(each.label for each in new.values())}")
    terms = tuple(tuple(new.get(factor, factor) for factor in term) for term in data.terms)
    return replace(data, terms=terms, notes=(*data.notes, note))


def lags_of_y(data: Dataset) -> list[Derived]:
    return [name for name in derived_in(data.terms) if name.function == "lag" and data.y and name.column == data.y.name]


def input_columns(data: Dataset) -> list[Variable]:
    """Return the columns of x without which the terms would not be the same."""
    names = derived_in(data.terms)
    if not names:
        return list(without_flags(data).predictors.values())
    terms, needed = TimeTerms(data), columns_read(data.terms)
    needed |= {terms.clock_of(name).year for name in names if name.function == "trend" and name.column}
    if any(name.function == "lag" for name in names):
        in_options = {each.name for each in (*data.absorbed, data.cluster) if each}
        needed |= {*terms.found.clocks, terms.timeline.unit} - in_options
    return [variable for name, variable in terms.found.columns.items() if name in needed and not isinstance(name, Gap)]


def order_columns(data: Dataset) -> list[Variable]:
    """Return the columns that put the rows in order of time, for a figure that needs it though no term does."""
    line = dated_timeline(data)
    names = (line.clock.name, line.clock.year, line.unit) if line and line.clock else ()
    group = data.group.name if data.group else ""
    return [each for name, each in line.found.columns.items() if name in names and name != group] if line else []


def _trend_note(terms: TimeTerms, name: Derived) -> str:
    clock = terms.clock_of(name)
    step, times = terms.step_of(name), clock.times[terms.found.trusted & ~np.isnan(clock.times)]
    first = np.nanmin(clock.times[terms.found.records])
    note = f"{name} is 1 at {clock.text(first)}, and rises by 1 every {clock.step_text(step)}"
    if clock.repeats_each_cycle or clock.year:
        note += f", with the years from {quoted(clock.year)}" if clock.year else ", in the order of the rows"
    periods, listed = step.periods(np.unique(times)), step.periods(clock.times[terms.found.records])
    listed = np.unique(listed[(listed >= periods[0]) & (listed <= periods[-1])])  # an excluded row is no gap
    if step.regular and (gaps := round(np.ptp(periods)) + 1 - len(listed)) > 0:
        note += f", counting {counted(gaps, 'missing period')}"
    return f"{note}; rows of the same period share a value" if len(periods) < len(times) else note


def _lag_note(line: Timeline) -> str:
    within = f", within each {quoted(line.unit)}" if line.unit else ""
    if not (line.clock and line.step):
        return f"Lags are from the rows above{within}, which are taken to be earlier"
    note = f"Lags go back by {quoted(line.clock.name)}{within}"
    if not line.step.regular:
        return f"{note}, from one row to the next, as it has no regular step"
    note += f", with a period every {line.clock.step_text(line.step)}"
    return note if line.is_sorted else f"{note}; the rows are not in that order"
