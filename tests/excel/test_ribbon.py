"""The ribbon's buttons: the built add-in's VBA, with Python's actions."""

import shutil

import openpyxl
import pytest
from pyopenvba.apps.excel import _model as model
from pyopenvba.interpreter._values import EMPTY, error

import xlreg
from tests.actions.user import CANCEL, OK, more
from tests.excel.conftest import about
from tests.excel.host import Excel, plain
from tests.excel.marshalling import cannot_start
from xlreg.actions import conversation, selfcheck
from xlreg.actions.examples import example_path, examples
from xlreg.errors import NA
from xlreg.examples import CALIBRATION, DELIVERY
from xlreg.files.book import open_book
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.buttons import CHECKS, proceed

X, Y = [row[:2] for row in DELIVERY], [row[2] for row in DELIVERY]
AT = "Put the result at"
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
    assert excel.click("report", OK) == []
    assert excel.user.shown()[:2] == ["time", "cases; distance"]
    assert (sheet_names(excel), state(excel)) == (["Data", "Check", "Regression"], before)

    (tmp_path / "ribbon.xlsx").write_bytes(excel.copied[0])
    ribbon, batch = (
        openpyxl.load_workbook(p)["Regression"] for p in (tmp_path / "ribbon.xlsx", xlreg.report(path).output)
    )
    numbers = [[cell for row in sheet.values for cell in row if isinstance(cell, float)] for sheet in (ribbon, batch)]
    assert numbers[0] == numbers[1] and len(numbers[0]) > 300
    assert len(ribbon._charts) == len(batch._charts) > 3


@pytest.mark.parametrize(("name", "task"), [("calibration", "samples"), ("forecasting", "comes next")])
def test_an_example_needs_only_ok_though_its_results_stand_beside_its_table(addin, name, task):
    excel = Excel(addin)
    excel.open_workbook(example_path(name))
    assert excel.click("report", OK) == []
    (form,) = excel.user.forms
    assert task in form.pages[form.chosen].title and "Regression" in sheet_names(excel)


def test_report_replaces_no_sheet(deliveries):
    deliveries.sheet().sheet.vba_set("Name", "regression")
    deliveries.click("report", OK)
    assert sheet_names(deliveries) == ["regression", "Regression 2"]
    assert deliveries.sheet(1).rows() == DELIVERY


@pytest.mark.parametrize(
    ("rows", "selection", "y", "x"),
    [
        (DELIVERY, "B2:C27", "distance", "cases"),
        (DELIVERY, "D2:D27,B2:B27", "B2:B27", "D2:D27"),
        (DELIVERY, "B:D", "time", "cases; distance"),
        (DELIVERY, "H40", "time", "cases; distance"),
        ([["Trips", None, None], *DELIVERY[:9], [None] * 3, *DELIVERY[9:]], "C20", "time", "cases; distance"),
        ([*DELIVERY, *[[None] * 3] * 3, ["a", "b", "c"], *DELIVERY[1:]], "C40", "c", "a; b"),
    ],
)
def test_the_proposal_comes_from_the_selection_or_the_table_around_it(addin, rows, selection, y, x):
    excel = Excel(addin).new(rows, at="B2")
    excel.range(selection).Select()
    assert excel.click("report", CANCEL) == []
    assert (excel.user.shown()[:2], sheet_names(excel)) == ([y, x], ["Sheet1"])


def test_a_sheet_of_any_name_is_read_and_named_in_a_formula(deliveries):
    deliveries.do(
        'ActiveSheet.Name = "Kim\'s data!": Worksheets.Add(, ActiveSheet).Name = "Fit": Worksheets(1).Activate'
    )
    assert deliveries.click("insert/RSQ", {AT: "Fit!B2"}) == []
    assert deliveries.sheet("Fit").formula("B2") == "=REG.RSQ('Kim''s data!'!A1:B26, 'Kim''s data!'!C1:C26)"


def test_a_forecast_of_one_column_asks_for_no_x(addin):
    excel = Excel(addin).new([["sales"], *([100 + 3 * month + month % 5] for month in range(24))])
    assert excel.click("report", {"page": "comes next", "Periods ahead": "3", "What to forecast": "sales"}) == []
    assert says(excel, "Regression", "sales")


def test_a_report_gives_advice_for_the_dialog(addin):
    excel = Excel(addin).new([["x", "y"], *([x, x * x + x % 3] for x in range(1, 21))])
    excel.click("report", {"page": "depend"})
    assert says(excel, "Regression", "(under More options)")


def test_no_dialog_writes_to_a_sheet_as_that_would_clear_undo(deliveries):
    assert deliveries.click("report", *more(level="99%"), CANCEL) == []
    assert deliveries.application._this_workbook.sheets_[0].UsedRange().Value2() is EMPTY
    assert deliveries.sheet().rows() == DELIVERY


def test_report_reads_a_protected_sheet(deliveries):
    deliveries.do("ActiveSheet.Protect")
    assert deliveries.click("report", OK) == []
    assert says(deliveries, "Regression", EQUATION)


