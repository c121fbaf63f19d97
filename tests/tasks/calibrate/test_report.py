import numpy as np
import pytest

from tests.reports.reports import columns, fitted
from xlreg.cells.arrays import as_range
from xlreg.examples import CALIBRATION
from xlreg.files.new_workbook import zipped
from xlreg.options import Questions
from xlreg.reports.xlsx.render import render
from xlreg.results import glossary
from xlreg.results.glossary import laboratory, titles
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.job import Study, answered

SAMPLES = as_range([["Sample", "Dilution", "absorbance"], ["river", 10, 0.3], ["tap", 1, 0.004]])


def report_of(model, **questions):
    report = compose(answered(Study(model.model, Questions(**questions))), Source("book.xlsx"))
    assert zipped(render(report, "Regression"))
    return report


def test_a_calibration_leads_with_the_results_the_curve_and_the_limits():
    model = fitted(CALIBRATION)
    summary, table = report_of(model, calibrate=SAMPLES).summary, model.calibrate(SAMPLES)
    assert list(summary.below[0][laboratory.RESULT]) == list(table["Result"])
    assert "Below the detection limit" in summary.below[0][laboratory.FLAG][1]
    assert summary.figures[laboratory.DETECTION_LIMIT] == model.standards().cell("Detection limit", "Standard")
    assert summary.headline == "The curve passes at all 6 levels of the standards"
    assert list(summary.plot.series[-1].x) == list(table["Estimate"])


def test_a_calibration_names_a_weighting_that_reads_the_standards_back_much_better():
    x = np.repeat([1.0, 3, 10, 30, 100, 300], 2)
    y = x * np.random.default_rng(3).normal(1, 0.03, 12)
    plain, weighted = (
        report_of(fitted(columns(x=x, y=y), weights=rule), calibrate=as_range(5.0)) for rule in (None, "1/x^2")
    )
    assert plain.summary.sentences[2].startswith('With "weights", "1/')
    assert not any(sentence.startswith("With") for sentence in weighted.summary.sentences)


def test_standard_addition_has_no_limits_of_detection():
    report = report_of(fitted(CALIBRATION), calibrate=as_range(0.0), band="confidence")
    assert laboratory.DETECTION_LIMIT not in report.summary.figures


def test_a_fan_is_named_as_the_cause_and_discredits_the_limits():
    x = np.repeat([0.5, 1, 2, 5, 10, 25, 50, 100], 3)
    y = x * (1 + np.tile([-0.04, 0.005, 0.035], 8))
    sentences = report_of(fitted(columns(x=x, y=y)), calibrate=as_range(5.0)).summary.sentences
    assert "not to be trusted" in sentences[-2] and '"weights", "1/x' in sentences[-2]
    assert sentences[-1].startswith("Problem (equal spread)")


def test_good_standards_below_the_detection_limit_discredit_it_whatever_the_errors():
    x = np.repeat([0.5, 1, 2, 5, 10, 25, 50, 100], 3)
    model = fitted(columns(x=x, y=x * (1 + np.tile([-0.04, 0.01, 0.03], 8))), errors="HC3")
    assert report_of(model, calibrate=as_range(5.0)).summary.sentences[-2].endswith('Try "weights", "1/x^2".')


def test_a_shelf_life_is_stated():
    model = fitted(columns(month=[0.0, 3, 6, 9, 12, 18], potency=[100.1, 99, 98.3, 97.2, 96.5, 94.5]))
    (lower,) = model.calibrate(95.0, band="confidence")["Lower"]
    sentence = report_of(model, calibrate=as_range(95.0), band="confidence").summary.sentences[0]
    assert sentence.startswith("The fitted potency is 95 where month is 16.5.")
    assert f"between {lower:.3g} and" in sentence


def test_an_assay_over_a_narrow_range_has_recoveries_but_no_limit_of_detection():
    x = np.repeat([80.0, 90, 100, 110, 120], 2)
    report = report_of(fitted(columns(x=x, y=3 * x + [1, -1] * 5)), calibrate=as_range(300.0))
    assert report.summary.sentences[1].startswith("The standards read back at 100.0% to 100.0%")
    assert report.card[laboratory.RECOVERY_CHECK].result == "OK"
    assert laboratory.DETECTION_LIMIT not in report.summary.figures


def test_a_standard_that_reads_back_badly_is_named():
    x = np.repeat([1.0, 2, 5, 10, 20, 50], 2)
    y = x + np.outer([0.1, 0.3, 0.1, 0.2, 0.3, 0.2], [1, -1]).ravel()
    report = report_of(fitted(columns(x=x, y=y)), calibrate=as_range(5.0))
    assert report.summary.sentences[-1].endswith("15% (20% at the lowest): 2 has a %RSD of 21.2.")


def test_lack_of_fit_stands_beside_the_anova():
    model = fitted(CALIBRATION)
    (anova,) = next(each.blocks for each in report_of(model).sections if each.title == titles.ANOVA)
    assert anova.cell(glossary.LACK_OF_FIT, "p") == pytest.approx(model.assumptions().cell("Lack of fit", "p"))
    assert anova.cell(glossary.LACK_OF_FIT, "SS") + anova.cell(glossary.PURE_ERROR, "SS") == pytest.approx(
        model.value("SSE")
    )


@pytest.mark.parametrize(("blank", "is_log"), [([], True), ([[0, 0.002]], False)])
def test_a_line_is_drawn_straight(blank, is_log):
    plot = report_of(fitted([*CALIBRATION, *blank]), calibrate=SAMPLES).summary.plot
    assert plot.x.is_log == plot.y.is_log == is_log
