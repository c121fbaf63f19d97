"""Single figures, one-sided tests, coded units, Lenth's errors and clusters."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import stats

import xlreg
from tests.reports.reports import Report, fitted
from tests.samples import column, plant, refusal, sheet, spilled
from xlreg.errors import NA, VALUE
from xlreg.examples import DELIVERY

DATA = plant() | {"firm": np.repeat(list("abcdefghijkl"), 5)}
CELLS = sheet(**DATA)
THEIRS = smf.ols("y ~ a", pd.DataFrame(DATA)).fit()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("SSE", THEIRS.ssr),
        ("MSE", THEIRS.scale),
        ("rmse", THEIRS.scale**0.5),
        ("R²", THEIRS.rsquared),
        ("adj r2", THEIRS.rsquared_adj),
        ("SST", THEIRS.centered_tss),
        ("slope", THEIRS.params["a"]),
        ("Intercept", THEIRS.params["Intercept"]),
        ("SE of a", THEIRS.bse["a"]),
        ("CV(RMSE)", 100 * THEIRS.scale**0.5 / DATA["y"].mean()),
    ],
)
def test_a_figure_has_its_usual_names(name, expected):
    assert xlreg.call("VALUE", CELLS, "y", name, "terms", "a") == pytest.approx(expected)


def test_no_other_statistic_is_offered_for_a_name():
    with pytest.raises(xlreg.XlregError, match="Choose from") as refused:
        xlreg.fit(DATA, "y", terms="a").value("RMSEP")
    assert "Did you mean" not in str(refused.value)
    assert xlreg.call("VALUE", CELLS, "y", "slope", "terms", "a + b") == VALUE


@pytest.mark.parametrize(("text", "side"), [("a > 3", 1), ("a < 3", -1), ("3 < a", 1)])
def test_a_one_sided_hypothesis(text, side):
    theirs = THEIRS.t_test("a = 3")
    table = spilled("HYPOTHESIS", CELLS, "y", text, terms="a")
    half = float(theirs.pvalue) / 2
    assert table["p"]["Value"] == pytest.approx(half if side * theirs.tvalue.item() > 0 else 1 - half)
    assert abs(table["t"]["Value"]) == pytest.approx(abs(theirs.tvalue.item()))


@pytest.mark.parametrize("text", ["a > 1; b > 1", "a >= 1", "a <> 1", "a = 0; b < 1"])
def test_a_one_sided_hypothesis_stands_alone(text):
    assert "position" in refusal("HYPOTHESIS", CELLS, "y", text, "terms", "a + b")[1]


def factorial():
    temp, time, speed = np.array(list(product([150, 170], [0.1, 0.5], [1, 2]))).T
    y = 50 + 0.4 * (temp - 160) + (temp - 160) * (time - 0.3) + np.random.default_rng(1).normal(0, 0.3, 8)
    return {"temp": temp, "time": time, "speed": speed, "y": y}


def test_coded_units_change_the_coefficients_and_not_the_predictions():
    data = factorial()
    by_hand = {name: np.sign(values - values.mean()) for name, values in data.items()} | {"y": data["y"]}
    coded, plain = (xlreg.fit(data, "y", terms="temp*time", coded=flag) for flag in (True, False))
    assert_allclose(coded.coef()["Coefficient"], xlreg.fit(by_hand, "y", terms="temp*time").coef()["Coefficient"])
    point = {"temp": [155], "time": [0.2]}
    assert_allclose(coded.predict(point)["PI upper"], plain.predict(point)["PI upper"])
    assert_allclose(eval(coded.equation().partition(" = ")[2], {**data}), plain.model.fitted, atol=1e-3)
    assert "no meaning" in refusal("COEF", sheet(**data), "y", "terms", "ln(temp)", "coded", True)[1]


def test_a_design_with_no_run_to_spare_has_lenths_errors_in_any_units():
    coded, plain = (xlreg.fit(factorial(), "y", terms="temp*time*speed", coded=flag) for flag in (True, False))
    sizes = np.abs(coded.coef()["Coefficient"][1:])
    error = 1.5 * np.median(sizes[sizes < 3.75 * np.median(sizes)])
    assert_allclose(coded.coef()["Std error"], error)
    assert_allclose(plain.effects()["p"], coded.coef()["p"][1:])
    assert coded.check().cell("Sample size", "Result") == "Caution"
    assert xlreg.fit([1, 2, 3, 4], [1, 3, 2, 5], terms="poly(x,3)").coef()["Std error"] == [NA] * 4


def test_clustered_errors_agree_with_statsmodels():
    frame = pd.DataFrame(DATA)
    clustered = {"cov_type": "cluster", "cov_kwds": {"groups": frame["firm"].factorize()[0]}, "use_t": True}
    theirs = smf.wls("y ~ a + b", frame, weights=frame["w"]).fit(**clustered)
    ours = spilled("COEF", CELLS, "y", terms="a + b", cluster="firm", weights="w")
    assert_allclose(column(ours, "Std error"), theirs.bse)
    assert_allclose(column(ours, "p"), theirs.pvalues)
    count, both = frame["firm"].nunique(), xlreg.fit(CELLS, "y", terms="a + b", cluster="firm", weights="w")
    hotelling = theirs.f_test(np.eye(3)[1:]).fvalue * (count - 2) / (count - 1)
    assert both.value("p") == pytest.approx(stats.f.sf(hotelling, 2, count - 2))
    assert both.hypothesis("a = 0; b = 0").cell("p") == pytest.approx(both.value("p"))
    assert both.hypothesis("a = 0; b = 0").cell("Residual df") == count - 2


@pytest.mark.parametrize("show", ["Std error", "t", "p", "Lower", "Upper"])
def test_groups_and_windows_show_the_errors_and_tests_of_their_own_fits(show):
    label = f"{show} 95%" if show in ("Lower", "Upper") else show
    east = xlreg.fit(DATA, "y", terms="a + b", exclude=DATA["site"] != "east").coef()[label]
    assert_allclose(list(spilled("GROUPS", CELLS, "y", "site", terms="a + b", show=show)["east"].values())[1:4], east)
    window = xlreg.fit({name: values[20:32] for name, values in DATA.items()}, "y", terms="a + b").coef()[label]
    assert_allclose(list(spilled("ROLLING", CELLS, "y", 12, terms="a + b", show=show)[33].values())[:3], window)


def test_stepwise_adds_a_product_with_its_parts():
    a, b, c = np.array(list(product([-1.0, 1.0], repeat=4))).T[:3]
    data = {"a": a, "b": b, "c": c, "y": 5 * a + 4 * a * b + np.random.default_rng(0).normal(0, 0.3, 16)}
    table = xlreg.fit(data, "y", terms="a*b*c").stepwise(by="BIC")
    assert table["Change"][1:3] == ["Add a", "Add b and a:b"]


def test_one_strong_part_does_not_carry_a_product_in():
    cells = [[*row, walk] for row, walk in zip(DELIVERY, ["walk", *["yes", "no", "no", "far", "yes"] * 5], strict=True)]
    assert (
        "Add cases, walk and cases:walk"
        not in xlreg.fit(cells, "time", terms="cases*walk + distance").stepwise()["Change"]
    )


def test_a_report_gives_predicted_r_squared_without_a_row_of_leverage_one():
    rows = sheet(a=DATA["a"], site=[*DATA["site"][:-1], "alone"], y=DATA["y"])
    report = Report(fitted(rows))
    without = xlreg.fit(rows[:-1], "y").stats().cell("Predicted R-squared")
    assert report.rows[report.row_of("Predicted R-squared") - 1][1] == pytest.approx(without)
    assert "leave out row 61" in report.text


def test_a_mixture_is_tested_against_its_mean():
    parts = np.random.default_rng(5).dirichlet(np.ones(3), 15)
    data = dict(zip("abc", parts.T, strict=True)) | {"heat": DATA["a"][:15], "y": DATA["y"][:15]}
    blend, plain = xlreg.fit(data, "y", intercept=False), xlreg.fit(data, "y", terms="a + b + heat")
    assert blend.model.mixture == ["a", "b", "c"]
    for name in ("R-squared", "Adjusted R-squared", "Predicted R-squared", "F", "p"):
        assert blend.value(name) == pytest.approx(plain.value(name))
    assert blend.anova()["df"] == plain.anova()["df"]
    typed = {name: values.round(2) for name, values in data.items()}
    assert xlreg.fit(typed, "y", intercept=False).value("F") == pytest.approx(plain.value("F"), rel=0.1)


def test_columns_that_are_merely_far_from_zero_are_no_mixture():
    data = {"a": 1e4 + DATA["a"], "b": 1e4 - DATA["b"], "y": DATA["y"]}
    through_zero = smf.ols("y ~ 0 + a + b", pd.DataFrame(data)).fit()
    assert xlreg.fit(data, "y", intercept=False).value("R-squared") == pytest.approx(through_zero.rsquared)
