"""A fit with absorbed categories, in plain sentences."""

from typing import TYPE_CHECKING

from xlreg.checks import card_of
from xlreg.results.card import closing_sentence
from xlreg.sentences.links import link_sentence
from xlreg.wording import counted, percent

if TYPE_CHECKING:
    from xlreg.models.panel import PanelModel

MOST_TOLD = 4  # predictors, which is what a first screen has room for


def explain(model: "PanelModel") -> list[str]:
    estimated = {part.column for column in model.kept for part in model.design.columns[column]}
    tests = {name: model.test_of(name) for name in model.values if name in estimated}
    ranked = sorted(tests, key=lambda name: -tests[name].gain)
    sentences = [
        f"Each {model.absorbed_names} has its own level of {model.y_label}, so rows are compared only within them. "
        f"The terms account for {percent(model.within_r_squared)} of the variation that is left.",
        *(link_sentence(model, name, tests[name].p) for name in ranked[:MOST_TOLD]),
    ]
    if rest := len(ranked[MOST_TOLD:]):
        sentences.append(f"The table of coefficients has {counted(rest, 'more predictor')}.")
    return [*sentences, *model.dependency_notes()[:MOST_TOLD], closing_sentence(card_of(model))]
