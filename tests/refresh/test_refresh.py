import json
import shutil
import subprocess
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import LineChart, Reference, Series
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName

import xlreg
from tests.needs import ROOT, program, shared
from xlreg.files.book import open_book
from xlreg.files.new_workbook import zipped
from xlreg.files.ooxml.archive import deflated, zip_chunks
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.hosts.cli.main import main
from xlreg.hosts.cli.refresh import refresh_file
from xlreg.refresh.edits import saved_fingerprint
from xlreg.refresh.references import _mention_of
from xlreg.refresh.reports import stored_reports
from xlreg.reports.xlsx.fingerprint import fingerprint_of
from xlreg.reports.xlsx.markup import escaped
from xlreg.reports.xlsx.workbook import Workbook
from xlreg.results.what_if import Formula

NOISE = np.random.default_rng(3).normal(0, 1, 4_000)


def rows(first, last):
    return [[number % 17 + 1, "ab"[number % 2], 3 * (number % 17) + 9 + NOISE[number]] for number in range(first, last)]


def with_report(folder, count=20, **options):
    book = openpyxl.Workbook()
    book.active.title = "Data"
    for row in [["dose", "site", "yield"], *rows(0, count)]:
        book.active.append(row)
    book.create_sheet("Notes")["A1"] = "mine"
    book.save(path := folder / "book.xlsx")
    xlreg.report(path, in_place=True, **options)
    return path


def changed(path, sheet, old, new):
    """One change to a sheet's XML, which leaves the charts that openpyxl would lose."""
    parts = ZippedParts(path.read_bytes())
    name = parts.sheets.get(sheet, sheet)
    assert old.encode() in parts.read(name)
    xml = parts.read(name).replace(old.encode(), new.encode(), 1)
    path.write_bytes(b"".join(zip_chunks((parts.entries | {name: deflated(name, [xml])}).values())))


def add_rows(path, first, last):
    def cell(value):
        return f'<c t="inlineStr"><is><t>{value}</t></is></c>' if isinstance(value, str) else f"<c><v>{value}</v></c>"

    new = (f'<row r="{at}">{"".join(map(cell, row))}</row>' for at, row in enumerate(rows(first, last), first + 2))
    changed(path, "Data", "</sheetData>", "".join(new) + "</sheetData>")


def text_of(path, sheet="Regression"):
    return " ".join(str(cell) for column in open_book(path).sheet(sheet).columns for cell in column if cell is not None)


def sheets(path):
    return open_book(path).sheet_names


@pytest.mark.parametrize(
    "given", [{}, {"range": "A1:C21"}, {"y": "C1:C21", "x": "A1:B21"}, {"y": "yield", "x": ["dose", "site"]}]
)
def test_new_rows_are_included_and_the_options_are_remembered(tmp_path, given):
    path = with_report(tmp_path, level=90, transform="sqrt", weights="1/y", **given)
    add_rows(path, 20, 25)
    before = ZippedParts(path.read_bytes())
    (result,) = refresh_file(path)
    after = ZippedParts(path.read_bytes())
    assert result.replaced == ("Regression",) and sheets(path) == ["Data", "Notes", "Regression"]
    assert all(words in text_of(path) for words in ("25 rows used", "Lower 90%", "sqrt(yield)"))
    assert all(after.read(after.sheets[name]) == before.read(before.sheets[name]) for name in ("Data", "Notes"))
    assert len(after.entries) == len(before.entries)  # nothing of the old report is left behind
    assert refresh_file(path)[0].replaced


@pytest.mark.parametrize("code_name", ["Sheet3", "Лист3", "工作表3"])
def test_the_name_by_which_macros_know_the_report_is_kept(tmp_path, code_name):
    path = with_report(tmp_path)
    changed(path, "Regression", "<sheetPr", f'<sheetPr codeName="{code_name}"')
    assert refresh_file(path)[0].replaced
    assert openpyxl.load_workbook(path)["Regression"].sheet_properties.codeName == code_name


def test_a_range_that_stopped_short_of_the_data_does_not_grow(tmp_path):
    path = with_report(tmp_path, range="A1:C15")
    add_rows(path, 20, 25)
    refresh_file(path)
    assert "14 rows used" in text_of(path)


