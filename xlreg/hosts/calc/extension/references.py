"""The cells that a reference in a formula stands for: an address, a defined name, or columns of a table."""

from __future__ import annotations

import re

from com.sun.star.uno import RuntimeException

from .formula_text import COLUMNS
from .workbook import Box, DatabaseRange, Workbook

_CORNER = r"(?:\$?[A-Z]{1,3}\$?\d+|\$?[A-Z]{1,3}|\$?\d+)"
_SHEET = r"\$?('(?:[^']|'')+'|\w+)\."
_ADDRESS = re.compile(rf"(?:{_SHEET})?({_CORNER}(?=:)|\$?[A-Z]{{1,3}}\$?\d+$)(?::(?:{_SHEET})?({_CORNER}))?")
_RELATIVE = re.compile(r"[.:][A-Z\d]|[A-Z]\d+(:|$)")  # a name for such an address means other cells in each formula

_KNOWN: dict[str, Box] = {}


def find(workbook: Workbook, reference: str, beside: Box) -> Box | None:
    """`beside` is where the formula is. None for an expression, and for whatever else is not plainly cells."""
    if address := _ADDRESS.fullmatch(reference):
        sheet = re.sub("^'|'$|'(')", r"\1", address[1] or "")
        if address[3] not in (None, address[1]) or (sheet and sheet not in workbook.sheet_names):
            return None
        index = workbook.sheet_names.index(sheet) if sheet else beside.sheet
        cells = ":".join(filter(None, address.group(2, 4)))
        try:
            if cells not in _KNOWN:
                _KNOWN[cells] = Box.of(workbook.sheets[index].getCellRangeByName(cells).getRangeAddress())
        except RuntimeException:  # past the sheet's edge, as a name such as ZZZ1 is
            return None
        return _KNOWN[cells]._replace(sheet=index)
    name, bracket, columns = reference.partition("[")
    if not re.fullmatch(r"[\w.]+", name) or (bracket and not re.fullmatch(COLUMNS, bracket + columns)):
        return None
    for names in (workbook.sheets[beside.sheet].NamedRanges, workbook.document.NamedRanges):
        if names.hasByName(name):
            content = names.getByName(name).Content
            is_fixed = _ADDRESS.fullmatch(content) and not _RELATIVE.search(content)
            return find(workbook, content, beside) if is_fixed else None
    table = workbook.tables.get(name.upper())
    if table and not bracket:  # alone, its name has the header too
        return table.box
    return table and _part_of(workbook, table, bracket + columns, beside.top)


def _part_of(workbook: Workbook, table: DatabaseRange, specifier: str, this_row: int) -> Box | None:
    box = table.box
    parts = {
        "#ALL": (box.top, box.bottom),
        "#HEADERS": (box.top,),
        "#DATA": (box.top + table.has_header, box.bottom - table.has_totals),
        "#TOTALS": (box.bottom,),
        "#THIS ROW": (this_row,),
    }
    items = [item.upper() for item in re.findall(r"\[((?:'.|[^\[\]'])+)\]", specifier)]
    header = [name.upper() for name in workbook.header(table)]
    names = [re.sub("'(.)", r"\1", item) for item in items if item not in parts]
    if not set(names) <= set(header):
        return None
    rows = [row for item in items for row in parts.get(item, ())] or parts["#DATA"]
    columns = [box.left + header.index(name) for name in names] or [box.left, box.right]
    return Box(box.sheet, min(rows), min(columns), max(rows), max(columns))
