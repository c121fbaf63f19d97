import re

import numpy as np
import pytest
from scipy import optimize, stats

import xlreg
from tests import needs
from tests import simulated_curves as simulation
from xlreg.errors import NA, NUM, FitError, XlregError
from xlreg.models.curve.suitable import best_curve

DOSES = np.repeat([0, 0.1, 0.3, 1, 3, 10, 30, 100], 2)
TIMES = np.linspace(0, 10, 21)


def noise(count, size, seed=0):
    return np.random.default_rng(seed).normal(0, size, count)


def dose_curve(x, bottom=0.1, top=2.0, ec50=3.0, hill=1.2):
    return bottom + (top - bottom) * x**hill / (x**hill + ec50**hill)


RESPONSE = dose_curve(DOSES) + noise(16, 0.03)
DECAY = 1 + 4 * np.exp(-0.6 * TIMES) + noise(21, 0.05)
PEAKED = 5 * (np.exp(-0.3 * TIMES) - np.exp(-1.5 * TIMES)) + noise(21, 0.05)


def values(model, column="Coefficient"):
    table = model.coef()
    return dict(zip(table["Term"], table[column], strict=True))


@pytest.mark.parametrize("name", simulation.CURVES)
def test_no_start_is_needed_in_any_units(name):
    assert all(simulation.is_as_good(name, seed) for seed in range(3))
    assert simulation.is_as_good(name, 6, typed=True)


@pytest.mark.system
@pytest.mark.parametrize("name", simulation.CURVES)
def test_the_search_and_the_card_over_many_sets(name):
    assert np.mean([simulation.is_as_good(name, seed) for seed in range(100)]) >= 0.99
    assert np.mean([simulation.has_problem(name, seed) for seed in range(100)]) <= 0.05


@pytest.mark.parametrize("name", ["Misra1a", "MGH10", "Eckerle4"])
def test_nist_from_its_far_start_and_from_none(name):
    folder = needs.shared("nist_nonlinear")
    text = (folder / f"{name}.dat").read_text()
    equation = dict(line.split("\t") for line in (folder / "equations.tsv").read_text().splitlines())[name]
    rows = re.findall(r"(b\d) = +(\S+) +\S+ +(\S+) +(\S+)", text)
    y, x = np.loadtxt(text.splitlines()[60:]).T
    for start in ("; ".join(f"{row[0]} = {row[1]}" for row in rows), None):
        model = xlreg.fit(x, y, curve=equation, start=start)
        assert values(model) == pytest.approx({row[0]: float(row[2]) for row in rows}, rel=1e-9)
        assert values(model, "Std error") == pytest.approx({row[0]: float(row[3]) for row in rows}, rel=1e-9)


def test_estimates_and_errors_agree_with_scipy():
    weights = 1 / RESPONSE**2
    found, covariance = optimize.curve_fit(dose_curve, DOSES, RESPONSE, [0.1, 2, 3, 1], weights**-0.5, ftol=1e-14)
    model = xlreg.fit(DOSES, RESPONSE, curve="4PL", weights="1/y^2")
    np.testing.assert_allclose([*values(model).values()], found, rtol=1e-6)
    np.testing.assert_allclose([*values(model, "Std error").values()], np.sqrt(covariance.diagonal()), rtol=1e-5)


def test_a_falling_curve_keeps_top_above_bottom():
    rising, falling = (values(xlreg.fit(DOSES, y, curve="4PL")) for y in (RESPONSE, -RESPONSE))
    assert [*falling.values()] == pytest.approx([-rising["Top"], -rising["Bottom"], rising["EC50"], -rising["Hill"]])


