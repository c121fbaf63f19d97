"""A search begins on a grid for a named curve, and at random draws for any other equation.

A grid is made from the distinct values of x, in order. Draws are sized by the equation itself. Things that are added
must be of about one size, and what goes into EXP or SIN must be near 1. In logs these are linear equations, which give
each parameter's size from the sizes of y and of the parts that hold no parameter. So k in EXP(-k*x) is about 1/x.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from xlreg.language.curves import Grid
from xlreg.language.equation_values import step_values
from xlreg.models.curve.definition import Definition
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


@dataclass(frozen=True)
class Sizes:
    given: Array  # a value for each parameter that is not to be drawn, and NaN for the others
    known: Array  # y and each part with no parameter to draw, × rows
    powers: Array  # parameters × known: a parameter's size is the product of these powers of them

    @property
    def typical(self) -> Array:
        return np.exp(self.powers @ np.log(_positive(np.abs(self.known).mean(axis=1))))

    def draw(self, chance: "np.random.Generator", count: int) -> Array:
        """Draw sets of parameters, each sized by a place in the data, or by a share of the data's spread."""
        shape, rows = (count, len(self.given)), self.known.shape[1]
        near, far = self.known.T[chance.integers(rows, size=(2, *shape))]
        place = near + (far - near) * chance.random((*shape, 1)) ** 3
        spread = np.ptp(self.known, axis=1)
        share = np.where(spread > 0, spread * (2 * rows) ** -chance.random((*shape, 1)), place)
        kind = chance.random(shape)
        sizes = np.where(kind[..., None] < 0.6, place, share)
        values = np.exp(np.vecdot(np.log(_positive(np.abs(sizes))), self.powers))
        # A place is of use only as it is. The rest stray by a few times, and some by many powers of ten.
        is_place = (kind < 0.4) & (np.abs(self.powers - 1) < 0.01).any(axis=1)
        decades = np.where(is_place, 0, np.where(chance.random(shape) < 0.8, 1, 4))
        values *= 10 ** (decades * chance.uniform(-1, 1, shape))
        values *= np.where(chance.random(shape) < 0.7, 1, -1)
        return np.where(np.isnan(self.given), values, self.given)


def _positive(sizes: Array) -> Array:
    return np.where(np.isfinite(sizes) & (sizes > 0), sizes, 1)


def parameter_sizes(definition: Definition, x: Array, y: Array) -> Sizes:
    equation, given = definition.equation, definition.values(definition.fixed)
    values = step_values(equation, given[None], x)
    count, drawn = len(given), set(np.flatnonzero(np.isnan(given)))
    is_known = [reach.isdisjoint(drawn) for reach in equation.depends_on]
    units = np.eye(count + 1 + len(values))  # the log of each parameter, of y, and of each step that is known
    logs: list[Array] = []  # the log of each step's size, as a sum of those
    zeros: list[Array] = []  # sums that should be zero
    for position, (operation, operands, value) in enumerate(equation.steps):
        inner = [logs[operand] for operand in operands]
        if is_known[position]:
            log = units[count + 1 + position]
        elif operation == "parameter":
            log = units[int(value)]
        elif operation in ("+", "-", "MIN", "MAX"):
            zeros.append(inner[0] - inner[1])
            log = inner[is_known[operands[1]] and not is_known[operands[0]]]
        elif operation in ("*", "/"):
            log = inner[0] + inner[1] * (1 if operation == "*" else -1)
        elif operation in ("negative", "ABS", "SQRT"):
            log = inner[0] / (2 if operation == "SQRT" else 1)
        elif operation == "^" and is_known[operands[1]]:
            log = inner[0] * np.nan_to_num(np.mean(values[operands[1]]))
        elif operation == "^":
            zeros += [inner[1], inner[0] / 100]  # the base may have units, so its wish to be 1 counts for little
            log = inner[0]
        else:
            zeros.append(inner[0] / (100 if operation in ("LN", "LOG10") else 1))
            log = 0 * inner[0]
        logs.append(log)
    system = np.array([*zeros, (logs[-1] - units[count]) / 10])
    powers = np.linalg.lstsq(system[:, :count], -system[:, count:])[0]
    matters = np.abs(powers).max(axis=0) > 1e-3
    known = np.array([np.broadcast_to(value, (1, len(y)))[0] for value in [y, *values]])
    return Sizes(given, np.nan_to_num(known[matters], posinf=0, neginf=0), powers[:, matters])
