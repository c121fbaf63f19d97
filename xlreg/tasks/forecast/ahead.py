"""Forecasts of the periods to come."""

import numpy as np

from xlreg.design.time.derived_columns import TimeTerms
from xlreg.design.time.future import future_targets
from xlreg.design.time.targets import is_about_time, steps_of
from xlreg.design.time.timeline import Timeline
from xlreg.language.time_terms import Derived
from xlreg.models.model import Model
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.glossary.forecasts import PERIOD
from xlreg.results.table import Table, Value, as_value
from xlreg.tasks.forecast.regression import Forecast
from xlreg.wording import notes


class Ahead:
    def __init__(self, model: Model, periods: int | None) -> None:
        self.model, self.terms = model, TimeTerms(model.data)
        self.targets = future_targets(self.terms, periods)
        self.forecast = Forecast(model, self.targets)

    def table(self) -> Table:
        targets, (lower, upper) = self.targets, self.forecast.limits()
        in_series = is_about_time(self.terms)
        is_chance = self.forecast.is_yes_or_no
        return Table.of_columns(
            {
                glossary.STEP: steps_of(targets.series, targets.times) if in_series else np.arange(len(lower)) + 1,
                PERIOD: period_cells(self.terms.timeline, targets.times),
                glossary.FITTED: self.forecast.values,
                glossary.CI_LOWER if is_chance else glossary.PI_LOWER: lower,
                glossary.CI_UPPER if is_chance else glossary.PI_UPPER: upper,
                glossary.NOTE: self._notes(),
            }
        )

    def _notes(self) -> list[str]:
        """Every forecast lies past the data in time, so that is said once, in the first row."""
        model, points = self.model, self.forecast.points
        times = [name for name in model.numeric if self._runs_with_time(name)]
        texts = self.forecast.notes().astype(object)
        for name in (name for name in model.numeric if name not in times):
            least, most = model.ranges[name]
            span = f"{model.shown(name, least)} to {model.shown(name, most)}"
            is_outside = (texts == "") & ((points[name] < least) | (points[name] > most))
            texts[is_outside] = f"Extrapolation: {name} is outside the data ({span})"
        median = f"Median of {model.y.name}" * bool(model.transform)
        extrapolation = "Extrapolation: the past pattern is taken to go on" * bool(times)
        texts[0] = notes(texts[0], extrapolation, median)
        return list(map(notes, self.terms.timeline.series_names(self.targets.series), texts))

    def _runs_with_time(self, name: str) -> bool:
        if isinstance(name, Derived):
            return name.function == "trend" or name in self.targets.fed_from
        return name in self.terms.found.clocks


def period_cells(line: Timeline, times: Array) -> list[Value]:
    """Dates are text, as a formula cannot format its cells. With no column of time, a period is a row's position."""
    clock = line.clock
    if clock is None or clock.kind == "number":
        return [as_value(time) for time in np.round(times, 10).tolist()]
    return ["" if np.isnan(time) else clock.text(time) for time in times.tolist()]