@pytest.mark.parametrize(
    ("curve", "x", "y", "name", "typed"),
    [
        ("decay", TIMES, DECAY, "K", "p + a*EXP(-K*x)"),
        ("decay", TIMES, DECAY, "Half-life", "p + a*0.5^(x/[Half-life])"),
        (
            "rise and fall",
            TIMES,
            PEAKED,
            "Peak",
            "Peak*(EXP(-a*x) - EXP(-b*x))/((a/b)^(a/(b - a)) - (a/b)^(b/(b - a)))",
        ),
        ("rise and fall", TIMES, PEAKED, "Peak time", "a*(r^(-x/[Peak time]/(r - 1)) - r^(-r*x/[Peak time]/(r - 1)))"),
        ("5PL", DOSES, RESPONSE, "EC50", "b + (t - b)/(1 + (2^(1/s) - 1)*(EC50/x)^h)^s"),
    ],
)
def test_a_limit_is_where_the_profile_meets_the_f_test(curve, x, y, name, typed):
    model = xlreg.fit(x, y, curve=curve, level=0.9)
    df = model.value("df")
    for side in ("Lower 90%", "Upper 90%"):
        fix, start = f"[{name}] = {values(model, side)[name]!r}", "h = 1; s = 1" if curve == "5PL" else None
        held = xlreg.fit(x, y, curve=typed, fix=fix, start=start)
        assert (held.value("SSE") / model.value("SSE") - 1) * df == pytest.approx(stats.f.ppf(0.9, 1, df), rel=1e-5)


@pytest.mark.parametrize("options", [{}, {"errors": "HC3"}, {"errors": "newey-west"}, {"cluster": [*"abc"] * 7}])
def test_an_equation_that_is_a_line_is_the_linear_model(options):
    line, curve = xlreg.fit(TIMES, DECAY, **options), xlreg.fit(TIMES, DECAY, curve="a + b*x", **options)
    for column in ("Coefficient", "Std error", "p", "Lower 95%", "Upper 95%"):
        np.testing.assert_allclose(curve.coef()[column], line.coef()[column], rtol=1e-7)
    np.testing.assert_allclose(curve.predict([12]).body()[0][1:8], line.predict([12]).body()[0][1:8])
    np.testing.assert_allclose(curve.residuals()["Cook's D"], line.residuals()["Cook's D"])
    for name in ("R-squared", "Adjusted R-squared", "AICc", "PRESS"):
        assert curve.value(name) == pytest.approx(line.value(name))


def test_a_fixed_parameter_keeps_its_row():
    model = xlreg.fit(DOSES, RESPONSE, curve="4PL", fix="bottom = 0.1")
    assert model.coef().body()[0] == ["Bottom", 0.1, "", "", "", "", ""]
    assert model.value("df") == 13
    assert values(model)["EC50"] == pytest.approx(3, rel=0.1)


def test_several_predictors_and_a_transform():
    a, b = np.meshgrid([1.0, 2, 4, 8], [10.0, 20, 30])
    x = {"load": a.ravel(), "Temp (C)": b.ravel(), "unused": [None, *range(11)]}
    y = np.exp(2 * a.ravel() ** 0.5 - 30 / b.ravel())
    model = xlreg.fit(x, y, curve="c*load^n - E0/[temp (c)]", transform="ln")
    assert values(model) == pytest.approx({"c": 2, "n": 0.5, "E0": 30})
    assert model.value("n") == 12


def test_growth_in_years_and_in_dates():
    y = 5 * np.exp(0.2 * np.arange(21)) + noise(21, 1)
    near, years, dates = (values(xlreg.fit(first + np.arange(21), y, curve="growth")) for first in (0, 1000, 45000))
    assert years["K"] == pytest.approx(near["K"], rel=1e-9)
    assert years["Y0"] == pytest.approx(near["Y0"] * np.exp(-1000 * near["K"]), rel=1e-6, abs=0)
    assert dates == pytest.approx({"Y0 at 45000": near["Y0"], "K": near["K"], "Doubling time": np.log(2) / near["K"]})
    with pytest.raises(FitError, match=r"x - 45000"):
        xlreg.fit(45000 + np.arange(21), y, curve="a*EXP(k*x)").coef()