def test_another_y_changes_the_proposed_x(deliveries):
    deliveries.click("report", {"pick": "y"}, "B1:B26", OK)
    assert deliveries.user.shown(1)[:2] == ["B1:B26", "cases; time"]
    assert says(deliveries, "Regression", xlreg.call("REG.EQUATION", DELIVERY, "distance"))


@pytest.mark.parametrize(
    "options",
    [
        {"intercept": False, "level": "99%"},
        {"terms": "cases + cases^2", "weights": "1/y", "transform": "ln", "errors": "HC3"},
    ],
)
def test_the_controls_set_the_model(deliveries, options):
    assert deliveries.click("report", *more(**{name: str(value) for name, value in options.items()}), OK) == []
    assert xlreg.fit(X, Y, **options).coef()["Upper " + options.get("level", "95%")][-1] in cells(
        deliveries, "Regression"
    )


def test_weights_predictions_and_calibrations_are_picked_with_the_mouse(addin):
    excel = Excel(addin).new(CALIBRATION)
    weights = [1 / row[0] for row in CALIBRATION[1:]]
    excel.put("E2", [[weight, 7, 0.3, 0.31] for weight in weights])
    picks = (
        {"pick": "weights"},
        "E2:E13",
        {"pick": "predict"},
        CANCEL,
        {"pick": "predict"},
        "F2",
        {"pick": "calibrate"},
        "G2:H2",
    )
    excel.range("A1:B13").Select()
    assert excel.click("report", {"page": "depend", "press": "More options"}, *picks, OK, OK) == []
    fit = xlreg.fit(CALIBRATION, "absorbance", weights=weights)
    assert {fit.predict(7)["Fitted"][0], fit.calibrate([[0.3, 0.31]])["Estimate"][0]} <= set(cells(excel, "Regression"))


@pytest.mark.parametrize(
    ("answer", "options"), [("Use all rows", []), ("Use the rows that are shown", ["exclude", 10])]
)
def test_report_asks_about_rows_that_a_filter_hides(deliveries, answer, options):
    deliveries.do('Range("A1:C26").AutoFilter 1, "<30"')
    assert deliveries.click("report", OK, answer) == []
    assert "1 hidden or filtered row" in deliveries.user.forms[1].message
    assert says(deliveries, "Regression", xlreg.call("REG.EQUATION", X, Y, *options))


def test_bad_data_and_a_bad_option_get_their_message(deliveries):
    before = state(deliveries)
    deliveries.put("B7", [["12o"]])
    assert "Sheet1!B7" in deliveries.click("report", {"y": "C1:C26", "x": "A1:B26"})[0]
    assert "level must be" in deliveries.click("report", *more(level="5%"), OK)[0]
    assert (state(deliveries), sheet_names(deliveries)) == (before, ["Sheet1"])


@pytest.mark.parametrize("python_dies", [False, True])
def test_excels_state_is_restored_after_a_failure(deliveries, monkeypatch, python_dies):
    def fail(sheets, after):
        assert not deliveries.application.screen_updating
        if python_dies:
            next(iter(deliveries.servers.values())).end()
        deliveries.start_server = cannot_start
        raise error(1004, "Copy method failed")

    monkeypatch.setattr(conversation, "_under_way", {})  # a Python that dies takes its actions with it
    deliveries.application.display_alerts = False
    before = state(deliveries)
    monkeypatch.setattr(model.Sheets._vba_members["copy"], "getter", fail)
    (message,) = deliveries.click("report", OK)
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
    assert "new workbook" in deliveries.click("report", OK)[0]
    assert len(book.sheets_) == 1 and says(deliveries, "Regression", EQUATION)


def test_a_button_with_no_workbook_says_so(addin):
    assert "Open a workbook" in Excel(addin).click("report")[0]


@pytest.mark.parametrize(
    ("name", "typed", "formula"),
    [
        ("ANOVA", OK, '=REG.ANOVA(A1:B26, C1:C26, "intercept", FALSE, "level", 0.99)'),
        ("PREDICT", {"x": "B1:B26,A1:A26", "New x": "A2:B3"}, "=REG.PREDICT((B1:B26,A1:A26), C1:C26, A2:B3, "),
        ("HYPOTHESIS", {"text": "cases = 1"}, '=REG.HYPOTHESIS(A1:B26, C1:C26, "cases = 1", "'),
        ("ROLLING", {"window": "10"}, "=REG.ROLLING(A1:B26, C1:C26, 10, "),
        ("HELP", OK, "=REG.HELP()"),
    ],
)
def test_insert_formula_writes_it_beside_the_data(deliveries, name, typed, formula):
    options = more(intercept="FALSE", level="99", errors="classical") if name != "HELP" else ()
    assert deliveries.click(f"insert/{name}", *options, typed) == []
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
    excel.click("insert/RSQ", {AT: "K1"})
    assert excel.shown("K1") == xlreg.call("REG.RSQ", X, Y)
    excel.click("report", OK)
    assert says(excel, "Regression", EQUATION)


