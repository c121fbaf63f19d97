"""The command line. Each command imports what it needs, so that the help comes at once."""

import io
import os
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

from xlreg.errors import XlregError
from xlreg.hosts.cli.arguments import parse
from xlreg.hosts.cli.batch import explained
from xlreg.hosts.cli.command_text import on_the_command_line
from xlreg.hosts.cli.printing import FORMATS, printable
from xlreg.hosts.cli.process import tuned_process
from xlreg.spelling import in_a_formula, spelled

SUCCESS, FAILURE, INTERRUPTED = 0, 1, 130  # argparse gives 2 for a wrong call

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
            succeeded = _COMMANDS[call.command](call)
        sys.stdout.flush()
        return SUCCESS if succeeded else FAILURE
    except KeyboardInterrupt:
        _complain("Stopped. No file is half written.")
        return INTERRUPTED
    except BrokenPipeError:  # the reader, such as head, has had enough; Python's last flush must not fail again
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILURE
    except Exception as error:
        _complain(explained(error))
        return FAILURE


def _report(call: Namespace) -> bool:
    with tuned_process():
        from xlreg.hosts.cli.report import report_all

        return report_all(call)


def _refresh(call: Namespace) -> bool:
    with tuned_process():
        from xlreg.hosts.cli.refresh import refresh_all

        return refresh_all(call)


def _eval(call: Namespace) -> bool:
    with tuned_process():
        from xlreg.files.book import open_book
        from xlreg.files.evaluate import evaluate

        try:
            book = open_book(call.book, call.encoding)
            with spelled(in_a_formula):
                result = evaluate(book, call.formula, call.sheet)
        except XlregError as error:
            raise XlregError(printable(f"{call.book}: {error}")) from error
    if call.format == "csv" and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(FORMATS[call.format](result))
    return True


def _plan(call: Namespace) -> bool:
    from xlreg.hosts.cli.plan import plan

    return _print_lines(plan(call))


def _web(call: Namespace) -> bool:
    from xlreg.hosts.browser.site import web

    return _print_lines(web(call.to, call.url))


def _install(call: Namespace) -> bool:
    if call.calc:
        from xlreg.hosts.calc.install import install as install_extension

        return _print_lines(install_extension(call.to))
    if sys.platform != "win32" and not call.to:
        raise XlregError(_NO_EXCEL_ADD_IN)
    from xlreg.hosts.excel.install import install

    return _print_lines(install(call.to))


def _uninstall(call: Namespace) -> bool:
    if call.calc:
        from xlreg.hosts.calc.install import uninstall
    else:
        from xlreg.hosts.excel.install import uninstall
    return _print_lines(uninstall())


def _doctor(call: Namespace) -> bool:
    if call.calc:
        from xlreg.hosts.calc.install import doctor
    else:
        from xlreg.hosts.excel.doctor import doctor
    return _print_lines(doctor())


_COMMANDS = {
    "report": _report,
    "refresh": _refresh,
    "eval": _eval,
    "plan": _plan,
    "web": _web,
    "install": _install,
    "uninstall": _uninstall,
    "doctor": _doctor,
}


def _print_lines(lines: Iterable[str]) -> bool:
    for line in lines:
        print(line, flush=True)
    return True


def _complain(message: str) -> None:
    print(f"xlreg: {message}", file=sys.stderr)
