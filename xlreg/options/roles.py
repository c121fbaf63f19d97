"""An option can give a column one of these roles, besides y and the predictors.

A line of `ROLES` is all that it takes for a column to be found on a sheet, lined up with the data, read, listed in the
receipt, kept in `Dataset.roles` and written into a formula.
"""

import re
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from xlreg.errors import name_key
from xlreg.language.random_effects import random_effects
from xlreg.language.tokens import BRACKETED, unbracketed


def summed_names(text: str, headers: Sequence[str]) -> list[str]:
    """Return the names in a text such as "firm + [tax year]". A header that holds a + is one name."""
    if name_key(text) in map(name_key, headers):
        return [text]
    return [unbracketed(part.strip()) for part in re.findall(rf"(?:{BRACKETED}|[^+])+", text)]


def grouping_names(text: str, headers: Sequence[str]) -> list[str]:
    return list({name_key(name): name for each in random_effects(text, headers) for name in each.grouping}.values())


def slope_names(text: str, headers: Sequence[str]) -> list[str]:
    return list({name_key(each.slope): each.slope for each in random_effects(text, headers) if each.slope}.values())


class Role(NamedTuple):
    label: str  # in the receipt
    holds: Literal["numbers", "levels", "flags"]
    names_in: Callable[[str, Sequence[str]], list[str]] = lambda text, headers: [text]  # the text may name several
    leaves_x: bool = False  # otherwise `terms` may name the column too
    is_size: bool = False  # it tells how large a row is, so a new point may give one
    part_of: str = ""  # the option that names the column, if it has none of its own. It stays a predictor too.


# Each key is a field of `Options`, but for slopes, and for group and test, which belong to a question.
ROLES = {
    "weights": Role("Weights", "numbers", leaves_x=True),
    "group": Role("Group", "levels", leaves_x=True),
    "test": Role("Test rows", "flags", leaves_x=True),
    "trials": Role("Trials", "numbers", is_size=True),
    "exposure": Role("Exposure", "numbers", is_size=True),
    "cluster": Role("Cluster", "levels", names_in=summed_names),
    "absorb": Role("Absorbed", "levels", names_in=summed_names),
    "random": Role("Random", "levels", names_in=grouping_names),
    "slopes": Role("Random slope", "numbers", names_in=slope_names, part_of="random"),
}
