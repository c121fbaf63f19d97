"""Any model can forecast, even where a lag of y is itself a forecast.

An error in one period is carried into the next by the slope of the model in that lag. Both kinds of error are carried:
that of the coefficients, and each period's own (Box and Jenkins' psi weights). The slopes are measured numerically, so
the model may be anything, and the lag may stand inside ln() or a product.
"""

from dataclasses import replace
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.analyses.fitted import recoded
from xlreg.analyses.predictions import outside_the_data, readable
from xlreg.design.time.columns import Positions
from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.design.time.future import Targets, future_targets, is_about_time
from xlreg.design.time.timeline import steps_of
from xlreg.errors import XlregError
from xlreg.language.terms import Derived
from xlreg.models.model import Model, Quantity
from xlreg.models.prediction import Prediction
from xlreg.numerics.precise import Array, lengths
from xlreg.numerics.serial import correlation_of_errors, inflation_of_sum
from xlreg.tasks.forecast.outlook import Outlook, Past, Total
from xlreg.wording import notes

NOTABLE_CORRELATION = 0.2
RUNAWAY = 3  # times the largest value so far, which no forecast that feeds on itself may leap to


class Errors(NamedTuple):
    """These say how far each independent error (across) moves each forecast (down), on the scale of the fit."""

    from_coefficients: Array
    from_periods: Array  # a column for each step, which each series has to itself; with no lags of y, one column


