"""The actions, in a host that is not Excel. tests/excel runs them too, through the add-in's VBA."""

import json
import subprocess
import sys
from io import BytesIO

import openpyxl
import pytest

import xlreg
from tests.actions.spreadsheet import Spreadsheet
from tests.actions.user import CANCEL, OK, more
from xlreg.actions import examples as examples_module
from xlreg.actions import selfcheck
from xlreg.actions.buttons import press
from xlreg.actions.examples import example_path, examples, open_example
from xlreg.actions.form import OTHER, REPORT_OPTIONS, option_fields
from xlreg.actions.host import Host, cells_for
from xlreg.actions.insert import insert_formula
from xlreg.actions.report import add_report
from xlreg.actions.sharing import calls_xlreg, enter_again, respelled
from xlreg.cells.references import parse_address
from xlreg.errors import XlregError
from xlreg.examples import DELIVERY, HELP_SHEET
from xlreg.files.evaluate import evaluate
from xlreg.functions import CATALOGUE
from xlreg.hosts.calc.extension import formula_text
from xlreg.hosts.calc.syntax import calc_formula
from xlreg.options import TASKS
from xlreg.options.readers import flag
from xlreg.tasks.offers import questions

X, Y = [row[:2] for row in DELIVERY], [row[2] for row in DELIVERY]


def at(*texts):
    return [parse_address(text).on("Data") for text in texts]


def says(spreadsheet, text):
    return any(text in str(cell) for cell in spreadsheet.report())


@pytest.fixture
def deliveries():
    return Spreadsheet(DELIVERY)


def report(spreadsheet, *replies):
    return spreadsheet.run(add_report(Host()), *replies)


def insert(spreadsheet, name, *replies):
    return spreadsheet.run(insert_formula(Host(), name), *replies)


def test_report_asks_what_the_user_wants_to_know_and_ok_is_enough(deliveries):
    assert report(deliveries, OK) == ""
    (form,) = deliveries.user.forms
    assert [page.title for page in form.pages] == list(questions().values())
    assert all(2 <= len(page.fields) <= 4 for page in form.pages)
    assert (form.chosen, deliveries.user.shown()[:2]) == (TASKS.index("explain"), ["time", "cases; distance"])
    assert form.pages[0].fields[0].suggestions == ["cases", "distance", "time"]
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y))


def test_every_other_option_is_behind_more_options(deliveries):
    assert report(deliveries, *more(transform="ln", exclude="10; 23"), OK) == ""
    first, options, again = deliveries.user.forms
    names = [field.name for page in (first.pages[first.chosen], *options.pages) for field in page.fields]
    assert sorted(names) == sorted({*REPORT_OPTIONS, "y", "x", "sheet", "range"} - {"task", "agreement"})
    assert "Transform ln" in again.pages[again.chosen].note
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y, "transform", "ln", "exclude", [10, 23]))


def test_cancel_in_more_options_sets_none(deliveries):
    assert report(deliveries, "More options", {"transform": "ln", "pick": "weights"}, CANCEL, OK) == ""
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y))


def test_what_is_typed_for_one_task_does_not_reach_another(deliveries):
    replies = {"page": "comes next", "ahead": "3", "press": "More options"}, OK, {"page": "depend"}
    assert report(deliveries, *replies) == ""
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y))


def test_nothing_is_fitted_that_the_dialog_has_not_shown(deliveries):
    assert "filled in again" in report(deliveries, {"y": "distance"})
    assert deliveries.user.shown(1)[:2] == ["distance", "cases; time"] and not deliveries.added
    assert report(deliveries, {"y": "distance", "x": "cases"}) == ""
    assert says(deliveries, xlreg.call("REG.EQUATION", [row[:2] for row in DELIVERY], "distance"))


