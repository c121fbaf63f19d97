"""An honest test: rows are kept from the fit, and then predicted."""

from functools import cached_property

import numpy as np

from xlreg.design.time.columns import Positions
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.design.time.targets import is_about_time, row_targets
from xlreg.errors import FitError, XlregError
from xlreg.models.model import Model
from xlreg.numerics.precise import Array, quiet
from xlreg.reading.dataset import Cause, Dataset, Reason
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts
from xlreg.results.table import Table
from xlreg.tasks.forecast.naive import naive_forecast
from xlreg.tasks.forecast.regression import Forecast
from xlreg.tasks.forecast.totals import Total, total_of
from xlreg.wording import counted

FOLDS = 10
HELD_OUT = Reason(Cause.EXCLUDED, "a test row")
SEES_TEST = Reason(Cause.EXCLUDED, "its lag is in a test row")


def rows_to_test(terms: TimeTerms, count: int | None) -> Positions:
    """The marked rows, or else the last so many. In a series, those are the latest, wherever they stand."""
    data = terms.data
    used = np.flatnonzero(data.used)
    if count is None:
        assert data.test is not None
        rows = used[data.test[used]]
    else:
        in_order = used[np.argsort(terms.timeline.times[used], kind="stable")] if is_about_time(terms) else used
        rows = np.sort(in_order[-count:])
    if not len(rows):
        raise XlregError("No row that is used is marked as a test row. Put TRUE beside each row to test on.")
    if len(rows) == len(used):
        raise FitError(f"All {counted(len(used), 'row')} would be test rows, which leaves none to fit. Test on fewer.")
    return rows


def without_rows(terms: TimeTerms, rows: Positions) -> Dataset:
    """Nothing of these rows' y is left, not even as another row's lag."""
    is_test = np.zeros(len(terms.data.rows) + 1, bool)  # the last is for "no row"
    is_test[rows] = True
    rest = terms.data.without(HELD_OUT, is_test[:-1][terms.data.used])
    for name in lags_of_y(rest):
        rest = rest.without(SEES_TEST, is_test[terms.timeline.earlier(name.periods)][rest.used])
    return rest


def held_out_forecast(model: Model, terms: TimeTerms, rows: Positions) -> Forecast:
    try:
        forecast = Forecast(type(model)(without_rows(terms, rows), model.options), row_targets(terms, rows))
        forecast.values  # noqa: B018  # so that a failure is explained here
    except FitError as error:
        raise FitError(f"Without the test rows, the model cannot be fitted. {error}") from None
    return forecast


