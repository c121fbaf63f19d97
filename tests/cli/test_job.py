from datetime import date, timedelta

import openpyxl
import pytest
from openpyxl.utils.datetime import MAC_EPOCH

import xlreg
from tests.files.grafting import assert_nothing_lost, sheet_names, write_book
from tests.needs import ROOT, shared
from xlreg import XlregError
from xlreg.examples import CALIBRATION, DELIVERY
from xlreg.hosts.cli.printing import described


@pytest.fixture
def book(tmp_path):
    return write_book(tmp_path / "data.xlsx")


@pytest.fixture
def text(tmp_path):
    path = tmp_path / "deliveries.csv"
    path.write_text("=Deliveries\n\n" + "".join(";".join(map(str, row)).replace(".", ",") + "\n" for row in DELIVERY))
    return path


def cells(path, sheet="Regression"):
    return [cell for row in openpyxl.load_workbook(path)[sheet].values for cell in row if cell is not None]


def test_the_main_job(book):
    before = book.read_bytes()
    outcome = xlreg.report(book)
    assert (outcome.output, outcome.sheet) == (book.with_name("data-report.xlsx"), "Regression")
    assert outcome.coefficients == pytest.approx({"Intercept": 2.34123, "cases": 1.61591, "distance": 0.0143848}, 1e-5)
    assert (outcome.worst_check, outcome.stats["F"]) == ("Problem", pytest.approx(261.24, abs=0.01))
    assert book.read_bytes() == before
    assert_nothing_lost(before, outcome.output.read_bytes())
    assert outcome.coefficients["cases"] in cells(outcome.output)


def test_choices_and_options_reach_the_model_and_the_command(book):
    outcome = xlreg.report(str(book), y="cases", x="distance", intercept=False, exclude=[10])
    assert (list(outcome.coefficients), outcome.stats["Observations"]) == (["distance"], 24)
    shown = [str(cell) for cell in cells(outcome.output)]
    assert "xlreg report data.xlsx -y cases -x distance --intercept False --exclude 10" in shown
    assert not [cell for cell in shown if book.parent.name in cell]


def test_a_dry_run_writes_nothing(book):
    outcome = xlreg.report(book, output=book.parent / "out", dry_run=True)
    assert (outcome.output, outcome.stats["Observations"], list(book.parent.iterdir())) == (None, 25, [book])


def test_no_sheet_is_replaced(book):
    assert [xlreg.report(book, in_place=True).sheet for _ in range(2)] == ["Regression", "Regression 2"]
    assert sheet_names(book) == ["Data", "Regression", "Regression 2"]


def test_a_text_file_gets_a_workbook_with_its_data(text):
    result = openpyxl.load_workbook(xlreg.report(text).output)
    assert (result.sheetnames, result.active.title) == (["deliveries", "Regression"], "Regression")
    assert [list(row) for row in result["deliveries"].values][2:] == DELIVERY
    assert (result["deliveries"]["A1"].value, result["deliveries"]["A1"].data_type) == ("=Deliveries", "s")


def test_only_xlsx_and_xlsm_take_a_sheet(text, book):
    before = text.read_bytes()
    with pytest.raises(XlregError, match="Leave out in_place"):
        xlreg.report(text, in_place=True)
    with pytest.raises(XlregError, match=r"into=.*Save it as xlsx"):
        xlreg.report(book, into=text, in_place=True)
    assert text.read_bytes() == before


def test_into_an_encrypted_workbook(book):
    with pytest.raises(XlregError, match=r"into=.*encrypted.*no password"):
        xlreg.report(book, into=shared("workbooks/calamine_pass_protected.xlsx"))


def test_into_is_the_way_out_of_a_locked_workbook(book, tmp_path):
    locked = openpyxl.load_workbook(book)
    locked.security = openpyxl.workbook.protection.WorkbookProtection(lockStructure=True)
    locked.save(book)
    house = write_book(tmp_path / "house.xlsx", [["Our house"]], ["Cover"])
    with pytest.raises(XlregError, match="with into"):
        xlreg.report(book)
    assert sheet_names(xlreg.report(book, into=house).output) == ["Cover", "Regression"]
    assert sheet_names(house) == ["Cover"]


def test_dates_count_as_in_the_workbook_that_shows_them(tmp_path):
    days = [["day", "y"], *([date(2024, 1, 1) + timedelta(n), n + n % 3] for n in range(12))]
    book, house = write_book(tmp_path / "days.xlsx", days), openpyxl.Workbook()
    house.epoch = MAC_EPOCH
    house.save(tmp_path / "house.xlsx")
    own, other = xlreg.report(book, output=tmp_path / "own.xlsx"), xlreg.report(book, into=tmp_path / "house.xlsx")
    shown = [[cell for cell in cells(outcome.output) if isinstance(cell, date)] for outcome in (own, other)]
    assert shown[0] == shown[1] != []


def test_predictions_and_calibrations(tmp_path):
    rows = [[*row] for row in CALIBRATION]
    rows[0] += [None, None, 10, 0.5]
    book = write_book(tmp_path / "standards.xlsx", rows)
    outcome = xlreg.report(book, range="A1:B13", predict="E1", calibrate="F1")
    intercept, slope = outcome.coefficients.values()
    assert outcome.predictions[0]["Fitted"] == pytest.approx(intercept + 10 * slope)
    assert outcome.calibrations[0]["Estimate"] == pytest.approx((0.5 - intercept) / slope)
    assert {outcome.predictions[0]["PI upper"], outcome.calibrations[0]["Upper"]} <= set(cells(outcome.output))


def test_every_y_is_named(book):
    outcome = xlreg.report(book, y="time; distance", dry_run=True)
    assert outcome.y == "time; distance"
    assert "y: time (Data!C1:C26), distance (Data!B1:B26)" in described(outcome)


def test_a_figure_in_percent_says_so():
    outcome = xlreg.report(ROOT / "workbook_templates/forecasting.xlsx", sheet="Energy", task="savings", dry_run=True)
    assert "Share saved (%) " in described(outcome)


def test_the_command_prints_the_intervals_that_the_sentences_leave_out(book):
    lines = [line.split() for line in described(xlreg.report(book, dry_run=True)).splitlines()]
    assert next(line for line in lines if line[0] == "cases")[-2:] == ["1.26182", "1.96999"]
