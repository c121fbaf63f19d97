"""All that an experiment shows: each response's effects, and the best settings for the goal."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from xlreg.errors import XlregError
from xlreg.models.kinds import model_of
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons
from xlreg.results.table import Table
from xlreg.tasks.experiment.effects import Effect
from xlreg.tasks.experiment.optimum.goals import read_goals
from xlreg.tasks.experiment.optimum.one_goal import Optimum, Shape
from xlreg.tasks.experiment.optimum.region import Region
from xlreg.tasks.experiment.optimum.trade_off import TradeOff, best_settings
from xlreg.tasks.experiment.response import Response, has_effects
from xlreg.tasks.experiment.runs import Experiment, Kind
from xlreg.tasks.experiment.terms import as_typed, usual_terms
from xlreg.tasks.study import Study


class Analysis:
    def __init__(self, study: Study) -> None:
        self.model, self.experiment = study.model, Experiment(study.model.data)
        self.models = _models(study, self.experiment)
        # A model with other terms, such as a curve or a logistic one, has best settings but no table of effects.
        self.responses = [
            Response(model) for model in self.models if isinstance(model, LinearModel) and has_effects(model)
        ]
        goal = study.questions.goal
        self.goals = read_goals(goal, [model.y.name for model in self.models]) if goal is not None else {}
        self.best = [best_settings(self.best_models, self.goals, self._region())] if self.goals else self._extremes()

    @property
    def first(self) -> Response | None:
        return next((each for each in self.responses if each.model is self.model), None)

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
        return Region(max(self.best_models, key=lambda model: (len(model.values), model.n)), self.experiment.blocks)

    def _extremes(self) -> list[Optimum | TradeOff]:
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
        tables = {each.name: each.table() for each in self.responses}
        answers = {comparisons.FACTOR_EFFECTS: _stacked(tables)} if tables else {}
        return answers | ({comparisons.BEST_SETTINGS: self._settings_table()} if self.best else {})

    def _settings_table(self) -> Table:
        is_reduced = self.best_models[0] is not self.model
        notes = ["These come from a model of the effects that stand out."] if is_reduced else []
        tables = [each.table() for each in self.best]
        labels = [
            comparisons.HIGHEST if getattr(each, "goal", "") == "max" else comparisons.LOWEST for each in self.best
        ]
        if self.goals:
            fields, rows = tables[0].fields, _rows(tables[0])
            return Table.of_rows(fields, rows[:-1], [f"{rows[-1][1]}.", *notes])
        *rows, (_, *told) = ([*first, second[1]] for first, second in zip(*map(_rows, tables), strict=True))
        if self.experiment.kind is Kind.SURFACE:  # in the other designs, the best is at an edge as a rule
            notes[:0] = [f"{label.label}. {note}." for label, note in zip(labels, told, strict=True)]
        return Table.of_rows([glossary.STATISTIC, *labels], rows, notes)


def _rows(table: Table) -> list[list[object]]:
    return [[field, *row[1:]] for field, row in zip(table.row_fields, table.body(), strict=True)]


def _models(study: Study, experiment: Experiment) -> Sequence[Model]:
    """Responses may have lost different runs, so where the first has the usual model, each other gets its own."""
    model, others = study.model, study.responses[1:]
    if others and model.options.terms == as_typed(experiment, usual_terms(experiment)):
        others = tuple(replace(data, terms=tuple(usual_terms(Experiment(data)))) for data in others)
    return [model, *(model_of(data, model.options) for data in others)]


def _stacked(tables: dict[str, Table]) -> Table:
    if len(tables) == 1:
        return next(iter(tables.values()))
    records = [
        dict(zip(table.fields, [f"{name}: {row[0]}", *row[1:]], strict=True))
        for name, table in tables.items()
        for row in table.body()
    ]
    fields = [field.in_units(None) for field in dict.fromkeys(field for record in records for field in record)]
    notes = dict.fromkeys(note for table in tables.values() for note in table.notes)
    return Table.of_rows(fields, ([record.get(field, "") for field in fields] for record in records), notes)
