"""Which column is y, which are predictors, and what is asked rather than guessed."""

from itertools import accumulate, pairwise, zip_longest
from math import log

import pytest

from tests.files.books import BODY, CLEAN, HEADER, values
from tests.finding.test_layouts import beside, with_column
from tests.one_sheet import CellsAtHand
from xlreg import XlregError
from xlreg.cells.area import Area, Range
from xlreg.examples import DELIVERY
from xlreg.finding.find import find
from xlreg.reading.rules import read_dataset

CASES, DISTANCE, TIME = CLEAN.values()
SHUFFLED = [7 * number % 25 + 1 for number in range(25)]
AMOUNTS = [1, 2, 5, 10, 20, 50]


def sheet(rows, **known):
    return Area([list(column) for column in zip_longest(*rows)], left=1, sheet="Data", **known)


def select(rows, y=None, x=(), questions=None, known=None, **options):
    return find(CellsAtHand(sheet(rows, **known or {})), {"y": y, "x": x, **options, **(questions or {})})


def read(rows, **choices):
    selection = select(rows, **choices)
    return read_dataset(selection.x, selection.y, selection.options)


def names(rows, **choices):
    return list(values(read(rows, **choices)))


@pytest.mark.parametrize("header", ["Hrs", "Passes", "n", "Stage", "Week no.", "Reynolds number"])
def test_a_predictor_that_runs_1_2_3_is_data(header):
    assert names(with_column(header, range(1, 26), first=True)) == [header, *HEADER]


@pytest.mark.parametrize(
    "header", ["StdOrder", "Run Order", "Run", "Obs", "S.No", "rownames", "Patient ID", "Bird no.", "Pot"]
)
@pytest.mark.parametrize("first", [True, False])
def test_a_header_that_says_that_it_counts_rows(header, first):
    assert values(read(with_column(header, SHUFFLED, first))) == CLEAN


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("limit", [9.5] * 25),
        ("Store ID", [number % 4 + 100 for number in range(25)]),
        ("logged", [round(log(time), 3) for time in TIME]),
        ("per case", [time / cases for time, cases in zip(TIME, CASES, strict=True)]),
        ("both", [cases * distance for cases, distance in zip(CASES, DISTANCE, strict=True)]),
        ("ID number", [number * 37 for number in SHUFFLED]),
        ("userid", [number * 37 for number in SHUFFLED]),
        ("Observation #", SHUFFLED),
        ("place", [1 + sum(other > time for other in TIME) for time in TIME]),
        ("share", [round(100 * time / sum(TIME), 1) for time in TIME]),
        ("change", [None, *(after - before for before, after in pairwise(TIME))]),
        ("growth", [None, *(round(after / before - 1, 3) for before, after in pairwise(TIME))]),
        ("hours", [time / 60 for time in TIME]),
        ("Forecast", [round(2.3412 + 1.6159 * a + 0.01438 * b, 2) for a, b in zip(CASES, DISTANCE, strict=True)]),
        ("so far", list(accumulate(TIME))),
        ("SSE", SHUFFLED),
        (None, SHUFFLED),
    ],
)
def test_a_last_column_that_is_neither_y_nor_x(header, cells):
    assert values(read(with_column(header, cells))) == CLEAN


@pytest.mark.parametrize(
    ("header", "cells"), [("Year", [2020, 2021] * 12), ("line", range(2, 27)), ("EmpNo", SHUFFLED)]
)
def test_a_column_that_numbers_things_is_no_y(header, cells):
    assert read(with_column(header, cells)).y.name == "time"


def test_the_log_of_y_is_no_predictor():
    assert values(read(with_column("ln t", list(map(log, TIME)), first=True))) == CLEAN


def test_an_exact_line_is_no_working_column():
    assert names([["No", "C", "F"], *([n, c, 32 + 1.8 * c] for n, c in enumerate(AMOUNTS, 1))]) == ["C", "F"]


def test_the_powers_of_a_predictor_stay_when_y_comes_first():
    rows = [["Y", "a", "a2"], *([time, cases, cases**2] for time, cases in zip(TIME, CASES, strict=True))]
    assert names(rows) == ["a", "a2", "Y"]


@pytest.mark.parametrize("words", [["Yes", "No", "no"], ["pass", "FAIL", "Pass"]])
def test_a_last_column_of_outcomes_is_y(words):
    assert names(with_column("late", (words * 9)[:25])) == [*HEADER, "late"]
    assert names(with_column("site", ["north", "south"] * 12 + ["north"]))[-1] == "time"


