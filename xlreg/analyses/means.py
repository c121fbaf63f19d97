"""REG.MEANS gives the adjusted mean of each level of a category, and REG.PAIRS compares the levels."""

import re
from contextlib import suppress
from functools import cached_property
from itertools import product
from math import prod
from string import ascii_uppercase

import numpy as np

from xlreg import limits
from xlreg.analyses.marginal_means import Differences, MarginalMeans, levels_of, partners_of
from xlreg.errors import NA, FitError, XlregError, match_name, name_key, quoted
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import Estimates
from xlreg.numerics.multiple_comparisons import against_control, alike_groups
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, Units
from xlreg.results.glossary import comparisons, outcomes
from xlreg.results.table import Column, Table, Value
from xlreg.spelling import option_text
from xlreg.wording import joined, notes

SMALL_STEP = 1e-4  # in standard errors: it gives a slope to about nine digits


class Comparison:
    """It compares the levels of a category, or the combinations of a product such as wool:tension.

    It takes every pair, by Tukey's method, or else each level against a control, by Dunnett's.
    """

    def __init__(self, model: TermsModel, category: str, control: str | None = None) -> None:
        if not model.has_one_scale:
            model.require_one_value()
        self.model, self.categories = model, _categories(model, category)
        self.name = ":".join(self.categories)
        levels = [levels_of(model, name) for name in self.categories]
        if (count := prod(map(len, levels))) > limits.COMPARED_LEVELS:
            raise XlregError(
                f"{quoted(self.name)} has {count:,} levels, and up to {limits.COMPARED_LEVELS} can be "
                "compared. Merge some, or try REG.COEF."
            )
        if count < 2:
            raise FitError(f"{quoted(self.name)} has only one level in the rows used, so there is nothing to compare.")
        self.levels = [":".join(names) for names in product(*levels)]
        settings = np.array(list(product(*(each.values() for each in levels))))
        self.marginal = MarginalMeans(model, dict(zip(self.categories, settings.T, strict=True)))
        self.earlier, self.later = np.triu_indices(count, 1)
        self.has_control = control is not None
        if control is not None:
            place = self.levels.index(match_name(control, self.levels, f"level of {quoted(self.name)} called"))
            self.earlier, self.later = np.full(count - 1, place), np.delete(np.arange(count), place)

    @property
    def pair_names(self) -> list[str]:
        return [f"{self.levels[a]} - {self.levels[b]}" for a, b in zip(self.later, self.earlier, strict=True)]

    @cached_property
    def pairs(self) -> Differences:
        gaps = self.marginal.differences(self.later, self.earlier)
        family = against_control(gaps.root[gaps.errors > 0]) if self.has_control else self.marginal.all_pairs
        return Differences(self.model, gaps, family)

    def means_table(self) -> Table:
        model, level = self.model, self.model.options.level
        (means, lower, upper), fitted = self.marginal.in_own_units(), self.marginal.means()
        columns: dict[Field, Column] = {comparisons.LEVEL: self.levels, comparisons.ADJUSTED_MEAN: means}
        if model.has_errors:
            columns |= {
                glossary.STD_ERROR.in_units(None if model.y.is_date else Units.Y): _own_errors(model, fitted),
                glossary.LOWER.at(level).in_units(Units.Y): lower,
                glossary.UPPER.at(level).in_units(Units.Y): upper,
            }
            if not self.has_control:  # letters speak of every pair
                columns[comparisons.LETTERS] = self._letters(fitted.values)
        return self._noted(columns, means, f"Turned back from a mean of {model.y_label}").with_notes(model.errors_note)

    def pairs_table(self) -> Table:
        self.model.require_errors()
        model, level, found = self.model, self.model.options.level, self.pairs
        interval = np.array([found.values, *found.limits])
        units = None if model.y.is_date or self._is_rescaled else Units.FIT
        columns: dict[Field, Column] = {
            comparisons.PAIR: self.pair_names,
            comparisons.DIFFERENCE.in_units(units): found.values,
            glossary.STD_ERROR.in_units(units): found.errors,
            **({glossary.DF: found.df} if isinstance(found.df, np.ndarray) else {}),
            glossary.Z if np.isinf(found.df).all() else glossary.T: found.t,
            glossary.P: found.p,
            glossary.LOWER.at(level).in_units(units): interval[1],
            glossary.UPPER.at(level).in_units(units): interval[2],
            **_relative(model, interval),
        }
        if self._is_rescaled:
            means = self.marginal.in_own_units()[0]
            columns[comparisons.OWN_DIFFERENCE] = means[self.later] - means[self.earlier]
        method = "Dunnett's" if self.has_control else "Tukey's"
        note = f"Each p and interval allows for the number of levels, by {method} method."
        table = self._noted(columns, found.values, f"Difference is in {model.y_label}")
        return table.with_notes(note, model.errors_note, model.uncertainty_note(len(self.later)))

    @property
    def _is_rescaled(self) -> bool:
        return self.model.y_label != self.model.y.name

    def _letters(self, means: Array) -> list[Value]:
        """A goes to the highest mean. A level with no mean or no test has none."""
        alike, tested = np.eye(len(means), dtype=bool), np.zeros(len(means), bool)
        earlier, later, p = self.earlier, self.later, self.pairs.p
        alike[earlier, later] = alike[later, earlier] = ~(p <= 1 - self.model.options.level)
        tested[earlier[np.isfinite(p)]] = tested[later[np.isfinite(p)]] = True
        order = [place for place in np.argsort(-means, kind="stable") if tested[place] and np.isfinite(means[place])]
        letters = [""] * len(means)
        for number, group in enumerate(alike_groups(alike[np.ix_(order, order)])):
            lap, letter = divmod(number, len(ascii_uppercase))
            for member in group:
                letters[order[member]] += f"{ascii_uppercase[letter]}{lap + 1 if lap else ''}"
        return [each or NA for each in letters]

    def _noted(self, columns: dict[Field, Column], values: Array, scale: str) -> Table:
        """Warnings go in a column, since a formula shows nothing below its table."""
        every = (partner for name in self.categories for partner in partners_of(self.model, name))
        partners = joined(partner for partner in dict.fromkeys(every) if partner not in self.categories)
        average = f"An average, which may mislead: the gap depends on {partners}, by a product" if partners else ""
        unknown = "Unknown: a combination has no rows, or another predictor moves with this one"
        warning = notes(average, scale if self._is_rescaled else "")
        warnings = [warning if known else unknown for known in np.isfinite(values)]
        return Table.of_columns(columns | ({glossary.NOTE: warnings} if any(warnings) else {}))


