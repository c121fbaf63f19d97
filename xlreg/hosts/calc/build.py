"""The extension, xlreg.oxt, is a zip of extension/ and of what is made from the catalogue."""

import json
import re
from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from xlreg.actions.buttons import parameters
from xlreg.functions import CATALOGUE
from xlreg.hosts.calc import menus
from xlreg.language.formula import CALL
from xlreg.version import __version__

FILE_NAME = "xlreg.oxt"
IDENTIFIER = "org.xlreg"
PACKAGE = "xlreg_calc"  # what extension/ is called inside LibreOffice

_MEDIA_TYPES = {
    ".idl": "uno-typelibrary;type=RDB",
    ".py": "uno-component;type=Python",
    ".xcu": "configuration-data",
}
_DESCRIPTION = f"""<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006"
    xmlns:d="http://openoffice.org/extensions/description/2006" xmlns:l="http://libreoffice.org/extensions/description/2011">
  <identifier value="{IDENTIFIER}"/>
  <version value="{__version__}"/>
  <display-name><name lang="en">xlreg: regression formulas and reports</name></display-name>
  <dependencies><l:LibreOffice-minimal-version value="7.1" d:name="LibreOffice 7.1"/></dependencies>
</description>
"""


def build(command: Sequence[str]) -> bytes:
    """Return the extension that starts xlreg with `command`. The same inputs give the same bytes."""
    registered = {
        "functions.idl": _interface(),
        "components.py": f"from {PACKAGE}.components import g_ImplementationHelper\n",
        **menus.configuration(),
    }
    settings = {
        "command": command,
        "version": __version__,
        "call": CALL.pattern,
        "functions": {name: list(parameters(function)) for name, function in CATALOGUE.items()},
        "commands": menus.commands(),
    }
    files = registered | {
        "META-INF/manifest.xml": _manifest(list(registered)),
        "description.xml": _DESCRIPTION,
        f"pythonpath/{PACKAGE}/settings.json": json.dumps(settings, indent=1),
    }
    for path in sorted(Path(__file__).with_name("extension").glob("*.py")):
        files[f"pythonpath/{PACKAGE}/{path.name}"] = path.read_text(encoding="utf-8")
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(ZipInfo(name), text, ZIP_DEFLATED)
    return content.getvalue()


def _interface() -> str:
    """Calc hands over either cells or values for a parameter, never whichever was typed.

    x is cells, which may hold errors and be whole columns. The rest must take text and numbers too, so they are values.
    """
    methods = []
    for name, function in CATALOGUE.items():
        types = ["com::sun::star::beans::XPropertySet"]  # the document, which Calc adds by itself
        types += ["com::sun::star::table::XCellRange" if each == "x" else "any" for each in parameters(function)]
        listed = ", ".join(f"[in] {kind} p{number:02}" for number, kind in enumerate(types))
        assert re.fullmatch(r"[A-Z][A-Z0-9]*", name), "LibreOffice allows no other name for a method"
        methods.append(f"  sequence< sequence< any > > {name}({listed});\n")
    return f"module org {{ module xlreg {{ interface XFunctions {{\n{''.join(methods)}}}; }}; }};\n"


def _manifest(names: Sequence[str]) -> str:
    entries = "".join(
        f'<manifest:file-entry manifest:full-path="{name}" '
        f'manifest:media-type="application/vnd.sun.star.{_MEDIA_TYPES[Path(name).suffix]}"/>\n'
        for name in names
    )
    return f'<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">\n{entries}</manifest:manifest>\n'
