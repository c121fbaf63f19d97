"""The functions of one fit give its single values and its tables, and tell whether it should be believed."""

from typing import Any

from xlreg import sentences
from xlreg.analyses.by_hand import by_hand
from xlreg.analyses.fitted import fitted_column
from xlreg.analyses.hypotheses import assumptions_table
from xlreg.analyses.predictions import prediction_table
from xlreg.cells.area import Range
from xlreg.cells.arrays import as_points
from xlreg.checks import card_of
from xlreg.functions.registry import CATALOGUE, DIAGNOSIS, LINE, ONE_VALUE, PLANE, TABLES, find, function
from xlreg.models.least_squares import LeastSquaresModel, press_figures
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.reading.receipt import Item
from xlreg.results import glossary
from xlreg.results.card import card_table
from xlreg.results.field import named
from xlreg.results.glossary import choosing
from xlreg.results.glossary.choosing import CORRELATION
from xlreg.results.table import Rows, Table, Value, as_value, stacked
from xlreg.tables.anova import anova_table
from xlreg.tables.coefficients import coefficient_table, effects_table, vif_table
from xlreg.tables.residuals import receipt_table, residual_table, unusual_table
from xlreg.tables.statistics import figure, statistics_table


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


@function(TABLES, PLANE)
def coef(model: Model) -> Table:
    """The coefficients, with standard errors, t, p, confidence limits, VIF and standardised coefficients."""
    return coefficient_table(model)


@function(TABLES, PLANE, instead="STATS")
def anova(model: Model) -> Table:
    """The analysis of variance: what the model explains, what it leaves, and the F test."""
    return anova_table(model)


@function(TABLES, PLANE)
def stats(model: Model) -> Table:
    """The figures of the whole fit: R-squared of three kinds, S, Durbin-Watson, PRESS, F, AIC and more."""
    return statistics_table(model)


@function(TABLES, "A1:B26", needs_y=False, instead="CHECK")
def vif(model: TermsModel) -> Table:
    """Variance inflation factors: how much each term overlaps the others.

    The second argument is y unless it is an option's name or a range of options.
    """
    return vif_table(model)


@function(TABLES, PLANE, instead="VALIDATE")
def press(model: LeastSquaresModel) -> Table:
    """PRESS and predicted R-squared: how well each row is predicted from the others."""
    return Table.of_figures(press_figures(model.influence.press_length, model.total_length))


@function(TABLES, PLANE)
def summary(model: Model) -> Rows:
    """The equation, statistics, coefficients and ANOVA in one block, with any rows left out."""
    left_out = [entry for entry in model.data.receipt if entry.item is Item.LEFT_OUT]
    receipt = [Table.of_rows(receipt_table(model).fields, left_out)] if left_out else []
    variation = [anova(model)] if model.sources else []
    return stacked([model.equation(), stats(model), coef(model), *variation, *receipt])


@function(TABLES, PLANE)
def residuals(model: Model) -> Table:
    """Fitted values, residuals, leverage and influence, with a line for each input row.

    Rows that were left out keep their lines, so the table lines up beside the data. Under a transform, all is on the
    transformed scale.
    """
    return residual_table(model)


@function(TABLES, PLANE)
def fitted(model: Model) -> Rows:
    """One column to stand beside the data: each row's fitted value or probability, also where y is empty."""
    return fitted_column(model)


@function(TABLES, f"{PLANE}, {{8,275;25,100}}")
def predict(model: Model, new_x: Any) -> Table:
    """Predictions, with intervals for the mean (CI) and for one new value (PI), and a warning of extrapolation.

    A point is an extrapolation when a value is outside the data, or when its leverage is above the data's largest.
    """
    return prediction_table(model, model.read_points(as_points(new_x, model.values)))


@function(TABLES, LINE)
def byhand(model: LinearModel) -> Rows:
    """The working, step by step, as a student would write it.

    With several terms, weights or no intercept, it is the working in matrices.
    """
    return by_hand(model)


@function(TABLES, 'A1:D26, "time"')
def data(model: Model) -> Table:
    """The receipt: what was read as what, and each row left out or cell converted.

    When a one-value function gives an error, this gives the cause.
    """
    return receipt_table(model)


@function(TABLES, '"ANOVA"')
def help(function: str | None = None) -> Table | Rows:
    """The list of functions, or the help for one."""
    if function:
        return find(function).help_rows()
    rows = [(f"REG.{each.name}", each.usage, each.summary) for each in CATALOGUE.values()]
    return Table.of_rows([choosing.FUNCTION, choosing.USAGE, choosing.GIVES], rows)


@function(TABLES, "A1:C26, 1")
def stack(cells: Range, keep: int | None = None) -> Table:
    """A long table from a wide one: the first columns repeat, and the rest become Group and Value.

    Treated 1 and Treated 2 are one group, and so are the columns under a header that is written once. Empty cells and
    rows of totals are left out.
    """
    from xlreg.finding.wide import long_table

    return Table.of_columns({named(name): column for name, column in long_table(cells, keep).items()})


@function(DIAGNOSIS, PLANE)
def check(model: Model) -> Table:
    """Whether the fit should be believed: each check with its evidence and what to do."""
    return card_table(card_of(model))


@function(DIAGNOSIS, PLANE)
def explain(model: Model) -> Rows:
    """The fit in a few plain sentences."""
    return [[sentence] for sentence in sentences.explain(model)]


@function(DIAGNOSIS, 'A1:D26, "time"', instead="ANOVA")
def effects(model: TermsModel, *, ss: str = "adjusted") -> Table:
    """A test for each term, a category counting once."""
    return effects_table(model, ss)


@function(DIAGNOSIS, PLANE, instead="CHECK")
def assumptions(model: LeastSquaresModel) -> Table:
    """Formal tests of normality, equal spread, independence, shape and outliers."""
    return assumptions_table(model)


@function(DIAGNOSIS, PLANE, instead="RESIDUALS")
def unusual(model: Model) -> Table:
    """Outlying, high-leverage and influential rows, worst first, with the coefficient that each moves most."""
    return unusual_table(model)
