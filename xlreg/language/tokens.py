"""The small languages share their words, numbers and signs."""

import re
from collections.abc import Collection
from itertools import accumulate
from typing import NoReturn

from xlreg import limits
from xlreg.errors import XlregError, full_name, match_name, quoted

WORD = r"[^\W\d][\w.]*"
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?"
BRACKETED = r"\[(?:[^\]]|\]\])*\]"
TOKEN = re.compile(rf"""{BRACKETED}|"(?:[^"]|"")*"|'[^']*'|{NUMBER}|{WORD}|\S""")


class Tokens:
    """This reads one short text, and its refusals give the position."""

    def __init__(self, text: str, subject: str, pattern: re.Pattern[str] = TOKEN) -> None:
        if len(text) > limits.TERMS_LENGTH:
            raise XlregError(f"{subject} has {len(text):,} characters; the limit is {limits.TERMS_LENGTH:,}.")
        self.subject = subject
        self.pending = [(len(text), ""), *reversed([(found.start(), found[0]) for found in pattern.finditer(text)])]
        depths = accumulate((token == "(") - (token == ")") for _, token in reversed(self.pending))
        if max(depths) > limits.TERMS_NESTING:
            raise XlregError(f"In {subject}, brackets go deeper than the limit of {limits.TERMS_NESTING}.")

    @property
    def token(self) -> str:
        return self.pending[-1][1]

    @property
    def following(self) -> str:
        return self.pending[-2][1] if self.token else ""

    def take(self) -> str:
        return self.pending.pop()[1] if self.token else ""

    def accept(self, token: str) -> bool:
        return self.token == token and bool(self.take())

    def accept_comma(self) -> bool:
        """A semicolon will do, as in the formulas of many countries."""
        return self.accept(",") or self.accept(";")

    def expect(self, token: str) -> None:
        if not self.accept(token):
            self.fail(f"{quoted(token)} was expected.")

    def fail(self, problem: str) -> NoReturn:
        raise XlregError(f"In {self.subject}, at position {self.pending[-1][0] + 1}: {problem}")

    def name(self, names: Collection[str], kind: str) -> str:
        """Take a name, bare or in brackets."""
        typed = unbracketed(self.token)
        if not self.token:
            self.fail(f"a {kind} was expected.")
        try:
            name = match_name(full_name(typed, names), names, kind)
        except XlregError as error:
            self.fail(str(error))
        self.take()
        return name


def bracketed(name: str) -> str:
    return name if re.fullmatch(WORD, name) else "[" + name.replace("]", "]]") + "]"


def unbracketed(token: str) -> str:
    return token[1:-1].replace("]]", "]") if re.fullmatch(BRACKETED, token) else token


def is_curve_name(text: str) -> bool:
    """Tell whether the text is only words, as in "broken line", and so no equation."""
    return bool(re.fullmatch(r"\w+(?:[ –-]\w+)*", text.strip()))