class Forecast:
    def __init__(self, model: Model, targets: Targets) -> None:
        if model.options.random:
            model.require_predictors("A forecast")
        self.model, self.targets = model, targets
        self.is_yes_or_no = model.quantity == Quantity.PROBABILITY
        self.fed_from = {name: source for name, source in targets.fed_from.items() if (source >= 0).any()}
        fitted = model.data.point_columns
        given = {name: recoded(each, fitted.get(name)) for name, each in targets.columns.items()}
        self.points = readable(model, given)[0]
        self.waves = self._waves()
        self.runs_away = np.zeros(len(targets.times), bool)
        if self.fed_from:
            self._feed()

    def _waves(self) -> list[Positions]:
        """Return the targets in groups, each needing only the forecasts of the groups before it."""
        done, waves = np.append(np.zeros(len(self.targets.times), bool), True), []  # the last is for "y is known"
        while not done.all():
            ready = np.logical_and.reduce([~done[:-1], *(done[source] for source in self.fed_from.values())])
            waves.append(np.flatnonzero(ready))
            done[waves[-1]] = True
            self._check_size(len(waves))
        return waves

    def _check_size(self, steps: int) -> None:
        if steps * len(self.targets.times) > limits.FORECAST_CELLS:
            raise XlregError(
                f"{len(self.targets.times):,} forecasts times the number of periods that feed one another is past the "
                f"limit of {limits.FORECAST_CELLS:,}. Forecast fewer rows, or go without the lag of y."
            )

    def _feed(self) -> None:
        y = np.full(len(self.targets.times), np.nan)
        largest = np.abs(self.model.response).max()
        for wave in self.waves:
            for name, source in self.fed_from.items():
                fed = wave[source[wave] >= 0]
                self.points[name][fed] = y[source[fed]]
            if not self.is_yes_or_no:  # a chance cannot stand for either
                y[wave] = self.model.back(self.model.fitted_at({n: each[wave] for n, each in self.points.items()}))
            self.runs_away[wave] = np.abs(y[wave]) > RUNAWAY * largest
            y[self.runs_away] = np.nan
            largest = np.fmax.reduce(np.abs(y[wave]), initial=largest)

    @cached_property
    def prediction(self) -> Prediction:
        """Predict as if each lag were known."""
        prediction = self.model.predict(self.targets.weights | self.points)
        unknown = np.logical_or.reduce([self.runs_away, *map(np.isnan, self.points.values())])
        estimates = prediction.estimates._replace(values=np.where(unknown, np.nan, prediction.fitted))
        return replace(prediction, estimates=estimates)

    @cached_property
    def values(self) -> Array:
        """The values are in y's own units."""
        if self.model.outcome_levels:
            return self.model.best_guesses(self.points)
        return self.model.back(self.prediction.fitted)

    def notes(self) -> np.ndarray:
        """Tell why each forecast or interval that is missing cannot be made."""
        notes = np.where(np.isnan(self.values), "The model has no value here", "").astype(object)
        if self.model.data.weights and self.prediction.scatter is not None:
            notes[(notes == "") & np.isnan(self.prediction.scatter)] = "No PI: this row's weight is unknown"
        for name, values in reversed(self.points.items()):
            notes[np.isnan(values)] = f"{name} is missing"
            notes[np.isnan(values) & ~np.isnan(self.targets.columns[name].values)] = f"No fitted row has this {name}"
        for name, source in self.fed_from.items():
            notes[(source >= 0) & np.isnan(self.points[name])] = f"{name} could not be forecast"
        notes[self.runs_away] = "The lag of y feeds on itself, and runs away. Put it inside ln()"
        return notes

    @cached_property
    def _nudge(self) -> Array:
        """The step for central differences is about the cube root of a float's precision."""
        size = np.abs(self.prediction.fitted) + np.nan_to_num(self.prediction.standard_error)
        return 1e-5 * np.where(size > 0, size, 1)

    @cached_property
    def _nudged(self) -> tuple[Array, Array]:
        fitted = self.prediction.fitted
        return self.model.back(fitted + self._nudge), self.model.back(fitted - self._nudge)

    @cached_property
    def _units(self) -> Array:
        """Return how far y moves for each unit of the fit's scale."""
        return (self._nudged[0] - self._nudged[1]) / (2 * self._nudge)

    @cached_property
    def errors(self) -> Errors:
        prediction = self.prediction
        own = prediction.scatter
        if own is None:
            own = np.sqrt(np.nan if prediction.variance is None else prediction.variance) / self._units
        if not self.fed_from:
            return Errors(prediction.estimates.root, own[:, None])
        steps = steps_of(self.targets.series, self.targets.times)
        self._check_size(int(steps.max()))
        errors = Errors(prediction.estimates.root.copy(), np.zeros((len(own), steps.max())))
        errors.from_periods[np.arange(len(own)), steps - 1] = own
        slopes = self._slopes()
        for wave in self.waves[1:]:
            for name, source in self.fed_from.items():
                fed = wave[source[wave] >= 0]
                for moves in errors:
                    moves[fed] += slopes[name][fed, None] * moves[source[fed]]
        return errors

    def _slopes(self) -> dict[Derived, Array]:
        """Return how much of an error each lag carries forward.

        A fit understates their sum r by about (2 + 4r)/df (Kendall, 1954), which would make distant intervals too
        narrow. So the nearest lag gets that back, up to a sum of 1.
        """
        slopes = {name: np.where(source >= 0, self._slope(name), 0) for name, source in self.fed_from.items()}
        carried = np.sum(list(slopes.values()), axis=0)
        nearest = min(slopes, key=lambda name: name.periods)
        slopes[nearest] += np.minimum((2 + 4 * carried) / self.model.residual_df, 1 - carried).clip(min=0)
        return slopes

    def _slope(self, name: Derived) -> Array:
        source = self.fed_from[name]
        up, down = (self.model.fitted_at(self.points | {name: y[source]}) for y in self._nudged)
        return (up - down) / (2 * self._nudge[source])

    def limits(self) -> tuple[Array, Array]:
        """These are for one new value, in y's own units.

        One new yes or no has no interval, so that gets its chance's.
        """
        spread, for_one_value = lengths(self.errors.from_coefficients), not self.is_yes_or_no
        if for_one_value:
            spread = np.hypot(spread, lengths(self.errors.from_periods))
        margin, fitted = self.prediction.critical_t * spread, self.prediction.fitted
        if self.prediction.scatter is not None or not for_one_value:
            return self.model.back(fitted - margin), self.model.back(fitted + margin)
        # A count is nearly symmetric in its power of two thirds (Anscombe, 1953), even where it is small.
        share = 2 / 3 * margin * self._units / self.values
        lower, upper = self.values * np.maximum(1 - share, 0) ** 1.5, self.values * (1 + share) ** 1.5
        return (lower, upper) if (self.model.y.values % 1).any() else (np.round(lower), np.round(upper))

    def errors_of_total(self, weights: Array) -> tuple[float, float]:
        """Return a weighted sum's standard errors in y's own units: from the coefficients, and from the periods."""
        rows = np.flatnonzero(weights)
        shares = (weights * self._units)[rows]
        periods = shares[:, None] * self.errors.from_periods[rows]
        if self.fed_from:
            series = np.unique_inverse(self.targets.series[rows]).inverse_indices
            periods = np.array([np.bincount(series, column) for column in periods.T])
        return float(lengths(shares @ self.errors.from_coefficients[rows])), float(np.linalg.norm(periods))


