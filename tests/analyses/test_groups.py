"""Whether groups are equal, where the errors are clustered or the categories absorbed."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.stats.oneway import anova_generic

import xlreg
from tests.samples import sheet, spilled
from xlreg.analyses.groups import GroupComparison
from xlreg.errors import NA

RANDOM = np.random.default_rng(8)
ROWS = np.arange(96)
FRAME = pd.DataFrame({"firm": ROWS // 8, "region": ROWS // 32, "shift": ROWS % 3, "x": RANDOM.normal(size=96)})
FRAME["y"] = FRAME["x"] + np.sin(FRAME["firm"]) + RANDOM.normal(size=96)
CELLS = sheet(**FRAME)


def test_under_absorb_the_test_is_the_pooled_f():
    chances = spilled("GROUPS", CELLS, "y", "region", terms="x", absorb="firm")["p (groups equal)"]
    free, shared = (smf.ols(f"y ~ C(firm) + {slopes}", FRAME).fit() for slopes in ("x:C(region)", "x"))
    assert chances["x"] == pytest.approx(free.compare_f_test(shared)[1])
    assert chances["Intercept"] == NA


def test_several_coefficients_at_once_give_chows_test():
    groups = GroupComparison(xlreg.fit(CELLS, "y", terms="x").model, np.split(ROWS, 3))
    free, shared = (smf.ols(f"y ~ {terms}", FRAME).fit() for terms in ("x*C(region)", "x"))
    test = groups.test_equal(["Intercept", "x"])
    assert (test.statistic, test.p, test.df) == pytest.approx(free.compare_f_test(shared))


def own_figures(group):
    tables = (
        spilled("GROUPS", CELLS, "y", group, terms="x", cluster="firm", show=show)
        for show in ("Coefficient", "Std error")
    )
    values, errors = (np.array([row["x"] for row in table.values()]) for table in tables)
    return values[:3], errors[:3], values[3]


def test_groups_with_clusters_of_their_own_have_welchs_test_on_the_number_of_those():
    values, errors, p = own_figures("region")
    assert p == pytest.approx(anova_generic(values, 4 * errors**2, np.full(3, 4)).pvalue)


def test_groups_that_share_clusters_have_hotellings_test():
    values, errors, p = own_figures("shift")
    pooled = smf.ols("y ~ 0 + C(shift) + x:C(shift)", FRAME).fit(cov_type="cluster", cov_kwds={"groups": FRAME["firm"]})
    scale, steps = errors / pooled.bse.to_numpy()[3:], np.diff(np.eye(3), axis=0)
    covariance = steps @ (pooled.cov_params().to_numpy()[3:, 3:] * np.outer(scale, scale)) @ steps.T
    squares = steps @ values @ np.linalg.solve(covariance, steps @ values)
    assert p == pytest.approx(stats.f.sf(squares / 2 * 10 / 11, 2, 10))


def test_each_group_keeps_the_reference_level_and_the_coded_units_of_the_whole():
    frame = FRAME[(FRAME["region"] > 0) | (FRAME["shift"] > 0)]
    table = spilled("GROUPS", sheet(**frame), "y", "region", terms="x + factor(shift)", coded=True)
    slope = smf.ols("y ~ x + C(shift)", frame[frame["region"] == 0]).fit().params["x"]
    assert table["0"]["x"] == pytest.approx(slope * np.ptp(frame["x"]) / 2)
    assert table["0"]["shift=1"] == table["0"]["shift=2"] == NA


@pytest.mark.parametrize("show, label", [("p", "p"), ("Lower", "Lower 95%")])
def test_a_separated_group_shows_the_profile_that_it_has_alone(show, label):
    x, y = np.tile(np.arange(8.0), 2), np.array([*"nnnnyyyy", *"nynynyyy"])
    table = spilled("GROUPS", x.tolist(), y.tolist(), [*"a" * 8, *"b" * 8], show=show)
    assert table["a"]["x"] == pytest.approx(xlreg.fit(x[:8], y[:8]).coef().cell("x", label))
    assert (table["a"]["Method"], table["b"]["Method"]) == ("Firth", "")