class Validation:
    """On the last rows or the marked ones; with neither, on every row, in ten folds."""

    def __init__(self, model: Model, test: object = None) -> None:
        """A `test` that is cells or a name was read with the data."""
        self.model, self.terms = model, TimeTerms(model.data)
        self.count = test if isinstance(test, int) else None
        self.forecast: Forecast | None = None
        if test is None:
            self.rows = np.flatnonzero(model.data.used)
            self.predicted = np.empty(model.n)
            for fold in range(min(FOLDS, model.n)):
                self.predicted[fold::FOLDS] = held_out_forecast(model, self.terms, self.rows[fold::FOLDS]).values
        else:
            self.rows = rows_to_test(self.terms, self.count)
            self.forecast = held_out_forecast(model, self.terms, self.rows)
            self.predicted = self.forecast.values
        self.fitted = self.forecast.model if self.forecast else model
        self.observed = model.lined_up(model.response)[self.rows]
        self.known = np.isfinite(self.predicted)
        if not self.known.any():
            cause = self.forecast.notes()[0] if self.forecast else "Each has a level that no other row has"
            raise FitError(f"No test row can be predicted. {cause}.")

    @cached_property
    def _sizes(self) -> Array:
        """Each test row's part in a total. A share of trials counts as so many events."""
        trials = self.model.data.trials
        return self.known * (self.model.lined_up(trials.values)[self.rows] if trials else 1.0)

    @cached_property
    @quiet
    def naive(self) -> tuple[str, dict[Field, float]]:
        """What the naive forecast of a series is, and its errors on the same rows."""
        if self.forecast is None or self.forecast.is_yes_or_no or not is_about_time(self.terms):
            return "", {}
        past = np.full(len(self.model.data.rows), np.nan)
        past[self.model.data.used] = self.model.response
        past[self.rows] = np.nan
        name, values = naive_forecast(self.terms.timeline, past, self.rows[self.known], self.observed[self.known])
        errors = _errors(self.observed[self.known], values) if name else {}
        return name, {naive: errors[field] for field, naive in forecasts.NAIVE.items() if errors}

    @cached_property
    def total(self) -> Total:
        assert self.forecast
        return total_of(self.forecast, self.terms, self._sizes)

    @cached_property
    @quiet
    def figures(self) -> dict[Field, float]:
        """Of the test rows."""
        return _figures(
            self.model, (np.cumsum(self.model.data.used) - 1)[self.rows[self.known]], self.predicted[self.known]
        )

    @cached_property
    @quiet
    def fitted_figures(self) -> dict[Field, float]:
        model = self.fitted
        return _figures(model, np.arange(model.n), model.back(model.fitted))

    @quiet
    def table(self) -> Table:
        fitted, tested = self.fitted_figures, dict(self.figures)
        if self.forecast:
            (low, high), level = self.total.limits, self.model.options.level
            observed = tested[forecasts.OBSERVED_TOTAL]
            tested |= {
                forecasts.TOTAL_LOWER.at(level): low,
                forecasts.TOTAL_UPPER.at(level): high,
                forecasts.SHORTFALL: tested[forecasts.PREDICTED_TOTAL] - observed,
                forecasts.SHORTFALL_LOWER.at(level): low - observed,
                forecasts.SHORTFALL_UPPER.at(level): high - observed,
            }
        rows = []
        for field, value in tested.items():
            rows.append((field, fitted.get(field, ""), value))
            if (naive := forecasts.NAIVE.get(field)) in self.naive[1]:
                rows.append((naive, "", self.naive[1][naive]))
        return Table.of_rows([glossary.STATISTIC, forecasts.FITTED_ROWS, forecasts.TEST_ROWS], rows, self._notes())

    def _dates_that_disagree(self) -> str:
        line = self.terms.timeline
        is_later = line.times[self.fitted.data.used] > line.times[self.rows].min()
        return line.clock.name if line.clock and not (line.unit or line.repeat) and is_later.any() else ""

    def _notes(self) -> list[str]:
        notes = [f"The naive forecast repeats {self.naive[0]}."] * bool(self.naive[0])
        if not self.forecast:
            notes.append(f"Each row was predicted from a fit to the other {min(FOLDS, self.model.n) - 1} folds.")
        elif self.total.is_widened:
            notes.append("Each period's error tends to follow the one before, so the totals' limits are widened.")
        if self.count and (name := self._dates_that_disagree()):
            notes.append(f"The last rows are not the latest by {name}. To test on those, sort the rows or mark them.")
        if unknown := np.count_nonzero(~self.known):
            notes.append(
                f"{counted(int(unknown), 'test row')} cannot be predicted from the fitted rows, and so do not count."
            )
        return notes


def _figures(model: Model, positions: Positions, predicted: Array) -> dict[Field, float]:
    observed, trials = model.response[positions], model.data.trials
    sizes = trials.values[positions] if trials else 1.0
    return {
        glossary.OBSERVATIONS: len(observed),
        **(model.prediction_scores(positions, predicted) or _errors(observed, predicted)),
        forecasts.OBSERVED_TOTAL: float((observed * sizes).sum()),
        forecasts.PREDICTED_TOTAL: float((predicted * sizes).sum()),
    }


def _errors(observed: Array, predicted: Array) -> dict[Field, float]:
    misses = predicted - observed
    bias, variation = float(misses.mean()), ((observed - observed.mean()) ** 2).sum()
    return {
        forecasts.RMSE: float(np.sqrt((misses**2).mean())),
        forecasts.MAE: float(np.abs(misses).mean()),
        forecasts.MAPE: float(100 * np.abs(misses / observed).mean()),
        forecasts.BIAS: bias if abs(bias) > 1e-13 * np.abs(observed).mean() else 0.0,  # a line's own is just rounding
        glossary.R_SQUARED: float(1 - (misses**2).sum() / variation),
    }
