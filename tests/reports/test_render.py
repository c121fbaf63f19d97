import re
import subprocess
from dataclasses import replace
from datetime import date, timedelta
from io import BytesIO
from itertools import pairwise

import numpy as np
import openpyxl
import pytest

import xlreg
from tests.needs import program
from tests.office import converted, validator_errors
from tests.reports.reports import AWKWARD_LEVELS, Report, columns, filled, fitted, shop
from xlreg.cells.arrays import as_range
from xlreg.examples import ANSCOMBE, CALIBRATION, DELIVERY, STUDY_HOURS
from xlreg.files.book import open_book
from xlreg.files.new_workbook import zipped
from xlreg.finding.past_output import is_report
from xlreg.reports.xlsx import render
from xlreg.results.field import named
from xlreg.results.glossary import READING_NOTES, UNCENTRED_NOTE
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import FITTED
from xlreg.results.report import Charts, RowTable, Section, Source
from xlreg.results.table import Table
from xlreg.tasks.compose import compose
from xlreg.tasks.job import Study
from xlreg.tasks.predict import report as prediction

X = np.arange(1.0, 13)
NOISE = np.random.default_rng(3).normal(size=12)
HOSTILE = ["=1+1", '@a"b<c>&\x01<!--verbatim<x>verbatim-->', "y" * 40_000]
DAYS = [date(2024, 1, 1) + timedelta(10 * step) for step in range(12)]

MODELS = {
    "study hours": lambda: fitted(STUDY_HOURS),
    "leverage of one": lambda: fitted(ANSCOMBE[3], errors="HC3"),
    "exact": lambda: fitted(columns(x=X, y=2 * X)),
    "no df": lambda: fitted(columns(x=[1, 2], y=[3, 5])),
    "one df": lambda: fitted(columns(x=[1, 2, 3], y=[3, 5, 4]), transform=-1),
    "constant y": lambda: fitted(columns(x=X, y=0 * X)),
    "aliased": lambda: fitted(columns(a=X, b=2 * X, c=0 * X + 1, y=X + NOISE)),
    "tiny": lambda: fitted(columns(x=X * 1e-9, y=(X + NOISE) * 1e-120)),
    "huge": lambda: fitted(columns(x=1e12 + X, y=(X + NOISE) * 1e12)),
    "pole": lambda: fitted(columns(x=X - 6.5, y=X + NOISE), terms="1/x"),
    "dates": lambda: fitted(columns(day=DAYS, y=X + NOISE), date1904=True, terms="poly(day,2)"),
    "category": lambda: fitted(shop(), terms="site"),
    "many levels": lambda: fitted(shop(90, [f"site {n}" for n in range(30)]), terms="price + site"),
    "number and factor": lambda: fitted(columns(x=X % 3, y=NOISE), terms="x + factor(x)"),
    "fixed intercept": lambda: fitted(shop(), terms="price*site", through=40, weights="1/y", exclude=[3]),
    "hostile": lambda: fitted([HOSTILE, *(row[1:] for row in shop(levels=AWKWARD_LEVELS)[1:])]),
}


@pytest.fixture(scope="module")
def delivery():
    return Report(fitted(DELIVERY))


@pytest.mark.parametrize("options", [(), ("transform", "ln", "errors", "HC3", "exclude", 5, "level", 0.9)])
def test_each_number_is_the_formulas_own(options):
    report = Report(fitted(DELIVERY, **dict(zip(options[::2], options[1::2], strict=True))))
    sections = {"COEF": None, "ANOVA": "ANOVA", "UNUSUAL": "Unusual rows"}
    for function, heading in (sections | {"RESIDUALS": "Residuals", "STATS": "Statistics"}).items():
        spilled = filled(xlreg.call(f"REG.{function}", DELIVERY, "time", *options))
        shown = report.table(heading, spilled[0][0], len(spilled))
        assert [row[:2] if function == "STATS" else row for row in shown] == spilled


