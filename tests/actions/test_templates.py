from io import BytesIO
from zipfile import ZipFile

import openpyxl
import pytest

import xlreg
from tests.actions.spreadsheet import Spreadsheet
from tests.actions.user import OK
from tests.excel.conftest import about
from tests.office import validator_errors
from workbook_templates.build import WORKBOOKS, build
from xlreg.actions.examples import example_path, examples
from xlreg.actions.form import STATING, stated_options
from xlreg.actions.host import Host
from xlreg.actions.report import add_report
from xlreg.cells.address import Address
from xlreg.cells.area import Area


def content(path):
    cells = [cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row]
    return {f"{cell.parent.title}!{cell.coordinate}": cell.value for cell in cells if cell.value is not None}


@pytest.mark.parametrize("name", WORKBOOKS)
def test_the_committed_template_is_what_the_script_builds(name, tmp_path):
    (tmp_path / "new.xlsx").write_bytes(build(name))
    fresh = {place: about(value) for place, value in content(tmp_path / "new.xlsx").items()}
    assert content(example_path(name)) == fresh, "run: python workbook_templates/build.py"


def test_the_script_builds_the_same_bytes_at_any_time(monkeypatch):
    first = build("calibration")
    monkeypatch.setattr("time.time", lambda: 2e9)
    assert build("calibration") == first
    assert b"<dcterms:" not in ZipFile(BytesIO(first)).read("docProps/core.xml")


def test_the_ribbon_offers_each():
    assert set(examples()) == set(WORKBOOKS)


def test_a_report_beside_an_example_is_no_example(tmp_path, monkeypatch):
    for name in ("delivery_time", "delivery_time-report"):
        (tmp_path / f"{name}.xlsx").write_bytes(example_path("delivery_time").read_bytes())
    monkeypatch.setattr("xlreg.actions.examples._folder", lambda: tmp_path)
    assert list(examples()) == ["delivery_time"]


@pytest.mark.parametrize(
    ("name", "rows", "term", "slope"),
    [
        ("delivery_time", 25, "cases", 1.6159),
        ("study_hours", 6, "hours", 3.6228),
        ("calibration", 12, "concentration", 0.0206),
    ],
)
def test_a_report_needs_no_options(name, rows, term, slope):
    outcome = xlreg.report(example_path(name), dry_run=True)
    assert (outcome.stats["Observations"], round(outcome.coefficients[term], 4)) == (rows, slope)


@pytest.mark.system
@pytest.mark.parametrize("name", examples())
def test_a_template_passes_the_validator(name):
    assert validator_errors(example_path(name)) == []


@pytest.mark.parametrize(
    ("name", "sheet", "answer"),
    [
        ("pass_fail", "Drops", "Logistic regression of cracked on height"),
        ("stability", "Data", "The shelf life is 19.8 months"),
        ("experiment", "Limits", "The best setting is temp = 220.2"),
        ("two_methods", "Data", "Agreement of new with old"),
    ],
)
def test_report_and_ok_give_the_templates_answer(name, sheet, answer):
    spreadsheet = Spreadsheet(openpyxl.load_workbook(example_path(name))[sheet].values)
    spreadsheet.region = Address(1, 1, 2, 2, "Data")
    assert spreadsheet.run(add_report(Host()), OK) == ""
    assert any(answer in str(cell) for cell in spreadsheet.report())


def test_a_sheet_can_state_only_options_that_exist():
    note = f'{STATING} "task", "os", "output", "a.xlsx", "limit", "95"'
    assert stated_options(Area([["x", 1.0], [note, None]])) == {"limit": "95"}
