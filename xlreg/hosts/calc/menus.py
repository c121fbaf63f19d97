"""The extension's configuration: the Regression menu and toolbar, and the job that sees each workbook opened."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple
from xml.sax.saxutils import escape

from xlreg.actions.buttons import BUTTONS, Button, items

SERVICE = "org.xlreg.Commands"
CALC = "com.sun.star.sheet.SpreadsheetDocument"
_BUTTONS = {name: button for name, button in BUTTONS.items() if name != "again"}  # opening a workbook does that here


class Item(NamedTuple):
    title: str
    command: str = ""
    items: Sequence["Item"] = ()


def commands() -> list[str]:
    """All that the extension will do when it is asked. A link in a document could ask too."""
    return [*_BUTTONS, *(command for name in _BUTTONS for group in items(name).values() for command in group)]


def _item(command: str, button: Button) -> Item:
    submenu = []
    for group, buttons in items(command).items():
        own = [_item(*pair) for pair in buttons.items()]
        submenu += [Item(group, "", own)] if group else own
    return Item(button.label, command, submenu)


def configuration() -> dict[str, str]:
    """Each file, by its name."""
    entries = [_item(*pair) for pair in _BUTTONS.items()]
    buttons = [Item(item.title, item.command) for item in entries]  # a toolbar has no submenus, so its buttons ask
    menu = _node("OfficeMenuBar", _entry("org.xlreg", Item("Regression", "", entries)))
    toolbar = _node("OfficeToolBar", _new_node("org.xlreg", *_entries(buttons)))
    # Without this, the toolbar floats, and shows no titles.
    docked = _new_node(
        "private:resource/toolbar/addon_org.xlreg",
        *_properties(UIName="Regression", Docked="true", Visible="true", Style="1", DockingArea="0", DockPos="0,3"),
    )
    job = _node("Jobs", _new_node("org.xlreg.Opening", *_properties(Service=SERVICE, Context=CALC)))
    events = (
        f'<node oor:name="{event}" oor:op="fuse">{_node("JobList", _new_node("org.xlreg.Opening"))}</node>'
        for event in ("OnCreate", "OnLoadFinished", "OnLoad")
    )
    return {
        "Addons.xcu": _file("Office", "Addons", _node("AddonUI", menu, toolbar)),
        "WindowState.xcu": _file("Office.UI", "CalcWindowState", _node("UIElements", _node("States", docked))),
        "Jobs.xcu": _file("Office", "Jobs", job + _node("Events", *events)),
    }


def _entries(items: Iterable[Item]) -> list[str]:
    return [_entry(f"m{number:03}", item) for number, item in enumerate(items)]  # they are sorted by name


def _entry(name: str, item: Item) -> str:
    if item.items:
        return _new_node(name, *_properties(Title=item.title, Context=CALC), _node("Submenu", *_entries(item.items)))
    url = f"service:{SERVICE}?{item.command}"
    return _new_node(name, *_properties(Title=item.title, Context=CALC, URL=url, Target="_self"))


def _properties(**values: str) -> list[str]:
    return [f'<prop oor:name="{name}"><value>{escape(value)}</value></prop>' for name, value in values.items()]


def _node(name: str, *content: str) -> str:
    return f'<node oor:name="{name}">{"".join(content)}</node>\n'


def _new_node(name: str, *content: str) -> str:
    return f'<node oor:name="{name}" oor:op="replace">{"".join(content)}</node>\n'


def _file(package: str, name: str, content: str) -> str:
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<oor:component-data xmlns:oor="http://openoffice.org/2001/registry" '
        f'oor:package="org.openoffice.{package}" oor:name="{name}">\n{content}</oor:component-data>\n'
    )
