import numpy as np
import pytest
from numpy.testing import assert_allclose

import xlreg
from tests.samples import refusal, spilled
from xlreg.errors import NA
from xlreg.examples import ANSCOMBE, CALIBRATION

MODELS = [
    {},
    {"weights": "1/x^2"},
    {"weights": "1/y", "terms": "poly(concentration,2)"},
    {"transform": "ln", "terms": "ln(concentration)"},
    {"through": 0.002, "errors": "HC3"},
    {"transform": 0.5, "terms": "sqrt(concentration)", "level": 0.99},
]


@pytest.mark.parametrize("options", MODELS)
def test_calibration_inverts_the_prediction_band(options):
    model, responses = xlreg.fit(CALIBRATION, "absorbance", **options), [0.05, 0.5, 1.3]
    table = model.calibrate(responses)
    for read, band in {"Estimate": "Fitted", "Lower": "PI upper", "Upper": "PI lower"}.items():
        assert_allclose(model.predict(table[read])[band], responses, rtol=1e-11)
    assert ["outside" in note for note in table["Note"]] == [False, False, True]


def test_replicates_are_averaged_and_narrow_the_interval():
    model = xlreg.fit(CALIBRATION, "absorbance")
    table = model.calibrate([[0.5, None, None], [0.49, 0.5, 0.51]])
    band = model.predict([table["Lower"][1]])
    assert_allclose(table["Estimate"][1], table["Estimate"][0])
    margin = model.model.critical_t * np.hypot(band["Std error"], model.model.fit.s / 3**0.5)
    assert_allclose(band["Fitted"] + margin, 0.5)


def test_a_falling_line_keeps_its_limits_in_order():
    row = spilled("CALIBRATE", [1, 2, 3, 4, 5], [9.9, 8.1, 6, 3.9, 2.1], 5)[1]
    assert row["Lower"] < row["Estimate"] < row["Upper"]


def test_what_cannot_be_read_says_why():
    turning = spilled("CALIBRATE", ANSCOMBE[1], "y", [5, 8.5, 12], terms="poly(x,2)")
    assert [row["Estimate"] == NA for row in turning.values()] == [False, True, True]
    assert all("turns" in row["Note"] for row in turning.values())
    flat = spilled("CALIBRATE", [1, 2, 3, 4, 5], [3, 1, 4, 1, 4], 2.5)[1]
    assert (flat["Lower"], flat["Upper"], flat["Note"]) == (NA, NA, "The interval has no bound")
    weighed = spilled("CALIBRATE", CALIBRATION, "absorbance", 0.5, weights=[1.0] * 12)[1]
    assert weighed["Lower"] == NA
    assert "weight is unknown" in weighed["Note"]
    assert "one predictor" in refusal("CALIBRATE", [[1, 2], [2, 1], [3, 5], [4, 4]], [1, 2, 3, 5], 2)[1]


def test_an_exact_line_reads_back_exactly():
    row = spilled("CALIBRATE", [1, 2, 3], [2, 4, 6], 5)[1]
    assert row["Lower"] == row["Estimate"] == row["Upper"] == 2.5


def test_standards_and_limits_on_a_weighted_curve():
    model = xlreg.fit(CALIBRATION, "absorbance", terms="poly(concentration,2)", weights="1/y")
    table, (_, b, c) = model.standards(), model.model.fit.coefficients
    assert_allclose(model.predict(table["Read back"][:12])["Fitted"], model.model.y.values)
    assert_allclose(table["Error %"][2], 100 * (table["Read back"][2] / 2 - 1))
    noise = model.model.fit.s / model.model.weights[:2].mean() ** 0.5 / (b + 2 * c)
    assert_allclose(table["Standard"][-2:], [3.3 * noise, 10 * noise], rtol=1e-11)


def test_a_curve_that_starts_flat_has_no_detection_limit():
    assert (
        spilled("STANDARDS", range(6), [0.01, 1.1, 3.9, 9.2, 15.9, 25], terms="x^2")["Detection limit"]["Standard"]
        == NA
    )


def test_near_the_blank_a_weighted_interval_may_pass_zero():
    row = spilled("CALIBRATE", CALIBRATION, "absorbance", 0.003, weights="1/x")[1]
    assert row["Lower"] < 0 < row["Estimate"] < row["Upper"]


def test_replicates_that_cannot_be_one_samples_are_noted():
    table = xlreg.fit(CALIBRATION, CALIBRATION[0][1]).calibrate([[0.2, 0.9], [0.5, 0.51]])
    assert ["far apart" in note for note in table["Note"]] == [True, False]


WITH_BLANKS = [CALIBRATION[0], [0, 0.0011], [0, 0.0024], *CALIBRATION[1:]]


def test_a_blank_under_a_weight_rule_is_left_out_on_the_receipt():
    model = xlreg.fit(WITH_BLANKS, "absorbance", weights="1/x")
    assert model.coef().rows() == xlreg.fit(CALIBRATION, "absorbance", weights="1/x").coef().rows()
    assert ["Left out", "rows 2-3"] in [row[:2] for row in model.receipt()]


