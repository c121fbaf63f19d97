import numpy as np
import pytest
from numpy.testing import assert_allclose

import xlreg
from tests.samples import plant


@pytest.mark.parametrize("options", [{}, {"weights": "w"}, {"intercept": False}, {"through": 5, "weights": "1/y"}])
def test_closed_forms_equal_a_refit_without_each_row(options):
    model = xlreg.fit(plant(24), "y", terms="a + b + site", **options)
    fit, weights = model.model.fit, np.ones(24) if model.model.weights is None else model.model.weights
    changes = model.model.influence.changes_without(np.arange(24))
    table, press = model.residuals(), 0
    for row in range(24):
        refit = model.model.on_rows(np.delete(np.arange(24), row))
        everywhere = refit.predict(model.model.values)
        miss, moves = model.model.observed[row] - everywhere.fitted[row], model.model.fitted - everywhere.fitted
        press += weights[row] * miss**2
        assert_allclose(changes[row], refit.fit.coefficients - fit.coefficients, atol=1e-11)
        spread = np.hypot(everywhere.standard_error[row], refit.fit.s / weights[row] ** 0.5)
        assert_allclose(table["Externally studentized"][row], miss / spread)
        assert_allclose(table["Cook's D"][row], weights @ moves**2 / (fit.rank * fit.s**2))
        assert_allclose(table["DFFITS"][row], moves[row] / (refit.fit.s * (fit.leverage[row] / weights[row]) ** 0.5))
    assert_allclose(model.press().cell("PRESS"), press, rtol=1e-12)


def test_a_wild_typo_keeps_the_digits_of_its_studentized_residual():
    x, y = np.arange(12.0), np.random.default_rng(0).normal(size=12)
    y[5] = 1e8
    model = xlreg.fit(x, y)
    others = model.model.on_rows(np.delete(np.arange(12), 5)).predict({"x": x[5:6]})
    expected = (y[5] - others.fitted) / np.hypot(others.standard_error, others.scatter)
    assert_allclose(model.model.influence.studentized[5], expected, rtol=1e-7)
