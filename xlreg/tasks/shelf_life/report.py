"""A shelf life's report leads with how long, which batch sets it, and each batch drawn against the limit."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import cycle

import numpy as np

from xlreg.analyses.caching import once
from xlreg.checks.verdicts import Purpose
from xlreg.errors import XlregError
from xlreg.models.linear import LinearModel
from xlreg.models.wording import y_text
from xlreg.plots.data import Plots
from xlreg.reports.formula import formula
from xlreg.results.card import closing_sentence
from xlreg.results.field import Field, Units
from xlreg.results.glossary import titles
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import FITTED, LEVEL_LOOKS, VERMILION, Look
from xlreg.results.report import Report, Summary
from xlreg.spelling import option_text
from xlreg.tasks.job import Job, Study
from xlreg.tasks.shelf_life.stability import ONE_LINE, ONE_SLOPE, POOLING_P, SHELF_LIFE, Stability, batch_of
from xlreg.wording import level_text, number, p_text

LIMIT = Field("limit", "Limit", units=Units.Y)
MOST_DRAWN = 12  # batches


@once
def _stability(study: Study) -> Stability:
    if study.questions.limit is None:
        raise XlregError(f"A shelf life needs the specification's limit. Give it as in {option_text('limit', 95)}.")
    if not isinstance(study.model, LinearModel):
        raise XlregError(f"A shelf life comes from straight lines, and this is {study.model.kind}.")
    return Stability(study.model, study.questions.limit)


def _revise(report: Report, study: Study) -> Report:
    stability = _stability(study)
    life, limit = stability.shortest, y_text(study.model, stability.limit, 6)
    headline = f"The shelf life is {number(life)} {_unit(stability)}"
    if np.isnan(life):
        headline = f"No shelf life ends: {study.model.y.name} moves away from {limit}"
    elif stability.batch and stability.pooling != ONE_LINE:
        label = stability.labels[np.nanargmin(stability.lives)]  # a header such as Batch 8 needs no other name
        headline += f", set by {label}" if study.model.options.stacked else f", set by {stability.batch.name} {label}"
    sentences = (*_pooling(stability), *_meaning(stability, limit), closing_sentence(report.card))
    figures, title = {SHELF_LIFE: life, LIMIT: stability.limit}, f"Shelf life by {study.model.y.name}"
    summary = Summary(_plot(stability), headline, figures, sentences, (study.answers[SHELF_LIFE],))
    return replace(report.without(titles.WHAT_IF, titles.EFFECTS), title=title, summary=summary)


def _unit(stability: Stability) -> str:
    name = stability.time.lower()
    units = (f"{unit}s" for unit in ("hour", "day", "week", "month", "year") if unit in name)
    return next(units, f"units of {stability.time}")


def _pooling(stability: Stability) -> Iterator[str]:
    slopes, intercepts = p_text(stability.slopes_p), p_text(stability.intercepts_p)
    rule = f"ICH Q1E pools at a p of {POOLING_P} or more."
    if len(stability.labels) < 2:
        yield "There is one batch, and so one line. ICH Q1E asks for three."
    elif stability.pooling == ONE_LINE:
        yield f"The batches share one line: their slopes ({slopes}) and intercepts ({intercepts}) can be pooled. {rule}"
    elif stability.pooling == ONE_SLOPE:
        yield f"The batches share one slope ({slopes}), but each has its own intercept ({intercepts}). {rule}"
    else:
        yield f"Each batch has its own line, since the slopes cannot be pooled ({slopes}). {rule}"


def _meaning(stability: Stability, limit: str) -> Iterator[str]:
    life, last, line = stability.shortest, stability.line.ranges[stability.time][1], stability.line
    side, other = ("upper", "lower") if stability.is_upper else ("lower", "upper")
    bound = f"the {side} one-sided {level_text(line.options.level)} limit of the mean"
    if life > 0:
        yield f"That is when {bound} meets {limit}."
    elif life == 0:
        yield f"At the start, {bound} is already past {limit}."
    if (line.limits[1][1] < 0) if stability.is_upper else (line.limits[0][1] > 0):
        yield f"It is taken as the {side} limit. If {limit} is the {other} one, the batches are past it from the start."
    allowed = min(2 * last, last + 12) if _unit(stability) == "months" else 2 * last
    if life > allowed:
        yield f"The data ends at {number(last)}, so ICH Q1E would let you claim at most {number(allowed)}."
    elif life > last:
        yield f"The data ends at {number(last)}, so this takes the lines to go on as they are."


def _plot(stability: Stability) -> Plot:
    """Draw each batch's points and line, and the bound of the batch that sets the shelf life."""
    model, batch, life = stability.model, stability.batch, stability.shortest
    plots, last = Plots(model, np.empty(0, np.intp)), model.ranges[stability.time][1]
    times = np.linspace(0, float(np.clip(1.1 * np.nan_to_num(life), last, 3 * last)), 25)
    x = model.values[stability.time][plots.shown]
    codes = batch.values[plots.shown] if batch else np.zeros(len(x))

    def drawn(code: int) -> list[np.ndarray]:
        return list(map(model.back, stability.mean_and_bound(times, np.full(len(times), float(code)))))

    series = []
    for code, (label, look) in enumerate(zip(stability.labels, cycle(LEVEL_LOOKS))):
        own, is_named = codes == code, bool(batch) and len(stability.labels) <= MOST_DRAWN
        series.append(Series(label or "Data", x[own], plots.y[own], look, in_legend=is_named, rows=plots.rows[own]))
        if stability.pooling != ONE_LINE:
            series.append(Series(f"{label}, fitted", times, drawn(code)[0], look._replace(symbol=None, size=1.5)))
    mean, bound = drawn(int(np.argmin(np.nan_to_num(stability.lives, nan=np.inf))))
    if stability.pooling == ONE_LINE:
        series.append(Series("Fitted", times, mean, FITTED))
    name = f"One-sided {level_text(model.options.level)}"
    series.append(Series(name, times, bound, FITTED._replace(size=1, dash="dash"), in_legend=True))
    series.append(Series("Limit", times[[0, -1]], np.full(2, stability.limit), Look(VERMILION, size=2), in_legend=True))
    plot = plots.of_y(Axis.spanning(stability.time, times), series, "with each batch's line and the limit")
    return replace(plot, y=plot.y.including(np.array([stability.limit])))


def _formula(study: Study) -> str:
    stability = _stability(study)
    return formula(stability.line, "SHELFLIFE", stability.batch, stability.limit)


JOB = Job(
    settle=lambda study: replace(study, model=_stability(study).model),  # the one that the tests allowed
    answer=lambda study: {SHELF_LIFE: _stability(study).table()},
    revise=_revise,
    formula=_formula,
    takes=lambda data, options: ["groups"] if batch_of(data) is data.group else [],
    purpose=Purpose(predicts=True, barred=frozenset({"curve", "terms", "weights"})),
)
