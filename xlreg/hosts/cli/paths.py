"""A command finds the files to read, and names an output for each, so that no two are the same file."""

import glob
import os
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from xlreg.errors import XlregError, quoted
from xlreg.files.ooxml.parts import ZippedParts
from xlreg.files.own_output import is_made_from, is_sealed
from xlreg.files.request import REPORT_SHEET, Paths, Request
from xlreg.spelling import option_text

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".csv", ".tsv")
SUMMARY_SHEET = "Summary"
WORKBOOKS = (".xlsx", ".xlsm")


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


def plan(inputs: Sequence[Path], request: Request, output: str | None, summary: Path | None = None) -> list[Paths]:
    """`output` is a workbook's name, or a folder's. It raises XlregError for choices that do not go together."""
    originals = [*inputs, *filter(None, [request.into])]
    to, in_place, summarise = map(option_text, ("output", "in_place", "summary"))
    if summary and summary.suffix.lower() != ".xlsx":
        raise XlregError(f"{summarise} needs a name that ends in .xlsx.")
    if request.in_place and output:
        raise XlregError(f"{to} names a copy, and {in_place} makes none. Give one of the two.")
    if request.in_place:
        jobs = [Paths(path, request.into or path) for path in inputs]
    elif output is None or is_folder(output):
        jobs = _default_names(inputs, request, output, taken=[*originals, *filter(None, [summary])])
    elif len(inputs) > 1:
        raise XlregError(f"{len(inputs)} inputs cannot share the output {quoted(output)}. Give {to} a folder.")
    else:
        jobs = [Paths(path, Path(output)) for path in inputs]
        if _file_key(Path(output)) in map(_file_key, originals):
            raise XlregError(f"{to} would replace {output}, which is read. To add the report to it, use {in_place}.")
    if summary and _file_key(summary) in map(_file_key, [*originals, *(job.output for job in jobs)]):
        raise XlregError(f"{summarise} would replace {summary}, which is an input or a report. Choose another name.")
    return jobs


def is_folder(output: str) -> bool:
    suffix = Path(output).suffix.lower()
    if Path(output).is_dir() or output.endswith(("/", os.sep)) or not suffix:
        return True
    if suffix not in WORKBOOKS:
        raise XlregError(
            f"{option_text('output')} needs a name that ends in .xlsx or .xlsm, or in / for a new folder, "
            f"not {quoted(output)}."
        )
    return False


def _default_names(inputs: Sequence[Path], request: Request, folder: str | None, taken: Iterable[Path]) -> list[Paths]:
    """Name it a-report.xlsx; if that is another input's, a-csv-report.xlsx, and then a-2-report.xlsx."""
    keys = set(map(_file_key, taken))
    outputs = {}
    for path in sorted(inputs, key=lambda path: path.suffix.lower() not in WORKBOOKS):
        suffix = ".xlsm" if (request.into or path).suffix.lower() in (".xlsm", ".xltm") else ".xlsx"
        kinds = [""] if path.suffix.lower() == suffix else ["", path.suffix.replace(".", "-")]
        tags = chain(kinds, (f"-{number}" for number in count(2)))
        names = (Path(folder or path.parent, f"{path.stem}{tag}-report{suffix}") for tag in tags)
        outputs[path] = next(name for name in names if _file_key(name) not in keys and not _is_anothers(name, path))
        keys.add(_file_key(outputs[path]))
    return [Paths(path, outputs[path]) for path in inputs]


def _is_anothers(output: Path, source: Path) -> bool:
    """A file that has been edited may be anyone's. Saving refuses to replace it, and says so."""
    return is_sealed(output) and not is_made_from(output, [source])


def _file_key(path: Path) -> str:
    """Return what the names of one file share, even where the file system ignores case and the form of accents."""
    return unicodedata.normalize("NFC", os.path.realpath(path)).casefold()
