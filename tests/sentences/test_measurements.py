import re

import numpy as np
import pytest

import xlreg
from tests.samples import plant
from xlreg.examples import STUDY_HOURS
from xlreg.sentences import explain


def test_explain_gives_the_slope_the_share_and_the_intercept():
    text = " ".join(xlreg.fit(STUDY_HOURS, "marks").explain())
    assert "Each rise of 1 in hours goes with a rise of 3.62 in marks (95% interval 1.51 to 5.74)" in text
    assert "85% of the variation" in text
    assert "outside the data" in text


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"terms": "a + b"}, "a matters most"),
        ({"terms": "a*b"}, "That is an average: it depends on b."),
        ({"terms": "a + a^2"}, "The link with a bends: from"),
        ({"terms": "a + site"}, "When site is west rather than north, y is 1.72 higher"),
        ({"terms": "w"}, "chance alone could give that much"),
        ({"terms": "a", "intercept": False}, "not about its mean"),
    ],
)
def test_explain_stays_true(options, words):
    assert words in " ".join(xlreg.fit(plant(), "y", **options).explain())


def test_explain_turns_logs_into_percentages():
    x = np.arange(1.0, 21)
    wobble = 1 + 1e-5 * (-1) ** x
    assert "rise of 1 in x goes with a fall of 10% in y" in xlreg.fit(x, 0.9**x * wobble, transform="ln").explain()[1]
    logged = xlreg.fit(x, x**2 * wobble, terms="ln(x)", transform="log10").explain()[1]
    assert logged.startswith("The elasticity of y to x is 2 ") and "1% more x goes with about 2% more y" in logged
    assert (
        "doubling of x goes with a rise of 3 in y" in xlreg.fit(x, 3 * np.log2(x) + wobble, terms="ln(x)").explain()[1]
    )


def test_explain_shows_the_digits_and_the_signs_of_an_interval():
    x = np.arange(20.0)
    assert (
        "rise of 1.0003 in y" in xlreg.fit(x, 1.0003 * x + 0.003 * np.cos(x * np.pi + 0.1) * (x % 19 > 0)).explain()[1]
    )
    unclear = xlreg.fit(plant(), "y", terms="w").explain()[1]
    assert re.search(r"interval from a fall of [\d.]+ to a rise of [\d.]+\), which could be", unclear)


@pytest.mark.parametrize(
    ("options", "sentence"),
    [
        ({"intercept": False}, "There is no common intercept: each level has its own."),
        ({"through": 1}, "The intercept was fixed at 1, not estimated."),
    ],
)
def test_the_intercept_beside_a_category(options, sentence):
    data = {"x": [1, 2, 3, 4, 5, 6, 7, 9], "g": list("pqpqpqpq"), "y": [3, 5.2, 6.8, 9.1, 11, 13.3, 15, 19.2]}
    assert sentence in xlreg.fit(data, "y", **options).explain()


def test_predictors_that_overlap_are_not_called_chance():
    school, worked, slip, noise = np.random.default_rng(0).normal(size=(4, 200))
    x = {"school": school, "worked": worked, "age": school + worked + slip / 100}
    text = " ".join(xlreg.fit(x, school + worked / 2 + noise).explain())
    assert "have a clear link with y (p < 0.0001). They overlap" in text and "chance" not in text


def test_a_predictor_that_is_merely_idle_is_still_called_chance():
    text = " ".join(xlreg.fit(plant(), "y", terms="a + w").explain())
    assert "could be chance" in text and "overlap" not in text


def test_no_comparison_rests_on_a_level_with_one_row():
    site = ["north"] * 10 + ["south"] * 10 + ["isle"]
    y = np.append(np.repeat([5.0, 7], 10) + np.resize([-0.5, 0.5], 20), 30)
    sentence = xlreg.fit({"site": site}, y).explain()[1]
    assert sentence.startswith("When site is south rather than north, y is 2 higher")
    assert sentence.endswith("One row each is too few to place isle.")


def test_a_category_with_one_level_and_no_intercept():
    data = {"x": [1, 2, 3, 4, 5], "g": list("AAAAA"), "y": [2.1, 3.9, 6.2, 7.8, 10.1]}
    assert (
        "Each rise of 1 in x goes with a rise of 1.99"
        in xlreg.fit(data, "y", terms="x + g", intercept=False).explain()[1]
    )


def test_no_part_of_a_mixture_is_said_to_rise_alone():
    rng = np.random.default_rng(0)
    parts = rng.dirichlet([1, 1, 1], 40)
    text = " ".join(xlreg.fit(parts, parts @ [1, 4, 9] + rng.normal(size=40), intercept=False).explain())
    assert "are parts of a whole" in text and "goes with" not in text


def test_of_many_predictors_only_the_clear_ones_have_a_sentence():
    rng = np.random.default_rng(0)
    x = dict(zip("abcdef", rng.normal(size=(6, 60)), strict=True))
    sentences = xlreg.fit(x, 2 * x["a"] + x["b"] + rng.normal(size=60)).explain()
    assert [each.split(" in ")[1][0] for each in sentences if each.startswith("Each rise")] == ["a", "b"]


def test_beside_the_coefficients_a_slope_does_not_repeat_its_interval():
    model = xlreg.fit(plant(), "y", terms="w").model
    alone, beside = explain(model)[1], explain(model, beside_coefficients=True)[1]
    assert "interval" in alone and beside == re.sub(r" \(95% interval [^)]*\)", "", alone)
