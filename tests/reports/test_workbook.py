from datetime import date
from io import BytesIO

import numpy as np
import openpyxl
import pytest

from tests.office import recalculated, validator_errors
from xlreg.errors import NUM
from xlreg.files.new_workbook import zipped
from xlreg.reports.xlsx import rows
from xlreg.reports.xlsx.markup import element, safe_text
from xlreg.reports.xlsx.rows import Formula, LongColumns
from xlreg.reports.xlsx.styles import HEADER, LINK, NUMBER
from xlreg.reports.xlsx.workbook import Workbook


def read(workbook, **options):
    return openpyxl.load_workbook(BytesIO(zipped(workbook)), **options).active


def holding(*contents):
    workbook = Workbook()
    sheet = workbook.add_sheet("Sheet")
    for column, content in enumerate(contents, 1):
        sheet.put(1, column, content, HEADER)
    return workbook, sheet


def test_a_float_keeps_all_its_digits():
    workbook, sheet = holding(0.1 + 0.2, np.float64(1 / 3))
    numbers = np.random.default_rng(1).normal(size=50) * 10.0 ** np.arange(-25, 25)
    sheet.blocks.append(LongColumns(2, [numbers], [NUMBER]))
    cells = read(workbook)
    assert [cells["A1"].value, cells["B1"].value] == [0.30000000000000004, 1 / 3]
    assert [cell.value for cell in cells["A"][1:]] == numbers.tolist()


@pytest.mark.parametrize("text", ["=1+1", "@x", "<b>", 'a"b & c', " spaces ", "#N/A", "100%b", "{x}"])
def test_text_stays_text(text):
    workbook, sheet = holding(text)
    sheet.blocks.append(LongColumns(2, [[text]], [NUMBER]))
    assert [(cell.value, cell.data_type) for cell in read(workbook)["A"]] == [(text, "s")] * 2


def test_neighbouring_columns_of_floats_keep_their_own_digits_and_styles():
    workbook, sheet = holding("head")
    columns = np.random.default_rng(2).normal(size=(4, 3)) * [1e-30, 1, 1e30]
    formats = ["0.0", "0.000", "0.0", "0.00000"]
    sheet.blocks.append(LongColumns(2, list(columns), [NUMBER.but(number_format=code) for code in formats]))
    _, *cells = read(workbook)
    assert [[cell.value for cell in row] for row in cells] == columns.T.tolist()
    assert [[cell.number_format for cell in row] for row in cells] == [formats] * 3


def test_an_element_takes_attributes_as_text_and_children_as_xml():
    xml = element("a", element("b", val=True), text='<"&', size=np.float64(0.5), missing=None)
    assert xml == '<a text="&lt;&quot;&amp;" size="0.5"><b val="1"/></a>'


def test_a_sheet_gets_a_name_that_excel_takes():
    workbook = Workbook()
    names = [workbook.add_sheet(name).name for name in ("a/b", "A_B", "x" * 40, "x" * 35)]
    assert names[::2] == ["a_b", "x" * 31]
    assert len({name.lower() for name in names}) == 4
    assert max(map(len, names)) == 31


def test_text_is_made_fit_for_a_cell():
    assert safe_text("a\x01b\udcffc\n") == "a b c\n"
    assert safe_text("x" * 32_767) == "x" * 32_767
    assert safe_text("x" * 40_000) == "x" * 32_766 + "…"
    assert safe_text("😀" * 5, most=6) == "😀😀…"
    assert rows.text_xml("_x0041_") == "_x005F_x0041_"


def test_a_formula_has_its_value_beside_it():
    workbook, _ = holding(Formula("1+1", 2.0), Formula('IF(1<2,"a","b")', "a"))
    assert [cell.value for cell in read(workbook)[1]] == ["=1+1", '=IF(1<2,"a","b")']
    assert [cell.value for cell in read(workbook, data_only=True)[1]] == [2, "a"]


def test_a_block_holds_every_kind_of_cell_across_chunks(monkeypatch):
    monkeypatch.setattr(rows, "CELLS_AT_ONCE", 6)
    monkeypatch.setattr(rows, "ROWS_AT_ONCE", 1)
    workbook, sheet = holding("head")
    columns = [np.arange(5), np.array([1.5, np.nan, np.nan]), [True, NUM, None, "", date(2024, 1, 1)]]
    sheet.blocks.append(LongColumns(2, columns, [NUMBER] * 3, blank=np.arange(5) == 2))
    sheet.put(7, 1, "foot")
    assert list(read(workbook, read_only=True).values)[1:] == [
        (0, 1.5, True),
        (1, "#N/A", "#NUM!"),
        (2, None, None),
        (3, None, None),
        (4, None, 45292),
        ("foot", None, None),
    ]


@pytest.mark.system
def test_the_file_is_valid_and_its_formulas_calculate(tmp_path):
    workbook, sheet = holding("a\x01", Formula("6*7", 0.0))
    sheet.put(2, 1, "top", LINK, span=2)
    sheet.link(2, 1, "Sheet")
    (tmp_path / "book.xlsx").write_bytes(zipped(workbook))
    assert validator_errors(tmp_path / "book.xlsx") == []
    [copy] = recalculated([tmp_path / "book.xlsx"], tmp_path / "out")
    assert openpyxl.load_workbook(copy, data_only=True).active["B1"].value == 42
