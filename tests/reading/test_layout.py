from datetime import date

import pytest

import xlreg
from tests.reading.support import HOURS, MARKS, entries, left_out, on_sheet, read, refused, table
from tests.samples import refusal
from xlreg.cells.area import Range
from xlreg.errors import CellError, FitError


def pair(data):
    return [variable.values.tolist() for variable in (*data.predictors.values(), data.y)]


@pytest.mark.parametrize(
    ("x", "y", "first_row"),
    [
        (HOURS, MARKS, 1),
        (["hours", *HOURS], ["marks", *MARKS], 2),
        (["hours", *HOURS], [None, *MARKS], 2),
        (["hours", *HOURS], ["Na", *MARKS], 2),
        ([date(2024, 1, 31), *HOURS], ["2024-02-29", *MARKS], 2),
        (table(hours=HOURS, marks=MARKS), " MARKS", 2),
        ([HOURS], [MARKS], 1),
        ([["hours", *HOURS]], [["marks", *MARKS]], 2),
        (HOURS, [MARKS], 1),
        ([HOURS], MARKS, 1),
        (["hours", *HOURS, None, ""], ["marks", *MARKS, None, " "], 2),
        (["hours", *HOURS, None, None], ["marks", *MARKS], 2),
        (HOURS, [*MARKS, None], 1),
        ({"hours": HOURS}, MARKS, 2),
        ({"hours": HOURS}, ["marks", *MARKS], 2),
        (["hours", *HOURS], {"marks": MARKS}, 2),
        (on_sheet(["hours", *HOURS], top=4), on_sheet(MARKS, top=5, left=2), 5),
        (on_sheet(HOURS, top=5), on_sheet(["marks", *MARKS], top=4, left=2), 5),
        (on_sheet(HOURS, top=5), on_sheet(MARKS, top=6), 5),
    ],
)
def test_ways_to_lay_out_the_same_data(x, y, first_row):
    data = read(x, y)
    assert pair(data) == [HOURS, MARKS]
    assert data.rows.tolist() == list(range(first_row, first_row + 6))


def test_areas_stand_side_by_side():
    x = Range((on_sheet(["a", *HOURS]), on_sheet(["b", *HOURS[::-1]], left=3)))
    data = read(x, on_sheet(["y", *MARKS], left=4))
    assert [str(variable.address) for variable in data.predictors.values()] == ["Data!A1:A7", "Data!C1:C7"]


def test_data_across_names_its_own_cells():
    x, y = on_sheet(*zip(HOURS, [1, 4, "oops", 2, 8, 5], strict=True)), on_sheet(*zip(MARKS), top=3)
    with refused("Data!C2", "oops"):
        read(x, y)


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        (HOURS, MARKS[:5], ["x has 6", "y has 5"]),
        (HOURS[:5], MARKS, ["x has 5", "y has 6"]),
        (["hours", *HOURS], MARKS, ["x has 7", "y has 6", "header"]),
        ({"hours": HOURS}, [1, *MARKS], ["x has 6", "y has 7"]),
        (HOURS[:5], {"marks": MARKS}, ["x has 5", "y has 6"]),
        (on_sheet([1, *HOURS]), on_sheet(MARKS, top=2, left=2), ["Data!A1:A7", "Data!B2:B7"]),
        (on_sheet([*HOURS, None]), on_sheet(MARKS, top=3, left=2), ["differ in length"]),
        (Range((on_sheet(HOURS), on_sheet(HOURS[:5], left=3))), MARKS, ["x (Data!A1:A6)", "x (Data!C1:C5)"]),
        (HOURS, [[mark, mark] for mark in MARKS], ["y must be one column", "x comes first"]),
        (on_sheet(HOURS, MARKS), on_sheet(MARKS, left=2), ["among x", "Data!B1:B6"]),
        (table(hours=HOURS, marks=MARKS), ["Marks", *MARKS], ["among x", "column 2"]),
        (table(hours=HOURS, marks=MARKS), "mark", ['Did you mean "marks"']),
        (["marks", *MARKS], "marks", ["no column left"]),
        ([[]], MARKS, ["x has no cells"]),
        (HOURS, ["6z", *MARKS[1:]], ["6z", '"header"']),
        ([2023, *HOURS], ["2024", *MARKS], ["2023", '"header"']),
        (list("ababab"), ["<0.5", *MARKS[1:]], ["<0.5", "not a number"]),
    ],
)
def test_shapes_that_are_refused(x, y, words):
    with refused(*words):
        read(x, y)


@pytest.mark.parametrize(("x", "y"), [([], []), ([None], [None]), (["hours"], ["marks"]), (HOURS, [None] * 6)])
def test_no_rows_cannot_be_fitted(x, y):
    with pytest.raises(FitError):
        read(x, y)


def test_the_option_settles_the_header():
    assert list(read([2023, *HOURS], [2024, *MARKS], header=True).predictors) == ["2023"]
    assert len(read([2023, *HOURS], [2024, *MARKS], header=False).rows) == 7


def test_years_above_years_are_data():
    assert len(read([2019, 2020, 2021, 2022], [2000, 5, 7, 3]).rows) == 4


def test_a_mark_for_missing_is_no_header():
    assert left_out(read(["n/a", *HOURS], ["-", *MARKS])) == {'"y" is missing': [1]}


def test_a_header_above_a_long_gap():
    assert list(read(["late", *[None] * 300, *HOURS], ["y", *[None] * 300, *MARKS]).predictors) == ["late"]


def test_every_column_gets_a_name_of_its_own():
    header = ["a", "A", "a_2", None, 2024, "intercept", "y", date(2024, 3, 2), "two\nlines", CellError("#REF!"), "x4"]
    rows = [[(row * 7 + column) ** 2 % 23 for column in range(len(header))] for row in range(6)]
    data = read([header, *rows], ["y", *MARKS], header=True)
    names = ["a", "A", "a_2", "x4_2", "2024", "intercept_2", "y_2", "2024-03-02", "two lines", "x10", "x4"]
    assert list(data.predictors) == names
    assert 'headed "y"' in entries(data, "Predictor")[6][1]


def test_hidden_rows_are_used_and_listed():
    data = read(on_sheet(HOURS, MARKS, top=3, hidden_rows=[1, 4, 5]), "x2")
    assert data.used.all()
    assert entries(data, "Hidden rows")[0][0] == "rows 4-5"


def test_numbers_beside_a_header_of_samples_may_be_names():
    body = [["a", 0.1, 0.3], ["b", 0.2, 0.5], ["c", 0.4, 0.8], ["d", 0.5, 1.2]]
    assert "first row holds names" in refusal("COEF", [["Sample", 450, 540], *body], "x3")[1]
    assert xlreg.call("VALUE", [["Sample", 450, 540], *body], "540", "n", "header", True) == 4
    assert xlreg.call("VALUE", [["Sample 1", 0.3, 0.6], *body], "x3", "n") == 5


def test_a_row_of_units_under_the_header_is_left_out():
    data = read(["hours", "h", *HOURS], ["marks", "%", *MARKS])
    assert (data.y.values.tolist(), left_out(data)) == (MARKS, {"a row of units": [2]})


@pytest.mark.parametrize(("x", "y"), [("ND", "ND"), (1, "%"), ("5 h", "60 points")])
def test_a_first_row_of_faulty_data_is_no_row_of_units(x, y):
    with refused("not a number"):
        read(["hours", x, *HOURS], ["marks", y, *MARKS])
