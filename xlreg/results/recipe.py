"""A report remembers its recipe, so that it can be made again. It is JSON in one cell, parsed and never run."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from xlreg.errors import XlregError

FORMAT = 3  # reports of formats 1 and 2 have no recipe
LABEL = "Recipe"  # in column A, before the text


class Recipe(NamedTuple):
    asked: Mapping[str, Any]  # the user's choices by name: text, numbers, or rows of typed values
    sheet: str  # of the data
    growing: list[str]  # the choices whose addresses reached the last row of the data
    y: list[str]  # the headers that were found, which the next run must find again
    x: list[str]
    rows: int
    excluded: int = 0  # a checksum of what the rows held that are left out by their numbers
    inputs: Sequence[int] = ()  # the rows of the what-if cells, in column B
    fingerprints: Mapping[str, tuple[float, int]] = {}  # by sheet; its own under ""

    def text(self) -> str:
        return json.dumps({"format": FORMAT, **self._asdict()})


def parse_recipe(text: str) -> Recipe:
    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise XlregError("A later version of xlreg made it.")
        return Recipe(
            dict(stored["asked"]),
            str(stored["sheet"]),
            growing=list(map(str, stored["growing"])),
            y=list(map(str, stored["y"])),
            x=list(map(str, stored["x"])),
            rows=int(stored["rows"]),
            excluded=int(stored["excluded"]),
            inputs=list(map(int, stored["inputs"])),
            fingerprints={name: (float(total), int(n)) for name, (total, n) in dict(stored["fingerprints"]).items()},
        )
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise XlregError("Its recipe has been changed, and cannot be read.") from None
