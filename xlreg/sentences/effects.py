"""A sentence tells of the link between one predictor and y, with the others held. Its figures are marginal means.

A measurement is told by differences, or by percentages where it is logged. A probability or a count is told by its
value at two settings, and then by the ratio.
"""

import math
from collections.abc import Sequence
from itertools import combinations, compress, pairwise
from typing import TYPE_CHECKING

import numpy as np

from xlreg.analyses.marginal_means import Differences, MarginalMeans, levels_of, partners_of, settings_of
from xlreg.analyses.term_tests import own_terms, p_of_means, p_of_terms
from xlreg.language.terms import HINGES, Derived, Factor, term_label
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import change_text, doubt, flag_values, spoken, step_of, value_text, y_text
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.multiple_comparisons import all_pairs
from xlreg.numerics.precise import Array
from xlreg.wording import earned_digits, joined, level_text, number, p_text, ratio_text

if TYPE_CHECKING:
    from xlreg.models.generalized.phrases import Phrases

LOGS = ("ln", "log10")
CURVE_POINTS = 201  # to place a peak within a half of a percent of the range
FLAT = 1e-6  # of the steepest step along a curve: a smaller one is rounding
MOST_BETWEEN = 2  # levels that are named as lying between the highest and the lowest


def effect_sentence(model: TermsModel, name: str, beside_coefficients: bool) -> str:
    effect, partners = _Effect(model, name, beside_coefficients), partners_of(model, name)
    if not (found := effect.sentence()):
        others = f" apart from {joined(partners)}" if partners else ""
        return f"The data cannot tell the link between {name} and {model.y.name}{others}."
    if effect.is_shared:
        found += ". That includes the columns that move with it"
    return found + (f". That is an average: it depends on {joined(partners)}." if partners else ".")


