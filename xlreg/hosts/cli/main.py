"""The command line starts here. Each command imports what it needs, so that the help comes at once."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from importlib import import_module

from xlreg.errors import XlregError
from xlreg.hosts.cli.arguments import parse
from xlreg.hosts.cli.batch import explained, tuned_process
from xlreg.hosts.cli.command_text import on_the_command_line
from xlreg.spelling import spelled

SUCCESS, FAILURE, INTERRUPTED = 0, 1, 130  # argparse gives 2 for a wrong call
_FOR_FILES = {"report": "report", "refresh": "refresh", "eval": "evaluate", "plan": "plan"}  # and their modules
_NO_EXCEL_ADD_IN = """The add-in is for Excel on Windows. On this system, use one of these:
  xlreg install --calc   the extension for LibreOffice
  xlreg web              the page for a browser, and the add-in for Excel on a Mac or the web
  xlreg report FILE      a report, with no spreadsheet at all"""


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack the letters of a name
    call = parse(arguments)
    try:
        with spelled(on_the_command_line):
            succeeded = _run(call)
        sys.stdout.flush()
        return SUCCESS if succeeded else FAILURE
    except KeyboardInterrupt:
        print("xlreg: Stopped. No file is half written.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has had enough; Python's last flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    except Exception as error:
        print(f"xlreg: {explained(error)}", file=sys.stderr)
        return FAILURE


def _run(call: Namespace) -> bool:
    """Return whether all went well."""
    if call.command in _FOR_FILES:
        with tuned_process():
            return bool(import_module(f"xlreg.hosts.cli.{_FOR_FILES[call.command]}").run(call))
    for line in _look_after_a_host(call):
        print(line, flush=True)
    return True


def _look_after_a_host(call: Namespace) -> Iterable[str]:
    if call.command == "web":
        from xlreg.hosts.browser.site import web

        return web(call.to, call.url)
    if call.calc:
        from xlreg.hosts.calc.install import doctor, install, uninstall
    elif call.command == "install" and sys.platform != "win32" and not call.to:
        raise XlregError(_NO_EXCEL_ADD_IN)
    else:
        from xlreg.hosts.excel.doctor import doctor
        from xlreg.hosts.excel.install import install, uninstall
    if call.command == "install":
        return install(call.to)
    return uninstall() if call.command == "uninstall" else doctor()
