"""The bench sheet as it stands: each layout, beside the clean data that looks like it."""

from datetime import time, timedelta

import numpy as np
import openpyxl
import pytest

import xlreg
from xlreg.errors import NA, XlregError
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.hosts.cli import main as cli
from xlreg.results.report import Source
from xlreg.tasks import offers
from xlreg.tasks.compose import compose
from xlreg.tasks.run import fit_study, select

AMOUNTS = [1000, 500, 250, 125, 62.5, 31.25, 15.625, 0]
STANDARDS = [["Conc", "Area"], *([x, 10 * x + miss] for x in (1, 2, 3, 4, 5) for miss in (-0.1, 0.1))]


def od(x):
    return 0.05 + 3 * x**1.1 / (x**1.1 + 400**1.1)


def grid(rows, height=8, width=12, letters=True):
    rows = [[*row, *[None] * (width - len(row))] for row in [*rows, *[[]] * (height - len(rows))]]
    return [[None, *range(1, width + 1)], *([chr(65 + at) if letters else None, *row] for at, row in enumerate(rows))]


READINGS = [[od(x) * 0.99, od(x) * 1.01, od(90 * at + 40), od(90 * at + 40)] for at, x in enumerate(AMOUNTS)]
MAP = [[x or "Blank", x or "blank", f"S{at}", f"s{at}"] for at, x in enumerate(AMOUNTS)]
SETTINGS = [["Software", "Reader 3.1"], ["Wavelength", 450], ["Temperature", 24.5], []]
PLATE = [*SETTINGS, *grid(READINGS), [], *grid(MAP)]


def changed(rows, **wells):
    rows = [list(row) for row in rows]
    for well, cell in wells.items():
        rows[ord(well[0]) - 65][int(well[1:]) - 1] = cell
    return rows


@pytest.fixture
def saved(tmp_path):
    def save(*sheets, name="book.xlsx"):
        book = openpyxl.Workbook()
        for number, rows in enumerate(sheets):
            sheet = book.create_sheet(f"Sheet{number + 1}") if number else book.active
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / name)
        return tmp_path / name

    return save


def report(path, **asked):
    return compose(fit_study(select(open_book(path), {"task": "calibrate", **asked})), Source(path.name))


def results(path, column="Result", **asked):
    table = report(path, **asked).summary.below[0]
    return dict(zip(table["Sample"], table.values(table.header.index(column)), strict=True))


def test_a_plate_is_found_under_its_settings_and_every_sample_is_on_page_one(saved):
    path = saved(PLATE)
    assert offers.likeliest_task(open_book(path), {}) == "calibrate"
    assert [(each.label, each.text) for each in offers.offer(open_book(path), {}, "calibrate").inputs] == [
        ("Plate", "Sheet!B6:M13"),
        ("Map", "Sheet!B16:M23"),
    ]
    made = report(path)
    assert made.summary.headline == "The curve passes at all 7 levels of the standards"
    assert made.summary.below[0].header == ("Sample", "Mean", "%CV", "Dilution", "Result", "Lower", "Upper", "Flag")
    assert list(results(path).values()) == pytest.approx(90 * np.arange(8) + 40, rel=0.002)
    header, *rows = evaluate(open_book(path), made.formula, "Sheet")
    assert [row[header.index("Result")] for row in rows] == pytest.approx(list(results(path).values()))


@pytest.mark.parametrize(
    ("sheets", "asked"),
    [
        ([[*grid(MAP), [], *grid(READINGS)]], {}),
        ([grid(READINGS, letters=False), grid(MAP)], {}),
        ([[[*left, None, *right] for left, right in zip(grid(READINGS), grid(MAP), strict=True)]], {}),
        ([grid(READINGS, 16, 24), grid(MAP, 16, 24)], {}),
        ([PLATE], {"plate": "A5:M13", "map": "B16:M23"}),
        ([[*READINGS, *MAP]], {"plate": "A1:D8", "map": "A9:D16"}),
        ([grid([[repr(cell).replace(".", ",") for cell in row] for row in READINGS]), grid(MAP)], {}),
    ],
)
@pytest.mark.system
def test_a_plate_gives_the_same_however_it_is_laid_out(saved, sheets, asked):
    assert results(saved(*sheets, name="other.xlsx"), **asked) == pytest.approx(results(saved(PLATE)))


