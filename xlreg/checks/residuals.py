"""The lines of the check card that look at the residuals of any least squares fit."""

from functools import cached_property

import numpy as np

from xlreg.checks.data import check_missing, rows_used
from xlreg.checks.row_order import in_sorted_order, is_one_series, may_be_periods
from xlreg.language.terms import FUNCTIONS, Factor
from xlreg.language.time_terms import derived
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.influence import Influence
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, Card, Finding, Sizes, Verdict
from xlreg.results.glossary import diagnosis
from xlreg.results.thresholds import SIGNIFICANT
from xlreg.spelling import option_text
from xlreg.tables.residuals import OUTLYING
from xlreg.wording import number, p_text

# The least sizes that matter, for a Caution and for a Problem.
SPREAD = Sizes(1.2, 1.5)  # the ratio of the widest spread to the narrowest
NORMALITY = Sizes(0.004, 0.015)  # A² per row: about 0.002 for t with 10 df, and 0.05 for an exponential
DEPENDENCE = Sizes(0.1, 0.2)  # the correlation of neighbours: 0.2 can put a standard error out by a fifth
OUTLIER = Sizes(0.0, 0.01)  # one row's share of the residual sum of squares
WILD_FOR_ANY_SPREAD = 8  # studentized. Robust errors accept a spread whose form is unknown, so less proves little.

RULES = ("", "1/x", "1/x^2")  # of weights, by the power of x that the variance follows
LOOK_INTO = "Look into row {}: check how it was measured and typed, and whether it is a different kind of case."


def check_data(model: LeastSquaresModel) -> Finding:
    used, y, fit = rows_used(model), model.observed, model.fit
    least, most = y.min(), y.max()
    if least == most:
        return Finding(PROBLEM, f"{used} {model.y.name} never varies.", "Check that y is the right column.")
    if fit.exact and fit.df:
        return Finding(CAUTION, f"{used} The fit is exact.", "Check that y was not calculated from the predictors.")
    if model.n > 4 and ((y == least) | (y == most)).all():
        evidence = f"{used} {model.y.name} has only two values, and a line can predict beyond both."
        return Finding(PROBLEM, evidence, f"For a yes or no, add {option_text('model', 'logistic')}.", is_cause=True)
    return check_missing(model)


def untested(model: LeastSquaresModel) -> Finding:
    """For each line that needs residuals, where there are none to speak of."""
    exact = "The fit is exact, so there are no residuals."
    return Finding(NOT_TESTED, exact if model.fit.exact else "There are too few rows.")


