"""Each sample's x, from its responses."""

from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.errors import listed, quoted
from xlreg.models.model import Model
from xlreg.numerics import calibration
from xlreg.numerics.precise import Array, quiet
from xlreg.reading.samples import Samples, read_samples
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory
from xlreg.results.table import Column, Table, as_value
from xlreg.tasks.calibrate.response_curve import ResponseCurve
from xlreg.wording import joined, notes, number

DISCORDANT = 10  # replicates are in doubt that differ by ten times S, and a tenth of the standards' span
MOST_CV = 20  # percent, as in ICH M10 for binding assays


@quiet
def samples_table(model: Model, new_y: Range, band: str = "prediction", with_cv: bool = False) -> Table:
    """Each row of new_y holds one sample's replicates. The interval inverts the prediction or the confidence band."""
    curve, samples = ResponseCurve(model, "CALIBRATE"), read_samples(model.data, new_y, model.options)
    scaled = model.forward(samples.responses)
    given, scaled = (np.where(np.isfinite(scaled), each, np.nan) for each in (samples.responses, scaled))
    replicates = np.isfinite(given).sum(axis=1)
    unread = _unread_notes(model, samples, given)
    responses = np.nansum(scaled, axis=1) / replicates
    readings = curve.read(responses)
    estimates, scatter = readings.estimates, model.predict({curve.name: readings.estimates}).scatter

    is_of_a_mean = scatter is None or band == "confidence"
    weighable = np.full(len(given), True) if scatter is None else ~np.isnan(scatter) | is_of_a_mean
    weighable |= model.residual_df == 0
    counts = np.full(len(given), np.inf) if is_of_a_mean else replicates
    lower, upper = _interval(curve, np.where(weighable, estimates, np.nan), responses, counts)
    unbounded = np.where(weighable, "The interval has no bound", "No interval: this point's weight is unknown")
    remarks = [
        unread,
        _replicate_notes(model, scaled, scatter),
        _reading_notes(curve, readings, responses, np.array(unread) == ""),
        [""] * len(given) if is_of_a_mean else _limit_notes(curve, np.where(np.isnan(upper), np.nan, estimates)),
        np.where(np.isnan(lower + upper) & ~np.isnan(estimates), unbounded, "").tolist(),
    ]
    columns: dict[Field, Column] = {
        glossary.POINT: samples.names or np.arange(1, len(given) + 1),
        glossary.RESPONSE: np.where(replicates == 1, np.nansum(given, axis=1), model.back(responses)),
        laboratory.ESTIMATE: estimates,
        laboratory.LOWER_X: lower,
        laboratory.UPPER_X: upper,
    }
    further: dict[Field, Column] = {}
    if (factors := samples.dilutions) is not None:
        unreadable = "No result: write the dilution as a factor of 1 or more, such as 10 or 1:10"
        remarks.append(np.where(np.isnan(factors), unreadable, "").tolist())
        further = {
            laboratory.DILUTION: factors,
            laboratory.RESULT: estimates * factors,
            laboratory.RESULT_LOWER: lower * factors,
            laboratory.RESULT_UPPER: upper * factors,
        }
    if (nominal := samples.nominal) is not None:
        results = estimates if factors is None else estimates * factors
        further[laboratory.NOMINAL] = _where(~np.isnan(nominal), nominal)
        further[laboratory.RECOVERY] = _where(np.abs(nominal) > 0, 100 * results / nominal)
    if with_cv and replicates.max() > 1:
        further[laboratory.CV] = variation = _variation(given)
        flags = (
            isinstance(cv, float) and cv > MOST_CV and not far for cv, far in zip(variation, remarks[1], strict=True)
        )
        remarks.append([f"%CV above {MOST_CV}" if is_high else "" for is_high in flags])
    table = Table.of_columns({**columns, glossary.NOTE: list(map(notes, *remarks)), **further})
    return table.with_notes(
        f"Passed over, as no replicates: {listed(samples.passed_over)}." if samples.passed_over else ""
    )


