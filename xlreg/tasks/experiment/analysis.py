"""An experiment's analysis has each response's effects, and the best settings for the goal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from xlreg.errors import XlregError
from xlreg.language.terms import terms_source
from xlreg.models.kinds import model_of
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.tasks.experiment.optimum.goals import read_goals
from xlreg.tasks.experiment.optimum.one_goal import Optimum, Shape
from xlreg.tasks.experiment.optimum.region import Region
from xlreg.tasks.experiment.optimum.trade_off import TradeOff, best_settings
from xlreg.tasks.experiment.response import Effect, Response, has_effects
from xlreg.tasks.experiment.runs import Experiment, Kind
from xlreg.tasks.experiment.terms import usual_terms
from xlreg.tasks.groups import one_below_another
from xlreg.tasks.job import Study


class Analysis:
    def __init__(self, study: Study) -> None:
        self.model, self.experiment = study.model, Experiment(study.model.data)
        self.models = _models(study, self.experiment)
        # A model with other terms, such as a curve or a logistic one, has best settings but no table of effects.
        # Nor has one whose blocks leave nothing of any factor.
        responses = (Response(model) for model in self.models if isinstance(model, LinearModel) and has_effects(model))
        self.responses = [each for each in responses if each.of_factors]
        goal = study.questions.goal
        self.goals = read_goals(goal, [model.y.name for model in self.models]) if goal is not None else {}
        self.first = next((each for each in self.responses if each.model is self.model), None)
        self.extremes = [] if self.goals else self._extremes()
        self.best: Optimum | TradeOff | None = next(iter(self.extremes), None)
        if self.goals:
            self.best = best_settings(self.best_models, self.goals, self._region())

    @cached_property
    def best_models(self) -> list[Model]:
        """These find the best setting. In a two-level design they have only the effects that stand out in some."""
        if self.experiment.kind is not Kind.TWO_LEVEL or len(self.responses) < len(self.models):
            return list(self.models)
        effects = [effect for each in self.responses for effect in self._telling(each)]
        return [each.model.with_terms(each.terms_of(effects)) for each in self.responses]

    def _telling(self, response: Response) -> list[Effect]:
        """Take the effects that stand out, or failing any, the factors' own."""
        mains = [effect for effect in response.of_factors if len(effect.term) == effect.term[0].power == 1]
        return list(filter(self._points_a_way, response.active)) or mains

    def _region(self) -> Region:
        return Region(max(self.best_models, key=lambda model: (len(model.values), model.n)))

    def _extremes(self) -> list[Optimum]:
        """With no goal, find the highest and the lowest of a lone response. A trough goes first."""
        first = self.first
        if len(self.models) > 1 or (first and not (first.is_sure and any(map(self._points_a_way, first.active)))):
            return []
        with suppress(XlregError):  # it is past a limit of OPTIMUM, and the effects are still worth showing
            region = self._region()
            highest, lowest = Optimum(region, "max"), Optimum(region, "min")
            is_trough = lowest.shape is Shape.PEAK and highest.shape is not Shape.PEAK
            return [lowest, highest] if is_trough else [highest, lowest]
        return []

    def _points_a_way(self, effect: Effect) -> bool:
        """Curvature alone points to no setting, since it is not known whose it is."""
        return effect.term[0].power == 1 or self.experiment.kind is not Kind.TWO_LEVEL

    def answers(self) -> dict[Field, Table]:
        answers = {comparisons.FACTOR_EFFECTS: self._effects_table()} if self.responses else {}
        if not self.best:
            return answers
        reduced = "" if self.best_models[0] is self.model else "These come from a model of the effects that stand out."
        table = self._extremes_table() if self.extremes else _with_note_below(self.best.table())
        return answers | {comparisons.BEST_SETTINGS: table.with_notes(reduced)}

    def _effects_table(self) -> Table:
        tables = [(each.name, each.table()) for each in self.responses]
        if len(tables) == 1:
            return tables[0][1]
        whole = one_below_another(glossary.RESPONSE, tables)
        notes = dict.fromkeys(note for _, table in tables for note in table.notes)
        return Table(tuple(field.in_units(None) for field in whole.fields), whole.columns, tuple(notes))

    def _extremes_table(self) -> Table:
        ends = {comparisons.HIGHEST if each.goal == "max" else comparisons.LOWEST: each for each in self.extremes}
        first, second = (each.figures for each in self.extremes)
        table = Table.of_rows([glossary.STATISTIC, *ends], zip(first, first.values(), second.values(), strict=True))
        if self.experiment.kind is not Kind.SURFACE:  # in the other designs, the best is at an edge as a rule
            return table
        return table.with_notes(*(f"{end.label}. {each.table().cell(glossary.NOTE)}." for end, each in ends.items()))


def _with_note_below(table: Table) -> Table:
    return table.first(len(table) - 1).with_notes(f"{table.cell(glossary.NOTE)}.")


def _models(study: Study, experiment: Experiment) -> Sequence[Model]:
    """Responses may have lost different runs, so where the first has the usual model, each other gets its own."""
    model, others = study.model, study.responses[1:]
    if others and model.options.terms == terms_source(usual_terms(experiment)):
        others = tuple(replace(data, terms=tuple(usual_terms(Experiment(data)))) for data in others)
    return [model, *(model_of(data, model.options) for data in others)]