def test_a_start_chooses_among_minima_and_a_hopeless_one_does_no_harm():
    y = np.exp(-2 * (TIMES - 3) ** 2) + 0.6 * np.exp(-2 * (TIMES - 7) ** 2)
    assert values(xlreg.fit(TIMES, y, curve="gaussian"))["Centre"] == pytest.approx(3, abs=0.1)
    started = xlreg.fit(TIMES, y, curve="gaussian", start="Centre = 7")
    assert values(started)["Centre"] == pytest.approx(7, abs=0.1)
    assert "better fit" in started.check().cell("Other fits", "Evidence")
    plain = values(xlreg.fit(TIMES, DECAY, curve="decay"))
    assert values(xlreg.fit(TIMES, DECAY, curve="decay", start="K = 5000")) == pytest.approx(plain)


def test_the_same_input_gives_the_same_bits():
    first, second = (xlreg.fit(TIMES, DECAY, curve="a*EXP(-k*x) + c*EXP(-m*x)").coef().rows() for _ in range(2))
    assert first == second


def test_a_typed_top_stays_above_its_bottom():
    curve = "Bottom + (Top - Bottom)/(1 + 10^((LogEC50 - x)*Hill))"
    typed = values(xlreg.fit(np.log10(DOSES[2:]), -RESPONSE[2:], curve=curve))
    named = values(xlreg.fit(DOSES[2:], -RESPONSE[2:], curve="4PL"))
    assert [*typed.values()] == pytest.approx([named["Bottom"], named["Top"], np.log10(named["EC50"]), named["Hill"]])


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_y_with_no_squares_is_refused(unit):
    with pytest.raises(FitError, match="other units"):
        xlreg.fit(DOSES, unit * RESPONSE, curve="4PL").coef()


def test_an_exact_fit():
    model = xlreg.fit(TIMES, 3 + 5 * np.exp(-0.4 * TIMES), curve="decay")
    assert values(model) == pytest.approx({"Plateau": 3, "Y0": 8, "K": 0.4, "Half-life": np.log(2) / 0.4}, rel=1e-12)
    assert model.value("S") == 0


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (TIMES, {"curve": "a*b*x"}, "a and b cannot be told apart"),
        (TIMES, {"curve": "a*EXP(b - k*x) + c"}, "a and b cannot be told apart"),
        (TIMES, {"curve": "a*LN(x)"}, 'row 1, where "x" is 0'),
        (TIMES.round(-1), {"curve": "decay"}, "only 2 different values"),
    ],
)
def test_a_failure_is_num_with_its_cause(x, options, message):
    ((error, cause),) = xlreg.call("REG.COEF", x, DECAY, *(part for pair in options.items() for part in pair))
    assert error == NUM
    assert message in cause


@pytest.mark.parametrize(
    ("x", "options", "message"),
    [
        (TIMES, {"curve": "logit"}, "Choose from 4PL"),
        (TIMES - 1, {"curve": "4PL"}, "logs of doses"),
        (TIMES, {"curve": "decay", "fix": "Top = 1"}, 'In fix: There is no parameter "Top"'),
        (TIMES, {"curve": "a*x", "fix": "a = 1"}, "every parameter"),
        (TIMES, {"curve": "decay", "terms": "x^2"}, "may only name columns"),
        ({"a": TIMES, "b": TIMES**2}, {"curve": "decay"}, "takes one predictor"),
        ({"a": TIMES, "b": [*"uvw"] * 7}, {"curve": "decay"}, "REG.GROUPS"),
    ],
)
def test_bad_input_is_refused(x, options, message):
    with pytest.raises(XlregError, match=message):
        xlreg.fit(x, DECAY, **options).coef()


def test_too_much_work_is_refused_at_once():
    x = np.arange(100_000.0)
    with pytest.raises(XlregError, match="limit is"):
        xlreg.fit(x, np.sin(x), curve="+".join(f"a{j}*SIN(w{j}*x)" for j in range(10))).coef()


