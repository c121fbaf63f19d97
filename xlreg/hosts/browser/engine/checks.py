"""What Self-check tries beside the shared checks: the things that reports of Office.js disagree about."""

import math
from functools import partial

from xlreg import limits
from xlreg.actions.host import Check, cell_of, cells_for
from xlreg.actions.selfcheck import FORMULA_CELL
from xlreg.actions.steps import Clear, Columns, Enter, FilledBy, Steps, Values
from xlreg.errors import VALUE, CellError, XlregError
from xlreg.hosts.browser.engine.steps import Put, values_when

AT_ONCE = 60  # more formulas than Excel's queue of requests has places


def _gives(formula: str, answers: tuple[float | CellError, ...], book: str) -> Steps[None]:
    yield from Enter(book, FORMULA_CELL, formula)
    ((shown,),) = yield from Values(book, FORMULA_CELL)
    yield from Clear(book, (yield from FilledBy(book, FORMULA_CELL)))
    for answer in answers:
        if shown == answer or (isinstance(answer, float) and isinstance(shown, float) and math.isclose(shown, answer)):
            return
    raise XlregError(f"{formula} gave {shown!r} for {answers[0]!r}")


def _many_at_once(book: str) -> Steps[None]:
    """Each formula has rows of its own, so that none shares another's requests. They are entered, then recalculated."""
    x, y = (cell_of(FORMULA_CELL, 0, across).on(None) for across in (1, 2))
    formulas = [
        [f"=REG.SLOPE({x._replace(top=row, bottom=row + 2)}, {y._replace(top=row, bottom=row + 2)})"]
        for row in range(1, AT_ONCE + 1)
    ]
    results = cells_for(formulas, FORMULA_CELL)
    for slope in (2, 3):
        line = [[float(row), float(slope * row)] for row in range(AT_ONCE + 2)]
        yield from Put(cells_for(line, cell_of(FORMULA_CELL, 0, 1)), line)
        if slope == 2:
            yield from Put(results, formulas)
        shown = yield from values_when(results, partial(_are_all, slope), limits.PANE_FORMULA_SECONDS)
        if not _are_all(slope, shown):
            wrong = [cell for cell in shown[0] if not _are_all(slope, [[cell]])]
            raise XlregError(f"{len(wrong)} of {AT_ONCE} formulas did not give {slope}. The first gave {wrong[0]!r}")


def _are_all(slope: float, columns: Columns) -> bool:
    return all(isinstance(cell, float) and math.isclose(cell, slope) for cell in columns[0])


# AA1:AA4 holds 2, 4, an empty cell and 8, and AB1:AB4 holds 1, 2, 3 and 4. Where #VALUE! is listed, a refusal is right.
CHECKS: dict[str, Check] = {
    "A blank in an option": partial(_gives, '=REG.INTERCEPT({1;2;3}, {3;5;7}, "through", AA3)', (1.0,)),
    "A typed zero": partial(_gives, "=REG.SLOPE({0;1;2}, {0;2;4})", (2.0,)),
    "A blank in a computed array": partial(_gives, "=REG.SLOPE(AB1:AB4, IF(TRUE, AA1:AA4))", (2.0, VALUE)),
    "A range in several parts": partial(_gives, "=REG.RSQ((A1:A26,B1:B26), C1:C26)", (VALUE,)),
    f"{AT_ONCE} formulas at once": _many_at_once,
}
