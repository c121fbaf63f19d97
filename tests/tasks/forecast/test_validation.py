import numpy as np
import pytest

import xlreg
from workbook_templates.data import CHURN, DEFECTS, DROP_TEST, ENERGY, SALES
from xlreg.errors import XlregError
from xlreg.examples import DELIVERY
from xlreg.numerics.distributions import critical_t

LAGGED = "trend(Month) + month(Month) + lag(Sales,1)"


def column(table, name="Test rows"):
    return dict(zip(table["Statistic"], table[name], strict=True))


def test_the_figures_and_the_totals_interval():
    data = np.array(DELIVERY[1:])
    x, y = np.c_[np.ones(25), data[:, :2]], data[:, 2]
    slopes, (squares,), *_ = np.linalg.lstsq(x[:20], y[:20])
    misses, summed = x[20:] @ slopes - y[20:], x[20:].sum(axis=0)
    margin = critical_t(17, 0.95) * np.sqrt(squares / 17 * (5 + summed @ np.linalg.inv(x[:20].T @ x[:20]) @ summed))
    table, total = xlreg.fit(DELIVERY, "time").validate(5), y[20:].sum() + misses.sum()
    assert column(table) == pytest.approx(
        {
            "Observations": 5,
            "RMSE": np.sqrt((misses**2).mean()),
            "MAE": np.abs(misses).mean(),
            "MAPE": 100 * np.abs(misses / y[20:]).mean(),
            "Bias": misses.mean(),
            "R-squared": 1 - (misses**2).mean() / y[20:].var(),
            "Observed total": y[20:].sum(),
            "Predicted total": total,
            "Total lower 95%": total - margin,
            "Total upper 95%": total + margin,
            "Difference": misses.sum(),
            "Difference lower 95%": misses.sum() - margin,
            "Difference upper 95%": misses.sum() + margin,
        }
    )
    assert column(table, "Fitted rows")["RMSE"] == pytest.approx(np.sqrt(squares / 20))


def test_marked_rows_may_be_named_or_given():
    marks = [["After"], *[[None]] * 24, *[[True]] * 12]
    options = "terms", "below(Temp,60) + above(Temp,65)"
    expected = xlreg.call("REG.VALIDATE", ENERGY, "kWh", 12, *options)
    assert xlreg.call("REG.VALIDATE", ENERGY, "kWh", marks, *options) == expected
    assert xlreg.call("REG.VALIDATE", list(map(list.__add__, ENERGY, marks)), "kWh", "After", *options) == expected
    saving = {row[0]: row[2] for row in expected}
    assert saving["Difference lower 95%"] < saving["Observed total"] / 9 < saving["Difference upper 95%"]


