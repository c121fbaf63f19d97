"""A curve's report leads with its main parameter and that one's limits, and puts every group's curve on one plot."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from xlreg.analyses.caching import once
from xlreg.errors import Choice, XlregError
from xlreg.finding.selection import Selection
from xlreg.models.curve.model import CurveModel
from xlreg.models.curve.suitable import likeliest_curve
from xlreg.models.model import Model
from xlreg.reading.dataset import Dataset
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.card import CAUTION_P, OK, PROBLEM, Finding, closing_sentence
from xlreg.results.field import Field, named
from xlreg.results.glossary import curves, titles
from xlreg.results.report import Report
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.tasks.curve.sharing import SharedCurve, SharedCurves, potency_table, shared_names
from xlreg.tasks.explain.report import JOB as EXPLAIN
from xlreg.tasks.explain.report import with_curves, with_test_of_equality
from xlreg.tasks.groups import one_below_another, split
from xlreg.tasks.job import Job, Study, proposing
from xlreg.tasks.run import read
from xlreg.wording import earned_digits, interval_text, joined, number, p_text

MOST_TRIED = 4  # groups on which the named curves are tried
MOST_TOLD = 4  # groups that get a sentence


def _propose(selection: Selection, data: Dataset) -> Selection | None:
    if selection.questions.share and not selection.questions.group:
        raise XlregError(f"share needs groups to share among. Give {option_text('group')}.")
    if selection.options.trials:
        choice = Choice("Find the dose that affects half", {"task": "calibrate", "calibrate": 0.5})
        cure = " and ".join(option_text(*pair) for pair in choice.options.items())
        raise XlregError(f"Counts out of trials take a logistic model. For its ED50, give {cure}.", [choice])
    if selection.options.curve:
        return None
    groups = list(split(read(selection)[0]).values()) if selection.questions.group else [data]
    groups.sort(key=_doses, reverse=True)
    groups = [each for each in groups[:MOST_TRIED] if 2 * _doses(each) > _doses(groups[0])] or groups[:1]
    best = likeliest_curve(groups, selection.options, shared_names(selection.questions.share or ""))
    name = best.curve if best.fix == selection.options.fix else f"{best.curve} with {best.fix}"
    note = f"Of the named curves, {name} predicts best. For another, give {option_text('curve')}."
    return proposing(selection, note, curve=best.curve, fix=best.fix)


def _doses(data: Dataset) -> int:
    """A group with far fewer values of x than another, such as one of controls, must not rule out a curve."""
    return max((len(np.unique(x.values)) for x in data.predictors.values()), default=0)


def _meant(model: Model) -> list[str]:
    """Name the figures that users report, the main one first."""
    known = model.definition.named if isinstance(model, CurveModel | SharedCurve) else None
    return list(known.meanings) if known else []


def _reported(model: Model) -> list[int]:
    """List the places of those figures, then of the rest, and last of what is fixed."""
    names = sorted(dict.fromkeys([*_meant(model), *model.names]), key=lambda name: name in model.fixed)
    return list(map(model.names.index, names))


def _parameters(model: Model) -> Table:
    level, values, (lower, upper) = model.options.level, model.coefficients.values, model.limits
    rows = (
        [model.names[j], values[j], *([] if model.names[j] in model.fixed else [lower[j], upper[j]])]
        for j in _reported(model)
    )
    return Table.of_rows([curves.PARAMETER, glossary.VALUE, glossary.LOWER.at(level), glossary.UPPER.at(level)], rows)


def _main_figures(model: Model) -> dict[Field, Value]:
    table = _parameters(model)
    name, *figures = table.body()[0]
    return dict(zip([named(str(name)), *table.fields[2:]], figures, strict=True))


def _main_text(model: Model) -> str:
    """Say, for example, "EC50 is 2 (95% interval 1.8 to 2.2)", or nothing unless the data pins it down."""
    (field, value), (_, lower), (_, upper) = _main_figures(model).items()
    if not (isinstance(value, float) and isinstance(lower, float) and isinstance(upper, float)):
        return ""
    digits = earned_digits(value, upper - lower) if lower < upper else 6
    interval = interval_text(model.options.level, number(lower, digits), number(upper, digits))
    return f"{field.label} is {number(value, digits)} ({interval})"


def _revise(report: Report, study: Study) -> Report:
    model, summary = study.model, report.summary
    is_dated = any(each.is_date for each in model.data.predictors.values())
    if isinstance(model, CurveModel) and model.definition.named and not is_dated:
        name, text = model.names[_reported(model)[0]], _main_text(model)
        # The table below gives the other parameters, so only a doubt about the main one needs its sentence.
        told = tuple(model.names if text else set(model.names) - {name})
        sentences = [f"{summary.headline}.", *(each for each in summary.sentences if not each.startswith(told))]
        headline = text or f"The data does not pin down {name}"
        report = report.with_summary(headline=headline, sentences=tuple(sentences), figures=model.figures)
    table = report.table(titles.COEFFICIENTS)
    below = [each for each in summary.below if not (isinstance(each, Table) and glossary.COEFFICIENT in each.fields)]
    return report.without(titles.COEFFICIENTS).with_summary(below=(table, *below))


def _row(model: Model) -> dict[Field, Value]:
    """The parameters that users seldom report are left to the table of them all."""
    places = _reported(model)[1 : len(_meant(model)) or None]
    others = {named(model.names[j]): float(model.coefficients.values[j]) for j in places}
    return _main_figures(model) | others


@once
def _shared(study: Study) -> SharedCurves:
    return SharedCurves(study.model, study.questions.share or "")


def _answer_groups(study: Study) -> Mapping[Field, Table]:
    if not study.questions.share:
        return EXPLAIN.answer_groups(study)
    groups = _shared(study)
    fits = groups.curves
    records = [{glossary.GROUP: label, glossary.OBSERVATIONS: fit.n, **_row(fit)} for label, fit in fits.items()]
    table = with_test_of_equality(Table.of_records(records), study.model, groups)
    note = f"The groups share {joined(groups.names)}, whose p is from curves that do not."
    parameters = [(label, _parameters(fit)) for label, fit in fits.items()]
    answers = {
        titles.GROUPS: replace(table, notes=(note,)),
        curves.PARAMETERS: one_below_another(glossary.GROUP, parameters),
    }
    return answers | ({curves.POTENCY: potency_table(groups)} if groups.are_parallel and len(fits) > 1 else {})


def _revise_groups(report: Report, study: Study) -> Report:
    report = EXPLAIN.revise_groups(report, study)
    fits: Mapping[str, Model] = {part.label: part.study.model for part in study.parts if part.study}
    if study.questions.share:
        groups = _shared(study)
        fits, report = groups.curves, _as_shared(report, study, groups)
    texts = [f"{label}: {text}." for label, fit in fits.items() if len(fits) <= MOST_TOLD and (text := _main_text(fit))]
    first, group = next(iter(fits.values())), study.model.data.group
    headline = f"{first.names[_reported(first)[0]]} for each {group.name if group else 'column'}"
    headline = next(_potencies(study), headline) if len(fits) == 2 else headline
    return report.with_summary(headline=headline, sentences=(*texts, *report.summary.sentences))


def _as_shared(report: Report, study: Study, groups: SharedCurves) -> Report:
    """The checks are still those of each group's own curve, but none of its figures is shown."""
    if len(study.model.values) == 1:
        report = with_curves(report, study.model, groups.curves)
    card = {check: each for check, each in report.card.items() if check not in (curves.PARAMETERS, curves.OTHER_FITS)}
    p, names = groups.test_equal(groups.names).p, joined(groups.names)
    if p < CAUTION_P:
        advice = f"Leave out {option_text('share')}, or share less. Curves that are not parallel have no one potency."
        card[curves.SHARING] = Finding(PROBLEM, f"The groups differ in {names} ({p_text(p)}).", advice, is_cause=True)
    elif p >= CAUTION_P:
        card[curves.SHARING] = Finding(OK, f"Sharing {names} fits about as well as free curves do ({p_text(p)}).")
    sentences = [each for each in report.summary.sentences[:-1] if not each.startswith("There is no fit")]
    potencies = [study.answers[curves.POTENCY]] if curves.POTENCY in study.answers else []
    report = replace(report.without(titles.EACH_GROUP, curves.POTENCY), card=card)
    below = (*report.summary.below, *potencies)
    return report.with_summary(sentences=(*sentences, closing_sentence(card)), below=below)


def _potencies(study: Study) -> Iterator[str]:
    rows = study.answers[curves.POTENCY].body()[:-1] if curves.POTENCY in study.answers else []
    for label, _, ratio, lower, upper in rows:
        if isinstance(ratio, float) and isinstance(lower, float) and isinstance(upper, float):
            interval = interval_text(study.model.options.level, number(lower), number(upper))
            yield f"The relative potency of {label} is {number(ratio)} ({interval})"


def _formula_groups(study: Study) -> str:
    if study.questions.share:
        return formula(study.model, "GROUPS", study.model.data.group, share=study.questions.share)
    return EXPLAIN.formula_groups(study)


JOB = Job(
    propose=_propose,
    answer=lambda study: {curves.PARAMETERS: _parameters(study.model)},
    revise=_revise,
    formula=lambda study: formula(study.model, "COEF"),
    row=lambda study: _row(study.model) | {glossary.R_SQUARED: study.model.r_squared},
    answer_groups=_answer_groups,
    revise_groups=_revise_groups,
    formula_groups=_formula_groups,
)