def test_a_table_of_words_alone():
    assert names([["plan", "left"], *zip(["a", "b", "c"] * 4, ["Yes", "No"] * 6, strict=True)]) == ["plan", "left"]


def test_an_id_that_is_named_is_fitted():
    assert names(with_column("ID", SHUFFLED), y="time", x=["ID", "cases"]) == ["ID", "cases", "time"]


@pytest.mark.parametrize(
    "header", [["Inj 1", "Inj 2", "Inj 3"], ["Area_1", "Area_2", "Area_3"], ["OD A", "OD B", "OD C"], ["Abs"] * 3]
)
@pytest.mark.parametrize("figures", [[], ["Mean"], ["Average", "SD", "%RSD"]])
def test_replicates_side_by_side_are_stacked(header, figures):
    rows = [["Amount", *header, *figures]]
    for row, amount in enumerate(AMOUNTS):
        areas = [10.0 * amount + (row * at * at) % 5 for at in (1, 2, 3)]
        rows.append([amount, *areas, *[round(sum(areas) / 3), 1.1 + row % 3, 0.5 * (row % 4)][: len(figures)]])
    data = read(rows)
    assert (list(data.predictors), data.replicates, len(data.y.values)) == (["Amount"], 3, 18)
    assert "replicates" in select(rows).notes[0]
    assert list(read(rows, y="D").predictors) == ["Amount"]


@pytest.mark.parametrize("header", [["x1", "x2", "x3"], ["age", "Test 1", "Test 2"], ["n", "Sales 2023", "Sales 2024"]])
def test_numbered_columns_that_differ_are_no_replicates(header):
    assert names([header, *BODY]) == header


AGAIN = [[cases, time, time - 0.1 * (cases % 3)] for cases, _, time in BODY]


@pytest.mark.parametrize(
    "pair", [["Week 0", "Week 12"], ["PM2.5", "PM10"], ["Trip miles", "Trip cost"], ["2023 sales", "2024 sales"]]
)
def test_different_things_that_agree_are_no_replicates(pair):
    assert names([["age", *pair], *AGAIN]) == ["age", *pair]


@pytest.mark.parametrize("pair", [["weight1", "weight2"], ["Method A", "Method B"]])
def test_columns_that_may_be_before_and_after_are_asked_about(pair):
    rows = [["age", *pair], *AGAIN]
    with pytest.raises(XlregError, match="If they repeat one measurement"):
        read(rows)
    assert names(rows, y=pair[1]) == ["age", *pair]
    assert read(rows, replicates=True).replicates == 2


@pytest.mark.parametrize(("header", "words"), [("Outcome", ["Sold", "Unsold"]), ("Test", ["Pos", "Neg"])])
def test_other_words_for_yes_and_no(header, words):
    assert read(with_column(header, [words[number % 2] for number in SHUFFLED])).y.name == header


def test_a_hidden_columns_header_stays_out_of_the_notes():
    assert select(DELIVERY, known={"hidden_columns": frozenset({2})}).notes == ("Passed over column B (hidden).",)


def test_trials_are_replicates_however_they_scatter():
    assert read([["age", "Trial 1 (s)", "Trial 2 (s)"], *BODY]).replicates == 2


def test_the_columns_that_y_is_the_mean_of_are_no_predictors():
    rows = [["age", "Y1", "Y2", "Mean"], *([*row, (row[1] + row[2]) / 2] for row in AGAIN)]
    assert names(rows, y="Mean") == ["age", "Mean"]


def test_labels_of_periods_are_the_time():
    rows = [["Quarter", "Sales"], *([f"{2021 + n // 4} Q{n % 4 + 1}", time] for n, time in enumerate(TIME))]
    data = read([*rows, ["2027 Q2"], ["Source: the books"]])
    assert (data.terms[0][0].label, len(data.rows)) == ("trend(Quarter)", 26)


def test_a_bare_series_needs_a_question():
    rows = [[row[-1]] for row in DELIVERY]
    assert read(rows, questions={"ahead": "3"}).terms[0][0].label == "trend()"
    with pytest.raises(XlregError, match="No table"):
        read(rows)


