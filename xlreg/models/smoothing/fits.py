"""Many histories are smoothed together, and the card says what it finds in each."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from xlreg.design.time.histories import History, SeriesTable
from xlreg.numerics.precise import Array
from xlreg.numerics.smoothing.forecasts import Smoothed
from xlreg.numerics.smoothing.predictors import Effects
from xlreg.reading.left_out import row_spans
from xlreg.results.card import CAUTION, OK, Card, Finding
from xlreg.results.glossary import diagnosis, forecasts
from xlreg.spelling import option_text
from xlreg.wording import counted, joined

FEWEST_VALUES = 3
FEW_VALUES = 8
BATCH_CELLS = 50_000  # periods times series that are smoothed together, so that the arrays stay in the cache


class SeriesFit(NamedTuple):
    history: History
    batch: Smoothed
    column: int

    @property
    def expected(self) -> Array:
        """Each period's value is expected from the values before it."""
        return self.batch.values[:, self.column]

    @property
    def effects(self) -> Effects | None:
        return self.batch.effects[self.column] if self.batch.effects else None

    @property
    def spikes(self) -> np.ndarray:
        return np.flatnonzero(self.batch.spikes[:, self.column])


def shortfall(history: History) -> str:
    """Tell why it cannot be smoothed; empty if it can."""
    count = int(np.count_nonzero(~np.isnan(history.y)))
    return f"It has {counted(count, 'value')}, and a forecast needs {FEWEST_VALUES}" if count < FEWEST_VALUES else ""


def fit_histories(table: SeriesTable, histories: Sequence[History], lengths: Sequence[int]) -> list[SeriesFit]:
    """Each is carried on to at least its length, in periods."""
    lengths = [max(length, len(history.y)) for history, length in zip(histories, lengths, strict=True)]
    fits: dict[int, SeriesFit] = {}
    waiting = sorted(range(len(histories)), key=lambda at: -lengths[at])
    while waiting:
        longest = lengths[waiting[0]]
        size = max(1, BATCH_CELLS // longest)
        batch, waiting = waiting[:size], waiting[size:]
        y = np.full((longest, len(batch)), np.nan)
        for column, at in enumerate(batch):
            y[: len(histories[at].y), column] = histories[at].y
        cycles = tuple(cycle for cycle in table.calendar.cycles if cycle <= longest)
        smoothed = Smoothed(y, cycles, [histories[at].x for at in batch] if table.columns else [])
        fits |= {at: SeriesFit(histories[at], smoothed, column) for column, at in enumerate(batch)}
    return [fits[at] for at in range(len(histories))]


def coefficient_names(table: SeriesTable) -> list[str]:
    return [f"{name}={level}" if level else name for name, level in table.columns]


def findings(table: SeriesTable, fit: SeriesFit) -> Card:
    card = {forecasts.HISTORY: _history_finding(table, fit), diagnosis.OUTLIERS: _spike_finding(table, fit)}
    if fit.effects and (lost := list(compress(coefficient_names(table), np.isnan(fit.effects.coefficients.values)))):
        evidence = f"The history cannot tell {joined(lost)} from the trend, the season and the other predictors."
        card[diagnosis.COLLINEARITY] = Finding(CAUTION, evidence, "The forecast takes no account of changes in it.")
    return card


def _history_finding(table: SeriesTable, fit: SeriesFit) -> Finding:
    history, calendar = fit.history, table.calendar
    count, cycle = int(np.count_nonzero(~np.isnan(history.y))), calendar.cycle
    evidence = f"There are {counted(count, calendar.period_name)} of history"
    if gaps := history.length - count:
        evidence += f", and {gaps:,} more with no value"
    advice = "The intervals may be too narrow. Add earlier values if you have them."
    if history.length < cycle:
        return Finding(CAUTION, f"{evidence}. Less than a {calendar.cycles[cycle]} can show no season.", advice)
    if cycle > 1 and history.length < 1.5 * cycle:
        return Finding(CAUTION, f"{evidence}, so most of the season has been seen only once.", advice)
    return Finding(CAUTION, f"{evidence}.", advice) if count < FEW_VALUES else Finding(OK, f"{evidence}.")


def _spike_finding(table: SeriesTable, fit: SeriesFit) -> Finding:
    """An earlier spike has been shown to pass. Only the last value may yet be the start of something."""
    if not len(fit.spikes):
        return Finding(OK, "No value stands far from its neighbours.")
    history = fit.history
    places = joined(_places(table, history, fit.spikes))
    if fit.spikes[-1] < history.length - 1:
        return Finding(OK, f"The forecast passes over {places}, far from the values on both sides.")
    return Finding(
        CAUTION,
        f"The forecast passes over {places}. The last value is far from those before it, and is taken for a one-off.",
        f"If it starts a lasting change, forecast again after the next value. If it is wrong or incomplete, correct "
        f"it or use {option_text('exclude')}.",
    )


def _places(table: SeriesTable, history: History, periods: np.ndarray) -> Iterator[str]:
    for time, position in zip(history.times[periods], history.positions[periods], strict=True):
        row = f" ({row_spans(table.data.rows[[position]])})" if position >= 0 else ""
        yield table.calendar.text(time) + row
