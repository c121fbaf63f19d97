"""One engine of predictions and their differences serves MEANS, PAIRS, the sentences, the plots and factor effects.

Some predictors are set, and the others are held: numbers at their means, and categories with their levels weighted
equally. These are Searle, Speed and Milliken's marginal means (1980), as in R's emmeans.
"""

from copy import copy
from functools import cached_property
from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.analyses.caching import once
from xlreg.analyses.drivers import typical_effects
from xlreg.design.matrix import Level, Recipe
from xlreg.design.observations import Points
from xlreg.models.terms_model import TermsModel
from xlreg.models.wording import value_text
from xlreg.numerics.distributions import critical_ts
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.multiple_comparisons import Family, all_pairs
from xlreg.numerics.precise import Array, Pair

FEW_VALUES = 20  # a number with no more than this is compared at values that it has


class MarginalMeans:
    """This is the model at each of some settings, on the scale of its fit."""

    def __init__(self, model: TermsModel, settings: Points) -> None:
        self.model, self.count = model, len(next(iter(settings.values())))
        means = {name: np.full(self.count, held_value(model, name)) for name in model.numeric if name not in settings}
        if others := [name for name in model.mixture if name not in settings]:  # they share what is left of the whole
            taken = sum(settings[name] - held_value(model, name) for name in model.mixture if name in settings)
            share = 1 - taken / sum(means[name] for name in others)
            means |= {name: share * means[name] for name in others}
        # The average of a level's 0 or 1 is its share, so no grid of all the categories' levels is needed.
        shares, design = _LevelShares(model, settings, self.count), copy(model.design)
        design.columns = [tuple(part for part in recipe if not isinstance(part, Level)) for recipe in design.columns]
        self.columns = [
            column.scaled(shares.of(recipe))
            for column, recipe in zip(design.matrix({**means, **settings}), model.design.columns, strict=True)
        ]
        self.fitted = model.estimate(self.columns)

    def means(self) -> Estimates:
        """A mean is NaN where the data does not determine it, as when a product of categories has an empty cell."""
        if not self.model.dependencies:
            return self.fitted
        return _unknown_at(self.fitted, self.model.column_fit.breaks_dependencies(self.columns))

    def differences(self, later: NDArray[np.intp], earlier: NDArray[np.intp]) -> Estimates:
        """A difference can be known where neither mean is."""
        values, root = self.fitted
        differences = Estimates(values[later] - values[earlier], root[later] - root[earlier])
        if not self.model.dependencies:
            return differences
        row = self.model.design.matrix({name: values[:1] for name, values in self.model.values.items()})
        moved = [
            Pair(start.rounded + (column.rounded[later] - column.rounded[earlier]))
            for start, column in zip(row, self.columns, strict=True)
        ]
        return _unknown_at(differences, self.model.column_fit.breaks_dependencies(moved))

    def in_own_units(self) -> tuple[Array, Array, Array]:
        """Return the means, and their lower and upper limits."""
        means, back = self.means(), self.model.back
        lower, upper = means.limits(critical_ts(self.model.df_of(means), self.model.options.level))
        return back(means.values), back(lower), back(upper)

    @cached_property
    def all_pairs(self) -> Family:
        """Return every pair of the settings that can be compared with another."""
        known = np.isfinite(self.means().values).sum()
        if known < self.count and self.count <= limits.COMPARED_LEVELS:
            earlier, later = np.triu_indices(self.count, 1)
            is_known = np.isfinite(self.differences(later, earlier).values)
            known = len(np.union1d(earlier[is_known], later[is_known]))
        return all_pairs(int(known))


class Differences:
    """They are on the scale of the fit, and their p values and limits allow for the family that they belong to."""

    def __init__(self, model: TermsModel, estimates: Estimates, family: Family) -> None:
        self.family, self.level, self.df = family, model.options.level, model.df_of(estimates)
        self.values, self.errors, self.t = estimates.values, estimates.errors, estimates.t
        self._uncertainty = model.uncertainty_of(estimates)

    @cached_property
    def p(self) -> Array:
        t = self._uncertainty.t
        if not isinstance(self.df, np.ndarray):
            return self.family.p(t, self.df)
        return np.concatenate([self.family.p(each[None], df) for each, df in zip(t, self.df, strict=True)])

    @cached_property
    def limits(self) -> tuple[Array, Array]:
        dfs, places = np.unique_inverse(self.df)
        return self._uncertainty.limits(np.array([self.family.critical(df, self.level) for df in dfs.tolist()])[places])


@once
def strongest_predictors(model: TermsModel) -> list[str]:
    """Rank the predictors by how much of the deviance only they explain; or past the limit of EFFECTS, by their t."""
    if not model.has_errors:
        effects = typical_effects(model)
        return sorted(model.values, key=lambda name: -effects.get(name, 0))

    def strength(name: str) -> float:
        if model.can_test_each_term:
            return float(np.fmax((test := model.test_of(name)).gain, 0) or np.fmax(test.statistic, 0))
        return float(np.nansum(model.t[model.places_of_predictor(name)] ** 2))

    return sorted(model.values, key=strength, reverse=True)


