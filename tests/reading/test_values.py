from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import xlreg
from tests.reading.support import HOURS, MARKS, column, entries, left_out, on_sheet, read, refused, table, values
from xlreg.cells.area import Area
from xlreg.cells.arrays import as_range
from xlreg.errors import NA, CellError
from xlreg.options import Options
from xlreg.reading.points import read_points

MARCH_2 = 45353  # of 2024


@pytest.mark.parametrize(
    "cell", [None, "", "  ", NA, "#N/A", "#NV", "NA", "n/a", "NaN", "NULL", "-", " - ", "..", ":", np.nan]
)
def test_missing_cells_cost_their_row(cell):
    data = read(HOURS, [62, 74, cell, 88, 82, 95])
    assert left_out(data) == {'"y" is missing': [3]}
    assert entries(data, "Left out") == [("row 3", '"y" is missing')]
    assert data.predictors["x"].values.tolist() == [2, 3, 7, 8, 10]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *((" 12.5", 12.5), ("74\u00a0", 74), ("+.5", 0.5), ("1.5E-3", 0.0015), ("007", 7), ("0,123", 0.123)),
        *(("1,234.5", 1234.5), ("1.234,5", 1234.5), ("1 234,567", 1234.567), ("1'234.50", 1234.5)),
        *(("1,234,567", 1234567), ("1.234.567", 1234567), ("12,34,567", 1234567), ("1234,567", 1234.567)),
        *(("$5", 5), ("-$5", -5), ("$-5", -5), ("($1,200.50)", -1200.5), ("5,5\u202f€", 5.5), ("EUR 5", 5)),
        *(
            ("(3)", -3),
            ("－１６．６８", -16.68),
            ("−3", -3),
            (" $-   ", 0),
            (" -   ", 0),
            (" -   € ", 0),
            ("TRUE", 1),
            (False, 0),
        ),
        *((Decimal("1.1"), 1.1), (Fraction(1, 4), 0.25), (np.float32(0.5), 0.5), (np.int8(3), 3), (10**30, 1e30)),
        *((time(6), 0.25), (timedelta(hours=36), 1.5), (np.timedelta64(12, "h"), 0.5)),
    ],
)
def test_a_cell_among_numbers(cell, expected):
    assert values([1, cell, 4]) == [1, expected, 4]


def test_percentages_are_rounded_once():
    assert values(["12.3%", "(5 %)", "0", "1.1%"]) == [0.123, -0.05, 0, 0.011]


def test_the_zero_of_an_accounting_format_with_no_decimals():
    assert values([" 12 ", " - ", " (3)"]) == [12, 0, -3]


def test_times_as_text():
    assert values(["6:00", "12:00:00 AM", "6:00 pm", "36:00:00"]) == [0.25, 0, 0.75, 1.5]


@pytest.mark.parametrize(
    "cell",
    ["12o", "<0.5", "560 ft", "1.2.3", "1,23,4", "--5", "1_000", "inf", "1e999", "5\0", "#DIV/0!", "#SPILL!", "#####"],
)
def test_a_cell_that_is_refused_by_name(cell):
    with refused("Data!B4", cell.strip("\0")):
        read(on_sheet(["x", 1, 2, cell, 4], left=2), ["y", 1, 5, 2, 8])


@pytest.mark.parametrize("cell", [CellError("#REF!"), np.inf, 10**400, 10**5000, 1j, b"5", Decimal("sNaN")], ids=type)
def test_an_object_that_is_refused(cell):
    with refused('row 3 of column "x"'):
        read([1, 2, cell, 4], [1, 5, 2, 8])


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1,620", "1,740"], ["1,620", '"decimal"']),
        ([1200, "1.250", 1300], ["1.250", '"decimal"']),
        (["1,5", "2.5"], ["1,5", "row 3", "decimal"]),
        (["2.5", "0,125"], ["0,125", "decimal"]),
        ([0.1, "12%"], ["12%", "two scales"]),
        (["5", "12%"], ["12%", "two scales"]),
        (["$5", "€6"], ["$5", "€6"]),
        ([12.5, "12:30"], ["12:30", "two scales"]),
        (["10:15", "10:75"], ["10:75"]),
        ([45353, "2024-03-03"], ["2024-03-03", "two scales"]),
        ([1.4, date(2024, 5, 1), 1.6], ["2024-05-01", "two scales"]),
        (["02/03/2024", "03/04/2024"], ["02/03/2024", '"dates"']),
        (["13/03/2024", "14/03/2024", "03/15/2024"], ["03/15/2024", "dmy"]),
        (["13/03/2024", "14/03/2024", "31/02/2024"], ["31/02/2024", "no date"]),
        ([date(2024, 10, 3), date(2024, 11, 3), date(2024, 12, 3), "13/03/2024"], ["swapped"]),
    ],
)
def test_a_column_that_is_ambiguous(cells, words):
    with refused(*words):
        values(cells)


