"""The option missing."""

import numpy as np
import pytest

import xlreg
from tests.samples import column, plant, refusal, sheet, spilled

FILL = {"missing": "fill"}
A_GAPS, SITE_GAPS = [1, 5, 9, 20], [2, 5, 30]


def gappy():
    """The cells with gaps, and the same cells as a user would fill them."""
    data = plant()
    a, site = data["a"].astype(object), data["site"].astype(object)
    a[A_GAPS], site[SITE_GAPS] = None, None
    flag = np.isin(np.arange(len(a)), A_GAPS)
    filled = np.where(flag, data["a"][~flag].mean(), data["a"])
    by_hand = sheet(a=filled, b=data["b"], site=[each or "zz" for each in site], flag=flag * 1.0, y=data["y"])
    return sheet(a=a, b=data["b"], site=site, y=data["y"]), by_hand


def test_it_fits_what_filling_by_hand_does():
    cells, by_hand = gappy()
    table = spilled("COEF", cells, "y", **FILL)
    assert list(table) == ["Intercept", "a", "b", "site=north", "site=west", "site=(missing)", "missing(a)"]
    for name in "Coefficient", "Std error":
        assert column(table, name) == pytest.approx(column(spilled("COEF", by_hand, "y"), name))
    assert "Gaps were filled: 4 in a and 3 in site" in str(xlreg.call("DATA", cells, "y", "missing", "fill"))
    assert spilled("STATS", cells, "y")["Observations"]["Value"] == 54


def test_new_points_are_filled_as_the_data_was():
    cells, by_hand = gappy()
    mean_a, mean_b = by_hand[2][0], plant()["b"].mean()
    new = [["a", "b", "site"], [None, 4, None], [2, None, "west"], [2, 4, "south"], [None] * 3, ["lots", 4, "west"]]
    same = [[mean_a, 4, "zz", 1], [2, mean_b, "west", 0], [2, 4, "north", 0]]
    table = spilled("PREDICT", cells, "y", new, **FILL)
    assert column(table, "Fitted")[:3] == pytest.approx(column(spilled("PREDICT", by_hand, "y", same), "Fitted"))
    assert all(isinstance(each, xlreg.CellError) for each in column(table, "Fitted")[3:])
    assert "b is taken at its mean" in table[2]["Note"]
    assert "site is taken as north" in table[3]["Note"]


def test_fitted_gives_the_rows_with_no_y_whatever_they_lack():
    cells, _ = gappy()
    new = [[None, 4, None], [2, None, "west"], [2, 4, "south"]]
    fitted = xlreg.call("FITTED", [*cells, [None] * 4, *([*row, None] for row in new)], "y", "missing", "fill")
    assert fitted[-4] == [""]
    assert [row[0] for row in fitted[-3:]] == pytest.approx(
        column(spilled("PREDICT", cells, "y", new, **FILL), "Fitted")
    )


def test_validate_tests_every_row():
    cells, by_hand = gappy()
    own, same = spilled("VALIDATE", cells, "y", **FILL), spilled("VALIDATE", by_hand, "y")
    assert own["RMSE"]["Test rows"] == pytest.approx(same["RMSE"]["Test rows"])


def test_a_number_that_is_a_category_gains_a_level():
    cells = sheet(gear=[3, 4, None, 3, 4, None, 3], y=[1, 5, 9, 2, 6, 8, 1.5])
    assert spilled("COEF", cells, "y", terms="factor(gear)", **FILL)["gear=(missing)"]["Coefficient"] == pytest.approx(
        7
    )


def test_data_with_no_gaps_is_unchanged():
    cells = sheet(**plant())
    assert spilled("COEF", cells, "y", **FILL) == spilled("COEF", cells, "y")


def test_a_curve_refuses_it():
    assert "no term for a gap" in refusal("COEF", [1, 2, 3], [1, 2, 3], "curve", "decay", "missing", "fill")[1]
