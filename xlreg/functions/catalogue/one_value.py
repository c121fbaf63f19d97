"""The functions that give one value."""

from typing import Any

from xlreg.functions.catalogue.tables import predict
from xlreg.functions.registry import LINE, ONE_VALUE, PLANE, function
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results import glossary
from xlreg.results.field import named
from xlreg.results.glossary.choosing import CORRELATION
from xlreg.results.table import Rows, Table, Value, as_value
from xlreg.tables.statistics import figure


@function(ONE_VALUE, LINE, one_value=True, instead="COEF")
def slope(model: TermsModel) -> Value | Table:
    """The slope; with several terms, a table of them."""
    places = sorted(model.places_of_terms(model.design.terms))
    names, slopes = [model.names[place] for place in places], model.coefficients.values[places]
    return Table.of_columns({glossary.TERM: names, glossary.SLOPE: slopes}) if len(names) > 1 else slopes.item()


@function(ONE_VALUE, LINE, one_value=True, instead="COEF")
def intercept(model: TermsModel) -> Value:
    """The intercept: the fitted y where every term is 0."""
    return model.intercept


@function(ONE_VALUE, PLANE, one_value=True)
def rsq(model: Model) -> Value:
    """R-squared: the share of the variation in y that the model explains."""
    return model.r_squared


@function(ONE_VALUE, PLANE, one_value=True, instead="STATS")
def steyx(model: LeastSquaresModel) -> Value:
    """S, the standard error of the regression: the typical size of a residual."""
    return model.s


@function(ONE_VALUE, LINE, one_value=True, instead="RSQ")
def correl(model: LinearModel) -> Value | Table:
    """The correlation r, with its sign; with several terms, the correlation matrix, y last."""
    if len(model.names[model.slopes]) == 1:
        return model.signed_r
    names, first = [*model.names[model.slopes], model.y_label], model.slopes.start
    return Table((CORRELATION, *map(named, names)), (names, *model.fit.correlations[first:, first:]))


@function(ONE_VALUE, f"{LINE}, 12", one_value=True)
def forecast(model: Model, new_x: Any) -> Value | Rows:
    """The prediction at a new point; a bare column for several."""
    model.require_one_value()
    fitted = [[as_value(value)] for value in predict(model, new_x)[glossary.FITTED]]
    return fitted if len(fitted) > 1 else fitted[0][0]


@function(ONE_VALUE, PLANE, one_value=True)
def equation(model: Model) -> Value:
    """The equation as text, with as many digits as it takes to reproduce the fitted values."""
    return model.equation()


@function(ONE_VALUE, f'{PLANE}, "p of cases"', one_value=True)
def value(model: Model, name: str) -> Value:
    """Any one figure of REG.STATS or REG.COEF, by its name."""
    return figure(model, name)
