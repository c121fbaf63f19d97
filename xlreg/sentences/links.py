"""The link between one predictor and y, with the others held, as a sentence. It speaks of association, not cause."""

import math
from itertools import pairwise

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans, levels_of, partners_of
from xlreg.language.terms import HINGES, Factor
from xlreg.language.time_terms import Derived
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import change_text, doubt, flag_values, spoken, step_of, value_text, y_text
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.multiple_comparisons import all_pairs
from xlreg.numerics.precise import Array, quiet
from xlreg.wording import joined, level_text, number, p_text

LOGS = ("ln", "log10")
CURVE_POINTS = 201  # to place a peak within a half of a percent of the range
FLAT = 1e-6  # of the steepest step along a curve: a smaller one is rounding
MOST_BETWEEN = 2  # levels that are named as lying between the highest and the lowest


@quiet
def link_sentence(model: TermsModel, name: str, p: float) -> str:
    """For a least squares model. `p` is of all the terms that use the predictor."""
    return _Link(model, name, p).sentence()


class _Link:
    def __init__(self, model: TermsModel, name: str, p: float) -> None:
        self.model, self.name, self.p, self.partners = model, name, p, partners_of(model, name)
        self.factors = {factor for term in model.terms_of(name) for factor in term if factor.column == name}
        self.is_shared = False
        self.in_percent = model.options.transform in LOGS
        self.y = model.y.name if self.in_percent else model.y_label

    def sentence(self) -> str:
        model, name = self.model, self.name
        if flag := flag_values(model, name):
            found = self._gap(f"With {name} on", *flag, than=" than with it off")
        elif name in model.levels:
            found = self._levels()
        elif all(factor.power == 1 and factor.function in ("", *HINGES) for factor in self.factors):
            found = self._lines()
        elif len(self.factors) == 1 and all(f.power == 1 and f.function in LOGS for f in self.factors):
            found = self._doubling()
        else:
            found = self._curve()
        if not found:
            others = f" apart from {joined(self.partners)}" * bool(self.partners)
            return f"The data cannot tell the link between {name} and {model.y.name}{others}."
        found += ". That includes the columns that move with it" * self.is_shared
        return found + (f". That is an average: it depends on {joined(self.partners)}." if self.partners else ".")

    def _difference(self, start: float, end: float, times: float = 1, means: int = 2) -> tuple[Array, str]:
        """As a sentence gives it, with its limits; and any doubt about it."""
        model = self.model
        difference = self._estimate(start, end)
        value, error = times * difference.values[0], abs(times) * difference.errors[0]
        margin = all_pairs(means).critical(model.df, model.options.level) * error if error else np.nan
        interval = np.array([value, value - margin, value + margin])
        p = all_pairs(means).p(np.array([value / error]), model.df)[0] if error else np.nan
        return 100 * (model.back(interval) - 1) if self.in_percent else interval, doubt(p, model.options.level)

    def _estimate(self, start: float, end: float) -> Estimates:
        model, plain = self.model, (Factor(self.name),)
        is_one_slope = model.terms_of(self.name) == [plain] and self.name in model.numeric
        if is_one_slope and not (model.dependencies or model.options.coded):  # the commonest case, and the quickest
            return model.coefficients.part(model.design.term_columns[plain]).combined(np.array([[end - start]]))
        held = MarginalMeans(model, {self.name: np.array([start, end], float)})
        difference = held.differences(np.array([1]), np.array([0]))
        if np.isnan(difference.values[0]) and not self.partners:  # the coefficient speaks for a duplicate too
            difference = held.fitted.combined(np.array([[-1.0, 1.0]]))
            own = set(model.design.columns_of(model.terms_of(self.name)))
            self.is_shared = any(own.intersection(others) for others in model.dependencies.values())
        return difference

    def _sizes(self, interval: Array, up: str, down: str) -> tuple[str, str]:
        """The estimate in one of these phrases, and its interval in brackets, with the digits that its width earns."""
        model, (value, low, high) = self.model, interval
        digits = int(np.clip(np.nan_to_num(np.log10(abs(value) / (high - low)) + 2.5, nan=3, posinf=3), 3, 5))

        def size(each: float) -> str:
            if self.in_percent:
                return f"{number(abs(each), digits - (digits == 3 and abs(each) < 100))}%"
            return number(abs(each), digits) if model.transform else change_text(model.y, abs(each), digits)

        move = (up if value >= 0 else down).format(size(value))
        if np.isnan(low):
            return move, ""
        span = " to ".join(map(size, sorted((low, high), key=abs)))
        span = f"-{size(low)} to +{size(high)}" if low < 0 < high else span
        return move, f" ({level_text(model.options.level)} interval {span})"

    def _gap(self, opening: str, start: float, end: float, means: int = 2, than: str = "", rest: str = "") -> str:
        interval, doubts = self._difference(start, end, means=means)
        size, limits = self._sizes(interval, "{} higher", "{} lower")
        return "" if np.isnan(interval[0]) else f"{opening}, {self.y} is {size}{than}{limits}{rest}{doubts}"

    def _slope(self, step: str, start: float, end: float, times: float) -> str:
        interval, doubts = self._difference(start, end, times)
        size, limits = self._sizes(interval, "a rise of {}", "a fall of {}")
        return "" if np.isnan(interval[0]) else f"{step} goes with {size} in {self.y}{limits}{doubts}"

    def _levels(self) -> str:
        """The highest against the lowest. They were picked by the data, so the interval is Tukey's."""
        name, levels = self.name, levels_of(self.model, self.name)
        held = MarginalMeans(self.model, {name: np.array(list(levels.values()))})
        known = np.isfinite(held.means().values)
        order = [at for at in np.argsort(held.fitted.values, kind="stable") if known[at] or known.sum() < 2]
        lowest, *between, highest = (list(levels)[at] for at in order)
        rest = joined(between) if len(between) <= MOST_BETWEEN else f"the other {len(between):,}"
        subject = f"the {name.function}" if isinstance(name, Derived) and name.function != "lag" else spoken(name)
        opening, rest = f"When {subject} is {highest} rather than {lowest}", f", with {rest} between" * bool(between)
        return self._gap(opening, levels[lowest], levels[highest], len(order), rest=rest)

    def _lines(self) -> str:
        """A slope for each stretch between the knots, except where the model holds it flat."""
        model, name, (least, most) = self.model, self.name, self.model.ranges[self.name]
        (step, words), parts = step_of(model, name), []
        knots = sorted({factor.knot for factor in self.factors if factor.function and least < factor.knot < most})
        for start, end in pairwise([least, *knots, most]):
            is_flat = (f.knot >= end if f.function == "above" else f.function and f.knot <= start for f in self.factors)
            if all(is_flat):
                continue
            low, high = (value_text(model, name, each) for each in (start, end))
            where = f"below {high}" if start == least else f"above {low}" if end == most else f"from {low} to {high}"
            parts.append(self._slope(f"{where}, " * bool(knots) + f"each {words}", start, end, step / (end - start)))
        return ". ".join(part[0].upper() + part[1:] for part in parts if part)

    def _doubling(self) -> str:
        least, most = self.model.ranges[self.name]
        return self._slope(f"Each doubling of {spoken(self.name)}", least, most, 1 / math.log2(most / least))

    def _curve(self) -> str:
        """Its ends, and each peak and trough between them."""
        model, name = self.model, self.name
        grid = np.linspace(*model.ranges[name], CURVE_POINTS)
        means = MarginalMeans(model, {name: grid}).in_own_units()[0]
        if not np.isfinite(means[[0, -1]]).all():
            return ""
        steps = np.diff(means)
        moving = np.flatnonzero(np.abs(steps) > FLAT * np.nanmax(np.abs(steps)))
        turns = [0, *moving[1:][np.diff(np.sign(steps[moving])) != 0], CURVE_POINTS - 1]
        digits = int(np.clip(np.nan_to_num(np.log10(np.nanmax(np.abs(means)) / np.ptp(means[turns])) + 2.5), 3, 8))
        first, *others = (f"{y_text(model, means[at], digits)} at {value_text(model, name, grid[at])}" for at in turns)
        moves = ("rises" if means[end] >= means[start] else "falls" for start, end in pairwise(turns))
        path = ", then ".join(f"{move} to {place}" for move, place in zip(moves, others, strict=True))
        evidence = doubt(self.p, model.options.level) or ("" if math.isnan(self.p) else f" ({p_text(self.p)})")
        return f"The link with {spoken(name)} bends: from {first}, {model.y.name} {path}{evidence}"
