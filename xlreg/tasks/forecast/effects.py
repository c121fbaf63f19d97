"""A forecast tells what each known predictor of a smoothed series is worth."""

from collections.abc import Iterator

import numpy as np

from xlreg.design.time.histories import SeriesTable
from xlreg.models.smoothing.fits import coefficient_names
from xlreg.numerics.distributions import critical_t
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts
from xlreg.results.table import Table, Value
from xlreg.tasks.forecast.smoothing import Result
from xlreg.tasks.forecast.wording import amount
from xlreg.wording import interval_text, percent


def _effects(table: SeriesTable, result: Result) -> Iterator[tuple[str, bool, np.ndarray]]:
    """Yield for each predictor a change in it, whether that multiplies y, and its effect with the two limits."""
    if not (result.fit and result.outlook and (effects := result.fit.effects)):
        return
    margins = critical_t(effects.df, result.outlook.level) * effects.coefficients.errors
    for at, name in enumerate(coefficient_names(table)):
        step, change = _step(table, name, result.fit.history.x[:, at])
        sizes = step * (effects.coefficients.values[at] + margins[at] * np.array([0, -1, 1]))
        yield change, effects.are_ratios, np.expm1(sizes) if effects.are_ratios else sizes


def _step(table: SeriesTable, name: str, values: np.ndarray) -> tuple[float, str]:
    """Return a round change of a size that the data has seen, and the words for it."""
    values = values[~np.isnan(values)]
    if name not in table.predictors:
        return 1.0, name
    if np.isin(values, (0, 1)).all():
        return 1.0, f"{name} = 1"
    step = float(10 ** np.round(np.log10((np.ptp(values) or 1) / 5)))
    return step, f"{amount(table.data.every_row[name], step)} more of {name}"


def effects_table(table: SeriesTable, results: list[Result]) -> Table:
    records = []
    for result in results:
        for change, is_ratio, sizes in _effects(table, result):
            assert result.outlook
            fields = forecasts.WORTH, *(each.at(result.outlook.level) for each in (glossary.LOWER, glossary.UPPER))
            record: dict[Field, Value] = {forecasts.SERIES: result.name} if len(results) > 1 else {}
            record |= {glossary.CHANGE: change, **dict(zip(fields, 100 * sizes if is_ratio else sizes, strict=True))}
            records.append(record | {forecasts.MEASURED_IN: "%" if is_ratio else result.outlook.y.name})
    return Table.of_records(records)


def effect_sentences(table: SeriesTable, result: Result) -> Iterator[str]:
    """The clearest effect comes first."""
    assert result.outlook
    y, level = result.outlook.y, result.outlook.level
    known = [each for each in _effects(table, result) if np.isfinite(each[2]).all() and each[2][0]]
    for change, is_ratio, sizes in sorted(known, key=lambda each: np.ptp(each[2]) / abs(each[2][0])):
        texts = [
            f"{percent(abs(size)) if is_ratio else amount(y, abs(size))} {'less' if size < 0 else 'more'}"
            for size in sizes
        ]
        limits = f"({interval_text(level, texts[1], texts[2])})"
        if sizes[1] < 0 < sizes[2]:
            yield f"{change} has no clear effect on {y.name} {limits}."
        else:
            yield f"{change} goes with {texts[0]} {y.name} {limits}."
