"""The ribbon's buttons: the built add-in's VBA, with Python's actions."""

import shutil

import openpyxl
import pytest
from pyopenvba.apps.excel import _model as model
from pyopenvba.interpreter._values import error

import xlreg
from tests.excel.conftest import about
from tests.excel.host import ACCEPT, CANCEL, NO, YES, Excel, plain
from tests.excel.marshalling import cannot_start
from xlreg.actions import selfcheck
from xlreg.actions.examples import example_path, examples
from xlreg.errors import NA
from xlreg.examples import CALIBRATION, DELIVERY
from xlreg.files.book import open_book
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.ribbon_actions import proceed
from xlreg.hosts.excel.selfcheck import CHECKS

X, Y = [row[:2] for row in DELIVERY], [row[2] for row in DELIVERY]
EQUATION = xlreg.call("REG.EQUATION", X, Y)


@pytest.fixture
def deliveries(addin):
    return Excel(addin).new(DELIVERY)


def sheet_names(excel):
    return [sheet.name for sheet in excel.sheets()]


def cells(excel, sheet):
    return [cell for row in excel.sheet(sheet).rows() for cell in row if cell is not None]


def says(excel, sheet, text):
    return any(text in str(cell) for cell in cells(excel, sheet))


def proposed(excel):
    return [default.replace("$", "") for _, default in excel.prompts]


def state(excel):
    application = excel.application
    books = [book.name for book in excel.workbooks()]
    return (
        application.screen_updating,
        application.enable_events,
        application.display_alerts,
        excel.macro_security,
        books,
    )


def test_report_adds_the_sheet_that_the_batch_writes(addin, tmp_path):
    path = shutil.copy(example_path("delivery_time"), tmp_path)
    excel = Excel(addin)
    excel.open_workbook(path)
    before = state(excel)
    assert excel.click("report", ACCEPT, ACCEPT) == []
    assert proposed(excel) == ["C1:C26", "A1:B26"]
    assert (sheet_names(excel), state(excel)) == (["Data", "Check", "Regression"], before)

    (tmp_path / "ribbon.xlsx").write_bytes(excel.copied[0])
    ribbon, batch = (
        openpyxl.load_workbook(p)["Regression"] for p in (tmp_path / "ribbon.xlsx", xlreg.report(path).output)
    )
    numbers = [[cell for row in sheet.values for cell in row if isinstance(cell, float)] for sheet in (ribbon, batch)]
    assert numbers[0] == numbers[1] and len(numbers[0]) > 300
    assert len(ribbon._charts) == len(batch._charts) > 3


def test_report_replaces_no_sheet(deliveries):
    deliveries.sheet().sheet.vba_set("Name", "regression")
    deliveries.click("report", ACCEPT, ACCEPT)
    assert sheet_names(deliveries) == ["regression", "Regression 2"]
    assert deliveries.sheet(1).rows() == DELIVERY


@pytest.mark.parametrize(
    ("rows", "selection", "y", "x"),
    [
        (DELIVERY, "B2:C27", "C2:C27", "B2:B27"),
        (DELIVERY, "D2:D27,B2:B27", "B2:B27", "D2:D27"),
        (DELIVERY, "B:D", "D2:D27", "B2:C27"),
        (DELIVERY, "H40", "D2:D27", "B2:C27"),
        ([["Trips", None, None], *DELIVERY[:9], [None] * 3, *DELIVERY[9:]], "C20", "D3:D29", "B3:C29"),
        ([*DELIVERY, *[[None] * 3] * 3, *DELIVERY], "C40", "D31:D56", "B31:C56"),
    ],
)
def test_the_proposal_comes_from_the_selection_or_the_table_around_it(addin, rows, selection, y, x):
    excel = Excel(addin).new(rows, at="B2")
    excel.range(selection).Select()
    assert excel.click("report", ACCEPT, CANCEL) == []
    assert (proposed(excel), sheet_names(excel)) == ([y, x], ["Sheet1"])