@pytest.mark.parametrize("separator", [",", "\t", ";"])
@pytest.mark.system
def test_a_readers_text_file_whose_lines_differ_in_width(tmp_path, separator):
    rows = [*SETTINGS, grid([])[0], *([*row, 450] for row in grid(READINGS)[1:]), [], ["Layout"], *grid(MAP)]
    for name, kept in (("plate.csv", rows), ("alone.csv", rows[:13])):
        lines = (separator.join("" if cell is None else str(cell) for cell in row) for row in kept)
        (tmp_path / name).write_text("\n".join(lines))
    assert results(tmp_path / "plate.csv")["S0"] == pytest.approx(40, rel=0.01)
    with pytest.raises(XlregError, match="has no map"):
        report(tmp_path / "alone.csv")


def test_a_plate_with_no_task_is_offered_its_task(saved):
    with pytest.raises(XlregError) as refused:
        report(saved([*grid(READINGS), [], *grid(MAP)]), task=None)
    assert refused.value.choices[0].options == {"task": "calibrate"}


def test_a_well_that_is_no_number_costs_only_itself(saved):
    path = saved(grid(changed(READINGS, A1="OVRFLW", B3="OVRFLW", B4="OVRFLW", C3="#DIV/0!")), grid(MAP))
    found, flags = results(path), results(path, "Flag")
    assert (found["S1"], flags["S1"]) == (NA, 'No result: it reads "OVRFLW"')
    assert (found["S2"], flags["S2"]) == (pytest.approx(220, rel=0.02), 'Left out: a reading of "#DIV/0!"')
    assert 'A1 ("OVRFLW")' in " ".join(select(open_book(path), {"task": "calibrate"}).notes)


def test_a_standard_is_left_out_by_its_well(saved):
    path = saved(grid(changed(READINGS, C1=0.2)), grid(MAP))
    assert results(path, exclude="C1")["S2"] == pytest.approx(220, rel=0.02)


def test_the_wells_as_a_list():
    table = xlreg.call(
        "REG.PLATE", [[0.1, 0.9, 0.5], [2.1, 1.1, "ND"]], [["Blank", "S8 1:10", None], [100, "1A", "Q (1/1,000)"]]
    )
    assert table == [
        ["Well", "Name", "Standard", "Dilution", "Reading"],
        ["A1", "Blank", 0, "", 0.1],
        ["B1", "Standard", 100, "", 2.1],
        ["A2", "S8", "", 10, 0.9],
        ["B2", "1A", "", 1, 1.1],
        ["B3", "Q", "", 1000, NA],
    ]
    assert "two grids of one size" in xlreg.call("REG.PLATE", [[1, 2], [3, 4]], [[1, 2]])[0][1]


def test_two_grids_of_readings_are_offered(saved):
    path = saved([*PLATE, [], *grid(READINGS)])
    with pytest.raises(XlregError, match="2 grids could be the plate") as refused:
        report(path)
    assert results(path, **refused.value.choices[1].options)["S0"] == pytest.approx(40, rel=0.01)


def test_an_empty_map_is_added_and_found_once_it_is_filled_in(saved, tmp_path):
    path, out = saved(grid(READINGS)), tmp_path / "out.xlsx"
    with pytest.raises(XlregError, match="has no map") as refused:
        report(path)
    assert refused.value.choices[0].options == {"map": "new"}
    assert cli.main(["report", str(path), "--map", "new", "-o", str(out)]) == 0
    with pytest.raises(XlregError, match="is empty"):
        report(out)
    book = openpyxl.load_workbook(out)
    for down, row in enumerate(MAP, 2):
        for across, cell in enumerate(row, 2):
            book.worksheets[-1].cell(down, across, cell)
    book.save(out)
    assert results(out)["S0"] == pytest.approx(40, rel=0.01)


