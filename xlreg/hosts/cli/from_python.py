"""`xlreg.report`: the report command for one file, called from Python."""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from xlreg.errors import match_name
from xlreg.files.job import run
from xlreg.files.outcome import Outcome
from xlreg.files.output_names import plan
from xlreg.files.request import Request
from xlreg.hosts.cli.command_text import command_text
from xlreg.options import MODEL_OPTIONS, QUESTIONS
from xlreg.spelling import in_python, spelled


def report(
    path: str | PathLike[str],
    *,
    y: str | None = None,
    x: str | Sequence[str] = (),
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    output: str | PathLike[str] | None = None,
    in_place: bool = False,
    into: str | PathLike[str] | None = None,
    force: bool = False,
    dry_run: bool = False,
    **options: Any,
) -> Outcome:
    """Fit one file's data and save the report, as `xlreg report` does. Raises XlregError where that would fail.

    `options` are the model's, such as terms and level, and the questions, such as predict and ahead.
    """
    named = {match_name(name, [*MODEL_OPTIONS, *QUESTIONS], "option"): value for name, value in options.items()}
    data = {"y": y, "x": (x,) if isinstance(x, str) else tuple(x), "sheet": sheet, "range": range}
    request = Request(data | named, encoding, Path(into) if into else None, in_place, force, dry_run)
    with spelled(in_python):
        (paths,) = plan([Path(path)], request, fspath(output) if output else None)
        return run(paths, request, command_text(request, paths.input))
