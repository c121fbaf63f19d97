import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from statsmodels.stats.oneway import anova_generic

import xlreg
from tests.samples import plant, sheet, spilled
from xlreg.errors import NA


def hard_series(n=160):
    """A trend at timestamps, one wild value, and a stretch in which `b` is constant."""
    data = plant(n)
    data["time"] = 1.7e9 + 60.0 * np.arange(n)
    data["y"][40] = 1e13
    data["b"][90:110] = 2.0
    return data


@pytest.mark.parametrize(
    ("window", "options"),
    [
        (12, {"terms": "time + b"}),
        (3, {"terms": "time + b"}),
        (15, {"terms": "poly(a,3) + site", "weights": "w"}),
        (7, {"terms": "a + b", "intercept": False}),
        (160, {"terms": "a", "through": 3}),
    ],
)
def test_rolling_equals_one_fit_for_each_window(window, options):
    model = xlreg.fit(hard_series(), "y", **options)
    table = np.array(model.rolling(window).columns[1:]).T
    assert np.isnan(table[: window - 1]).all()
    for end in range(window - 1, 160):
        one = model.model.on_rows(np.arange(end - window + 1, end + 1))
        if one.fit.dependencies:
            assert np.isnan(table[end]).all()
        else:
            assert_allclose(table[end], [*one.fit.coefficients, one.measures.r_squared], rtol=1e-9)


def test_rolling_lines_up_past_a_gap():
    table = xlreg.fit([1, 2, 3, 4, 5], [1, 2, None, 6, 9]).rolling(2)
    assert_allclose(table["x"], [np.nan, 1, np.nan, 2, 3], rtol=1e-14)


@pytest.mark.parametrize("errors", ["classical", "HC1", "HC3"])
def test_groups_match_their_own_fits_and_the_pooled_model(errors):
    data = plant()
    table = spilled("GROUPS", sheet(**data), "y", "site", weights="w", errors=errors)
    for site in ("east", "north", "west"):
        own = xlreg.fit(
            {name: values[data["site"] == site] for name, values in data.items()}, "y", terms="a + b", weights="w"
        )
        assert_allclose(
            list(table[site].values()), [20, *own.model.fit.coefficients, own.model.measures.r_squared, own.model.fit.s]
        )
    pooled = smf.wls("y ~ site * (a + b)", pd.DataFrame(data), weights=data["w"]).fit()
    own_errors = spilled("GROUPS", sheet(**data), "y", "site", weights="w", errors="HC3", show="Std error")
    for name, term in {"Intercept": "site", "a": "site:a", "b": "site:b"}.items():
        expected = pooled.f_test(np.eye(9)[pooled.model.data.model_spec.term_name_slices[term]]).pvalue
        if errors != "classical":
            values, spreads = ([each[site][name] for site in ("east", "north", "west")] for each in (table, own_errors))
            expected = anova_generic(np.array(values), 18 * np.square(spreads), np.full(3, 18)).pvalue  # on 17 df each
        assert_allclose(table["p (groups equal)"][name], expected)


def test_a_group_that_cannot_be_fitted_spoils_no_other():
    x, y = [1, 2, 3, 1, 2, 4, 7, 5, 5, 5], [2, 4, 7, 1, 2, 3, 9, 1, 2, 3]
    table = spilled("GROUPS", x, y, [*"aaabbb", "one", *["flat"] * 3])
    assert table["one"]["x"] == table["flat"]["x"] == table["flat"]["Intercept"] == NA
    assert table["p (groups equal)"] == spilled("GROUPS", x[:6], y[:6], [*"aaabbb"])["p (groups equal)"]


def test_a_group_with_no_row_to_spare_has_no_robust_errors_to_be_tested_by():
    data = sheet(
        x=[1, 2, 3, 4, 5] * 2 + [1, 2], y=[1.1, 2, 2.9, 4.2, 5, 1, 2.1, 3.1, 3.9, 5.1, 9, 1], g=[*"aaaaabbbbbcc"]
    )
    for errors in ("HC1", "HC3"):
        with_it, without = (spilled("GROUPS", rows, "y", "g", errors=errors) for rows in (data, data[:-2]))
        assert with_it["p (groups equal)"]["x"] == without["p (groups equal)"]["x"] > 0.5


def test_each_response_is_fitted_on_its_own_complete_rows():
    data = plant()
    other = [None, *(data["y"] * data["b"])[1:]]
    table = spilled("RESPONSES", sheet(a=data["a"]), sheet(y=data["y"], other=other), show="Std error")
    for name, y, rows in ("y", data["y"], 60), ("other", other, 59):
        alone = xlreg.fit(data["a"], y)
        assert_allclose(list(table[name].values()), [rows, *alone.coef()["Std error"], alone.rsq(), alone.steyx()])


def test_fitted_gives_each_subject_of_a_mixed_model_its_own_level():
    rng, subject = np.random.default_rng(0), np.arange(40) // 5
    data = {"subject": [f"S{each}" for each in subject], "x": rng.normal(size=40)}
    data["y"] = 5 * rng.normal(size=8)[subject] + data["x"] + rng.normal(size=40)
    column = [row[0] for row in xlreg.call("FITTED", data, "y", "random", "subject")[-40:]]
    assert column == pytest.approx(xlreg.fit(data, "y", random="subject").residuals()["Fitted"])
