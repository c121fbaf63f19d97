"""A task is repeated for each group, or for each column of y. No figure comes from a fit to them all together."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from xlreg import limits
from xlreg.errors import XlregError, quoted
from xlreg.models.kinds import model_of
from xlreg.options import Questions
from xlreg.plots.dots import dot_plot
from xlreg.reading.dataset import Dataset
from xlreg.results import glossary
from xlreg.results.card import NOT_TESTED, OK, Card, Finding, closing_sentence, worst
from xlreg.results.field import Field, named
from xlreg.results.glossary import diagnosis, titles
from xlreg.results.plot import Axis, Plot
from xlreg.results.report import Block, Charts, Paragraph, Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.tasks.groups import one_below_another, split, split_cells
from xlreg.tasks.job import Part, Study, answered, jobs_for, report_of
from xlreg.wording import capitalized, counted, joined, shortened

MOST_CHARTS = 12  # groups that get a chart and their own sentences
MOST_NAMED = 25  # groups whose names an axis has room for
MOST_LEADING = 60  # rows of a table that stands on the first page
CHECKS = Field("worst_check", "Checks")


def study_each(study: Study, datasets: Sequence[Dataset], by_group: bool, by_response: bool) -> Study:
    pieces = [
        piece
        for data in (datasets if by_response else datasets[:1])
        for piece in _pieces(study, data, by_group, by_response)
    ]
    has_reports = len(pieces) <= limits.CHECKED_GROUPS
    parts = tuple(_part(label, data, own, has_reports) for label, data, own in pieces)
    study = replace(study, parts=parts)
    if not any(part.study for part in parts):
        raise XlregError(f"No {_noun(study)} can be fitted. For {parts[0].label}: {parts[0].failure}")
    table = _groups_table(study).with_notes(_strays(study.questions, datasets[0]) if by_group else "")
    study = replace(study, answers={titles.GROUPS: table, **_stacked_answers(study)})
    for job in jobs_for(study.questions):
        study = replace(study, answers={**study.answers, **job.answer_groups(study)})
    return study


def _pieces(study: Study, data: Dataset, by_group: bool, by_response: bool) -> Iterator[tuple[str, Dataset, Study]]:
    assert data.y
    own = Study(study.model, replace(study.questions, group=None) if by_group else study.questions)
    if not by_group:
        yield data.y.name, data, own
        return
    assert data.group
    groups = split(data)
    others = [] if by_response else list(map(split, study.responses))
    questions = _questions_of(own.questions, data.group.name, list(groups))
    for label, rows in groups.items():
        responses = tuple(each[label] for each in others if label in each)
        name = f"{label}: {data.y.name}" if by_response else label
        yield name, rows, replace(own, questions=questions[label], responses=responses)


def _questions_of(questions: Questions, group: str, labels: list[str]) -> dict[str, Questions]:
    """A new point that names no group is predicted for every one. A sample can belong to only one."""
    each = dict.fromkeys(labels, questions)
    if questions.predict and (points := split_cells(questions.predict, group, labels)) is not None:
        each = {label: replace(own, predict=points.get(label)) for label, own in each.items()}
    if questions.calibrate:
        if (samples := split_cells(questions.calibrate, group, labels)) is None:
            raise XlregError(
                f"Each {group} has its own curve, so the samples need a column headed {quoted(group)} too."
            )
        each = {label: replace(own, calibrate=samples.get(label)) for label, own in each.items()}
    return each


def _strays(questions: Questions, data: Dataset) -> str:
    """A new point or a sample that names no group of the data costs only its own row."""
    assert data.group
    name, labels = data.group.name, list(data.every_row[data.group.name].levels)
    shared = (split_cells(cells, name, labels) for cells in (questions.predict, questions.calibrate) if cells)
    strays = [quoted(label) if label else "empty" for each in shared for label in each or () if label not in labels]
    return f"New rows whose {name} is {joined(strays)} have no answer: the data has no such {name}." if strays else ""


def _part(label: str, data: Dataset, study: Study, has_report: bool) -> Part:
    try:
        if not data.used.any():
            raise XlregError("It has no complete row.")
        study = answered(replace(study, model=model_of(data, study.model.options), worked_out={}))
        return Part(label, data, study, report_of(study) if has_report else None)
    except XlregError as error:
        return Part(label, data, failure=str(error))


def _noun(study: Study) -> str:
    """A task may keep its group within each fit, as a shelf life keeps its batches."""
    group, is_within = study.model.data.group, any(part.data.group for part in study.parts)
    return group.name if group and not is_within else "column of y"


def _first_field(study: Study) -> Field:
    return glossary.GROUP if study.model.data.group else glossary.RESPONSE.in_units(None)


def _groups_table(study: Study) -> Table:
    row = next((job.row for job in reversed(jobs_for(study.questions)) if job.row), None)
    records = []
    for part in study.parts:
        record: dict[Field, Value] = {_first_field(study): part.label, glossary.OBSERVATIONS: int(part.data.used.sum())}
        failure = part.failure
        try:
            if part.study:
                record |= row(part.study) if row else part.report.summary.figures if part.report else {}
        except XlregError as error:  # with no report, this is the first use of the fit
            failure = str(error)
        records.append(record | verdict_cells(part.report.card if part.report else {}, failure))
    table = Table.of_records(records).with_last(CHECKS).with_last(glossary.NOTE)
    unchecked = f"With more than {limits.CHECKED_GROUPS:,} groups, the checks are not run."
    return table.with_notes(unchecked if len(records) > limits.CHECKED_GROUPS else "")


def verdict_cells(card: Card, failure: str) -> dict[Field, Value]:
    """End the row of one among many fits with its worst result, and that check's name unless all is well."""
    if not card:
        return {CHECKS: str(NOT_TESTED), glossary.NOTE: failure}
    check, finding = worst(card)
    result, note = (finding.result, check.label) if finding.severity else (OK, "")
    return {CHECKS: str(result), glossary.NOTE: note}


