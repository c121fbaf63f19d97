from datetime import datetime, time
from io import BytesIO

import numpy as np
import openpyxl

from xlreg.cells.area import Area
from xlreg.errors import NA
from xlreg.files.new_workbook import data_workbook, zipped


def written(area):
    return openpyxl.load_workbook(BytesIO(zipped(data_workbook([area]))))


def test_cells_keep_their_address_and_kind():
    first = [2024, "=1+1", datetime(2024, 3, 2, 8), None, 0.1 + 0.2, NA]
    second = ["007", True, None, time(9, 30), "", "@x"]
    sheet = written(Area([first, second], top=3, left=2, sheet="My data"))["My data"]
    assert [cell.value for cell in sheet["B"]] == [None, None, *first[:-1], "#N/A"]
    assert [cell.value for cell in sheet["C"]][2:] == ["007", True, None, time(9, 30), None, "@x"]
    assert (sheet["B4"].data_type, sheet["B8"].data_type) == ("s", "e")


def test_rows_beyond_a_sheet_go_on_in_the_next(monkeypatch):
    monkeypatch.setattr("xlreg.files.new_workbook.SHEET_ROWS", 300)
    book = written(Area([np.arange(700.0)], top=2, left=1, sheet="n" * 31))
    assert book.sheetnames == ["n" * 31, "n" * 26 + " (2)", "n" * 26 + " (3)"]
    assert [sheet.max_row for sheet in book] == [300, 300, 101]
    assert [cell.value for sheet in book for cell in sheet["A"]] == [None, *range(700)]
