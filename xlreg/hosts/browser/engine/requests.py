"""The requests that static/engine.js sends, each with its parameters as JSON."""

import json
import traceback
from collections.abc import Callable
from importlib import import_module
from typing import Any

from xlreg.actions import conversation
from xlreg.actions.conversation import translated
from xlreg.actions.plain import decoded, encode
from xlreg.errors import XlregError
from xlreg.hosts.browser.engine.wording import in_a_form
from xlreg.spelling import in_a_formula, spelled


def respond(name: str, parameters: str, file: Any = None) -> tuple[str, bytes | None]:
    """JSON with a value or a failure, and any file that goes with it. `file` is a JavaScript array of bytes."""
    try:
        given = json.loads(parameters, parse_int=float) | ({"content": file.to_bytes()} if file else {})
        with spelled(in_a_form):
            value = _request(name)(**given)
        content = value.pop("file", None)
        return json.dumps({"value": value}, allow_nan=False, separators=(",", ":")), content
    except XlregError as error:
        failure = str(error)
    except MemoryError:
        failure = "This needs more memory than a browser gives. Use fewer rows or terms, or the xlreg command."
    except Exception as error:  # the worker must outlive a fault, or every later formula would fail with it
        traceback.print_exc()
        failure = f"xlreg has a fault here. Please report it: {error!r}"
    return json.dumps({"failure": failure}), None


def _request(name: str) -> Callable[..., dict[str, Any]]:
    own: dict[str, Callable[..., dict[str, Any]]] = {"load": load, "begin": begin, "proceed": proceed}
    if name in own:
        return own[name]
    from xlreg.hosts.browser.engine.page.requests import REQUESTS  # brings the report, which formulas do without

    return REQUESTS[name]


def load(module: str) -> dict[str, Any]:
    import_module(f"{__package__}.{module}")
    return {}


def begin(action: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if action == "formula":
        from xlreg.hosts.browser.engine.formulas import formula

        key, step = conversation.begin(translated(formula(**parameters), decoded), in_a_formula)
    else:
        from xlreg.hosts.browser.engine.pane import press

        key, step = conversation.begin(translated(press(action, **parameters), decoded), in_a_form)
    return encode(step) | {"key": key}


def proceed(key: str, ending: str, outcome: Any) -> dict[str, Any]:
    return encode(conversation.proceed(key, ending, outcome))
