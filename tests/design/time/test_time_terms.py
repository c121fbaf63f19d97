from datetime import date, datetime, timedelta

import numpy as np
import pytest

from xlreg.cells.arrays import as_range
from xlreg.design.time.derived_columns import TimeTerms, with_time_terms
from xlreg.design.time.future import future_targets
from xlreg.design.time.points import read_new_points
from xlreg.errors import XlregError
from xlreg.options import model_options
from xlreg.reading.rules import read_dataset

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def read(terms, options=(), **columns):
    columns.setdefault("y", [float(i * i) for i in range(len(next(iter(columns.values()))))])
    table = [list(columns), *map(list, zip(*columns.values(), strict=True))]
    return with_time_terms(read_dataset(as_range(table), "y", model_options(terms=terms, **dict(options))))


def values(data, name):
    variable = data.predictors[name]
    return [variable.levels[int(each)] for each in variable.values] if variable.levels else variable.values.tolist()


def lags(data):
    return dict(zip(data.y.values.tolist(), values(data, "lag(y,1)"), strict=True))


def receipt(data):
    return " ".join(entry.detail for entry in data.receipt)


def following(data, count=2):
    terms = TimeTerms(data)
    return [terms.timeline.clock.text(time) for time in future_targets(terms, count).times]


def days(*numbers, start=date(2024, 1, 1)):
    return [start + timedelta(each) for each in numbers]


