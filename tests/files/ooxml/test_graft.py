from io import BytesIO
from types import SimpleNamespace
from zipfile import ZipFile

import numpy as np
import openpyxl
import pytest
from openpyxl.formatting.rule import CellIsRule
from openpyxl.styles import Font, PatternFill

from tests.files.grafting import assert_nothing_lost, rezipped, unzipped
from xlreg.cells.address import Address
from xlreg.errors import XlregError
from xlreg.files.ooxml.archive import zip_chunks
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.files.request import free_sheet_name
from xlreg.reports.xlsx.charts import Placed, add_charts
from xlreg.reports.xlsx.rows import LongColumns
from xlreg.reports.xlsx.styles import HEADER, NUMBER
from xlreg.reports.xlsx.workbook import Highlight, Workbook
from xlreg.results.plot import Axis, Plot, Series
from xlreg.results.plot_colours import FITTED
from xlreg.results.what_if import Strip


def guest(name):
    """Two sheets, with each kind of thing that refers to a style or to another part."""
    book = Workbook()
    sheet = book.add_sheet(name)
    sheet.widths, sheet.print_area = [20, 10], Address(1, 1, 2, 2)
    sheet.put(1, 1, "head", HEADER)
    sheet.link(1, 1, "Data", file="other.xlsx")
    sheet.put(2, 1, 0.5, NUMBER.but(number_format="0.00000"))
    sheet.highlights.append(Highlight("A2", "A2<1", "AA0000"))
    sheet.choices["B2"] = "$A$1:$A$2"
    axis, values = Axis("x", 0, 1), np.array([0.5])
    plot = Plot("Plot", axis, axis, [Series("Line", values, values, FITTED)], "A plot")
    working = SimpleNamespace(add=lambda name, contents: Strip("A", 2, 1))
    add_charts(sheet, [Placed(plot, Address(1, 4, 9, 9), 140)], working, date1904=False)
    long = LongColumns(1, [np.arange(3) / 7], [NUMBER.but(number_format="0.0000000")])
    book.add_sheet(f"{name} (2)").blocks.append(long)
    return book


def target(content):
    return TargetWorkbook(ZippedParts(content))


def grafted(content, suffix=None):
    workbook = target(content)
    workbook.graft(guest(free_sheet_name(workbook.sheet_names)))
    if suffix:
        workbook.set_type(suffix)
    return b"".join(zip_chunks(workbook.entries()))


def saved(book):
    content = BytesIO()
    book.save(content)
    return content.getvalue()


def loaded(content):
    return openpyxl.load_workbook(BytesIO(content))


@pytest.fixture(scope="module")
def styled():
    book = openpyxl.Workbook()
    book.active.sheet_view.tabSelected = True
    cell = book.active["A1"]
    cell.value, cell.number_format, cell.fill = 1, "0.0 kg", PatternFill("solid", "FF00FF00")
    book.active.conditional_formatting.add("A1", CellIsRule("lessThan", ["2"], font=Font(color="FF0000BB")))
    return saved(book)


def assert_guest_looks_right(content):
    book = loaded(content)
    sheet, long = book.worksheets[-2:]
    assert (sheet["A1"].font.b, sheet["A1"].fill.fgColor.rgb) == (True, "FF" + HEADER.fill)
    assert (sheet["A1"].hyperlink.target, sheet["A1"].border.bottom.style) == ("other.xlsx", "thin")
    assert (sheet["A2"].number_format, sheet["A2"].fill.patternType) == ("0.00000", None)
    assert sheet.conditional_formatting["A2"][0].dxf.font.color.rgb == "FFAA0000"
    assert sheet.print_area == f"'{sheet.title}'!$A$1:$B$2"
    assert (len(sheet._charts), sheet.data_validations.count) == (1, 1)
    assert (long["A3"].value, long["A3"].number_format) == (pytest.approx(2 / 7), "0.0000000")


def test_host_and_guest_each_keep_their_look(styled):
    content = grafted(styled)
    assert_nothing_lost(styled, content)
    assert_guest_looks_right(content)
    own = loaded(content).worksheets[0]
    assert (own["A1"].number_format, own["A1"].fill.fgColor.rgb) == ("0.0 kg", "FF00FF00")
    assert own.conditional_formatting["A1"][0].dxf.font.color.rgb == "FF0000BB"


def test_a_second_report_gets_its_own_names_and_adds_no_styles(styled):
    once = grafted(styled)
    twice = grafted(once)
    assert loaded(twice).sheetnames == ["Sheet", "Regression", "Regression (2)", "Regression 2", "Regression 2 (2)"]
    assert unzipped(twice)["xl/styles.xml"] == unzipped(once)["xl/styles.xml"]
    assert_nothing_lost(once, twice)
    assert_guest_looks_right(twice)


@pytest.mark.parametrize(
    ("taken", "free"),
    [("REGRESSION", "Regression 2"), ("regression (2)", "Regression 2"), ("Regression data", "Regression")],
)
def test_names_clash_whatever_their_case(taken, free):
    book = openpyxl.Workbook()
    book.active.title = taken
    assert free_sheet_name(target(saved(book)).sheet_names) == free


