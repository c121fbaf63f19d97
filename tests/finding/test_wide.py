"""Groups in columns, replicates side by side, grids, and data that runs across, beside tables that look alike."""

from datetime import date

import pytest

import xlreg
from tests.finding.test_roles import sheet
from tests.one_sheet import CellsAtHand
from xlreg import XlregError
from xlreg.finding.find import find, find_curves, find_groups
from xlreg.finding.wide import are_named_as_groups
from xlreg.reading.left_out import Cause
from xlreg.reports.formula import formula
from xlreg.tasks.run import fit_study, read

BODY = [[23.3, 24.1, 22.7], [23.5, 24.4, 23.0], [23.1, 23.9, 23.2], [23.8, 24.6, 22.1], [23.0, 24.3, 22.9]]
LOTS = [["Lot A", "Lot B", "Lot C"], *BODY]
LONG = sorted((lot, row[at]) for row in BODY for at, lot in enumerate(LOTS[0]))
RATES = [[0.02, 58, 67, 44, 45], [0.06, 103, 113, 78, 84], [0.22, 167, 169, 125, 117], [1.1, 199, 198, 146, 156]]
CURVES = sorted(("Treated" if at < 2 else "Untreated", x, y) for x, *row in RATES for at, y in enumerate(row))


def taken(rows, finder=find_groups, **asked):
    return read(finder(CellsAtHand(sheet(rows)), asked))[0]


def records(data):
    variables = [*filter(None, [data.group]), *data.predictors.values(), data.y]
    columns = [[each.levels[int(value)] if each.levels else value for value in each.values] for each in variables]
    return sorted(zip(*columns, strict=True))


def before(header, cells, rows=LOTS):
    return [[cell, *row] for cell, row in zip([header, *cells], rows, strict=True)]


@pytest.mark.parametrize(
    "rows",
    [
        LOTS,
        [["Tablet weights"], [], *LOTS],
        [*LOTS, [], ["Checked by Bo"]],
        before("No", range(1, 6)),
        before("Replicate", range(1, 6)),
        before(None, range(1, 6)),
        [*before("No", range(1, 6)), ["Mean", 23.34, 24.26, 22.78]],
        [[*row, "Mean" if at == 0 else sum(row) / 3] for at, row in enumerate(LOTS)],
        list(zip(*LOTS, strict=True)),
        [["Lot", *(f"Rep {n}" for n in range(1, 6))], *zip(*LOTS, strict=True)],
        [["Lot", "Weight"], *LONG],
    ],
)
def test_groups_in_any_layout_are_the_long_table(rows):
    assert records(taken(rows)) == LONG


def test_groups_of_unequal_size_keep_their_rows_and_cells():
    data = taken([*LOTS, [23.6, None, None]])
    assert records(data) == sorted([*LONG, ("Lot A", 23.6)])
    assert data.used_rows.tolist()[-4:] == [6, 6, 6, 7]
    assert data.y.holding(4).startswith('The cell at Data!B3, in "Lot B"')
    assert len(taken(LOTS, exclude="Row 3").used_rows) == 12


@pytest.mark.parametrize("labels", [("Subject", range(1, 6)), ("Soil", ["clay", "loam", "peat", "sand", "silt"])])
def test_the_labels_of_a_grid_are_its_other_category(labels):
    data = taken(before(*labels))
    assert [len(variable.levels) for variable in data.predictors.values()] == [5, 3]
    assert (str(labels[1][1]), "Lot C", 23.0) in records(data)


@pytest.mark.parametrize(
    ("rows", "predictors"),
    [
        (
            [["Species", "Length", "Width"], *(["ab"[n % 2], n * n, 7 * n % 11] for n in range(10))],
            ["Species", "Length"],
        ),
        ([["Dose", "Yield"], *([5 * (n % 3), 20 + n * n % 13 + n / 9] for n in range(12))], ["Dose"]),
        ([["Block", "Size", "Yield"], *([n % 3 + 1, n * n, 7 * n % 11] for n in range(9))], ["Block", "Size"]),
    ],
)
def test_a_long_table_is_not_stacked(rows, predictors):
    assert list(taken(rows).predictors) == predictors


def test_several_responses_to_a_setting_are_no_groups():
    rows = [["Dose", "Height", "Yield"], *([5 * (n % 3), n * n, 20 + 7 * n % 13] for n in range(12))]
    assert not find_groups(CellsAtHand(sheet(rows)), {"x": "Dose", "y": "Height; Yield"}).options.stacked


def test_the_columns_to_stack_can_be_chosen():
    assert records(taken(LOTS, y="Lot A; Lot C")) == [row for row in LONG if row[0] != "Lot B"]
    assert list(taken(LOTS, y="Lot A", x="Lot B").predictors) == ["Lot B"]


