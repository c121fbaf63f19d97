"""A workbook that xlreg has made opens as a new document, or has its sheets brought into the user's own."""

from __future__ import annotations

from base64 import b64decode
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import uno

from .formulas import unnoticed
from .office import ENGINE, properties, service
from .workbook import Workbook

SUFFIXES = {  # by the name of the filter, for the types of file that keep several sheets with their charts
    "calc8": ".ods",
    "OpenDocument Spreadsheet Flat XML": ".fods",
    "Calc MS Excel 2007 XML": ".xlsx",
    "Calc Office Open XML": ".xlsx",
    "Calc MS Excel 2007 VBA XML": ".xlsm",
    "MS Excel 97": ".xls",
}
NEVER_RUN_MACROS = 0
PAGE_SETTINGS = (
    "IsLandscape Width Height LeftMargin RightMargin TopMargin BottomMargin HeaderIsOn FooterIsOn FooterHeight "
    "RightPageFooterContent ScaleToPagesX ScaleToPagesY"
)


def is_workbook(document: Any) -> bool:
    return bool(document and document.supportsService("com.sun.star.sheet.SpreadsheetDocument"))


def copy_filter(document: Any) -> str:
    return _filter(document) if _filter(document) in SUFFIXES else "calc8"


def _filter(document: Any) -> str:
    return next((str(each.Value) for each in document.getArgs() if each.Name == "FilterName"), "")


def load(path: str, **options: Any) -> Any:
    chosen = properties(MacroExecutionMode=NEVER_RUN_MACROS, PickListEntry=False, **options)
    return service("frame.Desktop").loadComponentFromURL(uno.systemPathToFileUrl(path), "_blank", 0, chosen)


def new_from(xlsx: str, **options: Any) -> Any:
    """Return a workbook that has no file yet. `xlsx` is a file's content, in base64."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "xlreg.xlsx")
        path.write_bytes(b64decode(xlsx))
        document = load(str(path), AsTemplate=True, **options)
    with unnoticed(document):
        for sheet in document.getSheets():
            _respell_shown_formulas(sheet)
    return document


def _respell_shown_formulas(sheet: Any) -> None:
    """A report or an example shows formulas as text, to be copied, and spells them as Excel does."""
    search = sheet.createSearchDescriptor()
    search.SearchString = "=REG."
    found = sheet.findAll(search)
    for cell in found.getCells() if found else ():
        if cell.getString().startswith("=REG."):
            cell.setString(ENGINE.ask("spell", cell.getString()))


def why_no_sheets(document: Any) -> str:
    """Tell why a report cannot go in this workbook; empty if it can."""
    if document.isReadonly() or document.isProtected():
        return "it is read-only" if document.isReadonly() else "its structure is protected"
    if document.getURL() and _filter(document) not in SUFFIXES:
        return "its type of file cannot keep such a sheet"  # saving a CSV file would put the report in the data's place
    return ""


def add_sheets(document: Any, xlsx: str) -> None:
    source = new_from(xlsx, Hidden=True)
    try:
        sheets, first = document.getSheets(), document.getSheets().getCount()
        for index, original in enumerate(Workbook(source).sheets, first):
            sheets.importSheet(source, original.getName(), index)
            areas = original.getPrintAreas()
            for area in areas:
                area.Sheet = index
            sheets.getByIndex(index).setPrintAreas(areas)
            sheets.getByIndex(index).PageStyle = _same_page_style(source, original.PageStyle, document)
            for shape in sheets.getByIndex(index).getDrawPage():
                shape.setPropertyValue("Anchor", shape.getPropertyValue("Anchor"))  # it still counts from its old sheet
    finally:
        source.close(True)
    controller = document.getCurrentController()
    controller.setActiveSheet(sheets.getByIndex(first))
    # Calc keeps where it has drawn each chart, by the rows of the wrong sheet, until the zoom changes.
    zoom = controller.ZoomValue
    controller.ZoomValue = zoom + (1 if zoom < 100 else -1)
    controller.ZoomValue = zoom
    if sheets.getByIndex(first).getDrawPage().getCount():  # a report, which has charts, is shown without grid lines
        service("frame.DispatchHelper").executeDispatch(controller.getFrame(), ".uno:ToggleSheetGrid", "", 0, ())
    document.setModified(True)


def _same_page_style(source: Any, name: str, document: Any) -> str:
    """An imported sheet loses the style by which it prints. Return the name of a copy, which reports share."""
    original = source.getStyleFamilies().getByName("PageStyles").getByName(name)
    if not original.ScaleToPagesX:  # it has no settings of its own
        return "Default"
    styles, own = document.getStyleFamilies().getByName("PageStyles"), "xlreg wide" if original.IsLandscape else "xlreg"
    if not styles.hasByName(own):
        styles.insertByName(own, document.createInstance("com.sun.star.style.PageStyle"))
        for setting in PAGE_SETTINGS.split():
            styles.getByName(own).setPropertyValue(setting, original.getPropertyValue(setting))
    return own
