"""The report of an experiment: it leads with the effects that are clear, and with the best settings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from xlreg.checks import card_of
from xlreg.design.experiments import Experiment, Kind
from xlreg.design.hierarchy import containing
from xlreg.errors import XlregError
from xlreg.finding.selection import Selection
from xlreg.models.linear import LinearModel
from xlreg.models.wording import change_text, value_text, y_text
from xlreg.reading.dataset import Dataset
from xlreg.results import glossary
from xlreg.results.card import NOT_TESTED, closing_sentence
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons
from xlreg.results.glossary import sections as titles
from xlreg.results.plot import Plot
from xlreg.results.report import Charts, Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.tasks.compare.report import with_equation, with_tables
from xlreg.tasks.experiment import plots
from xlreg.tasks.experiment.effects import Effect, effects_table, factor_effects, held_on_grid, settings_of
from xlreg.tasks.experiment.optimum import Optimum, Shape
from xlreg.tasks.experiment.task import experiment_for
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job, proposing
from xlreg.wording import joined, level_text, number, shortened

MOST_TOLD, MOST_INTERACTIONS = 3, 4
LONGEST_TITLE = 120


class ExperimentReport:
    def __init__(self, model: LinearModel, experiment: Experiment) -> None:
        self.reported = model  # which the other sections describe
        if experiment.is_two_by_two and model.options.terms is None:  # a product left out would pass for scatter
            model = model.with_terms(experiment.usual_terms())
        self.model, self.experiment, self.is_surface = model, experiment, experiment.kind is Kind.SURFACE
        self.effects, notes = factor_effects(model, experiment)
        self.table = effects_table(model, self.effects, notes)
        is_certain = model.fit.exact and (model.fit.df > 0 or model.inference.by_lenth) and not model.inference.s > 0
        self.clear = [
            effect
            for effect in self.effects
            if effect.p <= 1 - model.options.level or (is_certain and abs(effect.size) > 1e-9 * model.total_length)
        ]
        self.factors = list(dict.fromkeys(factor.column for effect in self.effects for factor in effect.term))

    def answers(self) -> dict[Field, Table]:
        return {comparisons.FACTOR_EFFECTS: self.table}

    @cached_property
    def optima(self) -> list[Optimum]:
        """The highest and the lowest, with a trough first. A factorial's come from its clear effects alone."""
        model, wholes = self.model, containing(self.model.design.terms)
        clear = {effect.term for effect in self.clear if effect.term[0].power == 1}
        terms = [term for term in model.design.terms if clear & {term, *wholes[term]}]
        if not (self.clear if self.is_surface else terms):
            return []
        model = model if self.is_surface else model.with_terms(terms)
        try:
            optima = [Optimum(model, goal) for goal in ("max", "min")]
        except XlregError:  # it is past a limit of OPTIMUM, and the effects are still worth showing
            return []
        return sorted(optima, key=lambda optimum: optimum.shape is not Shape.PEAK)

    def revised(self, report: Report) -> Report:
        model, charts, is_same = self.reported, self._charts(), self.model is self.reported
        figures: dict[Field, Value] = dict(report.summary.figures) if model.residual_df and is_same else {}
        summary = Summary(charts[0], self._headline(), figures, (*self._sentences(),), (Charts((*charts[1:3],)),))
        report = with_equation(replace(report, summary=summary), model).without(titles.EFFECTS)
        title = f"{self.experiment.kind.capitalize()}: {model.y_label} on {joined(model.values)}"
        report = replace(report, title=shortened(title, LONGEST_TITLE))
        if not model.residual_df:
            card = {check: finding for check, finding in report.card.items() if finding.result is not NOT_TESTED}
            about_residuals = titles.STATISTICS, titles.ANOVA, titles.UNUSUAL, titles.PLOTS, titles.RESIDUALS
            report = replace(report.without(*about_residuals), card=card)
        if self.experiment.kind is Kind.CROSSED:
            report = with_tables(report, model, self.factors, [], report.sections[0].title)
        more = [Charts((*charts[3:],))] * (len(charts) > 3)
        sections = [Section(comparisons.FACTOR_EFFECTS, (self.table, *more))]
        sections += [Section(comparisons.BEST_SETTINGS, (self._settings_table(),))] if self.optima else []
        return replace(report, sections=(*sections, *report.sections))

    def _charts(self) -> list[Plot]:
        model = self.model
        straight = [term for term in model.design.terms if self.is_surface or term[0].power == 1]
        drawn = model if len(straight) == len(model.design.terms) else model.with_terms(straight)
        names = [name for name in self.factors if name in drawn.values]
        charts = [plots.effects_plot(model, self.effects), plots.main_effects_plot(drawn, names)]
        pairs = [effect for effect in self.effects if len(effect.term) == 2]
        for effect in [each for each in pairs if each in self.clear][:MOST_INTERACTIONS] or pairs[:1]:
            charts.append(plots.interaction_plot(drawn, *(factor.column for factor in effect.term)))
        numbers = [name for name in self.factors if name in model.numeric][:2]
        if self.is_surface and self.optima:
            first, second = sorted(numbers, key=model.numeric.index)
            charts.insert(0, plots.contour_plot(model, first, second, self.optima[0].settings))
        return charts

    def _headline(self) -> str:
        if self.is_surface and self.optima:
            return self._best(self.optima[0])
        if not self.clear and np.isnan(self.model.inference.s):
            return "No run is left to judge the effects by. Use fewer terms."
        if not self.clear:
            return f"No factor has a clear effect on {self.model.y.name}"
        return f"What moves {self.model.y.name}: {joined(effect.label for effect in self.clear)}"

    def _best(self, optimum: Optimum) -> str:
        model = self.model
        settings = joined((f"{name} = {value_text(model, name, at)}" for name, at in optimum.settings.items()), most=8)
        fitted, extreme = (
            np.asarray(optimum.prediction[glossary.FITTED])[0],
            "highest" if optimum.goal == "max" else "lowest",
        )
        where = " among the corners" * bool(self.experiment.centre_runs)
        return f"The {extreme} {model.y.name}{where} is about {y_text(model, float(fitted))}, at {settings}"

    def _sentences(self) -> Iterator[str]:
        model, experiment = self.model, self.experiment
        coded = " The coefficients are in coded units, from -1 to 1." * model.options.coded
        design = f"These {experiment.runs} runs are a {experiment.kind} in {len(experiment.coded)} factors.{coded}"
        if self.is_surface and self.optima:
            yield f"{self.optima[0].note}."
            yield from self._confirmation(self.optima[0])
            yield f"The clear effects, largest first: {joined(effect.label for effect in self.clear)}."
        else:
            yield from map(self._told, self.clear[:MOST_TOLD])
            yield from (f"{self._best(optimum)}." for optimum in self.optima)
        idle = [name for name in self.factors if not any(f.column == name for e in self.clear for f in e.term)]
        if idle and (self.clear or not np.isnan(model.inference.s)):
            yield f"Any effect of {joined(idle, most=len(idle))} could be chance."
        if mixed := [effect for effect in self.clear if effect.is_confounded]:
            pairs = (f"{effect.label} from {effect.aliases[0].lstrip('-')}" for effect in mixed)
            yield f"Some effects are aliased: these runs cannot tell {joined(pairs, most=3)}."
        if model is not self.reported:
            terms = option_text("terms", experiment.usual_source())
            design += f" These effects allow for their product. For the coefficients to do so too, give {terms}."
        yield design
        yield closing_sentence(card_of(self.reported))

    def _confirmation(self, optimum: Optimum) -> Iterator[str]:
        ends = [np.asarray(optimum.prediction[field])[0] for field in (glossary.PI_LOWER, glossary.PI_UPPER)]
        if np.isfinite(ends).all():
            low, high = (y_text(self.model, float(end)) for end in ends)
            yield f"A new run there should give {low} to {high} ({level_text(self.model.options.level)} interval)."

    def _told(self, effect: Effect) -> str:
        model, (first, *others) = self.model, effect.term
        size = self._size(effect.size)
        if len(others) == 1 and effect.error >= 0 and first.power == others[0].power == 1:
            return self._both_ways(first.column, others[0].column)
        if others:
            return f"The effect of {first.column} depends on {joined(factor.column for factor in others)}."
        if first.power == 2:
            side = "below" if effect.size > 0 else "above"
            cure = " Add runs along each axis to find which factor bends." * bool(effect.aliases)
            return f"{model.y_label} bends: the centre is {size} {side} a straight line.{cure}"
        is_turned = first.column in model.levels and effect.size < 0  # levels have no order of their own
        low, high = (value_text(model, first.column, end) for end in effect.ends[:: -1 if is_turned else 1])
        move = "raises" if effect.size > 0 or is_turned else "lowers"
        return f"Taking {first.column} from {low} to {high} {move} {model.y_label} by {size}, on average."

    def _both_ways(self, name: str, other: str) -> str:
        model = self.model
        settings = {each: settings_of(model, each) for each in (other, name)}
        moves = np.diff(held_on_grid(model, settings).fitted.values.reshape(2, 2))[:, 0]
        if name in model.levels and moves.sum() < 0:
            settings[name], moves = settings[name][::-1], -moves
        first, second = (
            f"{'rises' if move >= 0 else 'falls'} by {self._size(move)} with {other} at {value_text(model, other, at)}"
            for move, at in zip(moves, settings[other], strict=True)
        )
        low, high = (value_text(model, name, end) for end in settings[name])
        return f"As {name} goes from {low} to {high}, {model.y_label} {first}, and {second}."

    def _size(self, change: float) -> str:
        return number(abs(change)) if self.model.transform else change_text(self.model.y, abs(change))

    def _settings_table(self) -> Table:
        """Side by side, with each one's note below."""
        tables = {
            comparisons.HIGHEST if optimum.goal == "max" else comparisons.LOWEST: optimum.table()
            for optimum in self.optima
        }
        rows = [field for field in next(iter(tables.values())).row_fields if field and field != glossary.NOTE]
        notes = [f"{field.label}. {table.cell(glossary.NOTE)}." for field, table in tables.items()]
        notes += ["These come from a model of the clear effects alone."] * (not self.is_surface)
        cells = ([row, *(table.cell(row) for table in tables.values())] for row in rows)
        return Table.of_rows([glossary.STATISTIC, *tables], cells, notes)


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    """The usual model may leave no residuals, which weights and robust errors need, so those keep the plain one."""
    options = selection.options
    if options.terms is not None or options.errors != "classical" or data.cluster or options.weights is not None:
        return None
    if not (experiment := experiment_for(data, options)):
        return None
    terms, is_coded = experiment.usual_terms(), not experiment.categories.issuperset(experiment.coded)
    if len(terms) >= experiment.responses or experiment.is_two_by_two:
        return None
    model = "a full quadratic" if experiment.kind is Kind.SURFACE else "the factors and their products"
    model = model if any(len(term) > 1 for term in terms) else "the factors alone"
    unused = [name for name in data.predictors if name not in experiment.coded]
    note = (
        f"These runs are a {experiment.kind}, so the model is {model}{', in coded units from -1 to 1' * is_coded}. "
        + f"A constant, or the order of the runs, is no factor, so it leaves out {joined(unused)}. " * bool(unused)
        + f"To choose for yourself, give {option_text('terms')}."
    )
    return proposing(selection, note, terms=experiment.usual_source(), coded=options.coded or is_coded)


def experiment_of(study: Study) -> Experiment | None:
    """Also where the user chose the terms, if they are the factors, their squares and their products."""
    model = study.model
    experiment = experiment_for(model.data, model.options)
    if not experiment or experiment.coded.keys() != model.values.keys():
        return None
    factors = (factor for term in model.data.terms for factor in term)
    is_plain = all(factor.power in (1, 2) and factor.function in ("", "factor") for factor in factors)
    is_plain = is_plain and all(len({factor.column for factor in term}) == len(term) for term in model.data.terms)
    return experiment if is_plain and model.levels.keys() == experiment.categories and model.r_squared > 0 else None


def _report_of(study: Study) -> ExperimentReport | None:
    if not (experiment := experiment_of(study)):
        return None
    assert isinstance(study.model, LinearModel)
    return ExperimentReport(study.model, experiment)


def _answer(study: Study) -> Mapping[Field, Table]:
    return found.answers() if (found := _report_of(study)) else {}


def _revise(report: Report, study: Study) -> Report:
    return found.revised(report) if (found := _report_of(study)) else report


JOB = Job(propose=_propose, answer=_answer, revise=_revise)