HEADERS = [
    [["Conc", "Treated 1", "Treated 2", "Untreated 1", "Untreated 2"]],
    [["Conc", "Treated_rep1", "Treated_rep2", "Untreated (A)", "Untreated (B)"]],
    [["Conc", "Treated", None, "Untreated", None]],
    [["Conc", "Treated", "Treated", "Untreated", "Untreated"]],
    [[None, "Treated", None, "Untreated", None], ["Conc", "Rep 1", "Rep 2", "Rep 1", "Rep 2"]],
    [[None, "Treated", None, "Untreated", None], ["Conc", 1, 2, 1, 2]],
    [["Conc", "Treated", None, "Untreated", None], [None, 1, 2, 1, 2]],
]


@pytest.mark.parametrize("header", HEADERS)
def test_replicates_side_by_side(header):
    assert records(taken([*header, *RATES], find_curves, curve="michaelis-menten")) == CURVES
    names, *rows = xlreg.call("STACK", sheet([*header, *RATES]), 1)
    assert names == ["Conc", "Group", "Value"]
    assert sorted((group, x, y) for x, group, y in rows) == CURVES


def test_columns_of_one_name_are_one_curve():
    data = taken([["Conc", "Rate 1", "Rate 2", "Rate 3", "Rate 4"], *RATES], find_curves, curve="power")
    assert records(data) == sorted(row[1:] for row in CURVES)


def test_curves_that_run_across():
    rows = list(zip(*HEADERS[0], *RATES, *([x + 2, *rest] for x, *rest in RATES), strict=True))
    assert records(taken(rows, find_curves, curve="power"))[:2] == CURVES[:2]


@pytest.mark.parametrize(
    "rows",
    [
        [["Conc", "Rep 1", "Rep 2", "Rep 3", "Rep 4"], *RATES],
        [["Conc", "Rate", "SD"], *([x, y, y % 7 + x] for x, y, *_ in RATES)],
        [["State", "Conc", "Rate"], *CURVES],
    ],
)
def test_one_curve_or_a_long_table_has_no_columns_of_groups(rows):
    assert not find_curves(CellsAtHand(sheet(rows)), {"curve": "power"}).options.stacked


@pytest.mark.parametrize(
    ("headers", "groups"),
    [
        (["Lot 1", "Lot 2"], 2),
        (["Week 1", "Week 2"], 2),
        (["Q1", "Q2"], 2),
        (["Yield 1", "Yield 2"], 1),
        (["Control", "Drug A", "Drug B"], 3),
        (["Dose 10", "Dose 20", "Sham 10", "Sham 20"], 4),
    ],
)
def test_which_columns_are_one_group(headers, groups):
    rows = [["Site", *headers], *([site, *range(n, n + len(headers))] for n, site in enumerate("abcdef"))]
    assert len({row[1] for row in xlreg.call("STACK", rows)[1:]}) == groups


def test_stack_keeps_each_cell_as_it_is():
    rows = [["Group", "Day", "North", "South"], ["a", date(2024, 3, 1), 1, "ND"], [None, date(2024, 3, 2), 2.5, None]]
    rows += [["c", date(2024, 3, 3), 4, 7], ["d", date(2024, 3, 4), 3, 9]]
    found = xlreg.call("STACK", rows)
    assert found[:3] == [
        ["Group_2", "Day", "Group", "Value"],
        ["a", "2024-03-01", "North", 1],
        ["", "2024-03-02", "North", 2.5],
    ]
    assert [row[3] for row in found[5:]] == ["ND", 7, 9]
    assert "no column to stack" in xlreg.call("STACK", rows, 9)[0][1]


def test_the_formula_excludes_the_same_values():
    rows = [*LOTS, [23.6, None, 22.5]]
    model = fit_study(find_groups(CellsAtHand(sheet(rows)), {"exclude": "3, 7"})).model
    assert formula(model).endswith('"exclude", {3,7,9,14,18})')
    again = xlreg.fit(xlreg.call("STACK", rows), "Value", exclude=[3, 7, 9, 14, 18]).model
    assert again.coefficients.values == pytest.approx(model.coefficients.values)


@pytest.mark.parametrize(
    "header",
    [HEADERS[0][0][1:], HEADERS[2][0][1:], ["Control", "Low", "Middle", "High"]],
    ids=["tags", "merged", "dose"],
)
def test_a_setting_beside_the_groups_is_no_group(header):
    first = "Dose (mg)" if header[0] == "Control" else "Substrate"
    data = taken([[first, *header], *RATES])
    assert (list(data.predictors), len(data.used_rows)) == ([first, "Group"], 16)