def outlook_of(model: Model, periods: int | None) -> Outlook:
    terms = TimeTerms(model.data)
    model.require_one_value()
    forecast = Forecast(model, future_targets(terms, periods))
    outlook = as_outlook(forecast, terms, np.where(np.isfinite(forecast.values), 1.0, 0.0))
    steps = steps_of(forecast.targets.series, forecast.targets.times) if is_about_time(terms) else None
    return replace(outlook, steps=steps, notes=_notes(forecast, terms))


def as_outlook(forecast: Forecast, terms: TimeTerms, weights: Array) -> Outlook:
    """`weights` are each forecast's part in the total."""
    model, targets, line = forecast.model, forecast.targets, terms.timeline
    is_past = model.data.used & (line.series == targets.series[0]) & ~np.isnan(line.times)
    past = np.flatnonzero(is_past)[np.argsort(line.times[is_past], kind="stable")]
    lower, upper = forecast.limits()
    return Outlook(
        ", ".join(filter(None, [model.y.name, *line.labels_of(line.unit, targets.series[:1])])),
        model.y,
        line.calendar,
        model.options.level,
        Past(line.times[past], model.lined_up(model.response)[past], model.data.rows[past]),
        targets.times,
        forecast.values,
        lower,
        upper,
        forecast.notes().tolist(),
        partial(_total, forecast, terms, weights),
        is_chance=forecast.is_yes_or_no,
        of_first=targets.series == targets.series[0] if line.unit or line.repeat else None,
    )


def _notes(forecast: Forecast, terms: TimeTerms) -> list[str]:
    """Every forecast lies past the data in time, so that is said once, in the first row."""
    model, line, texts = forecast.model, terms.timeline, forecast.notes()
    clocks = [*terms.found.clocks, *forecast.targets.fed_from]
    times = [n for n in model.numeric if n in clocks or (isinstance(n, Derived) and n.function == "trend")]
    for name in (name for name in model.numeric if name not in times):
        is_outside, note = outside_the_data(model, name, forecast.points[name])
        texts[(texts == "") & is_outside] = note
    texts[0] = notes(
        texts[0],
        "Extrapolation: the past pattern is taken to go on" if times else "",
        f"Median of {model.y.name}" if model.transform else "",
    )
    labels = line.labels_of(line.unit, forecast.targets.series)
    return [notes(label and f"{line.unit} = {label}", text) for label, text in zip(labels, texts, strict=True)]


def _total(forecast: Forecast, terms: TimeTerms, weights: Array) -> Total:
    """Errors that follow one another cancel less in a sum, so the interval allows for them."""
    model, counts = forecast.model, weights > 0
    correlation = _correlation(model, terms)
    from_coefficients, from_periods = forecast.errors_of_total(weights)
    if model.options.errors != "newey-west" and not model.data.cluster:
        from_coefficients *= inflation_of_sum(correlation, len(np.unique(terms.timeline.times[model.data.used])))
    from_periods *= inflation_of_sum(correlation, len(np.unique(forecast.targets.times[counts])))
    margin = forecast.prediction.critical_t * np.hypot(from_coefficients, from_periods)
    least = 0.0 if model.transform or model.quantity != Quantity.MEASUREMENT else -np.inf
    # A transformed model predicts medians, whose sum falls short. The fitted rows show by how much.
    shortfall = model.response.sum() / model.means.sum() if model.transform else 1.0
    value = float(forecast.values[counts] @ weights[counts])
    return Total(value * shortfall, float(margin * shortfall), least, correlation > NOTABLE_CORRELATION)


def _correlation(model: Model, terms: TimeTerms) -> float:
    """Correlate each residual with the one before it in time, where no lag takes that up."""
    line, used = terms.timeline, model.data.used
    if line.repeat or lags_of_y(model.data) or not (line.clock or is_about_time(terms)):
        return 0.0
    residuals = model.misses
    return correlation_of_errors(residuals[np.lexsort((line.times[used], line.series[used]))], model.residual_df)
