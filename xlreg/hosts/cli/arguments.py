"""Each command declares its flags. Those of the model and of the questions come from the tables in `options`."""

import argparse
import os
import sys
from pathlib import Path
from typing import Any

from xlreg.hosts.cli.command_text import REPEATED, flag
from xlreg.options import MODEL_OPTIONS, OWN_OPTIONS, QUESTIONS
from xlreg.options.readers import Option, read_flag
from xlreg.version import __version__


class _Once(argparse.Action):
    """argparse would let the last of two values win in silence."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option_string: str | None = None) -> None:
        if getattr(namespace, self.dest) is not self.default:
            several = ', as -y "a; b" for a fit of each' if self.dest == "y" else ", or run the command once for each"
            parser.error(f"{option_string} is given twice. Give it once{several}.")
        setattr(namespace, self.dest, values)


def parse(arguments: Any) -> argparse.Namespace:
    """`command` is the command's name, and `refuse(message)` ends a wrong call."""
    parser = argparse.ArgumentParser("xlreg", description="Regression for workbooks and text files.")
    parser.add_argument("--version", action="version", version=f"xlreg {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", dest="command", required=True)

    def add(name: str, purpose: str) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        command.set_defaults(refuse=command.error)
        return command

    _report(add("report", "Fit each input's data, and save a copy of it with a report sheet."))
    _refresh(add("refresh", "Make each report of a workbook again, from its data as it is now."))
    _eval(add("eval", "Print what a REG formula would show in a workbook."))
    _plan(add("plan", "List the designs that fit an experiment, and write the run sheet of one."))
    _web(add("web", "Serve the page that runs xlreg in a browser, or write its files."))
    install = add("install", "Put the add-in where Excel loads it.")
    install.add_argument("--to", metavar="FOLDER", type=Path, help="Only build its file there, on any system.")
    uninstall = add("uninstall", "Remove the add-in.")
    doctor = add("doctor", "Try each link from the spreadsheet to Python, and give the cure for the first broken one.")
    for command in (install, uninstall, doctor):
        command.add_argument("--calc", action="store_true", help="The LibreOffice extension, not Excel's add-in.")
    return parser.parse_args(arguments)


def _report(parser: argparse.ArgumentParser) -> None:
    parser.usage = "xlreg report INPUT... [options]"
    parser.add_argument("inputs", metavar="INPUT", nargs="+", help="A workbook, CSV or TSV file, folder or pattern.")
    data = parser.add_argument_group("the data")
    _value(data, "y", "COLUMN", "The response: a header, letter or range. Several, with ; between, each get a fit.")
    _value(data, "x", "COLUMN", "A predictor; repeat it for more. By default the other columns.")
    _value(data, "sheet", "NAME", "The sheet that holds the data.")
    _value(data, "range", "RANGE", "The data: an address, a table or a defined name.")
    _encoding(data)
    _options(parser.add_argument_group("the model"), MODEL_OPTIONS)
    _options(parser.add_argument_group("the questions"), QUESTIONS)
    output = parser.add_argument_group("the output")
    add = output.add_argument
    add("-o", "--output", metavar="PATH", action=_Once, help="A workbook or a folder. By default NAME-report.xlsx.")
    add("--in-place", action="store_true", help="Add the sheet to the original, not to a copy.")
    _value(output, "into", "BOOK", "Put the report into a copy of this workbook, not of the input.", type=Path)
    add("--force", action="store_true", help="Replace an output that has been edited, or that another input made.")
    add("--json", action="store_true", help="Print one line of JSON for each input.")
    add("--dry-run", action="store_true", help="Fit and print, but write no file.")
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    add("--jobs", metavar="N", type=int, default=cores, help="Inputs at once. By default one a core.")
    _value(output, "summary", "BOOK", "Also write a workbook with a row for each input.", type=Path)


def _refresh(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("books", metavar="BOOK", nargs="+", help="A workbook, a folder or a pattern.")
    add("-o", "--output", metavar="PATH", action=_Once, help="A copy, or a folder for copies. By default, in place.")
    add("--force", action="store_true", help="Replace a copy that has been edited, or that another workbook made.")


def _eval(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("book", metavar="BOOK", type=Path, help="A workbook, or a CSV or TSV file.")
    add("formula", metavar="FORMULA", help='Such as "REG.ANOVA(A1:B26, C1:C26)", or "REG.HELP()".')
    _value(parser, "sheet", "NAME", "The sheet that the formula's addresses refer to.")
    _encoding(parser)
    add("--format", choices=("table", "csv", "json"), default="table", help="csv and json have every digit.")


def _plan(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("factors", metavar="FACTOR", nargs="+", help='Such as "Temp: 150 to 200" or "Catalyst: A or B".')
    _value(parser, "runs", "N", "The most runs that you can afford.", type=int, required=True)
    add("--blocks", metavar="N", type=int, default=1, help=OWN_OPTIONS["blocks"].help)
    add("-y", metavar="NAME", action="append", default=[], help="What will be measured; repeat it for more.")
    add("--design", metavar="N", type=int, default=1, help="The number of a design in the list: 1 by default.")
    add("--seed", metavar="N", type=int, default=1, help=OWN_OPTIONS["seed"].help)
    add("-o", "--output", metavar="BOOK", type=Path, help="Write the run sheet to this new xlsx file.")


def _web(parser: argparse.ArgumentParser) -> None:
    _value(parser, "to", "FOLDER", "Write the static site and manifest.xml there, and serve nothing.", type=Path)
    _value(parser, "url", "URL", "The address at which you will host those files.")


def _encoding(group: Any) -> None:
    _value(group, "encoding", "NAME", "Of a text file, such as cp1251. By default Unicode or Western European.")


def _options(group: Any, options: dict[str, Option]) -> None:
    for name, option in options.items():
        alone_is_true = {"nargs": "?", "const": "TRUE"} if option.read is read_flag else {}
        _value(group, name, "VALUE", option.help, **alone_is_true)


def _value(group: Any, name: str, metavar: str, help: str, **more: Any) -> None:
    action = "append" if name in REPEATED else _Once
    group.add_argument(flag(name), metavar=metavar, action=action, help=help.replace("%", "%%"), **more)
