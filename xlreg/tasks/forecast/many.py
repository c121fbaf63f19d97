"""The report of many smoothed series has a row for each, and their total."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from xlreg.design.time.histories import SeriesTable
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.card import Card
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts, titles
from xlreg.results.report import Charts, Report, Section
from xlreg.results.table import Table, Value
from xlreg.tasks.for_each import MOST_LEADING, charted, verdict_cells, worst_of_each
from xlreg.tasks.forecast.first_screen import better_naive, first_screen, row_of
from xlreg.tasks.forecast.outlook import Outlook, Past, Total, Trial, best_naive, figures_of
from xlreg.tasks.forecast.plot import time_plot, with_real_dates
from xlreg.tasks.forecast.smoothing import Result
from xlreg.tasks.forecast.wording import amount, span, summed
from xlreg.wording import joined, notes, shortened


def report(
    table: SeriesTable, results: Sequence[Result], cards: Sequence[Card], periods: Table, sections: Sequence[Section]
) -> Report:
    """`periods` is the table of every series' forecast for every period."""
    noun, parts = table.unit or "series", _parts_of_total(results)
    total, trial = _total(parts)
    added = {each.name for each in parts}
    rows = [_row(each, card, each.name in added) for each, card in zip(results, cards, strict=True)]
    overview = Table.of_records([*rows, {forecasts.SERIES: summed(total).label, **row_of(total, trial)}])

    summary, sentences = first_screen(total, trial), []
    if others := [each.name for each in results if each.name not in added]:
        sentences.append(f"The total leaves out {joined(others)}; the table says why.")
    if beaten := [each.name for each in results if each.trial and each.trial.is_beaten]:
        sentences.append(f"For {joined(beaten)}, a naive forecast did far better in the test; the table gives it too.")
    is_short = len(overview) <= MOST_LEADING
    summary = replace(summary, sentences=(*summary.sentences, *sentences), below=(overview,) if is_short else ())

    times = np.concatenate([each.outlook.times if each.outlook else [np.nan] for each in results])
    own = [] if is_short else [Section(titles.GROUPS.labelled("Each series"), (overview,), is_answer=True)]
    outlooks = {each.name: each.outlook for each in results if each.outlook}
    checked = {each.name: card for each, card in zip(results, cards, strict=True) if card}
    plots = (replace(time_plot(outlooks[name]), title=shortened(name)) for name in charted(checked))
    own.append(Section(titles.PLOTS, (Charts(tuple(plots)),)))
    own.append(Section(forecasts.FORECAST, (with_real_dates(periods, table.calendar, times),)))
    subject = f"{table.data.y.name}, for each {noun}" if table.unit and table.data.y else f"{len(results):,} series"
    return Report(f"Forecast of {shortened(subject, 80)}", summary, worst_of_each(checked, noun), (*own, *sections))


def _row(result: Result, card: Card, is_added: bool) -> dict[Field, Value]:
    outlook, verdict = result.outlook, verdict_cells(card, result.failure)
    if outlook is None:
        return {forecasts.SERIES: result.name, **verdict}
    if naive := better_naive(outlook, result.trial):
        value = naive.values.mean() if outlook.is_rate else naive.values.sum()
        verdict[glossary.NOTE] = f"Repeating {naive.name} gives {amount(outlook.y, value)}"
    if not is_added:
        verdict[glossary.NOTE] = notes(f"For {span(outlook)}, and not added to the total", str(verdict[glossary.NOTE]))
    return {forecasts.SERIES: result.name, **row_of(outlook, result.trial), **verdict}


def _parts_of_total(results: Sequence[Result]) -> list[Result]:
    """Return the series that are forecast for the commonest periods, less any that is itself the sum of the others."""
    by_periods: dict[bytes, list[Result]] = {}
    for each in results:
        if each.outlook:
            by_periods.setdefault(each.outlook.times.tobytes(), []).append(each)
    parts = max(by_periods.values(), key=len)
    sums = np.array([each.outlook.past.values.sum() for each in parts if each.outlook])
    is_total = np.isclose(2 * sums, sums.sum(), rtol=1e-6) & (len(parts) > 2)
    return [each for each, skip in zip(parts, is_total, strict=True) if not skip or is_total.sum() > 1]


def _total(parts: Sequence[Result]) -> tuple[Outlook, Trial | None]:
    correlation = _correlation(parts)
    total = _added([each.outlook for each in parts if each.outlook], correlation)
    total = replace(total, name=f"All {len(parts):,} series")
    trials = [each.trial for each in parts if each.trial]
    tried = [each.outlook for each in trials if each.outlook]
    if len(tried) < len(parts) or not all(np.array_equal(each.times, tried[0].times) for each in tried):
        return total, None
    outlook, observed = _added(tried, correlation), np.sum([each.observed for each in trials], axis=0) * _weight(tried)
    naive = best_naive(outlook.calendar, outlook.repeating, observed) if len(outlook.past.times) else None
    return total, Trial(observed, outlook.values, None, figures_of(observed, outlook.values), {}, outlook, naive)


def _weight(outlooks: Sequence[Outlook]) -> float:
    """Percentages are averaged, since their sum means nothing."""
    return 1 / len(outlooks) if outlooks[0].is_rate else 1.0


def _added(outlooks: Sequence[Outlook], correlation: float) -> Outlook:
    """The total's history has only the periods in which no series that had begun has a gap."""
    weight = _weight(outlooks)

    def together(margins: Sequence[Array] | Sequence[float]) -> Array:
        squares = (1 - correlation) * np.sum(np.square(margins), axis=0) + correlation * np.sum(margins, axis=0) ** 2
        return np.asarray(weight * np.sqrt(squares))

    times, which, counts = np.unique(
        np.concatenate([each.past.times for each in outlooks]), return_inverse=True, return_counts=True
    )
    sums = weight * np.bincount(which, np.concatenate([each.past.values for each in outlooks]))
    is_whole = counts == np.searchsorted(np.sort([each.past.times[0] for each in outlooks]), times, "right")
    values, totals = weight * np.sum([each.values for each in outlooks], axis=0), [each.total for each in outlooks]
    y, margin = outlooks[0].y, float(together([each.margin for each in totals]))
    total = Total(weight * sum(each.value for each in totals), margin, min(each.least for each in totals))
    return replace(
        outlooks[0],
        y=y if all(each.y is y for each in outlooks) else replace(y, name=glossary.TOTAL.label),
        past=Past(times[is_whole], sums[is_whole], None),
        values=values,
        lower=values - together([each.values - each.lower for each in outlooks]),
        upper=values + together([each.upper - each.values for each in outlooks]),
        find_total=lambda: total,
    )


def _correlation(parts: Sequence[Result]) -> float:
    """Average the correlations of the series' misses. Misses that go together cancel less in a total."""
    times, misses = [], []
    for fit in (each.fit for each in parts if each.fit):
        own = fit.history.y - fit.expected[: len(fit.history.y)]
        known = ~np.isnan(own)
        times.append(fit.history.times[known])
        misses.append(own[known] / (np.sqrt((own[known] ** 2).mean()) or 1))
    which, scaled = np.unique_inverse(np.concatenate(times)).inverse_indices, np.concatenate(misses)
    pairs = (np.bincount(which) ** 2).sum() - len(which)
    return float(np.clip(((np.bincount(which, scaled) ** 2).sum() - scaled @ scaled) / (pairs or 1), 0, 1))
