import numpy as np
import pytest

import xlreg
from tests.models.curve.test_fit import DECAY, DOSES, RESPONSE, TIMES, dose_curve, noise
from tests.reports.reports import Report, columns, fitted
from tests.reports.test_whatif import opened, results, typed_in
from xlreg.cells.arrays import as_range
from xlreg.finding.selection import Selection
from xlreg.options import Options, Questions
from xlreg.plots.data import suits_a_log_axis
from xlreg.results.card import worst
from xlreg.results.report import Source
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study

DOSED, TIMED = columns(dose=DOSES, y=RESPONSE), columns(time=TIMES, y=DECAY)
WHAT_IFS = [
    (DOSED, {"curve": "4PL", "weights": "1/y^2"}, {"dose": 0.0}),
    (DOSED, {"curve": "5PL", "fix": "Bottom = 0.1", "errors": "HC1"}, {"dose": 2.0}),
    (columns(day=45000 + 2 * TIMES, y=DECAY), {"curve": "decay"}, {"day": 45003.0}),
    (TIMED, {"curve": "gaussian", "transform": "ln"}, {"time": 3.3}),
    (TIMED, {"curve": "broken line"}, {"time": 7.7}),
    (columns(u=TIMES, v=np.cos(TIMES), y=DECAY), {"curve": "-u^2*a + b*EXP(-k*u) + c*v"}, {"u": 1.2, "v": 0.3}),
]


def expected(model, point):
    table = model.predict([list(point), list(point.values())])
    labels = ["Fitted", "CI lower", "CI upper", "Fitted", "PI lower", "PI upper"]
    return pytest.approx([table[label][0] for label in labels], rel=1e-7)


def composed(rows, options, **questions):
    x, y = as_range([row[:-1] for row in rows]), as_range([row[-1:] for row in rows])
    return compose(fit_study(Selection(x, y, options, Questions(**questions))), Source("", ""))


@pytest.mark.system
def test_the_what_if_formulas_give_what_predict_does(tmp_path):
    models = [fitted(rows, **options) for rows, options, _ in WHAT_IFS]
    reports, points = list(map(Report, models)), [case[2] for case in WHAT_IFS]
    paths = [
        typed_in(*case, tmp_path / f"{place}.xlsx") for place, case in enumerate(zip(reports, points, strict=True))
    ]
    for model, report, point, sheet in zip(models, reports, points, opened(paths, tmp_path), strict=True):
        assert results(report, sheet)[0] == expected(model, point)


def test_the_stored_what_if_is_that_of_the_point_shown():
    model = fitted(DOSED, curve="4PL")
    report = Report(model)
    assert results(report, report.sheet)[0] == expected(model, {"dose": 3.0})
    assert "y = Bottom + (Top - Bottom)/(1 + (EC50/dose)^Hill)" in report.text


def test_doses_get_a_log_axis_with_a_place_for_the_blank():
    plot = composed(DOSED, Options(curve="4PL")).summary.plot
    assert (plot.x.is_log, plot.x.title) == (True, "dose (0 is drawn at 0.01)")
    assert all((series.x > 0).all() for series in plot.series)
    assert {"Fitted", "95% confidence", "95% prediction"} <= {series.name for series in plot.series}


@pytest.mark.parametrize("x", [np.arange(200.0), np.array([1.0, 2, 4, 8]), np.array([-1, 0.1, 1, 10, 100])])
def test_other_values_keep_a_plain_axis(x):
    assert not suits_a_log_axis(x)


@pytest.mark.parametrize("options", [Options(curve="4PL"), Options(terms="poly(dose,3)")])
def test_a_curve_for_each_group(options):
    y = [*RESPONSE, *dose_curve(DOSES, top=3) + noise(16, 0.03, 2), 1.0]
    rows = columns(drug=["A"] * 16 + ["B"] * 16 + ["C"], dose=[*DOSES, *DOSES, 1], y=y)
    report = composed(rows, options, group="drug")
    assert {"A, fitted", "B, fitted"} <= {series.name for series in report.summary.plot.series}
    assert "There is no fit for C." in report.summary.sentences
    if options.curve:
        assert report.summary.sentences[0] == "The groups differ in Top (p < 0.0001)."
        assert worst(report.card)[1].result != "Problem"


# Simulated from a 4PL with Bottom 0.05, Top 3.1, EC50 420 and Hill 1.1, and a scatter of 3% of the reading.
ELISA_STANDARDS = [
    ["pg/mL", "OD 1", "OD 2"],
    [0, 0.049, 0.05],
    [15.6, 0.136, 0.132],
    [31.25, 0.205, 0.215],
    [62.5, 0.377, 0.386],
    [125, 0.653, 0.691],
    [250, 1.159, 1.206],
    [500, 1.737, 1.747],
    [1000, 2.151, 2.404],
    [2000, 2.484, 2.723],
]
# From the same curve. The last is above the highest standard.
ELISA_SAMPLES = [
    ["Sample", "OD 1", "OD 2"],
    ["Serum A", 0.304, 0.299],
    ["Serum B", 1.0, 1.0],
    ["Serum C", 2.048, 2.018],
    ["Serum D", 2.86, 2.588],
]


def elisa(standards, samples=ELISA_SAMPLES):
    x, y = [row[:1] for row in standards], [row[1:] for row in standards]
    table = xlreg.call("REG.CALIBRATE", x, y, samples, "curve", "4PL", "replicates", True, "weights", "1/y^2")
    return [row[table[0].index("Estimate")] for row in table[1:]]


def test_the_elisa_reads_the_concentrations_that_made_it():
    assert elisa(ELISA_STANDARDS)[:3] == pytest.approx([48, 210, 730], rel=0.1)


@pytest.mark.parametrize(
    "untidy",
    [
        [ELISA_STANDARDS[0], *ELISA_STANDARDS[:0:-1]],
        [[str(cell).replace(".", ",") for cell in row] for row in ELISA_STANDARDS],
        [*ELISA_STANDARDS[:4], [None] * 3, *ELISA_STANDARDS[4:], [None] * 3],
        [*ELISA_STANDARDS, [4000, "n/a", None]],
    ],
)
def test_untidy_standards_give_the_same_samples(untidy):
    assert elisa(untidy) == pytest.approx(elisa(ELISA_STANDARDS), rel=1e-9)
