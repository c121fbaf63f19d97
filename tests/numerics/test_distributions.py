import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from xlreg.numerics.distributions import chi_square_p, critical_t, f_p, t_p

STATISTICS = np.geomspace(1e-3, 1e3, 30)


def test_tails_with_a_closed_form():
    assert_allclose(t_p(STATISTICS, 1), 2 / np.pi * np.arctan(1 / STATISTICS), 2e-13)
    assert_allclose(chi_square_p(STATISTICS, 2), np.exp(-STATISTICS / 2), 2e-13)
    assert_allclose(f_p(STATISTICS / 2, 2, math.inf), np.exp(-STATISTICS / 2), 2e-13)


@pytest.mark.parametrize("df", [0.4, 1, 7 / 3, 300, math.inf])
def test_the_critical_t_has_the_p_that_the_level_leaves(df):
    assert t_p(critical_t(df, 0.95), df) == pytest.approx(0.05, rel=1e-9)


@pytest.mark.parametrize("df", [3, 1e9, math.inf])
def test_the_ends_and_a_statistic_that_rounds_below_zero(df):
    t = np.array([0, 1e-200, 1e200, -np.inf, np.nan])
    assert_allclose(t_p(t, df), [1, 1, 0, 0, np.nan])
    assert_allclose(f_p(t, 4, df), [1, 1, 0, 1, np.nan], atol=1e-280)


@pytest.mark.parametrize("df", [0, -1, math.nan])
def test_there_is_no_answer_without_degrees_of_freedom(df):
    assert np.isnan([t_p(2.0, df), f_p(2.0, df, 5), f_p(2.0, 5, df), chi_square_p(2.0, df), critical_t(df, 0.95)]).all()
