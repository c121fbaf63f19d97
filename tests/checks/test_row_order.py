"""Rows that are sorted by x are no time series."""

import numpy as np

from xlreg import call


def independence(**columns):
    rows = [list(columns), *map(list, zip(*(np.asarray(cells).tolist() for cells in columns.values()), strict=True))]
    return next(row[1] for row in call("REG.CHECK", rows, "y") if row[0] == "Independence")


def test_a_bend_in_equal_steps():
    x = np.arange(0, 380, 20)
    assert independence(x=x, y=np.exp(22 - 7400 / (x + 273))) == "Not tested"


def test_a_bend_that_is_sorted_within_each_level():
    random = np.random.default_rng(1)
    x = np.tile(np.sort(random.uniform(0, 10, 20)), 2)
    assert independence(level=np.repeat(["a", "b"], 20), x=x, y=np.sin(x) + random.normal(0, 0.1, 40)) == "Not tested"


def test_a_series_for_each_level_is_still_tested():
    y = np.random.default_rng(2).normal(size=120).cumsum()
    assert independence(firm=np.repeat(list("abc"), 40), week=np.tile(np.arange(40), 3), y=y) == "Problem"