def test_emptying_the_box_of_a_group_that_was_found_declines_it():
    rows = [[month, shop, 50 + at + at % 7] for shop in "AB" for at, month in enumerate(_months())]
    spreadsheet = Spreadsheet([["Month", "Shop", "Sales"], *rows])
    report(spreadsheet, {"page": "comes next", "group": "", "press": "More options"}, CANCEL, CANCEL)
    assert (spreadsheet.user.shown(0)[-1], spreadsheet.user.shown(-1)[-1]) == ("Shop", "none")


def test_a_task_whose_data_was_not_found_shows_its_usual_inputs_and_can_be_mended(deliveries):
    replies = {"page": "samples hold", "calibrate": "nowhere"}, {"x": "cases", "y": "time", "calibrate": "30"}
    assert report(deliveries, *replies) == ""
    assert deliveries.user.shown(1) == ["", "", "nowhere"]
    assert says(deliveries, "Calibration of cases from time")


def test_cancel_ends_an_action_with_no_message(deliveries):
    assert (report(deliveries, CANCEL), deliveries.added) == ("", [])


def test_a_refusal_names_the_dialogs_controls_and_keeps_what_was_typed(deliveries):
    refusal = report(deliveries, *more(lags="2"), {"x": "cases"})
    assert refusal == "lags has a meaning only with Errors “newey-west” (under More options)."
    assert deliveries.user.shown(-1)[1] == "cases"


def test_a_new_option_gets_a_field_unasked():
    assert option_fields(REPORT_OPTIONS | {"new": flag("Help.")}, {})[-1].section == OTHER


@pytest.mark.parametrize(
    ("replies", "options"),
    [
        ([OK, "Use the rows that are shown"], ["exclude", 10]),
        ([OK, "Back", OK, "Use all rows"], []),
        ([*more(hidden="keep"), OK], []),
    ],
)
def test_a_refusals_cures_are_buttons(deliveries, replies, options):
    deliveries.hidden_rows = [10]
    assert report(deliveries, *replies) == ""
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y, *options))


def test_of_two_tables_the_one_at_the_cursor_is_taken(deliveries):
    deliveries.put(at("F1")[0], [["a", "b"], *([row[0], row[2]] for row in DELIVERY[1:6])])
    for region, y in (("A1:C26", "time"), ("F1:G6", "b")):
        (deliveries.region,) = at(region)
        assert report(deliveries, CANCEL) == "" and deliveries.user.shown()[0] == y


def test_with_a_report_in_view_the_data_is_found_on_its_own_sheet(deliveries):
    report(deliveries, OK)
    deliveries.selection = [parse_address("A1").on("Regression")]
    assert report(deliveries, OK) == "" and deliveries.user.shown()[0] == "time"


@pytest.mark.parametrize("typed", ["'New rows'!A1:B2", "$'New rows'.A1:B2", "$'New rows'.$A$1:$B$2"])
def test_cells_of_another_sheet_are_typed_in_either_spreadsheets_way(deliveries, typed):
    deliveries.put(parse_address("A1").on("New rows"), [[8, 275], [12, 400]])
    assert report(deliveries, {"page": "new rows", "predict": typed}) == ""
    assert pytest.approx(xlreg.call("REG.FORECAST", X, Y, [[8, 275]])) in deliveries.report()


def test_a_plan_becomes_a_run_sheet_whose_results_get_a_report():
    spreadsheet = Spreadsheet([["Factor", "Low", "High"], ["Temp", 150, 200], ["Time", 10, 30], ["Gas", "A", "B"]])
    assert spreadsheet.run(press(Host(), "plan"), {"runs": "16", "y": "Yield"}, OK) == ""
    assert spreadsheet.user.shown()[0] == "A1:C4" and all(page.note for page in spreadsheet.user.forms[1].pages)
    header, *runs = openpyxl.load_workbook(BytesIO(spreadsheet.added[-1]))["Runs"].values
    assert header[:5] == ("Run", "Temp", "Time", "Gas", "Yield") and 8 <= len(runs) <= 16
    results = [[temp / 10 + 5 * (gas == "B") + run % 3 / 10] for run, temp, _, gas, *_ in runs]
    spreadsheet.put(parse_address("E2").on("Runs"), results)
    spreadsheet.selection = [parse_address("E2").on("Runs")]
    assert report(spreadsheet, OK) == ""
    assert spreadsheet.user.forms[0].chosen == TASKS.index("experiment")
    assert spreadsheet.user.shown()[:2] == ["Temp; Time; Gas", "Yield"]


