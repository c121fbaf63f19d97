"""A workbook's formulas are found, and each is entered over as many cells as it needs, but none of the user's."""

from __future__ import annotations

import contextlib
from typing import Any, Iterator, NamedTuple, Sequence

from com.sun.star.document import EmptyUndoStackException
from com.sun.star.lang import IndexOutOfBoundsException

from .result_size import NO_ROOM
from .workbook import ERRORS, FORMULAS, Box, Workbook, boxes


class Formula(NamedTuple):
    box: Box  # all the cells that it fills
    text: str
    is_array: bool


def formulas_in(workbook: Workbook, parts: Sequence[Box], holding: str = "") -> Iterator[Formula]:
    """Return the formulas that have `holding` in their text, in capitals or not. An array comes once."""
    arrays: dict[str, list[Box]] = {}
    for part in parts:
        is_tall = part.shape[0] > 30
        first = workbook.cells(part.first).getFormulaArray()[0][0] if is_tall else ""
        if first[:1] == "{" and workbook.array_at(part) == part:  # a long table need not be read
            rows = [[first]]
        else:
            rows = workbook.cells(part).getFormulaArray()
        for row, texts in enumerate(rows, part.top):
            for column, text in enumerate(texts, part.left):
                if holding not in text.upper():
                    continue
                cell = Box(part.sheet, row, column, row, column)
                if text[0] != "{":
                    yield Formula(cell, text, False)
                elif not any(box.sheet == cell.sheet and box.holds(row, column) for box in arrays.get(text, ())):
                    arrays.setdefault(text, []).append(workbook.array_at(cell))
                    yield Formula(arrays[text][-1], text[1:-1], True)


def all_formulas(workbook: Workbook, holding: str = "") -> list[Formula]:
    parts = [part for at, sheet in enumerate(workbook.sheets) for part in boxes(sheet.queryContentCells(FORMULAS), at)]
    return list(formulas_in(workbook, parts, holding))


def failing_formulas(workbook: Workbook) -> Iterator[Formula]:
    """Return the REG formulas that show an error."""
    parts = [part for at, sheet in enumerate(workbook.sheets) for part in boxes(sheet.queryFormulaCells(ERRORS), at)]
    return formulas_in(workbook, parts, "REG.")


def formula_at(workbook: Workbook, box: Box) -> Formula | None:
    """Return the one that fills its first cell."""
    return next(formulas_in(workbook, workbook.filled(box.first, FORMULAS)), None)


def is_there(workbook: Workbook, formula: Formula) -> bool:
    return formula.box.sheet < len(workbook.sheets) and formula_at(workbook, formula.box) == formula


def shows_trouble(workbook: Workbook, formula: Formula) -> bool:
    """Trouble is an error, or the mark of a table that has no room."""
    value = workbook.cells(formula.box.first).getDataArray()[0][0]
    return value is None or str(value).startswith(NO_ROOM)


def obstacle(workbook: Workbook, old: Box, new: Box) -> str:
    """Tell why a formula that fills `old` cannot fill `new`; empty if it can."""
    try:
        cells = workbook.cells(new)
    except IndexOutOfBoundsException:
        return "the sheet ends too soon"
    for part in workbook.filled(new):
        if not (old.holds(part.top, part.left) and old.holds(part.bottom, part.right)):
            row = part.top if part.right > old.right else max(part.top, old.bottom + 1)
            column = max(part.left, old.right + 1) if row <= old.bottom else part.left
            return f"{workbook.name(Box(new.sheet, row, column, row, column))} is not empty"
    cursor = workbook.sheets[new.sheet].createCursorByRange(cells)
    cursor.collapseToMergedArea()
    if new.shape != (1, 1) and (cells.getIsMerged() or Box.of(cursor.getRangeAddress()) != new):
        return "there are merged cells in the way"
    return ""


def is_locked(workbook: Workbook, box: Box) -> bool:
    if not workbook.sheets[box.sheet].isProtected():
        return False
    return any(part.CellProtection.IsLocked for part in workbook.cells(box).getUniqueCellFormatRanges())


def enter(workbook: Workbook, old: Formula | None, new: Formula) -> bool:
    """Put a formula in place of another. Where Calc declines, which it does in silence, the other stays."""
    first = workbook.cell(new.box)
    if is_locked(workbook, new.box):
        return False
    if old and old.is_array:
        workbook.cells(old.box).setArrayFormula("")
    if not new.is_array:
        first.setFormula(new.text)
        return bool(first.getFormula())
    workbook.cells(new.box).setArrayFormula(new.text)
    if first.getFormula()[:1] == "{" and workbook.array_at(new.box) == new.box:
        return True
    if old and old.is_array:
        workbook.cells(old.box).setArrayFormula(old.text)
    return False


@contextlib.contextmanager
def calculating_at_once(document: Any) -> Iterator[None]:
    """Without AutoCalculate, a formula that is entered again would show 0."""
    is_manual = not document.isAutomaticCalculationEnabled()
    if is_manual:
        document.enableAutomaticCalculation(True)
    try:
        yield
    finally:
        if is_manual:
            document.enableAutomaticCalculation(False)


@contextlib.contextmanager
def unnoticed(document: Any) -> Iterator[None]:
    """What is done here is undone together with the user's last change, and alone gives no reason to save."""
    undo, was_modified = document.getUndoManager(), document.isModified()
    try:
        undo.enterHiddenUndoContext()
        leave = undo.leaveUndoContext
    except EmptyUndoStackException:
        undo.lock()
        leave = undo.unlock
    try:
        yield
    finally:
        leave()
        if not was_modified:
            document.setModified(False)
