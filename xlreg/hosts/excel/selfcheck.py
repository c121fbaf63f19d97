"""What Self-check tries in Excel alone: each function by each of its names, a tall result, and the charts' links."""

import math
from collections.abc import Callable
from typing import Any

from xlreg.actions.conversation import translated
from xlreg.actions.host import Check, Verdicts, Way, cell_of
from xlreg.actions.selfcheck import FORMULA_CELL
from xlreg.actions.steps import Clear, Enter, FilledBy, Step, Steps, Values
from xlreg.errors import XlregError
from xlreg.hosts.excel.dotted_names import define_names_in
from xlreg.hosts.excel.orders import external, vba
from xlreg.hosts.excel.perform import twin

TALL = 70_000  # more than the 65,536 rows at which some of Excel's ways of passing an array end


def _spelt(spell: Callable[[str], str]) -> Way:
    """Each formula is entered just so, where a button would fall back on its twin."""

    def perform(step: Step[Any]) -> Steps[Any]:
        if isinstance(step, Enter):
            return (yield from vba("Enter", external(step.book, cell_of(step.cells)), spell(step.formula)))
        return (yield from step)

    return lambda _, formulas: translated(formulas, perform)


def _with_dotted_names(book: str, formulas: Steps[Verdicts]) -> Steps[Verdicts]:
    yield from define_names_in(book)
    return (yield from _spelt(str)(book, formulas))


def _no_links(book: str) -> Steps[None]:
    for link in (yield from vba("Links", book)) or ():
        if link.endswith(".xlsx"):
            raise XlregError(f"the report's charts still link to {link}")


def _tall_result(book: str) -> Steps[None]:
    formula = f'=REG_PREDICT({{1;2;3}}, {{3;5;7}}, SEQUENCE({TALL}), "labels", FALSE)'
    yield from vba("Enter", external(book, FORMULA_CELL), formula)
    filled = yield from FilledBy(book, FORMULA_CELL)
    ((last,),) = yield from Values(book, cell_of(filled, filled.height - 1))
    yield from Clear(book, FORMULA_CELL)
    if filled.height != TALL or not (isinstance(last, float) and math.isclose(last, 1 + 2 * TALL)):
        raise XlregError(f"{formula} filled {filled.height:,} rows, ending with {last}")


WAYS: dict[str, Way] = {"REG_NAME": _spelt(twin), "REG.NAME": _spelt(str), "With dotted names": _with_dotted_names}
CHECKS: dict[str, Check] = {"The report's charts": _no_links, "Over 65,536 rows": _tall_result}
