"""Does a row lie too far out, and does one row carry the fit or a conclusion?"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from xlreg import limits
from xlreg.checks.consequences import told_columns
from xlreg.checks.faults import MATTERS, NEGLIGIBLE, NOTICEABLE, Fault, Remedy
from xlreg.checks.residuals import assumes_normal_errors, evened_fit, residual_fit, residual_influence, untestable
from xlreg.checks.spread_and_normality import for_wild_rows
from xlreg.design.experiments import is_designed
from xlreg.models.model import Model, Quantity
from xlreg.models.terms_model import TermsModel
from xlreg.numerics.distributions import t_p
from xlreg.numerics.least_squares import assumptions as tests
from xlreg.numerics.least_squares.influence import Influence
from xlreg.reading.left_out import Cause, Reason, row_spans
from xlreg.results.card import CAUTION, CAUTION_P, OK, PROBLEM, PROBLEM_P, Finding
from xlreg.spelling import option_text
from xlreg.tables.residuals import ONE_ROW_DECIDES, OUTLYING
from xlreg.wording import number, p_text, shortened

WILD, WILD_SHARE = 8, 0.01  # in standard errors, or of the residuals' variation: either is worth a look in itself
MOST_WILD = 5  # rows that are left out together
LOOK_INTO = "Look into {0}: check how {1} was measured and typed, and whether it is a different kind of case."


def check_outliers(model: Model) -> Finding | Fault | None:
    if not assumes_normal_errors(model):
        return None
    if finding := untestable(model):
        return finding
    influence = residual_influence(model) if evened_fit(model) is residual_fit(model) else Influence(evened_fit(model))
    test, position = tests.largest_outlier(influence)
    row, side = _named(model, position), "above" if test.statistic > 0 else "below"
    distance = f"{number(abs(test.statistic))} standard errors {side}" if np.isfinite(test.statistic) else side
    where = f"lies {distance} the fit of the other rows ({p_text(test.p)}, allowing for {model.n:,} rows)."
    if not test.p < CAUTION_P:
        is_listed = model.influence and (np.abs(model.influence.studentized) > OUTLYING).any()  # by REG.UNUSUAL
        claim = "Chance could explain the outlying rows" if is_listed else "None stands out"
        return Finding(OK, f"{claim}. The furthest, row {row}, {where}")
    furthest = np.argsort(-np.nan_to_num(np.abs(influence.studentized)))[:MOST_WILD]
    wild = furthest[model.n * t_p(influence.studentized[furthest], residual_fit(model).df - 1) < CAUTION_P]
    size = NOTICEABLE if abs(test.statistic) >= WILD or test.size >= WILD_SHARE else NEGLIGIBLE
    return _about_rows(model, np.union1d(wild, [position]), f"Row {row} {where}", test.p, size)


def _named(model: Model, position: int) -> str:
    """Give a row's number, and its label if the table has one, as in "38 (Providence)"."""
    row, (label,) = model.rows[position], model.data.labels_of(model.rows[[position]])
    return str(row) if label.removeprefix("Row ") == str(row) else f"{row} ({shortened(label)})"


def _about_rows(model: Model, positions: NDArray[np.intp], evidence: str, p: float, size: float) -> Fault:
    """The advice is to look into them. Leaving them out only shows what they do."""
    rows = row_spans(model.rows[positions])
    gone = np.union1d(model.data.left_out_for(Cause.EXCLUDED), np.flatnonzero(model.data.used)[positions])
    mask = np.isin(np.arange(model.n), positions)

    def refit(whole: Model) -> Model:
        weights = whole.data.weights
        if weights and whole.quantity is not Quantity.MEASUREMENT and (weights.values[positions] > 1).all():
            # A weight stands for so many rows alike, and it is one of them that is left out.
            data = whole.data.with_role("weights", replace(weights, values=weights.values - mask))
        else:
            data = whole.data.without(Reason(Cause.EXCLUDED, "excluded"), mask)
        return type(whole)(data, whole.options)

    advice = LOOK_INTO.format(rows, "it" if len(positions) == 1 else "each")
    if len(positions) == 1 and for_wild_rows(model):
        advice += f" If it is real, {option_text('model', 'robust')} keeps it from steering the fit."
    without = Remedy(f"Without {rows}", {"exclude": model.data.exclude_text(gone)}, refit, advice)
    robust = for_wild_rows(model, f"{advice} If they are real, use {{}}.") if len(positions) > 1 else []
    return Fault(evidence, p, size, advice, lambda sample: [*robust, without])


def check_influence(model: Model) -> Finding | Fault | None:
    if not (isinstance(model, TermsModel) and model.influence):
        return None
    if finding := untestable(model):
        return finding
    pinned, dominant = _pinned(model), _dominant(model)
    if dominant and dominant.p < PROBLEM_P:
        return dominant
    if pinned:
        return Fault(pinned.evidence, 0, MATTERS, pinned.advice) if pinned.result == PROBLEM else pinned
    if not (fault := dominant or _decisive(model)):
        return Finding(OK, "No single row changes a conclusion.")
    if fault.p >= PROBLEM_P and is_designed(model.data):
        return Finding(OK, "Each run of a designed experiment is meant to count, and none is wild.")
    return fault


