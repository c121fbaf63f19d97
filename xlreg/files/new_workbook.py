"""To make a file of its own, for new sheets or plain cells, xlreg grafts them into a workbook that has no sheet."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise

import numpy as np

from xlreg.cells.area import Area, Cells
from xlreg.cells.sheet_column import SheetColumn
from xlreg.files.ooxml.archive import deflated, zip_chunks
from xlreg.files.ooxml.graft import PACKAGE, RELATIONSHIPS_TYPE, WORKBOOK_TYPES, TargetWorkbook, relationships_xml
from xlreg.files.ooxml.parts import CONTENT_TYPES, ZippedParts
from xlreg.limits import SHEET_ROWS
from xlreg.reports.xlsx.markup import LINKS, MAIN, element, escaped
from xlreg.reports.xlsx.rows import LongColumns
from xlreg.reports.xlsx.styles import PLAIN, Style
from xlreg.reports.xlsx.workbook import Settings, Workbook
from xlreg.results.formats import DATE, DATE_AND_TIME

_BOOK, _PROPERTIES = "xl/workbook.xml", "docProps/core.xml"
_PROPERTIES_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"
_FORMATS = {datetime: DATE_AND_TIME, date: DATE, time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_HEAD_ROWS = 256  # below the titles and headers, most columns are plain arrays, which are written fastest
_SETTINGS = Settings(column_width=16)


def new_workbook(sheets: Workbook) -> TargetWorkbook:
    entries = (deflated(name, [xml.encode()]) for name, xml in _parts(sheets.date1904, sheets.title).items())
    workbook = TargetWorkbook(ZippedParts(b"".join(zip_chunks(entries))))
    workbook.graft(sheets)
    return workbook


def zipped(sheets: Workbook) -> bytes:
    """Return the bytes of an xlsx file."""
    return b"".join(zip_chunks(new_workbook(sheets).entries()))


def _parts(date1904: bool, title: str | None) -> dict[str, str]:
    types = (
        element("Default", Extension="rels", ContentType=RELATIONSHIPS_TYPE),
        element("Default", Extension="xml", ContentType="application/xml"),
        element("Override", PartName=f"/{_BOOK}", ContentType=WORKBOOK_TYPES[".xlsx"]),
        element("Override", PartName=f"/{_PROPERTIES}", ContentType=_PROPERTIES_TYPE),
    )
    prefixes = {"xmlns:cp": f"{PACKAGE}/metadata/core-properties", "xmlns:dc": "http://purl.org/dc/elements/1.1/"}
    named = element("dc:title", escaped(title)) if title else ""
    contents = '<bookViews><workbookView/></bookViews><sheets/><calcPr calcId="124519"/>'
    return {
        CONTENT_TYPES: element("Types", *types, xmlns=f"{PACKAGE}/content-types"),
        "_rels/.rels": relationships_xml(
            {"Type": f"{LINKS}/officeDocument", "Target": _BOOK},
            {"Type": f"{PACKAGE}/relationships/metadata/core-properties", "Target": _PROPERTIES},
        ),
        _PROPERTIES: element("cp:coreProperties", element("dc:creator", "xlreg"), named, **prefixes),
        _BOOK: element("workbook", element("workbookPr", date1904=date1904), contents, xmlns=MAIN),
        "xl/_rels/workbook.xml.rels": relationships_xml(),
    }


def data_workbook(sheets: Sequence[Area]) -> Workbook:
    """Put the sheets' values at their own addresses."""
    book = Workbook()
    for area in sheets:
        add_cells(book, area.sheet or "Data", area)
    return book


def add_cells(book: Workbook, name: str, area: Area) -> None:
    """What was hidden stays hidden. Rows that one sheet cannot hold go on in the next."""
    columns, left = [SheetColumn.of(column) for column in area.columns], area.left or 1
    margin: list[Cells] = [[]] * (left - 1)
    sheet_tops = range(1 - area.top, area.height, SHEET_ROWS)
    hidden = np.isin(np.arange(area.top, area.top + area.height), area.hidden_rows)
    cuts = {0, _HEAD_ROWS, *sheet_tops, *(np.flatnonzero(np.diff(hidden)) + 1).tolist()}
    cuts.update(row for column in columns for row in _format_changes(column))
    sheets = [book.add_sheet(f"{name[:26]} ({n + 1})" if n else name) for n in range(len(sheet_tops))]
    for sheet in sheets:
        sheet.settings = _SETTINGS
        sheet.hidden_columns = [number for number in area.hidden_columns if left <= number < left + area.width]
    for start, stop in pairwise([*sorted(cut for cut in cuts if 0 <= cut < area.height), area.height]):
        cells = [*margin, *(column[start:stop] for column in columns)]
        number, rows_above = divmod(area.top - 1 + start, SHEET_ROWS)
        styles = list(map(_style, cells))
        sheets[number].blocks.append(LongColumns(rows_above + 1, cells, styles, blank=True, hidden=bool(hidden[start])))


def _format_changes(column: SheetColumn) -> list[int]:
    """Return the rows at which numbers give way to dates, or dates to numbers: a block has one format for a column."""
    dated = np.zeros(len(column), bool)
    dated[column.places] = [type(cell) in _FORMATS for cell in column.others]
    filled = np.flatnonzero(dated | ~np.isnan(column.numbers))
    return list(filled[1:][np.diff(dated[filled])].tolist())


def _style(cells: Cells) -> Style:
    types = set() if isinstance(cells, np.ndarray) else set(map(type, cells))
    number_format = next((code for kind, code in _FORMATS.items() if kind in types), "General")
    return PLAIN.but(across="general", number_format=number_format)
