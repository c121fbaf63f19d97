"""The logistic and probit models fit a yes or no, or events out of trials."""

from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from xlreg.errors import XlregError
from xlreg.models.generalized.model import GeneralizedModel
from xlreg.models.generalized.outcome_model import OutcomeModel
from xlreg.models.generalized.outcomes import Event, as_count, event_of, events_of_trials, yes_or_no
from xlreg.models.generalized.phrases import Phrases, in_hundreds, total_text
from xlreg.models.model import Quantity
from xlreg.numerics.likelihood.families import Binomial
from xlreg.numerics.likelihood.links import LOGIT, PROBIT, ProbabilityLink
from xlreg.numerics.likelihood.ranking import Confusion, Ranking, brier_score
from xlreg.numerics.precise import Array, Indices
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import outcomes
from xlreg.results.table import Value
from xlreg.results.thresholds import USUAL_CUTOFF


class BinaryModel(OutcomeModel):
    """Its link is the logit, unless it names another."""

    own_options = frozenset({"terms", "intercept", "coded", "event", "trials"})
    quantity = Quantity.PROBABILITY
    link: ClassVar[ProbabilityLink] = LOGIT
    link_name = "the log odds"  # what the terms add up to
    link_equation = "1/(1 + exp(-({})))"  # the probability, with {} for the sum of the terms
    ratio_field: ClassVar[Field | None] = outcomes.ODDS_RATIO
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.LOG_ODDS)

    @cached_property
    def event(self) -> Event | None:
        """There is no one event where y counts them out of trials."""
        if self.data.trials and self.options.event is not None:
            raise XlregError("With trials, y counts the events, so the option event has no meaning.")
        return None if self.data.trials else event_of(self.y, self.options.event)

    @property
    def event_names(self) -> tuple[str, str]:
        return self.event[:2] if self.event else (self.y.name, f"not {self.y.name}")

    @cached_property
    def counts(self) -> Binomial:
        if self.data.trials and not self.event:
            return replace(events_of_trials(self.y, self.data.trials), link=self.link)
        assert self.event
        return replace(yes_or_no(self.y, self.event), link=self.link)

    @cached_property
    def response(self) -> Array:
        return self.counts.events / self.counts.sizes

    @cached_property
    def phrases(self) -> Phrases:
        y, counts = self.y.name, self.weighted_counts
        events, cases = total_text(counts.events.sum()), total_text(counts.sizes.sum())
        (share,) = in_hundreds([counts.overall])
        if self.event is None:
            opening = f"The event is {y}: {events} of {cases} trials, or {share}."
            observed = "Observed and Fitted are shares of each row's trials."
            return Phrases(
                f"Probability of {y}", self.link_name, opening, in_hundreds, lambda a: f"{y} is {a}", observed
            )
        event, other = (f"{y} = {name}" for name in self.event_names)
        return Phrases(
            f"Probability that {y} is {self.event.name}",
            self.link_name,
            f"The event is {event}: {events} of {cases} cases, or {share}.",
            in_hundreds,
            lambda each: f"{y} is {self.event_names[0]} for {each}",
            f"Observed is 1 for {event}, and Fitted is its probability.",
            f"always has {other}",
            f"always has {event}",
        )

    @property
    def scarcer_outcome(self) -> tuple[float, str]:
        events, cases = float(self.weighted_counts.events.sum()), float(self.weighted_counts.sizes.sum())
        return (events, "event") if 2 * events <= cases else (cases - events, "non-event")

    def equation(self) -> str:
        event = f"{self.y.name}={self.event.name}" if self.event else self.y.name
        return f"P({event}) = {self.link_equation.format(self.right_side)}"

    def forward(self, y: Array) -> Array:
        for value in y[(y < 0) | (y > 1)][:1].tolist():
            raise XlregError(f"{value:.15g} is not a probability. Give a number between 0 and 1, such as 0.5 for half.")
        return super().forward(y)

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking.of(self.weighted_counts, self.eta)

    def calls_at(self, cutoff: float) -> Confusion:
        return Confusion.of(self.weighted_counts, self.means, cutoff)

    @property
    def commoner_outcome(self) -> str:
        return self.event_names[self.weighted_counts.overall <= 0.5]

    @property
    def main_figure(self) -> dict[Field, Value]:
        return {outcomes.AUC: self.ranking.auc}

    @property
    def statistics(self) -> dict[Field, Value]:
        counts = self.weighted_counts
        return super().statistics | {
            outcomes.EVENTS: as_count(counts.events.sum()),
            outcomes.AUC: self.ranking.auc,
            outcomes.BRIER_SCORE: brier_score(counts, self.means),
        }

    def prediction_scores(self, positions: Indices, predicted: Array) -> dict[Field, float]:
        counts = self.weighted_counts.part(positions)
        return {
            outcomes.AUC: Ranking.of(counts, self.forward(predicted.clip(1e-300, 1 - 1e-16))).auc,
            outcomes.BRIER_SCORE: brier_score(counts, predicted),
            outcomes.ACCURACY: Confusion.of(counts, predicted, USUAL_CUTOFF).accuracy,
        }


class LogisticModel(BinaryModel, GeneralizedModel):
    key, kind, title = "logistic", "a logistic model", "Logistic regression"
    can_shrink = True


class ProbitModel(BinaryModel, GeneralizedModel):
    key, kind, title = "probit", "a probit model", "Probit regression"
    link, link_name, link_equation = PROBIT, "the probit", "NORMSDIST({})"
    ratio_field = None
    coefficient_field = replace(glossary.COEFFICIENT, meaning=outcomes.PROBITS)