@pytest.mark.parametrize("tested", [range(36, 48), range(20, 26), [5, 6, 30]])
def test_nothing_of_the_test_rows_reaches_the_fit(tested):
    marks = [[at in tested] for at in range(48)]
    spoilt = [SALES[0], *([month, sales * (3 if at in tested else 1)] for at, (month, sales) in enumerate(SALES[1:]))]
    tables = [xlreg.fit(rows, "Sales", terms=LAGGED).validate(marks) for rows in (SALES, spoilt)]
    assert column(tables[0], "Fitted rows") == column(tables[1], "Fitted rows")
    assert column(tables[0])["Predicted total"] == column(tables[1])["Predicted total"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_last_rows_of_a_series_are_its_latest_and_face_a_naive_forecast(order):
    figures = column(xlreg.fit([SALES[0], *SALES[1:][::order]], "Sales", terms=LAGGED).validate(12))
    sales = np.array([row[1] for row in SALES[1:]])
    assert figures["Predicted total"] == pytest.approx(
        xlreg.fit(SALES[:-12], "Sales", terms=LAGGED).ahead(12)["Fitted"].sum()
    )
    assert figures["Naive MAE"] == pytest.approx(np.abs(sales[-12:] - sales[-24:-12]).mean())


def test_the_last_rows_are_the_latest_though_the_model_does_not_use_the_dates():
    oldest_first, newest_first = ([ENERGY[0], *ENERGY[1:][::order]] for order in (1, -1))
    expected = column(xlreg.fit(oldest_first, "kWh", terms="Temp").validate(12))
    assert column(xlreg.fit(newest_first, "kWh", terms="Temp").validate(12)) == pytest.approx(expected)


def test_the_test_rows_own_weights_give_the_totals_limits():
    plain, doubled = (xlreg.fit(DELIVERY, "time", **more).validate(5) for more in ({}, {"weights": [2.0] * 25}))
    assert column(doubled) == pytest.approx(column(plain))


def test_with_no_season_the_naive_forecast_is_the_last_value():
    table = xlreg.fit([["y"], *([at + at % 2] for at in range(20))], "y", terms="trend()").validate(2)
    assert column(table)["Naive MAE"] == 1


def test_errors_that_follow_one_another_widen_the_total():
    x = np.arange(120) % 7
    waves = 2 * x + np.sin(np.arange(120) / 6)
    rows = [[1900 + at, a, b] for at, (a, b) in enumerate(zip(x.tolist(), waves.tolist(), strict=True))]
    dated, undated = (xlreg.fit([[name, "x", "y"], *rows], "y", terms="x").validate(20) for name in ("Year", "Size"))
    wide, narrow = (column(each)["Difference upper 95%"] - column(each)["Difference"] for each in (dated, undated))
    assert wide > 3 * narrow
    assert "widened" in dated.notes[0]


def test_a_level_that_only_the_test_rows_have_is_not_counted():
    rows = [["x", "site", "y"], *([at, "ab"[at % 2], at + at % 3] for at in range(12)), [3, "c", 9], [4, "a", 5]]
    table = xlreg.fit(rows, "y").validate(2)
    assert column(table)["Observations"] == 1
    assert "1 test row cannot be predicted" in table.notes[0]


def test_a_yes_or_no_has_its_own_scores():
    figures = column(xlreg.fit(CHURN, "churn").validate(100))
    chances = xlreg.fit(CHURN[:-100], "churn").predict([row[:-1] for row in CHURN[-100:]])["Fitted"]
    events = np.array([row[-1] == "Yes" for row in CHURN[-100:]])
    assert figures["Brier score"] == pytest.approx(((chances - events) ** 2).mean())
    assert figures["AUC"] == pytest.approx((chances[events][:, None] > chances[~events]).mean())
    assert figures["Observed total"] == events.sum()
    assert "RMSE" not in figures
    fitted = column(xlreg.fit(CHURN, "churn").validate(100), "Fitted rows")
    assert fitted["Predicted total"] == pytest.approx(fitted["Observed total"])


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (DROP_TEST, {"trials": "dropped"}),
        (DEFECTS, {"exposure": DEFECTS[0][-2]}),
        ([row[::2] for row in DELIVERY], {"curve": "power"}),
        (DELIVERY, {"transform": "sqrt", "weights": "1/y"}),
    ],
)
def test_any_model_is_tested_in_ys_own_units(rows, options):
    model = xlreg.fit(rows, rows[0][-1], **options)
    folds, last = column(model.validate()), column(model.validate(2))
    assert folds["Observed total"] == pytest.approx(sum(row[-1] for row in rows[1:]))
    assert folds["Predicted total"] == pytest.approx(folds["Observed total"], rel=0.1)
    assert last["Total lower 95%"] < last["Predicted total"] < last["Total upper 95%"]


def test_a_total_of_few_counts_cannot_be_negative():
    rows = [["load", "faults"], *([row % 5, int(row % 4 == 0)] for row in range(22))]
    counts = column(xlreg.fit(rows, "faults", model="poisson").validate(2))
    assert (counts["Total lower 95%"], counts["Difference lower 95%"]) == (0, -counts["Observed total"])
    assert column(xlreg.fit(rows, "faults").validate(2))["Total lower 95%"] < 0


@pytest.mark.parametrize(
    ("test", "cause"), [(25, "none to fit"), (23, "Without the test rows"), ([[False]] * 25, "is marked")]
)
def test_refusals(test, cause):
    with pytest.raises(XlregError, match=cause):
        xlreg.fit(DELIVERY, "time").validate(test)


def test_a_table_of_counts_is_tested_as_its_cases_would_be():
    x, y, counts = np.repeat([0, 1, 2, 3], 2), np.tile([0, 1], 4), np.array([90, 10, 70, 30, 40, 60, 10, 90])
    counted = column(xlreg.fit(x, y, model="logistic", weights=counts).validate())
    cases = column(xlreg.fit(x.repeat(counts), y.repeat(counts), model="logistic").validate())
    assert counted["Observed total"] == cases["Observed total"] == 190
    assert counted["Brier score"] == pytest.approx(cases["Brier score"], rel=0.02)
