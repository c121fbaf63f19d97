"""The Regression menu and toolbar, driven with the mouse and the keyboard."""

from datetime import date
from zipfile import ZipFile

import openpyxl
import pytest
from com.sun.star.awt import Rectangle
from com.sun.star.util import Date

import xlreg
from tests.calc.office.driver import until
from tests.calc.office.expected import expected, near
from xlreg.actions.examples import examples
from xlreg.errors import NA
from xlreg.examples import HELP_SHEET
from xlreg.functions import CATALOGUE

pytestmark = pytest.mark.system


def cells_of(sheet):
    cursor = sheet.createCursor()
    cursor.gotoEndOfUsedArea(True)
    cursor.gotoStartOfUsedArea(True)
    return [cell for row in cursor.getDataArray() for cell in row if cell != ""]


def charts_of(sheet):
    """Where each is anchored, and the names of its series."""
    found = []
    for shape in sheet.DrawPage:
        kinds = [kind for system in shape.Model.FirstDiagram.CoordinateSystems for kind in system.ChartTypes]
        parts = [part for kind in kinds for series in kind.DataSeries for part in series.DataSequences]
        names = [part.Label.Data[0] if part.Label else None for part in parts if part.Values.Role == "values-y"]
        assert all(len(part.Values.Data) for part in parts)
        found.append((shape.Anchor.AbsoluteName, names if shape.Model.HasLegend else []))
    return found


def report(book, screen, **typed):
    """Gives the sheet that was added."""
    done = screen.command(book, "report")
    screen.wait_for("Report")
    if typed:
        screen.press("How does y depend on x?")
        until(lambda: "y" in screen.fields())
    for name, text in typed.items():
        screen.set_options("Model", Curve=text) if name == "curve" else screen.fill(name, text)
    screen.finish(done)
    return book.document.Sheets[-1]


def test_report_with_cells_picked_by_mouse(office, window, screen, tmp_path):
    screen.maximize(window)
    screen.press("Report")
    screen.wait_for("Report")
    assert [screen.fields()[name].Text for name in "yx"] == ["time", "cases; distance; walk"]
    screen.picture("report-dialog")
    screen.pick(0, window, "B1", "B26")
    assert [screen.fields()[name].Text for name in "yx"] == ["B1:B26", "cases; time; walk"]
    screen.pick(0, window, "C1", "C26")
    screen.pick(1, window, "A1", "A26")
    screen.set_options("Uncertainty", Level="99%")
    screen.press("OK")
    screen.until_in_view(window, "Regression")
    screen.picture("report")

    sheet = window.document.Sheets[1]
    slope = expected('=REG.COEF(A1:A26,C1:C26,"level",0.99)')[2]
    assert all(near(figure) in cells_of(sheet) for figure in slope[1:7])
    charts = charts_of(sheet)
    names = [name for _, names in charts for name in names]
    assert len(charts) > 2 and names and all(isinstance(name, str) and name in cells_of(sheet) for name in names)
    for suffix in (".xlsx", ".ods"):
        assert charts_of(office.open(window.save(tmp_path / f"report{suffix}")).document.Sheets[1]) == charts

    # Calc can draw a chart lower than it says it is, and over the cells below.
    chart = sheet.DrawPage[0]
    row = next(row for row in range(100) if chart.Position.Y + chart.Size.Height - 10 < sheet[row, 1].Position.Y)
    sheet[row, 1].CellBackColor = 0xFF0000
    assert screen.picture("report-marked").getpixel(screen.cell(window, f"B{row + 1}")) == (255, 0, 0)


