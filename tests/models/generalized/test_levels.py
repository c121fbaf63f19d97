"""The ordinal and multinomial models."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from statsmodels import api
from statsmodels.miscmodels.ordinal_model import OrderedModel

import xlreg
from tests.samples import column, findings, refusal, sheet, spilled
from xlreg.cells.levels import plain_order
from xlreg.hosts.browser.engine.page.requests import Page

N, RANDOM = 300, np.random.default_rng(7)
A, SITE, FIRM = RANDOM.normal(size=N), np.resize(["east", "west"], N), np.arange(N) // 10
CODES = np.digitize(A + 0.8 * (SITE == "west") + RANDOM.logistic(size=N), [-0.5, 1])
WORDS = np.array(["Low", "Medium", "High"])
CELLS, X, ORDER = sheet(a=A, site=SITE, y=WORDS[CODES]), np.c_[A, SITE == "west"], "Low; Medium; High"
BOTH = pytest.mark.parametrize("model", ["ordinal", "multinomial"])


def ordered(x):
    return OrderedModel(CODES, x, distr="logit").fit(disp=False, method="newton")


def test_an_ordinal_fit_agrees_with_statsmodels():
    table, expected = spilled("COEF", CELLS, "y", order=ORDER), ordered(X)
    assert list(table) == ["Low|Medium", "Medium|High", "a", "site=west"]
    thresholds = expected.model.transform_threshold_params(expected.params)[1:-1]
    assert_allclose(column(table, "Coefficient"), [*thresholds, *expected.params[:2]], rtol=1e-6)
    assert_allclose(column(table, "Std error")[2:], expected.bse[:2], rtol=1e-5)
    chances = spilled("PREDICT", CELLS, "y", [[0.5, "west"]], order=ORDER)[1]
    assert_allclose([chances[word] for word in WORDS], expected.predict([[0.5, 1]])[0], rtol=1e-6)
    gain = 2 * (expected.llf - ordered(X[:, :1]).llf)
    assert spilled("EFFECTS", CELLS, "y", order=ORDER)["site"]["Chi-square"] == pytest.approx(gain)


@pytest.mark.parametrize("errors", ["classical", "HC0"])
def test_a_multinomial_fit_agrees_with_statsmodels(errors):
    model = xlreg.fit(CELLS, "y", model="multinomial", order=ORDER, errors=errors)
    expected = api.MNLogit(CODES, api.add_constant(X)).fit(
        disp=False, cov_type=errors.replace("classical", "nonrobust")
    )
    assert model.coef()["Term"][2:4] == ["Medium: site=west", "High: Intercept"]
    assert_allclose(model.coef()["Coefficient"], expected.params.T.ravel(), rtol=1e-7)
    assert_allclose(model.coef()["Std error"], expected.bse.T.ravel(), rtol=1e-7)
    assert model.value("AIC") == pytest.approx(expected.aic)


@BOTH
def test_two_levels_give_the_logistic_fit_with_its_clustered_tests(model):
    cells = sheet(a=A, site=SITE, firm=FIRM, y=1.0 * (CODES > 0))
    for name, rows in ("COEF", slice(1, None)), ("EFFECTS", slice(None)):
        found, expected = (spilled(name, cells, "y", model=each, cluster="firm") for each in (model, "logistic"))
        assert_allclose(column(found, "p")[rows], column(expected, "p")[rows], rtol=1e-6)


@BOTH
def test_weights_a_far_origin_and_a_doubled_column_change_nothing(model):
    times = np.resize([1, 2, 3], N)
    plain = xlreg.fit(sheet(a=A.repeat(times), y=CODES.repeat(times)), "y", model=model, terms="poly(a,2)")
    cells = sheet(a=A + 45_000, twin=2 * A, n=times, y=CODES)
    awkward = xlreg.fit(cells, "y", model=model, terms="poly(a,2) + twin", weights="n")
    assert awkward.value("Deviance") == pytest.approx(plain.value("Deviance"))
    assert awkward.coef()["Std error"][-2] == pytest.approx(plain.coef()["Std error"][-1])
    assert awkward.predict([[45_001, 2]])["2"] == pytest.approx(plain.predict(1)["2"])


@BOTH
def test_separation_is_an_error_that_names_the_level(model):
    cells = sheet(a=A, site=SITE, y=np.where(SITE == "west", "High", WORDS[CODES]))
    assert "does not converge: the effect of site=west grows" in refusal("COEF", cells, "y", "model", model)[1]


def test_a_rating_with_no_model_is_offered_both():
    with pytest.raises(xlreg.XlregError, match="3 levels") as refused:
        xlreg.fit(CELLS, "y")
    choices = [each.options for each in refused.value.choices]
    assert choices == [{"model": "ordinal", "order": ORDER}, {"model": "multinomial"}]
    assert [xlreg.fit(CELLS, "y", **each).coef()["Term"][0] for each in choices] == ["Low|Medium", "Low: Intercept"]


@pytest.mark.parametrize(
    ("levels", "order"),
    [
        ("Agree|Neutral|strongly_disagree", "strongly_disagree|Neutral|Agree"),
        ("2 Fair|1 Dire|3 Fine", "1 Dire|2 Fair|3 Fine"),
        ("1 week|3 days|6 hours", ""),
        ("Low|Medium|Moderate", ""),
        ("Low|High|Unknown", ""),
    ],
)
def test_an_order_is_taken_only_where_it_is_plain(levels, order):
    assert "|".join(plain_order(levels.split("|"))) == order


def test_the_order_must_be_known_and_name_every_level_once():
    colours = sheet(a=A, y=np.array(["red", "amber", "green"])[CODES])
    assert "needs the order" in refusal("COEF", colours, "y", "model", "ordinal")[1]
    for order in "red; amber", "red; amber; green; green":
        assert '"green", which' in refusal("COEF", colours, "y", "order", order)[1]
    assert list(spilled("COEF", colours, "y", order="Green, amber, RED, black"))[:2] == ["green|amber", "amber|red"]
    assert "300 different values" in refusal("COEF", sheet(a=CODES, y=A), "y", "model", "ordinal")[1]


def test_the_card_finds_odds_that_are_not_proportional():
    assert findings(xlreg.fit(CELLS, "y", order=ORDER))["Proportional odds"].result == "OK"
    spread = np.digitize(RANDOM.logistic(size=N) * np.where(SITE == "west", 4, 1), [-1, 1])
    finding = findings(xlreg.fit(sheet(a=A, site=SITE, y=spread), "y", model="ordinal"))["Proportional odds"]
    assert finding.result == "Problem" and "site=west" in finding.evidence and "lowest at 0|1" in finding.evidence
    assert finding.remedy.options == {"model": "multinomial"}


@BOTH
def test_the_sentences_give_the_predicted_probabilities(model):
    fit = xlreg.fit(CELLS, "y", model=model, order=ORDER)
    chances = fit.predict([[A.mean(), "west"], [A.mean(), "east"]])
    west, east = 100 * np.array(chances["High"])
    assert f"High for {west:.0f} in 100, against {east:.0f} in 100" in str(fit.explain())


@BOTH
def test_validation_scores_the_likeliest_level(model):
    training = xlreg.fit(CELLS[:201], "y", model=model).predict([row[:2] for row in CELLS[201:]])
    expected = np.mean(np.argmax([training[word] for word in WORDS], axis=0) == CODES[200:])
    _, accuracy = spilled("VALIDATE", CELLS, "y", 100, model=model)["Accuracy"].values()
    assert accuracy == pytest.approx(expected)


@BOTH
def test_what_needs_one_predicted_value_is_refused(model):
    for name, *arguments in ("OPTIMUM", "max"), ("AHEAD", 2), ("CALIBRATE", 0.5):
        assert "has no one" in refusal(name, CELLS, "y", *arguments, "model", model, "terms", "a")[1]


@pytest.mark.parametrize("task", ["explain", "predict", "compare"])
def test_the_page_offers_a_rating_its_model_and_then_reports(task):
    rows = [*CELLS, [1.5, "west", ""]]
    page = Page()
    page.open("survey.csv", 1, "\n".join(",".join(map(str, row)) for row in rows).encode())
    view = page.show({"y": "y", "task": task})
    report = page.show(page.change(view["chosen"], view["choices"][0]["options"])["chosen"])["report"]
    headlines = {"explain": "Of 300 cases", "predict": "Predicted y for 1 new row", "compare": "y is higher for west"}
    assert report["headline"].startswith(headlines[task])


def test_proportional_odds_is_not_tested_on_clusters():
    rng = np.random.default_rng(0)
    data = {"x": rng.normal(size=120), "firm": np.arange(120) // 3, "y": rng.integers(1, 4, 120)}
    card = xlreg.fit(data, "y", model="ordinal", cluster="firm").check()
    assert card.cell("Proportional odds", "Result") == "Not tested"


def test_the_card_finds_a_rating_that_bends_along_its_fitted_values():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(2000, 8))
    total = x.sum(axis=1) / 8**0.5
    y = np.digitize(1.5 * total + 0.35 * total**2 + rng.logistic(size=2000), [-1, 0, 1, 2])
    fitted = xlreg.fit(x, y, model="ordinal")
    assert "a curve in the fitted values" in fitted.check().cell("Shape", "Evidence")
    assert_allclose(fitted.model.sum_at(fitted.model.columns), fitted.model.fitted)