def test_a_column_that_is_added_later_does_not_join_the_model(tmp_path):
    path = with_report(tmp_path)
    changed(path, "Data", "</c></row>", '</c><c r="D1" t="inlineStr"><is><t>cost</t></is></c></row>')
    for row in range(2, 22):
        following = f'<row r="{row + 1}"' if row < 21 else "</sheetData>"
        changed(path, "Data", f"</row>{following}", f'<c r="D{row}"><v>{NOISE[-row]}</v></c></row>{following}')
    assert refresh_file(path)[0].replaced
    assert "Regression of yield on dose and site" in text_of(path)


def test_other_data_in_the_same_cells_is_refused(tmp_path):
    path = with_report(tmp_path, y="C1:C21", x="A1:A21")
    changed(path, "Data", ">yield<", ">cost<")
    before = path.read_bytes()
    (result,) = refresh_file(path)
    assert result.failed and "cost" in result.message and path.read_bytes() == before


EDITS = {
    "a word": (">Working<", ">My working<"),
    "a formula": ("<f>", "<f>1.1*"),
    "a constant in a formula": (")=1,", ")=2,"),
    "a sign in a formula": ("-ROW(", "+ROW("),
    "a reference": ("<f>IF(AND(ISNUMBER(B", "<f>IF(AND(ISNUMBER(C"),
    "a new cell": ("</sheetData>", '<row r="9999"><c r="Z9999"><v>0</v></c></row></sheetData>'),
}


@pytest.mark.parametrize("edit", [*EDITS, "a number"])
def test_an_edited_report_is_kept_and_gets_one_twin(tmp_path, edit):
    path = with_report(tmp_path)
    slope = xlreg.report(path, dry_run=True).coefficients["dose"]
    changed(path, "Regression", *EDITS.get(edit, (f"<v>{slope!r}</v>", f"<v>{slope:.5f}</v>")))
    before = text_of(path)
    assert "edited" in refresh_file(path)[0].message
    assert [bool(result.replaced) for result in refresh_file(path)] == [False, True]
    assert sheets(path) == ["Data", "Notes", "Regression", "Regression 2"] and text_of(path) == before


@pytest.mark.parametrize(
    ("part", "old", "new"),
    [
        ("styles", '<sz val="9"/>', '<i/><sz val="9"/>'),
        ("styles", '<sz val="9"/>', '<sz val="12"/>'),
        ("styles", '<b val="1"/><sz val="18"/>', '<sz val="18"/>'),
        ("styles", "FFF1F4F8", "FFFFFF00"),
        ("styles", '"0.00"', '"0.0"'),
        ("styles", 'horizontal="right"', 'horizontal="center"'),
        ("chart", "<a:t>", "<a:t>My "),
        ("chart", '<max val="', '<max val="1'),
        ("chart", '<symbol val="circle"/>', '<symbol val="star"/>'),
        ("sheet3", "</cfRule>", '</cfRule><cfRule type="top10" priority="2" rank="3"/>'),
        ("chart", "<xVal>", "<dLbls><dLbl><tx><rich><a:t>Mine</a:t></rich></tx></dLbl></dLbls><xVal>"),
        ("chart", "0072B2", "FF0000"),
        ("chart", "<xVal>", '<trendline><trendlineType val="linear"/></trendline><xVal>'),
    ],
)
def test_a_report_with_a_new_format_or_a_changed_chart_is_kept(tmp_path, part, old, new):
    path = with_report(tmp_path)
    changed(path, next(name for name in ZippedParts(path.read_bytes()).entries if part in name), old, new)
    assert "edited" in refresh_file(path)[0].message


def test_formulas_that_a_spreadsheet_has_shared_and_shortened_are_no_edit(tmp_path):
    path = tmp_path / "book.xlsx"
    book = Workbook()
    sheet = book.add_sheet("Regression")
    for row in (1, 2):
        sheet.put(row, 1, Formula(f"B{row}*$C$1:$C$1", 0.0))
    path.write_bytes(zipped(book))
    changed(path, "Regression", "<f>B1*$C$1:$C$1", '<f t="shared" ref="A1:A2" si="0">B1*$C$1')
    changed(path, "Regression", "<f>B2*$C$1:$C$1</f>", '<f t="shared" si="0"/>')
    assert saved_fingerprint(ZippedParts(path.read_bytes()), "Regression", ()).matches(fingerprint_of(sheet))


def test_a_tiny_number_may_come_back_with_the_twenty_decimals_of_an_ods_file():
    def holding(number):
        sheet = Workbook().add_sheet("Regression")
        sheet.put(1, 1, number)
        return fingerprint_of(sheet)

    assert holding(1.6171418419181084e-13).matches(holding(1.6171418e-13))
    assert not any(holding(1.6e-13).matches(holding(other)) for other in (1.7e-13, -1.6e-13, 0.0))


