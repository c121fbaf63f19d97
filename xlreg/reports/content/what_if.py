"""A sum of terms, its prediction and its intervals as worksheet formulas, each with its value at a starting point.

The textbook's x' inv(X'X) x cancels badly. These formulas take each column of the centred model from the middle of
its range, and sum squares along a root of inv(X'X), so that even NIST's Filip polynomial keeps its digits.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np

from xlreg.design.centring import Coding
from xlreg.design.matrix import Level, Part
from xlreg.design.observations import Points
from xlreg.errors import NA
from xlreg.language.terms import HINGES, SHIFT
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import Array, Pair, lengths, quiet
from xlreg.results.formats import DATE, column_format, date_format, in_cell_format
from xlreg.results.what_if import Calculation, Entry, Formula, Strip, WhatIf, Working

MOST_COEFFICIENTS = 400  # for the intervals, whose working grows as the square


def what_if(model: TermsModel) -> WhatIf:
    """It starts at the most central row of the data."""
    central = _distances(model).argmin()
    start = {name: values[[central]] for name, values in model.values.items()}
    if exposure := model.data.exposure:
        start[exposure.name] = exposure.values[[central]]
    has_scatter = model.predict(start).scatter is not None
    return WhatIf(
        model.y.name,
        model.options.level,
        entries_at(model, start),
        (f"{'Median' if model.transform else 'Mean'} (confidence interval)", "One new row (prediction interval)")[
            : 1 + has_scatter
        ],
        result_format(model),
        quiet(lambda entries, working: _Formulas(model, entries, start, working).calculation()),
        tuple(_caveats(model, has_scatter)),
    )


def entries_at(model: Model, start: Points) -> tuple[Entry, ...]:
    def entry(name: str, value: float) -> Entry:
        if (exposure := model.data.exposure) and name == exposure.name and name not in model.values:
            return Entry(name, value, None, exposure.number_format or "General")
        variable = model.data.predictors[name]
        if variable.levels:
            return Entry(name, variable.levels[int(value)])
        shown = date_format(variable.values) if variable.is_date else variable.number_format or "General"
        return Entry(name, value, model.ranges.get(name), shown)

    return tuple(entry(name, values.item()) for name, values in start.items())


def result_format(model: Model) -> str:
    plain = column_format(model.response, significant=4)
    return DATE if model.y.is_date else in_cell_format(plain, model.y.number_format)


def _distances(model: TermsModel) -> Array:
    """x' inv(X'WX) x for each row."""
    fit = model.column_fit
    return fit.leverage if fit.weights is None else fit.leverage / fit.weights


def _has_intervals(model: TermsModel) -> bool:
    return len(model.kept) <= MOST_COEFFICIENTS and bool(np.isfinite(model.standard_errors[model.kept]).all())


def _caveats(model: TermsModel, has_scatter: bool) -> Iterator[str]:
    if len(model.kept) > MOST_COEFFICIENTS:
        yield f"With over {MOST_COEFFICIENTS} coefficients, only REG.PREDICT gives intervals and judges combinations."
    elif not _has_intervals(model):
        yield "There are no intervals here, because not every coefficient has a standard error."
    elif model.data.weights and has_scatter:
        yield "There is no prediction interval, because a new row's weight is unknown."
    if model.dependencies:
        yield "A term has no coefficient, so a prediction holds only where it follows the others as in the data."


def _centred(model: TermsModel) -> tuple[Mapping[str, Coding], TermsModel]:
    """Only powers, products and coded units need it. It must not revive a column that was dropped."""
    kept = set(model.kept)
    terms = [term for term, columns in model.design.term_columns.items() if kept.intersection(columns)]
    if not model.design.codings and all(len(term) == 1 and term[0].power == 1 for term in terms):
        return {}, model
    codings, form = model.with_terms(terms).centred()
    return (codings, form) if model.design.codings or len(form.kept) == len(kept) else ({}, model)


class _Formulas:
    """Fills the working. `entries` are the cells in which the reader types each predictor."""

    def __init__(self, model: TermsModel, entries: Mapping[str, str], start: Points, working: Working) -> None:
        self.model, self.entries, self.start, self.working = model, entries, start, working
        self.codings, self.form = _centred(model)
        self.choices: dict[str, Strip] = {}  # the levels of each category
        self._indicators: dict[Level, str] = {}
        for name in model.levels:
            self._add_category(name)

        fit, kept = self.form.column_fit, self.form.kept
        middles = (fit.least / 2 + fit.most / 2)[:-1] * fit.intercept
        (values, self._covariance_root), self._root = self.form.coefficients.part(kept), fit.root[kept]
        if fit.intercept:  # its place is taken by the fit at the middles
            at_middles = [Pair(np.array([middle])) for middle in middles]
            values[:1], self._covariance_root[:1] = self.form.estimate(at_middles)
            self._root[:1], middles[0] = fit.at(at_middles)[1], 0
        self._terms, self._term_values = self._add_terms(middles[kept])
        self._prediction = model.predict(start)
        total = f"{self._times('Coefficients', values).text}+({model.offset!r})"
        if exposure := model.data.exposure:
            total += f"+LN(IF(ISNUMBER({entries[exposure.name]}),{entries[exposure.name]},NA()))"
        self._fitted = working.add("Fitted", [Formula(total, self._prediction.fitted.item())]).cell(0)

    def calculation(self) -> Calculation:
        model, prediction = self.model, self._prediction
        estimate = self._in_own_units(self._fitted, prediction.fitted)
        results = [(estimate, *self._limits(self._standard_error, prediction.confidence_limits()))]
        if scatter := model.scatter_formula(self.entries, self._fitted):
            spread = f"SQRT(({self._standard_error})^2+({scatter})^2)"
            results.append((estimate, *self._limits(spread, prediction.prediction_limits())))
        furthest = float(_distances(model).max()) * (1 + 1e-9)  # with a little room for rounding
        is_remote = f"{self._distance}>{furthest!r}" if len(model.kept) <= MOST_COEFFICIENTS else "FALSE"
        return Calculation(results, is_remote, self.choices)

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
        """The columns that have coefficients, at the reader's point. An entry that is no number gives #N/A."""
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
        """The terms times these numbers, which are stored without the zeros at their end."""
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

    @cached_property
    def _standard_error(self) -> str:
        if not _has_intervals(self.model):
            return "NA()"
        scales = lengths(self._covariance_root) / lengths(self._root)  # S, for least squares
        scale = float(scales[-1])
        if self.model.sandwich or not np.allclose(scales, scale, rtol=1e-9, atol=0):
            return f"SQRT({self._squared_length(self._covariance_root)})"
        return f"{scale!r}*SQRT({self._distance})"

    def _limits(self, spread: str, values: tuple[Array, Array]) -> tuple[Formula, Formula]:
        if not _has_intervals(self.model):
            return Formula("NA()", NA), Formula("NA()", NA)
        lower, upper = (f"{self._fitted}{sign}{self.model.critical_t!r}*{spread}" for sign in "-+")
        return self._in_own_units(lower, values[0]), self._in_own_units(upper, values[1])

    def _in_own_units(self, z: str, value: Array) -> Formula:
        return Formula(f"IFERROR({self.model.back_formula(z)},NA())", self.model.back(value).item())
