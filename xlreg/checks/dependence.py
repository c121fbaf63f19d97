"""The card's lines for rows that go together: in time, or within an ID. They suit any model.

They look at the whole table, as the dates or the IDs are seldom among the predictors.
"""

from collections.abc import Iterator

import numpy as np

from xlreg.design.time.patterns import pattern_name, time_patterns
from xlreg.design.time.timeline import Timeline, dated_timeline
from xlreg.language.terms import Factor, terms_source
from xlreg.models.model import Model
from xlreg.numerics.clusters import likeness
from xlreg.numerics.precise import Array, quiet
from xlreg.numerics.serial import clear_correlation
from xlreg.reading.dataset import Variable
from xlreg.results.card import CAUTION, OK, PROBLEM, Card, Finding, Sizes
from xlreg.results.glossary import diagnosis
from xlreg.results.glossary.forecasts import TREND_AND_SEASON
from xlreg.spelling import option_text
from xlreg.wording import counted, joined, number, p_text, percent

PATTERN = Sizes(0.05, 0.1)  # the share of the residuals' variation, once rows of one date are averaged
INFLATION = Sizes(1.1, 1.2)  # of a standard error: a fifth, as for neighbouring rows
NEIGHBOURS = 0.2  # the correlation that can do as much
FEWEST_IDS = 6  # fewer are a category that was left out of the terms on purpose
# Below about 30 clusters, 95% intervals cover too seldom, and below 10 far too seldom (Cameron and Miller, 2015).
FEW_CLUSTERS, VERY_FEW_CLUSTERS = 30, 10


@quiet
def with_dependence_checks(model: Model, card: Card) -> Card:
    """Where these find nothing, the card stays as it was."""
    line = dated_timeline(model.data)
    ids = list(_unused_ids(model)) if not model.data.cluster else []
    residuals = _residuals(model) if ids or line else None
    findings = [card.get(diagnosis.INDEPENDENCE), _few_clusters(model)]
    pattern = None
    if residuals is not None:
        findings += [_together(model, each, residuals, len(ids)) for each in ids]
        if line:
            pattern = _missing_pattern(model, line, residuals)
            findings.append(_in_order_of_time(model, line, residuals))
    worst = max(filter(None, reversed(findings)), key=lambda finding: finding.severity, default=None)
    if worst and worst.severity:
        first = pattern and pattern.severity >= worst.severity
        card = card | {
            diagnosis.INDEPENDENCE: worst._replace(advice="Add the trend or season first.") if first else worst
        }
    return card | {TREND_AND_SEASON: pattern} if pattern else card


def _residuals(model: Model) -> Array | None:
    """Each over its own scatter, up to a common factor. None if they are nothing but rounding."""
    if model.residual_df < 3 or not model.deviance:
        return None
    if model.predict({name: values[:1] for name, values in model.points.items()}).variance is None:
        residuals = (model.observed - model.fitted) * (1 if model.weights is None else np.sqrt(model.weights))
    else:
        prediction = model.predict(model.points)
        residuals = (model.response - model.back(prediction.fitted)) / np.sqrt(np.asarray(prediction.variance))
    return residuals / np.abs(residuals).max() if np.isfinite(residuals).all() and residuals.any() else None


def _missing_pattern(model: Model, line: Timeline, residuals: Array) -> Finding | None:
    patterns = time_patterns(line, model.lined_up(residuals))
    tests = patterns.tests if patterns else {}
    results = {name: PATTERN.verdict(len(tests) * test.p, test.share) for name, test in tests.items()}
    missing = [name for name, result in results.items() if result != OK and name not in model.values]
    if not (missing and line.clock):
        return None
    what = joined(map(pattern_name, missing))
    share, p = sum(tests[name].share for name in missing), len(tests) * min(tests[name].p for name in missing)
    evidence = (
        f"Over {line.clock.name}, the residuals have {what}: {percent(min(share, 1))} of their variation ({p_text(p)})."
    )
    advice = "The model leaves that out, so its forecasts will miss it."
    if "terms" in model.own_options:
        terms = terms_source([*model.data.terms, *((Factor(name),) for name in missing)])
        advice = f"Add {joined(missing)}: {option_text('terms', terms)}."
    return Finding(PROBLEM if PROBLEM in results.values() else CAUTION, evidence, advice, is_cause=True)


def _in_order_of_time(model: Model, line: Timeline, residuals: Array) -> Finding | None:
    """The model's own test takes the rows as they stand, which tells nothing if they are shuffled."""
    times = line.times[model.data.used]
    moves = np.diff(times)
    if line.repeat or line.unit or model.data.cluster or not ((moves > 0).any() and (moves < 0).any()):
        return None
    correlation = clear_correlation(residuals[np.argsort(times)])
    if not (correlation > NEIGHBOURS and line.clock):
        return None
    evidence = f"In the order of {line.clock.name}, each residual follows the last (correlation {correlation:.2f})."
    return Finding(
        PROBLEM, evidence, f"Sort the rows by {line.clock.name}, and add {option_text('errors', 'newey-west')}."
    )


def _unused_ids(model: Model) -> Iterator[Variable]:
    """Words or whole numbers, in every row used, with two rows or more to a value on average."""
    for variable in model.data.spare.values() if model.data.replicates == 1 else ():
        values = variable.values[model.data.used]
        if not (values % 1).any() and FEWEST_IDS <= len(np.unique(values)) <= model.n / 2:
            yield variable


def _together(model: Model, variable: Variable, residuals: Array, tries: int) -> Finding | None:
    values, groups = np.unique_inverse(variable.values[model.data.used])
    test = likeness(groups, residuals, None if variable.levels else values)
    result = INFLATION.verdict(tries * test.p, test.inflation)
    if result == OK:
        return None
    evidence = (
        f"The residuals go together within each {variable.name} (correlation {test.correlation:.2f}, "
        f"{p_text(tries * test.p)}), so a standard error may need to be {number(test.inflation, 2)} times as large."
    )
    return Finding(result, evidence, cluster_advice(variable.name, len(values)), is_cause=True)


def cluster_advice(name: str, count: int) -> str:
    advice = f"Add {option_text('cluster', name)}, so that the tests and intervals allow for it."
    return advice + f" With only {count} of them, a term for {name} may serve better." * (count < VERY_FEW_CLUSTERS)


def _few_clusters(model: Model) -> Finding | None:
    cluster = model.data.cluster
    if not cluster or (count := len(cluster.levels)) >= FEW_CLUSTERS:
        return None
    evidence = (
        f"There are only {counted(count, 'cluster')} of {cluster.name}, so the clustered errors may be too small."
    )
    advice = (
        f"They need about {FEW_CLUSTERS} clusters or more. Until then, doubt any result that is only just significant."
    )
    return Finding(PROBLEM if count < VERY_FEW_CLUSTERS else CAUTION, evidence, advice)
