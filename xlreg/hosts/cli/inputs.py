"""From the files, folders and patterns that were typed to the files that are read."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from xlreg.errors import XlregError
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.files.output_names import WORKBOOKS
from xlreg.files.request import REPORT_SHEET
from xlreg.files.seal import is_sealed

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv")
SUMMARY_SHEET = "Summary"


class Inputs(NamedTuple):
    files: list[Path]
    skipped: int  # Excel's lock files, xlreg's own outputs, and the book that reports go into
    unmatched: list[str]  # folders and patterns that hold no file to read


def find_inputs(typed: Sequence[str], into: Path | None = None, summary: Path | None = None) -> Inputs:
    """A shell may have expanded a pattern already, so a file given by name is skipped too, unless all would be."""
    matches = {text: expand(text) for text in typed}
    found = {os.path.realpath(path): path for paths in matches.values() for path in paths}
    real_into, real_summary = (book and os.path.realpath(book) for book in (into, summary))
    files = [
        path
        for real, path in found.items()
        if not (path.name.startswith("~$") or real == real_into or _is_own(path, real == real_summary))
    ]
    files = files or [path for path in found.values() if path in map(Path, typed)]
    return Inputs(files, len(found) - len(files), [text for text, paths in matches.items() if not (paths and files)])


def expand(text: str) -> list[Path]:
    """A name that exists is no pattern, whatever brackets it has."""
    if os.path.isdir(text):  # noqa: PTH112 (Path.is_dir raises for a name that is too long or out of reach)
        text = str(Path(glob.escape(text), "*"))
    elif os.path.lexists(text) or glob.escape(text) == text:
        return [Path(text)]
    wanted = (*SUFFIXES, Path(text).suffix.lower() or None)
    matches = map(Path, sorted(glob.glob(text, recursive=True)))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    return [match for match in matches if match.suffix.lower() in wanted and not match.is_dir()]


def _is_own(path: Path, is_the_summary: bool) -> bool:
    """An output that has been edited is known by its name and a sheet's: lab-report.xlsx may well be data."""
    if path.suffix.lower() not in WORKBOOKS:
        return False
    sheet = SUMMARY_SHEET if is_the_summary else REPORT_SHEET if path.stem.endswith("-report") else None
    return is_sealed(path) or (sheet is not None and sheet in _sheet_names(path))


def _sheet_names(path: Path) -> list[str]:
    try:
        return list(ZippedParts(path.read_bytes()).sheets)
    except (XlregError, OSError):  # reading it as an input will name the cause
        return []