@pytest.mark.parametrize(
    ("times", "trend", "to_come"),
    [
        (["2023-11-01", "2023-12-01", "2024-02-01", "2024-03-01"], [1, 2, 4, 5], ["2024-04-01", "2024-05-01"]),
        (["2023-08-31", "2023-09-30", "2023-10-31", "2023-12-31"], [1, 2, 3, 5], ["2024-01-31", "2024-02-29"]),
        (["2023-03-31", "2023-06-30", "2023-09-30"], [1, 2, 3], ["2023-12-31", "2024-03-31"]),
        (["2019-07-01", "2020-07-01", "2023-07-01"], [1, 2, 5], ["2024-07-01", "2025-07-01"]),
        (["2024-01-31", "2024-02-29", "2024-03-28", "2024-04-26"], [1, 2, 3, 4], ["2024-05-26", "2024-06-26"]),
        (days(0, 7, 14, 28), [1, 2, 3, 5], ["2024-02-05", "2024-02-12"]),
        (days(4, 11, 17, 25), [1, 2, 3, 4], ["2024-02-02", "2024-02-09"]),
        (days(10, 38, 66, 94), [1, 2, 3, 4], ["2024-05-02", "2024-05-30"]),
        (days(0, 10, 20, 30), [1, 2, 3, 4], ["2024-02-10", "2024-02-20"]),
        (days(0, 1, 3, 4), [1, 2, 4, 5], ["2024-01-06", "2024-01-07"]),
        (days(0, 1, 2, 3, 4, 7, 8, 9, 10, 11), list(range(1, 11)), ["2024-01-15", "2024-01-16"]),
        ([datetime(2024, 1, 1, h) for h in (19, 20, 22)], [1, 2, 4], ["2024-01-01 23:00:00", "2024-01-02"]),
        ([45292.0, 45323.0, 45352.0], [1, 2, 3], ["2024-04-01", "2024-05-01"]),
        ([2001.0, 2002.0, 2004.0], [1, 2, 4], ["2005", "2006"]),
        ([1990.0, 2000.0, 2010.0], [1, 2, 3], ["2020", "2030"]),
        ([2020.0, 2020.25, 2020.75], [1, 2, 4], ["2021", "2021.25"]),
        (["2021 Q2", "2021 Q3", "2022 Q1", "2022 Q3"], [1, 2, 4, 6], ["2022 Q4", "2023 Q1"]),
        (["Q3-21", "Q4-21", "Q1-22"], [1, 2, 3], ["2022 Q2", "2022 Q3"]),
        (["2021M11", "2021M12", "2022M01"], [1, 2, 3], ["Feb 2022", "Mar 2022"]),
        (["2020-W50", "2020-W51", "2020-W52"], [1, 2, 3], ["2020-W53", "2021-W01"]),
        (["Nov", "December", "jan", "Mar"], [1, 2, 3, 5], ["Apr", "May"]),
        (["Q3", "Q4", "Q1", "Q2", "Q3"], [1, 2, 3, 4, 5], ["Q4", "Q1"]),
        (["Fri", "Sat", "Sun", "Mon"], [1, 2, 3, 4], ["Tue", "Wed"]),
        (["Week 8", "Week 9", "Week 11"], [1, 2, 4], ["Week 12", "Week 13"]),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_trend_counts_the_datas_own_steps(times, trend, to_come, order):
    data = read("trend(t)", t=times[::order])
    assert values(data, "trend(t)") == trend[::order]
    assert following(data) == to_come


def test_seasons_are_in_calendar_order():
    data = read("month(t) + quarter(t) + weekday(t)", t=["2024-12-01", "2024-02-05", "2024-04-06"])
    assert [each.levels for each in data.predictors.values()] == [
        ("Feb", "Apr", "Dec"),
        ("Q1", "Q2", "Q4"),
        ("Mon", "Sat", "Sun"),
    ]
    assert values(data, "weekday(t)") == ["Sun", "Mon", "Sat"]
    assert values(read("quarter(t) + month(t)", t=[3.0, 4.0, 12.0]), "quarter(t)") == ["Q1", "Q2", "Q4"]


def test_weeks_and_hours():
    data = read("week(t) + hour(t)", t=["2021-01-03 23:59", "2021-01-04 00:00", "2024-12-30 07:30"])
    assert values(data, "week(t)") == ["W52", "W01", "W01"]  # the first is in a 53rd week
    assert values(data, "hour(t)") == ["23:00", "00:00", "07:00"]
    assert values(read("week(t)", t=[51.0, 52.0, 1.0]), "week(t)") == ["W51", "W52", "W01"]


@pytest.mark.parametrize("order", [[0, 1, 2, 3, 4], [4, 3, 2, 1, 0], [2, 0, 4, 1, 3]])
@pytest.mark.parametrize("terms", ["lag(y,1)", "lag(y,1) + trend(t)"])
def test_a_lag_follows_the_dates_and_never_jumps_a_gap(order, terms):
    months = [1, 2, 3, 5, 6]
    data = read(terms, t=[date(2024, months[i], 1) for i in order], y=[float(months[i]) for i in order])
    assert lags(data) == {2: 1, 3: 2, 6: 5}
    assert "lag(y,1) has no value (2 rows)" in receipt(data)


def test_monday_follows_friday_where_there_are_no_weekends():
    numbers = [0, 1, 2, 3, 4, 7, 8, 10, 11, 14]
    data = read("lag(y,1)", t=days(*numbers), y=list(map(float, numbers)))
    assert lags(data) == {1: 0, 2: 1, 3: 2, 4: 3, 7: 4, 8: 7, 11: 10, 14: 11}


def test_dates_with_no_step():
    times = days(0, 3, 13, 18, 50)
    data = read("lag(y,1) + trend(t)", t=times)
    assert values(data, "trend(t)") == [4, 14, 19, 51]
    assert lags(data) == {1: 0, 4: 1, 9: 4, 16: 9}
    with pytest.raises(XlregError, match="no regular step"):
        following(data)
    with pytest.raises(XlregError, match="out of order"):
        read("lag(y,1)", t=[times[i] for i in (1, 0, 2, 4, 3)])


@pytest.mark.parametrize("options", [{}, {"cluster": "firm"}, {"absorb": "year + firm"}])
@pytest.mark.parametrize("by_year", [False, True])
def test_a_panel_is_lagged_within_each_firm(options, by_year):
    rows = sorted(((f, t) for f in (1.0, 2.0) for t in (1.0, 2.0, 3.0)), key=lambda row: row[by_year])
    firm, year = zip(*rows, strict=True)
    data = read("lag(y,1)", options, firm=firm, year=year, y=[10 * f + t for f, t in rows])
    assert lags(data) == {12: 11, 13: 12, 22: 21, 23: 22}
    assert 'within each "firm"' in receipt(data)


def test_a_repeated_date_is_refused_until_one_row_is_excluded():
    columns = {"t": days(0, 1, 1, 2, 3), "promotion": ["on", "on", "off", "off", "on"]}
    with pytest.raises(XlregError, match="2024-01-02 in both row 3 and row 4"):
        read("lag(y,1) + promotion", **columns)
    assert lags(read("lag(y,1)", {"exclude": [3]}, **columns)) == {4: 0, 9: 4, 16: 9}
    assert values(read("trend(t)", **columns), "trend(t)") == [1, 2, 2, 3, 4]


def test_an_excluded_row_is_still_a_period_but_is_no_lag():
    data = read("trend(t) + trend() + lag(y,1)", {"exclude": [2, 5]}, t=days(*range(6)))
    assert values(data, "trend(t)") == values(data, "trend()") == [3, 6]
    assert lags(data) == {4: 1, 25: 16}
    assert "missing period" not in receipt(data)


def test_a_missing_value_costs_the_row_that_it_is_the_lag_of():
    data = read("lag(a,1)", a=[1.5, None, 3.5, 4.5], y=[1.0, 2.0, 3.0, 7.0])
    assert (data.y.values.tolist(), values(data, "lag(a,1)")) == ([2, 7], [1.5, 3.5])


def test_months_take_their_years_from_a_column_beside_them():
    rows = [(2021.0, "Nov"), (2023.0, "Jan"), (2021.0, "Dec"), (2022.0, "Jan"), (2023.0, "Feb")]
    year, month = zip(*rows, strict=True)
    data = read("trend(Month)", Year=year, Month=month)
    assert values(data, "trend(Month)") == [1, 15, 2, 3, 16]
    assert following(data) == ["Mar 2023", "Apr 2023"]


def test_a_financial_year():
    data = read("trend(Month)", Year=[2021.0] * 12 + [2022.0] * 12, Month=(MONTHS[3:] + MONTHS[:3]) * 2)
    assert values(data, "trend(Month)") == list(range(1, 25))


def test_month_and_day_together_show_that_the_rows_are_in_order():
    data = read("lag(y,1)", Month=[5.0] * 3 + [6.0] * 3, Day=[1.0, 2.0, 3.0] * 2)
    assert lags(data) == {1: 0, 4: 1, 9: 4, 16: 9, 25: 16}
    with pytest.raises(XlregError, match="starts again"):
        read("trend(Week)", Year=[2020.0] * 2 + [2021.0] * 2, Week=[51.0, 52.0, 1.0, 2.0])


@pytest.mark.parametrize(
    ("terms", "times", "cause"),
    [
        ("trend(t)", sorted(MONTHS * 2), "not one period after another"),
        ("month(t) + lag(y,1)", sorted(MONTHS * 2), "not one period after another"),
        ("trend(t)", ["Jan", "Feb", "Mxr", "Apr"], 'holds "Mxr" in row 4'),
        ("trend(t)", ["north", "south", "north"], "not a date"),
        ("month(t)", [2001.0, 2002.0, 2003.0], "does not tell the month"),
        ("month(t)", ["2021 Q1", "2021 Q2", "2021 Q3"], "does not tell the month"),
        ("lag(y,3)", days(0, 1, 2), "No row is left"),
    ],
)
def test_refusals(terms, times, cause):
    with pytest.raises(XlregError, match=cause):
        read(terms, t=times)


def test_a_new_point_gives_its_date_and_its_lags():
    data = read("trend(t) + month(t) + lag(y,1)", t=[date(2024, month, 1) for month in range(1, 6)])
    for cells in ([["2025-03-20", 7.0]], [["lag(y,1)", "t"], [7.0, date(2025, 3, 1)]]):
        points = read_new_points(data, as_range(cells), model_options())
        assert points == {"trend(t)": [15], "month(t)": [1], "lag(y,1)": [7]}
    with pytest.raises(XlregError, match="month that the fitted rows do not have"):
        read_new_points(data, as_range([["2025-09-01", 7.0]]), model_options())


def test_a_new_point_may_be_a_label_that_is_yet_to_come():
    data = read("trend(t)", t=["2021 Q1", "2021 Q2", "2021 Q3"])
    points = read_new_points(data, as_range([["2022 Q1"], ["2023 Q2"]]), model_options())
    assert np.array_equal(points["trend(t)"], [5, 10])


@pytest.mark.parametrize(
    ("codes", "periods"),
    [
        ([20213, 20214, 20221, 20222], ["2022 Q3", "2022 Q4"]),
        ([2021.3, 2021.4, 2022.1, 2022.2], ["2022 Q3", "2022 Q4"]),
        ([2021.11, 2021.12, 2022.01, 2022.02], ["Mar 2022", "Apr 2022"]),
        ([202111, 202112, 202201, 202202], ["Mar 2022", "Apr 2022"]),
        ([202052, 202053, 202101, 202102], ["2021-W03", "2021-W04"]),
        ([2021.1, 2021.2, 2021.3, 2021.4], ["2021.5", "2021.6"]),
        ([2021.5, 2021.75, 2022, 2022.25], ["2022.5", "2022.75"]),
        ([20213, 20214, 20215, 20216], ["1955-05-08", "1955-05-09"]),
    ],
)
def test_a_number_that_joins_a_year_and_its_part(codes, periods):
    data = read("trend(t) + lag(y,1)", t=codes)
    assert (values(data, "trend(t)"), following(data)) == ([2, 3, 4], periods)


def test_a_new_point_is_coded_as_its_column_is():
    data = read("trend(t)", t=[20213, 20214, 20221, 20222])
    assert read_new_points(data, as_range([[20231]]), model_options())["trend(t)"].tolist() == [7]


def test_the_30th_of_each_month_outlasts_february():
    data = read("trend(t)", t=[date(2022, 12, 30), date(2023, 1, 30), date(2023, 2, 28)])
    assert following(data) == ["2023-03-30", "2023-04-30"]


@pytest.mark.parametrize(
    "columns",
    [
        {"t": [f"2024-{month:02}-01" for month in range(1, 8)]},
        {"t": [f"{month} 2024" for month in MONTHS[:7]]},
        {"t": MONTHS[:7]},
        {"t": [date(2024, month, 1) for month in range(1, 8)], "y": [f"${i * i}.00" for i in range(7)]},
    ],
)
def test_an_excluded_row_that_is_typed_as_text_is_still_a_period(columns):
    data = read("trend(t) + lag(y,1)", {"exclude": [2, 5, 8]}, **columns)
    assert (values(data, "trend(t)"), lags(data)) == ([3, 6], {4: 1, 25: 16})
    assert following(data, 1)[0] in ("2024-07-01", "Jul 2024", "Jul")  # the excluded last month


def test_an_excluded_row_may_still_hold_anything():
    data = read("trend(t)", {"exclude": [3, 4]}, t=["2024-01-01", "2024-02-31", "see note", "2024-04-01", "2024-05-01"])
    assert values(data, "trend(t)") == [1, 4, 5]
