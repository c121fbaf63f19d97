"""The job in memory, as a page does it."""

import subprocess
import sys

import openpyxl
import pytest

import xlreg
from tests.files.books import text_file, workbook
from tests.files.grafting import assert_nothing_lost, sheet_names, unzipped
from tests.needs import shared
from xlreg import XlregError
from xlreg.files.book import Book

IN_MEMORY = """
import sys
sys.modules.update(dict.fromkeys(sys.argv[1].split()))
from pathlib import Path
from xlreg.files.attach import attach_report
from xlreg.files.book import Book
from tests.one_sheet import CellsAtHand
from xlreg.finding.find import find
from xlreg.options import Options
from xlreg.tasks.compose import compose
from xlreg.results.report import Source
from xlreg.tasks.run import fit_study
for path in map(Path, sys.argv[2:]):
    book = Book(path.name, path.read_bytes())
    study = fit_study(find(book, {}))
    report = compose(study, Source(book.name))
    path.with_suffix(".out.xlsx").write_bytes(attach_report(book, study, report).content())
"""


def cells(path):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(path)]


def test_the_standard_library_does_as_well_as_the_fast_libraries(tmp_path):
    paths = workbook(tmp_path / "a.xlsx"), text_file(tmp_path / "b.csv")
    results = []
    for absent in ("", "isal lxml orjson"):
        subprocess.run([sys.executable, "-c", IN_MEMORY, absent, *paths], check=True, timeout=120)
        assert_nothing_lost(paths[0].read_bytes(), (tmp_path / "a.out.xlsx").read_bytes())
        results.append([cells(path.with_suffix(".out.xlsx")) for path in paths])
    assert results[0] == results[1]
    assert sheet_names(tmp_path / "b.out.xlsx") == ["b", "Regression"]


@pytest.mark.parametrize("make", [workbook, text_file])
def test_a_host_with_little_memory_has_a_lower_limit(tmp_path, make):
    content = make(tmp_path / "data").read_bytes()
    assert Book("Data", content, most_cells=78).sheet("Data").height == 26
    with pytest.raises(XlregError, match=r"limits? (is|are .* and) 77"):
        Book("Data", content, most_cells=77).sheet("Data")


def test_a_workbook_of_the_first_release_takes_a_new_report(tmp_path):
    old = shared("released/report-0.1.0.xlsx")
    output = xlreg.report(old, output=tmp_path / "new.xlsx").output
    assert_nothing_lost(old.read_bytes(), output.read_bytes())
    assert sheet_names(output) == [*sheet_names(old), "Regression 2"]
    assert cells(output)[:-1] == cells(old)
    assert len(unzipped(output.read_bytes())) > len(unzipped(old.read_bytes()))