def test_a_sheet_of_any_name_is_read_and_named_in_a_formula(deliveries):
    deliveries.do(
        'ActiveSheet.Name = "Kim\'s data!": Worksheets.Add(, ActiveSheet).Name = "Fit": Worksheets(1).Activate'
    )
    assert deliveries.click("insert RSQ", ACCEPT, ACCEPT, "Fit!B2") == []
    assert deliveries.sheet("Fit").formula("B2") == "=REG.RSQ('Kim''s data!'!A1:B26, 'Kim''s data!'!C1:C26)"


def test_a_forecast_of_one_column_asks_for_no_x(addin):
    excel = Excel(addin).new([["sales"], *([100 + 3 * month + month % 5] for month in range(24))])
    excel.set("ahead", "3")
    assert excel.click("report", ACCEPT) == []
    assert says(excel, "Regression", "trend()")


def test_a_report_of_the_ribbon_gives_advice_for_the_ribbon(deliveries):
    deliveries.click("report", ACCEPT, ACCEPT)
    assert says(deliveries, "Regression", "in the ribbon's Terms box") and not says(deliveries, "Regression", '"terms"')


def test_advice_names_the_ribbons_controls(deliveries):
    deliveries.set("lags", "2")
    assert deliveries.click("report") == ["""lags has a meaning only with "newey-west" in the ribbon's Errors box."""]


def test_report_reads_a_protected_sheet(deliveries):
    deliveries.do("ActiveSheet.Protect")
    assert deliveries.click("report", ACCEPT, ACCEPT) == []
    assert says(deliveries, "Regression", EQUATION)


def test_another_y_changes_the_proposed_x(deliveries):
    deliveries.click("report", "B1:B26", ACCEPT)
    assert proposed(deliveries)[1] == "A1:A26,C1:C26"
    assert says(deliveries, "Regression", xlreg.call("REG.EQUATION", DELIVERY, "distance"))


@pytest.mark.parametrize(
    "options",
    [
        {"intercept": False, "level": "99%"},
        {"terms": "cases + cases^2", "weights": "1/y", "transform": "ln", "errors": "HC3"},
    ],
)
def test_the_controls_set_the_model(deliveries, options):
    deliveries.set("terms", "to be replaced")
    for name, value in {"terms": "", **options}.items():
        deliveries.set(name, value)
    assert deliveries.click("report", ACCEPT, ACCEPT) == []
    assert all(name in deliveries.prompts[0][0] for name in options)
    assert xlreg.fit(X, Y, **options).coef()["Upper " + options.get("level", "95%")][-1] in cells(
        deliveries, "Regression"
    )


def test_a_control_shows_what_was_set_or_its_default(deliveries):
    deliveries.set("intercept", False)
    deliveries.set("level", "90%")
    assert deliveries.shown_on("XlregGetPressed", "intercept", "TRUE") is False
    assert deliveries.shown_on("XlregGetText", "level", "95%") == "90%"
    assert deliveries.shown_on("XlregGetText", "errors", "classical") == "classical"


def test_weights_predictions_and_calibrations_are_picked_with_the_mouse(addin):
    excel = Excel(addin).new(CALIBRATION)
    weights = [1 / row[0] for row in CALIBRATION[1:]]
    excel.put("E2", [[weight, 7, 0.3, 0.31] for weight in weights])
    for name, value in {"weights": "Pick cells", "predict": "Pick cells", "calibrate": "Pick cells"}.items():
        excel.set(name, value)
    assert excel.click("report", ACCEPT, ACCEPT, "E2:E13", "F2", "G2:H2") == []
    fit = xlreg.fit(CALIBRATION, "absorbance", weights=weights)
    assert {fit.predict(7)["Fitted"][0], fit.calibrate([[0.3, 0.31]])["Estimate"][0]} <= set(cells(excel, "Regression"))


@pytest.mark.parametrize(("answer", "options"), [(YES, []), (NO, ["exclude", 10])])
def test_report_asks_about_rows_that_a_filter_hides(deliveries, answer, options):
    deliveries.do('Range("A1:C26").AutoFilter 1, "<30"')
    (question,) = deliveries.click("report", ACCEPT, ACCEPT, answer)
    assert "1 of the rows" in question
    assert says(deliveries, "Regression", xlreg.call("REG.EQUATION", X, Y, *options))


