"""The ribbon's buttons, as orders to the VBA."""

from typing import Any

from xlreg.actions import buttons, conversation
from xlreg.actions.host import Host
from xlreg.actions.sharing import enter_again_if_any
from xlreg.actions.steps import Done, Step
from xlreg.api import EXCEL_TEXT
from xlreg.hosts.excel.dotted_names import define_names
from xlreg.hosts.excel.orders import Order
from xlreg.hosts.excel.perform import perform
from xlreg.hosts.excel.selfcheck import CHECKS, WAYS

EXCEL = Host(takes_unions=True, takes_arrays=True, longest_text=EXCEL_TEXT, checks=CHECKS, ways=WAYS)
OWN_ACTIONS = {"names": define_names, "arrived": enter_again_if_any}
ORDER_LENGTH = 5  # its name and four arguments


def press(command: str) -> list[Any]:
    action = OWN_ACTIONS[command]() if command in OWN_ACTIONS else buttons.press(EXCEL, command)
    return _order(*conversation.begin(conversation.translated(action, perform), EXCEL.spelling))


def proceed(key: str, ending: str, outcome: Any) -> list[Any]:
    return _order(key, conversation.proceed(key, ending, outcome))


def _order(key: str, step: Step[Any]) -> list[Any]:
    assert isinstance(step, Order | Done)
    words = [step.name, *step.arguments] if isinstance(step, Order) else ["Done", step.failure]
    return [*words, *[""] * (ORDER_LENGTH - len(words)), key]
