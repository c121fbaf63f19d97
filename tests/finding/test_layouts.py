from datetime import date
from itertools import zip_longest

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.files.books import BODY, CLEAN, HEADER, values
from tests.one_sheet import CellsAtHand
from xlreg import CellError, XlregError
from xlreg.cells.area import Area
from xlreg.examples import DELIVERY, STUDY_HOURS
from xlreg.finding.find import find
from xlreg.reading.rules import read_dataset


def proposed(rows, **options):
    return find(CellsAtHand(Area([list(column) for column in zip_longest(*rows)], left=1)), options)


def read(rows, **options):
    proposal = proposed(rows, **options)
    return read_dataset(proposal.x, proposal.y, proposal.options)


def beside(left, right, gap=1):
    width = max(map(len, left)) + gap
    return [[*a, *[None] * (width - len(a)), *b] for a, b in zip_longest(left, right, fillvalue=[])]


def with_column(name, cells, first=False):
    column = [[cell] for cell in [name, *cells]]
    return beside(column, DELIVERY, 0) if first else beside(DELIVERY, column, 0)


UNTIDY = {
    "a title": [["Deliveries"], *DELIVERY],
    "notes with numbers": [["Batch", 12], ["Printed", date(2024, 3, 1)], ["Operator:", "Bo", "Lab 2"], *DELIVERY],
    "notes apart": [["Deliveries"], [], ["Batch", 12], ["Year", 2024], [], *DELIVERY],
    "away from A1": [[], ["Title"], [], *beside([[]], DELIVERY, 3)],
    "a gap below the header": [HEADER, [], [], *BODY],
    "units": [HEADER, ["count", "ft", "min"], *BODY],
    "units in brackets": [["Title"], HEADER, [None, "(feet)", "[min]"], *BODY],
    "descriptions": [HEADER, ["Number of cases", "Distance walked", "Time taken"], *BODY],
    "types": [HEADER, ["int", "int", "float"], *BODY],
    "groups above": [["Inputs", None, "Output"], *DELIVERY],
    "merged downwards": [["Inputs", None, "time"], ["cases", "distance"], *BODY],
    "empty rows inside": [HEADER, *BODY[:3], [], [], [], *BODY[3:20], [], *BODY[20:]],
    "double spacing": [line for row in DELIVERY for line in (row, [])],
    "footnotes": [*DELIVERY, ["Source: Montgomery"], [], ["Checked", "by Bo"]],
    "a total": [*DELIVERY, ["Total", 10232, 559.6], ["Source: Montgomery"]],
    "figures below": [*DELIVERY, [], ["Mittelwert", 409.28, 22.384], ["Steigung", 1.6, 0.01]],
    "labels left of the figures": [*beside([[]], DELIVERY), [], ["Largest", 30, 1460, 79.24]],
    "a spacer column": [[*row[:2], None, row[2]] for row in DELIVERY],
    "labels left of a spacer": [[f"Trip {n}", row[0], None, *row[1:]] for n, row in enumerate(DELIVERY)],
    "sums with no gap": beside(DELIVERY, [["slope", 1.6], ["r", 0.96], ["n", 25], ["s", 3.2]], 0),
    "sums at the side": beside(DELIVERY, [["slope", 1.6], ["r", 0.96]]),
    "a list at the side": beside(DELIVERY, [["drivers"], ["Al"], ["Bo"]]),
    "a number far below": [*DELIVERY, *[[]] * 500, [7, 7, 7]],
    "numbers as text": [["Title"], [], *([str(cell) for cell in row] for row in DELIVERY)],
}


