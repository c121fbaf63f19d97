"""Excel's error values, and the one exception that users see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple
from unicodedata import normalize


@dataclass(frozen=True)
class CellError:
    """An Excel error value, such as #N/A."""

    text: str

    def __str__(self) -> str:
        return self.text

    __repr__ = __str__


NA = CellError("#N/A")
NUM = CellError("#NUM!")
VALUE = CellError("#VALUE!")


class Choice(NamedTuple):
    """A cure that a host can offer as a button: it runs the same request again with these options."""

    label: str
    options: Mapping[str, str | float | bool]  # by name, as a user would type them; y, x, sheet and range count too


class XlregError(Exception):
    """Bad input. The message names the cause, the place and the cure."""

    cell = VALUE

    def __init__(self, message: str, choices: Iterable[Choice] = (), places: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.choices = tuple(choices)
        self.places = tuple(places)  # the addresses of the cells that were refused, for a host to mark


class FitError(XlregError):
    """Data that was read, but cannot be fitted."""

    cell = NUM


def quoted(value: object) -> str:
    """A user's text for a message: in quotes, on one line, and short."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)[:61])
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def name_key(name: str) -> str:
    """What two spellings of a name share: names match whatever their case and outer spaces."""
    return normalize("NFC", name.strip().casefold())  # a Mac may store é as e and an accent


def match_name(typed: str, names: Iterable[str], kind: str) -> str:
    """The name that was meant, or a refusal that suggests the nearest."""
    names = list(names)
    if typed in names:
        return typed
    by_key = {name_key(name): name for name in reversed(names)}
    if name_key(typed) in by_key:
        return by_key[name_key(typed)]

    from difflib import get_close_matches

    message = f"There is no {kind} {quoted(typed)}."
    for nearest in get_close_matches(name_key(typed)[:100], by_key, n=1, cutoff=0.5):
        raise XlregError(f"{message} Did you mean {quoted(by_key[nearest])}?")
    choices = ", ".join(map(quoted, names[:8])) + (", ..." if len(names) > 8 else "")
    raise XlregError(f"{message} Choose from {choices}." if names else message)
