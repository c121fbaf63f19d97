"""The robust model is the linear one, fitted so that wild rows do not move it."""

from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.errors import FitError, XlregError
from xlreg.models.measurement import ScatteredTerms
from xlreg.models.model import Figures
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.least_squares.robust import RobustFit, robust_fit
from xlreg.numerics.precise import Array, Indices
from xlreg.reading.left_out import row_spans
from xlreg.results.card import CAUTION, OK, PROBLEM, Card, Finding
from xlreg.results.field import Field
from xlreg.results.glossary import R_SQUARED, diagnosis
from xlreg.wording import counted

SET_ASIDE = 0.1  # a weight that a normal error falls below once in 10,000 rows
MANY_WILD = 0.2  # of the rows
FEWEST_ROWS = 15  # behind a coefficient; with fewer, 95% intervals cover under 90% in simulations
CONSISTENCY = 1.207617  # which makes the robust R-squared that of least squares when the errors are normal


class RobustModel(ScatteredTerms):
    key, kind, title = "robust", "a robust model", "Robust regression"
    own_options = frozenset({"terms", "intercept", "through", "transform", "coded"})

    @cached_property
    def fit(self) -> RobustFit:
        self.refuse("A robust fit", "it has errors of its own, which allow for an unequal spread", "errors", "cluster")
        count = len(self.names)
        if count > limits.ROBUST_COEFFICIENTS or self.n * count**2 > limits.ROBUST_WORK:
            raise XlregError(
                f"A robust fit takes up to {limits.ROBUST_COEFFICIENTS} coefficients, and rows times coefficients "
                f"squared up to {limits.ROBUST_WORK:,}. This has {count:,} coefficients and {self.n:,} rows."
            )
        if self.values and not self.column_fit.model_df:
            raise self.no_predictor_varies()
        if self.n < 2 * (rank := self.column_fit.rank):
            raise FitError(f"Too few rows to tell which are wild: {rank} coefficients need {2 * rank}, not {self.n}.")
        return robust_fit(self.column_fit.basis, self.weighted_y)

    @property
    def coordinates(self) -> Estimates:
        return self.fit.coordinates

    @property
    def s(self) -> float:
        return self.fit.scale

    @property
    def df(self) -> float:
        return self.residual_df

    @property
    def r_squared(self) -> float:
        """Renaud and Victoria-Feser's (2010), in which each row counts by its weight."""
        weights = self.fit.weights * (1 if self.weights is None else self.weights)
        centre = np.average(self.fitted, weights=weights) if self.design.intercept else self.offset
        explained, left = weights @ (self.fitted - centre) ** 2, weights @ self.misses**2
        return float(explained / (explained + CONSISTENCY * left))

    @property
    def counted_residuals(self) -> Array:
        return self.residuals * self.fit.weights if self.s else np.zeros(self.n)

    @cached_property
    def set_aside(self) -> Indices:
        return np.flatnonzero(self.fit.weights < SET_ASIDE)

    @property
    def figures(self) -> Figures:
        return {R_SQUARED: self.r_squared, self.s_field: self.s}

    @property
    def statistics(self) -> Figures:
        return super().statistics | {diagnosis.SET_ASIDE: len(self.set_aside)}

    @property
    def row_figures(self) -> dict[Field, Array]:
        return {diagnosis.ROBUST_WEIGHT: self.fit.weights}

    def own_sentences(self) -> list[str]:
        return [self._wild_rows().evidence] if len(self.set_aside) else []

    def own_findings(self) -> Card:
        return {diagnosis.OUTLIERS: self._wild_rows(), diagnosis.INFLUENCE: self._support()}

    def _wild_rows(self) -> Finding:
        if not len(wild := self.set_aside):
            return Finding(OK, "No row is far enough out to be set aside.")
        rows = f"almost no weight to {row_spans(self.rows[wild])}."
        advice = "So many may be a different kind of case, or call for a missing term. The fit is of the others only."
        if len(wild) <= max(2, MANY_WILD * self.n):
            return Finding(OK, f"The fit gives {rows}")
        if not self.s:
            return Finding(PROBLEM, f"Over half the rows lie exactly on the fit, which gives {rows}", advice)
        return Finding(CAUTION, f"The fit gives {rows}", advice)

    def _support(self) -> Finding:
        """The errors come from the rows that carry each coefficient. Satterthwaite's formula counts those."""
        columns = self.outermost_columns
        shares = (self.column_fit.centred_root[columns] @ self.column_fit.basis) ** 2 * self.fit.weights
        counts = np.nan_to_num(shares.sum(axis=1) ** 2 / (shares**2).sum(axis=1), nan=np.inf)
        if counts.min() >= FEWEST_ROWS or not self.s:
            return Finding(OK, "No coefficient rests on a few rows.")
        name, rows = self.names[columns[counts.argmin()]], counted(round(counts.min()), "row")
        evidence = f"In effect {name} rests on about {rows}, so its robust error may be too small."
        return Finding(CAUTION, evidence, "Doubt any result that is only just significant.")