def test_effects_tests_only_the_terms_that_no_coefficient_speaks_for(delivery):
    model = fitted(shop(), terms="price*area + site")
    header, *rows = filled(model.effects().rows())
    shown = Report(model).table("Effects", "Term", 4)
    assert [row[0] for row in shown] == ["Term", "price", "area", "site"]
    assert [shown[0], shown[-1]] == [header, *(row for row in rows if row[0] == "site")]
    # The average effect of a number is its slope where the other is at its mean.
    cells = shop()
    mean = np.mean([row[cells[0].index("area")] for row in cells[1:]])
    assert shown[1][-1] == pytest.approx(model.hypothesis(f"price + {mean:.17g}*[price:area] = 0").cell("p", "Value"))
    assert "Effects" not in delivery.text


def test_the_title_counts_the_worst_findings(delivery):
    assert filled(delivery.rows)[0][1:] == ["1 problem", "xlreg report"]
    assert filled(Report(fitted(shop())).rows)[0][1:] == ["xlreg report"]


def test_the_page_fits_a_small_screen_and_its_links_one_row():
    rows = shop(levels=("a" * 60, "b" * 60, "c"))
    sheet = Report(fitted(rows), new_x=[rows[1][:3]]).sheet
    assert sum(sheet.column_dimensions[letter].width for letter in "ABCDEFGHIJK") <= 156
    assert sheet["K3"].value == "About" and not any(cell.value for cell in sheet[4])


def test_predictions_and_calibration_add_their_tables():
    model = fitted(CALIBRATION, weights="1/x^2")
    report = Report(model, new_x=[3, 70], new_y=[0.3, 2])
    predictions = report.table("Predictions", "Point", 3)
    assert [row[1:] for row in predictions] == [row[1:] for row in filled(model.predict([3, 70]).rows())]
    assert predictions[2][0] == "2: concentration = 70"
    samples = report.table(None, "Sample", 3)
    assert all(
        estimate in row for estimate, row in zip(model.calibrate([0.3, 2])["Estimate"], samples[1:], strict=True)
    )
    assert report.table("Standards", "Row", 15) == filled(model.standards().rows())


def test_the_first_screen_answers_the_question(delivery):
    model, end = fitted(DELIVERY), delivery.row_of("Statistics")
    first = filled(delivery.rows[: end - 1])
    assert first[0][0] == "Regression of time on cases and distance"
    assert all(fact in first[1][0] for fact in ("Data!C1:C26", "Data!A1:A26", "25 rows used", "book.xlsx"))
    assert [model.equation()] in first
    assert ["Each rise of 1 in cases goes with a rise of 1.62 in time."] in first  # its interval is in the table
    lines = filled(xlreg.call("CHECK", DELIVERY, "time"))[1:]
    assert all(line in first for line in lines if line[1] in ("Caution", "Problem"))
    assert all(row in first for row in filled(model.coef().rows()))
    assert first[-1][:2] == ["Other checks", "OK"]
    assert all(line[0] in first[-1][2] for line in lines if line[1] == "OK")
    assert sum(delivery.sheet.row_dimensions[row].height or 15.75 for row in range(1, end)) < 580


def test_each_link_leads_to_its_section(delivery):
    links = {cell.value: cell.hyperlink.location for cell in delivery.sheet[3] if cell.hyperlink}
    assert len(links) == 9
    assert links == {title: f"'Regression'!A{delivery.row_of(title)}" for title in links}


def test_it_has_its_notes_receipt_and_source(delivery):
    for fact in (
        *READING_NOTES.values(),
        "xlreg report book.xlsx",
        "=REG.SUMMARY(",
        "The defaults",
        f"xlreg {xlreg.__version__}",
    ):
        assert fact in delivery.text
    receipt = filled(fitted(DELIVERY).receipt().rows())
    assert delivery.table("About", "Item", len(receipt)) == receipt
    assert not delivery.book.defined_names


def last_printed(report):
    return int(report.sheet.print_area.rpartition("$")[2])