@pytest.mark.parametrize(
    ("header", "base"), [("log10 dose (nM)", 10), ("LogConc", 10), ("ln(dose)", np.e), ("log2_c", 2)]
)
def test_the_logs_of_doses_are_never_fitted_as_doses(header, base):
    x = {header: np.log(100 * DOSES[2:]) / np.log(base)}
    for curve in ("4PL", "log 4PL")[: 1 if base == 10 else 2]:
        with pytest.raises(XlregError, match="headed as a log") as refused:
            xlreg.fit(x, RESPONSE[2:], curve=curve).coef()
        cured = values(xlreg.fit(x, RESPONSE[2:], **refused.value.choices[0].options))
        assert cured["EC50"] == pytest.approx(100 * values(xlreg.fit(DOSES[2:], RESPONSE[2:], curve="4PL"))["EC50"])


@pytest.mark.parametrize("header", ["Analog dose", "Logan units", "Kiln time"])
def test_a_header_that_only_holds_those_letters_is_a_dose(header):
    assert values(xlreg.fit({header: DOSES}, RESPONSE, curve="4PL"))["EC50"] == pytest.approx(3, rel=0.1)


def test_the_ec50_of_logs_has_the_limits_of_the_doses():
    logs, doses = (
        xlreg.fit(np.log10(DOSES[2:]), RESPONSE[2:], curve="log 4PL"),
        xlreg.fit(DOSES[2:], RESPONSE[2:], curve="4PL"),
    )
    for column in ("Coefficient", "Std error", "Lower 95%", "Upper 95%"):
        assert values(logs, column)["EC50"] == pytest.approx(values(doses, column)["EC50"], rel=1e-6)


@pytest.mark.parametrize("start", [None, "KFast = 0.2; KSlow = 3"])
def test_the_fast_phase_is_the_faster(start):
    y = 6 * np.exp(-3 * TIMES) + 2 * np.exp(-0.2 * TIMES)
    found = values(xlreg.fit(TIMES, y, curve="two-phase decay", fix="Plateau = 0", start=start))
    assert [*found.values()] == pytest.approx([0, 6, 3, 2, 0.2, np.log(2) / 3, np.log(2) / 0.2])


@pytest.mark.parametrize(("curve", "fix"), [("4PL", "Hill = -1"), ("5PL", None), ("t - a*(1 - EXP(-k*x))", None)])
@pytest.mark.system
def test_a_curve_with_no_plateau_fits_no_rounding_error(curve, fix):
    x = np.geomspace(0.01, 100, 9)
    for seed in range(8):
        model = xlreg.fit(x, 100 - 20 * (x / 100) ** 1.5 + noise(9, 1, seed), curve=curve, fix=fix).model
        nearby = model.fitted_at({"x": np.linspace(50, 50.01, 50)})
        assert np.abs(np.diff(nearby, 2)).max() < 1e-4 * model.s


def test_samples_are_read_from_the_limit_of_a_curve_with_no_plateau():
    x, y = np.loadtxt(needs.shared("data/untidy/no_plateau.csv"), delimiter=",", skiprows=1).T
    table = xlreg.fit(x, y, curve="4PL", fix="Hill = -1").calibrate([95, 94, 90, 88])
    assert list(table["Estimate"]) == pytest.approx([30.25, 36.43, 61.13, 73.49], abs=0.01)
    x, y = np.loadtxt(needs.shared("data/untidy/no_plateau_5pl.csv"), delimiter=",", skiprows=1).T
    assert values(xlreg.fit(x, y, curve="5PL"))["Bottom"] == NA


def test_a_profile_follows_the_knot_into_another_gap():
    x, y, w = np.loadtxt(needs.shared("data/untidy/broken_line_limit.csv"), delimiter=",", skiprows=1).T
    model = xlreg.fit(x, y, curve="broken line", weights=w, fix="Level = 50")
    assert values(model, "Lower 95%")["After"] == pytest.approx(-2.265, abs=0.002)


