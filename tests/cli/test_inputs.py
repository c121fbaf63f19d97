from pathlib import Path

import pytest

import xlreg
from tests.files.grafting import edit_book, write_book
from xlreg.hosts.cli.paths import find_inputs


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("a.xlsx", "B.CSV", "c [1].tsv", "d.txt", "~$a.xlsx", "._a.xlsx", "sub/e.xls", "sub.csv/f.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("x")


def found(*typed, **books):
    return {path.as_posix() for path in find_inputs(typed, **books).files}


@pytest.mark.parametrize(
    ("typed", "files"),
    [
        (["."], {"a.xlsx", "B.CSV", "c [1].tsv"}),
        (["*"], {"a.xlsx", "B.CSV", "c [1].tsv"}),
        (["*.txt"], {"d.txt"}),
        (["**/*.xls*"], {"a.xlsx", "sub/e.xls"}),
        (["c [1].tsv", "missing.xlsx"], {"c [1].tsv", "missing.xlsx"}),
        (["a.xlsx", "~$a.xlsx", "sub/../a.xlsx", "./a.xlsx"], {"a.xlsx"}),
    ],
)
def test_files_folders_and_patterns(typed, files):
    assert found(*typed) == files


def test_what_matches_nothing_is_named():
    assert find_inputs(["sub.csv", "*.ods", "a.xlsx"]).unmatched == ["sub.csv", "*.ods"]


def test_own_outputs_are_skipped_by_content_not_by_name():
    data = write_book(Path("month/lab-report.xlsx"))
    edited = xlreg.report(data).output
    edit_book(edited)
    renamed = xlreg.report(data, output="month/final.xlsx").output
    house, summary = write_book(Path("month/house.xlsx")), write_book(Path("month/all.xlsx"), titles=["Summary"])
    assert found("month", into=house, summary=summary) == {"month/lab-report.xlsx"}
    assert found(str(data), str(edited), str(renamed)) == {"month/lab-report.xlsx"}
    assert found(str(renamed)) == {"month/final.xlsx"}
    assert "month/house.xlsx" in found("month", summary=house)  # data, which --summary is then refused
