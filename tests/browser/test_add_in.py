from datetime import date
from io import BytesIO

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table
from playwright.sync_api import expect

import xlreg
from tests.browser.add_in import AddIn
from tests.browser.driving import PATIENCE_MS
from tests.office import validator_errors
from xlreg.errors import CellError
from xlreg.examples import HELP_SHEET
from xlreg.files.book import Book
from xlreg.files.evaluate import evaluate
from xlreg.functions import CATALOGUE

pytestmark = pytest.mark.system

Y, X = "What to explain (y)", "What may explain it (x)"
BLANKS = [0, None, ""]
LINE = [("x", "y", "z"), (0, 1, 5), (1, 3, 2), (2, None, 7), (None, 7, 1), (4, 9, 4), (5, 11, 9)]  # y = 1 + 2x


@pytest.fixture(scope="module")
def add_in(browser, site, node_modules):
    started = AddIn(browser, site[1], node_modules)
    yield started
    started.page.close()


def workbook(rows, title="My data", **names):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append([None if cell == "" else cell for cell in row])
    for name, cells in names.items():
        book.defined_names[name] = DefinedName(name, attr_text=cells)
    return book


def natively(book, formula):
    book.save(content := BytesIO())
    result = evaluate(Book("book.xlsx", content.getvalue()), formula)
    rows = result if isinstance(result, list) else [[result]]
    return [
        [str(cell) if isinstance(cell, CellError) else "" if cell is None else cell for cell in row] for row in rows
    ]


def near(rows):
    return [
        [cell if isinstance(cell, str) else pytest.approx(cell, rel=1e-7, abs=1e-10) for cell in row] for row in rows
    ]


@pytest.mark.parametrize("blank", BLANKS)
def test_every_function_gives_the_engines_answer_with_blanks_in_its_data(add_in, blank):
    book = workbook(HELP_SHEET)
    book.active["A26"] = None
    formulas = [each.example for each in CATALOGUE.values()]
    add_in.open(book, blank=blank)
    for formula, rows in zip(formulas, add_in.results(*formulas), strict=True):
        assert rows == near(natively(book, formula)), formula


@pytest.mark.parametrize("gives_addresses", [True, False])
@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_is_no_zero_and_a_zero_is_no_blank(add_in, blank, gives_addresses):
    add_in.open(workbook(LINE), blank=blank, gives_addresses=gives_addresses)
    expected = {
        "=REG.SLOPE(A1:A7, B1:B7)": 2,
        "=REG.VALUE('My data'!A1:A7, B1:B7, \"Observations\")": 4,
        '=REG.INTERCEPT(A1:A7, B1:B7, "through", B4)': 1,
        '=REG.INTERCEPT(A1:A7, B1:B7, "through", A2)': 0,
        '=REG.INTERCEPT(A1:A7, B1:B7, "through", 0)': 0,
        "=REG.SLOPE({0;1;2}, {0;3;6})": 3,
        "=REG.SLOPE(CHOOSE(1, A2:A3), B2:B3)": 2,
        "=REG.SLOPE({1,2,3,4}, {2,4,#N/A,8})": 2,
    }
    assert add_in.results(*expected) == [near([[answer]]) for answer in expected.values()]


@pytest.mark.parametrize("blank", BLANKS)
def test_a_blank_in_a_computed_array_is_left_out_or_refused(add_in, blank):
    add_in.open(workbook(LINE, ys="'My data'!$B$1:$B$7"), blank=blank)
    for (row,) in add_in.results("=REG.SLOPE(A1:A7, CHOOSE(1, B1:B7))", "=REG.SLOPE(A1:A7, CHOOSE(1, ys))"):
        if blank == 0:
            assert row[0] == "#VALUE!" and "Argument 2 holds a 0 that may be an empty cell" in row[1]
        else:
            assert row == pytest.approx([2])


def test_a_whole_column_ends_where_the_data_does(add_in):
    add_in.open(workbook(LINE))
    assert add_in.results("=REG.SLOPE(A:A, B1:B7)") == [near([[2]])]


def test_part_of_a_union_is_never_taken_for_the_whole(add_in):
    add_in.open(workbook(LINE, both="'My data'!$A$1:$A$7,'My data'!$C$1:$C$7", alias="both", one="'My data'!$A$1:$A$7"))
    *refused, plain = add_in.results(*(f"=REG.COEF({x}, B1:B7)" for x in ("(A1:A7,C1:C7)", "both", "alias", "one")))
    for ((error, cause),) in refused:
        assert error == "#VALUE!" and "several parts" in cause
    assert plain[2][:2] == ["x", pytest.approx(2)]


def test_errors_come_and_go_as_errors(add_in):
    add_in.open(workbook([("x", "y"), (1, 2), (2, "#DIV/0!"), (3, 6), (4, 9)]))
    alone, table = add_in.results("=REG.SLOPE(A1:A5, B1:B5)", "=REG.COEF(A1:A5, B1:B5)")
    assert alone == table
    assert table[0][0] == "#VALUE!" and "B3" in table[0][1]


