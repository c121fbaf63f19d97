"""The line of the card that asks whether one row carries the fit, or a conclusion.

Leaving a row out has no closed form here. So one step of the search picks the suspects, and the worst are refitted.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

import numpy as np

from xlreg.numerics.distributions import f_p, t_p
from xlreg.numerics.likelihood.adequacy import Departure
from xlreg.numerics.likelihood.fit import LikelihoodFit, NoConvergence
from xlreg.numerics.precise import Array, lengths
from xlreg.results.card import CAUTION, NOT_TESTED, OK, PROBLEM, PROBLEM_P, Finding
from xlreg.spelling import option_text
from xlreg.tables.residuals import ONE_ROW_DECIDES
from xlreg.wording import number, p_text

if TYPE_CHECKING:
    from xlreg.models.generalized.model import GeneralizedModel

SUSPECTS = 3  # each costs a refit
MOST_WORK = 200_000_000  # rows times squared coefficients, past which only the worst suspect is refitted
LEAST_MOVE = 0.25  # in standard errors. A p that crosses 0.05 on less than this was on the line anyway.


def check_influence(model: "GeneralizedModel", scatter: Departure) -> Finding:
    fit = model.fit
    if fit.df < 2 or fit.separated.all():
        return Finding(NOT_TESTED, "The model can fit every row, or nearly so, whatever their outcomes.")
    # A weight stands for so many rows alike, and it is one of them that is left out.
    times = np.ones(fit.n) if model.weights is None else np.maximum(model.weights, 1)
    leverage = fit.leverage / times
    # How far each row moves the coefficients, in squared standard errors
    distances = fit.pearson_residuals**2 / times * leverage / (1 - leverage) ** 2
    distances = np.where((leverage < ONE_ROW_DECIDES) & ~fit.separated, distances, 0) / np.fmax(scatter.size, 1)
    count = SUSPECTS if fit.n * fit.rank**2 < MOST_WORK else 1
    suspects = [row for row in np.argsort(-distances)[:count].tolist() if distances[row] > LEAST_MOVE**2]
    findings = [finding for row in suspects for finding in _without(model, row, times[row], distances[row] / fit.rank)]
    fine = Finding(OK, "No single row changes a conclusion.")
    return max([fine, *findings], key=lambda finding: finding.severity)


def _without(model: "GeneralizedModel", position: int, times: float, cooks_d: float) -> Iterator[Finding]:
    fit, row, columns = model.fit, model.rows[position], model.outermost_columns
    kept = np.ones(fit.n)
    kept[position] = 1 - 1 / times
    rest = np.flatnonzero(kept)
    advice = f"Check row {row} for a mistake. {option_text('exclude', int(row))} shows the fit without it."
    with suppress(NoConvergence):
        other = LikelihoodFit(
            [column.part(rest) for column in fit.x], fit.counts.weighted(kept).part(rest), fit.intercept
        )
        before, after = model.coefficients.values[columns], model.in_own_units(other.coefficients)[columns]
        moves = np.nan_to_num(np.abs(after - before) / model.standard_errors[columns])
        if cooks_d > 1 or moves.max() > 2:
            at = int(moves.argmax())
            evidence = (
                f"Row {row} pulls the fit towards itself: without it, the coefficient of {model.names[columns[at]]} "
                f"would be {number(after[at])}, not {number(before[at])}."
            )
            yield Finding(PROBLEM if _is_outlier(model, other) else CAUTION, evidence, advice, position, True)

        p, alpha = _p_values(model, other)[columns], 1 - model.options.level
        crossed = ((p <= alpha) != (model.p[columns] <= alpha)) & ~np.isnan(p) & (moves > LEAST_MOVE)
        for at in np.flatnonzero(crossed & (other.is_separated == fit.is_separated))[:1].tolist():
            change = f"would {'become' if p[at] <= alpha else 'stop being'} significant"
            chances = f"{p_text(p[at])}; now {p_text(model.p[columns[at]])}"
            evidence = f"Without row {row}, {model.names[columns[at]]} {change} ({chances})."
            yield Finding(CAUTION, evidence, f"{advice} Say that this conclusion depends on it.", position)


def _is_outlier(model: "GeneralizedModel", without: LikelihoodFit) -> bool:
    """By the fall in the deviance, beside the scatter of the other rows if that is the larger."""
    can_scatter = np.any(model.counts.single_trial_share < 1) and model.weights is None
    scatter = without.dispersion if can_scatter and without.dispersion > 1 else 1.0
    gain = (model.deviance - without.deviance) / scatter
    return bool(f_p(max(gain, 0), 1, without.df if scatter > 1 else np.inf) < PROBLEM_P / 5)


def _p_values(model: "GeneralizedModel", other: LikelihoodFit) -> Array:
    """Errors that are not classical are taken to stay the same multiple of the classical ones."""
    before, after = (lengths(model.in_own_units(fit.root)) for fit in (model.fit, other))
    errors = model.standard_errors * after / before
    return np.asarray(t_p(model.in_own_units(other.coefficients) / errors, model.df))