@once
def settings_of(model: TermsModel, name: str) -> dict[str, float]:
    """Return the values at which a predictor is compared, by their texts.

    A category has its levels. A number has its 10th and 90th percentiles, with its median if its link bends.
    """
    if levels := levels_of(model, name):
        return levels
    values, sizes = model.values[name], model.data.sizes
    bends = len({factor for term in model.terms_of(name) for factor in term if factor.column == name}) > 1
    shares = np.array([0.1, 0.5, 0.9] if bends else [0.1, 0.9])
    if sizes:
        found = np.unique(np.quantile(values, shares, weights=sizes[0].values, method="inverted_cdf"))
    else:  # the same, at a fifth of the cost
        found = np.unique(np.sort(values)[np.ceil(shares * model.n).astype(np.intp) - 1])
    if len(found) < 2:
        found = np.unique(model.ranges[name])
    elif len(np.unique(values[:1000])) > FEW_VALUES:  # rounded to about a tenth of the gap between them
        places = int(np.ceil(0.7 - np.log10(np.diff(found).min())))
        found = np.clip([round(float(value), places) for value in found], *model.ranges[name])
    return {value_text(model, name, value): value for value in found.tolist()}


def held_value(model: TermsModel, name: str) -> float:
    """Return the mean, unless that is 0 and the model divides by it."""
    mean = float(model.values[name].mean())
    divides = not mean and any(f.column == name and f.power < 0 for term in model.design.terms for f in term)
    return model.ranges[name][1] if divides else mean


def _unknown_at(estimates: Estimates, unknown: NDArray[np.bool_]) -> Estimates:
    return Estimates(np.where(unknown, np.nan, estimates.values), np.where(unknown[:, None], np.nan, estimates.root))


def levels_of(model: TermsModel, name: str) -> dict[str, float]:
    """Give a category's values by their names, the reference first. A number has levels if it has just two values."""
    if name in model.levels:
        return {level.name: float(level.value) for level in model.levels[name]}
    values, (least, most) = model.values[name], model.ranges[name]
    has_two = least < most and not ((values > least) & (values < most)).any()
    return {model.shown(name, value): float(value) for value in (least, most)} if has_two else {}


def partners_of(model: TermsModel, name: str) -> list[str]:
    """Return the predictors that share a product with this one."""
    return list(dict.fromkeys(f.column for term in model.terms_of(name) for f in term if f.column != name))


class _LevelShares(dict[str, Array]):
    """For each category, it has the share of each level (across) at each setting (down).

    Where one category is nested in another, as shops are in regions, only combinations that exist have a share.
    """

    def __init__(self, model: TermsModel, settings: Points, count: int) -> None:
        self.settings, self.count = settings, count
        self.codes = {name: np.sort([level.value for level in levels]) for name, levels in model.levels.items()}
        self.parents: dict[tuple[str, str], NDArray[np.intp]] = {}  # of each inner level, by the two names
        if model.dependencies:  # which nesting always brings
            places = {name: np.searchsorted(values, model.values[name]) for name, values in self.codes.items()}
            for inner, outer in permutations(places, 2):
                parents = np.zeros(len(self.codes[inner]), np.intp)
                parents[places[inner]] = places[outer]
                if len(parents) > len(self.codes[outer]) and (parents[places[inner]] == places[outer]).all():
                    self.parents[inner, outer] = parents

    def __missing__(self, name: str) -> Array:
        levels = np.arange(len(self.codes[name]))
        set_within = [inner for inner, outer in self.parents if outer == name and inner in self.settings]
        around = [outer for inner, outer in self.parents if inner == name]
        if name in self.settings:
            self[name] = 1.0 * (self.settings[name][:, None] == self.codes[name])
        elif set_within:
            self[name] = self[set_within[0]] @ (self.parents[set_within[0], name][:, None] == levels)
        elif around:
            parents = self.parents[name, outer := max(around, key=lambda each: len(self.codes[each]))]
            self[name] = self[outer][:, parents] / np.bincount(parents)[parents]
        else:
            self[name] = np.full((self.count, len(levels)), 1 / len(levels))
        return self[name]

    def of(self, recipe: Recipe) -> Array:
        """Return the average of the product of a column's levels."""
        places = {p.column: np.searchsorted(self.codes[p.column], p.value) for p in recipe if isinstance(p, Level)}
        share = np.ones(self.count)
        for name, place in places.items():
            inside = [inner for inner in places if (inner, name) in self.parents and name not in self.settings]
            share *= self.parents[inside[0], name][places[inside[0]]] == place if inside else self[name][:, place]
        return share
