"""The action behind each button of the ribbon, and the one that is under way."""

from collections.abc import Callable
from typing import Any

from xlreg.actions import conversation
from xlreg.actions.conversation import translated
from xlreg.actions.examples import open_example
from xlreg.actions.form import Answers
from xlreg.actions.host import Host
from xlreg.actions.insert import insert_formula
from xlreg.actions.reenter import enter_again, enter_again_if_any
from xlreg.actions.report import add_report
from xlreg.actions.selfcheck import self_check
from xlreg.actions.steps import Done, Step, Steps
from xlreg.actions.values import save_values
from xlreg.api import EXCEL_TEXT
from xlreg.hosts.excel import selfcheck
from xlreg.hosts.excel.dotted_names import define_names
from xlreg.hosts.excel.options import PICK_CELLS, on_the_ribbon
from xlreg.hosts.excel.orders import Order
from xlreg.hosts.excel.perform import perform

EXCEL = Host(takes_unions=True, takes_arrays=True, longest_text=EXCEL_TEXT)
ORDER_LENGTH = 5  # its name and four arguments


def press(tag: str, typed: dict[str, str]) -> list[Any]:
    """The key of the button's action, and its first order."""
    settings: Answers = {name: [] if text == PICK_CELLS else text for name, text in typed.items()}
    key, step = conversation.begin(translated(_action(tag, settings), perform), on_the_ribbon)
    return _order(key, step)


def proceed(key: str, ending: str, outcome: Any) -> list[Any]:
    return _order(key, conversation.proceed(key, ending, outcome))


def _action(tag: str, settings: Answers) -> Steps[None]:
    name, _, item = tag.partition(" ")
    actions: dict[str, Callable[[], Steps[None]]] = {
        "report": lambda: add_report(settings),
        "insert": lambda: insert_formula(EXCEL, item, settings),
        "example": lambda: open_example(EXCEL, item),
        "names": define_names,
        "again": enter_again,
        "arrived": enter_again_if_any,
        "values": save_values,
        "check": lambda: self_check(EXCEL, selfcheck.CHECKS, selfcheck.WAYS),
    }
    return actions[name]()


def _order(key: str, step: Step[Any]) -> list[Any]:
    assert isinstance(step, Order | Done)
    words = [step.name, *step.arguments] if isinstance(step, Order) else ["Done", step.failure]
    return [*words, *[""] * (ORDER_LENGTH - len(words)), key]
