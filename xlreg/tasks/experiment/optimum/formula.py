"""REG.OPTIMUM fits a model of each response to a formula's cells, and finds their best settings."""

from dataclasses import replace
from typing import Any

import numpy as np

from xlreg.cells.area import Range
from xlreg.design.experiments import mixture_in
from xlreg.errors import name_key
from xlreg.language.terms import Factor
from xlreg.models.kinds import model_of
from xlreg.models.model import Model
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.reading.rules import read_dataset, read_responses
from xlreg.results.table import Table
from xlreg.tasks.experiment.optimum.goals import names_in, read_goals
from xlreg.tasks.experiment.optimum.region import Region
from xlreg.tasks.experiment.optimum.trade_off import best_settings


def optimum_table(x: Range | None, y: Range | str, options: Options, goal: Any) -> Table:
    datasets = [read_dataset(x, y, options)] if options.replicates else read_responses(x, y, options)
    if isinstance(y, str):
        datasets = _named_in_x(x, datasets[0], options, goal)
    return table_of([model_of(_with_last_part(data, options), options) for data in datasets], goal)


def table_of(models: list[Model], goal: Any) -> Table:
    goals = read_goals(goal, [model.y.name for model in models])
    return best_settings(models, goals, Region(max(models, key=lambda model: model.n))).table()


def _named_in_x(x: Range | None, first: Dataset, options: Options, goal: Any) -> list[Dataset]:
    """Where x is the whole table, any other column that the goal names is a response too, and so is no factor."""
    wanted = set(map(name_key, names_in(goal)))
    if not (others := [name for name in first.x_columns if name_key(name) in wanted]):
        return [first]
    assert first.y
    terms = tuple(term for term in first.terms if not any(factor.column in others for factor in term))
    return [read_dataset(x, name, replace(options, terms=terms)) for name in (first.y.name, *others)]


def _with_last_part(data: Dataset, options: Options) -> Dataset:
    """A mixture's part that the terms leave out changes no fitted value, but it keeps the others from overfilling."""
    if options.curve or not options.intercept or options.through is not None:
        return data
    if not (lacking := [name for name in data.x_columns if name not in data.predictors]):
        return data
    spare = {name: each.at(data.used) for name in lacking if (each := data.spare.get(name)) and not each.levels}
    columns = {name: each for name in data.x_columns if (each := data.predictors.get(name) or spare.get(name))}
    parts = mixture_in({name: each.values for name, each in columns.items() if not each.levels})
    left_out = [name for name in parts if (Factor(name),) not in data.terms]
    if len(left_out) != 1 or len(data.terms) + 2 > len(data.used_rows):
        return data
    total = sum(columns[name].values for name in parts)
    if np.ptp(total) > 1e-12 * np.max(total):  # with rounded shares, the part would have a coefficient of its own
        return data
    predictors = data.predictors | {left_out[0]: columns[left_out[0]]}
    return replace(data, predictors=predictors, terms=(*data.terms, (Factor(left_out[0]),)))
