"""A fit for each group, and whether the groups differ."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlreg.analyses.many_fits import groups_table, members_of
from xlreg.checks import card_of
from xlreg.errors import XlregError
from xlreg.models.model import Model
from xlreg.models.plots import Plots
from xlreg.reading.dataset import Variable
from xlreg.results import glossary
from xlreg.results.card import OK, Card, Finding, closing_sentence
from xlreg.results.field import Field, named
from xlreg.results.glossary.sections import GROUPS
from xlreg.results.report import Block, Paragraph, Report, Section, Summary
from xlreg.results.table import Table
from xlreg.tasks import Job
from xlreg.tasks.study import Study
from xlreg.wording import joined, p_text

MOST_SHOWN = 12  # groups that get a curve, a table and a place on the card; past that, there is only the summary table
MOST_EQUATIONS = 4  # on the first screen


def _answer(study: Study) -> Mapping[Field, Table]:
    return {GROUPS: groups_table(study.model)}


def _revise(report: Report, study: Study) -> Report:
    model, table, group = study.model, study.answers[GROUPS], study.model.data.group
    assert group
    test = f"{glossary.GROUPS_EQUAL.label} tests that one coefficient is the same in all groups, the others being free."
    blocks: list[Block] = [table.with_notes(test)]
    if len(group.levels) <= MOST_SHOWN:
        fits = [_attempt(model.on_rows(positions)) for positions in members_of(group)]
        for label, fit in zip(group.levels, fits, strict=True):
            heading = f"{group.name} = {label}"
            if isinstance(fit, str):
                blocks.append(Paragraph(f"{heading} has no fit. {fit}"))
            else:
                blocks += [Paragraph(f"{heading}:  {fit.equation()}"), fit.coefficient_table()]
        report = _leading_with(report, model, group, [None if isinstance(fit, str) else fit for fit in fits], table)
    blocks.append(Paragraph("The sections below describe one fit to all the groups together.", is_note=True))
    return report.with_section(Section(GROUPS, tuple(blocks)), before=report.sections[0].title)


def _attempt(model: Model) -> Model | str:
    """The model if it can be fitted, or else why not."""
    try:
        model.brief()
    except XlregError as error:
        return str(error)
    return model


def _leading_with(report: Report, model: Model, group: Variable, fits: Sequence[Model | None], table: Table) -> Report:
    fitted = {label: fit for label, fit in zip(group.levels, fits, strict=True) if fit}
    if not fitted:
        return report
    plot, card = report.summary.plot, _card({f"{group.name} = {label}": card_of(fit) for label, fit in fitted.items()})
    if list(model.values) == model.numeric[:1]:
        plots = Plots(model, np.empty(0, np.intp))
        plots.logged = model.numeric * plot.x.is_log
        plot = plots.curve_per_group(model.numeric[0], group, fits)
    equations = [f"{label}: {fit.equation()}" for label, fit in fitted.items()] * (len(fitted) <= MOST_EQUATIONS)
    lost = [label for label in group.levels if label not in fitted]
    failed = [f"There is no fit for {joined(lost)}."] * bool(lost)
    sentences = (*_differences(model, table), *equations, *failed, closing_sentence(card))
    summary = Summary(plot, f"A fit for each {group.name}", {}, sentences, report.summary.below)
    return replace(report, summary=summary, card=card)


def _differences(model: Model, table: Table) -> Iterator[str]:
    chances = {name: table.cell(glossary.GROUPS_EQUAL, named(name)) for name in model.names}
    tested = {name: p for name, p in chances.items() if isinstance(p, float)}
    for claim, is_clear in (("The groups differ in", True), ("Chance could explain how they differ in", False)):
        texts = [f"{name} ({p_text(p)})" for name, p in tested.items() if (p <= 1 - model.options.level) == is_clear]
        if texts:
            yield f"{claim} {joined(texts)}."


def _card(cards: Mapping[str, Card]) -> Card:
    """For each check, the group that fares worst. One fit to all the rows would only show that the groups differ."""
    card: Card = {}
    for label, own in cards.items():
        for check, finding in own.items():
            if check not in card or finding.severity > card[check].severity:
                card[check] = finding._replace(evidence=f"{label}: {finding.evidence}")
    return {check: Finding(OK, "No group is flagged.") if each.result == OK else each for check, each in card.items()}


JOB = Job(answer=_answer, revise=_revise)