def test_text_in_an_inserted_formula_stays_text(deliveries):
    deliveries.put("A1", [['"),1+("']])
    assert deliveries.click("insert/VALUE", {"name": 'p of "),1+("'}) == []
    assert deliveries.sheet().formula("E1") == '=REG.VALUE(A1:B26, C1:C26, "p of ""),1+(""")'
    assert deliveries.shown("E1") == about(xlreg.call("REG.VALUE", X, Y, "p of cases"))


def test_insert_formula_falls_back_on_the_twin_and_asks_before_it_overwrites(deliveries):
    deliveries.knows_dotted_names = False
    deliveries.put("F5", [["mine"]])
    deliveries.click("insert/EQUATION", {AT: "F5"}, CANCEL)
    assert deliveries.shown("F5") == "mine"
    deliveries.click("insert/EQUATION", {AT: "F5"}, "Replace")
    assert (deliveries.sheet().formula("F5"), deliveries.shown("F5")) == ("=REG_EQUATION(A1:B26, C1:C26)", EQUATION)


def test_insert_formula_asks_before_it_overwrites_a_formula_that_shows_nothing(deliveries):
    deliveries.formula('=""', "F5")
    assert deliveries.click("insert/RSQ", {AT: "F5"}) == ["Replace what is in F5?"]
    assert deliveries.sheet().formula("F5") == '=""'


@pytest.fixture
def reported(addin, tmp_path, monkeypatch):
    """Data, a report and one more sheet. The model cannot save a chart, so the copy is of the file that it opened."""
    path = xlreg.report(shutil.copy(example_path("delivery_time"), tmp_path)).output
    excel = Excel(addin)
    excel.open_workbook(path)
    excel.do('Worksheets.Add(, Worksheets("Regression")).Name = "Last": Worksheets("Regression").Range("Z1") = "old"')
    monkeypatch.setattr(model.Workbook._vba_members["savecopyas"], "getter", lambda _, to: shutil.copy(path, to))
    return excel


def test_refresh_puts_the_new_sheet_in_the_old_ones_place(reported):
    before = state(reported), sheet_names(reported)
    assert reported.click("refresh") == ['"Regression" is made again.']
    assert (state(reported), sheet_names(reported)) == before
    assert says(reported, "Regression", EQUATION) and "old" not in cells(reported, "Regression")


def test_a_refresh_that_fails_leaves_the_old_report_under_its_name(reported, monkeypatch):
    def fail(sheets, after):
        raise error(1004, "Copy method failed")

    before = state(reported), sheet_names(reported)
    monkeypatch.setattr(model.Sheets._vba_members["copy"], "getter", fail)
    assert reported.click("refresh") == ["Copy method failed"]
    assert (state(reported), sheet_names(reported)) == before and "old" in cells(reported, "Regression")


def test_refresh_deletes_nothing_from_a_workbook_whose_file_cannot_be_read(deliveries, monkeypatch):
    monkeypatch.setattr(model.Workbook._vba_members["savecopyas"], "getter", lambda *_: None)
    assert "no report to refresh" in deliveries.click("refresh")[0]
    deliveries.click("report", *more(level="99%"), OK)
    deliveries.put("Sheet1!A27", [[5, 100, 14]])
    assert "is kept" in deliveries.click("refresh")[0]
    assert says(deliveries, "Regression 2", "26 rows") and says(deliveries, "Regression 2", "Upper 99%")


def test_a_plan_is_added_as_a_sheet(addin):
    excel = Excel(addin).new()
    (advice,) = excel.click("plan", {"factors": "Temp: 150 to 200; Gas: A or B"}, OK)
    assert "press Report" in advice and excel.sheet("Runs").rows()[0][:4] == ["Run", "Temp", "Gas", "Result"]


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
    assert excel.click(f"example/{name}") == []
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
    deliveries.click("values", str(target), CANCEL)
    deliveries.do("ActiveSheet.Protect")
    assert "protected" in deliveries.click("values", str(target), "Replace")[0]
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
    monkeypatch.setattr("xlreg.hosts.excel.buttons.TALL", 300)
    _, rows = self_check(excel)
    assert [rows[name][0] for name in CHECKS] == ["Pass"] * len(CHECKS)
    assert [verdict[:4] for verdict in rows["COEF"]] == ["Pass", "FAIL", "Pass"] and "#NAME?" in rows["COEF"][1]
    assert "gave 2.0 for 2.01" in rows["Wrong"][0]


def test_a_copy_with_values_of_a_download_keeps_its_mark(deliveries, tmp_path, monkeypatch):
    marked = []
    monkeypatch.setattr("xlreg.actions.sharing.copy_download_mark", lambda *paths: marked.append(paths))
    path = deliveries.save(tmp_path / "book.xlsx")
    deliveries.workbook.name, deliveries.workbook.path = path.name, str(tmp_path)
    deliveries.click("values", str(tmp_path / "copy.xlsx"))
    ((source, draft),) = marked
    assert (str(source).replace("\\", "/"), draft.parent) == (path.as_posix(), tmp_path)
