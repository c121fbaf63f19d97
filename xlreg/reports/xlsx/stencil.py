"""XML that openpyxl makes once, and that is then only filled in. Its objects are too slow to make for every report."""

import re
from functools import lru_cache
from typing import Any

from openpyxl.xml.functions import tostring

_HOLE = re.compile(r"\{(\w+)\}")


def xml_of(tree: Any) -> bytes:
    """The XML of what an openpyxl object's `to_tree` gave, with an empty element spelt alike with or without lxml."""
    xml: bytes = tostring(tree)
    return xml.replace(b" />", b"/>")


class Stencil:
    """A tree with named holes. A call fills them: bytes go in as XML, and text and numbers as they read.

    Where openpyxl takes text, "{name}" is a hole. Any other is given by its path, as in `low="scaling/min@val"` for an
    attribute, or `series="ser"` for a whole element.
    """

    def __init__(self, tree: Any, **paths: str) -> None:
        for name, path in paths.items():
            place, _, attribute = path.partition("@")
            element = tree.find(place or ".")
            if attribute:
                element.set(attribute, f"{{{name}}}")
            else:
                element.clear()
                element.tag, element.text = "hole", f"{{{name}}}"
        xml = re.sub("</?hole>", "", xml_of(tree).decode())
        self._names = _HOLE.findall(xml)
        self._pattern = _HOLE.sub("%b", xml.replace("%", "%%")).encode()

    def __call__(self, **values: bytes | str | float) -> bytes:
        fillings = [value if isinstance(value := values[name], bytes) else _filling(value) for name in self._names]
        return self._pattern % tuple(fillings)


def escaped(text: str) -> str:
    """Escape text for an element or an attribute."""
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace('"', "&quot;")


@lru_cache(maxsize=2048, typed=True)
def _filling(value: str | float) -> bytes:
    return escaped(str(value)).encode()
