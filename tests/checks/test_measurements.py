import re

import numpy as np
import pytest

import xlreg
from tests.checks import simulated as simulation
from tests.samples import findings, plant
from xlreg.examples import ANSCOMBE, DELIVERY


def problems(model):
    return {check for check, finding in findings(model).items() if finding.result == "Problem"}


def flagged(model):
    return {check: finding for check, finding in findings(model).items() if finding.severity}


def followed(x, y, **options):
    """The model of a user who takes the card's gravest remedy, up to three times."""
    for _ in range(3):
        found = sorted(flagged(xlreg.fit(x, y, **options)).values(), key=lambda finding: -finding.severity)
        options |= next((finding.remedy.options for finding in found if finding.remedy), {})
    return xlreg.fit(x, y, **options)


def test_anscombes_quartet_gets_four_different_cards():
    models = [xlreg.fit(data, "y") for data in ANSCOMBE]
    assert [problems(model) for model in models] == [set(), {"Curvature"}, {"Outliers"}, {"Influence"}]
    assert '"terms", "x + x^2"' in findings(models[1])["Curvature"].advice


def test_one_wild_delivery_is_not_taken_for_a_curve():
    model = xlreg.fit(DELIVERY, "time")
    assert problems(model) == {"Influence"}
    assert "Without row 10, that goes away" in findings(model)["Curvature"].evidence
    assert not re.search("delete|remove|exclude", " ".join(model.check()["What to do"]))


@pytest.mark.parametrize("errors", ["classical", "HC1"])
def test_it_says_when_one_row_changes_a_conclusion(errors):
    x, y = list(range(1, 13)), [5.2, 4.1, 5.9, 4.4, 5.6, 4.9, 6.1, 5.0, 6.3, 5.2, 5.9, 7.4]
    finding = findings(xlreg.fit(x, y, errors=errors))["Influence"]
    without = xlreg.fit(x, y, errors=errors, exclude=12).model.p[1]
    assert xlreg.fit(x, y, errors=errors).model.p[1] < 0.05 < without
    assert f"Without row 12, x is no longer significant (p = {without:.2g}" in finding.evidence


def test_it_says_when_one_row_changes_a_sign():
    model = xlreg.fit([1, 2, 3, 4, 5, 6, 7, 30], [7.1, 5.9, 5.2, 3.8, 3.1, 2.2, 0.9, 40])
    assert "Without row 8, the coefficient of x changes sign" in findings(model)["Outliers"].evidence


@pytest.mark.parametrize("n", [12, 40])
def test_it_does_not_cry_wolf(n):
    assert np.mean([simulation.false_alarms(kind, n, 100) for kind in simulation.SOUND]) <= 0.05


def test_with_many_rows_a_slight_departure_is_no_problem():
    rng = np.random.default_rng(0)
    x, noise = rng.uniform(0, 1, 100_000), np.convolve(rng.standard_t(10, 100_001), [1, 0.04], "valid")
    model = xlreg.fit(x, x + 0.6 * x**2 + noise * (1 + 0.1 * x))
    assert max(model.assumptions()["p"][:4]) < 1e-6
    assert not problems(model)


@pytest.mark.parametrize("fault", [simulation.curve, simulation.fan, simulation.autocorrelation])
@pytest.mark.parametrize("n", [150, 5000])
def test_following_the_advice_gives_a_clean_card(fault, n):
    samples = [simulation.faulty_data(fault, n, seed) for seed in range(10)]
    assert all(simulation.FAULTS[fault] in flagged(xlreg.fit(x, y)) for x, y in samples)
    assert sum(bool(problems(followed(x, y))) for x, y in samples) <= 1


def test_growth_is_mended_by_a_log_and_a_missing_product_by_that_product():
    rng = np.random.default_rng(1)
    a, b = rng.uniform(-2, 2, (2, 200))
    noise = rng.normal(size=200)
    assert followed({"a": a, "b": b}, np.exp(a + b / 2 + noise / 4)).model.options.transform == "ln"
    assert followed({"a": a, "b": b}, a + b + a * b + noise / 2).model.options.terms == "a + b + a:b"


