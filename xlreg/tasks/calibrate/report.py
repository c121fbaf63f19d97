"""A calibration's report leads with every sample's result, and with whether the curve passes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from xlreg.cells.area import Range
from xlreg.cells.sheet_column import SheetColumn
from xlreg.checks.verdicts import Purpose
from xlreg.language.formula import Constants, Nested, formula_text
from xlreg.models.least_squares import LeastSquaresModel
from xlreg.models.model import Model
from xlreg.models.wording import value_text, y_text
from xlreg.options import Options, Questions
from xlreg.plots.data import axis_of
from xlreg.reports.formula import formula
from xlreg.results import glossary
from xlreg.results.card import NOT_TESTED, OK, Finding, closing_sentence
from xlreg.results.field import Field, named
from xlreg.results.glossary import curves, diagnosis, laboratory, titles
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import LEVEL_LOOKS
from xlreg.results.report import MOST_SHORT_ROWS, Block, Paragraph, Report, Section, Summary
from xlreg.results.table import Table, Value
from xlreg.spelling import option_text
from xlreg.tasks.calibrate.plates import SHAPES
from xlreg.tasks.calibrate.plots import with_samples
from xlreg.tasks.calibrate.proposal import CLEARLY_BETTER, propose
from xlreg.tasks.calibrate.response_curve import ResponseCurve
from xlreg.tasks.calibrate.samples import samples_table
from xlreg.tasks.calibrate.standards import Recovery, standards_table, weightings_table
from xlreg.tasks.calibrate.wells import ROW_LETTERS, read_wells, without_labels
from xlreg.tasks.explain.report import JOB as EXPLAIN
from xlreg.tasks.job import Job, Study
from xlreg.wording import interval_text, level_text, number

MOST_LEADING = 384  # samples on the first page: a whole plate
MOST_TOLD = 3
UNEVEN = "The scatter is uneven, so the limits and the samples' intervals are not to be trusted."
HOW_TO_MAP = (
    "In each well that was used, type a standard's amount as a number, Blank, or a sample's name.",
    "Wells of one name are replicates, and S8 1:10 is the sample S8 diluted ten times.",
    "Then make the report again.",
)


def _answer(study: Study) -> Mapping[Field, Table]:
    if not (samples := study.questions.calibrate):
        return {}
    return {titles.CALIBRATION: samples_table(study.model, samples, study.questions.band, with_cv=True)}


def _revise(report: Report, study: Study) -> Report:
    if study.questions.plate and not study.questions.map:
        return _empty_map_report(study.model, study.questions.plate)
    model, samples = study.model, study.answers.get(titles.CALIBRATION)
    curve = ResponseCurve(model, "CALIBRATE")
    subject = "a plate" if study.questions.plate else f"{curve.name} from {model.y.name}"
    # A sample among the standards is read just as well from a curve whose plateau is unknown.
    card = {check: each for check, each in report.card.items() if check not in (curves.PARAMETERS, curves.OTHER_FITS)}
    report = replace(report.without(titles.WHAT_IF, titles.EFFECTS), title=f"Calibration of {subject}", card=card)
    if samples and study.questions.band == "confidence":
        report = _with_crossings(report, curve, samples)
    elif isinstance(model, LeastSquaresModel) and len(model.data.rows) <= MOST_SHORT_ROWS:
        report = _with_standards(report, model, curve, study.questions)
    report = report.with_summary(plot=with_samples(report.summary.plot, curve, samples))
    return report if laboratory.CONCENTRATION in report.summary.figures else _with_results(report, samples)


def _empty_map_report(model: Model, plate: Range) -> Report:
    """The report on a plate that has no map yet brings an empty one."""
    grid, (top, left) = without_labels(plate, "plate")
    width = min(width for width, height in SHAPES.items() if width >= left + grid.width and height >= top + grid.height)
    fields = [laboratory.MAP, *(named(str(number)) for number in range(1, width + 1))]
    form = Table.of_rows(fields, ([letter] for letter in ROW_LETTERS[: SHAPES[width]]), HOW_TO_MAP)
    ((name, columns),), readings = model.values.items(), model.y.values
    points = [Series("Wells", columns, readings, LEVEL_LOOKS[0])]
    plot = Plot("The readings", Axis.spanning(name, columns), axis_of(model.y, readings), points, "Readings by column.")
    summary = Summary(plot, "An empty map is on the next sheet", {}, HOW_TO_MAP)
    card = {laboratory.RECOVERY_CHECK: Finding(NOT_TESTED, "There are no standards until the map is filled in.")}
    return Report("A map for the plate", summary, card, (), forms={"map": form})


def _with_results(report: Report, samples: Table | None) -> Report:
    """They go below the picture. Only a list that is too long for that gets a section."""
    if not samples:
        note = f"There are no samples to read. To read some, give {option_text('calibrate')}."
        return report.with_summary(sentences=(note, *report.summary.sentences))
    results, others = _results(samples), report.without(titles.CALIBRATION).sections
    if len(results) > MOST_LEADING:
        more = f"These are the first {MOST_LEADING} of {len(results):,} samples. Calibration, below, has them all."
        others = (Section(titles.CALIBRATION, (results,)), *others)
        results = results.first(MOST_LEADING).with_notes(more)
    return replace(report, sections=others).with_summary(below=(results, *report.summary.below))


def _results(samples: Table) -> Table:
    """The results are in the order of a laboratory's own sheet, with the amounts after any dilution."""
    is_diluted = laboratory.RESULT in samples.fields
    shown = {
        **{field: field for field in samples.fields[: samples.fields.index(glossary.POINT)]},  # any group
        glossary.POINT: laboratory.SAMPLE,
        glossary.RESPONSE: laboratory.MEAN if laboratory.CV in samples.fields else laboratory.READING,
        laboratory.CV: laboratory.CV,
        laboratory.DILUTION: laboratory.DILUTION,
        laboratory.RESULT if is_diluted else laboratory.ESTIMATE: laboratory.RESULT,
        laboratory.RESULT_LOWER if is_diluted else laboratory.LOWER_X: laboratory.LOWER_X,
        laboratory.RESULT_UPPER if is_diluted else laboratory.UPPER_X: laboratory.UPPER_X,
        laboratory.NOMINAL: laboratory.NOMINAL,
        laboratory.RECOVERY: laboratory.RECOVERY,
        glossary.NOTE: laboratory.FLAG,
    }
    return Table.of_columns({new: samples[old] for old, new in shown.items() if old in samples.fields}, samples.notes)


