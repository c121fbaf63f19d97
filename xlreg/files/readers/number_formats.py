"""The number format of each column of an xlsx sheet, so that a report can show money as money."""

import re
from collections import Counter
from functools import lru_cache

from xlreg.cells.address import column_number
from xlreg.files.ooxml.parts import naming_damage
from xlreg.files.ooxml.xml_document import Document

SAMPLE_BYTES = 1 << 15  # from each end of a sheet: about a thousand cells
_AGREEMENT = 0.9  # leaves room for a total, or a figure in a title, but not for a second table in the same column
_NUMBER_CELL = re.compile(rb'c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="n")?>')
_PLAIN = ("General", "@")


@lru_cache(maxsize=8)  # the workbooks of a folder mostly share their styles
def style_formats(styles: bytes) -> dict[int, str]:
    """The number format of each cell style that has one."""
    with naming_damage():
        root = Document(styles).root
    ids = [style.get("numFmtId", "0") for style in root.iterfind("{*}cellXfs/{*}*")]
    if set(ids) <= {"0"}:
        return {}
    from openpyxl.styles.numbers import BUILTIN_FORMATS  # slow to load, and plain data has no need of it

    codes = {str(number): code for number, code in BUILTIN_FORMATS.items()}
    codes |= {entry.get("numFmtId", ""): entry.get("formatCode") for entry in root.iterfind("{*}numFmts/{*}numFmt")}
    return {style: code for style, code in enumerate(map(codes.get, ids)) if code and code not in _PLAIN}


def column_formats(rows: bytes, formats: dict[int, str]) -> dict[int, str]:
    """The format of each worksheet column whose numbers, among these rows, agree on one."""
    if not formats:
        return {}
    columns: dict[bytes, Counter[str | None]] = {}
    for (letters, style), count in Counter(_NUMBER_CELL.findall(rows)).items():
        columns.setdefault(letters, Counter())[formats.get(int(style or 0))] += count
    return {
        column_number(letters.decode()): code
        for letters, counts in columns.items()
        for code, count in counts.most_common(1)
        if code and count >= _AGREEMENT * counts.total()
    }