def test_bad_data_and_a_bad_option_get_their_message(deliveries):
    before = state(deliveries)
    deliveries.put("B7", [["12o"]])
    assert "Sheet1!B7" in deliveries.click("report", "C1:C26", "A1:B26")[0]
    deliveries.set("level", "5%")
    assert "level must be" in deliveries.click("report")[0]
    assert (state(deliveries), sheet_names(deliveries)) == (before, ["Sheet1"])


@pytest.mark.parametrize("python_dies", [False, True])
def test_excels_state_is_restored_after_a_failure(deliveries, monkeypatch, python_dies):
    def fail(sheets, after):
        assert not deliveries.application.screen_updating
        if python_dies:
            next(iter(deliveries.servers.values())).end()
        deliveries.start_server = cannot_start
        raise error(1004, "Copy method failed")

    deliveries.application.display_alerts = False
    before = state(deliveries)
    monkeypatch.setattr(model.Sheets._vba_members["copy"], "getter", fail)
    (message,) = deliveries.click("report", ACCEPT, ACCEPT)
    assert ("xlreg doctor" if python_dies else "Copy method failed") in message
    assert state(deliveries)[:-1] == before[:-1] and (python_dies or state(deliveries) == before)


def test_a_python_that_was_restarted_on_the_way_says_so():
    assert "once more" in proceed("an old key", "done", None)[1]


@pytest.mark.parametrize("change", ["book.csv", "book.xls", "protect"])
def test_a_workbook_that_cannot_take_the_sheet_gets_a_new_one_beside_it(deliveries, change):
    book = deliveries.workbook
    if change == "protect":
        deliveries.do("ActiveWorkbook.Protect , True")
    else:
        book.name = change
    assert "new workbook" in deliveries.click("report", ACCEPT, ACCEPT)[0]
    assert len(book.sheets_) == 1 and says(deliveries, "Regression", EQUATION)


def test_a_button_with_no_workbook_says_so(addin):
    assert "Open a workbook" in Excel(addin).click("report")[0]


@pytest.mark.parametrize(
    ("name", "replies", "formula"),
    [
        ("ANOVA", [ACCEPT, ACCEPT], '=REG.ANOVA(A1:B26, C1:C26, "intercept", FALSE, "level", 0.99)'),
        ("PREDICT", [ACCEPT, "A1:A26,B1:B26", "A2:B3"], "=REG.PREDICT((A1:A26,B1:B26), C1:C26, A2:B3, "),
        ("HYPOTHESIS", [ACCEPT, ACCEPT, "cases = 1"], '=REG.HYPOTHESIS(A1:B26, C1:C26, "cases = 1", "'),
        ("ROLLING", [ACCEPT, ACCEPT, "10"], "=REG.ROLLING(A1:B26, C1:C26, 10, "),
        ("HELP", [""], "=REG.HELP()"),
    ],
)
def test_insert_formula_writes_it_beside_the_data(deliveries, name, replies, formula):
    deliveries.set("intercept", False)
    deliveries.set("level", "99")
    deliveries.set("errors", "classical")
    assert deliveries.click(f"insert {name}", *replies, ACCEPT) == []
    assert deliveries.range("E1").vba_get("Formula2").startswith(formula)


@pytest.mark.parametrize(
    "rows",
    [
        [
            ["trip", *DELIVERY[0]],
            *([f"t{i}", *row] for i, row in enumerate(DELIVERY[1:])),
            ["Total", 219, 10232, 559.6],
        ],
        [["Trips", None, None], [None] * 3, DELIVERY[0], ["n", "ft", "min"], *DELIVERY[1:]],
    ],
)
def test_an_untidy_table_gives_the_same_fit_by_both_buttons(addin, rows):
    excel = Excel(addin).new(rows)
    excel.range("B6").Select()
    excel.click("insert RSQ", ACCEPT, ACCEPT, "K1")
    assert excel.shown("K1") == xlreg.call("REG.RSQ", X, Y)
    excel.click("report", ACCEPT, ACCEPT)
    assert says(excel, "Regression", EQUATION)


