"""An experiment's report leads with the effects that stand out, and with the best settings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from xlreg.analyses.caching import once
from xlreg.checks import OF_FACTORS, card_of
from xlreg.checks.data import BY_LENTH
from xlreg.errors import Choice
from xlreg.finding.selection import Selection
from xlreg.language.terms import derived_in, terms_source
from xlreg.models.kinds import kind_of
from xlreg.reading.dataset import Dataset
from xlreg.reports.formula import formula
from xlreg.reports.means import with_pairs
from xlreg.reports.sections import coefficients_section
from xlreg.results import glossary
from xlreg.results.card import NOT_TESTED, PROBLEM, Card, Finding, closing_sentence
from xlreg.results.field import Field, named
from xlreg.results.glossary import comparisons, diagnosis, titles
from xlreg.results.plot import Plot
from xlreg.results.report import Block, Charts, Definitions, Paragraph, Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.tasks.experiment import plots, sentences
from xlreg.tasks.experiment.analysis import Analysis
from xlreg.tasks.experiment.optimum.region import INTERVALS
from xlreg.tasks.experiment.response import Response
from xlreg.tasks.experiment.runs import Experiment, numbered_columns
from xlreg.tasks.experiment.terms import usual_terms
from xlreg.tasks.for_each import worst_of_each
from xlreg.tasks.job import Job, Study, proposing
from xlreg.wording import capitalized, joined, shortened

LONGEST_TITLE = 120
RUNS_FOR_A_YES_OR_NO = 10  # for each term, since such a result says little
MOST_CHARTED = 4  # responses

analysis_of = once(Analysis)


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    options, kind = selection.options, kind_of(data, selection.options)
    if isinstance(options.terms, str) or options.curve or options.absorb or derived_in(data.terms):
        return None
    varying = {name: each for name, each in data.predictors.items() if each.values.min() < each.values.max()}
    if not varying:
        return None
    data = replace(data, predictors=varying)
    experiment = Experiment(data, numbered_columns(data))
    # With no run to spare, only plain least squares has errors, by Lenth's method.
    is_plain = kind == "linear" and options.errors == "classical" and not (data.cluster or options.weights)
    terms = usual_terms(experiment, may_saturate=is_plain)
    if kind == "logistic" and not options.trials and experiment.runs < RUNS_FOR_A_YES_OR_NO * len(terms):
        terms = [term for term in terms if len(term) == 1]
    has_intercept = options.intercept and (not experiment.parts or options.coded or options.through is not None)
    is_coded = options.coded or (bool(experiment.numbers) and has_intercept and options.through is None)
    notes = [f"The model is the one that these runs allow{', in coded units from -1 to 1' if is_coded else ''}."]
    if left_out := [name for name in experiment.factors if (experiment.factor(name),) not in terms]:
        notes.append(f"Too few runs are left for every factor, so it takes {joined(left_out)} to have no effect.")
    note = " ".join([*notes, f"To choose for yourself, give {option_text('terms')}."])
    return proposing(selection, note, terms=terms_source(terms), coded=is_coded, intercept=has_intercept)


def _revise(report: Report, study: Study) -> Report:
    analysis = analysis_of(study)
    model, answers = analysis.model, analysis.answers()
    if not answers:
        return report
    card = _card(report.card, analysis)
    headline, *told = sentences.first_screen(analysis)
    if not analysis.responses:  # with no table of effects, the model's own sentences say what matters
        told += report.summary.sentences[:-1]
    lead, *charts = _charts(analysis) or [report.summary.plot]
    figures = report.summary.figures if model.residual_df and len(analysis.models) == 1 else {}
    leading = 0 if len(analysis.models) > 2 else 2  # the sentences of many responses fill the page
    below: tuple[Block, ...] = (Charts((*charts[:leading],)),) if charts[:leading] else ()
    summary = Summary(lead, headline, figures, (*told, closing_sentence(card)), below)
    design, responses = sentences.design_name(analysis), joined(each.y.name for each in analysis.models)
    title = f"{capitalized(design)}: {responses} on {joined(analysis.experiment.factors)}"
    report = replace(report, title=shortened(title, LONGEST_TITLE), summary=summary, card=card)
    sections = [Section(title, (table,), is_answer=True) for title, table in answers.items()]
    if analysis.goals:
        sections.reverse()
    if charts[leading:]:
        sections.append(Section(comparisons.EFFECT_PLOTS, (Charts((*charts[leading:],)),)))
    return replace(report, sections=(*sections, *_about_the_fit(report, analysis)))


def _about_the_fit(report: Report, analysis: Analysis) -> Sequence[Section]:
    """Keep those of the model's own sections that an experiment's reader can use."""
    if len(analysis.models) > 1:
        figures = [{glossary.RESPONSE.in_units(None): each.y.name, **each.figures} for each in analysis.models]
        equations = Definitions({each.y.name: each.equation() for each in analysis.models})
        advice = Paragraph(f"For a response's residuals and full tables, give it alone as {option_text('y')}.", True)
        return [Section(titles.STATISTICS, (Table.of_records(figures), equations, advice))]
    if not analysis.first:
        return report.sections
    model = analysis.first.model
    report = report.with_section(coefficients_section(model, with_equation=True)).without(titles.EFFECTS)
    if not model.residual_df:
        report = report.without(titles.STATISTICS, titles.ANOVA, titles.UNUSUAL, titles.PLOTS, titles.RESIDUALS)
    report = with_pairs(report, model, analysis.experiment.many_levelled, tested=analysis.experiment.categories)
    return sorted(report.sections, key=lambda section: section.title != comparisons.COMPARISONS)


def _charts(analysis: Analysis) -> list[Plot]:
    """The first stands beside the headline."""
    charts = list(plots.best_plots(analysis))
    each = [plots.response_plots(response) for response in analysis.responses[:MOST_CHARTED]]
    return [*charts, *(each[0] if len(each) == 1 else [own[0] for own in each])]


def _card(card: Card, analysis: Analysis) -> Card:
    """Give each check's worst finding among the responses."""
    cards = {model.y.name: card if model is analysis.model else card_of(model, OF_FACTORS) for model in analysis.models}
    for response in analysis.responses:
        if response.model.inference.by_lenth:
            tested = {check: each for check, each in cards[response.name].items() if each.result is not NOT_TESTED}
            cards[response.name] = tested | {diagnosis.SAMPLE_SIZE: _lenths_finding(response, analysis)}
    return worst_of_each(cards, "response") if len(cards) > 1 else cards[analysis.model.y.name]


