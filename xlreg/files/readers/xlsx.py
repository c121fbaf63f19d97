"""An xlsx file's own XML gives what calamine omits: names, tables, what is hidden, and formulas never calculated."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from xlreg.cells.address import Address, column_letters, column_number
from xlreg.cells.references import ExcelTable, parse_address
from xlreg.files.ooxml.archive import Entry, deflated
from xlreg.files.ooxml.parts import ZippedParts, naming_damage
from xlreg.files.ooxml.xml_document import Document
from xlreg.files.readers.facts import BookFacts, Extent, SheetFacts

SMALLEST_CELL = 20  # bytes of XML
TRUE = ("1", "true")

# A sheet's XML is searched, not parsed: parsing would take longer than all the rest of a report.
_FILLED = rb'r="(%b)(\d+)"[^<>]*(?<!/)>'  # the start tag of a cell that has content
_CELL = re.compile(_FILLED % b"[A-Z]+")
_LAST_CELL = re.compile(b".*" + _CELL.pattern, re.DOTALL)
_HIDDEN_ROW = rb'row(?=[^<>]*\shidden="(?:1|true)")[^<>]*\sr="(\d+)"'
_HIDDEN_COLUMNS = rb'col(?=[^<>]*\s(?:hidden="(?:1|true)"|width="0"))(?=[^<>]*\smin="(\d+)")[^<>]*\smax="(\d+)"'
_MERGED = rb'mergeCell ref="([A-Z0-9:]+)"'
_FORMULA = rb'r="([A-Z]+\d+)"([^<>]*)>\s*<(?:\w+:)?f\b([^<>]*+)>(?:[^<]*</(?:\w+:)?f>)?+\s*+'
_VALUE = rb"<(?:\w+:)?v\b"
_WITHOUT_RESULT = rb"%b(?!<(?:\w+:)?is>|%b[^<>/]*>%%b[^<])(%b)?" % (_FORMULA, _VALUE, _VALUE)

SAMPLE_BYTES = 1 << 15  # from each end of a sheet: about a thousand cells
_AGREEMENT = 0.9  # leaves room for a total, or a figure in a title, but not for a second table in the same column
_NUMBER_CELL = rb'c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="n")?>'
# A file need not spell out these formats. Its other built-in ones show neither money nor a percentage.
_BUILT_IN = {"9": "0%", "10": "0.00%"} | dict.fromkeys(("5", "6", "42"), '"$"#,##0')
_BUILT_IN |= dict.fromkeys(("7", "8", "44"), '"$"#,##0.00')
_PLAIN = ("General", "@")

HARMLESS_BYTES = 50_000_000  # of copies
_SHORT = 100  # bytes of XML. A text of this size costs little more than its stand-in would.
_STAND_IN = "\ufdd0{}"  # Unicode keeps this character for a program's own use, so no text starts with it


class XlsxFacts(BookFacts):
    def __init__(self, parts: ZippedParts, most_cells: int) -> None:
        self.parts, self.most_cells = parts, most_cells
        styles = filter(parts.find, parts.related(parts.workbook, "styles"))
        self.formats = next(map(_style_formats, map(parts.read, styles)), {})
        root = parts.xml(parts.workbook)
        self.sheets = parts.sheets
        scopes = {str(position): name for position, name in enumerate(self.sheets)}
        self.names = {
            (scopes.get(name.get("localSheetId", "")), name.get("name", "")): name.text or ""
            for name in root.iterfind("{*}definedNames/{*}definedName")
        }
        self.date1904 = any(tag.get("date1904") in TRUE for tag in root.iterfind("{*}workbookPr"))
        # XlsxWriter stores 0 for each formula, and asks Excel to calculate on opening.
        self.zeros_are_stand_ins = any(tag.get("fullCalcOnLoad") in TRUE for tag in root.iterfind("{*}calcPr"))

    def tables(self) -> Iterator[ExcelTable]:
        for sheet, part in self.sheets.items():
            for table in map(self.parts.xml, self.parts.related(part, "table")):
                if box := parse_address(table.get("ref", "")):
                    columns = tuple(unescaped(column.get("name", "")) for column in table.iterfind(".//{*}tableColumn"))
                    header, totals = table.get("headerRowCount") != "0", table.get("totalsRowCount", "0") != "0"
                    yield ExcelTable(table.get("displayName", ""), sheet, box, columns, header, totals)

    def scan(self, sheet: str, position: int) -> SheetFacts:
        """Refuse a sheet that is too large, before calamine takes memory for the rectangle around its cells."""
        facts, extent, size, head, tail = SheetFacts(), Extent(sheet, self.most_cells), 0, b"", b""
        for rows in self._whole_rows(self.sheets[sheet]):
            size += len(rows)
            head, tail = head + rows[: SAMPLE_BYTES - len(head)], (tail + rows[-SAMPLE_BYTES:])[-SAMPLE_BYTES:]
            _extend(extent, rows)
            # One byte is found far faster than several, and rows of plain numbers hold no f, g, h or m.
            if b"h" in rows and b'hidden="' in rows:
                facts.hidden_rows += map(int, re.findall(_HIDDEN_ROW, rows))
            if b"m" in rows and b"col " in rows:
                for first, last in re.findall(_HIDDEN_COLUMNS, rows):
                    facts.hide_columns(int(first), int(last))
            if b"g" in rows and b"mergeCell " in rows:
                facts.merged += filter(None, (parse_address(cells.decode()) for cells in re.findall(_MERGED, rows)))
            if b"f" in rows and (b"f>" in rows or b"f t=" in rows):
                facts.uncalculated += self._uncalculated(rows)
        extent.check(filled=size // SMALLEST_CELL)
        facts.number_formats = _column_formats(head + tail, self.formats)
        return facts

    def _whole_rows(self, part: str) -> Iterator[bytes]:
        rest = b""
        for chunk in self.parts.chunks(part):
            rows = rest + chunk
            cut = max(rows.rfind(b"row>"), rows.rfind(b'row r="'), 0)
            yield rows[:cut]
            rest = rows[cut:]
        yield rest

    def _uncalculated(self, rows: bytes) -> Iterator[Address]:
        pattern = _WITHOUT_RESULT % (b"(?!0<)" if self.zeros_are_stand_ins else b"")
        for cell, cell_attributes, formula_attributes, value_tag in re.findall(pattern, rows):
            if value_tag and b't="str"' in cell_attributes:  # calculated, and its result is empty text
                continue
            spill = b't="array"' in formula_attributes and re.search(rb'ref="([A-Z0-9:]+)"', formula_attributes)
            if box := parse_address((spill[1] if spill else cell).decode()):
                yield box


def _extend(extent: Extent, rows: bytes) -> None:
    """Rows come in order, so only the last cell can lengthen the sheet. Any cell can widen it, but few do."""
    for found in filter(None, (_CELL.search(rows), _LAST_CELL.match(rows))):
        extent.add(int(found[2]), column_number(found[1].decode()))
    if re.search(_FILLED % _letters_beyond(column_letters(extent.widest[1])), rows):
        letters, row = max(_CELL.findall(rows), key=lambda cell: (len(cell[0]), cell[0]))
        extent.add(int(row), column_number(letters.decode()))


def _letters_beyond(letters: str) -> bytes:
    later = [
        f"{letters[:place]}[{chr(ord(letter) + 1)}-Z]{'[A-Z]' * (len(letters) - place - 1)}"
        for place, letter in enumerate(letters)
        if letter != "Z"
    ]
    return "|".join([*later, "[A-Z]" * (len(letters) + 1) + "+"]).encode()


def unescaped(text: str) -> str:
    """Excel writes a character that XML cannot hold as _x000D_."""
    return re.sub("_x([0-9A-Fa-f]{4})_", lambda code: chr(int(code[1], 16)), text)


@lru_cache(maxsize=8)  # the workbooks of a folder mostly share their styles
def _style_formats(styles: bytes) -> dict[int, str]:
    with naming_damage():
        root = Document(styles).root
    ids = [style.get("numFmtId", "0") for style in root.iterfind("{*}cellXfs/{*}*")]
    own = {each.get("numFmtId", ""): each.get("formatCode", "") for each in root.iterfind("{*}numFmts/{*}numFmt")}
    return {style: code for style, code in enumerate(map((_BUILT_IN | own).get, ids)) if code and code not in _PLAIN}


def _column_formats(rows: bytes, formats: dict[int, str]) -> dict[int, str]:
    """Return the format of each worksheet column whose numbers, among these rows, agree on one."""
    if not formats:
        return {}
    columns: dict[bytes, Counter[str | None]] = {}
    for (letters, style), count in Counter(re.findall(_NUMBER_CELL, rows)).items():
        columns.setdefault(letters, Counter())[formats.get(int(style or 0))] += count
    return {
        column_number(letters.decode()): code
        for letters, counts in columns.items()
        for code, count in counts.most_common(1)
        if code and count >= _AGREEMENT * counts.total()
    }


def swap_long_texts(parts: ZippedParts) -> tuple[dict[str, Entry], dict[str, str]]:
    """calamine copies a text for every cell that shows it, so each long one is swapped for a short stand-in.

    This returns the changed part, if there is one, and what each stand-in is for.
    """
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
    """Return the item's plain and formatted pieces, without the guide to pronunciation that Japanese text may have."""
    with naming_damage():
        root = Document(item).root
    return unescaped("".join(piece.text or "" for piece in [*root.iterfind("{*}t"), *root.iterfind("{*}r/{*}t")]))
