"""What each row does to a fit of counts, by one step from the whole fit. The formulas are Pregibon's, and R's."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xlreg.numerics.likelihood.fit import LikelihoodFit
from xlreg.numerics.precise import Array, quiet


class OneStepInfluence:
    is_exact = False

    def __init__(self, fit: LikelihoodFit, root: Array, dispersion: float) -> None:
        """`root` is the fit's, for the coefficients as they are shown."""
        self.fit, self.root, self.dispersion = fit, root, dispersion
        self.leverage = fit.leverage
        self.free = np.where(fit.leverage < 1, 1 - fit.leverage, np.nan)

    @cached_property
    @quiet
    def studentized(self) -> Array:
        return self.fit.deviance_residuals / np.sqrt(self.free * self.dispersion)

    @cached_property
    @quiet
    def cooks_d(self) -> Array:
        return (self.fit.pearson_residuals / self.free) ** 2 * self.leverage / (self.fit.rank * self.dispersion)

    @property
    def pulls(self) -> Array:
        """A separated row has no residual to speak of, so its pull is unknown."""
        return self.root @ self.fit.coordinates * np.where(self.fit.separated, np.nan, self.fit.scores)

    @quiet
    def changes_without(self, rows: NDArray[np.intp]) -> Array:
        responses = self.fit.at([column.part(rows) for column in self.fit.x])[1] @ self.root.T
        return -responses * (self.fit.scores[rows] / self.free[rows])[:, None]
