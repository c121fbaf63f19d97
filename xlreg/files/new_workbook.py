"""New sheets as a file of their own: they join a workbook that has none."""

from functools import lru_cache

from openpyxl.packaging.core import DocumentProperties
from openpyxl.packaging.manifest import Manifest, Override
from openpyxl.packaging.relationship import Relationship, RelationshipList
from openpyxl.packaging.workbook import WorkbookPackage
from openpyxl.workbook.properties import CalcProperties, WorkbookProperties
from openpyxl.workbook.views import BookView
from openpyxl.xml.constants import (
    ARC_CONTENT_TYPES,
    ARC_CORE,
    ARC_ROOT_RELS,
    ARC_WORKBOOK,
    ARC_WORKBOOK_RELS,
    DCTERMS_NS,
    XLSX,
)

from xlreg.files.ooxml.archive import deflated, zip_chunks
from xlreg.files.ooxml.graft import TargetWorkbook
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.reports.xlsx.stencil import xml_of
from xlreg.reports.xlsx.workbook import Workbook

_PROPERTIES_TYPE = "application/vnd.openxmlformats-package.core-properties+xml"
_PROPERTIES_LINK = "http://schemas.openxmlformats.org/package/2006/relationships/metadata/core-properties"


def new_workbook(sheets: Workbook) -> TargetWorkbook:
    workbook = TargetWorkbook(ZippedParts(_no_sheets(sheets.date1904, sheets.title)))
    workbook.graft(sheets)
    return workbook


def zipped(sheets: Workbook) -> bytes:
    """The bytes of an xlsx file."""
    return b"".join(zip_chunks(new_workbook(sheets).entries()))


@lru_cache(maxsize=4)
def _no_sheets(date1904: bool, title: str | None) -> bytes:
    book = WorkbookPackage(
        workbookPr=WorkbookProperties(date1904=date1904),
        bookViews=[BookView()],
        calcPr=CalcProperties(fullCalcOnLoad=None),  # every formula has its value
    ).to_tree()
    book.insert(2, book.makeelement("sheets", {}))  # after the views; openpyxl leaves out an empty list
    properties = DocumentProperties(creator="xlreg", title=title).to_tree()
    properties[:] = [each for each in properties if DCTERMS_NS not in each.tag]  # no times, so the same file each time
    links = RelationshipList()
    links.append(Relationship(type="officeDocument", Target=ARC_WORKBOOK))
    links.append(Relationship(Type=_PROPERTIES_LINK, Target=ARC_CORE))
    types = Manifest(Override=[Override(f"/{ARC_WORKBOOK}", XLSX), Override(f"/{ARC_CORE}", _PROPERTIES_TYPE)])
    trees = {
        ARC_CONTENT_TYPES: types.to_tree(),
        ARC_ROOT_RELS: links.to_tree(),
        ARC_CORE: properties,
        ARC_WORKBOOK: book,
        ARC_WORKBOOK_RELS: RelationshipList().to_tree(),
    }
    return b"".join(zip_chunks(deflated(name, [xml_of(tree)]) for name, tree in trees.items()))