def test_a_second_plan_gets_a_sheet_of_its_own_and_a_bad_one_a_message(deliveries):
    for _ in range(2):
        assert deliveries.run(press(Host(), "plan"), {"factors": "Temp: 150 to 200; Gas: A or B"}, OK) == ""
    assert [openpyxl.load_workbook(BytesIO(xlsx)).sheetnames for xlsx in deliveries.added] == [["Runs"], ["Runs1"]]
    assert "two settings" in deliveries.run(press(Host(), "plan"), {"factors": "Temp; Gas"})


@pytest.mark.parametrize(
    ("name", "replies", "formula"),
    [
        ("ANOVA", [*more(level="95%", terms=" "), OK], "=REG.ANOVA(A1:B26, C1:C26)"),
        (
            "COEF",
            [*more(exclude="4, 9", labels="false"), OK],
            '=REG.COEF(A1:B26, C1:C26, "exclude", {4,9}, "labels", FALSE)',
        ),
        ("PREDICT", [{"x": "cases", "new_x": "7.5"}], "=REG.PREDICT(A1:A26, C1:C26, 7.5)"),
        ("EFFECTS", [*more(ss="sequential"), OK], '=REG.EFFECTS(A1:B26, C1:C26, "ss", "sequential")'),
        (
            "DESIGN",
            [*more(seed="2"), {"factors": "a: 1 to 2; b: 3 to 4", "kind": "factorial"}],
            '=REG.DESIGN("a: 1 to 2; b: 3 to 4", "factorial", "seed", 2)',
        ),
    ],
)
def test_insert_formula_writes_what_was_chosen(deliveries, name, replies, formula):
    assert insert(deliveries, name, *replies) == ""
    assert list(deliveries.arrays.values()) == [formula]


@pytest.mark.parametrize("name", CATALOGUE)
def test_insert_formula_can_write_each_functions_own_example(name):
    spreadsheet = Spreadsheet([[None if cell == "" else cell for cell in row] for row in HELP_SHEET])
    example, own = CATALOGUE[name].example, [argument.name for argument in CATALOGUE[name].arguments]
    texts = [text.strip('"') for text in formula_text.calls(calc_formula(example))[-1].arguments]
    for at_row, text in enumerate(texts):
        if text.startswith("{"):  # a box takes cells, where a formula may have an array
            rows = [[json.loads(cell) for cell in row.split(";")] for row in text[1:-1].split("|")]
            spreadsheet.put(first := parse_address(f"A{100 * at_row + 100}").on("Data"), rows)
            texts[at_row] = str(cells_for(rows, first))
    given = next((at for at, text in enumerate(texts) if text in CATALOGUE[name].options), len(texts))
    options = dict(zip(texts[given::2], texts[given + 1 :: 2], strict=True))
    typed = dict(zip(own, texts[:given], strict=False))
    if typed.get("y") == "time":  # only a formula's x may hold y too
        typed["x"] = "cases; distance; walk"
    replies = [*more(**options), typed] if options else [typed]
    assert spreadsheet.run(insert_formula(Host(takes_unions=True), name), *replies) == ""
    (formula,) = spreadsheet.arrays.values()
    assert evaluate(spreadsheet.file, formula) == evaluate(spreadsheet.file, example)


def _months():
    return [f"{2020 + month // 12}-{month % 12 + 1:02}-01" for month in range(30)]