class ResidualChecks:
    def __init__(self, model: LeastSquaresModel) -> None:
        self.model = model
        self.spread = tests.breusch_pagan(model.fit)
        # Robust errors accept an unequal spread, which must not then come back as outliers or as a curve.
        evened = model.sandwich and self.spread.p < SIGNIFICANT
        self.influence = Influence(tests.evened(model.fit)) if evened else model.influence
        self.fit = self.influence.fit

    def findings(self) -> Card:
        return {
            diagnosis.EQUAL_SPREAD: self._equal_spread(),
            diagnosis.NORMALITY: self._normality(),
            diagnosis.INDEPENDENCE: self.independence,
            diagnosis.OUTLIERS: self._outliers(),
        }

    @cached_property
    def serial(self) -> tests.Test:
        return tests.serial_correlation(self.fit)

    def _equal_spread(self) -> Finding:
        test = self.spread
        figures = f"Breusch-Pagan {p_text(test.p)}"
        if not test.p < CAUTION_P:
            return passed(test.p, "The residuals are about equally wide throughout", "an unequal spread", figures)
        times = number(test.size) if test.size < 1000 else "many"
        evidence = f"The residuals are {times} times as wide in one third of the data as in another ({figures})."
        if sandwich := self.model.sandwich:
            return Finding(
                OK, f"{evidence} The {sandwich.errors} errors allow for that; a PI or a calibration interval does not."
            )
        kind = "newey-west" if self.independence.result == PROBLEM else "HC3"
        advice = f"Add {option_text('errors', kind)}, so that the tests and intervals allow for it."
        if rule := self._weights_for_growing_spread():
            advice = (
                f"Add {option_text('weights', rule)}. {option_text('errors', kind)} would mend the tests, but leave "
                "prediction and calibration intervals wrong."
            )
        elif self.model.weight_rule and len(self.model.values) == 1:
            advice = (
                f"These weights do not suit the spread. With replicates, try {option_text('weights', '1/s^2')}. "
                "Robust errors would leave prediction and calibration intervals wrong."
            )
        return departure(SPREAD.verdict(test.p, test.size), evidence, advice)

    def _weights_for_growing_spread(self) -> str:
        """The rule that suits a spread which grows with the one predictor, as in a calibration; else empty."""
        model = self.model
        if model.weights is not None or len(model.values) != 1 or not model.numeric or is_one_series(model):
            return ""
        (x,), squares = model.values.values(), (model.fit.residuals / model.fit.s) ** 2
        if x.min() < 0 or np.count_nonzero(x) < 3:
            return ""
        x, squares = x[x > 0] / x.max(), squares[x > 0]
        # Minus twice the log likelihood, per row, of a variance that is in proportion to each power of x
        costs = {
            rule: np.log((squares / x**power).mean()) + power * np.log(x).mean() for power, rule in enumerate(RULES)
        }
        return min(costs, key=costs.__getitem__)

    def _normality(self) -> Finding:
        residuals = self.influence.standardised[self.fit.leverage < 1]  # a row that the fit must pass through has none
        test = tests.anderson_darling(residuals)
        figures = f"Anderson-Darling {p_text(test.p)}"
        if np.isnan(test.p):
            return Finding(NOT_TESTED, "The test needs 8 residuals.")
        if test.p >= CAUTION_P:
            return passed(test.p, "The residuals look normal", "a shape that is not normal", figures)
        skew, kurtosis = tests.shape(residuals)
        tail = f"have a long tail of {'high' if skew > 0 else 'low'} values"
        evidence = f"The residuals {'are not bell-shaped' if abs(skew) < 0.5 else tail} ({figures})."
        advice = "Trust prediction intervals less. With many rows, the coefficients and their tests hardly suffer."
        harmless = bool(self.model.sandwich) or (abs(skew) < 0.5 and abs(kurtosis) < 1)  # as a rounded y is
        return departure(NORMALITY.verdict(test.p, test.size, harmless), evidence, advice)

    @cached_property
    def independence(self) -> Finding:
        test, sandwich = self.serial, self.model.sandwich
        figures = f"Durbin-Watson {test.statistic:.2f}, {p_text(test.p)}"
        if test.p >= CAUTION_P:
            return passed(
                test.p, "Neighbouring rows' residuals look unrelated", "a link between neighbouring rows", figures
            )
        evidence = f"Each residual tends to {'follow' if test.size > 0 else 'oppose'} the one before it ({figures})."
        if sandwich and sandwich.errors in ("newey-west", "clustered"):
            return Finding(OK, f"{evidence} The {sandwich.errors} errors allow for that.")
        if (name := in_sorted_order(self.model)) and not may_be_periods(self.model):
            return Finding(
                NOT_TESTED,
                f"The rows are sorted by {name}, so their order need not be that of time ({figures}). "
                "To test them as a series, give their dates too.",
            )
        advice = (
            f"If the rows are in time order, add {option_text('errors', 'newey-west')}. "
            "If they are sorted by something else, that may belong in the model."
        )
        if is_one_series(self.model):
            advice = (
                f"For sound tests and intervals, add {option_text('errors', 'newey-west')}.{_lag_advice(self.model)}"
            )
        return departure(DEPENDENCE.verdict(test.p, abs(test.size)), evidence, advice)

    def _outliers(self) -> Finding:
        test, position = tests.largest_outlier(self.influence)
        row, side = self.model.rows[position], "above" if test.statistic > 0 else "below"
        distance = f"{number(abs(test.statistic))} standard errors {side}" if np.isfinite(test.statistic) else side
        where = f"lies {distance} the fit of the other rows ({p_text(test.p)}, allowing for {self.fit.n:,} rows)."
        if not test.p < CAUTION_P:
            evened = "" if self.influence is self.model.influence else ", given the unequal spread"
            is_listed = (np.abs(self.model.influence.external) > OUTLYING).any()  # by REG.UNUSUAL
            claim = "Chance could explain the outlying rows" if is_listed else "None stands out"
            return Finding(OK, f"{claim}{evened}. The furthest, row {row}, {where}")
        maybe_spread = bool(self.model.sandwich) and abs(test.statistic) < WILD_FOR_ANY_SPREAD
        result = OUTLIER.verdict(test.p, test.size, maybe_spread)
        return Finding(result, f"Row {row} {where}", LOOK_INTO.format(row), position, is_cause=True)


def _lag_advice(model: LeastSquaresModel) -> str:
    lag = derived("lag", model.y.name, 1)
    if "terms" not in model.own_options or lag in model.values:
        return ""
    function = model.options.transform if model.options.transform in FUNCTIONS else ""
    return f" For closer forecasts, add the term {Factor(lag, str(function)).source}."


def passed(p: float, claim: str, fault: str, figures: str) -> Finding:
    """Readers are taught that 0.05 is significant, so below it the card does not claim that there is nothing."""
    if p <= SIGNIFICANT:
        return Finding(OK, f"There is a hint of {fault} ({figures}), too weak to act on among so many checks.")
    return Finding(OK, f"{claim} ({figures}).")


def departure(result: Verdict, evidence: str, advice: str) -> Finding:
    """For one that is clear."""
    return (
        Finding(OK, f"{evidence} That is too small to matter.") if result == OK else Finding(result, evidence, advice)
    )
