"""A table becomes one or more series, each with a value or a gap for every period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.design.time.columns import Positions, TimeColumns, codes_of, first_repeat
from xlreg.design.time.steps import SECONDS, weekdays
from xlreg.design.time.summing import Sums, sum_choices
from xlreg.design.time.timeline import Timeline, taken
from xlreg.errors import Choice, XlregError, quoted
from xlreg.language.terms import Derived, Factor, term_label
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Dataset, Variable
from xlreg.spelling import option_text

FEWEST_AHEAD = 3
FEWEST_DAYS = 5  # over which an hour of the day must never occur, to count as closed


@dataclass(frozen=True)
class History:
    """Its arrays run from the first value to the last row that awaits one."""

    name: str
    variable: Variable  # the column that it comes from
    y: Array  # NaN in a gap
    times: Array  # NaN for a period that has no row
    positions: Positions  # of each period among the input rows, or -1
    x: Array  # a column for each known predictor, or each level of one

    @cached_property
    def length(self) -> int:
        """Return the number of periods up to the last value."""
        return int(np.flatnonzero(~np.isnan(self.y)).max(initial=-1)) + 1

    @property
    def rows_to_come(self) -> Positions:
        return self.length + np.flatnonzero(self.positions[self.length :] >= 0)


class SeriesTable:
    """The data sets are those of one table, one for each column of y. `summed_by` is the value of the option sum."""

    def __init__(self, datasets: Sequence[Dataset], summed_by: str | None = None) -> None:
        self.datasets, self.data = datasets, datasets[0]
        self.line = line = Timeline(TimeColumns(self.data))
        self.unit = self.data.group.name if self.data.group else "" if summed_by else line.unit
        self.series = codes_of(line.found.columns[self.unit]) if self.unit else np.zeros_like(line.series)
        self.sums = Sums(line, summed_by) if summed_by else None
        self.calendar = self.sums.calendar if self.sums else line.calendar
        self._following: dict[tuple[float, int], tuple[Positions, Array]] = {}

    @cached_property
    def predictors(self) -> list[str]:
        """Return every column of x that does not tell the time or the series. Rows that are added up have none."""
        for term in self.data.terms:
            if term != (Factor(term[0].column),) or (isinstance(term[0].column, Derived) and term[0].column.column):
                raise XlregError(
                    f"Smoothing takes whole columns as its predictors, and {quoted(term_label(term))} is not one. "
                    f"For a regression on these terms, leave out {option_text('model')}."
                )
        names = [name for name in self.data.predictors if not isinstance(name, Derived)]
        return [] if self.sums else [name for name in names if name not in (self.unit, *self.line.found.clocks)]

    @cached_property
    def columns(self) -> dict[tuple[str, str], Array]:
        """Return the predictors in every row, by name and level. A category's first level has no column."""
        columns = {}
        for name in self.predictors:
            variable = self.data.every_row[name]
            if not variable.levels:
                columns[name, ""] = variable.values
            for code, level in enumerate(variable.levels[1:], 1):
                columns[name, level] = np.where(np.isnan(variable.values), np.nan, variable.values == code)
        if len(columns) > limits.SMOOTHING_PREDICTORS:
            raise XlregError(
                f"The predictors have {len(columns):,} coefficients, and smoothing takes up to "
                f"{limits.SMOOTHING_PREDICTORS}. Leave some columns out of x."
            )
        return columns

    @cached_property
    def _rows(self) -> np.ndarray:
        return np.asarray(self.line.found.trusted & ~np.isnan(self.line.times) & (self.series >= 0))

    @cached_property
    def irregularity(self) -> str:
        """Tell why the rows are not one period each; empty if they are."""
        clock, line = self.line.clock, self.line
        if self.sums or clock is None:
            return ""
        if repeat := first_repeat(self.series, line.times, self._rows):
            first, second = self.data.rows[list(repeat)]
            when = clock.text(line.times[repeat[0]])
            return f"{quoted(clock.name)} is {when} in both row {first} and row {second}."
        return "" if self.calendar.step.regular else f"The times in {quoted(clock.name)} have no regular step."

    def _refuse_irregular(self) -> None:
        line = self.line
        if line.clock:
            line.found.read(line.clock.name)  # a label that is no period must not cost its row in silence
        elif line.found.clocks and not line.found.rows_run_forward():
            line.found.in_order(next(iter(line.found.clocks)))
        if not self.irregularity:
            return
        choices = sum_choices(line)
        cure = (
            f"To add up the rows of each period, give {option_text('sum', choices[0].options['sum'])}."
            if choices
            else ""
        )
        raise XlregError(
            f"{self.irregularity} A forecast needs one row for each period. {cure or 'Add such rows together.'} "
            f"If the rows belong to different series, name their column in {option_text('group')}.",
            choices,
        )

    @cached_property
    def histories(self) -> list[History]:
        self._refuse_irregular()
        rows = np.flatnonzero(self._rows)
        rows = rows[np.lexsort((self.line.times[rows], self.series[rows]))]
        members = np.split(rows, np.flatnonzero(np.diff(self.series[rows])) + 1)
        periods = np.round(self.calendar.step.periods(self.line.times)) if self.line.clock else self.line.periods
        self._refuse_length(periods, members)
        labels = self.line.labels_of(self.unit, self.series[[each[0] for each in members]])
        x = np.reshape(list(self.columns.values()), (len(self.columns), len(periods))).T
        return [history for data in self.datasets for history in self._of_y(data, members, labels, periods, x)]

    def _refuse_length(self, periods: Array, members: list[Positions]) -> None:
        spans = [periods[rows[-1]] - periods[rows[0]] + 1 for rows in members]
        listed = np.unique(periods[self._rows])
        for gap, period in ((listed[1:2] - listed[0], listed[0]), (listed[-1] - listed[-2:-1], listed[-1])):
            if len(listed) > 3 and gap[0] > max(np.ptp(listed) - gap[0], 2 * self.calendar.cycle):
                at = int(np.flatnonzero(self._rows & (periods == period))[0])
                raise XlregError(
                    f"Row {self.data.rows[at]} is for {self.calendar.text(self.line.times[at])}, far from all the "
                    f"others. Correct its date, or leave it out with {option_text('exclude')}."
                )
        if max(spans) > limits.SMOOTHED_PERIODS or sum(spans) * len(self.datasets) > limits.SMOOTHED_CELLS:
            raise XlregError(
                f"Smoothing takes up to {limits.SMOOTHED_PERIODS:,} periods in a series, and "
                f"{limits.SMOOTHED_CELLS:,} in all. Give fewer, or add them up with {option_text('sum')}.",
                sum_choices(self.line),
            )

    def _of_y(
        self, data: Dataset, members: list[Positions], labels: list[str], periods: Array, x: Array
    ) -> Iterator[History]:
        assert data.y
        if data.y.levels:
            raise XlregError(f"Smoothing needs numbers, and {quoted(data.y.name)} holds words.")
        y = np.where(np.isnan(x).any(axis=1), np.nan, data.every_row[data.y.name].values)
        for label, rows in zip(labels, members, strict=True):
            name = f"{label}: {data.y.name}" if label and len(self.datasets) > 1 else label or data.y.name
            if self.sums:
                times, totals = self.sums.of_rows(rows, y)
                yield History(name, data.y, totals, times, np.full(len(times), -1), np.empty((len(times), 0)))
                continue
            rows = rows[_start(y[rows]) :]
            places = (periods[rows] - periods[rows[0]]).astype(np.intp)
            positions = np.full(places[-1] + 1, -1)
            positions[places] = rows
            own_y, own_times, own_x = (taken(each, positions) for each in (y, self.line.times, x))
            yield History(name, data.y, own_y, own_times, positions, own_x)

    def to_come(self, history: History, count: int | None) -> tuple[Positions, Array]:
        """Return the periods to forecast, and their times. By default, those await a value, or are one cycle."""
        rows = history.rows_to_come
        if self.predictors and len(rows) < (count or 1):
            raise self._unknown_predictors(history, len(rows))
        if self.predictors or (count is None and len(rows)):
            return rows[:count], history.times[rows[:count]]
        key = float(history.times[history.length - 1]), count or self.usual_count
        if key not in self._following:
            self._following[key] = self._after(*key)
        steps, times = self._following[key]
        return history.length + steps, times

    @cached_property
    def usual_count(self) -> int:
        """Return one cycle, unless the history is shorter than that."""
        times = self.sums.times if self.sums else np.unique(self.line.times[self._rows])
        return max(FEWEST_AHEAD, self.calendar.cycle if len(times) >= self.calendar.cycle else len(times) // 4)

    def _after(self, time: float, count: int) -> tuple[Positions, Array]:
        """Hourly data may skip nights and weekends, and then so does its forecast."""
        step, seen = self.calendar.step, self.line.times[self._rows]
        if step.unit != "second" or np.ptp(seen) < FEWEST_DAYS:
            return np.arange(count), step.after(time, count)
        hours, days = np.unique(np.round(seen % 1 * SECONDS)), np.unique(weekdays(seen))
        if np.ptp(seen) < 12:  # every day of the week has not yet had two chances
            days = np.arange(7.0)
        times = step.after(time, min(int((count + len(hours)) * 7 * SECONDS / step.size / len(hours)) + count, 10**6))
        times = np.round(times * SECONDS) / SECONDS
        is_open = np.isin(np.round(times % 1 * SECONDS), hours) & np.isin(weekdays(times), days)
        steps = np.flatnonzero(is_open)[:count] if SECONDS % step.size == 0 else np.arange(count)
        return steps, times[steps]

    def _unknown_predictors(self, history: History, given: int) -> XlregError:
        names = ", ".join(map(quoted, self.predictors[:3]))
        whose = f" of {quoted(history.name)}" if self.unit else ""
        cause = f"The forecast{whose} needs {names} for each period to come"
        if given:
            cause += f", and has rows for only {given:,}"
        times = [name for name in (*self.line.found.clocks, self.unit) if name in self.data.x_columns]
        choices = [Choice(f"Forecast {given:,} periods", {"ahead": given})] if given else []
        return XlregError(
            f"{cause}. Add a row at the foot for each forecast, with {quoted(history.variable.name)} empty. "
            "Or give x only the dates.",
            [*choices, Choice("Forecast from the dates alone", {"x": "; ".join(times)})] if times else choices,
        )


def _start(y: Array) -> int:
    """Find the first value, or the first above zero where zeros stand for the time before a product's launch."""
    known, sold = np.flatnonzero(~np.isnan(y)), np.flatnonzero(np.nan_to_num(y))
    if not len(known):
        return 0
    is_launch = len(sold) >= 6 and sold[0] - known[0] >= 3 and not (y[sold[0] :] == 0).any()
    return int(sold[0] if is_launch else known[0])
