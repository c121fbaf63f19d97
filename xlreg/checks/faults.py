"""A check gives a finding that needs no more thought, or a fault with the remedies that might cure it."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from xlreg.errors import Choice
from xlreg.language.terms import Term, terms_source
from xlreg.models.kinds import model_of
from xlreg.models.model import Model
from xlreg.reading.dataset import Dataset
from xlreg.results.card import CAUTION_P, NOT_TESTED, OK, Finding
from xlreg.results.thresholds import SIGNIFICANT

# Faults and their consequences are sized on one scale, on which 1 is enough to matter.
NEGLIGIBLE, NOTICEABLE, BELOW_A_PROBLEM, MATTERS = 0.15, 0.5, 0.99, 1.0


class Remedy(NamedTuple):
    words: str  # that open the sentence about its consequence, such as "Without row 4"
    options: Mapping[str, str | float]  # as a user would type them
    refit: Callable[[Model], Model]
    advice: str = "Use {}."  # the options go in the braces


class Change(NamedTuple):
    size: float = 0
    text: str = ""  # a clause
    if_modest: str = "The change is modest."  # follows it, where it is noticeable but does not matter


class Between(NamedTuple):
    """The answer is the gaps between this category's levels: of every pair, or of each from the control."""

    category: str
    control: str | None = None


class Fault(NamedTuple):
    evidence: str
    p: float
    size: float  # as the test sees it. It decides the verdict only where no remedy cures the fault.
    advice: str  # for where no remedy serves
    remedies: Callable[[Model], Iterable[Remedy]] = lambda model: ()  # the plainest first
    # How much wider the intervals should be, as the fault itself implies. It is given `Purpose.between`.
    narrowness: Callable[[Between | None], Change] = lambda between: Change()
    choice: Choice | None = None  # that the advice offers

    @property
    def is_evident(self) -> bool:
        """Even a hint is worth a Caution where it would make the intervals too narrow."""
        return self.p < CAUTION_P or (self.p <= SIGNIFICANT and self.narrowness(None).size >= MATTERS)


Check: TypeAlias = Callable[[Any], Finding | Fault | None]  # of a model; None leaves its line off the card


def remedy(words: str, options: Mapping[str, Any], terms: Iterable[Term] = (), advice: str = "Use {}.") -> Remedy:
    """Other options, other terms, or both. None clears an option."""
    terms = tuple(terms)

    def refit(model: Model) -> Model:
        data = _with_terms(model, terms) if terms else model.given_data
        return model_of(data, replace(model.options, **options))

    typed = {name: "" if value is None else value for name, value in options.items()}
    return Remedy(words, {"terms": terms_source(terms), **typed} if terms else typed, refit, advice)


def _with_terms(model: Model, terms: tuple[Term, ...]) -> Dataset:
    named = {factor.column for term in terms for factor in term}
    data = model.given_data
    return replace(
        data, terms=terms, predictors={name: each for name, each in data.predictors.items() if name in named}
    )


def tested(fault: Fault, claim: str, name: str, figures: str) -> Finding | Fault:
    """Keep the fault if it is evident and not negligible. `claim` says that it is absent; `name` is as "a bend"."""
    if math.isnan(fault.p):
        return Finding(NOT_TESTED, f"These rows cannot show {name}.")
    if fault.is_evident:
        return fault if fault.size >= NEGLIGIBLE else Finding(OK, f"{fault.evidence} That is too small to matter.")
    # Readers are taught that 0.05 is significant, so below it the card does not claim that there is nothing.
    if fault.p <= SIGNIFICANT:
        return Finding(OK, f"There is a hint of {name} ({figures}), too weak to act on among so many checks.")
    return Finding(OK, f"{claim} ({figures}).")
