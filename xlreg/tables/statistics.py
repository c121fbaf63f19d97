"""REG.STATS gives the figures of a whole fit, and REG.VALUE any one of them by its name."""

import re
from collections.abc import Collection, Iterable
from unicodedata import normalize

import numpy as np

from xlreg.errors import XlregError, quoted
from xlreg.models.least_squares import LeastSquaresModel, press_figures
from xlreg.models.model import Figures, Model
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.least_squares.measures import length
from xlreg.reading.left_out import row_spans
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import titles
from xlreg.results.table import Table, Value, as_value
from xlreg.tables.coefficients import coefficient_table


def statistics_table(model: Model) -> Table:
    return Table.of_figures(model.statistics).with_notes(*model.notes_on(titles.STATISTICS), model.scale_note)


def statistics_with_meanings(model: Model, without: Collection[Field] = ()) -> Table:
    """This is the table for a report. A word is too long for a column of numbers, so it goes below them."""
    figures = {field: value for field, value in model.statistics.items() if field not in without}
    notes = [f"{field.label}: {value}." for field, value in figures.items() if isinstance(value, str)]
    notes += [*model.notes_on(titles.STATISTICS), model.scale_note]
    if isinstance(model, LeastSquaresModel) and model.residual_df and (pinned := model.fit.leverage == 1).any():
        figures = figures | _press_of(model, ~pinned)
        notes.append(
            f"PRESS and predicted R-squared leave out {row_spans(model.rows[pinned])}, "
            "which the fit must pass through, and the other rows cannot predict."
        )
    numbers = {field: value for field, value in figures.items() if not isinstance(value, str)}
    return with_meanings(Table.of_figures(numbers).with_notes(*notes))


def with_meanings(figures: Table) -> Table:
    return figures.with_column(glossary.MEANING, [field.meaning if field else "" for field in figures.row_fields])


def _press_of(model: LeastSquaresModel, free: np.ndarray) -> Figures:
    """A row with a leverage of 1 has a coefficient to itself, so the other rows' fit is the same without it."""
    y, weights = model.observed[free], (np.ones(model.n) if model.weights is None else model.weights)[free]
    origin = np.average(y, weights=weights) if model.measures.intercept else model.options.through or 0.0
    misses, spread = (np.sqrt(weights) * each for each in (model.influence.deleted_residuals[free], y - origin))
    return press_figures(length(misses), length(spread))


def figure(model: Model, name: str) -> Value:
    """A name that is near another is never taken for it, nor offered: SSE is not PRESS."""
    figures = model.further_figures | _line_figures(model) | model.statistics
    if field := _called(name, figures):
        return as_value(figures[field])
    coefficients = coefficient_table(model)
    column, *term = re.split(r"(?i) of ", name, maxsplit=1)
    if term and (field := _called(column, coefficients.fields[1:])):
        return coefficients.cell(term[0], field)
    if not term and _key(name) in map(_key, map(str, coefficients[glossary.TERM])):
        return coefficients.cell(name, glossary.COEFFICIENT)
    choices = coefficients.header[1:] if term else [field.label for field in figures]
    raise XlregError(f"There is no figure {quoted(column)}. Choose from {', '.join(choices)}.")


def _line_figures(model: Model) -> Figures:
    if not isinstance(model, TermsModel) or model.outcome_levels:
        return {}
    slopes = model.coefficients.values[model.slopes]
    return {glossary.INTERCEPT: model.intercept} | ({glossary.SLOPE: slopes[0]} if len(slopes) == 1 else {})


def _called(name: str, fields: Iterable[Field]) -> Field | None:
    """A label wins over another figure's other name."""
    fields = list(fields)
    known = {_key(other): field for field in fields for other in field.other_names}
    return (known | {_key(field.label): field for field in fields}).get(_key(name))


def _key(name: str) -> str:
    """R², R^2 and r2 are one name."""
    return re.sub(r"[\s^_-]", "", normalize("NFKC", name).casefold())