@pytest.mark.parametrize("rows", UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_sheet_gives_the_clean_data(rows):
    assert values(read(rows)) == CLEAN


def test_a_column_that_stands_apart_is_named():
    assert "E1:E18" in proposed(beside(DELIVERY, [["check"], *[[7.5]] * 17])).notes[0]


def test_rows_and_addresses_stay_true_and_the_notes_name_what_was_passed_over():
    rows = [["Title"], [], *beside([[]], [HEADER, ["n", "ft", "min"], *BODY, ["Source: a book"]], 0)]
    proposal = proposed(rows)
    assert [str(area.address) for area in (*proposal.x.areas, *proposal.y.areas)] == ["A3:B29", "C3:C29"]
    assert read(rows).rows.tolist() == list(range(5, 30))
    assert proposal.notes == ("Passed over rows 1, 4 (above the data), row 30 (below the data).",)


@pytest.mark.parametrize(
    ("head", "names"),
    [
        ([["Before", None, "After"], ["mass", "length", "mass"]], ["Before mass", "length", "After mass"]),
        ([["mass", "mass", "time"], ["kg", "lb", "s"]], ["mass kg", "mass lb", "time"]),
        ([["Title"], ["a", "a", "b"]], ["a", "a_2", "b"]),
        ([[None, "a", "b"]], ["x1", "a", "b"]),
        ([["cases", "Sales"], [None, 2023, 2024]], ["cases", "2023", "2024"]),
        ([], ["x1", "x2", "y"]),
        ([["Title"]], ["x1", "x2", "y"]),
    ],
)
def test_names(head, names):
    assert values(read([*head, *BODY])) == dict(zip(names, CLEAN.values(), strict=True))


def test_a_numeric_header_needs_the_option():
    rows = [["Title"], [], ["cases", 2020, 2021], *BODY]
    with pytest.raises(XlregError, match="header"):
        read(rows)
    assert list(values(read(rows, header=True))) == ["cases", "2020", "2021"]


@pytest.mark.parametrize(
    ("name", "cells", "reason"),
    [
        ("No", range(1, 26), "counts the rows"),
        ("ID", range(500, 450, -2), "an ID"),
        ("driver", [f"Driver {number}" for number in range(25)], "row labels"),
        ("street", [f"Street {number % 20}" for number in range(25)], "text with too many levels"),
        ("Notes", ["fine", "late"] * 12, "notes"),
        ("seen", ["rain", None, "rain"], "notes"),
        ("tip", [2.5, None, 1], "mostly empty"),
        ("later", [], "empty"),
    ],
)
@pytest.mark.parametrize("first", [True, False])
def test_columns_that_are_passed_over(name, cells, reason, first):
    rows = with_column(name, cells, first)
    assert values(read(rows)) == CLEAN
    assert proposed(rows).notes == (f'Passed over "{name}" ({reason}).',)


def test_a_running_number_stays_when_it_is_one_of_two_columns():
    assert list(values(read([["day", "mass"], [1, 4], [2, 7], [3, 6]]))) == ["day", "mass"]
    assert list(values(read([["mass", "rank"], [4, 1], [7, 2], [6, 3]]))) == ["mass", "rank"]


def test_dates_are_predictors_and_a_last_flag_is_y():
    dates = with_column("day", [date(2024, 1, day) for day in range(1, 26)])
    assert list(values(read(dates))) == ["cases", "distance", "day", "time"]
    assert read(with_column("wet", [True, False, False] * 8)).y.name == "wet"
    assert read(with_column("Exclude", [True, False, False] * 8)).y.name == "time"


@pytest.mark.parametrize("cell", ["12o", CellError("#REF!")])
def test_a_faulty_y_is_refused_rather_than_replaced(cell):
    with pytest.raises(XlregError, match="C2"):
        read([HEADER, *([*row[:2], cell] for row in BODY)])


def test_terms_keep_the_columns_that_they_name():
    rows = with_column("No", range(1, 26))
    assert list(read(rows, terms="cases + No").predictors) == ["cases", "No"]
    assert list(read(rows, terms=". + cases^2").predictors) == ["cases", "distance"]
    assert read(DELIVERY, terms="time").y.name == "distance"
    assert len(read(STUDY_HOURS[1:], terms="x + x^2").terms) == 2


def test_a_column_that_is_passed_over_still_labels_totals_and_rows_to_exclude():
    rows = with_column("Notes", ["fine", "late", *["fine"] * 23])
    assert values(read([*rows, [219, 10232, 559.6, "Total"]])) == CLEAN
    assert len(read(rows, exclude="late").used_rows) == 24


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (beside(DELIVERY, DELIVERY), "2 tables are equally likely: A1:C26, E1:G26"),
        ([*DELIVERY, [], ["Again"], *DELIVERY], "2 tables are equally likely: A1:C26, A29:C54"),
        ([["only"], ["words"]], "No table was found"),
        ([HEADER, ["7 cases", "560 ft", "17 min"], *BODY], "C2"),
        ([HEADER], "No table was found"),
        ([["name", "mass"], ["a", 1], ["b", 3], ["c", 2]], 'No predictor is left in A1:B4: y is "mass"'),
        ([*DELIVERY, [], *DELIVERY[:4]], "2 tables are equally likely: A1:C26, A28:C31"),
        ([["dose", "y"], *([None if n % 3 else n + 1, n * n] for n in range(12))], "first row of each group"),
        ([["site", *HEADER], *([{0: "N", 7: "S"}.get(n), *row] for n, row in enumerate(BODY))], "Fill it down"),
    ],
)
def test_refusals(rows, message):
    with pytest.raises(XlregError, match=message):
        read(rows)


