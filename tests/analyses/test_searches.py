from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

import xlreg
from tests.samples import plant, refusal, sheet


def correlated(seed, count=7, n=30):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(n, count)) + rng.normal(size=(n, 2)) @ rng.normal(size=(2, count))
    y = x @ (rng.normal(size=count) * rng.integers(0, 2, count)) * (seed % 2) + rng.normal(size=n)
    return {f"v{place}": values for place, values in enumerate(x.T)} | {"y": y}


def brute_force(data, terms, best, allowed=lambda _: True, **options):
    for size in range(1, len(terms) + 1):
        texts = [" + ".join(chosen) for chosen in combinations(terms, size) if allowed(set(chosen))]
        yield from sorted(
            texts, key=lambda text: xlreg.fit(data, "y", terms=text, **options).model.fit.residual_length
        )[:best]


@pytest.mark.parametrize("seed", range(6))
def test_subsets_are_those_of_brute_force(seed):
    data, best, options = correlated(seed), 1 + seed // 2, {"intercept": seed != 3}
    assert xlreg.fit(data, "y", **options).subsets(best)["Terms"] == list(
        brute_force(data, list(data)[:-1], best, **options)
    )


def test_subsets_move_a_category_whole_and_keep_the_parts_of_a_product():
    data, terms = plant(), ["a", "b", "site", "a^2", "a:b", "b:site"]
    parts = {"a^2": {"a"}, "a:b": {"a", "b"}, "b:site": {"b", "site"}}
    table = xlreg.fit(data, "y", terms=" + ".join(terms), weights="w").subsets(2)
    expected = brute_force(
        data, terms, 2, lambda chosen: all(parts.get(t, set()) <= chosen for t in chosen), weights="w"
    )
    assert table["Terms"] == list(expected)
    for place, text in enumerate(table["Terms"]):
        stats = xlreg.fit(data, "y", terms=text, weights="w").stats()
        for label in ("R-squared", "Adjusted R-squared", "Predicted R-squared", "Standard error", "AICc", "BIC"):
            assert_allclose(table[label][place], stats.cell(label))


@pytest.mark.parametrize("by", ["AICc", "AIC", "BIC"])
@pytest.mark.parametrize("direction", ["both", "forward", "backward"])
def test_stepwise_takes_the_best_step_each_time(direction, by):
    data = correlated(5, 5) | {"site": np.resize(["a", "b", "c"], 30)}
    names = [name for name in data if name != "y"]
    table = xlreg.fit(data, "y").stepwise(direction, by)
    for place, text in enumerate(table["Terms"]):
        now = set(filter(None, text.split(" + ")))
        moves = [now ^ {name} for name in names if direction != ("forward" if name in now else "backward")]
        scores = [xlreg.fit(data, "y", terms=" + ".join(move)).stats().cell(by) for move in moves if move]
        assert_allclose(min([*scores, table[by][place]]), table[by][min(place + 1, len(table) - 1)])
    assert len(table) > 1
    assert "flatter" in table["Note"][-1]


def test_stepwise_by_p_shows_the_p_of_each_term_as_it_moves():
    table = xlreg.fit(plant(), "y", terms="a + b + site + w").stepwise("backward", "p")
    assert table["Change"] == ["Start", "Drop w"]
    assert_allclose(table["p"][1], xlreg.fit(plant(), "y").coef().cell("w", "p"))


def test_stepwise_can_choose_among_more_terms_than_rows():
    data = correlated(0, 40, 25)
    data["y"] = 5 * data["v7"] + 0.1 * data["y"]
    rows = xlreg.call("STEPWISE", sheet(**data), "y", "by", "p", "level", 0.999)
    assert rows[-1][2] == "v7"


def test_selection_fixes_the_rows_first_and_can_be_pasted():
    data = {"wall height [m]": [None, *plant()["a"][1:]], "b": plant()["b"], "y": plant()["y"]}
    table = xlreg.fit(data, "y").subsets(2)
    for text, r_squared in zip(table["Terms"], table["R-squared"], strict=True):
        assert_allclose(xlreg.fit(data, "y", terms=text, exclude=2).model.measures.r_squared, r_squared)


def test_a_long_search_is_refused_at_once():
    assert "STEPWISE" in refusal("SUBSETS", sheet(**correlated(0, 41, 60)), "y")[1]


def test_curves_are_compared_in_the_units_of_y():
    rng = np.random.default_rng(0)
    x = np.arange(1.0, 16)
    y = 2 * np.exp(0.3 * x + 0.02 * rng.normal(size=15))
    table = xlreg.fit(x, y).curves()
    rate, log_scale = np.polyfit(x, np.log(y), 1)
    misses = [
        y[i] - np.exp(np.polyval(np.polyfit(np.delete(x, i), np.log(np.delete(y, i)), 1), x[i])) for i in range(15)
    ]
    assert table["Curve"][0] == "Exponential"
    assert table["Prediction error"] == sorted(table["Prediction error"])
    assert_allclose(table["Prediction error"][0], np.sqrt(np.mean(np.square(misses))))
    assert_allclose(table["R-squared"][0], 1 - ((y - np.exp(log_scale + rate * x)) ** 2).sum() / (15 * y.var()))


def test_a_curve_that_cannot_be_fitted_goes_last_and_says_why():
    table = xlreg.fit([0, 1, 2, 3, 4, 5], [1, 3, 5, 7, 9, 11]).curves()
    assert (table["Curve"][0], table["Curve"][-2:]) == ("Linear", ["Logarithmic", "Power"])
    assert "row 1" in table["Note"][-1]


@pytest.mark.parametrize("options", [("terms", "site:a + half:a"), ("terms", "site + half", "intercept", False)])
def test_a_term_that_would_change_its_meaning_is_not_moved(options):
    data = sheet(**plant(), half=np.resize(["odd", "even"], 60))
    assert all("cannot move half" in refusal(name, data, "y", *options)[1] for name in ("SUBSETS", "STEPWISE"))
