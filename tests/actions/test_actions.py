"""The actions, in a host that is not Excel. tests/excel runs them too, through the add-in's VBA."""

import subprocess
import sys

import pytest

import xlreg
from tests.actions.spreadsheet import ACCEPT, Spreadsheet
from xlreg.actions import examples as examples_module
from xlreg.actions import selfcheck
from xlreg.actions.examples import example_path, examples, open_example
from xlreg.actions.form import OTHER, REPORT_OPTIONS, option_fields
from xlreg.actions.host import Host
from xlreg.actions.insert import insert_formula
from xlreg.actions.reenter import calls_xlreg, enter_again, respelled
from xlreg.actions.report import add_report
from xlreg.cells.references import parse_address
from xlreg.errors import XlregError
from xlreg.examples import DELIVERY
from xlreg.functions import CATALOGUE
from xlreg.options.readers import flag

X, Y = [row[:2] for row in DELIVERY], [row[2] for row in DELIVERY]


def at(*texts):
    return [parse_address(text).on("Data") for text in texts]


def says(spreadsheet, text):
    return any(text in str(cell) for cell in spreadsheet.report())


@pytest.fixture
def deliveries():
    return Spreadsheet(DELIVERY)


def test_report_is_one_form_with_y_and_x_proposed(deliveries):
    assert deliveries.run(add_report(), {"transform": "ln", "exclude": "10; 23"}) == ""
    (form,) = deliveries.asked
    assert [(field.name, field.value) for field in form.fields[:2]] == [("y", at("C1:C26")), ("x", at("A1:B26"))]
    assert {field.name for field in form.fields[2:]} == set(REPORT_OPTIONS)
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y, "transform", "ln", "exclude", [10, 23]))


def test_cancel_ends_an_action_with_no_message(deliveries):
    assert (deliveries.run(add_report(), None), deliveries.added) == ("", [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [({"y": ""}, "y is empty"), ({"x": "cases"}, "x must be cells"), ({"lags": "2"}, "errors='newey-west'")],
)
def test_a_bad_form_gets_a_message_in_the_hosts_spelling(deliveries, changes, message):
    assert message in deliveries.run(add_report(), changes)


def test_a_new_option_gets_a_field_unasked():
    assert option_fields(REPORT_OPTIONS | {"new": flag("Help.")}, {})[-1].section == OTHER


@pytest.mark.parametrize(
    ("changes", "replies", "options"), [({}, [False], ["exclude", 10]), ({"hidden": "keep"}, [], [])]
)
def test_report_asks_about_hidden_rows_unless_it_is_told(deliveries, changes, replies, options):
    deliveries.hidden_rows = [10]
    assert deliveries.run(add_report(), changes, *replies) == ""
    assert says(deliveries, xlreg.call("REG.EQUATION", X, Y, *options))


@pytest.mark.parametrize(
    ("name", "changes", "formula"),
    [
        ("ANOVA", {"level": "95%", "terms": " "}, "=REG.ANOVA(A1:B26, C1:C26)"),
        (
            "COEF",
            {"exclude": "4, 9", "labels": "false"},
            '=REG.COEF(A1:B26, C1:C26, "exclude", {4,9}, "labels", FALSE)',
        ),
        ("PREDICT", {"x": at("A1:A26"), "new_x": "7.5"}, "=REG.PREDICT(A1:A26, C1:C26, 7.5)"),
        ("EFFECTS", {"ss": "sequential"}, '=REG.EFFECTS(A1:B26, C1:C26, "ss", "sequential")'),
    ],
)
def test_insert_formula_writes_what_was_chosen(deliveries, name, changes, formula):
    assert deliveries.run(insert_formula(Host(), name), changes, ACCEPT) == ""
    assert list(deliveries.arrays.values()) == [formula]


@pytest.mark.parametrize("top", [1, 2])
def test_without_unions_terms_pick_the_columns(deliveries, top):
    changes = {"y": at(f"B{top}:B26"), "x": at(f"C{top}:C26", f"A{top}:A26")}
    assert deliveries.run(insert_formula(Host(), "RSQ"), changes, ACCEPT) == ""
    assert deliveries.cells[at("E1")[0]] == pytest.approx(xlreg.call("REG.RSQ", DELIVERY, "distance"))


def test_a_column_that_an_option_claims_is_no_predictor_of_the_formula():
    weights = [1 + row % 3 for row in range(25)]
    spreadsheet = Spreadsheet([[w, *row] for w, row in zip(["w", *weights], DELIVERY, strict=True)])
    wanted = xlreg.call("REG.RSQ", X, Y, "weights", weights)
    for cell, given in (("G1", "w"), ("G2", at("A1:A26"))):
        spreadsheet.selection = at("A1:D26")
        assert spreadsheet.run(insert_formula(Host(), "RSQ"), {"weights": given}, at(cell)) == ""
        assert spreadsheet.cells[at(cell)[0]] == pytest.approx(wanted)


def test_replicates_that_were_proposed_are_in_the_formula():
    spreadsheet = Spreadsheet([["dose", "OD 1", "OD 2"], *([x, 2 * x + x % 3, 2 * x + x % 2] for x in (1, 2, 4, 5, 9))])
    assert spreadsheet.run(insert_formula(Host(), "RSQ"), {}, ACCEPT) == ""
    assert list(spreadsheet.arrays.values()) == ['=REG.RSQ(A1:A6, B1:C6, "replicates", TRUE)']


def test_without_unions_terms_never_name_other_columns(deliveries):
    changes = {"y": at("B2:B26"), "x": at("A2:A26", "C2:C26"), "terms": "x1 + x2"}
    assert "other columns" in deliveries.run(insert_formula(Host(), "RSQ"), changes)


def test_insert_formula_overwrites_nothing_unasked(deliveries):
    deliveries.put(at("G3")[0], [["mine"]])
    assert deliveries.run(insert_formula(Host(), "COEF"), {}, at("E1"), at("E1048575"), at("E5")) == ""
    assert "not all empty" in deliveries.asked[2].prompt and "off the sheet" in deliveries.asked[3].prompt
    (cells,) = deliveries.arrays
    deliveries.run(insert_formula(Host(), "RSQ"), {"x": at("A1:B26"), "y": at("C1:C26")}, at("F6"), at("E5"), False)
    assert deliveries.asked[-1].question == f"Replace what is in {cells.on(None)}?"
    assert (list(deliveries.arrays), deliveries.cells[at("G3")[0]]) == ([cells], "mine")


def test_a_formula_that_would_fail_is_not_inserted(deliveries):
    assert "cases" in deliveries.run(insert_formula(Host(), "COEF"), {"terms": "casse"})
    assert not deliveries.arrays


@pytest.mark.parametrize("name", examples())
def test_each_example_has_room_for_its_formulas(name):
    spreadsheet = Spreadsheet()
    assert spreadsheet.run(open_example(Host(), name)) == ""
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
    modules = "report, insert, examples, reenter, selfcheck, values, plain, conversation"
    script = f"import sys; sys.modules['lxml'] = None; from xlreg.actions import {modules}"
    subprocess.run([sys.executable, "-c", script], check=True)