@pytest.mark.system
def test_a_folder_of_plates_gives_one_summary_of_every_sample(saved, tmp_path):
    for name in ("a.xlsx", "b.xlsx"):
        saved(PLATE, name=name)
    assert cli.main(["report", str(tmp_path), "--task", "calibrate", "--summary", str(tmp_path / "all.xlsx")]) == 0
    header, *rows = openpyxl.load_workbook(tmp_path / "all.xlsx")["Calibrations"].values
    assert [row[:2] for row in rows] == [(name, f"S{at}") for name in ("a.xlsx", "b.xlsx") for at in range(8)]
    assert rows[-1][header.index("Result")] == pytest.approx(670, rel=0.01)


def test_twelve_months_of_products_are_no_plate(saved):
    rows = [["Product", *range(1, 13)], *([f"Item {at}", *np.arange(12.0) * at] for at in range(8))]
    assert offers.likeliest_task(open_book(saved(rows)), {}) != "calibrate"


SAMPLES = [["Sample", "Area"], ["P", 25], ["Q", 31]]
NAMED = [["Name", *STANDARDS[0]], *([f"Std {at}", *row] for at, row in enumerate(STANDARDS[1:]))]


@pytest.mark.parametrize(
    "sheets",
    [
        [STANDARDS, SAMPLES],
        [SAMPLES, STANDARDS],
        [[*STANDARDS, [], [], *SAMPLES]],
        [[row[::-1] for row in STANDARDS], SAMPLES],
        [[["y", "x"], *(row[::-1] for row in STANDARDS[1:])], [["Name", "y"], *SAMPLES[1:]]],
        [[*NAMED, ["P", None, 25], ["Q", None, 31]]],
        [[NAMED[0], ["P", None, 25], *NAMED[1:], ["Q", None, 31]]],
    ],
)
def test_the_samples_are_found(saved, sheets):
    path = saved(*sheets)
    assert results(path) == pytest.approx({"P": 2.5, "Q": 3.1})
    rows = evaluate(open_book(path), report(path).formula, "Sheet")
    assert [row[2] for row in rows[1:]] == pytest.approx([2.5, 3.1])


@pytest.mark.parametrize("samples", [25.0, "Sheet2!A1:B2"])
def test_the_reading_may_come_first_without_the_task(saved, samples):
    path = saved([row[::-1] for row in STANDARDS], SAMPLES)
    assert list(results(path, task=None, calibrate=samples).values()) == pytest.approx([2.5])


def test_a_second_table_of_the_same_kind_holds_no_samples(saved):
    assert offers.likeliest_task(open_book(saved(STANDARDS, STANDARDS)), {}) != "calibrate"


@pytest.mark.parametrize("plates", [("First", "Second"), (1, 2)])
def test_each_sample_is_read_from_its_own_plate(saved, plates):
    rows = [[plate, x, gain * y] for plate, gain in zip(plates, (1, 2), strict=True) for x, y in STANDARDS[1:]]
    path = saved(
        [["Plate", *STANDARDS[0]], *rows], [["Sample", "Plate", "Area"], ["P", plates[0], 40], ["Q", plates[1], 40]]
    )
    for asked in ({}, {"task": None, "calibrate": "Sheet2!A1:C3"}):
        assert results(path, **asked) == pytest.approx({"P": 4, "Q": 2})
    slopes = [row[3] for row in evaluate(open_book(path), report(path).formula, "Sheet")[1:3]]
    assert slopes == pytest.approx([10, 20])
    with pytest.raises(XlregError, match="in 2 sets") as refused:
        report(path, calibrate=45.0, sheet="Sheet")
    assert results(path, calibrate=45.0, sheet="Sheet", **refused.value.choices[0].options) == {1: pytest.approx(3)}


