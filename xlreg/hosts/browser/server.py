"""A server of one folder, for this machine only."""

import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

LOOPBACK = "127.0.0.1"
USUAL_PORT = 8642  # the same address each time lets the browser keep what it has compiled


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


def address(server: ThreadingHTTPServer) -> str:
    return f"http://{LOOPBACK}:{server.server_port}/"
