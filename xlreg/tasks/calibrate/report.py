"""A calibration: it leads with the samples' results, the curve and the limits of detection."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.wording import value_text, y_text
from xlreg.results import glossary
from xlreg.results.card import CAUTION, OK, Finding, closing_sentence
from xlreg.results.field import Field
from xlreg.results.glossary import diagnosis, laboratory
from xlreg.results.glossary import sections as titles
from xlreg.results.plot import Axis, Floats, Plot, Series
from xlreg.results.plot_colours import LEVEL_LOOKS
from xlreg.results.report import MOST_SHORT_ROWS, Block, Paragraph, Report, Section
from xlreg.results.table import Table
from xlreg.spelling import option_text
from xlreg.tasks.calibrate.response_curve import ResponseCurve
from xlreg.tasks.calibrate.samples import samples_table
from xlreg.tasks.calibrate.standards import levels_table, standards_table, weightings_table
from xlreg.tasks.study import Study
from xlreg.tasks.task import Job
from xlreg.wording import joined, level_text, number

MOST_LEADING = 8  # samples that the first screen has room for
MOST_PLOTTED, MOST_TOLD = 200, 3
# Percent, for the lowest standard and the others: ICH M10's limits for chromatography, and for binding assays.
ALLOWED_ON_A_LINE, ALLOWED_ON_A_CURVE = (20, 15), (25, 20)
CLEARLY_BETTER = 0.8  # another weighting is worth a sentence where it takes a fifth off the errors


def _answer(study: Study) -> Mapping[Field, Table]:
    if not study.questions.calibrate:
        return {}
    return {titles.CALIBRATION: samples_table(study.model, study.questions.calibrate, study.questions.band)}


def _revise(report: Report, study: Study) -> Report:
    if not study.questions.calibrate:
        return report
    model, samples = study.model, study.answers[titles.CALIBRATION]
    curve, card = ResponseCurve(model, "CALIBRATE"), dict(report.card)
    if (spread := card.get(diagnosis.EQUAL_SPREAD, Finding(OK, ""))).severity:
        card[diagnosis.EQUAL_SPREAD] = spread._replace(is_cause=True)  # it makes the highest standards look wild
    summary = replace(report.summary, plot=_with_samples(report.summary.plot, samples), below=(_leading(samples),))
    blocks: list[Block] = [samples.with_last(glossary.NOTE)]
    if isinstance(model, LeastSquaresModel) and study.questions.band == "confidence":
        summary = replace(summary, sentences=(*_crossings(curve, samples), closing_sentence(card)))
    elif isinstance(model, LeastSquaresModel) and len(model.data.rows) <= MOST_SHORT_ROWS:
        blocks += [Paragraph("The standards, read back from their own curve:"), standards_table(model)]
        if curve.least >= 0 and not model.data.predictors[curve.name].is_date:
            levels, weightings = levels_table(model), weightings_table(model)
            blocks += [Paragraph("Each level of the standards:"), levels, Paragraph("The weightings:"), weightings]
            allowed = ALLOWED_ON_A_CURVE if model.options.curve else ALLOWED_ON_A_LINE
            card[laboratory.RECOVERY_CHECK] = _check_recovery(levels, *allowed)
            cure = spread.advice or _cure_for_high_limits(curve, card[laboratory.RECOVERY_CHECK])
            sentences = *_recovery(levels), *_weighting(model, weightings, cure), closing_sentence(card)
            summary = replace(summary, sentences=sentences)
        if curve.measures_amounts:
            figures = {glossary.R_SQUARED: model.r_squared, **curve.limits}
            summary = replace(summary, figures=figures, sentences=(curve.limits_method, *summary.sentences))
    title = f"Calibration of {curve.name} from {model.y.name}"
    sections = Section(titles.CALIBRATION, tuple(blocks)), *report.sections
    return replace(report, title=title, summary=summary, card=card, sections=sections)


def _crossings(curve: ResponseCurve, samples: Table) -> Iterator[str]:
    """For a shelf life or a standard addition, whose answer is where the line or its band meets a response."""
    model, fields = curve.model, (glossary.RESPONSE, laboratory.ESTIMATE, laboratory.LOWER_X, laboratory.UPPER_X)
    for response, *places in np.array([samples[field] for field in fields], float).T[:MOST_TOLD]:
        at, lower, upper = (value_text(model, curve.name, x) if np.isfinite(x) else "" for x in places)
        span = f"between {lower} and {upper}" if lower and upper else f"from {lower}" if lower else f"up to {upper}"
        band = f" Its {level_text(model.options.level)} confidence band holds that value {span}." * bool(lower or upper)
        if at:
            yield f"The fitted {model.y.name} is {y_text(model, response)} where {curve.name} is {at}.{band}"


def _leading(samples: Table) -> Table:
    """The results alone, after any dilution."""
    results = laboratory.RESULT, laboratory.RESULT_LOWER, laboratory.RESULT_UPPER
    if laboratory.RESULT not in samples.fields:
        results = laboratory.ESTIMATE, laboratory.LOWER_X, laboratory.UPPER_X
    columns = {
        laboratory.SAMPLE: samples[glossary.POINT],
        **{field: samples[field] for field in (*results, glossary.NOTE)},
    }
    more = f"These are the first {MOST_LEADING} of {len(samples):,} samples. Calibration, below, has them all."
    return Table.of_columns(columns).first(MOST_LEADING).with_notes(more * (len(samples) > MOST_LEADING))


def _with_samples(plot: Plot, samples: Table) -> Plot:
    """Each at its estimate, on the curve. One that lies far beyond the standards is left to the table."""
    x, y = (np.asarray(samples[field], float)[:MOST_PLOTTED] for field in (laboratory.ESTIMATE, glossary.RESPONSE))

    def near(axis: Axis, values: Floats) -> np.ndarray:
        span = axis.high - axis.low
        return (values >= (axis.low if axis.is_log else axis.low - span)) & (values <= axis.high + span)

    shown = near(plot.x, x) & near(plot.y, y)
    if not shown.any():
        return plot
    series = Series("Samples", x[shown], y[shown], LEVEL_LOOKS[2]._replace(size=8), in_legend=True)
    return replace(plot, x=plot.x.including(series.x), y=plot.y.including(series.y), series=[*plot.series, series])


def _recovery(levels: Table) -> Iterator[str]:
    recoveries, spreads = (
        [value for value in levels[field] if isinstance(value, float) and np.isfinite(value)]
        for field in (laboratory.RECOVERY, laboratory.RSD)
    )
    if recoveries:
        precision = f", and the largest %RSD is {max(spreads):.1f}" if spreads else ""
        yield f"The standards read back at {min(recoveries):.1f}% to {max(recoveries):.1f}% of their values{precision}."


def _check_recovery(levels: Table, at_lowest: int, elsewhere: int) -> Finding:
    columns = (levels[field] for field in (laboratory.STANDARD, laboratory.RECOVERY, laboratory.RSD))
    rows = [row for row in zip(*columns, strict=True) if row[0]]  # a blank has no recovery
    faults = []
    for place, (standard, recovery, spread) in enumerate(rows):
        allowed, name = elsewhere if place else at_lowest, f"{standard:.6g}"
        if not (isinstance(recovery, float) and np.isfinite(recovery)):
            faults.append(f"{name} cannot be read back")
        elif abs(recovery - 100) > allowed:
            faults.append(f"{name} reads back at {recovery:.1f}%")
        elif isinstance(spread, float) and spread > allowed:
            faults.append(f"{name} has a %RSD of {spread:.1f}")
    rule = f"the customary {elsewhere}% ({at_lowest}% at the lowest)"
    if not faults:
        return Finding(OK, f"Every standard is within {rule}.")
    advice = "Try the best of the weightings, or narrow the range. Do not report samples near those standards."
    return Finding(CAUTION, f"Not every standard is within {rule}: {joined(faults, most=3)}.", advice, is_cause=True)


def _cure_for_high_limits(curve: ResponseCurve, recovery: Finding) -> str:
    """Replicates that read back well below the detection limit show that the high standards set the scatter."""
    amounts = curve.x[curve.x > 0]
    are_below = np.count_nonzero(amounts < curve.limits[laboratory.DETECTION_LIMIT]) >= 3 and not recovery.severity
    is_unweighted = curve.model.options.weights is None and not curve.model.transform
    return f"Try {option_text('weights', '1/x^2')}." if are_below and is_unweighted and curve.measures_amounts else ""


def _weighting(model: LeastSquaresModel, weightings: Table, cure: str) -> Iterator[str]:
    """`cure` is for an uneven scatter, and is empty where there is no sign of one."""
    errors = dict(zip(weightings[laboratory.WEIGHTING], weightings[laboratory.SUM_OF_ERRORS], strict=True))
    best, rules = next(iter(errors)), [None, *errors]
    own = errors.get(model.options.weights or "none") if model.options.weights in rules else None
    if isinstance(own, float) and isinstance(least := errors[best], float):
        if least < CLEARLY_BETTER * own:
            other = "no weights" if best == "none" else option_text("weights", str(best))
            yield f"With {other}, the standards' errors would add up to {number(least)}%, not {number(own)}%."
        elif not cure:
            yield "No other weighting reads the standards back much better."
    if cure:
        yield f"The scatter is uneven, so the limits and the samples' intervals are not to be trusted. {cure}"


JOB = Job(answer=_answer, revise=_revise)
