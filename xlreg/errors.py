"""Users see Excel's error values, and one exception. Its messages quote and match names in one way."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize

LISTED = 8  # more than this many of anything are summed up
_WITH_UNIT = re.compile(r"([^(\[]+)[(\[].*[)\]]")


@dataclass(frozen=True)
class CellError:
    text: str

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


NA = CellError("#N/A")
NUM = CellError("#NUM!")
VALUE = CellError("#VALUE!")


class Choice(NamedTuple):
    """A choice is a cure that a host can offer as a button. It runs the same request again with these options."""

    label: str
    options: Mapping[str, str | float | bool]  # by name, as a user would type them; y, x, sheet and range count too


class XlregError(Exception):
    """Bad input raises this. The message names the cause, the place and the cure."""

    cell = VALUE

    def __init__(self, message: str, choices: Iterable[Choice] = (), places: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)
        self.places = tuple(places)  # the addresses of the cells that were refused, for a host to mark


class FitError(XlregError):
    """The data was read, but cannot be fitted."""

    cell = NUM


def quoted(value: object) -> str:
    """Quote a user's text for a message, on one line and short."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)[:61])
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def listed(names: Sequence[str]) -> str:
    rest = f" and {len(names) - LISTED:,} more" if len(names) > LISTED else ""
    return ", ".join(map(quoted, names[:LISTED])) + rest


def name_key(name: str) -> str:
    """Return what two spellings of a name share: names match whatever their case and outer spaces."""
    return normalize("NFC", name.strip().casefold())  # a Mac may store é as e and an accent


def match_name(typed: str, names: Iterable[str], kind: str, option: str = "") -> str:
    """Return the name that was meant, or refuse and suggest the nearest. With `option`, offer them as choices."""
    names = list(names)
    if typed in names:
        return typed
    by_key = {name_key(name): name for name in reversed(names)}
    if name_key(typed) in by_key:
        return by_key[name_key(typed)]

    from difflib import get_close_matches

    nearest = [by_key[key] for key in get_close_matches(name_key(typed)[:100], by_key, n=1, cutoff=0.5)]
    message = f"There is no {kind} {quoted(typed)}."
    if nearest:
        message += f" Did you mean {quoted(nearest[0])}?"
    elif names:
        message += f" Choose from {listed(names)}."
    offered = nearest or (names if len(names) <= LISTED else [])
    raise XlregError(message, [Choice(f"Use {quoted(name)}", {option: name}) for name in offered if option])


def full_name(typed: str, names: Collection[str]) -> str:
    """Return Temp (C) for Temp, if no other column is called Temp. Otherwise the name stays as it was typed."""
    key = name_key(typed)
    if typed in names or key in map(name_key, names):
        return typed
    with_units = {name for name in names if (found := _WITH_UNIT.fullmatch(name)) and name_key(found[1]) == key}
    return with_units.pop() if len(with_units) == 1 else typed
