"""The check card says whether a fit should be believed, and what to do if not.

A check is a function of any model. It gives None where the model lacks what it needs, and its line is then left off.
"""

from contextlib import suppress
from importlib import import_module

from xlreg.analyses.caching import once
from xlreg.checks.bend import check_bend
from xlreg.checks.categories import check_categories
from xlreg.checks.collinearity import check_collinearity
from xlreg.checks.data import check_data, check_sample_size
from xlreg.checks.dependence import check_independence, check_trend_and_season
from xlreg.checks.faults import Check, Fault
from xlreg.checks.rows import check_influence, check_outliers
from xlreg.checks.spread_and_normality import check_normality, check_spread
from xlreg.checks.verdicts import Purpose, Verdicts, waiting
from xlreg.models.model import Lacking, Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.precise import quiet
from xlreg.results import glossary
from xlreg.results.card import PROBLEM, Card, Finding
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis, outcomes
from xlreg.results.glossary.forecasts import TREND_AND_SEASON

EXPLAINING, PREDICTING = Purpose(), Purpose(predicts=True)
OF_FACTORS = Purpose(barred=frozenset({"curve", "weights"}))  # which an experiment's effects cannot take
OF_ROWS = (diagnosis.OUTLIERS, diagnosis.INFLUENCE)  # the lines that name a row
# After a Problem in one of these, the residuals tell little more.
FOUNDATIONS = (diagnosis.DATA, diagnosis.SAMPLE_SIZE, outcomes.EVENTS, outcomes.SEPARATION)


@quiet
def card_of(model: Model, purpose: Purpose = EXPLAINING) -> Card:
    return _card(model, purpose)


@once
def _card(model: Model, purpose: Purpose) -> Card:
    checks = _checks(model, purpose)
    found = {line: _attempt(check, model) for line, check in checks.items()}
    faults = {line: each for line, each in found.items() if isinstance(each, Fault)}
    grave = (line for line in FOUNDATIONS if isinstance(each := found.get(line), Finding) and each.result == PROBLEM)
    if cause := next(grave, None):
        found |= {line: waiting(fault, cause) for line, fault in faults.items()}
    elif faults:
        found |= Verdicts(model, purpose, checks, faults).findings()
    return {line: each for line, each in found.items() if isinstance(each, Finding)} | model.own_findings()


def _attempt(check: Check, model: Model) -> Finding | Fault | None:
    with suppress(Lacking):
        return check(model)
    return None


def _checks(model: Model, purpose: Purpose) -> dict[Field, Check]:
    """Of the checks of the model's own kind, the FIRST go before the bend, and the LAST after it."""
    own = import_module(f"xlreg.checks.{model.own_checks}") if model.own_checks else None
    bend = diagnosis.CURVATURE if model.quantity is Quantity.MEASUREMENT else outcomes.SHAPE
    return {
        diagnosis.DATA: check_data,
        diagnosis.SAMPLE_SIZE: check_sample_size,
        **(own.FIRST if own else {}),
        diagnosis.CATEGORIES: check_categories,
        bend if isinstance(model, TermsModel) else glossary.LACK_OF_FIT: check_bend,
        **(own.LAST if own else {}),
        diagnosis.EQUAL_SPREAD: check_spread,
        diagnosis.NORMALITY: check_normality,
        diagnosis.INDEPENDENCE: check_independence,
        diagnosis.OUTLIERS: check_outliers,
        diagnosis.INFLUENCE: check_influence,
        # An overlap does no harm to predictions.
        **({} if purpose.predicts else {diagnosis.COLLINEARITY: check_collinearity}),
        TREND_AND_SEASON: check_trend_and_season,
    }
