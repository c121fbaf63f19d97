"""Each sample's x is estimated from its responses."""

from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.errors import listed, quoted
from xlreg.models.model import Model
from xlreg.numerics.precise import Array
from xlreg.numerics.roots import find_roots
from xlreg.reading.samples import Samples, read_samples
from xlreg.results import glossary
from xlreg.results.field import Field
from xlreg.results.glossary import laboratory
from xlreg.results.table import Column, Table, as_value
from xlreg.tasks.calibrate.response_curve import FURTHEST, Readings, ResponseCurve
from xlreg.wording import joined, notes, number

DISCORDANT = 10  # replicates are in doubt that differ by ten times S, and a tenth of the standards' span
MOST_CV = 20  # percent, as in ICH M10 for binding assays
UNREADABLE = "No result: write the dilution as a factor of 1 or more, such as 10 or 1:10"

Cases = dict[str, np.ndarray]  # notes, each with the samples to which it applies. A sample gets the first that does.


def samples_table(model: Model, new_y: Range, band: str = "prediction", with_cv: bool = False) -> Table:
    """Each row of new_y holds one sample's replicates. The interval inverts the prediction or the confidence band."""
    curve, samples = ResponseCurve(model, "CALIBRATE"), read_samples(model.data, new_y, model.options)
    scaled = model.forward(samples.responses)
    given, scaled = (np.where(np.isfinite(scaled), each, np.nan) for each in (samples.responses, scaled))
    replicates = np.isfinite(given).sum(axis=1)
    responses = np.nansum(scaled, axis=1) / replicates
    readings = curve.read(responses)
    estimates, scatter = readings.estimates, model.predict({curve.name: readings.estimates}).scatter

    is_of_a_mean = scatter is None or band == "confidence"
    weighable = np.full(len(given), True) if scatter is None else ~np.isnan(scatter) | is_of_a_mean
    weighable |= model.residual_df == 0
    counts = np.full(len(given), np.inf) if is_of_a_mean else replicates
    lower, upper = _interval(curve, np.where(weighable, estimates, np.nan), responses, counts)

    spread = np.fmax.reduce(scaled, axis=1) - np.fmin.reduce(scaled, axis=1)
    are_apart = spread > (np.inf if scatter is None else np.fmax(DISCORDANT * scatter, np.ptp(model.observed) / 10))
    unread, is_open = _unread_notes(model, samples, given), np.isnan(lower + upper) & ~np.isnan(estimates)
    limits = curve.limits if curve.measures_amounts and not is_of_a_mean else {}
    bounded = np.where(np.isnan(upper), np.nan, estimates)
    remarks: list[Cases] = [
        {"The replicates are far apart: check that they are one sample's": are_apart},
        _reading_notes(curve, readings, responses, np.array(unread) == ""),
        {f"Below the {name.label.lower()} ({number(at)})": bounded < at for name, at in limits.items()},
        {"The interval has no bound": is_open & weighable, "No interval: this point's weight is unknown": is_open},
    ]
    further: dict[Field, Column] = {}
    if (factors := samples.dilutions) is not None:
        remarks.append({UNREADABLE: np.isnan(factors)})
        fields = laboratory.DILUTION, laboratory.RESULT, laboratory.RESULT_LOWER, laboratory.RESULT_UPPER
        further = dict(zip(fields, (factors, estimates * factors, lower * factors, upper * factors), strict=True))
    if (nominal := samples.nominal) is not None:
        results = estimates if factors is None else estimates * factors
        further[laboratory.NOMINAL] = shown_where(~np.isnan(nominal), nominal)
        further[laboratory.RECOVERY] = shown_where(np.abs(nominal) > 0, 100 * results / nominal)
    if with_cv and replicates.max() > 1:
        means = np.nansum(given, axis=1) / replicates
        variation = 100 * np.sqrt(np.nansum((given - means[:, None]) ** 2, axis=1) / (replicates - 1)) / np.abs(means)
        further[laboratory.CV] = shown_where(replicates > 1, variation)
        remarks.append({f"%CV above {MOST_CV}": (variation > MOST_CV) & np.isfinite(variation) & ~are_apart})
    texts = (np.select([*cases.values()], [*cases], "").tolist() for cases in remarks if cases)
    columns: dict[Field, Column] = {
        glossary.POINT: samples.names or np.arange(1, len(given) + 1),
        glossary.RESPONSE: np.where(replicates == 1, np.nansum(given, axis=1), model.back(responses)),
        laboratory.ESTIMATE: estimates,
        laboratory.LOWER_X: lower,
        laboratory.UPPER_X: upper,
        glossary.NOTE: list(map(notes, unread, *texts)),
    }
    passed = [f"Passed over, as no replicates: {listed(samples.passed_over)}."] if samples.passed_over else []
    return Table.of_columns(columns | further, passed)


def _interval(curve: ResponseCurve, estimates: Array, responses: Array, replicates: Array) -> tuple[Array, Array]:
    model = curve.model

    def excess(x: Array, which: np.ndarray) -> Array:
        prediction = model.predict({curve.name: x})
        if prediction.scatter is not None:  # under 1/x the scatter ends at zero, and stays there
            prediction = replace(prediction, scatter=np.nan_to_num(prediction.scatter))
        miss: Array = np.abs(prediction.fitted - responses[which])
        return miss - prediction.margin(replicates[which])

    def limit(step: float) -> Array:
        """Go this way from each estimate to the first x whose band no longer holds the response."""
        inner, outer = estimates.copy(), np.full(len(estimates), np.nan)
        which = np.flatnonzero(np.isfinite(estimates))
        for distance in step * np.geomspace(1 / 64, FURTHEST, 60):
            if not len(which):
                break
            x = estimates[which] + distance
            inside = excess(x, which) < 0
            inner[which[inside]], outer[which[~inside]] = x[inside], x[~inside]
            which = which[inside]
        return find_roots(excess, inner, outer, 0)

    is_exact = np.nanmax(model.standard_errors, initial=-1) == 0
    return (estimates, estimates) if is_exact else (limit(-curve.width), limit(curve.width))


def _unread_notes(model: Model, samples: Samples, given: Array) -> list[str]:
    found = []
    for texts, numbers, used in zip(samples.unread, samples.responses, np.isfinite(given), strict=True):
        unusable = (f"{each:.6g} (no {model.y_label})" for each in numbers[~used & ~np.isnan(numbers)])
        lost = dict.fromkeys([*map(quoted, texts), *unusable])
        start = "Left out: a reading of" if used.any() else "No result: it reads"
        found.append(f"{start} {joined(lost)}" if lost else "")
    return found


def shown_where(applies: np.ndarray, values: Array) -> Column:
    return [as_value(value) if is_shown else "" for is_shown, value in zip(applies, values, strict=True)]


def _reading_notes(curve: ResponseCurve, readings: Readings, responses: Array, is_untold: np.ndarray) -> Cases:
    lowest, highest = curve(np.array([curve.least, curve.most]))
    is_lost, is_low = np.isnan(readings.estimates), np.abs(responses - lowest) < np.abs(responses - highest)
    beyond = "the curve turns or levels off before this response"
    return {
        "The response is missing": np.isnan(responses) & is_untold,
        "": np.isnan(responses),
        "The curve turns, and gives this response at more than one x": readings.crossings > 1,
        f"Outside the standards: {beyond}": is_lost & readings.turns,
        f"Outside the standards, too low: {beyond}": is_lost & is_low,
        f"Outside the standards, too high: {beyond}": is_lost,
        "Extrapolation: outside the standards": readings.crossings == 0,
        "The curve turns among the standards": np.full(len(responses), readings.turns),
    }