def test_what_settles_the_decimal_mark():
    doubtful = ["1,620", "1,740", "1,710"]
    assert values([*doubtful, "2,5"]) == [1.62, 1.74, 1.71, 2.5]
    assert values([*doubtful, "2.5"]) == [1620, 1740, 1710, 2.5]
    assert values(doubtful, decimal=",") == [1.62, 1.74, 1.71]
    assert read(["1.5", "2", "4"], doubtful).y.values[0] == 1620
    assert read(Area([["1", "2", "4"], doubtful], decimal=","), "x2").y.values[0] == 1.62
    assert read(Area([["1.5", "2", "4"], doubtful], decimal=","), "x2").y.values[0] == 1620
    with refused("2.5", '"decimal"'):
        values([*doubtful, "2.5"], decimal=",")


@pytest.mark.parametrize(
    ("cell", "fraction"),
    [
        *((cell, 0) for cell in (date(2024, 3, 2), np.datetime64("2024-03-02"), " 2024-03-02", "2024/3/2")),
        *((cell, 0) for cell in ("2 Mar 2024", "02-Mar-24", "2nd of March 2024", "Saturday, March 2, 2024")),
        *((cell, 0) for cell in ("02MAR2024", "2. März 2024", "2 de marzo de 2024", "2024年3月2日", "2024. 03. 02.")),
        *((cell, 0.5) for cell in (datetime(2024, 3, 2, 12), datetime(2024, 3, 2, 12, tzinfo=UTC), "2024-03-02 12:00")),
        *((cell, 0.75) for cell in ("2024-03-02T19:00:00+01:00", "Mar 2, 2024, 6:00 PM", "2024-03-02T18:00:00.000Z")),
        *((cell, -1) for cell in ("2024-03", "03/2024", "March 2024", "Mar-24")),
    ],
)
def test_dates_are_serial_days(cell, fraction):
    variable = column([cell, date(2024, 3, 12)])
    assert variable.is_date
    assert variable.values.tolist() == [MARCH_2 + fraction, MARCH_2 + 10]


def test_what_settles_day_and_month():
    assert values(["02/03/2024", "13.3.24"]) == values(["3/2/24", "03-13-2024"]) == [MARCH_2, MARCH_2 + 11]
    assert values(["02/03/2024", "03/03/2024"], dates="dmy") == [MARCH_2, MARCH_2 + 1]
    assert values(["03/03/2024", "04/04/2024"]) == [MARCH_2 + 1, MARCH_2 + 33]
    assert values([date(2024, 3, 2), date(2024, 3, 5), "13/03/2024"]) == [MARCH_2, MARCH_2 + 3, MARCH_2 + 11]
    with refused("13/03/2024", '"dates"'):
        values(["02/03/2024", "13/03/2024"], dates="mdy")


def test_the_1904_date_system():
    cells = [MARCH_2 - 1462, "2024-03-03", date(2024, 3, 5)]
    data = read(Area([cells, [1, 5, 2]], date_columns=frozenset({0}), date1904=True), "x2")
    assert data.date1904
    assert (data.predictors["x1"].values + 1462).tolist() == [MARCH_2, MARCH_2 + 1, MARCH_2 + 3]


def test_only_the_columns_used_are_judged():
    x = table(hours=HOURS, broken=["#REF!", None, "1,5", "2.5", "x", 1], marks=MARKS)
    assert read(x, "marks", terms="hours").used.all()
    assert read(x, "marks", terms=". - broken").used.all()


def test_few_conversions_are_listed_and_many_summed_up():
    few = read(on_sheet(HOURS, [62, "74 ", 71, 88, "$82", 95]), "x2")
    assert [place for place, _ in entries(few, "Converted")] == ["Data!B2", "Data!B5"]
    many = read([str(row) for row in range(1000)], [None if row % 2 else row % 7 for row in range(1000)])
    assert [detail[:11] for _, detail in entries(many, "Converted")] == ["1,000 cells"]
    assert entries(many, "Left out") == [("rows 2, 4, 6, 8, 10, 12, 14, 16 and 492 more", '"y" is missing (500 rows)')]


def headed(header, cells):
    return read([header, *cells], ["y", *MARKS[: len(cells)]])


