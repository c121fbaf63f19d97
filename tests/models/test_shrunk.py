"""The lasso and ridge regression are held to the conditions that define them."""

import numpy as np
import pytest

import xlreg
from tests.samples import column, findings, refusal, sheet, spilled
from xlreg import limits

MEANS = {"linear": lambda eta: eta, "logistic": lambda eta: 1 / (1 + np.exp(-eta)), "poisson": np.exp}


def sample(model="linear", rows=120, columns=8, seed=0):
    rng = np.random.default_rng(seed)
    z = rng.normal(size=(rows, columns)) + rng.normal(size=(rows, 1))
    mean = MEANS[model](z[:, :3] @ [0.8, -0.6, 0.3])
    draws = {"linear": rng.normal, "logistic": lambda p: rng.binomial(1, p), "poisson": rng.poisson}
    return (z + 50) * rng.uniform(0.01, 100, columns), draws[model](mean).astype(float)


def coefficients(x, y, **options):
    return np.array(xlreg.fit(x, y, **options).coef()["Coefficient"], float)


@pytest.mark.parametrize("shape", [(120, 8), (30, 70)])
@pytest.mark.parametrize("shrink", ["lasso", "ridge"])
@pytest.mark.parametrize("model", MEANS)
def test_the_fit_is_the_minimum(model, shrink, shape):
    x, y = sample(model, *shape)
    x[:, 4] = 3 * x[:, 0]
    weights, penalty = np.linspace(1, 3, len(y)), 0.02
    b = coefficients(x, y, model=model, shrink=shrink, penalty=penalty, weights=weights)
    shares = weights / weights.sum()
    centred = x - shares @ x
    scales, misses = np.sqrt(shares @ centred**2), shares * (y - MEANS[model](b[0] + x @ b[1:]))
    slopes, kept = misses @ centred / scales, b[1:] != 0
    assert misses.sum() == pytest.approx(0, abs=1e-8)
    wanted = penalty * (np.sign(b[1:]) if shrink == "lasso" else b[1:] * scales)
    assert slopes[kept] == pytest.approx(wanted[kept], abs=1e-7)
    assert (np.abs(slopes[~kept]) <= penalty * (1 + 1e-6)).all()


@pytest.mark.parametrize("shrink", ["lasso", "ridge"])
def test_the_folds_of_validate_choose_the_penalty(shrink):
    x, y = sample(rows=50, columns=12)
    best = spilled("STATS", x, y, shrink=shrink)["Penalty"]["Value"]
    tried = [
        spilled("VALIDATE", x, y, shrink=shrink, penalty=best * 10 ** (step / 10))["RMSE"]["Test rows"]
        for step in (0, -1, 1, -8, 8)
    ]
    assert np.argmin(tried) == 0
    assert coefficients(x, y, shrink=shrink) == pytest.approx(coefficients(x, y, shrink=shrink, penalty=best))


def test_a_wide_lasso_writes_only_the_terms_that_it_keeps_and_is_not_called_exact():
    fit = xlreg.fit(*sample(rows=30, columns=70), shrink="lasso", penalty=0.2)
    assert fit.model.equation().count("*") == fit.stats().cell("Terms kept") < 30
    assert findings(fit)["Curvature"].evidence == "There are too few rows."


def test_an_exact_fit_is_hardly_shrunk():
    x, _ = sample()
    assert coefficients(x, 2 + x[:, 0] - 3 * x[:, 1], shrink="lasso")[1:3] == pytest.approx([1, -3], rel=1e-5)


def test_trials_give_what_their_single_rows_do():
    dose, events, trials = np.arange(6.0), np.array([0, 1, 3, 4, 9, 2]), np.array([5, 8, 9, 6, 10, 2])
    singly = np.concatenate([np.arange(n) < k for k, n in zip(events, trials, strict=True)]).astype(float)
    options = {"model": "logistic", "shrink": "lasso", "penalty": 0.05}
    grouped = coefficients(dose, events, trials=trials, **options)
    assert grouped == pytest.approx(coefficients(dose.repeat(trials), singly, **options))


def test_an_exposure_scales_the_prediction():
    cells = sheet(age=[1, 2, 3, 4, 5, 6], years=[2, 1, 4, 3, 2, 5], claims=[1, 1, 5, 6, 5, 16])
    new = [["age", "years"], [3, 1], [3, 10]]
    one, ten = column(spilled("PREDICT", cells, "claims", new, exposure="years", shrink="ridge", penalty=0.1), "Fitted")
    assert ten == pytest.approx(10 * one)


def test_there_are_no_errors_or_tests():
    x, y = sample()
    assert xlreg.call("COEF", x, y, "shrink", "lasso")[0] == ["Term", "Coefficient"]
    assert "no standard errors" in refusal("EFFECTS", x, y, "shrink", "lasso")[1]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["penalty", 1], "needs"),
        (["shrink", "lasso", "penalty", -1], "above 0"),
        (["shrink", "lasso", "errors", "HC3"], "no standard errors"),
        (["shrink", "lasso", "intercept", False], "intercept has no meaning"),
        (["shrink", "ridge", "model", "probit"], "shrink has no meaning"),
    ],
)
def test_refusals(options, words):
    assert words in refusal("COEF", *sample(), *options)[1]


def test_the_limit_is_stated():
    x, y = sample(rows=5, columns=limits.SHRUNK_COEFFICIENTS)
    assert "up to 1,000 coefficients" in refusal("COEF", x, y, "shrink", "lasso")[1]


def test_the_card_finds_a_bend_and_the_sentences_name_what_was_left_out():
    x, y = sample(rows=300, columns=4)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    assert findings(xlreg.fit(x, y, shrink="lasso"))["Curvature"].result == "OK"
    assert findings(xlreg.fit(x, y + x[:, 0] ** 2, shrink="lasso"))["Curvature"].result == "Problem"
    told = xlreg.fit(x[:, ::-1], y + 3 * x[:, 0], shrink="lasso", penalty=1).explain()
    assert "x4" in told[1]
    assert "Left out: x1, x2 and x3." in told
