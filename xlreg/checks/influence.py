"""The line of the check card that asks whether one row carries the fit, or a conclusion."""

from typing import TYPE_CHECKING

import numpy as np

from xlreg.checks.residuals import LOOK_INTO
from xlreg.language.time_terms import SEASONS, Derived
from xlreg.numerics.distributions import critical_t, t_p
from xlreg.numerics.least_squares.influence import Influence
from xlreg.numerics.precise import quiet
from xlreg.results.card import CAUTION, OK, PROBLEM, PROBLEM_P, Finding
from xlreg.tables.residuals import ONE_ROW_DECIDES
from xlreg.wording import number, p_text

if TYPE_CHECKING:
    from xlreg.models.linear import LinearModel

SUSPECTS = 200  # the most influential rows are searched for one that changes a conclusion
ROBUST_CELLS = 2_000_000  # with robust errors each suspect costs a pass over the data, so much data allows fewer


def check_influence(model: "LinearModel", outlying: Influence) -> Finding:
    """`outlying` judges how far out a row lies."""
    findings = [finding for finding in (_pinned(model), _dominant(model, outlying), _decisive(model)) if finding]
    if not findings:
        count = _suspect_count(model)
        subject = "No single row" if count == model.fit.n else f"None of the {count} most influential rows"
        return Finding(OK, f"{subject} changes a slope's sign or significance.")
    worst = max(findings, key=lambda finding: finding.severity)
    return worst._replace(evidence=" ".join(finding.evidence for finding in findings))


def _pinned(model: "LinearModel") -> Finding | None:
    """A row that the fit passes through, whatever its y."""
    found = [
        _resting_on(model, position) for position in np.flatnonzero(model.fit.leverage > ONE_ROW_DECIDES)[:20].tolist()
    ]
    return max(found, key=lambda finding: finding.severity, default=None)


def _resting_on(model: "LinearModel", position: int) -> Finding:
    row, leverage = model.rows[position], model.fit.leverage[position]
    if level := _rare_level(model, position):
        evidence = f"So few rows have {level} that the fit must pass through row {row}."
        return Finding(CAUTION, evidence, "Gather more rows of that level, or merge it with a similar one.")
    # The far end of a curve always has a high leverage, so a Problem needs a row that is remote for a line too.
    # A factorial with no repeats passes through all its corners, of which there are at least four, by design.
    alone = leverage == 1 and np.count_nonzero(model.fit.leverage == 1) < 4
    remote = alone or model.plainest().column_fit.leverage[position] > ONE_ROW_DECIDES
    evidence = f"The fit rests on row {row}: with a leverage of {number(leverage)}, no other row can contradict it."
    return Finding(PROBLEM if remote else CAUTION, evidence, f"{LOOK_INTO.format(row)} Gather more data near it.")


def _rare_level(model: "LinearModel", position: int) -> str:
    """The row's levels, if they leave no more than one row to spare beyond the coefficients that are theirs."""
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


def _dominant(model: "LinearModel", outlying: Influence) -> Finding | None:
    """Cook's D above 1 is common in small, sound data sets, so a Problem also needs the row to be an outlier."""
    distances = model.influence.cooks_d
    positions = np.flatnonzero(distances > 1)
    if not len(positions):
        return None
    outliers = positions[t_p(outlying.external[positions], model.fit.df - 1) < PROBLEM_P]
    position = max(outliers if len(outliers) else positions, key=distances.__getitem__)
    (column,), (change,) = model.influence.most_moved(np.array([position]), model.outermost_columns)
    row, before = model.rows[position], model.fit.coefficients[column]
    evidence = (
        f"Row {row} pulls the fit towards itself (Cook's D {number(distances[position])}): without it, "
        f"the coefficient of {model.names[column]} would be {number(before + change)}, not {number(before)}."
    )
    return Finding(PROBLEM if len(outliers) else CAUTION, evidence, LOOK_INTO.format(row), int(position))


def _suspect_count(model: "LinearModel") -> int:
    affordable = max(3, ROBUST_CELLS // (model.fit.n * model.fit.rank)) if model.sandwich else SUSPECTS
    return min(SUSPECTS, affordable, model.fit.n)


def _is_season(model: "LinearModel", column: int) -> bool:
    names = [part.column for part in model.design.columns[column]]
    return all(isinstance(name, Derived) and name.function in SEASONS for name in names)


@quiet
def _decisive(model: "LinearModel") -> Finding | None:
    """A row without which a slope changes its significance or its sign.

    The slope of a term inside a product is that where the other variable is zero, so it is no conclusion. Nor is
    the gap between January and one other month, which is there only to take the season out.
    """
    fit, inference = model.fit, model.inference
    slopes = [column for column in model.outermost_columns if not _is_season(model, column)]
    pull = np.fmax(model.influence.cooks_d, 0) + np.fmax(1 - model.influence.shrinkage, 0)
    suspects = np.argpartition(pull, -_suspect_count(model))[-_suspect_count(model) :]
    changes, errors = model.influence.without(suspects)
    t = (fit.coefficients + changes) / (inference.robust_errors_without(suspects) if inference.sandwich else errors)
    t, before, alpha = t[:, slopes], model.t[slopes], 1 - model.options.level
    df = model.df if model.data.cluster else fit.df - 1
    significant = model.p[slopes] <= alpha
    crossed = np.where(significant, np.abs(t) < (bar := critical_t(df, model.options.level)), np.abs(t) >= bar)
    flipped = t * before < 0
    weight = (2 * (crossed | flipped & significant) + flipped) * 1e6 + np.minimum(np.abs(t - before), 1e5)
    weight = np.where((crossed | flipped) & ~np.isnan(before), weight, 0)
    if not weight.any():
        return None

    suspect, slope = np.unravel_index(weight.argmax(), weight.shape)
    row, name = model.rows[suspects[suspect]], model.names[slopes[slope]]
    chances = f"({p_text(float(t_p(t[suspect, slope], df)))}; now {p_text(model.p[slopes][slope])})"
    happenings = ["change sign"] * bool(flipped[suspect, slope])
    happenings += [f"{'stop being' if significant[slope] else 'become'} significant"] * bool(crossed[suspect, slope])
    evidence = f"Without row {row}, {name} would {' and '.join(happenings)} {chances}."
    if not (significant[slope] or crossed[suspect, slope]):
        return Finding(OK, f"{evidence} It is not significant either way.")
    return Finding(
        CAUTION, evidence, f"{LOOK_INTO.format(row)} Say in your results that this conclusion depends on it."
    )