def _own_errors(model: TermsModel, fitted: Estimates) -> Array:
    """The delta method takes the error on the scale of the fit, times the slope of the way back."""
    values, errors = fitted.values, fitted.errors
    if model.y_label == model.y.name:
        return errors
    return (model.back(values + SMALL_STEP * errors) - model.back(values - SMALL_STEP * errors)) / (2 * SMALL_STEP)


def _relative(model: TermsModel, interval: Array) -> dict[Field, Column]:
    """A difference of logarithms is a ratio."""
    if ratio := model.ratio_field:
        return dict(zip((ratio, outcomes.RATIO_LOWER, outcomes.RATIO_UPPER), np.exp(interval), strict=True))
    if model.options.transform in ("ln", "log10"):
        fields = comparisons.PERCENT_DIFFERENCE, comparisons.PERCENT_LOWER, comparisons.PERCENT_UPPER
        return dict(zip(fields, 100 * (model.back(interval) - 1), strict=True))
    return {}


def _categories(model: TermsModel, typed: str) -> list[str]:
    """A column's own name may hold a colon, so the whole text is tried first."""
    with suppress(XlregError):
        return [_category(model, typed)]
    parts = re.findall(r"(?:\[[^\]]*\]|[^:*])+", typed) or [typed]
    return list(dict.fromkeys(_category(model, part) for part in parts))


def _category(model: TermsModel, typed: str) -> str:
    spellings = {name_key(text): name for name in model.values for text in (name, f"[{name}]", f"factor({name})")}
    name = typed if typed in model.values else spellings.get(name_key(typed))
    if name and levels_of(model, name):
        return name
    choices = joined(map(quoted, model.levels), most=12)
    offer = f"Choose from {choices}." if choices else "The model has no category."
    if name:
        cure = f"To compare its values, write factor({name}) in {option_text('terms')}."
        raise XlregError(f"{quoted(name)} is a number, not a category. {offer} {cure}")
    raise XlregError(f"The model has no category {quoted(typed)}. {offer if choices else 'It has only numbers.'}")
