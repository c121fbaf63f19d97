"""The fit within the absorbed categories (Frisch, Waugh and Lovell)."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Self

import numpy as np

from xlreg.numerics.absorbing import Absorber
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import Array, Pair
from xlreg.numerics.recentring import Recentring
from xlreg.numerics.sandwich import LEVERAGE_OF_ONE

# What absorbing leaves of a column is rounding if it is this share of the column's spread, or of its size.
OF_SPREAD, OF_SIZE = 1e-10, 1e-14


class Absorbed:
    """One column, less the categories' effects. Its mean is put back, so the fit's intercept is the average effect."""

    def __init__(self, absorber: Absorber, column: Array) -> None:
        self.mean = float(np.average(column, weights=absorber.weights))
        centred = column - self.mean
        left, self.effects = absorber.split(centred)
        roots = 1.0 if absorber.weights is None else np.sqrt(absorber.weights)
        weight = absorber.totals[0].sum()
        self.spread = length(centred if absorber.weights is None else centred * roots)
        self.rounding = OF_SPREAD * self.spread + OF_SIZE * abs(self.mean) * np.sqrt(weight)
        if length(left if absorber.weights is None else left * roots) <= self.rounding:
            left[:] = 0
        self.values = np.add(left, self.mean, out=left)


class WithinFit(Fit):
    def __init__(self, absorber: Absorber, x: Sequence[Absorbed], y: Absorbed, recentring: Recentring | None) -> None:
        self.absorber, self.absorbed_x, self.absorbed_y = absorber, x, y
        columns = [Pair(np.ones(len(y.values))), *(Pair(each.values) for each in x)]
        super().__init__(columns, Pair(y.values), True, absorber.weights, None, recentring, absorber.rank - 1)

    @classmethod
    def of(cls, absorber: Absorber, x: Sequence[Pair], y: Array, recentring: Recentring | None) -> Self:
        """x goes without the intercept's column."""
        *of_x, of_y = (Absorbed(absorber, each) for each in (*(column.high for column in x), y))
        while column := (fit := cls(absorber, of_x, of_y, recentring))._first_determined():
            of_x[column - 1].values[:] = of_x[column - 1].mean
        return fit

    def _first_determined(self) -> int | None:
        """A column that the categories and the earlier columns determine together, as age is by year and birth."""
        left = 1 / np.abs(self.centred_root[self.kept].diagonal())
        rounding = (self.absorbed_x[column - 1].rounding for column in self.kept[1:])
        return next(
            (c for c, size, least in zip(self.kept[1:], left[1:], rounding, strict=True) if size <= least), None
        )

    @cached_property
    def residuals(self) -> Array:
        """Absorbing has rounded the columns already, so the solver's extra precision would gain nothing here."""
        if self.exact:
            return np.zeros(self.n)
        residuals = self.absorbed_y.values - self.absorbed_y.mean
        for slope, column in zip(self.centred_root[self.kept[1:], 1:] @ self.effects[1:], self.centred(), strict=True):
            residuals -= np.multiply(column, slope, out=column)
        return residuals

    def centred(self) -> Iterator[Array]:
        """Each kept column but the intercept's, less its mean."""
        return (each.values - each.mean for each in (self.absorbed_x[column - 1] for column in self.kept[1:]))

    @cached_property
    def leverage(self) -> Array:
        """It is that of a fit with a column for each level. Both parts hold the intercept's share, so one drops it."""
        intercept = 1 / self.n if self.weights is None else self.weights / self.weights.sum()
        leverage = super().leverage + self.absorber.leverage - intercept
        leverage[leverage > LEVERAGE_OF_ONE] = 1
        return leverage
