"""The menu's commands: xlreg's actions, with their steps put in Calc's terms. extension/steps.py performs them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from xlreg.actions import conversation, plain
from xlreg.actions.choosing import beside
from xlreg.actions.examples import open_example
from xlreg.actions.host import Host
from xlreg.actions.insert import insert_formula
from xlreg.actions.report import add_report
from xlreg.actions.selfcheck import self_check
from xlreg.actions.steps import Done, Enter, Read, Step, Steps, Values
from xlreg.actions.values import save_values
from xlreg.cells.address import Address
from xlreg.hosts.calc import wire
from xlreg.hosts.calc.syntax import calc_formula, in_calc, with_semicolons

CALC = Host(takes_unions=False, takes_arrays=False, spelling=in_calc)


def action(command: str) -> Steps[None]:
    """`command` is as in menus.py."""
    name, _, item = command.partition("/")
    actions: dict[str, Callable[[], Steps[None]]] = {
        "report": add_report,
        "insert": lambda: insert_formula(CALC, item),
        "example": lambda: open_example(CALC, item),
        "values": save_values,
        "check": lambda: self_check(CALC),
    }
    return actions[name]()


def begin(command: str) -> tuple[str, dict[str, Any]]:
    key, step = conversation.begin(conversation.translated(action(command), _perform), in_calc)
    return key, _encoded(step)


def proceed(key: str, ending: str, outcome: Any) -> dict[str, Any]:
    return _encoded(conversation.proceed(key, ending, outcome))


def x_beside(y: dict[str, Any], table: list[dict[str, Any]]) -> Any:
    return plain.plain(beside(Address(**y), [Address(**cells) for cells in table]))


REQUESTS: dict[str, Any] = {"begin": begin, "proceed": proceed, "x beside": x_beside, "spell": calc_formula}


def _encoded(step: Step[Any]) -> dict[str, Any]:
    return plain.encode(Done(with_semicolons(step.failure)) if isinstance(step, Done) else step)


def _perform(step: Step[Any]) -> Steps[Any]:
    match step:
        case Read():
            sent = yield step
            return wire.area_of(sent, *sent["possible_formats"])
        case Values():
            sent = yield step
            columns = wire.columns_of(sent)
            for top, left, height, width in sent["filled"]:  # there, nothing to see is a formula's empty text
                rows = slice(top, top + height)
                for column in columns[left : left + width]:
                    column[rows] = ["" if cell is None else cell for cell in column[rows]]
            return columns
        case Enter():
            step = replace(step, formula=calc_formula(step.formula))
    return (yield from plain.decoded(step))
