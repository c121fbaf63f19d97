"""REG.COEF, REG.EFFECTS, REG.VIF and REG.MODELS have a row for each coefficient or term."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from xlreg import limits
from xlreg.errors import XlregError
from xlreg.language.terms import Term, term_label
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.estimates import JointTest
from xlreg.numerics.precise import Array
from xlreg.results import glossary
from xlreg.results.field import Field, named
from xlreg.results.glossary import outcomes, titles
from xlreg.results.table import Table, Value
from xlreg.tables.anova import test_cells


def coefficient_table(model: Model) -> Table:
    """List each coefficient with its test and limits, then the model's own columns."""
    for_slopes = model.slope_figures
    numbers = {model.coefficient_field: model.coefficients.values, **_inference(model), **_ratios(model), **for_slopes}
    rows: list[list[Value]] = [
        [name, cells[0]] if name in model.fixed else [name, *cells]
        for name, cells in zip(model.names, np.array(list(numbers.values())).T.tolist(), strict=True)
    ]
    if model.data.absorbed:  # the intercept is then only the average of the absorbed effects
        del rows[0]
    elif isinstance(model, TermsModel) and model.design.intercept:
        del rows[0][len(rows[0]) - len(for_slopes) :]
    given: list[list[Value]] = [[name, value] for name, value in model.fixed.items() if name not in model.names]
    return Table.of_rows([glossary.TERM, *numbers], given + rows).with_notes(
        *model.dependency_notes(),
        model.errors_note,
        "Each numeric predictor is coded, to run from -1 to 1." if model.options.coded else "",
        *model.notes_on(titles.COEFFICIENTS),
    )


def _inference(model: Model) -> dict[Field, Array]:
    if not model.has_errors:
        return {}
    level, (lower, upper), df = model.options.level, model.limits, model.coefficient_df
    return {
        glossary.STD_ERROR: model.standard_errors,
        **({glossary.DF: df} if isinstance(df, np.ndarray) else {}),
        glossary.Z if np.isinf(df).all() else glossary.T: model.t,
        glossary.P: model.p,
        glossary.LOWER.at(level): lower,
        glossary.UPPER.at(level): upper,
    }


def _ratios(model: Model) -> dict[Field, Array]:
    if not model.ratio_field:
        return {}
    ratios = {model.ratio_field: np.exp(model.coefficients.values)}
    if model.has_errors:
        ratios[outcomes.RATIO_LOWER], ratios[outcomes.RATIO_UPPER] = np.exp(model.limits)
    return ratios


def effects_table(model: TermsModel, ss: str = "adjusted") -> Table:
    """Test each term, a category counting once: adjusted (type II) or sequential (type I)."""
    model.require_errors()
    if not model.can_test_each_term:
        raise XlregError(
            "EFFECTS would take too long, as it fits this model again for each term: the limit for rows times terms "
            f"times coefficients squared is {limits.EFFECTS_WORK:,}. REG.COEF and REG.HYPOTHESIS have quicker tests."
        )
    terms = model.design.terms
    absent = model.design.wholes if ss == "adjusted" else {term: [*terms[at + 1 :]] for at, term in enumerate(terms)}
    return tests_table(model, {term: model.test_terms([term], absent[term]) for term in terms})


def tests_table(model: Model, tests: Mapping[Term, JointTest]) -> Table:
    records = [{glossary.TERM: term_label(term), **test_cells(model, test)} for term, test in tests.items()]
    return Table.of_records(records).with_notes(model.errors_note)


def vif_table(model: TermsModel) -> Table:
    """Tell how much each coefficient's variance grows because the other predictors share its variation."""
    model.require_fit()
    inflation = model.inflation[model.slopes]
    return Table.of_columns(
        {
            glossary.TERM: model.design.names[model.slopes],
            glossary.VIF: inflation,
            glossary.TOLERANCE: 1 / inflation,
            glossary.R_SQUARED: 1 - 1 / inflation,
            glossary.READING: list(map(glossary.vif_reading, inflation)),
        }
    )


def models_table(models: Sequence[TermsModel]) -> Table:
    """Set models side by side, each coefficient above its error. A cell is empty where a model lacks the term."""
    keyed = [dict(zip(_keys(model), model.names, strict=True)) for model in models]
    labels = {key: name for each in reversed(keyed) for key, name in each.items()}  # a:b and b:a share a row
    places = [{key: place for place, key in enumerate(each)} for each in keyed]
    rows: list[list[Any]] = []
    for key in dict.fromkeys(key for each in keyed for key in each):
        pairs = (
            (model.coefficients.values[own[key]], model.standard_errors[own[key]]) if key in own else ("", "")
            for model, own in zip(models, places, strict=True)
        )
        coefficients, errors = zip(*pairs, strict=True)
        rows += [[labels[key], *coefficients], [f"({glossary.STD_ERROR.label})", *errors]]

    statistics = [model.statistics for model in models]
    figures = list(models[0].figures)
    for field in glossary.OBSERVATIONS, *figures[:1], glossary.ADJUSTED_R_SQUARED, *figures[1:], glossary.AICC:
        if field in statistics[0]:
            rows.append([field, *(each[field] for each in statistics)])
    header = [glossary.TERM, *(named(f"Model {number}") for number in range(1, len(models) + 1))]
    return Table.of_rows(header, rows).with_notes(models[0].scale_note, models[0].errors_note)


def _keys(model: TermsModel) -> list[Any]:
    """A coefficient is known by its equation and the parts of its column; or, as a threshold is, by its name."""
    keys: list[Any] = list(model.names)
    for column, recipe in enumerate(model.design.columns):
        for equation, place in enumerate(model.places_of([column])):
            keys[place] = equation, frozenset(recipe)
    return keys