def _with_crossings(report: Report, curve: ResponseCurve, samples: Table) -> Report:
    """The answer is where the line or its band meets a response. For a standard addition, that response is 0."""
    model, fields = curve.model, (glossary.RESPONSE, laboratory.ESTIMATE, laboratory.LOWER_X, laboratory.UPPER_X)
    rows, level = np.array([samples[field] for field in fields], float).T, level_text(model.options.level)
    sentences = []
    for response, *places in rows[:MOST_TOLD]:
        at, lower, upper = (value_text(model, curve.name, x) if np.isfinite(x) else "" for x in places)
        span = f"between {lower} and {upper}" if lower and upper else f"from {lower}" if lower else f"up to {upper}"
        band = f" Its {level} confidence band holds that value {span}." if lower or upper else ""
        if at:
            fitted = f"The fitted {model.y.name} is {y_text(model, response)}"
            sentences.append(f"{fitted} where {curve.name} is {at}.{band}")
    if len(rows) == 1 and rows[0, 0] == 0 and rows[0, 1] < 0 <= curve.least:
        amount, upper, lower = -rows[0, 1:]
        interval = f" ({interval_text(model.options.level, number(lower), number(upper))})" if lower < upper else ""
        figures = {laboratory.CONCENTRATION: amount, laboratory.LOWER_X: lower, laboratory.UPPER_X: upper}
        how = f"By standard addition: {report.summary.headline} reaches 0 that far below no addition"
        headline = f"The sample's concentration is {number(amount)}{interval}"
        sentences = [f"{how}, in units of {curve.name}."]
        report = report.with_summary(headline=headline, figures={field: float(each) for field, each in figures.items()})
    return report.with_summary(sentences=(*sentences, closing_sentence(report.card)))


def _with_standards(report: Report, model: LeastSquaresModel, curve: ResponseCurve, questions: Questions) -> Report:
    was_weighed = questions.task or questions.plate  # the task has then tried the weightings already
    summary, card = report.summary, dict(report.card)
    blocks: list[Block] = [Paragraph("Each standard, read back from the curve:"), _each_standard(model, questions)]
    if (spread := card.get(diagnosis.EQUAL_SPREAD, Finding(OK, ""))).severity:
        card[diagnosis.EQUAL_SPREAD] = spread._replace(is_cause=True)  # it makes the highest standards look wild
    if curve.least >= 0 and not model.data.predictors[curve.name].is_date:
        recovery, weightings = Recovery(model), weightings_table(model)
        blocks = [recovery.levels, *blocks, Paragraph("The weightings:"), weightings]
        card[laboratory.RECOVERY_CHECK] = recovery.finding
        cure = spread.advice or _cure_for_high_limits(curve, recovery.finding)
        weighted = f", weighted by {model.options.weights}" if isinstance(model.options.weights, str) else ""
        better = "" if was_weighed else _better_weighting(model, weightings)
        told = filter(None, [f"{summary.headline}{weighted}.", recovery.sentence, better, cure and f"{UNEVEN} {cure}"])
        summary = replace(summary, headline=recovery.verdict, sentences=(*told, closing_sentence(card)))
    if curve.measures_amounts:
        summary = replace(summary, figures={glossary.R_SQUARED: model.r_squared, **curve.limits})
    sections = Section(laboratory.STANDARDS, tuple(blocks)), *report.sections
    return replace(report, summary=summary, card=card, sections=sections)


