"""The check card: whether a fit should be believed, and what to do if not."""

from importlib import import_module

from xlreg.checks.dependence import with_dependence_checks
from xlreg.models.kinds import folder_of
from xlreg.models.model import Model
from xlreg.results.card import Card


def card_of(model: Model) -> Card:
    """The card is kept with its model, since the sentences and the report ask for it too."""
    if "card" not in vars(model):
        checks = import_module(f"xlreg.checks.by_model.{folder_of(model)}").checks(model)
        vars(model)["card"] = with_dependence_checks(model, checks)
    card: Card = vars(model)["card"]
    return card
