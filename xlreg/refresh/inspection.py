"""What a workbook's parts tell of a report: its formulas and drawings, and every formula that might refer to it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from html import unescape

from xlreg.cells.address import column_number
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.refresh.reports import Inspection
from xlreg.reports.fingerprint import Place

# These parts can be large, so they are searched and not parsed.
_ROW = re.compile(r'<(?:\w+:)?row\b[^<>]*?\sr="(\d+)"')
_CELL = re.compile(r'<(?:\w+:)?c\b(?:[^<>]*?\sr="([A-Z]+))?[^<>]*>\s*(<(?:\w+:)?f\b[^<>]*>)?([^<]*)')
_FORMULA_TAG = re.compile(r"[<:]f\b")
_SHARED = re.compile(r'\bsi="(\d+)"')
_ANCHOR = re.compile(rb"<(?:\w+:)?(?:twoCell|oneCell|absolute)Anchor\b")
_ANY_FORMULA = re.compile(
    r"<(?:\w+:)?(?:f|\w*[fF]ormula\d?|Fmla\w+)\b[^<>]*>([^<]+)|\s(?:textlink|fmla\w+|cellRange|linkedCell)=\"([^\"]+)"
)
_PIVOT_SOURCE = re.compile(r'\ssheet="([^"]+)"')
_OWN_KINDS = ("drawing", "printerSettings")  # a sheet with any other part holds something of the user's


def inspect(parts: ZippedParts, sheets: Sequence[str]) -> Inspection:
    places = parts.sheets
    return Inspection(
        {name: _formulas(parts, places[name]) for name in sheets},
        {name: _drawings(parts, places[name]) for name in sheets},
        _formulas_elsewhere(parts, {name: places[name] for name in sheets}),
    )


def _text(parts: ZippedParts, part: str) -> str:
    return parts.read(part).decode(errors="replace")


def _formulas(parts: ZippedParts, sheet: str) -> dict[Place, str]:
    """A cell that shares another's formula gets that one's text."""
    formulas, shared = {}, dict[str, str]()
    _, *pieces = _ROW.split(_text(parts, sheet))
    for row, cells in zip(pieces[::2], pieces[1::2], strict=True):
        column = 0
        for letters, tag, text in _CELL.findall(cells) if _FORMULA_TAG.search(cells) else ():
            column = column_number(letters) or column + 1  # a cell with no address follows the last
            if number := _SHARED.search(tag):
                text = shared.setdefault(number[1], text)
            if tag:
                formulas[int(row), column] = unescape(text)
    return formulas


def _drawings(parts: ZippedParts, sheet: str) -> int:
    anchors = sum(len(_ANCHOR.findall(parts.read(drawing))) for drawing in parts.related(sheet, "drawing"))
    return anchors + sum(link.kind not in _OWN_KINDS for link in parts.relationships(sheet))


def _formulas_elsewhere(parts: ZippedParts, own: Mapping[str, str]) -> Iterator[str]:
    positions = {str(position) for position, name in enumerate(parts.sheets) if name in own}
    for name in parts.xml(parts.workbook).iterfind("{*}definedNames/{*}definedName"):
        if name.get("localSheetId") not in positions:
            yield name.text or ""
        elif not name.get("name", "").startswith("_xlnm."):  # a name of the user's, which would go with the sheet
            yield f"{next(iter(own))}!"
    for part in parts.reached_from("", avoiding=own.values()):
        if part.lower().endswith((".xml", ".vml")) and "sharedstrings" not in part.lower():
            text = _text(parts, part)
            yield from (unescape("".join(found)) for found in _ANY_FORMULA.findall(text))
            yield from (f"{unescape(name)}!" for name in _PIVOT_SOURCE.findall(text))
