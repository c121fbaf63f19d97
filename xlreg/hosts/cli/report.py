"""`xlreg report` reports on every input, and can write a summary of them all."""

import sys
from argparse import Namespace
from collections.abc import Callable, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from xlreg.errors import XlregError
from xlreg.files.request import Outcome, Request
from xlreg.files.saving import check_replaceable
from xlreg.hosts.cli.batch import run_all
from xlreg.hosts.cli.paths import SUFFIXES, find_inputs, plan
from xlreg.hosts.cli.printing import described, json_line, offered, printable
from xlreg.options import MODEL_OPTIONS, QUESTIONS, model_options, read_options
from xlreg.options.readers import read_count


def run(call: Namespace) -> bool:
    """Return whether every input succeeded."""
    options, questions = _given(call, MODEL_OPTIONS), _given(call, QUESTIONS)
    asked = {"y": call.y, "x": tuple(call.x or ()), "sheet": call.sheet, "range": call.range} | options | questions
    request = Request(asked, call.encoding, call.into, call.in_place, call.force, call.dry_run)
    inputs = find_inputs(call.inputs, call.into, call.summary)
    try:
        model_options(**options)
        read_options([pair for pair in questions.items() if not QUESTIONS[pair[0]].takes_cells], QUESTIONS)
        workers = read_count("--jobs", call.jobs)
        jobs = plan(inputs.files, request, call.output, call.summary)
    except XlregError as error:
        call.refuse(str(error))
    summary, origins = None if call.dry_run else call.summary, list(map(Path, call.inputs))
    if summary:
        check_replaceable(summary, origins, call.force)

    nothing = f"There is no file to read here ({', '.join(SUFFIXES)}). xlreg's own outputs do not count."
    unmatched = [Outcome(Path(text), error=nothing) for text in inputs.unmatched]
    total = len(unmatched) + len(jobs)
    with closing(run_all(jobs, request, workers)) as results:
        outcomes = _tell(chain(unmatched, results), total, call.json)
    failed = sum(bool(outcome.error) for outcome in outcomes)
    if total + inputs.skipped > 1 and not call.json:
        skipped = f", {inputs.skipped} skipped (lock files and xlreg's own)" if inputs.skipped else ""
        print(f"{total - failed} done, {failed} failed{skipped}")
    if summary:
        from xlreg.hosts.cli.summary import save_summary

        save_summary(summary, outcomes, origins, call.force)
        if not call.json:
            print(f"Summary: {summary}")
    return not failed


def _given(call: Namespace, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(call, name) for name in names if getattr(call, name) is not None}


def _tell(outcomes: Iterable[Outcome], total: int, as_json: bool) -> list[Outcome]:
    """Print each outcome as it comes, above a progress bar if someone is watching a batch."""
    write: Callable[..., None] = print
    if total > 1 and sys.stderr.isatty():
        from tqdm import tqdm

        outcomes, write = tqdm(outcomes, total=total, unit="file", leave=False), tqdm.write
    told = []
    for outcome in outcomes:
        if outcome.error:
            message = printable(f"xlreg: {outcome.input}: {outcome.error}")
            write("\n  ".join([message, *offered(outcome.choices)]), file=sys.stderr)
        if as_json or not outcome.error:
            write(json_line(outcome) if as_json else described(outcome))
        sys.stdout.flush()
        told.append(outcome)
    return told