def test_columns_that_serve_an_option_or_a_question_are_taken():
    rows = beside(DELIVERY, [["firm", "size", "later"], *([n % 5, n + 2, n > 20] for n in range(25))], 0)
    selection = select(rows, questions={"validate": "later", "group": "D"}, exposure="size")
    assert [area.names for area in (*selection.x.areas, *selection.y.areas)] == [HEADER[:2], HEADER[2:]]
    assert [cells.areas[0].left for cells in (selection.questions.group, selection.questions.validate)] == [4, 6]
    assert list(read(rows, y="time", x=["cases"]).spare) == ["distance", "firm", "size", "later"]


@pytest.mark.parametrize("options", [{"absorb": "firm"}, {"terms": "cases + factor(firm)"}, {"terms": ". + firm"}])
def test_the_clusters_may_also_be_absorbed_or_fitted(options):
    data = read(with_column("firm", [number % 5 for number in range(25)], first=True), cluster="firm", **options)
    assert (len(data.cluster.levels), len(data.absorbed) + ("firm" in data.predictors)) == (5, 1)


def test_a_curve_gives_its_one_category_to_the_groups():
    selection = select(
        [["drug", "dose", "y"], *(["ab"[n % 2], row[0], row[2]] for n, row in enumerate(BODY))], curve="4PL"
    )
    assert (selection.x.areas[0].names, selection.questions.group.areas[0].names) == (["dose"], ["drug"])


def test_a_hidden_column_must_be_named():
    rows, known = with_column("salary", SHUFFLED), {"hidden_columns": [4]}
    data = read(rows, known=known)
    assert (values(data), data.spare) == (CLEAN, {})
    assert names(rows, known=known, y="salary") == [*HEADER, "salary"]
    assert names(rows, known=known, terms=". + salary") == ["cases", "distance", "salary", "time"]


def test_hidden_rows_are_asked_about():
    known = {"hidden_rows": [3, 4, 90]}
    with pytest.raises(XlregError, match="The data has 2 hidden or filtered rows"):
        read(DELIVERY, known=known)
    assert [len(read(DELIVERY, known=known, hidden=choice).y.values) for choice in ("keep", "drop")] == [25, 23]


def test_cells_that_were_picked():
    x, y = (
        Range((Area([list(cells)], left=left, sheet="Data"),))
        for left, cells in enumerate(zip(*DELIVERY, strict=True), 1)
        if left != 2
    )
    assert find(CellsAtHand(Area([])), {"y": y, "x": x}).x == x
    assert list(read(DELIVERY, y=y, x=x).spare) == ["distance"]


TOOLPAK = [
    ["SUMMARY OUTPUT"],
    [],
    ["Regression Statistics"],
    *([label, 0.9] for label in ("Multiple R", "R Square", "Adjusted R Square", "Standard Error", "Observations")),
    [],
    ["ANOVA"],
    [None, "df", "SS", "MS", "F", "Significance F"],
    *([label, 2, 55, 27, 261, 0.1] for label in ("Regression", "Residual", "Total")),
    [],
    [None, "Coefficients", "Standard Error", "t Stat", "P-value", "Lower 95%", "Upper 95%"],
    *([label, 2, 1, 2, 0.04, 0.1, 4] for label in ("Intercept", "cases", "distance")),
    *[[]] * 3,
    ["RESIDUAL OUTPUT"],
    [],
    ["Observation", "Predicted time", "Residuals"],
    *([number, time + 1, number % 3] for number, time in enumerate(TIME, 1)),
]


@pytest.mark.parametrize(
    "rows",
    [
        beside(DELIVERY, TOOLPAK),
        [*DELIVERY, [], *TOOLPAK],
        [HEADER, ["n", "ft", "min"], ["van A", "van A", "van A"], *BODY],
        [HEADER, ["n", "ft", "min"], ["S-1a", "S-2b", "S-3c"], *BODY],
        [["Inputs", None, "Output"], HEADER, ["n", "ft", "min"], *BODY],
        [["# gain=2", "range=10", "on", "fast"], *DELIVERY],
        [HEADER, *([*row, row[0] - 8, row[2] - 22, (row[0] - 8) ** 2, 3.5 * n] for n, row in enumerate(BODY))],
    ],
    ids=["ToolPak beside", "ToolPak below", "three rows", "three with codes", "groups", "comment", "working columns"],
)
def test_nothing_hides_the_header(rows):
    assert values(read(rows)) == CLEAN