# The card


def test_a_sound_curve_has_no_problem():
    assert "Problem" not in xlreg.fit(DOSES, RESPONSE, curve="4PL").check()["Result"]


def test_no_plateau():
    model = xlreg.fit(DOSES, dose_curve(DOSES, ec50=5000, top=200, hill=1) + noise(16, 0.03), curve="4PL")
    assert model.check().cell("Parameters", "Result") == "Problem"
    assert re.search("no plateau .Top.* EC50.* outside", model.check().cell("Parameters", "Evidence"))
    assert values(model, "Upper 95%")["Top"] == NA


@pytest.mark.parametrize("errors", ["classical", "HC3"])
def test_a_parameter_that_runs_off_has_no_estimate_but_the_curve_still_predicts(errors):
    y = 2 * TIMES + 0.03 * TIMES**2 + noise(21, 0.3)
    model = xlreg.fit(TIMES, y, curve="michaelis-menten", errors=errors)
    assert values(model) == values(model, "Std error") == values(model, "Upper 95%") == {"Vmax": NA, "Km": NA}
    assert model.equation() == "y = Vmax*x/(Km + x)"
    assert model.check().cell("Parameters", "Evidence").startswith("The data shows no plateau (Vmax). Km lies outside")
    assert model.forecast(5) == pytest.approx(5 * (TIMES @ y) / (TIMES @ TIMES), rel=1e-5)


def test_no_row_changes_a_parameter_that_runs_off():
    y = 2 * TIMES + 3 * (TIMES == 10) + noise(21, 0.1)
    assert xlreg.fit(TIMES, y, curve="michaelis-menten").unusual().body()[0][-2:] == [NA, NA]


def test_the_lower_limit_of_a_parameter_that_runs_off():
    y = 2 * TIMES + 0.03 * TIMES**2 + noise(21, 0.3)
    model = xlreg.fit(TIMES, y, curve="michaelis-menten")
    held = xlreg.fit(TIMES, y, curve="michaelis-menten", fix=f"Km = {values(model, 'Lower 95%')['Km']}")
    assert held.model.deviance == pytest.approx(model.model.deviance * (1 + stats.f.ppf(0.95, 1, 19) / 19))


def test_a_step_between_two_doses_gives_a_range_and_no_estimate():
    model = xlreg.fit(DOSES, np.where(DOSES > 2, 10, 1) + np.tile([0.2, -0.2], 8), curve="4PL")
    assert values(model)["EC50"] == NA
    assert "is between 1" in model.explain()[1]
    assert "does not pin down Hill and EC50" in model.check().cell("Parameters", "Evidence")


def test_a_doubling_time_over_dates_is_in_days():
    months = np.arange("2020-01", "2022-01", dtype="M8[M]").astype("M8[D]")
    y = 2 ** ((months - months[0]).astype(float) / 200)
    table = [["Month", "y"], *zip(months.tolist(), y.tolist(), strict=True)]
    assert xlreg.fit(table, "y", curve="growth").explain()[1].startswith("Doubling time, in days, is 200")


def test_no_ec50_is_negative():
    y = 1000 / (1 + np.exp(0.8 * (TIMES - 5))) + noise(21, 10)
    assert xlreg.fit(TIMES, y, curve="4PL", fix="Hill = 1").model.parameters[2] > 0


def test_another_fit_that_is_about_as_good():
    y = np.exp(-2 * (TIMES - 3) ** 2) + np.exp(-2 * (TIMES - 7) ** 2) + noise(21, 0.02)
    assert xlreg.fit(TIMES, y, curve="gaussian").check().cell("Other fits", "Result") == "Caution"


@pytest.mark.parametrize("x", [DOSES, np.geomspace(0.1, 100, 30)])
def test_a_wrong_shape_with_replicates_and_without(x):
    y = dose_curve(x, hill=3) + noise(len(x), 0.02)
    assert xlreg.fit(x, y, curve="michaelis-menten").check().cell("Lack of fit", "Result") == "Problem"


