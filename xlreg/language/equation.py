"""The option `curve` may hold an equation. Its text is parsed, never evaluated."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from xlreg import limits
from xlreg.errors import XlregError, full_name, name_key, quoted
from xlreg.language.tokens import BRACKETED, NUMBER, WORD, Tokens, unbracketed
from xlreg.wording import joined

FUNCTIONS = ("EXP", "LN", "LOG10", "SQRT", "ABS", "SIN", "COS", "TAN", "ATAN", "MIN", "MAX", "PI")
_TOKEN = re.compile(rf"{BRACKETED}|{NUMBER}|[^\W\d²³](?:[^\W²³]|\.)*|\S")
_AS_PRINTED = {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/"}  # as in an equation that is pasted from a paper
_SUPERSCRIPTS = {"²": 2.0, "³": 3.0}
_SETTING_TOKEN = re.compile(rf"{BRACKETED}|[-+]?(?:\d+,(?=\d))?{NUMBER}|{WORD}|\S")


class Instruction(NamedTuple):
    operation: str  # number, column, parameter, negative, one of + - * / ^, or one of FUNCTIONS
    operands: tuple[int, ...] = ()  # positions of steps
    value: float = 0  # a number, or the position of a column or a parameter


@dataclass(frozen=True)
class Equation:
    steps: tuple[Instruction, ...]  # the last gives the result
    columns: tuple[str, ...]  # both in the order typed
    parameters: tuple[str, ...]

    @cached_property
    def depends_on(self) -> tuple[frozenset[int], ...]:
        reached: list[frozenset[int]] = []
        for step in self.steps:
            own = [int(step.value)] if step.operation == "parameter" else []
            reached.append(frozenset(own).union(*(reached[operand] for operand in step.operands)))
        return tuple(reached)

    def linear_among(self, free: Sequence[int]) -> list[int]:
        """Return parameters that enter linearly all together, so that they can be solved for and need no search."""
        linear: list[int] = []
        # Of a and b in a*b*x/(1 + b*x) only one can be had, so the first typed wins.
        for parameter in free:
            if self._degree({*linear, parameter}) <= 1:
                linear.append(parameter)
        return linear

    def _degree(self, parameters: set[int]) -> float:
        degrees: list[float] = []
        for step in self.steps:
            inner = [degrees[operand] for operand in step.operands]
            if step.operation == "parameter":
                degrees.append(step.value in parameters)
            elif step.operation in ("+", "-", "negative"):
                degrees.append(max(inner))
            elif step.operation == "*" or (step.operation == "/" and not inner[1]):
                degrees.append(sum(inner))
            else:
                degrees.append(math.inf if any(inner) else 0)
        return degrees[-1]


def parse_equation(text: str, columns: Sequence[str], y: str = "y", declared: Collection[str] = ()) -> Equation:
    """`columns` may be named, and if there is only one, x names it too. Any other name is a parameter.

    `declared` names are known to be parameters, however like a column they look.
    """
    if len(text) > limits.EQUATION_LENGTH:
        raise XlregError(f"curve has {len(text):,} characters; the limit is {limits.EQUATION_LENGTH:,}.")
    parser = _Parser(text, columns, y, declared)
    if parser.following == "=" and parser.is_y(unbracketed(parser.token)):
        parser.take()
    parser.accept("=")
    parser.sum()
    if parser.token:
        parser.unexpected()
    if not parser.parameters:
        raise XlregError("curve has no parameter to fit. A name that is no column is one, as a and k in a*EXP(-k*x).")
    if not parser.used:
        raise XlregError(f"curve uses no column of x. Write one into it, such as {quoted(next(iter(columns), 'x'))}.")
    return Equation(tuple(parser.steps), tuple(parser.used), tuple(parser.parameters))


class _Parser(Tokens):
    """Each rule appends its steps, and returns the position of the last."""

    def __init__(self, text: str, columns: Sequence[str], y: str, declared: Collection[str]) -> None:
        super().__init__(text, "curve", _TOKEN)
        self.pending = [(place, _AS_PRINTED.get(token, token)) for place, token in self.pending]
        self.columns = {name_key(column): column for column in reversed(columns)}
        if len(columns) == 1:
            self.columns.setdefault("x", columns[0])
        self.spelt = {*columns}
        self.typed = {name_key(unbracketed(token)) for _, token in self.pending}
        self.y, self.declared = y, {name_key(name) for name in declared}
        self.steps: list[Instruction] = []
        self.used: list[str] = []
        self.parameters: list[str] = []

    def add(self, operation: str, *operands: int, value: float = 0) -> int:
        self.steps.append(Instruction(operation, operands, value))
        return len(self.steps) - 1

    def sum(self) -> int:
        left = self.product()
        while self.token in ("+", "-"):
            left = self.add(self.take(), left, self.product())
        return left

    def product(self) -> int:
        left = self.signed_power()
        while self.token in ("*", "/"):
            if self.token == self.following == "*":
                self.fail("a power is written with ^.")
            left = self.add(self.take(), left, self.signed_power())
        return left

    def is_negative(self) -> bool:
        negative = False
        while self.token in ("+", "-"):
            negative ^= self.take() == "-"
        return negative

    def signed_power(self) -> int:
        negative, result = self.is_negative(), self.atom()
        if self.token in _SUPERSCRIPTS:
            result = self.add("^", result, self.add("number", value=_SUPERSCRIPTS[self.take()]))
        elif self.accept("^"):
            inverse, exponent = self.is_negative(), self.atom()
            result = self.add("^", result, self.add("negative", exponent) if inverse else exponent)
        if self.token == "^":
            self.fail("a^b^c means one thing in a cell and another on paper. Write (a^b)^c or a^(b^c).")
        return self.add("negative", result) if negative else result

    def atom(self) -> int:
        if self.accept("("):
            inner = self.sum()
            self.close()
            return inner
        if re.fullmatch(NUMBER, self.token):
            if math.isinf(float(self.token)):
                self.fail("the number is too large.")
            return self.add("number", value=float(self.take()))
        if not re.fullmatch(f"{WORD}|{BRACKETED}", self.token):
            self.fail("a number, a name or a bracket was expected.")
        return self.function() if self.following == "(" else self.variable()

    def close(self) -> None:
        if not self.token:
            self.fail('")" was expected.')
        if not self.accept(")"):
            self.unexpected()

    def unexpected(self) -> None:
        hint = ""
        if re.fullmatch(rf"{NUMBER}|{WORD}|{BRACKETED}|\(", self.token):
            hint = " To multiply, write *. Put a name with spaces in [ ]."
        elif self.token == ",":
            hint = " Write decimals with a point."
        elif self.token == "=":
            hint = " Give only the right side of the equation."
        self.fail(f"{quoted(self.token)} was not expected.{hint}")

    def function(self) -> int:
        key = name_key(unbracketed(self.token))
        if key == "log":
            self.fail("LOG means one thing in Excel and another in R. Write LN(x) or LOG10(x).")
        if key.upper() not in FUNCTIONS:
            self.fail(
                f"there is no function {quoted(self.token)}. Choose from {', '.join(FUNCTIONS)}. "
                "To multiply, write *. Put a name with brackets in [ ]."
            )
        function = self.take().strip("[]").strip().upper()
        self.take()
        if function == "PI":
            self.expect(")")
            return self.add(function)
        result = self.sum()
        if function not in ("MIN", "MAX"):
            result = self.add(function, result)
        else:
            separator = ";" if self.token == ";" else ","  # one or the other, so that MAX(x; 0,5) is refused
            self.expect(separator)
            result = self.add(function, result, self.sum())
            while self.accept(separator):
                result = self.add(function, result, self.sum())
        self.close()
        return result

    def variable(self) -> int:
        name = unbracketed(self.token)
        # A short name is more likely a parameter, as k is beside a column called K (mg/L).
        meant = name if len(name) < 3 or name_key(name) in self.declared else full_name(name, self.spelt)
        column = meant if meant in self.spelt else self.columns.get(name_key(name))
        if column is None and name not in self.parameters:
            self.check_parameter(name)
        self.take()
        names, name = (self.parameters, name) if column is None else (self.used, column)
        if name not in names:
            names.append(name)
        return self.add("parameter" if column is None else "column", value=names.index(name))

    def is_y(self, name: str) -> bool:
        return name_key(name) in ("y", name_key(self.y))

    def check_parameter(self, name: str) -> None:
        key = name_key(name)
        if len(self.parameters) == limits.CURVE_PARAMETERS:
            self.fail(f"there are more parameters than the limit of {limits.CURVE_PARAMETERS}.")
        for other in self.parameters:
            if name_key(other) == key:
                self.fail(f"{quoted(name)} and {quoted(other)} differ only in case. Spell them alike, or rename one.")
        if key in self.declared:
            return
        if self.is_y(name):
            self.fail(f"{quoted(name)} is what the curve gives, so it cannot stand in the equation.")
        if key == "pi":
            self.fail("write PI() for the number.")
        if key == "e" and self.following == "^":
            self.fail("for a power of e, write EXP( ).")
        if key == "x":
            choices = joined(map(quoted, self.columns.values()))
            self.fail(f"x has the columns {choices}, so name the one that you mean.")
        for column_key, column in self.columns.items():
            if self.is_misspelling(key, column_key):
                self.fail(f"there is no column {quoted(name)}. Did you mean {quoted(column)}? If not, rename it.")

    def is_misspelling(self, key: str, column: str) -> bool:
        """Tell whether a name is near a column's, as "tiem" is. With "dose" typed too, "dose50" is not."""
        from difflib import SequenceMatcher

        if len(key) < 3 or key[0] != column[:1] or (column in self.typed and key.startswith(column)):
            return False
        is_its_start = column not in self.typed and re.split(r"[\W_]", column)[0] == key
        # Two letters swapped in a word of four give 0.75.
        return is_its_start or SequenceMatcher(None, key, column[:100]).ratio() >= 0.75


def parse_settings(text: str | None, option: str) -> dict[str, float]:
    """Return the names and values in `start` or `fix`, such as "K = 0.5; Top = 100"."""
    tokens, settings = Tokens((text or "").replace("−", "-"), option, _SETTING_TOKEN), dict[str, float]()
    while tokens.token:
        name = unbracketed(tokens.token)
        if not re.fullmatch(f"{WORD}|{BRACKETED}", tokens.token):
            tokens.fail('a parameter\'s name was expected, as in "K = 0.5; Top = 100".')
        if name_key(name) in map(name_key, settings):
            tokens.fail(f"{quoted(name)} is given twice.")
        tokens.take()
        tokens.expect("=")
        if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", tokens.token):
            tokens.fail(f"the comma in {tokens.token} could mark thousands or decimals. Write it with no comma.")
        typed = tokens.token.replace(",", ".")  # "K = "&B1 has a decimal comma in much of the world
        if not re.fullmatch(rf"[-+]?{NUMBER}", typed) or math.isinf(float(typed)):
            tokens.fail("a number was expected.")
        settings[name] = float(typed)
        tokens.take()
        tokens.accept_comma()
    return settings
