"""Keeping an xlsx file's long texts from calamine, which copies a text for every cell that shows it.

Each is swapped for a short stand-in before the file is read, and afterwards all its cells share one string.
"""

import re

from xlreg.files.ooxml.archive import Entry, deflated
from xlreg.files.ooxml.parts import ZippedParts, naming_damage
from xlreg.files.ooxml.xml_document import Document
from xlreg.files.readers.xlsx import SMALLEST_CELL, unescaped

HARMLESS_BYTES = 50_000_000  # of copies
_SHORT = 100  # bytes of XML. A text of this size costs little more than its stand-in would.
_STAND_IN = "\ufdd0{}"  # Unicode keeps this character for a program's own use, so no text starts with it


def swap_long_texts(parts: ZippedParts) -> tuple[dict[str, Entry], dict[str, str]]:
    """The changed part, if any text is too long to be shown in every cell, and what each stand-in is for."""
    sheets = filter(parts.find, parts.related(parts.workbook, "worksheet"))
    cells = sum(parts.entries[sheet].info.file_size for sheet in sheets) // SMALLEST_CELL
    longest = max(_SHORT, HARMLESS_BYTES // max(cells, 1))
    texts: dict[str, str] = {}

    def swapped(item: re.Match[bytes]) -> bytes:
        if len(item[0]) <= longest:
            return item[0]
        texts[stand_in := _STAND_IN.format(len(texts))] = _text(item[0])
        return b"<%bsi><%bt>%b</%bt></%bsi>" % (item[1], item[1], stand_in.encode(), item[1], item[1])

    changed = {}
    for part in filter(parts.find, parts.related(parts.workbook, "sharedStrings")):
        xml = parts.read(part)
        if max(map(len, re.split(rb"</(?:\w+:)?si>", xml))) > longest:
            changed[part] = deflated(part, [re.sub(rb"(?s)<(\w+:|)si>.*?</\1si>", swapped, xml)])
    return changed if texts else {}, texts


def _text(item: bytes) -> str:
    """The item's plain and formatted pieces, without the guide to pronunciation that Japanese text may have."""
    with naming_damage():
        root = Document(item).root
    return unescaped("".join(piece.text or "" for piece in [*root.iterfind("{*}t"), *root.iterfind("{*}r/{*}t")]))
