"""The user reads messages, fills in the dialog that xlreg lays out, and picks cells with the mouse."""

# mypy: allow-subclassing-any

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, Callable, Sequence

import uno
from com.sun.star.awt import XActionListener, XItemListener
from com.sun.star.awt.FontWeight import BOLD
from com.sun.star.awt.MessageBoxButtons import BUTTONS_OK
from com.sun.star.awt.MessageBoxType import INFOBOX, WARNINGBOX
from com.sun.star.awt.PosSize import POS
from com.sun.star.sheet import XRangeSelectionListener
from com.sun.star.ui.dialogs.TemplateDescription import FILESAVE_SIMPLE
from unohelper import Base

from .office import logged, properties, service, soon

CANCEL = 2  # of PushButtonType


def tell(document: Any, text: str) -> None:
    _message(document, INFOBOX, text)


def warn(document: Any, text: str) -> None:
    _message(document, WARNINGBOX, text)


def _message(document: Any, kind: Any, text: str) -> None:
    service("awt.Toolkit").createMessageBox(_window(document), kind, BUTTONS_OK, "xlreg", text).execute()


def _window(document: Any) -> Any:
    return document.getCurrentController().getFrame().getContainerWindow()


def ask_file(document: Any, proposed_name: str) -> str | None:
    picker, suffix = service("ui.dialogs.FilePicker"), Path(proposed_name).suffix
    picker.initialize((FILESAVE_SIMPLE,))
    picker.appendFilter(f"Workbook ({suffix})", f"*{suffix}")
    if document.getURL():
        picker.setDisplayDirectory(document.getURL().rpartition("/")[0])
    picker.setDefaultName(proposed_name)
    return str(uno.fileUrlToSystemPath(picker.getSelectedFiles()[0])) if picker.execute() else None


def show(document: Any, title: str, width: int, height: int, chosen: int, controls: Sequence[Any]) -> Any:
    """Perform Window, of xlreg/actions/window.py. A dialog's pages count from 1, and page 0 is always in view."""
    dialog, model = service("awt.UnoControlDialog"), service("awt.UnoControlDialogModel")
    model.Title, model.Width, model.Height, model.Step = title, width, height, chosen + 1
    dialog.setModel(model)
    pressed, boxes = [], []

    def press(place: int) -> None:
        pressed.append(place)
        dialog.endExecute()

    def turn_to_page(listed: Any) -> None:
        model.Step = listed.getSelectedItemPos() + 1

    default = [control["kind"] for control in controls].index("default")
    for place, control in enumerate(controls):
        model.insertByName(str(place), _model_of(model, place, chosen, **control))
        made = dialog.getControl(str(place))
        if control["kind"] == "box":
            boxes.append(made)
        elif control["kind"] == "list":
            made.addItemListener(_On(partial(turn_to_page, made)))
            made.addActionListener(_On(partial(press, default)))  # a double click
        elif control["kind"] in ("button", "default"):
            made.addActionListener(_On(partial(press, place)))

    dialog.setVisible(False)
    dialog.createPeer(service("awt.Toolkit"), _window(document))
    outer, own = _window(document).getPosSize(), dialog.getPosSize()
    dialog.setPosSize((outer.Width - own.Width) // 2, max(outer.Height - own.Height, 0) // 2, 0, 0, POS)
    dialog.execute()
    reply = [pressed[0], model.Step - 1, [box.getText() for box in boxes]] if pressed else None
    dialog.dispose()
    return reply


def _model_of(
    dialog: Any, place: int, chosen: int, kind: str, text: str, items: list[str], page: int, **at: int
) -> Any:
    label, listed = {"Label": text, "NoLabel": True}, tuple(items)
    button = {"Label": text.replace("~", "~~")}  # one ~ marks a key for Alt
    box = {"StringItemList": listed, "Dropdown": True, "LineCount": 12, "Autocomplete": False} if items else {}
    name, settings = {
        "text": ("FixedText", {**label, "MultiLine": True}),
        "label": ("FixedText", {**label, "FontWeight": BOLD}),
        "box": ("ComboBox" if items else "Edit", {**box, "Text": text}),
        "list": ("ListBox", {"StringItemList": listed, "SelectedItems": (chosen,)}),
        "button": ("Button", button),
        "default": ("Button", {**button, "DefaultButton": True}),
        "cancel": ("Button", {**button, "PushButtonType": CANCEL}),
    }[kind]
    model = dialog.createInstance(f"com.sun.star.awt.UnoControl{name}Model")
    frame = {"PositionX": at["left"], "PositionY": at["top"], "Width": at["width"], "Height": at["height"]}
    for key, value in {**frame, "Step": page + 1, "TabIndex": place, **settings}.items():
        setattr(model, key, value)
    return model


class _On(Base, XActionListener, XItemListener):
    """It does something when a control is pressed, or chosen from."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work

    @logged()
    def actionPerformed(self, _event: Any) -> None:
        self._work()

    itemStateChanged = actionPerformed

    def disposing(self, _event: Any) -> None:
        pass


class Picking(Base, XRangeSelectionListener):
    """Calc does not wait while the user drags over cells. `then` gets their address later, or empty text."""

    def __init__(self, document: Any, prompt: str, then: Callable[[str], None]) -> None:
        self._controller, self._then = document.getCurrentController(), then
        self._home = self._controller.getActiveSheet()
        self._controller.addRangeSelectionListener(self)
        self._controller.startRangeSelection(properties(Title=prompt, CloseOnMouseRelease=True))

    @logged()
    def done(self, event: Any) -> None:
        self._end(event.RangeDescriptor)

    def aborted(self, _event: Any) -> None:
        self._end("")

    def _end(self, address: str) -> None:
        self._controller.removeRangeSelectionListener(self)
        soon(partial(self._come_back, address))()

    def _come_back(self, address: str) -> None:
        self._controller.setActiveSheet(self._home)
        self._then(address)

    def disposing(self, _event: Any) -> None:
        pass
