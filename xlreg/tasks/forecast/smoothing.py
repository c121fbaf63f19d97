"""Smoothing is the usual model of a series. It forecasts and tests all of a table's series at once."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.design.time.columns import Positions
from xlreg.design.time.histories import History, SeriesTable
from xlreg.errors import FitError, XlregError, quoted
from xlreg.finding.selection import Selection
from xlreg.models.smoothing.fits import SeriesFit, fit_histories, shortfall
from xlreg.numerics.precise import Array
from xlreg.numerics.smoothing.forecasts import Smoothed
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.tasks.forecast.outlook import Outlook, Past, Total, Trial, best_naive, figures_of

# These say how the cells are read, or what is shown. Any other option describes a regression, and so asks for one.
NEUTRAL_OPTIONS = ("level", "exclude", "header", "totals", "decimal", "dates", "hidden", "sum", "categories", "stacked")
FEWEST_TESTED = 2  # periods, in a test that nobody asked for

Plan = tuple[History, Positions, Array]  # what to fit, and the periods to forecast with their times


class Result(NamedTuple):
    name: str
    failure: str = ""
    fit: SeriesFit | None = None
    outlook: Outlook | None = None
    trial: Trial | None = None


def leaves_model_open(options: Options) -> bool:
    changed = (each.name for each in fields(options) if getattr(options, each.name) != each.default)
    return all(name in NEUTRAL_OPTIONS for name in changed)


def is_series(data: Dataset, is_tested: bool = False) -> bool:
    """Tell whether a table tells the time, and its rows are periods or are to be added up into periods.

    Rows at uneven dates that await a y or are tested belong to a regression, and so do test rows among the others.
    """
    table = SeriesTable([data])
    line, y = table.line, data.y
    if not (line.found.clocks and y and not y.levels):
        return False
    if data.test is not None:
        tested, fitted = (line.times[data.used & (data.test == is_test)] for is_test in (True, False))
        if tested.min(initial=np.inf) <= fitted.max(initial=-np.inf):
            return False
    awaits_y = np.isnan(data.every_row[y.name].values[line.found.trusted & ~np.isnan(line.times)][-1:]).any()
    return not (table.irregularity and (awaits_y or is_tested))


def with_smoothing(selection: Selection, data: Dataset) -> Selection | None:
    """A report also smooths rows that have no dates, unless some await a y from their predictors."""
    options = selection.options
    if not isinstance(options.terms, str):  # these terms only stood in for labels such as 2021 Q1
        options = replace(options, terms=None)
    if not (leaves_model_open(options) and data.y and not data.y.levels):
        return None
    if options.sum or is_series(data) or not np.isnan(data.every_row[data.y.name].values[-1]):
        return replace(selection, options=replace(options, model="smoothing"))
    return None


def forecasts_of(table: SeriesTable, count: int | None, level: float) -> list[Result]:
    if (count or 0) > limits.FORECAST_PERIODS:
        raise XlregError(f"{count:,} periods is past the limit of {limits.FORECAST_PERIODS:,}.")
    if (count or 0) * len(table.histories) >= limits.SHEET_ROWS:
        raise XlregError(
            f"{count:,} periods of {len(table.histories):,} series is past the limit of {limits.SHEET_ROWS:,} rows."
        )
    return _carried_out(table, lambda history: (history, *table.to_come(history, count)), level)


def trials_of(table: SeriesTable, test: object, level: float) -> list[Result]:
    """`test` is a number of last values. Cells that mark rows were read with the data. By default it is one cycle."""

    def plan(history: History) -> Plan:
        periods, y = _periods_to_test(table, history, test), history.y.copy()
        y[periods] = np.nan
        _require_enough(rest := replace(history, y=y), "Without the test rows, ")
        return rest, periods, history.times[periods]

    results = zip(table.histories, _carried_out(table, plan, level), strict=True)
    return [
        each._replace(trial=_trial(table, whole, each.fit, each.outlook)) if each.fit and each.outlook else each
        for whole, each in results
    ]


def _require_enough(history: History, context: str = "") -> None:
    if cause := shortfall(history):
        raise FitError(f"{context}{quoted(history.name)} cannot be forecast. {cause}.")


def _periods_to_test(table: SeriesTable, history: History, test: object) -> Positions:
    known = np.flatnonzero(~np.isnan(history.y))
    if test is None:
        count = min(table.usual_count, len(known) // 3)
        if count < FEWEST_TESTED:
            raise FitError(f"{quoted(history.name)} has too few values to test on.")
        return known[-count:]
    if isinstance(test, int):
        return known[-test:]
    if table.sums or table.data.test is None:
        raise XlregError("Rows that are added up cannot be marked for a test. Give a number of last periods.")
    marked = known[table.data.test[history.positions[known]]]
    if not len(marked):
        raise XlregError("No row that is used is marked as a test row. Put TRUE beside each row to test on.")
    if not np.array_equal(marked, known[-len(marked) :]):
        raise XlregError("A forecast is tested on its latest periods, but earlier rows are marked. Mark the latest.")
    return marked


def _carried_out(table: SeriesTable, plan_for: Callable[[History], Plan], level: float) -> list[Result]:
    """A series that cannot be forecast costs only its own result, unless none can."""
    plans: list[Plan | XlregError] = []
    for history in table.histories:
        try:
            _require_enough(history)
            plans.append(plan_for(history))
        except XlregError as error:
            plans.append(error)
    possible = [plan for plan in plans if isinstance(plan, tuple)]
    if not possible:
        raise max((plan for plan in plans if isinstance(plan, XlregError)), key=lambda error: len(error.choices))
    fits = iter(fit_histories(table, [plan[0] for plan in possible], [int(plan[1][-1]) + 1 for plan in possible]))
    limits_of = cache(partial(Smoothed.limits, level=level))
    results = []
    for history, plan in zip(table.histories, plans, strict=True):
        if isinstance(plan, XlregError):
            results.append(Result(history.name, str(plan)))
            continue
        fit, (_, periods, times) = next(fits), plan
        lower, upper = (limit[periods, fit.column] for limit in limits_of(fit.batch))
        values, notes = fit.expected[periods], list(_notes(table, fit, periods))
        total = partial(_total, fit, periods[np.isfinite(values)], level)
        past = _past(table, fit.history)
        outlook = Outlook(
            history.name, history.variable, table.calendar, level, past, times, values, lower, upper, notes, total
        )
        results.append(Result(history.name, fit=fit, outlook=outlook))
    return results


def _past(table: SeriesTable, history: History) -> Past:
    known = ~np.isnan(history.y)
    return Past(
        history.times[known], history.y[known], None if table.sums else table.data.rows[history.positions[known]]
    )


def _total(fit: SeriesFit, periods: Positions, level: float) -> Total:
    margin = fit.batch.total_margin(fit.column, periods, level) if len(periods) else np.nan
    return Total(float(fit.expected[periods].sum()), margin, float(fit.batch.least[fit.column]))


def _notes(table: SeriesTable, fit: SeriesFit, periods: Positions) -> Iterator[str]:
    history, notes = fit.history, np.full(len(periods), "", object)
    for (name, level), values in reversed(list(zip(table.columns, history.x.T, strict=True))):
        seen, new = values[~np.isnan(history.y)], values[periods]
        is_outside = (new < seen.min()) | (new > seen.max())
        span = f"{name} is outside the data ({seen.min():.6g} to {seen.max():.6g})"
        notes[is_outside] = f"No earlier row has this {name}" if level else f"Extrapolation: {span}"
        notes[np.isnan(new)] = f"{name} is missing"
    first = [notes[0]] if notes[0] else []
    if history.length - 1 in fit.spikes:
        first.append("The last value is taken for a one-off, and passed over")
    if table.sums:
        first += [f"{table.calendar.text(time)} is incomplete, and left out" for time in table.sums.partial]
    yield "; ".join(first)
    yield from notes[1:]


def _trial(table: SeriesTable, whole: History, fit: SeriesFit, outlook: Outlook) -> Trial:
    is_fitted = ~np.isnan(fit.history.y)
    periods, fitted = np.flatnonzero(~np.isnan(whole.y) & ~is_fitted), np.flatnonzero(is_fitted)
    observed = whole.y[periods]
    return Trial(
        observed,
        outlook.values,
        None if table.sums else table.data.rows[whole.positions[periods]],
        figures_of(observed, outlook.values),
        figures_of(whole.y[fitted], fit.expected[fitted]),
        outlook,
        best_naive(table.calendar, outlook.repeating, observed),
        ["The model is smoothing, so each fitted row was predicted only one period ahead."],
    )
