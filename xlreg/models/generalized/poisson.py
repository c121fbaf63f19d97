"""The Poisson model of a count."""

from dataclasses import replace
from functools import cached_property, partial

from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.generalized.outcomes import counts_in_exposure
from xlreg.models.generalized.phrases import Phrases, per_exposure, total_text
from xlreg.models.model import Quantity
from xlreg.numerics.likelihood.families import Poisson
from xlreg.results import glossary
from xlreg.results.glossary import outcomes


class CountModel(OutcomeModel):
    own_options = frozenset({"terms", "intercept", "coded", "exposure"})
    quantity, ratio_field = Quantity.COUNT, outcomes.RATE_RATIO
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.LOG_RATE)

    @cached_property
    def counts(self) -> Poisson:
        return counts_in_exposure(self.y, self.data.exposure)

    @cached_property
    def phrases(self) -> Phrases:
        y, counts, exposure = self.y.name, self.weighted_counts, self.data.exposure and self.data.exposure.name
        amounts = partial(per_exposure, exposure=exposure)
        total, (average,) = total_text(counts.events.sum()), amounts([counts.overall])
        return Phrases(
            f"{y} per unit of {exposure}" if exposure else f"Average {y}",
            "the log of the rate" if exposure else "the log of the count",
            f"{y} totals {total}, and averages {average}.",
            amounts,
            lambda each: f"{y} averages {each}",
            none=f"always has {y} = 0",
        )

    @property
    def prediction_note(self) -> str:
        if exposure := self.data.exposure:
            return f"For the {exposure.name} given, or else per unit; Std error is of the log"
        return super().prediction_note

    def equation(self) -> str:
        return f"{self.y.name} = {f'{self.data.exposure.name}*' if self.data.exposure else ''}exp({self.right_side})"


class PoissonModel(CountModel, GeneralizedModel):
    key, kind, title = "poisson", "a Poisson model", "Poisson regression"
