"""The styles of new sheets are merged into a workbook's own, so that neither changes its look."""

import re
from functools import lru_cache
from itertools import count
from xml.etree.ElementTree import Comment, Element

from xlreg.errors import XlregError
from xlreg.files.ooxml.xml_document import Document, children, element_text, local_name, placed_child, prefix_of
from xlreg.reports.xlsx.markup import element, values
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
    """This gives the id of each cell style. One that the workbook lacks is appended, so all its own keep their ids.

    A part's counts may lie, so its entries are known by their real positions.
    """

    def __init__(self, own_xml: bytes) -> None:
        self._document = Document(own_xml)
        root = self._document.root
        self._prefix = prefix_of(root)
        self._sections = {name: placed_child(root, name, _SECTIONS[:at]) for at, name in enumerate(_SECTIONS)}
        own = {name: children(section) for name, section in self._sections.items()}
        self._sizes = {name: len(entries) for name, entries in own.items()}
        self._positions = {
            name: {element_text(entry): place for place, entry in reversed(list(enumerate(entries)))}
            for name, entries in own.items()
        }
        self._added: dict[str, list[str]] = {name: [] for name in _SECTIONS}
        for name, section in self._sections.items():
            section.append(Comment(f"\0{name}"))  # the place for new entries; no XML can hold a NUL of its own

        used = {each: int(number) for each in root.iter() if (number := each.get("numFmtId", "")).isdecimal()}
        self._format_ids = count(max([_FIRST_CUSTOM_FORMAT - 1, *used.values()]) + 1)
        self._formats = {each.get("formatCode"): used[each] for each in own["numFmts"] if each in used}
        self._formats |= {"General": 0, "@": 49}
        # Its columns are measured in digits of its own default font.
        self.width_scale = _digit_pixels(TYPEFACE, NORMAL.size) / _default_digit(own["fonts"])
        for name, entries in _first_entries().items():
            for entry in entries[self._sizes[name] :]:
                self._append(name, self._prefixed(entry))

    def __missing__(self, style: Style) -> int:
        if style.number_format not in self._formats:
            self._formats[style.number_format] = number = next(self._format_ids)
            self._position("numFmts", element("numFmt", numFmtId=number, formatCode=style.number_format))
        font, fill, border = map(self._position, ("fonts", "fills", "borders"), _looks(style))
        entry = _cell_format(style, self._formats[style.number_format], font, fill, border)
        self[style] = self._position("cellXfs", entry)
        if self[style] >= _MOST_CELL_STYLES:
            raise XlregError(
                f"The workbook has as many cell formats as Excel allows. Use another one, with {option_text('into')}."
            )
        return self[style]

    def highlight_id(self, colour: str) -> int:
        """Return the id of bold text in this colour, for a conditional format."""
        return self._position("dxfs", element("dxf", element("font", values(b=1), _colour(colour))))

    def xml(self) -> bytes:
        for name, section in self._sections.items():
            section.set("count", str(self._sizes[name]))
        xml = self._document.serialized()
        for name, added in self._added.items():
            xml = xml.replace(f"<!--\0{name}-->".encode(), "".join(added).encode())
        return xml

    def _position(self, section: str, entry: str) -> int:
        entry = self._prefixed(entry)
        if entry not in self._positions[section]:
            self._append(section, entry)
        return self._positions[section][entry]

    def _append(self, section: str, entry: str) -> None:
        self._positions[section].setdefault(entry, self._sizes[section])
        self._added[section].append(entry)
        self._sizes[section] += 1

    def _prefixed(self, entry: str) -> str:
        return re.sub("</?", rf"\g<0>{self._prefix}:", entry) if self._prefix else entry


def _first_entries() -> dict[str, list[str]]:
    """Every styles part starts with these. Excel reserves the two fills."""
    font, fill, border = _looks(NORMAL)
    plain = {"numFmtId": 0, "fontId": 0, "fillId": 0, "borderId": 0}
    return {
        "fonts": [font],
        "fills": [fill, element("fill", element("patternFill", patternType="gray125"))],
        "borders": [border],
        "cellStyleXfs": [element("xf", **plain)],
        "cellXfs": [element("xf", **plain, xfId=0)],
        "cellStyles": [element("cellStyle", name="Normal", xfId=0, builtinId=0)],
    }


@lru_cache(maxsize=256)
def _looks(style: Style) -> tuple[str, str, str]:
    """Return the style's font, fill and border."""
    weight = values(b=style.bold or None, u="single" if style.underlined else None, sz=style.size)
    font = element("font", weight, _colour(style.colour), values(name=TYPEFACE, family=2))
    pattern = (
        element("patternFill", _colour(style.fill, "fgColor"), patternType="solid") if style.fill else "<patternFill/>"
    )
    border = element("border", element("bottom", _colour(style.line), style="thin")) if style.line else "<border/>"
    return font, element("fill", pattern), border


def _cell_format(style: Style, number_format: int, font: int, fill: int, border: int) -> str:
    """Every part is applied, so that nothing shows through from the workbook's own Normal style."""
    shrinks = style.number_format != "General" and not style.wrap  # a long number or date would show as ####
    return (
        f'<xf numFmtId="{number_format}" fontId="{font}" fillId="{fill}" borderId="{border}" xfId="0" '
        f'quotePrefix="{style.quoted:d}" applyNumberFormat="1" applyFont="1" applyFill="1" applyBorder="1" '
        f'applyAlignment="1"><alignment horizontal="{style.across}" vertical="{style.down}" '
        f'wrapText="{style.wrap:d}" indent="{style.indent}" shrinkToFit="{shrinks:d}"/></xf>'
    )


def _colour(colour: str, tag: str = "color") -> str:
    return element(tag, rgb=f"FF{colour}")


def _default_digit(fonts: list[Element]) -> int:
    """Return the unit of a workbook's column widths: a digit of its first font."""
    font = {local_name(part): part.get("val", "") for first in fonts[:1] for part in first.iterfind(".//{*}*")}
    return _digit_pixels(font.get("name", "") if fonts else TYPEFACE, float(font.get("sz") or NORMAL.size))


def _digit_pixels(typeface: str, size: float) -> int:
    return max(1, round(size * 96 / 72 * _DIGIT_WIDTHS.get(typeface, _ARIAL_DIGIT)))
