"""Whether a fit should be believed, and what it says."""

from xlreg import sentences
from xlreg.analyses.assumptions import assumptions_table
from xlreg.checks import card_of
from xlreg.functions.registry import DIAGNOSIS, PLANE, function
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.models.terms_model import TermsModel
from xlreg.results.card import card_table
from xlreg.results.table import Rows, Table
from xlreg.tables.coefficients import effects_table
from xlreg.tables.residuals import unusual_table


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
