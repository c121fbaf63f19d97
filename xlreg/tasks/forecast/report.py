"""A forecast, which leads with history and forecast in one chart."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from xlreg.checks import card_of
from xlreg.design.time.targets import is_about_time
from xlreg.design.time.timeline import taken
from xlreg.errors import FitError, XlregError
from xlreg.language.terms import derived_in
from xlreg.models.wording import y_text
from xlreg.results import glossary
from xlreg.results.card import Card, closing_sentence, worst
from xlreg.results.field import Field, named
from xlreg.results.glossary import forecasts
from xlreg.results.glossary import sections as titles
from xlreg.results.report import Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.tasks.forecast.ahead import Ahead
from xlreg.tasks.forecast.plot import period_text, time_plot, with_real_dates
from xlreg.tasks.forecast.proposal import propose_terms
from xlreg.tasks.forecast.totals import total_of
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.forecast.validation_report import in_y_units, miss_sentence, refuse_groups
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job
from xlreg.wording import counted, joined, level_text, percent, shortened

LONGEST_NAME = 60
MOST_BELOW = 24  # rows of forecasts that go above the card


def _answer(study: Study) -> Mapping[Field, Table]:
    refuse_groups(study, "ahead")
    return {forecasts.FORECAST: Ahead(study.model, study.questions.ahead).table()}


def _revise(report: Report, study: Study) -> Report:
    ahead = Ahead(study.model, study.questions.ahead)
    line, forecast = ahead.terms.timeline, ahead.forecast
    if not np.isfinite(forecast.values).any():
        raise FitError(f"No period can be forecast: {forecast.notes()[0]}.")
    table = with_real_dates(study.answers[forecasts.FORECAST], line, ahead.targets.times)
    trial = _trial(study, ahead)
    sentences = [*_sentences(ahead), *([miss_sentence(trial)] if trial else []), _verdict(card_of(study.model))]
    is_short = len(table) <= MOST_BELOW
    summary = Summary(
        time_plot(line, forecast, "Forecast"),
        _headline(ahead),
        _figures(ahead, trial),
        (*sentences,),
        (table,) * is_short,
    )
    report = replace(report, title=f"Forecast of {shortened(study.model.y.name, LONGEST_NAME)}", summary=summary)
    if derived_in(study.model.data.terms):  # nobody would type a trend's number into it
        report = report.without(titles.WHAT_IF)
    return report if is_short else report.with_section(Section(forecasts.FORECAST, (table,)), titles.COEFFICIENTS)


def _trial(study: Study, ahead: Ahead) -> Validation | None:
    """The same forecast, made from further back: the best guide to how far off this one will be."""
    count = min(len(ahead.targets.times), study.model.n // 4)
    with suppress(XlregError):  # the rest may be too few to fit
        if study.questions.validate or (count and is_about_time(ahead.terms)):
            return Validation(study.model, study.questions.validate or count)
    return None


def _verdict(card: Card) -> str:
    """Whoever reads a forecast may know no statistics, so the card's own evidence stays below."""
    finding = worst(card)[1]
    if not finding.severity:
        return closing_sentence(card)
    checks = joined(check.label.lower() for check, each in card.items() if each.result == finding.result)
    return f"{finding.result} ({checks}): treat the forecast with care. The checks below say why, and what to try."


def _span(ahead: Ahead) -> str:
    first, last = (period_text(ahead.terms.timeline, time) for time in np.nanpercentile(ahead.targets.times, [0, 100]))
    return first if np.ptp(ahead.targets.times) == 0 else f"{first} to {last}"


def _headline(ahead: Ahead) -> str:
    return f"What to expect for {_span(ahead)}, if the past pattern holds"


def _figures(ahead: Ahead, trial: Validation | None) -> dict[Field, Value]:
    values = ahead.forecast.values
    figures: dict[Field, Value] = {}
    if np.isfinite(values[0]) and not ahead.terms.timeline.unit:
        first = period_text(ahead.terms.timeline, ahead.targets.times[0])
        figures[in_y_units(named(first[:1].upper() + first[1:]), ahead.model, values[0])] = float(values[0])
    if len(values) > 1 and not ahead.forecast.is_yes_or_no:
        total = float(np.nansum(values))
        figures[in_y_units(glossary.TOTAL, ahead.model, total)] = total
    if trial and np.isfinite(miss := trial.figures.get(forecasts.MAPE, np.nan)):
        figures[forecasts.MAPE.labelled("Average % miss, when tried")] = miss
    return figures


def _sentences(ahead: Ahead) -> Iterator[str]:
    model, line, values = ahead.model, ahead.terms.timeline, ahead.forecast.values
    known, level = np.isfinite(values), level_text(model.options.level)
    total = total_of(ahead.forecast, ahead.terms, 1.0 * known)
    low, high = (y_text(model, limit) for limit in total.limits)
    interval = f" ({level} interval {low} to {high})" * bool(np.isfinite(total.margin))
    if (count := int(known.sum())) == 1:
        low, high = (y_text(model, limit[known][0]) for limit in ahead.forecast.limits())
        interval = f" ({level} interval {low} to {high})" * bool(interval)
        yield f"The forecast is {y_text(model, total.value)}{interval}."
        return
    if ahead.forecast.is_yes_or_no:
        yield f"The {count:,} forecasts are chances, which average {percent(total.value / count)}."
    else:
        yield f"The {count:,} forecasts add up to {y_text(model, total.value)}{interval}{_growth(ahead, total.value)}."
    if not (line.unit or line.repeat):
        highest, lowest = (
            f"{period_text(line, ahead.targets.times[at])}, at {y_text(model, values[at])}"
            for at in (np.nanargmax(values), np.nanargmin(values))
        )
        yield f"The highest is {highest}, and the lowest {lowest}."
    if missing := len(values) - count:
        yield f"{counted(missing, 'row')} cannot be forecast; the table says why."


def _growth(ahead: Ahead, total: float) -> str:
    """Against the same periods a cycle earlier, so that the season does not pass for growth."""
    line, times = ahead.terms.timeline, ahead.targets.times
    cycle = line.clock.cycle(line.step) if line.clock and line.step and not (line.unit or line.repeat) else None
    if not (cycle and line.step) or len(times) > cycle[1] or np.isnan(ahead.forecast.values).any():
        return ""
    periods = line.step.periods(times) - np.nanmin(line.step.periods(line.times))
    before = taken(
        ahead.model.data.every_row[ahead.model.y.name].values, line.find(ahead.targets.series, periods - cycle[1])
    )
    if not before.sum() > 0 or total <= 0:
        return ""
    change = total / before.sum() - 1
    return f", which is {percent(abs(change))} {'more' if change > 0 else 'less'} than a {cycle[0]} earlier"


JOB = Job(propose=propose_terms, answer=_answer, revise=_revise)
