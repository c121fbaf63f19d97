"""The other modules share the settings that `xlreg install` wrote, and small helps with LibreOffice's interfaces."""

# mypy: allow-subclassing-any

from __future__ import annotations

import json
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Callable, Iterator

import uno
from com.sun.star.awt import XCallback
from com.sun.star.beans import PropertyValue
from com.sun.star.frame.InfobarType import WARNING
from com.sun.star.uno import RuntimeException
from unohelper import Base

from .engine import Engine

# Nothing else, and no document, has a say in what is run.
_SETTINGS = json.loads(Path(__file__).with_name("settings.json").read_text(encoding="utf-8"))

ENGINE = Engine(_SETTINGS["command"], _SETTINGS["version"])  # all workbooks share it
CALL = _SETTINGS["call"]  # the pattern of a REG call, in any spreadsheet's spelling
FUNCTIONS = _SETTINGS["functions"]  # the names of each one's parameters
COMMANDS = _SETTINGS["commands"]


def service(name: str) -> Any:
    context = uno.getComponentContext()
    return context.ServiceManager.createInstanceWithContext(f"com.sun.star.{name}", context)


def properties(**values: Any) -> tuple[Any, ...]:
    return tuple(PropertyValue(Name=name, Value=value) for name, value in values.items())


@contextmanager
def logged() -> Iterator[None]:
    """LibreOffice drops the errors of what it calls without a trace. This prints them to its terminal first."""
    try:
        yield
    except Exception:
        traceback.print_exc()
        raise


class _Callback(Base, XCallback):
    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work

    def notify(self, _data: Any) -> None:
        with logged():
            self._work()


def soon(work: Callable[[], None]) -> Callable[[], None]:
    """Return what has `work` done once Calc has finished what it is doing. Until then, no cell may be changed."""
    queue, callback = service("awt.AsyncCallback"), _Callback(work)
    return lambda: queue.addCallback(callback, None)


class Bars:
    """Each topic has a bar above the sheet. Each thing is said once, and stays until it is closed."""

    def __init__(self, document: Any) -> None:
        self._document = document
        self._said: dict[str, str] = {}

    def show(self, topic: str, text: str) -> None:
        """Empty text takes the bar away."""
        if text == self._said.get(topic, "") or not (controller := self._document.getCurrentController()):
            return
        with suppress(RuntimeException):  # a document that is hidden, or still loading, takes no bar
            if controller.hasInfobar(f"xlreg.{topic}"):
                controller.removeInfobar(f"xlreg.{topic}")
            if text:
                controller.appendInfobar(f"xlreg.{topic}", "xlreg", text, WARNING, (), True)
            self._said[topic] = text