CELL = st.sampled_from(
    [None, None, None, 1.0, 2.0, 3.5, 2020, "a", "b", "Total", "n/a", "1,5", "kg", True, date(2024, 1, 2), "12o"]
)


@given(st.lists(st.lists(CELL, max_size=5), max_size=9), st.sampled_from([None, True, False]))
def test_any_grid_gives_data_or_a_refusal(rows, header):
    try:
        data = read(rows, header=header)
    except XlregError as error:
        assert str(error)
    else:
        assert 1 <= data.rows[0] <= data.rows[-1] <= len(rows)


def with_first_column(header, cells):
    return [[header, *HEADER], *([cell, *row] for cell, row in zip(cells, BODY, strict=True))]


SHUFFLED = [7 * number % 29 for number in range(1, 26)]


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        *((header, SHUFFLED) for header in (None, "index", "Unnamed: 0", "CustomerID", "Invoice #", "Order No.")),
        ("Analyst", ["JM"] * 25),
        ("Wavelength", [540] * 25),
        (None, [None] * 25),
    ],
)
def test_columns_that_are_no_predictors(header, cells):
    assert values(read(with_first_column(header, cells))) == CLEAN


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Week", range(1, 26)),
        ("dose_mg", range(25)),
        ("Depth (m)", range(25)),
        ("Atomic number", SHUFFLED),
        ("Anything", range(25)),
        ("Predicted time", SHUFFLED),
        ("Region", [f"zone {row[0] % 3}" for row in BODY]),
        ("paid", SHUFFLED),
    ],
)
def test_whole_numbers_that_are_predictors(header, cells):
    assert list(values(read(with_first_column(header, cells)))) == [header, *HEADER]


def test_a_label_alone_in_its_column():
    assert values(read([*with_first_column(None, [None] * 25), ["Avg", 8.8, 409, 22.4]])) == CLEAN


def test_a_header_that_is_said_again():
    assert values(read([*DELIVERY[:9], [name.upper() for name in HEADER], *DELIVERY[9:]])) == CLEAN


@pytest.mark.parametrize("header", ["Predicted", "Residual", "Fitted time"])
def test_a_column_worked_out_from_the_others(header):
    assert values(read([[*HEADER, header], *([*row, row[0] * 1.5 + row[2]] for row in BODY)])) == CLEAN


def test_names_for_the_values_of_the_only_predictor():
    rows = [["Standard", "dose", "y"], *([f"Std {n // 2}", 5 * (n // 2), n * n] for n in range(8))]
    assert list(values(read(rows))) == ["dose", "y"]


def test_years_without_a_header_are_a_predictor():
    assert list(values(read(with_first_column(None, range(2000, 2025))))) == ["x1", *HEADER]


def test_a_mean_beside_each_group_is_no_merged_predictor():
    rows = [["x", "y", "Mean"], *([n // 6, n * n, None if n % 6 else n] for n in range(24))]
    assert list(values(read(rows))) == ["x", "y"]


def test_rows_to_predict_under_the_same_header_are_no_rival():
    assert values(read([*DELIVERY, [], HEADER, [8, 275], [9, 300]])) == CLEAN