def test_replicates_give_weights_to_the_standards_and_to_samples():
    x, y = np.array(WITH_BLANKS[1:]).T
    model = xlreg.fit(x, y, weights="1/s^2")
    assert_allclose(model.predict(model.calibrate(0.3)["Lower"])["PI upper"], 0.3)
    assert np.isfinite(xlreg.fit(x[1:], y[1:], weights="1/s^2").model.standard_errors).all()
    assert "need replicates that differ" in refusal("COEF", x[::2], y[::2], "weights", "1/s^2")[1]


@pytest.mark.system
def test_weights_from_duplicates_give_intervals_that_cover():
    x, rng = np.repeat([1.0, 2, 5, 10, 20, 50], 2), np.random.default_rng(0)
    fits = (xlreg.fit(x, 10 * x + rng.normal(0, np.hypot(0.5, 0.3 * x)), weights="1/s^2").model for _ in range(300))
    assert np.mean([fit.limits[0][1] < 10 < fit.limits[1][1] for fit in fits]) >= 0.92


def test_many_replicates_speak_for_themselves():
    x, sizes = np.repeat([1.0, 2, 3, 4], 400), np.repeat([1, 4, 1, 2], 400)
    model = xlreg.fit(x, x + np.random.default_rng(0).normal(0, sizes), weights="1/s^2").model
    assert_allclose(model.weights**-0.5, sizes, rtol=0.1)


@pytest.mark.parametrize(("blanks", "used"), [([-0.001, 0.001], 14), ([0.001, 0.002], 14), ([0.05, 0.054], 16)])
def test_a_blank_that_was_subtracted_has_no_weight_under_one_over_y(blanks, used):
    x = np.repeat([12.5, 6.25, 3.125, 1.5625, 0.78125, 0.390625, 0.1953125, 0], 2)
    y = np.append(np.mean(blanks) + 2.3 * x[:14] / (4 + x[:14]) * np.resize([0.99, 1.01], 14), blanks)
    model = xlreg.fit(x, y, curve="4PL", weights="1/y^2")
    assert model.value("n") == used
    assert model.coef().cell("EC50", "Coefficient") == pytest.approx(4, rel=0.02)


def test_a_dilution_is_applied_in_further_columns():
    samples = [["Sample", "Dilution", "absorbance"], ["a", 10, 0.3], ["b", None, 0.3], ["c", "?", 0.3]]
    table = xlreg.fit(CALIBRATION, "absorbance").calibrate(samples)
    assert table.header[:6] == ("Point", "Response", "Estimate", "Lower", "Upper", "Note")
    assert_allclose(table["Result"], table["Estimate"] * [10, 1, np.nan])
    assert_allclose(table["Result upper"][0], 10 * table["Upper"][0])
    assert "dilution" in table["Note"][2]


def test_a_sample_below_a_limit_says_so():
    model = xlreg.fit(WITH_BLANKS, "absorbance")
    detection, quantitation = model.standards()["Standard"][-2:]
    notes = model.calibrate(model.predict([0.9 * detection, 0.9 * quantitation, 1.1 * quantitation])["Fitted"])["Note"]
    assert [note.partition(" (")[0] for note in notes] == [
        "Below the detection limit",
        "Below the quantitation limit",
        "",
    ]


def test_each_level_has_its_mean_recovery_and_rsd():
    model = xlreg.fit(WITH_BLANKS, "absorbance")
    levels, pair = model.standards(per="level"), np.array(model.standards()["Read back"][4:6])
    expected = [2, 2, np.mean([0.0447, 0.0434]), pair.mean(), 50 * pair.mean(), 100 * pair.std(ddof=1) / pair.mean()]
    assert levels.body()[2] == pytest.approx(expected)
    assert levels.body()[0][-2:] == ["", ""]


def test_the_weightings_are_ranked_by_their_relative_errors():
    table = xlreg.fit(WITH_BLANKS, "absorbance", weights="1/x").standards(per="weighting")
    assert table["Sum of errors %"] == sorted(table["Sum of errors %"])
    for rule, weights in ("1/x^2", "1/x^2"), ("none", None):
        errors = xlreg.fit(WITH_BLANKS, "absorbance", weights=weights).standards()["Error %"][2:-2]
        assert table.cell(rule, "Sum of errors %") == pytest.approx(np.abs(errors).sum())


def test_a_fan_that_is_left_under_one_weighting_is_met_with_another():
    x = np.repeat([1.0, 2, 3, 4, 5, 6], 12)
    y = 3 * x - 5 + np.random.default_rng(1).normal(0, 0.1, 72)
    assert "weights='1/s^2'" in xlreg.fit(x, y, weights="1/x^2").check().cell("Equal spread", "What to do")


def test_a_plain_fan_is_not_blamed_on_its_widest_row():
    x = np.repeat([0.5, 1, 2, 5, 10, 20, 50, 100], 3)
    model = xlreg.fit(x, x * np.resize([0.96, 1.01, 1.03], 24))
    assert "(equal spread)" in model.explain()[-1]
    assert "goes away" not in model.check().cell("Equal spread", "Evidence")
    assert "weights=" in model.check().cell("Equal spread", "What to do")


def test_a_model_with_no_limit_of_detection_reads_its_samples():
    x = np.repeat([0.0, 1, 2, 5, 10], 2)
    table = xlreg.fit(x, 3 * x + [0.1, -0.1] * 5, model="robust").calibrate(12.0)
    assert table["Estimate"][0] == pytest.approx(4, rel=0.01)
