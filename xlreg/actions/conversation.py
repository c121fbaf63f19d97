"""An action runs one step at a time, so that its host can perform each step elsewhere.

Steps and replies can cross a pipe, or go to a web worker, as plain data. A dataclass or an Address is then a dict of
its fields, a file is base64 text, and an error cell is {"text": "#N/A"}.
"""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin
from uuid import uuid4

from xlreg.actions.steps import Cancelled, Columns, Done, Step, Steps, T
from xlreg.cells.address import Address
from xlreg.errors import CellError, XlregError
from xlreg.spelling import Spelling, current_spelling, spelled

DONE, FAILED, INTERRUPTED = "done", "failed", "interrupted"  # how a step may end

_under_way: dict[str, tuple[Steps[None], Spelling]] = {}  # several formulas may be calculating at once


def begin(action: Steps[None], spelling: Spelling) -> tuple[str, Step[Any]]:
    """Return the key by which the host goes on with the action, and its first step."""
    key = uuid4().hex
    _under_way[key] = action, spelling
    return key, proceed(key, DONE, None)


def proceed(key: str, ending: str, outcome: Any) -> Step[Any]:
    """Take the last step's reply, or the cause of its failure, and give the next step. The last one is Done."""
    if key not in _under_way:
        return Done("Python ended on the way, and was started again. Please try once more.")
    action, spelling = _under_way.pop(key)
    try:
        with spelled(spelling):
            if ending == DONE:
                step = action.send(outcome)
            else:
                step = action.throw(XlregError(outcome) if ending == FAILED else Cancelled())
    except (StopIteration, Cancelled):
        return Done()
    except (XlregError, OSError) as error:
        return Done(str(error))
    _under_way[key] = action, spelling
    return step


def translated(
    action: Steps[T], perform: Callable[[Step[Any]], Steps[Any]] = Step.__iter__, spelling: Spelling | None = None
) -> Steps[T]:
    """Replace each step of the action by the steps of `perform`, which returns its reply.

    So a host can keep its quirks in Python, and define steps of its own. To leave a step as it is, `perform` returns
    `(yield from step)`. Part of an action gets a `spelling` of its own here, as other actions run between its steps.
    """
    resume: Callable[[Any], Step[Any]] = action.send
    outcome: Any = None
    while True:
        try:
            with spelled(spelling or current_spelling()):
                step = resume(outcome)
        except StopIteration as end:
            result: T = end.value
            return result
        try:
            resume, outcome = action.send, (yield from perform(step))
        except (XlregError, OSError, Cancelled) as error:
            resume, outcome = action.throw, error


def encode(step: Step[Any]) -> dict[str, Any]:
    """A step becomes a dict such as {"step": "Close", "book": "Book1", "save": False}."""
    return {"step": type(step).__name__, **plain(step)}


def decoded(step: Step[Any]) -> Steps[Any]:
    """Ask for the step, and turn its reply from plain data into its type. This is for `translated`."""
    (base,) = type(step).__orig_bases__  # type: ignore[attr-defined]
    return typed(get_args(base)[0], (yield step))


def plain(value: Any) -> Any:
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, Address):
        return value._asdict()
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def typed(kind: Any, value: Any) -> Any:
    """This is the inverse of `plain`. Fields that have a default may be left out."""
    origin, parts = get_origin(kind), get_args(kind)
    if value is None or kind is NoneType:
        return None
    if kind == Columns:
        return [[CellError(**cell) if isinstance(cell, dict) else cell for cell in column] for column in value]
    if origin is UnionType:  # text, or else the union's other type
        return value if isinstance(value, str) else typed(next(part for part in parts if part is not str), value)
    if origin is tuple:
        return tuple(map(typed, parts, value))
    if origin in (dict, Mapping):
        return {typed(parts[0], key): typed(parts[1], item) for key, item in value.items()}
    if origin:
        return (frozenset if origin is frozenset else list)(typed(parts[0], item) for item in value)
    if isinstance(value, dict):
        return kind(**{name: typed(kind.__annotations__[name], item) for name, item in value.items()})
    if kind is bytes and isinstance(value, str):
        return b64decode(value)
    return int(value) if kind is int else value  # JSON has one kind of number, and only text as keys
