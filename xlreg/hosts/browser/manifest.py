"""Excel learns about the add-in from its manifest, and from a list of its functions."""

from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit
from uuid import NAMESPACE_URL, uuid5
from xml.sax.saxutils import escape

from xlreg.actions.buttons import parameters
from xlreg.errors import XlregError, quoted
from xlreg.functions import CATALOGUE, Function
from xlreg.version import __version__


def functions_metadata() -> dict[str, Any]:
    # Without the flag, one error cell in a range would fail the whole formula before xlreg saw it.
    return {"allowErrorForDataTypeAny": True, "functions": [*map(_function, CATALOGUE.values())]}


def _function(function: Function) -> dict[str, Any]:
    """No parameter repeats, because what Excel gives for the addresses of one that does is not documented.

    All are optional, so that a call with none can give the function's help.
    """
    helps = parameters(function)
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