def test_text_in_an_inserted_formula_stays_text(deliveries):
    deliveries.put("A1", [['"),1+("']])
    assert deliveries.click("insert VALUE", ACCEPT, ACCEPT, 'p of "),1+("', ACCEPT) == []
    assert deliveries.sheet().formula("E1") == '=REG.VALUE(A1:B26, C1:C26, "p of ""),1+(""")'
    assert deliveries.shown("E1") == about(xlreg.call("REG.VALUE", X, Y, "p of cases"))


def test_insert_formula_falls_back_on_the_twin_and_asks_before_it_overwrites(deliveries):
    deliveries.knows_dotted_names = False
    deliveries.put("F5", [["mine"]])
    deliveries.click("insert EQUATION", ACCEPT, ACCEPT, "F5", NO)
    assert deliveries.shown("F5") == "mine"
    deliveries.click("insert EQUATION", ACCEPT, ACCEPT, "F5", YES)
    assert (deliveries.sheet().formula("F5"), deliveries.shown("F5")) == ("=REG_EQUATION(A1:B26, C1:C26)", EQUATION)


def test_insert_formula_asks_before_it_overwrites_a_formula_that_shows_nothing(deliveries):
    deliveries.formula('=""', "F5")
    assert deliveries.click("insert RSQ", ACCEPT, ACCEPT, "F5", NO) == ["Replace what is in F5?"]
    assert deliveries.sheet().formula("F5") == '=""'


def test_dotted_names_work_where_the_module_cannot_be_named(deliveries):
    deliveries.knows_dotted_names = False
    deliveries.click("names")
    assert len(deliveries.workbook.names_.entries) == len(CATALOGUE)
    assert deliveries.formula("=REG.EQUATION((A1:A26,B1:B26), C1:C26)") == EQUATION


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[pytest.mark.system] * (name != "calibration")) for name in examples()]
)
def test_an_example_opens_with_its_formulas_live(addin, name):
    excel, book = Excel(addin), open_book(example_path(name))
    assert excel.click(f"example {name}") == []
    for sheet in excel.sheets():
        stored = book.sheet(sheet.name)
        for column, values in enumerate(stored.columns, stored.left):
            for row, value in enumerate(values, stored.top):
                live = plain(sheet.sheet.Cells(row, column).Value2())
                assert value is None or live == about(value)
                if str(value).startswith("=REG."):
                    assert sheet.sheet.Cells(row + 1, column).vba_get("Formula2") == value


def test_a_copy_with_values_needs_no_xlreg_and_the_workbook_is_unchanged(deliveries, tmp_path):
    deliveries.put("A1", [["'=1+1", "'007"]])
    deliveries.put("A30", [["'=REG.COEF(A1:B26, C1:C26)"]])
    deliveries.click("names")
    deliveries.do('ActiveWorkbook.Names.Add "Fit", "=REG_RSQ(Sheet1!$A$2:$B$26,Sheet1!$C$2:$C$26)"')
    deliveries.do('Rows(3).Hidden = True: Range("A1:C26").AutoFilter 1, "<>3"')
    formulas = {"F1": '=REG.COEF(A1:B26, C1:C26, "header", TRUE)', "F7": "=ROWS(F1#)", "F8": "=Fit*2"}
    formulas["F9"] = '=G2&" REG.COEF("'
    formulas["F11"] = '=REG_VALUE({1;2;3}, {2;4;6}, "F")'
    formulas |= {"R30": "=SEQUENCE(2)", "S30": "=SUM(R30#)"}
    shown = {at: deliveries.formula(text, at) for at, text in formulas.items()}
    before = state(deliveries)

    assert "values: 4." in deliveries.click("values", str(tmp_path / "copy.xlsx"))[0]
    assert state(deliveries) == before and deliveries.range("F1").vba_get("Formula2") == formulas["F1"]
    assert [path.name for path in tmp_path.iterdir()] == ["copy.xlsx"]
    copy = openpyxl.load_workbook(tmp_path / "copy.xlsx")
    sheet = copy.active
    assert not copy.defined_names
    assert [cell.coordinate for row in sheet for cell in row if cell.data_type == "f"] == ["F9", "R30", "S30"]
    assert (sheet["F3"].value, sheet["F4"].value, sheet["F7"].value, sheet["F11"].value) == ("=1+1", "007", 4, NA.text)
    assert [sheet["G3"].value, sheet["F8"].value] == pytest.approx([shown["F1"][2][1], shown["F8"]], rel=1e-14)