@pytest.mark.parametrize("typed", [{"x": "A1:A26", "y": "D1:D26"}, {"x": "A1:A26", "curve": "power"}])
def test_the_report_of_another_model_arrives_whole(office, window, screen, typed, tmp_path):
    """As the command line writes it, for a logistic model and for a curve."""
    screen.maximize(window)
    data, typed = window.save(tmp_path / "trips.xlsx"), {"y": "C1:C26"} | typed
    sheet = report(window, screen, **typed)
    screen.picture(f"report-{typed.get('curve', 'logistic')}")
    xlreg.report(data, output=tmp_path / "whole.xlsx", **typed)
    whole = office.open(tmp_path / "whole.xlsx").document.Sheets[1]
    assert charts_of(sheet) == charts_of(whole) != []
    (printed,), (right,) = sheet.getPrintAreas(), whole.getPrintAreas()
    assert printed.EndRow == pytest.approx(right.EndRow, abs=1)  # the command line adds a row with its command
    figures = [[cell for cell in cells_of(each) if not isinstance(cell, str)] for each in (sheet, whole)]
    assert figures[0] == pytest.approx(figures[1])
    (formula,) = [cell for cell in cells_of(sheet) if str(cell).startswith("=REG.")]
    assert formula.startswith("=REG.SUMMARY($Sheet1.A1:A26;")


def test_cells_are_picked_on_another_sheet(window, screen):
    window.document.Sheets.insertNewByName("New; v1.0", 1)
    window.document.Sheets[1]["A1:A2"].setDataArray([[12], [13]])
    screen.maximize(window)
    screen.command(window, "insert/FORECAST")
    screen.wait_for("REG.FORECAST")
    screen.fill("x", "A1:A26")
    screen.press("Pick", 2)
    screen.wait_for("Drag over")
    window.document.CurrentController.setActiveSheet(window.document.Sheets[1])
    screen.drag(screen.cell(window, "A1"), screen.cell(window, "A2"))
    screen.wait_for("REG.FORECAST")
    screen.key("Return")
    screen.until_filled(window, "F1")
    assert window.result("F1") == near(expected("=REG.FORECAST(A1:A26,C1:C26,{12;13})"))


def test_a_mistake_brings_the_dialog_back_as_it_was(window, screen):
    done = screen.command(window, "report")
    screen.wait_for("Report")
    screen.fill("x", "cases; walk")
    screen.set_options("Uncertainty", Level="5%")
    screen.key("Return")
    screen.until_said("level must be")
    screen.picture("mistake")
    assert screen.fields()["x"].Text == "cases; walk"
    screen.finish(done, "Escape")
    assert window.document.Sheets.Count == 1


def test_report_asks_about_hidden_rows(window, screen):
    window.sheet.Rows[9].IsVisible = False
    done = screen.command(window, "report")
    screen.wait_for("Report")
    screen.fill("x", "a1:b26")
    screen.key("Return")
    screen.until_said("1 hidden or filtered row")
    screen.picture("cures")
    screen.press("Use the rows that are shown")
    assert done.wait(60)
    assert near(expected('=REG.RSQ(A1:B26,C1:C26,"exclude",10)')) in cells_of(window.document.Sheets[1])


def test_a_reports_dates_suit_a_workbook_that_counts_from_1904(office, screen):
    book = office.open(Hidden=False)
    book.document.NullDate = Date(1, 1, 1904)
    first = (date(2024, 3, 1) - date(1904, 1, 1)).days
    book.put("A1", [["day", "sales"], *([first + number, row[2]] for number, row in enumerate(HELP_SHEET[1:]))])
    book["A2:A26"].NumberFormat = book.document.NumberFormats.getStandardFormat(2, book.document.CharLocale)
    cells = cells_of(report(book, screen, x="A1:A26", y="B1:B26"))
    assert first + 1462 not in cells and (first in cells or "2024-03-01" in cells)


def test_a_csv_file_gets_its_report_in_a_new_workbook(office, screen, tmp_path):
    (tmp_path / "trips.csv").write_text("\n".join(",".join(map(str, row)) for row in HELP_SHEET))
    book = office.open(
        tmp_path / "trips.csv", Hidden=False, FilterName="Text - txt - csv (StarCalc)", FilterOptions="44"
    )
    done = screen.command(book, "report")
    screen.wait_for("Report")
    screen.key("Return")
    assert "in a new workbook" in screen.message()
    screen.finish(done)
    assert sorted(each.document.Sheets.ElementNames for each in office.books()) == [("Regression",), ("trips",)]


