"""A formula is read as Calc's interface spells it, whatever the user's language: =REG.SLOPE($Data.A1:A9;B1:B9)."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Container, NamedTuple

# Text, a sheet's name, a table's columns and an array: inside these, brackets and semicolons mean nothing.
_QUOTED = r""""(?:[^"]|"")*"|'(?:[^']|'')*'"""
COLUMNS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*\])*\]"
_OPAQUE = rf"""{_QUOTED}|{COLUMNS}|\{{(?:{_QUOTED}|[^{{}}"'])*\}}"""
_TOKEN = re.compile(rf"{_OPAQUE}|[\w.]*\(|[);]")

_GIVES_CELLS = {"", "INDEX", "OFFSET", "INDIRECT", "IF", "IFS", "IFERROR", "IFNA", "CHOOSE", "SWITCH", "XLOOKUP", "LET"}
_GIVES_LOGICAL = re.compile(r"TRUE|FALSE|NOT|AND|OR|XOR|EXACT|IS(?!O|PMT)[A-Z]+|ISODD")


class Call(NamedTuple):
    name: str  # in capitals; empty for plain brackets
    arguments: list[str]
    start: int
    end: int


@lru_cache(4096)
def calls(formula: str) -> list[Call]:
    """Return every call in the formula, the innermost first."""
    found = []
    unclosed: list[tuple[int, list[int]]] = []  # where each starts, and where its arguments do
    for token in _TOKEN.finditer(formula):
        if token[0][-1] == "(":
            unclosed.append((token.start(), [token.end()]))
        elif token[0] in ";)" and unclosed:
            unclosed[-1][1].append(token.end())
            if token[0] == ")":
                start, marks = unclosed.pop()
                arguments = [formula[mark : marks[number + 1] - 1].strip() for number, mark in enumerate(marks[:-1])]
                found.append(Call(formula[start : marks[0] - 1].upper(), arguments, start, token.end()))
    return found


def whole_call(expression: str) -> Call | None:
    """Return the call that is all of the expression, if there is one."""
    expression = expression.strip()
    return next((call for call in calls(expression)[-1:] if (call.start, call.end) == (0, len(expression))), None)


def around(formula: str, call: Call) -> list[str]:
    """Return the names of the calls that this one is within."""
    return [other.name for other in calls(formula) if other.start < call.start and call.end < other.end]


def unbracketed(expression: str) -> str:
    call = whole_call(expression)
    return unbracketed(call.arguments[0]) if call and not call.name and len(call.arguments) == 1 else expression


def constant(expression: str) -> str | float | None:
    """Return the text or the number that is typed there; None for anything else."""
    if re.fullmatch(r'"(?:[^"]|"")*"', expression):
        return expression[1:-1].replace('""', '"')
    return float(expression) if re.fullmatch(r"-?[\d.]+(E[+-]?\d+)?", expression) else None


def may_be_cells(expression: str) -> bool:
    """Tell whether it may stand for a cell, and so for a blank one, as INDEX(A:A;3) does and A3+1 does not."""
    if call := whole_call(expression):
        return call.name in _GIVES_CELLS
    return expression[:1] != "{" and not re.search(r"[-+*/^&%<>=]", _outermost(expression).lstrip("+"))


def is_logical(expression: str) -> bool:
    """Tell whether its ones and zeros stand for TRUE and FALSE, which Calc does not tell apart."""
    call = whole_call(expression)
    if call and call.name == "IF":
        return all(map(is_logical, call.arguments[1:]))
    if call:
        return bool(_GIVES_LOGICAL.fullmatch(call.name))
    return bool(re.search("[<>=]", _outermost(expression)) or re.fullmatch(r"\{((TRUE|FALSE)[;|}])+", expression))


def pieces(expression: str) -> list[str]:
    """Split a union, such as (A1:A9~C1:C9). Any other expression is one piece."""
    inner = unbracketed(expression)
    return [inner[piece.start() : piece.end()].strip() for piece in re.finditer("[^~]+", _outermost(inner))]


def own_spelling(formula: str, pattern: str, names: Container[str]) -> str:
    """Spell each call to one of these functions REG.NAME. `pattern` is xlreg's own, for a call in any spelling."""
    ours = [call for call in re.finditer(pattern, formula) if (call["name"] or "").upper() in names]
    formula = _without_false_unions(formula, [call.end() for call in ours if (call["link"] or "").endswith("#")])
    for call in reversed(ours):
        formula = f"{formula[: call.start()]}REG.{call['name'].upper()}({formula[call.end() :]}"
    return formula


def _without_false_unions(formula: str, linked: Container[int]) -> str:
    """Newer versions of Calc show a linked call as 'file'#REG.SLOPE(a~b), having taken its commas for unions."""
    for call in calls(formula):
        inside = formula.index("(", call.start) + 1
        if inside in linked:
            outermost = _outermost(formula[inside : call.end - 1])
            for place in (inside + offset for offset, letter in enumerate(outermost) if letter == "~"):
                formula = f"{formula[:place]};{formula[place + 1 :]}"
    return formula


def _outermost(expression: str) -> str:
    """Blot out all that is in brackets or quotes, and keep the length."""
    for call in calls(expression):
        expression = expression[: call.start] + "_" * (call.end - call.start) + expression[call.end :]
    return re.sub(_OPAQUE, lambda part: "_" * len(part[0]), expression)