def _dominant(model: TermsModel) -> Fault | None:
    """Cook's D above 1 is common in small, sound data sets, so a Problem also needs the row to be an outlier."""
    assert model.influence
    distances, leverage = model.influence.cooks_d, model.influence.leverage
    if model.quantity is not Quantity.MEASUREMENT:
        if model.weights is not None:  # it is one of a row's cases that is judged
            distances = distances * ((1 - leverage) / (np.maximum(model.weights, 1) - leverage)) ** 2
        # Counts that all scatter too much make every row look wild.
        distances = distances / max(1, evened_fit(model).s ** 2 / model.dispersion)
    if not len(positions := np.flatnonzero(distances > 1)):
        return None
    chances = t_p(Influence(evened_fit(model)).studentized[positions], model.residual_df - 1)
    at = max(range(len(positions)), key=lambda at: (chances[at] < PROBLEM_P, distances[positions[at]]))
    row, distance = _named(model, positions[at]), number(distances[positions[at]])
    evidence = f"Row {row} pulls the fit towards itself (Cook's D {distance})."
    return _about_rows(model, positions[[at]], evidence, chances[at], NOTICEABLE)


def _decisive(model: TermsModel) -> Fault | None:
    """Return the row that seems likeliest to change a slope's significance. A refit then tells whether it does."""
    influence, columns = model.influence, told_columns(model)
    assert influence
    pull = np.nan_to_num(influence.cooks_d + influence.studentized**2 / model.n)
    suspects = np.argsort(-pull)[: limits.SUSPECT_ROWS]
    changes, outlying = influence.changes_without(suspects)[:, columns], influence.studentized[suspects, None]
    is_measured, df = model.quantity is Quantity.MEASUREMENT, model.residual_df
    shrinkage = np.sqrt(df / (df - 1 + outlying**2)) if is_measured else 1
    errors = np.hypot(model.standard_errors[columns] * shrinkage, changes / outlying)
    after, before = np.abs(model.coefficients.values[columns] + changes) / errors, np.abs(model.t[columns])
    moves = np.where((after > model.critical_t) != (before > model.critical_t), np.abs(after - before), 0)
    if not np.nan_to_num(moves).any():
        return None
    position = suspects[[np.nan_to_num(moves).max(axis=1).argmax()]]
    return _about_rows(model, position, f"Row {_named(model, position[0])} counts most towards a conclusion.", 1, 0)


def _pinned(model: TermsModel) -> Finding | None:
    """Tell of a row that the fit passes through, whatever its y."""
    assert model.influence
    if model.quantity is not Quantity.MEASUREMENT or model.data.absorbed:
        return None
    positions = np.flatnonzero(model.influence.leverage > ONE_ROW_DECIDES)[:20].tolist()
    found = [_resting_on(model, position, model.influence.leverage) for position in positions]
    worst = max(found, key=lambda finding: finding.severity, default=None)
    return None if worst and worst.result == CAUTION and is_designed(model.data) else worst


def _resting_on(model: TermsModel, position: int, leverage: NDArray[np.float64]) -> Finding:
    row = f"row {model.rows[position]}"
    if level := _rare_level(model, position):
        evidence = f"So few rows have {level} that the fit must pass through {row}."
        return Finding(CAUTION, evidence, "Gather more rows of that level, or merge it with a similar one.")
    # The far end of a curve always has a high leverage, so a Problem needs a row that is remote for a line too.
    # A factorial with no repeats passes through all its corners, of which there are at least four, by design.
    is_alone = leverage[position] == 1 and np.count_nonzero(leverage == 1) < 4
    is_remote = is_alone or model.plainest().column_fit.leverage[position] > ONE_ROW_DECIDES
    evidence = f"The fit rests on {row}: with a leverage of {number(leverage[position])}, no other can contradict it."
    advice = f"{LOOK_INTO.format(row, 'it')} Gather more data near it."
    return Finding(PROBLEM if is_remote else CAUTION, evidence, advice)


def _rare_level(model: TermsModel, position: int) -> str:
    """Return the row's levels, if they leave no more than one row to spare beyond the coefficients that are theirs."""
    design = model.design
    for term in design.terms:
        names = {factor.column for factor in term if design.is_category(factor)}
        own = sum(names <= {factor.column for factor in other} for other in design.terms)
        alike = np.all([model.values[name] == model.values[name][position] for name in names], axis=0)
        if names and alike.sum() <= own + 1:
            levels = (level for name in sorted(names) for level in design.levels[name])
            return " with ".join(level.label for level in levels if level.value == model.values[level.column][position])
    for name, values in model.values.items():
        others = np.delete(values, position)
        if len(model.values) > 1 and values[position] != others.min() == others.max():  # a flag for this row alone
            return f"{name}={model.shown(name, values[position])}"
    return ""
