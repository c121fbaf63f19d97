"""A regression is tested honestly when rows are kept from the fit, and then predicted."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.design.time.columns import Positions
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.design.time.future import is_about_time, row_targets
from xlreg.errors import FitError, XlregError
from xlreg.models.model import Model, Quantity
from xlreg.numerics.precise import Array
from xlreg.reading.dataset import Cause, Dataset, Reason
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts
from xlreg.tasks.forecast.outlook import Naive, Trial, best_naive, figures_of, latest
from xlreg.tasks.forecast.regression import Forecast, as_outlook
from xlreg.wording import counted

FOLDS = 10
HELD_OUT = Reason(Cause.EXCLUDED, "a test row")
SEES_TEST = Reason(Cause.EXCLUDED, "its lag is in a test row")


def rows_to_test(terms: TimeTerms, count: int | None) -> Positions:
    """Return the marked rows, or else the last so many. In a series, those are the latest, wherever they stand."""
    data = terms.data
    used = np.flatnonzero(data.used)
    if count is None:
        assert data.test is not None
        rows = used[data.test[used]]
    else:
        line = terms.timeline
        is_series = is_about_time(terms) or (line.step and line.step.regular and not (line.repeat or line.unit))
        in_order = used[np.argsort(line.times[used], kind="stable")] if is_series else used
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


def _without_a_case_of_each(model: Model, terms: TimeTerms, positions: Positions) -> Dataset:
    """Where weights count cases, a row has all of those with its outcome, and a fit without it would shun that."""
    data, rows = model.data, np.flatnonzero(model.data.used)[positions]
    if not (data.weights and _counts_cases(model)) or (data.weights.values % 1).any():
        return without_rows(terms, rows)
    left = data.weights.values.copy()
    left[positions] -= 1
    data = data.with_role("weights", replace(data.weights, values=left))
    return without_rows(TimeTerms(data), rows[left[positions] == 0])


def _counts_cases(model: Model) -> bool:
    return bool(model.outcome_levels) or model.quantity is Quantity.PROBABILITY


def _sizes(model: Model) -> Array:
    """Return the number of cases of which each row's y is a share."""
    sizes = model.data.trials.values if model.data.trials else np.ones(model.n)
    return sizes * model.data.weights.values if model.data.weights and _counts_cases(model) else sizes


def _forecast(model: Model, rest: Dataset, terms: TimeTerms, rows: Positions) -> Forecast:
    try:
        fitted = type(model)(rest, model.options)
        fitted.require_fit()
    except FitError as error:
        raise FitError(f"Without the test rows, the model cannot be fitted. {error}") from None
    if fitted.outcome_levels != model.outcome_levels:
        raise FitError(f"A level of {model.y.name} occurs only in the test rows. Merge it with another.")
    return Forecast(fitted, row_targets(terms, rows))


class Validation:
    """This tests on the last rows or the marked ones, or with neither, on every row in ten folds."""

    def __init__(self, model: Model, test: object = None, predicted: Array | None = None) -> None:
        """A `test` that is cells or a name was read with the data. A model may have `predicted` its folds already."""
        self.model, self.terms = model, TimeTerms(model.data)
        self.forecast: Forecast | None = None
        if test is None:
            self.rows = np.flatnonzero(model.data.used)
            self.predicted = np.empty(model.n) if predicted is None else predicted
            for fold in range(min(FOLDS, model.n) if predicted is None else 0):
                rest = _without_a_case_of_each(model, self.terms, np.arange(fold, model.n, FOLDS))
                self.predicted[fold::FOLDS] = _forecast(model, rest, self.terms, self.rows[fold::FOLDS]).values
        else:
            self.rows = rows_to_test(self.terms, test if isinstance(test, int) else None)
            self.forecast = _forecast(model, without_rows(self.terms, self.rows), self.terms, self.rows)
            self.predicted = self.forecast.values
        self.fitted = self.forecast.model if self.forecast else model
        self.observed = model.lined_up(model.response)[self.rows]
        self.known = np.isfinite(self.predicted)
        if not self.known.any():
            cause = self.forecast.notes()[0] if self.forecast else "Each has a level that no other row has"
            raise FitError(f"No test row can be predicted. {cause}.")

    @cached_property
    def trial(self) -> Trial:
        model, fitted, known = self.model, self.fitted, self.known
        outlook, notes = None, []
        figures = _figures(model, (np.cumsum(model.data.used) - 1)[self.rows[known]], self.predicted[known])
        if model.outcome_levels:
            notes.append("A row's prediction is its likeliest level.")
        elif self.forecast:
            outlook = as_outlook(self.forecast, self.terms, known * model.lined_up(_sizes(model))[self.rows])
            if model.transform:
                figures[forecasts.PREDICTED_TOTAL] = outlook.total.value
                notes.append("The predictions are medians, so the test rows' total is raised to that of their means.")
            if outlook.total.is_widened:
                notes.append("Each period's error tends to follow the one before, so the totals' limits are widened.")
        if not self.forecast:
            notes.append(f"Each row was predicted from a fit to the other {min(FOLDS, model.n) - 1} folds.")
        if unknown := int(np.count_nonzero(~known)):
            notes.append(
                f"{counted(unknown, 'test row')} cannot be predicted from the fitted rows, and so do not count."
            )
        own = fitted.best_guesses(fitted.points) if model.outcome_levels else fitted.back(fitted.fitted)
        return Trial(
            self.observed,
            self.predicted,
            model.data.rows[self.rows],
            figures,
            _figures(fitted, np.arange(fitted.n), own),
            outlook,
            self._naive(),
            notes,
        )

    def _naive(self) -> Naive | None:
        line, rows = self.terms.timeline, self.rows[self.known]
        if self.forecast is None or self.forecast.is_yes_or_no or not is_about_time(self.terms) or line.repeat:
            return None
        past = self.model.lined_up(self.model.response).copy()
        past[self.rows] = np.nan
        periods = line.periods if line.step and line.step.regular else line.times
        return best_naive(
            line.calendar, lambda cycle: latest(line.series, periods, cycle, past)[rows], self.observed[self.known]
        )


def _figures(model: Model, positions: Positions, predicted: Array) -> dict[Field, float]:
    if model.outcome_levels:  # which have no total
        return {glossary.OBSERVATIONS: len(positions), **model.prediction_scores(positions, predicted)}
    sizes = _sizes(model)[positions]
    return figures_of(model.response[positions], predicted, model.prediction_scores(positions, predicted), sizes)
