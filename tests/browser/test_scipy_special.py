import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special

from tests.needs import ROOT
from xlreg.hosts.browser import scipy_special as stand_in

DEGREES = [0.4, 1, 2, 7 / 3, 5, 19, 20, 21, 300, 10_000, 5_000_000]
STATISTICS = np.concatenate([np.geomspace(1e-8, 1e8, 60), np.linspace(0.5, 6, 60)])


def agrees(name, *arguments, tolerance=2e-12):
    """A tail of 1e-300 magnifies the rounding of its statistic 700 times, which sets the tolerance."""
    got, expected = getattr(stand_in, name)(*arguments), getattr(special, name)(*arguments)
    assert np.shape(got) == np.shape(expected)
    assert_allclose(got, expected, rtol=tolerance, atol=1e-280)


def test_it_has_just_the_names_that_the_package_takes_from_scipy():
    sources = {path: path.read_text(encoding="utf-8") for path in (ROOT / "xlreg").rglob("*.py")}
    (only,) = [text for text in sources.values() if re.search(r"^\s*(from|import) scipy", text, re.M)]
    offered = re.findall(r"^def ([a-z]\w*)", sources[ROOT / "xlreg/hosts/browser/scipy_special.py"], re.M)
    assert set(re.findall(r"\bspecial\.(\w+)", only)) == set(offered)


@pytest.mark.parametrize("df", [*DEGREES, math.inf])
def test_t(df):
    t = STATISTICS[STATISTICS > 1e-3]  # nearer to 0, scipy loses digits with one df
    agrees("stdtr", df, -t)
    agrees("stdtr", df, t[::5])
    agrees("stdtrit", df, [5e-10, 0.005, 0.025, 0.25, 0.45, 0.975], tolerance=1e-13)


def test_each_value_may_have_its_own_df():
    agrees("stdtr", np.linspace(1, 30, 100), np.linspace(-4, 4, 100))
    agrees("stdtrit", np.array(DEGREES), 0.025)


@pytest.mark.parametrize("df", [1, 2, 3.5, 10, 200])
@pytest.mark.parametrize("residual_df", DEGREES[:-1])
def test_f(df, residual_df):
    f = STATISTICS[special.fdtrc(df, residual_df, STATISTICS) > 1e-200]  # beyond, scipy's own powers underflow
    agrees("fdtrc", df, residual_df, f)
    agrees("fdtrc", df, residual_df, f[::5])


@pytest.mark.parametrize("df", DEGREES[:-2])
def test_chi_square(df):
    agrees("chdtrc", df, STATISTICS * df)
    agrees("chdtrc", df, 1.3 * df)


def test_the_normal():
    z = np.concatenate([np.linspace(-45, 45, 901), [-1e5, -1e200, -np.inf, np.inf, np.nan]])
    agrees("ndtr", z)
    agrees("log_ndtr", z)
    agrees("log_ndtr", -50.0)
    shares = np.concatenate([np.geomspace(1e-300, 0.4, 50), np.linspace(0, 1, 41), [-1, 2, np.nan]])
    agrees("ndtri", shares, tolerance=1e-14)


def test_digamma():
    agrees("digamma", np.concatenate([np.arange(1, 200.0), np.geomspace(1e-9, 1e15, 50)]), tolerance=1e-13)
    agrees("digamma", 0.5)


def test_log_gamma():
    x = np.concatenate([np.arange(200.0), np.geomspace(1e-9, 1e15, 50), [np.nan, np.inf]])
    agrees("gammaln", x, tolerance=1e-13)


@pytest.mark.parametrize("copies", [1, 3_000])
@pytest.mark.parametrize("df", [3, 1e9, 0, -1, math.nan])
def test_the_ends_and_the_shape_are_kept(copies, df):
    values = np.tile([0, 1e-200, 1e200, np.inf, np.nan], (copies, 1))
    agrees("stdtr", df, -values)
    agrees("fdtrc", 4, df, values)
