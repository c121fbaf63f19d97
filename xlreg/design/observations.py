"""Any model sees a data set as y on the scale of the fit, with its weights and its kind of standard errors."""

from collections.abc import Mapping
from functools import cached_property
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from xlreg.design.matrix import value_text
from xlreg.design.time.timeline import places_in_time
from xlreg.design.transform import Transform
from xlreg.design.weights import Scatter, WeightRule, replicate_scatter, weight_rule, without_blanks
from xlreg.errors import FitError, XlregError, quoted
from xlreg.numerics.precise import Array, Indices, Mask
from xlreg.numerics.sandwich import Sandwich
from xlreg.options import Options
from xlreg.reading.dataset import Dataset, Variable
from xlreg.spelling import option_text

Points: TypeAlias = Mapping[str, Array]  # a value, or a category's code, for each predictor

LARGEST = 1e290  # leaves room to split a number for extra precision
LARGEST_WEIGHT = 1e150  # so that a weight can be squared
MOST_LEVELS_IN_A_FORMULA = 30  # Excel allows 8,192 characters


class Observations:
    def __init__(self, data: Dataset, options: Options) -> None:
        self.given_data = data  # with any blanks, which other weights could use
        data = without_blanks(data, options)
        self.data, self.options = data, options
        self.transform = Transform(options.transform)
        self.rows = data.used_rows
        self.n = len(self.rows)
        self.y = data.y or Variable("y", np.zeros(self.n))  # VIF needs none
        self.values: Points = {name: variable.values for name, variable in data.predictors.items()}

    @cached_property
    def numeric(self) -> list[str]:
        return [name for name, variable in self.data.predictors.items() if not variable.levels]

    @cached_property
    def ranges(self) -> dict[str, tuple[float, float]]:
        return {name: (self.values[name].min(), self.values[name].max()) for name in self.numeric}

    @property
    def y_label(self) -> str:
        """Return what is fitted, such as ln(sales)."""
        return self.transform.label(self.y.name)

    @cached_property
    def observed(self) -> Array:
        """Return y after any transform."""
        observed = self.transform.forward(self.y.values)
        self.require(np.abs(observed) < LARGEST, self.y_label, [self.y])
        return observed

    @cached_property
    def weight_rule(self) -> WeightRule | None:
        return weight_rule(self.data, self.options)

    @cached_property
    def weights(self) -> Array | None:
        rule = self.weight_rule
        if rule is None:
            given = self.data.weights
            return self._checked(given.values, given) if given else None
        return self._checked(self._by_rule(rule, rule.variable.values), rule.variable)

    def weights_at(self, points: Points, y: Array) -> Array:
        """Return the weights of new points, whose fitted y is in its own units. An unknown weight is NaN."""
        if rule := self.weight_rule:
            weights = self._by_rule(rule, y if rule.variable is self.y else points[rule.variable.name])
        elif self.data.weights:  # only rows of the table, such as those that test the model, bring their own
            weights = points.get(self.data.weights.name, np.full_like(y, np.nan))
        else:
            return np.ones_like(y)
        return np.where((weights > 0) & np.isfinite(weights), weights, np.nan)

    def weighted_scatter_formula(self, s: float, entries: Mapping[str, str], fitted: str) -> str:
        """Write s over the root of `weights_at` as a worksheet formula."""
        if not (rule := self.weight_rule):
            return repr(s) if self.weights is None else "NA()"
        value = self.transform.back_formula(fitted) if rule.variable is self.y else entries[rule.variable.name]
        if not rule.by_replicates:
            return f"{s!r}*IF(({value})^{rule.power}>0,SQRT(({value})^{rule.power}),NA())"
        levels, sizes = (each.tolist() for each in self.replicate_scatter[:2])
        if len(levels) > MOST_LEVELS_IN_A_FORMULA:
            return "NA()"
        stretches = (
            f"+({(t - r) / (b - a)!r})*(MEDIAN({a!r},{value},{b!r})-({a!r}))"
            for (a, r), (b, t) in pairwise(zip(levels, sizes, strict=True))
        )
        return f"{s!r}*({sizes[0]!r}{''.join(stretches)})"

    def _by_rule(self, rule: WeightRule, values: Array) -> Array:
        """Between two levels, the scatter of replicates is read along a straight line."""
        sizes = np.interp(values, *self.replicate_scatter[:2]) if rule.by_replicates else values
        return sizes ** -float(rule.power)

    @cached_property
    def replicate_scatter(self) -> Scatter:
        assert self.weight_rule
        return replicate_scatter(self.weight_rule.variable, self.observed)

    @property
    def most_df(self) -> float:
        """Return the most df that a test may have. Weights from the same rows leave fewer than the residuals have."""
        return self.replicate_scatter.df if self.weight_rule and self.weight_rule.by_replicates else np.inf

    def _checked(self, weights: Array, source: Variable) -> Array:
        cure = f" Leave such rows out with {option_text('exclude')}, or change the weights."
        self.require((weights > 1 / LARGEST_WEIGHT) & (weights < LARGEST_WEIGHT), "a positive weight", [source], cure)
        return weights

    @cached_property
    def sandwich(self) -> Sandwich | None:
        """Tell how robust errors are to be found, if they are asked for."""
        if (self.options.lags or 0) >= self.n:
            raise XlregError(f"lags must be below the number of rows, which is {self.n}.")
        if ways := self.data.roles.get("cluster"):
            if len(ways) > 2:
                raise XlregError(f"cluster takes one column or two, but it was given {len(ways)}.")
            if single := next((each.name for each in ways if len(each.levels) < 2), None):
                raise FitError(f"Clustered errors need two clusters or more, but {quoted(single)} has one.")
            first, *second = (each.values.astype(np.intp) for each in ways)
            return Sandwich("clustered", clusters=first, crossed=second[0] if second else None)
        if self.options.errors == "newey-west":
            return Sandwich(self.options.errors, self.options.lags, times=places_in_time(self.data))
        is_robust = self.options.errors not in ("classical", "quasi")
        return Sandwich(self.options.errors) if is_robust else None

    @property
    def errors_note(self) -> str:
        if not self.sandwich:
            return ""
        if self.data.cluster:
            ways = self.data.roles["cluster"]
            clusters = " and ".join(f"the {len(np.unique(each.values)):,} clusters of {each.name}" for each in ways)
            return f"Tests and intervals allow for {clusters}."
        lags = f", with {self.sandwich.lags_for(self.n)} lags" if self.sandwich.errors == "newey-west" else ""
        return f"Tests and intervals use {self.sandwich.errors} standard errors{lags}."

    @property
    def scale_note(self) -> str:
        return f"These figures are on the scale of {self.y_label}." if self.transform else ""

    def with_fixed_weights(self) -> Dataset:
        """Return the data with its weights as a column, so that a rule such as 1/x outlasts a change of predictors."""
        return self.data if self.weights is None else self.data.with_role("weights", Variable("weights", self.weights))

    def lined_up(self, values: Array) -> Array:
        """Return the values, with NaN for each row that was left out."""
        if len(values) == len(self.data.rows):
            return values
        spread = np.full(len(self.data.rows), np.nan)
        spread[self.data.used] = values
        return spread

    def shown(self, name: str, value: float) -> str:
        return value_text(self.data.predictors[name], value, self.data.date1904)

    def only_predictor(self, job: str) -> str:
        self.require_predictors(job)
        if list(self.values) != self.numeric[:1]:
            names = ", ".join(map(quoted, self.values))
            raise XlregError(f"{job} needs exactly one predictor, a number. The model has {names}.")
        return self.numeric[0]

    def require_predictors(self, job: str) -> None:
        if not self.values:
            raise XlregError(f"{job} needs a predictor, and this model has only random effects. Try REG.VARIANCES.")

    def refuse(self, job: str, reason: str, *names: str) -> None:
        """An option that has no meaning for a job is never ignored."""
        for name in names:
            if getattr(self.options, name) != getattr(Options, name):
                raise XlregError(f"{job} cannot use the option {name}: {reason}.")

    def require(self, valid: Mask, subject: str, variables: list[Variable], cure: str = "") -> None:
        if not valid.all():
            position = valid.argmin()
            found = ", ".join(f"{quoted(each.name)} is {each.values[position]:.15g}" for each in variables)
            raise XlregError(f"Cannot compute {subject} in row {self.rows[position]}, where {found}.{cure}")

    def require_rows(self, coefficients: int) -> None:
        if coefficients > self.n:
            message = f"Too few rows: {coefficients} coefficients need at least {coefficients}, and there "
            message += "is 1" if self.n == 1 else f"are {self.n}"
            left_out = len(self.data.rows) - self.n
            message += f", after leaving out {left_out}." if left_out else "."
            widest = max(self.data.predictors.values(), key=lambda variable: len(variable.levels), default=None)
            if widest and len(widest.levels) > 2:
                message += f" {quoted(widest.name)} has {len(widest.levels):,} levels."
            raise FitError(message)


def data_on_rows(data: Dataset, positions: Indices) -> Dataset:
    """Return some of the rows used, as a data set of their own. Categories keep their codes, so points serve both."""
    some = data.with_each(lambda variable: variable.on_rows(positions))
    rows, used = data.used_rows[positions], np.ones(len(positions), bool)
    return Dataset(some.y, some.predictors, data.terms, rows, used, roles=some.roles, date1904=data.date1904)