def test_a_line_through_a_dose_response_suggests_the_curve():
    assert "4PL" in xlreg.fit(DOSES, RESPONSE).check().cell("Curvature", "What to do")
    ranked = xlreg.fit(DOSES, RESPONSE).curves()["Curve"]
    assert ranked[0] == "4PL"
    assert len({name.lower() for name in ranked}) == len(ranked)
    assert "4PL" not in xlreg.fit(TIMES, TIMES + noise(21, 0.1)).curves()["Curve"]


def test_a_curve_is_weighed_against_a_fit_that_left_out_the_blanks():
    line, weighted = (xlreg.fit(DOSES, RESPONSE, **options).model for options in ({}, {"weights": "1/x"}))
    assert (weighted.n, best_curve(line, weighted)) == (14, "4PL")


# Many fits


@pytest.mark.parametrize("options", [(), ("weights", "1/y"), ("errors", "HC1"), ("fix", "Hill = 1")])
def test_responses_are_each_fitted_as_if_alone(options):
    plate = np.column_stack([RESPONSE, 3 - RESPONSE, np.where(DOSES == 3, np.nan, RESPONSE), np.ones(16)])
    for show in ("Coefficient", "Std error"):
        _, *rows, flat = xlreg.call("REG.RESPONSES", DOSES, plate, "curve", "4PL", "show", show, *options)
        assert flat[2:] == [NA] * 6
        for row, y in zip(rows, plate.T, strict=False):
            alone = xlreg.fit(DOSES, y, curve="4PL", **dict([options] if options else []))
            expected = [*(cell for cell in alone.coef()[show] if cell != ""), alone.value("r2"), alone.value("S")]
            assert [cell for cell in row[2:] if cell != NA] == pytest.approx(expected, rel=1e-8)


def test_a_value_that_ran_off_is_not_shown_among_many():
    plate = np.column_stack([1 / (1 + 3 / TIMES[1:]), TIMES[1:] ** 1.3])
    table = xlreg.call("REG.RESPONSES", TIMES[1:], plate, "curve", "michaelis-menten")
    assert table[1][2:4] == pytest.approx([1, 3])
    assert table[2][2:4] == [NA, NA]


def test_groups_test_one_shared_parameter():
    x, other = np.append(TIMES, TIMES[:15]), 2 + 3 * np.exp(-0.7 * TIMES[:15]) + noise(15, 0.05, 1)
    y, second = np.append(DECAY, other), np.arange(36) >= 21
    table = xlreg.call("REG.GROUPS", x, y, np.where(second, "b", "a").tolist(), "curve", "decay")
    columns = {"x": x, "g": 1.0 * second}
    apart, shared = (
        xlreg.fit(columns, y, curve=f"p + q*g + (a + b*g)*EXP(-({rate})*x)").value("SSE") for rate in ("k + m*g", "k")
    )
    assert table[-1][4:6] == pytest.approx([stats.f.sf((shared / apart - 1) * 30, 1, 30)] * 2, rel=1e-6)


@pytest.mark.parametrize("options", [("errors", "HC1"), ("cluster", [*"abcdefg"] * 3)])
def test_robust_groups_agree_with_the_line(options):
    call = ("REG.GROUPS", TIMES, DECAY, [*"uvw"] * 7, *options)
    for line, curve in zip(xlreg.call(*call)[1:], xlreg.call(*call, "curve", "a + b*x")[1:], strict=True):
        assert curve == pytest.approx(line)


def test_a_large_table_keeps_the_curves_that_suit_it_though_the_others_are_given_up():
    x = np.random.default_rng(0).uniform(0, 10, 3000)
    y = np.minimum(2 * x, 12) + np.random.default_rng(1).normal(0, 1, 3000)
    names = [row[0] for row in xlreg.call("CURVES", x, y)]
    assert names[1] == "broken line" and "sigmoid" in names and "two-phase decay" not in names