def test_insert_formula_sizes_its_array_and_spares_what_is_there(window, screen):
    screen.maximize(window)
    screen.press("Insert formula")
    screen.wait_for("Insert formula")
    screen.type("REG.COEF")
    screen.picture("functions")
    screen.key("Return")
    screen.wait_for("REG.COEF")
    screen.fill("Put the result at", "B20")
    screen.key("Return")
    screen.until_said("not all empty")
    screen.picture("no-room")
    screen.fill("Put the result at", "F1")
    screen.key("Return")
    screen.until_filled(window, "F1")
    assert window.result("F1") == near(expected("=REG.COEF((A1:B26,D1:D26),C1:C26)"))
    assert window["A1:D26"].getDataArray() == tuple(map(tuple, HELP_SHEET))
    window.document.UndoManager.undo()
    assert window.result("F1") == ""


def refresh(book, screen):
    done = screen.command(book, "refresh")
    message = screen.message()
    screen.finish(done)
    return message


@pytest.mark.parametrize("suffix", ["", ".xlsx", ".ods"])
def test_refresh_makes_a_report_again_in_its_place_with_the_new_rows(office, window, screen, tmp_path, suffix):
    report(window, screen, x="A1:B26", y="C1:C26")
    window.document.Sheets.insertNewByName("Last", 2)
    book = office.open(window.save(tmp_path / f"trips{suffix}"), Hidden=False) if suffix else window
    book.put("A27", [[5, 100, 14, "short"]])
    assert '"Regression" is made again' in refresh(book, screen)
    assert book.document.Sheets.ElementNames == ("Sheet1", "Regression", "Last")
    sheet = book.document.Sheets[1]
    assert any("26 rows" in str(cell) for cell in cells_of(sheet)) and len(charts_of(sheet)) > 2
    assert book.document.CurrentController.ActiveSheet.Name == "Regression"
    screen.picture("refreshed")


def _edit(sheets):
    sheets[1]["B3"].String = "Mine"


def _refer(sheets):
    sheets[0]["F1"].Formula = "=$Regression.B3"


def _chart(sheets):
    sheets[0].Charts.addNewByName(
        "Mine", Rectangle(0, 0, 5000, 5000), (sheets[1]["B30:C40"].RangeAddress,), False, False
    )


@pytest.mark.parametrize(("change", "reason"), [(_edit, "edited"), (_refer, "refers to it"), (_chart, "refers to it")])
def test_refresh_keeps_a_report_that_the_user_has_built_on(window, screen, change, reason):
    report(window, screen)
    change(window.document.Sheets)
    assert reason in refresh(window, screen)
    assert window.document.Sheets.ElementNames == ("Sheet1", "Regression", "Regression 2")


def test_the_buttons_report_prints_on_as_many_pages_as_the_commands(office, window, screen, tmp_path):
    data = window.save(tmp_path / "trips.xlsx")
    report(window, screen)
    pages = []
    for book in (window, office.open(xlreg.report(data, task="explain").output)):
        pages.append(book.document.getRendererCount(book.document, ()) - 1)  # less the data's
    assert pages[0] == pages[1] <= 3


def test_a_plan_is_made_filled_in_and_reported(office, screen):
    book = office.open(Hidden=False)
    screen.maximize(book)
    screen.press("Plan an experiment")
    screen.wait_for("Plan an experiment")
    screen.fill("Factors", "Temp: 150 to 200; Time: 10 to 30; Gas: A or B")
    screen.picture("plan")
    screen.key("Return")
    screen.until_said("Which design?")
    screen.picture("designs")
    screen.key("Return")
    assert "press Report" in screen.message()
    screen.key("Return")
    screen.until_in_view(book, "Runs")
    book.sheet = book.document.Sheets["Runs"]
    runs = [row for row in book["A2:D30"].getDataArray() if row[0]]
    book.put("E2", [[temp / 10 + 5 * (gas == "B") + run % 3 / 10] for run, temp, _, gas in runs])
    screen.picture("runs")
    assert [cell for cell in cells_of(report(book, screen)) if "Temp:Time" in str(cell)]


def test_typing_a_formula_with_enter_alone(window, screen):
    screen.maximize(window)
    screen.click(*screen.cell(window, "F2"))
    screen.type("=reg.anova(A1:B26;C1:C26)")
    screen.key("Return")
    screen.until_filled(window, "G3")
    assert window.result("F2") == near(expected("=REG.ANOVA(A1:B26,C1:C26)"))
    screen.key("ctrl+z")
    screen.until_filled(window, "G3", False)
    assert window.result("F2") == ""


