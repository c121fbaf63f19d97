"""Any model's fit is told in a few plain sentences. They speak of association, never of cause."""

from xlreg.checks import EXPLAINING, card_of
from xlreg.checks.verdicts import Purpose
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.results.card import closing_sentence
from xlreg.sentences.parameters import parameter_sentences
from xlreg.sentences.predictors import predictor_sentences
from xlreg.sentences.whole_fit import intercept_sentences, opening_sentences


def explain(model: Model, purpose: Purpose = EXPLAINING, beside_coefficients: bool = False) -> list[str]:
    """Tell of the fit as a whole, then of each predictor or parameter, and last of the card's gravest finding.

    Beside the table of coefficients, the sentences leave out the intervals that it has.
    """
    if model.quantity is Quantity.MEASUREMENT and model.y.values.min() == model.y.values.max():
        return [f"{model.y.name} never varies, so there is nothing to explain."]
    if isinstance(model, TermsModel):
        middle = [*predictor_sentences(model, beside_coefficients), *intercept_sentences(model)]
    else:
        middle = parameter_sentences(model)
    if model.quantity is Quantity.PROBABILITY:
        from xlreg.sentences.classification import classification_sentences  # which a linear report must not load

        middle += classification_sentences(model)
    return [*opening_sentences(model), *model.own_sentences(), *middle, closing_sentence(card_of(model, purpose))]