def test_the_what_if_inputs_may_be_changed(tmp_path):
    path = with_report(tmp_path)
    (report,) = stored_reports(open_book(path))
    xml = (parts := ZippedParts(path.read_bytes())).read(parts.sheets["Regression"]).decode()
    start = xml.index(f'<c r="B{report.recipe.inputs[0]}"')
    cell = xml[start : xml.index("</c>", start)]
    changed(path, "Regression", cell, cell.partition("<v>")[0] + "<v>2.5</v>")
    assert refresh_file(path)[0].replaced


@pytest.mark.parametrize(
    ("part", "old", "new", "is_kept"),
    [
        ("Notes", "</row>", '<c r="B1"><f>2*Regression!B20</f><v>1</v></c></row>', True),
        ("Notes", "</row>", '<c r="B1"><f>INDIRECT(A1&amp;"!B2")</f><v>1</v></c></row>', True),
        ("Notes", "</row>", '<c r="B1"><f>Data!A2&amp;"Regression"</f><v>1</v></c></row>', False),
        (
            "xl/workbook.xml",
            "</definedNames>",
            "<definedName name='b'>Regression!$B$2</definedName></definedNames>",
            True,
        ),
        ("xl/workbook.xml", "</definedNames>", "<definedName name='b'>Data!$B$2</definedName></definedNames>", False),
    ],
)
def test_a_report_that_something_refers_to_is_kept(tmp_path, part, old, new, is_kept):
    path = with_report(tmp_path)
    changed(path, part, old, new)
    assert bool(refresh_file(path)[0].replaced) != is_kept


@pytest.mark.parametrize(
    ("formula", "refers"),
    [
        ("'Ann''s fit'!A1", True),
        ("$'Ann''s fit'.$A$1", True),
        ("SUM(Jan:Dec!A1)", True),
        ("SUM($Jan.A1:$Dec.A1)", True),
        ("SUM(Dec:Last!A1)", False),
        ("Jan!A1", False),
    ],
)
def test_the_spellings_of_a_reference(formula, refers):
    assert bool(_mention_of(["Ann's fit"], ["Jan", "Ann's fit", "Dec", "Last"]).search(formula)) == refers


@pytest.mark.parametrize("addition", ["chart", "comment", "name"])
def test_what_openpyxl_adds_is_not_lost(tmp_path, addition):
    book = openpyxl.load_workbook(path := with_report(tmp_path))
    report = book["Regression"]
    if addition == "chart":
        chart = LineChart()
        chart.series.append(Series(Reference(report, 2, 20, 2, 25)))
        book["Notes"].add_chart(chart)
    elif addition == "comment":
        report["A1"].comment = Comment("Check this", "Ann")
    else:
        report.defined_names["mine"] = DefinedName("mine", attr_text="Data!$A$1")
    book.save(path)
    assert not refresh_file(path)[0].replaced and "Regression 2" in sheets(path)


def test_further_sheets_are_replaced_too_and_no_name_changes_its_sheet(tmp_path):
    path = with_report(tmp_path, 2_500, x="dose", predict="A1:A2501")
    xlreg.report(path, in_place=True, x="site")
    assert sheets(path) == ["Data", "Notes", "Regression", "Regression (predictions)", "Regression 2"]
    assert [len(result.replaced) for result in refresh_file(path)] == [2, 1]
    book = openpyxl.load_workbook(path, read_only=True)
    assert book.sheetnames == ["Data", "Notes", "Regression", "Regression 2", "Regression (predictions)"]
    with ZipFile(path) as archive:
        listing = archive.read("xl/workbook.xml").decode()
    assert 'localSheetId="3" hidden="0">\'Regression 2\'!' in listing


@pytest.mark.parametrize("recipe", ['{"format": 3}', '{"format": 9}', "{" * 50])
def test_a_spoilt_recipe_is_passed_over(tmp_path, recipe):
    path = with_report(tmp_path)
    (report,) = stored_reports(open_book(path))
    changed(path, "Regression", escaped(report.recipe.text()), recipe)
    assert "passed over" in refresh_file(path)[0].message


