"""Addresses are parsed here, and so are the structured references that point into tables."""

import re
from typing import NamedTuple

from xlreg import limits
from xlreg.cells.address import Address, column_number
from xlreg.errors import XlregError, match_name, name_key, quoted

SHEET = r"(?:'(?:[^']|'')+'|[^\s'!\"(){},;:\[\]]+)!"
SPECIFIER = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]"  # [Sales], or [[#All],[Sales]:[Cost]]
REFERENCE = rf"(?:{SHEET})?[\w$.\\?]+(?::[\w$]+|{SPECIFIER})?"

_CORNER = re.compile(r"(?:\$?([A-Z]{1,3}))?(?:\$?([0-9]{1,7}))?")


class ExcelTable(NamedTuple):
    name: str
    sheet: str
    box: Address
    columns: tuple[str, ...]
    has_header: bool
    has_totals: bool

    def select(self, specifier: str) -> Address:
        """Return the cells of a structured reference, such as [Sales] or [[#All],[Sales]:[Cost]]."""
        items = [item for item in re.findall(r"\[((?:'.|[^\[\]'])*)\]", specifier) if item]
        body = self.box.top + self.has_header, self.box.bottom - self.has_totals
        rows = {"#All": (self.box.top, self.box.bottom), "#Data": body}
        if self.has_header:
            rows["#Headers"] = self.box.top, self.box.top
        if self.has_totals:
            rows["#Totals"] = self.box.bottom, self.box.bottom
        spans = [rows[match_name(item, rows, "part of the table called")] for item in items if item[0] == "#"] or [body]
        names = [re.sub("'(.)", r"\1", item) for item in items if item[0] != "#"] or self.columns
        columns = [self.box.left + self.columns.index(match_name(name, self.columns, "column")) for name in names]
        return Address(min(spans)[0], min(columns), max(spans)[1], max(columns))


def parse_address(text: str) -> Address | None:
    """Read B2, $B$2:D9, B:D or 2:9. Whole columns end at row 0 and whole rows at column 0: the sheet knows how far."""
    corners = [_CORNER.fullmatch(corner) for corner in text.upper().split(":")]
    if len(corners) > 2 or not (corners[0] and corners[-1]):
        return None
    letters, digits = zip(corners[0].groups(""), corners[-1].groups(""), strict=True)
    columns, rows = sorted(map(column_number, letters)), sorted(int(row or 0) for row in digits)
    if columns[1] > limits.SHEET_COLUMNS or any(digits) != bool(rows[0]) or any(letters) != all(letters):
        return None
    if not (rows[0] and columns[0]) and (len(corners) == 1 or not (rows[0] or columns[0])):
        return None
    return Address(rows[0] or 1, columns[0] or 1, rows[1], columns[1])


def split_sheet(reference: str) -> tuple[str | None, str]:
    """Return the sheet that a reference names, if any, and the rest."""
    if not (prefix := re.match(SHEET, reference)):
        return None, reference
    name = prefix[0][:-1]
    return name[1:-1].replace("''", "'") if name[0] == "'" else name, reference[prefix.end() :]


def split_union(text: str) -> list[str]:
    """Return the references of A1:A9,C1:C9, with or without brackets around them."""
    inner = text.strip().removeprefix("=")
    inner = inner[1:-1] if inner[:1] + inner[-1:] == "()" else inner
    if not re.fullmatch(rf"\s*{REFERENCE}\s*(?:[,;]\s*{REFERENCE}\s*)*", inner):
        raise XlregError(f"{quoted(text)} is not a range. Give an address such as 'My data'!A1:C26, a table or a name.")
    return re.findall(REFERENCE, inner)


def find_name(names: dict[tuple[str | None, str], str], name: str, sheet: str) -> str | None:
    """Return what a defined name stands for. A sheet's own name wins over the workbook's."""
    known = {(scope, name_key(defined)): text for (scope, defined), text in names.items()}
    return known.get((sheet, name_key(name)), known.get((None, name_key(name))))
