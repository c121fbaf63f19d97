"""A file stores a long text once, however many cells show it."""

import pytest
import xlsxwriter

from tests.capped import needs_caps
from tests.files.books import edited, workbook
from tests.files.grafting import run_xlreg
from tests.needs import shared
from tests.office import converted
from xlreg import XlregError
from xlreg.files.book import open_book

HALF_A_GIGABYTE = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 29, 1 << 29))"


@needs_caps
def test_long_texts_in_an_unused_column_cost_no_memory(tmp_path):
    texts = "a" * 32_000, "b" * 32_000
    rows = [["x", "memo", "y"], *([n % 97, texts[n % 2], n % 89] for n in range(15_000))]
    run = run_xlreg("report", workbook(tmp_path / "book.xlsx", Data=rows), "-x", "x", first=HALF_A_GIGABYTE)
    assert (run.stderr, "Rows: 15,000 used" in run.stdout) == ("", True)


def test_a_swapped_text_is_read_as_any_other(tmp_path, monkeypatch):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet("Data")
        sheet.write_column("A1", ["short", " <a> & é\r\n_x0041_\x07 " * 20, 1.5, "𝄞" * 99, "short"])
        sheet.write_rich_string("A6", "plain " * 30, book.add_format({"bold": True}), "bold")
    plain = list(open_book(path).sheet("Data").columns[0])
    monkeypatch.setattr("xlreg.files.readers.xlsx.HARMLESS_BYTES", 0)
    monkeypatch.setattr("xlreg.files.readers.xlsx._STAND_IN", "never shown {}")
    assert list(open_book(path).sheet("Data").columns[0]) == plain


def test_an_ods_file_that_repeats_a_long_text_is_refused(tmp_path):
    rows = b"""</table:table-row><table:table-row table:number-rows-repeated="100000">
    <table:table-cell office:value-type="string"><text:p>%b</text:p></table:table-cell></table:table-row>"""
    (path := tmp_path / "book.ods").write_bytes(shared("workbooks/calamine_any_sheets.ods").read_bytes())
    edited(path, "content.xml", lambda xml: xml.replace(b"</table:table-row>", rows % (b"a" * 32_000), 1))
    with pytest.raises(XlregError, match="characters of text"):
        open_book(path)


def test_the_texts_of_an_xlsb_file_are_counted(monkeypatch):
    book = open_book(shared("workbooks/calamine_any_sheets.xlsb"))
    letters = sum(len(cell) for column in book.sheet("Visible").columns for cell in column if isinstance(cell, str))
    monkeypatch.setattr("xlreg.files.readers.facts.REPEATED_LETTERS", 0)
    with pytest.raises(XlregError, match=f"hold {letters} characters"):
        open_book(shared("workbooks/calamine_any_sheets.xlsb")).sheet("Visible")


@pytest.mark.system
def test_the_texts_of_an_xls_file_are_counted(tmp_path, monkeypatch):
    texts = ["a" * 20_000, "é中" * 9_000, *(f"note {n} " * (n % 40 + 1) for n in range(900))]

    def add_formatted_text(book, sheet):
        sheet.write_rich_string("D1", *["ab", book.add_format({"bold": True}), "c"] * 1_500)

    source = workbook(tmp_path / "book.xlsx", add_formatted_text, Data=[[text, text] for text in texts])
    monkeypatch.setattr("xlreg.files.readers.facts.REPEATED_LETTERS", 0)
    with pytest.raises(XlregError, match=f"hold {2 * sum(map(len, texts)) + 4_500:,} characters"):
        open_book(converted([source], "xls", tmp_path)[0])
