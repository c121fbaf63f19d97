"""A user is offered the designs that fit the runs that can be afforded."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from xlreg.errors import XlregError
from xlreg.tasks.experiment.planning import two_level
from xlreg.tasks.experiment.planning.designs import Factors, Plan, make_plan

CENTRES = 3  # enough to show a bend, and to give some measure of the scatter
MOST_REPEATS, REPEATED_UP_TO = 4, 32  # a design of more runs than that measures the scatter well enough


def offers(factors: Factors, most_runs: int, blocks: int = 1) -> list[Plan]:
    """The two-level designs come first, from the largest down, and then those that can find a peak."""
    plans, fewest = [], []
    for versions in _designs(factors, blocks):
        made = []
        for options in versions:
            with suppress(XlregError):  # there is no such design for these factors and blocks
                made.append(make_plan(factors, blocks=blocks, **options))
        plans += [plan for plan in made if plan.runs <= most_runs][:1]
        fewest += [plan.runs for plan in made]
    if not fewest:
        raise XlregError(f"No design for {len(factors)} factors can be run in {blocks:,} blocks.")
    if not plans:
        raise XlregError(f"{len(factors)} factors need at least {min(fewest)} runs. Allow more, or leave out a factor.")
    return plans


def _designs(factors: Factors, blocks: int) -> Iterator[list[dict[str, Any]]]:
    """Give each design as its versions, best first. The first that can be afforded is offered."""
    count = len(factors)
    centres = [-(-CENTRES // blocks), 0] if all(factor.is_number for factor in factors) else [0]
    sizes = [size for size in two_level.fraction_sizes(count) if size <= max(two_level.GENERATORS)]
    repeats = {*range(2, min(MOST_REPEATS, REPEATED_UP_TO // 2**count) + 1), blocks} - {1}
    if 2**count in sizes:
        yield [{"kind": "factorial", "repeats": n, "centres": c} for n in sorted(repeats)[::-1] for c in centres]

    # A screening design muddles the interactions, so it is offered only where it saves runs.
    kinds = dict.fromkeys(sizes, "factorial")
    screens = [size for size in two_level.FIRST_ROWS if count < size <= 2 * count]
    kinds |= dict.fromkeys(screens[:1], "screening")
    for runs in sorted(kinds, reverse=True):
        yield [{"kind": kinds[runs], "runs": runs, "centres": each} for each in centres]
    for kind in ("central composite", "face-centred", "box-behnken"):
        yield [{"kind": kind}, {"kind": kind, "centres": -(-CENTRES // blocks)}]
