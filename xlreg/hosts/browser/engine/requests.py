"""Each request of static/engine.js arrives here, with its parameters as JSON."""

import json
import traceback
from importlib import import_module
from typing import Any

from xlreg.actions import conversation
from xlreg.actions.conversation import decoded, encode, translated
from xlreg.errors import XlregError
from xlreg.spelling import in_a_formula


def respond(name: str, parameters: str, file: Any = None) -> tuple[str, bytes | None]:
    """Return JSON with a value or a failure, and any file with it. `file` is a JavaScript array of bytes."""
    try:
        given = json.loads(parameters, parse_int=float) | ({"content": file.to_bytes()} if file else {})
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


def _request(name: str) -> Any:
    """The page's modules bring the report, which formulas do without, and a report need not wait for the planner."""
    if name in ("load", "begin", "proceed"):
        return globals()[name]
    if name in ("plans", "run_sheet"):
        return getattr(import_module(f"{__package__}.page.plan"), name)
    return getattr(import_module(f"{__package__}.page.requests").PAGE, name)


def load(module: str) -> dict[str, Any]:
    import_module(f"{__package__}.{module}")
    return {}


def begin(action: str, parameters: dict[str, Any]) -> dict[str, Any]:
    if action == "formula":
        steps = import_module(f"{__package__}.formulas").formula(**parameters)
    else:
        steps = import_module(f"{__package__}.pane").press(action, **parameters)
    key, step = conversation.begin(translated(steps, decoded), in_a_formula)
    return encode(step) | {"key": key}


def proceed(key: str, ending: str, outcome: Any) -> dict[str, Any]:
    return encode(conversation.proceed(key, ending, outcome))
