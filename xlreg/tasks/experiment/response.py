"""One response of an experiment: its effects, which of them stand out, and the model of those alone."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from xlreg.design.experiments import are_balanced
from xlreg.design.hierarchy import containing
from xlreg.language.terms import Term
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.numerics.precise import quiet
from xlreg.results.table import Table
from xlreg.tasks.experiment.effects import Effect, effects_table, factor_effects
from xlreg.tasks.experiment.fraction import fraction_of, signs_of_every_factor
from xlreg.tasks.experiment.runs import Experiment, Kind
from xlreg.wording import joined

# Lenth's t is cautious far out. Noise puts the largest of 7 effects past this about once in 20, and the largest
# of more effects less often.
SURE_BY_LENTH = 4.9
LEAST_GAP, GAP_CHANCE = 5, 0.02  # the ratio that parts large effects from small ones, and how seldom noise gives it


def has_effects(model: Model) -> bool:
    """Whether it is a linear model of the factors, their squares and their products."""
    if not isinstance(model, LinearModel):
        return False
    terms = model.design.terms
    are_plain = all(f.power in (1, 2) and f.function in ("", "factor") for term in terms for f in term)
    are_distinct = all(len({factor.column for factor in term}) == len(term) for term in terms)
    return are_plain and are_distinct and not model.levels.keys() & model.numeric and model.fit.model_length > 0


class Response:
    @quiet
    def __init__(self, model: LinearModel) -> None:
        self.model, self.experiment = model, (experiment := Experiment(model.data))
        self.signs = signs_of_every_factor(experiment) if experiment.has_two_levels else {}
        self.fraction = fraction_of(self.signs) if len(self.signs) > 1 else None
        if experiment.kind is Kind.TWO_LEVEL and not model.fit.df and not model.inference.by_lenth:
            self._judge_by_lenth()
        self.effects = factor_effects(experiment, model, self.fraction)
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
        """Whether its corners are balanced to within one lost run, but are no regular fraction."""
        return len(self.signs) > 3 and not self.fraction and are_balanced(self.signs, ())

    @property
    def is_judged(self) -> bool:
        """Whether anything measures the scatter."""
        return bool(self.clear) or not np.isnan(self.model.inference.s)

    def terms_of(self, effects: Iterable[Effect]) -> list[Term]:
        """The terms include the parts of each product, and the blocks."""
        terms, wanted = self.model.design.terms, {effect.term for effect in effects}
        wholes = containing(terms)
        return [term for term in terms if wanted & {term, *wholes[term]} or term[0].column in self.experiment.blocks]

    def table(self) -> Table:
        model, experiment = self.model, self.experiment
        ends = {name: [model.shown(name, at) for at in experiment.settings(name)] for name in experiment.factors}
        if experiment.kind is not Kind.SURFACE:  # the ends of the other designs' numbers are plain to see
            ends = {name: own for name, own in ends.items() if name in experiment.categories}
        steps = [
            f"{name} from {own[0]} to {own[1]}" for name, own in ends.items() if len(own) == 2 and own != ["-1", "1"]
        ]
        notes = [f"The effects take {joined(steps, len(steps))}."] if steps else []
        notes += [model.scale_note, "" if self.lenth_fails else model.errors_note]
        if experiment.parts:
            notes.append(
                "A part's effect takes it from its least to its most, while the others make room in proportion. A "
                "product's is how far an even blend lies above the mean of its parts."
            )
        elif not self.fraction:
            notes += model.dependency_notes()
        return effects_table(model, self.effects, list(filter(None, notes)), has_errors=not self.lenth_fails)
