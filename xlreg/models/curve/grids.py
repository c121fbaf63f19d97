"""The values at which the search for a named curve begins, from the distinct values of x in order."""

from collections.abc import Callable

import numpy as np

from xlreg.language.curves import Grid
from xlreg.numerics.precise import Array


def _places(x: Array, most: int = 40, shares: tuple[float, ...] = (0, 0.5)) -> Array:
    """The places are at the data and at these shares of each gap, for a curve can turn in any gap."""
    marks = x[np.linspace(0, len(x) - 1, min(len(x), most)).round().astype(int)]
    return np.append(marks[:-1, None] + np.diff(marks)[:, None] * shares, marks[-1])


def _places_around(x: Array) -> Array:
    beyond = (np.ptp(x) or 1) * np.array([0.08, 0.25, 0.6])
    return np.concatenate([x[0] - beyond[::-1], _places(x), x[-1] + beyond])


def _corners(x: Array) -> Array:
    """The sum of squares has a corner at each x, and the points beside it show whether it falls on the way in."""
    return _places(x[1:-1] if len(x) > 2 else x, 300, (0, 0.001, 0.5, 0.999))


def _steepnesses(x: Array, count: int = 7) -> Array:
    """The grid runs from a change that takes all of x to one that is over between two neighbours."""
    span = np.ptp(x) or 1
    gap = max(np.diff(x).min(initial=span), span / 300)
    return np.geomspace(1.5 / span, 5 / gap, count)


def _rates(x: Array, count: int = 40) -> Array:
    """These include rates that are slow for all of x, or for its distance from zero."""
    span = np.ptp(x) or 1
    gap = max(np.diff(x).min(initial=span), span / 1e6)
    return np.geomspace(0.03 / max(span, np.abs(x).max()), 10 / gap, count)


def _half_saturations(x: Array) -> Array:
    sizes = np.abs(x[x != 0]) if x.any() else np.ones(1)
    return np.geomspace(sizes.min() / 30, sizes.max() * 30, 30) * (1 if x[-1] > 0 else -1)


def _both_signs(values: Array) -> Array:
    return np.concatenate([-values[::-1], values])


def _logs(x: Array) -> Array:
    return np.log(x[x > 0]) if x[-1] > 0 else np.zeros(1)


GRIDS: dict[Grid, Callable[[Array], Array]] = {
    "place": _places_around,
    "corner": _corners,
    "dose": lambda x: np.exp(_places_around(_logs(x))),
    "half saturation": _half_saturations,
    "width": lambda x: 1 / _steepnesses(x, 9),
    "steepness": lambda x: _both_signs(_steepnesses(x)),
    "fine steepness": lambda x: _both_signs(_steepnesses(x, 14)),
    "hill": lambda x: _both_signs(_steepnesses(_logs(x))),
    "hill of logs": lambda x: _both_signs(_steepnesses(x * np.log(10))),
    "asymmetry": lambda x: np.geomspace(1 / 9, 9, 5),
    "rate": lambda x: _both_signs(_rates(x)),
    "positive rate": _rates,
    "power": lambda x: _both_signs(_rates(_logs(x))),
}
