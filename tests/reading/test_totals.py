import numpy as np
import pytest

from tests.reading.support import HOURS, MARKS, left_out, on_sheet, read, refused
from xlreg.errors import CellError

BODY = [["name", "hours", "marks"], *map(list, zip("abcdef", HOURS, MARKS, strict=True))]
SUM, MEAN = [35, 472], [35 / 6, 472 / 6]


def totals(rows, **options):
    return left_out(read(rows, "marks", **options)).get("a totals row", [])


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        ([["Total", *SUM]], [8]),
        ([["GRAND TOTAL:", "#REF!", 1]], [8]),
        ([[None, "Sum", 472]], [8]),
        ([[None] * 3, ["Class average", *MEAN], ["Source: a survey", None, None]], [9]),
        ([["Sum", *SUM], ["Mean", *MEAN], ["Std. dev.", 3.1, 12], ["Max", 10, 95]], [8, 9, 10, 11]),
        ([["Max", 4, 70], ["Total", 39, 542]], [9]),
        ([["Min", 2, 62], ["Max", 10, 95], ["Mean", *MEAN]], [8, 9, 10]),
        ([["Min", 2, 62], ["Max", 10, 95]], [8, 9]),
        ([["Sum", *SUM], ["Slope", None, 3.6], ["R^2", 0.8, 0.85]], [8, 9, 10]),
        ([["Total", 6.1, 440]], [8]),
        ([["Count", 6, 6]], [8]),
        ([["Total", 6, 75]], []),
        ([["SD", 4, 70]], []),
        ([["Summer", 4, 70], ["Totally", 6, 75]], []),
        ([["Mean Creek", 4, 70], ["g", 6, 75]], []),
    ],
)
def test_labelled_last_rows(below, expected):
    assert totals(BODY + below) == totals(BODY + below, terms="hours") == expected


@pytest.mark.parametrize(
    "above", [[["Mean", *MEAN], ["SD", 3.06, 12.8]], [["Count", 6, 6], ["Max", 10, 95], ["Mean", *MEAN]]]
)
def test_labelled_first_rows_need_the_option(above):
    rows = [BODY[0], *above, *BODY[1:]]
    with refused("row 2"):
        totals(rows)
    assert totals(rows, totals="drop") == list(range(2, 2 + len(above)))


def test_first_rows_with_such_labels_and_other_numbers_are_data():
    assert totals([BODY[0], ["Average", 4, 70], ["SD", 6, 75], *BODY[1:]]) == []


def test_a_label_that_stands_above_is_data():
    rows = [[grade, *row[1:]] for grade, row in zip(["grade", *["Good", "Average"] * 3], BODY, strict=True)]
    assert totals(rows) == []


def test_the_totals_row_of_a_table():
    data = read(on_sheet([*HOURS, 6], [*MARKS, 95], totals_row=True), "x2")
    assert left_out(data) == {"a totals row": [7]}


def test_a_subtotal_inside_needs_the_option():
    rows = [*BODY[:4], ["Subtotal", 10, 207], *BODY[4:], ["Subtotal", 25, 265], ["Total", *SUM]]
    with refused("row 5", '"totals"'):
        totals(rows)
    assert totals(rows, totals="drop") == [5, 9, 10]
    assert totals(rows, totals="keep", terms="hours") == []
    assert totals(rows, exclude=[5, 9]) == [10]


@pytest.mark.parametrize(
    ("below", "expected"),
    [
        ([SUM], [8]),
        ([MEAN], [8]),
        ([["5.83", "78.67"]], [8]),
        ([SUM, MEAN], [8, 9]),
        ([[3.060501, 12.027746]], [8]),
        ([SUM, [6, 80]], [8]),
        ([[None, None], SUM], [9]),
    ],
)
def test_an_unlabelled_total_needs_the_option(below, expected):
    rows = [row[1:] for row in BODY] + below
    with refused(f"Row {expected[0]}", '"totals"'):
        totals(rows)
    assert totals(rows, totals="drop") == totals(rows, totals="drop", exclude=3) == expected
    assert totals(rows, totals="keep") == []


def test_a_total_under_a_name_of_its_own():
    with refused("Row 7"):
        read(["a", "b"] * 3 + ["Company"], [*MARKS, 472])


@pytest.mark.parametrize(
    ("x", "y"),
    [
        ([1, 2, 3, 6], [2, 4, 5, 11]),
        ([*HOURS, 35], [*MARKS, 470]),
        ([*HOURS, 6], [*MARKS, 79]),
        ([4] * 6, [1, 2, 3, 4, 5, 3]),
        (["a", "b"] * 3, [1, 2, 3, 4, 5, 3]),
    ],
)
def test_what_is_no_total(x, y):
    assert read(x, y).used.all()