def test_only_the_hosts_tab_stays_selected(styled):
    assert [bool(sheet.sheet_view.tabSelected) for sheet in loaded(grafted(styled))] == [True, False, False]


@pytest.mark.parametrize(
    "change",
    [
        lambda xml: None,
        lambda xml: b'<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"/>',
        lambda xml: xml.replace(b'count="', b'count="9'),
        lambda xml: xml.replace(b"xmlns=", b"xmlns:x=").replace(b"<", b"<x:").replace(b"<x:/", b"</x:"),
    ],
    ids=["missing", "empty", "false counts", "prefixed"],
)
def test_odd_styles(change):
    content = grafted(rezipped(saved(openpyxl.Workbook()), {"xl/styles.xml": change}))
    assert_guest_looks_right(content)
    fills = ZippedParts(content).xml("xl/styles.xml").findall("{*}fills/*/*")
    assert [fill.get("patternType") for fill in fills] == [None, "gray125", "solid"]


def test_the_hosts_default_font_changes_neither_widths_nor_empty_cells(styled):
    larger = {"xl/styles.xml": lambda xml: xml.replace(b'"Calibri"', b'"Arial"').replace(b'val="11"', b'val="12"')}
    columns = loaded(grafted(rezipped(styled, larger)))["Regression"].column_dimensions
    assert columns["A"].width * 9 == pytest.approx(20 * 7, abs=0.01)  # a digit is 9 pixels wide, not 7
    assert (columns["C"].max, columns["C"].font.name, columns["C"].font.scheme) == (16384, "Calibri", None)


def test_a_strict_workbook_gets_strict_parts(styled):
    def strict(xml):
        for kind in (b"spreadsheetml", b"officeDocument"):
            xml = xml.replace(b"schemas.openxmlformats.org/%b/2006" % kind, b"purl.oclc.org/ooxml/" + kind)
        return xml

    host = rezipped(styled, dict.fromkeys(unzipped(styled), strict))
    changed = [xml for name, xml in unzipped(grafted(host)).items() if xml != unzipped(host).get(name)]
    assert len(changed) == 10
    for kind in (b"spreadsheetml", b"officeDocument", b"drawingml"):
        assert not [xml for xml in changed if kind + b"/2006" in xml]


def test_old_parts_are_not_compressed_again(styled):
    def sizes(content):
        return ZipFile(BytesIO(content)).getinfo("xl/theme/theme1.xml").compress_size

    stored = rezipped(styled, {})
    assert sizes(grafted(styled)) == sizes(styled) < sizes(stored) == sizes(grafted(stored))


def test_a_name_keeps_its_bytes(styled):
    unflagged = rezipped(styled, {"xl/media/XX.png": lambda _: b"picture"}).replace(b"XX.png", "é.png".encode())
    assert grafted(unflagged).count("xl/media/é.png".encode()) == 2  # in its header, and in the directory


def test_damage_is_not_copied(styled):
    with pytest.raises(XlregError, match="damaged"):
        grafted(b"oops" + styled[4:])


def test_a_workbook_with_no_room_for_styles_is_not_broken(styled):
    full = rezipped(
        styled, {"xl/styles.xml": lambda xml: xml.replace(b"</cellXfs>", b"<xf/>" * 65_428 + b"</cellXfs>")}
    )
    with pytest.raises(XlregError, match="as many cell formats"):
        grafted(full)


def test_zip64(styled, monkeypatch):
    monkeypatch.setattr("xlreg.files.ooxml.archive.LARGEST_PLAIN", 1000)
    content = grafted(styled)
    assert b"PK\x06\x06" in content
    assert_nothing_lost(styled, content)
    assert_nothing_lost(content, grafted(content))


def test_a_template_becomes_a_workbook():
    book = openpyxl.Workbook()
    book.template = True
    types = unzipped(grafted(saved(book), ".xlsx"))["[Content_Types].xml"]
    assert b"sheet.main+xml" in types
    assert b"template" not in types


def test_macros_do_not_go_under_the_name_xlsx(styled):
    with pytest.raises(XlregError, match=r"ends in \.xlsm"):
        grafted(grafted(styled, ".xlsm"), ".xlsx")


def test_a_locked_structure_is_refused():
    book = openpyxl.Workbook()
    book.security.lockStructure = True
    with pytest.raises(XlregError, match=r"Protect Workbook.*into"):
        target(saved(book))


def test_a_signed_workbook_is_refused(styled):
    kind = b"http://schemas.openxmlformats.org/package/2006/relationships/digital-signature/origin"
    link = b'<Relationship Id="s" Type="%b" Target="_xmlsignatures/origin.sigs"/></Relationships>' % kind
    with pytest.raises(XlregError, match=r"signed.*into"):
        target(rezipped(styled, {"_rels/.rels": lambda xml: xml.replace(b"</Relationships>", link)}))
