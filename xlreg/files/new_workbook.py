"""New sheets as a file of their own: they join a workbook that has none."""

from xlreg.files.ooxml.archive import deflated, zip_chunks
from xlreg.files.ooxml.graft import PACKAGE, RELATIONSHIPS_TYPE, WORKBOOK_TYPES, TargetWorkbook, relationships_xml
from xlreg.files.ooxml.parts import CONTENT_TYPES, ZippedParts
from xlreg.reports.xlsx.markup import LINKS, MAIN, element, escaped
from xlreg.reports.xlsx.workbook import Workbook

_BOOK, _PROPERTIES = "xl/workbook.xml", "docProps/core.xml"
_PROPERTIES_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"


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