@pytest.mark.parametrize(
    ("name", "rows", "typed", "formula"),
    [
        (
            "EFFECTS",
            [["Block", "Rate", "Yield"], *([b, r, b * b + r + b * r % 3] for b in (1, 2, 3) for r in (10, 25, 35, 60))],
            OK,
            '=REG.EFFECTS(A1:B13, C1:C13, "terms", "factor(Block) + Rate")',
        ),
        ("RSQ", DELIVERY, {"y": "distance", "x": "A1:A26,C1:C26"}, '=REG.RSQ(A1:C26, "distance")'),
        ("STACK", DELIVERY, OK, "=REG.STACK(A1:C26)"),
        (
            "AHEAD",
            [
                ["Month", "Shop", "Sales"],
                *([m, shop, 50 + at + at % 7] for shop in "AB" for at, m in enumerate(_months())),
            ],
            OK,
            "=REG.AHEAD(A1:A61, C1:C61, , B1:B61)",
        ),
    ],
)
def test_the_formula_says_what_the_dialog_found(name, rows, typed, formula):
    spreadsheet = Spreadsheet(rows)
    assert insert(spreadsheet, name, typed) == ""
    assert list(spreadsheet.arrays.values()) == [formula]


def test_a_button_with_no_submenu_asks_which_function(deliveries):
    assert deliveries.run(press(Host(), "insert"), {"page": "REG.RSQ"}, OK) == ""
    assert list(deliveries.arrays.values()) == ["=REG.RSQ(A1:B26, C1:C26)"]


@pytest.mark.parametrize("top", [1, 2])
def test_without_unions_terms_pick_the_columns(deliveries, top):
    assert insert(deliveries, "RSQ", {"y": f"B{top}:B26", "x": f"C{top}:C26; A{top}:A26"}) == ""
    assert deliveries.cells[at("E1")[0]] == pytest.approx(xlreg.call("REG.RSQ", DELIVERY, "distance"))


def test_a_column_that_an_option_claims_is_no_predictor_of_the_formula():
    weights = [1 + row % 3 for row in range(25)]
    spreadsheet = Spreadsheet([[w, *row] for w, row in zip(["w", *weights], DELIVERY, strict=True)])
    wanted = xlreg.call("REG.RSQ", X, Y, "weights", weights)
    for cell, given in (("G1", "w"), ("G2", "A1:A26")):
        spreadsheet.selection = at("A1:D26")
        assert insert(spreadsheet, "RSQ", *more(weights=given), {"cell": cell}) == ""
        assert spreadsheet.cells[at(cell)[0]] == pytest.approx(wanted)


def test_replicates_that_were_proposed_are_in_the_formula():
    spreadsheet = Spreadsheet([["dose", "OD 1", "OD 2"], *([x, 2 * x + x % 3, 2 * x + x % 2] for x in (1, 2, 4, 5, 9))])
    assert insert(spreadsheet, "RSQ", OK) == ""
    assert list(spreadsheet.arrays.values()) == ['=REG.RSQ(A1:A6, B1:C6, "replicates", TRUE)']


def test_without_unions_terms_never_name_other_columns(deliveries):
    replies = {"y": "B2:B26", "x": "A2:A26,C2:C26", "press": "More options"}, {"terms": "x1 + x2"}, OK
    assert "other columns" in insert(deliveries, "RSQ", *replies)


def test_insert_formula_overwrites_nothing_unasked(deliveries):
    deliveries.put(at("G3")[0], [["mine"]])
    assert insert(deliveries, "COEF", {"cell": "E1"}, {"cell": "E1048575"}, {"cell": "E5"}) == ""
    _, taken, too_low = deliveries.user.forms
    assert "not all empty" in taken.message and "off the sheet" in too_low.message
    (cells,) = deliveries.arrays
    question = insert(deliveries, "RSQ", {"x": "A1:B26", "y": "C1:C26", "cell": "F6"}, {"cell": "E5"})
    assert question == f"Replace what is in {cells.on(None)}?"
    assert (list(deliveries.arrays), deliveries.cells[at("G3")[0]]) == ([cells], "mine")


def test_a_formula_that_would_fail_is_not_inserted(deliveries):
    assert "cases" in insert(deliveries, "COEF", *more(terms="casse"), OK)
    assert not deliveries.arrays


