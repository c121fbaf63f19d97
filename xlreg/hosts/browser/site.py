"""`xlreg web` writes the static site to a folder, or serves it on this machine."""

import json
import shutil
import sys
import webbrowser
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlreg import limits
from xlreg.actions.examples import example_path, examples
from xlreg.actions.form import REPORT_OPTIONS
from xlreg.errors import XlregError
from xlreg.files.book import open_book
from xlreg.functions import CATALOGUE
from xlreg.hosts.browser import parts
from xlreg.hosts.browser.manifest import functions_metadata, headers, manifest
from xlreg.options import OWN_OPTIONS
from xlreg.options.readers import Option
from xlreg.spelling import option_text

STATIC = Path(__file__).with_name("static")
ENGINE = "lib/xlreg.bin"  # a folder that holds this is a site that xlreg wrote
# Pyodide's package has no licence texts, so static/licences holds those. Check them when its version changes.
LICENCES = {"licences/chart.js.txt": "chart.js/LICENSE.md", "licences/kurkle-color.txt": "@kurkle/color/LICENSE"}
LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642  # the same address each time lets the browser keep what it has compiled


def web(to: str | PathLike[str] | None = None, url: str | None = None) -> Iterator[str]:
    """Write the site to a folder, or else serve it until Ctrl+C. This yields the lines to print as it goes."""
    if url and not to:
        raise XlregError(f"{option_text('url')} is the address of a site that is written with {option_text('to')}.")
    add_in = {"manifest.xml": manifest(url).encode(), "_headers": headers(url).encode()} if url else {}
    yield from parts.fetch()
    files = site_files() | add_in
    if to:
        write(files, Path(to))
        yield f"Wrote the site to {to}. Copy it to any static web host."
        if url:
            yield "For Excel on the web, the host must send Access-Control-Allow-Origin: * with functions.json."
            yield f"Once it is at {url}, give Excel {Path(to, 'manifest.xml')}."
        else:
            yield f"For the Excel add-in, give its https address too, with {option_text('url')}."
        return
    with TemporaryDirectory(prefix="xlreg-web-") as folder:
        write(files, Path(folder))
        with open_server(Path(folder)) as server, suppress(KeyboardInterrupt):
            address = f"http://{LOOPBACK}:{server.server_port}/"
            yield f"xlreg is at {address}, for this machine only. Press Ctrl+C to stop."
            if sys.stdout.isatty():
                webbrowser.open(address)
            server.serve_forever()


def site_files() -> dict[str, Path | bytes]:
    """Return every file of the site, by its path there."""
    index = _index()
    files: dict[str, Path | bytes] = {
        path.relative_to(STATIC).as_posix(): path for path in STATIC.rglob("*.*") if path.suffix != ".ts"
    }
    files |= {f"lib/{path.name}": path for path in (parts.home() / "lib").iterdir()}
    files |= {name: parts.home() / "node_modules" / path for name, path in LICENCES.items()}
    files |= {f"examples/{each['name']}.xlsx": example_path(each["name"]) for each in index["examples"]}
    files |= {path.name: path for path in STATIC.with_name("icons").iterdir()}
    return files | {
        ENGINE: parts.compiled_xlreg(),
        "functions.json": json.dumps(functions_metadata(), indent=1).encode(),
        "generated.js": f"export default {json.dumps(index)};\n".encode(),
    }


def write(files: dict[str, Path | bytes], folder: Path) -> None:
    taken = [name for name in files if (folder / name).exists()]
    if taken and not (folder / ENGINE).exists():
        raise XlregError(f"{folder} has its own {taken[0]}, which would be lost. Give a new or empty folder.")
    for name in sorted(files, key=lambda name: name != ENGINE):  # so that a write that is cut short can be run again
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content := files[name], Path):
            shutil.copy2(content, folder / name)  # with its time, by which a browser knows its copy
        else:
            (folder / name).write_bytes(content)


def _index() -> dict[str, Any]:
    """Return what the pages show before Python has started. static/generated.d.ts has its type."""
    return {
        "examples": page_examples(),
        "closedLists": [name for name, option in (OWN_OPTIONS | REPORT_OPTIONS).items() if _is_closed_list(option)],
        "functions": list(CATALOGUE),
        "mostBytes": limits.BROWSER_FILE_BYTES,
        "requestSeconds": limits.PANE_REQUEST_SECONDS,
        "mostCells": limits.BROWSER_CELLS,
    }


@cache
def page_examples() -> list[dict[str, Any]]:
    """Each template opens as a user's own file would, with the heading of its formulas to describe it."""
    found = []
    for name, title in examples().items():
        book = open_book(example_path(name))
        sheet = book.sheet_name(None)
        words = next(cells for cells in book.sheet(sheet).columns if any(str(c).startswith("=REG.") for c in cells))
        found.append({"name": name, "title": title, "about": words[0], "chosen": {"sheet": sheet}})
    return [each for each in found if each["name"] != "blank"]


def _is_closed_list(option: Option) -> bool:
    """Tell whether it takes nothing but its suggestions. Every other option that has some takes this text."""
    try:
        option.read("", "0.75")
    except XlregError:
        return bool(option.suggestions)
    return False


class _Handler(SimpleHTTPRequestHandler):
    # A browser runs a module only if it has the right type, and the registry of Windows often gives a wrong one.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the browser asks whether its copy is current
        if self.path.partition("?")[0] == "/functions.json":  # Excel on the web fetches it from its own origin
            self.send_header("Access-Control-Allow-Origin", "*")
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = sys.platform != "win32"  # there it would take a port that another program is using


def open_server(folder: Path, port: int = USUAL_PORT) -> ThreadingHTTPServer:
    """Use any free port, if that one is taken."""
    handler = partial(_Handler, directory=str(folder))
    try:
        return _Server((LOOPBACK, port), handler)
    except OSError:
        return _Server((LOOPBACK, 0), handler)