@pytest.mark.parametrize(("rows", "points", "pages"), [(25, 0, 2), (3_000, 0, 2), (25, 300, 3)])
def test_it_prints_on_two_pages_or_on_three_for_a_long_answer(rows, points, pages):
    new_x = {"new_x": [["price"], *([3 + step / 100] for step in range(points))]} if points else {}
    report = Report(fitted(shop(rows), terms="price"), **new_x)
    ends = [0, *(cut.id for cut in report.sheet.row_breaks.brk), last_printed(report)]
    assert len(ends) - 1 == pages
    assert ("goes on" in (report.sheet.oddFooter.left.text or "")) == (points > 0)
    for top, bottom in pairwise(ends):  # so that no break is added by Excel
        height = sum(report.sheet.row_dimensions[row].height or 15.75 for row in range(top + 1, bottom + 1))
        assert 0 < height < 0.715 * 5.25 * (30 + 9 * 12 + 18)


def test_the_working_is_shown_but_not_printed(delivery):
    working = delivery.row_of("Working")
    assert last_printed(delivery) < working
    assert not [row for row in delivery.sheet.row_dimensions.values() if row.hidden]


def test_without_an_intercept_it_says_that_r_squared_is_uncentred():
    text = Report(fitted(DELIVERY, intercept=False)).text
    assert UNCENTRED_NOTE in text
    assert "Centred R-squared" in text
    assert "R-squared, uncentred" in text


def test_no_page_break_cuts_a_chart():
    report = Report(fitted(shop()))
    breaks = [*(cut.id for cut in report.sheet.row_breaks.brk), last_printed(report)]
    [drawing] = report.parts("xl/drawings/drawing")
    spans = [[int(row.text) for row in anchor.iterfind("*/{*}row")] for anchor in drawing]
    assert len(spans) == 9
    assert not [cut for cut in breaks for top, bottom in spans if top < cut < bottom]
    assert (report.sheet.page_setup.fitToWidth, report.sheet.page_setup.fitToHeight) == (1, 0)


def test_long_tables_go_on_in_further_sheets(monkeypatch):
    monkeypatch.setattr(render, "LAST_LONG_ROW", 250)
    monkeypatch.setattr(render, "FURTHER_SHEET_ROWS", 150)
    monkeypatch.setattr(render, "MOST_SHORT_ROWS", 20)
    monkeypatch.setattr(render, "MOST_ON_THE_SHEET", 20)
    monkeypatch.setattr(prediction, "MOST_SHORT_ROWS", 20)
    model, points = fitted(shop(300), terms="price"), [["price"], *([3 + step / 10] for step in range(21))]
    report = Report(model, new_x=points)
    assert report.book.sheetnames[1:] == [
        f"Regression ({name})" for name in ("predictions", "residuals", "residuals 2")
    ]
    here = report.rows[report.row_of("Row", after=report.row_of("Residuals")) : report.row_of("Notes") - 1]
    further = [row for sheet in report.book.worksheets[2:] for row in list(sheet.values)[2:]]
    assert filled(here + further) == filled(model.residuals().body())
    assert filled(report.book.worksheets[1].values)[1:] == filled(model.predict(points).rows())


def laid_out(*blocks):
    """The sheet of a report that has only these blocks."""
    report = compose(Study(fitted(STUDY_HOURS).model), Source("book.xlsx"))
    content = zipped(render.render(replace(report, sections=(Section(named("Only"), blocks),)), "Regression"))
    sheet = openpyxl.load_workbook(BytesIO(content)).active
    return sheet, next(cell.row for cell in sheet["A"] if cell.value == "Only")


def test_a_table_wider_than_the_page_goes_on_below_with_its_labels():
    names = ["Label", *(f"c{number}" for number in range(1, 15))]
    sheet, top = laid_out(Table.of_rows(list(map(named, names)), [["row", *map(float, range(1, 15))]]))
    assert filled(list(sheet.values)[top : top + 5]) == [
        names[:8],
        ["row", *range(1, 8)],
        [],
        ["Label", *names[8:]],
        ["row", *range(8, 15)],
    ]


