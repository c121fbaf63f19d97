"""An xlsb file is scanned for its size and what it hides. The records are those of Microsoft's [MS-XLSB]."""

from collections.abc import Iterator
from struct import unpack_from

from xlreg.files.ooxml.parts import ZippedParts, naming_damage
from xlreg.files.readers.facts import BookFacts, Extent, SheetFacts, check_repeated_text

_ROW, _SHARED_TEXT_CELL, _SHARED_TEXT, _COLUMNS, _DIMENSION, _SHEET = 0, 7, 19, 60, 148, 156
_SMALLEST_CELL = 14  # bytes


class XlsbFacts(BookFacts):
    def __init__(self, parts: ZippedParts, most_cells: int) -> None:
        self._parts, self._most_cells = parts, most_cells
        targets = {link.id: link.target for link in parts.relationships(parts.workbook)}
        book = parts.read(parts.workbook)
        texts = b"".join(map(parts.read, filter(parts.find, parts.related(parts.workbook, "sharedStrings"))))
        with naming_damage():
            self._sheets = [targets.get(_text(book, at + 8), "") for kind, at in _records(book) if kind == _SHEET]
            self._lengths = [_number(texts, at + 1) for kind, at in _records(texts) if kind == _SHARED_TEXT]

    def scan(self, sheet: str, position: int) -> SheetFacts:
        facts, letters = SheetFacts(), 0
        with naming_damage():
            part = self._parts.read(self._sheets[position])
            for kind, at in _records(part):
                if kind == _SHARED_TEXT_CELL:
                    letters += self._lengths[_number(part, at + 8)]
                elif kind == _ROW and part[at + 11] & 0x10:
                    facts.hidden_rows.append(_number(part, at) + 1)
                elif kind == _COLUMNS and part[at + 16] & 0x01:
                    facts.hide_columns(_number(part, at) + 1, _number(part, at + 4) + 1)
                elif kind == _DIMENSION:  # only Excel writes xlsb, so the size that a sheet states is true
                    top, bottom, _, right = (number + 1 for number in unpack_from("<4I", part, at))
                    extent = Extent(sheet, self._most_cells)
                    extent.add(top, 1)
                    extent.add(bottom, right)
                    extent.check(filled=len(part) // _SMALLEST_CELL)
        check_repeated_text(letters)
        return facts


def _records(part: bytes) -> Iterator[tuple[int, int]]:
    at = 0
    while at < len(part):
        kind, size = part[at : at + 2]
        at += 2
        if (kind | size) & 0x80:
            kind, at = _seven_bit_number(part, at - 2)
            size, at = _seven_bit_number(part, at)
        yield kind, at
        at += size


def _seven_bit_number(part: bytes, at: int) -> tuple[int, int]:
    """Read a number whose bytes each have their top bit set if another follows, and tell where it ends."""
    if part[at] < 0x80:
        return part[at], at + 1
    higher, end = _seven_bit_number(part, at + 1)
    return higher << 7 | part[at] & 0x7F, end


def _number(part: bytes, at: int) -> int:
    return int.from_bytes(part[at : at + 4], "little")


def _text(part: bytes, at: int) -> str:
    return part[at + 4 : at + 4 + 2 * _number(part, at)].decode("utf-16-le", "replace")
