"""Merging the styles of new sheets into a workbook's own, so that neither changes its look."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from openpyxl.styles.numbers import builtin_format_id

from xlreg.errors import XlregError
from xlreg.files.ooxml.xml_document import Document, children, element_text, local_name, placed_child, prefix_of
from xlreg.reports.xlsx import style_xml
from xlreg.reports.xlsx.styles import NORMAL, TYPEFACE, Style
from xlreg.spelling import option_text

_SECTIONS = ("numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs", "cellStyles", "dxfs")  # in their order
_FIRST_CUSTOM_FORMAT = 164  # the numbers below are Excel's built-in formats
_MOST_CELL_STYLES = 65_430  # by Microsoft's notes on its implementation of cellXfs

# The width of a digit in ems. Most other faces are near Arial's.
_DIGIT_WIDTHS = {
    "Calibri": 0.507,
    "Aptos Narrow": 0.507,
    "Times New Roman": 0.5,
    "Arial Narrow": 0.456,
    "Verdana": 0.636,
}
_ARIAL_DIGIT = 0.556


class MergedStyles(dict[Style, int]):
    """The id of each cell style. One that the workbook lacks is appended, so all its own keep their ids."""

    def __init__(self, own_xml: bytes) -> None:
        self._own = own = _own_styles(own_xml)
        self._added: dict[str, dict[bytes, int]] = {name: {} for name in _SECTIONS}
        self._format_ids, self._last_format = dict(own.format_ids), own.last_format
        self.width_scale = _digit_pixels(TYPEFACE, NORMAL.size) / own.digit_pixels
        for name, entries in style_xml.first_entries().items():
            for entry in entries[own.sizes[name] :]:
                self._append(name, own.prefixed(entry))

    def __missing__(self, style: Style) -> int:
        entry = style_xml.cell_format(style)(
            number_format=self._format_id(style.number_format),
            font=self._position("fonts", style_xml.font(style)),
            fill=self._position("fills", style_xml.fill(style.fill)),
            border=self._position("borders", style_xml.border(style.line)),
        )
        self[style] = self._position("cellXfs", entry)
        if self[style] >= _MOST_CELL_STYLES:
            raise XlregError(
                f"The workbook has as many cell formats as Excel allows. Use another one, with {option_text('into')}."
            )
        return self[style]

    def highlight_id(self, colour: str) -> int:
        return self._position("dxfs", style_xml.highlight(colour))

    def xml(self) -> bytes:
        fillings = {}
        for name, added in self._added.items():
            fillings[f"more {name}".encode()] = b"".join(added)
            fillings[f"count {name}".encode()] = b"%d" % (self._own.sizes[name] + len(added))
        pieces = self._own.with_holes.split(b"\0")
        pieces[1::2] = [fillings[hole] for hole in pieces[1::2]]
        return b"".join(pieces)

    def _position(self, section: str, entry: bytes) -> int:
        entry = self._own.prefixed(entry)
        position = self._own.positions[section].get(entry)
        return self._append(section, entry) if position is None else position

    def _append(self, section: str, entry: bytes) -> int:
        added = self._added[section]
        return added.setdefault(entry, self._own.sizes[section] + len(added))

    def _format_id(self, code: str) -> int:
        built_in: int | None = builtin_format_id(code)
        if built_in is not None:
            return built_in
        if code not in self._format_ids:
            self._format_ids[code] = self._last_format = self._last_format + 1
            self._position("numFmts", style_xml.number_format(id=self._last_format, code=code))
        return self._format_ids[code]


class _OwnStyles:
    """What a workbook's styles part holds. Its counts may lie, so entries are known by their real positions."""

    def __init__(self, xml: bytes) -> None:
        document = Document(xml)
        root = document.root
        sections = {name: placed_child(root, name, _SECTIONS[: _SECTIONS.index(name)]) for name in _SECTIONS}
        entries = {name: children(section) for name, section in sections.items()}
        self.sizes = {name: len(each) for name, each in entries.items()}
        self.positions = {
            name: {element_text(entry).encode(): place for place, entry in reversed(list(enumerate(each)))}
            for name, each in entries.items()
        }
        used = {each: int(number) for each in root.iter() if (number := each.get("numFmtId", "")).isdecimal()}
        self.last_format = max([_FIRST_CUSTOM_FORMAT - 1, *used.values()])
        self.format_ids = {each.get("formatCode"): used[each] for each in entries["numFmts"] if each in used}
        self.digit_pixels = _default_digit(entries["fonts"])
        self._prefix = prefix_of(root).encode()
        for name, section in sections.items():
            _leave_holes(section, name)
        self.with_holes = document.serialized()

    def prefixed(self, entry: bytes) -> bytes:
        return re.sub(b"</?", rb"\g<0>%b:" % self._prefix, entry) if self._prefix else entry


_own_styles = lru_cache(maxsize=8)(_OwnStyles)  # the workbooks of a folder mostly share their styles


def _leave_holes(section: Element, name: str) -> None:
    """Leave places for its count and for more entries. Each is named between two NULs, which no XML can hold."""
    section.set("count", f"\0count {name}\0")
    if len(section):
        section[-1].tail = f"{section[-1].tail or ''}\0more {name}\0"
    else:
        section.text = f"{section.text or ''}\0more {name}\0"


def _default_digit(fonts: list[Element]) -> int:
    """The unit of a workbook's column widths: a digit of its first font."""
    font = {local_name(part): part.get("val", "") for first in fonts[:1] for part in first.iterfind(".//{*}*")}
    return _digit_pixels(font.get("name", "") if fonts else TYPEFACE, float(font.get("sz") or NORMAL.size))


def _digit_pixels(typeface: str, size: float) -> int:
    return max(1, round(size * 96 / 72 * _DIGIT_WIDTHS.get(typeface, _ARIAL_DIGIT)))
