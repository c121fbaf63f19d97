"""An xls file is scanned for its hidden rows and columns. The records are those of Microsoft's [MS-XLS]."""

from collections import Counter
from collections.abc import Iterator
from io import BytesIO
from struct import unpack_from

import olefile

from xlreg.errors import XlregError
from xlreg.files.ooxml.parts import naming_damage
from xlreg.files.readers.facts import BookFacts, SheetFacts, check_repeated_text

_CONTINUE, _COLUMNS, _SHEET, _SHARED_TEXTS, _SHARED_TEXT_CELL, _ROW = 0x3C, 0x7D, 0x85, 0xFC, 0xFD, 0x208
_STREAMS = ("Workbook", "Book")  # the second is Excel 95's
_WIDE, _PHONETIC, _RICH = 0x01, 0x04, 0x08  # the flags of a text


class XlsFacts(BookFacts):
    """All the sheets are scanned at once, because calamine reads them all on opening."""

    def __init__(self, content: bytes) -> None:
        self._sheets: dict[int, SheetFacts] = {}  # by where each starts, in the order of the tabs
        with naming_damage():
            self._scan(_workbook_stream(content))

    def scan(self, sheet: str, position: int) -> SheetFacts:
        return list(self._sheets.values())[position]

    def _scan(self, stream: bytes) -> None:
        facts, previous = SheetFacts(), 0
        texts: list[bytes] = []
        uses: Counter[int] = Counter()
        for at, kind, record in _records(stream):
            facts, previous = self._sheets.get(at, facts), previous if kind == _CONTINUE else kind
            if kind == _SHARED_TEXT_CELL:
                uses[unpack_from("<I", record, 6)[0]] += 1
            elif kind == _ROW and record[12] & 0x20:
                facts.hidden_rows.append(unpack_from("<H", record)[0] + 1)
            elif kind == _COLUMNS and record[8] & 0x01:
                facts.hide_columns(*(number + 1 for number in unpack_from("<2H", record)))
            elif kind == _SHEET:
                self._sheets[unpack_from("<I", record)[0]] = SheetFacts()
            elif previous == _SHARED_TEXTS:
                texts.append(record)
        check_repeated_text(sum(length * uses[index] for index, length in enumerate(_lengths(texts))))


def _workbook_stream(content: bytes) -> bytes:
    with olefile.OleFileIO(BytesIO(content)) as file:
        for name in filter(file.exists, _STREAMS):
            return bytes(file.openstream(name).read())
    raise XlregError("The file is an Office document that holds no workbook.")


def _records(stream: bytes) -> Iterator[tuple[int, int, bytes]]:
    at = 0
    while at + 4 <= len(stream):
        kind, size = unpack_from("<2H", stream, at)
        yield at, kind, stream[at + 4 : at + 4 + size]
        at += 4 + size


def _lengths(records: list[bytes]) -> Iterator[int]:
    """Yield the shared texts' lengths. One may run on into the next record, which first gives its letters' width."""
    at, letters, extra, flags = 8, 0, 0, 0
    for record in records:
        if letters:
            flags, at = record[0], 1
        while True:
            size = 2 if flags & _WIDE else 1
            here = min(letters, (len(record) - at) // size)
            at, letters = at + here * size, letters - here
            here = 0 if letters else min(extra, len(record) - at)
            at, extra = at + here, extra - here
            if letters or extra or at + 3 > len(record):
                break
            (letters, flags), at = unpack_from("<HB", record, at), at + 3
            yield letters
            if flags & _RICH:
                extra, at = 4 * unpack_from("<H", record, at)[0], at + 2
            if flags & _PHONETIC:
                extra, at = extra + unpack_from("<I", record, at)[0], at + 4
        at = 0
