"""`xlreg eval` prints what a formula would show, for a terminal or for another program."""

import csv
import io
import json
import sys
from argparse import Namespace

from xlreg.errors import XlregError
from xlreg.files.book import open_book
from xlreg.files.evaluate import evaluate
from xlreg.hosts.cli.printing import printable
from xlreg.results.table import Value, aligned
from xlreg.spelling import in_a_formula, spelled


def run(call: Namespace) -> bool:
    try:
        book = open_book(call.book, call.encoding)
        with spelled(in_a_formula):
            result = evaluate(book, call.formula, call.sheet)
    except XlregError as error:
        raise XlregError(printable(f"{call.book}: {error}")) from error
    rows = result if isinstance(result, list) else [[result]]
    if call.format == "json":
        print(json.dumps(result, allow_nan=False, default=lambda error: None))
    elif call.format == "csv":
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        csv.writer(sys.stdout, lineterminator="\n").writerows(map(_harmless, row) for row in rows)
    else:
        print(aligned(rows) if isinstance(result, list) else printable(str(result)))
    return True


def _harmless(value: Value) -> Value:
    """An apostrophe goes before text that a spreadsheet would run as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
