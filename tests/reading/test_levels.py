import numpy as np
import pytest

from tests.reading.support import column, entries, left_out, read, refused, table
from xlreg.cells.arrays import as_range
from xlreg.cells.levels import likely_event
from xlreg.options import Options
from xlreg.reading.points import read_points

Y = [float(row * row % 17) + row / 8 for row in range(40)]


def with_levels(cells, **options):
    cells = cells * 3
    return read(table(x=cells, y=Y[: len(cells)]), "y", **options)


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["Yes", "yes", "YES", "No", "no", "NO"], ("No", "Yes")),
        (["prof.", "prof", "ｐｒｏｆ", "prof", "clerk"], ("clerk", "prof")),
        (["New York", "new  york", "Ohio"], ("New York", "Ohio")),
        (["Yes", "Y", "No", "n"], ("No", "Yes")),
        (["X", "Y", "Yes"], ("X", "Y", "Yes")),
        (["M", "m", "F", "f"], ("F", "M")),
        (["AA", "Aa", "aa"], ("aa", "Aa", "AA")),
        (["AaBb", "aabb", "unknown"], ("aabb", "AaBb", "unknown")),
        (["Co", "CO", "Ni"], ("Co", "CO", "Ni")),
        (["A", "a"], ("a", "A")),
        (["UK", "uk", "UK", "US", "us", "US"], ("UK", "US")),
        (["AB", "Ab", "aB", "ab"], ("ab", "aB", "Ab", "AB")),
        (["A1A1", "A1a1", "a1a1"], ("a1a1", "A1a1", "A1A1")),
        (["NA", "EMEA", "APAC"], ("APAC", "EMEA", "NA")),
        (["Mar", "jan", "Feb."], ("jan", "Feb.", "Mar")),
        (["Friday", "Monday", "Sunday"], ("Monday", "Friday", "Sunday")),
        (["May", "June", "Anne"], ("Anne", "June", "May")),
        (["EU", "NA", "APAC"], ("APAC", "EU", "NA")),
        (["Na", "Cl", "K"], ("Cl", "K", "Na")),
        (["+", "-"], ("+", "-")),
    ],
)
def test_levels(cells, levels):
    data = with_levels(cells)
    assert (data.predictors["x"].levels, data.left_out) == (levels, {})


@pytest.mark.parametrize("mark", ["NA", "n/a", "N/A", "NaN", "null", "-", "."])
@pytest.mark.parametrize("words", [["yes", "no"], ["YES", "NO"], ["M", "F"], ["AA", "Aa"], ["LOW", "HIGH"]])
def test_a_mark_among_words_is_missing(words, mark):
    assert left_out(with_levels([*words, mark])) == {'"x" is missing': [4, 7, 10]}


def test_every_merge_is_on_the_receipt():
    assert entries(with_levels(["prof", "clerk", "Prof.", "prof"]), "Merged") == [
        ("rows 4, 8, 12", '"Prof." is read as "prof" in "x"')
    ]
    assert "differ only in case" in entries(with_levels(["Co", "CO"]), "Note")[0][1]


@pytest.mark.parametrize(
    ("cells", "new", "codes"),
    [
        (["AA", "Aa", "aa"], ["Aa", "aa"], [1, 0]),
        (["EU", "NA"], ["NA"], [1]),
        (["EU", "US"], ["us", "n/a"], [1, np.nan]),
    ],
)
def test_new_points_find_their_level(cells, new, codes):
    np.testing.assert_equal(read_points(with_levels(cells), as_range({"x": new}), Options())["x"], codes)


def test_a_code_is_excluded_by_its_exact_spelling():
    assert with_levels(["AA", "Aa", "aa"], exclude="Aa").predictors["x"].levels == ("aa", "AA")


def test_names_that_differ_in_case_are_two():
    data = read(table(t=Y[:6], T=Y[6:12], y=Y[12:18]), "y", terms="T")
    assert data.predictors["T"].values.tolist() == Y[6:12]


@pytest.mark.parametrize("tick", [1, True, "x", "Yes"])
def test_a_flag_typed_as_a_tick_or_nothing_is_asked_about(tick):
    with refused('"x"', "1 and 0"):
        column([tick, None, tick, tick, None, tick, tick])


@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("Fraud", "Not fraud"),
        ("Default", "no_default"),
        ("Churned", "No"),
        ("Bought", "Didn't buy"),
        ("Paid", "Unpaid"),
        ("Active", "Inactive"),
        ("Compliant", "Non-compliant"),
        ("Ja", "Nein"),
        ("Yes", "Zero"),
        ("North", "East"),
        ("Infected", "Healthy"),
    ],
)
def test_a_negation_is_not_the_event(event, other):
    values = sorted([event, other], key=str.casefold)
    assert values[likely_event(values)] == event


@pytest.mark.parametrize("words", [["1Story", "2Story", "1.5Fin"], ["2WD", "4WD", "2WD"], ["1 Bed", "2 Bed", "3 Bed"]])
def test_a_word_may_start_with_a_digit(words):
    assert set(column(words * 3).levels) == set(words)
    with refused("not a number"):
        column(["5mg", "10mg", "20 mg"] * 3)
