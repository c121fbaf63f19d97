"""The text of a cell's formula tells about the arguments that Excel sent. It is read, never run."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from openpyxl.formula.tokenizer import Token, Tokenizer, TokenizerError

from xlreg.cells.references import parse_address, split_sheet
from xlreg.errors import XlregError, name_key
from xlreg.language.formula import called

# The tokenizer does not know the # of a spill, as in F2#.
_SPILL_OR_TEXT = re.compile(r"""("(?:[^"]|"")*"|'(?:[^']|'')*'|\[[^\[\]]*\])|(?<=\w)#""")
# These find cells that the formula does not name.
_FINDERS = ("INDIRECT(", "OFFSET(")
_WITH_VARIABLES = ("LET(", "LAMBDA(")

Names = Mapping[str, str]  # what each defined name stands for. That of one sheet starts with the sheet, and a !.


@dataclass
class Call:
    function: str
    arguments: list[list[Token]] = field(default_factory=lambda: [[]])


def tokens_of(formula: str) -> list[Token]:
    try:
        items = Tokenizer(_SPILL_OR_TEXT.sub(lambda found: found[1] or "", formula)).items
    except (TokenizerError, IndexError) as error:
        raise XlregError("xlreg could not read this formula to check its ranges. Give it plain ranges.") from error
    return [token for token in items if token.type != Token.WSPACE]


def may_use_names(tokens: list[Token]) -> bool:
    return any(
        not parse_address(split_sheet(token.value)[1]) and not called(token.value)
        for token in tokens
        if token.subtype == Token.RANGE or (token.type, token.subtype) == (Token.FUNC, Token.OPEN)
    )


def expanded(tokens: list[Token], names: Names) -> list[list[Token]]:
    """Return these tokens, then those of each defined name that they lead to, on whichever sheet it is defined."""
    waiting, found = dict(names), [tokens]
    for formula in found:
        used = {_key(token.value) for token in formula if token.subtype in (Token.RANGE, Token.OPEN)}
        if "indirect" in used:
            used |= {_key(token.value[1:-1]) for token in formula if token.subtype == Token.TEXT}
        found += [tokens_of(waiting.pop(name)) for name in list(waiting) if _key(name) in used]
    return found


def has_union(formulas: list[list[Token]]) -> bool:
    return any(token.type == Token.OP_IN and token.value == "," for formula in formulas for token in formula)


def written_for(function: str, position: int, formulas: list[list[Token]]) -> list[list[Token]]:
    """Return the argument at this position, from each call of the function: one cell may call it twice.

    There are none if it may use a variable, which could stand for anything.
    """
    own = (call for formula in formulas for call in calls(formula) if call.function == function)
    written = [call.arguments[position] for call in own if position < len(call.arguments)]
    has_variables = any(token.value.upper().endswith(_WITH_VARIABLES) for formula in formulas for token in formula)
    return [] if has_variables and any(map(may_use_names, written)) else written


def references_in(argument: list[Token], names: Names) -> list[str] | None:
    """Return the cells that an argument is made from; None if they cannot all be known."""
    tokens = [token for formula in expanded(argument, names) for token in formula]
    if any(token.value.upper().endswith(_FINDERS) for token in tokens if token.type == Token.FUNC):
        return None
    defined = {*map(_key, names), "true", "false"}
    return [token.value for token in tokens if token.subtype == Token.RANGE and _key(token.value) not in defined]


def calls(tokens: list[Token]) -> Iterator[Call]:
    """Return each pair of brackets, innermost first. Only that of a REG function has a `function`."""
    inside: list[Call] = []
    for token in tokens:
        if token.subtype == Token.CLOSE and inside:
            yield inside.pop()
        for call in inside:
            if call is inside[-1] and token.type == Token.SEP:
                call.arguments.append([])
            else:
                call.arguments[-1].append(token)
        if token.subtype == Token.OPEN:
            inside.append(Call(called(token.value) or ""))


def _key(name: str) -> str:
    return name_key(name.rpartition("!")[2].removesuffix("("))
