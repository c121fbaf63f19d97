"""Running a command of the menu: xlreg's process gives one step at a time, and this performs it."""

from __future__ import annotations

import re
from typing import Any

from com.sun.star.uno import Exception as UnoError

from . import dialogs
from .engine import EngineError
from .office import COMMANDS, ENGINE, service
from .performing import Performer, Refusal


def run(command: str) -> None:
    if command in COMMANDS:
        Run(service("frame.Desktop").getCurrentComponent()).begin(command)


class Run:
    def __init__(self, document: Any) -> None:
        self._document, self._performer = document, Performer(document)

    def begin(self, command: str) -> None:
        try:
            self._key, step = ENGINE.ask("begin", command)
        except EngineError as error:
            step = {"step": "Done", "failure": str(error)}
        self._go_on(step)

    def _go_on(self, step: dict[str, Any]) -> None:
        """Up to the end, or until the user is to pick cells."""
        while (kind := step.pop("step")) != "Done":
            if kind == "Pick":
                dialogs.Picking(self._document, step["prompt"], self._picked)
                return
            try:
                outcome = "done", getattr(self._performer, re.sub(r"\B([A-Z])", r"_\1", kind).lower())(**step)
            except (Refusal, EngineError, OSError) as error:
                outcome = "failed", str(error)
            except UnoError as error:
                outcome = "failed", f"LibreOffice declined ({kind}): {error.Message or type(error).__name__}"
            step = self._next(*outcome)
        if step["failure"]:
            dialogs.warn(self._document, step["failure"])

    def _picked(self, text: str) -> None:
        self._go_on(self._next("done", self._performer.addresses_in(text)))

    def _next(self, ending: str, outcome: Any) -> Any:
        try:
            return ENGINE.ask("proceed", self._key, ending, outcome)
        except EngineError as error:
            self._performer.close_hidden()
            return {"step": "Done", "failure": str(error)}