@pytest.mark.parametrize("name", examples())
def test_each_example_has_room_for_its_formulas(name):
    spreadsheet = Spreadsheet()
    assert spreadsheet.run(open_example(Host(takes_arrays=True), name)) == ""
    texts = [cell for cell in spreadsheet.cells.values() if str(cell).startswith("=REG.")]
    assert sorted(texts) == sorted(spreadsheet.arrays.values()) and texts


def test_examples_are_the_files_of_the_folder(tmp_path, monkeypatch):
    (tmp_path / "my_own.xlsx").write_bytes(example_path("blank").read_bytes())
    (tmp_path / "~$my_own.xlsx").write_text("Excel's lock")
    monkeypatch.setattr(examples_module, "_folder", lambda: tmp_path)
    assert list(examples()) == ["my_own"]


@pytest.mark.parametrize(
    "call",
    [
        "REG.RSQ", "reg_rsq", "[1]!REG.RSQ", "[12]!_xludf.REG.RSQ", "_xldudf_REG_RSQ", "_xll.REG.RSQ",
        "xlreg.xlam!REG_RSQ", r"'C:\Users\O''Neil\xlreg.xlam'!REG.RSQ", "'file:///x/xlreg.xlam'#REG.RSQ",
    ],
)  # fmt: skip
def test_each_hosts_spelling_of_a_call_is_known(call):
    assert respelled(f'=1+{call}(A:A,B:B)&"REG_RSQ("') == '=1+REG.RSQ(A:A,B:B)&"REG_RSQ("'


@pytest.mark.parametrize(
    "text", ['="REG.RSQ("', "='REG.RSQ(1)'!A1", "=Sales[REG.RSQ(x)]", "=MYREG.RSQ(A1)", "=REG.OTHER(A1)", "=REG_RSQ"]
)
def test_what_only_looks_like_a_call_is_left(text):
    assert (respelled(text), calls_xlreg(text)) == (text, False)


def test_enter_again_enters_each_array_once_and_names_those_that_fail(deliveries):
    (good, bad, other) = at("E1:E1", "F1:G4", "H1")
    deliveries.arrays = {good: "=[1]!REG_RSQ(A1:B26,C1:C26)", bad: "=REG.COEF(A1:B26,C1:C26)", other: "=SUM(A:A)"}
    enter = deliveries.Enter

    def enter_or_refuse(step):
        if step.cells == bad:
            raise XlregError("It is locked.")
        enter(step)

    deliveries.Enter = enter_or_refuse
    message = deliveries.run(enter_again())
    assert message == "REG formulas entered again: 1. Left as they were: 1. The first is Data!F1:G4: It is locked."
    assert deliveries.arrays[good] == "=REG.RSQ(A1:B26,C1:C26)"


def self_check(spreadsheet):
    assert spreadsheet.run(selfcheck.self_check(Host())) == "" and spreadsheet.opened == ["new"]
    return [value for value in spreadsheet.cells.values() if str(value).startswith(("FAIL", "Self-check"))]


def test_self_check_passes_in_a_sound_host():
    count = len(CATALOGUE) + len(selfcheck.KNOWN) + 1
    assert self_check(Spreadsheet()) == [f"Self-check: {count} of {count} passed"]


def test_self_check_finds_a_host_that_reads_a_blank_as_zero(monkeypatch):
    monkeypatch.setattr(selfcheck, "CATALOGUE", {})
    spreadsheet = Spreadsheet()

    def enter(step):
        Spreadsheet.Enter(spreadsheet, type(step)(step.book, step.cells, step.formula.replace("AA1:AA4", "{2;4;0;8}")))

    spreadsheet.Enter = enter
    assert len(self_check(spreadsheet)) == 1 + 3


def test_the_actions_load_where_there_is_no_lxml():
    modules = "buttons, conversation"
    script = f"import sys; sys.modules['lxml'] = None; from xlreg.actions import {modules}"
    subprocess.run([sys.executable, "-c", script], check=True)
