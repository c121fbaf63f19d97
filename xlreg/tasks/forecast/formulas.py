"""REG.AHEAD and REG.VALIDATE both take their model from `_read`, so a test is of the forecast's own."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from xlreg.analyses.caching import once
from xlreg.cells.area import Range
from xlreg.design.time.histories import SeriesTable
from xlreg.errors import NA, XlregError
from xlreg.models.kinds import kind_of, model_of
from xlreg.models.model import Model
from xlreg.options import Options, marking
from xlreg.reading.dataset import Dataset
from xlreg.reading.rules import read_datasets
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import forecasts
from xlreg.results.table import Column, Table
from xlreg.tasks.forecast.regression import outlook_of
from xlreg.tasks.forecast.smoothing import Result, forecasts_of, is_series, leaves_model_open, trials_of
from xlreg.tasks.forecast.validation import Validation
from xlreg.tasks.groups import one_below_another, split
from xlreg.tasks.job import Study

Cells = Range | str | None


def ahead_table(x: Range | None, y: Cells, options: Options, group: Cells, periods: int | None) -> Table:
    datasets, options = _read(x, y, options, group)
    if kind_of(datasets[0], options) != "smoothing":
        results = _each(datasets, options, lambda name, model: Result(name, outlook=outlook_of(model, periods)))
        return table_of_forecasts(results, bool(group))
    table = _smoothed(datasets, options)
    return table_of_forecasts(forecasts_of(table, periods, options.level), bool(table.unit))


def validation_table(
    x: Range | None, y: Cells, options: Options, group: Cells, test: Range | str | int | None
) -> Table:
    datasets, options = _read(x, y, options, group, is_tested=True, **marking(test))
    if kind_of(datasets[0], options) != "smoothing":
        results = _each(datasets, options, lambda name, model: Result(name, trial=Validation(model, test).trial))
        return table_of_trials(results, bool(group))
    table = _smoothed(datasets, options)
    return table_of_trials(trials_of(table, test, options.level), bool(table.unit))


def _smoothed(datasets: Sequence[Dataset], options: Options) -> SeriesTable:
    model_of(datasets[0], options)  # which refuses the options that smoothing cannot use
    return SeriesTable(datasets, options.sum)


@once
def series_table(study: Study) -> SeriesTable:
    return SeriesTable(study.responses or [study.model.data], study.model.options.sum)


def _read(
    x: Range | None, y: Cells, options: Options, group: Cells, is_tested: bool = False, test: Cells = None
) -> tuple[list[Dataset], Options]:
    assert y is not None
    if x and leaves_model_open(options):
        smoothing = replace(options, model="smoothing")
        with suppress(XlregError):  # a regression's reading will tell of the same fault
            datasets = read_datasets(x, y, smoothing, group, test)
            if options.sum or is_series(datasets[0], is_tested):
                return datasets, smoothing
            if datasets[0].terms:
                return datasets, options
    return read_datasets(x, y, options, group, test), options


def _each(datasets: Sequence[Dataset], options: Options, answer: Callable[[str, Model], Result]) -> list[Result]:
    """Fit a regression for each group and each column of y."""
    results, refusals = [], []
    for whole in datasets:
        assert whole.y
        for label, data in (split(whole) if whole.group else {"": whole}).items():
            name = f"{label}: {whole.y.name}" if label and len(datasets) > 1 else label or whole.y.name
            try:
                if not data.used.any():
                    raise XlregError("It has no complete row.")
                results.append(answer(name, model_of(data, options)))
            except XlregError as error:
                results.append(Result(name, str(error)))
                refusals.append(error)
    if len(refusals) == len(results):
        raise refusals[0]
    return results


def table_of_forecasts(results: Sequence[Result], is_grouped: bool) -> Table:
    """A series that failed has a single row, with its cause."""
    tables: list[dict[Field, Column]] = [
        each.outlook.columns() if each.outlook else {glossary.FITTED: [NA], glossary.NOTE: [each.failure]}
        for each in results
    ]
    return _stacked(results, list(map(Table.of_columns, tables)), is_grouped)


def table_of_trials(results: Sequence[Result], is_grouped: bool) -> Table:
    fields = glossary.STATISTIC, forecasts.TEST_ROWS
    tables = [each.trial.table() if each.trial else Table.of_rows(fields, [(each.failure, NA)]) for each in results]
    return _stacked(results, tables, is_grouped)


def _stacked(results: Sequence[Result], tables: Sequence[Table], is_grouped: bool) -> Table:
    named = [(each.name, table) for each, table in zip(results, tables, strict=True)]
    return one_below_another(forecasts.SERIES, named) if is_grouped or len(tables) > 1 else tables[0]


def formula_of(study: Study, function: str, argument: Range | str | int | None) -> str:
    """Write the formula for a report's answer. It names the model only where it would not choose that one itself."""
    model = study.whole or study.model
    options, is_smoothing = model.options, model.key == "smoothing"
    if is_smoothing:  # a formula would give them as terms, which ask for a regression
        options = replace(options, categories=())
    unnamed = replace(options, model=None)
    if leaves_model_open(unnamed if is_smoothing else options):
        would_smooth = bool(options.sum) or is_series(model.data, function == "VALIDATE")
        options = replace(options, model=None if would_smooth == is_smoothing else model.key)
    group = {"group": model.data.group} if model.data.group else {}
    given = model.data.roles["test"][0] if isinstance(argument, Range | str) else argument
    arguments = [] if given is None else [given]
    return formula(type(model)(model.data, options), function, *arguments, responses=study.responses, **group)
