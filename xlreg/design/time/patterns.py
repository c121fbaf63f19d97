"""A column of values may have a trend or a season over the table's own dates."""

import numpy as np

from xlreg.design.time.calendar import Calendar
from xlreg.design.time.clock import Clock
from xlreg.design.time.steps import TimeStep
from xlreg.design.time.timeline import Timeline
from xlreg.language.terms import Derived, derived
from xlreg.numerics.precise import Array
from xlreg.numerics.serial import Pattern, find_patterns

FEWEST_PERIODS = 8  # two years of quarters
SEASONS = {"weekday": (1, 7), "month": (31, 365), "quarter": (92, 365)}  # the days in each, and in its cycle


def time_patterns(line: Timeline, values: Array) -> dict[Derived, Pattern]:
    """`values` has NaN for each input row that does not count. The tests are keyed by their terms."""
    clock, step, known = line.clock, line.step, ~np.isnan(values + line.times)
    if not (clock and step):
        return {}
    times, which, counts = np.unique(line.times[known], return_inverse=True, return_counts=True)
    if len(times) < FEWEST_PERIODS:
        return {}
    elapsed = step.elapsed(times)
    candidates: dict[Derived, Array] = {derived("trend", clock.name): (elapsed - elapsed.mean()) / np.ptp(elapsed)}
    for season in seasons(clock, step, times):
        places = clock.season(season.function, times)
        candidates[season] = places[:, None] == np.unique(places)[1:]
    return find_patterns(np.bincount(which, values[known]) / counts, candidates)


def pattern_name(term: Derived) -> str:
    return "a trend" if term.function == "trend" else f"a pattern by {term.function}"


def seasons(clock: Clock, step: TimeStep, times: Array) -> list[Derived]:
    """Return those that the step is short enough to show, and that come round about twice or more."""
    if clock.repeats_each_cycle:
        return [derived(clock.kind, clock.name)] if 2 < 2 * Calendar(clock, step).cycle <= len(times) else []
    gap, span = np.median(np.diff(times)), np.ptp(times)
    shown = {cycle: name for name, (days, cycle) in reversed(SEASONS.items()) if clock.dated and gap <= days}
    return [derived(name, clock.name) for cycle, name in shown.items() if span + gap >= 1.9 * cycle]
