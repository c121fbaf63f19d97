"""The roles that an option can give to a column, besides y and the predictors.

A line of `ROLES` is all that it takes for a column to be found on a sheet, lined up with the data, read, listed in the
receipt, kept in `Dataset.roles` and written into a formula.
"""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from xlreg.errors import name_key
from xlreg.language.tokens import BRACKETED, unbracketed


def summed_names(text: str) -> list[str]:
    """The names in a text such as "firm + [tax year]"."""
    return [unbracketed(part.strip()) for part in re.findall(rf"(?:{BRACKETED}|[^+])+", text)]


class Role(NamedTuple):
    label: str  # in the receipt
    holds: Literal["numbers", "levels", "flags"]
    split: Callable[[str], list[str]] | None = None  # where the option's text may name several columns
    leaves_x: bool = False  # otherwise `terms` may name the column too
    is_size: bool = False  # it tells how large a row is, so a new point may give one

    def names_in(self, text: str, headers: Sequence[str]) -> list[str]:
        """A header that holds a + is one name."""
        return self.split(text) if self.split and name_key(text) not in map(name_key, headers) else [text]


# Each key is a field of `Options`, but for group and test, which belong to a question.
ROLES = {
    "weights": Role("Weights", "numbers", leaves_x=True),
    "group": Role("Group", "levels", leaves_x=True),
    "test": Role("Test rows", "flags", leaves_x=True),
    "trials": Role("Trials", "numbers", is_size=True),
    "exposure": Role("Exposure", "numbers", is_size=True),
    "cluster": Role("Cluster", "levels"),
    "absorb": Role("Absorbed", "levels", split=summed_names),
}
