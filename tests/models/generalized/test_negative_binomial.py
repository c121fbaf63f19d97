import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels import api

import xlreg
from tests.samples import findings, refusal, sheet

RANDOM = np.random.default_rng(4)
A, B, HOURS = RANDOM.normal(size=200), RANDOM.normal(size=200), RANDOM.uniform(1, 5, 200)
Y = 1.0 * RANDOM.poisson(HOURS * np.exp(0.5 * A) * RANDOM.gamma(2, 0.5, 200))
CELLS = sheet(a=A, b=B, hours=HOURS, y=Y)


def fitted(cells=CELLS, **options):
    return xlreg.fit(cells, "y", model="negative binomial", **options)


def peer(*columns):
    x = np.column_stack([np.ones(200), *columns])
    return api.NegativeBinomial(Y, x, exposure=HOURS).fit(disp=False, method="newton", tol=1e-12)


def test_it_agrees_with_statsmodels():
    model, expected = fitted(exposure="hours"), peer(A, B)
    assert_allclose(model.coef()["Coefficient"], expected.params[:-1], rtol=1e-7)
    assert_allclose([model.value("Theta"), model.value("AIC")], [1 / expected.params[-1], expected.aic], rtol=1e-7)
    family = api.families.NegativeBinomial(alpha=expected.params[-1])
    held = api.GLM(Y, expected.model.exog, family, exposure=HOURS).fit(tol=1e-13)
    assert_allclose(model.coef()["Std error"], held.bse, rtol=1e-6)
    assert model.value("Deviance") == pytest.approx(held.deviance)


def test_two_models_are_compared_each_with_its_own_theta():
    header, _, row = xlreg.call("COMPARE", CELLS, "y", "b", "a + b", "model", "negative binomial", "exposure", "hours")
    assert row[header.index("Chi-square")] == pytest.approx(2 * (peer(A, B).llf - peer(B).llf))


def test_a_weight_repeats_its_row():
    times = np.resize([1, 2, 3], 200)
    weighted, repeated = (
        fitted(sheet(a=A, n=times, y=Y), weights="n"),
        fitted(sheet(a=A.repeat(times), y=Y.repeat(times))),
    )
    for name in "Theta", "AIC", "a", "Std error of a":
        assert weighted.value(name) == pytest.approx(repeated.value(name))


def test_counts_with_no_extra_scatter_get_poissons_fit():
    cells = sheet(a=A, y=np.round(np.exp(2 + 0.3 * A)))
    model = fitted(cells)
    assert model.coef()["Std error"] == xlreg.fit(cells, "y", model="poisson").coef()["Std error"]
    assert model.stats().cell("Theta", "Value") == xlreg.CellError("#N/A")
    assert "the fit is Poisson's" in findings(model)["Overdispersion"].evidence


def test_a_level_with_no_events_is_an_error_that_names_it():
    site = np.resize(["east", "west"], 200)
    with pytest.raises(xlreg.XlregError, match=r"does not converge\. site=west always has y = 0") as refused:
        fitted(sheet(site=site, y=Y * (site == "east"))).coef()
    assert refused.value.choices[0].options == {"model": "poisson", "errors": "quasi"}


def test_a_level_with_no_events_is_named_beside_other_terms_and_each_time():
    site = np.resize(["east", "west"], 200)
    cells = sheet(a=A, site=site, y=Y * (site == "east"))
    for name in "COEF", "STATS", "ANOVA":
        assert "site=west always has y = 0" in refusal(name, cells, "y", "model", "negative binomial")[1]
