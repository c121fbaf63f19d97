"""The buttons that every host shows, and the action behind each."""

from collections.abc import Callable
from typing import NamedTuple

from xlreg.actions.dialog import choose
from xlreg.actions.examples import examples, open_example
from xlreg.actions.form import Page
from xlreg.actions.host import Host
from xlreg.actions.insert import insert_formula
from xlreg.actions.plan import plan_experiment
from xlreg.actions.refresh import refresh
from xlreg.actions.report import add_report
from xlreg.actions.selfcheck import self_check
from xlreg.actions.sharing import enter_again, save_values
from xlreg.actions.steps import Steps
from xlreg.functions import CATALOGUE
from xlreg.functions.registry import GROUPS


class Button(NamedTuple):
    label: str
    tip: str


BUTTONS = {
    "report": Button("Report", "Asks what you want to know about your data, and adds the answer as a sheet."),
    "refresh": Button("Refresh", "Makes each report again from its data as it is now."),
    "insert": Button("Insert formula", "Writes a REG formula beside your data."),
    "plan": Button("Plan an experiment", "Offers the designs that you can afford, and adds a sheet of runs."),
    "example": Button("Examples", "Opens a worked example, with its formulas live."),
    "values": Button("Save a copy with values", "For readers who have no xlreg."),
    "again": Button("Enter formulas again", "Brings to life REG formulas that another spreadsheet saved."),
    "check": Button("Self-check", "Tries every function and the report in this spreadsheet."),
}


def items(name: str) -> dict[str, dict[str, Button]]:
    """What a button offers to choose from, by group and then by command, for a host that has submenus."""
    if name == "example":
        return {"": {f"example/{key}": Button(title, BUTTONS[name].tip) for key, title in examples().items()}}
    groups: dict[str, dict[str, Button]] = {}
    for function in sorted(CATALOGUE.values(), key=lambda each: GROUPS.index(each.group)) if name == "insert" else ():
        button = Button(f"REG.{function.name}", function.summary)
        groups.setdefault(function.group, {})[f"insert/{function.name}"] = button
    return groups


def press(host: Host, command: str) -> Steps[None]:
    """`command` is a button's name, or one of its items. Without an item, the user is asked which."""
    if offered := {key: button for group in items(command).values() for key, button in group.items()}:
        pages = [Page(button.label, note=button.tip) for button in offered.values()]
        command = list(offered)[(yield from choose(BUTTONS[command].label, pages))]
    name, _, item = command.partition("/")
    actions: dict[str, Callable[[], Steps[None]]] = {
        "report": lambda: add_report(host),
        "refresh": refresh,
        "insert": lambda: insert_formula(host, item),
        "plan": plan_experiment,
        "example": lambda: open_example(host, item),
        "values": save_values,
        "again": enter_again,
        "check": lambda: self_check(host),
    }
    yield from actions[name]()