@pytest.mark.parametrize("epoch", [WINDOWS_EPOCH, MAC_EPOCH])
def test_dates_and_tables_are_read_from_the_sheet(add_in, epoch):
    days = [(date(2024, 1, day), day * day) for day in range(1, 8)]
    book = workbook([("day", "sales"), *days, ("Sum", 999)])
    book.epoch = epoch
    book.active.add_table(Table(displayName="Sales", ref="A1:B9", totalsRowCount=1))
    formulas = ["=REG.EXPLAIN(Sales[day], Sales[sales])", "=REG.CHECK(A1:A9, B1:B9)"]
    add_in.open(book)
    assert add_in.results(*formulas) == [near(natively(book, formula)) for formula in formulas]


def test_a_hundred_formulas_at_once_do_not_overflow_excels_queue(add_in):
    add_in.open(workbook([(row, 3 * row) for row in range(1, 104)]))
    formulas = [f"=REG.SLOPE(A{row}:A{row + 2}, B{row}:B{row + 2})" for row in range(1, 101)]
    assert add_in.results(*formulas) == [near([[3]])] * 100


def test_formulas_that_calculate_together_share_their_requests(add_in):
    add_in.open(delivery())
    add_in.results("=REG.SLOPE(A1:A26, C1:C26)")
    alone = add_in.host.requests
    add_in.results(*["=REG.SLOPE(A1:A26, C1:C26)"] * 30)
    assert alone <= 7 and add_in.host.requests - alone <= 30


@pytest.mark.parametrize(("unanswered", "shown"), [(1, 2), (2, "#VALUE!")])
def test_a_read_that_never_returns_is_tried_once_more_and_then_given_up(add_in, unanswered, shown):
    add_in.open(workbook(LINE))
    add_in.host.unanswered = unanswered
    add_in.page.evaluate("window.hurried = true")
    (((first, *cause),),) = add_in.results("=REG.SLOPE(A1:A7, B1:B7)")
    add_in.page.evaluate("window.hurried = false")
    assert [[first]] == near([[shown]]) and all("no answer" in text for text in cause)


def test_a_name_still_works_while_another_workbook_is_in_front(add_in):
    excel = add_in.open(workbook(LINE, xs="'My data'!$A$1:$A$7"))
    for excel.is_behind in (False, True):
        assert add_in.results("=REG.SLOPE(xs, B1:B7)") == [near([[2]])]


def test_excel_on_the_web_may_fetch_the_functions_from_its_own_origin(browser, site):
    page = browser.new_page()
    page.goto(site[1].replace("127.0.0.1", "localhost") + "NOTICE.txt")
    fetch = "url => fetch(url).then(reply => reply.ok, () => false)"
    assert [page.evaluate(fetch, site[1] + name) for name in ("functions.json", "NOTICE.txt")] == [True, False]
    page.close()


def delivery():
    return workbook(row[:3] for row in HELP_SHEET[:26])


def test_report_adds_a_sheet_with_its_charts(add_in):
    excel = add_in.open(delivery())
    add_in.press("Report")
    assert add_in.page.get_by_label(Y, exact=True).input_value() == "time"
    add_in.press("OK")
    assert add_in.outcome() == ""
    report = excel.worksheets.get_item("Regression")
    assert any(value == pytest.approx(1.6159072, rel=1e-7) for value in report.stored.values())
    assert len(report.charts) > 3


def test_on_the_web_the_report_still_ends_with_its_charts(add_in, tmp_path):
    excel = add_in.open(delivery())
    add_in.press("Report", "OK")
    assert add_in.outcome() == ""
    wanted = len(excel.worksheets[1].charts)

    excel = add_in.open(delivery(), on_web=True)
    add_in.press("Report", "OK")
    assert add_in.outcome() == ""
    charts = excel.worksheets[1].charts
    assert len(charts) == wanted
    assert all(chart.title.text and chart.plot_visible_only is False for chart in charts)
    (chart,) = (chart for chart in charts if chart.title.text == "Residuals against cases")
    points = [series for series in chart.series if series.marker_style in ("Circle", "Diamond")]
    assert [series.name for series in points] == ["Data", "Unusual row"]
    plotted = [x for series in points for (x,) in series.x_axis_values[0].values]
    assert sorted(plotted) == sorted(row[0] for row in HELP_SHEET[1:26])
    (tmp_path / "bare.xlsx").write_bytes(excel.inserted)
    assert validator_errors(tmp_path / "bare.xlsx") == []


