"""A hypothesis is linear in the coefficients, as "a - b = 0; Intercept = 1" is. It is parsed, never evaluated."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xlreg.errors import name_key
from xlreg.language.tokens import NUMBER, TOKEN, Tokens
from xlreg.numerics.precise import Array


class Hypothesis(NamedTuple):
    multipliers: Array  # a row for each equation
    values: Array  # that it gives them
    sign: int = 0  # 1 for >, and -1 for <


def parse_hypothesis(text: str, names: Sequence[str]) -> Hypothesis:
    parser = _Parser(text, names)
    equations: list[Array] = []
    while parser.token or not equations:
        sides = [parser.side()]
        if parser.token in ("<", ">"):
            return _one_sided(parser, sides[0], is_first=not equations)
        parser.expect("=")
        sides.append(parser.side())
        while parser.accept("="):
            sides.append(parser.side())
        equations += [left - right for left, right in pairwise(sides)]
        if parser.token:
            parser.expect(";")
    return Hypothesis(np.array(equations)[:, :-1], -np.array(equations)[:, -1])


def _one_sided(parser: "_Parser", left: Array, is_first: bool) -> Hypothesis:
    sign = 1 if parser.take() == ">" else -1
    if parser.token == ">":
        parser.fail("write = for a two-sided test. A small p is then evidence that the sides differ.")
    if parser.token == "=":
        parser.fail("write what you seek evidence for, with > or < alone.")
    difference = left - parser.side()
    if parser.token or not is_first:
        parser.fail("a hypothesis with > or < has only that one comparison.")
    return Hypothesis(difference[None, :-1], -difference[-1:], sign)


class _Parser(Tokens):
    def __init__(self, text: str, names: Sequence[str]) -> None:
        # Coefficients have names such as x^2 and site=Leeds, so those are looked for before anything else.
        longest_first = sorted(names, key=len, reverse=True)
        known = "|".join(re.escape(name) for name in longest_first if not re.fullmatch(NUMBER, name))
        super().__init__(text, "the hypothesis", re.compile(rf"(?:{known or '(?!)'})(?![\w.])|{TOKEN.pattern}", re.I))
        self.names = names

    def side(self) -> Array:
        """Return the multiplier of each coefficient, then the constant."""
        side = np.zeros(len(self.names) + 1)
        while True:
            sign = -1.0 if self.token in ("+", "-") and self.take() == "-" else 1.0
            place, multiplier = self.product()
            side[place] += sign * multiplier
            if not np.isfinite(side[place]):
                self.fail("the number is too large.")
            if self.token not in ("+", "-"):
                return side

    def coefficient(self) -> int:
        """Take a coefficient's name, and give its position. If there is one besides the intercept, slope names it."""
        keys = list(map(name_key, self.names))
        slopes = [place for place, key in enumerate(keys) if key != "intercept"]
        if name_key(self.token) == "slope" and "slope" not in keys and len(slopes) == 1:
            self.take()
            return slopes[0]
        return self.names.index(self.name(self.names, "coefficient"))

    def product(self) -> tuple[int, float]:
        place, multiplier = -1, 1.0
        while True:
            if re.fullmatch(NUMBER, self.token):
                multiplier *= float(self.take())
            elif place < 0:
                place = self.coefficient()
            else:
                self.fail("a hypothesis cannot multiply two coefficients.")
            while self.accept("/"):
                if not re.fullmatch(NUMBER, self.token) or not float(self.token):
                    self.fail("only a number other than 0 can divide.")
                multiplier /= float(self.take())
            if not self.accept("*"):
                return place, multiplier
