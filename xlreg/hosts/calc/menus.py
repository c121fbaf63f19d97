"""The extension's configuration declares the menu, the toolbar, the functions' help, and a job for each workbook."""

from collections.abc import Iterator, Mapping
from xml.sax.saxutils import escape

from xlreg.actions.buttons import BUTTONS, Button, choices, items, parameters
from xlreg.functions import CATALOGUE, Function
from xlreg.hosts.calc.syntax import with_semicolons

SERVICE = "org.xlreg.Commands"
CALC = "com.sun.star.sheet.SpreadsheetDocument"
_BUTTONS = {name: button for name, button in BUTTONS.items() if name != "again"}  # opening a workbook does that here


def commands() -> list[str]:
    """List all that the extension will do when it is asked. A link in a document could ask too."""
    return [*_BUTTONS, *(command for name in _BUTTONS for command in choices(name))]


def configuration() -> dict[str, str]:
    """Return each file, by its name."""
    menu = _node("OfficeMenuBar", _menu("org.xlreg", "Regression", _BUTTONS))
    # A toolbar has no submenus, so its buttons ask.
    toolbar = _node("OfficeToolBar", _new_node("org.xlreg", *_entries(_BUTTONS, has_submenus=False)))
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
    functions = _node("AddInFunctions", *map(_function, CATALOGUE.values()))
    return {
        "CalcAddIns.xcu": _file("Office", "CalcAddIns", _node("AddInInfo", _new_node("REG", functions))),
        "Addons.xcu": _file("Office", "Addons", _node("AddonUI", menu, toolbar)),
        "WindowState.xcu": _file("Office.UI", "CalcWindowState", _node("UIElements", _node("States", docked))),
        "Jobs.xcu": _file("Office", "Jobs", job + _node("Events", *events)),
    }


def _function(function: Function) -> str:
    """Describe it for the Function Wizard. The parameters go by the names that they have in build.py's interface."""
    listed = (
        _new_node(f"p{number:02}", *_properties(DisplayName=name, Description=with_semicolons(text)))
        for number, (name, text) in enumerate(parameters(function).items(), 1)
    )
    own = _properties(DisplayName=f"REG.{function.name}", Description=with_semicolons(function.summary))
    return _new_node(function.name, *own, _node("Parameters", *listed))


def _menu(name: str, title: str, buttons: Mapping[str, Button]) -> str:
    submenu = _node("Submenu", *_entries(buttons, has_submenus=True))
    return _new_node(name, *_properties(Title=title, Context=CALC), submenu)


def _entries(buttons: Mapping[str, Button], has_submenus: bool) -> Iterator[str]:
    for number, (command, (title, _)) in enumerate(buttons.items()):
        name, url = f"m{number:03}", f"service:{SERVICE}?{command}"  # Calc sorts them by name
        if has_submenus and (submenu := items(command)):
            yield _menu(name, title, submenu)
        else:
            yield _new_node(name, *_properties(Title=title, Context=CALC, URL=url, Target="_self"))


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
