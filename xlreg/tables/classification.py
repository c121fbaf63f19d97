"""A model of a yes or no can call each case, and these tables count how often it is right."""

from xlreg.errors import XlregError, quoted
from xlreg.models.generalized.binary import BinaryModel
from xlreg.models.generalized.outcomes import as_count
from xlreg.models.model import Model
from xlreg.results.field import named
from xlreg.results.glossary import OBSERVED, outcomes
from xlreg.results.table import Table
from xlreg.results.thresholds import USUAL_CUTOFF
from xlreg.tables.statistics import with_meanings
from xlreg.wording import percent

ON_OWN_ROWS = "These are the rows that were fitted, which flatters the model. REG.VALIDATE tests it on others."


def classification_table(model: BinaryModel, cutoff: float) -> Table:
    if not 0 <= cutoff <= 1:
        raise XlregError(f"cutoff must be a probability from 0 to 1, such as 0.3, not {cutoff:.15g}.")
    calls = model.calls_at(cutoff)
    fields = outcomes.TRUE_POSITIVES, outcomes.FALSE_POSITIVES, outcomes.TRUE_NEGATIVES, outcomes.FALSE_NEGATIVES
    figures = {
        outcomes.CUTOFF: cutoff,
        **dict(zip(fields, map(as_count, calls), strict=True)),
        outcomes.ACCURACY: calls.accuracy,
        outcomes.SENSITIVITY: calls.sensitivity,
        outcomes.SPECIFICITY: calls.specificity,
        outcomes.PRECISION: calls.precision,
        outcomes.AUC: model.ranking.auc,
    }
    guessing = (
        f"Always guessing {quoted(model.commoner_outcome)} has an accuracy of {percent(calls.guessing_accuracy)}."
    )
    return Table.of_figures(figures, [f"{model.phrases.opening} {guessing}", ON_OWN_ROWS])


def report_tables(model: Model) -> tuple[Table, ...]:
    """Return the calls at the usual cutoff, and their figures; none for a model of anything but a yes or no."""
    if not isinstance(model, BinaryModel):
        return ()
    event, other = model.event_names
    hits, false_alarms, cleared, missed = map(as_count, model.calls_at(USUAL_CUTOFF))
    counts = Table.of_rows(
        [OBSERVED, named(f"Predicted {event}"), named(f"Predicted {other}")],
        [[event, hits, missed], [other, false_alarms, cleared]],
    )
    return counts, with_meanings(classification_table(model, USUAL_CUTOFF))
