"""Confidence limits come from the profile of the sum of squares (Bates and Watts, 1988, chapter 6)."""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from xlreg.limits import CURVE_PROFILE_WORK
from xlreg.numerics.nonlinear.descent import descend
from xlreg.numerics.nonlinear.problem import Problem, Trials
from xlreg.numerics.precise import Array

REFITS = (5, 50)  # the fewest and the most, for each limit
STEPS = (5, 40)  # for each refit, which starts near its minimum
CLOSE = 1e-7  # how near the profile must come to its target, as a share of it
FAR = 1e4  # a level profile this many times past a parameter's typical size has no limit


class ProfilePoint(NamedTuple):
    distance: float  # from the estimate, on a scale that is even near zero and logarithmic far from it
    height: float  # the root of the rise in the sum of squares, which is 1 at the limit
    parameters: Array


def profile_limits(
    problem: Problem, best: Trials, rise: float, covariance: Array, typical: Array, which: Sequence[int], rivals: Array
) -> Array:
    """For these parameters, find the lower and upper values at which the least sum of squares has risen by `rise`.

    `covariance` is for a variance of 1. A limit that the profile never reaches is NaN. Each refit also starts from
    each set of parameters in `rivals`, for the least sum of squares may pass from one valley to another.
    """
    sides = [(j, side) for j in which for side in (-1, 1)]
    affordable = CURVE_PROFILE_WORK // (len(sides) * (1 + len(rivals)) * problem.work)
    steps = int(np.clip(affordable // 10, *STEPS))
    tries = int(np.clip(affordable // steps, *REFITS))
    walks = [_walk(best, j, side, rise, covariance[j], typical[j], tries) for j, side in sides]
    held = np.eye(len(typical), dtype=bool)[[j for j, _ in sides]]
    limits, wanted = np.full(len(walks), np.nan), {place: next(walk) for place, walk in enumerate(walks)}
    while wanted:  # all the walks take each step together, as one batch
        guesses = Trials.at(np.concatenate([*wanted.values()]), 0, best.logged, held[[*wanted]].repeat(2, axis=0))
        squares = problem.in_batches(problem.projected, guesses).squares.reshape(-1, 2)
        starts = guesses.take((2 * np.arange(len(wanted)) + squares.argmin(axis=1)).repeat(1 + len(rivals)))
        for place, rival in enumerate(rivals, 1):
            own = starts.take(slice(place, None, 1 + len(rivals)))
            own.parameters[:] = np.where(own.held, own.parameters, rival)
        refits = descend(problem, starts, steps)
        lowest = refits.squares.reshape(len(wanted), -1).argmin(axis=1)
        refits = refits.take((1 + len(rivals)) * np.arange(len(wanted)) + lowest)
        for position, place in enumerate([*wanted]):
            try:
                wanted[place] = walks[place].send(refits.take(position))
            except StopIteration as end:
                limits[place] = end.value
                del wanted[place]
    return limits.reshape(-1, 2)


def _walk(
    best: Trials, j: int, side: int, rise: float, covariance: Array, typical: float, tries: int
) -> Generator[Array, Trials, float]:
    """Yield two guesses for each refit, take the refit that is sent, and return the limit."""
    estimates, logged = best.parameters[0], best.logged[0]
    estimate, width = estimates[j], np.sqrt(rise * covariance[j])
    scale = np.fmin(width, typical) or typical

    def value_at(distance: float) -> float:
        if logged[j]:
            return float(estimate * np.exp(side * np.sign(estimate) * distance))
        return float(scale * np.sinh(np.arcsinh(estimate / scale) + side * distance))

    def between(a: ProfilePoint, b: ProfilePoint, distance: float) -> Array:
        share = (distance - a.distance) / (b.distance - a.distance)
        by_factors = a.parameters * (b.parameters / a.parameters) ** share
        return np.where(logged, by_factors, a.parameters + share * (b.parameters - a.parameters))

    inner = last = ProfilePoint(0.0, 0.0, estimates)
    outer, gap = None, np.inf
    distance = float(np.fmin(width / (abs(estimate) if logged[j] else np.hypot(estimate, scale)), 0.5)) or 0.5
    guess = estimates + covariance / covariance[j] * (value_at(distance) - estimate)
    guess = np.where(logged, estimates * np.exp(guess / estimates - 1), guess)
    for _ in range(tries):
        guesses = np.array([inner.parameters, guess])
        guesses[:, j] = value = value_at(distance)
        refit = yield guesses
        point = ProfilePoint(distance, np.sqrt(max(refit.squares - best.squares[0], 0) / rise), refit.parameters)
        if not refit.settled and 1 - CLOSE < point.height < np.inf:  # it may yet fall below the target
            guess = point.parameters
            continue
        slope = np.float64(point.height - last.height) / (point.distance - last.distance)
        proposed = distance + (1 - point.height) / slope
        if abs(point.height - 1) <= CLOSE:
            return value_at(proposed) if abs(proposed - distance) < 1e-4 * distance else value
        inner, outer = (point, outer) if point.height < 1 else (inner, point)
        if outer is None:
            is_far = abs(value) > FAR * max(typical, abs(estimate)) or abs(value) * FAR < min(typical, abs(estimate))
            if is_far and slope < 1e-3 and (logged[j] or abs(value) > typical):
                break
            distance += min(proposed - distance if slope > 0 else np.inf, 2 * distance, 2)
        else:
            gap, before = abs(point.height - 1), gap
            if outer.distance - inner.distance <= 1e-9 * distance:  # a cliff, or the edge of the curve's domain
                return value if outer.height < np.inf else np.nan
            is_sound = inner.distance < proposed < outer.distance and gap < 0.7 * before
            distance = proposed if is_sound else (inner.distance + outer.distance) / 2
        guess, last = between(last, point, distance), point
    return np.nan