def test_a_recipe_reads_nothing_outside_its_workbook(tmp_path):
    (other := tmp_path / "other").mkdir()
    path, secret = with_report(tmp_path), with_report(other, 30)
    changed(
        path,
        "Regression",
        escaped('"asked": {}'),
        '"asked": ' + json.dumps({"into": str(secret), "y": f"[{secret}]Data!C:C"}),
    )
    assert refresh_file(path)[0].failed


def test_a_report_of_another_files_data_has_no_recipe(tmp_path):
    (other := tmp_path / "other").mkdir()
    path = with_report(tmp_path)
    xlreg.report(with_report(other, 30), into=path, in_place=True)
    assert [bool(result.new) for result in refresh_file(path)] == [True, False]


def test_reports_of_released_versions_are_passed_over(tmp_path):
    for released in shared("released").glob("*.xlsx"):
        path = shutil.copyfile(released, tmp_path / released.name)
        results = refresh_file(path)
        assert results and all("passed over" in result.message for result in results)
        assert path.read_bytes() == released.read_bytes()


def test_the_command_takes_a_folder_and_can_write_copies(tmp_path, capsys):
    path = with_report(tmp_path)
    add_rows(path, 20, 25)
    (tmp_path / "broken.xlsx").write_bytes(b"PK\x03\x04")
    before = path.read_bytes()
    assert main(["refresh", str(tmp_path), "-o", str(tmp_path / "copies")]) == 1
    assert "made again" in capsys.readouterr().out and path.read_bytes() == before
    assert "25 rows used" in text_of(tmp_path / "copies/book.xlsx")


@pytest.mark.system
def test_a_report_is_refreshed_in_place_after_libreoffice_has_saved_it(tmp_path):
    asked = {
        "delivery_time": {},
        "churn": {},
        "forecasting": {"sheet": "Sales", "ahead": 12},
        "pay_study": {"task": "compare"},
        "elisa": {"task": "calibrate"},
    }
    made = [
        xlreg.report(ROOT / f"workbook_templates/{name}.xlsx", output=tmp_path / f"{name}.xlsx", **options)
        for name, options in asked.items()
    ]
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    saving = [program("soffice"), profile, "--convert-to", "xlsx", "--outdir", tmp_path / "saved"]
    subprocess.run([*saving, *(each.output for each in made)], check=True, capture_output=True)
    for name in asked:
        (result,) = refresh_file(tmp_path / f"saved/{name}.xlsx")
        assert result.replaced, (name, result.message)


def test_a_report_whose_what_if_block_has_no_intervals_is_not_taken_for_edited(tmp_path):
    assert refresh_file(with_report(tmp_path, 2, x="dose"))[0].replaced


@pytest.mark.parametrize("after", [None, 12, "2025-01-01"])
def test_the_date_of_a_change_stays_when_a_month_is_added(tmp_path, after):
    path = tmp_path / "energy.xlsx"
    xlreg.report(
        ROOT / "workbook_templates/forecasting.xlsx", output=path, sheet="Energy", task="savings", validate=after
    )
    january = '<c t="inlineStr"><is><t>2026-01-01</t></is></c><c><v>35</v></c><c><v>14000</v></c>'
    changed(path, "Energy", "</sheetData>", f'<row r="38">{january}</row></sheetData>')
    parts = ZippedParts(path.read_bytes())
    (table,) = parts.related(parts.sheets["Energy"], "table")
    changed(path, table, "A1:C37", "A1:C38")  # as a spreadsheet extends its table
    assert refresh_file(path)[0].replaced
    assert "Jan 2025 to Jan 2026" in text_of(path)


@pytest.mark.parametrize("exclude", ["5", "C5", "9, C5", ["5", "a"]])
def test_rows_that_are_left_out_by_their_place_must_hold_what_they_did(tmp_path, exclude):
    path = with_report(tmp_path, x="dose", exclude=exclude)
    add_rows(path, 20, 25)
    assert refresh_file(path)[0].replaced
    book = openpyxl.load_workbook(path)
    book["Data"].insert_rows(2)
    for column, value in enumerate([4, "a", 20.5], 1):
        book["Data"].cell(2, column, value)
    book.save(path)
    (result,) = refresh_file(path)
    assert result.failed and "by their numbers" in result.message


def test_rows_that_are_left_out_by_label_may_grow_in_number(tmp_path):
    path = with_report(tmp_path, x="dose", exclude="a")
    add_rows(path, 20, 26)
    assert refresh_file(path)[0].replaced and "13 rows used" in text_of(path)
