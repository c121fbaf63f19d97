"""Calc shows Err:504 for some arguments without ever calling xlreg. This says why, and gives the cure.

One such argument is an x in several pieces, which Excel takes, and which Calc also saves in a form that Excel cannot
read. So it is written again with one range, where xlreg finds that this gives the same figures.
"""

from __future__ import annotations

from typing import Any, Iterable

from . import formula_text
from .callers import Argument
from .cells import read
from .engine import EngineError
from .formulas import Formula
from .office import ENGINE, FUNCTIONS
from .workbook import ERRORS, Workbook, boxes

BAD_ARGUMENTS = 504


def explanation(workbook: Workbook, formulas: Iterable[Formula]) -> str:
    """Explain the first such formula. The text is empty if there is none."""
    for formula in formulas:
        first = formula.box.first
        if workbook.cell(first).getError() == BAD_ARGUMENTS:
            for call in formula_text.calls(formula.text):
                if call.name.startswith("REG.") and (cause := _cause(workbook, formula, call)):
                    return f"Calc cannot hand {workbook.name(first)} to {call.name}: {cause}"
    return ""


def _cause(workbook: Workbook, formula: Formula, call: formula_text.Call) -> str:
    name = call.name[len("REG.") :]
    parameters = FUNCTIONS.get(name, ())
    if len(call.arguments) > len(parameters):
        return "it has too many arguments. Put the options in a range, a pair in each row."
    if call.arguments == [""]:
        return f'it needs x. =REG.HELP("{name}") shows how it is used.'
    for parameter, text in zip(parameters, call.arguments):
        argument = Argument(workbook, text, formula)
        if len(formula_text.pieces(text)) > 1:
            return f'{parameter} is in several pieces. Give one range that holds them all, and choose with "terms".'
        may_be_cells = argument.box or (argument.constant is None and formula_text.may_be_cells(argument.text))
        if parameter == "x" and text and not may_be_cells:
            if text.upper().startswith("REG."):
                return f"x must be a range of cells. Enter ={text} in empty cells, and give those cells as x."
            return 'x must be a range of cells. Put it in cells, or use an option such as "terms"; "ln(x)".'
        if parameter != "x" and argument.box:
            for error in boxes(argument.cells.queryFormulaCells(ERRORS), argument.box.sheet, argument.box.left):
                return (
                    f"{workbook.name(error.first)} holds an error. Put that column in x and give its name, or "
                    f'write IFNA({text};"") and press Ctrl+Shift+Enter.'
                )
    return ""


def has_union(formula: Formula) -> bool:
    return "~" in formula.text and any(map(_takes_union, formula_text.calls(formula.text)))


def _takes_union(call: formula_text.Call) -> bool:
    return call.name.startswith("REG.") and len(formula_text.pieces(call.arguments[0])) > 1


def joined(workbook: Workbook, formula: Formula) -> Formula:
    text = formula.text
    for call in sorted(filter(_takes_union, formula_text.calls(text)), key=lambda call: -call.start):
        if arguments := _joined_arguments(workbook, formula, call):
            text = f"{text[: call.start]}{call.name}({';'.join(arguments)}){text[call.end :]}"
    return formula._replace(text=text)


def _joined_arguments(workbook: Workbook, formula: Formula, call: formula_text.Call) -> list[str] | None:
    pieces = [Argument(workbook, text, formula) for text in formula_text.pieces(call.arguments[0])]
    others = [Argument(workbook, text, formula) for text in call.arguments[1:]]
    boxes = [piece.box for piece in pieces if piece.box]
    is_plain = all(it.box or it.constant is not None or it.text in ("", "TRUE()", "FALSE()") for it in others)
    if not is_plain or len(boxes) < len(pieces) or len({(box.sheet, box.top, box.bottom) for box in boxes}) > 1:
        return None
    span = boxes[0]._replace(left=min(box.left for box in boxes), right=max(box.right for box in boxes))
    sent = [read(workbook, box) for box in boxes], read(workbook, span), [_sent(workbook, it) for it in others]
    try:
        options = ENGINE.ask("join", call.name, *sent)
    except EngineError:
        return None
    address = str(workbook.cells(span).AbsoluteName)
    if span.sheet == formula.box.sheet:
        address = address.rpartition(".")[2]
    return None if options is None else [address, *call.arguments[1:], *options]


def _sent(workbook: Workbook, argument: Argument) -> Any:
    if argument.box:
        return read(workbook, argument.box)
    return {"TRUE()": True, "FALSE()": False}.get(argument.text, argument.constant)
