import numpy as np
import pytest

import xlreg
from xlreg.errors import XlregError

RANDOM = np.random.default_rng(2)
FIRM, YEAR = RANDOM.integers(0, 40, 900), RANDOM.integers(0, 15, 900)
X, NOISE = RANDOM.normal(size=(2, 900)) + RANDOM.normal(size=(2, 40))[:, FIRM] + RANDOM.normal(size=(2, 15))[:, YEAR]
COLUMNS = {"firm": FIRM, "tax year": YEAR, "cell": 15 * FIRM + YEAR, "x": X, "y": X + NOISE, "won": 1 * (X + NOISE > 0)}
TABLE = [list(COLUMNS), *np.array(list(COLUMNS.values())).T.tolist()]


def fit(cluster, y="y", **options):
    return xlreg.fit(TABLE, y, terms="x", cluster=cluster, **options).model


@pytest.mark.parametrize("options", [{}, {"y": "won", "model": "logistic"}])
def test_the_covariance_is_that_of_each_way_less_that_of_their_crossing(options):
    both, firm, year, cell = (fit(each, **options) for each in ("firm + tax year", "firm", "tax year", "cell"))
    expected = firm.coefficients.covariance + year.coefficients.covariance - cell.coefficients.covariance
    assert both.coefficients.covariance == pytest.approx(expected)
    assert both.df == 14
    assert "the 40 clusters of firm and the 15 clusters of tax year" in both.errors_note


def test_a_way_that_lies_within_the_other_adds_nothing():
    assert fit("cell + firm").standard_errors == pytest.approx(fit("firm").standard_errors)


def test_the_order_of_the_ways_does_not_matter_with_absorbed_levels():
    one, other = (fit(each, absorb="firm") for each in ("firm + tax year", "[tax year] + firm"))
    assert one.standard_errors[1] == pytest.approx(other.standard_errors[1])


def test_three_ways_are_refused():
    with pytest.raises(XlregError, match="one column or two"):
        fit("firm + tax year + cell")
