"""A problem is what is to be fitted, and its trials are what has been found."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from xlreg.numerics.nonlinear.triangular import back_substitute, triangulate
from xlreg.numerics.precise import Array, Indices, Mask, lengths

# From sets × parameters and columns × rows, the derivatives by some parameters and then the value, each sets × rows.
Curve: TypeAlias = Callable[[Array, Array, Sequence[int]], Array]

# Rounding is worth the cost of a look if a linear parameter is so many times the largest y, or another is so large.
HUGE_LINEAR, HUGE_OTHER = 1e4, 1e7


class Trials(NamedTuple):
    """These are sets of parameters on their way to a minimum. Each array has one row for each set."""

    parameters: Array
    response: Indices  # the row of y that each fits
    logged: Mask  # the parameters that move by factors, and so keep their signs
    held: Mask  # the parameters that stay where they are
    squares: Array  # the weighted sum of squared residuals; infinite where the curve is undefined
    settled: Mask  # whether that sum has stopped falling

    @classmethod
    def at(cls, parameters: Array, response: Any = 0, logged: Any = False, held: Any = False) -> "Trials":
        count, none = len(parameters), np.zeros(parameters.shape, bool)
        responses = np.zeros(count, np.intp) + response
        return cls(parameters, responses, none | logged, none | held, np.full(count, np.inf), np.zeros(count, bool))

    @classmethod
    def joined(cls, parts: Iterable["Trials"]) -> "Trials":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, which: Any) -> "Trials":
        return Trials(*(field[which] for field in self))

    def firsts(self) -> "Trials":
        return self.take(np.diff(self.response, prepend=-1) > 0)

    def put(self, which: Any, others: "Trials") -> None:
        for field, other in zip(self, others, strict=True):
            field[which] = other


@dataclass(frozen=True)
class Problem:
    curve: Curve
    rounding_errors: Callable[[Array, Array], Array]  # of the curve's values, from the same first two arguments
    x: Array  # columns × rows; for descent alone, it may be columns × responses × rows
    y: Array  # responses × rows
    root_weights: Array | None  # responses × rows, or one row for all; 0 leaves a row out
    linear: list[int]  # the free parameters that can be solved for, given the others
    nonlinear: list[int]
    operations: int  # in the curve's equation

    @property
    def free(self) -> list[int]:
        return self.linear + self.nonlinear

    @property
    def work(self) -> int:
        """This is the cost of one step for one set of parameters. A billion takes a few seconds."""
        return int(self.y.shape[1]) * (self.operations + len(self.free) ** 2)

    def in_rows(self, rows: Indices) -> "Problem":
        weights = None if self.root_weights is None else self.root_weights[:, rows]
        return replace(self, x=self.x[:, rows], y=self.y[:, rows], root_weights=weights)

    def of_response(self, response: int) -> "Problem":
        weights = self.root_weights
        if weights is None:
            return replace(self, y=self.y[[response]])
        own = replace(self, y=self.y[[response]], root_weights=weights[[response % len(weights)]])
        return own.in_rows(np.flatnonzero(weights[response % len(weights)]))

    def weighted(self, values: Array, response: Indices) -> Array:
        if self.root_weights is not None:
            values *= self.root_weights if len(self.root_weights) == 1 else self.root_weights[response]
        return values

    def rounding(self, response: Indices) -> Array:
        """Return a sum of squares that the rounding of y alone could give."""
        y = self.weighted(self.y[response], response)
        return np.asarray(1e-30 * np.vecdot(y, y))

    def _x_of(self, response: Indices) -> Array:
        return self.x if self.x.ndim == 2 else self.x[:, response]

    @cached_property
    def _largest_y(self) -> Array:
        return np.asarray(np.abs(self.y).max(axis=1))

    def at_worst(self, squares: Array, parameters: Array, response: Indices) -> Array:
        """Return the most that these sums of squares could be without rounding.

        A curve with no plateau improves as its parameters grow, and would go on until it fitted rounding error.
        """
        is_huge = np.abs(parameters[:, self.linear]).max(axis=1, initial=0) > HUGE_LINEAR * self._largest_y[response]
        is_huge |= np.abs(parameters[:, self.nonlinear]).max(axis=1, initial=0) > HUGE_OTHER
        if self.nonlinear and is_huge.any():
            errors = self.rounding_errors(parameters[is_huge], self._x_of(response[is_huge]))
            squares[is_huge] = (np.sqrt(squares[is_huge]) + lengths(self.weighted(errors, response[is_huge]))) ** 2
        return squares

    def linearized(self, trials: Trials, by: list[int]) -> Array:
        """Return the weighted derivatives by these parameters, and then the weighted residuals."""
        columns = self.curve(trials.parameters, self._x_of(trials.response), by)
        np.subtract(self.y if len(self.y) == 1 else self.y[trials.response], columns[-1], out=columns[-1])
        if trials.held.any():
            columns[:-1][trials.held[:, by].T] = 0
        return self.weighted(columns, trials.response)

    def projected(self, trials: Trials) -> Trials:
        """Put the linear parameters at their best, by variable projection (Golub and Pereyra, 1973)."""
        parameters = trials.parameters.copy()
        parameters[:, self.linear] = np.where(trials.held[:, self.linear], parameters[:, self.linear], 0)
        columns = self.linearized(trials._replace(parameters=parameters), self.linear)
        r = triangulate(columns)
        solved = back_substitute(r)
        parameters[:, self.linear] += solved.T
        # Huge parts that cancel leave a residual that is only rounding, which must not pass for a good fit.
        doubt = 4e-16 * np.abs(r[:, :-1] * solved).sum(axis=(0, 1))
        squares = self.at_worst(np.vecdot(columns[-1], columns[-1]) + doubt * doubt, parameters, trials.response)
        defined = np.isfinite(squares + parameters.sum(axis=1))
        return trials._replace(parameters=parameters, squares=np.where(defined, squares, np.inf))

    def in_batches(self, work: Callable[[Trials], Trials], trials: Trials) -> Trials:
        """Work on few enough at a time to stay in the cache, which also bounds the memory."""
        size = max(1, 1_000_000 // self.work)
        starts = range(0, max(len(trials.squares), 1), size)
        return Trials.joined(work(trials.take(slice(start, start + size))) for start in starts)
