"""An ods file is searched for what calamine does not show: names, what is hidden, and formulas never calculated."""

import re
from collections.abc import Iterator
from html import unescape

from xlreg.cells.address import Address
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.files.readers.facts import BookFacts, Extent, SheetFacts, check_repeated_text
from xlreg.limits import SHEET_ROWS

_TAG = re.compile(rb"<table:(table|table-row|table-column|(?:covered-)?table-cell) ?((?<= )[^<>]*|/?)>")
_NAME = re.compile(rb"<table:(?:named|database)-range ([^<>]*)>")
_HIDDEN = re.compile(b'visibility="(collapse|filter)"')
_ADDRESS = re.compile(r"\$?(.+)\.([$A-Z0-9]+):.*\.([$A-Z0-9]+)")  # $Sheet1.$A$1:.$C$26


class OdsFacts(BookFacts):
    """A sheet that is too large is refused at once, because calamine reads them all on opening."""

    def __init__(self, parts: ZippedParts, most_cells: int) -> None:
        content = parts.read("content.xml")
        self.names = {
            (None, _attribute(attributes, "name")): f"{address[1]}!{address[2]}:{address[3]}"
            for attributes in _NAME.findall(content)
            if (address := _ADDRESS.fullmatch(_attribute(attributes, "range-address")))
        }
        self._sheets = dict(_sheets(content, most_cells))

    def scan(self, sheet: str, position: int) -> SheetFacts:
        return self._sheets.get(sheet, SheetFacts())


def _attribute(attributes: bytes, ending: str) -> str:
    found = re.search(f'{ending}="([^"]*)"', attributes.decode(errors="replace"))
    return unescape(found[1]) if found else ""


def _sheets(content: bytes, most_cells: int) -> Iterator[tuple[str, SheetFacts]]:
    """The file gives no addresses: rows and cells follow one another, each with a number of repeats."""
    extent, facts = Extent(None, most_cells), SheetFacts()
    filled = top = bottom = right = copies = start = letters = 0
    for found in _TAG.finditer(content):
        tag, attributes = found.groups()
        letters, copies, start = letters + copies * (found.start() - start), 0, found.end()
        repeated = b"-repeated" in attributes and re.search(rb'-repeated="(\d+)"', attributes)
        count = int(repeated[1]) if repeated else 1
        if tag == b"table":
            extent.check(filled)
            name, filled, bottom, right = _attribute(attributes, ":name"), 0, 0, 0
            extent, facts = Extent(name, most_cells), SheetFacts()
            yield name, facts
        elif tag == b"table-column":
            right += count
            if _HIDDEN.search(attributes):
                facts.hide_columns(right - count + 1, right)
        elif tag == b"table-row":
            top, bottom, right = bottom + 1, bottom + count, 0
            if _HIDDEN.search(attributes):
                facts.hidden_rows += range(top, min(bottom, SHEET_ROWS) + 1)
        else:
            right += count
            if b"value-type" in attributes or b":formula=" in attributes:
                extent.add(top, right)
                extent.add(bottom, right)
                filled += count * (bottom - top + 1)
                if b'value-type="string"' in attributes:  # its text runs from here to the next tag
                    copies, start = count * (bottom - top + 1) - 1, found.start()
                if b"value-type" not in attributes and attributes.endswith(b"/"):
                    facts.uncalculated.append(Address(top, right - count + 1, bottom, right))
    extent.check(filled)
    check_repeated_text(letters + copies * (len(content) - start))
