"""calamine reads the cells of xlsx, xlsm, xlsb, xls and ods files, and each format's own facts are added to them."""

import re
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO
from itertools import islice
from typing import Any

import numpy as np
import python_calamine as calamine

from xlreg.cells.address import Address
from xlreg.cells.area import Area
from xlreg.cells.sheet_column import SheetColumn
from xlreg.errors import CellError, XlregError
from xlreg.files.ooxml.archive import ZIP_MARK, zip_chunks
from xlreg.files.ooxml.parts import CONTENT_TYPES, ZippedParts, naming_damage
from xlreg.files.readers.facts import BookFacts, SheetFacts
from xlreg.files.readers.xlsx import XlsxFacts, swap_long_texts

XML_KINDS = ("xlsx", "xlsm")
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"  # an xls file, or an encrypted workbook of any kind
ENCRYPTED_STREAM = "EncryptedPackage".encode("utf-16-le")
XLS_PASSWORD = re.compile(rb"\x09\x08\x10\0.{16}(\x86\0\0\0)?\x2f\0", re.DOTALL)  # records BOF, WriteProtect, FilePass
ODS_MANIFEST = "META-INF/manifest.xml"
_BLOCK_ROWS = 1024
UNCALCULATED = CellError("a formula never calculated: recalculate and save the book")


def is_workbook(content: bytes) -> bool:
    return content.startswith((ZIP_MARK, COMPOUND_FILE))


class WorkbookReader:
    def __init__(self, content: bytes, most_cells: int) -> None:
        self.parts = parts = ZippedParts(content) if content.startswith(ZIP_MARK) else None
        if _is_encrypted(content, parts):
            raise XlregError("The workbook is encrypted. Open it in Excel, and save a copy with no password.")
        self.kind = _kind(parts) if parts else "xls"
        self.facts = _facts(content, parts, self.kind, most_cells)
        changed, self._long_texts = swap_long_texts(parts) if parts and self.kind in XML_KINDS else ({}, {})
        # calamine rejects the extra fields that some programs, such as Hancom Office, give to a zip's entries.
        if parts and (changed or any(entry.info.extra for entry in parts.entries.values())):
            content = b"".join(zip_chunks((parts.entries | changed).values()))
        with naming_damage(calamine.CalamineError):
            self._reader = calamine.CalamineWorkbook.from_filelike(BytesIO(content))
        sheets = [sheet for sheet in self._reader.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        if not sheets:
            raise XlregError("The workbook has no worksheet.")
        self.sheet_names = [sheet.name for sheet in sheets]
        self.visible_sheets = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
        self._ahead: dict[str, tuple[SheetFacts, Future[calamine.CalamineSheet]]] = {}

    def read_ahead(self, name: str) -> None:
        """calamine lets other Python run while it reads."""
        self._ahead[name] = self._scan(name), ThreadPoolExecutor(1).submit(self._load, name)

    def read(self, name: str) -> Area:
        for other in self._ahead:
            self._ahead[other][1].exception()  # waits, since calamine reads one sheet at a time
        facts, loaded = self._ahead.pop(name, None) or (self._scan(name), None)
        with naming_damage(calamine.CalamineError):
            sheet = loaded.result() if loaded else self._load(name)
            columns = _columns(sheet)
        top, left = sheet.start or (0, 0)
        stated = sheet.merged_cell_ranges if self.kind == "xls" else None  # for xlsx, calamine would read it all again
        merged = facts.merged + [Address(t + 1, left + 1, b + 1, r + 1) for (t, left), (b, r) in stated or ()]
        area = Area(
            list(map(self._restored, columns)),
            top=top + 1,
            left=left + 1,
            sheet=name,
            date1904=self.facts.date1904,
            hidden_rows=facts.hidden_rows,
            hidden_columns=sorted(facts.hidden_columns),
            merged=[(box.left, box.top, box.bottom) for box in merged if box.top < box.bottom],
        )
        area = _with_uncalculated(area, facts.uncalculated) if facts.uncalculated else area
        formats = {column - (area.left or 1): code for column, code in facts.number_formats.items()}
        return replace(area, number_formats=formats)

    def _scan(self, name: str) -> SheetFacts:
        return self.facts.scan(name, self._reader.sheet_names.index(name))

    def _load(self, name: str) -> calamine.CalamineSheet:
        return self._reader.get_sheet_by_name(name, load_merged_cells=self.kind == "xls")

    def _restored(self, column: SheetColumn) -> SheetColumn:
        """Return the column with our own error values, and the long texts in place of their stand-ins."""
        cells: list[Any] = column.others
        cells = [CellError(cell.value) if type(cell) is calamine.CellError else cell for cell in cells]
        return replace(column, others=list(map(self._long_texts.get, cells, cells)) if self._long_texts else cells)


def _columns(sheet: calamine.CalamineSheet) -> list[SheetColumn]:
    """The rows are taken a block at a time, which stays in the cache and is twice as fast as taking them all."""
    above = sheet.start[0] if sheet.start else 0
    rows: Iterator[Any] = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), above, None)
    blocks = []
    while block := list(islice(rows, _BLOCK_ROWS)):
        blocks.append([SheetColumn.of(cells) for cells in zip(*block, strict=True)])
    return [SheetColumn.stacked(pieces) for pieces in zip(*blocks, strict=True)]


def _is_encrypted(content: bytes, parts: ZippedParts | None) -> bool:
    """calamine, given bytes, only says that it knows no such format."""
    if parts:
        return bool(parts.find(ODS_MANIFEST)) and b"encryption-data" in parts.read(ODS_MANIFEST)
    return ENCRYPTED_STREAM in content or bool(XLS_PASSWORD.search(content))


def _facts(content: bytes, parts: ZippedParts | None, kind: str, most_cells: int) -> BookFacts:
    """calamine minds neither checksums nor sizes. Finding the facts reads each part that matters, and tests both."""
    if parts and kind in XML_KINDS:
        return XlsxFacts(parts, most_cells)
    from xlreg.files.readers import ods, xls, xlsb  # an xlsx file need not wait for these

    if parts is None:
        return xls.XlsFacts(content)
    return ods.OdsFacts(parts, most_cells) if kind == "ods" else xlsb.XlsbFacts(parts, most_cells)


def _kind(parts: ZippedParts) -> str:
    if parts.find("content.xml"):
        return "ods"
    if parts.workbook.lower().endswith(".bin"):
        return "xlsb"
    return "xlsm" if b"macroenabled.main" in parts.read(CONTENT_TYPES).lower() else "xlsx"


def _with_uncalculated(area: Area, boxes: list[Address]) -> Area:
    """Such formulas may lie outside the cells that calamine found."""
    top, left = area.top, area.left or 1
    found = [Address(top, left, top + area.height - 1, left + area.width - 1)] if area.width else []
    tops, lefts, bottoms, rights, _ = zip(*found, *boxes, strict=True)
    whole = Address(min(tops), min(lefts), max(bottoms), max(rights))
    cells = np.full((whole.right - whole.left + 1, whole.bottom - whole.top + 1), None)
    for position, column in enumerate(area.columns, left - whole.left):
        cells[position, top - whole.top :][: area.height] = list(column)
    for box in boxes:
        across = slice(box.left - whole.left, box.right - whole.left + 1)
        cells[across, box.top - whole.top : box.bottom - whole.top + 1] = UNCALCULATED
    return replace(area, columns=[SheetColumn.of(column) for column in cells.tolist()], top=whole.top, left=whole.left)