def test_robust_errors_settle_an_unequal_spread():
    rng = np.random.default_rng(2)
    a, b, noise = rng.normal(size=(3, 400))
    assert followed({"a": a, "b": b}, a + b + noise * np.exp(a / 2)).model.options.errors == "HC3"
    assert not problems(xlreg.fit({"a": a, "b": b}, a + b + noise * np.exp(a / 2), errors="HC3"))


def test_collinearity_is_between_variables():
    data = plant(80, 1)
    assert findings(xlreg.fit(data, "y", terms="poly(a,3) + b*site"))["Collinearity"].result == "OK"
    data["twin"] = data["b"] + 0.01 * data["w"]
    finding = findings(xlreg.fit(data, "y", terms="a + b + twin"))["Collinearity"]
    assert finding.result == "Problem"
    assert re.search(r'"terms", "a \+ (b|twin)"', finding.advice)


def test_unusual_rows_say_what_moves():
    table = xlreg.fit(DELIVERY, "time").unusual()
    with_it, without = (xlreg.fit(DELIVERY, "time", exclude=rows).model.fit.coefficients[0] for rows in (None, 10))
    assert table.body()[0][:2] == [10, "Outlying, high-leverage and influential"]
    assert (table["Moves most"][0], table["Change without it"][0]) == ("Intercept", pytest.approx(without - with_it))


def test_predictors_that_tie_for_the_largest_vif_are_named_together():
    evidence = findings(xlreg.fit(DELIVERY, "time"))["Collinearity"].evidence
    assert evidence == "The largest VIF between predictors is 3.12, for cases and distance."


def test_the_parts_of_a_mixture_do_not_overlap():
    rng = np.random.default_rng(0)
    parts = rng.dirichlet([1, 1, 1], 40)
    assert not problems(xlreg.fit(parts, parts @ [1, 4, 9] + rng.normal(size=40), intercept=False))


def test_of_two_twins_the_one_that_explains_y_is_kept():
    a, slight, noise = np.random.default_rng(0).normal(size=(3, 100))
    assert followed({"a": a, "b": a + slight / 5}, a + slight / 5 + noise / 20).model.options.terms == "b"


@pytest.mark.parametrize("shape", [lambda x: (x - 5) ** 2, lambda x: 30 / x])
def test_several_curves_at_once_are_mended(shape):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 10, (200, 3))
    assert not problems(followed(x, shape(x).sum(axis=1) + rng.normal(size=200)))


def test_a_rounded_y_and_the_far_end_of_a_cubic_are_no_problem():
    rng = np.random.default_rng(0)
    x = rng.integers(1, 6, 1000)
    assert not problems(xlreg.fit(x, np.rint(x + 1.5 * rng.normal(size=1000))))
    cubic = xlreg.fit([*range(11), 25], rng.normal(size=12), terms="poly(x,3)")
    assert (cubic.model.fit.leverage[-1] > 0.99, findings(cubic)["Influence"].result) == (True, "Caution")


def test_a_few_twins_that_agree_are_no_lack_of_fit():
    x, noise = np.random.default_rng(0).normal(size=(2, 90))
    x, y = np.append(x, x[:3]), np.append(x + noise, x[:3] + noise[:3] + 0.01)
    assert not problems(xlreg.fit(x, y))


@pytest.mark.parametrize("pairs", [10, 30])
def test_pairs_have_no_unequal_spread_to_show(pairs):
    boy, y = np.arange(2 * pairs) // 2, np.random.default_rng(0).normal(size=2 * pairs)
    data = {"boy": [f"B{each}" for each in boy], "sole": ["A", "B"] * pairs, "wear": y + boy}
    assert xlreg.fit(data, "wear").check().cell("Equal spread", "Result") == "Not tested"
