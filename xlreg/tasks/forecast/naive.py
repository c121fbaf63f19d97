"""The forecast that needs no model, and that a model must beat: the last value, or that of the same season."""

import numpy as np

from xlreg.design.time.columns import Positions
from xlreg.design.time.timeline import Timeline
from xlreg.numerics.precise import Array


def naive_forecast(line: Timeline, past: Array, rows: Positions, observed: Array) -> tuple[str, Array]:
    """Whichever of the two does better on these rows, so that the model meets the harder rival.

    `past` is y for each input row, and NaN where it may not be seen. The name is empty if neither can be made.
    """
    if line.repeat:
        return "", observed
    cycles = {"the last value before the test rows": 1}
    if line.clock and line.step and (cycle := line.clock.cycle(line.step)):
        cycles[f"the value a {cycle[0]} before"] = cycle[1]
    periods = line.periods if line.clock and line.step and line.step.regular else line.times
    rivals = {name: _latest(line.series, periods, length, past)[rows] for name, length in cycles.items()}
    rivals = {name: values for name, values in rivals.items() if np.isfinite(values).all()}
    return min(rivals.items(), key=lambda rival: ((rival[1] - observed) ** 2).sum(), default=("", observed))


def _latest(series: Positions, periods: Array, cycle: int, past: Array) -> Array:
    """For each row, the latest value of its own series at the same place in the cycle."""
    places = np.floor(periods) % cycle
    order = np.lexsort((periods, places, series))
    source = order[np.maximum.accumulate(np.where(np.isnan(past[order]), 0, np.arange(len(order))))]
    values = np.empty(len(order))
    values[order] = np.where(
        (series[source] == series[order]) & (places[source] == places[order]), past[source], np.nan
    )
    return values