def _interval(curve: ResponseCurve, estimates: Array, responses: Array, replicates: Array) -> tuple[Array, Array]:
    model = curve.model

    def excess(x: Array, which: np.ndarray) -> Array:
        prediction = model.predict({curve.name: x})
        if prediction.scatter is not None:  # under 1/x the scatter ends at zero, and stays there
            prediction = replace(prediction, scatter=np.nan_to_num(prediction.scatter))
        miss: Array = np.abs(prediction.fitted - responses[which])
        return miss - prediction.margin(replicates[which])

    if np.nanmax(model.standard_errors, initial=-1) == 0:  # an exact fit
        return estimates, estimates
    return calibration.limit(excess, estimates, -curve.width), calibration.limit(excess, estimates, curve.width)


def _replicate_notes(model: Model, scaled: Array, scatter: Array | None) -> list[str]:
    spread = np.fmax.reduce(scaled, axis=1) - np.fmin.reduce(scaled, axis=1)
    allowed = np.inf if scatter is None else np.fmax(DISCORDANT * scatter, np.ptp(model.observed) / DISCORDANT)
    found: list[str] = np.where(
        spread > allowed, "The replicates are far apart: check that they are one sample's", ""
    ).tolist()
    return found


def _unread_notes(model: Model, samples: Samples, given: Array) -> list[str]:
    found = []
    for texts, numbers, used in zip(samples.unread, samples.responses, np.isfinite(given), strict=True):
        lost = [
            *map(quoted, texts),
            *(f"{each:.6g} (no {model.y_label})" for each in numbers[~used & ~np.isnan(numbers)]),
        ]
        start = "Left out: a reading of" if used.any() else "No result: it reads"
        found.append(f"{start} {joined(dict.fromkeys(lost))}" if lost else "")
    return found


def _variation(readings: Array) -> Column:
    """The %CV of each sample that has replicates."""
    counts = np.isfinite(readings).sum(axis=1)
    means = np.nansum(readings, axis=1) / counts
    deviations = np.sqrt(np.nansum((readings - means[:, None]) ** 2, axis=1) / (counts - 1))
    return _where(counts > 1, 100 * deviations / np.abs(means))


def _where(applies: np.ndarray, values: Array) -> Column:
    return [as_value(value) if is_shown else "" for is_shown, value in zip(applies, values, strict=True)]


def _reading_notes(
    curve: ResponseCurve, readings: calibration.Readings, responses: Array, is_untold: np.ndarray
) -> list[str]:
    lowest, highest = curve(np.array([curve.least, curve.most]))
    is_lost, is_low = np.isnan(readings.estimates), np.abs(responses - lowest) < np.abs(responses - highest)
    beyond = "the curve turns or levels off before this response"
    return _first_that_applies(
        {
            "The response is missing": np.isnan(responses) & is_untold,
            "": np.isnan(responses),
            "The curve turns, and gives this response at more than one x": readings.crossings > 1,
            f"Outside the standards: {beyond}": is_lost & readings.turns,
            f"Outside the standards, too low: {beyond}": is_lost & is_low,
            f"Outside the standards, too high: {beyond}": is_lost,
            "Extrapolation: outside the standards": readings.crossings == 0,
            "The curve turns among the standards": np.full(len(responses), readings.turns),
        }
    )


def _limit_notes(curve: ResponseCurve, estimates: Array) -> list[str]:
    if not curve.measures_amounts:
        return [""] * len(estimates)
    return _first_that_applies(
        {f"Below the {name.label.lower()} ({number(limit)})": estimates < limit for name, limit in curve.limits.items()}
    )


def _first_that_applies(cases: dict[str, np.ndarray]) -> list[str]:
    found: list[str] = np.select(list(cases.values()), list(cases), "").tolist()
    return found
