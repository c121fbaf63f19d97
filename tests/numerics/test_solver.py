from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import xlreg
from tests.exact import exact_fit
from xlreg.numerics import precise
from xlreg.numerics.precise import Pair

seeds = st.integers(0, 2**32)


def assert_exact(model, columns, y, weights=None, digits=14):
    coefficients, errors, s = exact_fit(columns, y, weights)
    table = model.coef()
    assert_allclose(table["Coefficient"], coefficients, rtol=10.0**-digits)
    assert_allclose([*table["Std error"], model.model.fit.s], [*errors, s], rtol=10.0**-digits)


@given(seeds, st.integers(1, 5), st.integers(0, 11), st.integers(0, 9), st.booleans())
def test_collinear_and_nearly_exact_fits_have_14_digits(seed, count, overlap, quiet, intercept):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(30, 1)) + 10.0**-overlap * rng.normal(size=(30, count))
    x *= 10.0 ** rng.integers(-8, 8, count)
    y = x @ (rng.normal(size=count) / x.std(axis=0)) + 10.0**-quiet * rng.normal(size=30)
    assert_exact(xlreg.fit(x, y, intercept=intercept), [[1] * 30] * intercept + x.T.tolist(), y)


@given(seeds, st.integers(0, 11), st.integers(0, 6))
def test_data_far_from_zero_has_14_digits(seed, distance, weight_range):
    rng = np.random.default_rng(seed)
    x, y = 10.0**distance + rng.normal(size=(25, 2)), 10.0**distance + rng.normal(size=25)
    weights = 4.0 ** rng.integers(0, 2 * weight_range + 1, 25)
    assert_exact(xlreg.fit(x, y, weights=weights), [[1] * 25, *x.T.tolist()], y, weights)


@pytest.mark.parametrize(("least", "most", "degree"), [(-9, -3, 10), (0, 1, 12), (1990, 2020, 4), (1e-5, 2e-5, 6)])
def test_polynomials_of_typed_decimals_have_14_digits(least, most, degree):
    rng = np.random.default_rng(degree)
    x, y = [f"{each:.7g}" for each in rng.uniform(least, most, 60)], [f"{each:.4f}" for each in rng.normal(size=60)]
    model = xlreg.fit(list(map(float, x)), list(map(float, y)), terms=f"poly(x,{degree})")
    powers = [[Fraction(each) ** power for each in x] for power in range(degree + 1)]
    assert_exact(model, powers, y)
    assert_allclose(model.model.fit.leverage.sum(), degree + 1, rtol=1e-13)
    assert_allclose(model.predict(list(map(float, x)))["Fitted"], model.model.fitted, atol=1e-13)


@pytest.mark.parametrize("seed", range(6))
def test_small_coefficients_beside_huge_residuals_have_14_digits(seed):
    """As in NIST's Wampler5, the residuals are sixth differences, which no quintic can explain."""
    x, wild = np.arange(21.0), np.random.default_rng(seed).integers(-99_999, 99_999, 15)
    columns = [x**power for power in range(6)]
    y = sum(columns) + 100 * np.convolve(wild, [1, -6, 15, -20, 15, -6, 1])
    assert_allclose(xlreg.fit(x, y, terms="poly(x,5)").coef()["Coefficient"], 1, rtol=1e-14)


def test_many_blocks_of_rows_lose_nothing():
    rng = np.random.default_rng(1)
    x = rng.normal(3, 1, size=(30_000, 1))
    y = rng.normal(size=30_000)
    assert_exact(xlreg.fit(x, y), [[1] * 30_000, x[:, 0].tolist()], y.tolist())


@given(seeds, st.integers(-200, 200), st.integers(-80, 80))
def test_order_and_scale_change_only_what_they_should(seed, x_power, y_power):
    rng = np.random.default_rng(seed)
    x, y, order = rng.normal(size=(20, 3)), rng.normal(size=20), rng.permutation(20)
    plain, moved = xlreg.fit(x, y), xlreg.fit(x[order] * 2.0 ** (3 * x_power), y[order] * 2.0**y_power)
    assert_allclose(moved.coef()["t"], plain.coef()["t"], rtol=1e-14)
    assert_allclose(
        moved.model.fit.coefficients[1:], plain.model.fit.coefficients[1:] * 2.0 ** (y_power - 3 * x_power), rtol=1e-15
    )
    assert_allclose(moved.model.influence.studentized, plain.model.influence.studentized[order], atol=1e-13)
    assert_allclose(moved.vif()["VIF"], plain.vif()["VIF"], rtol=1e-13)


@given(seeds, st.integers(-(10**12), 10**12))
def test_a_shift_changes_only_the_intercept(seed, shift):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(0, 100, (15, 2)), rng.integers(0, 100, 15)
    plain, moved = xlreg.fit(x, y), xlreg.fit(x + shift, y - shift)
    assert_allclose(moved.coef()["t"][1:], plain.coef()["t"][1:], rtol=1e-14)
    assert_allclose(moved.model.fit.residuals, plain.model.fit.residuals, atol=1e-12)


def test_dependent_columns_are_dropped_in_order_and_named():
    rng = np.random.default_rng(2)
    a, b, y = rng.normal(size=(3, 40)).round(3)
    columns = {"a": a, "five": np.full(40, 5.0), "b": b, "sum": a + b, "zero": np.zeros(40), "copy": b}
    model = xlreg.fit(columns, y)
    assert model.model.fit.dependencies == {2: [0], 4: [1, 3], 5: [], 6: [3]}
    assert_allclose(
        model.model.fit.coefficients[[0, 1, 3]], xlreg.fit({"a": a, "b": b}, y).model.fit.coefficients, rtol=1e-15
    )
    assert model.anova()["df"] == [2, 37, 39]
    assert "sum is determined exactly by a and b, so it has no coefficient." in model.receipt()["Detail"]


def test_the_dummy_trap_is_found_among_many_rows():
    rng = np.random.default_rng(3)
    dummies = np.eye(4)[rng.integers(0, 4, 400_000)]
    assert list(xlreg.fit(dummies, rng.normal(size=400_000)).model.fit.dependencies) == [4]


def test_an_exact_line_is_exact():
    x = np.linspace(0, 1, 13)
    assert xlreg.fit(x, 0.3 + x / 7).model.fit.exact
    table = xlreg.fit([0.1, 0.2, 0.7, 1.3], [0.3, 0.6, 2.1, 3.9]).coef()
    assert (table["Coefficient"], table["Std error"]) == ([0, 3], [0, 0])


def test_slight_scatter_at_timestamps_is_no_exact_fit():
    steps = np.arange(10.0)
    assert not xlreg.fit(1.7e12 + steps, 5 * steps + 1e-6 * (-1) ** steps).model.fit.exact


@given(seeds)
def test_matrix_products_have_100_bits(seed):
    a, b = np.random.default_rng(seed).normal(size=(2, 40))
    product = precise.matmul(Pair(a[None]), Pair(b[:, None]))
    high, low = product.high, product.low
    truth = sum(Fraction(left) * Fraction(right) for left, right in zip(a, b, strict=True))
    assert abs(Fraction(high.item()) + Fraction(low.item()) - truth) < 2.0**-98 * np.linalg.norm(a) * np.linalg.norm(b)
