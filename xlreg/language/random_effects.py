"""The option `random` holds a text such as "Block/Variety" or "Days | Subject + Item"."""

import re
from collections.abc import Collection
from typing import NamedTuple

from xlreg.errors import XlregError, name_key, quoted
from xlreg.language.tokens import BRACKETED, bracketed, unbracketed


class RandomEffect(NamedTuple):
    grouping: tuple[str, ...]  # each combination of these columns' levels has its own intercept
    slope: str = ""  # and its own slope on this column

    @property
    def source(self) -> str:
        grouping = ":".join(map(bracketed, self.grouping))
        return f"{bracketed(self.slope)} | {grouping}" if self.slope else grouping


def random_effects(text: str, headers: Collection[str]) -> list[RandomEffect]:
    """The names are as they were typed. R's way of writing, (1 | Block), is read too."""
    keys = set(map(name_key, headers))

    def parts(text: str, sign: str) -> list[str]:
        """A header that holds the sign is one name."""
        found = [text] if name_key(text) in keys else re.findall(rf"(?:^|\{sign})((?:{BRACKETED}|[^{sign}])*)", text)
        return [part.strip() for part in found]

    effects = []
    for part in parts(re.sub(r"(?<!\w)\((?:1 *\+)?([^()|]*\|[^()|]*)\)", r"\1", text), "+"):
        *slopes, nesting = parts(part, "|")
        if len(slopes) > 1 or "" in slopes or nesting in ("", "0", "1"):
            examples = '"Subject", "Block/Plot", "Part + Operator + Part:Operator" or "Days | Subject"'
            raise XlregError(f"random cannot be {quoted(text)}. Write it like {examples}.")
        grouping: tuple[str, ...] = ()
        for inner in parts(nesting, "/"):
            grouping += tuple(map(unbracketed, parts(inner, ":")))
            effects.append(RandomEffect(grouping, "" if slopes == ["1"] else unbracketed("".join(slopes))))
    return effects
