"""Excel on the web refuses a sheet that has charts. So they are taken out of the file, to be drawn again by steps."""

import re
from collections.abc import Iterator
from io import BytesIO
from xml.etree.ElementTree import Element
from zipfile import ZIP_DEFLATED, ZipFile

from xlreg.cells.address import Address
from xlreg.cells.references import split_sheet
from xlreg.files.ooxml.parts import ZippedParts, relationship_id
from xlreg.hosts.browser.engine.view import View

EMU_PER_POINT = 12_700
DASHES = {"solid": "Continuous", "dot": "Dot", "sysDot": "Dot"}  # any other is a Dash
SIDES = {"b": "Bottom", "l": "Left", "r": "Right"}

# Only files that xlreg itself wrote come here, so their markup is known.
_CHART_PART = re.compile(r"xl/(charts|drawings)/")
_MENTION = re.compile(rb"<(\w+:)?(drawing|(Override|Relationship)\b[^>]*/(charts|drawings)/)[^>]*/>")


def without_charts(xlsx: bytes) -> bytes:
    content = BytesIO()
    with ZipFile(BytesIO(xlsx)) as source, ZipFile(content, "w", ZIP_DEFLATED) as target:
        for name in source.namelist():
            if not _CHART_PART.match(name):
                target.writestr(name, _MENTION.sub(b"", source.read(name)))
    return content.getvalue()


def charts_of(xlsx: bytes) -> Iterator[View]:
    """Each stands on the sheet that holds its numbers. Its type is SheetChart, in static/addin/types.d.ts."""
    parts = ZippedParts(xlsx)
    for drawing in filter(re.compile(r"xl/drawings/\w+\.xml").fullmatch, parts.entries):
        targets = {link.id: link.target for link in parts.relationships(drawing)}
        for anchor in parts.xml(drawing):
            yield _chart(anchor, parts.xml(targets[relationship_id(_all(anchor, "chart")[0])]))


def _chart(anchor: Element, chart: Element) -> View:
    top, left, bottom, right = (int(_text(anchor, path)) for path in ("from/row", "from/col", "to/row", "to/col"))
    frame = Address(top + 1, left + 1, bottom, right, split_sheet(_text(chart, "xVal//f"))[0])
    unlisted = {int(_value(entry, "idx")) for entry in _all(chart, "legendEntry")}
    has_legend = bool(_all(chart, "legend"))
    series = [_series(one, has_legend and number not in unlisted) for number, one in enumerate(_all(chart, "ser"))]
    x, y = map(_axis, _all(chart, "valAx"))
    return {"frame": frame, "title": _text(chart, "chart/title//t"), "x": x, "y": y, "series": series}


def _axis(axis: Element) -> View:
    return {
        "title": _text(axis, "title//t"),
        "low": float(_value(axis, "min")),
        "high": float(_value(axis, "max")),
        "step": float(_value(axis, "majorUnit") or 0),
        "number_format": _value(axis, "numFmt", "formatCode"),
        "is_log": bool(_value(axis, "logBase")),
    }


def _series(series: Element, in_legend: bool) -> View:
    """Symbols and lines have Office.js's names. The size is that of the symbol, or the line's width, in points."""
    line = next(series.iterfind("{*}spPr/{*}ln"))
    has_line = bool(_value(line, "srgbClr"))
    return {
        "name": _text(series, "tx//v"),
        "x": split_sheet(_text(series, "xVal//f"))[1],
        "y": split_sheet(_text(series, "yVal//f"))[1],
        "colour": "#" + (_value(line if has_line else series, "srgbClr") or "FFFFFF"),
        "symbol": (_value(series, "marker/symbol") or "none").capitalize(),
        "size": int(line.attrib["w"]) / EMU_PER_POINT if has_line else float(_value(series, "marker/size") or 2),
        "line": DASHES.get(_value(line, "prstDash") or "solid", "Dash") if has_line else "None",
        "labels": {int(_value(label, "idx")): _text(label, "t") for label in _all(series, "dLbl")},
        "label_side": SIDES.get(_value(series, "dLblPos"), "Top"),
        "in_legend": in_legend,
    }


def _all(element: Element, path: str) -> list[Element]:
    """Find the elements at any depth, in any namespace."""
    return element.findall(".//" + re.sub(r"\w+", r"{*}\g<0>", path))


def _text(element: Element, path: str) -> str:
    return next((found.text or "" for found in _all(element, path)), "")


def _value(element: Element, path: str, attribute: str = "val") -> str:
    return next((found.get(attribute, "") for found in _all(element, path)), "")
