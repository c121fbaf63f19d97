"""Running a command of the menu: xlreg's process gives one step at a time, and this performs it."""

from __future__ import annotations

import re
from typing import Any

from com.sun.star.uno import Exception as UnoError

from . import dialogs
from .engine import EngineError
from .form import Form
from .office import COMMANDS, ENGINE, LISTS, service
from .performing import Performer, Refusal


def run(command: str) -> None:
    if command not in COMMANDS:
        return
    document = service("frame.Desktop").getCurrentComponent()
    name, _, title = command.partition("/")
    if name == "choose":
        command = dialogs.choose(document, title, LISTS[title])
    if command:
        Run(document, command).begin()


class Run:
    def __init__(self, document: Any, command: str, typed: dict[str, str] | None = None) -> None:
        self._document, self._command, self._typed = document, command, typed or {}
        self._performer = Performer(document)
        self._form: Form | None = None  # the one with the options, once it has been shown

    def begin(self) -> None:
        try:
            self._key, step = ENGINE.ask("begin", self._command)
        except EngineError as error:
            dialogs.warn(self._document, str(error))
        else:
            self._go_on(step)

    def _go_on(self, step: dict[str, Any]) -> None:
        """Up to the end, or to a form, which calls back, as the user may leave it for a while to pick cells."""
        while (kind := step.pop("step")) != "Done":
            if kind == "AskChoices":
                self._form = Form(self._document, step["title"], step["fields"], step["notes"], self._answered)
                return self._form.show(self._typed)
            if kind == "AskCells":
                return self._ask_cells(step["prompt"], step["proposed"])
            try:
                reply, failure = getattr(self._performer, re.sub(r"\B([A-Z])", r"_\1", kind).lower())(**step), ""
            except (Refusal, EngineError, OSError) as error:
                reply, failure = None, str(error)
            except UnoError as error:
                reply, failure = None, f"LibreOffice declined ({kind}): {error.Message or type(error).__name__}"
            step = self._next(reply, failure)
        if step["failure"]:
            dialogs.warn(self._document, step["failure"])
            if self._form:  # so that one mistake does not cost all that was typed
                Run(self._document, self._command, self._form.typed).begin()

    def _next(self, reply: Any, failure: str = "") -> Any:
        try:
            return ENGINE.ask("proceed", self._key, *(("failed", failure) if failure else ("done", reply)))
        except EngineError as error:
            self._performer.close_hidden()
            return {"step": "Done", "failure": str(error)}

    def _answered(self, reply: Any) -> None:
        self._go_on(self._next(reply))

    def _ask_cells(self, prompt: str, proposed: list[dict[str, Any]]) -> None:
        field = {"name": "cell", "help": "", "section": "", "suggestions": [], "value": proposed}
        fields = [{**field, "takes_cells": True, "required": True, "only_cells": True}]
        form = Form(
            self._document, "Insert formula", fields, [prompt], lambda reply: self._answered(reply and reply["cell"])
        )
        form.show({})
