"""Advice names an option as the user of each host would type it. A host sets its spelling around its work."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias

Setting: TypeAlias = str | float | None  # None names the option alone
Spelling: TypeAlias = Callable[[str, Setting], str]


def in_a_formula(name: str, value: Setting, separator: str = ",") -> str:
    if value is None:
        return f'"{name}"'
    typed = '"' + value.replace('"', '""') + '"' if isinstance(value, str) else str(value).upper()
    return f'"{name}"{separator} {typed}'


def in_python(name: str, value: Setting) -> str:
    return name if value is None else f"{name}={value!r}"


_spelling: ContextVar[Spelling] = ContextVar("spelling", default=in_a_formula)


def option_text(name: str, value: Setting = None) -> str:
    """Spell an option as in "errors", "HC3" for a formula, or --errors HC3 for the command line."""
    return _spelling.get()(name, value)


def current_spelling() -> Spelling:
    return _spelling.get()


@contextmanager
def spelled(spelling: Spelling) -> Iterator[None]:
    before = _spelling.set(spelling)
    try:
        yield
    finally:
        _spelling.reset(before)