@pytest.mark.parametrize(
    ("header", "cells", "days"),
    [
        ("OrderDate", [20240302, "20240331", 20240401], [0, 29, 30]),
        ("Month", [202403, 202404, 202501], [-1, 30, 305]),
        ("month", ["03.2024", 4.2024, 10.202], [-1, 30, -1248]),
    ],
)
def test_dates_that_are_only_digits(header, cells, days):
    data = headed(header, cells)
    assert (data.predictors[header].values - MARCH_2).tolist() == days
    assert "read as a date" in entries(data, "Converted")[0][1]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("people", [20240302, 20240331, 20240401]),
        ("date", [20240302, 20240332, 20240401]),
        ("month", [1.2, 2.2, 3.19]),
        ("Moisture", [10.201, 11.198, 12.204]),
        ("Candidates", [10110, 11220, 12105]),
        ("Sales this week", [201001, 198502, 203403]),
    ],
)
def test_digits_that_are_no_dates(header, cells):
    assert headed(header, cells).predictors[header].values.tolist() == cells


def test_minutes_and_seconds():
    seconds = headed("t (mm:ss)", ["0:30", "1:30", "1:00:00"]).predictors["t (mm:ss)"].values * 86400
    assert seconds.tolist() == pytest.approx([30, 90, 3600])
    assert headed("t (hh:mm)", ["0:30", "6:00", "9:00"]).predictors["t (hh:mm)"].values[1] == 0.25


@pytest.mark.parametrize(
    ("header", "cells", "cause"),
    [
        ("when", ["Mar-01", "Mar-02", "Mar-03"], "a month and a day"),
        ("when", ["24/03/01", "24/03/02", "24/03/03"], "the year, the month and then the day"),
        ("when", ["2001-02", "2002-03", "2003-04"], "a span of two years"),
        ("Date", [240113, 240114, 240201], "bare digits"),
        ("Date", [13012024, 14012024, 1022024], "bare digits"),
        ("Week", [202401, 202402, 202403], "bare digits"),
        ("Mix ratio", ["1:10", "1:20", "1:40"], "a ratio"),
    ],
)
def test_text_that_only_looks_like_a_known_date(header, cells, cause):
    with refused(cause):
        headed(header, cells)


@pytest.mark.parametrize(
    ("cells", "days"),
    [
        (["Mar-24", "Apr-24", "May-24"], [-1, 30, 60]),
        (["12/31/22", "12/31/23", "12/31/24"], [-427, -62, 304]),
        (["01/01/22", "01/01/23", "01/01/24"], [-791, -426, -61]),
        (["2024-03", "2024-04", "2024-05"], [-1, 30, 60]),
        ([MARCH_2, MARCH_2 + 1, MARCH_2 + 5], [0, 1, 5]),
    ],
)
def test_short_dates_that_leave_no_doubt(cells, days):
    assert (headed("Date", cells).predictors["Date"].values - MARCH_2).tolist() == days


def test_digits_stay_as_they_are_in_a_factor():
    data = read(["Week", *[202401, 202402, 202403] * 2], ["y", *MARKS], terms="factor(Week)")
    assert data.predictors["Week"].values[0] == 202401


@pytest.mark.parametrize("form", ["{month}/1/{year}", "01.{month:02}.{year}"])
def test_the_firsts_of_months_settle_their_order_after_a_year(form):
    cells = [form.format(month=number % 12 + 1, year=2022 + number // 12) for number in range(14)]
    assert values(cells)[:3] == [44562, 44593, 44621]
    with refused("day or the month first"):
        values(cells[:12])


def test_months_written_year_first_say_nothing_of_the_order_in_a_new_x():
    months = [["Month"], *([f"{2022 + number // 12}-{number % 12 + 1:02}-01"] for number in range(14))]
    model = xlreg.fit(months, [["y"], *([number + number % 3] for number in range(14))])
    with refused("day or the month first"):
        model.predict("03/04/2023")


@pytest.mark.parametrize(
    ("header", "cells", "factors"),
    [
        ("Dilution", ["1:10", "1:20", "1:40"], [10, 20, 40]),
        ("Serum titre", ["Neat", "1:2", "1 : 4"], [1, 2, 4]),
        ("Serum", ["1:50", "1:100", "1:12800"], [50, 100, 12800]),
        ("Time", ["1:12", "1:30", "1:48"], [0.05, 0.0625, 0.075]),
    ],
)
def test_a_dilution_is_its_factor(header, cells, factors):
    data = read([header, *cells], ["y", 3, 1, 2])
    assert data.predictors[header].values == pytest.approx(factors)
    assert read_points(data, as_range(cells[1]), Options())[header] == pytest.approx(factors[1:2])
