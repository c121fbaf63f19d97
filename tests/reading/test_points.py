from datetime import date

import numpy as np
import pandas as pd
import pytest

import xlreg
from tests.reading.support import HOURS, MARKS, read, refused, table
from xlreg.cells.area import Area, Range
from xlreg.cells.arrays import as_range
from xlreg.errors import NA
from xlreg.options import Options
from xlreg.reading.points import read_points

SIMPLE = read(["hours", *HOURS], ["marks", *MARKS])
MIXED = read(table(name=list("abcdef"), hours=HOURS, site=["north", "south"] * 3, marks=MARKS), "marks")


def points(data, new_x):
    columns = read_points(data, as_range(new_x), Options()).values()
    return [[None if np.isnan(value) else value for value in point] for point in zip(*columns, strict=True)]


@pytest.mark.parametrize(
    "new_x",
    [[9, 4], [[9, 4]], ["Hours", 9, 4], [["hours", 9, 4]], ["9", " 4", None], {"hours": [9, 4]}, np.array([9, 4])],
)
def test_points_for_one_predictor(new_x):
    assert points(SIMPLE, new_x) == [[9], [4]]


def test_a_single_value():
    assert points(SIMPLE, 9) == [[9]]


@pytest.mark.parametrize(
    "new_x",
    [
        [9, "South"],
        [[9, "south "]],
        [["g", 9, "south"]],
        [["SITE", "hours"], ["south", 9]],
        [["marks", "site", "hours", "name", None], ["#REF!", "south", 9, "g", "a note"]],
        [["site", "south"], ["hours", 9]],
        {"site": "south", "hours": 9},
        pd.DataFrame({"site": ["south"], "hours": [9]}),
        Range((Area([[9]]), Area([["south"]]))),
    ],
)
def test_one_point_for_several_predictors(new_x):
    assert points(MIXED, new_x) == [[9, 1]]


def test_missing_cells_keep_their_point():
    assert points(MIXED, [[None, "north"], [4, "n/a"], [5, "north"]]) == [[None, 0], [4, None], [5, 0]]


def test_points_run_across_when_the_data_does():
    data = read([HOURS, [1, 0, 0, 1, 1, 0]], [MARKS])
    assert points(data, [[9, 4], [1, 0]]) == [[9, 1], [4, 0]]


@pytest.mark.parametrize(
    ("data", "new_x", "words"),
    [
        (SIMPLE, ["hourz", 9], ['Did you mean "hours"']),
        (SIMPLE, [[1, 2], [3, 4]], ["2 columns", "1 predictor"]),
        (SIMPLE, ["4o"], ["row 1", "4o"]),
        (SIMPLE, [None], ["no values"]),
        (SIMPLE, [], ["no cells"]),
        (MIXED, 9, ["1 column", '"hours", "site"']),
        (MIXED, ["hours", 9], ['no column for "site"']),
        (MIXED, [["h", "s"], [9, "north"]], ['no column "h"']),
        (MIXED, [["hours", "site", "age"], [9, "north", 1]], ['no column "age"']),
        (MIXED, [["hours", "site"], [9, "west"], [4, "east"]], ["row 2", '"east"', '"north", "south"']),
        (MIXED, [[9, "east"]], ["row 1", '"east"']),
        (read(table(a=HOURS, b=HOURS, y=MARKS), "y", terms="a"), [[9, 4]], ["may be 2 values"]),
    ],
)
def test_points_that_are_refused(data, new_x, words):
    with refused(*words):
        points(data, new_x)


def test_points_share_the_conventions_of_the_data():
    data = read([["1,5", "13/03/2024"], ["2", "14/03/2024"], ["4", "20/03/2024"]], [1, 5, 2])
    assert points(data, ["1,250", "02/03/2024"]) == [[1.25, 45353]]


def test_dates_follow_the_date_system_of_the_data():
    data = read(Area([HOURS, MARKS], date_columns=frozenset({0}), date1904=True), "x2")
    for new_x in (date(2024, 3, 2), Area([[45353]], date_columns=frozenset({0})), 45353 - 1462):
        assert points(data, new_x) == [[45353 - 1462]]


def test_new_dates_in_bare_digits():
    data = read(["Month", *range(202401, 202407)], ["y", *MARKS])
    assert points(data, [202403, 45352]) == [[45352], [45352]]
    with refused("202413", "no date"):
        points(data, [202413])


@pytest.mark.parametrize(
    ("cells", "note"),
    [
        ([9, "east"], 'site is "east", a level that the fitted rows do not have'),
        (["ND", "north"], 'hours is "ND", which is no number'),
        (["#DIV/0!", "north"], 'hours is "#DIV/0!", which is no number'),
    ],
)
@pytest.mark.parametrize("header", [[], [["hours", "site"]]])
def test_a_cell_that_cannot_be_read_costs_only_its_point(cells, note, header):
    model = xlreg.fit(table(hours=HOURS, site=["north", "south"] * 3), ["marks", *MARKS])
    found = model.predict([*header, cells, [4, "south"]])
    assert (found.cell("1", "Fitted"), found.cell("1", "Note")) == (NA, note)
    assert found.cell("2", "Fitted") == model.predict([[4, "south"]]).cell("1", "Fitted")


@pytest.mark.parametrize(("terms", "note"), [("factor(x)", "a level never seen"), ("ln(x)", "Cannot compute")])
def test_a_point_that_the_terms_cannot_take_costs_only_itself(terms, note):
    model = xlreg.fit([1, 1, 2, 2, 3, 3], MARKS, terms=terms)
    found = model.predict([-1, 2])
    assert found.cell("1", "Fitted") == NA
    assert note in found.cell("1", "Note")
    assert found.cell("2", "Fitted") == model.predict([2]).cell("1", "Fitted")
    with refused(note):
        model.predict([-1])
