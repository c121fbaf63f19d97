"""The model that a report proposes for a series, when it is given no terms: a trend, a season, and perhaps ln."""

from dataclasses import replace

import numpy as np

from xlreg.design.time.derived_columns import TimeTerms
from xlreg.design.time.patterns import pattern_name, time_patterns
from xlreg.design.time.timeline import Timeline, dated_timeline
from xlreg.finding.selection import Selection
from xlreg.language.terms import Factor, derived_in, terms_source
from xlreg.language.time_terms import derived
from xlreg.models.kinds import kind_of
from xlreg.numerics.precise import Array
from xlreg.options import Options
from xlreg.reading.dataset import Dataset
from xlreg.results.card import CAUTION_P
from xlreg.spelling import option_text
from xlreg.tasks.forecast.validation import rows_to_test
from xlreg.tasks.task import proposing
from xlreg.wording import joined

CLEARLY_LIKELIER = 3  # in log likelihood: twenty times, which Kass and Raftery call strong evidence


def propose_terms(selection: Selection, data: Dataset) -> Selection | None:
    options, asked = selection.options, selection.questions
    if isinstance(options.terms, str) or options.curve or data.absorbed or not data.y:
        return None
    line = dated_timeline(data) or dated_timeline(_with_counter_as_trend(data) if asked.ahead else data)
    if not (line and line.clock):
        return None
    timed = {line.clock.name, line.clock.year, *derived_in(data.terms)}
    others = [term for term in data.terms if not timed & {factor.column for factor in term}]
    if others and not asked.ahead:  # a baseline with a trend of its own would take the credit for a saving
        return None

    y = np.where(data.used, data.every_row[data.y.name].values, np.nan)
    if asked.validate:  # the test rows must not choose the model that they judge
        y[rows_to_test(TimeTerms(line.data), asked.validate if isinstance(asked.validate, int) else None)] = np.nan
    use_ln = len(others) == bool(line.unit) and _may_take_ln(data, options) and _ln_is_likelier(line, y)
    patterns = time_patterns(line, np.log(y) if use_ln else y)
    added = [name for name, test in patterns.tests.items() if test.p < CAUTION_P] if patterns else []
    if not others or line.clock.name in data.predictors:  # time was a predictor already, or is the only one to be had
        added = list(dict.fromkeys([derived("trend", line.clock.name), *added]))
    if not added:
        return None

    chosen = {"terms": terms_source([*others, *((Factor(name),) for name in added)])}
    chosen |= {"transform": "ln"} if use_ln else {}
    note = (
        f"The model has {joined(map(pattern_name, added))}{', in percentages, which fit better' * use_ln}. That is "
        f"{' with '.join(option_text(*option) for option in chosen.items())}; give your own terms to change it."
    )
    return proposing(selection, note, **chosen)


def _with_counter_as_trend(data: Dataset) -> Dataset:
    """Asked for more periods, a lone predictor that goes up by 1 in every row can only be counting them."""
    name, *others = data.predictors or [""]
    counts = name and not others and not data.predictors[name].levels
    if counts and (np.diff(data.every_row[name].values) == 1).all():
        return replace(data, terms=((Factor(derived("trend", name)),),))
    return data


def _may_take_ln(data: Dataset, options: Options) -> bool:
    is_plain = options.intercept and options.through is None and not (options.transform or options.weights)
    return bool(is_plain and kind_of(data, options) == "linear" and data.y and (data.y.values > 0).all())


def _ln_is_likelier(line: Timeline, y: Array) -> bool:
    """As Box and Cox compare them: in y's own units. Rows of one period are averaged first."""
    known = ~np.isnan(y + line.times)
    which = np.unique_inverse(line.times[known]).inverse_indices
    means = np.full(len(y), np.nan)
    means[known] = (np.bincount(which, y[known]) / np.bincount(which))[which]
    plain, logs = time_patterns(line, means), time_patterns(line, np.log(means))
    stretch = (np.log(means[known]) / np.bincount(which)[which]).sum()
    return bool(plain and logs and logs.log_likelihood - stretch > plain.log_likelihood + CLEARLY_LIKELIER)
