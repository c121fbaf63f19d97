"""Several models of the same rows, in the layout of a paper or a slide."""

from collections.abc import Sequence
from typing import Any

from xlreg.models.terms_model import TermsModel
from xlreg.results import glossary
from xlreg.results.field import named
from xlreg.results.table import Table


def models_table(models: Sequence[TermsModel]) -> Table:
    """Each coefficient has its error below it. A cell is empty where a model lacks the term."""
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
