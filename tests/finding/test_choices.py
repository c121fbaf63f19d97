import pytest

import xlreg
from tests.files.books import BODY, CLEAN, HEADER, chosen, dataset, values, workbook
from xlreg import XlregError
from xlreg.examples import DELIVERY, STUDY_HOURS

COVER = [["Quarterly figures"], [], ["Year", 2024], ["Version", 3]]
DRIVERS = ["B", *(f"driver {number}" for number in range(2, 26))]
WIDE = [["Title"], ["driver", *HEADER, "w", "skip"]]
WIDE += [[DRIVERS[number - 1], *row, number, number == 9] for number, row in enumerate(BODY, 1)]


def sheet_of(selection):
    return selection.y.areas[0].sheet


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


@pytest.fixture
def wide(path):
    return workbook(path, Cover=COVER, Data=WIDE)


def test_the_table_behind_a_cover_sheet(path):
    choice = chosen(workbook(path, Cover=COVER, Data=DELIVERY))
    assert (sheet_of(choice), choice.notes) == ("Data", ("Passed over Cover!A3:B4 (less like data than this table).",))


def test_an_excel_table_comes_first_unless_it_lacks_the_columns_named(path):
    columns = [{"header": name} for name in STUDY_HOURS[0]]
    workbook(path, lambda _, sheet: sheet.add_table("A1:B7", {"columns": columns}), Small=STUDY_HOURS, Large=DELIVERY)
    assert dataset(path).y.name == "marks"
    assert values(dataset(path, y="time")) == CLEAN


@pytest.mark.parametrize("below", [[], [["Checked by", "Jo"]], [["Slope", 1.6, 0.01]], [[], [1, 2, 3]]])
def test_rows_typed_right_below_an_excel_table_join_it(path, below):
    columns = [{"header": name} for name in DELIVERY[0]]
    workbook(path, lambda _, sheet: sheet.add_table("A1:C24", {"columns": columns}), Data=[*DELIVERY, *below])
    assert values(dataset(path)) == CLEAN
    assert "The table is taken to include rows 25-26, right below it." in chosen(path).notes


def test_a_hidden_sheet_must_be_named(path):
    workbook(path, lambda book, _: book.worksheets()[1].hide(), Shown=STUDY_HOURS, Hidden=DELIVERY)
    assert (sheet_of(chosen(path)), sheet_of(chosen(path, sheet="Hidden"))) == ("Shown", "Hidden")
    with pytest.raises(XlregError, match='no column "time"'):
        chosen(path, y="time")


def test_a_visible_table_of_groups_wins_over_a_hidden_one_of_numbers(path):
    groups = [["site", "yield"], ["a", 1], ["a", 2], ["b", 4], ["b", 7]]
    assert sheet_of(chosen(workbook(path, lambda book, _: book.worksheets()[1].hide(), A=groups, B=STUDY_HOURS))) == "A"


def test_equally_likely_tables_are_listed_until_a_choice_settles_it(path):
    workbook(path, March=DELIVERY, April=[["a", "b", "c"], *BODY[:20]])
    with pytest.raises(XlregError, match=r"March!A1:C26, April!A1:C21\. Choose one") as refusal:
        chosen(path)
    assert [sheet_of(chosen(path, **choice.options)) for choice in refusal.value.choices] == ["March", "April"]
    for choices in {"sheet": "april"}, {"range": "April!A:C"}, {"y": "C", "x": ["a"]}, {"y": "April!C1:C21"}:
        assert sheet_of(chosen(path, **choices)) == "April"


def test_a_report_is_never_taken_for_data(path):
    xlreg.report(workbook(path), in_place=True)
    assert values(dataset(path)) == CLEAN
    with pytest.raises(XlregError, match="No table was found"):
        chosen(path, sheet="Regression")


@pytest.mark.parametrize(
    "choices",
    [
        {"y": " TIME ", "x": ["cases", "distance"]},
        {"y": "d", "x": ["B:C"]},
        {"y": "Data!D2:D27", "x": ["Data!B2:C27"]},
        {"y": "D2:D27", "x": ["B2:B27", "C2:C27"]},
        {"y": "D2:D27", "x": ["cases", "C"]},
        {"y": "time", "x": ["B1:C100"]},
        {"range": "Data!B1:D40"},
        {"weights": "w", "terms": "cases + distance"},
    ],
)
def test_ways_to_name_the_same_columns(wide, choices):
    assert values(dataset(wide, **choices)) == CLEAN


def test_a_header_wins_over_a_letter_or_a_cell(path):
    workbook(path, Data=[["C", "Q1", "A"], *BODY])
    assert values(dataset(path, y="C", x=["Q1"])) == {"Q1": CLEAN["distance"], "C": CLEAN["cases"]}


def test_a_shorter_range_chooses_the_rows(wide):
    assert dataset(wide, y="time", x=["B5:C20"]).rows.tolist() == list(range(5, 21))


@pytest.mark.parametrize("weights", ["w", "E", "E2:E27", "Data!E3:E27"])
@pytest.mark.parametrize("exclude", ["skip", "F", "F2:F27", "11", "driver 9"])
def test_weights_and_exclude_take_their_columns_out_of_x(wide, weights, exclude):
    data = dataset(wide, weights=weights, exclude=exclude)
    assert [name for name in values(data) if name != "skip" or exclude in ("skip", "F", "F2:F27")] == HEADER
    assert data.weights.values.tolist() == [number for number in range(1, 26) if number != 9]


@pytest.mark.parametrize(("x", "weights"), [("B2:C27", "E"), ("B2:C27", "E2:E27"), ("B2:C27,E2:E27", "w")])
def test_weights_beside_ranges(wide, x, weights):
    data = dataset(wide, y="D2:D27", x=[x], sheet="Data", weights=weights)
    assert (values(data), data.weights.values.tolist()) == (CLEAN, list(range(1, 26)))


@pytest.mark.parametrize(("exclude", "rows"), [("9,22", [9, 22]), (["4", "B"], [3, 4]), ("B", [3])])
def test_rows_to_exclude(wide, exclude, rows):
    data = dataset(wide, y="time", x=["cases"], exclude=exclude)
    assert data.rows[~data.used].tolist() == rows


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"y": "tim"}, 'no column "tim". Did you mean "time"'),
        ({"y": "time [s]"}, 'Did you mean "time"'),
        ({"x": ["K"]}, 'no column "K"'),
        ({"y": "B:C"}, "must be one column"),
        ({"y": "time", "x": ["time"]}, "cannot also be among x"),
        ({"y": "time", "x": ["K2:K27"]}, "outside the table at Data!A2:F27"),
        ({"y": "Dta!D2:D27"}, 'Did you mean "Data"'),
        ({"sheet": "Dat"}, 'Did you mean "Data"'),
        ({"range": "A1:A5,C1:C5"}, "one block"),
        ({"weights": "wt"}, 'no column "wt"'),
    ],
)
def test_refusals(wide, choices, message):
    with pytest.raises(XlregError, match=message):
        dataset(wide, **choices)
