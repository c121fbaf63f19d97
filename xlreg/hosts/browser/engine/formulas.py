"""A REG formula in the Office.js add-in cannot trust the arguments that it is sent.

Excel may send an empty cell as 0, and sends only the first part of a union, with no sign of either. So each formula
reads its own text and its ranges from the sheet, and is refused where that leaves a doubt.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from openpyxl.formula.tokenizer import Token

from xlreg.actions.areas import SentCells, as_rows
from xlreg.actions.steps import Names, Steps
from xlreg.cells.area import Range
from xlreg.cells.references import split_sheet
from xlreg.errors import NA, NUM, VALUE, CellError, XlregError
from xlreg.functions import CATALOGUE, compute
from xlreg.hosts.browser.engine import references
from xlreg.hosts.browser.engine.office import Answer, Arguments, FormulaOf, HasEmptyCell, Reference
from xlreg.spelling import option_text

RETURNABLE = (NA, NUM, VALUE, CellError("#DIV/0!"), CellError("#NULL!"))  # Excel takes no other error from an add-in


def formula(name: str, cell: str, addresses: Sequence[str | None]) -> Steps[None]:
    """`addresses` has one item for each argument up to the last that was given: None if it was left out."""
    try:
        arguments = (yield from _arguments(name, cell, addresses)) if addresses else []
        rows = as_rows(compute(f"REG.{name}", *arguments))
        yield from Answer([[*map(_shown, row)] for row in rows])
    except XlregError as error:
        alone = CATALOGUE[name].one_value
        yield from Answer([[error.cell]], str(error)) if alone else Answer([[error.cell, str(error)]])


def _shown(cell: Any) -> Any:
    """Excel would show None as 0."""
    if isinstance(cell, CellError) and cell not in RETURNABLE:
        return VALUE
    return "" if cell is None else cell


def _arguments(name: str, cell: str, addresses: Sequence[str | None]) -> Steps[list[Any]]:
    sheet, own_cell = split_sheet(cell)
    text = (yield from FormulaOf(Reference(sheet, own_cell))) if sheet else ""
    if not (sheet and text.startswith("=")):
        raise XlregError("xlreg could not read this formula to check its ranges. Enter it in a cell of its own.")
    tokens = references.tokens_of(text)
    names = (yield from Names("")) if references.may_use_names(tokens) else {}
    formulas = references.expanded(tokens, names)
    if references.has_union(formulas):
        raise XlregError(
            "Excel gives an add-in only the first part of a range in several parts. "
            f"Give one range, and choose its columns with {option_text('terms')}."
        )

    written = [references.written_for(name, position, formulas) for position in range(len(addresses))]
    texts = [address or _lone_reference(argument) for address, argument in zip(addresses, written, strict=True)]
    sent = yield from Arguments([_reference(text, sheet) if text else None for text in texts])
    for position, cells in enumerate(sent):
        if (
            cells
            and not cells.place
            and _has_zero(cells)
            and not (yield from _is_full(written[position], names, sheet))
        ):
            raise XlregError(
                f"Argument {position + 1} holds a 0 that may be an empty cell: Excel sends both alike. "
                f"Give the range itself, and choose or change its columns with {option_text('terms')}."
            )
    return [cells and Range((cells.area(),)) for cells in sent]


def _lone_reference(written: list[list[Token]]) -> str | None:
    """This is for an Excel that gives no address, as it may for part of a table."""
    match written:
        case [[token]] if token.subtype == Token.RANGE:
            return str(token.value)
    return None


def _reference(text: str, own_sheet: str) -> Reference:
    sheet, cells = split_sheet(text)
    return Reference(sheet or own_sheet, cells)


def _has_zero(cells: SentCells) -> bool:
    return any(cell == 0 and cell is not False for column in cells.columns for cell in column)


def _is_full(written: list[list[Token]], names: references.Names, sheet: str) -> Steps[bool]:
    """Tell whether a computed argument is known to come from no empty cell."""
    sources = references.references_in([token for argument in written for token in argument], names)
    if not written or sources is None:
        return False
    with suppress(XlregError):  # a reference that cannot be read, such as one to another workbook
        for text in dict.fromkeys(sources):
            if (yield from HasEmptyCell(_reference(text, sheet))):
                return False
        return True
    return False
