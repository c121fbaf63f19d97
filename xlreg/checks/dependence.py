"""Do the rows go together, in time or within an ID?

These checks look at the whole table, as the dates or the IDs are seldom among the predictors.
"""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from xlreg.checks.consequences import narrowness
from xlreg.checks.faults import BELOW_A_PROBLEM, NEGLIGIBLE, Fault, Remedy, remedy, tested
from xlreg.checks.residuals import evened_fit, residual_fit, untestable
from xlreg.checks.row_order import in_sorted_order, may_be_periods
from xlreg.design.time.patterns import pattern_name, time_patterns
from xlreg.design.time.timeline import dated_timeline
from xlreg.language.random_effects import RandomEffect
from xlreg.language.terms import FUNCTIONS, Factor, derived
from xlreg.models.kinds import model_of
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.numerics.clusters import intraclass_correlation, own_slopes, slope_dependence
from xlreg.numerics.distributions import t_p
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.precise import Array
from xlreg.numerics.sandwich import Sandwich
from xlreg.reading.dataset import Variable
from xlreg.results.card import CAUTION, CAUTION_P, NOT_TESTED, OK, PROBLEM, PROBLEM_P, Finding
from xlreg.results.thresholds import SIGNIFICANT
from xlreg.wording import counted, joined, p_text, percent

PATTERN = 0.3  # the share of the residuals' variation that matters in itself, as for a bend
FOLLOWING = 0.8  # likewise, the correlation of neighbours
MOST_FOLLOWING = 0.9  # to which that is raised for its bias
FEWEST_IDS = 6  # fewer are a category that was left out of the terms on purpose
LIKE_AN_ID = 0.3  # the correlation within a few more, which may also have been left out on purpose
# Below about 30 clusters, 95% intervals cover too seldom, and below 10 far too seldom (Cameron and Miller, 2015).
FEW_CLUSTERS, VERY_FEW_CLUSTERS = 30, 10


def check_trend_and_season(model: Model) -> Fault | None:
    """The line appears only where the model misses one."""
    line = dated_timeline(model.data)
    if not (line and line.clock and "terms" in model.own_options) or untestable(model):
        return None
    found = time_patterns(line, model.lined_up(_residuals(model)))
    missing = [
        name
        for name, test in found.items()
        if len(found) * test.p < CAUTION_P and test.share > NEGLIGIBLE * PATTERN and name not in model.values
    ]
    if not missing:
        return None
    share, p = min(1, sum(found[name].share for name in missing)), len(found) * min(found[name].p for name in missing)
    what = joined(map(pattern_name, missing))
    evidence = f"Over {line.clock.name}, the residuals have {what}: {percent(share)} of their variation ({p_text(p)})."
    cure = remedy(f"With {joined(missing)} added", {}, [*model.data.terms, *((Factor(name),) for name in missing)])
    advice = "The model leaves that out, so its forecasts will miss it."
    return Fault(evidence, p, share / PATTERN, advice, lambda sample: [] if model.options.curve else [cure])


def _residuals(model: Model) -> Array:
    return residual_fit(model).weighted_residuals / float(residual_fit(model).s)


def check_independence(model: Model) -> Finding | Fault | None:
    """Only least squares has the line in any case. Other models get it where something is amiss."""
    if not model.has_errors:
        return None
    is_standing = isinstance(model, LeastSquaresModel)
    if model.data.cluster:
        fewest = min(model.data.roles["cluster"], key=lambda each: len(each.levels))
        return _few_clusters(fewest) or (Finding(OK, model.errors_note) if is_standing else None)
    if finding := untestable(model):
        return finding if is_standing else None
    found = _within_absorbed(model) if model.data.absorbed else _within_ids(model) or _from_row_to_row(model)
    return found if is_standing or isinstance(found, Fault) else None


def _few_clusters(cluster: Variable) -> Finding | None:
    if (count := len(cluster.levels)) >= FEW_CLUSTERS:
        return None
    evidence = f"There are only {counted(count, 'cluster')} of {cluster.name}, so their errors may be too small."
    advice = f"They need about {FEW_CLUSTERS} clusters. Until then, doubt any result that is only just significant."
    return Finding(PROBLEM if count < VERY_FEW_CLUSTERS else CAUTION, evidence, advice)


