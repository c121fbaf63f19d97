"""The effects of an experiment's factors, in order of size."""

import math
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from xlreg.analyses.marginal_means import MarginalMeans
from xlreg.design.hierarchy import containing
from xlreg.design.observations import Points
from xlreg.language.terms import Factor, Term, term_label
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import t_p
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.precise import Array, quiet
from xlreg.results import glossary
from xlreg.results.field import Units
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.tasks.experiment.fraction import Fraction
from xlreg.tasks.experiment.runs import Experiment, Kind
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
    return MarginalMeans(
        model, {part: shares if part == name else mean * others for part, mean in means.items()}
    ).fitted


@quiet
def factor_effects(experiment: Experiment, model: TermsModel, fraction: Fraction | None) -> list[Effect]:
    """A term that has no coefficient appears only as another's alias, unless it is the last part of a mixture."""
    kept, wholes = set(model.kept), containing(model.design.terms)
    effects = []
    for term, columns in model.design.term_columns.items():
        if all(factor.column in experiment.parts for factor in term):
            effects.append(_of_parts(experiment, model, term))
        elif kept.intersection(columns):
            effects.append(_with_aliases(experiment, _effect(experiment, model, term, wholes[term]), fraction))
    return sorted(effects, key=lambda effect: (effect.names[0] in experiment.blocks, -abs(effect.size)))


def _tested(model: TermsModel, term: Term, estimate: Estimates, settings: Array) -> Effect:
    size, error = estimate.values[0], estimate.errors[0]
    return Effect(term, term_label(term), size, error, t_p(size / error, model.df), (settings[0], settings[-1]))


def _effect(experiment: Experiment, model: TermsModel, term: Term, wholes: list[Term]) -> Effect:
    settings = {factor.column: experiment.settings(factor.column, 1 + int(factor.power)) for factor in term}
    choices = [_contrasts(factor, len(settings[factor.column])) for factor in term]
    contrasts = choices[0]
    for each in choices[1:]:
        contrasts = np.kron(contrasts, each) / 2
    estimates, first = means_on_grid(experiment, model, settings).combined(contrasts), settings[term[0].column]
    if len(contrasts) == 1:
        return _tested(model, term, estimates, first)
    largest = int(np.abs(estimates.values).argmax())
    size = estimates.values[largest]
    order = np.argsort(np.sign(size) * choices[0][largest // (len(contrasts) // len(choices[0]))])
    p = model.test_terms([term], wholes).p
    return Effect(term, term_label(term), abs(size), math.nan, p, (first[order[0]], first[order[-1]]))


def _contrasts(factor: Factor, count: int) -> Array:
    if factor.power == 2:
        return np.array([[0.5, -1, 0.5]])
    return np.array([high - low for low, high in combinations(np.eye(count), 2)])


def _of_parts(experiment: Experiment, model: TermsModel, term: Term) -> Effect:
    """A product of parts gives how far their even blend is above the mean of the parts alone."""
    ends = experiment.settings(term[0].column)
    if len(term) == 1 and term[0].power == 1:
        means = means_along_part(experiment, model, term[0].column, ends)
        return _tested(model, term, means.combined(np.array([[-1.0, 1.0]])), ends)
    total = sum(int(factor.power) for factor in term)
    spans = (np.ptp(experiment.settings(factor.column)) ** factor.power for factor in term)
    scale = 1 if model.options.coded else math.prod(spans) / total**total
    return _tested(
        model, term, model.coefficients.part(model.design.term_columns[term]).combined(np.array([[scale]])), ends
    )


def _with_aliases(experiment: Experiment, effect: Effect, fraction: Fraction | None) -> Effect:
    if experiment.kind is Kind.TWO_LEVEL and effect.term[0].power == 2 and len(experiment.numbers) > 1:
        return effect._replace(label="Curvature", aliases=tuple(f"{name}^2" for name in experiment.numbers))
    if not fraction or effect.term[0].power == 2 or not fraction.columns.keys() >= {*effect.names}:
        return effect
    found = fraction.aliases(effect.names)
    aliases = tuple(("-" if is_opposite else "") + ":".join(names) for is_opposite, names in found)
    return effect._replace(aliases=aliases, rival=next((":".join(names) for _, names in found if len(names) <= 2), ""))


def effects_table(model: TermsModel, effects: list[Effect], notes: list[str], has_errors: bool = True) -> Table:
    level = model.options.level
    sizes, errors = np.array([(effect.size, effect.error) for effect in effects]).T
    margins = model.critical_t * errors
    columns = {glossary.TERM: [effect.label for effect in effects], comparisons.EFFECT: sizes.tolist()}
    if has_errors:
        spread = {
            glossary.STD_ERROR: errors,
            glossary.LOWER.at(level): sizes - margins,
            glossary.UPPER.at(level): sizes + margins,
        }
        for field, values in spread.items():
            columns[field.in_units(Units.FIT)] = ["" if math.isnan(value) else value for value in values.tolist()]
        columns[glossary.P] = [effect.p for effect in effects]
    if any(effect.aliases for effect in effects):
        columns[comparisons.ALIASES] = [joined(effect.aliases, MOST_ALIASES) for effect in effects]
    if any(math.isnan(effect.error) and not math.isnan(effect.p) for effect in effects):
        notes = [*notes, "With more than two levels, an effect is the largest contrast, and p tests them all."]
    return Table.of_rows(list(columns), zip(*columns.values(), strict=True), notes)
