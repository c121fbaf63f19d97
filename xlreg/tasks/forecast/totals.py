"""The total of some forecasts, with its interval."""

from typing import NamedTuple

import numpy as np

from xlreg.design.time.derived_columns import TimeTerms, lags_of_y
from xlreg.design.time.targets import is_about_time
from xlreg.models.model import Model
from xlreg.numerics.precise import Array, quiet
from xlreg.numerics.serial import clear_correlation, inflation_of_sum
from xlreg.tasks.forecast.regression import Forecast


class Total(NamedTuple):
    value: float
    margin: float
    is_widened: bool  # for errors that follow one another
    least: float  # 0 for counts, and for a y that is fitted as a logarithm

    @property
    def limits(self) -> tuple[float, float]:
        return float(np.maximum(self.value - self.margin, self.least)), self.value + self.margin


@quiet
def total_of(forecast: Forecast, terms: TimeTerms, weights: Array) -> Total:
    """Errors that follow one another cancel less in a sum, so the interval allows for them, as ASHRAE's does."""
    model, counts = forecast.model, weights > 0
    correlation = _correlation(model, terms)
    from_coefficients, from_periods = forecast.errors_of_total(weights)
    if model.options.errors != "newey-west" and not model.data.cluster:
        from_coefficients *= inflation_of_sum(correlation, len(np.unique(terms.timeline.times[model.data.used])))
    from_periods *= inflation_of_sum(correlation, len(np.unique(forecast.targets.times[counts])))
    margin = forecast.prediction.critical_t * np.hypot(from_coefficients, from_periods)
    least = 0.0 if model.back(np.array([-np.inf]))[0] == 0 and model.response.min() >= 0 else -np.inf
    return Total(float(forecast.values[counts] @ weights[counts]), float(margin), correlation > 0, least)


def _correlation(model: Model, terms: TimeTerms) -> float:
    """Of each residual with the one before it in time, if that is clear and no lag takes it up."""
    line, used = terms.timeline, model.data.used
    if line.repeat or lags_of_y(model.data) or not (line.clock or is_about_time(terms)):
        return 0.0
    residuals = model.response - model.back(model.fitted)
    return clear_correlation(residuals[np.lexsort((line.times[used], line.series[used]))])
