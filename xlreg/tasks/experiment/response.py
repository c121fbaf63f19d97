"""Each response of an experiment has its effects in order of size, and knows which of them stand out."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans
from xlreg.analyses.term_tests import term_test
from xlreg.design.experiments import are_balanced
from xlreg.design.observations import Points
from xlreg.language.terms import Factor, Term, term_label
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import t_p
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Units
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.tasks.experiment.runs import Experiment, Kind, fraction_of, signs_of_every_factor
from xlreg.wording import joined

MOST_ALIASES = 6  # that are named beside an effect
# Lenth's t is cautious far out. Noise puts the largest of 7 effects past this about once in 20, and the largest
# of more effects less often.
SURE_BY_LENTH = 4.9
LEAST_GAP, GAP_CHANCE = 5, 0.02  # the ratio that parts large effects from small ones, and how seldom noise gives it


class Effect(NamedTuple):
    term: Term
    label: str
    size: float
    error: float  # NaN for a category of more than two levels, whose size is that of its largest contrast
    p: float
    ends: tuple[float, float]  # the low and the high setting of its first factor
    aliases: tuple[str, ...] = ()
    rival: str = ""  # an alias that is a factor or a pair's product, and so may well be the real cause

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(factor.column for factor in self.term)


def means_on_grid(experiment: Experiment, model: TermsModel, settings: Points) -> Estimates:
    """Predict at every combination, the last varying fastest, with the other numbers at their centres."""
    grid = np.array(list(product(*settings.values()))).T
    centres = {name: np.full(grid.shape[1], sum(experiment.ends(name)) / 2) for name in experiment.numbers}
    return MarginalMeans(model, centres | dict(zip(settings, grid, strict=True))).fitted


def means_along_part(experiment: Experiment, model: TermsModel, name: str, shares: Array) -> Estimates:
    """One part of a mixture takes these shares, and the others keep the proportions of their means (Cox, 1971)."""
    means = {part: experiment.values[part].mean() for part in experiment.parts}
    others = (sum(means.values()) - shares) / (sum(means.values()) - means[name])
    parts = {part: shares if part == name else mean * others for part, mean in means.items()}
    return MarginalMeans(model, parts).fitted


def has_effects(model: Model) -> bool:
    """Only a linear model of factors that vary, their squares and their products has effects."""
    if not (isinstance(model, LinearModel) and all(map(np.ptp, model.values.values()))):
        return False
    terms = model.design.terms
    are_plain = all(f.power in (1, 2) and f.function in ("", "factor") for term in terms for f in term)
    are_distinct = all(len({factor.column for factor in term}) == len(term) for term in terms)
    return are_plain and are_distinct and not model.levels.keys() & model.numeric and model.fit.model_length > 0


class Response:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.experiment = model, (experiment := Experiment(model.data))
        self.signs = signs_of_every_factor(experiment) if experiment.has_two_levels else {}
        self.fraction = fraction_of(self.signs) if len(self.signs) > 1 else None
        if experiment.kind is Kind.TWO_LEVEL and not model.fit.df and not model.inference.by_lenth:
            self._judge_by_lenth()
        self.effects = sorted(self._effects(), key=lambda each: (each.names[0] in experiment.blocks, -abs(each.size)))
        self.of_factors = [effect for effect in self.effects if effect.names[0] not in experiment.blocks]
        is_exact = model.fit.exact and (model.fit.df > 0 or model.inference.by_lenth) and not model.inference.s > 0
        self.clear = [
            effect
            for effect in self.of_factors
            if effect.p <= 1 - model.options.level or (is_exact and abs(effect.size) > 1e-9 * model.total_length)
        ]
        large = self._above_a_gap() if model.inference.by_lenth else []
        self.lenth_fails = 2 * len(large) >= len(self.of_factors) and len(large) > len(self.clear)
        self.active = large if self.lenth_fails else self.clear

    def _judge_by_lenth(self) -> None:
        """A lost run or a missed setting spoils the exact balance that a fit asks for, but hardly the method."""
        model, experiment = self.model, self.experiment
        if model.weights is not None or model.inference.sandwich or model.dependencies or not model.design.intercept:
            return
        columns = [experiment.columns(term, intended=False) for term in ((), *model.design.terms)]
        is_effect = [bool(term) and term[0].column not in experiment.blocks for term in ((), *model.design.terms)]
        contrasts = np.linalg.pinv(np.hstack(columns))[np.repeat(is_effect, [len(each.T) for each in columns])]
        model.inference.use_lenth(contrasts @ model.observed / np.linalg.norm(contrasts, axis=1))

    def _effects(self) -> Iterator[Effect]:
        """A term that has no coefficient appears only as another's alias, unless it is the last part of a mixture."""
        kept = set(self.model.kept)
        for term, columns in self.model.design.term_columns.items():
            if all(factor.column in self.experiment.parts for factor in term):
                yield self._of_parts(term)
            elif kept.intersection(columns):
                yield self._with_aliases(self._effect(term))

    def _effect(self, term: Term) -> Effect:
        settings = {factor.column: self.experiment.settings(factor.column, 1 + int(factor.power)) for factor in term}
        choices = [_contrasts(factor, len(settings[factor.column])) for factor in term]
        contrasts, first = choices[0], settings[term[0].column]
        for each in choices[1:]:
            contrasts = np.kron(contrasts, each) / 2
        estimates = means_on_grid(self.experiment, self.model, settings).combined(contrasts)
        if len(contrasts) == 1:
            return self._tested(term, estimates, first)
        largest = int(np.abs(estimates.values).argmax())
        size, p = estimates.values[largest], term_test(self.model, [term]).p
        order = np.argsort(np.sign(size) * choices[0][largest // (len(contrasts) // len(choices[0]))])
        return Effect(term, term_label(term), abs(size), math.nan, p, (first[order[0]], first[order[-1]]))

    def _of_parts(self, term: Term) -> Effect:
        """A product of parts gives how far their even blend is above the mean of the parts alone."""
        model, experiment, ends = self.model, self.experiment, self.experiment.settings(term[0].column)
        if (total := sum(int(factor.power) for factor in term)) == 1:
            means = means_along_part(experiment, model, term[0].column, ends)
            return self._tested(term, means.combined(np.array([[-1.0, 1.0]])), ends)
        spans = (np.ptp(experiment.settings(factor.column)) ** factor.power for factor in term)
        scale = np.array([[1 if model.options.coded else math.prod(spans) / total**total]])
        return self._tested(term, model.coefficients.part(model.design.term_columns[term]).combined(scale), ends)

    def _tested(self, term: Term, estimate: Estimates, ends: Array) -> Effect:
        size, error = estimate.values[0], estimate.errors[0]
        return Effect(term, term_label(term), size, error, t_p(size / error, self.model.df), (ends[0], ends[-1]))

    def _with_aliases(self, effect: Effect) -> Effect:
        numbers, is_square = self.experiment.numbers, effect.term[0].power == 2
        if is_square and self.experiment.kind is Kind.TWO_LEVEL and len(numbers) > 1:
            return effect._replace(label="Curvature", aliases=tuple(f"{name}^2" for name in numbers))
        if is_square or not self.fraction or not self.fraction.columns.keys() >= {*effect.names}:
            return effect
        found = self.fraction.aliases(effect.names)
        aliases = tuple(("-" if is_opposite else "") + ":".join(names) for is_opposite, names in found)
        return effect._replace(aliases=aliases, rival=next((":".join(own) for _, own in found if len(own) <= 2), ""))

    def _above_a_gap(self) -> list[Effect]:
        """If all were noise, the k smallest would all be below a share r of the next with a chance of about r^k."""
        effects = self.of_factors
        sizes = np.abs([effect.size for effect in effects])
        for count in range(len(effects) - max(2, len(effects) // 4), 0, -1):
            share = sizes[count] / sizes[count - 1]
            if share < 1 / LEAST_GAP and share ** (len(effects) - count) < GAP_CHANCE:
                return effects[:count]
        return []

    @property
    def name(self) -> str:
        return self.model.y.name

    @cached_property
    def is_sure(self) -> bool:
        """Among many effects, some pass their own tests by chance. So one must pass Bonferroni's, or all together."""
        if self.lenth_fails or not self.clear:
            return self.lenth_fails
        alpha, terms = 1 - self.model.options.level, [effect.term for effect in self.of_factors]
        if any(not effect.p * len(terms) > alpha for effect in self.clear):
            return True
        if self.model.inference.by_lenth:
            return any(abs(effect.size) > SURE_BY_LENTH * effect.error for effect in self.clear)
        blocks_apart = self.model.test_terms(terms) if self.experiment.blocks else self.model.overall
        return bool(blocks_apart.p <= alpha)

    @property
    def is_screening(self) -> bool:
        """A screening design's corners are balanced to within one lost run, but are no regular fraction."""
        return len(self.signs) > 3 and not self.fraction and are_balanced(self.signs, ())

    def terms_of(self, effects: Iterable[Effect]) -> list[Term]:
        """The terms include the parts of each product, and the blocks."""
        terms, wanted = self.model.design.terms, {effect.term for effect in effects}
        wholes = self.model.design.wholes
        return [term for term in terms if wanted & {term, *wholes[term]} or term[0].column in self.experiment.blocks]

    def table(self) -> Table:
        effects, level = self.effects, self.model.options.level
        sizes, errors = np.array([(effect.size, effect.error) for effect in effects]).T
        columns = {glossary.TERM: [effect.label for effect in effects], comparisons.EFFECT: sizes.tolist()}
        if not self.lenth_fails:
            margins = self.model.critical_t * errors
            fields = glossary.STD_ERROR, glossary.LOWER.at(level), glossary.UPPER.at(level)
            for field, values in zip(fields, (errors, sizes - margins, sizes + margins), strict=True):
                columns[field.in_units(Units.FIT)] = ["" if math.isnan(value) else value for value in values.tolist()]
            columns[glossary.P] = [effect.p for effect in effects]
        if any(effect.aliases for effect in effects):
            columns[comparisons.ALIASES] = [joined(effect.aliases, MOST_ALIASES) for effect in effects]
        return Table.of_rows(list(columns), zip(*columns.values(), strict=True), filter(None, self._notes()))

    def _notes(self) -> Iterator[str]:
        model, experiment = self.model, self.experiment
        ends = {name: [model.shown(name, at) for at in experiment.settings(name)] for name in experiment.factors}
        if experiment.kind is not Kind.SURFACE:  # the ends of the other designs' numbers are plain to see
            ends = {name: own for name, own in ends.items() if name in experiment.categories}
        steps = [
            f"{name} from {own[0]} to {own[1]}" for name, own in ends.items() if len(own) == 2 and own != ["-1", "1"]
        ]
        if steps:
            yield f"The effects take {joined(steps, len(steps))}."
        yield from (model.scale_note, "" if self.lenth_fails else model.errors_note)
        if experiment.parts:
            yield (
                "A part's effect takes it from its least to its most, while the others make room in proportion. A "
                "product's is how far an even blend lies above the mean of its parts."
            )
        elif not self.fraction:
            yield from model.dependency_notes()
        if any(math.isnan(effect.error) and not math.isnan(effect.p) for effect in self.effects):
            yield "With more than two levels, an effect is the largest contrast, and p tests them all."


def _contrasts(factor: Factor, count: int) -> Array:
    if factor.power == 2:
        return np.array([[0.5, -1, 0.5]])
    return np.array([high - low for low, high in combinations(np.eye(count), 2)])