def _within_ids(model: Model) -> Fault | None:
    """An ID is an unused column of words or whole numbers, with two rows or more to a value on average."""
    spare = (each.at(model.data.used) for each in model.data.spare.values() if _may_be_id(model, each))
    found = []
    for variable in spare if model.data.replicates == 1 else ():
        values, groups = np.unique_inverse(variable.values)
        test = intraclass_correlation(groups, _residuals(model), None if variable.levels else values)
        found.append((test, replace(variable, values=groups.astype(float), levels=tuple(map(str, values)))))
    if not found:
        return None
    test, ids = min(found, key=lambda each: each[0].p)
    p = len(found) * test.p
    evidence = f"The residuals go together within each {ids.name} (correlation {test.correlation:.2f}, {p_text(p)})."
    is_large = test.inflation > 1.1 if len(ids.levels) >= VERY_FEW_CLUSTERS else test.correlation > LIKE_AN_ID

    def variances(pulls: Array) -> Array:
        """Return Moulton's (1986) factor."""
        sums = np.array([np.bincount(ids.values.astype(np.intp), row) for row in pulls])
        return np.asarray(1 + test.correlation * (np.vecdot(sums, sums) - 1))

    if not (is_large and p <= SIGNIFICANT):
        return None
    fault = _clustering(model, ids, evidence, p, test.correlation / FOLLOWING)
    fault = fault._replace(narrowness=partial(narrowness, model, variances))
    return fault if fault.is_evident else None


def _may_be_id(model: Model, variable: Variable) -> bool:
    """Numbers are amounts if they all go in larger steps than 1, as an engine's speeds do.

    So are those that are scattered down the table and that y rises or falls with, as it may with a length in whole mm.
    """
    column = variable.values[model.data.used]
    values, groups = np.unique_inverse(column)
    if (values % 1).any() or not FEWEST_IDS <= len(values) <= model.n / 2:
        return False
    if variable.levels:
        return True
    r = np.corrcoef(values, np.bincount(groups, _residuals(model)) / np.bincount(groups))[0, 1]
    has_trend = t_p(r * np.sqrt((len(values) - 2) / (1 - r * r)), len(values) - 2) < PROBLEM_P
    is_scattered = np.count_nonzero(np.diff(column)) > 2 * len(values)
    return math.gcd(*map(int, np.diff(values))) == 1 and not (has_trend and is_scattered)


def _clustering(model: Model, ids: Variable, evidence: str, p: float, size: float) -> Fault:
    """Few clusters would bring a fault of their own, so those get a random effect, or else a term each."""

    def clustered(whole: Model) -> Model:
        options = replace(whole.options, cluster=ids.name, errors="classical", lags=None)
        return type(whole)(whole.data.with_role("cluster", ids), options)

    def with_term(whole: Model) -> Model:
        data = replace(whole.data, predictors=whole.data.predictors | {ids.name: ids}, terms=terms)
        return type(whole)(data, whole.options)

    cleared = {"errors": "", "lags": ""} if model.options.errors != "classical" else {}
    cure = Remedy(f"Allowing for each {ids.name}", {"cluster": ids.name, **cleared}, clustered)
    if len(ids.levels) < VERY_FEW_CLUSTERS and not (model.data.absorbed or model.options.curve):
        terms = (*model.data.terms, (Factor(ids.name, "factor"),))
        cure = remedy(f"With a term for {ids.name}", {}, terms)._replace(refit=with_term)
    if model.key == "mixed" or (model.key == "linear" and len(ids.levels) < FEW_CLUSTERS):
        cure = _random_effect(model, ids)
    advice = f"Predictions for a known {ids.name} would be closer with a term for it."
    return Fault(evidence, p, min(size, BELOW_A_PROBLEM), advice, lambda sample: [cure])


def _random_effect(model: Model, ids: Variable) -> Remedy:
    """The remedy has a slope too, where the levels differ in one."""
    numbers = {name: model.values[name] for name in model.numeric if name in model.data.x_columns}
    slopes = own_slopes(ids.values.astype(np.intp), numbers, _residuals(model))
    effect = RandomEffect((ids.name,), slopes.name if slopes.p < SIGNIFICANT else "")
    random = " + ".join(filter(None, [model.options.random, effect.source]))

    def refit(whole: Model) -> Model:
        data = replace(whole.data, every_row={**whole.data.every_row, ids.name: model.data.spare[ids.name]})
        data = data.with_role("random", *whole.data.roles.get("random", ()), ids)
        if effect.slope:
            data = data.with_role("slopes", *data.roles.get("slopes", ()), data.predictors[effect.slope])
        return model_of(data, replace(whole.options, random=random, errors="classical", lags=None))

    cleared = {"errors": "", "lags": ""} if model.options.errors != "classical" else {}
    return Remedy(f"Allowing for each {ids.name}", {"random": random, **cleared}, refit)


