"""The tables of any fit."""

from typing import Any

from xlreg.analyses.by_hand import by_hand
from xlreg.analyses.fitted import fitted_column
from xlreg.analyses.predictions import prediction_table
from xlreg.cells.area import Range
from xlreg.cells.arrays import as_points
from xlreg.functions.registry import CATALOGUE, LINE, PLANE, TABLES, find, function
from xlreg.models.least_squares import LeastSquaresModel, press_figures
from xlreg.models.linear import LinearModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.reading.receipt import Item
from xlreg.results.field import named
from xlreg.results.glossary import choosing
from xlreg.results.table import Rows, Table, stacked
from xlreg.tables.anova import anova_table
from xlreg.tables.coefficients import coefficient_table, vif_table
from xlreg.tables.residuals import receipt_table, residual_table
from xlreg.tables.statistics import statistics_table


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
