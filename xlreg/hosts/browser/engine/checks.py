"""What Self-check tries beside the shared checks: the things that reports of Office.js disagree about."""

import math
from functools import partial

from xlreg.actions.selfcheck import FORMULA_CELL, Check
from xlreg.actions.steps import Clear, Enter, FilledBy, Steps, Values
from xlreg.errors import VALUE, CellError, XlregError


def _gives(formula: str, answers: tuple[float | CellError, ...], book: str) -> Steps[None]:
    yield from Enter(book, FORMULA_CELL, formula)
    ((shown,),) = yield from Values(book, FORMULA_CELL)
    yield from Clear(book, (yield from FilledBy(book, FORMULA_CELL)))
    for answer in answers:
        if shown == answer or (isinstance(answer, float) and isinstance(shown, float) and math.isclose(shown, answer)):
            return
    raise XlregError(f"{formula} gave {shown!r} for {answers[0]!r}")


# AA1:AA4 holds 2, 4, an empty cell and 8, and AB1:AB4 holds 1, 2, 3 and 4. Where #VALUE! is listed, a refusal is right.
CHECKS: dict[str, Check] = {
    "A blank in an option": partial(_gives, '=REG.INTERCEPT({1;2;3}, {3;5;7}, "through", AA3)', (1.0,)),
    "A typed zero": partial(_gives, "=REG.SLOPE({0;1;2}, {0;2;4})", (2.0,)),
    "A blank in a computed array": partial(_gives, "=REG.SLOPE(AB1:AB4, IF(TRUE, AA1:AA4))", (2.0, VALUE)),
    "A range in several parts": partial(_gives, "=REG.RSQ((A1:A26,B1:B26), C1:C26)", (VALUE,)),
}
