"""Models of hundreds of columns, where the solver skips zeros."""

import numpy as np
import pytest

import xlreg
from xlreg.checks.sample import trial_sample
from xlreg.limits import TRIAL_LEVELS
from xlreg.numerics.least_squares.fit import Fit
from xlreg.numerics.precise import Pair, Sparse

LEVELS, ROWS = 280, 1200


def by_site(seed):
    rng = np.random.default_rng(seed)
    site, x = rng.permutation(np.arange(ROWS) % LEVELS), rng.normal(50, 10, ROWS)
    return site, x, 0.02 * x + 0.3 * rng.normal(size=LEVELS)[site] + 0.2 * rng.normal(size=ROWS)


@pytest.mark.parametrize("case", ["plain", "weighted", "lost level", "dependent", "nearly dependent", "nearly exact"])
def test_a_category_of_many_levels_agrees_with_a_dense_qr(case):
    site, x, y = by_site(1)
    y = x + site + 1e-5 * y if case == "nearly exact" else y
    weights = x / 50 if case == "weighted" else None
    extra = {"lost level": [0 * x], "dependent": [site % 7.0], "nearly dependent": [x + 1e-4 * np.sin(x)]}.get(case, [])
    columns = np.array([np.ones(ROWS), x, *(site == level for level in range(1, LEVELS)), *extra])
    pairs = [Sparse(Pair(each)) if 2 <= at <= LEVELS else Pair(each) for at, each in enumerate(columns)]
    fit = Fit(pairs, Pair(y), True, weights)
    assert list(fit.dependencies) == [LEVELS + 1] * (case in ("lost level", "dependent"))

    q, r = np.linalg.qr(fit.weighted(columns[fit.kept]).T)
    expected = np.linalg.solve(r, q.T @ fit.weighted(y))
    np.testing.assert_allclose(fit.coefficients[fit.kept], expected, rtol=1e-6)
    np.testing.assert_allclose(fit.residuals, y - expected @ columns[fit.kept], atol=1e-8)
    np.testing.assert_allclose(fit.leverage, (q**2).sum(axis=1), atol=1e-8)
    np.testing.assert_allclose(fit.basis, (q * np.sign(r.diagonal())).T, atol=1e-8)
    fitted, coordinates = fit.at(pairs)
    np.testing.assert_allclose(fit.fitted_at(pairs), fitted, atol=1e-13)
    np.testing.assert_allclose(fit.combined(fit.coordinates(y)), q @ (y @ q), atol=1e-8)
    np.testing.assert_allclose(fit.basis_at(np.array([7, 3])), fit.basis[:, [7, 3]], atol=1e-11)
    np.testing.assert_allclose(fitted, fit.fitted, atol=1e-11)
    np.testing.assert_allclose(fit.weighted(coordinates.T), fit.basis, atol=1e-11)
    halves = fit.weighted(columns[2:LEVELS]) / 2  # as the solver scales a column of 0 and 1
    np.testing.assert_allclose(fit.compressed[2:LEVELS, :-1], halves @ fit.basis.T, atol=1e-9)


@pytest.mark.parametrize("kind", [Sparse, lambda pair: pair])
@pytest.mark.parametrize("rows", [1024, 1025, 1026, 1027, 2200])
def test_the_moments_of_durbin_watson_do_not_depend_on_the_pieces(rows, kind):
    rng = np.random.default_rng(2)
    site, weights = rng.integers(0, 40, rows), rng.uniform(1, 2, rows)
    fit = Fit([kind(Pair(1.0 * (site == level))) for level in range(40)], Pair(weights), False, weights)
    steps = np.diff(fit.basis)
    inner, outer = fit.step_products()
    np.testing.assert_allclose(inner, steps @ steps.T, atol=1e-12)
    assert outer == pytest.approx((np.diff(steps, prepend=0, append=0) ** 2).sum(), rel=1e-12)


@pytest.mark.parametrize(
    ("terms", "errors"),
    [
        ("x + site", {"errors": "newey-west"}),
        ("x + site", {"cluster": "shift"}),
        ("x*site", {"errors": "HC3"}),
        ("site + shift + x^2:site", {}),
    ],
)
def test_sparse_columns_give_what_dense_ones_do(terms, errors, monkeypatch):
    rng = np.random.default_rng(6)
    site, shift, x = rng.integers(0, 40, 600), rng.integers(0, 35, 600), rng.normal(50, 10, 600).round(1)
    cells = {"x": x, "site": [f"s{each}x" for each in site], "shift": [f"t{each}x" for each in shift]}
    new = {"x": [48.1, 52.3, None], "site": ["s3x", None, "s5x"], "shift": ["t1x", "t2x", "t3x"]}

    def results():
        fitted = xlreg.fit(cells, np.sin(site) + x / 10 + np.cos(x), terms=terms, **errors)
        return [fitted.coef()["Std error"], fitted.residuals()["Cook's D"], fitted.predict(new)["Fitted"]]

    sparse = results()
    monkeypatch.setattr("xlreg.design.matrix.MOST_DENSE", 1000)
    for found, expected in zip(sparse, results(), strict=True):
        np.testing.assert_allclose(found, expected, rtol=1e-8)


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
