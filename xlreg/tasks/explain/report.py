"""A plain regression leads with its coefficients. For groups, it also tells whether they differ."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from xlreg.analyses.groups import GroupComparison
from xlreg.analyses.importance import quick_shares, shares_table
from xlreg.analyses.many_fits import groups_table
from xlreg.analyses.marginal_means import strongest_predictors
from xlreg.errors import XlregError
from xlreg.language.terms import derived_in
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.plots.data import Plots
from xlreg.plots.means import means_plot
from xlreg.reports.formula import formula
from xlreg.reports.means import with_means
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import comparisons, titles
from xlreg.results.report import Report, Section
from xlreg.results.table import Table, Value
from xlreg.tasks.job import Job, Study
from xlreg.wording import joined, p_text

MOST_CURVES = 12  # that one plot can tell apart
MOST_LEADING = 12  # coefficients that the first screen has room for


def _revise(report: Report, study: Study) -> Report:
    model = study.model
    if study.questions.validate:  # the test has the first screen
        return report
    if isinstance(model, TermsModel) and (model.levels or len(model.values) > 1):
        report = _with_comparisons(report, model)
    return with_coefficients_leading(report)


def with_coefficients_leading(report: Report) -> Report:
    """Where there are many, the clearest lead, and the section keeps them all."""
    if (table := report.table(titles.COEFFICIENTS)) is None:
        return report
    if len(table) <= MOST_LEADING:
        report = report.without(titles.COEFFICIENTS)
        table = replace(table, notes=tuple(note for note in table.notes if note != report.summary.headline))
    else:
        chances = table[glossary.P] if glossary.P in table.fields else [0.0] * len(table)
        order = np.argsort([p if isinstance(p, float) else 2 for p in chances], kind="stable")
        rows, note = table.body(), f"These are {MOST_LEADING} of {len(table):,}. Coefficients, below, has them all."
        table = Table.of_rows(table.fields, (rows[at] for at in sorted(order[:MOST_LEADING])), [note])
    return report.with_summary(below=(table, *report.summary.below))


def _with_comparisons(report: Report, model: TermsModel) -> Report:
    if derived_in(model.design.terms) or model.data.absorbed or not (model.has_one_scale and model.residual_df):
        return report
    shares = quick_shares(model) if isinstance(model, LinearModel) else {}
    ranked = list(shares) or (strongest_predictors(model) if model.has_errors else list(model.values))
    report = with_means(report, model, ranked)
    if shares and isinstance(model, LinearModel):
        report = report.with_section(Section(comparisons.IMPORTANCE, (shares_table(model, shares),)), titles.UNUSUAL)
    is_measured = model.quantity is Quantity.MEASUREMENT and model.has_errors
    return report.with_charts(plot) if is_measured and (plot := means_plot(model, ranked, shares)) else report


def coefficients_row(study: Study) -> Mapping[Field, Value]:
    model = study.model
    return dict(zip(map(named, model.names), model.coefficients.values.tolist(), strict=True)) | model.figures


def _answer_groups(study: Study) -> Mapping[Field, Table]:
    return {} if study.responses else {titles.GROUPS: with_test_of_equality(study.answers[titles.GROUPS], study.model)}


def with_test_of_equality(table: Table, model: Model, groups: GroupComparison | None = None) -> Table:
    """End a table of groups with a row that tests each of its coefficients."""
    try:
        chances = groups_table(model, groups=groups).records()[-1]
    except XlregError as error:
        return table.with_notes(f"The groups are not tested for equality. {error}")
    last = [glossary.GROUPS_EQUAL, *(chances.get(field, "") for field in table.fields[1:])]
    note = f"{glossary.GROUPS_EQUAL.label} tests that one coefficient is the same in all groups, the others being free."
    return Table.of_rows(table.fields, [*table.body(), last], table.notes).with_notes(note)


def _revise_groups(report: Report, study: Study) -> Report:
    model, fits = study.model, {part.label: part.study.model for part in study.parts if part.study}
    if not study.responses and list(model.values) == model.numeric[:1]:
        report = with_curves(report, model, fits)
    return report.with_summary(sentences=(*_signs(study), *_differences(study), *report.summary.sentences))


def with_curves(report: Report, model: Model, fits: Mapping[str, Model]) -> Report:
    """Put every group's curve on the first screen, if one plot can tell them apart."""
    group = model.data.group
    if not (group and len(group.levels) <= MOST_CURVES):
        return report
    plots = Plots(model, np.empty(0, np.intp))
    return report.with_summary(plot=plots.curve_per_group(model.numeric[0], group, list(map(fits.get, group.levels))))


def _signs(study: Study) -> Iterator[str]:
    """Say, for each plain slope, how many groups show a clear fall, and how many a clear rise."""
    models = [part.study.model for part in study.parts if part.study and part.report]
    for name in [name for name in study.model.numeric if name in study.model.names][:3]:
        limits = [[each[model.names.index(name)] for each in model.limits] for model in models if name in model.names]
        falls, rises = sum(upper < 0 for _, upper in limits), sum(lower > 0 for lower, _ in limits)
        counts = {"negative": falls, "positive": rises, "too uncertain to give a sign": len(limits) - falls - rises}
        told = [
            f"{sign} in {'all ' if count == len(limits) else ''}{count:,}" for sign, count in counts.items() if count
        ]
        if told:
            yield f"The slope of {name} is {joined(told)}."


def _differences(study: Study) -> Iterator[str]:
    table = study.answers[titles.GROUPS]
    if glossary.GROUPS_EQUAL not in table.row_fields:
        return
    model, chances = study.model, zip(table.header, table.body()[-1], strict=True)
    tested = {
        f"the slope of {name}" if name in model.numeric else name: p for name, p in chances if isinstance(p, float)
    }
    for claim, is_clear in (("The groups differ in", True), ("Chance could explain how they differ in", False)):
        texts = [f"{name} ({p_text(p)})" for name, p in tested.items() if (p <= 1 - model.options.level) == is_clear]
        if texts:
            yield f"{claim} {joined(texts)}."


def coefficients_formula(study: Study) -> str:
    if not study.responses:
        return formula(study.model, "GROUPS", study.model.data.group)
    return "" if study.model.data.group else formula(study.model, "RESPONSES", responses=study.responses)


JOB = Job(
    formula_groups=coefficients_formula,
    revise=_revise,
    row=coefficients_row,
    answer_groups=_answer_groups,
    revise_groups=_revise_groups,
)
