"""In a mixed model, each level of a grouping has a random intercept, and perhaps a slope, of its own."""

from collections.abc import Mapping
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from xlreg import limits
from xlreg.design.observations import Points
from xlreg.errors import Choice, FitError, XlregError, full_name, match_name, quoted
from xlreg.language.random_effects import RandomEffect, random_effects
from xlreg.models.measurement import ScatteredTerms
from xlreg.models.model import Figures
from xlreg.numerics.clusters import crossing, own_slopes
from xlreg.numerics.estimates import Estimates, JointTest
from xlreg.numerics.least_squares.mixed import Grouping, MixedFit
from xlreg.numerics.precise import Array, Indices, lengths
from xlreg.reading.columns import header_text
from xlreg.reading.dataset import Variable
from xlreg.results import glossary
from xlreg.results.card import CAUTION, CAUTION_P, OK, PROBLEM, PROBLEM_P, Card, Finding
from xlreg.results.field import named
from xlreg.results.glossary import comparisons, diagnosis
from xlreg.spelling import option_text
from xlreg.wording import counted, joined, notes, number, p_text

FEW_LEVELS = 5  # from fewer, an SD is not known within a factor of three
TOO_SMALL, FAR_TOO_SMALL = 1.15, 1.3  # how many times larger a standard error should be


class Effect(NamedTuple):
    typed: RandomEffect
    parts: list[str]  # the columns whose levels are crossed
    grouping: Grouping
    slope: Variable | None

    @property
    def name(self) -> str:
        return ":".join(self.parts)

    def standardised(self, x: Array | float) -> Array:
        """A slope is fitted about the mean of its variable, in standard deviations."""
        assert self.slope
        return np.asarray((x - self.slope.values.mean()) / self.slope.values.std())


