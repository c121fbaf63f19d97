import numpy as np
from numpy.testing import assert_allclose

import xlreg
from tests.comparisons.studies import columns_of, noise, reported, staff
from xlreg.examples.comparisons import PAY
from xlreg.options import Questions


def titles(report):
    return [section.title.key for section in report.sections]


def test_a_pay_study_leads_with_adjusted_means_in_order_of_importance():
    _, report = reported(columns_of(PAY))
    plot, means = report.summary.plot, xlreg.fit(PAY, "pay").means("grade")
    assert plot.y.levels[::-1][:3] == ("grade: Lead", "grade: Senior", "grade: Analyst")
    series = {each.name: each for each in plot.series}
    assert_allclose(series["Adjusted mean"].x[:3], sorted(means["Mean"], reverse=True))
    assert series["Importance"].labels == ("64%", "29%", "7%")
    assert any(note.startswith("The equation: pay = ") for table in report.tables() for note in table.notes)


def test_other_jobs_and_models_keep_their_first_screens():
    data = staff()
    assert not {"comparisons", "importance"} & {*titles(reported(data, Questions(validate=10))[1])}
    assert not {"comparisons", "importance"} & {*titles(reported({"x": data["years"], "y": data["pay"]})[1])}
    _, report = reported(data | {"pay": np.where(data["pay"] + noise(90, 8) > 50, "yes", "no")})
    assert report.summary.plot.title.startswith("Odds ratios") and "comparisons" in titles(report)
