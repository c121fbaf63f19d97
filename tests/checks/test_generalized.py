"""The card of logistic and Poisson models."""

import numpy as np
import pytest

import xlreg
from tests.checks import simulated_outcomes as simulated
from workbook_templates.data import CHURN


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


@pytest.mark.parametrize("cure", [{"model": "negative binomial"}, {"errors": "quasi"}])
def test_the_cures_for_overdispersion(cure):
    model = drawn(simulated.overdispersion, 200)
    result, evidence, advice = line(model, "Overdispersion")
    widening = model.stats().cell("Dispersion", "Value") ** 0.5
    assert result == "Problem" and f"the intervals should be about {widening:.2g} times as wide" in evidence
    assert all(f"{name}={value!r}" in advice for name, value in cure.items())
    cured = drawn(simulated.overdispersion, 200, **cure)
    assert set(cured.check()["Result"]) == {"OK"}


def test_one_mistyped_row_is_blamed_before_the_bend_that_it_makes():
    model = drawn(simulated.mistyped_x, 100)
    without = drawn(simulated.mistyped_x, 100, exclude=2).model.p[1]
    assert model.explain()[-1].startswith("Problem (influence): Row 2 pulls")
    assert f"Without row 2, x becomes significant (p = {without:.2g}" in model.explain()[-1]


def test_an_impossible_event_does_not_hide_itself_among_many_rows():
    assert line(drawn(simulated.mistyped_x, 1000), "Influence")[0] == "Problem"


@pytest.mark.system
@pytest.mark.parametrize("rows", [30, 100, 1000])
@pytest.mark.parametrize("kind", simulated.SOUND)
def test_sound_data_seldom_shows_a_problem(kind, rows):
    assert simulated.false_alarms(kind, rows, 200) <= 0.05


@pytest.mark.system
@pytest.mark.parametrize("fault", simulated.FAULTS)
def test_faults_are_caught(fault):
    assert simulated.noticed(fault, 1000, 40) >= 0.9


def test_a_level_that_two_categories_share_is_no_problem():
    rng = np.random.default_rng(0)
    line_type = rng.choice(["Cable", "Fibre", "None"], 300)
    backup = np.where(line_type == "None", "No line", rng.choice(["Yes", "No"], 300))
    model = xlreg.fit({"line": line_type.tolist(), "backup": backup.tolist()}, rng.choice(["Yes", "No"], 300).tolist())
    result, evidence, _ = line(model, "Collinearity")
    assert result == "Caution" and "backup=No line is determined exactly by line=None" in evidence
