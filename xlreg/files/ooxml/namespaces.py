"""The namespaces of a workbook's XML. A Strict Open XML workbook has its own."""

import re

MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
STRICT = "http://purl.oclc.org/ooxml/"
STRICT_LINKS = f"{STRICT}officeDocument/relationships"

_TRANSITIONAL = re.compile(
    rb'( (?:xmlns(?::\w+)?|Type|uri)=")http://schemas.openxmlformats.org/(spreadsheetml|drawingml|officeDocument)/2006/'
)


def as_strict(xml: bytes) -> bytes:
    """The same XML in the namespaces of a Strict Open XML workbook."""
    return _TRANSITIONAL.sub(rb"\1%b\2/" % STRICT.encode(), xml)