class _Effect:
    def __init__(self, model: TermsModel, name: str, beside_coefficients: bool) -> None:
        self.model, self.name, self.own = model, name, own_terms(model, name)
        # The sentence tells of an average, to which the test of a product would not belong.
        self.p = p_of_means(model, name)
        self.phrases: Phrases | None = getattr(model, "phrases", None)
        self.factors = {factor for term in model.terms_of(name) for factor in term if factor.column == name}
        self.is_one_slope = model.terms_of(name) == [(Factor(name),)] and name in model.numeric
        self.is_shared = False
        self.in_percent = model.options.transform in LOGS
        self.y = model.y.name if self.in_percent else model.y_label
        # Tukey's interval of one of many levels would contradict that of the level's coefficient.
        self.leaves_test = beside_coefficients and len(model.levels.get(name, ())) > 2
        has_one_row = len(model.places_of_predictor(name)) == 1
        self.is_in_table = self.leaves_test or (beside_coefficients and has_one_row and not self.in_percent)

    def sentence(self) -> str:
        model, name = self.model, self.name
        if not model.has_one_scale:
            return self._shares()
        is_straight = all(factor.power == 1 and factor.function in ("", *HINGES) for factor in self.factors)
        is_logged = len(self.factors) == 1 and all(f.power == 1 and f.function in LOGS for f in self.factors)
        if flag := flag_values(model, name):
            return self._gap(f"With {name} on", *flag, than="with it off")
        if name in model.levels:
            return self._levels()
        if self.phrases and len(self.factors) == 1 and (is_straight or is_logged):
            if len(settings := settings_of(model, name)) < 2:  # it does not vary
                return ""
            (low, start), *_, (high, end) = settings.items()
            return self._gap(f"When {spoken(name)} is {high} rather than {low}", start, end)
        if self.phrases or not (is_straight or is_logged):
            return self._curve()
        return self._lines() if is_straight else self._logarithm()

    def _difference(self, start: float, end: float, times: float = 1, means: int = 2) -> tuple[Array, float]:
        """Give the difference and its limits on the scale of the fit, and its p among the pairs of so many means."""
        model, own = self.model, self.model.design.columns_of(self.model.terms_of(self.name))
        if self.is_one_slope and not (model.dependencies or model.options.coded):  # the commonest case, and quickest
            (at,) = model.places_of(own)
            slope = np.array([model.coefficients.values[at], *(side[at] for side in model.limits)])
            interval, p, error = slope * times * (end - start), model.p[at], model.standard_errors[at]
        else:
            marginal = MarginalMeans(model, {self.name: np.array([start, end], float)})
            values, root = marginal.differences(np.array([1]), np.array([0]))
            if np.isnan(values[0]) and not partners_of(model, self.name):  # it speaks for a duplicate too
                values, root = marginal.fitted.combined(np.array([[-1.0, 1.0]]))
                self.is_shared = any(set(own).intersection(others) for others in model.dependencies.values())
            found = Differences(model, Estimates(times * values, times * root), all_pairs(means))
            interval, p, error = np.concatenate([found.values, *found.limits]), found.p[0], found.errors[0]
        return (interval, p) if error > 0 else (np.array([interval[0], np.nan, np.nan]), np.nan)

    @property
    def _evidence(self) -> str:
        """Give the p of a sentence that has no interval."""
        return doubt(self.p, self.model.options.level) or ("" if math.isnan(self.p) else f" ({p_text(self.p)})")

    def _interval_name(self, means: int = 2) -> str:
        return f"{level_text(self.model.options.level)} {'interval' if means == 2 else 'Tukey interval'}"

    def _sizes(self, interval: Array, up: str, down: str, means: int = 2) -> tuple[str, str]:
        """Put the estimate in one of these phrases, and its interval in brackets, with the digits that it earns."""
        model = self.model
        value, low, high = 100 * (model.back(interval) - 1) if self.in_percent else interval
        digits = earned_digits(value, high - low, most=5)

        def size(each: float) -> str:
            if self.in_percent:
                return f"{number(abs(each), 2 if digits == 3 and abs(each) < 100 else digits)}%"
            return number(abs(each), digits) if model.transform else change_text(model.y, abs(each), digits)

        span = " to ".join(map(size, sorted((low, high), key=abs)))
        span = f"from {down.format(size(low))} to {up.format(size(high))}" if low < 0 < high else span
        limits = "" if np.isnan(low) or self.is_in_table else f" ({self._interval_name(means)} {span})"
        return (up if value >= 0 else down).format(size(value)), limits

    def _gap(self, opening: str, start: float, end: float, means: int = 2, than: str = "", rest: str = "") -> str:
        interval, p = self._difference(start, end, means=means)
        if np.isnan(interval[0]):
            return ""
        if self.phrases:
            marginal = MarginalMeans(self.model, {self.name: np.array([end, start], float)})
            amount, other = self.phrases.amounts(self.model.back(marginal.fitted.values).tolist())
            claim = f"{self.phrases.stated(amount)}, against {other} {than}".rstrip()
            limits = self._ratio(interval, end - start, means)
        else:
            size, limits = self._sizes(interval, "{} higher", "{} lower", means)
            claim = f"{self.y} is {size} than {than}" if than else f"{self.y} is {size}"
        if self.leaves_test and self.p > 1 - self.model.options.level:
            return f"{opening}, {claim}{rest}. Chance could explain how its levels differ ({p_text(self.p)})"
        return f"{opening}, {claim}{limits}{rest}{'' if self.leaves_test else doubt(p, self.model.options.level)}"

    def _ratio(self, interval: Array, distance: float, means: int) -> str:
        """It ends with the ratio of the table of coefficients, unless that is too near 1, or too far, to read."""
        if self.is_in_table or not self.model.ratio_field:
            return ""
        (ratio, lower, upper), slope = map(ratio_text, np.exp(interval)), interval[0] / distance
        limits = "" if np.isnan(interval[1]) else f", {self._interval_name(means)} {lower} to {upper}"
        has_unit = self.is_one_slope and distance != 1 and 0.001 < abs(slope) < 5
        per_unit = f"; {ratio_text(math.exp(slope))} for each 1 more" if has_unit else ""
        return f" ({self.model.ratio_field.label.lower()} {ratio}{limits}{per_unit})"

    def _slope(self, step: str, start: float, end: float, times: float) -> str:
        interval, p = self._difference(start, end, times)
        size, limits = self._sizes(interval, "a rise of {}", "a fall of {}")
        doubts = doubt(p, self.model.options.level)
        return "" if np.isnan(interval[0]) else f"{step} goes with {size} in {self.y}{limits}{doubts}"

    def _levels(self) -> str:
        """Set the highest against the lowest. They were picked by the data, so the interval is Tukey's.

        A level with one row is neither, where two others have more.
        """
        model, name, levels = self.model, self.name, levels_of(self.model, self.name)
        marginal = MarginalMeans(model, {name: np.array(list(levels.values()))})
        names, known = list(levels), np.isfinite(marginal.means().values)
        order = [names[at] for at in np.argsort(marginal.fitted.values, kind="stable") if known[at] or known.sum() < 2]
        counts = dict(zip(*np.unique_counts(model.values[name]), strict=True))
        lone = [
            each for each in order if counts.get(levels[each]) == 1 and not (model.data.sizes or model.data.weights)
        ]
        if len(order) < 2:
            return ""
        lone = lone if len(order) - len(lone) >= 2 else []
        lowest, *between, highest = (each for each in order if each not in lone)
        subject = f"the {name.function}" if isinstance(name, Derived) and name.function != "lag" else spoken(name)
        others = joined(between) if len(between) <= MOST_BETWEEN else f"{len(between):,} others"
        opening, rest = (
            f"When {subject} is {highest} rather than {lowest}",
            f", with {others} between" if between else "",
        )
        found = self._gap(opening, levels[lowest], levels[highest], len(order), rest=rest)
        return f"{found}. One row each is too few to place {joined(lone, 3)}" if found and lone else found

    def _shares(self) -> str:
        """Between the two settings that differ most, tell which level of y gains most and which loses most."""
        model, settings = self.model, settings_of(self.model, self.name)
        marginal = MarginalMeans(model, {self.name: np.array(list(settings.values()))})
        known = np.isfinite(marginal.means().values)
        texts, chances = list(compress(settings, known)), model.probabilities_of(marginal.columns)[known]
        if len(texts) < 2 or not self.phrases:
            return ""
        start, end = max(combinations(range(len(texts)), 2), key=lambda pair: np.ptp(chances[pair,], axis=0).sum())
        (loser, *_, gainer), amounts = np.argsort(chances[end] - chances[start]), self.phrases.amounts
        shifts = (
            "{} for {}, against {}".format(model.outcome_levels[at], *amounts(chances[[end, start], at].tolist()))
            for at in (gainer, loser)
        )
        opening = f"When {spoken(self.name)} is {texts[end]} rather than {texts[start]}"
        return f"{opening}, {model.y.name} is {', and '.join(shifts)}{self._evidence}"

    def _lines(self) -> str:
        """Tell of the slope in each stretch between the knots, except where the model holds it flat."""
        model, name, (least, most) = self.model, self.name, self.model.ranges[self.name]
        (step, words), parts = step_of(model, name), []
        knots = sorted({factor.knot for factor in self.factors if factor.function and least < factor.knot < most})
        for start, end in pairwise([least, *knots, most]):
            is_flat = (f.knot >= end if f.function == "above" else f.function and f.knot <= start for f in self.factors)
            if all(is_flat):
                continue
            low, high = (value_text(model, name, each) for each in (start, end))
            where = f"Below {high}" if start == least else f"Above {low}" if end == most else f"From {low} to {high}"
            parts.append(
                self._slope(f"{where}, each {words}" if knots else f"Each {words}", start, end, step / (end - start))
            )
        return ". ".join(filter(None, parts))

    def _logarithm(self) -> str:
        """With y logged too, the slope is an elasticity."""
        name, (least, most) = spoken(self.name), self.model.ranges[self.name]
        if not self.in_percent:
            return self._slope(f"Each doubling of {name}", least, most, 1 / math.log2(most / least))
        (value, lower, upper), p = self._difference(
            least, most, 1 / np.diff(self.model.forward(np.array([least, most])))[0]
        )
        digits = earned_digits(value, upper - lower, most=5)
        limits = (
            "" if np.isnan(lower) else f" ({self._interval_name()} {number(lower, digits)} to {number(upper, digits)})"
        )
        meaning = f"1% more {name} goes with about {number(abs(value), 2)}% {'more' if value >= 0 else 'less'} {self.y}"
        elasticity = f"The elasticity of {self.y} to {name} is {number(value, digits)}{limits}"
        return "" if np.isnan(value) else f"{elasticity}: {meaning}{doubt(p, self.model.options.level)}"

    def _curve(self) -> str:
        """Describe the curve's ends, and each peak and trough between them."""
        model, name = self.model, self.name
        grid = np.linspace(*model.ranges[name], CURVE_POINTS)
        means = model.back(MarginalMeans(model, {name: grid}).means().values)
        if not np.isfinite(means[[0, -1]]).all():
            return ""
        if np.isnan(means[1:-1]).all():  # two values show no bend
            low, high = (value_text(model, name, end) for end in model.ranges[name])
            return self._gap(f"When {spoken(name)} is {high} rather than {low}", *model.ranges[name])
        steps = np.diff(means)
        moving = np.flatnonzero(np.abs(steps) > FLAT * np.nanmax(np.abs(steps)))
        turns = [0, *moving[1:][np.diff(np.sign(steps[moving])) != 0], CURVE_POINTS - 1]
        amounts = zip(self._amounts(means[turns].tolist()), grid[turns], strict=True)
        first, *others = (f"{amount} at {value_text(model, name, x)}" for amount, x in amounts)
        moves = ("rises" if means[end] >= means[start] else "falls" for start, end in pairwise(turns))
        path = ", then ".join(f"{move} to {place}" for move, place in zip(moves, others, strict=True))
        y = f"the {self.phrases.quantity[0].lower()}{self.phrases.quantity[1:]}" if self.phrases else model.y.name
        course = f"from {first}, {y} {path}"
        if len(self.own) == 1:  # its shape was given, and not tested
            return f"The link with {spoken(name)} follows {term_label(self.own[0])}: {course}{self._evidence}"
        if not (self.own and self.p <= 1 - model.options.level):
            return f"The link with {spoken(name)} bends: {course}{self._evidence}"
        # A clear link may still be straight, so the bend is tested beyond the plainest term.
        p = p_of_terms(model, sorted(self.own, key=lambda term: (bool(term[0].function), abs(term[0].power)))[1:])
        if p > 1 - model.options.level:
            return f"The link with {spoken(name)} is clear: {course}. Its bend could be chance ({p_text(p)})"
        return f"The link with {spoken(name)} bends: {course}" + ("" if math.isnan(p) else f" ({p_text(p)})")

    def _amounts(self, means: Sequence[float]) -> list[str]:
        if self.phrases:
            return self.phrases.amounts(means)
        digits = earned_digits(max(map(abs, means)), max(means) - min(means), most=8)
        return [y_text(self.model, mean, digits) for mean in means]
