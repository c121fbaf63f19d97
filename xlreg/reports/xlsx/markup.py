"""XML is written as text. Importing openpyxl would be a fifth of a small report's time, and its objects more."""

import re

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
LINKS = f"{SCHEMAS}/officeDocument/2006/relationships"
CELL_TEXT = 32_767  # UTF-16 units
_NOT_XML = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def element(tag: str, /, *children: str, **attributes: str | float | None) -> str:
    """The children are XML already. An attribute that is None is left out."""
    start = tag
    for name, value in attributes.items():
        if value is not None:
            start += f' {name}="{escaped(value) if isinstance(value, str) else value + 0}"'  # True is written as 1
    return f"<{start}>{''.join(children)}</{tag}>" if children else f"<{start}/>"


def group(tag: str, *children: str) -> str:
    """An empty group is not allowed, so it is left out."""
    return element(tag, *children) if children else ""


def values(**named: str | float | None) -> str:
    """Write an element such as <smooth val="0"/> for each that is not None, in this order."""
    return "".join([element(tag, val=value) for tag, value in named.items() if value is not None])


def escaped(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


def safe_text(text: str, most: int = CELL_TEXT) -> str:
    """Return text that XML can hold, cut to `most` of Excel's characters."""
    text = _NOT_XML.sub(" ", text[: most + 1])
    if 2 * len(text) > most and len(units := text.encode("utf-16-le")) > 2 * most:
        return units[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"
    return text


def on_sheet(sheet: str, cells: str) -> str:
    """Write a reference, such as 'Regression'!A1."""
    return "'" + sheet.replace("'", "''") + f"'!{cells}"
