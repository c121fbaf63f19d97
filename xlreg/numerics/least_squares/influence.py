"""What does each row do to the fit? Leaving one out has a closed form, so nothing here refits."""

from functools import cached_property

import numpy as np

from xlreg.numerics.estimates import RowInfluence
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.least_squares.measures import length
from xlreg.numerics.precise import Array, Indices


class Influence(RowInfluence):
    """The formulas are those of Belsley, Kuh and Welsch, and of R."""

    is_exact = True

    def __init__(self, fit: Fit) -> None:
        super().__init__(fit.leverage, fit.weighted_residuals / float(fit.s), fit.n - fit.df)
        self.fit = fit

    @property
    def pulls(self) -> Array:
        return self.fit.combined(self.fit.root) * self.fit.weighted_residuals

    @property
    def deleted_residuals(self) -> Array:
        """Return each row's error when it is predicted from the others, unweighted."""
        return self.fit.residuals / self.free

    @cached_property
    def press_length(self) -> np.float64:
        return length(self.fit.weighted_residuals / self.free)

    @cached_property
    def shrinkage(self) -> Array:
        """It is S without each row, over S."""
        fit = self.fit
        rest = fit.df - self.internal**2
        for row in np.flatnonzero(rest < 1e-4 * fit.df if fit.df > 1 else ()):  # the subtraction lost its digits
            pull = fit.combined(fit.basis_at(slice(row, row + 1))[:, 0])
            others = self.standardised + pull * (self.standardised[row] / self.free[row])
            others[row] = 0
            rest[row] = squares if (squares := others @ others) > 1e-26 else 0
        rest /= fit.df - 1 or np.nan
        return np.sqrt(rest, out=rest)

    @cached_property
    def studentized(self) -> Array:
        """It is external: S is that of the other rows. So it is infinite where the other rows fit exactly."""
        return self.internal / self.shrinkage

    @cached_property
    def dffits(self) -> Array:
        odds = self.fit.leverage / self.free
        return np.multiply(np.sqrt(odds, out=odds), self.studentized, out=odds)

    def changes_without(self, rows: Indices) -> Array:
        responses = self.fit.basis_at(rows).T @ self.fit.root.T
        return -responses * (self.fit.weighted_residuals[rows] / self.free[rows])[:, None]
