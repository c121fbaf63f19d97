"""The card and the sentences of logistic and Poisson models."""

import re

import numpy as np
import pytest

import xlreg
from tests.benchmarks import outcomes as simulated
from xlreg.examples.outcomes import CHURN, DEFECTS, DROP_TEST
from xlreg.models.generalized.phrases import in_hundreds, ratio_text


def line(model, check):
    return next(row[1:] for row in model.check() if row[0] == check)


def drawn(kind, n, seed=0, **changes):
    x, y, options = kind(np.random.default_rng(seed), n)
    return xlreg.fit(x, y, **options | changes)


def test_a_level_with_no_events_is_named_and_gets_firths_estimate():
    rows = [[*row[:-1], "No"] if row[0] == "Two year" else row for row in CHURN]
    model = xlreg.fit(rows, "churn")
    assert line(model, "Separation")[1].startswith("contract=Two year always has churn = No (106 rows). So the fit")
    assert model.value("Method") == "Firth" and "Firth" in model.coef().notes[-1]
    assert -7 < model.value("contract=Two year") < -4 and model.value("Std error of contract=Two year") < 1.5
    # Residuals of nearly zero must not make a robust error look small.
    assert xlreg.fit(rows, "churn", errors="HC1").value("Std error of contract=Two year") > 1.3
    assert "Firth" in xlreg.call("REG.GROUPS", [1, 2, 3, 4] * 2, [*"nnyynyny"], [*"aaaabbbb"])[1]


@pytest.mark.parametrize(
    ("y_of", "options", "cause"),
    [
        (lambda a, b: a > 4, {}, "a separates the outcomes: a row at or below 4 always has y = 0, and one at or"),
        (lambda a, b: b < 3, {}, "b separates the outcomes: a row at or above 3 always has y = 0, and one at or"),
        (lambda a, b: a + b > 9, {}, "Together, a and b predict every row exactly."),
        (lambda a, b: (a + b > 9) | (a + b == 9) & (a % 2 > 0), {}, "Together, a and b predict 90 of the 100 rows"),
        (lambda a, b: (a == 0) * (b + 1), {"model": "poisson"}, "a separates the outcomes: a row above 0 always has"),
    ],
)
def test_separation_is_traced_to_its_columns(y_of, options, cause):
    a, b = np.divmod(np.arange(100), 10)
    x = {"a": a, "noise": np.random.default_rng(0).normal(size=100), "b": b}
    result, evidence, _ = line(xlreg.fit(x, 1.0 * y_of(a, b), **{"model": "logistic"} | options), "Separation")
    assert result == "Problem" and evidence.startswith(cause)


def test_too_few_events():
    x = np.random.default_rng(0).normal(size=(200, 5))
    result, evidence, _ = line(xlreg.fit(x, 1.0 * (np.arange(200) >= 8), model="logistic"), "Events")
    assert result == "Problem" and evidence.startswith("8 non-events for 5 coefficients")


def logarithm(rng, n):
    x = np.exp(rng.uniform(0, 5, n))
    return simulated.yes_or_no(rng, {"x": x}, 1.5 * (np.log(x) - 2.5))


def product(rng, n):
    a, b = rng.normal(size=(2, n))
    return simulated.yes_or_no(rng, {"a": a, "b": b}, a + b + a * b)


@pytest.mark.parametrize(
    ("kind", "terms"), [(simulated.curve, "x + x^2"), (logarithm, "ln(x)"), (product, "a + b + a:b")]
)
def test_the_cure_for_a_bend_works(kind, terms):
    result, _, advice = line(drawn(kind, 1000), "Shape")
    assert result == "Problem" and f"terms={terms!r}" in advice
    assert "Problem" not in drawn(kind, 1000, terms=terms).check()["Result"]


def test_quasi_is_the_cure_for_overdispersion():
    model, cured = (drawn(simulated.overdispersion, 200, errors=errors) for errors in ("classical", "quasi"))
    result, _, advice = line(model, "Overdispersion")
    growth = cured.value("Std error of x") / model.value("Std error of x")
    assert result == "Problem" and "quasi" in advice and f"grow {growth:.2g} times" in advice
    assert set(cured.check()["Result"]) == {"OK"}


def test_one_mistyped_row_is_blamed_before_the_bend_that_it_makes():
    model = drawn(simulated.mistyped_x, 100)
    without = drawn(simulated.mistyped_x, 100, exclude=2).slope()
    assert model.explain()[-1].startswith("Problem (influence): Row 2 pulls")
    assert f"would be {without:.3g}" in model.explain()[-1]


@pytest.mark.system
@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("kind", simulated.SOUND)
def test_sound_data_seldom_shows_a_problem(kind, rows):
    assert simulated.false_alarms(kind, rows, 200) <= 0.05


@pytest.mark.system
@pytest.mark.parametrize("fault", simulated.FAULTS)
def test_faults_are_caught(fault):
    assert simulated.power(fault, 1000, 40) >= 0.9


def test_the_sentences_give_the_adjusted_means_and_then_the_odds_ratio():
    model = xlreg.fit(CHURN, "churn")
    sentences = model.explain()
    two_year, monthly = (round(100 * model.means("contract").cell(level, "Mean")) for level in ("Two year", "Monthly"))
    assert sentences[1].startswith(
        f'With contract "Two year", churn is Yes for {two_year} in 100, against {monthly} in 100 with "Monthly" '
        f"(odds ratio {model.value('Odds ratio of contract=Two year'):.2g}, 95% interval"
    )
    assert 'The model\'s accuracy is 77 in 100, against 74 in 100 for always guessing "No".' in sentences


def test_counts_are_told_as_rates():
    sentence = xlreg.fit(DEFECTS, "defects", exposure="hours").explain()[1]
    assert sentence.startswith('With line "B", defects averages 10 per 100 hours, against 4.37 per 100 hours with "A"')


def test_the_even_chance_is_that_of_calibrate():
    model = xlreg.fit(DROP_TEST, "cracked", trials="dropped")
    told = re.findall(r"\d{3}", next(each for each in model.explain() if "are even" in each))
    assert list(map(float, told)) == list(map(round, model.calibrate(0.5).body()[0][2:5]))


def test_small_numbers_keep_their_meaning():
    assert in_hundreds([0.002, 0.0061]) == ["2 in 1,000", "6 in 1,000"]
    assert in_hundreds([0.001, 0.999]) == ["under 1 in 100", "over 99 in 100"]
    assert list(map(ratio_text, [0.0388, 0.971, 1.0021, 1.34, 66.1])) == ["0.039", "0.971", "1.0021", "1.34", "66"]


def test_a_level_that_two_categories_share_is_no_problem():
    rng = np.random.default_rng(0)
    line_type = rng.choice(["Cable", "Fibre", "None"], 300)
    backup = np.where(line_type == "None", "No line", rng.choice(["Yes", "No"], 300))
    model = xlreg.fit({"line": line_type.tolist(), "backup": backup.tolist()}, rng.choice(["Yes", "No"], 300).tolist())
    result, evidence, _ = line(model, "Collinearity")
    assert result == "Caution" and "backup=No line is determined exactly by line=None" in evidence
