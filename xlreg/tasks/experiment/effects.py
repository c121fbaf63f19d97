"""The effects of an experiment's factors, in order of size."""

import math
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans
from xlreg.design.experiments import Experiment, Kind, runs_downwards
from xlreg.design.hierarchy import containing
from xlreg.language.terms import Factor, Term, term_label
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import t_p
from xlreg.numerics.precise import Array, quiet
from xlreg.results import glossary
from xlreg.results.field import Units
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.wording import joined

MOST_ALIASES = 6  # that are named beside an effect


class Effect(NamedTuple):
    term: Term
    label: str
    size: float
    error: float  # NaN for a category of more than two levels, whose size is that of its largest contrast
    p: float
    ends: tuple[float, float]  # the low and the high setting of its first factor
    aliases: tuple[str, ...] = ()
    is_confounded: bool = False  # an alias is a factor or a pair's product, and so may well be real


def settings_of(model: TermsModel, name: str, count: int = 2) -> Array:
    """A category's levels, or so many values across a number's range."""
    if name in model.levels:
        values = np.sort([float(level.value) for level in model.levels[name]])
        return values[::-1] if runs_downwards(model.data.predictors[name].levels) else values
    return np.linspace(*model.ranges[name], count)


def held_on_grid(model: TermsModel, settings: dict[str, Array]) -> MarginalMeans:
    """At every combination, the last varying fastest, with the other numbers at the middle of their ranges."""
    grid = np.array(list(product(*settings.values()))).T
    middles = {name: np.full(grid.shape[1], sum(ends) / 2) for name, ends in model.ranges.items()}
    return MarginalMeans(model, middles | dict(zip(settings, grid, strict=True)))


@quiet
def factor_effects(model: TermsModel, experiment: Experiment) -> tuple[list[Effect], list[str]]:
    """With the notes that go below them. A term that has no coefficient appears only as another's alias."""
    kept, wholes = set(model.kept), containing(model.design.terms)
    effects = [
        _effect(model, term, wholes[term])
        for term, columns in model.design.term_columns.items()
        if kept.intersection(columns)
    ]
    ends = {name: [model.shown(name, value) for value in settings_of(model, name)] for name in model.levels}
    steps = [f"{name} from {own[0]} to {own[1]}" for name, own in ends.items() if len(own) == 2]
    notes = [f"The effects take {joined(steps, len(steps))}." * bool(steps), model.scale_note, model.errors_note]
    if experiment.kind is Kind.TWO_LEVEL:
        found, is_partly_mixed = experiment.aliases([tuple(f.column for f in each.term) for each in effects])
        effects = [_with_aliases(model, *pair) for pair in zip(effects, found, strict=True)]
        notes += ["Each effect is also partly mixed with products of two other factors."] * is_partly_mixed
    else:
        notes += model.dependency_notes()
    return sorted(effects, key=lambda effect: -abs(effect.size)), list(filter(None, notes))


def _effect(model: TermsModel, term: Term, wholes: list[Term]) -> Effect:
    settings = {factor.column: settings_of(model, factor.column, 1 + int(factor.power)) for factor in term}
    choices = [_contrasts(factor, len(settings[factor.column])) for factor in term]
    contrasts = choices[0]
    for each in choices[1:]:
        contrasts = np.kron(contrasts, each) / 2
    estimates = held_on_grid(model, settings).fitted.combined(contrasts)
    largest = int(np.abs(estimates.values).argmax())
    size, error = estimates.values[largest], estimates.errors[largest]
    first = settings[term[0].column]
    if len(contrasts) == 1:
        return Effect(term, term_label(term), size, error, t_p(size / error, model.df), (first[0], first[-1]))
    order = np.argsort(np.sign(size) * choices[0][largest // (len(contrasts) // len(choices[0]))])
    p = model.test_terms([term], wholes).p
    return Effect(term, term_label(term), abs(size), math.nan, p, (first[order[0]], first[order[-1]]))


def _contrasts(factor: Factor, count: int) -> Array:
    if factor.power == 2:
        return np.array([[0.5, -1, 0.5]])
    return np.array([high - low for low, high in combinations(np.eye(count), 2)])


def _with_aliases(model: TermsModel, effect: Effect, found: list[tuple[int, tuple[str, ...]]]) -> Effect:
    if effect.term[0].power == 2:
        squares = tuple(f"{name}^2" for name in model.numeric if name != effect.term[0].column)
        return effect._replace(label="Curvature", aliases=(effect.label, *squares))
    aliases = tuple("-" * (sign < 0) + ":".join(names) for sign, names in found)
    return effect._replace(aliases=aliases, is_confounded=any(len(names) <= 2 for _, names in found))


def effects_table(model: TermsModel, effects: list[Effect], notes: list[str]) -> Table:
    level, has_aliases = model.options.level, any(effect.aliases for effect in effects)
    spread = glossary.STD_ERROR, glossary.LOWER.at(level), glossary.UPPER.at(level)
    fields = [glossary.TERM, comparisons.EFFECT, *(field.in_units(Units.FIT) for field in spread), glossary.P]

    def row(effect: Effect) -> list[float | str]:
        margin = model.critical_t * effect.error
        limits = ["", "", ""] if math.isnan(margin) else [effect.error, effect.size - margin, effect.size + margin]
        return [effect.label, effect.size, *limits, effect.p, *[joined(effect.aliases, MOST_ALIASES)] * has_aliases]

    if any(math.isnan(effect.error) and not math.isnan(effect.p) for effect in effects):
        notes = [*notes, "With more than two levels, an effect is the largest contrast, and p tests them all."]
    return Table.of_rows(fields + [comparisons.ALIASES] * has_aliases, map(row, effects), notes)
