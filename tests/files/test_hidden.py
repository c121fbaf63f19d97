"""What a workbook hides is known in every format, and does not come out in a new one."""

import re

import openpyxl
import pytest

import xlreg
from tests.files.books import BODY, CLEAN, edited, workbook
from tests.needs import shared
from tests.office import converted, validator_errors
from xlreg.files.book import open_book

ROWS = [["cases", "salary", "distance", "time", None, "memo"], *([a, 7000.5 + a * b, b, y] for a, b, y in BODY)]


def hide(book, sheet):
    sheet.set_column("B:B", None, None, {"hidden": True})
    sheet.set_column("H:I", None, None, {"hidden": True})
    sheet.set_row(4, None, None, {"hidden": True})
    sheet.write("F2", "a secret")
    book.worksheets()[1].hide()


def hiding(path):
    return workbook(path, hide, Data=ROWS, Old=[["a", "b"], [1, 2], [3, 5], [4, 9], [6, 9]])


@pytest.fixture(scope="module", params=["xls", "ods"])
def other_format(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("hidden")
    return converted([hiding(folder / "book.xlsx")], request.param, folder)[0]


def test_xlsx(tmp_path):
    sheet = open_book(hiding(tmp_path / "book.xlsx")).sheet("Data")
    assert (sheet.hidden_rows, sheet.hidden_columns) == ([5], [2, 8, 9])


def test_the_header_of_a_hidden_column_is_in_no_outcome(tmp_path):
    outcome = xlreg.report(hiding(tmp_path / "book.xlsx"), hidden="keep", dry_run=True)
    assert outcome.passed_over["column B"] == "hidden"
    assert "salary" not in repr(outcome)


@pytest.mark.system
def test_other_formats(other_format):
    sheet = open_book(other_format).sheet("Data")
    assert (sheet.hidden_rows, sheet.hidden_columns) == ([5], [2, 8, 9])


@pytest.mark.system
def test_xlsb_as_libreoffice_reads_it(tmp_path):
    def hide_first_row_and_column(part):
        columns = b"\x86\x03\0" + b"\x3c\x12" + bytes(8) + b"\0\x09\0\0" + bytes(4) + b"\x01\0" + b"\x87\x03\0"
        part = re.sub(rb"(?s)(\0\x19\0\0\0\0.{7}).", lambda row: row[1] + b"\x10", part, count=1)
        return part.replace(b"\x91\x01\0", columns + b"\x91\x01\0", 1)

    (path := tmp_path / "book.xlsb").write_bytes(shared("workbooks/calamine_any_sheets.xlsb").read_bytes())
    edited(path, "xl/worksheets/sheet1.bin", hide_first_row_and_column)
    for book in path, *converted([path], "xlsx", tmp_path):
        sheet = open_book(book).sheet("Visible")
        assert (sheet.hidden_rows, sheet.hidden_columns) == ([1], [1])


@pytest.mark.system
def test_a_new_workbook_holds_only_what_the_fit_uses(other_format, tmp_path):
    output = xlreg.report(other_format, hidden="drop", output=tmp_path).output
    book = openpyxl.load_workbook(output)
    values = {cell for sheet in book for row in sheet.values for cell in row}
    assert book.sheetnames == ["Data", "Regression"]
    assert not values & {"salary", ROWS[1][1], "a secret", ROWS[4][3]}
    assert [cell.value for cell in book["Data"]["C"][5:]] == CLEAN["distance"][4:]


@pytest.mark.system
def test_what_is_hidden_and_named_stays_hidden(other_format, tmp_path):
    output = xlreg.report(other_format, y="time", x="salary", hidden="keep", output=tmp_path / "a.xlsx").output
    sheet = openpyxl.load_workbook(output)["Data"]
    assert (sheet["B5"].value, sheet.column_dimensions["B"].hidden, sheet.row_dimensions[5].hidden) == (
        ROWS[4][1],
        1,
        1,
    )
    output = xlreg.report(other_format, sheet="Old", output=tmp_path / "b.xlsx").output
    assert [sheet.sheet_state for sheet in openpyxl.load_workbook(output)] == ["hidden", "visible"]
    assert validator_errors(tmp_path / "a.xlsx") == validator_errors(output) == []