def test_a_copy_with_values_replaces_no_file_unasked_and_leaves_none_after_a_failure(deliveries, tmp_path):
    path, target = deliveries.save(tmp_path / "book.xlsx"), tmp_path / "mine.xlsx"
    target.write_text("mine")
    deliveries.formula("=REG.RSQ(A1:B26, C1:C26)")
    deliveries.workbook.path = "https://example.org/synced"
    assert "other than" in deliveries.click("values", str(path))[0]
    deliveries.click("values", str(target), NO)
    deliveries.do("ActiveSheet.Protect")
    assert "protected" in deliveries.click("values", str(target), YES)[1]
    assert sorted(tmp_path.iterdir()) == [path, target] and target.read_text() == "mine"
    assert len(deliveries.workbooks()) == 1


def test_a_copy_with_values_is_of_the_workbooks_type(deliveries, tmp_path):
    deliveries.click("values", str(tmp_path / "copy.xlsm"))
    assert [path.name for path in tmp_path.iterdir()] == ["copy.xlsm.xlsx"]
    for name in ("book.csv", "book.xltx"):
        deliveries.workbook.name = name
        assert deliveries.click("values") == [f"Save {name} as a workbook first."]


def self_check(excel):
    assert excel.click("check") == []
    (title, *_), _, _, _, *rows = excel.sheet("Self-check").rows()
    return title, {row[0]: row[1:] for row in rows}


@pytest.mark.system
def test_self_check_passes(addin):
    excel = Excel(addin)
    title, rows = self_check(excel)
    count = 3 * (len(CATALOGUE) + len(selfcheck.KNOWN | selfcheck.KNOWN_WITH_ARRAYS)) + 1 + len(CHECKS)
    assert title == f"Self-check: {count} of {count} passed", rows
    assert len(excel.workbooks()) == 1


def test_self_check_shows_what_fails(addin, monkeypatch):
    excel = Excel(addin)
    excel.knows_dotted_names = False
    monkeypatch.setattr(selfcheck, "CATALOGUE", {"COEF": CATALOGUE["COEF"]})
    monkeypatch.setattr(selfcheck, "KNOWN", {"Wrong": ("=REG.SLOPE({1;2;3}, {2;4;6})", 2.01)})
    monkeypatch.setattr("xlreg.hosts.excel.selfcheck.TALL", 300)
    _, rows = self_check(excel)
    assert [rows[name][0] for name in CHECKS] == ["Pass"] * len(CHECKS)
    assert [verdict[:4] for verdict in rows["COEF"]] == ["Pass", "FAIL", "Pass"] and "#NAME?" in rows["COEF"][1]
    assert "gave 2.0 for 2.01" in rows["Wrong"][0]


def test_a_copy_with_values_of_a_download_keeps_its_mark(deliveries, tmp_path, monkeypatch):
    marked = []
    monkeypatch.setattr("xlreg.actions.values.copy_download_mark", lambda *paths: marked.append(paths))
    path = deliveries.save(tmp_path / "book.xlsx")
    deliveries.workbook.name, deliveries.workbook.path = path.name, str(tmp_path)
    deliveries.click("values", str(tmp_path / "copy.xlsx"))
    ((source, draft),) = marked
    assert (str(source).replace("\\", "/"), draft.parent) == (path.as_posix(), tmp_path)