@pytest.mark.parametrize("label", ["Gesamtergebnis", "Summe", "Totale", "Overall", "All stores", "World", "Somme"])
def test_other_words_for_a_total(label):
    assert totals([*BODY, [label, 36, 470]]) == [8]


@pytest.mark.parametrize(
    ("rows", "named", "dropped"),
    [
        (
            [*BODY, [None] * 3, [None, 6, 6], [None, *SUM], [None, 3.06, 12.03], [None, 10, 95]],
            "Row 10",
            [9, 10, 11, 12],
        ),
        ([BODY[0], ["Company", *SUM], *BODY[1:]], "Row 2", [2]),
    ],
    ids=["among figures below a gap", "on top"],
)
def test_an_unlabelled_total_elsewhere(rows, named, dropped):
    with refused(named, "totals"):
        totals(rows)
    assert totals(rows, totals="drop") == dropped
    assert totals(rows, totals="keep") == []


@pytest.mark.parametrize(
    ("order", "expected"), [(1, [5, 9]), (-1, [2, 6])], ids=["below", "above, as in a pivot table"]
)
def test_unlabelled_subtotals(order, expected):
    rows = [BODY[0], *[*BODY[1:4], ["Q1", 10, 207], *BODY[4:], ["Q2", 25, 265]][::order]]
    with refused(f"Row {expected[0]}", "group"):
        totals(rows)
    assert totals(rows, totals="drop") == expected


def test_a_repeated_design_is_no_subtotals():
    assert read([1, 2, 3, 6] * 3, [2, 4, 6, 12] * 3).used.all()
    assert read([1, 2, 3, 5, 8, 13, 21], [2, 4, 6, 10, 16, 26, 42]).used.all()


def test_a_total_of_figures_that_were_then_rounded():
    with refused("Row 7"):
        read([*(hours + 0.1 for hours in HOURS), 35.7], [*MARKS, 473])


@pytest.mark.parametrize("row", [["Median", 6, 78], ["Std Dev", 3.06, 12.03], ["Moyenne", 5.8, 78.7], ["Min", 2, 62]])
def test_a_lone_statistic_must_be_true(row):
    assert totals([*BODY, row]) == [8]
    assert totals([*BODY, [row[0], 4, 70]]) == []


@pytest.mark.parametrize("label", ["All Saints", "Somme", "ALL", "Total Recall", "Sum 25", "average of 2 reads"])
def test_a_name_that_could_mean_a_total(label):
    assert totals([*BODY, [label, 7, 77]]) == []


@pytest.mark.parametrize("order", [1, -1])
def test_a_twofold_series_is_no_total(order):
    assert read([2**n for n in range(10)][::order], [2, 4, 8, 15, 33, 63, 129, 254, 515, 1024][::order]).used.all()


def test_an_excluded_error_hides_no_total():
    with refused("Row 8"):
        read([*HOURS, CellError("#DIV/0!"), 35], [*MARKS, CellError("#DIV/0!"), 472], exclude=7)


def test_a_centre_point_whose_result_is_the_mean_is_data():
    runs = [[a, b, c] for a in (152, 163) for b in (1.25, 3.5) for c in (21, 34)]
    results = [60, 72, 54, 68, 52, 83, 45, 80]
    rows = [["temp", "ratio", "time", "marks"], *([*run, y] for run, y in zip(runs, results, strict=True))]
    assert totals([*rows, [157.5, 2.375, 27.5, 64]]) == []


GAPPY_X, GAPPY_Y = [1.31, 2.74, 0.95, 3.12, 2.08, 1.77, 2.91, 0.64], [4.17, 6.02, None, 7.35, 5.26, 4.88, 6.71, 3.09]


def _of_the_filled(statistic, cells):
    return float(statistic([cell for cell in cells if cell is not None]))


@pytest.mark.parametrize(
    ("arranged", "rows"),
    [
        (lambda cells: [*cells, _of_the_filled(np.mean, cells), _of_the_filled(np.std, cells)], [9, 10]),
        (lambda cells: [_of_the_filled(sum, cells), *cells], [1]),
        (lambda cells: [*cells[:4], _of_the_filled(sum, cells[:4]), *cells[4:], sum(cells[4:])], [5, 10]),
    ],
)
def test_a_row_that_lacks_y_still_counts_in_the_totals_of_x(arranged, rows):
    with refused(f"Row {rows[0]} is the sum"):
        read(arranged(GAPPY_X), arranged(GAPPY_Y))
    assert left_out(read(arranged(GAPPY_X), arranged(GAPPY_Y), totals="drop"))["a totals row"] == rows
