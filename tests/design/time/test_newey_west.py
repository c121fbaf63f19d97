import numpy as np
import pytest

import xlreg

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=40).cumsum()
Y = X + RANDOM.normal(size=40).cumsum()


def by_definition(periods, series, lags=3):
    design = np.c_[np.ones(40), X]
    effects = np.linalg.pinv(design)
    scores = effects[1] * (Y - design @ effects @ Y)
    weights = np.maximum(1 - np.abs(periods[:, None] - periods) / (lags + 1), 0) * (series[:, None] == series)
    return np.sqrt(scores @ weights @ scores)


@pytest.mark.parametrize("order", [np.arange(40), RANDOM.permutation(40)])
@pytest.mark.parametrize(
    ("periods", "series"),
    [
        (np.arange(40), np.zeros(40)),
        (np.arange(40) + 2 * (np.arange(40) // 9), np.zeros(40)),
        (np.arange(40) // 2, np.arange(40) % 2),
    ],
    ids=["plain", "gaps", "two shops"],
)
def test_the_errors_follow_the_dates_within_each_series(periods, series, order):
    rows = [["Year", "Shop", "x", "y"], *np.c_[1950 + periods, series, X, Y][order].tolist()]
    table = xlreg.fit(rows, "y", terms="x", errors="newey-west", lags=3).coef()
    assert table.cell("x", "Std error") == pytest.approx(by_definition(periods, series))
