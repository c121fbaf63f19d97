import csv
from datetime import date, datetime, timedelta

import numpy as np
import pytest

import xlreg
from tests import needs
from tests.tasks.forecast.sheets import columns, months, table
from tests.tasks.forecast.test_regression_forecasts import UNTIDY, VALUES
from workbook_templates.data import SALES
from xlreg.errors import NA, XlregError

QUARTERLY = [95, 111, 116, 105, 107, 124, 128, 118, 120, 137, 142, 130, 132, 147, 153, 141]


def ahead(rows, *more, y="Sales"):
    return columns("AHEAD", rows, y, *more)


def numbers(found):
    return np.array([found[name] for name in ("Fitted", "PI lower", "PI upper")], float)


def untidy(name):
    with needs.shared(f"data/untidy/{name}.csv").open() as file:
        return list(csv.reader(file))


@pytest.mark.parametrize("form", UNTIDY)
def test_untidy_forms_give_the_same_forecast(form):
    assert numbers(ahead(UNTIDY[form], 12)) == pytest.approx(numbers(ahead(SALES, 12)))


@pytest.mark.parametrize(
    "periods",
    [
        {"Period": range(1, 17), "Quarter": [1, 2, 3, 4] * 4},
        {"Quarter": [f"Q{at % 4 + 1}_{19 + at // 4}" for at in range(16)]},
        {"Year": np.arange(16) // 4 + 2019, "Quarter": [1, 2, 3, 4] * 4},
        {"Quarter": range(1, 17)},
        {"Year": 2019 + np.arange(16) / 4},
    ],
)
def test_quarters_as_people_keep_them(periods):
    dated = table(Date=months(48)[::3], Sales=QUARTERLY)
    assert numbers(ahead(table(**periods, Sales=QUARTERLY), 4)) == pytest.approx(numbers(ahead(dated, 4)))


def test_a_year_beside_its_weeks_has_a_season():
    weeks = np.arange(150)
    sales = 500 + 250 * (weeks % 52 == 50) + weeks * 7 % 11
    found = ahead(table(Year=2021 + weeks // 52, Week=weeks % 52 + 1, Sales=sales), 8)
    assert np.argmax(found["Fitted"]) == 4


def test_the_shared_files():
    assert ahead(untidy("period_and_quarter"))["Fitted"] == pytest.approx([144, 160, 165, 154], abs=3)
    assert ahead(untidy("quarter_labels"), 4)["Period"] == ["2023 Q1", "2023 Q2", "2023 Q3", "2023 Q4"]
    assert ahead(untidy("weekly_peak"), 12)["Fitted"][4] > 780
    assert ahead(untidy("forecast_step"), 12)["Fitted"] == pytest.approx([150] * 12, abs=6)
    hourly = ahead(untidy("hourly"), y="Load")
    assert hourly["Period"][1] == "2024-01-22 01:00:00"
    assert hourly["Fitted"] == pytest.approx(50 + 30 * np.sin(np.arange(24) * np.pi / 12), abs=6)
    growing = untidy("promo_turns_off_ln")
    assert sum(ahead(growing)["Fitted"]) > sum(float(row[2]) for row in growing[-24:-12])
    assert max(ahead(untidy("lag_with_ln"), 12, "terms", "lag(Sales,1)", "transform", "ln")["Fitted"]) < 75_000


def test_the_default_is_smoothing_in_python_too_and_terms_give_the_regression():
    expected = ahead(SALES, 3)["Fitted"]
    assert ahead(SALES, 3, "model", "smoothing")["Fitted"] == expected
    assert xlreg.fit(SALES, "Sales").ahead(3)["Fitted"].tolist() == expected
    line = xlreg.fit(SALES, "Sales").predict("2026-01-01")["Fitted"][0]
    assert ahead(SALES, 1, "model", "linear")["Fitted"] == pytest.approx([line])


def test_with_no_number_it_is_one_cycle():
    assert len(ahead(SALES)["Step"]) == 12


def test_validate_tests_what_ahead_would_have_said():
    said, found = ahead(SALES[:-12], 12)["Fitted"], columns("VALIDATE", SALES, "Sales", 12)
    figures = dict(zip(found["Statistic"], found["Test rows"], strict=True))
    assert figures["Predicted total"] == pytest.approx(sum(said))
    assert figures["MAE"] == pytest.approx(np.abs(np.subtract(said, VALUES[-12:])).mean())
    assert figures["Naive MAE"] == pytest.approx(np.abs(np.subtract(VALUES[-24:-12], VALUES[-12:])).mean())
    assert columns("VALIDATE", SALES, "Sales") == found
    assert columns("VALIDATE", SALES, "Sales", [["Test"], *([at >= 36] for at in range(48))]) == found


def test_rows_that_are_no_series_keep_their_regression():
    sold = [date(2024, 1, 1) + timedelta(at * at % 97) for at in range(30)]
    rows = table(Sold=sold, Size=np.arange(30) * 7 % 30, Sales=np.arange(30) * 7 % 30 * 2 + np.arange(30) % 3)
    assert columns("VALIDATE", rows, "Sales") == columns("VALIDATE", rows, "Sales", "model", "linear")
    rows.append([date(2024, 5, 1), 12, None])
    assert ahead(rows) == ahead(rows, "model", "linear")
    marks = [["Test"], *([at % 5 == 0] for at in range(48))]
    assert columns("VALIDATE", SALES, "Sales", marks) == columns("VALIDATE", SALES, "Sales", marks, "model", "linear")


def test_a_gap_is_the_same_however_it_arises():
    blank = [*SALES[:20], [SALES[20][0], None], *SALES[21:]]
    typo = [*SALES[:20], [SALES[20][0], 1], *SALES[21:]]
    expected = ahead([*SALES[:20], *SALES[21:]], 12)
    assert ahead(blank, 12) == ahead(typo, 12, "exclude", 21) == expected


def test_zeros_before_a_launch_are_no_sales_history():
    rows = table(Month=months(60, "2021-01"), Sales=[0] * 12 + VALUES)
    assert ahead(rows, 12) == ahead(SALES, 12)


def test_known_predictors_move_the_forecast_and_have_coefficients():
    random = np.random.default_rng(1)
    price, promotion = random.uniform(4, 6, 52).round(2), random.choice(["no", "yes"], 52)
    price[48:], promotion[48:] = 5, ["no", "yes", "no", "no"]
    sales = 1000 * np.exp(-0.2 * price + 0.3 * (promotion == "yes") + random.normal(size=52) / 100)
    rows = table(Month=months(52), Price=price, Promotion=promotion, Sales=sales[:48])
    rows[-1][1] = None
    found = ahead(rows)
    assert found["Fitted"][:3] == pytest.approx(1000 * np.exp([-1, -0.7, -1]), rel=0.015)
    assert (found["Fitted"][3], found["Note"][3]) == (NA, "Price is missing")
    coefficients = columns("COEF", rows, "Sales", "model", "smoothing")
    assert coefficients["Term"] == ["Price", "Promotion=yes"]
    assert coefficients["Coefficient"] == pytest.approx([-0.2, 0.3], abs=0.01)
    with pytest.raises(XlregError, match="has rows for only 4") as refusal:
        ahead(rows, 5)
    assert [choice.options for choice in refusal.value.choices] == [{"ahead": 4}, {"x": "Month"}]


@pytest.mark.parametrize("options", [(), ("terms", "trend(Month)")])
def test_each_of_many_series_gets_what_it_would_alone(options):
    dates, series = [row[0] for row in SALES[1:]], {"A": VALUES, "B": [None] * 9 + VALUES[:8:-1], "C": VALUES[:1]}
    wide = table(**series)
    stacked = [["Month", "Product", "Sales"]]
    stacked += [[month, name, value] for name, own in series.items() for month, value in zip(dates, own, strict=False)]
    for found in (
        columns("AHEAD", table(Month=dates), wide, 2, *options),
        ahead(stacked, 2, "group", "Product", *options),
    ):
        assert found["Series"] == ["A", "A", "B", "B", "C"]
        alone = [ahead(table(Month=dates, Sales=series[name]), 2, *options)["Fitted"] for name in "AB"]
        assert found["Fitted"][:4] == pytest.approx([*alone[0], *alone[1]])
        assert (found["Fitted"][4], bool(found["Note"][4])) == (NA, True)
    tested = columns("VALIDATE", stacked, "Sales", 6, "group", "Product", *options)
    assert tested["Test rows"][:3] == pytest.approx(columns("VALIDATE", SALES, "Sales", 6, *options)["Test rows"][:3])


def orders(last):
    days = [date(2022, 1, 1) + timedelta(at) for at in range((last - date(2022, 1, 1)).days + 1)]
    return [["Date", "Sales"], *([day, amount + day.month] for day in days for amount in (10, 25))]


def test_order_lines_get_an_offer_to_sum_them():
    rows = orders(date(2024, 6, 30))
    with pytest.raises(XlregError, match="in both row 2 and row 3") as refusal:
        ahead(rows, 3)
    assert refusal.value.choices[0].options == {"sum": "month"}
    sums = {}
    for day, amount in rows[1:]:
        sums[day.replace(day=1)] = sums.get(day.replace(day=1), 0) + amount
    assert ahead(rows, 3, "sum", "month") == ahead(table(Date=list(sums), Sales=list(sums.values())), 3)


def test_a_month_that_is_not_over_is_not_summed():
    found, whole = (ahead(orders(last), 3, "sum", "month") for last in (date(2024, 7, 12), date(2024, 6, 30)))
    assert found["Fitted"] == whole["Fitted"]
    assert found["Note"][0] == "Jul 2024 is incomplete, and left out"


def test_opening_hours_and_working_days_go_on_as_they_were():
    days = [datetime(2024, 1, 1) + timedelta(at) for at in range(19) if at % 7 < 5]
    hours = [day + timedelta(hours=hour) for day in days for hour in range(9, 17)]
    found = ahead(table(Time=hours, Sales=[each.hour * 3 + each.day % 2 for each in hours]), 9)
    assert found["Period"][::8] == ["2024-01-22 09:00:00", "2024-01-23 09:00:00"]
    assert found["Fitted"][7] == pytest.approx(48.5, abs=1.5)
    assert ahead(table(Date=days, Sales=range(15)), 1)["Period"] == ["2024-01-22"]


@pytest.mark.parametrize(
    ("rows", "more", "cause"),
    [
        (SALES[:3], (3,), "has 2 values"),
        (SALES, (10_001,), "limit"),
        ([*SALES[:-1], ["2205-12-01", 2139]], (3,), "Row 49 is for Dec 2205"),
        (SALES, (3, "model", "smoothing", "terms", "lag(Sales,1)"), "whole columns"),
        (SALES, (3, "model", "smoothing", "transform", "ln"), "no meaning"),
        (table(Month=["Jan", "Feb", "Mxr", "Apr", "May"], Sales=range(5)), (3,), 'holds "Mxr"'),
    ],
)
def test_refusals(rows, more, cause):
    with pytest.raises(XlregError, match=cause):
        ahead(rows, *more)