def test_a_first_formula_that_calc_turns_away_is_explained(window, screen):
    screen.maximize(window)
    screen.click(*screen.cell(window, "F2"))
    screen.type("=REG.SLOPE(2*A2:A26;C2:C26)")
    screen.key("Return")
    until(lambda: window.has_bar("arguments"))
    screen.picture("turned-away")


@pytest.mark.parametrize("name", examples())
def test_examples_are_live(office, window, screen, name):
    assert screen.command(window, f"example/{name}").wait(60)
    (book,) = [each for each in office.books() if each.document.Title == name]
    assert not book.document.URL
    results = []
    for sheet in book.document.Sheets:
        book.sheet = sheet
        for part in book.sheet.queryContentCells(16):
            first = part.getCellByPosition(0, 0)
            if "REG." in first.Formula:
                book.result(first.AbsoluteName)
                results.append(first.String)
    assert results and not book.has_bar("room") and not book.has_bar("arguments")
    assert name == "blank" or not [text for text in results if text.startswith(("#", "Err:"))]


@pytest.mark.parametrize(("name", "answer"), [("pass_fail", "Logistic regression"), ("stability", "is 19.8 months")])
def test_an_examples_report_needs_only_enter(office, window, screen, name, answer):
    assert screen.command(window, f"example/{name}").wait(60)
    (book,) = [each for each in office.books() if each.document.Title == name]
    assert any(answer in str(cell) for cell in cells_of(report(book, screen)))


def test_self_check_passes(office, window, screen):
    assert screen.command(window, "check").wait(120)
    (results,) = [each for each in office.books() if each.document != window.document]
    cells = cells_of(results.sheet)
    assert not [cell for cell in cells if "FAIL" in cell] and cells.count("Pass") > len(CATALOGUE)
    assert "LibreOffice" in cells[1]
    screen.picture("self-check")


def save_values(book, screen):
    done = screen.command(book, "values")
    screen.wait_for("Save")
    screen.key("Return")
    assert "Saved" in screen.message()
    screen.finish(done)


def test_save_a_copy_with_values(office, book, screen, tmp_path):
    book["A1"].String = "=1+1"
    book.enter("F1", "=REG.COEF(A1:B26;C1:C26)")
    book.enter("F6", '=REG.VALUE(A2:A3;C2:C3;"F")')
    book.enter("F7", "=G2*2")
    book.sheet.Rows[2].IsVisible = False
    original = office.open(book.save(tmp_path / "trips.xlsx"), Hidden=False)
    save_values(original, screen)

    copy = openpyxl.load_workbook(tmp_path / "trips-values.xlsx").active
    assert [[cell.value for cell in row] for row in copy["F3:H3"]] == near([book.result("F1")[2][:3]])
    assert (copy["F3"].data_type, copy["F7"].value) == ("s", "=G2*2")
    assert not [cell for row in copy for cell in row if "REG" in str(cell.value)]
    assert office.open(tmp_path / "trips-values.xlsx").result("F6") == book.result("F6") == NA
    assert "REG.COEF" in original["F1"].Formula
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == ["trips-values.xlsx", "trips.xlsx"]


def test_the_copy_of_a_workbook_with_a_password_has_it_too(office, book, screen, tmp_path):
    book.enter("F1", "=REG.RSQ(A1:B26;C1:C26)")
    path = book.save(tmp_path / "trips.ods", Password="sesame")
    save_values(office.open(path, Hidden=False, Password="sesame"), screen)
    assert b"encryption-data" in ZipFile(tmp_path / "trips-values.ods").read("META-INF/manifest.xml")
    copy = office.open(tmp_path / "trips-values.ods", Password="sesame")
    assert copy["F1"].Value == near(book.result("F1")) and "REG" not in copy["F1"].Formula


def test_only_the_menus_own_commands_are_run(office, window, screen):
    assert screen.command(window, f"example/../workbook_templates/{next(iter(examples()))}").wait(60)
    assert len(office.books()) == 1
