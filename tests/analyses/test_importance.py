"""IMPORTANCE and MODELS."""

from itertools import pairwise, permutations

import numpy as np
import pytest
from numpy.testing import assert_allclose

import xlreg
from tests.studies import noise, staff
from xlreg import limits

STAFF = staff()


@pytest.mark.parametrize(
    "terms",
    [
        ["grade", "site", "years", "noise"],
        ["grade", "years", "years^2", "grade:years", "noise", "years:noise"],
        ["years", "twin", "site"],
    ],
)
def test_importance_is_the_average_gain_over_every_order(terms):
    data = STAFF | {"noise": 1000 + noise(90), "twin": 2 * STAFF["years"]}
    uses = {term: set(term.removesuffix("^2").split(":")) for term in terms}
    names = sorted(set().union(*uses.values()))

    def r_squared(entered):
        text = " + ".join(term for term in terms if uses[term] <= set(entered))
        return xlreg.call("RSQ", data, "pay", "terms", text, "weights", STAFF["years"]) if text else 0

    gains, orders = dict.fromkeys(names, 0.0), list(permutations(names))
    for order in orders:
        for name, (before, after) in zip(order, pairwise(r_squared(order[:n]) for n in range(5)), strict=False):
            gains[name] += (after - before) / len(orders)
    table = xlreg.fit(data, "pay", terms=" + ".join(terms), weights=STAFF["years"]).importance()
    assert dict(zip(table["Term"], table["R-squared share"], strict=True)) == pytest.approx(gains, abs=1e-11)
    assert list(table["Percent"]) == sorted(table["Percent"], reverse=True)


def test_twenty_variables_share_out_r_squared():
    x = np.random.default_rng(0).normal(size=(200, 22)).cumsum(axis=1)
    model = xlreg.fit(x[:, :20], x[:, 21])
    assert model.importance()["R-squared share"].sum() == pytest.approx(model.model.r_squared, rel=1e-12)
    wide = np.random.default_rng(0).normal(size=(600, 35))
    assert "up to 500 coefficients" in xlreg.call("IMPORTANCE", wide, noise(600), "terms", "(.)^2")[0][1]


def shares_of(fit):
    table = fit.importance()
    return dict(zip(table["Term"], table["R-squared share"], strict=True))


def test_sampled_orders_come_close_to_all_the_orders(monkeypatch):
    data = STAFF | {"twin": 2 * STAFF["years"]}
    fit = xlreg.fit(data, "pay", terms=". + years:site + years^2")
    exact = shares_of(fit)
    monkeypatch.setattr(limits, "IMPORTANCE_VARIABLES", 1)
    assert shares_of(fit) == pytest.approx(exact, abs=0.01)
    assert sum(shares_of(fit).values()) == pytest.approx(fit.model.r_squared)
    assert "2,000 random orders" in fit.importance().notes[0]


def test_a_yes_or_no_shares_out_its_deviance():
    data = {"years": STAFF["years"], "site": STAFF["site"], "high": STAFF["pay"] + 3 * noise(90) > STAFF["pay"].mean()}
    years, site, both = (
        xlreg.fit(data, "high", model="logistic", terms=terms) for terms in ("years", "site", "years + site")
    )
    gap, whole = years.model.r_squared - site.model.r_squared, both.model.r_squared
    exact = {"years": (whole + gap) / 2, "site": (whole - gap) / 2}
    assert shares_of(both) == pytest.approx(exact)


def test_sampled_orders_of_a_yes_or_no_are_refitted_too(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(150, 7)) + rng.normal(size=(150, 1))
    fit = xlreg.fit(x, rng.random(150) < 1 / (1 + np.exp(-3 * x[:, 0])), model="logistic")
    exact = shares_of(fit)
    monkeypatch.setattr(limits, "IMPORTANCE_REFITS", 0)
    assert shares_of(fit) == pytest.approx(exact, abs=0.02 * fit.model.r_squared)
    assert "8 random orders" in fit.importance().notes[0]


def test_models_stand_side_by_side_on_the_same_rows():
    data = STAFF | {"years": np.append(np.nan, STAFF["years"][1:])}
    header, *rows = xlreg.call("MODELS", data, "pay", ["site", None, "years + site"])
    alone = xlreg.fit({name: values[1:] for name, values in STAFF.items()}, "pay", terms="site").coef()
    assert header == ["Term", "Model 1", "Model 2"]
    assert [row[0] for row in rows[:7:2]] == ["Intercept", "site=west", "years", "Observations"]
    assert_allclose([rows[2][1], rows[3][1]], [alone["Coefficient"][1], alone["Std error"][1]])
    assert (rows[4][1], rows[6][1:]) == ("", [89, 89])


@pytest.mark.parametrize(
    ("listed", "words"),
    [(["site", "zzz"], 'Model 2 of the list is "zzz"'), ([1, 2], "names of columns"), (["site"] * 21, "1 to 20")],
)
def test_a_wrong_list_is_refused(listed, words):
    assert words in xlreg.call("MODELS", STAFF, "pay", listed)[0][1]
