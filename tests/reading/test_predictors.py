import pytest

from tests.reading.support import HOURS, MARKS, column, entries, left_out, read, refused, table
from xlreg.cells.scan import scan
from xlreg.reading.column_kinds import ColumnKind, kind_of


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        ([None, "n/a", "#REF!"], ColumnKind.EMPTY),
        ([1, "2,5", True, "-"], ColumnKind.NUMBERS),
        (["2024-03-02", None], ColumnKind.DATES),
        ([1, 2, "three"], ColumnKind.STRAY),
        (["ND", "ND", "ND", 0.4, 0.7], ColumnKind.STRAY),
        (["560 ft", "220 ft", "220 ft", "220 ft"], ColumnKind.STRAY),
        (["5 ft 10 in", "6 ft"], ColumnKind.STRAY),
        (["Mazda", 911, "Fiat 128", "Volvo"], ColumnKind.LABELS),
        (["40-47-84", "20-35-99"], ColumnKind.LABELS),
        (["1001-01", "1001-02"], ColumnKind.LABELS),
        (["Set-01", "Set-02"], ColumnKind.LABELS),
        (["a", "b", "c", "A"], ColumnKind.CROWDED),
        (["1st", "2nd"] * 2, ColumnKind.CATEGORY),
        (["<18", "18-64", "65+"] * 2, ColumnKind.CATEGORY),
        (["+", "-", "-", "-"], ColumnKind.CATEGORY),
        (["Jan", "Feb"] * 2, ColumnKind.CATEGORY),
    ],
)
def test_kinds_of_column(cells, kind):
    assert kind_of(scan(cells), len(cells)) == kind


def test_levels_match_loosely_and_sort_as_in_a_dictionary():
    variable = column([" north", "Zulu", "NORTH ", "été", "Zulu", "ete", "eva", "eva", "été", "north"])
    assert variable.levels == ("ete", "été", "eva", "north", "Zulu")
    assert variable.values.tolist() == [3, 4, 3, 1, 4, 0, 2, 2, 1, 3]


def test_a_mark_is_a_level_but_an_empty_cell_is_not():
    data = read(["EU", "NA", "EU", "NA", None, "#N/A"], MARKS)
    assert data.predictors["x"].levels == ("EU", "NA")
    assert left_out(data) == {'"x" is missing': [5, 6]}
    assert entries(data, "Note")[0][0] == "rows 2, 4"


def test_levels_are_those_of_the_rows_used():
    assert read(list("abcbcb"), [None, *MARKS[1:]]).predictors["x"].levels == ("b", "c")


def test_only_factor_makes_a_category_of_stray_text():
    cells = [10, 2, "5+", "2", 10.0, "n/a", "5+"]
    with refused("5+", "factor(x)"):
        column(cells)
    assert column(cells, terms="factor(x)").levels == ("2", "10", "5+")
    assert column([4, 6, 4, 8], terms="factor(x)").levels == ()


@pytest.mark.parametrize(
    ("header", "cells"), [("name", list("abcdef")), ("ID", [4, 9, 1, 7, 3, 2]), ("#", list("123456")), ("row", HOURS)]
)
def test_row_labels_are_no_predictor_unless_named(header, cells):
    x = table(**{header: cells}, hours=HOURS, marks=MARKS)
    data = read(x, "marks")
    assert list(data.predictors) == ["hours"]
    assert header in entries(data, "Row labels")[0][1]
    assert list(read(x, "marks", terms=f". + [{header}]").predictors) == [header, "hours"]
    assert list(read(x, "marks", terms=f". - [{header}]").predictors) == ["hours"]


def test_an_id_is_a_predictor_when_it_is_alone_or_repeats():
    assert list(read(table(name=list("abcdef"), ID=HOURS), ["y", *MARKS]).predictors) == ["ID"]
    assert list(read(table(ID=[1, 1, 2, 2, 3, 3], hours=HOURS), ["y", *MARKS]).predictors) == ["ID", "hours"]


def test_labels_alone_are_refused():
    with refused("No predictor", '"a"'):
        read(list("abcdef"), MARKS)


@pytest.mark.parametrize(
    ("cells", "problem"), [(list("abcdaa"), "4 levels"), ([1, None, None, 5, None, None], "missing in 4 of 6")]
)
def test_a_column_that_would_wreck_the_fit_must_be_named(cells, problem):
    x = table(hours=HOURS, odd=cells, marks=MARKS)
    with refused('"odd"', problem, '". - odd"', '". + odd"'):
        read(x, "marks")
    assert list(read(x, "marks", terms=". + odd").predictors) == ["hours", "odd"]
    assert read(x, "marks", terms=". - odd").used.all()


def test_empty_rows_are_not_blamed_on_a_predictor():
    rows = [line for row in table(a=HOURS, b=[1, 0, 1, 1, 0, 0], y=MARKS) for line in (row, [None] * 3, [None] * 3)]
    assert read(rows, "y").y.values.tolist() == MARKS


def test_a_spacer_column_is_passed_over():
    assert list(read([[row[0], None, row[1]] for row in table(a=HOURS, y=MARKS)], "y").predictors) == ["a"]


def test_y_is_numbers_or_two_words():
    cells = table(hours=HOURS, result=["pass", "fail"] * 3)
    assert read(cells, "result").y.levels == ("fail", "pass")
    with refused('"pass"', "y must be numbers"):
        read(cells, "result", model="linear")
    with refused("row 8", '"resit"', "a third value"):
        read([*cells, [4, "resit"]], "result")


def test_categories_alone_find_their_header():
    assert list(read(table(a=list("xyxyxy"), b=list("ppqqpq"))).predictors) == ["a", "b"]


def test_accents_match_however_they_are_stored():
    data = read(["site", "Orléans", "Orle\u0301ans", "Metz", "Metz"], ["y", 1, 2, 3, 5])
    assert data.predictors["site"].levels == ("Metz", "Orléans")


def test_a_control_among_doses_is_told_to_be_typed_as_0():
    with refused('holds "Control"', "For a dose of none, type 0."):
        read(["dose", "Control", *HOURS[1:]], ["marks", *MARKS])
