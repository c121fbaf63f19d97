"""The fingerprint of a saved sheet is read from its XML, to tell whether the user has edited it."""

import re
from collections.abc import Collection, Iterator
from html import unescape
from xml.etree.ElementTree import Element

from openpyxl.formula.translate import Translator
from openpyxl.styles.numbers import BUILTIN_FORMATS

from xlreg.cells.address import column_letters, column_number
from xlreg.files.ooxml.parts import ZippedParts, naming_damage, relationship_id
from xlreg.files.ooxml.xml_document import children, local_name
from xlreg.files.readers.xlsx import unescaped
from xlreg.reports.xlsx.fingerprint import Fingerprint, Marks, Place
from xlreg.reports.xlsx.rows import Content
from xlreg.reports.xlsx.styles import TYPEFACE, Style
from xlreg.results.what_if import Formula

# A sheet can be large, so it is searched and not parsed.
_ROW = re.compile(r'<(?:\w+:)?row\b[^<>]*?\sr="(\d+)"')
_CELL = re.compile(
    r"""<(?:\w+:)?c\b
    (?=[^<>]*?\sr="([A-Z]+)|) (?=[^<>]*?\ss="(\d+)|) (?=[^<>]*?\st="(\w+)|)  # its column, style and type, in any order
    [^<>]*> (?: (?<=/>) | (?:<v>([^<]*)</v>|(.*?)) </(?:\w+:)?c> )  # nothing, a bare value, or other XML""",
    re.DOTALL | re.VERBOSE,
)
_SHARED_FORMULA = re.compile(r'\bsi="(\d+)"')
_FORMULA = re.compile(r"<(?:\w+:)?f\b([^<>]*)>([^<]*)")
_SHARED_TEXT = re.compile(r"<(?:\w+:)?si\b[^<>]*?(?:/>|>(.*?)</(?:\w+:)?si>)", re.DOTALL)
_TAG = re.compile("<[^<>]*>")
_ADDITIONS = ("trendline", "errBars", "userShapes")  # to a chart
_OWN_KINDS = ("drawing", "printerSettings")  # a sheet with any other part holds something of the user's


def saved_fingerprint(parts: ZippedParts, name: str, ignored: Collection[Place]) -> Fingerprint:
    sheet, marks = parts.sheets[name], Marks(ignored)
    with naming_damage():
        xml, styles = parts.text(sheet), list(_styles(parts))
        for row, column, content, position in _cells(parts, xml):
            style, typeface = styles[position]
            is_retyped = typeface != TYPEFACE and isinstance(content, float)  # LibreOffice picks another for Chinese
            marks.add_cell(row, column, content, style.but(colour="") if is_retyped else style)
        rules = xml.rpartition("sheetData>")[2].count("cfRule ")  # of conditional formats
        others = [link.kind for link in parts.relationships(sheet) if link.kind not in _OWN_KINDS]
        marks.add_features([rules, *_chart_features(parts, sheet), *others])
    return marks.fingerprint()


def _cells(parts: ZippedParts, sheet_xml: str) -> Iterator[tuple[int, int, Content, int]]:
    """Yield the row, column, content and style of each cell that holds something."""
    lists = parts.related(parts.workbook, "sharedStrings")
    texts = [text for part in filter(parts.find, lists) for text in _SHARED_TEXT.findall(parts.text(part))]
    shared: dict[str, Translator] = {}
    _, *pieces = _ROW.split(sheet_xml)
    for row, cells in zip(map(int, pieces[::2]), pieces[1::2], strict=True):
        column = 0
        for letters, style, kind, value, xml in _CELL.findall(cells):
            column = column_number(letters) if letters else column + 1  # a cell with no address follows the last
            if xml and (formula := _FORMULA.search(xml)):
                text = unescape(formula[2])
                if group := _SHARED_FORMULA.search(formula[1]):  # only its first cell has the text
                    cell = f"{column_letters(column)}{row}"
                    text = shared.setdefault(group[1], Translator(f"={text}", cell)).translate_formula(cell)[1:]
                yield row, column, Formula(text, ""), int(style or 0)
            elif value := value or _TAG.sub("", xml).strip():
                content = float(value) if kind in ("", "n") else _text(texts[int(value)] if kind == "s" else value)
                yield row, column, content, int(style or 0)


def _text(xml: str) -> str:
    return unescaped(unescape(_TAG.sub("", xml)))


def _styles(parts: ZippedParts) -> Iterator[tuple[Style, str]]:
    """Yield each cell style with its typeface. A colour of the theme reads as none, which no style of xlreg's has."""
    root = parts.xml(parts.related(parts.workbook, "styles")[0])
    fonts, fills, borders = (root.findall(f"{{*}}{name}/*") for name in ("fonts", "fills", "borders"))
    custom = {int(each.attrib["numFmtId"]): each.get("formatCode") for each in root.iterfind("{*}numFmts/*")}
    for entry in root.iterfind("{*}cellXfs/*"):
        font, fill, border, number = (int(entry.get(f"{name}Id", 0)) for name in ("font", "fill", "border", "numFmt"))
        switches = {local_name(each) for each in children(fonts[font]) if each.get("val") not in ("0", "false", "none")}
        lines = [_colour(side, "color") or "auto" for side in borders[border] if side.get("style", "none") != "none"]
        is_filled = _value(fills[fill], "patternFill", "patternType") not in ("", "none")
        style = Style(
            size=float(_value(fonts[font], "sz") or 0),
            bold="b" in switches,
            underlined="u" in switches,
            colour="" if switches & {"i", "strike"} else _colour(fonts[font], "color"),
            fill=_colour(fills[fill], "fgColor") if is_filled else None,
            line=" ".join(lines) or None,
            across=_value(entry, "alignment", "horizontal") or "general",
            number_format=custom.get(number) or BUILTIN_FORMATS.get(number, "General"),
        )
        yield style, _value(fonts[font], "name")


def _chart_features(parts: ZippedParts, sheet: str) -> Iterator[str | float]:
    """Yield what `_features` in reports/xlsx/charts.py gives for each plot, and the name of anything more."""
    for drawing in parts.related(sheet, "drawing"):
        targets = {link.id: link.target for link in parts.relationships(drawing)}
        for anchor in children(parts.xml(drawing)):
            if (link := anchor.find(".//{*}graphicData/{*}chart")) is None:
                yield "a picture or a shape"
                continue
            chart = parts.xml(targets[relationship_id(link)])
            axes = chart.findall(".//{*}valAx")
            for titled in (*chart.iterfind("{*}chart"), *axes):
                yield "".join(text.text or "" for text in titled.iterfind("{*}title//{*}t"))
            yield from (float(_value(axis, end) or "nan") for axis in axes for end in ("min", "max"))
            yield len(chart.findall(".//{*}legend"))
            yield from map(_series_look, chart.iterfind(".//{*}scatterChart/{*}ser"))
            yield from (name for name in _ADDITIONS if chart.find(f".//{{*}}{name}") is not None)


def _series_look(series: Element) -> str:
    symbol = _value(series, "symbol")
    paint = series.find("{*}spPr/{*}ln//{*}srgbClr" if symbol == "none" else "{*}marker//{*}srgbClr")
    labels = (text.text or "" for text in series.iterfind("{*}dLbls//{*}t"))
    return " ".join(["" if paint is None else paint.attrib["val"].upper(), symbol, *labels])


def _value(parent: Element, name: str, attribute: str = "val") -> str:
    found = parent.find(f".//{{*}}{name}")
    return "" if found is None else found.get(attribute, "")


def _colour(parent: Element, name: str) -> str:
    return _value(parent, name, "rgb")[-6:].upper()