def test_report_asks_about_hidden_rows_and_keeps_what_was_typed_after_a_failure(add_in):
    book = delivery()
    book.active.row_dimensions[10].hidden = True
    excel = add_in.open(book)
    add_in.press("Report", "More options")
    add_in.fill("Terms", "cases")
    add_in.page.get_by_label("More options").select_option("Uncertainty")
    add_in.fill("Level", "5%")
    add_in.press("OK", "OK")
    add_in.page.get_by_text("level must be").first.wait_for()
    add_in.press("More options")
    assert add_in.page.get_by_label("Terms", exact=True).input_value() == "cases"
    add_in.page.get_by_label("More options").select_option("Uncertainty")
    add_in.fill("Level", "")
    add_in.page.keyboard.press("Enter")
    add_in.page.get_by_label(Y, exact=True).press("Enter")
    add_in.page.get_by_text("Back").wait_for()
    add_in.press("Use the rows that are shown")
    assert add_in.outcome() == ""
    assert any("24 rows used" in str(value) for value in excel.worksheets[1].stored.values())


def test_report_proposes_no_hidden_column_and_takes_the_selection(add_in):
    book = delivery()
    book.active.column_dimensions["B"].hidden = True
    excel = add_in.open(book)
    add_in.press("Report")
    assert add_in.page.get_by_label(X, exact=True).input_value() == "cases"
    excel.selection = [excel.worksheets[0].get_range("A1:B26")]
    add_in.press(f"Use selection for {X}")
    expect(add_in.page.get_by_label(X, exact=True)).to_have_value("A1:B26", timeout=PATIENCE_MS)
    add_in.press("Cancel")
    assert add_in.outcome() == ""


def test_a_plan_is_added_as_a_sheet(add_in):
    excel = add_in.open(workbook([("Temp", 150, 200), ("Gas", "A", "B")]))
    add_in.press("Plan an experiment", "OK")
    add_in.page.get_by_text("Which design?").wait_for()
    add_in.press("OK")
    assert add_in.outcome() == ""
    assert excel.worksheets.get_item("Runs").get_range("A1:D1").values == [["Run", "Temp", "Gas", "Result"]]


@pytest.mark.parametrize(("gives_its_file", "names"), [(True, []), (False, ["Regression 2"])])
def test_refresh_replaces_a_report_only_if_excel_gives_the_file(add_in, tmp_path, gives_its_file, names):
    delivery().save(tmp_path / "data.xlsx")
    path = xlreg.report(tmp_path / "data.xlsx").output
    book = openpyxl.load_workbook(path, data_only=True)
    book.create_sheet("Last")
    excel = add_in.open(book)
    old = excel.worksheets[1]
    add_in.page.evaluate("bytes => window.workbookFile = bytes", list(path.read_bytes()) if gives_its_file else None)
    add_in.press("Refresh")
    assert add_in.outcome() == ""
    assert [sheet.name for sheet in excel.worksheets] == ["My data", "Regression", "Last", *names]
    assert (excel.worksheets[1] is not old) == gives_its_file


def test_insert_formula_enters_a_live_formula(add_in):
    excel = add_in.open(delivery())
    add_in.press("Insert formula")
    add_in.page.get_by_label("Insert formula").select_option("REG.COEF")
    add_in.press("OK")
    add_in.fill("Put the result at", "F2")
    add_in.press("OK")
    assert add_in.outcome() == ""
    sheet = excel.worksheets[0]
    assert sheet.formulas == {(2, 6): "=REG.COEF(A1:B26, C1:C26)"}
    assert sheet.get_range("F4:G4").values == near([["cases", 1.61590721]])


def test_cancel_changes_nothing(add_in):
    excel = add_in.open(delivery())
    add_in.press("Report")
    add_in.page.get_by_label(Y, exact=True).press("Escape")
    assert add_in.outcome() == ""
    assert len(excel.worksheets) == 1


def test_formulas_that_another_add_in_saved_are_entered_again(add_in):
    excel = add_in.open(workbook(LINE))
    excel.worksheets[0].formulas[2, 5] = "=[1]!REG_SLOPE(A1:A7, B1:B7)"
    excel.worksheets[0].stored[2, 5] = "#NAME?"
    add_in.press("Enter formulas again")
    assert add_in.outcome() == ""
    assert excel.worksheets[0].stored[2, 5] == pytest.approx(2)


def test_self_check_passes_and_leaves_no_sheet_behind(add_in):
    excel = add_in.open(delivery(), on_web=True)
    add_in.press("Self-check")
    assert add_in.outcome(patience=300_000) == ""  # office.js holds each of a hundred answers back for up to 0.5 s
    verdicts = dict(excel.created[0].active.iter_rows(min_row=5, max_col=2, values_only=True))
    assert {name: verdict for name, verdict in verdicts.items() if verdict != "Pass"} == {}
    assert verdicts.keys() > {*CATALOGUE, "Report", "A range in several parts", "60 formulas at once"}
    assert [sheet.name for sheet in excel.worksheets] == ["My data"]


def test_self_check_never_works_on_a_sheet_of_the_users(add_in):
    excel = add_in.open(workbook(LINE, title="xlreg check"))
    add_in.press("Self-check")
    assert "already" in add_in.outcome()
    assert len(excel.worksheets) == 1 and not excel.worksheets[0].formulas
