"""A comparison of groups leads with their means, and with the pairs that differ."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from xlreg.analyses.marginal_means import levels_of
from xlreg.analyses.means import Comparison
from xlreg.analyses.term_tests import p_of_means
from xlreg.errors import Choice, XlregError
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import change_text
from xlreg.plots.means import means_plot
from xlreg.reports.formula import formula
from xlreg.reports.means import with_pairs
from xlreg.results import glossary
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field, Units, named
from xlreg.results.glossary import comparisons, titles
from xlreg.results.report import Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.tasks.job import Job, Study
from xlreg.wording import interval_text, joined, p_text

MEANS, PAIRS = Field("means", "Means"), Field("pairs", "Pairs")
ROWS, ALL_EQUAL = glossary.OBSERVATIONS.labelled("Rows"), glossary.P.labelled("p (all equal)")
MOST_LEADING = 6  # pairs, in the first table


def _compared(study: Study) -> tuple[TermsModel, str]:
    model, name = study.model, study.questions.between
    if not isinstance(model, TermsModel) or not (model.has_one_scale and model.has_errors and name):
        explain = Choice("Explain it instead", {"task": "explain", "between": "", "control": ""})
        raise XlregError(f"Groups cannot be compared under {model.kind}.", [explain])
    return model, name


def _answer(study: Study) -> Mapping[Field, Table]:
    model, name = _compared(study)
    comparison = Comparison(model, name, study.questions.control)
    means = comparison.means_table().with_column(ROWS, list(_sizes(model, name).values()))
    means = means.with_last(comparisons.LETTERS).with_last(glossary.NOTE)
    return {MEANS: means, PAIRS: comparison.pairs_table()}


def _sizes(model: TermsModel, name: str) -> dict[str, int]:
    return {level: int(np.count_nonzero(model.values[name] == code)) for level, code in levels_of(model, name).items()}


def _revise(report: Report, study: Study) -> Report:
    (model, name), means, pairs = _compared(study), study.answers[MEANS], study.answers[PAIRS]
    alpha, p = 1 - model.options.level, p_of_means(model, name)
    rows = pairs.records()
    clear = sorted((row for row in rows if _number(row[glossary.P]) <= alpha), key=lambda row: _number(row[glossary.P]))
    shown = pairs
    if len(pairs) > MOST_LEADING:
        note = f"These are the clearest of the pairs that differ. Pairs, below, has all {len(pairs):,}."
        shown = Table.of_records(clear[:MOST_LEADING] or rows[:1], (*pairs.notes, note))
        report = report.with_section(Section(PAIRS, (pairs,)))
    others = [other for other in model.values if other != name]
    report = with_pairs(report, model, others, tested=[name])
    # With nothing to allow for, the picture of the data has the means in it.
    plot, adjusted = report.summary.plot, means_plot(model, [name], {})
    if adjusted:
        plot, report = (adjusted, report.with_charts(plot)) if others else (plot, report.with_charts(adjusted))
    sentences = [f"The means allow for {joined(others)}, so they may differ from the plain averages."] if others else []
    if model.outcome_levels:
        sentences.append(f"Each mean is a probability, turned back from {model.y_label}.")
    sentences += [*_pair_sentences(model, rows, clear), closing_sentence(report.card)]
    figures: dict[Field, Value] = {ALL_EQUAL: p, named("Groups"): len(means)}
    below = (means, shown) if clear or len(pairs) <= MOST_LEADING else (means,)
    headline = _headline(model, name, means, p, clear) + (", like for like" if others else "")
    summary = Summary(plot, headline, figures, tuple(sentences), below)
    return replace(report, title=f"{model.y.name}, by {name}", summary=summary).without(titles.WHAT_IF)


def _number(value: Value) -> float:
    return value if isinstance(value, float) else np.nan


def _headline(model: TermsModel, name: str, means: Table, p: float, clear: list[dict[Field, Value]]) -> str:
    """It names the highest and the lowest only if their pair clearly differs, and neither rests on one row."""
    y, sizes = model.y.name, _sizes(model, name)
    if not p <= 1 - model.options.level:
        return (
            f"Chance could explain how {y} differs by {name}" if np.isfinite(p) else f"{y} cannot be tested by {name}"
        )
    rows = means.only(comparisons.LEVEL, comparisons.ADJUSTED_MEAN).body()
    known = sorted((mean, str(level)) for level, mean in rows if isinstance(mean, float))
    if not known:
        return f"{y} differs by {name}"
    (_, lowest), (_, highest) = known[0], known[-1]
    differ = any(row[comparisons.PAIR] in (f"{highest} - {lowest}", f"{lowest} - {highest}") for row in clear)
    if not differ or min(sizes[lowest], sizes[highest]) < 2:
        return f"{y} differs by {name}"
    if len(known) == 2:
        return f"{y} is higher for {highest} than for {lowest}"
    return f"{y} differs by {name}: its mean is highest for {highest}, and lowest for {lowest}"


def _pair_sentences(
    model: TermsModel, rows: list[dict[Field, Value]], clear: list[dict[Field, Value]]
) -> Iterator[str]:
    if len(rows) > 1:
        yield (
            f"Of the {len(rows):,} pairs, {len(clear):,} clearly {'differs' if len(clear) == 1 else 'differ'}."
            if clear
            else "No pair clearly differs."
        )
    for row in clear[:1] or rows[: int(len(rows) == 1)]:
        gap, lower, upper, p = (
            _number(row[field]) for field in (comparisons.DIFFERENCE, glossary.LOWER, glossary.UPPER, glossary.P)
        )
        if np.isnan(p):
            continue
        if comparisons.OWN_DIFFERENCE in row:  # the interval is on another scale, and is left to the table
            gap, doubt = _number(row[comparisons.OWN_DIFFERENCE]), p_text(p)
        else:
            doubt = interval_text(model.options.level, change_text(model.y, lower), change_text(model.y, upper))
        which = "The clearest gap" if len(rows) > 1 else "The gap"
        yield f"{which}, {row[comparisons.PAIR]}, is {change_text(model.y, gap)} ({doubt})."


def _row(study: Study) -> Mapping[Field, Value]:
    (model, name), means = _compared(study), study.answers[MEANS]
    levels = (named(str(level), Units.Y) for level in means[comparisons.LEVEL])
    return dict(zip(levels, means.values(1), strict=True)) | {ALL_EQUAL: p_of_means(model, name)}


def _formula(study: Study) -> str:
    return formula(study.model, "PAIRS", study.questions.between, control=study.questions.control)


JOB = Job(answer=_answer, revise=_revise, row=_row, formula=_formula)