def _stacked_answers(study: Study) -> dict[Field, Table]:
    answers: dict[Field, list[tuple[str, Table]]] = {}
    for part in study.parts:
        for title, table in part.study.answers.items() if part.study else ():
            if table:
                answers.setdefault(title, []).append((part.label, table))
    stacked = {}
    for title, tables in answers.items():
        # A note that differs between groups is about one group's figures, and would mislead below them all.
        shared = [note for note in tables[0][1].notes if all(note in table.notes for _, table in tables)]
        stacked[title] = one_below_another(named(capitalized(_noun(study))), tables).with_notes(*shared)
    return stacked


def report_of_each(study: Study) -> Report:
    table, noun = study.answers[titles.GROUPS], _noun(study)
    reports = {part.label: part.report for part in study.parts if part.report}
    card = worst_of_each({label: report.card for label, report in reports.items()}, noun)
    lost = [part.label for part in study.parts if not part.study]
    sentences = [f"There is no fit for {joined(lost)}."] if lost else []
    is_short = len(table) <= MOST_LEADING
    summary = Summary(
        _overview(table.first(len(study.parts)), noun),  # a task may have added a row of tests
        f"Each {noun} has its own fit: {len(study.parts):,} in all",
        {},
        (*sentences, closing_sentence(card)),
        (table,) if is_short else (),
    )
    sections = [
        Section(title, (answer,)) for title, answer in study.answers.items() if answer is not table or not is_short
    ]
    if reports:
        sections.append(Section(titles.EACH_GROUP, tuple(_details(reports))))
    first = next(iter(reports.values())).title if reports and not study.responses else "Regression"
    report = Report(f"{first}, for each {noun}", summary, card, tuple(sections))
    for job in jobs_for(study.questions):
        report = job.revise_groups(report, study)
    return report


def worst_of_each(cards: Mapping[str, Card], noun: str) -> Card:
    """For each check, name the group that fares worst, and the others that it flags."""
    card: Card = {}
    for check in dict.fromkeys(check for own in cards.values() for check in own):
        findings = {label: own[check] for label, own in cards.items() if check in own}
        label, finding = max(findings.items(), key=lambda pair: (pair[1].severity, pair[1].result == OK))
        others = [name for name, each in findings.items() if each.severity and name != label]
        also = f" It also flags {joined(others)}." if others else ""
        evidence = f"No {noun} is flagged." if finding.result == OK else f"For {label}: {finding.evidence}{also}"
        card[check] = finding._replace(evidence=evidence)
    return card or {diagnosis.DATA: Finding(NOT_TESTED, "There are too many groups to check each.")}


def charted(cards: Mapping[str, Card]) -> list[str]:
    """Choose the fits that get a chart. Where there is no room for all, the worst checks come first."""
    if len(cards) <= MOST_CHARTS:
        return list(cards)
    return sorted(cards, key=lambda label: -worst(cards[label])[1].severity)[:MOST_CHARTS]


def _details(reports: Mapping[str, Report]) -> Iterator[Block]:
    labels = charted({label: report.card for label, report in reports.items()})
    if len(labels) < len(reports):
        yield Paragraph(f"These are {MOST_CHARTS} of {counted(len(reports), 'fit')}, any with a Problem first.", True)
    summaries = {label: reports[label].summary for label in labels}
    yield Charts(tuple(replace(each.plot, title=shortened(label)) for label, each in summaries.items()))
    for label, each in summaries.items():
        yield Paragraph(" ".join([f"{label}:  {each.headline.removesuffix('.')}.", *each.sentences]))


def _overview(table: Table, noun: str) -> Plot:
    """Plot the groups' main figure, from the lowest to the highest."""
    figures = [field for field in table.fields[2:] if any(isinstance(value, float) for value in table[field])]
    field = next((each for each in figures if each.label != "Intercept"), glossary.OBSERVATIONS)
    known = [(value, str(label)) for label, value in zip(table.columns[0], table[field], strict=True)]
    pairs = sorted(((value, label) for value, label in known if isinstance(value, float | int)), reverse=True)
    values, names = np.array([value for value, _ in pairs], float), [shortened(label, 26) for _, label in pairs]
    title = f"{field.label}, for each {noun}"
    plot = dot_plot(title, Axis.spanning(field.label, values), names, values, f"{title}, in order of size.")
    return plot if len(pairs) <= MOST_NAMED else replace(plot, y=Axis.spanning(f"{noun}, in order", plot.series[0].y))
