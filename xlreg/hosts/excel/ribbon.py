"""The ribbon's XML, made from the buttons, the catalogue and the examples."""

import re
from xml.etree.ElementTree import Element, tostring

from xlreg.actions.buttons import BUTTONS, Button, items

NAMESPACE = "http://schemas.microsoft.com/office/2009/07/customui"
DOTTED_NAMES = Button("Dotted names", "Defines the REG names in this workbook, so that Excel completes them.")
# The buttons that are large, with one of Office's own pictures.
PICTURES = {
    "report": "ChartTypeXYScatterInsertGallery",
    "refresh": "Refresh",
    "insert": "FunctionWizard",
    "plan": "TableInsert",
    "example": "FileOpen",
}


def ribbon_xml() -> bytes:
    controls = {name: _control(name, button) for name, button in (BUTTONS | {"names": DOTTED_NAMES}).items()}
    fit = _element("group", *map(controls.pop, PICTURES), id="fit", label="Fit")
    tools = _element("group", *controls.values(), id="tools", label="Tools")
    tabs = _element("tabs", _element("tab", fit, tools, id="xlreg", label="Regression"))
    root = _element("customUI", _element("ribbon", tabs), xmlns=NAMESPACE)
    return bytes(tostring(root, xml_declaration=True, encoding="UTF-8"))


def _control(command: str, button: Button) -> Element:
    looks = {"id": _id(command), "label": button.label, "supertip": button.tip}
    if command in PICTURES:
        looks |= {"size": "large", "imageMso": PICTURES[command]}
    if not (groups := items(command)):
        return _element("button", **looks, tag=command, onAction="XlregClicked")
    menu = _element("menu", **looks)
    for group, buttons in groups.items():
        controls = [_control(*pair) for pair in buttons.items()]
        menu.extend([_element("menu", *controls, id=_id(f"menu {group}"), label=group)] if group else controls)
    return menu


def _element(name: str, /, *children: Element, **attributes: str) -> Element:
    element = Element(name, attributes)
    element.extend(children)
    return element


def _id(text: str) -> str:
    return re.sub(r"\W", "_", text)
