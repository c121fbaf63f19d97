"""What Excel reads about the add-in: its functions, its manifest and its icon."""

import struct
import zlib
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit
from uuid import NAMESPACE_URL, uuid5
from xml.sax.saxutils import escape

import numpy as np

from xlreg.errors import XlregError, quoted
from xlreg.functions import CATALOGUE, OPTION_PAIRS, Function
from xlreg.version import __version__

ICON_SIZES = (16, 32, 64, 80)
NAVY = (31, 58, 95)
POINTS = ((0.24, 0.52), (0.43, 0.76), (0.58, 0.3), (0.77, 0.55))


def functions_metadata() -> dict[str, Any]:
    # Without the flag, one error cell in a range would fail the whole formula before xlreg saw it.
    return {"allowErrorForDataTypeAny": True, "functions": [*map(_function, CATALOGUE.values())]}


def _function(function: Function) -> dict[str, Any]:
    """No parameter repeats, because what Excel gives for the addresses of one that does is not documented.

    All are optional, so that a call with none can give the function's help.
    """
    helps = {argument.name: argument.help for argument in function.arguments}
    for number in range(1, OPTION_PAIRS + 1) if function.options else ():
        helps[f"option{number}"] = f'An option\'s name, such as "level". =REG.{function.name}() lists them.'
        helps[f"value{number}"] = "That option's value."
    cells = {"type": "any", "dimensionality": "matrix"}
    return {
        "id": function.name,
        "name": function.name,
        "description": function.summary,
        "parameters": [{"name": name, "description": text, "optional": True, **cells} for name, text in helps.items()],
        "result": cells,
        "options": {"requiresAddress": True, "requiresParameterAddresses": True},
    }


def manifest(url: str) -> str:
    """Write the manifest for the site at this address. Its id follows from that, so a new version replaces the old."""
    address = urlsplit(url)
    if address.scheme != "https" or not address.netloc or address.query or address.fragment or len(url.split()) > 1:
        raise XlregError(
            f"Excel needs the https address of a folder, such as https://example.org/xlreg, not {quoted(url)}."
        )
    url = url.rstrip("/")
    template = Template(Path(__file__).with_name("manifest.xml").read_text(encoding="utf-8"))
    # Office refuses a version below 1.0.
    version = ".".join(["1", *__version__.split(".")[:3]])
    return template.substitute(id=uuid5(NAMESPACE_URL, url), version=version, url=escape(url, {'"': "&quot;"}))


def headers(url: str) -> str:
    """Some hosts read a file called _headers. Without this, Excel on the web registers no function."""
    return f"{urlsplit(url).path.rstrip('/')}/functions.json\n  Access-Control-Allow-Origin: *\n"


def icon(size: int) -> bytes:
    """A line through some points, as a PNG file."""
    y, x = (np.mgrid[:size, :size] + 0.5) / size
    square = np.hypot(np.maximum(abs(x - 0.5) - 0.3, 0), np.maximum(abs(y - 0.5) - 0.3, 0)) - 0.2
    line = np.maximum(abs(y - 0.54 + 0.62 * (x - 0.5)) - 0.04, abs(x - 0.5) - 0.36)
    points = [np.hypot(x - across, y - down) - 0.065 for across, down in POINTS]
    white, opaque = (np.clip(0.5 - distance * size, 0, 1) for distance in (np.min([line, *points], axis=0), square))
    pixels = np.dstack([*(part + (255 - part) * white for part in NAVY), 255 * opaque]).astype(np.uint8)
    chunks = (
        b"IHDR" + struct.pack(">2I5B", size, size, 8, 6, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
