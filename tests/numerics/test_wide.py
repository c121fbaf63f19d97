"""Models of hundreds of columns, where the solver skips zeros."""

import numpy as np
import pytest

import xlreg
from xlreg.checks.sample import trial_sample
from xlreg.limits import TRIAL_LEVELS
from xlreg.numerics.least_squares import assumptions
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Pair

LEVELS, ROWS = 280, 1200


def by_site(seed):
    rng = np.random.default_rng(seed)
    site, x = rng.permutation(np.arange(ROWS) % LEVELS), rng.normal(50, 10, ROWS)
    return site, x, 0.02 * x + 0.3 * rng.normal(size=LEVELS)[site] + 0.2 * rng.normal(size=ROWS)


@pytest.mark.parametrize("case", ["plain", "weighted", "lost level", "dependent", "nearly dependent"])
def test_a_category_of_many_levels_agrees_with_a_dense_qr(case):
    site, x, y = by_site(1)
    weights = x / 50 if case == "weighted" else None
    extra = {"lost level": [0 * x], "dependent": [site % 7.0], "nearly dependent": [x + 1e-4 * np.sin(x)]}.get(case, [])
    columns = np.array([np.ones(ROWS), x, *(site == level for level in range(1, LEVELS)), *extra])
    fit = Fit(list(map(Pair, columns)), Pair(y), True, weights)
    assert list(fit.dependencies) == [LEVELS + 1] * (case in ("lost level", "dependent"))

    q, r = np.linalg.qr(fit.weighted(columns[fit.kept]).T)
    expected = np.linalg.solve(r, q.T @ fit.weighted(y))
    np.testing.assert_allclose(fit.coefficients[fit.kept], expected, rtol=1e-6)
    np.testing.assert_allclose(fit.residuals, y - expected @ columns[fit.kept], atol=1e-8)
    np.testing.assert_allclose(fit.leverage, (q**2).sum(axis=1), atol=1e-8)
    np.testing.assert_allclose(fit.basis, (q * np.sign(r.diagonal())).T, atol=1e-8)
    fitted, coordinates = fit.at(list(map(Pair, columns)))
    np.testing.assert_allclose(fitted, fit.fitted, atol=1e-11)
    np.testing.assert_allclose(fit.weighted(coordinates.T), fit.basis, atol=1e-11)
    halves = fit.weighted(columns[2:LEVELS]) / 2  # as the solver scales a column of 0 and 1
    np.testing.assert_allclose(fit.compressed[2:LEVELS, :-1], halves @ fit.basis.T, atol=1e-9)


@pytest.mark.parametrize("rows", [2048, 2049, 2050, 2051, 4200])
def test_the_moments_of_durbin_watson_do_not_depend_on_the_blocks(rows):
    basis = np.random.default_rng(2).normal(size=(20, rows))
    steps = np.diff(basis)
    inner, outer = assumptions._step_products(basis)
    np.testing.assert_allclose(inner, steps @ steps.T, atol=1e-9)
    assert outer == pytest.approx((np.diff(steps, prepend=0, append=0) ** 2).sum(), rel=1e-13)


def test_remedies_are_tried_on_fewer_levels_and_keep_the_reference():
    site, x, y = by_site(3)
    fitted = xlreg.fit({"x": x, "site": [f"s{each}x" for each in site]}, np.exp(y), terms='x + factor(site,"s279x")')
    sample = trial_sample(fitted.model)
    assert TRIAL_LEVELS <= len(sample.levels["site"]) <= TRIAL_LEVELS + 4
    assert sample.levels["site"][0].name == "s279x"
    assert not sample.dependencies
    assert fitted.check().cell("Curvature", "What to do") == "Use transform='ln'."


def test_a_stepwise_search_that_would_refit_for_minutes_is_refused():
    rng = np.random.default_rng(4)
    x, y = rng.normal(size=(1000, 100)), rng.integers(0, 2, 1000)
    ((_, message),) = xlreg.call("STEPWISE", x, y, "model", "logistic")
    assert "too long with 100 terms and 1,000 rows" in message


def test_groups_that_would_refit_for_minutes_are_refused():
    rng = np.random.default_rng(5)
    x, y = rng.normal(size=(1000, 200)), rng.integers(0, 2, 1000)
    ((_, message),) = xlreg.call("GROUPS", x, y, np.arange(1000) % 2, "model", "logistic")
    assert "too long with 201 coefficients and 1,000 rows" in message
