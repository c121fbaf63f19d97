"""The menu runs xlreg's actions, with their steps put in Calc's terms. extension/performing.py performs them."""

from dataclasses import replace
from typing import Any

from xlreg.actions import conversation
from xlreg.actions.buttons import press
from xlreg.actions.form import Form
from xlreg.actions.host import Host
from xlreg.actions.steps import Done, Enter, Read, Step, Steps, Values
from xlreg.actions.window import in_a_window
from xlreg.hosts.calc import wire
from xlreg.hosts.calc.syntax import calc_formula, in_calc, with_semicolons

CALC = Host(takes_unions=False, takes_arrays=False, spelling=in_calc)


def begin(command: str) -> tuple[str, dict[str, Any]]:
    key, step = conversation.begin(conversation.translated(press(CALC, command), _perform), CALC.spelling)
    return key, _encoded(step)


def proceed(key: str, ending: str, outcome: Any) -> dict[str, Any]:
    return _encoded(conversation.proceed(key, ending, outcome))


def _encoded(step: Step[Any]) -> dict[str, Any]:
    return conversation.encode(Done(with_semicolons(step.failure)) if isinstance(step, Done) else step)


def _perform(step: Step[Any]) -> Steps[Any]:
    match step:
        case Form():
            form = replace(step, message=with_semicolons(step.message))
            return (yield from conversation.translated(in_a_window(form), _perform))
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
    return (yield from conversation.decoded(step))
