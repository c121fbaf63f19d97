"""The ribbon's buttons become orders to the VBA. Excel alone has Dotted names, and some checks in Self-check."""

from collections.abc import Callable
from typing import Any

from xlreg.actions import buttons, conversation
from xlreg.actions.host import Check, Host, Verdicts, Way, active_book, cell_of
from xlreg.actions.selfcheck import FORMULA_CELL, agrees
from xlreg.actions.sharing import enter_again
from xlreg.actions.steps import Clear, Done, Enter, FilledBy, Step, Steps, Tell, Values
from xlreg.api import EXCEL_TEXT
from xlreg.errors import XlregError
from xlreg.functions import CATALOGUE
from xlreg.hosts.excel.modules import HELP_LENGTH, TWIN_PREFIX, parameters
from xlreg.hosts.excel.perform import Order, external, perform, twin, vba

ORDER_LENGTH = 5  # its name and four arguments
TALL = 70_000  # more than the 65,536 rows at which some of Excel's ways of passing an array end


def press(command: str) -> list[Any]:
    own_actions = {"names": define_names(), "arrived": enter_again(is_asked_for=False)}  # none has started yet
    action = own_actions.get(command) or buttons.press(EXCEL, command)
    return _order(*conversation.begin(conversation.translated(action, perform), EXCEL.spelling))


def proceed(key: str, ending: str, outcome: Any) -> list[Any]:
    return _order(key, conversation.proceed(key, ending, outcome))


def _order(key: str, step: Step[Any]) -> list[Any]:
    assert isinstance(step, Order | Done)
    words = [step.name, *step.arguments] if isinstance(step, Order) else ["Done", step.failure]
    return [*words, *[""] * (ORDER_LENGTH - len(words)), key]


def define_names() -> Steps[None]:
    """A defined name wins over a function in VBA, and Excel completes it as it is typed."""
    book = yield from active_book()
    yield from _define_names_in(book.name)
    yield from Tell(f"Type =REG. in {book.name}, and Excel lists the {len(CATALOGUE)} functions.")


def _define_names_in(book: str) -> Steps[None]:
    for function in CATALOGUE.values():
        names = list(parameters(function))
        body = f"=LAMBDA({','.join(f'[{name}]' for name in names)},{TWIN_PREFIX}{function.name}({','.join(names)}))"
        try:
            yield from vba("DefineName", book, f"REG.{function.name}", body, function.summary[:HELP_LENGTH])
        except XlregError as error:
            raise XlregError(
                f"Dotted names need Excel 2024 or 365, and a workbook that can be changed. {error}"
            ) from error


def _spelt(spell: Callable[[str], str]) -> Way:
    """Each formula is entered just so, where a button would fall back on its twin."""

    def enter(step: Step[Any]) -> Steps[Any]:
        if isinstance(step, Enter):
            return (yield from vba("Enter", external(step.book, cell_of(step.cells)), spell(step.formula)))
        return (yield from step)

    return lambda _, formulas: conversation.translated(formulas, enter)


def _with_dotted_names(book: str, formulas: Steps[Verdicts]) -> Steps[Verdicts]:
    yield from _define_names_in(book)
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
    if filled.height != TALL or not agrees(last, 1 + 2 * TALL):
        raise XlregError(f"{formula} filled {filled.height:,} rows, ending with {last}")


WAYS: dict[str, Way] = {"REG_NAME": _spelt(twin), "REG.NAME": _spelt(str), "With dotted names": _with_dotted_names}
CHECKS: dict[str, Check] = {"The report's charts": _no_links, "Over 65,536 rows": _tall_result}
EXCEL = Host(takes_unions=True, takes_arrays=True, longest_text=EXCEL_TEXT, checks=CHECKS, ways=WAYS)
