"""Worksheet formulas give a sum of terms and its standard error, and each has its value at a starting point.

The textbook's x' inv(X'X) x cancels badly. These formulas take each column of the centred model from the middle of
its range, and sum squares along a root of inv(X'X), so that even NIST's Filip polynomial keeps its digits.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from xlreg import limits
from xlreg.design.centring import Coding
from xlreg.design.matrix import Level, Part
from xlreg.design.observations import Points
from xlreg.language.terms import HINGES, SHIFT
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array, Pair, lengths
from xlreg.results.what_if import Formula, Strip, Working


def distances(model: TermsModel) -> Array:
    """Return x' inv(X'WX) x for each row."""
    fit = model.column_fit
    return fit.leverage if fit.weights is None else fit.leverage / fit.weights


def _centred(model: TermsModel) -> tuple[Mapping[str, Coding], TermsModel]:
    """Only powers, products and coded units need it. It must not revive a column that was dropped."""
    kept = set(model.kept)
    terms = [term for term, columns in model.design.term_columns.items() if kept.intersection(columns)]
    if not model.design.codings and all(len(term) == 1 and term[0].power == 1 for term in terms):
        return {}, model
    codings, form = model.with_terms(terms).centred()
    return (codings, form) if model.design.codings or len(form.kept) == len(kept) else ({}, model)


class Formulas:
    """Making this fills the working. `entries` are the cells in which the reader types each predictor."""

    def __init__(self, model: TermsModel, entries: Mapping[str, str], start: Points, working: Working) -> None:
        self.model, self.entries, self.start, self.working = model, entries, start, working
        self.codings, self.form = _centred(model)
        self.choices: dict[str, Strip] = {}  # the levels of each category
        self._indicators: dict[Level, str] = {}
        for name in model.levels:
            self._add_category(name)

        fit, kept = self.form.column_fit, self.form.kept
        middles = (fit.least / 2 + fit.most / 2)[:-1] * fit.intercept
        values, self._covariance_root = self.form.coefficients.part(kept)
        self._root = np.nan_to_num(fit.root[kept])  # a shrunk model keeps the columns that others determine
        if fit.intercept:  # its place is taken by the fit at the middles
            at_middles = [Pair(np.array([middle])) for middle in middles]
            values[:1], self._covariance_root[:1] = self.form.estimate(at_middles)
            self._root[:1], middles[0] = fit.at(at_middles)[1], 0
        self._terms, self._term_values = self._add_terms(middles[kept])
        self.fitted = f"{self._times('Coefficients', values).text}+({model.offset!r})"
        if exposure := model.data.exposure:
            self.fitted += f"+LN(IF(ISNUMBER({entries[exposure.name]}),{entries[exposure.name]},NA()))"

    @staticmethod
    def why_no_intervals(model: TermsModel) -> str:
        if len(model.kept) > (most := limits.WHAT_IF_COEFFICIENTS):
            return f"With over {most} coefficients, only REG.PREDICT gives intervals and judges combinations."
        has_errors = np.isfinite(model.standard_errors[model.kept]).all()
        return "" if has_errors else "There are no intervals here, because not every coefficient has a standard error."

    def is_remote(self) -> str:
        furthest = float(distances(self.model).max()) * (1 + 1e-9)  # with a little room for rounding
        return f"{self._distance}>{furthest!r}" if len(self.model.kept) <= limits.WHAT_IF_COEFFICIENTS else "FALSE"

    def _add_category(self, name: str) -> None:
        """MATCH would take * and ? for wildcards, and fails on long text."""
        levels = sorted(self.model.levels[name], key=lambda level: level.value)
        is_text = bool(self.model.data.predictors[name].levels)
        choices = self.working.add(name, [level.name if is_text else level.value for level in levels])
        any_case = "LOWER" if len({level.name.lower() for level in levels}) == len(levels) else ""  # AA is not Aa
        same = f"EXACT({any_case}({choices.cells()}),{any_case}({self.entries[name]}))"
        found = f"IF(SUMPRODUCT(1*{same})=1,SUMPRODUCT({same}*ROW({choices.cells()}))-ROW({choices.cell(0)}),NA())"
        at_start = [level.value for level in levels].index(self.start[name].item())
        chosen = self.working.add(f"{name}, chosen", [Formula(found, at_start)]).cell(0)
        self.choices[name] = choices
        self._indicators |= {level: f"({chosen}={place})*1" for place, level in enumerate(levels)}

    def _add_terms(self, middles: Array) -> tuple[Strip, Array]:
        """Add the columns that have coefficients, at the reader's point. An entry that is no number gives #N/A."""
        design, kept = self.form.design, self.form.kept
        codings = {name: self.codings.get(name, Coding(0.0)) for name in self.model.numeric}
        numbers = {
            name: f"IF(ISNUMBER({self.entries[name]}),({self.entries[name]}-({centre!r}))/{scale!r},NA())"
            for name, (centre, scale) in codings.items()
        }

        def factor(part: Part) -> str:
            if isinstance(part, Level):
                return self._indicators[part]
            base = numbers[part.column]
            if part.function in HINGES:
                base = f"MAX({'' if part.function == 'above' else '-'}({base}-({part.knot!r})),0)"
            elif part.function == SHIFT:
                base = f"({base}-({part.knot!r}))"
            elif part.function:
                base = f"{part.function.upper()}({base})"
            return base if part.power == 1 else f"{base}^({part.power!r})"

        moved = {name: (self.start[name] - centre) / scale for name, (centre, scale) in codings.items()}
        at_start = design.matrix({**self.start, **moved})
        values = np.array([at_start[column].rounded.item() for column in kept]) - middles
        stored = self.working.add("Middles", middles)
        products = ("*".join(map(factor, design.columns[column])) or "1" for column in kept)
        texts = (f"{product}-{stored.cell(place)}" for place, product in enumerate(products))
        return self.working.add("Terms", list(map(Formula, texts, values.tolist()))), values

    def _times(self, name: str, numbers: Array) -> Formula:
        """Return the terms times these numbers, which are stored without the zeros at their end."""
        count = 1 + np.flatnonzero(numbers).max(initial=0)
        stored = self.working.add(name, numbers[:count])
        text = f"SUMPRODUCT({stored.cells()},{self._terms.cells(stop=count)})"
        return Formula(text, float(numbers @ self._term_values))

    def _squared_length(self, root: Array) -> str:
        coordinates = self.working.add("Coordinates", [self._times("Root", column) for column in root.T])
        return f"SUMSQ({coordinates.cells()})"

    @cached_property
    def _distance(self) -> str:
        return self._squared_length(self._root)

    def standard_error(self) -> str:
        scales = lengths(self._covariance_root) / lengths(self._root)  # S, for least squares
        scale = float(scales[-1])
        if self.model.sandwich or not np.allclose(scales, scale, rtol=1e-9, atol=0):
            return f"SQRT({self._squared_length(self._covariance_root)})"
        return f"{scale!r}*SQRT({self._distance})"
