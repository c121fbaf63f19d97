"""The plain numbers in a text file's columns are read with the decimal mark that the file itself shows."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from xlreg.cells.area import Cell
from xlreg.cells.sheet_column import SheetColumn
from xlreg.cells.text.exact_numbers import numbers_from
from xlreg.cells.text.numerals import WHOLE_CODE, codes_among

END = "\0"  # follows each cell in a block of a column. One string for many cells is small, and quick to search.

_NUMBER = r" *[-+]?(?:[0-9]+(?:MARK[0-9]*)?|MARK[0-9]+)(?:[eE][-+]?[0-9]+)? *"
ANY_NUMBER = re.compile(_NUMBER.replace("MARK", "[.,]"))
_PLAIN = {mark: re.compile(_NUMBER.replace("MARK", re.escape(mark) or "(?!)")) for mark in (".", ",", "")}
_PROOFS = {  # a cell with the mark, in which it cannot set off thousands
    mark: re.compile(rf"{END} *[-+]?(?![1-9]\d{{0,2}}[{mark}]\d{{3}} *{END})\d*[{mark}]\d+([eE].\d*)? *{END}")
    for mark in ".,"
}
_PADDED = re.compile(rf"0{END}(?<![.,]0{END})")  # a last zero that is not the only decimal
_POINT_IN_DOUBT = re.compile(rf"\.\d{{3}} *{END}")


def read_columns(columns: list[list[str]], separator: str) -> tuple[list[SheetColumn], str | None]:
    """Return the cells, and the file's decimal mark if it is known. This empties `columns`, to spare the memory."""
    marks = [_proven_marks(blocks) for blocks in columns]
    proven = set().union(*marks)
    decimal = next(iter(proven)) if len(proven) == 1 else _implied_mark(columns, separator)
    return [_converted(columns.pop(0), own, proven) for own in marks], decimal


def _implied_mark(columns: list[list[str]], separator: str) -> str | None:
    """Excel uses semicolons where the decimal mark is a comma. But in the 4;1.104 of other programs it is a point."""
    if separator == ";":
        return None if any(_POINT_IN_DOUBT.search(block) for blocks in columns for block in blocks) else ","
    return "." if separator == "," else None


def joined(cells: Sequence[str]) -> str:
    block = END.join(cells) + END
    return block if block.count(END) == len(cells) else joined([cell.replace(END, " ") for cell in cells])


def _proven_marks(blocks: list[str]) -> set[str]:
    """Return the decimal marks that a column shows beyond doubt: 1.5 does, and 1.234 does not."""
    return {mark for mark in ".," if any(mark in block and _PROOFS[mark].search(END + block) for block in blocks)}


def _converted(blocks: list[str], own: set[str], of_file: set[str]) -> SheetColumn:
    """The file's mark serves a column that shows none of its own, unless the other mark stands in it too."""
    marks = own or of_file | {mark for mark in ".," if of_file and any(mark in block for block in blocks)}
    mark = next(iter(marks)) if len(marks) == 1 else ""
    codes = _dotted_codes(blocks) if own else set()
    return SheetColumn.stacked([_block_cells(block, mark, codes) for block in blocks])


def _dotted_codes(blocks: list[str]) -> set[str]:
    """Find lots such as 1.9 and 1.10. Codes repeat, which spares most columns of measurements the search."""
    first = "".join(blocks[:2]).split(END)  # the very first block is only the empty rows above the column
    if 2 * len(set(first)) > len(first) + 2 or not any(map(_PADDED.search, blocks)):
        return set()
    return codes_among(set("".join(blocks).split(END)))


def _block_cells(block: str, mark: str, codes: set[str]) -> SheetColumn:
    """A code keeps its text. Where it is wanted as a number, the cell rules read it as one."""
    if not codes and not block.encode().translate(None, f"-+0123456789eE {mark}{END}".encode()):
        # As JSON, numbers are read five times as fast as float(). A second replace is for gaps that follow gaps.
        items = f",{block.replace(',', '.').replace(END, ',')}".replace(",,", ",null,").replace(",,", ",null,")
        with suppress(ValueError, OverflowError):  # a dash, a date, or a number such as .5 or 007
            numbers = np.array(numbers_from(f"[{items[1:-1]}]"), float)
            if not (numbers >= 1e15).any():
                return SheetColumn.of(numbers)

    def cell(text: str) -> Cell:
        if _PLAIN[mark].fullmatch(text) and not (text in codes or WHOLE_CODE.fullmatch(text)):
            return float(text.replace(",", "."))
        return text or None

    texts = block.split(END)[:-1]
    cells = {text: cell(text) for text in set(texts)}
    return SheetColumn.of([cells[text] for text in texts])