class MixedModel(ScatteredTerms):
    """Its fitted values have each level's own effects. Its predictions are for a new level."""

    key, kind, title = "mixed", "a mixed model", "Mixed model"
    own_options = frozenset({"terms", "intercept", "through", "transform", "coded", "random"})

    @cached_property
    def effects(self) -> list[Effect]:
        groups, slopes = ({each.name: each for each in self.data.roles.get(role, ())} for role in ("random", "slopes"))

        def column(typed: str, among: dict[str, Variable]) -> Variable:
            return among[match_name(full_name(header_text(typed), among), among, "column")]

        effects = []
        for typed in random_effects(self.options.random or "", [*groups, *slopes]):
            parts, slope = [column(name, groups) for name in typed.grouping], None
            rows = [np.ones(self.n)]
            if typed.slope:
                slope = column(typed.slope, slopes)
                rows.append((slope.values - slope.values.mean()) / slope.values.std())
            codes = crossing([each.values.astype(np.intp) for each in parts])
            grouping = Grouping(codes, self.column_fit.weighted(np.array(rows)))
            effects.append(Effect(typed, [each.name for each in parts], grouping, slope))
        return effects

    @cached_property
    def fit(self) -> MixedFit:
        self.refuse("A mixed model", "its random effects allow for rows that go together", "errors", "cluster")
        self.require_rows(len(self.names) + 2)
        self._require_size()
        for effect in self.effects:
            self._require_measurable(effect)
        for one, other in combinations(self.effects, 2):
            crossed = crossing([one.grouping.codes, other.grouping.codes]).max() + 1
            if one.grouping.levels == other.grouping.levels == crossed:
                raise FitError(f"{quoted(one.name)} and {quoted(other.name)} group the rows alike. Keep one in random.")
        y = self.weighted_y
        if not lengths(self.column_fit.unexplained(y)) > 1e-14 * lengths(y):
            raise FitError(f"The terms fit {self.y_label} exactly, which leaves no variance to share out.")
        return MixedFit(self.column_fit.basis, y, [effect.grouping for effect in self.effects])

    def _require_size(self) -> None:
        *others, largest = sorted(effect.grouping.size for effect in self.effects)
        width, count = sum(others) + len(self.names), sum(3 if effect.slope else 1 for effect in self.effects)
        if count > limits.REML_PARAMETERS:
            raise XlregError(f"random has {count} variances and correlations; the limit is {limits.REML_PARAMETERS}.")
        if (largest + width) * (width * count) ** 2 > limits.REML_WORK:
            raise XlregError(
                f"This mixed model is too large. Its largest grouping has {largest:,} effects, and the other groupings "
                f"and the terms have {width:,}. All the effects, times the square of that last number, times the "
                f"square of the {count} variances, may be up to {limits.REML_WORK:,}."
            )

    def _require_measurable(self, effect: Effect) -> None:
        name, grouping = quoted(effect.name), effect.grouping
        if grouping.levels < 2:
            raise FitError(f"{name} has only one level in the rows used, so it has no variance.")
        if grouping.size >= self.n:
            raise FitError(
                f"{name} has {grouping.levels:,} levels in {self.n:,} rows, too few repeats to tell its "
                f"{'slopes' if effect.slope else 'variance'} from the residual. Leave that out of random."
            )
        if effect.slope:
            sums = grouping.sums(grouping.columns)
            if not (sums[:, 0, 1] ** 2 < (1 - 1e-9) * sums[:, 0, 0] * sums[:, 1, 1]).any():
                raise FitError(
                    f"{quoted(effect.slope.name)} never varies within a level of {name}, so it has no slope."
                )
        explained = (grouping.sums(self.column_fit.basis) ** 2).sum(axis=(0, 2))
        if (explained > (1 - 1e-9) * (grouping.columns**2).sum(axis=1)).any():
            raise FitError(f"The terms already fit each level of {name}. Take it out of terms, or out of random.")

    @property
    def coordinates(self) -> Estimates:
        return self.fit.coordinates

    @property
    def s(self) -> float:
        return self.fit.s

    @cached_property
    def fitted(self) -> Array:
        return self.observed - self.fit.residuals / self.column_fit.weighted(np.ones(self.n))

    def guesses_in_rows(self, points: Points, positions: Indices) -> Array:
        """A row of a level that was fitted gets that level's own effects."""
        fitted, columns = self.fitted_at(points), self.data.every_row
        for effect, of_levels in zip(self.effects, self.fit.level_effects, strict=True):
            levels = crossing([np.unique_inverse(columns[name].values).inverse_indices for name in effect.parts])
            own = np.zeros((levels.max() + 1, of_levels.shape[1]))
            own[levels[self.data.used]] = of_levels[effect.grouping.codes]
            intercepts, *slopes = own[levels[positions]].T
            fitted += intercepts
            if effect.slope:
                fitted += slopes[0] * effect.standardised(columns[effect.slope.name].values[positions])
        return self.back(fitted)

    @cached_property
    def residuals(self) -> Array:
        """The fit follows a level with few rows more closely, so such rows are scaled up to match the others."""
        free = np.maximum(1 - self.fit.leverage, 1e-12)
        return np.asarray(self.fit.residuals * np.sqrt(free.mean() / free))

    @cached_property
    def df(self) -> float:
        """Where one df must serve, as for predictions, it is the least of any column's."""
        return float(self.fit.satterthwaite(self.design_coefficients.root[self.kept]).min())

    def df_of(self, estimates: Estimates) -> Array:
        return self.fit.satterthwaite(estimates.root)

    def test_zero(self, estimates: Estimates) -> JointTest:
        df = self.fit.joint_df(estimates.root)
        return estimates.all_zero_test(df)._replace(own_df=df)

    # The variances

    def _sds(self, effect: Effect, root: Array, x: Array | None) -> Array:
        """Find the SD of what an effect adds where its slope's variable is x, or with no x, over all the rows."""
        if x is None or not effect.slope:
            return lengths(root.ravel())
        return lengths(root[0] + effect.standardised(x)[..., None] * root[1])

    @cached_property
    def _roots(self) -> list[tuple[Effect, Array]]:
        return list(zip(self.effects, self.fit.roots, strict=True))

    @cached_property
    def _shares(self) -> Array:
        """Return the SD of each effect and of the residual, over all the rows."""
        residual = self.s * np.sqrt(1 if self.weights is None else np.mean(1 / self.weights))
        return np.array([*(self._sds(*each, None) for each in self._roots), residual])

    @property
    def variances(self) -> list[tuple[str, float, float]]:
        rows, percents = [], 100 * (self._shares / lengths(self._shares)) ** 2
        for (effect, root), percent in zip(self._roots, percents, strict=False):
            rows.append((effect.name, float(self._sds(effect, root, np.zeros(()))), percent))
            if slope := effect.slope:
                rows.append((f"{slope.name} | {effect.name}", lengths(root[1]) / slope.values.std(), np.nan))
        return [*rows, (glossary.RESIDUAL.label, self.s, percents[-1])]

    def scatter_at(self, points: Points, fitted: Array) -> Array:
        scatter = super().scatter_at(points, fitted)
        for effect, root in self._roots:
            x = points.get(effect.slope.name) if effect.slope else None
            scatter = np.hypot(scatter, self._sds(effect, root, x))
        return scatter

    def scatter_formula(self, entries: Mapping[str, str], fitted: str) -> str:
        parts = [super().scatter_formula(entries, fitted)]
        for effect, root in self._roots:
            if (slope := effect.slope) and slope.name in entries:
                z = f"({entries[slope.name]}-({float(slope.values.mean())!r}))/{float(slope.values.std())!r}"
                parts += [f"{a!r}+({b!r})*{z}" for a, b in root.T.tolist()]
            else:
                parts.append(repr(float(self._sds(effect, root, None))))
        return f"SQRT({'+'.join(f'({part})^2' for part in parts)})"

    @property
    def prediction_note(self) -> str:
        return notes(f"For a new {self._groups}", super().prediction_note)

    @property
    def _groups(self) -> str:
        return joined(effect.name for effect in self.effects)

    @property
    def r_squared(self) -> float:
        """This counts the terms alone. It is Nakagawa and Schielzeth's (2013), with Johnson's slopes (2014)."""
        share = np.var(self.fitted_at(self.points) / lengths(self._shares), ddof=1) if self.values else 0
        return float(share / (1 + share))

    @property
    def figures(self) -> Figures:
        left = (1 - self.r_squared) * (self._shares[-1] / lengths(self._shares)) ** 2
        return {comparisons.MARGINAL_R_SQUARED: self.r_squared, comparisons.CONDITIONAL_R_SQUARED: 1 - left}

    @property
    def headline_figures(self) -> Figures:
        if self.values:
            return super().headline_figures
        return {comparisons.SD.labelled("Total SD"): float(lengths(self._shares)), self.s_field: self.s}

    @property
    def statistics(self) -> Figures:
        figures: Figures = super().statistics | {self.s_field: self.s}
        for effect, root in self._roots:
            figures[named(f"Levels of {effect.name}")] = effect.grouping.levels
            if effect.slope:
                at_zero = root[0] + effect.standardised(0) * root[1]
                label = f"Correlation of {effect.name}'s intercept and slope"
                figures[named(label)] = at_zero @ root[1] / lengths(at_zero) / lengths(root[1])
        return figures

    def equation(self) -> str:
        return f"{super().equation()} + effects of {self._groups}"

    def own_findings(self) -> Card:
        slopes = self._check_slopes()
        return {comparisons.VARIANCES: self._check_variances()} | ({diagnosis.INDEPENDENCE: slopes} if slopes else {})

    def _check_slopes(self) -> Finding | None:
        """If each subject has a slope of its own, an intercept for each leaves the common slope far too sure."""
        numbers = {name: self.values[name] for name in self.numeric if name in self.data.x_columns}
        for effect in (each for each in self.effects if not each.slope):
            p, times, name = own_slopes(effect.grouping.codes, numbers, self.fit.residuals)
            if p < CAUTION_P and times > TOO_SMALL:
                wanted = (each.typed._replace(slope=name) if each is effect else each.typed for each in self.effects)
                random = " + ".join(each.source for each in wanted)
                return Finding(
                    PROBLEM if p < PROBLEM_P and times > FAR_TOO_SMALL else CAUTION,
                    f"Each {effect.name} has its own slope on {name} ({p_text(p)}), so the interval of {name} should "
                    f"be about {number(times, 2)} times as wide.",
                    f"Use {option_text('random', random)}.",
                    remedy=Choice(f"Fit again with a slope for each {effect.name}", {"random": random}),
                )
        return None

    def _check_variances(self) -> Finding:
        for effect, root in self._roots:
            if not root.any():
                evidence = f"The variance of {effect.name} is estimated as zero: its levels differ by chance alone."
                advice = "It may only be small. The tests now take it for zero, so doubt any that only just pass."
                return Finding(CAUTION, evidence, advice)
            if effect.slope and not root.diagonal().all():
                evidence = f"The rows cannot tell each {effect.name}'s slope on {effect.slope.name} from its intercept."
                return Finding(CAUTION, evidence, "Their correlation is estimated as 1 or -1. Try it with no slope.")
        fewest = min(self.effects, key=lambda effect: effect.grouping.levels)
        if fewest.grouping.levels < FEW_LEVELS:
            evidence = f"The variance of {fewest.name} rests on only {counted(fewest.grouping.levels, 'level')}."
            return Finding(CAUTION, evidence, "Take its size as rough: its SD could be three times as large.")
        sizes = joined(f"{number(sd)} for {name}" for name, sd, _ in self.variances[:-1])
        return Finding(OK, f"No variance is estimated as zero. The SD is {sizes}.")
