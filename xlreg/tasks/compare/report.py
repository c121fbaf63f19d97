"""A report that leads with each predictor's adjusted means, in order of importance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xlreg.analyses.importance import shares_table
from xlreg.analyses.marginal_means import MarginalMeans, held_value, settings_of
from xlreg.analyses.means import Comparison
from xlreg.checks import card_of
from xlreg.language.terms import derived_in
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import flag_values, y_text
from xlreg.plots import plots_of
from xlreg.plots.data import axis_of
from xlreg.reports.sections import coefficients_section
from xlreg.results import glossary
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field
from xlreg.results.glossary import comparisons
from xlreg.results.glossary import sections as titles
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import BLUE, NAVY, RULE, UNSEEN, Look
from xlreg.results.report import Block, Charts, Report, Section
from xlreg.results.table import Table
from xlreg.sentences.by_model.linear import findings
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job
from xlreg.wording import joined, level_text, shortened

MOST_ROWS = 14  # whose names the picture has room for
MOST_CATEGORIES, MOST_LEVELS, MOST_PAIRED = 3, 30, 5  # in the tables; past five levels, the letters say it in less room
LONGEST_EQUATION = 90  # that is still read at a glance
LONGEST_LABEL = 26


class Line(NamedTuple):
    """Of the picture: an adjusted mean at one setting of one predictor."""

    name: str
    setting: str
    mean: float
    lower: float
    upper: float


def revised(report: Report, model: TermsModel) -> Report:
    """Any model but a linear one has a first screen of its own, and gains only the tables."""
    if not isinstance(model, LinearModel):
        return with_tables(report, model, list(model.values), [], titles.EFFECTS)
    if not model.fit.model_length or not model.residual_df:
        return report
    shares, ranked, is_any_clear, told = findings(model)
    report = with_tables(report, model, ranked, [shares_table(model, shares)] if shares else [], titles.COEFFICIENTS)
    if not (lines := _lines(model, ranked)):
        return report
    summary = report.summary
    if len(model.numeric) == len(model.levels) == 1 and plots_of(model).of_fit():  # its picture shows the whole model
        means = joined(_stated(model, line) for line in lines if line.name in model.levels)
        adjusted = [f"At the average {model.numeric[0]}, {model.y.name} is {means}."] * bool(means)
        return report.with_summary(replace(summary, sentences=(*adjusted, *told, closing_sentence(card_of(model)))))
    if model.levels or len(summary.headline) > LONGEST_EQUATION:
        summary = replace(summary, headline=_headline(model, ranked, lines, is_any_clear))
    sentences = (*told, closing_sentence(card_of(model)))
    report = _with_chart(report, summary.plot)
    summary = replace(summary, plot=_plot(model, lines, shares), sentences=sentences, below=())
    return with_equation(report.with_summary(summary), model)


def _stated(model: LinearModel, line: Line) -> str:
    mean, lower, upper = (y_text(model, value) for value in line[2:])
    return f"{mean} for {line.setting} ({lower} to {upper})"


def _headline(model: LinearModel, ranked: list[str], lines: list[Line], is_any_clear: bool) -> str:
    y = model.y.name
    if not (is_any_clear or model.inference.overall.p <= 1 - model.options.level):
        return f"Chance could explain how {y} differs with {joined(ranked, most=3)}"
    if len(ranked) == 1:
        return f"{y} is highest for {lines[0].setting} and lowest for {lines[-1].setting}"
    return f"What goes with {y}, in order of importance: {joined(ranked, most=4)}"


def _lines(model: LinearModel, ranked: list[str]) -> list[Line]:
    """As many predictors as there is room for. Of a long category, the highest levels and the lowest."""
    lines: list[Line] = []
    settings = {name: _settings(model, name) for name in ranked[: MOST_ROWS // 2]}
    for place, (name, own) in enumerate(_all_lines(model, settings).items()):
        room = MOST_ROWS - len(lines)
        if room < 2:
            break
        if name in model.levels:
            own.sort(key=lambda line: -line.mean)
        room = max(2, room - 2 * min(3, len(ranked) - place - 1))
        lines += own if len(own) <= max(room, 3) else own[: room // 2] + own[-(room // 2) :]
    return lines


def _all_lines(model: LinearModel, settings: Mapping[str, Mapping[str, float]]) -> dict[str, list[Line]]:
    """The numbers share one evaluation, each at its mean except in its own rows."""
    lines: dict[str, list[Line]] = {name: [] for name in settings}
    numbers = [name for name in settings if name not in model.levels]
    for names in filter(None, [numbers, *([name] for name in settings if name in model.levels)]):
        rows = [(name, text, value) for name in names for text, value in settings[name].items()]
        held = {name: held_value(model, name) for name in names if name in numbers}
        points = {name: np.array([value if own == name else held[name] for own, _, value in rows]) for name in names}
        for (name, text, _), *values in zip(rows, *MarginalMeans(model, points).in_own_units(), strict=True):
            lines[name] += [Line(name, text, *values)] * bool(np.isfinite(values[0]))
    return lines


def _settings(model: LinearModel, name: str) -> dict[str, float]:
    flag = flag_values(model, name)
    return dict(zip(("off", "on"), flag, strict=True)) if flag else settings_of(model, name)


def _plot(model: LinearModel, lines: Sequence[Line], shares: Mapping[str, float]) -> Plot:
    places, level = np.arange(len(lines), 0.0, -1), level_text(model.options.level)
    means, lower, upper = np.array([line[2:] for line in lines]).T
    ends = np.column_stack([lower, upper, upper])
    known = np.append(means, ends[np.isfinite(ends)])
    room = np.ptp(known) / 6 * bool(shares)  # for the shares, at the right
    across = axis_of(model.y, np.append(known, known.max() + room), f"{model.y.name}, with its {level} interval")
    firsts = [at for at, line in enumerate(lines) if not at or line.name != lines[at - 1].name]
    series = [Series("Adjusted mean", means, places, Look(NAVY, "circle", 6))]
    if (drawn := np.isfinite(ends).all(axis=1)).any():
        heights = (places[drawn, None] + [0, 0, np.nan]).ravel()
        series.insert(0, Series(f"{level} interval", ends[drawn].ravel(), heights, Look(BLUE, size=2)))
    if rules := firsts[1:]:
        heights = (places[rules, None] + [0.5, 0.5, np.nan]).ravel()
        series.append(Series("Rule", np.tile(across.ends[[0, 1, 1]], len(rules)), heights, Look(RULE, size=0.5)))
    if shares:
        parts = tuple(f"{shares[lines[at].name] / sum(shares.values()):.0%}" for at in firsts)
        right = np.full(len(firsts), across.ends[1])
        series.append(Series("Importance", right, places[firsts], UNSEEN, labels=parts, label_side="l"))
    title = "Adjusted means" if len(model.values) > 1 else f"Mean {model.y.name} by {lines[0].name}"
    title += ", and each predictor's importance" * bool(shares)
    up = Axis.of_levels("", tuple(_label(line, len(model.values) > 1) for line in lines[::-1]))
    alt_text = f"Fitted {model.y.name} at some settings of each predictor, with the others held, and its interval."
    return Plot(title, across, up, series, alt_text)


def _label(line: Line, with_name: bool) -> str:
    name = shortened(line.name, max(8, LONGEST_LABEL - 2 - len(line.setting)))
    return f"{name}: {line.setting}" if with_name else line.setting


def _with_chart(report: Report, plot: Plot) -> Report:
    """The picture that the first screen gave up goes first among the plots."""
    blocks = next(section.blocks for section in report.sections if section.title == titles.PLOTS)
    moved = (Charts((plot, *block.plots)) if isinstance(block, Charts) else block for block in blocks)
    return report.with_section(Section(titles.PLOTS, tuple(moved)))


def with_tables(report: Report, model: TermsModel, ranked: list[str], first: list[Block], before: Field) -> Report:
    """The means and pairs of the first few categories, after any other blocks."""
    names = [name for name in ranked if 1 < len(model.levels.get(name, ())) <= MOST_LEVELS][:MOST_CATEGORIES]
    blocks = [*first, *_category_tables([Comparison(model, name) for name in names])]
    title = comparisons.COMPARISONS if names else comparisons.IMPORTANCE
    return report.with_section(Section(title, tuple(blocks)), before) if blocks else report


def _category_tables(compared: list[Comparison]) -> Iterator[Table]:
    means = {each.name: each.means_table() for each in compared}
    pairs = {each.name: each.pairs_table() for each in compared if len(each.levels) <= MOST_PAIRED}
    return (_stacked(tables) for tables in (means, pairs) if tables)


def _stacked(tables: Mapping[str, Table]) -> Table:
    """One table for all the categories, whose column of notes goes below it."""
    first = next(iter(tables.values()))
    fields = [field for field in first.fields if field != glossary.NOTE]
    rows = ([f"{name}: {row[0]}", *row[1 : len(fields)]] for name, table in tables.items() for row in table.body())
    about: dict[str, dict[str, None]] = {}
    for name, table in tables.items():
        for note in filter(None, table[glossary.NOTE] if glossary.NOTE in table.fields else ()):
            about.setdefault(str(note), {})[name] = None
    notes = (f"{joined(names)}: {note}." if len(names) < len(tables) else f"{note}." for note, names in about.items())
    return Table.of_rows(fields, rows, (*notes, *first.notes))


def with_equation(report: Report, model: Model) -> Report:
    """Under the coefficients, where the first screen no longer has it."""
    return report.with_section(coefficients_section(model, report.summary.headline != model.equation()))


def with_comparisons(report: Report, study: Study) -> Report:
    model = study.model
    if not isinstance(model, TermsModel) or not (model.levels or len(model.values) > 1):
        return report
    if study.questions.validate or derived_in(model.design.terms) or model.data.absorbed:
        return report
    return revised(report, model)


JOB = Job(revise=with_comparisons)
