"""Every host shows the same buttons, with the same action behind each, and the same parameters for each function."""

from collections.abc import Callable
from typing import NamedTuple

from xlreg.actions.dialog import choose
from xlreg.actions.examples import examples, open_example
from xlreg.actions.form import Page
from xlreg.actions.host import Host
from xlreg.actions.insert import insert_formula
from xlreg.actions.plan import plan_experiment
from xlreg.actions.report import add_report, refresh
from xlreg.actions.selfcheck import self_check
from xlreg.actions.sharing import enter_again, save_values
from xlreg.actions.steps import Steps
from xlreg.functions import CATALOGUE, OPTION_PAIRS, Function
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


def items(command: str) -> dict[str, Button]:
    """Return the submenu of a button, by command. That of Insert formula has a submenu for each group of functions."""
    if command == "example":
        return {f"example/{key}": Button(title, BUTTONS[command].tip) for key, title in examples().items()}
    if command == "insert":
        return {group: Button(group, BUTTONS[command].tip) for group in GROUPS}
    listed = (each for each in CATALOGUE.values() if each.group == command)
    return {f"insert/{each.name}": Button(f"REG.{each.name}", each.summary) for each in listed}


def choices(command: str) -> dict[str, Button]:
    """Return all that a button offers to choose from, as one list."""
    offered: dict[str, Button] = {}
    for key, button in items(command).items():
        offered |= choices(key) or {key: button}
    return offered


def parameters(function: Function) -> dict[str, str]:
    """Return the name and the help of each, as a Function Wizard shows them."""
    helps = {argument.name: argument.help for argument in function.arguments}
    for number in range(1, OPTION_PAIRS + 1) if function.options else ():
        helps[f"option_{number}"] = f'An option\'s name, such as "level". =REG.HELP("{function.name}") lists them.'
        helps[f"value_{number}"] = "The value of that option."
    return helps


def press(host: Host, command: str) -> Steps[None]:
    """`command` is a button's name, or one of its items. Without an item, the user is asked which."""
    if offered := choices(command):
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