@pytest.mark.parametrize(
    "below",
    [
        [["(1)", "(2)", "(3)"]],
        [
            ["How many cases were there?", "How far did you walk?", "How long did it take?"],
            [f'{{"ImportId":"QID{n}"}}' for n in "123"],
        ],
    ],
    ids=["column numbers", "a survey's export"],
)
def test_other_rows_below_the_names(below):
    assert values(read([HEADER, *below, *BODY])) == CLEAN


def test_a_first_row_with_no_result_is_no_header():
    with pytest.raises(XlregError, match='in "Abs", holds "ND"'):
        read([["Standard", "Conc", "Abs"], ["Blank", None, "ND"], *([f"S{n}", n, n % 7] for n in AMOUNTS)])


def test_the_square_of_a_residual_that_was_saved_rounded():
    fitted = [2.3412 + 1.6159 * cases + 0.01438 * distance for cases, distance in zip(CASES, DISTANCE, strict=True)]
    working = [[round(each, 2) for each in (f, y - f, (y - f) ** 2)] for f, y in zip(fitted, TIME, strict=True)]
    assert values(read(beside(DELIVERY, [["Line", "Miss", "Sq"], *working], 0))) == CLEAN


def test_years_are_not_worked_out_from_the_row_number():
    rows = beside(with_column("Obs", range(1, 26), first=True), [["Year"], *([year] for year in range(1990, 2015))], 0)
    assert names(rows) == ["cases", "distance", "Year", "time"]


def test_saved_row_names_that_repeat_a_column():
    rows = beside([[None, "Year"], *([year, year] for year in range(1990, 2015))], DELIVERY, 0)
    assert names(rows) == ["Year", *HEADER]


@pytest.mark.parametrize("header", ["Month", "Group", "Batch"])
def test_a_last_column_of_codes_is_not_y(header):
    assert names(with_column(header, [number % 4 + 1 for number in SHUFFLED])) == ["cases", "distance", header, "time"]


@pytest.mark.parametrize(
    ("headers", "y"),
    [(["Cases (Y)", "Miles (X1)", "Time (X2)"], 0), (["Y: cases", "miles", "time"], 0), (["Age (y)", "a", "b"], 2)],
)
def test_a_header_that_is_tagged_as_y(headers, y):
    assert names([headers, *BODY])[-1] == headers[y]


def test_a_term_names_only_the_column_with_its_case():
    assert names([["t", "v", "T"], *BODY], terms="t") == ["t", "T"]
    assert names([["t", "v", "time"], *BODY], terms="T") == ["t", "time"]


def test_a_last_column_of_ones_and_nothing_is_a_flag():
    with pytest.raises(XlregError, match="If empty means no"):
        read(with_column("rush", [1 if number % 3 else None for number in range(25)]), y="time")


def test_years_above_a_table_whose_last_year_is_empty():
    rows = [["place", "code", 2020, 2021, 2022, 2023], *([f"p{at}", f"c{at}", *row] for at, row in enumerate(BODY))]
    with pytest.raises(XlregError, match="may be a year"):
        read(rows)


def test_an_average_that_is_out_of_date_is_fitted_and_named():
    rows = with_column("stop", [f"stop {number}" for number in range(25)], first=True)
    assert "Row 27 is labelled as a total or an average" in select([*rows, ["Average", 7.5, 380, 20.1]]).notes[0]
    assert "labelled" not in " ".join(select([*rows, ["Average", 8.76, 409.28, 22.384]]).notes)


@pytest.mark.parametrize(
    ("top", "labels"),
    [
        ([["time"], []], "Mean|Standard Error|Median|Mode|Standard Deviation|Sample Variance|Kurtosis|Range|Sum|Count"),
        ([["t-Test"], [], [None, "a", "b"]], "Mean|Variance|Observations|Hypothesized Mean Difference|df|t Stat"),
    ],
)
def test_the_toolpaks_other_tools_write_no_data(top, labels):
    output = [*top, *([label, 1.5 * at, 9.0 - at][: len(top)] for at, label in enumerate(labels.split("|")))]
    selection = select(beside(DELIVERY, output, 1))
    assert (selection.y.areas[0].names, selection.notes) == (["time"], ())


def test_a_label_of_the_toolpaks_that_was_typed_under_the_data_costs_no_row():
    assert select([*DELIVERY, ["Multiple R", None, 0.98]], totals="keep").x.areas[0].height == 26