def test_nominal_values_give_the_recovery(saved):
    path = saved(STANDARDS, [["Sample", "Nominal", "Dilution", "Area"], ["QC", 20, "1:10", 19], ["P", None, None, 25]])
    assert results(path, "Recovery %") == {"QC": pytest.approx(95), "P": ""}


def test_a_sample_that_is_no_number_costs_only_its_row():
    samples = [["Sample", "Area 1", "Area 2"], ["P", "ND", "ND"], ["Q", "ND", 25], ["R", "<0.1", None], ["S", "ND", -1]]
    table = xlreg.fit(STANDARDS, "Area", transform="ln", terms="ln(Conc)").calibrate(samples)
    assert table.values(2) == [NA, pytest.approx(2.5, rel=0.01), NA, NA]
    assert table["Note"][2:] == ['No result: it reads "<0.1"', 'No result: it reads "ND" and -1 (no ln(Area))']


@pytest.mark.parametrize(("cell", "factor"), [("1:100", 100), (time(1, 10), 10), (timedelta(minutes=160), 100)])
def test_a_dilution_that_a_spreadsheet_took_for_a_time(cell, factor):
    table = xlreg.fit(STANDARDS, "Area").calibrate([["Sample", "Dilution", "Area"], ["P", cell, 25]])
    assert table["Result"][0] == pytest.approx(2.5 * factor)


@pytest.mark.parametrize(
    ("mean", "scatter", "proposed"),
    [
        (lambda x: 10 * x, lambda y: 0.5, {}),
        (lambda x: 10 * x, lambda y: 0.03 * y, {"weights": "1/x^2"}),
        (lambda x: od(10 * x), lambda y: 0.03 * y, {"curve": "4PL", "weights": "1/y^2"}),
    ],
)
def test_the_task_proposes_the_model_that_made_the_standards(saved, mean, scatter, proposed):
    x = np.repeat([1.0, 2, 5, 10, 20, 50, 100], 3)
    y = mean(x) + scatter(mean(x)) * np.random.default_rng(0).normal(size=len(x))
    book = open_book(saved([["Conc", "Area"], *zip(x.tolist(), y.tolist(), strict=True)]))
    unasked = proposed if "curve" in proposed else {}  # samples alone change only a line that fails
    for asked, expected in (({"task": "calibrate"}, proposed), ({"calibrate": 1.0}, unasked)):
        options = vars(fit_study(select(book, asked)).model.options)
        assert {name: options[name] for name in ("curve", "weights") if options[name]} == expected


def test_a_standard_addition_leads_with_the_concentration(saved):
    path = saved([["Added", "Signal"], *([x, 3 * (x + 4) + miss] for x in (0, 5, 10, 15) for miss in (-0.2, 0.2))])
    assert report(path, calibrate=0.0, band="confidence").summary.headline.startswith(
        "The sample's concentration is 4 (95%"
    )


def test_one_sample_on_a_sheet_of_its_own_is_found(saved):
    assert results(saved(STANDARDS, [["Sample", "Area 1", "Area 2"], ["P", 24, 26]])) == pytest.approx({"P": 2.5})


def test_standards_of_any_name_above_their_samples_are_no_comparison_of_methods(saved):
    rows = [[f"Std {x}", x, x + miss] for x in (1, 3, 5, 10, 15, 20) for miss in (-0.2, -0.1, 0.1, 0.2)]
    book = open_book(saved([["Standard", "Lactate", "Reading"], *rows, [], [], ["Sample", "Reading"], *SAMPLES[1:]]))
    assert [offers.likeliest_task(book, asked) for asked in ({}, {"range": "A1:C25"})] == ["calibrate"] * 2
    alone = open_book(saved([["Lactate", "Reading"], *(row[1:] for row in rows)]))
    assert offers.likeliest_task(alone, {}) == "explain"