def _lenths_finding(response: Response, analysis: Analysis) -> Finding:
    """Its remedy is one model for every response, so it has the terms that any of them needs."""
    terms = dict.fromkeys(term for each in analysis.responses for term in each.terms_of(each.active))
    remedy, advice = None, "Repeat some runs, to measure the scatter."
    if response.active and len(terms) < len(response.model.design.terms):
        label, source = "Fit only the effects that stand out", terms_source(terms)
        remedy = Choice(label, {"terms": source, "coded": response.model.options.coded})
        advice = f"{label}: {option_text('terms', source)}."
    if not response.lenth_fails:
        return BY_LENTH._replace(advice=advice, remedy=remedy)
    evidence = "Lenth's method takes most effects for noise, and here most are large, so it fails and hides them."
    return Finding(PROBLEM, evidence, advice, is_cause=True, remedy=remedy)


def _formula(study: Study) -> str:
    analysis = analysis_of(study)
    if study.questions.goal is None:
        return formula(study.model, "RESPONSES" if study.responses else "COEF", responses=study.responses)
    if len({frozenset(model.data.terms) for model in analysis.best_models}) > 1:  # a formula has one model for all
        return ""
    return formula(analysis.best_models[0], "OPTIMUM", study.questions.goal, responses=study.responses)


def _row(study: Study) -> Mapping[Field, Value]:
    """One group's row says what moves each response, and the best setting."""
    analysis = analysis_of(study)
    row: dict[Field, Value] = {
        named(f"What moves {each.name}"): joined(effect.label for effect in each.active if each.is_sure)
        for each in analysis.responses
    }
    if analysis.goals and analysis.best:
        best = analysis.best.table()
        figures = zip(best.row_fields, best[glossary.VALUE], strict=True)
        row |= {field: value for field, value in figures if field and field not in (*INTERVALS, glossary.NOTE)}
    return row


JOB = Job(
    purpose=OF_FACTORS,
    propose=_propose,
    answer=lambda study: analysis_of(study).answers(),
    revise=_revise,
    formula=_formula,
    row=_row,
    takes=lambda data, options: ["responses"],
)
