"""The line of the check card that asks whether the terms miss a bend."""

from collections import Counter
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks.residuals import ResidualChecks, departure, passed
from xlreg.language.terms import Factor, Term
from xlreg.numerics.distributions import f_p
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.results.card import CAUTION_P, NOT_TESTED, Card, Finding, Sizes
from xlreg.results.glossary import diagnosis
from xlreg.wording import p_text, percent

if TYPE_CHECKING:
    from xlreg.models.linear import LinearModel

CURVATURE = Sizes(0.005, 0.02)  # the share of the residual sum of squares that the bend takes


class ShapeChecks(ResidualChecks):
    model: "LinearModel"

    def findings(self) -> Card:
        return {diagnosis.CURVATURE: self._curvature()._replace(is_cause=True), **super().findings()}

    @cached_property
    def next_powers(self) -> dict[Term, float]:
        """For each numeric predictor, the share of the residuals that one more power of it would take."""
        model = self.model
        factors = [term[0] for term in model.design.terms if len(term) == 1]
        degrees = Counter(f.column for f in factors if f.power > 0 and not f.function)
        names = [name for name in model.numeric if name not in model.levels]
        columns = np.empty((len(names), self.fit.n))
        for column, name in zip(columns, names, strict=True):
            np.power(tests.unit_range(model.values[name], self.fit.intercept), degrees[name] + 1, out=column)
        shares = tests.gains(self.fit, columns)
        return {
            (Factor(name, power=degrees[name] + 1),): share
            for name, share in zip(names, shares.tolist(), strict=True)
            if not np.isnan(share)
        }

    def _curvature(self) -> Finding:
        fit, powers = self.fit, self.next_powers
        gap = tests.lack_of_fit(fit, self.model.repeated_points)
        gap = gap._replace(size=gap.size * (1 - 1 / max(gap.statistic, 1)))  # less what chance would give
        found = {
            "a curve in the fitted values": (tests.reset(fit, fit.fitted + self.model.offset), 1),
            "the gap from the means of repeated points": (gap, 1),
        }
        if powers:
            term = max(powers, key=powers.__getitem__)
            found[f"adding {term[0].label}"] = tests.gain_test(fit, powers[term], 1), len(powers)
        chances = {what: tries * self._honest_p(test) for what, (test, tries) in found.items() if test.df}
        if not chances:
            return Finding(NOT_TESTED, "There are too few different values of the predictors to show a curve.")
        what = min(chances, key=chances.__getitem__)
        p, share = (
            min(1, len(chances) * chances[what]),
            found[what][0].size,
        )  # Bonferroni, for having looked several ways
        if p >= CAUTION_P:
            return passed(p, "The residuals show no bend", "a bend", p_text(p))
        evidence = f"The residuals bend: {what} accounts for {percent(share)} of their variation ({p_text(p)})."
        advice = "Look at the residual plots for a bend, a step or a missing predictor."
        return departure(CURVATURE.verdict(p, share), evidence, advice)

    def _honest_p(self, test: tests.Test) -> float:
        """Where Newey-West errors accept dependent rows, their wandering must not pass for a curve."""
        if self.model.options.errors != "newey-west" or self.serial.size <= 0 or not test.df:
            return test.p
        correlation = self.serial.size
        return float(f_p(test.statistic * (1 - correlation) / (1 + correlation), test.df, self.fit.df - test.df))