@pytest.mark.parametrize(("numbers", "wraps"), [(9, True), (2, False)])
def test_a_long_note_has_room_beside_it_or_a_taller_row(numbers, wraps):
    fields = [named(f"c{number}") for number in range(numbers + 2)]
    notes = ["", "Left out: " + "a long reason, " * 7, "Short"]
    sheet, top = laid_out(RowTable(Table(fields, [np.arange(3), *[np.arange(3.0)] * numbers, notes])))
    assert bool(sheet.cell(top + 3, numbers + 2).alignment.wrap_text) == wraps
    assert [(sheet.row_dimensions[top + row].height or 0) > 30 for row in (2, 3, 4)] == [False, wraps, False]


def test_a_chart_has_room_for_each_name_on_its_upright_axis():
    axis, values = Axis.of_levels("", tuple(f"level {number}" for number in range(25))), np.arange(1.0, 26)
    sheet, top = laid_out(Charts((Plot("Tall", Axis("x", 0, 25), axis, [Series("y", values, values, FITTED)], ""),)))
    below = next(cell.row for cell in sheet["A"] if cell.value == "Working")
    assert 15.75 * (below - top - 1) > 25 * 12 + 80  # lines of 9-point text, a title and an axis


def test_hostile_names_stay_text():
    report = Report(MODELS["hostile"](), Source("=cmd|'/c calc'!A1\udcff", "-x"))
    [sheet] = report.parts("xl/worksheets/sheet")
    assert report.table(None, "Term", 3)[2][0] == "=1+1"
    assert "=cmd|'/c calc'!A1 " in report.text
    assert max(len(text.text) for text in sheet.iter("{*}t")) <= 32_767
    formulas = " ".join(formula.text for part in (sheet, *report.charts) for formula in part.iter("{*}f"))
    assert not [word for word in ("1+1", "cmd", "yyy", "zzz", "<c>", "say") if word in formulas]


@pytest.mark.parametrize("case", MODELS)
def test_no_undefined_statistic_sinks_a_report(case):
    report = Report(MODELS[case]())
    assert report.row_of("Term") < report.row_of("Statistics") < report.row_of("Residuals") < report.row_of("About")
    for chart in report.charts:
        assert all(np.isfinite(float(point.text)) for point in chart.iterfind(".//{*}numCache/{*}pt/{*}v"))
        for scaling in chart.iter("{*}scaling"):
            assert float(scaling.find("{*}min").get("val")) < float(scaling.find("{*}max").get("val"))


def test_a_report_is_known_again(delivery, tmp_path):
    (tmp_path / "report.xlsx").write_bytes(delivery.content)
    assert is_report(open_book(tmp_path / "report.xlsx").sheet("Regression"))
    assert not is_report(as_range(DELIVERY).areas[0])


@pytest.mark.system
def test_every_report_is_valid_and_shows_all_its_numbers(tmp_path, monkeypatch):
    for limit in ("USUAL_PAGES", "MOST_PAGES"):  # so that every section is printed
        monkeypatch.setattr(f"xlreg.reports.xlsx.page.{limit}", 99)
    reports = {case: Report(model()) for case, model in MODELS.items()}
    reports["calibration"] = Report(fitted(CALIBRATION), new_x=[3], new_y=[0.3])
    paths = [tmp_path / f"{case}.xlsx" for case in reports]
    for path, report in zip(paths, reports.values(), strict=True):
        path.write_bytes(report.content)
        assert validator_errors(path) == [], path.stem
    for pdf in converted(paths, "pdf", tmp_path):
        printed = subprocess.run([program("pdftotext"), pdf, "-"], capture_output=True, check=True).stdout.decode()
        assert "Coefficient" in printed and "Made with" in printed
        assert not re.search("###|Err:|#(NAME|REF|VALUE|DIV)", printed), pdf.stem
