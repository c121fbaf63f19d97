"""Anything else in a workbook that refers to a report would break if its sheets were replaced, so it is looked for."""

import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape

from xlreg.files.ooxml.parts import ZippedParts

# These parts can be large, so they are searched and not parsed.
_ANY_FORMULA = re.compile(
    r"<(?:\w+:)?(?:f|\w*[fF]ormula\d?|Fmla\w+)\b[^<>]*>([^<]+)|\s(?:textlink|fmla\w+|cellRange|linkedCell)=\"([^\"]+)"
)
_PIVOT_SOURCE = re.compile(r'\ssheet="([^"]+)"')


def reference_to(parts: ZippedParts, sheets: Sequence[str]) -> str:
    """Say what refers to these sheets, if anything may."""
    mention = _mention_of(sheets, list(parts.sheets))
    for text in _formulas_elsewhere(parts, sheets):
        if mention.search(text):
            return "a formula, name or chart elsewhere refers to it"
        if "INDIRECT(" in text.upper():
            return "a formula elsewhere uses INDIRECT, and so may refer to it"
    return ""


def _mention_of(sheets: Sequence[str], order: Sequence[str]) -> re.Pattern[str]:
    """Match Excel's Report!A1, LibreOffice's $Report.A1, or a run of sheets such as First:Last!A1."""

    def any_of(names: Iterable[str]) -> str:
        return "|".join(re.escape(spelling) for name in names for spelling in (name, name.replace("'", "''"))) or "(?!)"

    places = [order.index(name) for name in sheets]
    run = rf"({any_of(order[: max(places) + 1])})'?(\.\$?[A-Z]+\$?\d+)?:\$?'?({any_of(order[min(places) :])})"
    return re.compile(rf"(?<![\w.])({any_of(sheets)}|{run})'?(!|\.\$?[A-Z\d])", re.IGNORECASE)


def _formulas_elsewhere(parts: ZippedParts, sheets: Sequence[str]) -> Iterator[str]:
    positions = {str(position) for position, name in enumerate(parts.sheets) if name in sheets}
    for name in parts.xml(parts.workbook).iterfind("{*}definedNames/{*}definedName"):
        if name.get("localSheetId") not in positions:
            yield name.text or ""
        elif not name.get("name", "").startswith("_xlnm."):  # a name of the user's, which would go with the sheet
            yield f"{sheets[0]}!"
    for part in parts.reached_from("", avoiding=[parts.sheets[name] for name in sheets]):
        if part.lower().endswith((".xml", ".vml")) and "sharedstrings" not in part.lower():
            text = parts.text(part)
            yield from (unescape("".join(found)) for found in _ANY_FORMULA.findall(text))
            yield from (f"{unescape(name)}!" for name in _PIVOT_SOURCE.findall(text))