def test_the_formula_of_a_stacked_report():
    model = fit_study(find_groups(CellsAtHand(sheet(before("Subject", range(1, 6)))), {})).model
    assert formula(model, "COEF") == '=REG.COEF(REG.STACK(Data!A1:D6, 1), "Value", "terms", "factor(Subject) + Group")'
    again = xlreg.fit(xlreg.call("STACK", before("Subject", range(1, 6)), 1), "Value", terms="factor(Subject) + Group")
    assert again.model.coefficients.values == pytest.approx(model.coefficients.values)


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        (LOTS[0], True),
        (["Control", "Drug"], True),
        (HEADERS[0][0][1:], True),
        (["x1", "x2"], False),
        (["a", "b"], False),
    ],
)
def test_headers_that_name_groups(headers, expected):
    assert are_named_as_groups(headers) == expected


ACROSS = [["Hours", 2, 3, 5, 7, 8, 10], ["Sleep", 7, 9, 6, 8, 5, 7], ["Marks", 62, 74, 71, 88, 82, 95]]


@pytest.mark.parametrize("asked", [{}, {"y": "Sleep"}, {"x": "Hours"}, {"terms": "Hours^2"}, {"weights": "Sleep"}])
def test_data_that_runs_across_is_the_same_as_down(asked):
    across, down = taken(ACROSS, find, **asked), taken(list(zip(*ACROSS, strict=True)), find, **asked)
    assert records(across) == records(down)
    assert (across.y.name, list(across.predictors)) == (down.y.name, list(down.predictors))
    assert "Data!C" in across.y.holding(1)


def test_months_along_the_top_run_across():
    data = taken([["Month", "Jan", "Feb", "Mar", "Apr", "May", "Jun"], *ACROSS], find)
    assert records(data) == records(taken(ACROSS, find))


def test_a_short_table_with_a_header_may_run_either_way():
    rows = [["Name", "Al", "Bo", "Cy", "Di", "Ed", "Flo"], *ACROSS]
    with pytest.raises(XlregError, match="may run across") as refusal:
        taken(rows, find)
    across, down = (taken(rows, find, **choice.options) for choice in refusal.value.choices)
    assert records(across) == records(taken(ACROSS, find))
    assert down.y.name == "Flo"


@pytest.mark.parametrize("cell", [99, "spoilt"])
def test_exclude_takes_one_cell_of_a_stacked_row(cell):
    rows = [*LOTS[:2], [23.5, cell, 23.0], *LOTS[3:]]
    data = taken(rows, exclude="B3, 6")
    assert records(data) == [
        each for each in LONG if each[1] != 24.4 and each not in zip(LOTS[0], BODY[-1], strict=True)
    ]
    assert data.exclude_text(data.left_out_for(Cause.EXCLUDED)) == "B3, 6"


def test_a_list_of_cells_is_no_range_of_flags():
    assert records(taken(LOTS, exclude="B3, C4")) == [each for each in LONG if each[1] not in (24.4, 23.2)]


def test_the_cure_for_a_bad_cell_keeps_the_cells_that_are_excluded():
    with pytest.raises(XlregError) as refusal:
        taken([*LOTS, [23.2, "2o", 22.8]], exclude="C2")
    assert refusal.value.choices[0].options == {"exclude": "C2, 7"}


def test_a_label_comes_before_a_cell_with_that_address():
    rows = before("Well", ["C4", "C5", "C6", "C7", "C8"], [["dose", "y"], *([row, row**1.5] for row in range(1, 6))])
    assert taken(rows, find, exclude="C4").used_rows.tolist() == [3, 4, 5, 6]


@pytest.mark.parametrize("header", ["Boy", "Pair", "Rat"])
def test_a_first_column_that_runs_1_2_3_pairs_the_values(header):
    data = taken(before(header, range(1, 6)))
    assert (list(data.predictors), data.predictors["Group"].levels) == ([header, "Group"], tuple(LOTS[0]))


@pytest.mark.parametrize("header", ["Control", "Lot Z", "Z"])
def test_a_group_may_run_1_2_3(header):
    assert taken(before(header, range(1, 6))).predictors["Group"].levels == (header, *LOTS[0])


@pytest.mark.parametrize("corner", ["Quarter", None])
def test_one_series_runs_across_under_its_periods(corner):
    periods, gas = [f"Q{at % 4 + 1} {1981 + at // 4}" for at in range(8)], [848, 437, 209, 701, 925, 443, 214, 683]
    data = taken([["Gas used"], [], [corner, *periods], ["Gas", *gas]], find)
    assert (data.y.name, data.y.values.tolist()) == ("Gas", gas)


def test_numbers_stored_as_text_tell_a_long_table_from_a_wide_one():
    rows = [["Conc", "Cost"], *([f"{row // 3}.5", f"${7 * row + row % 3}"] for row in range(12))]
    assert list(taken(rows).predictors) == ["Conc"]
    assert list(taken(before("Boy", "12345")).predictors) == ["Boy", "Group"]


def test_species_may_be_the_groups():
    assert taken([["Mouse", "Rat", "Rabbit"], *BODY]).predictors["Group"].levels == ("Mouse", "Rat", "Rabbit")