def _within_absorbed(model: Model) -> Finding | Fault:
    """Residuals add up to zero in each level, which upsets Durbin and Watson. So this asks about the slopes."""
    fit, ids = residual_fit(model), max(model.data.absorbed, key=lambda each: len(each.levels))
    if not fit.model_df:
        return Finding(NOT_TESTED, "No term has a coefficient.")
    slopes = fit.combined(fit.root[fit.kept[1:]])
    p, times = slope_dependence(ids.values.astype(np.intp), slopes, fit.weighted_residuals)
    if np.isnan(p):
        return Finding(NOT_TESTED, f"There are too few levels of {ids.name}, or rows in each, to compare.")
    evidence = f"Within each {ids.name}, the residuals still go together ({p_text(p)})."
    if p < CAUTION_P and model.options.errors == "newey-west":
        return Finding(OK, f"{evidence} The newey-west errors allow for that.")
    fault = _clustering(model, ids, evidence, p, 2 * (times - 1))
    return tested(fault, f"Within each {ids.name}, the residuals look unrelated", "a link between them", p_text(p))


def _from_row_to_row(model: Model) -> Finding | Fault | None:
    """The rows are taken in the order of the table's dates if it has one series, and else as the rows stand."""
    fit, line = evened_fit(model), dated_timeline(model.data)
    times = line.times[model.data.used] if line and not (line.repeat or line.unit) else None
    if times is None and not isinstance(model, LeastSquaresModel):
        return None
    is_shuffled = times is not None and np.ptp(np.sign(np.diff(times))) > 0
    order = np.argsort(times) if times is not None and is_shuffled else slice(None)
    test = tests.serial_correlation(fit.on_rows(order) if is_shuffled else fit)
    figures = f"Durbin-Watson {test.statistic:.2f}, {p_text(test.p)}"
    evidence = f"Each residual tends to {'follow' if test.size > 0 else 'oppose'} the one before it ({figures})."
    sorting = "If they are sorted by something else, that may belong in the model."
    advice = _lag_advice(model) if times is not None else f"If the rows are in time order, they drift. {sorting}"
    cure = f"If the rows are in time order, use {{}}. {sorting}" if times is None else f"Use {{}}. {advice}".rstrip()

    def variances(pulls: Array) -> Array:
        """Treat each series of pulls as a first-order autoregression. A fit takes up some of the errors' drift."""
        follows = min(test.size + (2 + 4 * test.size) / fit.df, max(test.size, MOST_FOLLOWING))
        both = follows * np.vecdot(pulls[:, order][:, 1:], pulls[:, order][:, :-1])
        return np.asarray((1 + both) / (1 - both))

    size, remedies = abs(test.size) / FOLLOWING, [_newey_west(model, test.size, cure)]
    fault = Fault(evidence, test.p, size, advice, lambda sample: remedies, partial(narrowness, model, variances))
    if model.options.errors == "newey-west" and fault.is_evident:
        return Finding(OK, f"{evidence} The newey-west errors allow for that.")
    if times is None and fault.is_evident and (name := in_sorted_order(model)) and not may_be_periods(model):
        sorted_by = f"The rows are sorted by {name}, so their order need not be that of time ({figures})."
        return Finding(NOT_TESTED, f"{sorted_by} To test them as a series, give their dates too.")
    return tested(fault, "Neighbouring rows' residuals look unrelated", "a link between neighbouring rows", figures)


def _newey_west(model: Model, follows: float, advice: str) -> Remedy:
    """The usual number of lags is too few for errors that drift far. Andrews (1991) gives the number for those."""
    wanted = 1.1447 * (4 * follows**2 / max(1 - follows**2, 1e-9) ** 2 * model.n) ** (1 / 3)
    lags = int(np.fmin(wanted, model.n / 4))
    more = {"lags": lags} if follows > 0 and lags > 2 * Sandwich("newey-west").lags_for(model.n) else {}
    return remedy("Allowing for that", {"errors": "newey-west", **more}, advice=advice)


def _lag_advice(model: Model) -> str:
    lag = derived("lag", model.y.name, 1)
    if model.key != "linear" or lag in model.values:
        return "Trust the intervals of its forecasts less."
    function = model.options.transform if model.options.transform in FUNCTIONS else ""
    return f"For closer forecasts, add the term {Factor(lag, str(function)).source}."