def _each_standard(model: LeastSquaresModel, questions: Questions) -> Table:
    """A plate's standards are in no rows of the sheet, so this says which well each Row is."""
    table = standards_table(model)
    if not questions.plate:
        return table
    wells = [well.label for well in read_wells(questions.plate, questions.map, model.options) if not well.is_sample]
    return table.with_column(laboratory.WELL, [*wells, "", ""])


def _cure_for_high_limits(curve: ResponseCurve, recovery: Finding) -> str:
    """Replicates that read back well below the detection limit show that the high standards set the scatter."""
    amounts = curve.x[curve.x > 0]
    are_below = np.count_nonzero(amounts < curve.limits[laboratory.DETECTION_LIMIT]) >= 3 and not recovery.severity
    is_unweighted = curve.model.options.weights is None and not curve.model.transform
    return f"Try {option_text('weights', '1/x^2')}." if are_below and is_unweighted and curve.measures_amounts else ""


def _better_weighting(model: LeastSquaresModel, weightings: Table) -> str:
    errors = dict(zip(weightings[laboratory.WEIGHTING], weightings[laboratory.SUM_OF_ERRORS], strict=True))
    rule, (best, least) = model.options.weights or "none", next(iter(errors.items()))
    own = errors.get(rule) if isinstance(rule, str) else None
    if isinstance(own, float) and isinstance(least, float) and least < CLEARLY_BETTER * own:
        other = "no weights" if best == "none" else option_text("weights", str(best))
        return f"With {other}, the standards' errors would add up to {number(least)}%, not {number(own)}%."
    return ""


def _row(study: Study) -> Mapping[Field, Value]:
    model, curve = study.model, ResponseCurve(study.model, "CALIBRATE")
    limits = curve.limits if curve.measures_amounts else {}
    figures: dict[Field, Value] = {glossary.R_SQUARED: model.r_squared, **limits}
    if isinstance(model, LeastSquaresModel) and curve.least >= 0:
        recovery = Recovery(model)
        figures[laboratory.LEVELS_PASSED] = f"{recovery.passed} of {recovery.count}"
    return figures


def _revise_groups(report: Report, study: Study) -> Report:
    plot = EXPLAIN.revise_groups(report, study).summary.plot
    return _with_results(report.with_summary(plot=plot), study.answers.get(titles.CALIBRATION))


def _formula(study: Study) -> str:
    model, questions = study.model, study.questions
    if questions.plate:
        return _plate_formula(model, questions.plate, questions.map, bool(questions.calibrate))
    if not (samples := questions.calibrate):
        return formula(model, "STANDARDS")
    area, given = samples.areas[0], None
    if area.names and not area.header_rows:  # they were picked out of the standards' table
        rows = zip(*map(SheetColumn.of, area.columns), strict=True)
        given = Constants([area.names, *(["" if cell is None else cell for cell in row] for row in rows)])
    band = None if questions.band == "prediction" else questions.band
    return formula(model, "CALIBRATE", given or samples, band=band)


def _plate_formula(model: Model, plate: Range, layout: Range | None, has_samples: bool) -> str:
    options = {name: value for name, value in vars(model.options).items() if value != getattr(Options, name)}
    places = [cells.areas[0].address if cells else None for cells in (plate, layout)]
    if not all(places) or any(isinstance(value, Range) for value in options.values()):
        return ""
    wells, typed = Nested(formula_text("PLATE", places, {})), {"terms": laboratory.STANDARD.label} | options
    if has_samples:
        return formula_text("CALIBRATE", [wells, model.y.name, wells], typed)
    return formula_text("STANDARDS", [wells, model.y.name], typed)


JOB = Job(
    purpose=Purpose(predicts=True, barred=frozenset({"transform"})),  # laboratories weight a signal, and seldom log it
    propose=propose,
    answer=_answer,
    revise=_revise,
    formula=_formula,
    row=_row,
    revise_groups=_revise_groups,
    formula_groups=EXPLAIN.formula_groups,  # which gives each group's curve
)
