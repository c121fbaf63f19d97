import numpy as np
from numpy.testing import assert_allclose

import xlreg
from tests.studies import columns_of, noise, reported, staff
from workbook_templates.data import PAY
from xlreg.options import Questions


def titles(report):
    return [section.title.key for section in report.sections]


def test_a_plain_report_leads_with_its_data_and_coefficients_and_then_shows_the_adjusted_means():
    _, report = reported(columns_of(PAY))
    assert report.summary.plot.title == "Observed against fitted"
    assert report.summary.below[0].rows() == xlreg.fit(PAY, "pay").coef().rows()
    plots = next(section.blocks[-1].plots for section in report.sections if section.title.key == "plots")
    plot, means = plots[0], xlreg.fit(PAY, "pay").means("grade")
    assert plot.y.levels[::-1][:3] == ("grade: Lead", "grade: Senior", "grade: Analyst")
    series = {each.name: each for each in plot.series}
    assert_allclose(series["Adjusted mean"].x[:3], sorted(means["Mean"], reverse=True))
    assert series["Importance"].labels == ("64%", "29%", "7%")


def test_other_jobs_and_models_keep_their_first_screens():
    data = staff()
    assert not {"comparisons", "importance"} & {*titles(reported(data, Questions(validate=10))[1])}
    assert not {"comparisons", "importance"} & {*titles(reported({"x": data["years"], "y": data["pay"]})[1])}
    _, report = reported(data | {"pay": np.where(data["pay"] + noise(90, 8) > 50, "yes", "no")})
    assert report.summary.plot.title.startswith("Odds ratios") and "comparisons" in titles(report)
